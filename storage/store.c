/* The store's life and its transactions. */
#include "storage/check.h"
#include "storage/history.h"
#include "storage/internal.h"
#include "storage/snapshot.h"

#include <string.h>

Store *store_new(Memory *memory) {
    Store *store = memory_zeroed(memory, sizeof *store);
    if (!store) return NULL;
    store->links = memory_zeroed(memory, sizeof *store->links);
    if (!store->links) {
        memory_free(memory, store);
        return NULL;
    }
    store->memory = store->texts.memory = memory;
    log_init(&store->log, memory);
    store->epoch = 1;
    arena_init(&store->scratch, memory);
    arena_init(&store->links->arena, memory);
    pthread_mutex_init(&store->mutex, NULL);
    return store;
}

void store_free(Store *store) {
    if (!store) return;
    Memory *memory = store->memory;
    store_rollback(store);
    store_unpublish(store);
    assert(!store->readers);
    for (int id = 0; id < store->table_limit; id++)
        if (store->tables[id]) table_free(store->tables[id]);
    links_free(store, store->links);
    texts_sweep(&store->texts);
    forks_free(store);
    log_fini(&store->log);
    arena_fini(&store->scratch);
    pthread_mutex_destroy(&store->mutex);
    memory_free(memory, store->tables);
    memory_free(memory, store->snapshot.tables);
    memory_free(memory, store->actions);
    memory_free(memory, store->history.moments);
    memory_free(memory, store);
}

const Snapshot *store_snapshot(const Store *store) { return &store->snapshot; }

StoreUsage store_usage(const Store *store) {
    return (StoreUsage){store->texts.bytes, log_bytes(&store->log)};
}

/* Actions */

static bool add_action(Store *store, Action action, Error *error) {
    size_t needed = ((size_t)store->action_count + 1) * sizeof action;
    if (needed > memory_size(store->actions)) {
        Action *actions = memory_resize(store->memory, store->actions, 2 * needed);
        if (!actions) return error_out_of_memory(error);
        store->actions = actions;
    }
    store->actions[store->action_count++] = action;
    return true;
}

bool store_add_action(Store *store, void (*undo)(void *), void (*release)(void *), void *user, Error *error) {
    return add_action(store, (Action){undo, release, user}, error);
}

bool store_add_definition(Store *store, void (*undo)(void *), void (*release)(void *), void *user,
                          Error *error) {
    return add_action(store, (Action){undo, release, user, .is_definition = true}, error);
}

void store_release(Store *store) {
    uint64_t oldest = snapshots_retire(store);
    int released = 0;
    for (; released < store->committed_action_count && store->actions[released].commit <= oldest; released++)
        if (store->actions[released].release) store->actions[released].release(store->actions[released].user);
    if (!released) return;
    store->action_count -= released;
    store->committed_action_count -= released;
    memmove(store->actions, store->actions + released, (size_t)store->action_count * sizeof *store->actions);
}

/* Transactions */

static int pending_action_count(const Store *store) {
    return store->action_count - store->committed_action_count;
}

bool store_has_changes(const Store *store) {
    return store->log.position != store->committed_position || pending_action_count(store);
}

/* A new epoch begins, so that blocks which are in the log already are logged again. */
StoreMark store_mark(Store *store) {
    store->epoch++;
    return (StoreMark){store->log.position - store->committed_position, pending_action_count(store)};
}

void store_rollback(Store *store) { store_rollback_to(store, (StoreMark){0}); }

void store_rollback_to(Store *store, StoreMark mark) {
    Epoch undone = store->epoch;
    store_undo(store, store->committed_position + mark.log_bytes);
    store->suspends_links = false;
    while (pending_action_count(store) > mark.action_count) {
        Action action = store->actions[--store->action_count];
        if (action.undo) action.undo(action.user);
    }
    arena_fini(&store->scratch);
    arena_init(&store->scratch, store->memory);
    log_trim(&store->log, 0);
    store_check(store, undone, CHECK_SAMPLE);
}

/* A text lives while a table, a snapshot, a table that a rollback would bring back, or the log refers to it.
 */
static void collect_texts(Store *store) {
    enum { LOOK_AT_RECORD = 64 }; /* bytes: a cache line */
    texts_mark(&store->texts, NULL, 0);
    for (int id = 0; id < store->table_limit; id++)
        if (store->tables[id]) table_mark_texts(store->tables[id], &store->tables[id]->data.rows);
    snapshots_mark_texts(store);
    replaced_tables_mark_texts(store);
    LogCursor cursor = log_end(&store->log);
    uint64_t start = history_start(store);
    for (const Record *record; (record = log_previous(&cursor, start));) {
        store->texts.sweep_cost += LOOK_AT_RECORD;
        bool is_values = record->kind == RECORD_BLOCK && record->array % 2 == 0;
        if (is_values && type_physical(record->table->table.columns[record->array / 2].type) == PHYSICAL_TEXT)
            texts_mark(&store->texts, record_payload(record), record->size / sizeof(Text *));
    }
    texts_sweep(&store->texts);
}

void store_tidy(Store *store) {
    enum { LEAST_DEBT = 8 << 20 }; /* smaller transactions wait for their commit */
    if (store->texts.debt > LEAST_DEBT && texts_want_sweep(&store->texts)) collect_texts(store);
}

void store_commit(Store *store) {
    if (store_has_changes(store)) {
        store_check(store, store->epoch, CHECK_SAMPLE);
        size_t size = store->log.position - store->committed_position;
        store->epoch++;
        store->commit_count++;
        store->committed_position = store->log.position;
        for (; store->committed_action_count < store->action_count; store->committed_action_count++) {
            Action *action = &store->actions[store->committed_action_count];
            action->commit = store->commit_count;
            if (action->is_definition) store_forget(store);
        }
        history_trim(store);
        log_trim(&store->log, size);
    }
    if (store->action_count || store->readers) store_release(store);
    if (texts_want_sweep(&store->texts)) collect_texts(store);
}

bool store_set_sequence(Store *store, const Table *table, int64_t value, Error *error) {
    (void)store;
    if (table->store->data.sequence == value) return true;
    if (!table_open(table->store, error)) return false;
    table->store->data.sequence = value;
    return true;
}
