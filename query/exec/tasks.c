/* Runs a plan's tasks as they are needed, and skips each one whose inputs are as they were when it last ran.
 * Tasks start only from levels of one row, when no vector is in use, so all of them share the same space. */
#include "query/exec/run.h"

/* A result this small is stamped by its contents, so that readers are spared when it comes out the same. */
enum { SMALL_RESULT = 8 };

static uint64_t mix(uint64_t stamp, uint64_t value) {
    stamp = (stamp ^ value) * 0x9E3779B97F4A7C15U;
    stamp = (stamp ^ (stamp >> 32)) * 0xD6E8FEB86659FD93U;
    return stamp ^ (stamp >> 29);
}

static uint64_t mix_value(uint64_t stamp, Value value, Lane lane) {
    stamp = mix(stamp, value.is_null);
    if (value.is_null) return stamp;
    return mix(stamp, lane == LANE_TEXT ? text_hash(value.text) : (uint64_t)value.integer);
}

static uint64_t stamp_inputs(const Run *run, const Task *task) {
    uint64_t stamp = 1;
    for (int i = 0; i < task->columns.count; i++) {
        ColumnRead read = task->columns.items[i];
        const TableData *data = read.relation->data;
        stamp = mix(stamp, read.column < 0 ? data->version : data->column_versions[read.column]);
    }
    for (int i = 0; i < task->parameters.count; i++) {
        ParameterRead read = task->parameters.items[i];
        stamp = mix_value(stamp, run->parameters[read.number], read.lane);
    }
    return stamp;
}

static uint64_t stamp_result(Plan *plan, const Stage *stage) {
    const Rows *rows = stage->result.rows;
    bool is_fold = stage->kind == STAGE_AGGREGATE && stage->spec.key_count == 0;
    bool is_plain = stage->kind == STAGE_COLLECT || (stage->is_single && !stage->order.count);
    if (!(is_fold || is_plain) || rows->count > SMALL_RESULT) return mix(mix(2, UINT64_MAX), ++plan->clock);
    uint64_t stamp = mix(2, (uint64_t)rows->count);
    for (int column = 0; column < (is_fold ? stage->folds.count : stage->shapes.count); column++) {
        Lane lane = is_fold ? stage->folds.items[column].result.lane : stage->shapes.items[column].lane;
        for (int row = 0; row < rows->count; row++) {
            Value value = vector_get(rows->columns[column], lane, row);
            bool is_long = lane == LANE_TEXT && !value.is_null && text_length(value.text) > VECTOR_SIZE;
            stamp = is_long ? mix(stamp, ++plan->clock) : mix_value(stamp, value, lane);
        }
    }
    return stamp;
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
    uint64_t stamp = task->is_volatile ? 0 : stamp_inputs(run, task);
    bool is_same = task->is_fresh && stamp == task->inputs_stamp;
    for (int i = 0; is_same && i < task->tasks.count; i++) {
        const TaskRead *read = task->tasks.items[i];
        if (!read->seen) continue;
        if (!check(run, read->task)) return false;
        is_same = read->seen == read->task->result_stamp;
    }
    if (!is_same) {
        if (!run_task(run, task)) return false;
        task->inputs_stamp = stamp;
        task->result_stamp = stamp_result(run->plan, task->stage) | 1;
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
