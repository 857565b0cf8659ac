/* A table's rows as a save holds them, and the keys and versions that they are known by. */
#include "engine/persist/save.h"

#include <string.h>

uint64_t table_latest_version(const Snapshot *snapshot, const Table *table) {
    const TableData *data = snapshot_table(snapshot, table);
    uint64_t latest = data->version;
    for (int i = 0; i < table->column_count; i++)
        if (data->column_versions[i] > latest) latest = data->column_versions[i];
    return latest;
}

int table_primary_key(const Object *object) {
    const Table *table = object->table.table;
    for (int i = 0; object->primary_key && i < table->index_count; i++)
        if (strcmp(table->indexes[i].name, object->primary_key) == 0) return i;
    return -1;
}

int32_t *table_find_keys(const Snapshot *snapshot, const Table *table, int index, const Vector *keys,
                         int32_t count, const Attempt *attempt) {
    const Index *definition = &table->indexes[index];
    int32_t *rows = NEW_ARRAY(attempt, int32_t, count + VECTOR_PADDING);
    for (int32_t first = 0; first < count; first += VECTOR_SIZE) {
        Vector some[INDEX_MAX_COLUMNS];
        for (int k = 0; k < definition->column_count; k++) {
            size_t width = physical_width(type_physical(table->columns[definition->columns[k]].type));
            some[k] = (Vector){(char *)keys[k].values + (size_t)first * width};
        }
        index_find(snapshot_table(snapshot, table), index, some,
                   count - first < VECTOR_SIZE ? count - first : VECTOR_SIZE, rows + first);
    }
    return rows;
}

SavedRows saved_rows_view(const Snapshot *snapshot, const Object *object, const Attempt *attempt) {
    const Table *table = object->table.table;
    const TableData *data = snapshot_table(snapshot, table);
    SavedRows rows = {attempt_string(attempt, object->named.schema),
                      attempt_string(attempt, object->named.name), ROWS_WHOLE, data->sequence,
                      data->rows.count};
    for (int i = 0; i < table->column_count; i++)
        APPEND(attempt, rows.columns,
               (SavedColumn){attempt_string(attempt, table->columns[i].name), table->columns[i].type,
                             data->rows.columns[i]});
    return rows;
}

static void *copy_array(const Attempt *attempt, const void *array, size_t size) {
    return array ? memcpy(attempt_alloc(attempt, size + VECTOR_PADDING), array, size) : NULL;
}

static void detach_column(SavedColumn *column, int32_t count, const Attempt *attempt) {
    PhysicalType physical = type_physical(column->type);
    column->vector =
        (Vector){copy_array(attempt, column->vector.values, (size_t)count * physical_width(physical)),
                 copy_array(attempt, column->vector.nulls, (size_t)count * sizeof(int32_t))};
    const Text **texts = column->vector.values;
    for (int32_t row = 0; physical == PHYSICAL_TEXT && row < count; row++)
        if (texts[row]) texts[row] = attempt_allocated(attempt, text_copy(attempt->arena, texts[row]));
}

SavedRows saved_rows_copy(const Snapshot *snapshot, const Object *table, const Attempt *attempt) {
    SavedRows rows = saved_rows_view(snapshot, table, attempt);
    for (int i = 0; i < rows.columns.count; i++) detach_column(&rows.columns.items[i], rows.count, attempt);
    return rows;
}
