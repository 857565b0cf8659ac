/* LOAD FROM. A load returns the database to its baseline, and applies the save and then each record of its
 * redo log, in one transaction. Foreign keys rest until the derived tables are filled too. */
#include "engine/ddl/ddl.h"
#include "engine/persist/save.h"
#include "storage/write.h"

#include <stdio.h>
#include <string.h>

/* What a table held before the application derived its own. */
typedef struct Kept {
    SavedRows rows;
    uint64_t version;
} Kept;

typedef struct Load {
    Attempt attempt;
    Session *session;
    const char *path;
    const Baseline *baseline;
    bool restores_roles;
    SaveFile file;
    bool is_of_another_version;
    Moves moves;
    LIST(SavedRows) derived_edits; /* these wait for their tables to be derived */
    LIST(Kept) kept;
    Arena record;             /* for the record of the log that is being applied */
    LIST(Arena) kept_records; /* those of earlier records that `derived_edits` points into */
    bool has_put_off;         /* any of the present record */

} Load;

static void read_file(Attempt *attempt) {
    Load *load = (Load *)attempt;
    attempt_require(attempt, session_may_read_files(load->session, load->session->role, "load a save"));
    load->file = save_file_read(load->path, attempt);
}

bool colonnade_read_label(Session *session, const char *path, ColonnadeLabel *label) {
    Arena arena;
    arena_init(&arena, &session->memory);
    Load load = {{&arena, &session->error}, session, path};
    bool ok = session_enter(session) && attempt_run(&load.attempt, read_file);
    if (ok) {
        snprintf(label->application, sizeof label->application, "%s", load.file.save.application);
        snprintf(label->sources, sizeof label->sources, "%s", load.file.save.sources);
    }
    arena_fini(&arena);
    return session_leave(session, ok);
}

/* Statements */

/* A role that the database lacks is still made, since it may own things, but with no login, group or power.
 */
static bool keep_role_as_it_is(AstStatement *ast) {
    if (ast->kind == AST_CREATE_ROLE) ast->role = (AstRole){0};
    return ast->kind != AST_CREATE_ROLE && statement_changes_roles(ast);
}

/* A save may define things, and do nothing else. */
static bool define(Session *session, SharedArena *syntax, const char *sql, bool restores_roles) {
    AstStatement *ast;
    int offset = 0;
    int64_t count;
    if (!parse_statement(&syntax->arena, sql, &offset, &ast, &session->error)) return false;
    if (ast && ast->kind == AST_SET && strcmp(ast->setting.name, "search_path") == 0) {
        session->settings.search_path = ast->setting.value;
        if (!parse_statement(&syntax->arena, sql, &offset, &ast, &session->error)) return false;
    }
    if (!ast || ast->kind < AST_CREATE_SCHEMA || ast->kind > AST_REVOKE || ast->kind == AST_CREATE_TABLE_AS ||
        ast->parameter_count)
        return error_set(&session->error, STATE_DATA_CORRUPTED,
                         "the save holds a statement that is not a definition");
    ast->or_replace = true;
    ast->if_not_exists |= ast->kind == AST_CREATE_ROLE || ast->kind == AST_CREATE_SCHEMA;
    return (!restores_roles && keep_role_as_it_is(ast)) ||
           ddl_run(session, &(CommandSpec){FORM_STATEMENT, {session->role, syntax}, ast->source, ast}, NULL,
                   &count);
}

/* What a save or an application says must not depend on the names that the loading session has chosen. */
static SearchPath swap_search_path(Session *session, SearchPath path) {
    SearchPath old = {session->settings.search_path, .temporary = session->hides_temporary ? NULL : ""};
    session->settings.search_path = path.schemas;
    session->hides_temporary = !path.temporary;
    session_forget_bindings(session);
    return old;
}

static bool names_changed_object(const Error *error) {
    return error->state == STATE_UNDEFINED_TABLE || error->state == STATE_UNDEFINED_FUNCTION ||
           error->state == STATE_UNDEFINED_COLUMN || error->state == STATE_UNDEFINED_OBJECT ||
           error->state == STATE_DUPLICATE_TABLE || error->state == STATE_INVALID_FUNCTION_DEFINITION;
}

/* An optional statement may be about an object that this version no longer has, or has in another form. */
bool save_run_statement(Session *session, const SavedStatement *statement, bool is_optional,
                        bool restores_roles) {
    SharedArena *syntax = shared_arena_new(&session->database->memory, NULL);
    Origin origin = session->settings.origin;
    session->settings.origin = statement->origin;
    session->restored_owner = statement->owner;
    SearchPath own = swap_search_path(session, (SearchPath){0});
    bool ok =
        syntax ? define(session, syntax, statement->sql, restores_roles) : session_out_of_memory(session);
    session->settings.origin = origin;
    session->restored_owner = NULL;
    swap_search_path(session, own);
    shared_arena_release(syntax);
    if (ok) return true;
    session->error.position = -1;
    if (is_optional && names_changed_object(&session->error)) {
        error_hint(&session->error, "Left out of the save: %s", statement->sql);
        report_notice(session, "warning", &session->error);
        return true;
    }
    return report_context(session, "loading \"%.*s\"", (int)strcspn(statement->sql, "(\n'"), statement->sql);
}

