/* Expands SQL functions and views where they are used. A scalar function is expanded once for each set of
 * arguments, and a shared view once for the statement. */
#include "query/bind/clauses.h"

#include <string.h>

static int call_cost(const CatalogRoutine *routine, const Call *call) {
    if (call->count > routine->argument_count) return CAST_IMPOSSIBLE;
    int cost = 0;
    for (int i = 0; i < routine->argument_count && cost < CAST_IMPOSSIBLE; i++) {
        const CatalogField *field = &routine->arguments[i];
        cost += i < call->count             ? cast_cost(call->arguments[i], field->type)
                : field->default_value.expr ? 1
                                            : CAST_IMPOSSIBLE;
    }
    return cost;
}

static bool replaces(const CatalogObject *object, const CatalogRoutine *old) {
    if (!object || object->kind != CATALOG_ROUTINE) return false;
    const CatalogRoutine *routine = (const CatalogRoutine *)object;
    if (strcmp(object->name, old->object.name) || strcmp(object->schema, old->object.schema) ||
        routine->argument_count != old->argument_count)
        return false;
    for (int i = 0; i < old->argument_count; i++)
        if (!type_equals(routine->arguments[i].type, old->arguments[i].type)) return false;
    return true;
}

const CatalogRoutine *routine_choose(Binder *b, const Call *call) {
    const CatalogRoutine *best = NULL;
    int least = CAST_IMPOSSIBLE;
    const CatalogRoutine *routine = (const CatalogRoutine *)binder_find(b, CATALOG_ROUTINE, call->path);
    for (; routine; routine = routine->next_overload) {
        const CatalogRoutine *current =
            replaces(b->defined, routine) ? (const CatalogRoutine *)b->defined : routine;
        int cost = call_cost(current, call);
        if (cost < least) best = current, least = cost;
    }
    return best && is_builtin_path(call->path) && builtin_cost(call) <= least ? NULL : best;
}

Expr **routine_arguments(Binder *b, const CatalogRoutine *routine, const Call *call) {
    int position = call->path.position;
    binder_use(b, &routine->object, AST_MAY_EXECUTE, position);
    Expr **arguments = NEW_ARRAY(&b->scratch, Expr *, routine->argument_count);
    for (int i = 0; i < call->count; i++)
        arguments[i] =
            cast_argument(b, call->arguments[i], routine->arguments[i].type, call->path.name, position);
    for (int i = call->count; i < routine->argument_count; i++) {
        const CatalogField *field = &routine->arguments[i];
        const AstExpr *ast = field->default_value.expr;
        Body body = {
            .object = &routine->object, .source = field->default_value.source, .role = b->body->role};
        binder_enter(b, &body, position);
        arguments[i] = cast_assigned(b, bind_expr(b, NULL, ast), field->type,
                                     field->name ? field->name : "argument", ast->position);
        binder_leave(b);
    }
    return arguments;
}

typedef struct Expansion {
    const CatalogObject *object;
    const char *role, *definer;
    Expr **arguments;
    int argument_count;
    Expr *expr;
    NamedQuery named;
} Expansion;

static bool same_expansion(const void *item, const void *key) {
    const Expansion *a = item, *b = key;
    if (a->object != b->object || a->role != b->role || a->definer != b->definer) return false;
    for (int i = 0; i < a->argument_count; i++)
        if (a->arguments[i] != b->arguments[i]) return false;
    return true;
}

/* The record of expanding the body that was just entered. Its results are NULL the first time. */
static Expansion *expansion_of(Binder *b, int argument_count) {
    const Body *body = b->body;
    Expansion key = {body->object, body->role, body->definer, body->arguments, argument_count};
    uint64_t hash = hash_fold(0, (uintptr_t)body->object);
    for (int i = 0; i < argument_count; i++) hash = hash_fold(hash, (uintptr_t)body->arguments[i]);
    MemoEntry *entry = memo_entry(b, &b->expansions, hash, same_expansion, &key);
    if (!entry->item) entry->item = memcpy(NEW(&b->scratch, Expansion), &key, sizeof key);
    return entry->item;
}

