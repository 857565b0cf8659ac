/* SQL types, single values, and the arrays that hold columns of them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef enum TypeKind {
    TYPE_BOOLEAN,
    TYPE_SMALLINT,
    TYPE_INTEGER,
    TYPE_BIGINT,
    TYPE_REAL,
    TYPE_DOUBLE,
    TYPE_TEXT,
    TYPE_BYTEA,
    TYPE_ENUM,
    TYPE_NUMERIC,     /* a Text whose bytes sort as the numbers do; see query/functions/numeric.h */
    TYPE_TIMESTAMPTZ, /* microseconds since the year 2000 began in UTC */
    TYPE_ARRAY,       /* a Text whose bytes sort as the arrays do; see query/functions/array.h */
} TypeKind;

/* Immutable text or bytes. A null pointer is the empty one. After the bytes come a NUL and, in 3 bytes, the
 * size of an annex, which follows. The annex is copied with the rest but never compared or hashed: it holds
 * what tells equal values apart, such as 1.5 and 1.50. An empty Text has none. */
typedef struct Text {
    int32_t length;
    char bytes[];
} Text;

enum { TEXT_TAIL = 4, TEXT_MAX_ANNEX = 0xFFFFFF }; /* the tail lies between the bytes and the annex */

/* A value of an enum is the number of its label, from 0. A type is known by its address, so it gains
 * labels in place while other threads read it: first a longer array, then the count. */
typedef struct EnumType {
    const char *name;
    _Atomic int label_count;
    const Text **_Atomic labels;
} EnumType;

typedef struct Type {
    TypeKind kind;
    TypeKind element;       /* for TYPE_ARRAY; never an array itself */
    const EnumType *labels; /* for an enum or an array of one */
} Type;

/* How values lie in memory. Booleans are 0 or 1, and a REAL is a double that a float can hold. */
typedef enum PhysicalType { PHYSICAL_I32, PHYSICAL_I64, PHYSICAL_F64, PHYSICAL_TEXT } PhysicalType;

typedef struct Value {
    bool is_null;
    union {
        int64_t integer; /* booleans and enums too */
        double real;
        const Text *text;
    };
} Value;

enum {
    VECTOR_SIZE = 1024,
    VECTOR_PADDING = 64, /* bytes */
};

/* A run of values. In a NULL row the value is arbitrary, though a Text pointer is still safe to follow. */
typedef struct Vector {
    void *values;
    int32_t *nulls; /* 1 for NULL and 0 otherwise; absent when no row can be NULL */
} Vector;

/* Whole columns. Each array, even an empty one, has VECTOR_PADDING readable bytes on both sides. In a table,
 * its element -1 is zero, so that a gather needs no test for a missing row. */
typedef struct Rows {
    int32_t count;
    Vector *columns;
} Rows;

/* Row numbers in a padded array. Key i of a search has `lengths[i]` of them, ascending from `starts[i]`. */
typedef struct Matches {
    const int32_t *rows;
    int32_t count;
} Matches;

/* Where a scan is going to read its next vector. Each piece is as long as a vector of four-byte values. */
enum { PIECE_SIZE = VECTOR_SIZE * sizeof(int32_t), MOST_PIECES = 8 };
typedef struct Upcoming {
    int count, taken;
    const char *pieces[MOST_PIECES];
} Upcoming;

static inline PhysicalType type_physical(Type type) {
    switch (type.kind) {
    case TYPE_BIGINT:
    case TYPE_TIMESTAMPTZ: return PHYSICAL_I64;
    case TYPE_REAL:
    case TYPE_DOUBLE: return PHYSICAL_F64;
    case TYPE_TEXT:
    case TYPE_BYTEA:
    case TYPE_NUMERIC:
    case TYPE_ARRAY: return PHYSICAL_TEXT;
    default: return PHYSICAL_I32;
    }
}

static inline bool type_equals(Type a, Type b) {
    return a.kind == b.kind && a.element == b.element && a.labels == b.labels;
}
static inline Type type_array_of(Type element) { return (Type){TYPE_ARRAY, element.kind, element.labels}; }
/* Of an array; any other type is its own. */
static inline Type type_element(Type type) {
    return type.kind == TYPE_ARRAY ? (Type){.kind = type.element, .labels = type.labels} : type;
}

static inline bool physical_is_integer(PhysicalType type) {
    return type == PHYSICAL_I32 || type == PHYSICAL_I64;
}
static inline size_t physical_width(PhysicalType type) { return type == PHYSICAL_I32 ? 4 : 8; }
static inline int32_t text_length(const Text *text) { return text ? text->length : 0; }
static inline const char *text_bytes(const Text *text) { return text ? text->bytes : ""; }

