/* Makes and gathers rows. */
#include "engine/rows/rows.h"
#include "storage/store.h"

#include <string.h>

static void *padded_array(Arena *arena, size_t width, int count) {
    char *block = arena_alloc(arena, width * (size_t)count + 2 * VECTOR_PADDING);
    return block ? block + VECTOR_PADDING : NULL;
}

static Rows *rows_without_arrays(Arena *arena, int column_count, int row_count) {
    Rows *rows = arena_alloc(arena, sizeof *rows + sizeof(Vector) * (size_t)column_count);
    if (rows) *rows = (Rows){row_count, (Vector *)(rows + 1)};
    return rows;
}

Rows *rows_new(Arena *arena, const Type *types, int column_count, int row_count) {
    Rows *rows = rows_without_arrays(arena, column_count, row_count);
    for (int i = 0; rows && i < column_count; i++) {
        rows->columns[i].values = padded_array(arena, physical_width(type_physical(types[i])), row_count);
        rows->columns[i].nulls = padded_array(arena, sizeof(int32_t), row_count);
        if (!rows->columns[i].values || !rows->columns[i].nulls) return NULL;
    }
    return rows;
}

static void *gather(Arena *arena, const void *from, size_t width, const int32_t *rows, int32_t count) {
    void *to = arena_alloc_raw(arena, width * (size_t)count);
    if (to && width == sizeof(int32_t))
        for (int32_t i = 0; i < count; i++) ((int32_t *)to)[i] = ((const int32_t *)from)[rows[i]];
    else if (to)
        for (int32_t i = 0; i < count; i++) memcpy((int64_t *)to + i, (const int64_t *)from + rows[i], 8);
    return to;
}

Vector vector_gather(Arena *arena, Vector from, PhysicalType physical, const int32_t *rows, int32_t count) {
    Vector to = {gather(arena, from.values, physical_width(physical), rows, count)};
    if (from.nulls) to.nulls = gather(arena, from.nulls, sizeof(int32_t), rows, count);
    return from.nulls && !to.nulls ? (Vector){0} : to;
}

Rows *rows_gather(Arena *arena, const Rows *from, Shape shape, const int32_t *rows, int32_t count) {
    Rows *to = rows_without_arrays(arena, shape.count, count);
    for (int i = 0; to && i < shape.count; i++) {
        to->columns[i] = vector_gather(arena, from->columns[i], type_physical(shape.types[i]), rows, count);
        if (!to->columns[i].values) return NULL;
    }
    return to;
}

static const Text **copy_texts(Arena *arena, Vector from, int32_t count) {
    const Text **texts = from.values, **copies = ARENA_ARRAY(arena, const Text *, count);
    for (int32_t i = 0; copies && i < count; i++) {
        if (!texts[i] || (from.nulls && from.nulls[i])) continue;
        bool is_repeat = i > 0 && texts[i] == texts[i - 1] && copies[i - 1];
        copies[i] = is_repeat ? copies[i - 1] : text_copy(arena, texts[i]);
        if (!copies[i]) return NULL;
    }
    return copies;
}

Rows *rows_copy(Arena *arena, const Rows *from, Shape shape) {
    from = rows_keep_texts(arena, from, shape);
    Rows *to = from ? rows_new(arena, shape.types, shape.count, from->count) : NULL;
    for (int i = 0; to && from->count && i < shape.count; i++) {
        Vector column = from->columns[i];
        size_t count = (size_t)from->count;
        memcpy(to->columns[i].values, column.values, count * physical_width(type_physical(shape.types[i])));
        if (column.nulls) memcpy(to->columns[i].nulls, column.nulls, count * sizeof *column.nulls);
    }
    return to;
}

const Rows *rows_keep_texts(Arena *arena, const Rows *from, Shape shape) {
    Rows *to = NULL;
    for (int i = 0; from->count && i < shape.count; i++) {
        if (type_physical(shape.types[i]) != PHYSICAL_TEXT) continue;
        if (!to) {
            to = rows_without_arrays(arena, shape.count, from->count);
            if (!to) return NULL;
            memcpy(to->columns, from->columns, sizeof(Vector) * (size_t)shape.count);
        }
        to->columns[i].values = copy_texts(arena, from->columns[i], from->count);
        if (!to->columns[i].values) return NULL;
    }
    return to ? to : from;
}

static bool reserve(RowBuilder *builder, int capacity) {
    Rows *old = builder->rows,
         *rows = rows_new(builder->arena, builder->types, builder->column_count, capacity);
    if (!rows) return false;
    rows->count = old ? old->count : 0;
    for (int i = 0; old && i < builder->column_count; i++) {
        size_t width = physical_width(type_physical(builder->types[i]));
        memcpy(rows->columns[i].values, old->columns[i].values, width * (size_t)old->count);
        memcpy(rows->columns[i].nulls, old->columns[i].nulls, sizeof(int32_t) * (size_t)old->count);
    }
    builder->rows = rows;
    builder->capacity = capacity;
    return true;
}

bool row_builder_init(RowBuilder *builder, Arena *arena, const Type *types, int column_count) {
    *builder = (RowBuilder){arena, types, column_count};
    return reserve(builder, 16);
}

bool row_builder_add(RowBuilder *builder, const Value *values) {
    bool is_full = builder->rows->count == builder->capacity;
    if (is_full && (builder->capacity >= TABLE_MAX_ROWS || !reserve(builder, builder->capacity * 2)))
        return false;
    for (int i = 0; i < builder->column_count; i++)
        vector_set(builder->rows->columns[i], type_physical(builder->types[i]), builder->rows->count,
                   values[i]);
    builder->rows->count++;
    return true;
}
