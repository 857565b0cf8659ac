/* Savepoints. Each is a mark in the store's undo log, and a copy of the settings that had changed by then. */
#include "engine/session/private.h"

#include <string.h>

typedef struct Savepoint {
    struct Savepoint *earlier;
    bool was_writing, was_read_only;
    StoreMark mark; /* if it was writing */
    struct SettingCopy *settings;
    char name[NAME_SIZE];
} Savepoint;

void savepoints_drop_after(Session *session, const Savepoint *kept) {
    for (Savepoint *latest; (latest = session->txn->savepoints) != kept;) {
        session->txn->savepoints = latest->earlier;
        settings_free_copies(session, latest->settings);
        memory_free(&session->memory, latest);
    }
}

void savepoints_forget_writes(Session *session) {
    for (Savepoint *savepoint = session->txn->savepoints; savepoint; savepoint = savepoint->earlier)
        savepoint->was_writing = false;
}

bool savepoints_return(Session *session) {
    TransactionState *txn = session->txn;
    const Savepoint *savepoint = txn->savepoints;
    if (!savepoint) return false;
    if (txn->holds_writer) session_set_writer_idle(session, false);
    if (savepoint->was_writing && !session->is_writing) return false; /* it has been evicted */
    if (savepoint->was_writing) {
        store_rollback_to(session->database->store, savepoint->mark);
        session_pause(session);
    } else {
        session_end_writing(session, false);
    }
    txn->is_read_only = savepoint->was_read_only;
    return settings_return_to(session, savepoint->settings);
}

static bool add(Session *session, const char *name) {
    if (!session_resume(session)) return false;
    Savepoint *savepoint = memory_zeroed(&session->memory, sizeof *savepoint);
    if (!savepoint) return session_out_of_memory(session);
    *savepoint = (Savepoint){session->txn->savepoints, session->is_writing, session->txn->is_read_only};
    memcpy(savepoint->name, name, strnlen(name, NAME_SIZE - 1));
    if (session->is_writing) savepoint->mark = store_mark(session->database->store);
    session_pause(session);
    if (settings_copy_changes(session, &savepoint->settings)) return (session->txn->savepoints = savepoint);
    settings_free_copies(session, savepoint->settings);
    memory_free(&session->memory, savepoint);
    return false;
}

bool savepoints_run(Session *session, const AstStatement *statement) {
    const char *name = statement->path.name;
    if (session->transaction == COLONNADE_IDLE)
        return error_set(&session->error, STATE_NO_ACTIVE_SQL_TRANSACTION,
                         "savepoints can only be used in transaction blocks");
    if (statement->kind == AST_SAVEPOINT) return add(session, name);
    const Savepoint *named = session->txn->savepoints;
    while (named && strcmp(named->name, name) != 0) named = named->earlier;
    if (!named)
        return error_set(&session->error, STATE_INVALID_SAVEPOINT_SPECIFICATION,
                         "savepoint \"%s\" does not exist", name);
    savepoints_drop_after(session, statement->kind == AST_RELEASE ? named->earlier : named);
    if (statement->kind == AST_RELEASE) return true;
    if (named->was_writing && !session_resume(session)) return false;
    if (!savepoints_return(session)) return false;
    session->transaction = COLONNADE_IN_TRANSACTION;
    return true;
}
