/* Opening and closing databases and sessions, which brings the parts of all rooms together. */
#include "engine/api/private.h"
#include "engine/ddl/ddl.h"
#include "engine/persist/persist.h"
#include "engine/routine/routine.h"
#include "engine/system_views/system_views.h"
#include "engine/utility/utility.h"
#include "storage/base/machine.h"
#include "storage/violation.h"

#include <stdlib.h>
#include <string.h>

static size_t default_memory_limit(void) {
    uint64_t most = (uint64_t)4 << 30, half = machine_memory() / 2;
    return (size_t)(half < most ? half : most);
}

static bool install_built_ins(Colonnade *database) {
    static const char script[] =
        "SET origin = 'built_in';"
        "CREATE ROLE " OWNER_NAME " SUPERUSER LOGIN;"
        "CREATE SCHEMA " PUBLIC_NAME ";"
        "CREATE SCHEMA " PG_CATALOG_NAME ";"
        "CREATE SCHEMA " INFORMATION_SCHEMA_NAME ";"
        "GRANT USAGE ON SCHEMA " PUBLIC_NAME ", " PG_CATALOG_NAME ", " INFORMATION_SCHEMA_NAME " TO PUBLIC;"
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
    database->upcalls = &engine_upcalls;
    const char *threads = getenv("COLONNADE_THREADS");
    if (!chosen.thread_count && threads) chosen.thread_count = (int)strtol(threads, NULL, 10);
    if (chosen.thread_count <= 0) chosen.thread_count = machine_core_count();
    database->thread_pool = thread_pool_new(&database->memory, chosen.thread_count, database->uses_simd);
    database->store = store_new(&database->memory);
    if (database->store) store_set_formatter(database->store, value_format);
    definitions_init(&database->definitions, &database->memory, database->store);
    if (database->thread_pool && database->store && postgres_views_open(database) &&
        sessions_start(database) && inbox_new(database) && install_built_ins(database))
        return database;
    colonnade_close(database);
    return NULL;
}

void colonnade_close(Colonnade *database) {
    if (!database) return;

    thread_pool_free(database->thread_pool);
    if (database->store) store_free(database->store);
    baselines_free(database);
    inbox_free(database);

    postgres_views_close(database);
    definitions_fini(&database->definitions);
    sessions_stop(database);

    free(database);
}

const char *colonnade_version(void) { return COLONNADE_VERSION; }

bool colonnade_uses_simd(const Colonnade *database) { return database->uses_simd; }

size_t colonnade_memory_used(const Colonnade *database) { return atomic_load(&database->memory.used); }

size_t colonnade_memory_peak(const Colonnade *database) { return atomic_load(&database->memory.peak); }

Session *colonnade_session_open(Colonnade *database) {
    Session *session = session_new(database);
    if (!session) return NULL;
    session->statements = session_alloc(session, sizeof *session->statements);
    if (session->statements && inbox_open_session(session) && routines_open_session(session) &&
        copy_open_session(session))
        return session;
    session_free(session);
    return NULL;
}

Session *colonnade_session_open_as(Colonnade *database, const char *role) {
    Session *session = colonnade_session_open(database);
    if (!session || session_log_in(session, role, false)) return session;
    colonnade_session_close(session);
    return NULL;
}

/* It waits only briefly for the writer, and disturbs none. What it cannot drop now, the next sweep does. */
static void sweep_temporaries(Colonnade *database) {
    enum { PATIENCE_MILLISECONDS = 500 };
    Session *sweeper = colonnade_session_open(database);
    if (!sweeper) return;
    sweeper->settings.never_evicts = sweeper->settings.commits_lazily = true;
    sweeper->settings.lock_timeout = PATIENCE_MILLISECONDS;
    session_leave(sweeper, session_enter(sweeper) && ddl_sweep_temporaries(sweeper));
    colonnade_session_close(sweeper);
}

void colonnade_session_close(Session *session) {
    if (!session) return;
    Colonnade *database = session->database;
    bool has_temporaries = session->temporary_schema;
    session_rollback(session);
    colonnade_unpin(session);
    while (session->statements->first) colonnade_statement_free(session->statements->first);
    routines_close_session(session);
    virtual_tables_close_session(session);
    session_free(session);
    if (has_temporaries) sweep_temporaries(database);
}
