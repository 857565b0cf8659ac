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

static bool check(Moves *moves, const Object *object, const DumpEntry *saved, const DumpEntry *installed) {
    Session *session = moves->session;
    const Attempt *attempt = moves->attempt;
    bool is_system = object->kind == OBJECT_SYSTEM;
    if (works(session, object, saved, installed, attempt)) {
        if (is_system) warn_of_lost_neighbours(session, object, object->system.definition->after);
        if (is_system) warn_of_lost_neighbours(session, object, object->system.definition->before);
        return true;
    }
    attempt_require(attempt, session->error.state != STATE_OUT_OF_MEMORY && session_may_go_on(session));
    Error warning;
    error_set(&warning, STATE_WARNING, "the save's %s \"%s\" does not work in this version%s: %s",
              object_kind_name(object), object->named.name,
              installed   ? ", and gives way to the built-in"
              : is_system ? ", and is disabled"
                          : "",
              session->error.message);
    if (installed) error_hint(&warning, LEFT_OUT_HINT);
    report_notice(session, "warning", &warning);
    if (installed) save_leave_out(moves, saved->create.sql);
    if (installed) run(session, installed->create, attempt);
    if (is_system && !(installed && object->system.is_enabled)) disable(session, object, attempt);
    return false;
}

/* Checks the save's replacements of one kind, or else its own objects. */
static bool check_all(Moves *moves, ObjectKind kind, bool are_replacements) {
    const Session *session = moves->session;
    const Attempt *attempt = moves->attempt;
    bool all_work = true;
    ObjectList objects = catalog_list(session->catalog, attempt);
    for (int i = 0; i < objects.count; i++) {
        const Object *object = objects.items[i];
        const DumpEntry *installed = dump_find(moves->baseline->dump, object->order);
        if (object->kind != kind || object->is_temporary || !installed == are_replacements) continue;
        DumpEntry saved = dump_entry_of(session->catalog, object, attempt);
        if (!installed || strcmp(saved.create.sql, installed->create.sql) != 0)
            all_work &= check(moves, object, &saved, installed);
    }
    return all_work;
}

/* Replacements come first. One that gives way may take with it another that has passed already. */
void save_check_code(Moves *moves) {
    enum { MOST_PASSES = 32 };
    bool all_work = false;
    for (int pass = 0; pass < MOST_PASSES && !all_work; pass++) {
        all_work = check_all(moves, OBJECT_ROUTINE, true);
        all_work &= check_all(moves, OBJECT_VIEW, true);
    }
    check_all(moves, OBJECT_SYSTEM, true);
    for (ObjectKind kind = OBJECT_TABLE; kind <= OBJECT_SYSTEM; kind++) check_all(moves, kind, false);
}

void save_leave_out(Moves *moves, const char *sql) {
    APPEND(moves->attempt, moves->left_out, attempt_string(moves->attempt, sql));
}

/* A data file is written again once it is open, so this table may be the only copy of their texts. */
void save_list_left_out(const Moves *moves) {
    static const char create[] = "CREATE TABLE IF NOT EXISTS catalog.left_out (definition TEXT NOT NULL)";
    const Attempt *attempt = moves->attempt;
    int count = moves->left_out.count;
    if (!count) return;
    run(moves->session, (SavedStatement){ORIGIN_USER, OWNER_NAME, "", create}, attempt);
    SavedColumn column = {"definition", {TYPE_TEXT}};
    column.vector = attempt_rows(attempt, &column.type, 1, count)->columns[0];
    for (int row = 0; row < count; row++) {
        const char *sql = moves->left_out.items[row];
        vector_set(column.vector, PHYSICAL_TEXT, row,
                   (Value){.text = attempt_text(attempt, sql, strlen(sql))});
    }
    SavedRows rows = {"catalog", "left_out", ROWS_APPENDED, 0, count, {&column, 1}};
    attempt_require(attempt, save_apply_rows(moves->session, &rows));
}
