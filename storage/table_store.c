/* One table's arrays: their room, and the logging and restoring of their old contents. */
#include "storage/internal.h"

#include <string.h>

enum { LEAST_CAPACITY = 32 };

static bool copy_definition(Arena *arena, Table *table, const Table *definition) {
    *table = *definition;
    table->name = arena_string(arena, definition->name);
    table->columns = ARENA_ARRAY(arena, Column, table->column_count + 1);
    table->indexes = ARENA_ARRAY(arena, Index, table->index_count + 1);
    if (!table->name || !table->columns || !table->indexes) return false;
    for (int i = 0; i < table->column_count; i++) {
        table->columns[i] = definition->columns[i];
        table->columns[i].name = arena_string(arena, definition->columns[i].name);
        if (!table->columns[i].name) return false;
    }
    for (int i = 0; i < table->index_count; i++) {
        const char *name = definition->indexes[i].name;
        table->indexes[i] = definition->indexes[i];
        table->indexes[i].name = arena_string(arena, name ? name : "");
        if (!table->indexes[i].name) return false;
    }
    return true;
}

static bool lay_out(TableStore *table, const Table *definition) {
    Arena *arena = &table->arena;
    TableData *data = &table->data;
    data->rows.columns = ARENA_ARRAY(arena, Vector, definition->column_count + 1);
    data->column_versions = ARENA_ARRAY(arena, uint64_t, definition->column_count + 1);
    data->indexes = ARENA_ARRAY(arena, IndexData *, definition->index_count + 1);
    table->arrays = ARENA_ARRAY(arena, Array, 2 * definition->column_count + 1);
    table->indexes = ARENA_ARRAY(arena, IndexStore, definition->index_count + 1);
    table->is_key = ARENA_ARRAY(arena, bool, definition->column_count + 1);
    Table copy;
    if (!data->rows.columns || !data->column_versions || !data->indexes || !table->arrays ||
        !table->indexes || !table->is_key || !copy_definition(arena, &copy, definition))
        return false;
    table->table = copy;
    table->table.store = table;
    table->is_constant = copy.origin == ORIGIN_BUILT_IN || copy.origin == ORIGIN_DERIVED;
    data->version = ++table->store->version;
    for (int i = 0; i < copy.column_count; i++) {
        PhysicalType type = type_physical(copy.columns[i].type);
        table->arrays[2 * i].width = physical_width(type);
        table->arrays[2 * i + 1].width = copy.columns[i].not_null ? 0 : sizeof(int32_t);
        table->has_texts |= type == PHYSICAL_TEXT;
        data->column_versions[i] = data->version;
    }
    for (int i = 0; i < copy.index_count; i++) {
        index_init(&table->indexes[i], &copy, &copy.indexes[i]);
        data->indexes[i] = &table->indexes[i].data;
        for (int k = 0; k < copy.indexes[i].column_count; k++)
            table->is_key[copy.indexes[i].columns[k]] = true;
    }
    return true;
}

/* After a failure, some arrays have the new capacity and the others the old. */
static bool resize_columns(TableStore *table, int32_t capacity) {
    bool is_done = true;
    for (int i = 0; i < table->table.column_count && is_done; i++) {
        Array *values = &table->arrays[2 * i], *nulls = values + 1;
        size_t used = (size_t)table->data.rows.count;
        is_done = array_resize(values, table->store->memory, (size_t)capacity, used) &&
                  array_resize(nulls, table->store->memory, (size_t)capacity, used);
        table->data.rows.columns[i] = (Vector){values->data, (int32_t *)nulls->data};
    }
    return is_done;
}

static bool reserve(TableStore *table, int32_t capacity) {
    if (!resize_columns(table, capacity)) return false;
    for (int i = 0; i < table->table.index_count; i++)
        if (!index_reserve(&table->indexes[i], table->store->memory, capacity)) return false;
    table->capacity = capacity;
    return true;
}

TableStore *table_new(Store *store, const Table *definition, int32_t capacity) {
    TableStore *table = memory_zeroed(store->memory, sizeof *table);
    if (!table) return NULL;
    table->store = store;
    arena_init(&table->arena, store->memory);
    if (lay_out(table, definition) && reserve(table, capacity > LEAST_CAPACITY ? capacity : LEAST_CAPACITY))
        return table;
    table_free(table);
    return NULL;
}

