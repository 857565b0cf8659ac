/* Subqueries in expressions. One that is only look-ups is joined in place; any other gets a sink, which runs
 * once for a whole vector of outer rows. */
#include "query/optimize/joins.h"
#include "query/optimize/sinks.h"

static SinkDraft *open_sink(Planner *planner, Place at, SinkKind kind, const Query *body) {
    OperatorDraft *base = query_is_inline(planner, body) ? sink_base(planner, at, body, false) : NULL;
    SinkDraft *sink = sink_new(planner, kind, base, NULL);
    sink_feed(planner, sink, at, body, NULL);
    sink_seal(planner, sink);
    return sink;
}

static Term exists_by_sink(Planner *planner, Place at, const Query *body) {
    SinkDraft *sink = open_sink(planner, at, SINK_EXISTS, body);
    return term_of_flag(
        planner, relation_gather(planner, &sink->result, 0, PHYSICAL_I32, node_row(planner, sink->base)));
}

static Term scalar_by_sink(Planner *planner, Place at, const Query *body) {
    SinkDraft *sink = open_sink(planner, at, SINK_AGGREGATE, body);
    sink->built->aggregate.is_dense = true;
    sink->built->aggregate.key_count = sink->built->has_origin;
    Node *row = node_row(planner, sink->base);
    Term count = output_at(planner, sink_aggregate(planner, sink, &(Aggregate){AGGREGATE_COUNT}), row);
    Aggregate any = {AGGREGATE_ANY, .argument = body->outputs.items[0]};
    Term value = output_at(planner, sink_aggregate(planner, sink, &any), row);
    value.nulls = node_binary(planner, KERNEL_CHECK_ONE_ROW, count.node, value.nulls);
    return value;
}

static Term compile_query(Planner *planner, Place at, const Expr *expr) {
    const Query *body = query_as_select(planner, expr->query);
    bool is_exists = expr->kind == EXPR_EXISTS;
    Place inside = {scope_open(planner, at.scope, body, NULL), at.op, at.guard};
    bool is_in_place = scope_is_single(inside.scope) || (is_exists && scope_is_probe(inside.scope, at.op));
    if (!is_in_place || facts_of_query(planner, body).is_volatile)
        return is_exists ? exists_by_sink(planner, at, body) : scalar_by_sink(planner, at, body);
    Node *found = join_in_place(planner, inside);
    if (is_exists) return term_of_flag(planner, found);
    Term value = compile(planner, place_guarded(planner, inside, found), body->outputs.items[0]);
    return term_or_null(planner, value, node_not(planner, found));
}

Term compile_subquery(Planner *planner, Place at, const Expr *expr) {
    planner->subquery_depth++;
    Term term = compile_query(planner, at, expr);
    planner->subquery_depth--;
    return term;
}
