#include "query/optimize/joins.h"
#include "query/optimize/sinks.h"

enum {
    LIGHT_WEIGHT = 8, /* a condition that is not worth a filter before it */
    MANY_ROWS = 32,
};

typedef struct Join {
    Planner *planner;
    Place at;
    Mask joined;
    Node *pending;     /* flags the rows to keep, until a filter is made of it */
    bool is_selective; /* `pending` is likely to drop rows */
    bool is_in_place;
} Join;

static bool implies(const Node *flags, const Node *flag, int depth) {
    return flags == flag ||
           (depth && node_runs(flags, KERNEL_BOTH) &&
            (implies(flags->operands[0], flag, depth - 1) || implies(flags->operands[1], flag, depth - 1)));
}

/* Joins often find the same row twice, so a flag may have passed a filter already. */
static void require(Join *join, Node *flag) {
    enum { SEARCH_DEPTH = 4 };
    for (const OperatorDraft *op = join->is_in_place ? NULL : join->at.op;
         op && (!flag->home || op->depth > flag->home->depth); op = op->parent)
        if (op->kind == OPERATOR_FILTER && implies(op->input_node, flag, SEARCH_DEPTH)) return;
    if (!implies(join->pending, flag, SEARCH_DEPTH))
        join->pending = node_both(join->planner, join->pending, flag);
}

/* Makes a filter operator of the pending flags, if there are any. */
static void filter(Join *join) {
    join->is_selective &= join->pending != join->planner->yes;
    if (join->is_in_place || join->pending == join->planner->yes) return;
    join->at.op = operator_new(join->planner, join->at.op, OPERATOR_FILTER, join->pending,
                               join->is_selective ? 0.6 : 0.99);
    join->pending = join->planner->yes;
    join->is_selective = false;
}

/* Where to compile for the rows so far. A cautious plan first drops those that the pending flags reject. */
static Place here(Join *join) {
    if (join->planner->feedback->is_cautious) filter(join);
    return join->is_in_place ? place_guarded(join->planner, join->at, join->pending) : join->at;
}

/* Applies the conditions whose items have all been joined. Light ones are computed together and share a
 * filter; a heavy one waits until the rows before it have been dropped. */
static void apply_conditions(Join *join, bool heavy_too) {
    const Scope *scope = join->at.scope;
    for (int pass = 0; pass <= heavy_too; pass++) {
        for (int i = 0; i < scope->conditions.count; i++) {
            Condition *condition = scope->conditions.items[i];
            int weight = condition->reach.weight;
            if (condition->is_done || condition->reach.items & ~join->joined ||
                (weight >= WEIGHT_HEAVY && !pass))
                continue;
            bool pays =
                join->at.op->is_scalar || join->at.op->estimate >= MANY_ROWS || weight > 4 * LIGHT_WEIGHT;
            if (pass || (join->is_selective && weight > LIGHT_WEIGHT && pays)) filter(join);
            condition->is_done = true;
            condition->flag = term_truth(join->planner, compile(join->planner, here(join), condition->expr));
            require(join, condition->flag);
            join->is_selective = true;
        }
    }
    if (join->is_selective) filter(join);
}

static const char *name_of(const Binding *item) {
    if (item->kind == BINDING_TABLE) return item->relation->table->name;
    if (item->kind == BINDING_SINK && item->query->name) return item->query->name;
    return item->source->name;
}

/* Repeats each row `lengths` times, and returns `base + slope * n` for its nth copy. A join in place wants
 * only to know that there is a first. */
static Node *expand(Join *join, const Binding *item, Node *lengths, Node *base, Node *slope, double fanout) {
    Planner *planner = join->planner;
    if (join->is_in_place) {
        require(join, node_binary(planner, KERNEL_LT32, planner->no, lengths));
        return base;
    }
    filter(join);
    join->at.op = operator_new(planner, join->at.op, OPERATOR_EXPAND, lengths, at_least(fanout, 2));
    join->at.op->subject = name_of(item);
    return node_ramp(planner, join->at.op, base, slope);
}

