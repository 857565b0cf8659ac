/* The baseline: the state in which an application installed the database, which saves differ from. */
#include "engine/persist/save.h"

typedef struct Marking {
    Attempt attempt;
    const Session *session;
    Baseline *baseline;
} Marking;

static void baseline_capture(Attempt *attempt) {
    const Session *session = ((Marking *)attempt)->session;
    Baseline *baseline = ((Marking *)attempt)->baseline;
    ColonnadeApplication *application = &baseline->application;
    application->name = attempt_string(attempt, application->name ? application->name : "");
    application->sources = attempt_string(attempt, application->sources ? application->sources : "");
    baseline->dump = dump_of(session->catalog, attempt);
    ObjectList objects = catalog_list(session->catalog, attempt);
    baseline->names = built_in_names(objects, attempt);
    for (int i = 0; i < objects.count; i++) {
        const Object *object = objects.items[i];
        if (!table_is_saved(object)) continue;
        SavedRows rows = object->origin == ORIGIN_DERIVED
                             ? (SavedRows){attempt_string(attempt, object->named.schema),
                                           attempt_string(attempt, object->named.name)}
                             : saved_rows_copy(session->snapshot, object, attempt);
        APPEND(attempt, baseline->tables,
               (BaselineTable){object->order, rows,
                               table_latest_version(session->snapshot, object->table.table)});
    }
}

const BaselineTable *baseline_find(const Baseline *baseline, const Object *table) {
    for (const BaselineTable *known = baseline->tables.items;
         baseline->tables.count && known < baseline->tables.items + baseline->tables.count; known++)
        if (known->order == table->order) return known;
    return NULL;
}

static void baseline_free(Baseline *baseline) {
    Memory *memory = baseline->arena.memory;
    arena_fini(&baseline->arena);
    memory_free(memory, baseline);
}

static bool mark_installed(Session *session, const ColonnadeApplication *application) {
    Colonnade *database = session->database;
    if (!rights_require_superuser(session->catalog, session->role, "install an application", &session->error))
        return false;
    Baseline *baseline = memory_zeroed(&database->memory, sizeof *baseline);
    if (!baseline) return session_out_of_memory(session);
    arena_init(&baseline->arena, &database->memory);
    baseline->application = *application;
    Marking marking = {{&baseline->arena, &session->error}, session, baseline};
    if (!attempt_run(&marking.attempt, baseline_capture)) {
        baseline_free(baseline);
        return false;
    }
    baseline->previous = atomic_exchange(&database->baseline, baseline);
    return true;
}

bool colonnade_mark_installed(Session *session, const ColonnadeApplication *application) {
    return session_leave(session, session_enter(session) && mark_installed(session, application));
}

void baselines_free(Colonnade *database) {
    for (Baseline *baseline = database->baseline, *previous; baseline; baseline = previous) {
        previous = baseline->previous;
        baseline_free(baseline);
    }
}
