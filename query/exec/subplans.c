/* Runs a plan's subplans as they are needed, and skips each one whose inputs are as they were when it last
 * ran. Subplans start only from operators of one row, when no vector is in use, so all of them share the same
 * space. */
#include "query/exec/run.h"
#include <string.h>

/* A result this small is compared with the last, so that readers are spared when it comes out the same. */
enum { SMALL_RESULT = 8, LONGEST_RECORDED_TEXT = 1024 };

/* Writes over a record, and notices whether that changes it. */
typedef struct Recorder {
    Record *record;
    Arena *arena;
    size_t size;
    bool differs, is_lost; /* lost: something could not be kept, so the next values will differ too */
} Recorder;

static bool grow_record(Recorder *recorder, size_t capacity) {
    Record *record = recorder->record;
    char *bytes = arena_alloc(recorder->arena, capacity);
    if (!bytes) return false;
    if (recorder->size) memcpy(bytes, record->bytes, recorder->size);
    record->bytes = bytes;
    record->capacity = capacity;
    return true;
}

static inline void record_bytes(Recorder *recorder, const void *bytes, size_t size) {
    Record *record = recorder->record;
    size_t end = recorder->size + size;
    if (end > record->capacity && !grow_record(recorder, 2 * end)) {
        recorder->is_lost = true;
        return;
    }
    recorder->differs |= memcmp(record->bytes + recorder->size, bytes, size) != 0;
    memcpy(record->bytes + recorder->size, bytes, size);
    recorder->size = end;
}

static inline void record_value(Recorder *recorder, Value value, PhysicalType physical) {
    int64_t words[2] = {value.is_null, value.is_null               ? 0
                                       : physical == PHYSICAL_TEXT ? text_length(value.text)
                                                                   : value.integer};
    record_bytes(recorder, words, sizeof words);
    if (physical != PHYSICAL_TEXT) return;
    if (words[1] > LONGEST_RECORDED_TEXT)
        recorder->is_lost = true;
    else if (words[1])
        record_bytes(recorder, value.text, text_size(value.text));
}

/* Ends the record, and tells whether it is as it was. */
static bool record_is_same(const Recorder *recorder) {
    bool is_same = !recorder->differs && !recorder->is_lost && recorder->size == recorder->record->size;
    recorder->record->size = recorder->is_lost ? SIZE_MAX : recorder->size;
    return is_same;
}

/* This and the next tell whether things are as at the last call, and remember them for the next. */
static bool has_same_inputs(const Run *run, SubplanState *subplan) {
    bool is_same = true;
    for (int i = 0; i < subplan->columns.count; i++) {
        ColumnVersion *read = &subplan->columns.items[i];
        const TableData *data = read->relation->data;
        uint64_t version = read->column < 0 ? data->version : data->column_versions[read->column];
        is_same &= version == read->version;
        read->version = version;
    }
    if (!subplan->plan->parameters.count) return is_same;
    Recorder recorder = {&subplan->last_parameters, &run->state->arena};
    for (int i = 0; i < subplan->plan->parameters.count; i++) {
        ParameterRead read = subplan->plan->parameters.items[i];
        record_value(&recorder, run->state->parameters[read.number], read.physical);
    }
    return record_is_same(&recorder) && is_same;
}

static bool has_same_result(const Run *run, SubplanState *subplan) {
    const Sink *sink = subplan->sink->plan;
    const Rows *rows = subplan->sink->result.rows;
    bool is_fold = sink->kind == SINK_AGGREGATE && sink->aggregate.key_count == 0;
    bool is_plain = sink->kind == SINK_COLLECT || (sink_keeps_first_row(sink) && !sink->sort.order.count);
    Recorder recorder = {&subplan->last_result, &run->state->arena};
    recorder.is_lost = !(is_fold || is_plain) || rows->count > SMALL_RESULT;
    if (recorder.is_lost) return record_is_same(&recorder);
    record_bytes(&recorder, &rows->count, sizeof rows->count);
    for (int column = 0; column < (is_fold ? sink->aggregate.folds.count : sink->shapes.count); column++) {
        PhysicalType physical =
            is_fold ? sink->aggregate.folds.items[column].result.type : sink->shapes.items[column].type;
        for (int row = 0; row < rows->count; row++)
            record_value(&recorder, vector_get(rows->columns[column], physical, row), physical);
    }
    return record_is_same(&recorder);
}

static bool run_subplan(Run *run, SubplanState *subplan) {
    subplan->is_fresh = false;
    for (int i = 0; i < subplan->reads.count; i++) subplan->reads.items[i].seen = 0;
    int64_t began = run->is_timed ? clock_nanoseconds() - run->subplan_time : 0;
    if (operator_push(run, subplan->root, 1) == FLOW_FAILED) return false;
    if (run->is_timed)
        run->subplan_time += run->state->profile.subplans[subplan->plan->id].nanoseconds =
            clock_nanoseconds() - run->subplan_time - began;
    subplan->ran_in = run->state->run_number;
    subplan->is_fresh = !subplan->plan->is_volatile;
    return true;
}

