/* Leaves out the arms of a UNION ALL that a setting switches off: a BOOLEAN in a constant table of one row.
 */
#include "query/optimize/scopes.h"

static bool is_setting(Planner *planner, const Query *query, bool *value) {
    if (query->kind != QUERY_SELECT || query->sources.count != 1 || query->conditions.count) return false;
    const Source *source = query->sources.items[0];
    const Expr *column = query->outputs.items[0];
    if (source->kind != SOURCE_TABLE || column->kind != EXPR_COLUMN || column->source != source) return false;
    RelationDraft *relation = table_relation(planner, source);
    if (!table_is_constant(relation) || relation->rows->count != 1) return false;
    Value found = vector_get(relation->rows->columns[column->number], type_physical(column->type), 0);
    *value = found.integer != 0;
    return !found.is_null;
}

/* Whether the condition is sure not to be true. */
static bool is_off(Planner *planner, const Expr *condition) {
    bool is_negated = condition->kind == EXPR_CALL && condition->op == OP_NOT, value;
    const Expr *test = is_negated ? condition->arguments.items[0] : condition;
    return test->kind == EXPR_SCALAR && is_setting(planner, test->query, &value) && value == is_negated;
}

static bool is_live(Planner *planner, const Query *arm) {
    for (int i = 0; arm->kind == QUERY_SELECT && i < arm->conditions.count; i++)
        if (is_off(planner, arm->conditions.items[i])) return false;
    return true;
}

const Query *query_only_arm(Planner *planner, const Query *query) {
    if (query->kind != QUERY_UNION || query->is_materialized) return query;
    const Query *only = NULL;
    for (int i = 0; i < query->arms.count; i++) {
        if (!is_live(planner, query->arms.items[i])) continue;
        if (only) return query;
        only = query->arms.items[i];
    }
    return only ? only : query;
}
