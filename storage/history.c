#include "storage/history.h"

#include "storage/check.h"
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

bool store_forget_at_commit(Store *store, Error *error) {
    return store_add_definition(store, NULL, NULL, NULL, error);
}

static bool check_moment(const Store *store, int moment, Error *error) {
    return (moment >= 0 && moment < store->history.count) ||
           error_set(error, STATE_INVALID_PARAMETER_VALUE, "that moment is not remembered");
}

bool store_rewind(Store *store, int moment, Error *error) {
    if (store_has_changes(store))
        return error_set(error, STATE_ACTIVE_SQL_TRANSACTION, "cannot rewind once a transaction has written");
    if (!check_moment(store, moment, error) || !store_add_action(store, NULL, NULL, NULL, error))
        return false;
    store->committed_position = moment_at(&store->history, moment)->log_position;
    store->history.count = moment + 1;
    store_undo(store, store->committed_position);
    store_check(store, store->epoch - 1, CHECK_SAMPLE);
    return true;
}

static TableStore *clone_table(const TableStore *table) {
    TableStore *copy = table_new(table->store, &table->table, table->capacity);
    if (!copy) return NULL;
    for (int i = 0; i < table->table.column_count; i++) table_copy_column(copy, i, table, i);
    copy->data.rows.count = table->data.rows.count;
    copy->data.sequence = table->data.sequence;
    return copy;
}

static bool is_redefining(const Store *store) {
    for (int i = store->committed_action_count; i < store->action_count; i++)
        if (store->actions[i].is_definition) return true;
    return false;
}

const Snapshot *store_recall(Store *store, int moment, const Table *table, Error *error) {
    if (!check_moment(store, moment, error)) return NULL;
    if (is_redefining(store) || store_table(store, table->id) != table) {
        error_set(error, STATE_OBJECT_NOT_IN_PREREQUISITE_STATE,
                  "history does not reach back past a change to the definition of a table");
        return NULL;
    }
    snapshots_retire(store);
    TableStore *copy = clone_table(table->store);
    if (copy) {
        LogCursor cursor = log_end(&store->log);
        uint64_t stop = moment_at(&store->history, moment)->log_position;
        for (const Record *record; (record = log_previous(&cursor, stop));)
            if (record->table == table->store) table_restore(copy, record);
        table_rebuild_stale_indexes(copy);
        table_check(copy, &copy->data, CHECK_SAMPLE);
    }
    const Snapshot *snapshot = copy ? snapshots_adopt(store, copy) : NULL;
    if (!snapshot) error_out_of_memory(error);
    return snapshot;
}