static inline const char *text_annex(const Text *text) { return text->bytes + text->length + TEXT_TAIL; }
static inline size_t text_annex_size(const Text *text) {
    if (!text) return 0;
    const uint8_t *size = (const uint8_t *)text->bytes + text->length + 1;
    return size[0] | (size_t)size[1] << 8 | (size_t)size[2] << 16;
}
/* How many bytes a copy takes. */
static inline size_t text_size(const Text *text) {
    return sizeof *text + (size_t)text->length + TEXT_TAIL + text_annex_size(text);
}

/* Folds `word` into `hash`. */
static inline uint64_t hash_fold(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9E3779B97F4A7C15u;
    return hash ^ hash >> 32;
}

struct Arena;

/* Copies `bytes`, or leaves the contents zero if it is NULL. Returns NULL when the arena fails. */
Text *text_new(struct Arena *arena, const char *bytes, size_t length);
/* The same, for a caller that writes every byte. */
Text *text_unfilled(struct Arena *arena, size_t length);
/* The same, with a copy of an annex. */
Text *text_annexed(struct Arena *arena, size_t length, const void *annex, size_t annex_size);
/* `text` is no null pointer. */
Text *text_copy(struct Arena *arena, const Text *text);
/* Bytewise, as under PostgreSQL's "C" collation: negative, zero or positive. */
int text_compare(const Text *a, const Text *b);
/* As PostgreSQL spells it: "integer", "double precision", "text[]". Arrays of enums are "enum[]". */
const char *type_name(Type type);

/* The last eight bytes, read as two halves that overlap in a shorter text. Two texts of the same length, up
 * to eight bytes, are equal if these words are. */
static inline uint64_t text_last_word(const Text *text) {
    int32_t length = text_length(text);
    uint32_t low = 0, high = 0;
    if (length < 4) {
        for (int32_t i = 0; i < length; i++) low = low << 8 | (uint8_t)text->bytes[i];
        return low;
    }
    memcpy(&low, text->bytes + (length < 8 ? 0 : length - 8), sizeof low);
    memcpy(&high, text->bytes + length - 4, sizeof high);
    return (uint64_t)high << 32 | low;
}

static inline bool text_equals(const Text *a, const Text *b) {
    if (a == b) return true;
    int32_t length = text_length(a);
    if (length != text_length(b) || text_last_word(a) != text_last_word(b)) return false;
    if (length > 16) return memcmp(a->bytes, b->bytes, (size_t)length) == 0;
    return length <= 8 || memcmp(a->bytes, b->bytes, 8) == 0;
}

/* Equal, and written alike too. */
static inline bool text_is_identical(const Text *a, const Text *b) {
    size_t size = text_annex_size(a);
    return text_equals(a, b) && size == text_annex_size(b) &&
           (!size || memcmp(text_annex(a), text_annex(b), size) == 0);
}

static inline uint64_t text_hash(const Text *text) {
    int32_t length = text_length(text);
    uint64_t hash = (uint64_t)length, word;
    for (int32_t at = 0; at + 8 < length; at += 8) {
        memcpy(&word, text->bytes + at, sizeof word);
        hash = hash_fold(hash, word);
    }
    return hash_fold(hash_fold(hash, text_last_word(text)), 0);
}

static inline Value vector_get(Vector vector, PhysicalType type, int64_t row) {
    Value value = {.is_null = vector.nulls && vector.nulls[row]};
    if (type == PHYSICAL_I32)
        value.integer = ((const int32_t *)vector.values)[row];
    else if (type == PHYSICAL_I64)
        value.integer = ((const int64_t *)vector.values)[row];
    else if (type == PHYSICAL_F64)
        value.real = ((const double *)vector.values)[row];
    else
        value.text = ((const Text *const *)vector.values)[row];
    return value;
}

static inline void vector_set(Vector vector, PhysicalType type, int64_t row, Value value) {
    if (vector.nulls) vector.nulls[row] = value.is_null;
    if (value.is_null) value.integer = 0;
    if (type == PHYSICAL_I32)
        ((int32_t *)vector.values)[row] = (int32_t)value.integer;
    else if (type == PHYSICAL_I64)
        ((int64_t *)vector.values)[row] = value.integer;
    else if (type == PHYSICAL_F64)
        ((double *)vector.values)[row] = value.real;
    else
        ((const Text **)vector.values)[row] = value.text;
}
