#include "query/optimize/facts.h"

#include <string.h>

static int order_of(Reference a, Reference b) {
    if (a.owner != b.owner) return (uintptr_t)a.owner < (uintptr_t)b.owner ? -1 : 1;
    return a.column - b.column;
}

/* Returns the size of the union, and writes it out unless `out` is NULL. */
static int unite(const Facts *a, const Facts *b, Reference *out) {
    const Reference *x = a->references, *x_end = x + a->count, *y = b->references, *y_end = y + b->count;
    int count = 0;
    for (; x < x_end && y < y_end; count++) {
        int order = order_of(*x, *y);
        if (out) out[count] = order <= 0 ? *x : *y;
        x += order <= 0;
        y += order >= 0;
    }
    const Reference *rest = x < x_end ? x : y;
    int rest_count = (int)(x_end - x + (y_end - y));
    if (out) memcpy(out + count, rest, sizeof *rest * (size_t)rest_count);
    return count + rest_count;
}

static void merge(Planner *planner, Facts *into, Facts more) {
    planner_poll(planner);
    into->weight = weights_add(into->weight, more.weight);
    into->is_volatile |= more.is_volatile;
    into->may_vary |= more.may_vary;
    into->has_subquery |= more.has_subquery;
    if (!more.count) return;
    /* Most unions add nothing to one side, and then share its array. Small ones are merged on the stack, to
     * spare a second pass. */
    enum { FEW = 128 };
    Reference few[FEW];
    bool is_small = into->count + more.count <= FEW;
    int count = into->count ? unite(into, &more, is_small ? few : NULL) : more.count;
    if (count == into->count) return;
    if (count > more.count) {
        Reference *all = scratch_raw(planner, sizeof *all * (size_t)count);
        if (is_small)
            memcpy(all, few, sizeof *all * (size_t)count);
        else
            unite(into, &more, all);
        more.references = all;
    }
    into->references = more.references;
    into->count = count;
}

static Facts of_reference(Planner *planner, const void *owner, const Expr *expr) {
    Reference *reference = SCRATCH_NEW(planner, Reference);
    *reference = (Reference){owner, expr ? expr->number : 0, expr};
    return (Facts){.references = reference, .count = 1};
}

static Facts analyse_expr(Planner *planner, const Expr *expr, bool is_use);

static void add_expr(Planner *planner, Facts *into, const Expr *expr) {
    if (expr) merge(planner, into, analyse_expr(planner, expr, true));
}

static void add_exprs(Planner *planner, Facts *into, ExprList list) {
    for (int i = 0; i < list.count; i++) add_expr(planner, into, list.items[i]);
}

static void add_order(Planner *planner, Facts *into, OrderingList order) {
    for (int i = 0; i < order.count; i++) add_expr(planner, into, order.items[i].expr);
}

static void add_aggregate(Planner *planner, Facts *into, const Aggregate *call) {
    add_expr(planner, into, call->argument);
    add_expr(planner, into, call->second);
    add_expr(planner, into, call->filter);
    add_order(planner, into, call->order);
}

static void drop_own_references(Planner *planner, Facts *facts, const void *own, Source *const *sources,
                                int source_count) {
    Reference *kept = scratch_raw(planner, sizeof *kept * (size_t)facts->count);
    int count = 0;
    for (int i = 0; i < facts->count; i++) {
        const void *owner = facts->references[i].owner;
        bool is_own = owner == own;
        for (int j = 0; j < source_count && !is_own; j++) is_own = owner == sources[j];
        if (!is_own) kept[count++] = facts->references[i];
    }
    facts->references = kept;
    facts->count = count;
}

static Facts *remember(Planner *planner, const void *key, Facts facts) {
    Facts *kept = SCRATCH_NEW(planner, Facts);
    *kept = facts;
    memo_set(planner, key, planner, kept);
    return kept;
}

