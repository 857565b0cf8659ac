/* The bound form of a query: what the binder makes and the planner reads. It lives in the binder's arena.
 *
 * Expressions form a graph, not a tree: a function's argument is one node however often the body uses it,
 * and may be used inside subqueries at any depth. A query that refers to a source outside itself is
 * correlated or lateral; the planner finds that out for itself. */
#pragma once

#include "query/functions/function.h"
#include "storage/table.h"

typedef struct Expr Expr;
typedef struct Query Query;
typedef struct Source Source;
typedef LIST(Expr *) ExprList;

/* Operands already have the operator's type: the binder adds the casts. */
typedef enum Op {
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_MODULO, /* integers only */
    OP_NEGATE,
    OP_ABS,
    OP_BIT_AND,
    OP_BIT_OR,
    OP_BIT_XOR,
    OP_BIT_NOT,
    OP_SHIFT_LEFT, /* the count is an INTEGER */
    OP_SHIFT_RIGHT,
    OP_EQUAL,
    OP_NOT_EQUAL,
    OP_LESS,
    OP_LESS_EQUAL,
    OP_GREATER,
    OP_GREATER_EQUAL,
    OP_NOT_DISTINCT,
    OP_AND, /* two or more operands, like OR, COALESCE, LEAST and GREATEST */
    OP_OR,
    OP_NOT,
    OP_IS_NULL,
    OP_CASE, /* condition, result, condition, result, ..., and always a last result for ELSE */
    OP_COALESCE,
    OP_LEAST,
    OP_GREATEST,
    OP_CAST,     /* among booleans, integers and floats, or from an enum to an integer */
    OP_GET_BYTE, /* BYTEA, INTEGER */
    OP_FUNCTION,
    OP_HOPE, /* the first operand, or if that overflows, in a new plan the second: the same value, but slower
              */
    OP_LET,  /* the second operand, which reads the first as the column of `source`; that is computed once */
} Op;

typedef enum ExprKind {
    EXPR_CONSTANT,
    EXPR_PARAMETER, /* $n, a routine's variable or a setting: a value given to each run */
    EXPR_COLUMN,
    EXPR_CALL,
    EXPR_SCALAR, /* column 0 of a query's only row; NULL if it has none and an error if it has more */
    EXPR_EXISTS,
} ExprKind;

/* The INTEGER column of a table source that holds the row's number. */
enum { COLUMN_ROW_NUMBER = -1 };

struct Expr {
    ExprKind kind;
    Type type;
    Value value;    /* CONSTANT */
    int number;     /* PARAMETER, COLUMN */
    Source *source; /* COLUMN, and OP_LET */
    Op op;          /* CALL */
    const Function *function;
    ExprList arguments;
    Query *query; /* SCALAR, EXISTS */
};

typedef enum SourceKind {
    SOURCE_TABLE,
    SOURCE_QUERY,
    SOURCE_SERIES,  /* one INTEGER or BIGINT column */
    SOURCE_WORKING, /* the last round's rows of the recursive `query` */
    SOURCE_INPUT,   /* rows given to each run, shaped like the columns of `table`, which has no store */
    SOURCE_LET,     /* in no FROM: the value that an OP_LET names */
} SourceKind;

struct Source {
    SourceKind kind;
    const char *name; /* for EXPLAIN; may be NULL */
    const Table *table;
    Query *query;
    Expr *start, *stop, *step; /* SERIES, all of one type; no step means 1 */
    int input;                 /* INPUT: its place among the run's inputs */
    bool is_call;              /* LET: it stands for one call of a function, and has no other use */
    bool is_optional;          /* the right side of a LEFT JOIN with everything before it */
    ExprList on;               /* that join's conditions */
};

typedef struct Ordering {
    Expr *expr;
    bool descending, nulls_first;
} Ordering;
typedef LIST(Ordering) OrderingList;

