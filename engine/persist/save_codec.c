/* The body of a save as bytes. One description serves for both writing and reading. */
#include "engine/persist/save.h"
#include "query/functions/timestamp.h"

#include <endian.h>
#include <string.h>

enum { LONGEST_NUMBER = 10 };

/* With `is_reading`, values go from the bytes to the structs. A bad one stops the reading of all others. */
typedef struct Codec {
    bool is_reading, is_bad;
    const Attempt *attempt;
    uint8_t *bytes; /* NULL while the size is measured */
    size_t position, size;
} Codec;

static void put_bytes(Codec *codec, const void *bytes, size_t length) {
    if (codec->bytes) memcpy(codec->bytes + codec->position, bytes, length);
    codec->position += length;
}

static const uint8_t *take_bytes(Codec *codec, size_t length) {
    codec->is_bad |= length > codec->size - codec->position;
    if (codec->is_bad) return NULL;
    codec->position += length;
    return codec->bytes + codec->position - length;
}

/* The sign goes to the lowest bit. Then seven bits make a byte, and its top bit says that more follow. */
static inline void put_number(Codec *codec, int64_t number) {
    uint64_t bits = (uint64_t)number << 1 ^ (uint64_t)(number >> 63);
    for (bool is_last = false; !is_last; bits >>= 7, codec->position++) {
        is_last = bits < 0x80;
        if (codec->bytes) codec->bytes[codec->position] = (uint8_t)(is_last ? bits : bits | 0x80);
    }
}

static inline int64_t take_number(Codec *codec, int64_t least, int64_t most) {
    uint64_t bits = 0;
    for (int i = 0; i < LONGEST_NUMBER && codec->position < codec->size && !codec->is_bad; i++) {
        uint8_t byte = codec->bytes[codec->position++];
        bits |= (uint64_t)(byte & 0x7F) << 7 * i;
        if (byte & 0x80) continue;
        int64_t number = (int64_t)(bits >> 1 ^ -(bits & 1));
        if (number >= least && number <= most) return number;
        break;
    }
    codec->is_bad = true;
    return 0;
}

#define NUMBER(codec, field, least, most)                                                                    \
    ((codec)->is_reading ? (void)((field) = take_number(codec, least, most)) : put_number(codec, field))

/* Every item takes a byte at the least, so no count can ask for more memory than the file justifies. */
static int64_t most_items(const Codec *codec) {
    size_t left = codec->size - codec->position;
    return left < INT32_MAX ? (int64_t)left : INT32_MAX;
}

#define ITEMS(codec, list, code_item)                                                                        \
    do {                                                                                                     \
        NUMBER(codec, (list).count, 0, most_items(codec));                                                   \
        if ((codec)->is_reading)                                                                             \
            (list).items = attempt_alloc((codec)->attempt, sizeof *(list).items * (size_t)(list).count);     \
        for (int i_ = 0; i_ < (list).count && !(codec)->is_bad; i_++) code_item(codec, &(list).items[i_]);   \
    } while (0)

static void code_text(Codec *codec, const Text **text) {
    int32_t length = text_length(*text);
    NUMBER(codec, length, 0, most_items(codec));
    const uint8_t *bytes = codec->is_reading ? take_bytes(codec, (size_t)length) : NULL;
    if (!codec->is_reading)
        put_bytes(codec, text_bytes(*text), (size_t)length);
    else if (bytes && length)
        *text = attempt_text(codec->attempt, (const char *)bytes, (size_t)length);
}

static void code_string(Codec *codec, const char **string) {
    if (codec->is_reading) {
        const Text *text = NULL;
        code_text(codec, &text);
        *string = text_bytes(text);
        return;
    }
    const char *given = *string ? *string : "";
    put_number(codec, (int64_t)strlen(given));
    put_bytes(codec, given, strlen(given));
}

static void code_statement(Codec *codec, SavedStatement *statement) {
    NUMBER(codec, statement->origin, ORIGIN_USER, ORIGIN_DERIVED);
    code_string(codec, &statement->owner);
    code_string(codec, &statement->role);
    code_string(codec, &statement->sql);
}

static void code_type(Codec *codec, Type *type) {
    NUMBER(codec, type->kind, TYPE_BOOLEAN, TYPE_ARRAY);
    if (type->kind == TYPE_ARRAY) NUMBER(codec, type->element, TYPE_BOOLEAN, TYPE_ARRAY - 1);
    if (type_element(*type).kind != TYPE_ENUM) return;
    LIST(const Text *) labels = {0};
    if (!codec->is_reading) labels.count = type->labels->label_count, labels.items = type->labels->labels;
    ITEMS(codec, labels, code_text);
    if (!codec->is_reading) return;
    EnumType *enumeration = NEW(codec->attempt, EnumType);
    *enumeration = (EnumType){"enum", labels.count, labels.items};
    type->labels = enumeration;
}

static void code_double(Codec *codec, void *value) {
    uint64_t bits;
    const void *from = codec->is_reading ? take_bytes(codec, sizeof bits) : value;
    if (!from) return;
    memcpy(&bits, from, sizeof bits);
    bits = htole64(bits);
    if (codec->is_reading)
        memcpy(value, &bits, sizeof bits);
    else
        put_bytes(codec, &bits, sizeof bits);
}

