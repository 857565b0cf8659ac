/* The state of one run of a plan, and what the executor's files offer each other. */
#pragma once

#include "query/exec/workspace.h"

/* A call that gave its row a fault. Its error takes more room, and is made again if the fault is raised. */
typedef struct FailedCall {
    int32_t fault; /* they count up from FAULT_FUNCTION */
    const Call *call;
    const struct FailedCall *earlier;
    Value arguments[];
} FailedCall;

typedef struct Run {
    Plan *plan;
    Workspace *workspace;
    const KernelSet *kernels;
    const Value *parameters;
    OperatorContext operators;
    ResultSink *drain;
    const Stage *result;
    bool is_timed;
    bool has_faults;                /* some step may hold faulty rows, so steps take the careful path */
    bool failed_eagerly;            /* the error came from an eager stage */
    int64_t task_time;              /* spent so far in finished tasks */
    const FailedCall *failed_calls; /* the latest first */
} Run;

/* Rows, from which a scan's columns do not stay in the cache of one core. */
enum { LONG_SCAN = 128 * BATCH_SIZE };

typedef enum Flow { FLOW_FAILED, FLOW_ON, FLOW_ENOUGH } Flow;

/* steps.c: runs a level's steps on its `count` rows. */
bool steps_run(Run *run, const Level *level);
/* Runs a look-up. With no rows, it only readies its index, after which threads may share that. */
void step_probe(const Run *run, Step *step, int first, int count);

/* faults.c: an error in a row is kept beside the row's value, and raised only if that value is used. */

/* Brings a step's faults up to date after it ran; `own` says that its kernel reported some. */
bool faults_update(Run *run, Step *step, int count, bool own);
/* Gives the step a cleared array of faults. */
bool faults_attach(Run *run, Step *step, int count);
/* Raises the first fault among the rows that `nulls`, which may be absent, does not flag. */
bool faults_check(Run *run, const Step *step, const Step *nulls, int count);
bool faults_check_row(Run *run, const Step *step, const Step *nulls, int row);
/* The first such row, or `count`. */
int faults_first(const Step *step, const Step *nulls, int count);
/* Gives a row of a function's step the fault of a call that failed. */
bool faults_add_call(Run *run, Step *step, int row, int count, const Value *arguments);
void faults_forget(Run *run);

static inline int32_t fault_at(const Step *step, int row) {
    return step->faults ? step->faults[step->is_scalar ? 0 : row] : 0;
}

/* levels.c: pushes `count` rows of the level before into `level`, and on to the end of its branch. */
Flow level_push(Run *run, Level *level, int count);
/* The same for a stretch of the rows that a single row expands to. */
Flow level_scan(Run *run, Level *level, int32_t first, int32_t end);
static inline bool run_is_interrupted(Run *run) {
    return !interrupt_check(run->operators.interrupt, run->operators.error);
}
Branch *level_branch(const Level *level);
int64_t run_clock(void);

/* stages.c */
bool stage_open(Stage *stage, Memory *memory);
void stage_close(Stage *stage, Memory *memory);
bool stage_run(Run *run, const Step *step, int count);
Flow stage_accept(Run *run, Branch *branch, int count);
/* Whether the stage may have enough before its branches end. It then never meets the faults of later rows. */
static inline bool stage_may_stop(const Stage *stage) {
    return stage->kind == STAGE_EXISTS ? !stage->has_origin
                                       : stage->kind == STAGE_SORT && stage->enough != INT64_MAX;
}
/* Takes the rows that are in the branch's vectors. */
Flow stage_add(Run *run, const Branch *branch, int count);

/* slots.c: clear them before the stage's rows change. Filling returns false if the keys do not suit. */
void slots_clear(Stage *stage);
bool slots_fill(Stage *stage, Memory *memory);
void slots_find(const KernelSet *kernels, const Slots *slots, const int32_t *keys, int count, int32_t *rows);

/* sharing.c: scans all rows, with the crew's help if that pays. */
Flow scan_shared(Run *run, Level *scan, int32_t total);
/* twins.c: NULL when memory fails. The plan owns the twin. */
Twin *twin_new(Plan *plan, const Level *scan, const Stage *sink, Workspace *workspace);

/* tasks.c: runs the last task of a plan whose relations are attached, and others as they are read. */
bool tasks_run(Run *run);
bool task_read(Run *run, TaskRead *read);

/* program.c: `desk` is the workspace of the calling thread. The context has no parameters. */
void program_plan_ahead(PreparedQuery *program, Workspace *desk, const RunContext *context);

/* explain.c */
void plan_explain(const Plan *plan, void (*line)(void *user, const PlanLine *), void *user);
