/* A plan as the executor runs it. The planner builds it, and the program that owns it frees it.
 * query/README.md explains tasks, stages, levels and steps. */
#pragma once

#include "query/kernels/kernels.h"
#include "query/operators/operators.h"
#include "query/prepared_query.h"

typedef struct Branch Branch;
typedef struct Level Level;
typedef struct Stage Stage;
typedef struct Step Step;
typedef struct Task Task;

/* The most rows that a level holds at once. */
enum { BATCH_SIZE = VECTOR_SIZE };

/* Rows that steps read: a table's, an input's or a stage's. */
typedef struct Relation {
    const Rows *rows;
    const TableData *data;
    const Table *table; /* of a table or an input */
    int table_id;
    int input; /* -1 unless it is one */
    int32_t replan_above;
    uint64_t constant_version; /* of a built-in or derived table: that of its last change; otherwise 0 */
    Stage *stage;
    /* Only while planning. */
    int32_t planned_size;
    struct Node *producer;
    Level *home; /* the level during whose vector the rows stay the same; NULL if for the whole run */
} Relation;

typedef enum StepKind {
    STEP_KERNEL,
    STEP_PASSIVE, /* a constant, or filled in by a level or another step */
    STEP_PARAMETER,
    STEP_PARAMETER_IS_NULL,
    STEP_COUNT,
    STEP_GATHER, /* a relation's column at the rows in operand 0 */
    STEP_GATHER_NULLS,
    STEP_CARRY, /* operand 0 of an outer level, at the rows in operand 1 */
    STEP_FILL,  /* operand 0 of the level before an expansion */
    STEP_RAMP,
    STEP_BROADCAST,
    STEP_FIND,
    STEP_RANGES,   /* gives starts; `second` gets lengths */
    STEP_FUNCTION, /* the last operand flags rows to skip; `second` gets the result's nulls */
    STEP_STAGE,    /* the operands are its limit and offset */
    STEP_TASK,     /* brings another task's result up to date */
    STEP_POLL,     /* looks for an interrupt, in a level of very many steps */
} StepKind;

typedef struct IndexProbe {
    Relation *relation;
    int index;        /* unless the relation is a stage's join table */
    Relation matches; /* of STEP_RANGES: one column of row numbers */
    Rows match_rows;
    Vector match_column;
} IndexProbe;

typedef struct Call {
    const Function *function;
    Type types[FUNCTION_MAX_ARGUMENTS], result;
} Call;

typedef struct TaskRead {
    Task *task;
    uint64_t seen; /* the stamp of its result when the reader last ran; 0 if it was not needed */
} TaskRead;

/* One operation, and the vector that holds its result. A plan's steps lie in the order in which they run. */
struct Step {
    Kernel kernel; /* none for comparing texts, which may take long enough to be interrupted */
    void *data;
    Step *next;
    int32_t sequence; /* if not negative, the values count up from it */
    uint8_t kind, lane, form, kernel_id;
    bool is_scalar, is_wide;
    bool is_pinned; /* read by another level, so its space is never reused */
    uint8_t operand_count;
    int32_t number; /* a column or a parameter */
    union {
        void *space;   /* where `data` points, unless it borrows other memory */
        size_t offset; /* while planning */
    };
    union {
        int32_t *faults;   /* by row, when some row has one */
        Step *last_reader; /* while planning */
    };
    Level *level;
    union {
        Relation *relation;
        IndexProbe *probe;
        const Call *call;
        Stage *stage;
        TaskRead *read;
    };
    Step *second;
    Step *operands[]; /* a kernel has three */
};

static inline size_t step_size(const Step *step) {
    return sizeof *step + sizeof(Step *) * (step->kind == STEP_KERNEL ? 3 : step->operand_count);
}

/* What a scan knows about being shared among threads. */
typedef struct Sharing {
    double row_cost;   /* nanoseconds */
    int rest, penalty; /* runs to go without sharing, now and after the next disappointment */
    unsigned forked_runs;
    struct Twin *twins[MAX_THREADS - 1];
} Sharing;

typedef enum LevelKind {
    LEVEL_ENTER,  /* the same rows as the level before; a task's root has one row */
    LEVEL_FILTER, /* those whose `input` is 1 */
    LEVEL_EXPAND, /* each one `input` times */
    LEVEL_MAPPED, /* those listed in a column of `origins` */
} LevelKind;

struct Level {
    LevelKind kind;
    bool is_scalar; /* holds one row at a time */
    int count;
    Step *steps, *input, *selection;
    Level *next; /* without one, the rows go to the branch's stage */
    Level *parent;
    Branch *branch;
    Runs runs;
    int32_t *places;    /* EXPAND: of each row in its run */
    bool has_selection; /* EXPAND: `selection` lists the parent of each row, which pays when runs are short */
    bool has_places;
    Relation *origins;
    const Stage *seeks; /* the EXISTS stage that this level leads to, if any */
    Sharing *sharing;   /* if this is the first level of its branch with more than one row */
    int depth;
    const char *action, *subject; /* for EXPLAIN */
    int64_t produced, nanoseconds;
    /* Only while planning. */
    double estimate;
    struct Node *input_node;
    Step *last_step;
    int step_count;
    size_t runs_offset, places_offset;
};

