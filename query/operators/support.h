/* What the operators share: scratch memory, copying by row number, and the order of values. */
#pragma once

#include "query/operators/operators.h"

#include <assert.h>
#include <string.h>

#define SPECIALIZED static inline __attribute__((always_inline))

/* A padded array that is kept between runs. It starts zeroed and empty. */
typedef struct Scratch {
    void *data;
    size_t size;
} Scratch;

bool scratch_grow(Scratch *scratch, size_t size, const OperatorContext *context);

/* The contents are lost if it has to grow. */
static inline bool scratch_reserve(Scratch *scratch, int64_t count, size_t width,
                                   const OperatorContext *context) {
    size_t size = (size_t)count * width + VECTOR_PADDING;
    return size <= scratch->size || scratch_grow(scratch, size, context);
}

static inline bool buffer_make_room(Buffer *buffer, int64_t count, const OperatorContext *context) {
    return count <= buffer->capacity || buffer_reserve(buffer, count, context);
}

/* Appends the listed rows of `columns`. */
bool buffer_append_rows(Buffer *buffer, const Vector *columns, const int32_t *rows, int count,
                        const OperatorContext *context);

/* False, with the error set, once the run has been cancelled. */
bool operator_may_go_on(const OperatorContext *context);
bool operator_overflow(PhysicalType type, const OperatorContext *context);
/* A Text for string_agg to fill, or NULL with the error set. */
Text *operator_new_text(int64_t length, const OperatorContext *context);

static inline Vector vector_from(Vector vector, PhysicalType type, int64_t row) {
    return (Vector){(char *)vector.values + row * (int64_t)physical_width(type),
                    vector.nulls ? vector.nulls + row : NULL};
}

static inline void buffer_slice(const Buffer *buffer, int32_t first_row, Vector *vectors) {
    for (int i = 0; i < buffer->column_count; i++)
        vectors[i] = vector_from(buffer->rows.columns[i], buffer->shapes[i].type, first_row);
}

static inline int vector_length(int32_t first, int32_t total) {
    return total - first < VECTOR_SIZE ? total - first : VECTOR_SIZE;
}

static inline int bit_width(uint64_t value) { return value ? 64 - __builtin_clzll(value) : 0; }

/* An integer's value, or the bits of a double or a Text pointer. */
SPECIALIZED int64_t word_at(const void *values, PhysicalType type, int64_t row) {
    if (type == PHYSICAL_I32) return ((const int32_t *)values)[row];
    int64_t word;
    memcpy(&word, (const char *)values + row * 8, 8);
    return word;
}

SPECIALIZED void word_put(void *values, PhysicalType type, int64_t row, int64_t word) {
    if (type == PHYSICAL_I32)
        ((int32_t *)values)[row] = (int32_t)word;
    else
        memcpy((char *)values + row * 8, &word, 8);
}

static inline const Text *text_at(const void *values, int64_t row) {
    return ((const Text *const *)values)[row];
}

/* An integer that compares as the number does. The bits of a double are a sign and a magnitude, so negating
 * the magnitude orders them and joins the two zeros. All NaNs become one value above infinity. */
SPECIALIZED int64_t ordinal_at(const void *values, PhysicalType type, int64_t row) {
    int64_t word = word_at(values, type, row);
    if (type != PHYSICAL_F64) return word;
    int64_t magnitude = word & INT64_MAX, infinity = (int64_t)0x7FF << 52;
    return magnitude > infinity ? infinity + 1 : word < 0 ? -magnitude : magnitude;
}

/* Negative, zero or positive. Neither value is NULL. */
SPECIALIZED int values_compare(PhysicalType type, const void *a, int64_t a_row, const void *b,
                               int64_t b_row) {
    if (type == PHYSICAL_TEXT) {
        const Text *left = text_at(a, a_row), *right = text_at(b, b_row);
        return left == right ? 0 : text_compare(left, right);
    }
    int64_t left = ordinal_at(a, type, a_row), right = ordinal_at(b, type, b_row);
    return (left > right) - (left < right);
}

/* NULLs are equal. */
SPECIALIZED bool vectors_differ(PhysicalType type, Vector a, int64_t a_row, Vector b, int64_t b_row) {
    bool a_is_null = a.nulls && a.nulls[a_row], b_is_null = b.nulls && b.nulls[b_row];
    if (a_is_null || b_is_null) return a_is_null != b_is_null;
    if (type == PHYSICAL_TEXT) return !text_equals(text_at(a.values, a_row), text_at(b.values, b_row));
    return values_compare(type, a.values, a_row, b.values, b_row) != 0;
}

/* The value that an integer fold starts from. */
static inline int64_t fold_identity(AggregateKind kind, PhysicalType type) {
    if (kind == AGGREGATE_MIN) return type == PHYSICAL_I32 ? INT32_MAX : INT64_MAX;
    if (kind == AGGREGATE_MAX) return type == PHYSICAL_I32 ? INT32_MIN : INT64_MIN;
    return kind == AGGREGATE_BIT_AND ? -1 : 0;
}

/* One step of an integer fold. Counts are sums of ones. */
SPECIALIZED int64_t fold_step(AggregateKind kind, int64_t a, int64_t b, bool *overflows) {
    switch (kind) {
    case AGGREGATE_MIN: return a < b ? a : b;
    case AGGREGATE_MAX: return a > b ? a : b;
    case AGGREGATE_BIT_AND: return a & b;
    case AGGREGATE_BIT_OR: return a | b;
    case AGGREGATE_BIT_XOR: return a ^ b;
    default:
        if (__builtin_add_overflow(a, b, &a)) *overflows = true;
        return a;
    }
}

static inline double real_sum(double a, double b, bool *overflows) {
    double sum = a + b;
    if (__builtin_isinf(sum) && !__builtin_isinf(a) && !__builtin_isinf(b)) *overflows = true;
    return sum;
}

/* Whether the fold's result is the argument of one of its rows, found by comparing. */
static inline bool fold_picks_row(AggregateKind kind, PhysicalType argument) {
    if (kind == AGGREGATE_MIN || kind == AGGREGATE_MAX) return !physical_is_integer(argument);
    return kind == AGGREGATE_ANY || kind == AGGREGATE_ARG_MIN || kind == AGGREGATE_ARG_MAX;
}

/* The column whose NULLs a fold passes over, and which it compares if it picks a row. */
static inline int fold_subject(const Fold *fold) {
    return fold->kind == AGGREGATE_ARG_MIN || fold->kind == AGGREGATE_ARG_MAX ? fold->second : fold->argument;
}

/* 1 if the fold picks the greatest, -1 for the least, and 0 for the first. */
static inline int fold_direction(AggregateKind kind) {
    if (kind == AGGREGATE_ANY) return 0;
    return kind == AGGREGATE_MAX || kind == AGGREGATE_ARG_MAX ? 1 : -1;
}
