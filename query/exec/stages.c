/* Runs stages: feeds the rows of their branches to an operator, and shows its result as a relation. */
#include "query/exec/run.h"

#include <string.h>

static bool open_buffers(Stage *stage, Memory *memory) {
    static const Shape numbers[] = {{PHYSICAL_I32, false}, {PHYSICAL_I32, false}};
    const Shape *shapes = stage->shapes.items;
    int count = stage->shapes.count;
    stage->target = &stage->buffer;
    stage->result.rows = &stage->buffer.rows;
    stage->extra.rows = &stage->picks.rows;
    if (stage->kind == STAGE_EXISTS) return buffer_init(&stage->buffer, memory, numbers, 1);
    if (!buffer_init(&stage->buffer, memory, shapes, count)) return false;
    if (stage->kind == STAGE_SORT || stage->kind == STAGE_OPTIONAL)
        return buffer_init(&stage->picks, memory, numbers, 2);
    return stage->kind != STAGE_RECURSIVE || (buffer_init(&stage->rounds[0], memory, shapes, count) &&
                                              buffer_init(&stage->rounds[1], memory, shapes, count));
}

static bool has_integer_order(const Stage *stage) {
    for (int i = 0; i < stage->order.count; i++)
        if (stage->shapes.items[stage->order.items[i].column].lane > PHYSICAL_I64) return false;
    return true;
}

bool stage_open(Stage *stage, Memory *memory) {
    const Shape *shapes = stage->shapes.items;
    if (stage->kind == STAGE_AGGREGATE) {
        stage->spec.inputs = shapes;
        stage->spec.input_count = stage->shapes.count;
        stage->spec.folds = stage->folds.items;
        stage->spec.fold_count = stage->folds.count;
        stage->aggregator = aggregator_new(memory, &stage->spec);
        return stage->aggregator != NULL;
    }
    if (!open_buffers(stage, memory)) return false;
    if (stage->kind == STAGE_WINDOW && stage->windows.count) {
        stage->windower = windower_new(memory, shapes, stage->windows.items, stage->windows.count);
        return stage->windower != NULL;
    }
    if (stage->kind == STAGE_SORT && stage->order.count && !(stage->is_single && has_integer_order(stage))) {
        stage->sorter = sorter_new(memory, shapes, stage->order.items, stage->order.count);
        return stage->sorter != NULL;
    }
    if (stage->kind == STAGE_JOIN_TABLE) {
        stage->join_table = join_table_new(memory, shapes, stage->keys.items, stage->keys.count);
        return stage->join_table != NULL;
    }
    if (stage->is_distinct) {
        stage->seen = row_set_new(memory, shapes, stage->shapes.count);
        return stage->seen != NULL;
    }
    return true;
}

void stage_close(Stage *stage, Memory *memory) {
    buffer_fini(&stage->buffer, memory);
    buffer_fini(&stage->picks, memory);
    buffer_fini(&stage->rounds[0], memory);
    buffer_fini(&stage->rounds[1], memory);
    aggregator_free(stage->aggregator);
    windower_free(stage->windower);
    sorter_free(stage->sorter);
    join_table_free(stage->join_table);
    memory_free(memory, stage->slots.rows);
    row_set_free(stage->seen);
}

static Flow mark_existing(Stage *stage, const Branch *branch, int count) {
    int32_t *found = stage->buffer.rows.columns[0].values;
    if (!stage->has_origin) {
        found[0] = 1;
        return FLOW_ENOUGH;
    }
    const int32_t *origins = branch->vectors[0].values;
    stage->sightings++;
    for (int i = 0; i < count; i++) found[origins[i]] = 1;
    return FLOW_ON;
}

static bool has_own_vectors(const Branch *branch) {
    for (int i = 0; i < branch->stage->shapes.count; i++) {
        const Step *values = branch->values[i], *nulls = branch->nulls[i];
        if (values->data != values->space || (nulls && nulls->data != nulls->space)) return false;
    }
    return true;
}

