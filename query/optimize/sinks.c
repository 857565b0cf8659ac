#include "query/optimize/sinks.h"
#include "query/optimize/joins.h"

SinkDraft *sink_new(Planner *planner, SinkKind kind, OperatorDraft *base, const char *name) {
    SinkDraft *sink = SCRATCH_NEW(planner, SinkDraft);
    Sink *built = sink->built = PLAN_NEW(planner, Sink);
    built->kind = kind;
    built->name = name;
    built->id = planner->plan->sink_count++;
    built->is_eager = planner->subquery_depth > 0 || base;
    built->has_origin = base && !base->is_scalar;
    sink->base = base ? base : operator_new(planner, NULL, OPERATOR_ENTER, NULL, 1);
    Node *producer = sink->node =
        node_make(planner, &(Node){.kind = NODE_SINK, .subject = sink, .home = sink->base, .is_fixed = true});
    if (!base) {
        sink->subplan = PLAN_NEW(planner, Subplan);

        sink->subplan->sink = built;
        producer = node_make(planner, &(Node){.kind = NODE_SUBPLAN, .subject = sink});
    }
    sink->result = sink->extra =
        (RelationDraft){{RELATION_RESULT, built->id}, .sink = built, .producer = producer, .home = base};
    sink->extra.built.kind = RELATION_EXTRA;
    return sink;
}

OperatorDraft *sink_call(Planner *planner, Place at, const Query *query) {
    Facts facts = facts_of_query(planner, query);
    const Scope *scope = facts.is_volatile ? scope_of_references(at.scope, facts) : NULL;
    const Binding *let = scope ? scope->bindings.items[0] : NULL;
    return let && let->kind == BINDING_LET && let->source->is_call ? let->anchor : NULL;
}

OperatorDraft *sink_base(Planner *planner, Place at, const Query *query, bool needs_place) {
    Facts facts = facts_of_query(planner, query);
    OperatorDraft *base = sink_call(planner, at, query);
    if (!base && (facts.is_volatile || planner->feedback->is_cautious)) return at.op;
    if (!base) base = operator_cheapest(at.op, references_home(planner, at, facts));
    return needs_place && !base->is_scalar ? at.op : base;
}

PipelineDraft *sink_pipeline(Planner *planner, SinkDraft *sink, Scope *scope, const Guard *guard) {
    PipelineDraft *pipeline = SCRATCH_NEW(planner, PipelineDraft);
    pipeline->first = operator_new(planner, sink->base, OPERATOR_ENTER, NULL, 1);
    pipeline->end = (Place){scope, pipeline->first};
    Node *wanted = planner->yes;
    for (; guard && !sink->subplan; guard = guard->outer)
        if (operator_is_within(sink->base, guard->flag->home))
            wanted = node_both(planner, wanted, guard->flag);
    if (wanted != planner->yes) {
        pipeline->end.op = operator_new(planner, pipeline->first, OPERATOR_FILTER, wanted, 0.7);
        planner->used_guard = true;
    }
    SCRATCH_ADD(planner, sink->pipelines, pipeline);
    return pipeline;
}

static Scope *round_scope(Planner *planner, Scope *outer, SinkDraft *recursion, OperatorDraft *anchor) {
    Scope *scope = SCRATCH_NEW(planner, Scope);
    Binding *round = SCRATCH_NEW(planner, Binding);
    *round = (Binding){.kind = BINDING_ROUND, .owner = recursion->query, .sink = recursion, .anchor = anchor};
    scope->outer = outer;
    SCRATCH_ADD(planner, scope->bindings, round);
    return scope;
}

void sink_feed(Planner *planner, SinkDraft *sink, Place at, const Query *body, SinkDraft *recursion) {
    planner_descend(planner);
    Choices choices = {0};
    do {
        PipelineDraft *pipeline = sink_pipeline(planner, sink, NULL, at.guard);
        Scope *outer = sink->subplan ? NULL : at.scope;
        if (recursion) outer = round_scope(planner, outer, recursion, pipeline->first);
        if (body->call)
            outer = scope_with_let(planner, (Place){outer, pipeline->end.op}, body->call,
                                   term_of_flag(planner, planner->yes));
        bool used_guard = planner->used_guard;
        pipeline->end.scope = scope_open(planner, outer, body, &choices);
        pipeline->end.op = join_scope(planner, pipeline->end);
        planner->used_guard = used_guard;
    } while (choices_advance(&choices));
    planner_ascend(planner);
}

void sink_seal(Planner *planner, SinkDraft *sink) {
    Term *origins = SCRATCH_ARRAY(planner, Term, sink->pipelines.count);
    for (int i = 0; i < sink->pipelines.count; i++) {
        sink->rows += sink->pipelines.items[i]->end.op->estimate / sink->base->estimate;
        origins[i] = term_in_range(node_row(planner, sink->base), planner->no, 0, BATCH_SIZE);
    }
    if (sink->built->has_origin) sink_add_terms(planner, sink, origins, PHYSICAL_I32, USE_KEY);
}

