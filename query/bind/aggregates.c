/* Aggregate functions, written in terms of the few that the executor has. */
#include "query/bind/clauses.h"
#include "query/functions/array.h"
#include "query/functions/numeric.h"

#include <string.h>

typedef enum Recipe {
    RECIPE_COUNT,
    RECIPE_SUM,
    RECIPE_AVERAGE,
    RECIPE_ANY_TYPE, /* this and the next two give their argument's type */
    RECIPE_BOOLEAN,
    RECIPE_INTEGER,
    RECIPE_STRING,
    RECIPE_ARRAY,
    RECIPE_VARIANCE,
    RECIPE_DEVIATION,
    RECIPE_CORRELATION,
    RECIPE_PERCENTILE,
} Recipe;

typedef struct AggregateName {
    const char *name;
    int argument_count;
    Recipe recipe;
    AggregateKind kind;
    bool is_of_sample;
} AggregateName;

static const AggregateName names[] = {
    {"count", 1, RECIPE_COUNT, AGGREGATE_COUNT},
    {"sum", 1, RECIPE_SUM, AGGREGATE_SUM},
    {"avg", 1, RECIPE_AVERAGE},
    {"min", 1, RECIPE_ANY_TYPE, AGGREGATE_MIN},
    {"max", 1, RECIPE_ANY_TYPE, AGGREGATE_MAX},
    {"any_value", 1, RECIPE_ANY_TYPE, AGGREGATE_ANY},
    {"arg_min", 2, RECIPE_ANY_TYPE, AGGREGATE_ARG_MIN},
    {"arg_max", 2, RECIPE_ANY_TYPE, AGGREGATE_ARG_MAX},
    {"bool_and", 1, RECIPE_BOOLEAN, AGGREGATE_MIN},
    {"every", 1, RECIPE_BOOLEAN, AGGREGATE_MIN},
    {"bool_or", 1, RECIPE_BOOLEAN, AGGREGATE_MAX},
    {"bit_and", 1, RECIPE_INTEGER, AGGREGATE_BIT_AND},
    {"bit_or", 1, RECIPE_INTEGER, AGGREGATE_BIT_OR},
    {"bit_xor", 1, RECIPE_INTEGER, AGGREGATE_BIT_XOR},
    {"string_agg", 2, RECIPE_STRING, AGGREGATE_STRING},
    {"array_agg", 1, RECIPE_ARRAY},
    {"var_pop", 1, RECIPE_VARIANCE},
    {"var_samp", 1, RECIPE_VARIANCE, .is_of_sample = true},
    {"variance", 1, RECIPE_VARIANCE, .is_of_sample = true},
    {"stddev_pop", 1, RECIPE_DEVIATION},
    {"stddev_samp", 1, RECIPE_DEVIATION, .is_of_sample = true},
    {"stddev", 1, RECIPE_DEVIATION, .is_of_sample = true},
    {"corr", 2, RECIPE_CORRELATION},
    {"percentile_cont", 1, RECIPE_PERCENTILE},
};
enum { NAME_COUNT = sizeof names / sizeof *names };

static const AggregateName *find_name(AstPath path) {
    for (int i = 0; i < NAME_COUNT; i++)
        if (names[i].name[0] == path.name[0] && !strcmp(names[i].name, path.name))
            return is_builtin_path(path) ? &names[i] : NULL;
    return NULL;
}

bool is_aggregate_call(const AstExpr *ast) { return ast->kind == AST_CALL && find_name(ast->function); }

void offer_aggregates(Suggestion *suggestion) {
    for (int i = 0; i < NAME_COUNT; i++) suggestion_add(suggestion, NULL, names[i].name);
}

Ordering ordering_of(const AstOrder *ast, Expr *expr) {
    bool nulls_first = ast->nulls == AST_NULLS_DEFAULT ? ast->descending : ast->nulls == AST_NULLS_FIRST;
    return (Ordering){expr, ast->descending, nulls_first};
}

OrderingList bind_ordering(Binder *b, const Scope *scope, AstOrderList ast) {
    OrderingList order = {0};
    for (int i = 0; i < ast.count; i++) {
        binder_limit(b, ast.items[i].expr->position, i + 1, BIND_MAX_ITEMS, "sort keys");
        Expr *key = cast_settle(b, bind_expr(b, scope, ast.items[i].expr));
        APPEND(&b->attempt, order, ordering_of(&ast.items[i], key));
    }
    return order;
}

