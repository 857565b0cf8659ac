/* Compiles expressions to terms. All arms of a CASE, AND or OR are computed for all rows; only subqueries
 * heed the guards that say which rows need them. */
#include "query/optimize/scopes.h"

#include <string.h>

typedef struct Compiled {
    Term term;
    const Guard *guard; /* that the term depends on, if any */
} Compiled;

typedef struct KnownCall {
    Call *call;
    struct KnownCall *next;
} KnownCall;

static bool lists(const int *items, int count, int number) {
    for (int i = 0; i < count; i++)
        if (items[i] == number) return true;
    return false;
}

/* A parameter is taken never to be NULL, until it is. */
static Term compile_parameter(Planner *planner, const Expr *expr) {
    PlanFeedback *feedback = planner->feedback;
    Plan *plan = planner->plan;
    int number = expr->number;
    bool is_nullable =
        lists(feedback->nullable_parameters.items, feedback->nullable_parameters.count, number);
    const Value *values = planner->context->parameters;
    if (!is_nullable && values && values[number].is_null) {
        APPEND(&planner->in_feedback, feedback->nullable_parameters, number);
        is_nullable = true;
    }
    if (!is_nullable && !lists(plan->non_null_parameters.items, plan->non_null_parameters.count, number))
        PLAN_ADD(planner, plan->non_null_parameters, number);
    Node *node = node_make(
        planner, &(Node){.kind = NODE_PARAMETER, .physical = type_physical(expr->type), .number = number});
    Node *nulls = is_nullable ? node_make(planner, &(Node){.kind = NODE_PARAMETER_IS_NULL, .number = number})
                              : planner->no;
    return term_of_type(node, nulls, expr->type);
}

/* One Call for each function and signature, so that equal calls become one node. */
static Call *find_call(Planner *planner, const Expr *expr) {
    KnownCall *first = memo_find(planner, expr->function, NULL);
    for (const KnownCall *known = first; known; known = known->next) {
        bool agrees = type_equals(known->call->result, expr->type);
        for (int i = 0; i < expr->arguments.count; i++)
            agrees &= type_equals(known->call->types[i], expr->arguments.items[i]->type);
        if (agrees) return known->call;
    }
    KnownCall *known = SCRATCH_NEW(planner, KnownCall);
    *known = (KnownCall){PLAN_NEW(planner, Call), first};
    known->call->function = expr->function;
    known->call->result = expr->type;
    for (int i = 0; i < expr->arguments.count; i++) known->call->types[i] = expr->arguments.items[i]->type;
    memo_set(planner, expr->function, NULL, known);
    return known->call;
}

/* Calls the function now if its arguments are constants. A call that fails is left for run time, where its
 * row may turn out not to need it. */
static bool fold_call(Planner *planner, const Call *call, Node *const *operands, int count, Value *result) {
    Value arguments[FUNCTION_MAX_ARGUMENTS];
    for (int i = 0; i < count; i++) {
        if (!node_is_constant(operands[i])) return false;
        arguments[i] = (Value){.integer = operands[i]->number};
    }
    Error error;
    Arena *arena = &planner->plan->arena;

    FunctionCall request = {arguments, call->types, call->result, arena, &error, planner->context->interrupt};
    bool succeeded = function_call(call->function, &request, result);

    planner_poll(planner);
    if (!succeeded && error.state == STATE_OUT_OF_MEMORY)
        attempt_require(&planner->attempt, error_out_of_memory(planner->attempt.error));
    return succeeded;
}

static Term compile_function(Planner *planner, Place at, const Expr *expr) {
    Node *operands[FUNCTION_MAX_ARGUMENTS + 1], *nulls = planner->no;
    int count = expr->arguments.count;
    for (int i = 0; i < count; i++) {
        Term argument = compile(planner, at, expr->arguments.items[i]);
        operands[i] = term_as(planner, argument, type_physical(expr->arguments.items[i]->type));
        nulls = node_either(planner, nulls, argument.nulls);
    }
    operands[count] = nulls;
    Call *call = find_call(planner, expr);
    Value value = {.is_null = nulls == planner->yes};
    bool is_volatile = expr->function->is_volatile;
    if (value.is_null ||
        (nulls == planner->no && !is_volatile && fold_call(planner, call, operands, count, &value)))
        return term_constant(planner, value, expr->type);
    Node *node = node_make(planner, &(Node){.kind = NODE_FUNCTION,
                                            .physical = type_physical(expr->type),
                                            .subject = call,
                                            .number = is_volatile ? (int64_t)planner->node_count : 0,
                                            .home = is_volatile ? at.op : NULL,
                                            .is_fixed = is_volatile,
                                            .operand_count = count + 1,
                                            .operands = operands});
    if (expr->function->may_return_null) nulls = node_either(planner, nulls, node_second(planner, node));
    return term_of_type(node, nulls, expr->type);
}