/* The input that already has these values and nulls in every pipeline, or -1. */
static int find_input(const SinkDraft *sink, Node *const *values, const Term *terms) {
    for (int column = 0; column < sink->built->shapes.count; column++) {
        int same = 0;
        while (same < sink->pipelines.count &&
               sink->pipelines.items[same]->values.items[column] == values[same] &&
               sink->pipelines.items[same]->nulls.items[column] == terms[same].nulls)
            same++;
        if (same == sink->pipelines.count) return column;
    }
    return -1;
}

Output sink_add_terms(Planner *planner, SinkDraft *sink, const Term *terms, PhysicalType physical, Use use) {
    int count = sink->pipelines.count;
    Term span = {.low = INT64_MAX, .high = INT64_MIN};
    bool is_nullable = false, is_constant = use == USE_READ && node_is_constant(terms[0].node);
    for (int i = 0; i < count; i++) {
        span.low = terms[i].low < span.low ? terms[i].low : span.low;
        span.high = terms[i].high > span.high ? terms[i].high : span.high;
        is_nullable |= terms[i].nulls != planner->no;
        is_constant &= terms[i].node == terms[0].node && terms[i].low == terms[0].low;
    }
    if (physical == PHYSICAL_I64 && use != USE_TYPE &&
        (use == USE_VALUE ? term_is_signed32(span) : term_fits32(span)))
        physical = PHYSICAL_I32;
    Output output = {NULL, -1, {physical, is_nullable}, span.low, span.high};
    if (is_constant && !is_nullable) {
        output.constant = terms[0].node;
        return output;
    }
    output.relation = &sink->result;
    Node **values = SCRATCH_ARRAY(planner, Node *, count);
    for (int i = 0; i < count; i++) values[i] = term_as(planner, terms[i], physical);
    if (use != USE_KEY && use != USE_TYPE) output.column = find_input(sink, values, terms);
    if (output.column >= 0 && sink->built->shapes.items[output.column].nullable == is_nullable) return output;
    output.column = sink->built->shapes.count;
    PLAN_ADD(planner, sink->built->shapes, output.shape);
    APPEND(&planner->in_code, sink->built->ranges, (ProvenRange){span.low, span.high});
    for (int i = 0; i < count; i++) {
        SCRATCH_ADD(planner, sink->pipelines.items[i]->values, values[i]);
        SCRATCH_ADD(planner, sink->pipelines.items[i]->nulls, terms[i].nulls);
    }
    return output;
}

/* Reading a column cannot fail, unless computing its row can. */
static bool may_fail(const Node *node) {
    while (node->kind == NODE_GATHER || node->kind == NODE_GATHER_NULLS) node = node->operands[0];
    return node->kind == NODE_KERNEL || node->kind == NODE_FUNCTION || node->kind == NODE_SECOND ||
           node->kind == NODE_FIND;
}

/* A choice passes on only the faults of what it chooses. */
static Term compile_filtered(Planner *planner, Place at, const Expr *expr, const Expr *filter) {
    if (!filter) return compile_shared(planner, at, expr);
    Node *flag = term_truth(planner, compile_shared(planner, at, filter));
    Term term = compile_shared(planner, place_guarded(planner, at, flag), expr);
    if (may_fail(term.node))
        term.node = node_select(planner, flag, term.node, node_constant(planner, term.node->physical, 0));
    if (may_fail(term.nulls)) term.nulls = node_both(planner, flag, term.nulls);
    return term;
}

Output sink_add(Planner *planner, SinkDraft *sink, const Expr *expr, Use use) {
    return sink_add_filtered(planner, sink, expr, NULL, use);
}

Output sink_add_filtered(Planner *planner, SinkDraft *sink, const Expr *expr, const Expr *filter, Use use) {
    Term *terms = SCRATCH_ARRAY(planner, Term, sink->pipelines.count);
    bool used_guard = planner->used_guard;
    for (int i = 0; i < sink->pipelines.count; i++) {
        terms[i] = compile_filtered(planner, sink->pipelines.items[i]->end, expr, filter);
        if (use == USE_TRUTH) terms[i] = term_of_flag(planner, term_truth(planner, terms[i]));
    }
    planner->used_guard = used_guard;
    return sink_add_terms(planner, sink, terms, type_physical(expr->type), use);
}

Term output_at(Planner *planner, Output output, Node *rows) {
    if (output.constant) return term_in_range(output.constant, planner->no, output.low, output.high);
    Node *nulls = output.shape.nullable ? relation_gather_nulls(planner, output.relation, output.column, rows)
                                        : planner->no;
    return term_in_range(relation_gather(planner, output.relation, output.column, output.shape.type, rows),
                         nulls, output.low, output.high);
}
