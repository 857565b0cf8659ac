#include "engine/schedule.h"

#include "engine/command.h"

#include <stdlib.h>
#include <string.h>

/* A system as one session runs it. */
typedef struct Runner {
    bool has_condition;
    int64_t rows; /* as last told to its statistics */
    const Object *system;
    Command body, condition;
} Runner;

struct Schedule {
    uint64_t epoch, last_warming;
    int count, active;
    Runner **runners;
    Schedule *next;
    char name[];
};

/* Order */

typedef enum Mark { UNPLACED, PLACING, PLACED } Mark;

/* System `from` must run before system `to`; both are places in the order of creation. */
typedef struct Edge {
    int to, from;
} Edge;

typedef struct Sorter {
    const Catalog *directory;
    ObjectList systems, order;
    Mark *marks;
    Edge *edges;
    int edge_count;
    int *first_edges; /* for each system, and one more: where the edges to it begin */
    Error *error;
} Sorter;

static int by_creation(const void *key, const void *item) {
    int64_t a = ((const Object *)key)->order, b = (*(const Object *const *)item)->order;
    return (a > b) - (a < b);
}

static int by_ends(const void *left, const void *right) {
    const Edge *a = left, *b = right;
    return a->to != b->to ? a->to - b->to : a->from - b->from;
}

static void add_edges(Sorter *sorter, int number, AstNameList names, bool is_after) {
    for (int i = 0; i < names.count; i++) {
        const Object *other = directory_find(sorter->directory, OBJECT_SYSTEM, NULL, names.items[i].text);
        const Object **found = other ? bsearch(other, sorter->systems.items, (size_t)sorter->systems.count,
                                               sizeof other, by_creation)
                                     : NULL;
        if (!found) continue;
        int place = (int)(found - sorter->systems.items);
        sorter->edges[sorter->edge_count++] = is_after ? (Edge){number, place} : (Edge){place, number};
    }
}

static void list_edges(Sorter *sorter) {
    for (int i = 0; i < sorter->systems.count; i++) {
        add_edges(sorter, i, sorter->systems.items[i]->system.definition->after, true);
        add_edges(sorter, i, sorter->systems.items[i]->system.definition->before, false);
    }
    qsort(sorter->edges, (size_t)sorter->edge_count, sizeof *sorter->edges, by_ends);
    for (int i = 0, edge = 0; i <= sorter->systems.count; i++) {
        while (edge < sorter->edge_count && sorter->edges[edge].to < i) edge++;
        sorter->first_edges[i] = edge;
    }
}

/* Places a system, after all that must precede it. */
static bool place(Sorter *sorter, int number) {
    const Object *system = sorter->systems.items[number];
    if (sorter->marks[number] == PLACED) return true;
    if (sorter->marks[number] == PLACING)
        return error_set(sorter->error, STATE_INVALID_OBJECT_DEFINITION,
                         "system \"%s\" would have to run before itself", system->named.name);
    sorter->marks[number] = PLACING;
    for (int i = sorter->first_edges[number]; i < sorter->first_edges[number + 1]; i++)
        if (!place(sorter, sorter->edges[i].from)) return false;
    sorter->marks[number] = PLACED;
    sorter->order.items[sorter->order.count++] = system;
    return true;
}

static bool is_in_schedule(const Object *object, const char *name) {
    return object && object->kind == OBJECT_SYSTEM &&
           strcmp(object->system.definition->schedule.text, name) == 0;
}

