/* Foreign keys: their definitions, and the search for rows without a parent. */
#include "storage/internal.h"

#include <string.h>

/* Matching keys to indexes */

static int position_of(const int *columns, int count, int column) {
    for (int i = 0; i < count; i++)
        if (columns[i] == column) return i;
    return -1;
}

static int find_parent_index(const Table *parent, const ForeignKey *key) {
    for (int i = 0; i < parent->index_count; i++) {
        const Index *index = &parent->indexes[i];
        bool fits = index->is_unique && index->column_count == key->column_count;
        for (int k = 0; fits && k < key->column_count; k++)
            fits = position_of(key->parent_columns, key->column_count, index->columns[k]) >= 0;
        if (fits) return i;
    }
    return -1;
}

static PhysicalType physical_type_of(const Table *table, int column) {
    return type_physical(table->columns[column].type);
}

static bool physical_type_equals(const Table *child, const Table *parent, const ForeignKey *key) {
    for (int k = 0; k < key->column_count; k++)
        if (physical_type_of(child, key->columns[k]) != physical_type_of(parent, key->parent_columns[k]))
            return false;
    return true;
}

static int find_child_index(const Table *child, const ForeignKey *key) {
    for (int i = 0; i < child->index_count; i++)
        if (child->indexes[i].column_count == key->column_count &&
            memcmp(child->indexes[i].columns, key->columns, (size_t)key->column_count * sizeof(int)) == 0)
            return i;
    return -1;
}

/* False if the parent has no unique index for it. */
static bool resolve(const Store *store, Link *link) {
    const Table *child = store_table(store, link->key.table), *parent = store_table(store, link->key.parent);
    link->parent_index = child && parent ? find_parent_index(parent, &link->key) : -1;
    if (link->parent_index < 0) return false;
    ForeignKey given = link->key;
    for (int k = 0; k < given.column_count; k++) {
        int column = parent->indexes[link->parent_index].columns[k];
        link->key.parent_columns[k] = column;
        link->key.columns[k] = given.columns[position_of(given.parent_columns, given.column_count, column)];
    }
    for (int k = 0; k < given.column_count; k++) child->store->is_key[given.columns[k]] = true;
    link->child_index =
        physical_type_equals(child, parent, &link->key) ? find_child_index(child, &link->key) : -1;
    return true;
}

void links_resolve(Store *store) {
    for (int id = 0; id < store->table_limit; id++)
        if (store->tables[id]) store->tables[id]->has_parents = store->tables[id]->has_children = false;
    for (int i = 0; i < store->links->count; i++) {
        const ForeignKey *key = &store->links->items[i].key;
        if (store->tables[key->table]) store->tables[key->table]->has_parents = true;
        if (store->tables[key->parent]) store->tables[key->parent]->has_children = true;
    }
}

/* Checking rows */

int32_t link_find_parent(const Store *store, const Link *link, const Vector *columns, int32_t row) {
    const TableStore *child = store->tables[link->key.table], *parent = store->tables[link->key.parent];
    const IndexData *index = &parent->indexes[link->parent_index].data;
    union {
        int32_t narrow;
        int64_t wide;
        double real;
        const Text *text;
    } cells[INDEX_MAX_COLUMNS];
    Vector vectors[INDEX_MAX_COLUMNS];
    bool is_out_of_range = false;
    for (int k = 0; k < link->key.column_count; k++) {
        int column = link->key.columns[k];
        Value value = vector_get(columns[column], physical_type_of(&child->table, column), row);
        if (value.is_null) return NULL_KEY;
        is_out_of_range |= index->types[k] == PHYSICAL_I32 && value.integer != (int32_t)value.integer;
        vectors[k] = (Vector){&cells[k]};
        vector_set(vectors[k], index->types[k], 0, value);
    }
    return is_out_of_range ? NO_ROW
                           : index->rows[index_slot(index, parent->data.rows.columns, (Key){vectors})];
}

int32_t link_find_broken(const Store *store, const Link *link, RowSet rows) {
    const TableStore *child = store->tables[link->key.table], *parent = store->tables[link->key.parent];
    const IndexData *index = &parent->indexes[link->parent_index].data;
    bool is_plain =
        index->is_direct && physical_type_of(&child->table, link->key.columns[0]) == index->types[0];
    for (int32_t i = 0; i < rows.count; i++) {
        Key key = {&child->data.rows.columns[link->key.columns[0]], NULL, row_at(rows, i)};
        if (is_plain && index->rows[index_slot(index, NULL, key)] != NO_ROW) continue;
        if (link_find_parent(store, link, child->data.rows.columns, key.row) == NO_ROW) return key.row;
    }
    return NO_ROW;
}

static bool check_rows(const Store *store, const Link *link, RowSet rows, Error *error) {
    int32_t row = store->suspends_links ? NO_ROW : link_find_broken(store, link, rows);
    return row == NO_ROW || violation_by_child(store, link, row, error);
}

bool links_check_parents(const TableStore *table, RowSet rows, Error *error) {
    const Links *links = table->store->links;
    for (int i = 0; i < links->count; i++)
        if (links->items[i].key.table == table->table.id &&
            !check_rows(table->store, &links->items[i], rows, error))
            return false;
    return true;
}

/* Definitions */

typedef struct Relinking {
    Store *store;
    Links *old;
} Relinking;

void links_free(Store *store, Links *links) {
    if (links) arena_fini(&links->arena);
    memory_free(store->memory, links);
}

static void release_relinking(void *user) {
    Relinking *relinking = user;
    links_free(relinking->store, relinking->old);
    memory_free(relinking->store->memory, relinking);
}

