/* Deleting rows, and what foreign keys then ask for. Cascades wait in a queue, so that they can be any depth.
 */
#include "storage/internal.h"

#include <stdlib.h>
#include <string.h>

/* The keys that a parent has lost. */
typedef struct Loss {
    struct Loss *next;
    const Link *link;
    Rows keys;         /* without columns if they were not kept: then the child is searched */
    bool is_by_update; /* SET NULL has changed one side of the link, which is checked last */
} Loss;

typedef struct Deletion {
    Store *store;
    Loss *losses, **end;
    Error *error;
    int generations; /* that cascades within one table have found by scans */
} Deletion;

static int compare_rows(const void *a, const void *b) { return *(const int32_t *)a - *(const int32_t *)b; }

/* Sorts through a bitmap of the table. Repeats vanish, so the last row is repeated to fill `sorted`. */
static bool sort_by_marking(Deletion *deletion, const TableStore *table, RowSet rows, int32_t *sorted) {
    size_t word_count = (size_t)table->data.rows.count / 64 + 1;
    uint64_t *marks = scratch_array(deletion->store, word_count, sizeof *marks, deletion->error);
    if (!marks) return false;
    memset(marks, 0, word_count * sizeof *marks);
    for (int32_t i = 0; i < rows.count; i++) marks[rows.rows[i] >> 6] |= (uint64_t)1 << (rows.rows[i] & 63);
    int32_t count = 0;
    for (size_t word = 0; word < word_count; word++)
        for (uint64_t bits = marks[word]; bits; bits &= bits - 1)
            sorted[count++] = (int32_t)(word * 64) + __builtin_ctzll(bits);
    for (; count < rows.count; count++) sorted[count] = sorted[count - 1];
    return true;
}

/* Makes the rows ascending and distinct. */
static bool put_in_order(Deletion *deletion, const TableStore *table, RowSet *rows) {
    enum { ROWS_SCANNED_PER_SORTED = 4096 };
    int32_t ordered = 1;
    while (ordered < rows->count && rows->rows[ordered - 1] < rows->rows[ordered]) ordered++;
    if (ordered >= rows->count) return true;
    int32_t *sorted = scratch_array(deletion->store, (size_t)rows->count, sizeof *sorted, deletion->error);
    if (!sorted) return false;
    if (rows->count < table->data.rows.count / ROWS_SCANNED_PER_SORTED) {
        memcpy(sorted, rows->rows, (size_t)rows->count * sizeof *sorted);
        qsort(sorted, (size_t)rows->count, sizeof *sorted, compare_rows);
    } else if (!sort_by_marking(deletion, table, *rows, sorted)) {
        return false;
    }
    int32_t count = 1;
    for (int32_t i = 1; i < rows->count; i++)
        if (sorted[i] != sorted[count - 1]) sorted[count++] = sorted[i];
    *rows = (RowSet){sorted, 0, count};
    return true;
}

/* Removing rows from one table */

/* Keeps the old contents of the rows from `first` on. */
static bool touch_tail(TableStore *table, int32_t first, Error *error) {
    int32_t end = table->data.rows.count < table->kept_count ? table->data.rows.count : table->kept_count;
    if (first >= end) return true;
    for (int i = 0; i < 2 * table->table.column_count; i++)
        if (table->arrays[i].data && !table_touch(table, &table->arrays[i], first, end, error)) return false;
    return true;
}

static void note_lost_texts(TableStore *table, RowSet rows) {
    for (int i = 0; i < table->table.column_count; i++) {
        if (type_physical(table->table.columns[i].type) != PHYSICAL_TEXT) continue;
        const Text *const *texts = table->data.rows.columns[i].values;
        for (int32_t k = 0; k < rows.count; k++)
            table->store->texts.debt += (size_t)text_length(texts[row_at(rows, k)]);
    }
}