static Term row_number(Planner *planner, Node *node) {
    return term_in_range(node, planner->no, 0, INT32_MAX);
}

static void scan(Join *join, Binding *item, Node *count) {
    Planner *planner = join->planner;
    item->row = row_number(planner, expand(join, item, count, planner->no, planner->yes, item->rows));
}

/* Goes on with the rows of a sink that was run for this very operator. */
static void follow(Join *join, Binding *item, SinkDraft *sink, RelationDraft *origins, double fanout) {
    Planner *planner = join->planner;
    OperatorDraft *op =
        operator_new(planner, join->at.op, OPERATOR_MAPPED, sink ? sink->node : NULL, at_least(fanout, 1.1));
    op->origins = origins;
    op->subject = name_of(item);
    join->at.op = op;
    item->row = row_number(planner, node_ramp(planner, op, planner->no, planner->yes));
}

static void take_row(Join *join, Binding *item, Term row) {
    require(join, node_not(join->planner, row.nulls));
    item->row = row;
    item->row.nulls = join->planner->no;
}

/* Expands each row to the matches that a look-up of ranges found, and returns their row numbers. */
static Node *matches(Join *join, Binding *item, Node *ranges, Node *missing, double fanout) {
    Planner *planner = join->planner;
    Node *lengths = node_select(planner, missing, planner->no, node_second(planner, ranges));
    Node *places = expand(join, item, lengths, ranges, planner->yes, fanout);
    if (!join->is_in_place) join->at.op->action = "match";
    return relation_gather(planner, &((ProbeDraft *)ranges->subject)->matches, 0, PHYSICAL_I32, places);
}

static void join_series(Join *join, Binding *item) {
    Planner *planner = join->planner;
    const Source *source = item->source;
    Term start = compile(planner, join->at, source->start), stop = compile(planner, join->at, source->stop);
    Term step = source->step ? compile(planner, join->at, source->step) : term_of_flag(planner, planner->yes);
    Node *lengths;
    if (step.low == 1 && step.high == 1 && term_is_signed32(start) && term_is_signed32(stop))
        lengths = node_binary(planner, KERNEL_SERIES_LENGTH32, node_low(planner, start.node),
                              node_low(planner, stop.node));
    else
        lengths = node_kernel(planner, KERNEL_SERIES_LENGTH64, term_as(planner, start, PHYSICAL_I64),
                              term_as(planner, stop, PHYSICAL_I64), term_as(planner, step, PHYSICAL_I64));
    lengths =
        node_select(planner, node_either(planner, step.nulls, node_either(planner, start.nulls, stop.nulls)),
                    planner->no, lengths);
    Term value = {.nulls = planner->no,
                  .low = step.low >= 0 || start.low < stop.low ? start.low : stop.low,
                  .high = step.low >= 0 || stop.high > start.high ? stop.high : start.high};
    if (value.high < value.low) value.high = value.low;
    PhysicalType physical = term_fits32(value) ? PHYSICAL_I32 : PHYSICAL_I64;
    double span = (double)value.high - (double)value.low + 1;
    double fanout = node_is_constant(lengths) ? (double)lengths->number
                    : span < item->rows       ? span
                                              : item->rows;
    value.node = expand(join, item, lengths, term_as(planner, start, physical),
                        term_as(planner, step, physical), fanout);
    item->row = value;
}

static void join_working(Join *join, Binding *item) {
    Planner *planner = join->planner;
    Scope *scope = join->at.scope;
    const Binding *round = scope_binding(&scope, item->source->query);
    item->sink = round->sink;
    const Sink *built = item->sink->built;
    if (built->has_origin && join->at.op == round->anchor) {
        follow(join, item, NULL, &item->sink->extra, 2);
        return;
    }
    scan(join, item, relation_count(planner, &item->sink->extra, round->anchor));
    if (built->has_origin)
        require(join,
                node_binary(planner, KERNEL_EQ32, node_row(planner, item->sink->base),
                            relation_gather(planner, &item->sink->extra, 0, PHYSICAL_I32, item->row.node)));
}

