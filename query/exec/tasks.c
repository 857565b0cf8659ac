/* Runs a plan's tasks as they are needed, and skips each one whose inputs are as they were when it last ran.
 * Tasks start only from levels of one row, when no vector is in use, so all of them share the same space. */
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

static inline void record_value(Recorder *recorder, Value value, PhysicalType lane) {
    int64_t words[2] = {value.is_null, value.is_null           ? 0
                                       : lane == PHYSICAL_TEXT ? text_length(value.text)
                                                               : value.integer};
    record_bytes(recorder, words, sizeof words);
    if (lane != PHYSICAL_TEXT) return;
    if (words[1] > LONGEST_RECORDED_TEXT)
        recorder->is_lost = true;
    else if (words[1])
        record_bytes(recorder, text_bytes(value.text), (size_t)words[1]);
}

/* Ends the record, and tells whether it is as it was. */
static bool record_is_same(const Recorder *recorder) {
    bool is_same = !recorder->differs && !recorder->is_lost && recorder->size == recorder->record->size;
    recorder->record->size = recorder->is_lost ? SIZE_MAX : recorder->size;
    return is_same;
}

/* This and the next tell whether things are as at the last call, and remember them for the next. */
static bool has_same_inputs(const Run *run, Task *task) {
    bool is_same = true;
    for (int i = 0; i < task->columns.count; i++) {
        ColumnRead *read = &task->columns.items[i];
        const TableData *data = read->relation->data;
        uint64_t version = read->column < 0 ? data->version : data->column_versions[read->column];
        is_same &= version == read->version;
        read->version = version;
    }
    if (!task->parameters.count) return is_same;
    Recorder recorder = {&task->last_parameters, &run->plan->arena};
    for (int i = 0; i < task->parameters.count; i++) {
        ParameterRead read = task->parameters.items[i];
        record_value(&recorder, run->parameters[read.number], read.lane);
    }
    return record_is_same(&recorder) && is_same;
}

static bool has_same_result(const Run *run, Task *task) {
    const Stage *stage = task->stage;
    const Rows *rows = stage->result.rows;
    bool is_fold = stage->kind == STAGE_AGGREGATE && stage->spec.key_count == 0;
    bool is_plain = stage->kind == STAGE_COLLECT || (stage->is_single && !stage->order.count);
    Recorder recorder = {&task->last_result, &run->plan->arena};
    recorder.is_lost = !(is_fold || is_plain) || rows->count > SMALL_RESULT;
    if (recorder.is_lost) return record_is_same(&recorder);
    record_bytes(&recorder, &rows->count, sizeof rows->count);
    for (int column = 0; column < (is_fold ? stage->folds.count : stage->shapes.count); column++) {
        PhysicalType lane =
            is_fold ? stage->folds.items[column].result.lane : stage->shapes.items[column].lane;
        for (int row = 0; row < rows->count; row++)
            record_value(&recorder, vector_get(rows->columns[column], lane, row), lane);
    }
    return record_is_same(&recorder);
}

static bool run_task(Run *run, Task *task) {
    task->is_fresh = false;
    for (int i = 0; i < task->tasks.count; i++) task->tasks.items[i]->seen = 0;
    int64_t began = run->is_timed ? run_clock() - run->task_time : 0;
    if (level_push(run, task->root, 1) == FLOW_FAILED) return false;
    if (run->is_timed) run->task_time += task->nanoseconds = run_clock() - run->task_time - began;
    task->ran_in = run->plan->run_number;
    task->is_fresh = !task->is_volatile;
    return true;
}

/* Brings the stamp of the task's result up to date. */
static bool check(Run *run, Task *task) {
    if (task->checked_in == run->plan->run_number) return true;
    bool is_same = task->is_fresh = !task->is_volatile && has_same_inputs(run, task) && task->is_fresh;
    for (int i = 0; is_same && i < task->tasks.count; i++) {
        const TaskRead *read = task->tasks.items[i];
        if (!read->seen) continue;
        if (!check(run, read->task)) return false;
        is_same = read->seen == read->task->result_stamp;
    }
    if (!is_same) {
        if (!run_task(run, task)) return false;
        task->result_stamp += !has_same_result(run, task);
    }
    task->checked_in = run->plan->run_number;
    return true;
}

bool task_read(Run *run, TaskRead *read) {
    Task *task = read->task;
    if (!check(run, task)) return false;
    read->seen = task->result_stamp;
    return !task->holds_texts || task->ran_in == run->plan->run_number || run_task(run, task);
}

bool tasks_run(Run *run) {
    Plan *plan = run->plan;
    plan->run_number++;
    plan->was_timed = run->is_timed;
    for (int i = 0; run->is_timed && i < plan->levels.count; i++)
        plan->levels.items[i]->produced = plan->levels.items[i]->nanoseconds = 0;
    bool succeeded = run_task(run, plan->tasks.items[plan->tasks.count - 1]);
    if (run->has_faults) faults_forget(run);
    return succeeded;
}
