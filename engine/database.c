#include "engine/database.h"

#include "engine/accounts.h"
#include "engine/catalog_tables.h"
#include "engine/inbox.h"
#include "engine/save.h"
#include "engine/session.h"
#include "storage/base/machine.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { NANOSECONDS_PER_SECOND = 1000000000 };

int64_t clock_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * NANOSECONDS_PER_SECOND + now.tv_nsec;
}

void condition_wait(pthread_cond_t *condition, pthread_mutex_t *mutex, int64_t deadline) {
    struct timespec until = {deadline / NANOSECONDS_PER_SECOND, deadline % NANOSECONDS_PER_SECOND};
    pthread_cond_clockwait(condition, mutex, CLOCK_MONOTONIC, &until);
}

static void *watch_deadlines(void *user) {
    Colonnade *database = user;
    pthread_mutex_lock(&database->mutex);
    while (!database->is_closing) {
        int64_t now = clock_nanoseconds(), next = now + 60 * (int64_t)NANOSECONDS_PER_SECOND;
        for (Session *session = database->sessions; session; session = session->next) {
            if (session->deadline > now && session->deadline < next) next = session->deadline;
            if (session->deadline && session->deadline <= now)
                atomic_store(&session->interrupt, INTERRUPT_TIMEOUT);
        }
        database->watchdog_wakes_at = next;
        condition_wait(&database->deadline_changed, &database->mutex, next);
    }
    pthread_mutex_unlock(&database->mutex);
    return NULL;
}

bool database_set_deadline(Session *session, int64_t deadline) {
    Colonnade *database = session->database;
    pthread_mutex_lock(&database->mutex);
    if (!database->has_watchdog)
        database->has_watchdog = pthread_create(&database->watchdog, NULL, watch_deadlines, database) == 0;
    bool ok = database->has_watchdog;
    if (ok) session->deadline = deadline;
    if (deadline && deadline < database->watchdog_wakes_at) pthread_cond_signal(&database->deadline_changed);
    pthread_mutex_unlock(&database->mutex);
    return ok || error_set(&session->error, STATE_INSUFFICIENT_RESOURCES,
                           "cannot start the thread that enforces timeouts");
}

static size_t default_memory_limit(void) {
    uint64_t most = (uint64_t)4 << 30, half = machine_memory() / 2;
    return (size_t)(half < most ? half : most);
}

static void init_locks(Colonnade *database) {
    pthread_cond_init(&database->writer_changed, NULL);
    pthread_cond_init(&database->deadline_changed, NULL);
    pthread_cond_init(&database->inbox.delivered, NULL);
    pthread_mutex_init(&database->mutex, NULL);
}

static bool install_built_ins(Colonnade *database) {
    static const char script[] = "SET origin = 'built_in';"
                                 "CREATE ROLE " OWNER_NAME " SUPERUSER LOGIN;"
                                 "CREATE SCHEMA " PUBLIC_NAME ";"
                                 "GRANT USAGE ON SCHEMA " PUBLIC_NAME " TO PUBLIC;"
                                 "CREATE SCHEMA " CATALOG_SCHEMA ";"
                                 "CREATE SCHEMA " INBOX_SCHEMA ";"
                                 "CREATE PROCEDURE " INBOX_SCHEMA ".wait() LANGUAGE sql AS '';"
                                 "SET origin = 'state';"
                                 "CREATE TABLE " ENTITIES_NAME " (entity SERIAL PRIMARY KEY);"
                                 "SET origin = 'built_in'";
    Session *session = colonnade_session_open(database);
    bool ok = session && colonnade_execute(session, script) && catalog_tables_install(session);
    ok = ok && colonnade_mark_installed(session, &(ColonnadeApplication){0});
    colonnade_session_close(session);
    return ok;
}

Colonnade *colonnade_open(const ColonnadeOptions *options) {
    ColonnadeOptions chosen = options ? *options : (ColonnadeOptions){0};
    Colonnade *database = calloc(1, sizeof *database);
    if (!database) return NULL;
    const char *simd = getenv("COLONNADE_SIMD");
    database->uses_simd = simd_is_available() && !chosen.disable_simd && !(simd && strcmp(simd, "off") == 0);
    database->memory.limit = chosen.memory_limit ? chosen.memory_limit : default_memory_limit();
    init_locks(database);
    const char *threads = getenv("COLONNADE_THREADS");
    if (!chosen.thread_count && threads) chosen.thread_count = (int)strtol(threads, NULL, 10);
    if (chosen.thread_count <= 0) chosen.thread_count = machine_core_count();
    database->crew = thread_pool_new(&database->memory, chosen.thread_count, database->uses_simd);
    database->store = store_new(&database->memory);
    definitions_init(&database->definitions, &database->memory, database->store);
    if (database->crew && database->store && install_built_ins(database)) return database;
    colonnade_close(database);
    return NULL;
}

void colonnade_close(Colonnade *database) {
    if (!database) return;
    pthread_mutex_lock(&database->mutex);
    database->is_closing = true;
    pthread_cond_signal(&database->deadline_changed);
    pthread_mutex_unlock(&database->mutex);
    if (database->has_watchdog) pthread_join(database->watchdog, NULL);
    thread_pool_free(database->crew);
    if (database->store) store_free(database->store);
    baselines_free(database);
    inbox_free(database);
    pthread_cond_destroy(&database->inbox.delivered);
    definitions_fini(&database->definitions);
    budgets_free(database);
    pthread_cond_destroy(&database->writer_changed);
    pthread_cond_destroy(&database->deadline_changed);
    pthread_mutex_destroy(&database->mutex);
    free(database);
}

const char *colonnade_version(void) { return COLONNADE_VERSION; }

bool colonnade_uses_simd(const Colonnade *database) { return database->uses_simd; }

size_t colonnade_memory_used(const Colonnade *database) { return atomic_load(&database->memory.used); }

size_t colonnade_memory_peak(const Colonnade *database) { return atomic_load(&database->memory.peak); }
