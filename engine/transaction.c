/* Who writes, what each statement sees, and when its changes become everyone's. */
#include "engine/history.h"
#include "engine/inbox.h"
#include "engine/routine.h"
#include "engine/session.h"
#include "storage/snapshot.h"

#include <string.h>

enum { NANOSECONDS_PER_MILLISECOND = 1000000, POLL_NANOSECONDS = 5 * NANOSECONDS_PER_MILLISECOND };

/* The writer's lock, handed on in the order in which sessions asked for it. */

static void hand_on(Colonnade *database) {
    database->writer = database->waiters;
    database->is_writer_idle = false;
    if (!database->waiters) return;
    database->waiters = database->waiters->next_waiter;
    pthread_cond_broadcast(&database->writer_changed);
}

/* An idle writer is rolled back here and learns of it later; a busy one is told to stop. */
static void evict_writer(Colonnade *database) {
    if (!database->is_writer_idle) {
        atomic_store(&database->writer->interrupt, INTERRUPT_EVICTION);
        return;
    }
    store_rollback(database->store);
    database->writer->was_evicted = true;
    hand_on(database);
}

static bool wait_for_writer(Session *session) {
    Colonnade *database = session->database;
    const Settings *settings = &session->settings;
    Session **link = &database->waiters;
    while (*link && !settings->evict_after) link = &(*link)->next_waiter;
    session->next_waiter = *link;
    *link = session;

    bool ok = true;
    for (int64_t start = clock_now(); ok && database->writer != session;) {
        int64_t now = clock_now(), waited = (now - start) / NANOSECONDS_PER_MILLISECOND;
        bool outranks = database->writer->is_guest && !session->is_guest && waited > 0;
        if (settings->evict_after && (outranks || waited >= settings->evict_after)) evict_writer(database);
        if (database->writer == session) break;
        ok = session_may_go_on(session);
        if (settings->lock_timeout && waited >= settings->lock_timeout) {
            ok = error_set(&session->error, "55P03", "canceling statement due to lock timeout");
            error_hint(&session->error, "Another session has written in a transaction that is still open.");
        }
        if (ok) database_wait(database, &database->writer_changed, now + POLL_NANOSECONDS);
    }
    if (ok) return true;
    for (link = &database->waiters; *link != session;) link = &(*link)->next_waiter;
    *link = session->next_waiter;
    return false;
}

bool session_take_writer(Session *session) {
    Colonnade *database = session->database;
    pthread_mutex_lock(&database->mutex);
    if (!database->writer) database->writer = session;
    session->holds_writer = database->writer == session || wait_for_writer(session);
    pthread_mutex_unlock(&database->mutex);
    return session->holds_writer;
}

void session_release_writer(Session *session) {
    pthread_mutex_lock(&session->database->mutex);
    hand_on(session->database);
    pthread_mutex_unlock(&session->database->mutex);
    session->holds_writer = session->is_writing = false;
}

/* False if the session has lost the writer, and its changes, while it was idle. */
static bool set_writer_idle(Session *session, bool is_idle) {
    pthread_mutex_lock(&session->database->mutex);
    if (session->was_evicted)
        session->was_evicted = session->holds_writer = session->is_writing = false;
    else
        session->database->is_writer_idle = is_idle;
    pthread_mutex_unlock(&session->database->mutex);
    return session->holds_writer;
}

static bool resume_writing(Session *session) {
    return set_writer_idle(session, false) ||
           error_set(&session->error, "25P03",
                     "the transaction was rolled back because it held up another writer");
}

bool session_with_store(Session *session, void (*use)(void *user), void *user) {
    bool borrows = !session->holds_writer;
    if (borrows && !session_take_writer(session)) return false;
    use(user);
    if (borrows) session_release_writer(session);
    return true;
}

/* Snapshots */

static bool publish(Colonnade *database) {
    Directory *frozen = definitions_freeze(&database->definitions);
    database->is_published = frozen && store_publish(database->store, frozen);
    if (!database->is_published) store_unpublish(database->store);
    return database->is_published;
}