static void join_whole(Join *join, Binding *item) {
    Planner *planner = join->planner;
    if (item->kind == BINDING_SERIES)
        join_series(join, item);
    else if (item->kind == BINDING_WORKING)
        join_working(join, item);
    else if (item->kind == BINDING_VALUES)
        scan(join, item, node_int(planner, values_row_count(item->query)));
    else
        scan(join, item,
             relation_count(planner, item->sink ? sink_listing(item->sink) : item->relation, NULL));
}

static void join_index(Join *join, Binding *item, Access access) {
    Planner *planner = join->planner;
    const Table *table = item->relation->table;
    const Index *index = item->found_by = &table->indexes[access.index];
    Term *keys = item->found_keys = SCRATCH_ARRAY(planner, Term, index->column_count);
    Node *nodes[INDEX_MAX_COLUMNS], *missing = planner->no;
    for (int i = 0; i < index->column_count; i++) {
        const Key *key = access_index_key(item, join->joined, index->columns[i]);
        key->condition->is_done = true;
        keys[i] = table_key(planner, compile_shared(planner, here(join), key->other),
                            type_physical(table->columns[index->columns[i]].type));
        nodes[i] = keys[i].node;
        missing = node_either(planner, missing, keys[i].nulls);
    }
    if (access.is_unique) {
        take_row(join, item, table_find(planner, item->relation, access.index, keys));
        join->is_selective |= !table_is_constant(item->relation) && join->at.op->estimate >= MANY_ROWS &&
                              2 * item->rows < join->at.op->estimate;
        return;
    }
    Node *ranges =
        relation_probe(planner, NODE_RANGES, item->relation, access.index, nodes, index->column_count);
    item->row = row_number(planner, matches(join, item, ranges, missing, access.fanout));
}

/* A join table of an item, and how to get from its matches to the item's rows. */
typedef struct Lookup {
    SinkDraft *sink;
    Output row; /* unless the table's rows are the item's own */
} Lookup;

/* An equality that matches NULLs is two that do not: of the values, and of being NULL. */
static int split_key(Planner *planner, Term term, const Key *key, Term *parts) {
    parts[0] = term;
    if (!key->matches_nulls) return 1;
    Term zero = term_in_range(node_constant(planner, term.node->physical, 0), planner->no, 0, 0);
    parts[0].nulls = planner->no;
    parts[0] = term_choose(planner, term.nulls, zero, parts[0]);
    parts[1] = term_of_flag(planner, term.nulls);
    return 2;
}

/* A scope for reading the item alone, with the conditions that concern nothing else. */
static Scope *scope_alone(Planner *planner, const Scope *scope, const Binding *item, Binding *copy) {
    Scope *alone = SCRATCH_NEW(planner, Scope);
    alone->outer = scope->outer;
    for (int i = 0; i < scope->bindings.count; i++)
        SCRATCH_ADD(planner, alone->bindings,
                    scope->bindings.items[i] == item ? copy : scope->bindings.items[i]);
    for (int i = 0; i < item->conditions.count; i++)
        if (access_filters(item, item->conditions.items[i]))
            SCRATCH_ADD(planner, alone->conditions, item->conditions.items[i]);
    return alone;
}