/* A column that is read where it lies will be read on from there. */
static void list_upcoming(Upcoming *upcoming, const Branch *branch) {
    const Level *level = branch->first;
    while (level && level->is_scalar) level = level->next;
    if (!level || level->kind != LEVEL_EXPAND || *(const int32_t *)level->input->data < LONG_SCAN) return;
    for (; level; level = level->next) {
        for (const Step *step = level->steps; step; step = step->next) {
            if (step->kind != STEP_GATHER || step->data == step->space) continue;
            const char *next = (const char *)step->data + ((size_t)level->count << (2 + step->is_wide));
            for (int i = 0; i <= step->is_wide && upcoming->count < MOST_PIECES; i++)
                upcoming->pieces[upcoming->count++] = next + (size_t)i * PIECE_SIZE;
        }
    }
}

static Flow drain(Run *run, const Branch *branch, int count) {
    ResultSink *taker = run->drain;
    Buffer *buffer = &branch->stage->buffer;
    Rows rows = {count, branch->vectors};
    if (!taker->takes_views && (count < BATCH_SIZE || buffer->rows.count || !has_own_vectors(branch))) {
        if (!buffer_append(buffer, branch->vectors, count, &run->operators)) return FLOW_FAILED;
        if (buffer->rows.count < VECTOR_SIZE) return FLOW_ON;
        rows = buffer->rows;
        buffer->rows.count = 0;
    }
    for (int i = 0; rows.columns == branch->vectors && i < branch->stage->shapes.count && i < 64; i++)
        taker->counting |= (uint64_t)(branch->values[i]->sequence >= 0) << i;
    if (count == BATCH_SIZE) list_upcoming(&taker->upcoming, branch);
    bool is_taken = taker->take(taker, &rows);
    taker->counting = taker->upcoming.count = taker->upcoming.taken = 0;
    if (!is_taken) return FLOW_FAILED;
    taker->taken += rows.count;
    return FLOW_ON;
}

static int64_t bound_at(const Step *bound, int row) {
    return ((const int64_t *)bound->data)[bound->is_scalar ? 0 : row];
}

/* A LIMIT without an order keeps the first rows of each origin, so only their faults count. */
static bool check_first_rows(Run *run, const Branch *branch, int count) {
    const Stage *stage = branch->stage;
    const int32_t *held = stage->buffer.rows.columns[0].values, *origins = branch->values[0]->data;
    int32_t places[BATCH_SIZE] = {0};
    for (int32_t row = 0; row < stage->buffer.rows.count; row++) places[held[row]]++;
    for (int row = 0; row < count; row++) {
        int32_t origin = origins[row];
        if (places[origin]++ - bound_at(stage->step->operands[1], origin) >=
            bound_at(stage->step->operands[0], origin))
            continue;
        for (int i = 0; i < stage->shapes.count; i++)
            if (!faults_check_row(run, branch->values[i], branch->nulls[i], row)) return false;
    }
    return true;
}

static bool check_faults(Run *run, const Branch *branch, int count) {
    const Stage *stage = branch->stage;
    for (int i = 0; i < stage->shapes.count; i++) {
        int row = faults_first(branch->values[i], branch->nulls[i], count);
        if (row == count) continue;
        if (stage->kind == STAGE_SORT && stage->has_origin && !stage->order.count)
            return check_first_rows(run, branch, count);
        return faults_check_row(run, branch->values[i], branch->nulls[i], row);
    }
    return true;
}

Flow stage_accept(Run *run, Branch *branch, int count) {
    Stage *stage = branch->stage;
    if (run->has_faults && stage->kind == STAGE_SORT && count > stage->enough - stage->buffer.rows.count)
        count = (int)(stage->enough - stage->buffer.rows.count);
    if (run->has_faults && !check_faults(run, branch, count)) return FLOW_FAILED;
    for (int i = 0; i < stage->shapes.count; i++) {
        const Step *nulls = branch->nulls[i];

        branch->vectors[i] = (Vector){branch->values[i]->data, nulls ? nulls->data : NULL};
    }
    return stage_add(run, branch, count);
}

