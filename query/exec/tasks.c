/* Runs a plan's tasks in order, and skips each one whose inputs are as they were when it last ran. */
#include "query/exec/run.h"

/* A result this small is stamped by its contents, so that readers are spared when it comes out the same. */
enum { SMALL_RESULT = 8 };

static uint64_t mix(uint64_t stamp, uint64_t value) {
    stamp = (stamp ^ value) * 0x9E3779B97F4A7C15U;
    stamp = (stamp ^ (stamp >> 32)) * 0xD6E8FEB86659FD93U;
    return stamp ^ (stamp >> 29);
}

static uint64_t mix_value(uint64_t stamp, Value value, Lane lane) {
    if (value.is_null) return mix(~stamp, 1);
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
    for (int i = 0; i < task->tasks.count; i++) stamp = mix(stamp, task->tasks.items[i]->result_stamp);
    return stamp;
}

static uint64_t stamp_result(Plan *plan, const Stage *stage) {
    const Rows *rows = stage->result.rows;
    if (stage->kind != STAGE_COLLECT || rows->count > SMALL_RESULT) return mix(0, ++plan->clock);
    uint64_t stamp = mix(2, (uint64_t)rows->count);
    for (int column = 0; column < stage->shapes.count; column++) {
        Lane lane = stage->shapes.items[column].lane;
        for (int row = 0; row < rows->count; row++)
            stamp = mix_value(stamp, vector_get(rows->columns[column], lane, row), lane);
    }
    return stamp;
}

static bool run_task(Run *run, Task *task) {
    int64_t began = run->is_timed ? run_clock() : 0;
    Flow flow = level_push(run, task->root, 1);
    if (run->has_faults) faults_forget(run);
    if (run->is_timed) task->nanoseconds = run_clock() - began;
    return flow != FLOW_FAILED;
}

bool tasks_run(Run *run, Plan *plan) {
    plan->was_timed = run->is_timed;
    for (int i = 0; run->is_timed && i < plan->levels.count; i++)
        plan->levels.items[i]->produced = plan->levels.items[i]->nanoseconds = 0;
    int last = plan->tasks.count - 1;
    for (int i = 0; i < last; i++) {
        Task *task = plan->tasks.items[i];
        uint64_t stamp = task->is_volatile ? 0 : stamp_inputs(run, task);
        task->was_reused = task->is_fresh && stamp == task->inputs_stamp;
        task->nanoseconds = 0;
        if (task->was_reused) continue;
        task->is_fresh = false;
        if (!run_task(run, task)) return false;
        task->is_fresh = !task->is_volatile;
        task->inputs_stamp = stamp;
        task->result_stamp = stamp_result(plan, task->stage);
    }
    return run_task(run, plan->tasks.items[last]);
}
