/* The thread that enforces statement timeouts, and the lifetime of what sessions share. */
#include "engine/session/private.h"
#include "storage/base/clock.h"

#include <time.h>

enum { NANOSECONDS_PER_SECOND = 1000000000 };

void condition_wait(pthread_cond_t *condition, pthread_mutex_t *mutex, int64_t deadline) {
    struct timespec until = {deadline / NANOSECONDS_PER_SECOND, deadline % NANOSECONDS_PER_SECOND};
    pthread_cond_clockwait(condition, mutex, CLOCK_MONOTONIC, &until);
}

static void *watch_deadlines(void *user) {
    SessionRegistry *registry = user;
    pthread_mutex_lock(&registry->mutex);
    while (!registry->is_closing) {
        int64_t now = clock_nanoseconds(), next = now + 60 * (int64_t)NANOSECONDS_PER_SECOND;
        for (Session *session = registry->sessions; session; session = session->links->next) {
            if (session->links->deadline > now && session->links->deadline < next)
                next = session->links->deadline;
            if (session->links->deadline && session->links->deadline <= now)
                atomic_store(&session->interrupt, INTERRUPT_TIMEOUT);
        }
        registry->watchdog_wakes_at = next;
        condition_wait(&registry->deadline_changed, &registry->mutex, next);
    }
    pthread_mutex_unlock(&registry->mutex);
    return NULL;
}

bool database_set_deadline(Session *session, int64_t deadline) {
    SessionRegistry *registry = session->database->registry;

    pthread_mutex_lock(&registry->mutex);
    if (!registry->has_watchdog)
        registry->has_watchdog = pthread_create(&registry->watchdog, NULL, watch_deadlines, registry) == 0;
    bool ok = registry->has_watchdog;
    if (ok) session->links->deadline = deadline;
    if (deadline && deadline < registry->watchdog_wakes_at) pthread_cond_signal(&registry->deadline_changed);
    pthread_mutex_unlock(&registry->mutex);
    return ok || error_set(&session->error, STATE_INSUFFICIENT_RESOURCES,
                           "cannot start the thread that enforces timeouts");
}

bool sessions_start(Colonnade *database) {
    SessionRegistry *registry = database->registry = memory_zeroed(&database->memory, sizeof *registry);
    if (!registry) return false;
    pthread_cond_init(&registry->writer_changed, NULL);
    pthread_cond_init(&registry->deadline_changed, NULL);
    pthread_mutex_init(&registry->mutex, NULL);
    return true;
}

void sessions_stop(Colonnade *database) {
    SessionRegistry *registry = database->registry;
    if (!registry) return;
    pthread_mutex_lock(&registry->mutex);
    registry->is_closing = true;
    pthread_cond_signal(&registry->deadline_changed);
    pthread_mutex_unlock(&registry->mutex);
    if (registry->has_watchdog) pthread_join(registry->watchdog, NULL);
    budgets_free(database);
    memory_free(&database->memory, registry->timings);
    pthread_cond_destroy(&registry->writer_changed);
    pthread_cond_destroy(&registry->deadline_changed);
    pthread_mutex_destroy(&registry->mutex);
    memory_free(&database->memory, registry);
}