static void enter_routine(Binder *b, Body *body, const CatalogRoutine *routine, Expr **arguments,
                          int position) {
    *body = (Body){.object = &routine->object, .source = routine->source, .role = b->body->role};
    body->arguments = arguments;
    if (routine->is_security_definer) body->role = body->definer = routine->object.owner;
    binder_enter(b, body, position);
}

/* What a STRICT function needs to be true of its arguments. */
static ExprList strictness(Binder *b, const CatalogRoutine *routine, Expr **arguments) {
    ExprList tests = {0};
    for (int i = 0; routine->is_strict && i < routine->argument_count; i++)
        APPEND(&b->attempt, tests, make_unary(b, OP_NOT, make_unary(b, OP_IS_NULL, arguments[i])));
    return tests;
}

static NamedQuery bind_result(Binder *b, const CatalogRoutine *routine) {
    NamedQuery named = {0};
    int position = routine->query ? routine->query->position : routine->expr->position;
    if (routine->query) {
        named = bind_subquery(b, NULL, routine->query);
    } else {
        named = (NamedQuery){.query = make_query(b, QUERY_SELECT), .count = 1};
        APPEND(&b->attempt, named.query->outputs, bind_expr(b, NULL, routine->expr));
        finish_query(b, named.query);
    }
    if (named.count != routine->result_count)
        binder_fail(b, position, STATE_INVALID_FUNCTION_DEFINITION,
                    "function %s is declared to return %d column%s, but returns %d", routine->object.name,
                    routine->result_count, routine->result_count == 1 ? "" : "s", named.count);
    Type *types = NEW_ARRAY(&b->scratch, Type, named.count);
    named.names = NEW_ARRAY(&b->scratch, const char *, named.count);
    for (int i = 0; i < named.count; i++) {
        types[i] = routine->results[i].type;
        named.names[i] = routine->results[i].name ? routine->results[i].name : routine->object.name;
    }
    named.query = convert_columns(b, named, types, named.names, named.count, position);
    return named;
}

/* A function whose body is a query gives that query's first row. */
static Expr *first_value(Binder *b, Query *query) {
    if (query->kind == QUERY_SELECT && !query->sources.count && !query->conditions.count)
        return query->outputs.items[0];
    if (query->kind != QUERY_SELECT && query->kind != QUERY_SORT) query = make_projection(b, query, 1);
    Expr *one = make_integer(b, TYPE(BIGINT), 1);
    query->kind = QUERY_SORT;
    query->limit = query->limit && query->limit != one ? make_binary(b, OP_LEAST, query->limit, one) : one;
    return make_subquery(b, EXPR_SCALAR, finish_query(b, query));
}

Expr **stand_ins_for(Binder *b, Expr **values, int count) {
    Expr **stand_ins = NEW_ARRAY(&b->scratch, Expr *, count);
    for (int i = 0; i < count; i++)
        stand_ins[i] = is_volatile(values[i]) ? make_stand_in(b, values[i]) : values[i];
    return stand_ins;
}

Expr *within_lets(Binder *b, Expr **stand_ins, Expr **values, int count, Expr *body) {
    for (int i = 0; i < count; i++) body = make_let(b, stand_ins[i], values[i], body);
    return body;
}

static bool give_true(const FunctionCall *call, Value *result) {
    (void)call;
    *result = (Value){.integer = true};
    return true;
}

/* What must be true before a function's body runs. With another role's rights, that takes in computing the
 * arguments: one that failed only where the body used it would tell the caller about the rows inside. */
