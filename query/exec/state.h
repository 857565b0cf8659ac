/* All that changes while a plan runs. Each part of the plan has a state here, which link.c makes. A state
 * belongs to one thread, and is kept from run to run, with its buffers and the results of its subplans. */
#pragma once

#include "query/exec/workspace.h"
#include "query/physical/explain.h"

typedef struct Fragment Fragment;
typedef struct InstructionState InstructionState;
typedef struct OperatorState OperatorState;
typedef struct PipelineState PipelineState;
typedef struct SinkState SinkState;
typedef struct SubplanState SubplanState;
typedef struct WorkerState WorkerState;

/* The rows that a Relation stands for at present. */
typedef struct RelationState {
    const Rows *rows;
    const TableData *data; /* of a table */
    SinkState *sink;       /* of a sink's result */
} RelationState;

typedef struct ProbeState {
    const RelationState *relation;
    int index;
    RelationState matches;
    Rows match_rows;
    Vector match_column;
} ProbeState;

typedef struct SubplanRead {
    SubplanState *subplan;
    uint64_t seen; /* the stamp of its result when the reader last ran; 0 if it was not needed */
} SubplanRead;

/* What the linker and the interpreter have seen of an instruction. */
typedef struct Sightings {
    uint8_t was_copied : 1; /* its rows did not count up */
    uint8_t had_faults : 1;
    uint8_t near_misses : 6, wide_misses : 6; /* a score for each Reach that its indexes exceed */
    uint8_t is_shared : 1; /* read outside its operator, other than as the input of the next */
} Sightings;

/* An instruction in linked form: numbers have become addresses, and the kernel has been chosen for this
 * processor. It repeats the Instruction's small fields, so that the interpreter never reads that. */
struct InstructionState {
    Kernel kernel; /* none for comparing texts, which may take long enough to be interrupted */
    void *data;    /* its value: in `space`, or borrowed from a table or another instruction */
    InstructionState *next;
    int32_t sequence; /* if not negative, the values count up from it */
    uint8_t kind, physical : 4, scalars : 4, kernel_id;
    bool is_scalar, is_wide;
    uint8_t operand_count;
    Sightings seen;
    int32_t number;
    void *space;     /* its register, or for a scalar the cell just after the operands */
    int32_t *faults; /* by row, when some row has one */
    OperatorState *op;
    union {
        const RelationState *relation;
        ProbeState *probe;
        const Call *call;
        SinkState *sink;
        SubplanRead *read;
    };
    InstructionState *second;
    InstructionState *operands[]; /* a kernel has three, so that it is called without a look at its arity */
};

/* What a scan has learnt about being divided among threads. */
typedef struct ParallelScan {
    double row_cost;   /* nanoseconds */
    int rest, penalty; /* runs to go on one thread, now and after the next disappointment */
    unsigned forked_runs;
    WorkerState *workers[MAX_THREADS - 1];
} ParallelScan;

/* The machine code of one thread's operators. */
typedef struct CompiledCode {
    Arena arena; /* of fragments */
    struct CodeList *modules;
    OperatorState *first, *last; /* that have instructions */
    const char *registers;
} CompiledCode;

/* How near an operator is to being compiled. */
typedef struct Warmth {
    bool is_warming;
    int8_t failures; /* of its code */
    int32_t heat, runs, rows, parents;
    CompiledCode *owner;
    OperatorState *next; /* of that owner */
} Warmth;

struct OperatorState {
    OperatorKind kind;
    bool is_scalar;
    bool has_selection; /* EXPAND: `selection` lists the parent of each row, which pays when runs are short */
    bool has_places;
    int count;    /* of the rows that it holds now */
    int selected; /* FILTER: how many rows a fragment has listed in `selection` already, or -1 */
    Fragment *fragments;
    InstructionState *instructions, *input, *selection;
    OperatorState *next;
    PipelineState *pipeline; /* of the last operator */
    Runs runs;
    int32_t *places; /* EXPAND: of each row in its run */
    const RelationState *origins;
    const SinkState *seeks; /* the EXISTS sink that this operator leads to, if any */
    ParallelScan *parallel; /* of a first scan */
    const Operator *plan;
    Warmth warmth;
};

struct PipelineState {
    SinkState *sink;
    OperatorState *first;
    InstructionState **values, **nulls;
    Vector *vectors; /* the same, as the sink takes them */
};

typedef struct AggregateState {
    AggregatorSpec spec;
    Aggregator *aggregator;
} AggregateState;

typedef struct SortState {
    Sorter *sorter; /* NULL where no sorting is needed */
    const InstructionState *limit, *offset;
} SortState;

