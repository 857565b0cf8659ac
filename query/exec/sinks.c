/* Runs sinks: feeds the rows of their pipelines to a buffer, sorter or the like from operators/, and shows
 * the result as a relation. */
#include "query/exec/run.h"

#include <string.h>

/* Two columns of row numbers or flags. */
static const Shape numbers[] = {{PHYSICAL_I32, false}, {PHYSICAL_I32, false}};

static bool open_aggregate(AggregateState *state, const Sink *plan, Memory *memory) {
    const AggregateSink *aggregate = &plan->aggregate;
    state->spec = (AggregatorSpec){.inputs = plan->shapes.items,
                                   .input_count = plan->shapes.count,
                                   .key_count = aggregate->key_count,
                                   .folds = aggregate->folds.items,
                                   .fold_count = aggregate->folds.count,
                                   .is_dense = aggregate->is_dense};
    return (state->aggregator = aggregator_new(memory, &state->spec)) != NULL;
}

/* The first row in an order of integers is found by `run_first`, with no sorter. */
static bool open_sort(SortState *state, const Sink *plan, Memory *memory) {
    const SortSink *sort = &plan->sort;
    bool needs_sorter = false;
    for (int i = 0; i < sort->order.count; i++)
        needs_sorter |=
            !sort->is_single || !physical_is_integer(plan->shapes.items[sort->order.items[i].column].type);
    return !needs_sorter ||
           (state->sorter = sorter_new(memory, plan->shapes.items, sort->order.items, sort->order.count));
}

static bool open_recursion(RecursiveState *state, const Sink *plan, Memory *memory) {
    for (int i = 0; i < 2; i++)
        if (!buffer_init(&state->rounds[i], memory, plan->shapes.items, plan->shapes.count)) return false;
    return !plan->recursion.is_distinct ||
           (state->seen = row_set_new(memory, plan->shapes.items, plan->shapes.count));
}

bool sink_state_open(SinkState *sink, Memory *memory) {
    const Sink *plan = sink->plan;
    const Shape *shapes = plan->shapes.items;
    if (sink->kind == SINK_AGGREGATE) return open_aggregate(&sink->aggregate, plan, memory);
    sink->target = &sink->buffer;
    sink->result.rows = &sink->buffer.rows;
    sink->extra.rows = &sink->picks.rows;
    if (sink->kind == SINK_EXISTS) return buffer_init(&sink->buffer, memory, numbers, 1);
    if (!buffer_init(&sink->buffer, memory, shapes, sink->column_count)) return false;
    switch (sink->kind) {
    case SINK_OPTIONAL: return buffer_init(&sink->picks, memory, numbers, 2);
    case SINK_SORT:
        return buffer_init(&sink->picks, memory, numbers, 2) && open_sort(&sink->sort, plan, memory);
    case SINK_RECURSIVE: return open_recursion(&sink->recursion, plan, memory);
    case SINK_WINDOW:
        return !plan->window.folds.count ||
               (sink->windower =
                    windower_new(memory, shapes, plan->window.folds.items, plan->window.folds.count));
    case SINK_JOIN_TABLE:
        sink->join_table.table =
            join_table_new(memory, shapes, plan->join_table.keys.items, plan->join_table.keys.count);
        if (sink->join_table.table) join_table_expect(sink->join_table.table, plan->join_table.lookups);
        return sink->join_table.table != NULL;
    default: return true;
    }
}

void sink_state_close(SinkState *sink, Memory *memory) {
    buffer_fini(&sink->buffer, memory);
    buffer_fini(&sink->picks, memory);
    switch (sink->kind) {
    case SINK_AGGREGATE: aggregator_free(sink->aggregate.aggregator); break;
    case SINK_WINDOW: windower_free(sink->windower); break;
    case SINK_SORT: sorter_free(sink->sort.sorter); break;
    case SINK_RECURSIVE:
        buffer_fini(&sink->recursion.rounds[0], memory);
        buffer_fini(&sink->recursion.rounds[1], memory);
        row_set_free(sink->recursion.seen);
        break;
    case SINK_JOIN_TABLE:
        join_table_free(sink->join_table.table);
        memory_free(memory, sink->join_table.own_slots);
        break;
    default: break;
    }
}

static Flow mark_existing(SinkState *sink, const PipelineState *pipeline, int count) {
    int32_t *found = sink->buffer.rows.columns[0].values;
    if (!sink->plan->has_origin) {
        found[0] = 1;
        return FLOW_ENOUGH;
    }
    const int32_t *origins = pipeline->vectors[0].values;
    sink->sightings++;
    for (int i = 0; i < count; i++) found[origins[i]] = 1;
    return FLOW_ON;
}

