/* The stage for each kind of query, and how its columns are read. */
#include "query/plan/sinks.h"

/* No aggregate lives to see more rows than this. */
static const int64_t most_rows = (int64_t)1 << 46;

static const SortKey *add_order(Planner *planner, Sink *sink, OrderingList order, const Expr *filter) {
    SortKey *keys = ARENA_ARRAY(&planner->plan->arena, SortKey, order.count);
    for (int i = 0; i < order.count; i++)
        keys[i] = (SortKey){sink_add_filtered(planner, sink, order.items[i].expr, filter, USE_VALUE).column,
                            order.items[i].descending, order.items[i].nulls_first};
    return keys;
}

static Output add_argument(Planner *planner, Sink *sink, const Expr *expr, const Expr *filter, Use use) {
    return expr ? sink_add_filtered(planner, sink, expr, filter, use) : (Output){.column = NO_COLUMN};
}

static int64_t times(int64_t value, int64_t count) {
    int64_t product;
    return __builtin_mul_overflow(value, count, &product) ? (value < 0 ? INT64_MIN : INT64_MAX) : product;
}

/* Fills in the fold, and describes its result, which covers at most `rows` rows. */
static Output add_fold(Planner *planner, Sink *sink, const Aggregate *call, Fold *fold, int64_t rows) {
    AggregateKind kind = call->kind;
    bool only_picks = kind == AGGREGATE_COUNT || kind == AGGREGATE_ANY || kind == AGGREGATE_ARG_MIN ||
                      kind == AGGREGATE_ARG_MAX;
    Output result =
        add_argument(planner, sink, call->argument, call->filter, only_picks ? USE_BITS : USE_VALUE);
    Output second = add_argument(planner, sink, call->second, call->filter, USE_VALUE);
    *fold = (Fold){kind,
                   result.column,
                   second.column,
                   add_argument(planner, sink, call->filter, NULL, USE_TRUTH).column,
                   call->is_distinct,
                   add_order(planner, sink, call->order, call->filter),
                   call->order.count};
    result.shape.nullable |= second.shape.nullable || call->filter;
    if (kind == AGGREGATE_COUNT) return (Output){.shape = {PHYSICAL_I64, false}, .high = rows};
    if (kind == AGGREGATE_SQUARES) return (Output){.shape = {PHYSICAL_F64, false}};
    if (kind == AGGREGATE_SUM && physical_is_integer(result.shape.lane)) {
        result.shape.lane = PHYSICAL_I64;
        if (result.low < 0) result.low = times(result.low, rows);
        if (result.high > 0) result.high = times(result.high, rows);
    }
    if (kind == AGGREGATE_BIT_AND || kind == AGGREGATE_BIT_OR || kind == AGGREGATE_BIT_XOR) {
        uint64_t bits =
            (uint64_t)(result.low < 0 ? ~result.low : 0) | (uint64_t)(result.high > 0 ? result.high : 0);
        result.high = (int64_t)(UINT64_MAX >> __builtin_clzll(bits | 1));
        result.low = result.low < 0 ? ~result.high : 0;
    }
    return result;
}

Output sink_aggregate(Planner *planner, Sink *sink, const Aggregate *call) {
    Stage *stage = sink->stage;
    Fold fold;
    Output output = add_fold(planner, sink, call, &fold, most_rows);
    output.shape.nullable |= stage->spec.is_dense && !aggregate_is_never_null(call->kind);
    fold.result = output.shape;
    output.relation = &stage->result;
    output.column = stage->spec.key_count + stage->folds.count;
    PLAN_ADD(planner, stage->folds, fold);
    return output;
}

/* The windows that give the argument's value in some other row. */
static Output add_neighbour(Planner *planner, Sink *sink, const Window *window, WindowFold *fold) {
    Output output = sink_add(planner, sink, window->call.argument, window->fallback ? USE_TYPE : USE_BITS);
    Output second = add_argument(planner, sink, window->call.second, NULL, USE_VALUE);
    Output fallback = add_argument(planner, sink, window->fallback, NULL, USE_TYPE);
    fold->fold.argument = output.column;
    fold->fold.second = second.column;
    fold->fallback = fallback.column;
    bool is_end = window->kind == WINDOW_FIRST_VALUE || window->kind == WINDOW_LAST_VALUE;
    output.shape.nullable |=
        second.shape.nullable || fallback.shape.nullable || !(is_end || window->fallback);
    if (window->fallback && fallback.low < output.low) output.low = fallback.low;
    if (window->fallback && fallback.high > output.high) output.high = fallback.high;
    return output;
}