/* One call as written, which may need several basic aggregates. */
typedef struct Folding {
    Select *select;
    const Window *window;
    Aggregate model;
    bool is_as_in_0_1;
} Folding;

static Expr *fold(Binder *b, const Folding *folding, AggregateKind kind, Type type, Expr *argument) {
    Aggregate aggregate = folding->model;
    aggregate.kind = kind;
    aggregate.type = type;
    aggregate.argument = argument;
    if (kind == AGGREGATE_MIN || kind == AGGREGATE_MAX) aggregate.is_distinct = false;
    if (!folding->window) return select_aggregate(b, folding->select, aggregate);
    Window window = *folding->window;
    window.call = aggregate;
    return select_window(b, folding->select, window);
}

static Expr *as_double(Binder *b, Expr *number) { return cast_try(b, number, TYPE(DOUBLE), CAST_IMPLICIT); }
static Expr *as_numeric(Binder *b, Expr *number) { return cast_try(b, number, TYPE(NUMERIC), CAST_IMPLICIT); }
static Expr *bigint(Binder *b, int64_t integer) { return make_integer(b, TYPE(BIGINT), integer); }
static Expr *operate(Binder *b, Expr *left, AstOperator op, Expr *right) {
    return apply_operator(b, op, left, right, -1);
}
static Expr *root_of(Binder *b, Expr *number) {
    return call_builtin(b, &(Call){{.name = "sqrt"}, &number, 1});
}

static Expr *fold_count(Binder *b, const Folding *folding, Expr *value) {
    return fold(b, folding, AGGREGATE_COUNT, TYPE(BIGINT), value);
}

/* A sum of BIGINTs is a NUMERIC. Should 64 bits not do for it, their halves are summed apart. */
static Expr *fold_sum(Binder *b, const Folding *folding, Expr *number) {
    Type type = is_float_type(number->type)     ? TYPE(DOUBLE)
                : is_integer_type(number->type) ? TYPE(BIGINT)
                                                : number->type;
    Expr *sum = fold(b, folding, AGGREGATE_SUM, type, number);
    if (number->type.kind != TYPE_BIGINT) return sum;
    Folding halves = *folding;
    if (halves.model.is_distinct && !halves.model.second) halves.model.second = number;
    Expr *high = fold(b, &halves, AGGREGATE_SUM, type, operate(b, number, AST_SHIFT_RIGHT, bigint(b, 32)));
    Expr *low = fold(b, &halves, AGGREGATE_SUM, type, operate(b, number, AST_BIT_AND, bigint(b, UINT32_MAX)));
    Expr *wide =
        operate(b, operate(b, as_numeric(b, high), AST_MULTIPLY, bigint(b, (int64_t)1 << 32)), AST_ADD, low);
    return make_binary(b, OP_HOPE, as_numeric(b, sum), wide);
}

static Expr *fold_average(Binder *b, const Folding *folding, Expr *number) {
    Expr *sum = fold_sum(b, folding, number);
    bool is_float = is_float_type(sum->type) || folding->is_as_in_0_1;
    return operate(b, is_float ? as_double(b, sum) : as_numeric(b, sum), AST_DIVIDE,
                   fold_count(b, folding, number));
}

static Expr *fold_squares(Binder *b, const Folding *folding, Expr *number) {
    return fold(b, folding, AGGREGATE_SQUARES, TYPE(DOUBLE), number);
}

/* Of exact numbers it is (n * sum(x * x) - sum(x) ^ 2) / (n * freedom), in which nothing is rounded away. */
static Expr *fold_variance(Binder *b, Folding *folding, Expr *x, const AggregateName *name) {
    Expr *count = fold_count(b, folding, x), *result;
    Expr *freedom = operate(b, count, AST_SUBTRACT, bigint(b, name->is_of_sample));
    if (is_float_type(x->type) || folding->is_as_in_0_1) {
        x = x->type.kind == TYPE_NUMERIC ? as_double(b, x) : x;
        result = operate(b, fold_squares(b, folding, x), AST_DIVIDE, freedom);
        if (name->recipe == RECIPE_DEVIATION) result = root_of(b, result);
    } else {
        Expr *sum = as_numeric(b, fold_sum(b, folding, x));
        Expr *wider =
            cast_try(b, x, x->type.kind < TYPE_BIGINT ? TYPE(BIGINT) : TYPE(NUMERIC), CAST_IMPLICIT);
        if (folding->model.is_distinct) folding->model.second = x;
        Expr *squares = fold_sum(b, folding, operate(b, wider, AST_MULTIPLY, wider));
        Expr *arguments[] = {operate(b, operate(b, count, AST_MULTIPLY, squares), AST_SUBTRACT,
                                     operate(b, sum, AST_MULTIPLY, sum)),
                             operate(b, as_numeric(b, count), AST_MULTIPLY, freedom),
                             make_boolean(b, name->recipe == RECIPE_DEVIATION)};
        result = make_function(b, &numeric_variance_function, TYPE(NUMERIC), arguments);
    }
    return make_if(b, operate(b, freedom, AST_GREATER, bigint(b, 0)), result, make_null(b, result->type));
}

