/* The routines that a session has compiled, and their lifetimes. */
#include "engine/routine/private.h"

#include <assert.h>
#include <stdio.h>

static void routine_free(Routine *routine) {
    if (!routine) return;
    for (int i = 0; i < routine->commands.count; i++) command_fini(routine->commands.items[i]);
    object_release(routine->object);
    shared_arena_release(routine->shared);
}

/* Its arena may outlive the session, since objects that the routine creates keep their trees there. */
static Routine *routine_new(Session *session, const Object *object, const AstRoutine *declaration,
                            const char *role) {
    SharedArena *shared = shared_arena_new(session_lasting_memory(session), NULL);
    Routine *routine = shared ? ARENA_NEW(&shared->arena, Routine) : NULL;
    if (!routine) {
        shared_arena_release(shared);
        session_out_of_memory(session);
        return NULL;
    }
    *routine = (Routine){.object = object_hold(object), .role = role, .shared = shared};
    if (routine_compile(session, routine, declaration)) return routine;
    routine_blame(session, routine, session->error.position);
    routine_free(routine);
    return NULL;
}

bool routine_blame(Session *session, const Routine *routine, int position) {
    char line[32] = "";
    if (position >= 0) snprintf(line, sizeof line, ", line %d", line_number(routine->source.text, position));
    session->error.position = -1;
    if (!routine->object) return report_context(session, "DO block%s", line);
    return report_context(session, "%s \"%s\"%s", object_kind_name(routine->object),
                          routine->object->named.name, line);
}

Routine *routine_find(Session *session, const Object *object, const char *caller) {
    const char *role =
        object->routine.is_security_definer ? session_intern(session, object->named.owner) : caller;
    if (!role) return NULL;
    for (Routine *routine = session->routines->routines; routine; routine = routine->next)
        if (routine->object == object && routine->role == role) return routine;
    Routine *routine = routine_new(session, object, object->declaration, role);
    if (!routine) return NULL;
    routine->next = session->routines->routines;
    return session->routines->routines = routine;
}

void routine_warm(Session *session, Routine *routine, PlanQueue *queue) {
    if (routine->last_warming == session->routines->warming_count) return;
    routine->last_warming = session->routines->warming_count;
    for (int i = 0; i < routine->commands.count; i++)
        command_warm(session, routine->commands.items[i], queue);
}

bool routine_run_block(Session *session, const AstRoutine *block, const char *role) {
    Routine *routine = routine_new(session, NULL, block, role);
    Outcome outcome;
    bool ok = routine && routine_call(session, routine, NULL, NULL, &outcome);
    routine_free(routine);
    return ok;
}

static bool names_missing_object(const Error *error) {
    return error->state == STATE_UNDEFINED_TABLE || error->state == STATE_UNDEFINED_FUNCTION ||
           error->state == STATE_INVALID_SCHEMA_NAME;
}

bool routine_check(Session *session, const Object *object, bool is_lenient) {
    const char *role = session_intern(session, object->named.owner);
    Routine *routine = role ? routine_new(session, object, object->declaration, role) : NULL;
    bool ok = routine;
    for (int i = 0; ok && !routine->defines && i < routine->commands.count; i++) {
        if (command_bind(session, routine->commands.items[i])) continue;
        if (session->error.state == STATE_OBJECT_NOT_IN_PREREQUISITE_STATE) continue; /* it reads a record */
        if (is_lenient && !routine->is_sql && names_missing_object(&session->error))
            report_notice(session, "warning", &session->error);
        else
            ok = routine_blame(session, routine, session->error.position);
    }
    routine_free(routine);
    return ok;
}

void routines_sweep(Session *session) {
    assert(!session->depth);
    for (Routine **link = &session->routines->routines, *routine; (routine = *link);) {
        if (catalog_holds(session->catalog, routine->object)) {
            link = &routine->next;
            continue;
        }
        *link = routine->next;
        routine_free(routine);
        session_forget_bindings(session); /* one may have had it as its callee */
    }
}

void routines_close_session(Session *session) {
    for (Routine *routine = session->routines->routines, *next; routine; routine = next) {
        next = routine->next;
        routine_free(routine);
    }
    schedules_free(session);
}

bool routines_open_session(Session *session) {
    return (session->routines = session_alloc(session, sizeof(RoutineCache)));
}

void routines_start_warming(Session *session) { session->routines->warming_count++; }