static bool has_own_vectors(const PipelineState *pipeline) {
    for (int i = 0; i < pipeline->sink->column_count; i++) {
        const InstructionState *values = pipeline->values[i], *nulls = pipeline->nulls[i];
        if (values->data != values->space || (nulls && nulls->data != nulls->space)) return false;
    }
    return true;
}

/* A column that is read where it lies will be read on from there. */
static void list_upcoming(Upcoming *upcoming, const PipelineState *pipeline) {
    const OperatorState *op = pipeline->first;
    while (op && op->is_scalar) op = op->next;
    if (!op || op->kind != OPERATOR_EXPAND || *(const int32_t *)op->input->data < LONG_SCAN) return;
    for (; op; op = op->next) {
        for (const InstructionState *instruction = op->instructions; instruction;
             instruction = instruction->next) {
            if (instruction->kind != INSTRUCTION_GATHER || instruction->data == instruction->space) continue;
            const char *next =
                (const char *)instruction->data + ((size_t)op->count << (2 + instruction->is_wide));
            for (int i = 0; i <= instruction->is_wide && upcoming->count < MOST_PIECES; i++)
                upcoming->pieces[upcoming->count++] = next + (size_t)i * PIECE_SIZE;
        }
    }
}

/* Hands the result's rows to the caller as they are made. They are gathered in the buffer first, unless they
 * are a whole vector that no table shares, or the caller can do with views, or they are enough to be worth
 * adding to a table. */
static Flow stream(Run *run, const PipelineState *pipeline, int count) {
    enum { WORTH_ADDING = 128 };
    ResultSink *taker = run->result_sink;
    Buffer *buffer = &pipeline->sink->buffer;
    Rows rows = {count, pipeline->vectors};
    bool may_go = taker->fills ? count >= WORTH_ADDING : count == BATCH_SIZE && has_own_vectors(pipeline);
    if (!taker->takes_views && (!may_go || buffer->rows.count)) {
        if (!buffer_append(buffer, pipeline->vectors, count, &run->operators)) return FLOW_FAILED;
        if (buffer->rows.count < VECTOR_SIZE) return FLOW_ON;
        rows = buffer->rows;
        buffer->rows.count = 0;
    }
    for (int i = 0; rows.columns == pipeline->vectors && i < pipeline->sink->column_count && i < 64; i++)
        taker->counting |= (uint64_t)(pipeline->values[i]->sequence >= 0) << i;
    if (count == BATCH_SIZE && !taker->fills) list_upcoming(&taker->upcoming, pipeline);
    bool is_taken = taker->take(taker, &rows);
    taker->counting = taker->upcoming.count = taker->upcoming.taken = 0;
    if (!is_taken) return FLOW_FAILED;
    taker->taken += rows.count;
    return FLOW_ON;
}

static int64_t bound_at(const InstructionState *bound, int row) {
    return ((const int64_t *)bound->data)[bound->is_scalar ? 0 : row];
}

/* A LIMIT without an order keeps the first rows of each origin, so only their faults count. */
static bool check_first_rows(Run *run, const PipelineState *pipeline, int count) {
    const SinkState *sink = pipeline->sink;
    const int32_t *held = sink->buffer.rows.columns[0].values, *origins = pipeline->values[0]->data;
    int32_t places[BATCH_SIZE] = {0};
    for (int32_t row = 0; row < sink->buffer.rows.count; row++) places[held[row]]++;
    for (int row = 0; row < count; row++) {
        int32_t origin = origins[row];
        if (places[origin]++ - bound_at(sink->sort.offset, origin) >= bound_at(sink->sort.limit, origin))
            continue;
        for (int i = 0; i < sink->column_count; i++)
            if (!faults_check_row(run, pipeline->values[i], pipeline->nulls[i], row)) return false;
    }
    return true;
}

static bool check_faults(Run *run, const PipelineState *pipeline, int count) {
    const SinkState *sink = pipeline->sink;
    for (int i = 0; i < sink->column_count; i++) {
        int row = faults_first(pipeline->values[i], pipeline->nulls[i], count);
        if (row == count) continue;
        if (sink->kind == SINK_SORT && sink->plan->has_origin && !sink->plan->sort.order.count)
            return check_first_rows(run, pipeline, count);
        return faults_check_row(run, pipeline->values[i], pipeline->nulls[i], row);
    }
    return true;
}

