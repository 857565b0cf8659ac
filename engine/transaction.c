/* Who writes, what each statement sees, and when its changes become everyone's. */
#include "engine/accounts.h"
#include "engine/history.h"
#include "engine/inbox.h"
#include "engine/redo.h"
#include "engine/routine.h"
#include "engine/session.h"
#include "storage/snapshot.h"

#include <string.h>

enum {
    NANOSECONDS_PER_MILLISECOND = 1000000,
    POLL_NANOSECONDS = NANOSECONDS_PER_MILLISECOND,
    GUEST_GRACE_MILLISECONDS = 250
};

/* The writer's lock. It is handed on by rank, and within a rank in the order in which sessions asked. */

static void hand_on(Colonnade *database) {
    database->writer = database->waiters;
    database->is_writer_idle = false;
    if (!database->waiters) return;
    database->handed_at = clock_nanoseconds();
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
    database->inbox.is_delivering = false;
    database->writer->was_evicted = true;
    hand_on(database);
}

/* After how many milliseconds a waiting session takes the writer from its holder, or 0 for never. A superuser
 * always outranks a guest, and one that keeps time does not wait for a guest at all. */
static int64_t patience_with(const Session *session, const Session *holder) {
    int64_t evict_after = session->settings.evict_after;
    if (session->never_evicts || (session->is_guest && !holder->is_guest)) return 0;
    if (session->is_guest || !holder->is_guest) return evict_after;
    return evict_after ? 1 : GUEST_GRACE_MILLISECONDS;
}

static int rank_of(const Session *session) {
    return session->is_guest ? 0 : session->settings.evict_after ? 2 : 1;
}

