/* The binder's entry points. Each runs one job as an attempt. */
#include "query/bind/clauses.h"

#include <assert.h>
#include <string.h>

/* The arguments of an entry point. */
typedef struct Job {
    void (*run)(Binder *b, const struct Job *job);
    const AstStatement *statement;
    AstExpr *const *exprs;
    const Type *types;
    const int *columns;
    int count;
    const CatalogTable *table;
    const CatalogObject *object;
    const AstType *ast_type;
    Type *type;
    AstPath path;
} Job;

static void add_variables(Binder *b) {
    const BindRequest *request = b->request;
    b->is_untyped = NEW_ARRAY(&b->scratch, bool, request->variable_count);
    for (int i = 0; i < request->variable_count; i++) {
        b->is_untyped[i] = request->variables[i].is_untyped;
        Type type = b->is_untyped[i] ? TYPE(TEXT) : request->variables[i].type;
        APPEND(&b->attempt, b->bound->parameters,
               (Parameter){.kind = PARAMETER_VARIABLE, .type = type, .is_unused = b->is_untyped[i]});
    }
}

/* A parameter that was taken for text before another use gave it a type becomes that type's text. */
static void reconcile_parameters(Binder *b) {
    for (int i = 0; i < b->untyped_parameters.count; i++) {
        Expr *stale = b->untyped_parameters.items[i];
        *stale = *cast_try(b, make_parameter(b, stale->number), TYPE(TEXT), CAST_EXPLICIT);
    }
}

static void bind_job(Binder *b, void *context) {
    const Job *job = context;
    b->bound = NEW(&b->attempt, Bound);
    add_variables(b);
    job->run(b, job);
    reconcile_parameters(b);
    assert(b->nesting == 0 && b->expansion_depth == 0 && !b->body->caller && !b->trial);
}

static Bound *run_job(const BindRequest *request, Job job, Error *error) {
    Arena scratch;
    arena_init(&scratch, request->arena->memory);
    Body statement = {.source = request->source, .role = request->role, .path = request->path};
    Binder binder = {
        {request->arena, error}, {&scratch, error}, request, request->catalog, .body = &statement};
    bool is_bound = binder_try(&binder, bind_job, &job);
    arena_fini(&scratch);
    return is_bound ? binder.bound : NULL;
}

static void set_result(Binder *b, NamedQuery named) {
    b->bound->query = named.query;
    b->bound->column_count = named.count;
    b->bound->column_names = NEW_ARRAY(&b->attempt, const char *, named.count);
    for (int i = 0; i < named.count; i++)
        b->bound->column_names[i] = attempt_string(&b->attempt, named.names[i]);
}

static Query *single_row(Binder *b, Expr **values, int count) {
    ExprList cells = {0};
    for (int i = 0; i < count; i++) APPEND(&b->attempt, cells, values[i]);
    return make_values(b, cells, count);
}

/* The engine runs the routine; the query only gives it its arguments. */
static void set_routine(Binder *b, const CatalogRoutine *routine, const Call *call, const char *name) {
    Query *arguments = single_row(b, routine_arguments(b, routine, call), routine->argument_count);
    set_result(b, (NamedQuery){arguments, &name, routine->kind == ROUTINE_PROCEDURAL});
    b->bound->routine = routine;
}

static bool bind_procedural_call(Binder *b, const AstExpr *ast, const char *alias) {
    if (ast->kind != AST_CALL || ast->over || ast->is_star || ast->is_distinct || ast->filter ||
        ast->order.count)
        return false;
    const CatalogRoutine *routine = (const CatalogRoutine *)binder_find(b, CATALOG_ROUTINE, ast->function);
    while (routine && routine->kind != ROUTINE_PROCEDURAL) routine = routine->next_overload;
    if (!routine) return false;
    Call call = {ast->function, bind_exprs(b, NULL, ast->arguments), ast->arguments.count};
    routine = routine_choose(b, &call);
    if (!routine || routine->kind != ROUTINE_PROCEDURAL) return false;
    set_routine(b, routine, &call, alias ? alias : ast->function.name);
    return true;
}