/* A cautious plan guards everything, since a column may stand for a subquery. */
static int last_with_subquery(Planner *planner, ExprList list) {
    int last = list.count - 1;
    while (last >= 0 && !planner->feedback->is_cautious &&
           !facts_of_expr(planner, list.items[last]).has_subquery)
        last--;
    return last;
}

static Term combine(Planner *planner, Op op, Term a, Term b) {
    if (op == OP_AND) return term_and(planner, a, b);
    if (op == OP_OR) return term_or(planner, a, b);
    if (op != OP_COALESCE) return term_extreme(planner, op, a, b);
    if (node_is_constant(a.nulls)) return a.nulls == planner->no ? a : b;
    Node *is_null = a.nulls;
    a.nulls = planner->no;
    Term result = term_choose(planner, is_null, b, a);
    result.nulls = node_both(planner, is_null, b.nulls);
    return result;
}

/* Flags the rows whose result is still open after this operand. */
static Node *leaves_open(Planner *planner, Op op, Term term) {
    if (op == OP_AND) return node_either(planner, term_truth(planner, term), term.nulls);
    if (op == OP_OR) return node_not(planner, term_truth(planner, term));
    return op == OP_COALESCE ? term.nulls : planner->yes;
}

static Term compile_list(Planner *planner, Place at, const Expr *expr) {
    int count = expr->arguments.count, last_guarded = last_with_subquery(planner, expr->arguments);
    Term *terms = scratch_raw(planner, sizeof *terms * (size_t)count);
    for (int i = 0; i < count; i++) {
        terms[i] = compile(planner, at, expr->arguments.items[i]);
        if (i < last_guarded) at = place_guarded(planner, at, leaves_open(planner, expr->op, terms[i]));
    }
    /* Pairwise, so that a long list makes a low tree of nodes. */
    for (int width = 1; width < count; width *= 2)
        for (int i = 0; i + width < count; i += 2 * width)
            terms[i] = combine(planner, expr->op, terms[i], terms[i + width]);
    return terms[0];
}

static Term compile_case(Planner *planner, Place at, const Expr *expr) {
    Expr **parts = expr->arguments.items;
    int last = expr->arguments.count - 1, last_guarded = last_with_subquery(planner, expr->arguments),
        count = 0;
    Node **flags = SCRATCH_ARRAY(planner, Node *, last / 2);
    Term *results = SCRATCH_ARRAY(planner, Term, last / 2);
    for (int i = 0; i < last; i += 2) {
        Node *flag = term_truth(planner, compile(planner, at, parts[i]));
        if (flag == planner->no) continue;
        if (flag == planner->yes) {
            last = i + 1;
            break;
        }
        flags[count] = flag;
        results[count++] =
            compile(planner, i < last_guarded ? place_guarded(planner, at, flag) : at, parts[i + 1]);
        if (i + 1 < last_guarded) at = place_guarded(planner, at, node_not(planner, flag));
    }
    Term result = compile(planner, at, parts[last]);
    while (count--) result = term_choose(planner, flags[count], results[count], result);
    return result;
}

