/* Undoing the log. It holds old blocks of columns, and nothing of indexes. So each row whose key is about to
 * change is taken out of its index first, and is put back once the columns are restored. */
#include "storage/internal.h"

#include <string.h>

/* The tables that have records after `position`, each with the count of rows that it had there. */
static TableStore *list_tables(Store *store, uint64_t position) {
    TableStore *tables = NULL;
    LogCursor cursor = log_end(&store->log);
    for (const Record *record; (record = log_previous(&cursor, position));) {
        TableStore *table = record->table;
        if (record->kind != RECORD_TABLE) continue;
        table->restored_count = ((const TableState *)record_payload(record))->count;
        if (table->undone_epochs++) continue;
        table->next = tables;
        tables = table;
    }
    return tables;
}

static bool has_column(const IndexData *index, int column) {
    for (int k = 0; k < index->column_count; k++)
        if (index->columns[k] == column) return true;
    return false;
}

/* The rows of a RECORD_BLOCK that are below `limit`. */
static RowSet rows_of(const Record *record, int32_t limit) {
    int32_t end = record->first + (int32_t)(record->size / record->table->arrays[record->array].width);
    return (RowSet){NULL, record->first, (end < limit ? end : limit) - record->first};
}

static void take_out(const Record *record, IndexStore *index) {
    TableStore *table = record->table;
    const Array *array = &table->arrays[record->array];
    const char *old = record_payload(record), *now = array->data + (size_t)record->first * array->width;
    RowSet rows = rows_of(record, table->data.rows.count);
    for (int32_t i = rows.count; i-- > 0 && !index->is_stale;) {
        size_t at = (size_t)i * array->width;
        if (memcmp(old + at, now + at, array->width) != 0) index_take_out(table, index, rows.first + i);
    }
}

static void put_back(const Record *record, IndexStore *index) {
    RowSet rows = rows_of(record, record->table->data.rows.count);
    if (rows.count > 0) index_put_back(record->table, index, rows);
}

/* Visits each logged block with each index that has its column. */
static void visit_keys(Store *store, uint64_t position, void (*visit)(const Record *, IndexStore *)) {
    LogCursor cursor = log_end(&store->log);
    for (const Record *record; (record = log_previous(&cursor, position));) {
        TableStore *table = record->table;
        for (int i = 0; record->kind == RECORD_BLOCK && i < table->table.index_count; i++)
            if (!table->indexes[i].is_stale && has_column(&table->indexes[i].data, record->array / 2))
                visit(record, &table->indexes[i]);
    }
}

/* A table that grew a lot gives its room back. One that only doubled keeps it: otherwise each failed insert
 * into a full table would copy it twice, to grow and to shrink. */
static void restore_columns(Store *store, uint64_t position) {
    enum { LEAST_WORTH_SHRINKING = 1 << 16 };
    LogCursor cursor = log_end(&store->log);
    for (const Record *record; (record = log_previous(&cursor, position));) {
        TableStore *table = record->table;
        table_restore(table, record);
        if (record->kind != RECORD_TABLE) continue;
        int32_t capacity = ((const TableState *)record_payload(record))->capacity;
        if (table->capacity - capacity > LEAST_WORTH_SHRINKING && table->capacity > 2 * capacity)
            table_shrink(table, capacity);
    }
}

void store_undo(Store *store, uint64_t position) {
    assert(position >= history_start(store) && position <= store->log.position);
    TableStore *tables = list_tables(store, position);
    for (TableStore *table = tables; table; table = table->next) {
        table->is_one_epoch = table->undone_epochs == 1 && table->epoch == store->epoch;
        for (int i = 0; i < table->table.index_count; i++)
            index_begin_undo(table, &table->indexes[i], table->restored_count);
    }
    visit_keys(store, position, take_out);
    restore_columns(store, position);
    for (TableStore *table = tables; table; table = table->next)
        for (int i = 0; i < table->table.index_count; i++)
            index_resume(table, &table->indexes[i], table->is_one_epoch);
    visit_keys(store, position, put_back);
    for (TableStore *table = tables; table; table = table->next) {
        assert(table->data.rows.count == table->restored_count);
        table->undone_epochs = 0;
        table_rebuild_stale_indexes(table);
        table_new_version(table);
    }
    log_drop_after(&store->log, position);
    store->epoch++;
}