static void bind_procedure_call(Binder *b, const AstExpr *ast) {
    Call call = {ast->function, bind_exprs(b, NULL, ast->arguments), ast->arguments.count};
    const CatalogRoutine *routine = routine_choose(b, &call);
    if (!routine) call_missing(b, &call, "procedure");
    if (routine->kind != ROUTINE_PROCEDURE) {
        binder_hint(b, "To call a function, use SELECT.");
        binder_fail(b, ast->position, STATE_WRONG_OBJECT_TYPE, "%s is not a procedure", ast->function.name);
    }
    set_routine(b, routine, &call, NULL);
}

/* SELECT f(...) or SELECT * FROM f(...), and nothing more. */
static bool bind_lone_call(Binder *b, const AstQuery *ast) {
    if (ast->kind != AST_SELECT || ast->items.count != 1 || ast->from.count > 1 || ast->with.ctes.count ||
        ast->where || ast->group.count || ast->having || ast->qualify || ast->order.count || ast->limit ||
        ast->offset)
        return false;
    const AstItem *item = &ast->items.items[0];
    if (!ast->from.count) return bind_procedural_call(b, item->expr, item->alias.text);
    const AstFrom *from = ast->from.items[0];
    if (from->kind != AST_FROM_FUNCTION || from->has_ordinality || item->expr->kind != AST_STAR) return false;
    AstExpr call = {.kind = AST_CALL, .position = from->position, .arguments = from->arguments};
    call.function = from->path;
    return bind_procedural_call(b, &call, from->alias.text);
}

/* Another role's view is computed apart, so that no expression of the reader's meets a row that it hides. A
 * statement that only picks its columns has no such expression, and is spared the copy of all its rows. */
static NamedQuery unfence(Binder *b, NamedQuery named) {
    const Query *query = named.query;
    bool only_picks = b->fenced && query->kind == QUERY_SELECT && query->sources.count == 1 &&
                      query->sources.items[0]->query == b->fenced && !query->conditions.count &&
                      !query->order.count && !query->limit && !query->offset;
    for (int i = 0; only_picks && i < query->outputs.count; i++)
        only_picks = query->outputs.items[i]->kind == EXPR_COLUMN;
    if (only_picks) b->fenced->is_materialized = false;
    return named;
}

static void run_statement(Binder *b, const Job *job) {
    const AstStatement *statement = job->statement;
    switch (statement->kind) {
    case AST_QUERY:
        if (!bind_lone_call(b, statement->query))
            set_result(b, unfence(b, bind_subquery(b, NULL, statement->query)));
        break;
    case AST_INSERT: bind_insert(b, &statement->write); break;
    case AST_UPDATE:
    case AST_DELETE: bind_change(b, &statement->write, statement->kind == AST_DELETE); break;
    case AST_CALL_PROCEDURE: bind_procedure_call(b, statement->expr); break;
    default:
        binder_fail(b, statement->position, STATE_FEATURE_NOT_SUPPORTED,
                    "only a query, a write or CALL is allowed here");
    }
    Bound *bound = b->bound;
    if (!job->types || bound->routine) return;
    if (bound->column_count < job->count)
        binder_fail(b, statement->position, STATE_SYNTAX_ERROR,
                    "INTO has more variables than the statement has columns");
    NamedQuery named = {(Query *)bound->query, bound->column_names, bound->column_count};
    bound->query = convert_columns(b, named, job->types, named.names, job->count, statement->position);
}

Bound *bind_statement(const BindRequest *request, const AstStatement *statement, Error *error) {
    return bind_statement_into(request, statement, NULL, 0, error);
}

Bound *bind_statement_into(const BindRequest *request, const AstStatement *statement, const Type *types,
                           int count, Error *error) {
    return run_job(request, (Job){run_statement, .statement = statement, .types = types, .count = count},
                   error);
}