/* The committed state, to be released. The session must not hold the writer. */
static const Snapshot *acquire_snapshot(Session *session) {
    Colonnade *database = session->database;
    const Snapshot *snapshot = snapshot_acquire(database->store);
    if (snapshot || !session_take_writer(session)) return snapshot;
    if (database->is_published || publish(database)) snapshot = snapshot_acquire(database->store);
    session_release_writer(session);
    if (!snapshot) session_out_of_memory(session);
    return snapshot;
}

static void drop_snapshot(const Snapshot **snapshot) {
    if (*snapshot) snapshot_release(*snapshot);
    *snapshot = NULL;
}

void session_see_definitions(Session *session) {
    session->epoch += session->generation != session->directory->generation;
    session->generation = session->directory->generation;
}

/* NULL stands for the writer's own state. */
static void see(Session *session, const Snapshot *published) {
    Colonnade *database = session->database;
    session->snapshot = published ? published : store_snapshot(database->store);
    session->directory = published ? snapshot_tag(published) : &database->definitions.directory;
    session_see_definitions(session);
}

static bool choose_snapshot(Session *session) {
    const Snapshot *published = NULL;
    if (session->holds_writer) {
        if (!resume_writing(session)) return false;
    } else if (session->pinned) {
        published = session->pinned;
    } else if (session->is_repeatable) {
        if (!session->repeatable) session->repeatable = acquire_snapshot(session);
        published = session->repeatable;
    } else if (atomic_load(&session->database->session_count) == 1) {
        session_take_writer(session);
    } else {
        published = session->held = acquire_snapshot(session);
    }
    if (!published && !session->holds_writer) return false;
    see(session, published);
    return true;
}

bool session_catch_up(Session *session) {
    if (!session->held) return true;
    const Snapshot *latest = acquire_snapshot(session);
    if (!latest) return false;
    drop_snapshot(&session->held);
    see(session, session->held = latest);
    return true;
}

static bool is_latest(Colonnade *database, const Snapshot *snapshot) {
    const Snapshot *latest = snapshot_acquire(database->store);
    if (latest) snapshot_release(latest);
    return latest == snapshot;
}

bool session_start_writing(Session *session) {
    if (session->pinned || session->is_read_only)
        return error_set(&session->error, "25006", "cannot write in a read-only transaction");
    if (!session->holds_writer && !session_take_writer(session)) return false;
    if (session->repeatable && !is_latest(session->database, session->repeatable))
        return error_set(&session->error, "40001", "could not serialize access due to concurrent update");
    session->is_writing = true;
    see(session, NULL);
    return true;
}

/* The ends of statements and transactions */

static void commit_changes(Colonnade *database) {
    if (!store_has_changes(database->store)) return;
    store_commit(database->store);
    history_note_commit(database);
    if (atomic_load(&database->session_count) > 1) {
        publish(database);
    } else if (database->is_published) {
        store_unpublish(database->store);
        database->is_published = false;
    }
}

static void end_transaction(Session *session, bool commits) {
    if (session->is_writing && commits) commit_changes(session->database);
    if (session->is_writing && !commits) store_rollback(session->database->store);
    if (session->is_writing) inbox_note_end(session->database, commits);
    if (session->holds_writer) session_release_writer(session);
    drop_snapshot(&session->repeatable);
    if (session->settings.has_changes) settings_end_transaction(session, commits);
    session->is_repeatable = false;
    session->is_read_only = session->settings.is_read_only;
}

static bool refuse_in_failed_transaction(Session *session) {
    return session->transaction != COLONNADE_FAILED_TRANSACTION ||
           error_set(&session->error, "25P02",
                     "current transaction is aborted, commands ignored until end of transaction block");
}

