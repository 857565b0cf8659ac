/* Updating rows in place. Values that do not change dirty no block, move no version and cost no index work.
 */
#include "storage/internal.h"

#include <string.h>

typedef uint32_t __attribute__((may_alias)) Narrow;
typedef uint64_t __attribute__((may_alias)) Wide;

/* An update whose rows are distinct, and whose values are as they will be stored. */
typedef struct Change {
    TableStore *table;
    Update update;
    bool is_run; /* the rows are consecutive */
    bool checks_links;
    Error *error;
} Change;

/* Each step between neighbours, less one, has its sign bit set only if the rows fall or repeat there. */
static bool is_ascending(const int32_t *rows, int32_t count) {
    Quad faults = {0};
    int32_t i = 1;
    for (; i + 4 <= count; i += 4) faults |= *(const Quad *)(rows + i) - *(const Quad *)(rows + i - 1) - 1;
    for (; i < count; i++) faults[0] |= (uint32_t)(rows[i] - rows[i - 1] - 1);
    return !quad_any(faults >> 31);
}

/* A copy, in scratch memory, of the elements at `picks`. */
static void *pick(Store *store, const void *from, size_t width, const int32_t *picks, int32_t count,
                  Error *error) {
    char *to = scratch_array(store, (size_t)count, width, error);
    for (int32_t i = 0; to && i < count; i++)
        memcpy(to + (size_t)i * width, (const char *)from + (size_t)picks[i] * width, width);
    return to;
}

/* Keeps the first mention of each row. */
static bool drop_repeats(Change *change) {
    Store *store = change->table->store;
    Update *update = &change->update;
    Error *error = change->error;
    size_t word_count = (size_t)change->table->data.rows.count / 64 + 1;
    uint64_t *seen = scratch_array(store, word_count, sizeof *seen, error);
    int32_t *picks = scratch_array(store, (size_t)update->count, sizeof *picks, error), count = 0;
    if (!seen || !picks) return false;
    for (int32_t i = 0; i < update->count; i++) seen[update->rows[i] >> 6] = 0;
    for (int32_t i = 0; i < update->count; i++) {
        int32_t row = update->rows[i];
        picks[count] = i;
        count += !(seen[row >> 6] >> (row & 63) & 1);
        seen[row >> 6] |= (uint64_t)1 << (row & 63);
    }
    if (count == update->count) return true;

    Vector *values = scratch_array(store, (size_t)update->column_count, sizeof *values, error);
    for (int i = 0; values && i < update->column_count; i++) {
        Vector given = update->values[i];
        size_t width = change->table->arrays[2 * update->columns[i]].width;
        values[i].values = pick(store, given.values, width, picks, count, error);
        values[i].nulls = given.nulls ? pick(store, given.nulls, sizeof(int32_t), picks, count, error) : NULL;
        if (!values[i].values || (given.nulls && !values[i].nulls)) return false;
    }
    update->rows = pick(store, update->rows, sizeof(int32_t), picks, count, error);
    update->values = values;
    update->count = count;
    return values && update->rows;
}

/* Normalizing: values become the very words to store, so that they can be compared as bytes */

static bool normalize_texts(const Change *change, int column, const Text **texts) {
    const Text *const *old = change->table->data.rows.columns[column].values;
    TextHeap *heap = &change->table->store->texts;
    for (int32_t i = 0; i < change->update.count; i++) {
        const Text *before = old[change->update.rows[i]];
        if (text_is_identical(before, texts[i]))
            texts[i] = before;
        else if (!text_length(texts[i]))
            texts[i] = NULL;
        else if (!(texts[i] = texts_copy(heap, texts[i])))
            return error_out_of_memory(change->error);
    }
    return true;
}

static bool normalize(const Change *change, int column, Vector *vector) {
    TableStore *table = change->table;
    const Column *definition = &table->table.columns[column];
    size_t count = (size_t)change->update.count, width = table->arrays[2 * column].width;
    if (!column_check_not_null(table, column, vector->nulls, change->update.count, change->error))
        return false;
    if (definition->not_null) vector->nulls = NULL;
    bool is_text = type_physical(definition->type) == PHYSICAL_TEXT;
    if (vector->nulls || is_text) {
        void *values = scratch_array(table->store, count, width, change->error);
        if (!values) return false;
        const int32_t *nulls = vector->nulls;
        if (width == sizeof(Narrow))
            copy_but_nulls(values, vector->values, nulls, change->update.count);
        else
            for (size_t i = 0; i < count; i++)
                ((Wide *)values)[i] = nulls && nulls[i] ? 0 : ((Wide *)vector->values)[i];
        vector->values = values;
    }
    if (!definition->not_null && !vector->nulls) {
        vector->nulls = scratch_array(table->store, count, sizeof(int32_t), change->error);
        if (!vector->nulls) return false;
        memset(vector->nulls, 0, count * sizeof(int32_t));
    }
    return !is_text || normalize_texts(change, column, vector->values);
}