/* Whether the integers that reach a sink lie in the ranges that the planner proved, on which it narrowed them
 * and left out overflow checks. Nothing is proved of the rows that an eager sink takes needlessly, and the
 * argument of a fold is zero where its FILTER is false. */
static inline bool keeps_ranges(const PipelineState *pipeline, int count) {
    const Sink *plan = pipeline->sink->plan;
    bool has_folds = plan->kind == SINK_AGGREGATE || plan->kind == SINK_WINDOW;
    for (int i = 0; !plan->is_eager && i < plan->shapes.count; i++) {
        PhysicalType physical = plan->shapes.items[i].type;
        ProvenRange range = plan->ranges.items[i];
        for (int row = 0; physical_is_integer(physical) && row < count; row++) {
            Value value = vector_get(pipeline->vectors[i], physical, row);
            if (physical == PHYSICAL_I32 && range.high > INT32_MAX) value.integer = (uint32_t)value.integer;
            if (value.is_null || (has_folds && !value.integer)) continue;
            if (value.integer < range.low || value.integer > range.high) return false;
        }
    }
    return true;
}

Flow sink_state_accept(Run *run, PipelineState *pipeline, int count) {
    SinkState *sink = pipeline->sink;
    if (run->has_faults && sink->kind == SINK_SORT && count > sink->enough - sink->buffer.rows.count)
        count = (int)(sink->enough - sink->buffer.rows.count);
    if (run->has_faults && !check_faults(run, pipeline, count)) return FLOW_FAILED;
    for (int i = 0; i < sink->column_count; i++) {
        const InstructionState *nulls = pipeline->nulls[i];

        pipeline->vectors[i] = (Vector){pipeline->values[i]->data, nulls ? nulls->data : NULL};
    }
    assert(keeps_ranges(pipeline, count));
    return sink_state_add(run, pipeline, count);
}

Flow sink_state_add(Run *run, const PipelineState *pipeline, int count) {
    SinkState *sink = pipeline->sink;
    if (run->result_sink && sink == run->result) return stream(run, pipeline, count);
    if (sink->kind == SINK_EXISTS) return mark_existing(sink, pipeline, count);
    if (sink->kind == SINK_AGGREGATE)
        return aggregator_add(sink->aggregate.aggregator, pipeline->vectors, count, &run->operators)
                   ? FLOW_ON
                   : FLOW_FAILED;
    if (sink->kind == SINK_SORT && sink->sort.sorter)
        return sorter_add(sink->sort.sorter, sink->target, pipeline->vectors, count, &run->operators)
                   ? FLOW_ON
                   : FLOW_FAILED;
    if (!buffer_append(sink->target, pipeline->vectors, count, &run->operators)) return FLOW_FAILED;
    return sink->target->rows.count >= sink->enough ? FLOW_ENOUGH : FLOW_ON;
}

static bool feed(Run *run, SinkState *sink, int count) {
    Flow flow = FLOW_ON;
    for (int i = 0; i < sink->pipelines.count && flow == FLOW_ON; i++)
        flow = operator_push(run, sink->pipelines.items[i].first, count);
    return flow != FLOW_FAILED;
}

static bool run_exists(Run *run, SinkState *sink, int count) {
    if (count > sink->buffer.capacity && !buffer_reserve(&sink->buffer, count, &run->operators)) return false;
    sink->buffer.rows.count = count;
    memset(sink->buffer.rows.columns[0].values, 0, (size_t)count * sizeof(int32_t));
    return feed(run, sink, count);
}

/* Lists the origin of each row of an outer join, and after those each origin that found no row. */
static bool list_unmatched(Run *run, SinkState *sink, int count) {
    int32_t total = sink->buffer.rows.count;
    sink->picks.rows.count = 0;
    if (!buffer_reserve(&sink->picks, (int64_t)total + count, &run->operators)) return false;
    const int32_t *origins = sink->buffer.rows.columns[0].values;
    int32_t *picked = sink->picks.rows.columns[PICK_ORIGIN].values;
    bool is_matched[BATCH_SIZE];
    memset(is_matched, 0, (size_t)count);
    for (int32_t i = 0; i < total; i++) is_matched[picked[i] = origins[i]] = true;
    for (int i = 0; i < count; i++) {
        picked[total] = i;
        total += !is_matched[i];
    }
    sink->picks.rows.count = total;
    return true;
}

