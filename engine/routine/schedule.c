/* Runs schedules. Each system is a pair of commands, which keep their plans from one run to the next. */
#include "engine/routine/private.h"
#include "storage/base/clock.h"

#include <string.h>

/* A system as one session runs it. */
typedef struct PreparedSystem {
    bool has_condition;
    int64_t rows; /* as last told to its statistics */
    const Object *system;
    Command body, condition;
} PreparedSystem;

struct Schedule {
    uint64_t catalog_version, last_warming;
    int count, active;
    PreparedSystem **systems;
    Schedule *next;
    char name[];
};

static PreparedSystem *prepared_system_new(Session *session, const Object *system) {
    const AstSystem *definition = system->system.definition;
    const char *role = session_intern(session, system->named.owner);
    PreparedSystem *prepared = role ? memory_zeroed(&session->memory, sizeof *prepared) : NULL;
    if (!prepared) {
        session_out_of_memory(session);
        return NULL;
    }
    prepared->system = object_hold(system);
    prepared->has_condition = definition->when.expr;
    prepared->rows = -1;
    Scope scope = {role, system->shared, .within = system};
    command_init(&prepared->body, session,
                 &(CommandSpec){FORM_STATEMENT, scope, system->source, definition->body});
    command_init(&prepared->condition, session,
                 &(CommandSpec){FORM_CONDITION, scope, system->source, .exprs = &definition->when.expr});
    return prepared;
}

static void prepared_system_free(Session *session, PreparedSystem *prepared) {
    if (!prepared) return;
    command_fini(&prepared->body);
    command_fini(&prepared->condition);
    object_release(prepared->system);
    memory_free(&session->memory, prepared);
}

bool system_check(Session *session, const Object *system, const Object *used, bool *is_used) {
    PreparedSystem *prepared = prepared_system_new(session, system);
    bool ok = prepared && (!prepared->has_condition || command_bind(session, &prepared->condition)) &&
              command_bind(session, &prepared->body);
    *is_used =
        ok && (command_depends_on(&prepared->body, used) || command_depends_on(&prepared->condition, used));
    prepared_system_free(session, prepared);
    return ok;
}

static void clear(Session *session, Schedule *schedule) {
    for (int i = 0; i < schedule->count; i++) prepared_system_free(session, schedule->systems[i]);
    memory_free(&session->memory, schedule->systems);
    schedule->systems = NULL;
    schedule->count = 0;
}

/* Takes the prepared system, with its plans, out of the schedule, or else makes one. */
static PreparedSystem *take_prepared(Session *session, Schedule *schedule, const Object *system) {
    for (int i = 0; i < schedule->count; i++) {
        PreparedSystem *prepared = schedule->systems[i];
        if (!prepared || prepared->system != system) continue;
        schedule->systems[i] = NULL;
        return prepared;
    }
    return prepared_system_new(session, system);
}

static bool refresh(Session *session, Schedule *schedule) {
    Arena arena;
    ObjectList order = {0};
    arena_init(&arena, &session->memory);
    bool ok = schedule_order(session->catalog, schedule->name, &arena, &order, &session->error);
    PreparedSystem **systems =
        ok ? memory_zeroed(&session->memory, sizeof *systems * ((size_t)order.count + 1)) : NULL;
    if (ok && !systems) ok = session_out_of_memory(session);
    int count = 0;
    for (int i = 0; ok && i < order.count; i++)
        if (order.items[i]->system.is_enabled)
            ok = (systems[count++] = take_prepared(session, schedule, order.items[i]));
    arena_fini(&arena);
    clear(session, schedule);
    schedule->systems = systems;
    schedule->count = count;
    schedule->catalog_version = ok ? session->catalog_version : 0;
    return ok;
}

Schedule *schedule_find(Session *session, const char *name) {
    for (Schedule *schedule = session->routines->schedules; schedule; schedule = schedule->next)
        if (strcmp(schedule->name, name) == 0) return schedule;
    size_t size = strlen(name) + 1;
    Schedule *schedule = memory_zeroed(&session->memory, sizeof *schedule + size);
    if (!schedule) {
        session_out_of_memory(session);
        return NULL;
    }
    memcpy(schedule->name, name, size);
    schedule->next = session->routines->schedules;
    return session->routines->schedules = schedule;
}