static bool normalize_all(Change *change) {
    const Update *update = &change->update;
    const TableStore *table = change->table;
    bool is_ready = !table->has_texts;
    for (int i = 0; i < update->column_count; i++)
        is_ready &= !update->values[i].nulls && !table->arrays[2 * update->columns[i] + 1].data;
    if (is_ready) return true;
    Vector *values = scratch_array(table->store, (size_t)update->column_count, sizeof *values, change->error);
    if (!values) return false;
    for (int i = 0; i < update->column_count; i++) {
        values[i] = update->values[i];
        if (!normalize(change, update->columns[i], &values[i])) return false;
    }
    change->update.values = values;
    return true;
}

/* Writing one array. `differs` is set before the first change, and never cleared. */

static inline bool is_changed(const char *old, const char *values, size_t size) {
    return (size >= sizeof(Quad) && quad_any(*(const Quad *)old ^ *(const Quad *)values)) ||
           memcmp(old, values, size) != 0;
}

/* Neighbouring blocks that change are logged and written together. */
static bool write_run(const Change *change, Array *array, const char *values, bool *differs) {
    const int32_t first = change->update.rows[0], end = first + change->update.count;
    const size_t width = array->width;
    for (int32_t from = first, row = first, next; row < end; row = next) {
        next = (row | (BLOCK_SIZE - 1)) < end ? (row | (BLOCK_SIZE - 1)) + 1 : end;
        bool changes = is_changed(array->data + (size_t)row * width, values + (size_t)(row - first) * width,
                                  (size_t)(next - row) * width);
        if (changes && next < end && next - from < MOST_LOGGED_TOGETHER) continue;
        int32_t to = changes ? next : row;
        if (from < to) {
            *differs = true;
            if (!table_overwrite(change->table, array, from, to, values + (size_t)(from - first) * width,
                                 change->update.upcoming, change->error))
                return false;
        }
        from = next;
    }
    return true;
}

/* Writes rows in any order. A block is logged at the first row in it whose value really changes. The rows
 * that follow in the same block need no look at what they replace. */
#define DEFINE_SCATTER(name, Word)                                                                           \
    static inline bool name(const Change *change, Array *array, const Word *values, bool *differs) {         \
        const int32_t *rows = change->update.rows, count = change->update.count;                             \
        Word *words = (Word *)array->data;                                                                   \
        for (int32_t i = 0; i < count;) {                                                                    \
            while (i < count && words[rows[i]] == values[i]) i++;                                            \
            if (i == count) break;                                                                           \
            *differs = true;                                                                                 \
            if (!table_touch(change->table, array, rows[i], rows[i] + 1, change->error)) return false;       \
            for (int32_t block = rows[i] >> BLOCK_SHIFT; i < count && rows[i] >> BLOCK_SHIFT == block; i++)  \
                words[rows[i]] = values[i];                                                                  \
        }                                                                                                    \
        return true;                                                                                         \
    }
DEFINE_SCATTER(scatter_narrow, Narrow)
DEFINE_SCATTER(scatter_wide, Wide)

static inline bool write_array(const Change *change, Array *array, const void *values, bool *differs) {
    if (change->is_run) return write_run(change, array, values, differs);
    return array->width == sizeof(Narrow) ? scatter_narrow(change, array, values, differs)
                                          : scatter_wide(change, array, values, differs);
}

static bool write_columns(const Change *change) {
    TableStore *table = change->table;
    for (int i = 0; i < change->update.column_count; i++) {
        int column = change->update.columns[i];
        Vector vector = change->update.values[i];
        Array *array = &table->arrays[2 * column];
        bool differs = false;
        bool is_done = write_array(change, array, vector.values, &differs) &&
                       (!vector.nulls || write_array(change, array + 1, vector.nulls, &differs));
        if (differs) table->data.column_versions[column] = table_new_version(table);
        if (!is_done) return false;
    }
    return true;
}

/* Keys */

static int position_in_update(const Update *update, int column) {
    for (int i = 0; i < update->column_count; i++)
        if (update->columns[i] == column) return i;
    return -1;
}

