#include "storage/history.h"

#include "storage/internal.h"

#include <string.h>

static Moment *moment_at(const History *history, int moment) {
    return &history->moments[(history->first + moment) % history->capacity];
}

static void forget_oldest(History *history) {
    history->first = (history->first + 1) % history->capacity;
    history->count--;
}

uint64_t history_start(const Store *store) {
    return store->history.count ? moment_at(&store->history, 0)->log_position : store->committed_position;
}

void history_trim(Store *store) {
    History *history = &store->history;
    while (store->committed_position - history_start(store) > history->byte_limit) forget_oldest(history);
    log_drop_before(&store->log, history_start(store));
}

bool store_limit_history(Store *store, size_t bytes, int moments, Error *error) {
    History *history = &store->history;
    Moment *ring = moments > 0 ? memory_alloc(store->memory, (size_t)moments * sizeof *ring) : NULL;
    if (moments > 0 && !ring) return error_out_of_memory(error);
    while (history->count > 0 && history->count > moments) forget_oldest(history);
    for (int i = 0; ring && i < history->count; i++) ring[i] = *moment_at(history, i);
    memory_free(store->memory, history->moments);
    *history = (History){ring, ring ? moments : 0, 0, history->count, bytes};
    history_trim(store);
    return true;
}

void store_remember(Store *store, int64_t label) {
    History *history = &store->history;
    if (!history->capacity) return;
    if (history->count == history->capacity) forget_oldest(history);
    *moment_at(history, history->count++) = (Moment){store->committed_position, label};
    history_trim(store);
}

void store_forget(Store *store) {
    store->history.count = 0;
    history_trim(store);
}

int store_moment_count(const Store *store) { return store->history.count; }

int64_t store_moment_label(const Store *store, int moment) {
    return moment_at(&store->history, moment)->label;
}

static bool check_moment(const Store *store, int moment, Error *error) {
    if (store_has_changes(store))
        return error_set(error, "25001", "history is out of reach once a transaction has written");
    return (moment >= 0 && moment < store->history.count) ||
           error_set(error, "22023", "that moment is not remembered");
}

bool store_rewind(Store *store, int moment, Error *error) {
    if (!check_moment(store, moment, error)) return false;
    store->committed_position = moment_at(&store->history, moment)->log_position;
    store->history.count = moment + 1;
    store_undo(store, store->committed_position);
    return true;
}

static TableStore *clone_table(const TableStore *table) {
    TableStore *copy = table_new(table->store, &table->table, table->capacity);
    if (!copy) return NULL;
    for (int i = 0; i < table->table.column_count; i++) table_copy_column(copy, i, table, i);
    return copy;
}

/* Gives each table that has changed since `position` a stand-in with its contents of then. */
static bool make_stand_ins(Store *store, uint64_t position, TableStore **changed) {
    LogCursor cursor = log_end(&store->log);
    for (const Record *record; (record = log_previous(&cursor, position));) {
        TableStore *table = record->table;
        if (!table->stand_in) {
            table->stand_in = clone_table(table);
            if (!table->stand_in) return false;
            table->next = *changed;
            *changed = table;
        }
        table_restore(table->stand_in, record);
    }
    return true;
}

const Snapshot *store_recall(Store *store, int moment, Error *error) {
    if (!check_moment(store, moment, error)) return NULL;
    store_release(store);
    TableStore *changed = NULL;
    const Snapshot *snapshot = NULL;
    if (make_stand_ins(store, moment_at(&store->history, moment)->log_position, &changed)) {
        uint64_t constant_version = store->snapshot.constant_version;
        for (TableStore *table = changed; table; table = table->next) {
            table_rebuild_stale_indexes(table->stand_in);
            if (table->is_constant) constant_version = ++store->version;
        }
        snapshot = snapshots_of_stand_ins(store, constant_version);
    }
    for (; changed; changed = changed->next) {
        if (!snapshot) table_free(changed->stand_in);
        changed->stand_in = NULL;
    }
    if (!snapshot) error_out_of_memory(error);
    return snapshot;
}