static void run_expressions(Binder *b, const Job *job) {
    if (job->count == 1 && bind_procedural_call(b, job->exprs[0], NULL)) return;
    Expr **values = bind_exprs(b, NULL, (AstExprList){(AstExpr **)job->exprs, job->count});
    const char **names = NEW_ARRAY(&b->scratch, const char *, job->count);
    for (int i = 0; i < job->count; i++) {
        names[i] = default_column_name(job->exprs[i]);
        if (!job->types) continue;
        Expr *cast = cast_try(b, values[i], job->types[i], CAST_ASSIGNMENT);
        if (!cast)
            binder_fail(b, job->exprs[i]->position, STATE_DATATYPE_MISMATCH,
                        "expression must be type %s, not type %s", type_name(job->types[i]),
                        shown_type(values[i]));
        values[i] = cast;
    }
    set_result(b, (NamedQuery){single_row(b, values, job->count), names, job->count});
}

Bound *bind_expressions(const BindRequest *request, AstExpr *const *exprs, int count, const Type *types,
                        Error *error) {
    return run_job(request, (Job){run_expressions, .exprs = exprs, .types = types, .count = count}, error);
}

static void run_load(Binder *b, const Job *job) { bind_bulk_insert(b, job->table, job->columns, job->count); }

Bound *bind_load(const BindRequest *request, const CatalogTable *table, const int *columns, int count,
                 Error *error) {
    return run_job(request, (Job){run_load, .table = table, .columns = columns, .count = count}, error);
}

static void run_rules(Binder *b, const Job *job) {
    b->defined = &job->table->object;
    bind_rules(b, job->table, job->columns[0]);
}

Bound *bind_table_rules(const BindRequest *request, const CatalogTable *table, int column, Error *error) {
    return run_job(request, (Job){run_rules, .table = table, .columns = &column}, error);
}

static void define_view(Binder *b, const CatalogView *view) {
    NamedQuery named = expand_view(b, view, -1);
    for (int i = 0; i < named.count; i++)
        for (int j = 0; j < i; j++)
            if (!strcmp(named.names[i], named.names[j]))
                binder_fail(b, -1, STATE_DUPLICATE_COLUMN, "column \"%s\" specified more than once",
                            named.names[i]);
    set_result(b, named);
}

/* The body is bound with a parameter for each argument. */
static void define_routine(Binder *b, const CatalogRoutine *routine) {
    Expr **arguments = NEW_ARRAY(&b->scratch, Expr *, routine->argument_count);
    Call call = {{.name = routine->object.name, .position = -1}, arguments, 0};
    for (int i = 0; i < routine->argument_count; i++) {
        APPEND(&b->attempt, b->bound->parameters, (Parameter){.type = routine->arguments[i].type});
        arguments[i] = make_parameter(b, b->bound->parameters.count - 1);
        if (!routine->arguments[i].default_value.expr) call.count = i + 1;
    }
    routine_arguments(b, routine, &call);
    if (routine->kind == ROUTINE_TABLE) set_result(b, expand_table(b, routine, arguments, -1));
    if (routine->kind != ROUTINE_SCALAR) return;
    Expr *value = expand_scalar(b, routine, arguments, -1);
    set_result(b, (NamedQuery){single_row(b, &value, 1), &call.path.name, 1});
}

static void run_definition(Binder *b, const Job *job) {
    b->defined = job->object;
    if (job->object->kind == CATALOG_VIEW)
        define_view(b, (const CatalogView *)job->object);
    else
        define_routine(b, (const CatalogRoutine *)job->object);
}

Bound *bind_definition(const BindRequest *request, const CatalogObject *object, Error *error) {
    return run_job(request, (Job){run_definition, .object = object}, error);
}

static void run_type(Binder *b, const Job *job) { *job->type = resolve_type(b, job->ast_type); }

bool bind_type(const BindRequest *request, const AstType *ast, Type *type, Error *error) {
    return run_job(request, (Job){run_type, .ast_type = ast, .type = type}, error);
}

static void run_missing(Binder *b, const Job *job) { binder_missing(b, CATALOG_TABLE, job->path); }

bool bind_missing_relation(const BindRequest *request, AstPath path, Error *error) {
    return run_job(request, (Job){run_missing, .path = path}, error);
}