Flow stage_add(Run *run, const Branch *branch, int count) {
    Stage *stage = branch->stage;
    if (run->drain && stage == run->result) return drain(run, branch, count);
    if (stage->kind == STAGE_EXISTS) return mark_existing(stage, branch, count);
    if (stage->kind == STAGE_AGGREGATE)
        return aggregator_add(stage->aggregator, branch->vectors, count, &run->operators) ? FLOW_ON
                                                                                          : FLOW_FAILED;
    if (stage->sorter)
        return sorter_add(stage->sorter, stage->target, branch->vectors, count, &run->operators)
                   ? FLOW_ON
                   : FLOW_FAILED;
    if (!buffer_append(stage->target, branch->vectors, count, &run->operators)) return FLOW_FAILED;
    return stage->target->rows.count >= stage->enough ? FLOW_ENOUGH : FLOW_ON;
}

static bool feed(Run *run, Stage *stage, int count) {
    Flow flow = FLOW_ON;
    for (int i = 0; i < stage->branches.count && flow == FLOW_ON; i++)
        flow = level_push(run, stage->branches.items[i]->first, count);
    return flow != FLOW_FAILED;
}

static bool run_exists(Run *run, Stage *stage, int count) {
    if (count > stage->buffer.capacity && !buffer_reserve(&stage->buffer, count, &run->operators))
        return false;
    stage->buffer.rows.count = count;
    memset(stage->buffer.rows.columns[0].values, 0, (size_t)count * sizeof(int32_t));
    return feed(run, stage, count);
}

static bool list_unmatched(Run *run, Stage *stage, int count) {
    int32_t total = stage->buffer.rows.count;
    stage->picks.rows.count = 0;
    if (!buffer_reserve(&stage->picks, (int64_t)total + count, &run->operators)) return false;
    const int32_t *origins = stage->buffer.rows.columns[0].values;
    int32_t *picked = stage->picks.rows.columns[PICK_ORIGIN].values;
    bool is_matched[BATCH_SIZE];
    memset(is_matched, 0, (size_t)count);
    for (int32_t i = 0; i < total; i++) is_matched[picked[i] = origins[i]] = true;
    for (int i = 0; i < count; i++) {
        picked[total] = i;
        total += !is_matched[i];
    }
    stage->picks.rows.count = total;
    return true;
}

