/* Moves vectors from operator to operator. An operator never copies columns: it only records which rows of
 * the operator before it stands for, and its instructions fetch what they need. */
#include "query/exec/run.h"

#include <string.h>

PipelineState *operator_pipeline(const OperatorState *op) {
    while (op->next) op = op->next;
    return op->pipeline;
}

/* Runs the operator's instructions on its new rows, and pushes those on. */
static inline Flow process(Run *run, OperatorState *op, int count) {
    assert(count > 0 && count <= BATCH_SIZE);
    op->count = count;
    if (__builtin_expect(run->is_timed, 0)) {
        int64_t began = clock_nanoseconds();
        if (!instructions_run(run, op)) return FLOW_FAILED;
        OperatorProfile *profile = &run->state->profile.operators[op->plan->id];
        profile->rows += count;
        profile->nanoseconds += clock_nanoseconds() - began;
    } else if (op->instructions && !instructions_run(run, op)) {
        return FLOW_FAILED;
    }
    if (op->next) return operator_push(run, op->next, count);
    return op->pipeline ? sink_state_accept(run, op->pipeline, count) : FLOW_ON;
}

/* Lists the rows that pass in the selection, and returns how many. */
static int filter(Run *run, OperatorState *op, int count) {
    const int32_t *flags = op->input->data;
    if (op->is_scalar) return *flags;
    InstructionState *selection = op->selection;
    if (op->input->is_scalar) {
        selection->data = run->workspace->ascending;
        selection->sequence = 0;
        return *flags ? count : 0;
    }
    int32_t *rows = selection->data = selection->space;
    int kept = op->selected >= 0 ? op->selected : run->kernels->select(rows, flags, count);
    op->selected = -1;
    selection->sequence = kept && rows[kept - 1] - rows[0] == kept - 1 ? rows[0] : -1;
    return kept;
}

/* Cuts the expansion of the rows from `*row` on into the next vector, and returns its size. */
static int next_runs(const Run *run, OperatorState *op, int count, int *row, int32_t *done) {
    enum { MANY_ROWS = 8 };
    const int32_t *lengths = op->input->data;
    int32_t *parents = op->runs.parents, *starts = op->runs.starts;
    int stride = !op->input->is_scalar, capacity = BATCH_SIZE;
    int at = *row, filled = 0, run_count = 0;
    int32_t skipped = op->runs.skipped = *done;
    for (; at < count; at++, skipped = 0) {
        int32_t rest = lengths[(ptrdiff_t)at * stride] - skipped;
        parents[run_count] = at;
        starts[run_count] = filled;
        if (rest > capacity - filled) {
            run_count += filled < capacity;
            skipped += capacity - filled;
            filled = capacity;
            break;
        }
        run_count += rest > 0;
        filled += rest;
        if (stride && count - at > MANY_ROWS) {
            starts[op->runs.count = run_count] = filled;
            at = run->kernels->add_runs(&op->runs, lengths, at + 1, count) - 1;
            filled = starts[run_count = op->runs.count];
        }
    }
    starts[run_count] = filled;
    op->runs.count = run_count;
    op->has_places = false;
    op->has_selection = run_count == filled && filled;
    if (op->has_selection) {
        op->selection->data = parents;
        op->selection->sequence = parents[filled - 1] - parents[0] == filled - 1 ? parents[0] : -1;
    }
    *row = at;
    *done = skipped;
    return filled;
}

/* Makes the next vector one run, which starts after `first` rows. */
static int single_run(OperatorState *op, int32_t first, int32_t end) {
    int count = end - first < BATCH_SIZE ? end - first : BATCH_SIZE;
    op->runs.parents[0] = op->runs.starts[0] = 0;
    op->runs.starts[1] = count;
    op->runs.count = 1;
    op->runs.skipped = first;
    return count;
}

Flow operator_scan(Run *run, OperatorState *op, int32_t first, int32_t end) {
    Flow flow = FLOW_ON;
    for (int count; first < end && flow == FLOW_ON; first += count) {
        count = single_run(op, first, end);
        if (op->kind == OPERATOR_MAPPED)
            op->selection->data = (int32_t *)op->origins->rows->columns[0].values + first;
        flow = run_is_interrupted(run) ? FLOW_FAILED : process(run, op, count);
    }
    return flow;
}

/* Joins by a key mostly find one row each, and then the next vector has the same rows as the last. */
static bool keeps_rows(Run *run, OperatorState *op, int count) {
    enum { FEWEST = 16 };
    const int32_t *lengths = op->input->data;
    if (count < FEWEST || op->input->is_scalar || lengths[0] != 1 ||
        memcmp(lengths, lengths + 1, (size_t)(count - 1) * sizeof *lengths) != 0)
        return false;
    Runs *runs = &op->runs;
    memcpy(runs->parents, run->workspace->ascending, (size_t)count * sizeof *lengths);
    memcpy(runs->starts, runs->parents, (size_t)count * sizeof *lengths);
    runs->starts[count] = runs->count = count;
    runs->skipped = 0;
    op->has_places = false;
    op->has_selection = true;
    op->selection->data = runs->parents;
    op->selection->sequence = 0;
    return true;
}

static Flow expand(Run *run, OperatorState *op, int count) {
    enum { FEWEST_SHARED = 256, ROWS_LIKE_A_RUN = 16 };
    if (op->parallel) {
        int32_t total = *(const int32_t *)op->input->data;
        run->workspace->run_count += total / ROWS_LIKE_A_RUN; /* in what they push out of the cache */
        bool may_share =
            total >= FEWEST_SHARED && run->workspace->pool && (!run->is_timed || run->result_sink);
        return may_share ? scan_in_parallel(run, op, total) : operator_scan(run, op, 0, total);
    }
    if (keeps_rows(run, op, count)) return process(run, op, count);
    Flow flow = FLOW_ON;
    int32_t done = 0;
    for (int row = 0; row < count && flow == FLOW_ON;) {
        int filled = next_runs(run, op, count, &row, &done);
        uint32_t sightings = op->seeks ? op->seeks->sightings : 0;
        if (filled) flow = run_is_interrupted(run) ? FLOW_FAILED : process(run, op, filled);
        /* One match is enough for the row that this whole vector came from. */
        if (done && op->seeks && op->runs.count == 1 && op->runs.parents[0] == row &&
            op->seeks->sightings != sightings)
            row++, done = 0;
    }
    return flow;
}

/* The rows before the first fault may be all that a LIMIT wants. */
static Flow push_until_fault(Run *run, OperatorState *op, int count) {
    int sound = faults_first(op->input, NULL, count);
    Flow flow =
        sound && sink_state_may_stop(operator_pipeline(op)->sink) ? operator_push(run, op, sound) : FLOW_ON;
    if (flow != FLOW_ON) return flow;
    faults_check(run, op->input, NULL, count);
    return FLOW_FAILED;
}

Flow operator_push(Run *run, OperatorState *op, int count) {
    if (run->has_faults && op->input && faults_first(op->input, NULL, count) < count)
        return push_until_fault(run, op, count);
    switch (op->kind) {
    case OPERATOR_EXPAND: return expand(run, op, count);
    case OPERATOR_MAPPED: return operator_scan(run, op, 0, op->origins->rows->count);
    case OPERATOR_FILTER: count = filter(run, op, count); break;
    case OPERATOR_ENTER: break;
    }
    return count ? process(run, op, count) : FLOW_ON;
}
