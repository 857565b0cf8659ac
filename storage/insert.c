/* Appending rows. */
#include "storage/internal.h"

#include <string.h>

bool column_check_not_null(const TableStore *table, int column, const int32_t *nulls, int32_t count,
                           Error *error) {
    if (!nulls || !table->table.columns[column].not_null) return true;
    Quad any = {0};
    int32_t i = 0;
    for (; i + 4 <= count; i += 4) any |= *(const Quad *)(nulls + i);
    for (; i < count; i++) any[0] |= (uint32_t)nulls[i];
    return !quad_any(any) || violation_of_not_null(table, column, error);
}

static inline void copy_elements(void *to, const void *from, int32_t count, size_t width) {
    if (count > 1)
        memcpy(to, from, (size_t)count * width);
    else if (width == sizeof(int32_t))
        memcpy(to, from, sizeof(int32_t));
    else
        memcpy(to, from, sizeof(int64_t));
}

static bool copy_texts(TextHeap *heap, const Text **texts, int32_t count, Error *error) {
    const Text *last = NULL, *last_copy = NULL;
    for (int32_t i = 0; i < count; i++) {
        if (texts[i] != last) {
            last = texts[i];
            last_copy = text_length(last) ? texts_copy(heap, last) : NULL;
            if (text_length(last) && !last_copy) return error_out_of_memory(error);
        }
        texts[i] = last_copy;
    }
    return true;
}

/* A NULL is stored with the value zero, so that equal contents have equal bytes. */
static void fill_nulls(int32_t *nulls, void *values, size_t width, const int32_t *given, int32_t count) {
    if (!given) {
        memset(nulls, 0, (size_t)count * sizeof *nulls);
    } else if (width == sizeof(int32_t)) {
        copy_elements(nulls, given, count, width);
        copy_but_nulls(values, values, given, count);
    } else {
        for (int32_t i = 0; i < count; i++)
            if ((nulls[i] = given[i])) memset((char *)values + (size_t)i * width, 0, sizeof(int64_t));
    }
}

static inline bool fill(TableStore *table, int column, int32_t first, int32_t count, Vector values,
                        Error *error) {
    Array *array = &table->arrays[2 * column], *nulls = array + 1;
    char *to = array->data + (size_t)first * array->width;
    if (!table_touch(table, array, first, first + count, error)) return false;
    copy_elements(to, values.values, count, array->width);
    if (nulls->data) {
        if (!table_touch(table, nulls, first, first + count, error)) return false;
        fill_nulls((int32_t *)nulls->data + first, to, array->width, values.nulls, count);
    } else if (values.nulls && !column_check_not_null(table, column, values.nulls, count, error)) {
        return false;
    }
    return !table->has_texts || type_physical(table->table.columns[column].type) != PHYSICAL_TEXT ||
           copy_texts(&table->store->texts, (const Text **)to, count, error);
}

bool column_fill(TableStore *table, int column, int32_t first, int32_t count, Vector values, Error *error) {
    return fill(table, column, first, count, values, error);
}

static inline bool make_room(TableStore *table, int32_t count, Error *error) {
    int64_t needed = (int64_t)table->data.rows.count + count;
    return table_open(table, error) && (needed <= table->capacity || table_grow(table, needed, error));
}

/* Makes rows that have been filled in part of the table. */
static inline bool admit(TableStore *table, int32_t count, Error *error) {
    RowSet rows = {NULL, table->data.rows.count, count};
    table->data.rows.count += count;
    table->data.version = table_new_version(table);
    for (int i = 0; i < table->table.index_count; i++) {
        int32_t duplicate = index_add(table, &table->indexes[i], rows);
        if (duplicate != NO_ROW) return violation_of_unique(table, i, duplicate, error);
    }
    return true;
}

bool store_insert(Store *store, const Table *table, const Rows *rows, Error *error) {
    (void)store;
    TableStore *stored = table->store;
    int32_t first = stored->data.rows.count, count = rows->count;
    if (!count) return true;
    if (!make_room(stored, count, error)) return false;
    for (int i = 0; i < table->column_count; i++)
        if (!fill(stored, i, first, count, rows->columns[i], error)) return false;
    return admit(stored, count, error) &&
           (!stored->has_parents || links_check_parents(stored, (RowSet){NULL, first, count}, error));
}

void store_take_back(const Table *table, int32_t count) {
    assert(!table->index_count && count <= table->store->data.rows.count);
    table->store->data.rows.count -= count;
    if (count) table->store->data.version = table_new_version(table->store);
}

static bool is_taken(const TableStore *table, int arbiter, const Rows *rows, int32_t row) {
    for (int i = 0; i < table->table.index_count; i++) {
        const IndexData *index = &table->indexes[i].data;
        if (!index->is_unique || (arbiter != ANY_UNIQUE_INDEX && arbiter != i)) continue;
        Key key = key_of_row(index, rows->columns, row);
        if (!key_has_null(index, key) &&
            index->rows[index_slot(index, table->data.rows.columns, key)] != NO_ROW)
            return true;
    }
    return false;
}

static bool append_row(TableStore *table, const Rows *rows, int32_t row, Error *error) {
    if (!make_room(table, 1, error)) return false;
    for (int i = 0; i < table->table.column_count; i++) {
        Vector all = rows->columns[i];
        Vector one = {(char *)all.values + (size_t)row * table->arrays[2 * i].width,
                      all.nulls ? all.nulls + row : NULL};
        if (!fill(table, i, table->data.rows.count, 1, one, error)) return false;
    }
    return admit(table, 1, error);
}

bool store_insert_skipping(Store *store, const Table *table, const Rows *rows, int arbiter, Error *error) {
    (void)store;
    TableStore *stored = table->store;
    int32_t first = stored->data.rows.count;
    for (int i = 0; i < table->column_count && rows->count; i++)
        if (!column_check_not_null(stored, i, rows->columns[i].nulls, rows->count, error)) return false;
    for (int32_t row = 0; row < rows->count; row++)
        if (!is_taken(stored, arbiter, rows, row) && !append_row(stored, rows, row, error)) return false;
    return !stored->has_parents ||
           links_check_parents(stored, (RowSet){NULL, first, stored->data.rows.count - first}, error);
}
