/* What each statement sees: a published snapshot, or the state of the writer. */
#include "storage/snapshot.h"
#include "engine/session/private.h"

#include <assert.h>
#include <string.h>

bool snapshot_publish(Colonnade *database) {
    Catalog *frozen = definitions_freeze(&database->definitions);
    database->registry->is_published = frozen && store_publish(database->store, frozen);
    if (!database->registry->is_published) store_unpublish(database->store);
    return database->registry->is_published;
}

bool session_borrow_writer(Session *session) {
    if (!session_take_writer(session)) return false;
    if (session->database->registry->is_published || snapshot_publish(session->database)) return true;
    session_release_writer(session);
    return session_out_of_memory(session);
}

const Snapshot *session_acquire_snapshot(Session *session) {
    assert(!session->txn->holds_writer);
    Colonnade *database = session->database;
    const Snapshot *snapshot = snapshot_acquire(database->store);
    if (snapshot || !session_borrow_writer(session)) return snapshot;
    snapshot = snapshot_acquire(database->store);
    session_release_writer(session);
    return snapshot;
}

void snapshot_drop(const Snapshot **snapshot) {
    if (*snapshot) snapshot_release(*snapshot);
    *snapshot = NULL;
}

void session_see_definitions(Session *session) {
    session->catalog_version += session->txn->generation != session->catalog->generation;
    session->txn->generation = session->catalog->generation;
}

/* NULL stands for the writer's own state. */
static void see(Session *session, const Snapshot *published) {
    Colonnade *database = session->database;
    session->snapshot = published ? published : store_snapshot(database->store);
    session->catalog = published ? snapshot_tag(published) : &database->definitions.catalog;
    session_see_definitions(session);
}

/* A transaction that keeps its snapshot would keep the rights in it too. */
static const Snapshot *repeat_snapshot(Session *session) {
    uint64_t revocations = atomic_load(&session->database->registry->revocations);
    if (!session->txn->repeatable) {
        session->txn->revocations = revocations;
        return session->txn->repeatable = session_acquire_snapshot(session);
    }
    if (session->txn->revocations == revocations || strcmp(session->account->login, OWNER_NAME) == 0)
        return session->txn->repeatable;
    error_set(&session->error, STATE_SERIALIZATION_FAILURE,
              "could not serialize access due to a change of roles or rights");
    return NULL;
}

/* A lone session takes the writer even to read: nobody can be kept waiting, and nothing need be published. */
bool session_choose_snapshot(Session *session) {
    const Snapshot *published = NULL;
    if (session->txn->holds_writer) {
        if (!session_resume(session)) return false;
    } else if (session->txn->pinned) {
        published = session->txn->pinned;
    } else if (session->txn->is_repeatable) {
        published = repeat_snapshot(session);
    } else if (atomic_load(&session->database->registry->session_count) == 1) {
        session_take_writer(session);
    } else {
        published = session->txn->held = session_acquire_snapshot(session);
    }
    if (!published && !session->txn->holds_writer) return false;
    see(session, published);
    return true;
}

bool session_catch_up(Session *session) {
    if (!session->txn->held) return true;
    const Snapshot *latest = session_acquire_snapshot(session);
    if (!latest) return false;
    snapshot_drop(&session->txn->held);
    see(session, session->txn->held = latest);
    return true;
}

static bool is_latest(Colonnade *database, const Snapshot *snapshot) {
    const Snapshot *latest = snapshot_acquire(database->store);
    if (latest) snapshot_release(latest);
    return latest == snapshot;
}

bool session_start_writing(Session *session) {
    if (session->txn->pinned || session->txn->is_read_only)
        return error_set(&session->error, STATE_READ_ONLY_SQL_TRANSACTION,
                         "cannot write in a read-only transaction");
    if (session->settings.autocommits && session->typed_depth)
        return error_set(&session->error, STATE_ACTIVE_SQL_TRANSACTION,
                         "this role cannot write from inside DO");
    if (!session->txn->holds_writer && !session_take_writer(session)) return false;
    if (session->txn->repeatable && !is_latest(session->database, session->txn->repeatable))
        return error_set(&session->error, STATE_SERIALIZATION_FAILURE,
                         "could not serialize access due to concurrent update");
    session->is_writing = true;
    see(session, NULL);
    return session_follow_roles(session);
}

bool colonnade_pin(Session *session) {
    report_clear(session);
    atomic_store(&session->interrupt, INTERRUPT_NONE);
    const Snapshot *snapshot = NULL;
    if (session->txn->holds_writer)
        error_set(&session->error, STATE_ACTIVE_SQL_TRANSACTION,
                  "cannot pin a session whose transaction has written");
    else
        snapshot = session_acquire_snapshot(session);
    if (!snapshot) return report_failure(session);
    snapshot_drop(&session->txn->pinned);
    session->txn->pinned = snapshot;
    return true;
}

void colonnade_unpin(Session *session) { snapshot_drop(&session->txn->pinned); }