typedef struct RecursiveState {
    Buffer rounds[2]; /* the one being read and the one being written, by turns */
    RowSet *seen;
} RecursiveState;

typedef struct JoinTableState {
    JoinTable *table;
    Slots slots; /* which stand in for the table unless their count is 0: see slots.c */
    int32_t *own_slots, capacity;
} JoinTableState;

struct SinkState {
    const Sink *plan;
    SinkKind kind; /* the plan's, except that a worker only collects the rows for its scan's sink */
    int column_count;
    int64_t enough; /* rows after which the pipelines may stop */
    LIST(PipelineState) pipelines;
    RelationState result, extra;
    Buffer buffer, picks; /* the rows that it was given; and the extra relation of a sort or an outer join */
    Buffer *target;       /* where rows go now */
    SinkState *opened_before;
    union {
        uint32_t sightings; /* EXISTS: counts the vectors that have arrived */
        AggregateState aggregate;
        Windower *windower;
        SortState sort;
        RecursiveState recursion;
        JoinTableState join_table;
    };
};

/* A helper thread's state for one scan and the operators after it, in that thread's registers. What has one
 * value for the whole scan, such as a table or a scalar before it, it reads from the session's state. */
struct WorkerState {
    OperatorState *scan;
    SinkState *rows;
    LIST(InstructionState *) probes; /* the session's own look-ups, whose indexes it readies first */
    Arena texts;
    CompiledCode compiled;
    uint64_t run_number;
    bool is_volatile;
    WorkerState *made_before;
};

typedef struct ColumnVersion {
    const RelationState *relation;
    int column;
    uint64_t version; /* when the subplan was last checked */
} ColumnVersion;

/* A copy of some values, to tell later whether they are still the same. */
typedef struct Record {
    char *bytes;
    size_t size, capacity;
} Record;

struct SubplanState {
    const Subplan *plan;
    OperatorState *root;
    SinkState *sink;
    LIST(ColumnVersion) columns;
    LIST(SubplanRead) reads;
    bool is_fresh;               /* its result is whole, and is that of the recorded inputs */
    uint64_t checked_in, ran_in; /* numbers of runs */
    uint64_t result_stamp;       /* counts the different results that it has had */
    Record last_parameters, last_result;
};

/* The states of instructions and sinks by their ids. Only linking needs them. */
typedef struct StatesById {
    InstructionState **instructions;
    SinkState **sinks;
} StatesById;

typedef struct PlanState {
    Arena arena; /* which holds the state itself */
    const Plan *plan;
    RelationState *tables; /* as in Plan.tables */
    LIST(SubplanState) subplans;
    ProbeState *probes;
    uint64_t run_number;
    const Value *parameters; /* of the current run */
    CompiledCode compiled;
    bool was_timed;
    SinkState *last_opened;
    WorkerState *last_worker;
    PlanProfile profile;
    StatesById by_id;
} PlanState;

/* A state whose vectors lie in `workspace`. The plan must outlive it. NULL with an error on failure. */
PlanState *plan_state_new(const Plan *plan, Workspace *workspace, Error *error);
/* Accepts NULL. */
void plan_state_free(PlanState *state);
/* A state for running `scan` on the thread of `workspace`, which `state` owns. NULL when memory fails. */
WorkerState *worker_state_new(PlanState *state, const OperatorState *scan, Workspace *workspace);

/* Points one of the plan's tables at its rows for the next run, and returns their number. */
static inline int32_t plan_state_attach(PlanState *state, int table, const RunContext *context) {
    const TableRead *read = &state->plan->tables.items[table];
    RelationState *relation = &state->tables[table];
    if (read->input >= 0) {
        relation->rows = context->inputs[read->input];
    } else {
        relation->data = context->snapshot->tables[read->table_id];
        relation->rows = &relation->data->rows;
    }
    return relation->rows->count;
}

/* Runs a plan whose tables are attached and whose assumptions hold. New Texts go to `texts`. On failure it
 * returns NULL, and `*failed_eagerly` says whether the error came from an eager sink. */
const Rows *plan_run(const Plan *plan, PlanState *state, Workspace *workspace, const RunContext *context,
                     Arena *texts, Error *error, bool *failed_eagerly);
/* Asks for the state and its machine code to be brought into the cache. */
void plan_state_prefetch(const PlanState *state);
/* What the last run measured, or NULL if it was not timed. */
const PlanProfile *plan_state_profile(PlanState *state);
/* Prints the plan, with what is fused and perhaps its code. False when memory fails. */
bool plan_state_explain(PlanState *state, Workspace *workspace, PlanPrinter printer, bool shows_code);
