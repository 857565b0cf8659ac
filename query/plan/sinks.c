#include "query/plan/sinks.h"
#include "query/plan/joins.h"

Sink *sink_new(Planner *planner, StageKind kind, Level *base, const char *name) {
    Sink *sink = SCRATCH_NEW(planner, Sink);
    Stage *stage = sink->stage = PLAN_NEW(planner, Stage);
    stage->kind = kind;
    stage->name = name;
    stage->enough = INT64_MAX;
    stage->is_eager = planner->subquery_depth > 0 || base;
    stage->has_origin = base && !base->is_scalar;
    sink->base = base ? base : level_new(planner, NULL, LEVEL_ENTER, NULL, 1);
    Node *producer = sink->node = node_make(
        planner, &(Node){.kind = NODE_STAGE, .subject = sink, .home = sink->base, .is_fixed = true});
    if (!base) {
        sink->task = PLAN_NEW(planner, Task);
        sink->task->root = sink->base;
        sink->task->stage = stage;
        producer = node_make(planner, &(Node){.kind = NODE_TASK, .subject = sink});
    }
    stage->result = stage->extra =
        (Relation){.input = -1, .stage = stage, .producer = producer, .home = base};
    return sink;
}

Level *sink_base(Planner *planner, Place at, const Query *query, bool needs_place) {
    Facts facts = facts_of_query(planner, query);
    if (facts.is_volatile || planner->experience->is_cautious) return at.level;
    Level *base = level_cheapest(at.level, references_home(planner, at, facts));
    return needs_place && !base->is_scalar ? at.level : base;
}

Pipe *sink_branch(Planner *planner, Sink *sink, Scope *scope, const Guard *guard) {
    Pipe *pipe = SCRATCH_NEW(planner, Pipe);
    pipe->first = level_new(planner, sink->base, LEVEL_ENTER, NULL, 1);
    pipe->end = (Place){scope, pipe->first};
    Node *wanted = planner->yes;
    for (; guard && !sink->task; guard = guard->outer)
        if (level_is_within(sink->base, guard->flag->home)) wanted = node_both(planner, wanted, guard->flag);
    if (wanted != planner->yes) {
        pipe->end.level = level_new(planner, pipe->first, LEVEL_FILTER, wanted, 0.7);
        planner->used_guard = true;
    }
    SCRATCH_ADD(planner, sink->pipes, pipe);
    return pipe;
}

static Scope *round_scope(Planner *planner, Scope *outer, Sink *recursion, Level *anchor) {
    Scope *scope = SCRATCH_NEW(planner, Scope);
    Binding *round = SCRATCH_NEW(planner, Binding);
    *round = (Binding){.kind = BINDING_ROUND, .owner = recursion->query, .sink = recursion, .anchor = anchor};
    scope->outer = outer;
    SCRATCH_ADD(planner, scope->bindings, round);
    return scope;
}

void sink_feed(Planner *planner, Sink *sink, Place at, const Query *body, Sink *recursion) {
    planner_descend(planner);
    Choices choices = {0};
    do {
        Pipe *pipe = sink_branch(planner, sink, NULL, at.guard);
        Scope *outer = sink->task ? NULL : at.scope;
        if (recursion) outer = round_scope(planner, outer, recursion, pipe->first);
        bool used_guard = planner->used_guard;
        pipe->end.scope = scope_open(planner, outer, body, &choices);
        pipe->end.level = join_scope(planner, pipe->end);
        planner->used_guard = used_guard;
    } while (choices_advance(&choices));
    planner_ascend(planner);
}

void sink_seal(Planner *planner, Sink *sink) {
    Term *origins = SCRATCH_ARRAY(planner, Term, sink->pipes.count);
    for (int i = 0; i < sink->pipes.count; i++) {
        sink->rows += sink->pipes.items[i]->end.level->estimate / sink->base->estimate;
        origins[i] = term_in_range(node_row(planner, sink->base), planner->no, 0, BATCH_SIZE);
    }
    if (sink->stage->has_origin) sink_add_terms(planner, sink, origins, PHYSICAL_I32, USE_KEY);
}

