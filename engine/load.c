/* LOAD FROM. A load returns the database to its baseline, and applies the save and then each record of its
 * redo log, in one transaction. Foreign keys rest until the derived tables are filled too. */
#include "engine/ddl.h"
#include "engine/derived.h"
#include "engine/history.h"
#include "engine/save.h"
#include "engine/schedule.h"
#include "engine/statement.h"
#include "engine/syntax.h"
#include "storage/write.h"

#include <stdio.h>
#include <string.h>

/* What a table held before the application derived its own. */
typedef struct Kept {
    SavedRows rows;
    uint64_t version;
} Kept;

typedef struct Load {
    const Baseline *baseline;
    bool restores_roles;
    SaveFile file;
    LIST(SavedRows) derived_edits; /* these wait for their tables to be derived */
    LIST(Kept) kept;
} Load;

static bool read_file(Job *job, SaveFile *file) {
    return session_may_read_files(job->session, job->session->role, "load a save") &&
           save_file_read(job->path, job->arena, file, &job->session->error);
}

static bool read_label(Job *job) {
    ColonnadeLabel *label = job->extra;
    SaveFile file;
    if (!read_file(job, &file)) return false;
    snprintf(label->application, sizeof label->application, "%s", file.save.application);
    snprintf(label->sources, sizeof label->sources, "%s", file.save.sources);
    return true;
}

bool colonnade_read_label(Session *session, const char *path, ColonnadeLabel *label) {
    return session_leave(session, session_enter(session) && job_run(&(Job){session, path, .extra = label},
                                                                    &session->memory, read_label));
}

/* Statements */

/* A role that the database lacks is still made, since it may own things, but with no login, group or power.
 */
static bool keep_role_as_it_is(AstStatement *ast) {
    if (ast->kind == AST_CREATE_ROLE) ast->role = (AstRole){0};
    return ast->kind != AST_CREATE_ROLE && statement_changes_roles(ast);
}

/* A save may define things, and do nothing else. */
static bool define(Job *job, Pool *syntax, const char *sql) {
    Session *session = job->session;
    const Load *load = job->extra;
    AstStatement *ast;
    int offset = 0;
    int64_t count;
    if (!syntax_statement(&syntax->arena, sql, &offset, &ast, &session->error)) return false;
    if (!ast || ast->kind < AST_CREATE_SCHEMA || ast->kind > AST_REVOKE || ast->kind == AST_CREATE_TABLE_AS ||
        ast->parameter_count)
        return error_set(&session->error, STATE_DATA_CORRUPTED,
                         "the save holds a statement that is not a definition");
    ast->or_replace = true;
    ast->if_not_exists |= ast->kind == AST_CREATE_ROLE;
    return (!load->restores_roles && keep_role_as_it_is(ast)) ||
           ddl_run(session, &(Wording){FORM_STATEMENT, {session->role, syntax}, ast->source, ast}, NULL,
                   &count);
}

static bool names_missing_object(const Error *error) {
    return error->state == STATE_UNDEFINED_TABLE || error->state == STATE_UNDEFINED_FUNCTION ||
           error->state == STATE_UNDEFINED_COLUMN || error->state == STATE_UNDEFINED_OBJECT;
}

/* A rule may be about an object that this version no longer has. */
static bool run_statement(Job *job, const SavedStatement *statement, bool is_rule) {
    Session *session = job->session;
    Pool *syntax = pool_new(&session->database->memory, NULL);
    Origin origin = session->settings.origin;
    session->settings.origin = statement->origin;
    session->restored_owner = statement->owner;
    bool ok = syntax ? define(job, syntax, statement->sql) : session_out_of_memory(session);
    session->settings.origin = origin;
    session->restored_owner = NULL;
    pool_release(syntax);
    if (ok) return true;
    session->error.position = -1;
    if (is_rule && names_missing_object(&session->error)) {
        error_hint(&session->error, "Left out of the save: %s", statement->sql);
        report_notice(session, "warning", &session->error);
        return true;
    }
    return report_context(session, "loading \"%.*s\"", (int)strcspn(statement->sql, "(\n'"), statement->sql);
}

static bool run_statements(Job *job, SavedStatements statements, bool are_rules) {
    for (int i = 0; i < statements.count; i++)
        if (!run_statement(job, &statements.items[i], are_rules)) return false;
    return true;
}