static void run_statements(Load *load, SavedStatements statements, bool are_rules) {
    for (int i = 0; i < statements.count; i++) {
        const SavedStatement *statement = &statements.items[i];
        bool may_not_fit = statement->is_code && load->is_of_another_version;
        uint64_t generation = load->session->catalog->generation;
        attempt_require(&load->attempt, save_run_statement(load->session, statement, are_rules || may_not_fit,
                                                           load->restores_roles));
        if (may_not_fit && load->session->catalog->generation == generation)
            save_leave_out(&load->moves, statement->sql);
    }
}

/* Rows */

static uint64_t version_of(const Session *session, const SavedRows *rows) {
    const Object *object = saved_rows_table(session, rows);
    return object ? table_latest_version(session->snapshot, object->table.table) : 0;
}

static bool is_derived(const Load *load, const Object *table) {
    return table->origin == ORIGIN_DERIVED && baseline_find(load->baseline, table);
}

/* Edits to a derived table wait until it has been derived. A reset voids those before it. */
static void put_off(Load *load, const SavedRows *rows) {

    int kept = 0;
    for (int i = 0; i < load->derived_edits.count; i++) {
        const SavedRows *edit = &load->derived_edits.items[i];
        if (rows->meaning != ROWS_RESET ||
            saved_rows_table(load->session, edit) != saved_rows_table(load->session, rows))
            load->derived_edits.items[kept++] = *edit;
    }
    load->derived_edits.count = kept;
    load->has_put_off |= rows->meaning != ROWS_RESET;
    if (rows->meaning != ROWS_RESET) APPEND(&load->attempt, load->derived_edits, *rows);
}

static void put_rows(Load *load, const SavedRows *rows) {
    attempt_require(&load->attempt, save_apply_rows(load->session, rows));
}

static void apply_rows(Load *load, const SavedRows *rows) {
    const Object *table = saved_rows_table(load->session, rows);
    const BaselineTable *installed =
        rows->meaning == ROWS_RESET ? baseline_find(load->baseline, table) : NULL;
    if (is_derived(load, table))
        put_off(load, rows);
    else if (rows->meaning != ROWS_RESET)
        put_rows(load, rows);
    else if (installed)
        put_rows(load, &installed->rows);
}

/* `home` allocates from the arena that holds the save. */
static void apply(Load *load, Save *save, const Attempt *home) {
    save_find_moves(&load->moves, save, home);
    save_apply_moves(&load->moves, save, home);
    run_statements(load, save->definitions, false);
    save_migrate(load->session, save, home);
    for (int i = 0; i < save->rows.count; i++) apply_rows(load, &save->rows.items[i]);
    run_statements(load, save->rules, true);
}

/* A log may have many records, so each has an arena that goes with it, unless its edits were put off. */
static void apply_record(Load *load, SaveBytes bytes) {
    Attempt home = attempt_in(&load->attempt, &load->record);
    Save record;
    if (!save_decode(&record, bytes, &home))
        ATTEMPT_FAIL(&home, STATE_DATA_CORRUPTED, "the save \"%s\" is damaged: its log makes no sense",
                     load->path);
    load->has_put_off = false;
    apply(load, &record, &home);
    if (load->has_put_off)
        APPEND(&load->attempt, load->kept_records, load->record);
    else
        arena_fini(&load->record);
    arena_init(&load->record, &load->session->memory);
}

/* The steps */

static void check_application(Load *load) {

    const char *saved = load->file.save.application, *running = load->baseline->application.name;
    if (strcmp(saved, running) == 0) return;
    error_set(&load->session->error, STATE_INVALID_PARAMETER_VALUE, "\"%s\" is a save of %s, but this is %s",
              load->path, *saved ? saved : "a bare database", *running ? running : "a bare database");
    error_hint(&load->session->error, "Open it with: colonnade sql --open FILE");
    attempt_stop(&load->attempt);
}

static void return_table(Load *load, const BaselineTable *installed) {
    Session *session = load->session;
    const Object *table = saved_rows_table(session, &installed->rows);
    if (!table || table->origin != ORIGIN_DERIVED) {
        if (version_of(session, &installed->rows) != installed->version) put_rows(load, &installed->rows);
    } else if (table->original) {
        put_rows(load, table->original);
        attempt_require(&load->attempt, derived_set_original(session, table, false));
    }
}

/* Roles stay, so that a load locks nobody out. */
static void return_to_baseline(Load *load) {
    bool restores_roles = load->restores_roles;
    Save undoing = {0};
    dumps_compare(dump_of(load->session->catalog, &load->attempt), load->baseline->dump, &undoing,
                  &load->attempt);
    load->restores_roles = false;
    run_statements(load, undoing.definitions, false);
    for (int i = 0; i < load->baseline->tables.count; i++)
        return_table(load, &load->baseline->tables.items[i]);
    run_statements(load, undoing.rules, true);
    load->restores_roles = restores_roles;
}

