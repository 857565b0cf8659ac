/* REWIND and AS OF. */
#include "storage/history.h"
#include "engine/persist/save.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* False if the clock is not one integer. */
static bool read_clock(const Colonnade *database, int64_t *time) {
    const HistoryClock *clock = &database->clock;
    const char *dot = strchr(clock->table, '.');
    char schema[sizeof clock->table] = "";
    if (dot) memcpy(schema, clock->table, dot - clock->table);
    const Object *object = catalog_find(&database->definitions.catalog, OBJECT_TABLE, dot ? schema : NULL,
                                        dot ? dot + 1 : clock->table);
    if (!object || !object_is_stored_table(object)) return false;
    const Table *table = object->table.table;
    const Rows *rows = &snapshot_table(store_snapshot(database->store), table)->rows;
    int column = table_find_column(table, clock->column);
    if (column < 0 || rows->count != 1 || type_physical(table->columns[column].type) > PHYSICAL_I64)
        return false;
    Value value = vector_get(rows->columns[column], type_physical(table->columns[column].type), 0);
    *time = value.integer;
    return !value.is_null;
}

void history_note_commit(Colonnade *database) {
    Store *store = database->store;
    int64_t time;
    if (!*database->clock.table || !read_clock(database, &time)) return;
    int count = store_moment_count(store);
    int64_t last = count ? store_moment_label(store, count - 1) : 0;
    if (time < last || time == 0) store_forget(store);
    if (time > last || !store_moment_count(store)) store_remember(store, time);
}

bool history_break(Session *session) {
    return store_forget_at_commit(session->database->store, &session->error);
}

static bool keep_history(Session *session, const char *table, const char *column, int moments, size_t bytes) {
    Colonnade *database = session->database;
    int64_t time;
    if (!rights_require_superuser(session->catalog, session->role, "keep history", &session->error) ||
        !session_write(session))
        return false;
    snprintf(database->clock.table, sizeof database->clock.table, "%s", table);
    snprintf(database->clock.column, sizeof database->clock.column, "%s", column);
    if (!read_clock(database, &time))
        return error_set(&session->error, STATE_INVALID_PARAMETER_VALUE,
                         "\"%s\" is not an integer column of a table \"%s\" with one row", column, table);
    return store_limit_history(database->store, bytes, moments + 1, &session->error) &&
           history_break(session);
}

bool colonnade_keep_history(Session *session, const char *table, const char *column, int moments,
                            size_t bytes) {
    return session_leave(session,
                         session_enter(session) && keep_history(session, table, column, moments, bytes));
}

/* The number of the moment, or -1 with an error. */
static int find_moment(Session *session, Value time) {
    Store *store = session->database->store;
    int count = store_moment_count(store);
    for (int moment = count; !time.is_null && moment-- > 0;)
        if (store_moment_label(store, moment) == time.integer) return moment;
    if (time.is_null)
        error_set(&session->error, STATE_NULL_VALUE_NOT_ALLOWED, "a time cannot be NULL");
    else
        error_set(&session->error, STATE_INVALID_PARAMETER_VALUE, "time %" PRId64 " is not remembered",
                  time.integer);
    if (count)
        error_hint(&session->error, "History reaches from %" PRId64 " to %" PRId64 ".",
                   store_moment_label(store, 0), store_moment_label(store, count - 1));
    else
        error_hint(&session->error, "No history is kept here.");
    return -1;
}

/* A reader borrows the writer for as long as it takes to copy the one table. */
const Snapshot *history_as_of(Session *session, const Table *table, Value time) {
    bool borrows = !session_holds_writer(session);
    if (borrows && !session_take_writer(session)) return NULL;
    int moment = find_moment(session, time);
    const Snapshot *snapshot =
        moment < 0 ? NULL : store_recall(session->database->store, moment, table, &session->error);
    if (borrows) session_release_writer(session);
    return snapshot;
}

bool rewind_bind(Session *session, Command *command) {
    static const Type time = {TYPE_BIGINT};
    const CommandSpec *spec = &command->spec;
    command->inner = ARENA_NEW(&command->arena, Command);
    if (!command->inner) return session_out_of_memory(session);
    command_init(command->inner, session,
                 &(CommandSpec){FORM_VALUES, spec->scope, spec->source, .exprs = &spec->statement->expr,
                                .types = &time, .count = 1});
    return command_bind(session, command->inner);
}

bool rewind_run(Session *session, Command *command, const Value *variables) {
    Outcome outcome;
    if (!rights_require_superuser(session->catalog, command->spec.scope.role, "rewind", &session->error))
        return false;
    if (session->depth || session->transaction != COLONNADE_IDLE)
        return error_set(&session->error, STATE_ACTIVE_SQL_TRANSACTION,
                         "REWIND cannot run inside a transaction or a routine");
    if (session->database->redo)
        return error_set(&session->error, STATE_OBJECT_NOT_IN_PREREQUISITE_STATE,
                         "a database with a data file cannot be rewound");
    if (!session_write(session) || !command_run(session, command->inner, variables, &outcome)) return false;
    int moment = find_moment(session, vector_get(outcome.rows->columns[0], PHYSICAL_I64, 0));
    return moment >= 0 && store_rewind(session->database->store, moment, &session->error);
}
