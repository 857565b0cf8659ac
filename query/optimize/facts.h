/* What an expression or a query refers to outside itself, and how much work it is. */
#pragma once

#include "query/optimize/planner.h"

/* `owner` is a Source, or the recursive Query whose last round is read. */
typedef struct Reference {
    const void *owner;
    int column;
    const Expr *expr; /* one that reads the column, if the owner is a Source */
} Reference;

typedef struct Facts {
    const Reference *references; /* sorted, each once */
    int count;
    int weight; /* roughly the operations for one row, up to WEIGHT_HEAVY */
    bool is_volatile, has_subquery;
    bool may_vary;  /* it reads a parameter or a table that is not constant, or is volatile */
    bool is_shared; /* an expression with several users */
} Facts;

/* The weight of what needs a sink of its own. Arithmetic alone stays below it. */
enum { WEIGHT_HEAVY = 1000 };

Facts facts_of_expr(Planner *planner, const Expr *expr);
Facts facts_of_query(Planner *planner, const Query *query);
/* Leaves out its join conditions. */
Facts facts_of_source(Planner *planner, const Source *source);

static inline int weights_add(int a, int b) {
    if (a >= WEIGHT_HEAVY || b >= WEIGHT_HEAVY) return WEIGHT_HEAVY;
    return a + b < WEIGHT_HEAVY ? a + b : WEIGHT_HEAVY - 1;
}