static int find_input(const Sink *sink, Node *const *values, const Term *terms) {
    for (int column = 0; column < sink->stage->shapes.count; column++) {
        int same = 0;
        while (same < sink->pipes.count && sink->pipes.items[same]->values.items[column] == values[same] &&
               sink->pipes.items[same]->nulls.items[column] == terms[same].nulls)
            same++;
        if (same == sink->pipes.count) return column;
    }
    return -1;
}

Output sink_add_terms(Planner *planner, Sink *sink, const Term *terms, PhysicalType lane, Use use) {
    int count = sink->pipes.count;
    Term span = {.low = INT64_MAX, .high = INT64_MIN};
    bool is_nullable = false, is_constant = use == USE_READ && node_is_constant(terms[0].node);
    for (int i = 0; i < count; i++) {
        span.low = terms[i].low < span.low ? terms[i].low : span.low;
        span.high = terms[i].high > span.high ? terms[i].high : span.high;
        is_nullable |= terms[i].nulls != planner->no;
        is_constant &= terms[i].node == terms[0].node && terms[i].low == terms[0].low;
    }
    if (lane == PHYSICAL_I64 && use != USE_TYPE &&
        (use == USE_VALUE ? term_is_signed32(span) : term_fits32(span)))
        lane = PHYSICAL_I32;
    Output output = {NULL, -1, {lane, is_nullable}, span.low, span.high};
    if (is_constant && !is_nullable) {
        output.constant = terms[0].node;
        return output;
    }
    output.relation = &sink->stage->result;
    Node **values = SCRATCH_ARRAY(planner, Node *, count);
    for (int i = 0; i < count; i++) values[i] = term_in_lane(planner, terms[i], lane);
    if (use != USE_KEY && use != USE_TYPE) output.column = find_input(sink, values, terms);
    if (output.column >= 0 && sink->stage->shapes.items[output.column].nullable == is_nullable) return output;
    output.column = sink->stage->shapes.count;
    PLAN_ADD(planner, sink->stage->shapes, output.shape);
    for (int i = 0; i < count; i++) {
        SCRATCH_ADD(planner, sink->pipes.items[i]->values, values[i]);
        SCRATCH_ADD(planner, sink->pipes.items[i]->nulls, terms[i].nulls);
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
        term.node = node_select(planner, flag, term.node, node_constant(planner, term.node->lane, 0));
    if (may_fail(term.nulls)) term.nulls = node_both(planner, flag, term.nulls);
    return term;
}

Output sink_add(Planner *planner, Sink *sink, const Expr *expr, Use use) {
    return sink_add_filtered(planner, sink, expr, NULL, use);
}

Output sink_add_filtered(Planner *planner, Sink *sink, const Expr *expr, const Expr *filter, Use use) {
    Term *terms = SCRATCH_ARRAY(planner, Term, sink->pipes.count);
    bool used_guard = planner->used_guard;
    for (int i = 0; i < sink->pipes.count; i++) {
        terms[i] = compile_filtered(planner, sink->pipes.items[i]->end, expr, filter);
        if (use == USE_TRUTH) terms[i] = term_of_flag(planner, term_truth(planner, terms[i]));
    }
    planner->used_guard = used_guard;
    return sink_add_terms(planner, sink, terms, type_physical(expr->type), use);
}

Term output_at(Planner *planner, Output output, Node *rows) {
    if (output.constant) return term_in_range(output.constant, planner->no, output.low, output.high);
    Node *nulls = output.shape.nullable ? relation_gather_nulls(planner, output.relation, output.column, rows)
                                        : planner->no;
    return term_in_range(relation_gather(planner, output.relation, output.column, output.shape.lane, rows),
                         nulls, output.low, output.high);
}
