/* Finds out whether a query's conditions settle, without a run, if it has rows. Systems mostly ask which
 * rules are in force, or whether a table has work for them. */
#include "query/optimize/sinks.h"

/* The table of EXISTS (SELECT FROM table), or NULL. */
static const Table *table_asked_for(const Expr *condition) {
    const Query *query = condition->kind == EXPR_EXISTS ? condition->query : NULL;
    if (!query || query->kind != QUERY_SELECT || query->sources.count != 1 || query->conditions.count)
        return NULL;
    return query->sources.items[0]->kind == SOURCE_TABLE ? query->sources.items[0]->table : NULL;
}

/* A condition that may vary counts for nothing even if it was folded, since that may rest on a guess. */
Verdict verdict_of(Planner *planner, const SinkDraft *result) {
    if (result->pipelines.count != 1) return (Verdict){VERDICT_OPEN};
    const Scope *scope = result->pipelines.items[0]->end.scope;
    Verdict verdict = {scope->items.count ? VERDICT_OPEN : VERDICT_ROW};
    for (int i = 0; i < scope->conditions.count; i++) {
        const Condition *condition = scope->conditions.items[i];
        Facts facts = facts_of_expr(planner, condition->expr);
        bool is_fixed = !facts.may_vary && !facts.count;
        if (is_fixed && condition->flag == planner->no) return (Verdict){VERDICT_NO_ROWS};
        if (is_fixed && condition->flag == planner->yes) continue;
        const Table *table = table_asked_for(condition->expr);
        verdict = table && verdict.kind == VERDICT_ROW ? (Verdict){VERDICT_ROW_IF_FILLED, table->id}
                                                       : (Verdict){VERDICT_OPEN};
    }
    return verdict;
}
