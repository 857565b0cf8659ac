/* Moves vectors from level to level. A level never copies columns: it only records which rows of the level
 * before it stands for, and its steps fetch what they need. */
#include "query/exec/run.h"

#include <string.h>
#include <time.h>

int64_t run_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

Branch *level_branch(const Level *level) {
    while (level->next) level = level->next;
    return level->branch;
}

static inline Flow process(Run *run, Level *level, int count) {
    level->count = count;
    if (__builtin_expect(run->is_timed, 0)) {
        int64_t began = run_clock();
        if (!steps_run(run, level)) return FLOW_FAILED;
        level->produced += count;
        level->nanoseconds += run_clock() - began;
    } else if (level->steps && !steps_run(run, level)) {
        return FLOW_FAILED;
    }
    if (level->next) return level_push(run, level->next, count);
    return level->branch ? stage_accept(run, level->branch, count) : FLOW_ON;
}

static int filter(Run *run, Level *level, int count) {
    const int32_t *flags = level->input->data;
    if (level->is_scalar) return *flags;
    Step *selection = level->selection;
    if (level->input->is_scalar) {
        selection->data = run->workspace->ascending;
        selection->sequence = 0;
        return *flags ? count : 0;
    }
    int32_t *rows = selection->data = selection->space;
    int kept = run->kernels->select(rows, flags, count);
    selection->sequence = kept && rows[kept - 1] - rows[0] == kept - 1 ? rows[0] : -1;
    return kept;
}

/* Cuts the expansion of the rows from `*row` on into the next vector, and returns its size. */
static int next_runs(const Run *run, Level *level, int count, int *row, int32_t *done) {
    enum { MANY_ROWS = 8 };
    const int32_t *lengths = level->input->data;
    int32_t *parents = level->runs.parents, *starts = level->runs.starts;
    int stride = !level->input->is_scalar, capacity = BATCH_SIZE;
    int at = *row, filled = 0, run_count = 0;
    int32_t skipped = level->runs.skipped = *done;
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
            starts[level->runs.count = run_count] = filled;
            at = run->kernels->add_runs(&level->runs, lengths, at + 1, count) - 1;
            filled = starts[run_count = level->runs.count];
        }
    }
    starts[run_count] = filled;
    level->runs.count = run_count;
    level->has_places = false;
    level->has_selection = run_count == filled && filled;
    if (level->has_selection) {
        level->selection->data = parents;
        level->selection->sequence = parents[filled - 1] - parents[0] == filled - 1 ? parents[0] : -1;
    }
    *row = at;
    *done = skipped;
    return filled;
}

/* Makes the next vector one run, which starts after `first` rows. */
static int single_run(Level *level, int32_t first, int32_t end) {
    int count = end - first < BATCH_SIZE ? end - first : BATCH_SIZE;
    level->runs.parents[0] = level->runs.starts[0] = 0;
    level->runs.starts[1] = count;
    level->runs.count = 1;
    level->runs.skipped = first;
    return count;
}

Flow level_scan(Run *run, Level *level, int32_t first, int32_t end) {
    Flow flow = FLOW_ON;
    for (int count; first < end && flow == FLOW_ON; first += count) {
        count = single_run(level, first, end);
        if (level->kind == LEVEL_MAPPED)
            level->selection->data = (int32_t *)level->origins->rows->columns[0].values + first;
        flow = run_is_interrupted(run) ? FLOW_FAILED : process(run, level, count);
    }
    return flow;
}

/* Joins by a key mostly find one row each, and then the next vector has the same rows as the last. */
static bool keeps_rows(Run *run, Level *level, int count) {
    enum { FEWEST = 16 };
    const int32_t *lengths = level->input->data;
    if (count < FEWEST || level->input->is_scalar || lengths[0] != 1 ||
        memcmp(lengths, lengths + 1, (size_t)(count - 1) * sizeof *lengths) != 0)
        return false;
    Runs *runs = &level->runs;
    memcpy(runs->parents, run->workspace->ascending, (size_t)count * sizeof *lengths);
    memcpy(runs->starts, runs->parents, (size_t)count * sizeof *lengths);
    runs->starts[count] = runs->count = count;
    runs->skipped = 0;
    level->has_places = false;
    level->has_selection = true;
    level->selection->data = runs->parents;
    level->selection->sequence = 0;
    return true;
}

static Flow expand(Run *run, Level *level, int count) {
    enum { FEWEST_SHARED = 256 };
    if (level->sharing) {
        int32_t total = *(const int32_t *)level->input->data;
        bool may_share = total >= FEWEST_SHARED && run->workspace->crew && !run->is_timed;
        return may_share ? scan_shared(run, level, total) : level_scan(run, level, 0, total);
    }
    if (keeps_rows(run, level, count)) return process(run, level, count);
    Flow flow = FLOW_ON;
    int32_t done = 0;
    for (int row = 0; row < count && flow == FLOW_ON;) {
        int filled = next_runs(run, level, count, &row, &done);
        uint32_t sightings = level->seeks ? level->seeks->sightings : 0;
        if (filled) flow = run_is_interrupted(run) ? FLOW_FAILED : process(run, level, filled);
        /* One match is enough for the row that this whole vector came from. */
        if (done && level->seeks && level->runs.count == 1 && level->runs.parents[0] == row &&
            level->seeks->sightings != sightings)
            row++, done = 0;
    }
    return flow;
}

/* The rows before the first fault may be all that a LIMIT wants. */
static Flow push_until_fault(Run *run, Level *level, int count) {
    int sound = faults_first(level->input, NULL, count);
    Flow flow = sound && stage_may_stop(level_branch(level)->stage) ? level_push(run, level, sound) : FLOW_ON;
    if (flow != FLOW_ON) return flow;
    faults_check(run, level->input, NULL, count);
    return FLOW_FAILED;
}

Flow level_push(Run *run, Level *level, int count) {
    if (run->has_faults && level->input && faults_first(level->input, NULL, count) < count)
        return push_until_fault(run, level, count);
    switch (level->kind) {
    case LEVEL_EXPAND: return expand(run, level, count);
    case LEVEL_MAPPED: return level_scan(run, level, 0, level->origins->rows->count);
    case LEVEL_FILTER: count = filter(run, level, count); break;
    case LEVEL_ENTER: break;
    }
    return count ? process(run, level, count) : FLOW_ON;
}
