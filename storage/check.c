#include "storage/check.h"

#include "storage/internal.h"

#ifndef NDEBUG

typedef struct Sample {
    int64_t first, step;
} Sample;

static Sample sample_of(const TableStore *table, int64_t count, Thoroughness thoroughness) {
    int64_t step = count / thoroughness + 1;
    return (Sample){(int64_t)(hash_fold(0, table->store->epoch) % (uint64_t)step), step};
}

static bool is_zero_at(const void *values, size_t width, int64_t row) {
    return memcmp((const char *)values + row * (int64_t)width, &(uint64_t){0}, width) == 0;
}

/* The writer's arrays hold the table's capacity, and no block was stamped in the future. */
static void check_array(const TableStore *table, const Array *array, size_t used) {
    if (!array->width) return;
    assert(used <= array->capacity);
    assert(memory_size(array->data - VECTOR_PADDING) == array->capacity * array->width + 2 * VECTOR_PADDING);
    assert(array->changed <= table->store->epoch);
    assert(!used || array->stamps[(used - 1) >> BLOCK_SHIFT] <= array->changed);
}

static void check_column(const TableStore *table, const Rows *rows, int number, Sample sample) {
    const Column *definition = &table->table.columns[number];
    Vector column = rows->columns[number], own = table->data.rows.columns[number];
    PhysicalType type = type_physical(definition->type);
    size_t width = physical_width(type);
    assert(!column.nulls == definition->not_null);
    /* A gather of a missing row reads element -1. */
    assert(is_zero_at(column.values, width, -1) && (!column.nulls || !column.nulls[-1]));
    for (int64_t row = sample.first; row < rows->count; row += sample.step) {
        Value value = vector_get(column, type, row), written = vector_get(own, type, row);
        assert(!column.nulls || (uint32_t)column.nulls[row] <= 1);
        assert(!value.is_null || is_zero_at(column.values, width, row));
        assert(value.is_null == written.is_null && value.integer == written.integer); /* a copy is fresh */
        assert(type != PHYSICAL_TEXT || !value.text ||
               (value.text->length > 0 && !value.text->bytes[value.text->length]));
    }
}

static bool group_has(const IndexData *index, Group group, int32_t row) {
    int32_t place = place_in_group(index->pool + group.start, group.length, row);
    return place < group.length && index->pool[group.start + place] == row;
}

/* A row whose key has no NULL is found by that key. */
static void check_row_is_found(const IndexData *index, const Rows *rows, int32_t row) {
    Key key = key_of_row(index, rows->columns, row);
    if (key_has_null(index, key)) return;
    uint32_t slot = index_slot(index, rows->columns, key);
    assert(slot < index->size);
    assert(index->is_unique ? index->rows[slot] == row : group_has(index, index->groups[slot], row));
    if (row >= index->sequence_start && row < index->sequence_end)
        assert((uint32_t)key_integer(index, key) == (uint32_t)row + index->sequence_offset);
}

/* A slot lists only rows that have its key, in ascending order. Returns whether it has any. */
static bool check_slot(const IndexData *index, const Rows *rows, uint32_t slot, Thoroughness thoroughness) {
    if (index_slot_row(index, slot) == NO_ROW) return false;
    Group group = index->is_unique ? (Group){(int32_t)slot, 1} : index->groups[slot];
    const int32_t *listed = (index->is_unique ? index->rows : index->pool) + group.start;
    assert(index->is_unique || (group.start >= 0 && group.start + group.length <= index->pool_end));
    for (int32_t i = 0; i < group.length && i < (int32_t)thoroughness; i++) {
        assert(listed[i] >= 0 && listed[i] < rows->count && (i == 0 || listed[i - 1] < listed[i]));
        Key key = key_of_row(index, rows->columns, listed[i]);
        assert(!key_has_null(index, key) && index_slot(index, rows->columns, key) == slot);
    }
    return true;
}

static void check_index(const TableStore *table, const IndexData *index, const Rows *rows,
                        Thoroughness thoroughness) {
    assert(index_slot_row(index, index->size) == NO_ROW); /* where keys out of reach are sent */
    /* Probing ends only because a hashed index is never more than half full. */
    assert(index->is_direct ||
           (__builtin_popcount(index->size) == 1 && (uint32_t)index->key_count <= index->size / 2));
    assert(index->key_count >= 0 && index->key_count <= rows->count);
    assert(index->sequence_start <= index->sequence_end);
    assert(index->sequence_start == index->sequence_end || index->sequence_end <= rows->count);
    Sample sample = sample_of(table, rows->count, thoroughness);
    for (int64_t row = sample.first; row < rows->count; row += sample.step)
        check_row_is_found(index, rows, (int32_t)row);
    int32_t key_count = 0;
    sample = sample_of(table, index->size, thoroughness);
    for (int64_t slot = sample.first; slot < index->size; slot += sample.step)
        key_count += check_slot(index, rows, (uint32_t)slot, thoroughness);
    assert(sample.step > 1 || key_count == index->key_count);
}

void table_check(const TableStore *table, const TableData *data, Thoroughness thoroughness) {
    const Rows *rows = &data->rows;
    assert(rows->count == table->data.rows.count && rows->count <= table->capacity);
    assert(table->undone_epochs == 0);
    Sample sample = sample_of(table, rows->count, thoroughness);
    for (int i = 0; i < table->table.column_count; i++) {
        check_array(table, &table->arrays[2 * i], (size_t)table->capacity);
        check_array(table, &table->arrays[2 * i + 1], (size_t)table->capacity);
        check_column(table, rows, i, sample);
    }
    for (int i = 0; i < table->table.index_count; i++) {
        const IndexStore *index = &table->indexes[i];
        assert(!index->is_stale);
        check_array(table, &index->slots, (size_t)index->data.size + 1);
        /* A rollback may have to rebuild the groups, and cannot allocate. */
        check_array(table, &index->pool, 2 * (size_t)table->capacity);
        check_index(table, data->indexes[i], rows, thoroughness);
    }
}

void store_check(const Store *store, uint64_t since, Thoroughness thoroughness) {
    assert(history_start(store) <= store->committed_position &&
           store->committed_position <= store->log.position);
    assert(store->committed_action_count <= store->action_count);
    for (int id = 0; id < store->table_limit; id++) {
        const TableStore *table = store->tables[id];
        if (!table || table->epoch < since) continue;
        assert(table->table.id == id && store->snapshot.tables[id] == &table->data);
        table_check(table, &table->data, thoroughness);
    }
}

#endif