/* avg, bool_and and the like are written in terms of these. */
typedef enum AggregateKind {
    AGGREGATE_COUNT, /* without an argument it counts rows */
    AGGREGATE_SUM,   /* BIGINT for integers, DOUBLE for floats, or NUMERIC */
    AGGREGATE_MIN,
    AGGREGATE_MAX,
    AGGREGATE_BIT_AND,
    AGGREGATE_BIT_OR,
    AGGREGATE_BIT_XOR,
    AGGREGATE_ANY,     /* the first value that is not NULL */
    AGGREGATE_ARG_MIN, /* the argument, NULL or not, of the first row whose `second` is least */
    AGGREGATE_ARG_MAX,
    AGGREGATE_STRING,  /* string_agg of TEXT or BYTEA; `second` is the separator */
    AGGREGATE_SQUARES, /* DOUBLE: the sum of squared distances from the mean, and 0 for no rows */
} AggregateKind;

static inline bool aggregate_is_never_null(AggregateKind kind) {
    return kind == AGGREGATE_COUNT || kind == AGGREGATE_SQUARES;
}

typedef struct Aggregate {
    AggregateKind kind;
    Type type;
    Expr *argument, *second, *filter; /* each may be NULL */
    bool is_distinct;
    OrderingList order;
} Aggregate;

typedef enum WindowKind {
    WINDOW_AGGREGATE,
    WINDOW_ROW_NUMBER,
    WINDOW_RANK,
    WINDOW_DENSE_RANK,
    WINDOW_PERCENT_RANK,
    WINDOW_CUME_DIST,
    WINDOW_NTILE, /* the argument is the number of buckets */
    WINDOW_LAG,   /* `second` is the INTEGER offset, if there is one, and `fallback` the default */
    WINDOW_LEAD,
    WINDOW_FIRST_VALUE,
    WINDOW_LAST_VALUE,
    WINDOW_NTH_VALUE, /* `second` is n */
} WindowKind;

typedef enum FrameUnit { FRAME_RANGE, FRAME_ROWS, FRAME_GROUPS } FrameUnit;

/* The ends are offsets from the current row, negative for PRECEDING, and INT64_MIN or INT64_MAX if unbounded.
 */
typedef struct Frame {
    FrameUnit unit;
    int64_t start, end;
} Frame;

typedef struct Window {
    WindowKind kind;
    Aggregate call; /* the type and arguments of every kind; never distinct or ordered */
    Expr *fallback;
    ExprList partition;
    OrderingList order;
    Frame frame;
} Window;

/* The first four kinds join `sources` (none: one row) and keep the rows where all `conditions` are true. */
typedef enum QueryKind {
    QUERY_SELECT,    /* its columns are the outputs */
    QUERY_AGGREGATE, /* the outputs, which are the group keys, then the aggregates; no keys: one row */
    QUERY_WINDOW,    /* the outputs, then the windows */
    QUERY_SORT,      /* the outputs, ordered and cut; the order holds only at the top of a statement */
    QUERY_VALUES,    /* `outputs` holds the cells, row by row */
    QUERY_UNION,     /* UNION ALL of the arms, whose types agree */
    QUERY_RECURSIVE, /* arm 0, then arm 1 until it gives no rows */
} QueryKind;

struct Query {
    QueryKind kind;
    const char *name; /* of the view or CTE, for EXPLAIN; may be NULL */
    LIST(Type) types; /* of its columns */
    LIST(Source *) sources;
    ExprList conditions, outputs;
    LIST(Aggregate) aggregates;
    LIST(Window) windows;
    OrderingList order;
    Expr *limit, *offset; /* BIGINT, or absent */
    LIST(Query *) arms;
    Source *call;         /* SELECT: the body of a table function, whose every run binds this LET to true */
    bool is_distinct;     /* RECURSIVE: UNION, not UNION ALL */
    bool is_materialized; /* computed once and never merged into its user; required if two sources share it */
};
