/* The code in a save of another version may count on built-ins that have changed since. What no longer works
 * is named in a warning, and kept from stopping the application. */
#include "engine/ddl/ddl.h"
#include "engine/persist/save.h"

#include <string.h>

static void run(Session *session, SavedStatement statement, const Attempt *attempt) {
    attempt_require(attempt, save_run_statement(session, &statement, false, false));
}

static void disable(Session *session, const Object *system, const Attempt *attempt) {
    Sql sql = {attempt};
    sql_add(&sql, "ALTER SYSTEM ");
    sql_add_path(&sql, system);
    sql_add(&sql, " DISABLE");
    run(session, (SavedStatement){ORIGIN_USER, OWNER_NAME, "", sql.text}, attempt);
}

/* The loader passes over a neighbour that is gone, or is in another schedule. */
static void warn_of_lost_neighbours(Session *session, const Object *system, AstNameList names) {
    const char *schedule = system->system.definition->schedule.text;
    for (int i = 0; i < names.count; i++) {
        const Object *other = catalog_find(session->catalog, OBJECT_SYSTEM, NULL, names.items[i].text);
        if (other && strcmp(other->system.definition->schedule.text, schedule) == 0) continue;
        Error warning;
        error_set(&warning, STATE_WARNING,
                  "the save's system \"%s\" is ordered against \"%s\", which is no longer in schedule \"%s\"",
                  system->named.name, names.items[i].text, schedule);
        report_notice(session, "warning", &warning);
    }
}

/* A view must also have the columns that the built-in has now, which replacing it again with checks tells. */
static bool works(Session *session, const Object *object, const DumpEntry *saved, const DumpEntry *installed,
                  const Attempt *attempt) {
    bool is_used;
    if (!definition_check(session, object, NULL, &is_used)) return false;
    if (!installed || object->kind != OBJECT_VIEW) return true;
    run(session, installed->create, attempt);
    session->is_restoring = false;
    bool fits = save_run_statement(session, &saved->create, false, false);
    session->is_restoring = true;
    return fits;
}

static void check(Session *session, const Object *object, const DumpEntry *saved, const DumpEntry *installed,
                  const Attempt *attempt) {
    bool is_system = object->kind == OBJECT_SYSTEM;
    if (works(session, object, saved, installed, attempt)) {
        if (is_system) warn_of_lost_neighbours(session, object, object->system.definition->after);
        if (is_system) warn_of_lost_neighbours(session, object, object->system.definition->before);
        return;
    }
    attempt_require(attempt, session->error.state != STATE_OUT_OF_MEMORY && session_may_go_on(session));
    Error warning;
    error_set(&warning, STATE_WARNING, "the save's %s \"%s\" does not work in this version%s: %s",
              object_kind_name(object), object->named.name,
              installed   ? ", and gives way to the built-in"
              : is_system ? ", and is disabled"
                          : "",
              session->error.message);
    if (installed) error_hint(&warning, "Left out of the save: %s", saved->create.sql);
    report_notice(session, "warning", &warning);
    if (installed) run(session, installed->create, attempt);
    if (is_system && !(installed && object->system.is_enabled)) disable(session, object, attempt);
}

void save_check_code(Session *session, const Baseline *baseline, const Attempt *attempt) {
    /* Replacements come first, as one that does not fit would spoil the checks of all that use it. */
    static const struct {
        ObjectKind kind;
        bool replaces;
    } rounds[] = {{OBJECT_ROUTINE, true}, {OBJECT_VIEW, true},    {OBJECT_SYSTEM, true}, {OBJECT_ROUTINE},
                  {OBJECT_VIEW},          {OBJECT_SYSTEM, false}, {OBJECT_TABLE}};
    Dump dump = dump_of(session->catalog, attempt);
    for (size_t round = 0; round < sizeof rounds / sizeof *rounds; round++) {
        ObjectList objects = catalog_list(session->catalog, attempt);
        for (int i = 0; i < objects.count; i++) {
            const Object *object = objects.items[i];
            if (object->kind != rounds[round].kind || object->is_temporary) continue;
            const DumpEntry *saved = dump_find(dump, object->order),
                            *installed = dump_find(baseline->dump, object->order);
            if (installed ? rounds[round].replaces && strcmp(saved->create.sql, installed->create.sql) != 0
                          : !rounds[round].replaces)
                check(session, object, saved, installed, attempt);
        }
    }
}