/* Runs the subplan unless its columns, its parameters and the subplans that it last read are all as they
 * were. Either way the stamp of its result is then up to date. */
static bool check(Run *run, SubplanState *subplan) {
    if (subplan->checked_in == run->state->run_number) return true;
    bool is_same = subplan->is_fresh =
        !subplan->plan->is_volatile && has_same_inputs(run, subplan) && subplan->is_fresh;
    for (int i = 0; is_same && i < subplan->reads.count; i++) {
        const SubplanRead *read = &subplan->reads.items[i];
        if (!read->seen) continue;
        if (!check(run, read->subplan)) return false;
        is_same = read->seen == read->subplan->result_stamp;
    }
    if (!is_same) {
        if (!run_subplan(run, subplan)) return false;
        subplan->result_stamp += !has_same_result(run, subplan);
    }
    subplan->checked_in = run->state->run_number;
    return true;
}

bool subplan_read(Run *run, SubplanRead *read) {
    SubplanState *subplan = read->subplan;
    if (!check(run, subplan)) return false;
    read->seen = subplan->result_stamp;
    return !subplan->plan->holds_texts || subplan->ran_in == run->state->run_number ||
           run_subplan(run, subplan);
}

static ResultSink *choose_taker(const Plan *plan, const RunContext *context) {
    ResultSink *taker = context->result_sink;
    if (!taker || !taker->fills) return taker;
    for (int i = 0; i < plan->tables.count; i++)
        if (plan->tables.items[i].table_id == taker->fills->id) return NULL;
    return context->is_timed ? NULL : taker;
}

static bool run_afresh(Run *run, SubplanState *last) {
    if (run->result_sink) run->result_sink->taken = 0;
    run->state->run_number++;
    bool succeeded = run_subplan(run, last);
    if (run->has_faults) faults_forget(run);
    return succeeded;
}

/* Each try lets the recursions go at least twice as far. One that goes too far may meet an error that no
 * LIMIT needed, as Fibonacci's numbers overflow, so a last try stops just before that round. */
static bool run_until_limits_are_met(Run *run, SubplanState *last) {
    const Run fresh = *run;
    Error *error = run->operators.error, failure;
    bool is_last_try = false;
    for (int64_t after = 1;;) {
        *run = fresh;
        run->cuts.after = after;
        if (run_afresh(run, last)) return true;
        if (is_last_try) {
            if (run->cuts.wanted) *error = failure;
            return false;
        }
        is_last_try = run->cuts.failed_after &&
                      (sql_state_blames_data(error->state) || error->state == STATE_PROGRAM_LIMIT_EXCEEDED);
        if (!is_last_try && !run->cuts.wanted) return false;
        failure = *error;
        after = is_last_try                    ? run->cuts.failed_after
                : 2 * after > run->cuts.wanted ? 2 * after
                                               : run->cuts.wanted;
    }
}

const Rows *plan_run(const Plan *plan, PlanState *state, Workspace *workspace, const RunContext *context,
                     Arena *texts, Error *error, bool *failed_eagerly) {
    static const atomic_int never;
    assert(state->plan == plan);
    SubplanState *last = &state->subplans.items[state->subplans.count - 1];
    Run run = {
        .state = state,
        .workspace = workspace,
        .kernels = workspace->kernels,
        .operators = {workspace->memory, texts, error, context->interrupt ? context->interrupt : &never,
                      workspace->use_simd},
        .result_sink = choose_taker(plan, context),
        .result = last->sink,
        .random_state = context->random_state,
        .is_timed = context->is_timed,
    };
    state->parameters = context->parameters;
    state->was_timed = run.is_timed;
    if (run.is_timed)
        memset(state->profile.operators, 0, sizeof(OperatorProfile) * (size_t)plan->operator_count);
    bool succeeded = plan->limit_count ? run_until_limits_are_met(&run, last) : run_afresh(&run, last);
    /* Instructions borrow these two vectors, and must never write through what they have borrowed. */
    assert(!workspace->zeros[0] && !workspace->ascending[0] && workspace->ascending[1] == 1);
    *failed_eagerly = run.failed_eagerly;
    return succeeded ? run.result->result.rows : NULL;
}

const PlanProfile *plan_state_profile(PlanState *state) {
    if (!state->was_timed) return NULL;
    for (int i = 0; i < state->subplans.count; i++) {
        const SubplanState *subplan = &state->subplans.items[i];
        const Rows *rows = subplan->sink->result.rows;
        SubplanProfile *profile = &state->profile.subplans[i];
        profile->ran = subplan->ran_in == state->run_number;
        profile->was_read = profile->ran || subplan->checked_in == state->run_number;
        profile->rows = rows && profile->was_read ? rows->count : 0;
        if (!profile->ran) profile->nanoseconds = 0;
    }
    return &state->profile;
}
