/* COMMIT and ROLLBACK: what happens to the changes of a transaction when it ends. */
#include "engine/session/private.h"
#include "storage/snapshot.h"

#include <assert.h>

/* A lone session reads the store itself, so publishing, which makes later writes copy what they touch, waits
 * until there is a second. */
static void commit_changes(Session *session) {
    assert(session->txn->holds_writer && session->is_writing);
    Colonnade *database = session->database;
    if (!store_has_changes(database->store)) return;
    store_commit(database->store);
    UPCALL(session, history_note_commit)(database);
    if (atomic_load(&database->registry->session_count) > 1) {
        snapshot_publish(database);
    } else if (database->registry->is_published) {
        store_unpublish(database->store);
        database->registry->is_published = false;
    }
    if (session->txn->has_revoked) atomic_fetch_add(&database->registry->revocations, 1);
}

/* The order matters. The redo record is made first, since a commit that finds no room in the log must be
 * undone. It is queued before the writer is given up, so that records keep the order of their commits. The
 * wait for the disk comes last, when it holds up nobody else. */
bool session_end_writing(Session *session, bool commits) {
    Colonnade *database = session->database;
    bool must_last = commits && session->is_writing && UPCALL(session, redo_is_awaited)(session);
    struct RedoRecord *record = must_last ? UPCALL(session, redo_prepare)(session) : NULL;
    bool ok = !must_last || record;
    if (session->is_writing && commits && ok)
        commit_changes(session);
    else if (session->is_writing)
        store_rollback(database->store);
    uint64_t ticket = record ? UPCALL(session, redo_queue)(database, record) : 0;
    if (session->is_writing) UPCALL(session, inbox_note_end)(database, commits && ok);
    if (session->txn->holds_writer) session_release_writer(session);
    session->txn->has_revoked = false;
    if (commits) savepoints_forget_writes(session);
    if (commits || !session->txn->savepoints) snapshot_drop(&session->txn->repeatable);
    return ok && (!record || UPCALL(session, redo_wait)(session, ticket));
}

bool session_end_transaction(Session *session, bool commits) {
    savepoints_drop_after(session, NULL);
    bool ok = session_end_writing(session, commits);
    if (session->settings.has_changes) settings_end_transaction(session, commits && ok);
    session->began_at = 0;
    session->txn->is_repeatable = false;
    session->txn->is_read_only = session->settings.is_read_only;
    return ok;
}

void session_rollback(Session *session) {
    if (session->txn->holds_writer) session_set_writer_idle(session, false);
    session_end_transaction(session, false);
    session->transaction = COLONNADE_IDLE;
}

void session_fail(Session *session) {
    bool is_in_block = session->transaction != COLONNADE_IDLE;
    if (!savepoints_return(session)) session_rollback(session);
    if (is_in_block) session->transaction = COLONNADE_FAILED_TRANSACTION;
}

void session_note_revocation(Session *session) {
    assert(session->is_writing);
    session->txn->has_revoked = true;
}
