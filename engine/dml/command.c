/* Binds and runs commands. Every statement, system and step of a routine passes through command_run. */
#include "engine/dml/private.h"

#include <string.h>

enum { GUARD_SEARCHES = 8, LARGE_BUFFERS = 1 << 20, LATELY = 100 /* statements */ };

static Action action_of(const CommandSpec *spec) {
    if (spec->form == FORM_LOAD || spec->form == FORM_RULES) return ACTION_WRITE;
    if (spec->form != FORM_STATEMENT) return ACTION_READ;
    switch (spec->statement->kind) {
    case AST_QUERY:
    case AST_CALL_PROCEDURE: return ACTION_READ; /* until binding finds a routine */
    case AST_INSERT:
    case AST_UPDATE:
    case AST_DELETE: return ACTION_WRITE;
    case AST_TRUNCATE: return ACTION_TRUNCATE;
    case AST_RUN_SCHEDULE: return ACTION_SCHEDULE;
    default: return ACTION_UTILITY;
    }
}

bool query_writes(const AstStatement *statement) { return statement->lock || with_part_count(statement); }

void command_init(Command *command, Session *session, const CommandSpec *spec) {
    Action action = action_of(spec);
    *command = (Command){.action = action, .spec = *spec};
    command->writes = action != ACTION_READ && action != ACTION_UTILITY && !inbox_is_target(spec->statement);
    command->writes |= action <= ACTION_WRITE && spec->statement && query_writes(spec->statement);
    arena_init(&command->arena, &session->memory);
    arena_init(&command->scratch, &session->memory);
}

void command_unbind(Command *command) {
    prepared_query_free(command->prepared);
    inputs_free(command->inputs);
    with_free(command->with);
    if (command->action == ACTION_UTILITY && command->inner) command_fini(command->inner);
    for (int i = 0; i < command->dependencies.count; i++) object_release(command->dependencies.items[i]);
    arena_fini(&command->arena);
    *command = (Command){.action = action_of(&command->spec),
                         .writes = command->writes,
                         .arena = command->arena,
                         .scratch = command->scratch,
                         .spec = command->spec};
}

void command_fini(Command *command) {
    command_unbind(command);
    arena_fini(&command->scratch);
}

/* Binding */

BindRequest bind_request(const Session *session, CatalogReader *reader, Arena *arena, const char *role,
                         AstSource source) {
    *reader = catalog_reader(session->catalog);
    return (BindRequest){.catalog = reader,
                         .arena = arena,
                         .source = source,
                         .role = role,
                         .path = session_search_path(session),
                         .interrupt = &session->interrupt};
}

const Object *find_relation(Session *session, Scope scope, AstSource source, AstPath path) {
    const Object *object =
        catalog_search(session->catalog, scope_path(session, scope), OBJECT_TABLE, path.schema, path.name);
    if (object) return object;
    Arena arena;
    CatalogReader reader;
    arena_init(&arena, &session->memory);
    BindRequest request = bind_request(session, &reader, &arena, scope.role, source);
    bind_missing_relation(&request, path, &session->error);
    error_rebase(&session->error, source);
    arena_fini(&arena);
    return NULL;
}

const Object *find_stored_table(Session *session, Scope scope, AstSource source, AstPath path) {
    const Object *object = find_relation(session, scope, source, path);
    if (!object || object_is_stored_table(object)) return object;
    error_set(&session->error, STATE_WRONG_OBJECT_TYPE, "\"%s\" is not a table that can be changed",
              path.name);
    error_point(&session->error, source, path.position);
    return NULL;
}

static Bound *bind_spec(Session *session, Command *command, const Value *variables) {
    static const Type boolean = {TYPE_BOOLEAN};
    const CommandSpec *spec = &command->spec;
    Error *error = &session->error;
    CatalogReader reader;
    BindRequest request = bind_request(session, &reader, &command->arena, spec->scope.role, spec->source);
    request.routine_name = spec->scope.routine_name;
    request.variable_count = spec->scope.variable_count;
    request.variables = spec->scope.variables;
    request.values = variables;
    request.path = scope_path(session, spec->scope);
    request.given = spec->given;
    const AstStatement *statement = spec->statement;
    if (!spec->whole && with_part_count(statement) && !(statement = with_bind(session, command, &request))) {
        if (error->position >= 0) error->position -= spec->source.start; /* as the binder counts */
        return NULL;
    }
    switch (spec->form) {
    case FORM_VALUES: return bind_expressions(&request, spec->exprs, spec->count, spec->types, error);
    case FORM_CONDITION: return bind_expressions(&request, spec->exprs, 1, &boolean, error);
    case FORM_LOAD: return bind_load(&request, &spec->table->table, spec->columns, spec->count, error);
    case FORM_RULES:
        return bind_table_rules(&request, &spec->table->table, spec->count ? spec->columns[0] : -1, error);
    default: return bind_statement_into(&request, statement, spec->types, spec->count, error);
    }
}