static Term compile_operator(Planner *planner, Place at, const Expr *expr) {
    Term a = compile(planner, at, expr->arguments.items[0]);
    Term b = expr->arguments.count > 1 ? compile(planner, at, expr->arguments.items[1]) : a;
    if (expr->op >= OP_EQUAL && expr->op <= OP_NOT_DISTINCT) return term_compare(planner, expr->op, a, b);
    switch (expr->op) {
    case OP_NOT: return term_in_range(node_not(planner, a.node), a.nulls, 0, 1);
    case OP_IS_NULL: return term_of_flag(planner, a.nulls);
    case OP_CAST: return term_cast(planner, a, expr->arguments.items[0]->type, expr->type);
    case OP_GET_BYTE:
        return term_in_range(node_binary(planner, KERNEL_GET_BYTE, a.node, node_low(planner, b.node)),
                             node_either(planner, a.nulls, b.nulls), 0, UINT8_MAX);
    default:
        if (type_physical(expr->type) == PHYSICAL_F64)
            return term_float_arithmetic(planner, expr->op, a, b, expr->type);
        return term_integer_arithmetic(planner, expr->op, a, b, expr->type);
    }
}

Scope *scope_with_let(Planner *planner, Place at, const Source *source, Term value) {
    Binding *binding = SCRATCH_NEW(planner, Binding);
    *binding =
        (Binding){.kind = BINDING_LET, .owner = source, .source = source, .anchor = at.op, .row = value};
    Scope *scope = SCRATCH_NEW(planner, Scope);
    scope->outer = at.scope;
    SCRATCH_ADD(planner, scope->bindings, binding);
    return scope;
}

static Term compile_let(Planner *planner, Place at, const Expr *expr) {
    at.scope =
        scope_with_let(planner, at, expr->source, compile_shared(planner, at, expr->arguments.items[0]));
    return compile(planner, at, expr->arguments.items[1]);
}

static Term compile_afresh(Planner *planner, Place at, const Expr *expr) {
    if (expr->kind != EXPR_CALL) return compile_subquery(planner, at, expr);
    switch (expr->op) {
    case OP_FUNCTION: return compile_function(planner, at, expr);
    case OP_HOPE:
        planner->feedback->has_hopes = true;
        return compile(planner, at, expr->arguments.items[planner->feedback->is_cautious]);
    case OP_LET: return compile_let(planner, at, expr);
    case OP_CASE: return compile_case(planner, at, expr);
    case OP_AND:
    case OP_OR:
    case OP_COALESCE:
    case OP_LEAST:
    case OP_GREATEST: return compile_list(planner, at, expr);
    default: return compile_operator(planner, at, expr);
    }
}

static bool is_under(const Guard *guard, const Guard *wanted) {
    while (guard && wanted && (guard->flag != wanted->flag || guard->outer != wanted->outer))
        guard = guard->outer;
    return guard || !wanted;
}

/* Reuses the term of an earlier compilation, if that is known here and holds for all the rows wanted. */
static Term compile_once(Planner *planner, Place at, const Expr *expr, Facts facts) {
    const Scope *owner = scope_of_references(at.scope, facts);
    Compiled *known = memo_find(planner, expr, owner);
    if (known && operator_is_within(at.op, term_home(known->term))) {
        if (is_under(at.guard, known->guard)) {
            planner->used_guard |= known->guard != NULL;
            return known->term;
        }
        /* It is wanted under a second guard: the next copy will serve all rows. */
        if (!planner->feedback->is_cautious) at.guard = NULL;
    }
    bool used_guard = planner->used_guard;
    planner->used_guard = false;
    Term term = compile_afresh(planner, at, expr);
    known = SCRATCH_NEW(planner, Compiled);
    *known = (Compiled){term, planner->used_guard ? at.guard : NULL};
    memo_set(planner, expr, owner, known);
    planner->used_guard |= used_guard;
    return term;
}

static Term dispatch(Planner *planner, Place at, const Expr *expr, bool is_shared) {
    if (expr->kind == EXPR_CONSTANT) return term_constant(planner, expr->value, expr->type);
    if (expr->kind == EXPR_PARAMETER) return compile_parameter(planner, expr);
    planner_descend(planner);
    Term term;
    if (expr->kind == EXPR_COLUMN) {
        term = compile_column(planner, at, expr);
    } else {
        Facts facts = facts_of_expr(planner, expr);
        term = is_shared || facts.is_shared ? compile_once(planner, at, expr, facts)
                                            : compile_afresh(planner, at, expr);
    }
    planner_ascend(planner);
    return term;
}

Term compile(Planner *planner, Place at, const Expr *expr) { return dispatch(planner, at, expr, false); }
Term compile_shared(Planner *planner, Place at, const Expr *expr) {
    return dispatch(planner, at, expr, true);
}