bool schedule_order(const Catalog *directory, const char *name, Arena *arena, ObjectList *order,
                    Error *error) {
    const Object **systems = arena_alloc_raw(arena, sizeof *systems * (size_t)directory->count);
    if (!systems) return error_out_of_memory(error);
    int count = 0, name_count = 0;
    for (int slot = 0; slot < directory->capacity; slot++) {
        const Object *system = directory->slots[slot];
        if (!is_in_schedule(system, name)) continue;
        if (count == MAX_SYSTEMS)
            return error_set(error, STATE_PROGRAM_LIMIT_EXCEEDED, "a schedule may have at most %d systems",
                             MAX_SYSTEMS);
        systems[count++] = system;
        name_count += system->system.definition->after.count + system->system.definition->before.count;
    }
    Sorter sorter = {.directory = directory,
                     .systems = {systems, count},
                     .order = {ARENA_ARRAY(arena, const Object *, count)},
                     .marks = ARENA_ARRAY(arena, Mark, count),
                     .edges = ARENA_ARRAY(arena, Edge, name_count + 1),
                     .first_edges = ARENA_ARRAY(arena, int, count + 1),
                     .error = error};
    if (!sorter.order.items || !sorter.marks || !sorter.edges || !sorter.first_edges)
        return error_out_of_memory(error);
    objects_sort(sorter.systems);
    list_edges(&sorter);
    for (int i = 0; i < count; i++)
        if (!place(&sorter, i)) return false;
    *order = sorter.order;
    return true;
}

/* Runners */

static Runner *runner_new(Session *session, const Object *system) {
    const AstSystem *definition = system->system.definition;
    const char *role = session_intern(session, system->named.owner);
    Runner *runner = role ? memory_zeroed(&session->memory, sizeof *runner) : NULL;
    if (!runner) {
        session_out_of_memory(session);
        return NULL;
    }
    runner->system = object_hold(system);
    runner->has_condition = definition->when.expr;
    runner->rows = -1;
    Scope scope = {role, system->pool};
    command_init(&runner->body, session, &(Wording){FORM_STATEMENT, scope, system->source, definition->body});
    command_init(&runner->condition, session,
                 &(Wording){FORM_CONDITION, scope, system->source, .exprs = &definition->when.expr});
    return runner;
}

static void runner_free(Session *session, Runner *runner) {
    if (!runner) return;
    command_fini(&runner->body);
    command_fini(&runner->condition);
    object_release(runner->system);
    memory_free(&session->memory, runner);
}

static bool depends_on(const Command *command, const Object *object) {
    for (int i = 0; i < command->dependencies.count; i++)
        if (command->dependencies.items[i] == object) return true;
    return false;
}

bool system_check(Session *session, const Object *system, const Object *used, bool *is_used) {
    Runner *runner = runner_new(session, system);
    bool ok = runner && (!runner->has_condition || command_bind(session, &runner->condition)) &&
              command_bind(session, &runner->body);
    *is_used = ok && (depends_on(&runner->body, used) || depends_on(&runner->condition, used));
    runner_free(session, runner);
    return ok;
}

static void clear(Session *session, Schedule *schedule) {
    for (int i = 0; i < schedule->count; i++) runner_free(session, schedule->runners[i]);
    memory_free(&session->memory, schedule->runners);
    schedule->runners = NULL;
    schedule->count = 0;
}

/* Takes the system's runner, with its plans, out of the schedule, or else makes one. */
static Runner *take_runner(Session *session, Schedule *schedule, const Object *system) {
    for (int i = 0; i < schedule->count; i++) {
        Runner *runner = schedule->runners[i];
        if (!runner || runner->system != system) continue;
        schedule->runners[i] = NULL;
        return runner;
    }
    return runner_new(session, system);
}

static bool refresh(Session *session, Schedule *schedule) {
    Arena arena;
    ObjectList order = {0};
    arena_init(&arena, &session->memory);
    bool ok = schedule_order(session->directory, schedule->name, &arena, &order, &session->error);
    Runner **runners =
        ok ? memory_zeroed(&session->memory, sizeof *runners * ((size_t)order.count + 1)) : NULL;
    if (ok && !runners) ok = session_out_of_memory(session);
    int count = 0;
    for (int i = 0; ok && i < order.count; i++)
        if (order.items[i]->system.is_enabled)
            ok = (runners[count++] = take_runner(session, schedule, order.items[i]));
    arena_fini(&arena);
    clear(session, schedule);
    schedule->runners = runners;
    schedule->count = count;
    schedule->epoch = ok ? session->epoch : 0;
    return ok;
}

