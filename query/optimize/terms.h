/* Terms: SQL values as nodes, with what is known of them. terms.c holds logic, comparisons and casts, and
 * integers.c the arithmetic, which uses the narrowest kernel that the ranges allow. */
#pragma once

#include "query/optimize/nodes.h"

/* An integer's node may have 32 or 64 bits, whatever its SQL type. In 32 bits it is unsigned if `high` says
 * so. */
typedef struct Term {
    Node *node;
    Node *nulls;       /* the planner's `no` if it is never NULL */
    Node *truth;       /* of a boolean, if at hand: 1 exactly where it is true */
    int64_t low, high; /* of an integer or boolean, where it is not NULL */
} Term;

static inline bool term_is_signed32(Term term) { return term.low >= INT32_MIN && term.high <= INT32_MAX; }
static inline bool term_is_unsigned32(Term term) { return term.low >= 0 && term.high <= UINT32_MAX; }
static inline bool term_fits32(Term term) { return term_is_signed32(term) || term_is_unsigned32(term); }
static inline OperatorDraft *term_home(Term term) {
    return operator_deeper(term.node->home, term.nulls->home);
}

/* A term that may hold any value of the type. */
Term term_of_type(Node *node, Node *nulls, Type type);
Term term_in_range(Node *node, Node *nulls, int64_t low, int64_t high);
Term term_of_flag(Planner *planner, Node *flag);
Term term_constant(Planner *planner, Value value, Type type);
Term term_or_null(Planner *planner, Term term, Node *nulls);
/* The value must fit the physical type. */
Node *term_as(Planner *planner, Term term, PhysicalType physical);
Node *term_truth(Planner *planner, Term term);

Term term_and(Planner *planner, Term a, Term b);
Term term_or(Planner *planner, Term a, Term b);
Term term_choose(Planner *planner, Node *flag, Term a, Term b);
/* Takes the operators from OP_EQUAL to OP_NOT_DISTINCT. */
Term term_compare(Planner *planner, Op op, Term a, Term b);
/* OP_LEAST or OP_GREATEST. */
Term term_extreme(Planner *planner, Op op, Term a, Term b);
Term term_cast(Planner *planner, Term term, Type from, Type to);
/* These take the operators from OP_ADD to OP_SHIFT_RIGHT; a unary one ignores `b`. */
Term term_float_arithmetic(Planner *planner, Op op, Term a, Term b, Type type);
Term term_integer_arithmetic(Planner *planner, Op op, Term a, Term b, Type type);
/* Checks that an integer fits the type, unless its range says so. */
Term term_narrow(Planner *planner, Term term, Type type);