bool update_sets_any(const Update *update, const int *columns, int count) {
    for (int k = 0; k < count; k++)
        if (position_in_update(update, columns[k]) >= 0) return true;
    return false;
}

static bool changes_key(const Change *change, const Index *index, int32_t i) {
    int32_t row = change->update.rows[i];
    for (int k = 0; k < index->column_count; k++) {
        int column = index->columns[k], position = position_in_update(&change->update, column);
        if (position < 0) continue;
        Vector old = change->table->data.rows.columns[column], new = change->update.values[position];
        bool is_narrow = change->table->arrays[2 * column].width == sizeof(Narrow);
        if ((new.nulls &&new.nulls[i] != old.nulls[row]) ||
            (is_narrow ? ((Narrow *)new.values)[i] != ((Narrow *)old.values)[row]
                       : ((Wide *)new.values)[i] != ((Wide *)old.values)[row]))
            return true;
    }
    return false;
}

/* Lists the rows whose key in the index will change, and returns how many there are. */
static int32_t list_rekeyed_rows(const Change *change, const Index *index, int32_t *rekeyed) {
    const Update *update = &change->update;
    const Array *array = &change->table->arrays[2 * index->columns[0]];
    const int32_t *rows = update->rows, total = update->count;
    int32_t count = 0;
    if (index->column_count == 1 && array->width == sizeof(Narrow) && !array[1].data) {
        const Narrow *old = (Narrow *)array->data;
        const Narrow *new = update->values[position_in_update(update, index->columns[0])].values;
        for (int32_t i = 0; i < total; i++) {
            rekeyed[count] = rows[i];
            count += new[i] != old[rows[i]];
        }
        return count;
    }
    for (int32_t i = 0; i < total; i++)
        if (changes_key(change, index, i)) rekeyed[count++] = rows[i];
    return count;
}

static bool check_links(const Change *change, const RowSet *rekeyed) {
    const Store *store = change->table->store;
    int id = change->table->table.id;
    for (int i = 0; i < store->links->count && !store->suspends_links; i++) {
        const Link *link = &store->links->items[i];
        if (link->key.table == id &&
            update_sets_any(&change->update, link->key.columns, link->key.column_count)) {
            int32_t row =
                link_find_broken(store, link, (RowSet){change->update.rows, 0, change->update.count});
            if (row != NO_ROW) return violation_by_child(store, link, row, change->error);
        }
        if (link->key.parent == id && rekeyed[link->parent_index].count) {
            RowSet children = {.count = store->tables[link->key.table]->data.rows.count};
            int32_t row = link_find_broken(store, link, children);
            if (row != NO_ROW) return violation_by_parent(store, link, row, change->error);
        }
    }
    return true;
}

/* The child's columns as they will be, which matters if it is the table being changed. */
static const Vector *coming_columns(const Change *change, const ForeignKey *key) {
    Store *store = change->table->store;
    const TableStore *child = store->tables[key->table];
    const Rows *rows = &child->data.rows;
    const Update *update = &change->update;
    if (child != change->table) return rows->columns;
    Vector *columns = scratch_array(store, (size_t)child->table.column_count, sizeof *columns, change->error);
    for (int k = 0; columns && k < key->column_count; k++) {
        int column = key->columns[k], position = position_in_update(update, column);
        PhysicalType type = type_physical(child->table.columns[column].type);
        Vector coming = {scratch_array(store, (size_t)rows->count, physical_width(type), change->error),
                         scratch_array(store, (size_t)rows->count, sizeof(int32_t), change->error)};
        if (!coming.values || !coming.nulls) return NULL;
        for (int32_t row = 0; row < rows->count; row++)
            vector_set(coming, type, row, vector_get(rows->columns[column], type, row));
        for (int32_t i = 0; position >= 0 && i < update->count; i++)
            vector_set(coming, type, update->rows[i], vector_get(update->values[position], type, i));
        columns[column] = coming;
    }
    return columns;
}

/* A child's row that ON UPDATE RESTRICT protects, if `link` is set. */
typedef struct Restriction {
    const Link *link;
    int32_t row;
} Restriction;

/* It is sought before the write, while the parent's index has the old keys, but any duplicate key is reported
 * first, as in PostgreSQL. False when memory fails. */