/* Deriving may write to any table, so a copy is kept of each that the save has filled. */
static void keep_rows(Load *load) {
    const Session *session = load->session;

    for (CatalogCursor cursor = {0}; catalog_next(session->catalog, &cursor);) {
        const Object *table = cursor.object;
        if (object_is_stored_table(table) && !is_derived(load, table) && table->origin != ORIGIN_BUILT_IN)
            APPEND(&load->attempt, load->kept,
                   (Kept){saved_rows_copy(session->snapshot, table, &load->attempt),
                          table_latest_version(session->snapshot, table->table.table)});
    }
}

static void start_load(Attempt *attempt) {
    Load *load = (Load *)attempt;
    Session *session = load->session;
    read_file(attempt);
    check_application(load);
    attempt_require(attempt, session_write(session));
    session->is_restoring = true;
    store_suspend_foreign_keys(session->database->store);
    return_to_baseline(load);
    Save *save = &load->file.save;
    load->is_of_another_version = !save->built_ins || strcmp(save->writer_version, COLONNADE_VERSION) != 0;
    load->moves = (Moves){attempt, session, load->baseline};
    apply(load, save, attempt);
    for (int i = 0; i < load->file.records.count; i++) apply_record(load, load->file.records.items[i]);
    if (load->is_of_another_version) save_check_code(&load->moves);
    save_list_left_out(&load->moves);
    if (load->baseline->application.derive) keep_rows(load);
}

/* The application uses the public interface, between two statements of the load's transaction. */
static bool derive(Session *session, const ColonnadeApplication *application, const char *sources,
                   const char *path, Error *error) {
    char message[ERROR_MESSAGE_SIZE] = "";
    if (!application->derive) return true;

    Origin origin = session->settings.origin;

    session->settings.origin = ORIGIN_DERIVED;
    SearchPath own = swap_search_path(session, (SearchPath){0});
    bool ok = UPCALL(session, derive)(session, application, sources, message, sizeof message);
    swap_search_path(session, own);
    session->settings.origin = origin;
    return ok ||
           error_set(error, STATE_OBJECT_NOT_IN_PREREQUISITE_STATE, "cannot load \"%s\": %s", path, message);
}

/* The application's schedule "save_loaded" brings an older save up to date. */
static void mend(Load *load) {
    Session *session = load->session;
    ObjectList systems;
    attempt_require(&load->attempt, schedule_order(session->catalog, "save_loaded", load->attempt.arena,
                                                   &systems, &session->error));
    if (systems.count)
        attempt_require(&load->attempt, UPCALL(session, run_sql)(session, "RUN SCHEDULE save_loaded"));
}

/* Puts back what deriving has overwritten, and edits what it has made. */
static void finish_load(Attempt *attempt) {
    Load *load = (Load *)attempt;
    Session *session = load->session;
    for (int i = 0; i < load->kept.count; i++) {
        const Kept *kept = &load->kept.items[i];
        if (version_of(session, &kept->rows) != kept->version) put_rows(load, &kept->rows);
    }
    for (int i = 0; i < load->derived_edits.count; i++) {
        const SavedRows *edit = &load->derived_edits.items[i];
        const Object *table = saved_rows_table(session, edit);
        if (!table) continue;
        attempt_require(attempt, derived_set_original(session, table, true));
        put_rows(load, edit);
    }
    /* The game mends an older save with its foreign keys in force, so only the second check counts. */
    Store *store = session->database->store;
    bool keys_hold = store_resume_foreign_keys(store, &session->error);
    mend(load);
    attempt_require(attempt, (keys_hold || store_resume_foreign_keys(store, &session->error)) &&
                                 history_break(session));
}

/* A load is several statements, since the application derives between them. So it opens a transaction block
 * if there is none, and turns off `autocommit`, which would commit the first half by itself. */
bool save_load(Session *session, const char *path, bool restores_roles) {
    Arena arena;
    arena_init(&arena, &session->memory);
    Load load = {{&arena, &session->error}, session, path, session->database->baseline, restores_roles};
    arena_init(&load.record, &session->memory);
    bool is_outermost = session->transaction == COLONNADE_IDLE;
    if (is_outermost) session->transaction = COLONNADE_IN_TRANSACTION;
    bool ok = session_enter(session) && attempt_run(&load.attempt, start_load);
    session->is_restoring = false;
    if (ok) {
        Error error;
        bool was_loading = session->is_loading;
        session->is_loading = true;
        session_leave(session, true);
        bool is_filled = derive(session, &load.baseline->application, load.file.save.sources, path, &error);
        session->is_loading = was_loading;
        ok = session_enter(session) && is_filled && attempt_run(&load.attempt, finish_load);
        if (!is_filled) session->error = error;
    }
    if (is_outermost) session->transaction = COLONNADE_IDLE;
    for (int i = 0; i < load.kept_records.count; i++) arena_fini(&load.kept_records.items[i]);
    arena_fini(&load.record);
    arena_fini(&arena);
    return session_leave(session, ok);
}
