#include "storage/changes.h"

#include "storage/internal.h"

uint64_t store_epoch(const Store *store) { return store->epoch; }

bool store_has_grown(const Store *store) {
    for (int id = 0; id < store->table_limit; id++) {
        const TableStore *table = store->tables[id];
        if (!table || table->epoch != store->epoch) continue;
        int32_t count = table->data.rows.count;
        if (count > table->kept_count || (table->has_texts && count == table->kept_count)) return true;
    }
    return false;
}

/* Texts are compared by address. That is enough, since the snapshot keeps its own from being used again. */
static bool mark_differences(const Array *array, const char *old, int32_t first, int32_t count,
                             bool *differs) {
    size_t offset = (size_t)first * array->width;
    const char *was = old + offset, *is = array->data + offset;
    if (memcmp(was, is, (size_t)count * array->width) == 0) return false;
    for (int32_t i = 0; i < count; i++)
        differs[i] |= array->width == 4 ? memcmp(was + 4 * i, is + 4 * i, 4) != 0
                                        : memcmp(was + 8 * i, is + 8 * i, 8) != 0;
    return true;
}

Changes store_changes_since(const Attempt *attempt, const Table *table, const Rows *before, uint64_t since) {
    const TableStore *stored = table->store;
    Changes changes = {.columns = NEW_ARRAY(attempt, bool, table->column_count)};
    LIST(int) written = {0};
    for (int i = 0; i < 2 * table->column_count; i++)
        if (stored->arrays[i].width && stored->arrays[i].changed >= since) APPEND(attempt, written, i);

    int32_t end = before->count < stored->data.rows.count ? before->count : stored->data.rows.count;
    for (int32_t first = 0; first < end; first += BLOCK_SIZE) {
        int32_t count = end - first < BLOCK_SIZE ? end - first : BLOCK_SIZE;
        bool differs[BLOCK_SIZE], is_touched = false;
        for (int k = 0; k < written.count; k++) {
            int column = written.items[k] / 2;
            const Array *array = &stored->arrays[written.items[k]];
            if (array->stamps[first >> BLOCK_SHIFT] < since) continue;
            if (!is_touched) memset(differs, 0, sizeof differs);
            is_touched = true;
            const void *old =
                written.items[k] % 2 ? before->columns[column].nulls : before->columns[column].values;
            changes.columns[column] |= mark_differences(array, old, first, count, differs);
        }
        for (int32_t i = 0; is_touched && i < count; i++)
            if (differs[i]) APPEND(attempt, changes.rows, first + i);
    }
    return changes;
}
