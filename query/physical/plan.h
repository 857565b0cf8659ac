/* The physical plan: what a query does, as constant data. optimize/ builds it, and exec/ runs it with a state
 * of its own, so any number of threads may read one plan. It names tables, sinks and registers by number, and
 * holds no pointer to their rows, no function pointer of a kernel and no timing. query/README.md is the
 * introduction. */
#pragma once

#include "query/kernels/kernels.h"
#include "query/operators/operators.h"
#include "query/verdict.h"

typedef struct Instruction Instruction;
typedef struct Operator Operator;
typedef struct Pipeline Pipeline;
typedef struct Sink Sink;
typedef struct Subplan Subplan;

/* The most rows that an operator holds at once. */
enum { BATCH_SIZE = VECTOR_SIZE };

/* A register holds one vector of 32-bit values; a vector of 64-bit values takes two neighbours. Vectors
 * overrun by up to twice the padding: once in a kernel, and once more when its result is read. */
enum { REGISTER_SIZE = BATCH_SIZE * sizeof(int32_t) + 2 * (size_t)VECTOR_PADDING, NO_REGISTER = -1 };
_Static_assert(REGISTER_SIZE % 64 == 0, "every register starts on a cache line");

typedef enum RelationKind {
    RELATION_TABLE,    /* `number` is a place in Plan.tables */
    RELATION_RESULT,   /* the rows of the sink whose id is `number` */
    RELATION_EXTRA,    /* that sink's second result, which SinkKind describes */
    RELATION_MATCHES,  /* one column of row numbers, found by the IndexProbe whose id is `number` */
    RELATION_LITERALS, /* `number` is a place in Plan.literals */
} RelationKind;

/* The name of some rows that instructions read. */
typedef struct Relation {
    RelationKind kind;
    int number;
} Relation;

/* Look-ups in one index of a table, or in the join table of a sink. */
typedef struct IndexProbe {
    Relation relation;
    int index; /* among the table's */
    int id;
} IndexProbe;

typedef struct Call {
    const Function *function;
    Type types[FUNCTION_MAX_ARGUMENTS], result;
} Call;

typedef enum InstructionKind {
    INSTRUCTION_KERNEL, /* the formula `kernel_id` of kernels/formulas.h */
    INSTRUCTION_PARAMETER,
    INSTRUCTION_PARAMETER_IS_NULL,
    INSTRUCTION_COUNT,  /* of a relation's rows */
    INSTRUCTION_GATHER, /* a relation's column at the rows in operand 0; zero for a row that is not there */
    INSTRUCTION_GATHER_NULLS,
    INSTRUCTION_CARRY,     /* operand 0, of an earlier operator, at the rows in operand 1 */
    INSTRUCTION_FILL,      /* operand 0, of the operator before an expansion, repeated along each run */
    INSTRUCTION_RAMP,      /* operand 0 + operand 1 * the row's place in its run, wrapping around */
    INSTRUCTION_BROADCAST, /* a scalar as a vector */
    INSTRUCTION_FIND,      /* the row that has the operands as its key, or -1 */
    INSTRUCTION_RANGES,    /* where the key's rows start in RELATION_MATCHES; `second` is their number */
    INSTRUCTION_FUNCTION,  /* the last operand flags rows to skip; `second` is the result's nulls */
    INSTRUCTION_SINK,    /* runs a sink for the operator's rows; the operands are a sort's limit and offset */
    INSTRUCTION_SUBPLAN, /* brings another subplan's result up to date */
    INSTRUCTION_POLL,    /* looks for an interrupt, in an operator of very many instructions */
    /* The rest only name a value. They do no work, and are in no operator's list. */
    INSTRUCTION_CONSTANT,
    INSTRUCTION_ROW_NUMBERS, /* 0, 1, 2 and so on */
    INSTRUCTION_SELECTION,   /* for each row of an operator, the row of the one before that it comes from */
    INSTRUCTION_SECOND,      /* the `second` of another instruction */
} InstructionKind;