/* SELECT c becomes SELECT WHERE c, which needs no plan while a table that c depends on is empty. */
static const Query *as_filter(Command *command, const Query *query) {
    bool is_plain = query->kind == QUERY_SELECT && !query->sources.count && !query->conditions.count;
    if (!is_plain && query->kind != QUERY_VALUES) return query;
    Query *filter = ARENA_NEW(&command->arena, Query);
    if (!filter) return NULL;
    const Expr *condition = query->outputs.items[0];
    bool is_conjunction = condition->kind == EXPR_CALL && condition->op == OP_AND;
    filter->conditions = is_conjunction ? condition->arguments : query->outputs;
    command->is_filter = true;
    return filter;
}

/* A lock holds up every writer, so it is only for a role that could do so by an update. */
static bool may_lock(Session *session, const Command *command) {
    for (int i = 0; i < command->dependencies.count; i++) {
        const Object *object = command->dependencies.items[i];
        if (object_is_stored_table(object) && strcmp(object->named.schema, INBOX_SCHEMA) != 0 &&
            rights_allow(session->catalog, command->spec.scope.role, object, AST_MAY_UPDATE))
            return true;
    }
    return rights_require_superuser(session->catalog, command->spec.scope.role,
                                    "lock rows without the right to update them", &session->error);
}

static bool bind_and_prepare(Session *session, Command *command, const Value *variables) {
    Bound *bound = bind_spec(session, command, variables);
    if (!bound) return error_rebase(&session->error, command->spec.source);
    command->bound = bound;
    command->dependencies =
        (ObjectList){(const Object **)bound->dependencies.items, bound->dependencies.count};
    for (int i = 0; i < bound->dependencies.count; i++) object_hold(command->dependencies.items[i]);
    if (command->spec.statement && command->spec.statement->lock && !may_lock(session, command)) return false;
    if (command->with) with_note_reads(command->with, bound);
    command->is_fragile = command->with;
    const Query *query = bound->query;
    command->shape = (Shape){bound->column_count, bound->column_names, query->types.items};
    if (bound->routine) {
        command->action = ACTION_CALL;
        command->shape.types = bound->routine->result_count ? &bound->routine->results[0].type : NULL;
        if (!bound->routine->argument_count) return true;
    } else if (command->spec.form == FORM_CONDITION) {
        query = as_filter(command, query);
    }
    command->writes_derived = command->action == ACTION_WRITE && command->spec.form != FORM_RULES &&
                              bound->write.target->table->origin == ORIGIN_DERIVED;
    command->query = query;
    command->prepared = query ? prepared_query_new(session->workspace, query) : NULL;
    if (!command->prepared) return session_out_of_memory(session);
    return inputs_bind(session, command) && (command->action != ACTION_WRITE || write_bind(session, command));
}

static bool bind_action(Session *session, Command *command, const Value *variables) {
    switch (command->action) {
    case ACTION_TRUNCATE: return truncate_bind(session, command);
    case ACTION_SCHEDULE:
        if (!rights_require_superuser(session->catalog, command->spec.scope.role, "run a schedule",
                                      &session->error))
            return false;
        command->schedule = UPCALL(session, schedule_find)(session, command->spec.statement->path.name);
        return command->schedule;
    case ACTION_UTILITY: return UPCALL(session, utility_bind)(session, command);
    default: return bind_and_prepare(session, command, variables);
    }
}

/* Whether the binding survives a change of definitions: all that it uses is still there, and its rights
 * cannot have shrunk. */
static bool is_still_bound(const Session *session, const Command *command, bool is_superuser) {
    const Catalog *catalog = session->catalog;
    if (!command->catalog_version || command->action == ACTION_UTILITY || command->is_fragile) return false;
    if (command->rights_generation != catalog->rights_generation && !(is_superuser && command->is_superuser))
        return false;
    for (int i = 0; i < command->dependencies.count; i++)
        if (!catalog_holds_alike(catalog, command->dependencies.items[i])) return false;
    return true;
}

bool command_bind(Session *session, Command *command) { return command_bind_to(session, command, NULL); }