static inline bool remove_all(TableStore *table, Error *error) {
    if (!table_open(table, error) || !touch_tail(table, 0, error)) return false;
    table->data.version = table_new_version(table);
    if (table->has_texts) note_lost_texts(table, (RowSet){.count = table->data.rows.count});
    for (int i = 0; i < table->table.index_count; i++) index_clear(table, &table->indexes[i]);
    table->data.rows.count = 0;
    return true;
}

static bool fill_gaps(TableStore *table, Array *array, RowSet gaps, const int32_t *fillers, Error *error) {
    for (int32_t i = 0; i < gaps.count; i++) {
        size_t gap = (size_t)gaps.rows[i], filler = (size_t)fillers[i];
        if (!table_touch(table, array, gaps.rows[i], gaps.rows[i] + 1, error)) return false;
        if (array->width == sizeof(int32_t))
            memcpy(array->data + gap * sizeof(int32_t), array->data + filler * sizeof(int32_t),
                   sizeof(int32_t));
        else
            memcpy(array->data + gap * sizeof(int64_t), array->data + filler * sizeof(int64_t),
                   sizeof(int64_t));
    }
    return true;
}

/* Rows stay dense: each deleted row below the new count is a gap, which one of the surviving rows above that
 * count fills. `rows` are ascending and distinct. */
static bool remove_some(TableStore *table, RowSet rows, Error *error) {
    int32_t old_count = table->data.rows.count, new_count = old_count - rows.count;
    RowSet gaps = {rows.rows};
    while (gaps.count < rows.count && rows.rows[gaps.count] < new_count) gaps.count++;
    int32_t *fillers = scratch_array(table->store, (size_t)gaps.count, sizeof *fillers, error);
    if (!fillers || !table_open(table, error) || !touch_tail(table, new_count, error)) return false;
    for (int32_t row = new_count, next = gaps.count, found = 0; found < gaps.count; row++) {
        if (next < rows.count && rows.rows[next] == row)
            next++;
        else
            fillers[found++] = row;
    }

    table->data.version = table_new_version(table);
    if (table->has_texts) note_lost_texts(table, rows);
    for (int i = 0; i < table->table.index_count; i++) {
        index_remove(table, &table->indexes[i], (RowSet){fillers, 0, gaps.count});
        index_remove(table, &table->indexes[i], rows);
    }
    for (int i = 0; i < 2 * table->table.column_count; i++) {
        if (!table->arrays[i].data || fill_gaps(table, &table->arrays[i], gaps, fillers, error)) continue;
        for (int k = 0; k < table->table.index_count; k++) table->indexes[k].is_stale = true;
        return false;
    }
    table->data.rows.count = new_count;
    for (int i = 0; i < table->table.index_count; i++) index_add(table, &table->indexes[i], gaps);
    return true;
}

/* Following foreign keys */

/* Copies the keys of `rows` in one of the table's indexes, but for those with a NULL. */
static bool keep_keys(Deletion *deletion, const TableStore *table, int index_number, RowSet rows,
                      Rows *keys) {
    const IndexData *index = &table->indexes[index_number].data;
    const Vector *columns = table->data.rows.columns;
    keys->columns =
        scratch_array(deletion->store, (size_t)index->column_count, sizeof(Vector), deletion->error);
    for (int k = 0; keys->columns && k < index->column_count; k++) {
        PhysicalType type = index->types[k];
        Vector kept = {
            scratch_array(deletion->store, (size_t)rows.count, physical_width(type), deletion->error)};
        if (!kept.values) return false;
        keys->columns[k] = kept;
        keys->count = 0;
        for (int32_t i = 0; i < rows.count; i++)
            if (!key_has_null(index, key_of_row(index, columns, row_at(rows, i))))
                vector_set(kept, type, keys->count++,
                           vector_get(columns[index->columns[k]], type, row_at(rows, i)));
    }
    return keys->columns;
}

static bool queue(Deletion *deletion, Loss given) {
    Loss *loss = scratch_array(deletion->store, 1, sizeof *loss, deletion->error);
    if (!loss) return false;
    *loss = given;
    *deletion->end = loss;
    deletion->end = &loss->next;
    return true;
}

