#include "engine/session.h"

#include "engine/rights.h"
#include "engine/routine.h"
#include "engine/schedule.h"

#include <string.h>

typedef struct InternedName {
    struct InternedName *next;
    int32_t length; /* with `text`, a Text */
    char text[];
} InternedName;

const char *session_intern(Session *session, const char *name) {
    for (InternedName *known = session->names; known; known = known->next)
        if (strcmp(known->text, name) == 0) return known->text;
    size_t size = strlen(name) + 1;
    InternedName *fresh = memory_zeroed(&session->memory, sizeof *fresh + size + TEXT_TAIL);
    if (!fresh) {
        session_out_of_memory(session);
        return NULL;
    }
    fresh->next = session->names;
    fresh->length = (int32_t)size - 1;
    session->names = fresh;
    return memcpy(fresh->text, name, size);
}

Session *colonnade_session_open(Colonnade *database) {
    Session *session = memory_zeroed(&database->memory, sizeof *session);
    if (!session) return NULL;
    session->database = database;
    session->memory.parent = &database->memory;
    session->epoch = 1;
    session->report.shown = (ColonnadeError){"", "", "", "", "", "", "", -1};
    settings_init(&session->settings);

    pthread_mutex_lock(&database->mutex);
    session->next = database->sessions;
    database->sessions = session;
    atomic_fetch_add(&database->session_count, 1);
    pthread_mutex_unlock(&database->mutex);

    session->login = session->user = session->role = session_intern(session, OWNER_NAME);
    session->workspace = workspace_new(&session->memory, database->uses_simd, database->crew);
    if (session->user && session->workspace) return session;
    colonnade_session_close(session);
    return NULL;
}

void colonnade_session_close(Session *session) {
    if (!session) return;
    Colonnade *database = session->database;
    session_rollback(session);
    colonnade_unpin(session);
    while (session->statements) colonnade_statement_free(session->statements);
    routines_free(session);
    schedules_free(session);
    if (session->workspace) workspace_free(session->workspace);
    settings_fini(session);
    for (InternedName *name = session->names, *next; name; name = next) {
        next = name->next;
        memory_free(&session->memory, name);
    }

    pthread_mutex_lock(&database->mutex);
    Session **link = &database->sessions;
    while (*link != session) link = &(*link)->next;
    *link = session->next;
    atomic_fetch_sub(&database->session_count, 1);
    pthread_mutex_unlock(&database->mutex);
    memory_free(&database->memory, session);
}

bool session_require_own_words(Session *session, const char *action) {
    if (!session->runs_mod && session->depth == session->typed_depth) return true;
    error_set(&session->error, STATE_INSUFFICIENT_PRIVILEGE, "a %s cannot %s",
              session->runs_mod ? "mod" : "routine", action);
    error_hint(&session->error, "Run the statement yourself, or put it in a server's --init file.");
    return false;
}

bool session_may_read_files(Session *session, const char *role, const char *action) {
    if (session->depth > 0 || session->is_restoring)
        return error_set(&session->error, STATE_INSUFFICIENT_PRIVILEGE, "a routine cannot %s", action);
    return rights_require_superuser(session->directory, role, action, &session->error);
}

bool session_may_write_files(Session *session, const char *role, const char *action) {
    return session_may_read_files(session, role, action) && session_require_own_words(session, action);
}

void colonnade_cancel(Session *session) { atomic_store(&session->interrupt, INTERRUPT_CANCEL); }

bool session_interrupted(Session *session) {
    static const char *const causes[] = {
        [INTERRUPT_NONE] = "due to user request",
        [INTERRUPT_CANCEL] = "due to user request",
        [INTERRUPT_TIMEOUT] = "due to statement timeout",
        [INTERRUPT_EVICTION] = "because its transaction held up another writer",
    };
    return error_set(&session->error, STATE_QUERY_CANCELED, "canceling statement %s",
                     causes[atomic_load(&session->interrupt)]);
}
