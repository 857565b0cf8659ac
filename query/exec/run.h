/* The state of one run of a plan, and what the executor's files offer each other. */
#pragma once

#include "query/exec/state.h"
#include "storage/base/clock.h"

#include <assert.h>

/* A call that gave its row a fault. Its error takes more room, and is made again if the fault is raised. */
typedef struct FailedCall {
    int32_t fault; /* they count up from FAULT_FUNCTION */
    const Call *call;
    const struct FailedCall *earlier;
    Value arguments[];
} FailedCall;

/* A recursion under a LIMIT may have no end, so it is cut short, and the plan is run again if that was too
 * soon. */
typedef struct Cuts {
    int64_t after;        /* so many rows; 0 is never */
    uint64_t made;        /* the Sink.limit_bit of each recursion that has been cut */
    int64_t wanted;       /* the rows that a LIMIT was short of, which failed the run; or 0 */
    int64_t failed_after; /* the rows that a recursion had when its next round failed the run; or 0 */
} Cuts;

typedef struct Run {
    PlanState *state;
    Workspace *workspace;
    const KernelSet *kernels;
    OperatorContext operators;
    ResultSink *result_sink;
    const SinkState *result;
    uint64_t *random_state;
    bool is_timed;
    bool has_faults;      /* some instruction may hold faulty rows, so instructions take the careful path */
    bool failed_eagerly;  /* the error came from an eager sink */
    int64_t subplan_time; /* spent so far in finished subplans */
    Cuts cuts;
    const FailedCall *failed_calls; /* the latest first */
} Run;

/* Rows, from which a scan's columns do not stay in the cache of one core. */
enum { LONG_SCAN = 128 * BATCH_SIZE };

/* What a pipeline says of the rows pushed into it: an error, to send more, or that its sink has enough. */
typedef enum Flow { FLOW_FAILED, FLOW_ON, FLOW_ENOUGH } Flow;

/* instructions.c: runs an operator's instructions on its `count` rows. */
bool instructions_run(Run *run, OperatorState *op);
/* Runs a look-up. With no rows, it only readies its index, after which threads may share that. */
void instruction_probe(const Run *run, InstructionState *instruction, int first, int count);

/* calls.c: unlike other instructions, this one sees to its own faults, since it must not call a function on a
 * faulty row. */
bool instruction_call(Run *run, InstructionState *instruction, int count);

/* compile.c: counts a run of an operator that is warming, and compiles it if the time has come. */
void operator_warm(const Run *run, OperatorState *op);
/* Notes how near each other the rows lie that a gather is about to read. */
void instruction_watch(const Run *run, InstructionState *instruction, int count);
/* Takes the operator's code away after a failure. It may get other code later. */
void operator_cool(OperatorState *op);
void compiled_code_fini(CompiledCode *compiled);

/* faults.c: an error in a row is kept beside the row's value, and raised only if that value is used. */

/* Brings an instruction's faults up to date after it ran; `own` says that its kernel reported some. */
bool faults_update(Run *run, InstructionState *instruction, int count, bool own);
/* Raises the first fault among the rows that `nulls`, which may be absent, does not flag. */
bool faults_check(Run *run, const InstructionState *instruction, const InstructionState *nulls, int count);
bool faults_check_row(Run *run, const InstructionState *instruction, const InstructionState *nulls, int row);
/* The first such row, or `count`. */
int faults_first(const InstructionState *instruction, const InstructionState *nulls, int count);
/* Gives a row of a function's instruction the fault of a call that failed. */
bool faults_add_call(Run *run, InstructionState *instruction, int row, int count, const Value *arguments);
void faults_forget(Run *run);

static inline int32_t fault_at(const InstructionState *instruction, int row) {
    return instruction->faults ? instruction->faults[instruction->is_scalar ? 0 : row] : 0;
}

/* pipelines.c: pushes `count` rows of the operator before into `op`, and on to the end of its pipeline. */
Flow operator_push(Run *run, OperatorState *op, int count);
/* The same for a stretch of the rows that a single row expands to. */
Flow operator_scan(Run *run, OperatorState *op, int32_t first, int32_t end);
static inline bool run_is_interrupted(Run *run) {
    return !interrupt_check(run->operators.interrupt, run->operators.error);
}
PipelineState *operator_pipeline(const OperatorState *op);

/* sinks.c: opening gives a sink its buffers, and is false when memory fails. Close it even then. */
bool sink_state_open(SinkState *sink, Memory *memory);
void sink_state_close(SinkState *sink, Memory *memory);
/* Runs the instruction's sink for the `count` rows of its operator. */
bool sink_state_run(Run *run, const InstructionState *instruction, int count);
/* Takes the rows that have reached the end of the pipeline, and raises their faults. */
Flow sink_state_accept(Run *run, PipelineState *pipeline, int count);
/* Whether the sink may have enough before its pipelines end. It then never meets the faults of later rows. */
static inline bool sink_state_may_stop(const SinkState *sink) {
    return sink->kind == SINK_EXISTS ? !sink->plan->has_origin
                                     : sink->kind == SINK_SORT && sink->enough != INT64_MAX;
}
/* Takes the rows that are in the pipeline's vectors. */
Flow sink_state_add(Run *run, const PipelineState *pipeline, int count);

/* slots.c: clear them before the sink's rows change. Filling returns false if the keys do not suit. */
void slots_clear(SinkState *sink);
bool slots_fill(SinkState *sink, Memory *memory);
void slots_find(const KernelSet *kernels, const Slots *slots, const int32_t *keys, int count, int32_t *rows);

/* parallel.c: scans all rows, with the thread pool's help if that pays. */
Flow scan_in_parallel(Run *run, OperatorState *scan, int32_t total);

/* subplans.c: brings the result of the subplan that is read up to date. */
bool subplan_read(Run *run, SubplanRead *read);
