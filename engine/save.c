/* SAVE TO and LOAD FROM. A load returns the database to its baseline and applies the save, in one
 * transaction. */
#include "engine/save.h"

#include "engine/ddl.h"
#include "engine/history.h"
#include "engine/rights.h"
#include "engine/schedule.h"
#include "engine/statement.h"
#include "engine/syntax.h"
#include "storage/write.h"

#include <stdio.h>
#include <string.h>

/* One call's work, and the memory for it. */
typedef struct Job {
    Session *session;
    const char *path;
    Arena *arena;
    const Baseline *baseline;
    Save save;
    uint64_t *versions; /* of the table of each of the save's rows, once they are loaded */
    void *extra;
} Job;

static bool attempt(Job *job, bool (*work)(Job *)) {
    jmp_buf escape;
    job->arena->escape = &escape;
    bool ok = setjmp(escape) == 0 ? work(job) : session_out_of_memory(job->session);
    job->arena->escape = NULL;
    return ok;
}

/* The baseline */

static bool take_baseline(Job *job) {
    Baseline *baseline = job->extra;
    ColonnadeApplication *application = &baseline->application;
    application->name = arena_string(job->arena, application->name ? application->name : "");
    application->sources = arena_string(job->arena, application->sources ? application->sources : "");
    baseline_capture(baseline, job->session);
    return true;
}

static void baseline_free(Baseline *baseline) {
    Memory *memory = baseline->arena.memory;
    arena_fini(&baseline->arena);
    memory_free(memory, baseline);
}