void schedule_warm(Session *session, Schedule *schedule, PlanQueue *queue) {
    if (schedule->last_warming == session->routines->warming_count) return;
    schedule->last_warming = session->routines->warming_count;
    if (schedule->catalog_version != session->catalog_version && !refresh(session, schedule)) return;
    for (int i = 0; i < schedule->count; i++) {
        PreparedSystem *prepared = schedule->systems[i];
        if (prepared->has_condition) command_warm(session, &prepared->condition, queue);
        command_warm(session, &prepared->body, queue);
    }
}

void schedules_free(Session *session) {
    for (Schedule *schedule = session->routines->schedules, *next; schedule; schedule = next) {
        next = schedule->next;
        clear(session, schedule);
        memory_free(&session->memory, schedule);
    }
}

/* Running */

static inline bool is_system_idle(Session *session, PreparedSystem *prepared) {
    return command_is_idle(session, prepared->has_condition ? &prepared->condition : &prepared->body);
}

static inline bool run_system(Session *session, PreparedSystem *prepared) {
    Outcome outcome = {0};
    bool is_wanted = !is_system_idle(session, prepared);
    if (is_wanted && prepared->has_condition &&
        !command_test(session, &prepared->condition, NULL, &is_wanted))
        return false;
    if (is_wanted && prepared->has_condition) is_wanted = !command_is_idle(session, &prepared->body);
    if (is_wanted && !command_run(session, &prepared->body, NULL, &outcome)) return false;
    if (prepared->rows != outcome.count)
        atomic_store_explicit(&prepared->system->system.statistics->rows, outcome.count,
                              memory_order_relaxed);
    prepared->rows = outcome.count;
    return true;
}

/* A system's time leaves out the systems that it runs. */
static bool time_system(Session *session, PreparedSystem *prepared) {
    SystemStatistics *statistics = prepared->system->system.statistics;
    bool is_idle = is_system_idle(session, prepared);
    int64_t start = clock_nanoseconds() - session->routines->timed_nanoseconds;
    if (!run_system(session, prepared)) return false;
    int64_t elapsed = clock_nanoseconds() - session->routines->timed_nanoseconds - start;
    session->routines->timed_nanoseconds += elapsed;
    atomic_store_explicit(&statistics->nanoseconds, elapsed, memory_order_relaxed);
    atomic_fetch_add_explicit(&statistics->total_nanoseconds, elapsed, memory_order_relaxed);
    atomic_fetch_add_explicit(&statistics->timed_runs, 1, memory_order_relaxed);
    if (!is_idle) timings_add(session, prepared, prepared->system->named.name, prepared->rows, elapsed);
    return true;
}

static bool blame(Session *session, const Schedule *schedule, const PreparedSystem *prepared) {
    const char *name = prepared->system->named.name;
    report_system(session, name);
    session->error.position = -1;
    return report_context(session, "system \"%s\" in schedule \"%s\"", name, schedule->name);
}

static void warn_of_emptiness(Session *session, const Schedule *schedule) {
    error_set(&session->error, STATE_WARNING, "schedule \"%s\" has no system to run", schedule->name);
    report_notice(session, "warning", &session->error);
}

/* A schedule that is running keeps its list, even if one of its systems has changed the definitions. */
bool schedule_run(Session *session, Schedule *schedule) {
    if (schedule->catalog_version != session->catalog_version && !schedule->active &&
        !refresh(session, schedule))
        return false;
    if (!schedule->count && !session->depth && !session->is_restoring) warn_of_emptiness(session, schedule);
    if (!session_descend(session)) return false;
    schedule->active++;
    /* Most systems are idle, so the cost of a run is mostly that of fetching their guards. */
    for (int i = 0; i < schedule->count; i++) {
        __builtin_prefetch(schedule->systems[i]);
        __builtin_prefetch(&schedule->systems[i]->condition);
    }
    bool ok = true;
    for (int i = 0; ok && i < schedule->count; i++) {
        PreparedSystem *prepared = schedule->systems[i];
        ok = (session->is_timed ? time_system(session, prepared) : run_system(session, prepared)) ||
             blame(session, schedule, prepared);
    }
    schedule->active--;
    session_ascend(session);
    return ok;
}