static Lookup *build_lookup(Planner *planner, Scope *scope, Binding *item, const Key **keys, int key_count) {
    Binding *copy = SCRATCH_NEW(planner, Binding);
    *copy = *item;
    Scope *alone = scope_alone(planner, scope, item, copy);
    /* Tables of the same plain columns are shared. */
    const void *rows = item->sink ? (const void *)item->sink : item->relation;
    uintptr_t signature = rows && !alone->conditions.count && key_count <= 3;
    for (int i = 0; i < key_count && signature; i++)
        signature = keys[i]->column < 0 || keys[i]->matches_nulls
                        ? 0
                        : signature << 16 | (unsigned)keys[i]->column << 1 | 1;
    const void *which = (const void *)signature; // NOLINT(performance-no-int-to-ptr)
    Lookup *lookup = signature ? memo_find(planner, rows, which) : NULL;
    if (lookup) return lookup;
    lookup = SCRATCH_NEW(planner, Lookup);
    if (signature) memo_set(planner, rows, which, lookup);

    OperatorDraft *base = item->sink && !item->sink->subplan ? item->sink->base : NULL;
    SinkDraft *sink = lookup->sink = sink_new(planner, SINK_JOIN_TABLE, base, name_of(item));
    PipelineDraft *pipeline = sink_pipeline(planner, sink, alone, NULL);
    Join build = {planner, pipeline->end, item->bit, planner->yes};
    join_whole(&build, copy);
    apply_conditions(&build, true);
    pipeline->end = build.at;
    Term parts[2] = {term_of_flag(planner, planner->no)};
    for (int i = 0; i < key_count || i == 0; i++) {
        int count = key_count
                        ? split_key(planner, compile(planner, pipeline->end, keys[i]->mine), keys[i], parts)
                        : 1;
        for (int j = 0; j < count; j++) {
            PhysicalType physical =
                physical_is_integer(parts[j].node->physical) ? PHYSICAL_I64 : parts[j].node->physical;
            PLAN_ADD(planner, sink->built->join_table.keys,
                     sink_add_terms(planner, sink, &parts[j], physical, USE_VALUE).column);
        }
    }
    if (alone->conditions.count || item->kind == BINDING_SERIES)
        lookup->row = sink_add_terms(planner, sink, &copy->row, PHYSICAL_I64, USE_BITS);
    return lookup;
}

static int list_hash_keys(const Join *join, const Binding *item, const Key **keys) {
    int count = 0;
    for (int i = 0; i < item->keys.count && count < INDEX_MAX_COLUMNS / 2; i++)
        if (access_hashes(&item->keys.items[i], join->joined)) keys[count++] = &item->keys.items[i];
    return count;
}

static void join_hash(Join *join, Binding *item, Access access) {
    Planner *planner = join->planner;
    const Key *keys[INDEX_MAX_COLUMNS / 2];
    int key_count = list_hash_keys(join, item, keys), count = 0;
    const Lookup *lookup = build_lookup(planner, join->at.scope, item, keys, key_count);
    Sink *built = lookup->sink->built;
    Node *nodes[INDEX_MAX_COLUMNS] = {planner->no}, *missing = planner->no;
    for (int i = 0; i < key_count; i++) {
        Term parts[2];
        int part_count =
            split_key(planner, compile_shared(planner, here(join), keys[i]->other), keys[i], parts);
        for (int j = 0; j < part_count; j++, count++) {
            Term key =
                table_key(planner, parts[j], built->shapes.items[built->join_table.keys.items[count]].type);
            nodes[count] = key.node;
            missing = node_either(planner, missing, key.nulls);
        }
        keys[i]->condition->is_done = true;
    }
    Node *rows = relation_probe(planner, access.is_unique ? NODE_FIND : NODE_RANGES, &lookup->sink->result, 0,
                                nodes, built->join_table.keys.count);
    built->join_table.has_ranges |= !access.is_unique;
    if (item->share && lookup->sink->subplan)
        built->join_table.lookups =
            join->at.op->estimate < INT32_MAX ? (int32_t)join->at.op->estimate : INT32_MAX;
    if (access.is_unique)
        require(join, node_unless(planner, node_binary(planner, KERNEL_LE32, planner->no, rows), missing));
    else
        rows = matches(join, item, rows, missing, access.fanout);
    if (item->share && !join->is_in_place)
        join->at.op->estimate = at_least(join->at.op->parent->estimate * access.fanout * item->share, 1);
    item->row = lookup->row.relation ? output_at(planner, lookup->row, rows) : row_number(planner, rows);
}