/* Rows */

static uint64_t version_of(const Session *session, const SavedRows *rows) {
    const Object *object = saved_rows_table(session, rows);
    return object ? table_latest_version(session->snapshot, object->table.table) : 0;
}

static bool is_derived(const Load *load, const Object *table) {
    return table->origin == ORIGIN_DERIVED && baseline_find(load->baseline, table);
}

static void put_off(Job *job, const SavedRows *rows) {
    Load *load = job->extra;
    int kept = 0;
    for (int i = 0; i < load->derived_edits.count; i++) {
        const SavedRows *edit = &load->derived_edits.items[i];
        if (rows->meaning != ROWS_RESET ||
            saved_rows_table(job->session, edit) != saved_rows_table(job->session, rows))
            load->derived_edits.items[kept++] = *edit;
    }
    load->derived_edits.count = kept;
    if (rows->meaning != ROWS_RESET) LIST_ADD(job->arena, load->derived_edits, *rows);
}

static bool apply_rows(Job *job, const SavedRows *rows, Arena *arena) {
    const Load *load = job->extra;
    const Object *table = saved_rows_table(job->session, rows);
    if (is_derived(load, table)) return put_off(job, rows), true;
    if (rows->meaning != ROWS_RESET) return save_apply_rows(job->session, rows, arena);
    const BaselineTable *installed = baseline_find(load->baseline, table);
    return !installed || save_apply_rows(job->session, &installed->rows, arena);
}

/* The save is in the job's arena, and `scratch` takes what is needed only meanwhile. */
static bool apply(Job *job, Save *save, Arena *scratch) {
    if (!run_statements(job, save->definitions, false)) return false;
    save_migrate(job->session, save, job->arena);
    for (int i = 0; i < save->rows.count; i++)
        if (!apply_rows(job, &save->rows.items[i], scratch)) return false;
    return run_statements(job, save->rules, true);
}

/* A log may have many records, so each has an arena that goes with it, unless its edits were put off. */
static bool apply_record(Job *part) {
    Job *job = part->extra;
    Load *load = job->extra;
    SaveBytes bytes = *load->file.records.items;
    Save record;
    if (!save_decode(&record, bytes, part->arena))
        return error_set(&job->session->error, STATE_DATA_CORRUPTED,
                         "the save \"%s\" is damaged: its log makes no sense", job->path);
    for (int i = 0; i < record.rows.count; i++)
        if (record.rows.items[i].meaning == ROWS_RESET)
            return save_decode(&record, bytes, job->arena) && apply(job, &record, part->arena);
    return apply(job, &record, part->arena);
}

/* The steps */

static bool check_application(Job *job) {
    const Load *load = job->extra;
    const char *saved = load->file.save.application, *running = load->baseline->application.name;
    if (strcmp(saved, running) == 0) return true;
    error_set(&job->session->error, STATE_INVALID_PARAMETER_VALUE, "\"%s\" is a save of %s, but this is %s",
              job->path, *saved ? saved : "a bare database", *running ? running : "a bare database");
    error_hint(&job->session->error, "Open it with: colonnade sql --open FILE");
    return false;
}

static bool return_table(Job *job, const BaselineTable *installed) {
    Session *session = job->session;
    const Object *table = saved_rows_table(session, &installed->rows);
    if (!table || table->origin != ORIGIN_DERIVED)
        return version_of(session, &installed->rows) == installed->version ||
               save_apply_rows(session, &installed->rows, job->arena);
    return !table->original || (save_apply_rows(session, table->original, job->arena) &&
                                derived_set_original(session, table, false));
}

/* Roles stay, so that a load locks nobody out. */
static bool return_to_baseline(Job *job) {
    Load *load = job->extra;
    bool restores_roles = load->restores_roles;
    Save undoing = {0};
    outlines_compare(outline_of(job->session->directory, job->arena), load->baseline->outline, &undoing,
                     job->arena);
    load->restores_roles = false;
    bool ok = run_statements(job, undoing.definitions, false);
    for (int i = 0; ok && i < load->baseline->tables.count; i++)
        ok = return_table(job, &load->baseline->tables.items[i]);
    ok = ok && run_statements(job, undoing.rules, true);
    load->restores_roles = restores_roles;
    return ok;
}