void table_free(TableStore *table) {
    Memory *memory = table->store->memory;
    snapshots_drop_copies(table, NULL);
    for (int i = 0; i < 2 * table->table.column_count; i++) array_fini(&table->arrays[i], memory);
    for (int i = 0; i < table->table.index_count; i++) index_fini(&table->indexes[i], memory);
    if (table->has_texts) table->store->texts.debt += table->store->texts.bytes / 8;
    arena_fini(&table->arena);
    memory_free(memory, table);
}

bool table_grow(TableStore *table, int64_t row_count, Error *error) {
    if (row_count > TABLE_MAX_ROWS)
        return error_set(error, STATE_PROGRAM_LIMIT_EXCEEDED, "table \"%s\" cannot hold more than %d rows",
                         table->table.name, TABLE_MAX_ROWS);
    int64_t capacity = 2 * (int64_t)table->capacity;
    if (capacity < row_count) capacity = row_count + row_count / 8;
    if (reserve(table, capacity < TABLE_MAX_ROWS ? (int32_t)capacity : TABLE_MAX_ROWS)) return true;
    resize_columns(table, table->capacity);
    return error_out_of_memory(error);
}

void table_shrink(TableStore *table, int32_t capacity) {
    table->capacity = capacity;
    resize_columns(table, capacity);
    for (int i = 0; i < table->table.index_count; i++)
        index_shrink(&table->indexes[i], table->store->memory, capacity);
}

void table_copy_column(TableStore *table, int column, const TableStore *source, int source_column) {
    size_t count = (size_t)source->data.rows.count;
    Vector to = table->data.rows.columns[column], from = source->data.rows.columns[source_column];
    memcpy(to.values, from.values, count * table->arrays[2 * column].width);
    if (to.nulls && from.nulls)
        memcpy(to.nulls, from.nulls, count * sizeof *to.nulls);
    else if (to.nulls)
        memset(to.nulls, 0, count * sizeof *to.nulls);
}

/* Returns the payload, or NULL. A fork's records name the table that it copies. */
static inline void *add_record(TableStore *table, RecordKind kind, const Array *array, int32_t first,
                               size_t size) {
    Record *record = log_add(&table->store->log, (uint32_t)size);
    if (!record) return NULL;
    record->table = table->table.store;
    record->kind = kind;
    record->array = (uint16_t)(array - table->arrays);
    record->first = first;
    return record_payload(record);
}

bool table_log_state(TableStore *table, Error *error) {
    const TableData *data = &table->data;
    size_t versions_size = (size_t)table->table.column_count * sizeof *data->column_versions;
    TableState *state = add_record(table, RECORD_TABLE, table->arrays, 0, sizeof(TableState) + versions_size);
    if (!state) return error_out_of_memory(error);
    *state = (TableState){data->rows.count, table->capacity, data->sequence, data->version};
    memcpy(state->column_versions, data->column_versions, versions_size);
    table->epoch = table->store->epoch;
    table->kept_count = data->rows.count;
    return true;
}

static bool has_long_log(const Store *store) {
    return store->log.position - store->committed_position >= LONG_LOG;
}

static void stamp_blocks(const TableStore *table, Array *array, int32_t first, int32_t end) {
    array_stamp_range(array, (size_t)first, (size_t)end, table->epoch);
    __builtin_prefetch(&array->stamps[(end >> BLOCK_SHIFT) + 8], 1);
}

bool table_log_blocks(TableStore *table, Array *array, int32_t row, int32_t end, Error *error) {
    assert(table->epoch == table->store->epoch); /* it is open */
    int32_t first = row & -BLOCK_SIZE, kept = table->kept_count - first;
    int32_t length = (end - first + BLOCK_SIZE - 1) & -BLOCK_SIZE;
    if (kept > 0) {
        size_t size = (size_t)(kept < length ? kept : length) * array->width;
        const char *old = array->data + (size_t)first * array->width;
        void *payload = add_record(table, RECORD_BLOCK, array, first, size);
        if (!payload) return error_out_of_memory(error);
        if (size >= LEAST_STREAMED && has_long_log(table->store))
            log_stream(payload, old, size);
        else
            memmove(payload, old, size);
    }
    stamp_blocks(table, array, first, end);
    return true;
}