bool command_bind_to(Session *session, Command *command, const Value *variables) {
    if (command->catalog_version == session->catalog_version) return true;
    bool is_superuser = rights_is_superuser(session->catalog, command->spec.scope.role);
    SearchPath path = scope_path(session, command->spec.scope);
    bool may_be_shadowed = path.schemas || path.temporary;
    if (may_be_shadowed || !is_still_bound(session, command, is_superuser)) {
        command_unbind(command);
        if (!bind_action(session, command, variables)) {
            command_unbind(command);
            return false;
        }
    }
    if (command->action == ACTION_CALL) command->callee = NULL; /* a sweep may have freed it */
    command->catalog_version = session->catalog_version;
    command->is_superuser = is_superuser;
    command->is_fragile |= may_be_shadowed;
    command->rights_generation = session->catalog->rights_generation;
    return true;
}

bool command_depends_on(const Command *command, const Object *object) {
    for (int i = 0; i < command->dependencies.count; i++)
        if (command->dependencies.items[i] == object) return true;
    return with_depends_on(command->with, object);
}

void command_warm(Session *session, Command *command, PlanQueue *queue) {
    if (command->action == ACTION_UTILITY || !session_descend(session)) return;
    bool is_bound = command_bind(session, command);
    if (is_bound && command->prepared && !command->bound->inputs.count)
        plan_queue_add(queue, command->prepared);
    if (is_bound && command->action == ACTION_SCHEDULE)
        UPCALL(session, schedule_warm)(session, command->schedule, queue);
    if (is_bound && command->action == ACTION_CALL && !inbox_is_wait(command->bound->routine)) {
        command->callee = UPCALL(session, routine_find)(session, object_of(command->bound->routine),
                                                        command->spec.scope.role);
        if (command->callee) UPCALL(session, routine_warm)(session, command->callee, queue);
    }
    session_ascend(session);
}

/* Running */

/* Timing each stage of a query is dear, so it is left out for a role that could never see the times. */
static bool may_see_timings(const Session *session) {
    const Object *schema = catalog_find(session->catalog, OBJECT_SCHEMA, NULL, "catalog");
    return schema && rights_allow(session->catalog, session->role, schema, AST_MAY_USE);
}

/* Every system that has rows comes this way, so command_run has it inlined. */
__attribute__((always_inline)) static inline bool open_run(Session *session, Command *command,
                                                           const Value *variables, RunContext *context) {
    *context = (RunContext){session->snapshot, variables, NULL, &session->interrupt};
    context->random_state = &session->random_state;
    context->result_sink = command->sink;
    context->is_timed =
        session->is_timed && command->sink && command->action == ACTION_READ && may_see_timings(session);
    command->streamed = 0;
    if (command->writes_derived && session->is_writing &&
        !UPCALL(session, derived_note_write)(session, object_of(command->bound->write.target), false))
        return false;
    return !command->has_inputs || inputs_open(session, command, context);
}

bool command_open_run(Session *session, Command *command, const Value *variables, RunContext *context) {
    return open_run(session, command, variables, context);
}

void command_close_run(Command *command) {
    if (command->has_inputs) inputs_close(command->inputs);
}

static bool call(Session *session, Command *command, const Rows *arguments, Outcome *outcome) {
    if (!command->callee && inbox_is_wait(command->bound->routine)) {
        *outcome = (Outcome){0};
        return inbox_wait(session);
    }
    if (!command->callee)
        command->callee = UPCALL(session, routine_find)(session, object_of(command->bound->routine),
                                                        command->spec.scope.role);
    if (!command->callee) return false;
    *outcome = (Outcome){0};
    return UPCALL(session, routine_call)(session, command->callee, arguments, &command->scratch, outcome);
}

bool command_apply(Session *session, Command *command, const Rows *rows, Outcome *outcome) {
    if (command->action == ACTION_CALL) return call(session, command, rows, outcome);
    *outcome = (Outcome){rows, (int64_t)command->streamed + rows->count};
    return command->action == ACTION_READ || !rows->count || write_apply(session, command, outcome);
}

/* A role that may not write is refused before it can keep anyone waiting. */
static bool start_writing(Session *session, Command *command, const Value *variables) {
    bool is_owner = rights_is_superuser(session->catalog, command->spec.scope.role);
    if (!is_owner && !command_bind_to(session, command, variables)) return false;
    int64_t patience = session->settings.lock_timeout;
    if (command->spec.statement && command->spec.statement->lock == AST_LOCK_NOWAIT)
        session->settings.lock_timeout = 1;
    bool ok = session_start_writing(session);
    session->settings.lock_timeout = patience;
    return ok;
}

/* A query keeps its buffers, which pays only if it soon runs again. A large write that has not run lately,
 * such as one that loads a file, gives them back. */
static void shed_buffers(Session *session, Command *command) {
    bool is_frequent = command->last_shed && session->statement_count - command->last_shed < LATELY;
    command->last_shed = session->statement_count;
    PreparedQuery *fresh =
        is_frequent || command->shape.count ? NULL : prepared_query_new(session->workspace, command->query);
    if (!fresh) return;
    prepared_query_free(command->prepared);
    command->prepared = fresh;
}