static void keep_rows(Job *job) {
    const Session *session = job->session;
    Load *load = job->extra;
    for (CatalogCursor cursor = {0}; directory_next(session->directory, &cursor);) {
        const Object *table = cursor.object;
        if (object_is_stored_table(table) && !is_derived(load, table) && table->origin != ORIGIN_BUILT_IN)
            LIST_ADD(job->arena, load->kept,
                     (Kept){saved_rows_copy(session->snapshot, table, job->arena),
                            table_latest_version(session->snapshot, table->table.table)});
    }
}

static bool start_load(Job *job) {
    Session *session = job->session;
    Load *load = job->extra;
    if (!read_file(job, &load->file) || !check_application(job) || !session_write(session)) return false;
    session->is_restoring = true;
    store_suspend_foreign_keys(session->database->store);
    if (!return_to_baseline(job) || !apply(job, &load->file.save, job->arena)) return false;
    for (; load->file.records.count; load->file.records.count--, load->file.records.items++)
        if (!job_run(&(Job){session, .extra = job}, &session->memory, apply_record)) return false;
    if (load->baseline->application.derive) keep_rows(job);
    return true;
}

/* The application uses the public interface, between two statements of the load's transaction. */
static bool derive(Job *job, Error *error) {
    Session *session = job->session;
    const Load *load = job->extra;
    const ColonnadeApplication *application = &load->baseline->application;
    char message[ERROR_MESSAGE_SIZE] = "";
    if (!application->derive) return true;
    ColonnadeStatement *running = session->last_executed;
    Origin origin = session->settings.origin;
    session->last_executed = NULL;
    session->settings.origin = ORIGIN_DERIVED;
    bool ok =
        application->derive(application->user, session, load->file.save.sources, message, sizeof message);
    colonnade_statement_free(session->last_executed);
    session->last_executed = running;
    session->settings.origin = origin;
    return ok || error_set(error, STATE_OBJECT_NOT_IN_PREREQUISITE_STATE, "cannot load \"%s\": %s", job->path,
                           message);
}

static bool mend(Job *job) {
    ObjectList systems;
    return schedule_order(job->session->directory, "save_loaded", job->arena, &systems,
                          &job->session->error) &&
           (!systems.count || statement_run_nested(job->session, "RUN SCHEDULE save_loaded"));
}

/* Puts back what deriving has overwritten, and edits what it has made. */
static bool finish_load(Job *job) {
    Session *session = job->session;
    const Load *load = job->extra;
    for (const Kept *kept = load->kept.items; kept < load->kept.items + load->kept.count; kept++)
        if (version_of(session, &kept->rows) != kept->version &&
            !save_apply_rows(session, &kept->rows, job->arena))
            return false;
    for (int i = 0; i < load->derived_edits.count; i++) {
        const SavedRows *edit = &load->derived_edits.items[i];
        const Object *table = saved_rows_table(session, edit);
        if (table &&
            !(derived_set_original(session, table, true) && save_apply_rows(session, edit, job->arena)))
            return false;
    }
    /* The game mends an older save with its foreign keys in force, so only the second check counts. */
    Store *store = session->database->store;
    bool keys_hold = store_resume_foreign_keys(store, &session->error);
    return mend(job) && (keys_hold || store_resume_foreign_keys(store, &session->error)) &&
           history_break(session);
}

static bool load_save(Session *session, const char *path, bool restores_roles) {
    Arena arena;
    arena_init(&arena, &session->memory);
    Load load = {session->database->baseline, restores_roles};
    Job job = {session, path, &arena, &load};
    bool is_outermost = session->transaction == COLONNADE_IDLE;
    if (is_outermost) session->transaction = COLONNADE_IN_TRANSACTION;
    bool ok = session_enter(session) && job_attempt(&job, start_load);
    session->is_restoring = false;
    if (ok) {
        Error error;
        session_leave(session, true);
        bool is_filled = derive(&job, &error);
        ok = session_enter(session) && is_filled && job_attempt(&job, finish_load);
        if (!is_filled) session->error = error;
    }
    if (is_outermost) session->transaction = COLONNADE_IDLE;
    arena_fini(&arena);
    return session_leave(session, ok);
}

bool colonnade_load(Session *session, const char *path) { return load_save(session, path, false); }

bool colonnade_restore(Session *session, const char *path) { return load_save(session, path, true); }