static ExprList preconditions(Binder *b, const CatalogRoutine *routine, Expr **arguments) {
    static const Function computed = {"computed", 1, {TYPE_BOOLEAN}, TYPE_BOOLEAN, give_true};
    ExprList tests = {0};
    for (int i = 0; i < routine->argument_count; i++) {
        Expr *argument = arguments[i];
        if (body_changes_rights(b->body) && argument->kind > EXPR_PARAMETER)
            APPEND(&b->attempt, tests,
                   make_binary(b, OP_COALESCE, make_function(b, &computed, TYPE(BOOLEAN), &argument),
                               make_boolean(b, true)));
    }
    ExprList strict = strictness(b, routine, arguments);
    for (int i = 0; i < strict.count; i++) APPEND(&b->attempt, tests, strict.items[i]);
    return tests;
}

Expr *expand_scalar(Binder *b, const CatalogRoutine *routine, Expr **values, int position) {
    Body body;
    Expr **arguments = stand_ins_for(b, values, routine->argument_count);
    enter_routine(b, &body, routine, arguments, position);
    Expansion *expansion = expansion_of(b, routine->argument_count);
    if (!expansion->expr || is_volatile(expansion->expr)) {
        Type type = routine->results[0].type;
        Expr *value = routine->query ? first_value(b, bind_result(b, routine).query)
                                     : cast_assigned(b, bind_expr(b, NULL, routine->expr), type,
                                                     routine->object.name, routine->expr->position);
        value = value_for_each_call(b, value);
        ExprList tests = preconditions(b, routine, arguments);
        expansion->expr =
            tests.count ? make_if(b, make_junction(b, OP_AND, tests), value, make_null(b, type)) : value;
    }
    binder_leave(b);
    return within_lets(b, arguments, values, routine->argument_count, expansion->expr);
}

/* Moves the volatile arguments into a source of one row, and returns that; or NULL if there are none. */
static Source *pin_arguments(Binder *b, Expr **arguments, int count) {
    Source *row = NULL;
    for (int i = 0; i < count; i++) {
        if (!is_volatile(arguments[i])) continue;
        if (!row) row = make_source(b, (Source){.kind = SOURCE_QUERY, .query = make_query(b, QUERY_SELECT)});
        arguments[i] = make_column(b, row, output_number(b, row->query, arguments[i]), arguments[i]->type);
    }
    if (row) finish_query(b, row->query);
    return row;
}

/* Rows that are read with another role's rights are finished before the reader's expressions see them, here
 * and in a view. Errors in those could otherwise reveal rows that were to be left out. */
NamedQuery expand_table(Binder *b, const CatalogRoutine *routine, Expr **arguments, int position) {
    Body body;
    Source *pinned = pin_arguments(b, arguments, routine->argument_count);
    enter_routine(b, &body, routine, arguments, position);
    NamedQuery named = bind_result(b, routine);
    named.query->name = routine->object.name;
    named.query = rows_for_each_call(b, named.query, arguments, routine->argument_count);
    ExprList tests = preconditions(b, routine, arguments);
    if (tests.count || pinned) {
        named.query->is_materialized = pinned; /* merged, its tables could be joined before the arguments */
        named.query = make_projection(b, named.query, named.count);
        named.query->conditions = tests;
        if (pinned) APPEND(&b->attempt, named.query->sources, pinned);
        finish_query(b, named.query);
    }
    named.query->is_materialized = body_changes_rights(&body);
    binder_leave(b);
    return named;
}

NamedQuery expand_view(Binder *b, const CatalogView *view, int position) {
    Body body = {.object = &view->object, .source = view->definition.source, .role = view->object.owner};
    binder_enter(b, &body, position);
    NamedQuery own = {0}, *named = view->is_shared ? &expansion_of(b, 0)->named : &own;
    if (!named->query) {
        *named = rename_columns(b, bind_subquery(b, NULL, view->definition.query), view->definition.columns,
                                view->object.name);
        named->query->name = view->object.name;
        named->query->is_materialized = view->is_shared || body_changes_rights(&body);
        if (view->is_shared) query_set_stable(named->query);
        if (named->query->is_materialized && !view->is_shared) b->fenced = named->query;
    }
    binder_leave(b);
    return *named;
}