/* Buffers only grow, so a query that runs for ever would hold on to those of its largest run. Where memory is
 * rationed, it starts afresh now and then. */
static void renew_buffers(const Session *session, Command *command) {
    enum { RUNS_A_PLAN = 1024 };
    if (session->memory.limit && ++command->read_count % RUNS_A_PLAN == 0)
        prepared_query_shed(command->prepared);
}

/* Whether a run that gives no rows has no other outcome, so that it may be left out. */
static bool may_be_skipped(const Command *command) {
    return !command->with &&
           (command->is_filter || (command->action == ACTION_WRITE && !command->shape.count));
}

static void note_verdict(const Session *session, Command *command) {
    if (!may_be_skipped(command) ||
        prepared_query_verdict(command->prepared, session->snapshot, &command->verdict))
        command->judged_at = snapshot_constant_version(session->snapshot);
}

/* Looks for a table that is empty now and that the query cannot do without. It is likely to be empty again.
 * Failing that, it looks for a sieve.
 */
static void choose_guard(const Session *session, Command *command) {
    command->guard_searches++;
    if (!may_be_skipped(command)) return;
    int empty = prepared_query_empty_table(command->prepared, session->snapshot);
    if (empty < 0) {
        command->sieve = sieve_find(command->query, session->snapshot);
    } else if (!command->has_guard) {
        command->guard = empty;
        command->has_guard = true;
    }
}

bool command_run(Session *session, Command *command, const Value *variables, Outcome *outcome) {
    if (command->writes && !session->is_writing && !start_writing(session, command, variables)) return false;
    if (command->catalog_version != session->catalog_version && !command_bind_to(session, command, variables))
        return false;
    if (command->prepared) {
        if (command->action == ACTION_WRITE) write_prepare(command);
        if (command->action == ACTION_READ) renew_buffers(session, command);
        size_t used = atomic_load_explicit(&session->memory.used, memory_order_relaxed);
        RunContext context;
        bool ok = open_run(session, command, variables, &context);
        const Rows *rows = ok ? prepared_query_run(command->prepared, &context, &session->error) : NULL;
        ok = rows && command_apply(session, command, rows, outcome);
        command_close_run(command);
        if (ok && command->guard_searches < GUARD_SEARCHES && !command->sieve.is_set && !outcome->count)
            choose_guard(session, command);
        if (ok && command->judged_at != snapshot_constant_version(session->snapshot))
            note_verdict(session, command);
        if (command->action == ACTION_WRITE &&
            atomic_load_explicit(&session->memory.used, memory_order_relaxed) > used + LARGE_BUFFERS)
            shed_buffers(session, command);
        return ok;
    }
    if (command->action == ACTION_CALL) return call(session, command, NULL, outcome);
    *outcome = (Outcome){0};
    if (command->action == ACTION_TRUNCATE) return truncate_run(session, command, outcome);
    if (command->action == ACTION_SCHEDULE) return UPCALL(session, schedule_run)(session, command->schedule);
    arena_reset(&command->scratch);
    return UPCALL(session, utility_run)(session, command, variables, outcome);
}

bool command_test(Session *session, Command *command, const Value *variables, bool *is_true) {
    Verdict verdict = command->verdict;
    if (verdict.kind != VERDICT_OPEN && command->catalog_version == session->catalog_version &&
        command->judged_at == snapshot_constant_version(session->snapshot)) {
        *is_true = verdict.kind == VERDICT_ROW_IF_FILLED
                       ? session->snapshot->tables[verdict.table_id]->rows.count > 0
                       : verdict.kind == VERDICT_ROW;
        return true;
    }
    Outcome outcome;
    if (!command_run(session, command, variables, &outcome)) return false;
    *is_true = outcome.count > 0;
    if (command->is_filter || !*is_true) return true;
    if (command->shape.types[0].kind != TYPE_BOOLEAN)
        return error_set(&session->error, STATE_DATATYPE_MISMATCH, "a condition must be boolean, not %s",
                         type_name(command->shape.types[0]));
    Value value = vector_get(outcome.rows->columns[0], PHYSICAL_I32, 0);
    *is_true = !value.is_null && value.integer;
    return true;
}

bool command_load(Session *session, const CommandSpec *spec, const Rows *rows) {
    Command command;
    Outcome outcome;
    command_init(&command, session, spec);
    bool ok = command_bind(session, &command);
    if (ok && rows) inputs_give(command.inputs, rows);
    ok = ok && command_run(session, &command, NULL, &outcome);
    command_fini(&command);
    return ok;
}