static Expr *fold_joined(Binder *b, Folding *folding, Expr *pieces) {
    folding->model.second = make_constant(b, TYPE(BYTEA), (Value){0});
    return fold(b, folding, AGGREGATE_STRING, TYPE(BYTEA), pieces);
}

/* It joins a piece of y and one of x for each row that has both. */
static Expr *fold_correlation(Binder *b, Folding *folding, const Call *call) {
    Expr *y = as_double(b, call->arguments[0]), *x = as_double(b, call->arguments[1]);
    if (!x || !y) return NULL;
    Expr *pair = call_builtin(b, &(Call){{.name = "||"},
                                         (Expr *[]){make_function(b, &array_piece_function, TYPE(BYTEA), &y),
                                                    make_function(b, &array_piece_function, TYPE(BYTEA), &x)},
                                         2});
    pair = fold_joined(b, folding, pair);
    return make_function(b, &array_correlation_function, TYPE(DOUBLE), &pair);
}

static Expr *fold_percentile(Binder *b, Folding *folding, const Call *call) {
    Ordering *key = folding->model.order.items;
    Expr *fraction = as_double(b, call->arguments[0]), *x = as_double(b, key->expr);
    if (!x || !fraction || folding->model.order.count > 1) return NULL;
    Expr *pieces = fold_joined(b, folding, make_function(b, &array_piece_function, TYPE(BYTEA), &x));
    return make_function(b, &array_percentile_function, TYPE(DOUBLE), (Expr *[]){pieces, fraction});
}

/* NULL if the arguments do not suit. */
static Expr *follow_recipe(Binder *b, Folding *folding, const AggregateName *name, const Call *call) {
    if (name->recipe == RECIPE_CORRELATION) return fold_correlation(b, folding, call);
    if (name->recipe == RECIPE_PERCENTILE) return fold_percentile(b, folding, call);
    Expr *x = call->arguments[0];
    if (name->recipe == RECIPE_BOOLEAN && !(x = cast_try(b, x, TYPE(BOOLEAN), CAST_IMPLICIT))) return NULL;
    x = cast_settle(b, x);
    if (call->count == 2) {
        Expr *second = call->arguments[1];
        second = name->recipe == RECIPE_STRING ? cast_try(b, second, x->type, CAST_IMPLICIT)
                                               : cast_settle(b, second);
        if (!(folding->model.second = second)) return NULL;
    }
    switch (name->recipe) {
    case RECIPE_COUNT: return fold_count(b, folding, x);
    case RECIPE_SUM:
        if (!is_number_type(x->type)) return NULL;
        if (folding->is_as_in_0_1 && x->type.kind == TYPE_BIGINT)
            return fold(b, folding, name->kind, x->type, x);
        return x->type.kind == TYPE_REAL ? cast_try(b, fold_sum(b, folding, x), x->type, CAST_EXPLICIT)
                                         : fold_sum(b, folding, x);
    case RECIPE_ARRAY:
        return make_array_of_pieces(b, fold_joined(b, folding, make_array_piece(b, x, call->path.position)),
                                    x->type, folding->model.is_distinct);
    case RECIPE_AVERAGE: return is_number_type(x->type) ? fold_average(b, folding, x) : NULL;
    case RECIPE_VARIANCE:
    case RECIPE_DEVIATION: return is_number_type(x->type) ? fold_variance(b, folding, x, name) : NULL;
    case RECIPE_INTEGER:
        if (!is_integer_type(x->type)) return NULL;
        break;
    case RECIPE_STRING:
        if (x->type.kind != TYPE_TEXT && x->type.kind != TYPE_BYTEA) return NULL;
        break;
    default: break;
    }
    return fold(b, folding, name->kind, x->type, x);
}