static bool check_bounds(Run *run, const InstructionState *instruction, int count) {
    for (int i = 0; i < 2; i++) {
        const InstructionState *bound = instruction->operands[i];
        if (!faults_check(run, bound, NULL, count)) return false;
        for (int row = 0; row < (bound->is_scalar ? 1 : count); row++)
            if (bound_at(bound, row) < 0)
                return error_set(run->operators.error,
                                 i ? STATE_INVALID_ROW_COUNT_IN_RESULT_OFFSET_CLAUSE
                                   : STATE_INVALID_ROW_COUNT_IN_LIMIT_CLAUSE,
                                 "%s must not be negative", i ? "OFFSET" : "LIMIT");
    }
    return true;
}

static bool precedes(const SinkState *sink, int32_t row, int32_t other) {
    for (int i = 0; i < sink->plan->sort.order.count; i++) {
        SortKey key = sink->plan->sort.order.items[i];
        Vector column = sink->buffer.rows.columns[key.column];
        PhysicalType physical = sink->plan->shapes.items[key.column].type;
        Value a = vector_get(column, physical, row), b = vector_get(column, physical, other);
        if (a.is_null != b.is_null) return a.is_null == key.nulls_first;
        if (!a.is_null && a.integer != b.integer) return (a.integer > b.integer) == key.descending;
    }
    return false;
}

/* LIMIT 1 on integers needs no sorting. */
static bool run_first(Run *run, SinkState *sink, int count) {
    sink->enough = sink->plan->has_origin || sink->plan->sort.order.count ? INT64_MAX : 1;
    sink->picks.rows.count = 0;
    if (!feed(run, sink, count) || !buffer_reserve(&sink->picks, count, &run->operators)) return false;
    const Rows *rows = &sink->buffer.rows;
    const int32_t *order = NULL, *origins = sink->plan->has_origin ? rows->columns[0].values : NULL;
    int32_t total =
        !origins && rows->count && (sink->sort.sorter || !sink->plan->sort.order.count) ? 1 : rows->count;
    if (sink->sort.sorter && !(order = sorter_sort(sink->sort.sorter, rows, total, &run->operators)))
        return false;
    int32_t *firsts = sink->picks.rows.columns[PICK_ROW].values;
    memset(firsts, -1, (size_t)count * sizeof *firsts);
    for (int32_t i = 0; i < total; i++) {
        int32_t row = order ? order[i] : i, *first = &firsts[origins ? origins[row] : 0];
        if (*first < 0 || (!order && precedes(sink, row, *first))) *first = row;
    }
    sink->picks.rows.count = count;
    return true;
}

/* Sorts all rows together, and then counts off the OFFSET and LIMIT of each origin. */
static bool run_sort(Run *run, const InstructionState *instruction, int count) {
    SinkState *sink = instruction->sink;
    const InstructionState *limit = instruction->operands[0], *offset = instruction->operands[1];
    if (!check_bounds(run, instruction, count)) return false;
    int64_t needed = INT64_MAX;
    if (!sink->plan->has_origin && bound_at(limit, 0) < INT64_MAX - bound_at(offset, 0))
        needed = bound_at(limit, 0) + bound_at(offset, 0);
    sink->enough = sink->sort.sorter ? INT64_MAX : needed;
    if (sink->sort.sorter) sorter_begin(sink->sort.sorter, needed);
    if (needed > 0 && !feed(run, sink, count)) return false;
    const Rows *rows = &sink->buffer.rows;
    int32_t total = needed < rows->count ? (int32_t)needed : rows->count, kept = 0;
    const int32_t *order = NULL;
    if (sink->sort.sorter && !(order = sorter_sort(sink->sort.sorter, rows, total, &run->operators)))
        return false;
    sink->picks.rows.count = 0;
    if (!buffer_reserve(&sink->picks, total, &run->operators)) return false;
    int32_t *origins = sink->picks.rows.columns[PICK_ORIGIN].values;
    int32_t *picked = sink->picks.rows.columns[PICK_ROW].values;
    int32_t seen[BATCH_SIZE];
    memset(seen, 0, (size_t)count * sizeof *seen);
    for (int32_t i = 0; i < total; i++) {
        int32_t row = order ? order[i] : i;
        int32_t origin = sink->plan->has_origin ? ((const int32_t *)rows->columns[0].values)[row] : 0;
        int64_t place = (sink->plan->has_origin ? seen[origin]++ : i) - bound_at(offset, origin);
        origins[kept] = origin;
        picked[kept] = row;
        kept += place >= 0 && place < bound_at(limit, origin);
    }
    sink->picks.rows.count = kept;
    return true;
}

