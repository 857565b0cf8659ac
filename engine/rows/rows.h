/* Rows and single values that the engine makes itself, outside any query. */
#pragma once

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

/* Single values that cross from one type to another outside any query. */

static inline bool type_equals(Type a, Type b) { return a.kind == b.kind && a.labels == b.labels; }
/* Converts as an assignment does, except that text is read in the input form of `to`, and that integers
 * become booleans and enums. New texts go in `arena`. */
bool value_convert(Value *value, Type from, Type to, Arena *arena, Error *error);
/* The same for a value from outside the database, whose text may not be valid and whose REAL not a float. */
bool value_import(Value *value, Type from, Type to, Arena *arena, Error *error);
