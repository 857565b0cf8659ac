#include "query/optimize/terms.h"

Term term_in_range(Node *node, Node *nulls, int64_t low, int64_t high) {
    if (node_is_constant(node) && physical_is_integer(node->physical))
        low = high =
            node->physical == PHYSICAL_I32 && high > INT32_MAX ? (uint32_t)node->number : node->number;
    return (Term){node, nulls, NULL, low, high};
}

Term term_of_type(Node *node, Node *nulls, Type type) {
    switch (type.kind) {
    case TYPE_BOOLEAN: return term_in_range(node, nulls, 0, 1);
    case TYPE_SMALLINT: return term_in_range(node, nulls, INT16_MIN, INT16_MAX);
    case TYPE_ENUM: return term_in_range(node, nulls, 0, INT32_MAX);
    case TYPE_INTEGER: return term_in_range(node, nulls, INT32_MIN, INT32_MAX);
    default: return term_in_range(node, nulls, INT64_MIN, INT64_MAX);
    }
}

Term term_of_flag(Planner *planner, Node *flag) { return term_in_range(flag, planner->no, 0, 1); }

Term term_constant(Planner *planner, Value value, Type type) {
    Node *node = node_constant(planner, type_physical(type), value.is_null ? 0 : value.integer);
    return term_of_type(node, value.is_null ? planner->yes : planner->no, type);
}

Term term_or_null(Planner *planner, Term term, Node *nulls) {
    term.nulls = node_either(planner, term.nulls, nulls);
    if (term.truth) term.truth = node_unless(planner, term.truth, nulls);
    return term;
}

Node *term_as(Planner *planner, Term term, PhysicalType physical) {
    if (term.node->physical == physical) return term.node;
    if (physical == PHYSICAL_I32) return node_low(planner, term.node);
    return node_unary(planner, term.high > INT32_MAX ? KERNEL_WIDEN_UNSIGNED : KERNEL_WIDEN, term.node);
}

Node *term_truth(Planner *planner, Term term) {
    return term.truth ? term.truth : node_unless(planner, term.node, term.nulls);
}

static Term of_truth(Node *truth, Node *nulls) { return (Term){truth, nulls, truth, 0, 1}; }

Term term_and(Planner *planner, Term a, Term b) {
    Node *x = term_truth(planner, a), *y = term_truth(planner, b);
    Node *nulls = node_either(planner, a.nulls, b.nulls);
    if (nulls != planner->no)
        nulls =
            node_both(planner, nulls,
                      node_both(planner, node_either(planner, x, a.nulls), node_either(planner, y, b.nulls)));
    return of_truth(node_both(planner, x, y), nulls);
}

Term term_or(Planner *planner, Term a, Term b) {
    Node *truth = node_either(planner, term_truth(planner, a), term_truth(planner, b));
    return of_truth(truth, node_unless(planner, node_either(planner, a.nulls, b.nulls), truth));
}

static Term spanning(Term a, Term b) {
    return (Term){.low = a.low < b.low ? a.low : b.low, .high = a.high > b.high ? a.high : b.high};
}

Term term_choose(Planner *planner, Node *flag, Term a, Term b) {
    if (node_is_constant(flag)) return flag->number ? a : b;
    if (a.nulls == planner->yes) return term_or_null(planner, b, flag);
    if (b.nulls == planner->yes) return term_or_null(planner, a, node_not(planner, flag));
    Term result = spanning(a, b);
    PhysicalType physical = !physical_is_integer(a.node->physical) ? a.node->physical
                            : term_fits32(result)                  ? PHYSICAL_I32
                                                                   : PHYSICAL_I64;
    result.node = node_select(planner, flag, term_as(planner, a, physical), term_as(planner, b, physical));
    result.nulls = node_select(planner, flag, a.nulls, b.nulls);
    return result;
}

static Node *is_equal(Planner *planner, Term a, Term b) {
    if (a.high < b.low || b.high < a.low) return planner->no;
    PhysicalType physical = term_fits32(spanning(a, b)) ? PHYSICAL_I32 : PHYSICAL_I64;
    return node_binary(planner, physical == PHYSICAL_I32 ? KERNEL_EQ32 : KERNEL_EQ64,
                       term_as(planner, a, physical), term_as(planner, b, physical));
}

static Node *is_less(Planner *planner, Term a, Term b) {
    if (a.high < b.low || a.low >= b.high) return a.high < b.low ? planner->yes : planner->no;
    Term both = spanning(a, b);
    PhysicalType physical = term_fits32(both) ? PHYSICAL_I32 : PHYSICAL_I64;
    KernelId id = physical == PHYSICAL_I64 ? KERNEL_LT64
                  : term_is_signed32(both) ? KERNEL_LT32
                                           : KERNEL_BELOW32;
    return node_binary(planner, id, term_as(planner, a, physical), term_as(planner, b, physical));
}