Schedule *schedule_find(Session *session, const char *name) {
    for (Schedule *schedule = session->schedules; schedule; schedule = schedule->next)
        if (strcmp(schedule->name, name) == 0) return schedule;
    size_t size = strlen(name) + 1;
    Schedule *schedule = memory_zeroed(&session->memory, sizeof *schedule + size);
    if (!schedule) {
        session_out_of_memory(session);
        return NULL;
    }
    memcpy(schedule->name, name, size);
    schedule->next = session->schedules;
    return session->schedules = schedule;
}

void schedule_warm(Session *session, Schedule *schedule, PlanQueue *agenda) {
    if (schedule->last_warming == session->warming_count) return;
    schedule->last_warming = session->warming_count;
    if (schedule->epoch != session->epoch && !refresh(session, schedule)) return;
    for (int i = 0; i < schedule->count; i++) {
        Runner *runner = schedule->runners[i];
        if (runner->has_condition) command_warm(session, &runner->condition, agenda);
        command_warm(session, &runner->body, agenda);
    }
}

void schedules_free(Session *session) {
    for (Schedule *schedule = session->schedules, *next; schedule; schedule = next) {
        next = schedule->next;
        clear(session, schedule);
        memory_free(&session->memory, schedule);
    }
}

/* Running */

static inline bool run_system(Session *session, Runner *runner) {
    Outcome outcome = {0};
    bool is_wanted = !command_is_idle(session, runner->has_condition ? &runner->condition : &runner->body);
    if (is_wanted && runner->has_condition && !command_test(session, &runner->condition, NULL, &is_wanted))
        return false;
    if (is_wanted && !command_run(session, &runner->body, NULL, &outcome)) return false;
    if (runner->rows != outcome.count)
        atomic_store_explicit(&runner->system->system.statistics->rows, outcome.count, memory_order_relaxed);
    runner->rows = outcome.count;
    return true;
}

/* A system's time leaves out the systems that it runs. */
static bool time_system(Session *session, Runner *runner) {
    SystemStatistics *statistics = runner->system->system.statistics;
    int64_t start = clock_nanoseconds() - session->timed_nanoseconds;
    if (!run_system(session, runner)) return false;
    int64_t elapsed = clock_nanoseconds() - session->timed_nanoseconds - start;
    session->timed_nanoseconds += elapsed;
    atomic_store_explicit(&statistics->nanoseconds, elapsed, memory_order_relaxed);
    atomic_fetch_add_explicit(&statistics->total_nanoseconds, elapsed, memory_order_relaxed);
    atomic_fetch_add_explicit(&statistics->timed_runs, 1, memory_order_relaxed);
    return true;
}

static bool blame(Session *session, const Schedule *schedule, const Runner *runner) {
    const char *name = runner->system->named.name;
    if (!session->report.system[0]) memcpy(session->report.system, name, strlen(name) + 1);
    session->error.position = -1;
    return report_context(session, "system \"%s\" in schedule \"%s\"", name, schedule->name);
}

static void warn_of_emptiness(Session *session, const Schedule *schedule) {
    error_set(&session->error, STATE_WARNING, "schedule \"%s\" has no system to run", schedule->name);
    report_notice(session, "warning", &session->error);
}

bool schedule_run(Session *session, Schedule *schedule) {
    if (schedule->epoch != session->epoch && !schedule->active && !refresh(session, schedule)) return false;
    if (!schedule->count && !session->depth && !session->is_restoring) warn_of_emptiness(session, schedule);
    if (!session_descend(session)) return false;
    schedule->active++;
    for (int i = 0; i < schedule->count; i++) {
        __builtin_prefetch(schedule->runners[i]);
        __builtin_prefetch(&schedule->runners[i]->condition);
    }
    bool ok = true;
    for (int i = 0; ok && i < schedule->count; i++) {
        Runner *runner = schedule->runners[i];
        ok = (session->is_timed ? time_system(session, runner) : run_system(session, runner)) ||
             blame(session, schedule, runner);
    }
    schedule->active--;
    session->depth--;
    return ok;
}
