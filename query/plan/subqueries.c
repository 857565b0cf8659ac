/* Subqueries in expressions. One that is only look-ups is joined in place; any other gets a stage, which runs
 * once for a whole vector of outer rows. */
#include "query/plan/joins.h"
#include "query/plan/sinks.h"

static Sink *open_stage(Planner *planner, Place at, StageKind kind, const Query *body) {
    Level *base = query_is_inline(planner, body) ? sink_base(planner, at, body, false) : NULL;
    Sink *sink = sink_new(planner, kind, base, NULL);
    sink_feed(planner, sink, at, body, NULL);
    sink_seal(planner, sink);
    return sink;
}

static Term staged_exists(Planner *planner, Place at, const Query *body) {
    Sink *sink = open_stage(planner, at, STAGE_EXISTS, body);
    return term_of_flag(planner, relation_gather(planner, &sink->stage->result, 0, PHYSICAL_I32,
                                                 node_row(planner, sink->base)));
}

static Term staged_scalar(Planner *planner, Place at, const Query *body) {
    Sink *sink = open_stage(planner, at, STAGE_AGGREGATE, body);
    sink->stage->spec.is_dense = true;
    sink->stage->spec.key_count = sink->stage->has_origin;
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
    Place inside = {scope_open(planner, at.scope, body, NULL), at.level, at.guard};
    bool is_in_place = scope_is_single(inside.scope) || (is_exists && scope_is_probe(inside.scope, at.level));
    if (!is_in_place || facts_of_query(planner, body).is_volatile)
        return is_exists ? staged_exists(planner, at, body) : staged_scalar(planner, at, body);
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