/* Numerics and arrays are kept in their text forms, so that a file holds nothing that must be trusted. */
static void code_as_text(Codec *codec, Type type, const Text **slot) {
    const Attempt *attempt = codec->attempt;
    Value value = {.text = *slot};
    const Text *text = NULL;
    if (!codec->is_reading) text = attempt_allocated(attempt, value_format(value, type, attempt->arena));
    code_text(codec, &text);
    if (!codec->is_reading || codec->is_bad) return;
    Error error;
    codec->is_bad =
        !value_parse(text_bytes(text), (size_t)text_length(text), type, attempt->arena, &value, &error);
    if (codec->is_bad && error.state == STATE_OUT_OF_MEMORY) attempt_allocated(attempt, NULL);
    *slot = value.text;
}

static void code_values(Codec *codec, Type type, Vector vector, int32_t count) {
    int64_t most = type.kind == TYPE_BOOLEAN    ? 1
                   : type.kind == TYPE_ENUM     ? type.labels->label_count - 1
                   : type.kind == TYPE_SMALLINT ? INT16_MAX
                                                : INT32_MAX;
    int64_t least = type.kind == TYPE_BOOLEAN || type.kind == TYPE_ENUM ? 0 : -most - 1;
    PhysicalType physical = type_physical(type);
    for (int32_t row = 0; row < count && !codec->is_bad; row++) {
        if (vector.nulls) NUMBER(codec, vector.nulls[row], 0, 1);
        if (vector.nulls && vector.nulls[row]) continue;
        switch (physical) {
        case PHYSICAL_I32: NUMBER(codec, ((int32_t *)vector.values)[row], least, most); break;
        case PHYSICAL_I64:
            NUMBER(codec, ((int64_t *)vector.values)[row], INT64_MIN, INT64_MAX);
            codec->is_bad |= type.kind == TYPE_TIMESTAMPTZ &&
                             !timestamp_check(((int64_t *)vector.values)[row], &(Error){0});
            break;
        case PHYSICAL_F64: code_double(codec, (double *)vector.values + row); break;
        case PHYSICAL_TEXT:
            if (type.kind == TYPE_TEXT || type.kind == TYPE_BYTEA)
                code_text(codec, (const Text **)vector.values + row);
            else
                code_as_text(codec, type, (const Text **)vector.values + row);
        }
    }
}

static void code_column(Codec *codec, SavedColumn *column, int32_t count) {
    bool has_nulls = column->vector.nulls;
    code_string(codec, &column->name);
    code_type(codec, &column->type);
    NUMBER(codec, has_nulls, 0, 1);
    if (codec->is_reading) {
        codec->is_bad |= count > most_items(codec);
        if (codec->is_bad) return;
        size_t size = (size_t)count * physical_width(type_physical(column->type));
        column->vector.values = attempt_alloc(codec->attempt, size + VECTOR_PADDING);
        if (has_nulls) column->vector.nulls = NEW_ARRAY(codec->attempt, int32_t, count + VECTOR_PADDING);
    }
    code_values(codec, column->type, column->vector, count);
}

static void code_rows(Codec *codec, SavedRows *rows) {
    code_string(codec, &rows->schema);
    code_string(codec, &rows->table);
    NUMBER(codec, rows->meaning, ROWS_WHOLE, ROWS_APPENDED);
    NUMBER(codec, rows->sequence, INT64_MIN, INT64_MAX);
    NUMBER(codec, rows->count, 0, TABLE_MAX_ROWS);
    if (rows->meaning == ROWS_PLACED) {
        codec->is_bad |= codec->is_reading && rows->count > most_items(codec);
        if (codec->is_reading && !codec->is_bad)
            rows->places = NEW_ARRAY(codec->attempt, int32_t, rows->count);
        for (int32_t i = 0; i < rows->count && !codec->is_bad; i++)
            NUMBER(codec, rows->places[i], 0, TABLE_MAX_ROWS);
    }
#define CODE_COLUMN(codec, column) code_column(codec, column, rows->count)
    ITEMS(codec, rows->columns, CODE_COLUMN);
}

static void code_save(Codec *codec, Save *save) {
    code_string(codec, &save->application);
    code_string(codec, &save->sources);
    code_string(codec, &save->writer_version);
    ITEMS(codec, save->definitions, code_statement);
    ITEMS(codec, save->rows, code_rows);
    ITEMS(codec, save->rules, code_statement);
    if (!codec->is_reading || codec->position < codec->size) code_string(codec, &save->built_ins);
}

SaveBytes save_encode(const Save *save, const Attempt *attempt) {
    Save copy = *save;
    Codec measure = {.attempt = attempt};
    code_save(&measure, &copy);
    Codec codec = {.attempt = attempt,
                   .bytes = attempt_allocated(attempt, arena_alloc_raw(attempt->arena, measure.position))};
    code_save(&codec, &copy);
    return (SaveBytes){codec.bytes, codec.position};
}

bool save_decode(Save *save, SaveBytes bytes, const Attempt *attempt) {
    Codec codec = {.is_reading = true, .attempt = attempt, .bytes = bytes.bytes, .size = bytes.size};
    *save = (Save){0};
    code_save(&codec, save);
    return !codec.is_bad && codec.position == codec.size;
}