static bool mark_installed(Session *session, const ColonnadeApplication *application) {
    Colonnade *database = session->database;
    if (!rights_require_superuser(session->directory, session->role, "install an application",
                                  &session->error))
        return false;
    Baseline *baseline = memory_zeroed(&database->memory, sizeof *baseline);
    if (!baseline) return session_out_of_memory(session);
    arena_init(&baseline->arena, &database->memory);
    baseline->application = *application;
    if (!attempt(&(Job){session, .arena = &baseline->arena, .extra = baseline}, take_baseline)) {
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

/* Saving */

static bool write_save(Job *job) {
    Save save = save_capture(job->session, job->session->database->baseline, job->arena);
    return save_file_write(job->path, save_encode(&save, job->arena), &job->session->error);
}

bool save_to(Session *session, const char *role, const char *path) {
    Arena arena;
    arena_init(&arena, &session->memory);
    bool ok = session_may_use_files(session, role, "write a save") &&
              attempt(&(Job){session, path, &arena}, write_save);
    arena_fini(&arena);
    return ok;
}

bool colonnade_save(Session *session, const char *path) {
    return session_leave(session, session_enter(session) && save_to(session, session->role, path));
}

/* Loading */

static bool read_save(Job *job) {
    Session *session = job->session;
    return session_may_use_files(session, session->role, "load a save") &&
           save_file_read(job->path, job->arena, &job->save, &session->error);
}

static bool read_label(Job *job) {
    ColonnadeLabel *label = job->extra;
    if (!read_save(job)) return false;
    snprintf(label->application, sizeof label->application, "%s", job->save.application);
    snprintf(label->sources, sizeof label->sources, "%s", job->save.sources);
    return true;
}

bool colonnade_read_label(Session *session, const char *path, ColonnadeLabel *label) {
    Arena arena;
    arena_init(&arena, &session->memory);
    bool ok = session_enter(session) && attempt(&(Job){session, path, &arena, .extra = label}, read_label);
    arena_fini(&arena);
    return session_leave(session, ok);
}

/* A save may define things, and do nothing else. */
static bool define(Session *session, Pool *syntax, const char *sql) {
    AstStatement *ast;
    int offset = 0;
    int64_t count;
    if (!syntax_statement(&syntax->arena, sql, &offset, &ast, &session->error)) return false;
    if (!ast || ast->kind < AST_CREATE_SCHEMA || ast->kind > AST_REVOKE || ast->kind == AST_CREATE_TABLE_AS ||
        ast->parameter_count)
        return error_set(&session->error, "XX001", "the save holds a statement that is not a definition");
    ast->or_replace = true;
    return ddl_run(session, &(Wording){FORM_STATEMENT, {session->role, syntax}, ast->source, ast}, NULL,
                   &count);
}

static bool names_missing_object(const Error *error) {
    return strstr("42P01 42883 42703 42704", error->state);
}

/* A rule may be about an object that this version no longer has. */
static bool run_statement(Session *session, const SavedStatement *statement, bool is_rule) {
    Pool *syntax = pool_new(&session->database->memory, NULL);
    Origin origin = session->settings.origin;
    session->settings.origin = statement->origin;
    session->restored_owner = statement->owner;
    bool ok = syntax ? define(session, syntax, statement->sql) : session_out_of_memory(session);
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

static bool names_role(SavedStatements statements, const char *role) {
    for (int i = 0; i < statements.count; i++)
        if (strcmp(statements.items[i].role, role) == 0) return true;
    return false;
}

/* A role that was made or changed since the baseline stays as it is, so a load locks nobody out. */
static bool run_statements(Session *session, const Save *save, bool are_rules, const Save *undoing) {
    SavedStatements statements = are_rules ? save->rules : save->definitions;
    for (int i = 0; i < statements.count; i++) {
        const char *role = statements.items[i].role;
        if (*role && (names_role(undoing->definitions, role) || names_role(undoing->rules, role))) continue;
        if (!run_statement(session, &statements.items[i], are_rules)) return false;
    }
    return true;
}

static const Table *table_of(const Session *session, const SavedRows *rows) {
    const Object *object = directory_find(session->directory, OBJECT_TABLE, rows->schema, rows->table);
    return object && object_is_stored_table(object) ? object->table.table : NULL;
}

static uint64_t version_of(const Session *session, const SavedRows *rows) {
    const Table *table = table_of(session, rows);
    return table ? table_latest_version(session->snapshot, table) : 0;
}

static bool return_to_baseline(Job *job, const Save *undoing) {
    Session *session = job->session;
    if (!run_statements(session, undoing, false, undoing)) return false;
    for (int i = 0; i < job->baseline->tables.count; i++) {
        const BaselineTable *table = &job->baseline->tables.items[i];
        if (version_of(session, &table->rows) != table->version &&
            !save_apply_rows(session, &table->rows, job->arena))
            return false;
    }
    return run_statements(session, undoing, true, undoing);
}

static bool check_application(Job *job) {
    const char *saved = job->save.application, *running = job->baseline->application.name;
    if (strcmp(saved, running) == 0) return true;
    error_set(&job->session->error, "22023", "\"%s\" is a save of %s, but this is %s", job->path,
              *saved ? saved : "a bare database", *running ? running : "a bare database");
    error_hint(&job->session->error, "Open it with: colonnade sql --open FILE");
    return false;
}

static bool apply_save(Job *job) {
    Session *session = job->session;
    Store *store = session->database->store;
    Save *save = &job->save, undoing = {0};
    if (!read_save(job) || !check_application(job) || !session_write(session)) return false;
    outlines_compare(outline_of(session->directory, job->arena), job->baseline->outline, &undoing,
                     job->arena);
    session->is_restoring = true;
    store_suspend_foreign_keys(store);
    if (!return_to_baseline(job, &undoing) || !run_statements(session, save, false, &undoing)) return false;
    save_migrate(session, save, job->arena);
    for (int i = 0; i < save->rows.count; i++)
        if (!save_apply_rows(session, &save->rows.items[i], job->arena)) return false;
    if (!run_statements(session, save, true, &undoing)) return false;
    job->versions = ARENA_ARRAY(job->arena, uint64_t, save->rows.count);
    for (int i = 0; i < save->rows.count; i++) job->versions[i] = version_of(session, &save->rows.items[i]);
    return store_resume_foreign_keys(store, &session->error);
}

/* The application uses the public interface, between two statements of the load's transaction. */
static bool derive(Job *job, Error *error) {
    Session *session = job->session;
    const ColonnadeApplication *application = &job->baseline->application;
    char message[ERROR_MESSAGE_SIZE] = "";
    if (!application->derive) return true;
    ColonnadeStatement *running = session->last_executed;
    session->last_executed = NULL;
    bool ok = application->derive(application->user, session, job->save.sources, message, sizeof message);
    colonnade_statement_free(session->last_executed);
    session->last_executed = running;
    return ok || error_set(error, "55000", "cannot load \"%s\": %s", job->path, message);
}

static bool mend(Job *job) {
    ObjectList systems;
    return schedule_order(job->session->directory, "save_loaded", job->arena, &systems,
                          &job->session->error) &&
           (!systems.count || statement_run_nested(job->session, "RUN SCHEDULE save_loaded"));
}

/* Puts back what deriving has overwritten. */
static bool finish_load(Job *job) {
    Session *session = job->session;
    Store *store = session->database->store;
    store_suspend_foreign_keys(store);
    for (int i = 0; i < job->save.rows.count; i++) {
        const SavedRows *rows = &job->save.rows.items[i];
        if (version_of(session, rows) != job->versions[i] && !save_apply_rows(session, rows, job->arena))
            return false;
    }
    return store_resume_foreign_keys(store, &session->error) && mend(job) && history_break(session);
}

bool colonnade_load(Session *session, const char *path) {
    Arena arena;
    arena_init(&arena, &session->memory);
    Job job = {session, path, &arena, session->database->baseline};
    bool is_outermost = session->transaction == COLONNADE_IDLE;
    if (is_outermost) session->transaction = COLONNADE_IN_TRANSACTION;
    bool ok = session_enter(session) && attempt(&job, apply_save);
    session->is_restoring = false;
    if (ok) {
        Error error;
        session_leave(session, true);
        bool is_derived = derive(&job, &error);
        ok = session_enter(session) && is_derived && attempt(&job, finish_load);
        if (!is_derived) session->error = error;
    }
    if (is_outermost) session->transaction = COLONNADE_IDLE;
    arena_fini(&arena);
    return session_leave(session, ok);
}