static Facts analyse_expr(Planner *planner, const Expr *expr, bool is_use) {
    enum { FUNCTION_WEIGHT = 20, SUBQUERY_WEIGHT = 3 };
    if (expr->kind == EXPR_CONSTANT || expr->kind == EXPR_PARAMETER)
        return (Facts){.may_vary = expr->kind == EXPR_PARAMETER};
    if (expr->kind == EXPR_COLUMN) return of_reference(planner, expr->source, expr);
    Facts *known = memo_find(planner, expr, planner);
    if (known) {
        known->is_shared |= is_use;
        return *known;
    }
    planner_descend(planner);
    Facts facts = {.weight = 1};
    if (expr->kind != EXPR_CALL) {
        merge(planner, &facts, facts_of_query(planner, expr->query));
        facts.weight = weights_add(facts.weight, expr->kind == EXPR_EXISTS ? WEIGHT_HEAVY : SUBQUERY_WEIGHT);
        facts.has_subquery = true;
        if (!facts.count) facts.weight = 1;
    } else {
        add_exprs(planner, &facts, expr->arguments);
        if (expr->op == OP_LET) drop_own_references(planner, &facts, expr->source, NULL, 0);
        if (expr->op == OP_FUNCTION) {
            facts.weight = weights_add(facts.weight, FUNCTION_WEIGHT);
            facts.is_volatile |= expr->function->is_volatile;
            facts.may_vary |= facts.is_volatile;
        }
    }
    planner_ascend(planner);
    return *remember(planner, expr, facts);
}

Facts facts_of_expr(Planner *planner, const Expr *expr) { return analyse_expr(planner, expr, false); }

Facts facts_of_source(Planner *planner, const Source *source) {
    if (source->kind == SOURCE_QUERY) return facts_of_query(planner, source->query);
    if (source->kind == SOURCE_WORKING) return of_reference(planner, source->query, NULL);
    if (source->kind != SOURCE_SERIES)
        return (Facts){.may_vary =
                           source->kind != SOURCE_TABLE || (source->table->origin != ORIGIN_BUILT_IN &&
                                                            source->table->origin != ORIGIN_DERIVED)};
    Facts facts = {0};
    add_expr(planner, &facts, source->start);
    add_expr(planner, &facts, source->stop);
    add_expr(planner, &facts, source->step);
    return facts;
}

Facts facts_of_query(Planner *planner, const Query *query) {
    const Facts *known = memo_find(planner, query, planner);
    if (known) return *known;
    planner_descend(planner);
    Facts facts = {.weight = query->kind == QUERY_SELECT ? 0 : WEIGHT_HEAVY};
    for (int i = 0; i < query->sources.count; i++) {
        merge(planner, &facts, facts_of_source(planner, query->sources.items[i]));
        add_exprs(planner, &facts, query->sources.items[i]->on);
    }
    add_exprs(planner, &facts, query->conditions);
    add_exprs(planner, &facts, query->outputs);
    for (int i = 0; i < query->aggregates.count; i++)
        add_aggregate(planner, &facts, &query->aggregates.items[i]);
    for (int i = 0; i < query->windows.count; i++) {
        const Window *window = &query->windows.items[i];
        add_aggregate(planner, &facts, &window->call);
        add_expr(planner, &facts, window->fallback);
        add_exprs(planner, &facts, window->partition);
        add_order(planner, &facts, window->order);
    }
    add_order(planner, &facts, query->order);
    add_expr(planner, &facts, query->limit);
    add_expr(planner, &facts, query->offset);
    for (int i = 0; i < query->arms.count; i++)
        merge(planner, &facts, facts_of_query(planner, query->arms.items[i]));
    if (query->call) drop_own_references(planner, &facts, query->call, NULL, 0);
    if (facts.count) drop_own_references(planner, &facts, query, query->sources.items, query->sources.count);
    planner_ascend(planner);
    return *remember(planner, query, facts);
}
