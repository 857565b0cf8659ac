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

/* A role's own settings overrule those of its groups. */
static bool take_settings(Session *session, const Object *role) {
    for (int i = 0; role && i < role->role.groups.count; i++)
        if (!take_settings(session,
                           directory_find(session->directory, OBJECT_ROLE, NULL, role->role.groups.items[i])))
            return false;
    for (int i = 0; role && i < role->role.settings.count; i++)
        if (!settings_set_initial(session, role->role.settings.items[i].name,
                                  role->role.settings.items[i].value))
            return false;
    return true;
}

static bool become(Session *session, const char *name) {
    const Object *object = directory_find(session->directory, OBJECT_ROLE, NULL, name);
    if (!object) return error_set(&session->error, "28000", "role \"%s\" does not exist", name);
    const char *user = session_intern(session, name);
    if (!user) return false;
    session->login = session->user = session->role = user;
    session->is_guest = !object->role.is_superuser;
    return take_settings(session, object);
}

bool session_log_in(Session *session, const char *role) {
    return session_leave(session, session_enter(session) && become(session, role));
}

Session *colonnade_session_open_as(Colonnade *database, const char *role) {
    Session *session = colonnade_session_open(database);
    if (!session || session_log_in(session, role)) return session;
    colonnade_session_close(session);
    return NULL;
}

bool session_may_use_files(Session *session, const char *role, const char *action) {
    if (session->depth > 0 || session->is_restoring)
        return error_set(&session->error, "42501", "a routine cannot %s", action);
    return rights_require_superuser(session->directory, role, action, &session->error);
}

void colonnade_cancel(Session *session) { atomic_store(&session->interrupt, INTERRUPT_CANCEL); }

bool session_interrupted(Session *session) {
    static const char *const causes[] = {
        [INTERRUPT_NONE] = "due to user request",
        [INTERRUPT_CANCEL] = "due to user request",
        [INTERRUPT_TIMEOUT] = "due to statement timeout",
        [INTERRUPT_EVICTION] = "because its transaction held up another writer",
    };
    return error_set(&session->error, "57014", "canceling statement %s",
                     causes[atomic_load(&session->interrupt)]);
}