Expr *expand_aggregate(Binder *b, const Scope *scope, const AstExpr *ast, const Window *window) {
    const AggregateName *name = find_name(ast->function);
    Folding folding = {scope->select, window, {.is_distinct = ast->is_distinct}, ast->is_as_in_0_1};
    if (ast->is_within_group != (name->recipe == RECIPE_PERCENTILE))
        binder_fail(b, ast->position, STATE_WRONG_OBJECT_TYPE, "%s %s WITHIN GROUP", name->name,
                    ast->is_within_group ? "cannot have" : "needs");
    SelectPhase phase = scope->select->phase;
    if (ast->is_within_group)
        scope->select->phase = SELECT_GROUPED; /* its argument is one for the whole group */
    Call call = {ast->function, bind_exprs(b, scope, ast->arguments), ast->arguments.count};
    scope->select->phase = phase;
    if (ast->filter) folding.model.filter = bind_condition(b, scope, ast->filter, "FILTER", NULL_IS_FALSE);
    folding.model.order = bind_ordering(b, scope, ast->order);
    if (ast->is_star && name->recipe == RECIPE_COUNT) return fold_count(b, &folding, NULL);
    Expr *result = call.count == name->argument_count ? follow_recipe(b, &folding, name, &call) : NULL;
    if (!result) call_missing(b, &call, "function");
    return result;
}

static bool is_nested(const Scope *scope) {
    for (scope = scope->parent; scope; scope = scope->parent)
        if (scope->relation) return true;
    return false;
}

static void try_subquery(Binder *b, Trial *trial, const AstQuery *ast) {
    b->trial = trial;
    b->expansion_depth++;
    bind_subquery(b, trial->scope, ast);
    b->expansion_depth--;
    b->trial = trial->outer;
}

/* Finds the innermost scope whose columns `ast` reads. */
static void find_nearest(Binder *b, Trial *trial, const AstExpr *ast) {
    if (!ast || trial->nearest == trial->scope) return;
    if (ast->kind == AST_COLUMN) {
        const Scope *owner;
        if (scope_find(b, trial->scope, ast, &owner))
            trial_note(trial, owner);
        else
            trial->nearest = trial->scope;
    }
    if (ast->kind == AST_CASE) {
        find_nearest(b, trial, ast->operand);
        find_nearest(b, trial, ast->otherwise);
    }
    if (ast->kind == AST_CALL) {
        find_nearest(b, trial, ast->filter);
        for (int i = 0; i < ast->order.count; i++) find_nearest(b, trial, ast->order.items[i].expr);
    }
    for (int i = 0; i < ast->arguments.count; i++) find_nearest(b, trial, ast->arguments.items[i]);
    if (ast->query && trial->nearest != trial->scope) try_subquery(b, trial, ast->query);
}

const Scope *aggregate_scope(Binder *b, const Scope *scope, const AstExpr *ast) {
    if (!scope || !is_nested(scope)) return scope;
    Trial trial = {b->body, scope, NULL, b->trial};
    find_nearest(b, &trial, ast);
    return trial.nearest ? trial.nearest : scope;
}

Expr *bind_aggregate(Binder *b, const Scope *scope, const AstExpr *ast) {
    const Scope *owner = aggregate_scope(b, scope, ast);
    Select *select = owner ? owner->select : NULL;
    if (select && select->needs_groups && owner != scope) {
        *select->needs_groups = true;
        attempt_stop(&b->attempt);
    }
    if (!select || !select->groups || select->phase == SELECT_INPUT) {
        if (owner != scope)
            binder_hint(b, "It reads only the columns of an outer query, and so belongs to that one.");
        const char *clause = select ? select->clause : NULL;
        binder_fail(b, ast->position, STATE_GROUPING_ERROR, "aggregate functions are not allowed %s%s",
                    clause ? "in " : "here", clause ? clause : "");
    }
    SelectPhase phase = select->phase;
    const char *clause = select->clause;
    select->phase = SELECT_INPUT;
    select->clause = "an aggregate's arguments";
    Expr *value = expand_aggregate(b, owner, ast, NULL);
    select->phase = phase;
    select->clause = clause;
    return select_carry(b, select, value);
}