/* One operation on all rows of an operator, and the value that it defines. Each value is defined once, so a
 * back end may keep it in its register or anywhere else. */
struct Instruction {
    uint8_t kind;            /* an InstructionKind */
    uint8_t physical;        /* the PhysicalType of its value */
    uint8_t kernel_id;       /* KERNEL: a KernelId, whose KernelInfo has the types of the operands */
    uint8_t scalar_operands; /* KERNEL and RAMP: SCALAR_A, SCALAR_B and SCALAR_C */
    uint8_t operand_count;
    bool is_scalar;  /* it has one value for all rows, and so no register */
    bool is_checked; /* KERNEL: it can give a row a fault. Otherwise it wraps, or the ranges rule that out */
    bool is_pinned;  /* read outside its operator's list, so its register is not reused there */
    int32_t id;      /* from 0 to Plan.instruction_count - 1 */
    int32_t register_number;
    int32_t number;     /* a column, a parameter, or a place among the reads of the Subplan that it is in */
    const Operator *op; /* that it belongs to; NULL for a constant */
    const Instruction *next, *second;
    union {
        int64_t constant; /* the bits of an integer, of a double, or of the address of a Text */
        Relation relation;
        const IndexProbe *probe;
        const Call *call;
        const Sink *sink;
        const Subplan *subplan;
    };
    const Instruction *operands[];
};

static inline bool instruction_is_wide(const Instruction *instruction) {
    return instruction->physical != PHYSICAL_I32;
}

typedef enum OperatorKind {
    OPERATOR_ENTER,  /* the same rows as the operator before; a subplan's root has one row */
    OPERATOR_FILTER, /* those whose `input` is 1 */
    OPERATOR_EXPAND, /* each one `input` times; a scan is the expansion of one row */
    OPERATOR_MAPPED, /* those listed in the first column of `origins` */
} OperatorKind;

/* Makes a vector of rows from those of its parent, and runs its instructions on them. */
struct Operator {
    OperatorKind kind;
    int id;
    bool is_scalar;     /* it holds one row at a time */
    bool is_first_scan; /* its parent is scalar and it is not, so threads may divide its rows */
    int32_t runs_register, places_register; /* where an expansion describes its rows; the first is wide */
    Relation origins;
    const Operator *parent;
    const Operator *next; /* without one, the rows go to the pipeline's sink */
    const Instruction *instructions, *input, *selection, *row_numbers;
    const char *action, *subject; /* for EXPLAIN */
};

/* A chain of operators that feeds a sink. */
struct Pipeline {
    const Operator *first;
    const Instruction **values, **nulls; /* for each input of the sink; nulls only for nullable ones */
};

typedef enum SinkKind {
    SINK_COLLECT,
    SINK_OPTIONAL, /* an outer join: the extra relation has the origins of its rows, then those with none */
    SINK_EXISTS,   /* the result is one flag for each origin */
    SINK_AGGREGATE,
    SINK_WINDOW,    /* the extra relation holds the windows */
    SINK_SORT,      /* the extra relation holds the origins and row numbers of the rows kept */
    SINK_RECURSIVE, /* the extra relation is the last round */
    SINK_JOIN_TABLE,
} SinkKind;

/* The columns of the extra relation of a sort or an outer join. */
enum { PICK_ORIGIN, PICK_ROW };

typedef struct AggregateSink {
    LIST(Fold) folds;
    int key_count; /* this and the next are as in AggregatorSpec */
    bool is_dense;
} AggregateSink;

typedef struct WindowSink {
    LIST(WindowFold) folds;
} WindowSink;

typedef struct SortSink {
    LIST(const SortKey) order;
    bool is_single; /* LIMIT 1: the extra relation holds the first row of each origin, or -1 */
} SortSink;

typedef struct RecursiveSink {
    int seed_count; /* how many of the pipelines give the first round */
    bool is_distinct;
} RecursiveSink;

