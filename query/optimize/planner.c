#include "query/optimize/planner.h"

enum { MAX_DEPTH = 2000, MAX_OPERATORS = 200000, MAX_CHAIN = 2000 };

void planner_refuse(Planner *planner, const char *what) {
    error_set(planner->attempt.error, STATE_STATEMENT_TOO_COMPLEX, "the query has too many %s", what);
    error_hint(planner->attempt.error, "Split it into several statements.");
    attempt_stop(&planner->attempt);
}

void planner_poll(Planner *planner) {
    attempt_require(&planner->attempt, interrupt_check(planner->context->interrupt, planner->attempt.error));
}

void planner_descend(Planner *planner) {
    planner_poll(planner);
    if (++planner->depth > MAX_DEPTH) planner_refuse(planner, "levels of nesting");
}

static MemoEntry *memo_slot(const Planner *planner, const void *first, const void *second) {
    size_t mask = planner->memo_capacity - 1;
    size_t at = hash_fold(hash_fold(0, (uintptr_t)first), (uintptr_t)second) & mask;
    MemoEntry *memo = planner->memo;
    while (memo[at].first && (memo[at].first != first || memo[at].second != second)) at = (at + 1) & mask;
    return &memo[at];
}

void *memo_find(const Planner *planner, const void *first, const void *second) {
    return planner->memo_capacity ? memo_slot(planner, first, second)->value : NULL;
}

void memo_set(Planner *planner, const void *first, const void *second, void *value) {
    if (2 * planner->memo_count >= planner->memo_capacity) {
        const MemoEntry *old = planner->memo;
        size_t old_capacity = planner->memo_capacity;
        planner->memo_capacity = old_capacity ? 4 * old_capacity : 64;
        planner->memo = SCRATCH_ARRAY(planner, MemoEntry, planner->memo_capacity);
        for (size_t i = 0; i < old_capacity; i++)
            if (old[i].first) *memo_slot(planner, old[i].first, old[i].second) = old[i];
    }
    MemoEntry *slot = memo_slot(planner, first, second);
    planner->memo_count += !slot->first;
    *slot = (MemoEntry){first, second, value};
}

OperatorDraft *operator_new(Planner *planner, OperatorDraft *parent, OperatorKind kind, Node *input,
                            double growth) {
    static const char *const actions[] = {[OPERATOR_ENTER] = "start",
                                          [OPERATOR_FILTER] = "filter",
                                          [OPERATOR_EXPAND] = "scan",
                                          [OPERATOR_MAPPED] = "rows of"};
    if (++planner->operator_count > MAX_OPERATORS || (parent && parent->depth > MAX_CHAIN))
        planner_refuse(planner, "joins");
    OperatorDraft *op = SCRATCH_NEW(planner, OperatorDraft);
    op->kind = kind;
    op->action = actions[kind];
    op->parent = parent;
    op->input_node = input;
    op->is_scalar = !parent || (parent->is_scalar && (kind == OPERATOR_ENTER || kind == OPERATOR_FILTER));
    op->depth = parent ? parent->depth + 1 : 0;
    op->estimate = op->is_scalar ? 1 : parent->estimate * growth;
    if (op->estimate > 1e30) op->estimate = 1e30;
    return op;
}

bool operator_is_within(const OperatorDraft *op, const OperatorDraft *outer) {
    if (!outer) return true;
    while (op && op->depth > outer->depth) op = op->parent;
    return op == outer;
}

/* What is known before any scan goes to the last operator of one row, since a filter may spare it there. */
OperatorDraft *operator_cheapest(OperatorDraft *op, const OperatorDraft *home) {
    if (!home || home->is_scalar) {
        while (op != home && op->parent && (!op->is_scalar || op->kind == OPERATOR_ENTER)) op = op->parent;
        return op;
    }
    OperatorDraft *best = op;
    while (op != home) {
        op = op->parent;
        if (op->estimate <= best->estimate) best = op;
    }
    return best;
}

OperatorDraft *operator_origin(OperatorDraft *op) {
    while (op->kind == OPERATOR_ENTER && op->parent) op = op->parent;
    return op;
}