/* The seeds give the first round; the other pipelines read each round, as `extra`, and give the next. */
static bool run_recursion(Run *run, SinkState *sink, int count) {
    if (sink->recursion.seen) row_set_clear(sink->recursion.seen);
    for (int64_t round = 0;; round++) {
        Buffer *fresh = sink->target = &sink->recursion.rounds[round & 1];
        fresh->rows.count = 0;
        for (int i = round ? sink->plan->recursion.seed_count : 0;
             i < (round ? sink->pipelines.count : sink->plan->recursion.seed_count); i++)
            if (operator_push(run, sink->pipelines.items[i].first, count) == FLOW_FAILED) {
                if (sink->plan->limit_bit) run->cuts.failed_after = sink->buffer.rows.count;
                return false;
            }
        if (sink->recursion.seen && !row_set_keep_new(sink->recursion.seen, fresh, &run->operators))
            return false;
        if (fresh->rows.count == 0) return true;
        if (run_is_interrupted(run) ||
            !buffer_append(&sink->buffer, fresh->rows.columns, fresh->rows.count, &run->operators))
            return false;
        sink->extra.rows = &fresh->rows;
        if (sink->plan->limit_bit && run->cuts.after && sink->buffer.rows.count >= run->cuts.after) {
            run->cuts.made |= sink->plan->limit_bit;
            return true;
        }
    }
}

/* Fails if a LIMIT lacks rows that a recursion might yet have given. */
static bool check_cuts(Run *run, const InstructionState *instruction, int count) {
    const SinkState *sink = instruction->sink;
    if (!(run->cuts.made & sink->plan->limit_bit)) return true;
    run->cuts.made &= ~sink->plan->limit_bit;
    int64_t wanted = 0, got = sink->picks.rows.count;
    for (int i = 0; i < count; i++) {
        int64_t limit = bound_at(instruction->operands[0], i);
        wanted += limit < INT32_MAX ? limit : INT32_MAX;
        if (sink->plan->sort.is_single)
            got -= ((const int32_t *)sink->picks.rows.columns[PICK_ROW].values)[i] < 0;
    }
    if (got == wanted) return true;
    int64_t offset = bound_at(instruction->operands[1], 0);
    run->cuts.wanted = wanted + (offset < INT32_MAX ? offset : INT32_MAX);
    return error_set(run->operators.error, STATE_PROGRAM_LIMIT_EXCEEDED, "a recursion was cut short");
}

static inline bool run_sink(Run *run, const InstructionState *instruction, int count) {
    SinkState *sink = instruction->sink;
    if (sink->kind == SINK_JOIN_TABLE && sink->join_table.slots.count) slots_clear(sink);
    sink->buffer.rows.count = 0;
    switch (sink->kind) {
    case SINK_COLLECT: return feed(run, sink, count);
    case SINK_OPTIONAL:
        return feed(run, sink, count) && (!sink->plan->has_origin || list_unmatched(run, sink, count));
    case SINK_EXISTS: return run_exists(run, sink, count);
    case SINK_SORT:
        return (sink->plan->sort.is_single ? run_first(run, sink, count)
                                           : run_sort(run, instruction, count)) &&
               check_cuts(run, instruction, count);
    case SINK_RECURSIVE: return run_recursion(run, sink, count);
    case SINK_JOIN_TABLE:
        return feed(run, sink, count) &&
               (slots_fill(sink, run->operators.memory) ||
                join_table_build(sink->join_table.table, &sink->buffer.rows, &run->operators));
    case SINK_AGGREGATE:
        if (!aggregator_begin(sink->aggregate.aggregator, count, &run->operators) || !feed(run, sink, count))
            return false;
        sink->result.rows = aggregator_finish(sink->aggregate.aggregator, &run->operators);
        return sink->result.rows != NULL;
    case SINK_WINDOW:
        if (!feed(run, sink, count)) return false;
        if (sink->windower)
            sink->extra.rows = windower_run(sink->windower, &sink->buffer.rows, &run->operators);
        return sink->extra.rows != NULL;
    }
    return true;
}

bool sink_state_run(Run *run, const InstructionState *instruction, int count) {
    if (run_sink(run, instruction, count)) return true;
    run->failed_eagerly |= instruction->sink->plan->is_eager;
    return false;
}