bool session_enter(Session *session) {
    session->statement_count++;
    report_clear(session);
    atomic_store_explicit(&session->interrupt, INTERRUPT_NONE, memory_order_relaxed);
    session->is_timed = atomic_load_explicit(&session->database->times_systems, memory_order_relaxed);
    int64_t timeout = session->settings.statement_timeout * NANOSECONDS_PER_MILLISECOND;
    if (!choose_snapshot(session) || !refuse_in_failed_transaction(session)) return false;
    if (session->swept_epoch != session->epoch) routines_sweep(session);
    return !timeout || database_set_deadline(session, clock_now() + timeout);
}

bool session_leave(Session *session, bool ok) {
    if (session->deadline) database_set_deadline(session, 0);
    if (!ok && strcmp(session->error.state, "57014") == 0 && atomic_load(&session->interrupt))
        session_interrupted(session);
    drop_snapshot(&session->held);
    if (!ok || session->transaction == COLONNADE_IDLE)
        end_transaction(session, ok);
    else if (session->is_writing)
        set_writer_idle(session, true);
    else if (session->holds_writer)
        session_release_writer(session);
    if (ok) return true;
    if (session->transaction != COLONNADE_IDLE) session->transaction = COLONNADE_FAILED_TRANSACTION;
    return report_failure(session);
}

void session_rollback(Session *session) {
    if (session->holds_writer) set_writer_idle(session, false);
    end_transaction(session, false);
    session->transaction = COLONNADE_IDLE;
}

static void warn(Session *session, const char *state, const char *message) {
    Error warning;
    error_set(&warning, state, "%s", message);
    report_notice(session, "warning", &warning);
}

static const char *finish(Session *session, bool commits) {
    if (session->transaction == COLONNADE_IDLE) warn(session, "25P01", "there is no transaction in progress");
    if (!commits || session->transaction == COLONNADE_FAILED_TRANSACTION) {
        session_rollback(session);
        return "ROLLBACK";
    }
    bool ok = !session->holds_writer || resume_writing(session);
    end_transaction(session, ok);
    session->transaction = COLONNADE_IDLE;
    return ok ? "COMMIT" : NULL;
}

static const char *begin(Session *session, const AstStatement *statement) {
    if (!refuse_in_failed_transaction(session)) return NULL;
    if (statement->kind == AST_BEGIN) {
        if (session->transaction != COLONNADE_IDLE)
            warn(session, "25001", "there is already a transaction in progress");
        session->transaction = COLONNADE_IN_TRANSACTION;
    }
    bool is_repeatable = statement->transaction.isolation >= AST_REPEATABLE_READ;
    if (session->transaction != COLONNADE_IDLE) {
        session->is_read_only |= statement->transaction.is_read_only;
        session->is_repeatable |= is_repeatable;
    } else if (is_repeatable || statement->transaction.is_read_only) {
        error_set(&session->error, "25P01", "these modes can be set only inside a transaction");
        error_hint(&session->error, "Give them to BEGIN, or SET default_transaction_read_only = on.");
        return NULL;
    }
    return statement->kind == AST_BEGIN ? "BEGIN" : "SET";
}

const char *session_control(Session *session, const AstStatement *statement) {
    report_clear(session);
    bool ends = statement->kind == AST_COMMIT || statement->kind == AST_ROLLBACK;
    const char *tag = ends ? finish(session, statement->kind == AST_COMMIT) : begin(session, statement);
    if (!tag) report_failure(session);
    return tag;
}

ColonnadeTransaction colonnade_transaction(const Session *session) { return session->transaction; }

bool colonnade_pin(Session *session) {
    report_clear(session);
    atomic_store(&session->interrupt, INTERRUPT_NONE);
    const Snapshot *snapshot = NULL;
    if (session->holds_writer)
        error_set(&session->error, "25001", "cannot pin a session whose transaction has written");
    else
        snapshot = acquire_snapshot(session);
    if (!snapshot) return report_failure(session);
    drop_snapshot(&session->pinned);
    session->pinned = snapshot;
    return true;
}

void colonnade_unpin(Session *session) { drop_snapshot(&session->pinned); }