static bool check_bounds(Run *run, const Step *step, int count) {
    for (int i = 0; i < 2; i++) {
        const Step *bound = step->operands[i];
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

static bool precedes(const Stage *stage, int32_t row, int32_t other) {
    for (int i = 0; i < stage->order.count; i++) {
        SortKey key = stage->order.items[i];
        Vector column = stage->buffer.rows.columns[key.column];
        PhysicalType lane = stage->shapes.items[key.column].lane;
        Value a = vector_get(column, lane, row), b = vector_get(column, lane, other);
        if (a.is_null != b.is_null) return a.is_null == key.nulls_first;
        if (!a.is_null && a.integer != b.integer) return (a.integer > b.integer) == key.descending;
    }
    return false;
}

/* LIMIT 1 on integers needs no sorting. */
static bool run_first(Run *run, Stage *stage, int count) {
    stage->enough = stage->has_origin || stage->order.count ? INT64_MAX : 1;
    stage->picks.rows.count = 0;
    if (!feed(run, stage, count) || !buffer_reserve(&stage->picks, count, &run->operators)) return false;
    const Rows *rows = &stage->buffer.rows;
    const int32_t *order = NULL, *origins = stage->has_origin ? rows->columns[0].values : NULL;
    int32_t total = !origins && rows->count && (stage->sorter || !stage->order.count) ? 1 : rows->count;
    if (stage->sorter && !(order = sorter_sort(stage->sorter, rows, total, &run->operators))) return false;
    int32_t *firsts = stage->picks.rows.columns[PICK_ROW].values;
    memset(firsts, -1, (size_t)count * sizeof *firsts);
    for (int32_t i = 0; i < total; i++) {
        int32_t row = order ? order[i] : i, *first = &firsts[origins ? origins[row] : 0];
        if (*first < 0 || (!order && precedes(stage, row, *first))) *first = row;
    }
    stage->picks.rows.count = count;
    return true;
}

static bool run_sort(Run *run, const Step *step, int count) {
    Stage *stage = step->stage;
    const Step *limit = step->operands[0], *offset = step->operands[1];
    if (!check_bounds(run, step, count)) return false;
    int64_t needed = INT64_MAX;
    if (!stage->has_origin && bound_at(limit, 0) < INT64_MAX - bound_at(offset, 0))
        needed = bound_at(limit, 0) + bound_at(offset, 0);
    stage->enough = stage->sorter ? INT64_MAX : needed;
    if (stage->sorter) sorter_begin(stage->sorter, needed);
    if (needed > 0 && !feed(run, stage, count)) return false;
    const Rows *rows = &stage->buffer.rows;
    int32_t total = needed < rows->count ? (int32_t)needed : rows->count, kept = 0;
    const int32_t *order = NULL;
    if (stage->sorter && !(order = sorter_sort(stage->sorter, rows, total, &run->operators))) return false;
    stage->picks.rows.count = 0;
    if (!buffer_reserve(&stage->picks, total, &run->operators)) return false;
    int32_t *origins = stage->picks.rows.columns[PICK_ORIGIN].values;
    int32_t *picked = stage->picks.rows.columns[PICK_ROW].values;
    int32_t seen[BATCH_SIZE];
    memset(seen, 0, (size_t)count * sizeof *seen);
    for (int32_t i = 0; i < total; i++) {
        int32_t row = order ? order[i] : i;
        int32_t origin = stage->has_origin ? ((const int32_t *)rows->columns[0].values)[row] : 0;
        int64_t place = (stage->has_origin ? seen[origin]++ : i) - bound_at(offset, origin);
        origins[kept] = origin;
        picked[kept] = row;
        kept += place >= 0 && place < bound_at(limit, origin);
    }
    stage->picks.rows.count = kept;
    return true;
}

/* The seeds give the first round; the other branches read each round, as `extra`, and give the next. */
static bool run_recursion(Run *run, Stage *stage, int count) {
    if (stage->seen) row_set_clear(stage->seen);
    for (int64_t round = 0;; round++) {
        Buffer *fresh = stage->target = &stage->rounds[round & 1];
        fresh->rows.count = 0;
        for (int i = round ? stage->seed_count : 0; i < (round ? stage->branches.count : stage->seed_count);
             i++)
            if (level_push(run, stage->branches.items[i]->first, count) == FLOW_FAILED) return false;
        if (stage->seen && !row_set_keep_new(stage->seen, fresh, &run->operators)) return false;
        if (fresh->rows.count == 0) return true;
        if (run_is_interrupted(run) ||
            !buffer_append(&stage->buffer, fresh->rows.columns, fresh->rows.count, &run->operators))
            return false;
        stage->extra.rows = &fresh->rows;
    }
}

static inline bool run_stage(Run *run, const Step *step, int count) {
    Stage *stage = step->stage;
    if (stage->slots.count) slots_clear(stage);
    stage->buffer.rows.count = 0;
    switch (stage->kind) {
    case STAGE_COLLECT: return feed(run, stage, count);
    case STAGE_OPTIONAL:
        return feed(run, stage, count) && (!stage->has_origin || list_unmatched(run, stage, count));
    case STAGE_EXISTS: return run_exists(run, stage, count);
    case STAGE_SORT:
        stage->step = step;
        return stage->is_single ? run_first(run, stage, count) : run_sort(run, step, count);
    case STAGE_RECURSIVE: return run_recursion(run, stage, count);
    case STAGE_JOIN_TABLE:
        return feed(run, stage, count) &&
               (slots_fill(stage, run->operators.memory) ||
                join_table_build(stage->join_table, &stage->buffer.rows, &run->operators));
    case STAGE_AGGREGATE:
        if (!aggregator_begin(stage->aggregator, count, &run->operators) || !feed(run, stage, count))
            return false;
        stage->result.rows = aggregator_finish(stage->aggregator, &run->operators);
        return stage->result.rows != NULL;
    case STAGE_WINDOW:
        if (!feed(run, stage, count)) return false;
        if (stage->windower)
            stage->extra.rows = windower_run(stage->windower, &stage->buffer.rows, &run->operators);
        return stage->extra.rows != NULL;
    }
    return true;
}

bool stage_run(Run *run, const Step *step, int count) {
    if (run_stage(run, step, count)) return true;
    run->failed_eagerly |= step->stage->is_eager;
    return false;
}
