/* The writer's lock. It is handed on by rank, and within a rank in the order in which sessions asked. */
#include "engine/session/private.h"
#include "storage/base/clock.h"

#include <assert.h>

enum {

    POLL_NANOSECONDS = NANOSECONDS_PER_MILLISECOND,
    GRACE_MILLISECONDS = 250
};

static void hand_on(Colonnade *database) {
    SessionRegistry *registry = database->registry;
    registry->writer = registry->waiters;
    registry->is_writer_idle = false;
    if (!registry->waiters) return;
    registry->handed_at = clock_nanoseconds();
    registry->waiters = registry->waiters->links->next_waiter;
    pthread_cond_broadcast(&registry->writer_changed);
}

/* An idle writer is rolled back here and learns of it later; a busy one is told to stop. */
static void evict_writer(Colonnade *database) {
    SessionRegistry *registry = database->registry;
    if (!registry->is_writer_idle) {
        atomic_store(&registry->writer->interrupt, INTERRUPT_EVICTION);
        return;
    }
    store_rollback(database->store);
    UPCALL(registry->writer, inbox_note_end)(database, false);
    registry->writer->links->was_evicted = true;
    hand_on(database);
}

/* After how many milliseconds a waiting session takes the writer from its holder, or 0 for never. A superuser
 * always outranks an ordinary user, and one that keeps time does not wait for an ordinary user at all. */
static int64_t patience_with(const Session *session, const Session *holder) {
    int64_t evict_after = session->settings.evict_after;
    if (session->settings.never_evicts ||
        (session->account->is_unprivileged && !holder->account->is_unprivileged))
        return 0;
    if (session->account->is_unprivileged || !holder->account->is_unprivileged) return evict_after;
    return evict_after ? 1 : GRACE_MILLISECONDS;
}

/* A superuser that keeps time, such as the clock of a server, goes before other superusers, and those before
 * the rest. */
static int rank_of(const Session *session) {
    return session->account->is_unprivileged ? 0 : session->settings.evict_after ? 2 : 1;
}

/* Queues the session and waits, with the registry's mutex. It polls, because an interrupt signals nothing. */
static bool wait_for_writer(Session *session) {
    SessionRegistry *registry = session->database->registry;
    Colonnade *database = session->database;
    const Settings *settings = &session->settings;
    Session **link = &registry->waiters;
    while (*link && rank_of(*link) >= rank_of(session)) link = &(*link)->links->next_waiter;
    session->links->next_waiter = *link;
    *link = session;

    bool ok = true;
    for (int64_t start = clock_nanoseconds(); ok && registry->writer != session;) {
        int64_t now = clock_nanoseconds(), waited = (now - start) / NANOSECONDS_PER_MILLISECOND;
        int64_t held =
            (now - (start > registry->handed_at ? start : registry->handed_at)) / NANOSECONDS_PER_MILLISECOND;
        int64_t patience = patience_with(session, registry->writer);
        if (patience && held >= patience) evict_writer(database);
        if (registry->writer == session) break;
        ok = session_may_go_on(session);
        if (settings->lock_timeout && waited >= settings->lock_timeout) {
            ok = error_set(&session->error, STATE_LOCK_NOT_AVAILABLE,
                           "canceling statement due to lock timeout");
            error_hint(&session->error, "Another session has written in a transaction that is still open.");
        }
        if (ok) condition_wait(&registry->writer_changed, &registry->mutex, now + POLL_NANOSECONDS);
    }
    if (ok) return true;
    for (link = &registry->waiters; *link != session;) link = &(*link)->links->next_waiter;
    *link = session->links->next_waiter;
    return false;
}

bool session_take_writer(Session *session) {
    SessionRegistry *registry = session->database->registry;
    assert(!session->txn->holds_writer);

    pthread_mutex_lock(&registry->mutex);
    if (!registry->writer) registry->writer = session;
    session->txn->holds_writer = registry->writer == session || wait_for_writer(session);
    pthread_mutex_unlock(&registry->mutex);
    return session->txn->holds_writer;
}

void session_release_writer(Session *session) {
    SessionRegistry *registry = session->database->registry;
    pthread_mutex_lock(&registry->mutex);
    assert(session->txn->holds_writer && registry->writer == session);
    hand_on(session->database);
    pthread_mutex_unlock(&registry->mutex);
    session->txn->holds_writer = session->is_writing = false;
}

bool session_set_writer_idle(Session *session, bool is_idle) {
    SessionRegistry *registry = session->database->registry;
    assert(session->txn->holds_writer);
    pthread_mutex_lock(&registry->mutex);
    if (session->links->was_evicted)
        session->links->was_evicted = session->txn->holds_writer = session->is_writing = false;
    else
        registry->is_writer_idle = is_idle;
    pthread_mutex_unlock(&registry->mutex);
    return session->txn->holds_writer;
}

void session_pause(Session *session) {
    if (session->txn->holds_writer) session_set_writer_idle(session, true);
}

bool session_resume(Session *session) {
    return !session->txn->holds_writer || session_set_writer_idle(session, false) ||
           error_set(&session->error, STATE_IDLE_IN_TRANSACTION_SESSION_TIMEOUT,
                     "the transaction was rolled back because it held up another writer");
}

bool session_holds_writer(const Session *session) { return session->txn->holds_writer; }

bool session_with_store(Session *session, void (*use)(void *user), void *user) {
    bool borrows = !session->txn->holds_writer;
    if (borrows && !session_take_writer(session)) return false;
    use(user);
    if (borrows) session_release_writer(session);
    return true;
}
