/* The sink for each kind of query, and how its columns are read. */
#include "query/optimize/sinks.h"

/* No aggregate lives to see more rows than this. */
static const int64_t most_rows = (int64_t)1 << 46;

static const SortKey *add_order(Planner *planner, SinkDraft *sink, OrderingList order, const Expr *filter) {
    SortKey *keys = NEW_ARRAY(&planner->in_plan, SortKey, order.count);
    for (int i = 0; i < order.count; i++)
        keys[i] = (SortKey){sink_add_filtered(planner, sink, order.items[i].expr, filter, USE_VALUE).column,
                            order.items[i].descending, order.items[i].nulls_first};
    return keys;
}

static Output add_argument(Planner *planner, SinkDraft *sink, const Expr *expr, const Expr *filter, Use use) {
    return expr ? sink_add_filtered(planner, sink, expr, filter, use) : (Output){.column = NO_COLUMN};
}

static int64_t times(int64_t value, int64_t count) {
    int64_t product;
    return __builtin_mul_overflow(value, count, &product) ? (value < 0 ? INT64_MIN : INT64_MAX) : product;
}

/* Fills in the fold, and describes its result, which covers at most `rows` rows. */
static Output add_fold(Planner *planner, SinkDraft *sink, const Aggregate *call, Fold *fold, int64_t rows) {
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
    if (kind == AGGREGATE_SUM && physical_is_integer(result.shape.type)) {
        result.shape.type = PHYSICAL_I64;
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

Output sink_aggregate(Planner *planner, SinkDraft *sink, const Aggregate *call) {
    Sink *built = sink->built;
    Fold fold;
    Output output = add_fold(planner, sink, call, &fold, most_rows);
    output.shape.nullable |= built->aggregate.is_dense && !aggregate_is_never_null(call->kind);
    fold.result = output.shape;
    output.relation = &sink->result;
    output.column = built->aggregate.key_count + built->aggregate.folds.count;
    PLAN_ADD(planner, built->aggregate.folds, fold);
    return output;
}

/* The windows that give the argument's value in some other row. */
static Output add_neighbour(Planner *planner, SinkDraft *sink, const Window *window, WindowFold *fold) {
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

static Output add_window_call(Planner *planner, SinkDraft *sink, const Window *window, WindowFold *fold) {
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

static Output add_window(Planner *planner, SinkDraft *sink, const Window *window) {
    Sink *built = sink->built;
    int *partition = NEW_ARRAY(&planner->in_plan, int, window->partition.count + 1);
    int partition_count = built->has_origin;
    for (int i = 0; i < window->partition.count; i++)
        partition[partition_count++] = sink_add(planner, sink, window->partition.items[i], USE_VALUE).column;
    WindowFold fold = {window->kind,        {.argument = NO_COLUMN, .second = NO_COLUMN, .filter = NO_COLUMN},
                       NO_COLUMN,           partition,
                       partition_count,     add_order(planner, sink, window->order, NULL),
                       window->order.count, window->frame};
    Output output = add_window_call(planner, sink, window, &fold);
    fold.fold.result = output.shape;
    output.relation = &sink->extra;
    output.column = built->window.folds.count;
    PLAN_ADD(planner, built->window.folds, fold);
    return output;
}

static void open_aggregate(Planner *planner, SinkDraft *sink) {
    const Query *query = sink->query;
    for (int i = 0; i < query->outputs.count; i++)
        sink->outputs[i] = sink_add(planner, sink, query->outputs.items[i], USE_KEY);
    sink->built->aggregate.key_count = sink->built->shapes.count;
    sink->built->aggregate.is_dense = query->outputs.count == 0;
    sink->rows *= 0.4;
}

static Node *compile_bound(Planner *planner, Place at, const Expr *expr, int64_t otherwise) {
    Node *absent = node_constant(planner, PHYSICAL_I64, otherwise);
    if (!expr) return absent;
    Term term = compile(planner, at, expr);
    return node_select(planner, term.nulls, absent, term_as(planner, term, PHYSICAL_I64));
}

static void open_sort(Planner *planner, SinkDraft *sink, Place at) {
    const Query *query = sink->query;
    Sink *built = sink->built;
    built->sort.order.items = add_order(planner, sink, query->order, NULL);
    built->sort.order.count = query->order.count;
    built->sort.is_single = query_is_single(query);
    at = (Place){sink->subplan ? NULL : at.scope, sink->base};
    sink->bounds[0] = compile_bound(planner, at, query->limit, INT64_MAX);
    sink->bounds[1] = compile_bound(planner, at, query->offset, 0);
    if (node_is_constant(sink->bounds[0]) && (double)sink->bounds[0]->number < sink->rows)
        sink->rows = (double)sink->bounds[0]->number;
}

/* Whether it found any. */
static bool tie_recursions(Planner *planner, const Query *query, uint64_t *bit) {
    bool has_found = query->kind == QUERY_RECURSIVE;
    if (has_found) memo_set(planner, query, &planner->plan->limit_count, bit);
    planner_descend(planner);
    for (int i = 0; query->kind != QUERY_RECURSIVE && i < query->sources.count + query->arms.count; i++) {
        const Source *source = query->arms.count ? NULL : query->sources.items[i];
        const Query *part = !source                                                ? query->arms.items[i]
                            : source->kind == SOURCE_QUERY && !source->is_optional ? source->query
                                                                                   : NULL;
        if (part && !part->is_materialized && (part->kind == QUERY_SELECT || part->kind >= QUERY_UNION))
            has_found |= tie_recursions(planner, part, bit);
    }
    planner_ascend(planner);
    return has_found;
}

uint64_t query_limit_bit(Planner *planner, const Query *query) {
    int *count = &planner->plan->limit_count;
    uint64_t *bit = memo_find(planner, query, count);
    if (!bit && query->limit && !query->order.count && *count < 64) {
        memo_set(planner, query, count, bit = SCRATCH_NEW(planner, uint64_t));
        if (tie_recursions(planner, query, bit)) *bit = (uint64_t)1 << (*count)++;
    }
    return bit ? *bit : 0;
}

static SinkDraft *start(Planner *planner, SinkKind kind, OperatorDraft *base, const Query *query) {
    SinkDraft *sink = sink_new(planner, kind, base, query->name);
    sink->query = sink->body = query;
    if (kind == SINK_SORT || kind == SINK_RECURSIVE) sink->built->limit_bit = query_limit_bit(planner, query);
    if (sink->built->limit_bit && sink->subplan) sink->subplan->is_volatile = true;
    sink->outputs = SCRATCH_ARRAY(planner, Output, query->types.count);
    return sink;
}

/* Plans the recursion as if only the `nullable` columns could be NULL, and marks those that can after all. */
static SinkDraft *try_recursion(Planner *planner, Place at, OperatorDraft *base, const Query *query,
                                bool *nullable) {
    SinkDraft *sink = start(planner, SINK_RECURSIVE, base, query);
    Sink *built = sink->built;
    for (int i = 0; i < query->types.count; i++) {
        Term any = term_of_type(sink->node, planner->no, query->types.items[i]);
        sink->outputs[i] = (Output){&sink->result,
                                    built->has_origin + i,
                                    {type_physical(query->types.items[i]), nullable[i]},
                                    any.low,
                                    any.high};
    }
    const Query *arms[2] = {query_as_select(planner, query->arms.items[0]),
                            query_as_select(planner, query->arms.items[1])};
    sink_feed(planner, sink, at, arms[0], NULL);
    built->recursion.seed_count = sink->pipelines.count;
    built->recursion.is_distinct = query->is_distinct;
    sink_feed(planner, sink, (Place){at.scope, at.op}, arms[1], sink);
    sink_seal(planner, sink);
    bool holds = true;
    Term *terms = SCRATCH_ARRAY(planner, Term, sink->pipelines.count);
    for (int i = 0; i < query->types.count; i++) {
        for (int j = 0; j < sink->pipelines.count; j++)
            terms[j] = compile(planner, sink->pipelines.items[j]->end,
                               arms[j >= built->recursion.seed_count]->outputs.items[i]);
        Output output = sink_add_terms(planner, sink, terms, sink->outputs[i].shape.type, USE_TYPE);
        holds &= nullable[i] || !output.shape.nullable;
        built->shapes.items[output.column].nullable = nullable[i] |= output.shape.nullable;
    }
    sink->rows *= 8;
    return holds ? sink : NULL;
}

/* Each try may find more columns that can be NULL. The third takes it that all can. */
static SinkDraft *open_recursion(Planner *planner, Place at, OperatorDraft *base, const Query *query) {
    bool *nullable = SCRATCH_ARRAY(planner, bool, query->types.count);
    for (int attempt = 0;; attempt++) {
        for (int i = 0; attempt == 2 && i < query->types.count; i++) nullable[i] = true;
        SinkDraft *sink = try_recursion(planner, at, base, query, nullable);
        if (sink) return sink;
    }
}

static SinkDraft *open_query(Planner *planner, Place at, OperatorDraft *base, const Query *query) {
    static const SinkKind kinds[QUERY_RECURSIVE] = {
        [QUERY_AGGREGATE] = SINK_AGGREGATE, [QUERY_WINDOW] = SINK_WINDOW, [QUERY_SORT] = SINK_SORT};
    if (query->kind == QUERY_RECURSIVE) return open_recursion(planner, at, base, query);
    SinkDraft *sink = start(planner, kinds[query->kind], base, query);
    if (query->kind == QUERY_UNION || query->kind == QUERY_VALUES)
        sink->body = query_unfolded(planner, query);
    sink_feed(planner, sink, at, sink->body, NULL);
    sink_seal(planner, sink);
    if (query->kind == QUERY_AGGREGATE) open_aggregate(planner, sink);
    if (query->kind == QUERY_SORT) open_sort(planner, sink, at);
    sink->is_single = query_is_single(query) || (sink->subplan && sink->pipelines.count == 1 &&
                                                 sink->pipelines.items[0]->end.op->is_scalar);
    return sink;
}

/* Rows can be joined only to the operator that they were made for. So a query that must run once for each
 * call of a function has to come before whatever else gives that call more rows. */
static void check_runs_once(Planner *planner, Place at, const Query *query, const OperatorDraft *call) {
    bool repeats = query->is_materialized && memo_find(planner, query, call);
    memo_set(planner, query, call, planner);
    for (const OperatorDraft *op = at.op; op != call; op = op->parent)
        repeats |= op->kind == OPERATOR_EXPAND || op->kind == OPERATOR_MAPPED;
    if (!repeats) return;
    error_set(planner->attempt.error, STATE_FEATURE_NOT_SUPPORTED,
              "in a function that is called for many rows, a subquery of several rows that calls random() "
              "cannot be "
              "joined or used twice");
    error_hint(planner->attempt.error, "Call random() outside of that subquery.");
    attempt_stop(&planner->attempt);
}

SinkDraft *sink_of_query(Planner *planner, Place at, const Query *query) {
    OperatorDraft *base =
        query_is_inline(planner, query) ? sink_base(planner, at, query, !query_is_single(query)) : NULL;
    const Scope *owner = base ? scope_of_references(at.scope, facts_of_query(planner, query)) : NULL;
    const OperatorDraft *call = base ? sink_call(planner, at, query) : NULL;
    bool is_reusable =
        !base || (query->is_materialized && (base->is_scalar || (call && query_is_single(query))));
    if (call && base != call) check_runs_once(planner, at, query, call);
    SinkDraft *sink = is_reusable ? memo_find(planner, query, owner) : NULL;
    if (sink && (sink->subplan || operator_is_within(at.op, sink->base))) return sink;
    if (is_reusable) at.guard = NULL;
    sink = open_query(planner, at, base, query);
    if (is_reusable) memo_set(planner, query, owner, sink);
    return sink;
}

RelationDraft *sink_listing(SinkDraft *sink) {
    return sink->built->kind == SINK_SORT ? &sink->extra : &sink->result;
}

/* A sort leaves its rows where they arrived, and lists their numbers in order. */
static Node *stored_row(Planner *planner, SinkDraft *sink, Node *rows) {
    if (sink->built->kind != SINK_SORT) return rows;
    return relation_gather(planner, &sink->extra, PICK_ROW, PHYSICAL_I32, rows);
}

static bool always_has_row(const SinkDraft *sink) {
    const Query *body = sink->body;
    return sink_is_dense(sink->built) ||
           (sink->subplan && body->kind == QUERY_SELECT && !body->sources.count && !body->conditions.count);
}

Term sink_only_row(Planner *planner, SinkDraft *sink) {
    Node *row = node_row(planner, sink->base), *missing = planner->no;
    if (sink_keeps_first_row(sink->built))
        missing = node_binary(planner, KERNEL_LT32, stored_row(planner, sink, row), planner->no);
    else if (!always_has_row(sink))
        missing =
            node_binary(planner, KERNEL_EQ32, relation_count(planner, sink_listing(sink), NULL), planner->no);
    return term_in_range(row, missing, 0, BATCH_SIZE);
}

Term sink_column(Planner *planner, SinkDraft *sink, int column, Node *rows) {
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