static bool queue_losses(Deletion *deletion, const TableStore *table, RowSet rows) {
    const Links *links = deletion->store->links;
    Rows keys = {0};
    int kept_index = -1;
    for (int i = 0; i < links->count && !deletion->store->suspends_links; i++) {
        const Link *link = &links->items[i];
        if (link->key.parent != table->table.id || !deletion->store->tables[link->key.table]->data.rows.count)
            continue;
        if (link->child_index >= 0 && link->parent_index != kept_index) {
            kept_index = link->parent_index;
            if (!keep_keys(deletion, table, kept_index, rows, &keys)) return false;
        }
        if (!queue(deletion, (Loss){NULL, link, link->child_index >= 0 ? keys : (Rows){0}})) return false;
    }
    return true;
}

/* `rows` are ascending and distinct. */
static bool remove_rows(Deletion *deletion, TableStore *table, RowSet rows) {
    if (!rows.count) return true;
    assert(row_at(rows, 0) >= 0 && row_at(rows, rows.count - 1) < table->data.rows.count);
    if (table->has_children && !queue_losses(deletion, table, rows)) return false;
    return rows.count == table->data.rows.count ? remove_all(table, deletion->error)
                                                : remove_some(table, rows, deletion->error);
}

/* Lists the child's rows that refer to lost keys, or without `rows` only counts them. */
static int32_t list_orphans(const Store *store, const Loss *loss, int32_t *rows) {
    const TableStore *child = store->tables[loss->link->key.table];
    int32_t count = 0, total = child->data.rows.count;
    if (!loss->keys.columns) {
        for (int32_t row = 0;
             (row = link_find_broken(store, loss->link, (RowSet){NULL, row, total - row})) != NO_ROW;
             row++, count++)
            if (rows) rows[count] = row;
        return count;
    }
    const IndexData *index = &child->indexes[loss->link->child_index].data;
    for (int32_t i = 0; i < loss->keys.count; i++) {
        uint32_t slot = index_slot(index, child->data.rows.columns, (Key){loss->keys.columns, NULL, i});
        const int32_t *found =
            index->is_unique ? &index->rows[slot] : index->pool + index->groups[slot].start;
        int32_t length = index->is_unique ? *found != NO_ROW : index->groups[slot].length;
        for (int32_t k = 0; rows && k < length; k++) rows[count + k] = found[k];
        count += length;
    }
    return count;
}

static bool find_orphans(Deletion *deletion, const Loss *loss, RowSet *orphans) {
    int32_t count = list_orphans(deletion->store, loss, NULL);
    *orphans = (RowSet){0};
    if (!count) return true;
    int32_t *rows = scratch_array(deletion->store, (size_t)count, sizeof *rows, deletion->error);
    if (rows) *orphans = (RowSet){rows, 0, list_orphans(deletion->store, loss, rows)};
    return rows;
}

static bool set_null(Deletion *deletion, TableStore *table, const ForeignKey *key, RowSet rows) {
    int32_t *nulls = scratch_array(deletion->store, (size_t)rows.count, sizeof *nulls, deletion->error);
    int64_t *zeros = scratch_array(deletion->store, (size_t)rows.count, sizeof *zeros, deletion->error);
    if (!nulls || !zeros) return false;
    for (int32_t i = 0; i < rows.count; i++) nulls[i] = 1, zeros[i] = 0;
    Vector values[INDEX_MAX_COLUMNS];
    for (int k = 0; k < key->column_count; k++) values[k] = (Vector){zeros, nulls};
    Update update = {rows.count, rows.rows, key->column_count, key->columns, values};
    Store *store = deletion->store;
    if (store->rules && !store->rules->complete(store->rules, &table->table, &update)) return false;
    /* A NULL refers to nothing, so only the columns that were added can lack a parent. */
    Update added = {.column_count = update.column_count - key->column_count,
                    .columns = update.columns + key->column_count};
    for (int i = 0; i < store->links->count; i++) {
        const Link *link = &store->links->items[i];
        const ForeignKey *other = &link->key;
        bool may_break =
            (other->parent == key->table &&
             update_sets_any(&update, other->parent_columns, other->column_count)) ||
            (other->table == key->table && update_sets_any(&added, other->columns, other->column_count));
        if (may_break && !queue(deletion, (Loss){.link = link, .is_by_update = true})) return false;
    }
    return table_update(table, &update, deletion->error);
}

