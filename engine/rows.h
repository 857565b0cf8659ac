/* Rows that the engine makes itself. They live in the caller's arena; NULL means that it failed. */
#pragma once

#include "storage/base/arena.h"
#include "storage/types.h"

/* The names and types of a result's columns. */
typedef struct Shape {
    int count;
    const char *const *names;
    const Type *types;
} Shape;

/* Zeroed and padded as Rows describes, with a nulls array for each column. */
Rows *rows_new(Arena *arena, const Type *types, int column_count, int row_count);
/* The listed rows of one column. The values are NULL when the arena fails. */
Vector vector_gather(Arena *arena, Vector from, PhysicalType lane, const int32_t *rows, int32_t count);
Rows *rows_gather(Arena *arena, const Rows *from, Shape shape, const int32_t *rows, int32_t count);
/* The same rows, with copies of their texts. */
const Rows *rows_keep_texts(Arena *arena, const Rows *from, Shape shape);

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