static Output add_window_call(Planner *planner, Sink *sink, const Window *window, WindowFold *fold) {
    bool may_be_empty = window->frame.start > 0 || window->frame.end < 0;
    Output output = {.shape = {PHYSICAL_I64, false}, .low = 1, .high = INT32_MAX};
    switch (window->kind) {
    case WINDOW_ROW_NUMBER:
    case WINDOW_RANK:
    case WINDOW_DENSE_RANK: return output;
    case WINDOW_PERCENT_RANK:
    case WINDOW_CUME_DIST: return (Output){.shape = {PHYSICAL_F64, false}};
    case WINDOW_NTILE: {
        Output buckets = sink_add(planner, sink, window->call.argument, USE_VALUE);
        fold->fold.argument = buckets.column;
        output.shape = (Shape){PHYSICAL_I32, buckets.shape.nullable};
        return output;
    }
    case WINDOW_LAG:
    case WINDOW_LEAD: return add_neighbour(planner, sink, window, fold);
    case WINDOW_AGGREGATE:
        output = add_fold(planner, sink, &window->call, &fold->fold, INT32_MAX);
        output.shape.nullable |= may_be_empty && !aggregate_is_never_null(window->call.kind);
        return output;
    default:
        output = add_neighbour(planner, sink, window, fold);
        output.shape.nullable |= may_be_empty;
        return output;
    }
}

static Output add_window(Planner *planner, Sink *sink, const Window *window) {
    Stage *stage = sink->stage;
    int *partition = ARENA_ARRAY(&planner->plan->arena, int, window->partition.count + 1);
    int partition_count = stage->has_origin;
    for (int i = 0; i < window->partition.count; i++)
        partition[partition_count++] = sink_add(planner, sink, window->partition.items[i], USE_VALUE).column;
    WindowFold fold = {window->kind,        {.argument = NO_COLUMN, .second = NO_COLUMN, .filter = NO_COLUMN},
                       NO_COLUMN,           partition,
                       partition_count,     add_order(planner, sink, window->order, NULL),
                       window->order.count, window->frame};
    Output output = add_window_call(planner, sink, window, &fold);
    fold.fold.result = output.shape;
    output.relation = &stage->extra;
    output.column = stage->windows.count;
    PLAN_ADD(planner, stage->windows, fold);
    return output;
}

static void open_aggregate(Planner *planner, Sink *sink) {
    const Query *query = sink->query;
    for (int i = 0; i < query->outputs.count; i++)
        sink->outputs[i] = sink_add(planner, sink, query->outputs.items[i], USE_KEY);
    sink->stage->spec.key_count = sink->stage->shapes.count;
    sink->stage->spec.is_dense = query->outputs.count == 0;
    sink->rows *= 0.4;
}

static Node *compile_bound(Planner *planner, Place at, const Expr *expr, int64_t otherwise) {
    Node *absent = node_constant(planner, PHYSICAL_I64, otherwise);
    if (!expr) return absent;
    Term term = compile(planner, at, expr);
    return node_select(planner, term.nulls, absent, term_in_lane(planner, term, PHYSICAL_I64));
}

static void open_sort(Planner *planner, Sink *sink, Place at) {
    const Query *query = sink->query;
    Stage *stage = sink->stage;
    stage->order.items = (SortKey *)add_order(planner, sink, query->order, NULL);
    stage->order.count = query->order.count;
    stage->is_single = query_is_single(query);
    at = (Place){sink->task ? NULL : at.scope, sink->base};
    sink->bounds[0] = compile_bound(planner, at, query->limit, INT64_MAX);
    sink->bounds[1] = compile_bound(planner, at, query->offset, 0);
    if (node_is_constant(sink->bounds[0]) && (double)sink->bounds[0]->number < sink->rows)
        sink->rows = (double)sink->bounds[0]->number;
}

static Sink *start(Planner *planner, StageKind kind, Level *base, const Query *query) {
    Sink *sink = sink_new(planner, kind, base, query->name);
    sink->query = sink->body = query;
    sink->outputs = SCRATCH_ARRAY(planner, Output, query->types.count);
    return sink;
}

/* Plans the recursion as if only the `nullable` columns could be NULL, and marks those that can after all. */
static Sink *try_recursion(Planner *planner, Place at, Level *base, const Query *query, bool *nullable) {
    Sink *sink = start(planner, STAGE_RECURSIVE, base, query);
    Stage *stage = sink->stage;
    for (int i = 0; i < query->types.count; i++) {
        Term any = term_of_type(sink->node, planner->no, query->types.items[i]);
        sink->outputs[i] = (Output){&stage->result,
                                    stage->has_origin + i,
                                    {type_physical(query->types.items[i]), nullable[i]},
                                    any.low,
                                    any.high};
    }
    const Query *arms[2] = {query_as_select(planner, query->arms.items[0]),
                            query_as_select(planner, query->arms.items[1])};
    sink_feed(planner, sink, at, arms[0], NULL);
    stage->seed_count = sink->pipes.count;
    stage->is_distinct = query->is_distinct;
    sink_feed(planner, sink, (Place){at.scope, at.level}, arms[1], sink);
    sink_seal(planner, sink);
    bool holds = true;
    Term *terms = SCRATCH_ARRAY(planner, Term, sink->pipes.count);
    for (int i = 0; i < query->types.count; i++) {
        for (int j = 0; j < sink->pipes.count; j++)
            terms[j] =
                compile(planner, sink->pipes.items[j]->end, arms[j >= stage->seed_count]->outputs.items[i]);
        Output output = sink_add_terms(planner, sink, terms, sink->outputs[i].shape.lane, USE_TYPE);
        holds &= nullable[i] || !output.shape.nullable;
        stage->shapes.items[output.column].nullable = nullable[i] |= output.shape.nullable;
    }
    sink->rows *= 8;
    return holds ? sink : NULL;
}

