/* An aggregate that is tied to the outer row only by equalities, as in `(SELECT avg(x) FROM t WHERE t.g =
 * o.g)`, would fold a group again for each outer row. Where those far outnumber the groups, all groups are
 * folded once, and each outer row picks its own. */
#include "query/optimize/joins.h"

enum { SMALLEST_GROUP = 16 /* rows; a smaller one is folded about as fast as it is looked up */ };

static const Source *own_source(const Query *query, const void *owner) {
    for (int i = 0; i < query->sources.count; i++)
        if (query->sources.items[i] == owner) return owner;
    return NULL;
}

static int own_references(const Query *query, Facts facts) {
    int count = 0;
    for (int i = 0; i < facts.count; i++) count += own_source(query, facts.references[i].owner) != NULL;
    return count;
}

/* Whether the groups of this key are large, and fewer than the rows that ask for them. */
static bool pays(Planner *planner, const Query *query, ExprList keys, double outer_rows) {
    double groups = 1, rows = 0;
    for (int i = 0; i < keys.count; i++) {
        Facts facts = facts_of_expr(planner, keys.items[i]);
        const Source *source = own_source(query, facts.references[0].owner);
        if (source->kind != SOURCE_TABLE && source->kind != SOURCE_QUERY) return false;
        const Expr *column = facts.references[0].expr;
        while (column->kind == EXPR_COLUMN && column->source->kind == SOURCE_QUERY &&
               column->source->query->kind == QUERY_SELECT)
            column = column->source->query->outputs.items[column->number];
        if (column->kind != EXPR_COLUMN || column->source->kind != SOURCE_TABLE ||
            column->source->table->origin != ORIGIN_USER)
            return false;
        const RelationDraft *relation = table_relation(planner, column->source);
        if (!table_is_sampled(relation)) return false;
        /* Nothing tells how many values an expression has, and to fold all groups is at worst linear. */
        if (keys.items[i]->kind == EXPR_COLUMN) groups *= estimate_values(relation, column->number);
        rows = at_least(rows, relation->rows->count);
    }
    return groups * SMALLEST_GROUP <= rows && outer_rows >= at_least(2 * groups, SMALLEST_GROUP);
}

static Expr *column_of(Planner *planner, Source *source, Type type) {
    Expr *column = SCRATCH_NEW(planner, Expr);
    *column =
        (Expr){.kind = EXPR_COLUMN, .type = type, .source = source, .number = source->query->types.count};
    SCRATCH_ADD(planner, source->query->types, type);
    return column;
}

const Query *aggregate_decorrelated(Planner *planner, const Query *query, double outer_rows) {
    if (query->kind != QUERY_AGGREGATE || query->outputs.count || query->is_materialized ||
        outer_rows < SMALLEST_GROUP || planner->feedback->is_cautious ||
        facts_of_query(planner, query).is_volatile)
        return query;
    Query *groups = SCRATCH_NEW(planner, Query), *pick = SCRATCH_NEW(planner, Query);
    *groups = (Query){.kind = QUERY_AGGREGATE, .sources = query->sources, .aggregates = query->aggregates};
    *pick = (Query){.kind = QUERY_AGGREGATE, .name = query->name, .types = query->types};
    Source *source = SCRATCH_NEW(planner, Source);
    *source = (Source){.kind = SOURCE_QUERY, .name = "groups", .query = groups};
    SCRATCH_ADD(planner, pick->sources, source);
    for (int i = 0; i < query->conditions.count; i++) {
        Expr *test = query->conditions.items[i];
        Facts facts = facts_of_expr(planner, test);
        if (own_references(query, facts) == facts.count) {
            SCRATCH_ADD(planner, groups->conditions, test);
            continue;
        }
        if (test->kind != EXPR_CALL || (test->op != OP_EQUAL && test->op != OP_NOT_DISTINCT)) return query;
        Expr **sides = test->arguments.items;
        int mine = !own_references(query, facts_of_expr(planner, sides[0]));
        if (!own_references(query, facts) || own_references(query, facts_of_expr(planner, sides[!mine])) ||
            own_references(query, facts) != facts_of_expr(planner, sides[mine]).count)
            return query;
        SCRATCH_ADD(planner, groups->outputs, sides[mine]);
        Expr *equality = SCRATCH_NEW(planner, Expr);
        *equality = (Expr){.kind = EXPR_CALL, .op = test->op, .type = test->type};
        SCRATCH_ADD(planner, equality->arguments, column_of(planner, source, sides[mine]->type));
        SCRATCH_ADD(planner, equality->arguments, sides[!mine]);
        SCRATCH_ADD(planner, pick->conditions, equality);
    }
    if (!pays(planner, query, groups->outputs, outer_rows) || facts_of_query(planner, groups).count)
        return query;
    for (int i = 0; i < query->aggregates.count; i++) {
        Type type = query->types.items[i];
        SCRATCH_ADD(planner, pick->aggregates,
                    (Aggregate){AGGREGATE_ANY, type, column_of(planner, source, type)});
    }
    return pick;
}
