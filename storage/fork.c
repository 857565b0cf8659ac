/* A fork is a second Store with a copy of one TableStore, so that the usual code can write through it. The
 * copy shares the arrays' contents and stamps. */
#include "storage/fork.h"

#include "storage/internal.h"

#include <string.h>

struct Fork {
    Store store;
    TableStore table;
    Fork *next;     /* among the spares */
    Array arrays[]; /* and after them the columns' versions, which are 0 until a value changes */
};

static Fork *take_fork(Store *store, size_t size) {
    Fork *fork = store->spare_forks;
    if (memory_size(fork) >= size) {
        store->spare_forks = fork->next;
        return fork;
    }
    forks_free(store);
    if (!(fork = memory_zeroed(store->memory, size))) return NULL;
    fork->store.memory = store->memory;
    arena_init(&fork->store.scratch, store->memory);
    return fork;
}

Fork *store_fork(Store *store, const Table *table, const int *columns, int column_count) {
    TableStore *original = table->store;
    for (int i = 0; i < column_count; i++)
        if (original->is_key[columns[i]] || type_physical(table->columns[columns[i]].type) == PHYSICAL_TEXT)
            return NULL;
    size_t count = (size_t)table->column_count;
    Error ignored;
    Fork *fork = table_open(original, &ignored)
                     ? take_fork(store, sizeof *fork + count * (2 * sizeof(Array) + sizeof(uint64_t)))
                     : NULL;
    if (!fork) return NULL;
    fork->store.epoch = store->epoch;
    fork->store.log = (Log){store->memory, .trunk = &store->log};
    fork->table = *original;
    fork->table.store = &fork->store;
    fork->table.arrays = memcpy(fork->arrays, original->arrays, 2 * count * sizeof(Array));
    fork->table.data.column_versions = memset(fork->arrays + 2 * count, 0, count * sizeof(uint64_t));
    return fork;
}

bool fork_update(Fork *fork, const Update *update, Error *error) {
    arena_reset(&fork->store.scratch);
    return table_update(&fork->table, update, error);
}

void fork_join(Fork *fork) {
    TableStore *original = fork->table.table.store;
    Store *store = original->store;
    assert(fork->store.epoch == store->epoch && fork->table.data.rows.count == original->data.rows.count);
    log_graft(&fork->store.log);
    for (int i = 0; i < 2 * original->table.column_count; i++)
        if (fork->arrays[i].changed > original->arrays[i].changed)
            original->arrays[i].changed = fork->arrays[i].changed;
    for (int i = 0; i < original->table.column_count; i++)
        if (fork->table.data.column_versions[i])
            original->data.column_versions[i] = table_new_version(original);
    fork->next = store->spare_forks;
    store->spare_forks = fork;
}

void forks_free(Store *store) {
    for (Fork *fork; (fork = store->spare_forks);) {
        store->spare_forks = fork->next;
        arena_fini(&fork->store.scratch);
        memory_free(store->memory, fork);
    }
}
