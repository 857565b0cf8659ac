/* Creating, altering and dropping tables. Each puts another TableStore, or none, in the place of an id. */
#include "storage/internal.h"

#include "storage/check.h"

#include <string.h>

typedef struct Replacement {
    Store *store;
    int id;
    TableStore *old, *new;
} Replacement;

const Table *store_table(const Store *store, int id) {
    return id >= 0 && id < store->table_limit && store->tables[id] ? &store->tables[id]->table : NULL;
}

static void place(Store *store, int id, TableStore *table) {
    store->tables[id] = table;
    store->snapshot.tables[id] = table ? &table->data : NULL;
}

static void undo_replacement(void *user) {
    Replacement *replacement = user;
    Store *store = replacement->store;
    place(store, replacement->id, replacement->old);
    if (replacement->new) table_free(replacement->new);
    links_resolve(store);
    memory_free(store->memory, replacement);
}

static void release_replacement(void *user) {
    Replacement *replacement = user;
    if (replacement->old) table_free(replacement->old);
    memory_free(replacement->store->memory, replacement);
}

void replaced_tables_mark_texts(const Store *store) {
    for (int i = store->committed_action_count; i < store->action_count; i++) {
        if (store->actions[i].undo != undo_replacement) continue;
        const TableStore *old = ((const Replacement *)store->actions[i].user)->old;
        if (old) table_mark_texts(old, &old->data.rows);
    }
}

/* Takes over `table`, even if it fails. */
static bool replace(Store *store, int id, TableStore *table, Error *error) {
    Replacement *replacement = memory_alloc(store->memory, sizeof *replacement);
    if (!replacement ||
        !store_add_definition(store, undo_replacement, release_replacement, replacement, error)) {
        memory_free(store->memory, replacement);
        if (table) table_free(table);
        return error_out_of_memory(error);
    }
    *replacement = (Replacement){store, id, store->tables[id], table};
    place(store, id, table);
    if (table) table->table.id = id;
    return true;
}

/* -1 when memory fails. */
static int free_id(Store *store) {
    for (int id = 0; id < store->table_limit; id++)
        if (!store->tables[id]) return id;
    size_t needed = ((size_t)store->table_limit + 1) * sizeof(void *);
    if (needed > memory_size(store->snapshot.tables)) {
        TableStore **tables = memory_resize(store->memory, store->tables, 2 * needed);
        if (!tables) return -1;
        store->tables = tables;
        const TableData **data = memory_resize(store->memory, store->snapshot.tables, 2 * needed);
        if (!data) return -1;
        store->snapshot.tables = data;
    }
    place(store, store->table_limit, NULL);
    return store->table_limit++;
}

static TableStore *define(Store *store, int id, const Table *definition, int32_t capacity, Error *error) {
    if (definition->column_count > TABLE_MAX_COLUMNS) {
        error_set(error, STATE_TOO_MANY_COLUMNS, "tables can have at most %d columns", TABLE_MAX_COLUMNS);
        return NULL;
    }
    TableStore *table = id < 0 ? NULL : table_new(store, definition, capacity);
    if (!table) error_out_of_memory(error);
    return table && replace(store, id, table, error) ? table : NULL;
}

const Table *store_create_table(Store *store, const Table *definition, Error *error) {
    TableStore *table = define(store, free_id(store), definition, 0, error);
    if (!table) return NULL;
    table_rebuild_stale_indexes(table);
    return &table->table;
}

static bool fill_columns(TableStore *table, const TableStore *old, const int *sources, const Vector *values,
                         Error *error) {
    int32_t count = old->data.rows.count;
    for (int i = 0; i < table->table.column_count && count; i++) {
        int source = sources ? sources[i] : i;
        if (source < 0) {
            if (!column_fill(table, i, 0, count, values[i], error)) return false;
            continue;
        }
        if (!column_check_not_null(table, i, old->data.rows.columns[source].nulls, count, error))
            return false;
        table_copy_column(table, i, old, source);
    }
    table->data.rows.count = count;
    table->data.sequence = old->data.sequence;
    return true;
}

const Table *store_alter_table(Store *store, const Table *table, const Table *definition, const int *sources,
                               const Vector *values, Error *error) {
    TableStore *old = table->store, *new = define(store, table->id, definition, old->data.rows.count, error);
    if (!new || !fill_columns(new, old, sources, values, error)) return NULL;
    for (int i = 0; i < definition->index_count; i++) {
        int32_t duplicate = index_rebuild(new, &new->indexes[i]);
        if (duplicate != NO_ROW) {
            violation_of_unique(new, i, duplicate, error);
            return NULL;
        }
    }
    table_check(new, &new->data, CHECK_SAMPLE);
    table_new_version(old);
    table_new_version(new);
    return links_follow(store, old, sources, error) ? &new->table : NULL;
}

/* Leaves out the index `dropped`, if it is not -1, and appends `added`, if there is one. */
static const Table *alter_indexes(Store *store, const Table *table, int dropped, const Index *added,
                                  Error *error) {
    arena_reset(&store->scratch);
    Table definition = *table;
    definition.index_count = 0;
    definition.indexes = scratch_array(store, (size_t)table->index_count + 1, sizeof(Index), error);
    if (!definition.indexes) return NULL;
    for (int i = 0; i < table->index_count; i++)
        if (i != dropped) definition.indexes[definition.index_count++] = table->indexes[i];
    if (added) definition.indexes[definition.index_count++] = *added;
    return store_alter_table(store, table, &definition, NULL, NULL, error);
}

const Table *store_create_index(Store *store, const Table *table, const Index *index, Error *error) {
    return alter_indexes(store, table, -1, index, error);
}

const Table *store_drop_index(Store *store, const Table *table, int index, Error *error) {
    return alter_indexes(store, table, index, NULL, error);
}

bool store_drop_table(Store *store, const Table *table, Error *error) {
    return replace(store, table->id, NULL, error) && links_follow(store, table->store, NULL, error);
}