/* Without an index, each generation of a table that refers to itself would cost a scan. So one scan lists
 * every row's children, and all descendants of the orphans join them. No orphan has a parent, so none comes
 * twice. */
static bool add_descendants(Deletion *deletion, const Link *link, RowSet *orphans) {
    const Rows *all = &deletion->store->tables[link->key.table]->data.rows;
    size_t total = (size_t)all->count;
    int32_t *rows = scratch_array(deletion->store, 3 * total, sizeof *rows, deletion->error);
    if (!rows) return false;
    int32_t *first_child = rows + total, *sibling = first_child + total, count = orphans->count;
    for (int32_t row = 0; row < all->count; row++) first_child[row] = NO_ROW;
    for (int32_t row = 0; row < all->count; row++) {
        int32_t parent = link_find_parent(deletion->store, link, all->columns, row);
        if (parent >= 0) sibling[row] = first_child[parent], first_child[parent] = row;
    }
    memcpy(rows, orphans->rows, (size_t)count * sizeof *rows);
    for (int32_t i = 0; i < count; i++)
        for (int32_t row = first_child[rows[i]]; row != NO_ROW; row = sibling[row]) rows[count++] = row;
    *orphans = (RowSet){rows, 0, count};
    return true;
}

static bool act_on(Deletion *deletion, const Loss *loss) {
    enum { MOST_SCANS = 16 }; /* a shallow tree is not worth a list of children */
    const ForeignKey *key = &loss->link->key;
    TableStore *child = deletion->store->tables[key->table];
    RowSet orphans;
    if (!find_orphans(deletion, loss, &orphans)) return false;
    if (!orphans.count) return true;
    if (loss->is_by_update || key->on_delete == DELETE_RESTRICT)
        return violation_by_parent(deletion->store, loss->link, orphans.rows[0], deletion->error);
    if (key->on_delete == DELETE_CASCADE && key->table == key->parent && !loss->keys.columns &&
        ++deletion->generations > MOST_SCANS && !add_descendants(deletion, loss->link, &orphans))
        return false;
    return put_in_order(deletion, child, &orphans) &&
           (key->on_delete == DELETE_CASCADE ? remove_rows(deletion, child, orphans)
                                             : set_null(deletion, child, key, orphans));
}

/* Acts on the queue, which grows meanwhile. Links that SET NULL may have broken are checked when all is done.
 */
static bool settle(Deletion *deletion) {
    for (const Loss *loss = deletion->losses; loss; loss = loss->next)
        if (!loss->is_by_update && !act_on(deletion, loss)) return false;
    for (const Loss *loss = deletion->losses; loss; loss = loss->next)
        if (loss->is_by_update && !act_on(deletion, loss)) return false;
    return true;
}

void store_use_rules(Store *store, RowRules *rules) { store->rules = rules; }

int32_t store_delete(Store *store, const Table *table, const int32_t *rows, int32_t count, Error *error) {
    Deletion deletion = {store, NULL, &deletion.losses, error};
    RowSet set = {rows, 0, count};
    arena_reset(&store->scratch);
    bool is_done = put_in_order(&deletion, table->store, &set) && remove_rows(&deletion, table->store, set) &&
                   settle(&deletion);
    return is_done ? set.count : -1;
}

bool store_truncate(Store *store, const Table *table, Error *error) {
    TableStore *stored = table->store;
    if (!stored->data.rows.count) return true;
    if (!stored->has_children) return remove_all(stored, error);
    Deletion deletion = {store, NULL, &deletion.losses, error};
    arena_reset(&store->scratch);
    return remove_rows(&deletion, stored, (RowSet){.count = stored->data.rows.count}) && settle(&deletion);
}