static bool wait_for_writer(Session *session) {
    Colonnade *database = session->database;
    const Settings *settings = &session->settings;
    Session **link = &database->waiters;
    while (*link && rank_of(*link) >= rank_of(session)) link = &(*link)->next_waiter;
    session->next_waiter = *link;
    *link = session;

    bool ok = true;
    for (int64_t start = clock_nanoseconds(); ok && database->writer != session;) {
        int64_t now = clock_nanoseconds(), waited = (now - start) / NANOSECONDS_PER_MILLISECOND;
        int64_t held =
            (now - (start > database->handed_at ? start : database->handed_at)) / NANOSECONDS_PER_MILLISECOND;
        int64_t patience = patience_with(session, database->writer);
        if (patience && held >= patience) evict_writer(database);
        if (database->writer == session) break;
        ok = session_may_go_on(session);
        if (settings->lock_timeout && waited >= settings->lock_timeout) {
            ok = error_set(&session->error, STATE_LOCK_NOT_AVAILABLE,
                           "canceling statement due to lock timeout");
            error_hint(&session->error, "Another session has written in a transaction that is still open.");
        }
        if (ok) condition_wait(&database->writer_changed, &database->mutex, now + POLL_NANOSECONDS);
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
           error_set(&session->error, STATE_IDLE_IN_TRANSACTION_SESSION_TIMEOUT,
                     "the transaction was rolled back because it held up another writer");
}

void session_pause(Session *session) {
    if (session->holds_writer) set_writer_idle(session, true);
}

bool session_resume(Session *session) { return !session->holds_writer || resume_writing(session); }

bool session_with_store(Session *session, void (*use)(void *user), void *user) {
    bool borrows = !session->holds_writer;
    if (borrows && !session_take_writer(session)) return false;
    use(user);
    if (borrows) session_release_writer(session);
    return true;
}

/* Snapshots */

static bool publish(Colonnade *database) {
    Catalog *frozen = definitions_freeze(&database->definitions);
    database->is_published = frozen && store_publish(database->store, frozen);
    if (!database->is_published) store_unpublish(database->store);
    return database->is_published;
}

bool session_borrow_writer(Session *session) {
    if (!session_take_writer(session)) return false;
    if (session->database->is_published || publish(session->database)) return true;
    session_release_writer(session);
    return session_out_of_memory(session);
}

/* The committed state, to be released. The session must not hold the writer. */
static const Snapshot *acquire_snapshot(Session *session) {
    Colonnade *database = session->database;
    const Snapshot *snapshot = snapshot_acquire(database->store);
    if (snapshot || !session_borrow_writer(session)) return snapshot;
    snapshot = snapshot_acquire(database->store);
    session_release_writer(session);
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

/* A transaction that keeps its snapshot would keep the rights in it too. */
static const Snapshot *repeat_snapshot(Session *session) {
    uint64_t revocations = atomic_load(&session->database->revocations);
    if (!session->repeatable) {
        session->revocations = revocations;
        return session->repeatable = acquire_snapshot(session);
    }
    if (session->revocations == revocations || strcmp(session->login, OWNER_NAME) == 0)
        return session->repeatable;
    error_set(&session->error, STATE_SERIALIZATION_FAILURE,
              "could not serialize access due to a change of roles or rights");
    return NULL;
}

static bool choose_snapshot(Session *session) {
    const Snapshot *published = NULL;
    if (session->holds_writer) {
        if (!resume_writing(session)) return false;
    } else if (session->pinned) {
        published = session->pinned;
    } else if (session->is_repeatable) {
        published = repeat_snapshot(session);
    } else if (atomic_load(&session->database->session_count) == 1) {
        session_take_writer(session);
    } else {
        published = session->held = acquire_snapshot(session);
    }
    if (!published && !session->holds_writer) return false;
    see(session, published);
    return true;
}

static bool follow_roles(Session *session) {
    if (session->rights_generation == session->directory->rights_generation) return true;
    if (!session_follow_roles(session)) return false;
    session->rights_generation = session->directory->rights_generation;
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
        return error_set(&session->error, STATE_READ_ONLY_SQL_TRANSACTION,
                         "cannot write in a read-only transaction");
    if (session->settings.autocommits && session->typed_depth)
        return error_set(&session->error, STATE_ACTIVE_SQL_TRANSACTION,
                         "this role cannot write from inside DO");
    if (!session->holds_writer && !session_take_writer(session)) return false;
    if (session->repeatable && !is_latest(session->database, session->repeatable))
        return error_set(&session->error, STATE_SERIALIZATION_FAILURE,
                         "could not serialize access due to concurrent update");
    session->is_writing = true;
    see(session, NULL);
    return follow_roles(session);
}

/* The ends of statements and transactions */

static void commit_changes(Session *session) {
    Colonnade *database = session->database;
    if (!store_has_changes(database->store)) return;
    store_commit(database->store);
    history_note_commit(database);
    if (atomic_load(&database->session_count) > 1) {
        publish(database);
    } else if (database->is_published) {
        store_unpublish(database->store);
        database->is_published = false;
    }
    if (session->has_revoked) atomic_fetch_add(&database->revocations, 1);
}

/* Commits or undoes what the session has written, and gives up the writer. A commit that finds no room in the
 * redo log is undone. The wait for the disk comes last, when it holds up nobody else. */
static bool end_writing(Session *session, bool commits) {
    Colonnade *database = session->database;
    bool must_last = commits && session->is_writing && redo_is_awaited(session);
    RedoRecord *record = must_last ? redo_prepare(session) : NULL;
    bool ok = !must_last || record;
    if (session->is_writing && commits && ok)
        commit_changes(session);
    else if (session->is_writing)
        store_rollback(database->store);
    uint64_t ticket = record ? redo_queue(database, record) : 0;
    if (session->is_writing) inbox_note_end(database, commits && ok);
    if (session->holds_writer) session_release_writer(session);
    session->has_revoked = false;
    drop_snapshot(&session->repeatable);
    return ok && (!record || redo_wait(session, ticket));
}

/* False if it was to commit, and could not. */
static bool end_transaction(Session *session, bool commits) {
    bool ok = end_writing(session, commits);
    if (session->settings.has_changes) settings_end_transaction(session, commits && ok);
    session->is_repeatable = false;
    session->is_read_only = session->settings.is_read_only;
    return ok;
}

static bool refuse_in_failed_transaction(Session *session) {
    return session->transaction != COLONNADE_FAILED_TRANSACTION ||
           error_set(&session->error, STATE_IN_FAILED_SQL_TRANSACTION,
                     "current transaction is aborted, commands ignored until end of transaction block");
}

bool session_enter(Session *session) {
    session->statement_count++;
    report_clear(session);
    atomic_store_explicit(&session->interrupt, INTERRUPT_NONE, memory_order_relaxed);
    session->is_timed = atomic_load_explicit(&session->database->times_systems, memory_order_relaxed);
    int64_t timeout = session->settings.statement_timeout * NANOSECONDS_PER_MILLISECOND;
    if (!choose_snapshot(session) || !refuse_in_failed_transaction(session) || !follow_roles(session))
        return false;
    if (session->swept_epoch != session->epoch) routines_sweep(session);
    return !timeout || database_set_deadline(session, clock_nanoseconds() + timeout);
}

bool session_leave(Session *session, bool ok) {
    if (session->deadline) database_set_deadline(session, 0);
    if (!ok && session->error.state == STATE_QUERY_CANCELED && atomic_load(&session->interrupt))
        session_interrupted(session);
    drop_snapshot(&session->held);
    if (ok && session->is_writing && session->is_remote && session->is_guest)
        ok = session_check_growth(session);
    if (!ok || session->transaction == COLONNADE_IDLE)
        ok = end_transaction(session, ok) && ok;
    else if (session->is_writing && session->settings.autocommits)
        ok = end_writing(session, true);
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

static void warn(Session *session, SqlState state, const char *message) {
    Error warning;
    error_set(&warning, state, "%s", message);
    report_notice(session, "warning", &warning);
}

static const char *finish(Session *session, bool commits) {
    if (session->transaction == COLONNADE_IDLE)
        warn(session, STATE_NO_ACTIVE_SQL_TRANSACTION, "there is no transaction in progress");
    session->transaction_count++;
    if (!commits || session->transaction == COLONNADE_FAILED_TRANSACTION) {
        session_rollback(session);
        return "ROLLBACK";
    }
    bool ok = session_resume(session);
    ok = end_transaction(session, ok) && ok;
    session->transaction = COLONNADE_IDLE;
    return ok ? "COMMIT" : NULL;
}

/* A transaction that keeps its snapshot writes only if nobody else has since, so it is always serializable.
 */
static bool take_modes(Session *session, AstTransaction modes) {
    static const char *const levels[] = {[AST_READ_COMMITTED] = "read committed",
                                         [AST_REPEATABLE_READ] = "repeatable read",
                                         [AST_SERIALIZABLE] = "serializable"};
    session->is_read_only |= modes.is_read_only;
    if (modes.is_read_only && !settings_set_local(session, "transaction_read_only", "on")) return false;
    if (!modes.isolation) return true;
    session->is_repeatable = modes.isolation >= AST_REPEATABLE_READ;
    return settings_set_local(session, "transaction_isolation", levels[modes.isolation]);
}

static const char *begin(Session *session, const AstStatement *statement) {
    if (!refuse_in_failed_transaction(session)) return NULL;
    if (statement->kind == AST_BEGIN) {
        if (session->transaction != COLONNADE_IDLE)
            warn(session, STATE_ACTIVE_SQL_TRANSACTION, "there is already a transaction in progress");
        session->transaction = COLONNADE_IN_TRANSACTION;
    }
    bool is_repeatable = statement->transaction.isolation >= AST_REPEATABLE_READ;
    if (session->transaction != COLONNADE_IDLE) {
        if (!take_modes(session, statement->transaction)) return NULL;
    } else if (is_repeatable || statement->transaction.is_read_only) {
        error_set(&session->error, STATE_NO_ACTIVE_SQL_TRANSACTION,
                  "these modes can be set only inside a transaction");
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
        error_set(&session->error, STATE_ACTIVE_SQL_TRANSACTION,
                  "cannot pin a session whose transaction has written");
    else
        snapshot = acquire_snapshot(session);
    if (!snapshot) return report_failure(session);
    drop_snapshot(&session->pinned);
    session->pinned = snapshot;
    return true;
}

void colonnade_unpin(Session *session) { drop_snapshot(&session->pinned); }