static void undo_relinking(void *user) {
    Relinking *relinking = user;
    Links *new = relinking->store->links;
    relinking->store->links = relinking->old;
    relinking->old = new;
    links_resolve(relinking->store);
    release_relinking(relinking);
}

static bool append(Links *links, const Link *link) {
    Link *copy = &links->items[links->count++];
    *copy = *link;
    copy->key.name = arena_string(&links->arena, link->key.name ? link->key.name : "");
    return copy->key.name;
}

/* Gives the store a copy of its links that may be changed, with room for one more. */
static bool relink(Store *store, Error *error) {
    const Links *old = store->links;
    Relinking *relinking = memory_alloc(store->memory, sizeof *relinking);
    Links *links = relinking ? memory_zeroed(store->memory, sizeof *links) : NULL;
    if (links) {
        arena_init(&links->arena, store->memory);
        links->items = ARENA_ARRAY(&links->arena, Link, old->count + 1);
    }
    bool is_done = links && links->items;
    for (int i = 0; is_done && i < old->count; i++) is_done = append(links, &old->items[i]);
    if (!is_done || !store_add_definition(store, undo_relinking, release_relinking, relinking, error)) {
        links_free(store, links);
        memory_free(store->memory, relinking);
        return error_out_of_memory(error);
    }
    *relinking = (Relinking){store, store->links};
    store->links = links;
    return true;
}

static void remove_link(Links *links, int i) {
    memmove(&links->items[i], &links->items[i + 1], (size_t)(--links->count - i) * sizeof(Link));
}

static bool check_types(const Store *store, const ForeignKey *key, Error *error) {
    const Table *child = store_table(store, key->table), *parent = store_table(store, key->parent);
    for (int k = 0; k < key->column_count; k++) {
        const Column *a = &child->columns[key->columns[k]], *b = &parent->columns[key->parent_columns[k]];
        bool are_integers = type_physical(a->type) <= PHYSICAL_I64 && type_physical(b->type) <= PHYSICAL_I64;
        if (!are_integers && type_physical(a->type) != type_physical(b->type))
            return error_set(error, STATE_DATATYPE_MISMATCH,
                             "key columns \"%s\" and \"%s\" are of incompatible types: %s and %s", a->name,
                             b->name, type_name(a->type), type_name(b->type));
    }
    return true;
}

static bool check_all_rows(const Store *store, const Link *link, Error *error) {
    RowSet rows = {.count = store->tables[link->key.table]->data.rows.count};
    return check_types(store, &link->key, error) && check_rows(store, link, rows, error);
}

void store_suspend_foreign_keys(Store *store) { store->suspends_links = true; }

bool store_resume_foreign_keys(Store *store, Error *error) {
    store->suspends_links = false;
    for (int i = 0; i < store->links->count; i++)
        if (!check_all_rows(store, &store->links->items[i], error)) return false;
    return true;
}

bool store_add_foreign_key(Store *store, const ForeignKey *key, Error *error) {
    Link link = {*key};
    if (!resolve(store, &link))
        return error_set(error, STATE_INVALID_FOREIGN_KEY,
                         "there is no unique constraint matching given keys for referenced table \"%s\"",
                         store_table(store, key->parent)->name);
    if ((!store->suspends_links && !check_all_rows(store, &link, error)) || !relink(store, error))
        return false;
    if (!append(store->links, &link)) return error_out_of_memory(error);
    links_resolve(store);
    return true;
}

bool store_drop_foreign_key(Store *store, const ForeignKey *key, Error *error) {
    int i = (int)((const Link *)key - store->links->items);
    if (!relink(store, error)) return false;
    remove_link(store->links, i);
    links_resolve(store);
    return true;
}

const ForeignKey *store_next_foreign_key(const Store *store, const ForeignKey *previous) {
    int i = previous ? (int)((const Link *)previous - store->links->items) + 1 : 0;
    return i < store->links->count ? &store->links->items[i].key : NULL;
}

/* False if one of the columns is gone. A column whose contents were replaced is known by its name. */
static bool renumber(int *columns, int count, const Table *old, const Table *new, const int *sources) {
    for (int k = 0; new &&sources &&k < count; k++) {
        int column = position_of(sources, new->column_count, columns[k]);
        for (int i = 0; column < 0 && i < new->column_count; i++)
            if (sources[i] < 0 && strcmp(new->columns[i].name, old->columns[columns[k]].name) == 0)
                column = i;
        if (column < 0) return false;
        columns[k] = column;
    }
    return new;
}

bool links_follow(Store *store, const TableStore *old, const int *sources, Error *error) {
    if (!old->has_parents && !old->has_children) return true;
    if (!relink(store, error)) return false;
    int id = old->table.id;
    const Table *new = store_table(store, id);
    for (int i = store->links->count; i-- > 0;) {
        Link *link = &store->links->items[i];
        ForeignKey *key = &link->key;
        if (key->table != id && key->parent != id) continue;
        if (key->table == id && !renumber(key->columns, key->column_count, &old->table, new, sources)) {
            remove_link(store->links, i);
            continue;
        }
        if ((key->parent == id &&
             !renumber(key->parent_columns, key->column_count, &old->table, new, sources)) ||
            !resolve(store, link)) {
            error_set(error, STATE_DEPENDENT_OBJECTS_STILL_EXIST,
                      "cannot drop %s \"%s\" because constraint \"%s\" on table \"%s\" depends on it",
                      new ? "the key of table" : "table", old->table.name, key->name,
                      store_table(store, key->table)->name);
            return false;
        }
        if (sources && !check_all_rows(store, link, error)) return false;
    }
    links_resolve(store);
    return true;
}