/* A chain of levels that feeds a stage. */
struct Branch {
    Stage *stage;
    Level *first;
    Step **values, **nulls; /* for each input of the stage; nulls only for nullable ones */
    Vector *vectors;
};

typedef enum StageKind {
    STAGE_COLLECT,
    STAGE_OPTIONAL, /* `extra` lists the origins of the rows, then the origins that gave none */
    STAGE_EXISTS,
    STAGE_AGGREGATE,
    STAGE_WINDOW, /* `extra` holds the windows */
    STAGE_SORT,   /* `extra` holds the origins and row numbers of the rows kept */
    STAGE_RECURSIVE,
    STAGE_JOIN_TABLE,
} StageKind;

enum { PICK_ORIGIN, PICK_ROW };

typedef struct Slots {
    int32_t *rows;
    int32_t first_key, capacity;
    int32_t count; /* 0 while they are not in use */
} Slots;

/* Takes all the rows of its branches, once for each vector of the level that it stands in. */
struct Stage {
    StageKind kind;
    const char *name;
    bool has_origin;  /* input 0 is the number of the row of `base` that each row comes from */
    bool is_distinct; /* RECURSIVE */
    bool is_single;   /* SORT: `extra` holds the first row of each origin, or -1 */
    bool is_eager;    /* a subquery that may be run for rows that do not need it */
    bool has_ranges;  /* JOIN_TABLE: some look-up wants all the matches of a key */
    int seed_count;   /* RECURSIVE: how many of the branches give the first round */
    int64_t enough;   /* rows after which the branches may stop */
    LIST(Shape) shapes;
    LIST(SortKey) order;
    LIST(int) keys;
    LIST(Fold) folds;
    LIST(WindowFold) windows;
    AggregatorSpec spec;
    /* A twin's copy has its own of all the rest. */
    LIST(Branch *) branches;
    Relation result, extra;
    Buffer buffer, picks, rounds[2];
    Buffer *target;
    const Step *step;   /* that is running it */
    uint32_t sightings; /* EXISTS: counts the vectors that have arrived */
    Aggregator *aggregator;
    Windower *windower;
    Sorter *sorter;
    JoinTable *join_table;
    Slots slots;
    RowSet *seen;
};

/* A helper's copy of a scan and the levels after it, which collects the rows for the scan's stage. */
typedef struct Twin {
    Level *scan;
    Stage rows;
    LIST(Step *) probes;
    Arena texts;
    uint64_t run_number;
    bool is_volatile;
} Twin;

typedef struct ColumnRead {
    Relation *relation;
    int column;       /* -1: only which rows there are */
    uint64_t version; /* when the task was last checked */
} ColumnRead;

typedef struct ParameterRead {
    int number;
    PhysicalType lane;
} ParameterRead;

/* A copy of some values, to tell later whether they are still the same. */
typedef struct Record {
    char *bytes;
    size_t size, capacity;
} Record;

/* A stage that depends on no outer row. It runs when it is first needed, and not again while what it reads
 * stays the same. */
struct Task {
    Level *root;
    Stage *stage;
    LIST(ColumnRead) columns;
    LIST(ParameterRead) parameters;
    LIST(TaskRead *) tasks;
    bool is_volatile, is_fresh;
    bool holds_texts;            /* which last only for one run of the plan */
    uint64_t checked_in, ran_in; /* numbers of runs */
    uint64_t result_stamp;       /* counts the different results that it has had */
    Record last_parameters, last_result;
    int64_t nanoseconds;
};

/* Two unique columns that hold the same values in the same order, as the keys of components often do. A row
 * that is found in one table is then found in the other. */
typedef struct Alignment {
    Relation *relations[2];
    int columns[2];
} Alignment;

typedef struct Plan {
    Arena arena;        /* which holds the plan itself */
    LIST(Task *) tasks; /* each after those that it reads; the last gives the result */
    LIST(Stage *) stages;
    LIST(Level *) levels;
    LIST(Relation *) tables;
    LIST(int) non_null_parameters;
    LIST(Alignment) alignments;
    LIST(Twin *) twins;
    char *registers;
    size_t register_size, step_count;
    bool was_timed;
    uint64_t constant_version, run_number;
} Plan;

/* A run over this many rows takes longer than its planning did. */
enum { ROWS_WORTH_A_PLAN = 4096 };

/* What the plans of a program have learnt, so that the next one does not repeat a wrong guess. */
typedef struct TableSize {
    const Table *table;
    int32_t most_rows;
} TableSize;

typedef struct Experience {
    Arena arena;
    LIST(TableSize) sizes;
    LIST(int) nullable_parameters;
    int broken_alignments;
    bool is_punctual; /* it was planned ahead, so a new plan in the middle of a run is to be avoided */
    bool is_cautious; /* an eager stage raised an error, so subqueries run only for rows that need them */
} Experience;