/* Says nothing of NULLs. */
static Node *compare(Planner *planner, Op op, Term a, Term b) {
    if (!physical_is_integer(a.node->physical)) {
        KernelId id = a.node->physical == PHYSICAL_F64 ? KERNEL_COMPARE_FLOAT : KERNEL_COMPARE_TEXT;
        a = term_in_range(node_binary(planner, id, a.node, b.node), planner->no, INT32_MIN, INT32_MAX);
        b = term_of_flag(planner, planner->no);
    }
    switch (op) {
    case OP_NOT_EQUAL: return node_not(planner, is_equal(planner, a, b));
    case OP_LESS: return is_less(planner, a, b);
    case OP_LESS_EQUAL: return node_not(planner, is_less(planner, b, a));
    case OP_GREATER: return is_less(planner, b, a);
    case OP_GREATER_EQUAL: return node_not(planner, is_less(planner, a, b));
    default: return is_equal(planner, a, b);
    }
}

Term term_compare(Planner *planner, Op op, Term a, Term b) {
    Node *holds = compare(planner, op, a, b), *nulls = node_either(planner, a.nulls, b.nulls);
    if (op != OP_NOT_DISTINCT) return term_in_range(holds, nulls, 0, 1);
    return term_of_flag(planner, node_either(planner, node_unless(planner, holds, nulls),
                                             node_both(planner, a.nulls, b.nulls)));
}

Term term_extreme(Planner *planner, Op op, Term a, Term b) {
    bool is_least = op == OP_LEAST;
    Node *first_wins = compare(planner, is_least ? OP_LESS_EQUAL : OP_GREATER_EQUAL, a, b);
    if (a.nulls != planner->no || b.nulls != planner->no || !physical_is_integer(a.node->physical)) {
        first_wins = node_either(planner, b.nulls, node_unless(planner, first_wins, a.nulls));
        Term result = term_choose(planner, first_wins, a, b);
        result.nulls = node_both(planner, a.nulls, b.nulls);
        return result;
    }
    if (node_is_constant(first_wins)) return first_wins->number ? a : b;
    Term both = spanning(a, b);
    Node *node;
    if (term_is_signed32(both))
        node = node_binary(planner, is_least ? KERNEL_MIN32 : KERNEL_MAX32, node_low(planner, a.node),
                           node_low(planner, b.node));
    else if (term_is_unsigned32(both))
        node = node_select(planner, first_wins, node_low(planner, a.node), node_low(planner, b.node));
    else
        node = node_binary(planner, is_least ? KERNEL_MIN64 : KERNEL_MAX64, term_as(planner, a, PHYSICAL_I64),
                           term_as(planner, b, PHYSICAL_I64));
    if (is_least) return term_in_range(node, planner->no, both.low, a.high < b.high ? a.high : b.high);
    return term_in_range(node, planner->no, a.low > b.low ? a.low : b.low, both.high);
}

static Term of_float(Planner *planner, Node *node, Node *nulls, Type type) {
    return term_of_type(type.kind == TYPE_REAL ? node_unary(planner, KERNEL_ROUND_TO_REAL, node) : node,
                        nulls, type);
}

Term term_cast(Planner *planner, Term term, Type from, Type to) {
    Node *node = term.node;
    if (from.kind == to.kind || !(physical_is_integer(node->physical) || node->physical == PHYSICAL_F64))
        return term;
    if (type_physical(to) == PHYSICAL_F64) {
        if (node->physical != PHYSICAL_F64)
            node = term_is_signed32(term)
                       ? node_unary(planner, KERNEL_FLOAT_FROM32, node_low(planner, node))
                       : node_unary(planner, KERNEL_FLOAT_FROM64, term_as(planner, term, PHYSICAL_I64));
        return of_float(planner, node, term.nulls, to);
    }
    if (node->physical == PHYSICAL_F64)
        term = term_in_range(node_unary(planner, KERNEL_FLOAT_TO64, node), term.nulls, INT64_MIN, INT64_MAX);
    if (to.kind == TYPE_BOOLEAN)
        return term_compare(planner, OP_NOT_EQUAL, term, term_of_flag(planner, planner->no));
    term.truth = NULL;
    return term_narrow(planner, term, to);
}

Term term_float_arithmetic(Planner *planner, Op op, Term a, Term b, Type type) {
    static const KernelId kernels[] = {
        [OP_ADD] = KERNEL_ADD_FLOAT,    [OP_SUBTRACT] = KERNEL_SUB_FLOAT,  [OP_MULTIPLY] = KERNEL_MUL_FLOAT,
        [OP_DIVIDE] = KERNEL_DIV_FLOAT, [OP_NEGATE] = KERNEL_NEGATE_FLOAT, [OP_ABS] = KERNEL_ABS_FLOAT,
    };
    if (op == OP_NEGATE || op == OP_ABS)
        return term_of_type(node_unary(planner, kernels[op], a.node), a.nulls, type);
    return of_float(planner, node_binary(planner, kernels[op], a.node, b.node),
                    node_either(planner, a.nulls, b.nulls), type);
}
