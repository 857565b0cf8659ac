/* Rows and single values that the engine makes itself, outside any query. */
#pragma once

#include "query/functions/convert.h"
#include "storage/base/attempt.h"
#include "storage/types.h"

/* Rows live in the caller's arena; NULL means that it failed. */

/* The names and types of a result's columns. */
typedef struct Shape {
    int count;
    const char *const *names;
    const Type *types;
} Shape;

/* Zeroed and padded as Rows describes, with a nulls array for each column. */
Rows *rows_new(Arena *arena, const Type *types, int column_count, int row_count);
/* The listed rows of one column. The values are NULL when the arena fails. */
Vector vector_gather(Arena *arena, Vector from, PhysicalType physical, const int32_t *rows, int32_t count);
Rows *rows_gather(Arena *arena, const Rows *from, Shape shape, const int32_t *rows, int32_t count);
/* Rows that share nothing with `from`. */
Rows *rows_copy(Arena *arena, const Rows *from, Shape shape);
/* The same rows, with copies of their texts. */
const Rows *rows_keep_texts(Arena *arena, const Rows *from, Shape shape);

/* The same within an attempt, and text_new too. */
static inline Rows *attempt_rows(const Attempt *attempt, const Type *types, int column_count, int row_count) {
    return attempt_allocated(attempt, rows_new(attempt->arena, types, column_count, row_count));
}
static inline Vector attempt_gather(const Attempt *attempt, Vector from, PhysicalType physical,
                                    const int32_t *rows, int32_t count) {
    Vector gathered = vector_gather(attempt->arena, from, physical, rows, count);
    attempt_allocated(attempt, gathered.values);
    return gathered;
}
static inline const Text *attempt_text(const Attempt *attempt, const char *bytes, size_t length) {
    return attempt_allocated(attempt, text_new(attempt->arena, bytes, length));
}

/* Collects rows one at a time. */
typedef struct RowBuilder {
    Arena *arena;
    const Type *types;
    int column_count, capacity;
    Rows *rows;
} RowBuilder;

bool row_builder_init(RowBuilder *builder, Arena *arena, const Type *types, int column_count);
/* Texts are not copied. */
bool row_builder_add(RowBuilder *builder, const Value *values);