typedef struct JoinTableSink {
    LIST(int) keys;
    bool has_ranges; /* some look-up wants all the matches of a key */
    int32_t lookups; /* a guess, for each time that it is built; or 0 */
} JoinTableSink;

/* What the planner has proved of an integer where it is not NULL. In 32 bits, the value is unsigned if `high`
 * is above INT32_MAX. */
typedef struct ProvenRange {
    int64_t low, high;
} ProvenRange;

/* Takes all the rows of its pipelines, once for each vector of the operator that it stands in. */
struct Sink {
    SinkKind kind;
    int id;
    const char *name; /* for EXPLAIN; may be NULL */
    bool has_origin;  /* input 0 is the row of that operator from which each row comes */
    bool is_eager;    /* a subquery that may be run for rows that do not need it */
    /* One bit, or none, that a LIMIT shares with the recursions that may stop when it is met. */
    uint64_t limit_bit;
    LIST(Shape) shapes;
    LIST(ProvenRange) ranges; /* one for each shape */
    LIST(Pipeline) pipelines;
    union {
        AggregateSink aggregate;
        WindowSink window;
        SortSink sort;
        RecursiveSink recursion;
        JoinTableSink join_table;
    };
};

static inline bool sink_is_dense(const Sink *sink) {
    return sink->kind == SINK_AGGREGATE && sink->aggregate.is_dense;
}
static inline bool sink_keeps_first_row(const Sink *sink) {
    return sink->kind == SINK_SORT && sink->sort.is_single;
}

typedef struct ColumnRead {
    int table;  /* a place in Plan.tables */
    int column; /* -1: only which rows there are */
} ColumnRead;

typedef struct ParameterRead {
    int number;
    PhysicalType physical;
} ParameterRead;

/* A sink that depends on no outer row. It runs when it is first needed, and not again while what it reads
 * stays the same. */
struct Subplan {
    int id; /* its place in Plan.subplans */
    const Operator *root;
    const Sink *sink;
    LIST(ColumnRead) columns;
    LIST(ParameterRead) parameters;
    int read_count;   /* of its INSTRUCTION_SUBPLANs */
    bool is_volatile; /* it reads an input or calls a volatile function, so its result is never kept */
    bool holds_texts; /* which last only for one run of the plan */
};

/* A table or an input that the plan reads, and what the plan assumes of it. */
typedef struct TableRead {
    const Table *table;
    int table_id;
    int input;                 /* its place among the run's inputs, or -1 */
    int32_t replan_above;      /* rows; if this is 1, the plan is wrong for more, and otherwise only slow */
    uint64_t constant_version; /* of a built-in or derived table: that of its last change; otherwise 0 */
} TableRead;

/* Two unique columns that hold the same values in the same order, as the keys of components often do. A row
 * that is found in one table is then found in the other. */
typedef struct Alignment {
    int tables[2]; /* places in Plan.tables */
    int columns[2];
} Alignment;

typedef struct Plan {
    /* A run reads only what is in `arena`, so only that is fetched into the cache ahead of one. */
    Arena arena;                    /* the plan itself, its sinks, subplans and constants */
    Arena code;                     /* pipelines, operators and instructions */
    LIST(const Subplan *) subplans; /* each after those that it reads; the last gives the result */
    LIST(const Rows *) literals;    /* the constant columns of VALUES lists */
    int instruction_count, constant_count, operator_count, sink_count, probe_count, register_count;
    int limit_count; /* of the bits that sinks have */
    Verdict verdict;
    /* The assumptions, which must hold before each run. */
    LIST(TableRead) tables;
    LIST(int) non_null_parameters;
    LIST(Alignment) alignments;
} Plan;

/* Accepts NULL. */
void plan_free(Plan *plan);

/* NULL if the plan keeps the rules that back ends rely on, and otherwise the first rule that it breaks. */
const char *plan_verify(const Plan *plan);