static bool are_whole_and_unlogged(const TableStore *table, const Array *array, int32_t first, int32_t end) {
    if ((first | end) % BLOCK_SIZE || end > table->kept_count) return false;
    for (int32_t row = first; row < end; row += BLOCK_SIZE)
        if (array->stamps[row >> BLOCK_SHIFT] == table->epoch) return false;
    return true;
}

bool table_overwrite(TableStore *table, Array *array, int32_t first, int32_t end, const char *values,
                     Upcoming *upcoming, Error *error) {
    char *place = array->data + (size_t)first * array->width;
    size_t size = (size_t)(end - first) * array->width;
    bool is_long = has_long_log(table->store) || (upcoming && upcoming->count);
    if (is_long && are_whole_and_unlogged(table, array, first, end)) {
        void *payload = add_record(table, RECORD_BLOCK, array, first, size);
        if (!payload) return error_out_of_memory(error);
        log_exchange(payload, place, values, size, upcoming);
        stamp_blocks(table, array, first, end);
        return true;
    }
    if (!table_touch(table, array, first, end, error)) return false;
    /* A block at a time: for more, memmove uses a string instruction, which would wait until the streamed
     * writes to the log have ended. */
    for (size_t at = 0, most = BLOCK_SIZE * array->width; at < size; at += most)
        memmove(place + at, values + at, size - at < most ? size - at : most);
    return true;
}

static void restore_state(TableStore *table, const TableState *state) {
    TableData *data = &table->data;
    data->rows.count = state->count;
    data->sequence = state->sequence;
    data->version = state->version;
    memcpy(data->column_versions, state->column_versions,
           (size_t)table->table.column_count * sizeof *data->column_versions);
    table->epoch = table->store->epoch;
}

void table_restore(TableStore *table, const Record *record) {
    if (record->kind == RECORD_TABLE) {
        restore_state(table, record_payload(record));
        return;
    }
    Array *array = &table->arrays[record->array];
    assert((size_t)record->first + record->size / array->width <= array->capacity);
    memcpy(array->data + (size_t)record->first * array->width, record_payload(record), record->size);
    array_stamp_range(array, (size_t)record->first, (size_t)record->first + record->size / array->width,
                      table->store->epoch);
}

void table_rebuild_stale_indexes(TableStore *table) {
    for (int i = 0; i < table->table.index_count; i++) {
        if (table->indexes[i].is_stale) index_rebuild(table, &table->indexes[i]);
        assert(!table->indexes[i].is_stale); /* the rows were committed once, so no key is doubled */
    }
}

void table_mark_texts(const TableStore *table, const Rows *rows) {
    for (int i = 0; table->has_texts && i < table->table.column_count; i++)
        if (type_physical(table->table.columns[i].type) == PHYSICAL_TEXT)
            texts_mark(&table->store->texts, rows->columns[i].values, (size_t)rows->count);
}

static size_t text_bytes_of(const TableStore *table, int column) {
    const Text *const *texts = table->data.rows.columns[column].values;
    size_t bytes = 0;
    for (int32_t row = 0; row < table->data.rows.count; row++)
        if (texts[row]) bytes += text_size(texts[row]);
    return bytes;
}

TableUsage store_table_usage(const Table *table) {
    const TableStore *stored = table->store;
    TableUsage usage = {0};
    for (int i = 0; i < 2 * table->column_count; i++) {
        usage.columns += array_bytes(&stored->arrays[i]);
        usage.copies += array_copy_bytes(&stored->arrays[i]);
    }
    for (int i = 0; i < table->column_count; i++)
        if (type_physical(table->columns[i].type) == PHYSICAL_TEXT) usage.texts += text_bytes_of(stored, i);
    for (int i = 0; i < table->index_count; i++) {
        const IndexStore *index = &stored->indexes[i];
        usage.indexes += array_bytes(&index->slots) + array_bytes(&index->pool);
        usage.copies += array_copy_bytes(&index->slots) + array_copy_bytes(&index->pool);
    }
    return usage;
}