static bool find_restriction(const Change *change, const RowSet *rekeyed, Restriction *found) {
    Store *store = change->table->store;
    for (int i = 0; i < store->links->count && !store->suspends_links; i++) {
        const Link *link = &store->links->items[i];
        if (!link->key.restricts_update || link->key.parent != change->table->table.id) continue;
        RowSet moved = rekeyed[link->parent_index];
        if (!moved.count) continue;
        size_t count = (size_t)change->table->data.rows.count;
        bool *is_moved = scratch_array(store, count, sizeof *is_moved, change->error);
        const Vector *columns = coming_columns(change, &link->key);
        if (!is_moved || !columns) return false;
        memset(is_moved, 0, count * sizeof *is_moved);
        for (int32_t k = 0; k < moved.count; k++) is_moved[moved.rows[k]] = true;
        for (int32_t row = 0; row < store->tables[link->key.table]->data.rows.count; row++) {
            int32_t parent = link_find_parent(store, link, columns, row);
            if (parent < 0 || !is_moved[parent]) continue;
            *found = (Restriction){link, row};
            return true;
        }
    }
    return true;
}

static inline bool insert_rest(const Change *change) {
    TableStore *table = change->table;
    return !change->update.inserts ||
           store_insert(table->store, &table->table, change->update.inserts, change->error);
}

/* Rows leave an index while they have their old keys and enter it with the new ones, all at once, so an
 * update may exchange two unique keys. */
static bool write_with_keys(const Change *change) {
    TableStore *table = change->table;
    int index_count = table->table.index_count;
    RowSet *rekeyed = scratch_array(table->store, (size_t)index_count, sizeof *rekeyed, change->error);
    if (!rekeyed) return false;
    for (int i = 0; i < index_count; i++) {
        const Index *index = &table->table.indexes[i];
        rekeyed[i] = (RowSet){0};
        if (!update_sets_any(&change->update, index->columns, index->column_count)) continue;
        int32_t *rows =
            scratch_array(table->store, (size_t)change->update.count, sizeof *rows, change->error);
        if (!rows) return false;
        rekeyed[i] = (RowSet){rows, 0, list_rekeyed_rows(change, index, rows)};
    }
    Restriction restriction = {0};
    if (table->has_children && change->checks_links && !find_restriction(change, rekeyed, &restriction))
        return false;
    for (int i = 0; i < index_count; i++)
        if (rekeyed[i].count) index_remove(table, &table->indexes[i], rekeyed[i]);
    if (!write_columns(change)) {
        for (int i = 0; i < index_count; i++) table->indexes[i].is_stale = true;
        return false;
    }
    for (int i = 0; i < index_count; i++) {
        int32_t duplicate = rekeyed[i].count ? index_add(table, &table->indexes[i], rekeyed[i]) : NO_ROW;
        if (duplicate != NO_ROW) return violation_of_unique(table, i, duplicate, change->error);
    }
    bool has_links = change->checks_links && (table->has_parents || table->has_children);
    if (!insert_rest(change)) return false;
    if (restriction.link)
        return violation_by_parent(table->store, restriction.link, restriction.row, change->error);
    return !has_links || check_links(change, rekeyed);
}

static bool apply(TableStore *table, const Update *update, bool checks_links, Written *written,
                  Error *error) {
    enum { SHORTEST_RUN = 16 };
    Change change = {table, *update, .checks_links = checks_links, .error = error};
    int32_t count = update->count;
    if (count > 1 && !update->is_run && !is_ascending(update->rows, count)) {
        if (!drop_repeats(&change)) return false;
    } else if (count >= SHORTEST_RUN) {
        change.is_run = update->rows[count - 1] - update->rows[0] == count - 1;
    }
    for (int32_t i = 0; i < count; i += 1 + count / 8)
        assert(update->rows[i] >= 0 && update->rows[i] < table->data.rows.count);
    assert(!update->is_run || !count || update->rows[count - 1] - update->rows[0] == count - 1);
    if (written) *written = (Written){change.update.count, change.update.rows};
    if (!count) return insert_rest(&change);
    if (!table_open(table, error) || !normalize_all(&change)) return false;
    bool sets_key = false;
    for (int i = 0; i < update->column_count; i++) sets_key |= table->is_key[update->columns[i]];
    return sets_key ? write_with_keys(&change) : write_columns(&change) && insert_rest(&change);
}

bool table_update(TableStore *table, const Update *update, Error *error) {
    return apply(table, update, false, NULL, error);
}

bool store_update(Store *store, const Table *table, const Update *update, Written *written, Error *error) {
    arena_reset(&store->scratch);
    return apply(table->store, update, true, written, error);
}