static Sink *open_recursion(Planner *planner, Place at, Level *base, const Query *query) {
    bool *nullable = SCRATCH_ARRAY(planner, bool, query->types.count);
    for (int attempt = 0;; attempt++) {
        for (int i = 0; attempt == 2 && i < query->types.count; i++) nullable[i] = true;
        Sink *sink = try_recursion(planner, at, base, query, nullable);
        if (sink) return sink;
    }
}

static Sink *open_query(Planner *planner, Place at, Level *base, const Query *query) {
    static const StageKind kinds[QUERY_RECURSIVE] = {
        [QUERY_AGGREGATE] = STAGE_AGGREGATE, [QUERY_WINDOW] = STAGE_WINDOW, [QUERY_SORT] = STAGE_SORT};
    if (query->kind == QUERY_RECURSIVE) return open_recursion(planner, at, base, query);
    Sink *sink = start(planner, kinds[query->kind], base, query);
    if (query->kind == QUERY_UNION || query->kind == QUERY_VALUES)
        sink->body = query_unfolded(planner, query);
    sink_feed(planner, sink, at, sink->body, NULL);
    sink_seal(planner, sink);
    if (query->kind == QUERY_AGGREGATE) open_aggregate(planner, sink);
    if (query->kind == QUERY_SORT) open_sort(planner, sink, at);
    sink->is_single = query_is_single(query) ||
                      (sink->task && sink->pipes.count == 1 && sink->pipes.items[0]->end.level->is_scalar);
    return sink;
}

Sink *sink_of_query(Planner *planner, Place at, const Query *query) {
    Level *base =
        query_is_inline(planner, query) ? sink_base(planner, at, query, !query_is_single(query)) : NULL;
    const Scope *owner = base ? scope_of_references(at.scope, facts_of_query(planner, query)) : NULL;
    bool is_reusable = !base || (query->is_materialized && base->is_scalar);
    Sink *sink = is_reusable ? memo_find(planner, query, owner) : NULL;
    if (sink && (sink->task || level_is_within(at.level, sink->base))) return sink;
    if (is_reusable) at.guard = NULL;
    sink = open_query(planner, at, base, query);
    if (is_reusable) memo_set(planner, query, owner, sink);
    return sink;
}

Relation *sink_listing(Sink *sink) {
    return sink->stage->kind == STAGE_SORT ? &sink->stage->extra : &sink->stage->result;
}

static Node *stored_row(Planner *planner, Sink *sink, Node *rows) {
    if (sink->stage->kind != STAGE_SORT) return rows;
    return relation_gather(planner, &sink->stage->extra, PICK_ROW, PHYSICAL_I32, rows);
}

static bool always_has_row(const Sink *sink) {
    const Query *body = sink->body;
    return sink->stage->spec.is_dense ||
           (sink->task && body->kind == QUERY_SELECT && !body->sources.count && !body->conditions.count);
}

Term sink_only_row(Planner *planner, Sink *sink) {
    Node *row = node_row(planner, sink->base), *missing = planner->no;
    if (sink->stage->is_single)
        missing = node_binary(planner, KERNEL_LT32, stored_row(planner, sink, row), planner->no);
    else if (!always_has_row(sink))
        missing =
            node_binary(planner, KERNEL_EQ32, relation_count(planner, sink_listing(sink), NULL), planner->no);
    return term_in_range(row, missing, 0, BATCH_SIZE);
}

Term sink_column(Planner *planner, Sink *sink, int column, Node *rows) {
    const Query *body = sink->body;
    Output *output = &sink->outputs[column];
    if (!output->relation && !output->constant) {
        int extra = column - body->outputs.count;
        planner_descend(planner);
        if (extra < 0)
            *output = sink_add(planner, sink, body->outputs.items[column], USE_READ);
        else if (body->kind == QUERY_AGGREGATE)
            *output = sink_aggregate(planner, sink, &body->aggregates.items[extra]);
        else
            *output = add_window(planner, sink, &body->windows.items[extra]);
        planner_ascend(planner);
    }
    return output_at(planner, *output, stored_row(planner, sink, rows));
}