static void join_correlated(Join *join, Binding *item) {
    const Query *query = aggregate_decorrelated(join->planner, item->query, join->at.op->estimate);
    /* Like a subquery, it then runs ahead of need, and an error in it calls for a cautious plan. */
    join->planner->subquery_depth += query != item->query;
    SinkDraft *sink = item->sink = sink_of_query(join->planner, here(join), query);
    join->planner->subquery_depth -= query != item->query;
    const Key *keys[INDEX_MAX_COLUMNS / 2];
    item->rows = sink->rows;
    if (item->is_single)
        take_row(join, item, sink_only_row(join->planner, sink));
    else if (sink->built->has_origin)
        follow(join, item, sink, sink_listing(sink), sink->rows);
    else if (!join->at.op->is_scalar && list_hash_keys(join, item, keys))
        join_hash(join, item, (Access){ACCESS_HASH, .fanout = 2});
    else
        join_whole(join, item);
}

/* The row of an outer join is NULL where nothing matched. */
static void join_optional(Join *join, Binding *item) {
    Planner *planner = join->planner;
    if (item->is_single) {
        Place at = here(join);
        at.scope = item->inner;
        item->row = term_in_range(planner->no, node_not(planner, join_in_place(planner, at)), 0, 0);
        return;
    }
    SinkDraft *sink = item->sink = sink_new(planner, SINK_OPTIONAL, join->at.op, name_of(item));
    PipelineDraft *pipeline = sink_pipeline(planner, sink, item->inner, NULL);
    pipeline->end.op = join_scope(planner, pipeline->end);
    sink_seal(planner, sink);
    Node *count = relation_count(planner, &sink->result, NULL);
    item->rows = sink->rows;
    if (sink->built->has_origin)
        follow(join, item, sink, &sink->extra, sink->rows);
    else
        scan(join, item, node_binary(planner, KERNEL_MAX32, count, planner->yes));
    item->row.nulls = node_binary(planner, KERNEL_LE32, count, item->row.node);
}

static void join_item(Join *join, Binding *item) {
    Planner *planner = join->planner;
    Access access = access_choose(item, join->joined, join->at.op->estimate, join->at.op->is_scalar);
    bool has_own_sink = item->kind == BINDING_SINK && item->is_correlated;
    if (!access.is_unique || has_own_sink) {
        apply_conditions(join, true);
        filter(join);
    }
    if (has_own_sink)
        join_correlated(join, item);
    else if (item->kind == BINDING_OPTIONAL)
        join_optional(join, item);
    else if (access.kind == ACCESS_INDEX)
        join_index(join, item, access);
    else if (access.kind == ACCESS_HASH)
        join_hash(join, item, access);
    else if (access.kind == ACCESS_SCAN)
        join_whole(join, item);
    else if (item->sink)
        take_row(join, item, sink_only_row(planner, item->sink));
    else
        take_row(join, item,
                 term_in_range(planner->no,
                               node_binary(planner, KERNEL_EQ32,
                                           relation_count(planner, item->relation, NULL), planner->no),
                               0, 0));
    join->joined |= item->bit;
}

static void join_all(Join *join) {
    const Scope *scope = join->at.scope;
    planner_descend(join->planner);
    Binding **order = join_order(join->planner, scope, join->at.op);
    for (int i = 0; i < scope->items.count; i++) {
        /* The last round of a correlated recursion is best read before any filter. */
        if (order[i]->kind == BINDING_WORKING && i == 0) {
            join_working(join, order[i]);
            join->joined = order[i]->bit;
            continue;
        }
        apply_conditions(join, false);
        join_item(join, order[i]);
    }
    apply_conditions(join, true);
    filter(join);
    planner_ascend(join->planner);
}

OperatorDraft *join_scope(Planner *planner, Place at) {
    Join join = {planner, at, 0, planner->yes};
    join_all(&join);
    return join.at.op;
}

Node *join_in_place(Planner *planner, Place at) {
    Join join = {planner, at, 0, planner->yes, .is_in_place = true};
    join_all(&join);
    return join.pending;
}
