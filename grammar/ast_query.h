/* The syntax tree of expressions and queries. It lives in the memory given to the parser, and does not
 * point into the source. Names are case-folded unless quoted, an absent part is zero or NULL, and a
 * position is a byte offset in the text that was parsed. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define AST_LIST(type)                                                                                       \
    struct {                                                                                                 \
        type *items;                                                                                         \
        int count;                                                                                           \
    }

typedef struct AstExpr AstExpr;
typedef struct AstQuery AstQuery;
typedef struct AstFrom AstFrom;
typedef AST_LIST(AstExpr *) AstExprList;
typedef AST_LIST(AstFrom *) AstFromList;

typedef struct AstName {
    const char *text;
    int position;
} AstName;
typedef AST_LIST(AstName) AstNameList;

/* [schema.]name */
typedef struct AstPath {
    const char *schema, *name;
    int position;
} AstPath;
typedef AST_LIST(AstPath) AstPathList;

/* A NUL-terminated copy of the source from `start` up to `end`, which can be parsed again. */
typedef struct AstSource {
    const char *text;
    int start, end;
} AstSource;

typedef enum AstTypeKind {
    AST_TYPE_NONE,
    AST_TYPE_BOOLEAN,
    AST_TYPE_SMALLINT,
    AST_TYPE_INTEGER,
    AST_TYPE_BIGINT,
    AST_TYPE_REAL,
    AST_TYPE_DOUBLE,
    AST_TYPE_TEXT,
    AST_TYPE_BYTEA,
    AST_TYPE_NUMERIC,
    AST_TYPE_TIMESTAMPTZ,
    AST_TYPE_VOID,
    AST_TYPE_NAMED, /* an enum, or a mistake */
} AstTypeKind;

typedef struct AstType {
    AstTypeKind kind; /* aliases such as int4 and varchar are resolved */
    AstPath path;     /* as written */
    int modifier;     /* see storage/base/modifier.h */
    bool is_serial, is_array;
} AstType;

typedef enum AstNulls { AST_NULLS_DEFAULT, AST_NULLS_FIRST, AST_NULLS_LAST } AstNulls;

typedef struct AstOrder {
    AstExpr *expr;
    bool descending;
    AstNulls nulls;
} AstOrder;
typedef AST_LIST(AstOrder) AstOrderList;

typedef enum AstFrameUnit { AST_FRAME_NONE, AST_FRAME_RANGE, AST_FRAME_ROWS, AST_FRAME_GROUPS } AstFrameUnit;

typedef enum AstBoundKind {
    AST_UNBOUNDED_PRECEDING,
    AST_PRECEDING,
    AST_CURRENT_ROW,
    AST_FOLLOWING,
    AST_UNBOUNDED_FOLLOWING,
} AstBoundKind;

typedef struct AstBound {
    AstBoundKind kind;
    AstExpr *offset;
} AstBound;

/* The parser has checked that the kinds of the bounds are in order. */
typedef struct AstFrame {
    AstFrameUnit unit;
    AstBound start, end;
} AstFrame;

typedef struct AstWindow {
    int position;
    AstName name;      /* in a WINDOW clause */
    AstName base;      /* OVER w, or OVER (w ...) */
    bool is_reference; /* OVER w */
    AstExprList partition;
    AstOrderList order;
    AstFrame frame;
} AstWindow;
typedef AST_LIST(AstWindow *) AstWindowList;

typedef enum AstOperator {
    AST_ADD,
    AST_SUBTRACT,
    AST_MULTIPLY,
    AST_DIVIDE,
    AST_MODULO,
    AST_BIT_AND,
    AST_BIT_OR,
    AST_BIT_XOR,
    AST_SHIFT_LEFT,
    AST_SHIFT_RIGHT,
    AST_EQUAL,
    AST_NOT_EQUAL,
    AST_LESS,
    AST_LESS_EQUAL,
    AST_GREATER,
    AST_GREATER_EQUAL,
    AST_NEGATE, /* this and the rest take one argument */
    AST_PLUS,
    AST_BIT_NOT,
} AstOperator;

/* NOT IN, IS NOT TRUE, IS DISTINCT FROM, NOT LIKE and the like are an AST_NOT over the plain form. */
typedef enum AstExprKind {
    AST_NULL,
    AST_BOOLEAN,   /* integer */
    AST_INTEGER,   /* integer; a minus sign before a number is part of it */
    AST_DECIMAL,   /* text, as strtod reads it; also an integer too large for 64 bits */
    AST_STRING,    /* text, length */
    AST_PARAMETER, /* integer, from 1 */
    AST_COLUMN,    /* [table.]text */
    AST_STAR,      /* [table.]* [EXCLUDE (excluded)]; only as a select item */
    AST_DEFAULT,   /* meaningful only as a cell of INSERT's VALUES or a value of SET */
    AST_OPERATOR,  /* op, arguments */
    AST_AND,       /* two or more arguments, like OR */
    AST_OR,
    AST_NOT,
    AST_IS_NULL,     /* also IS UNKNOWN */
    AST_IS_NOT_NULL, /* not the negation of IS NULL for a row */
    AST_IS_TRUE,
    AST_IS_FALSE,
    AST_NOT_DISTINCT, /* two arguments */
    AST_BETWEEN,      /* value, low, high */
    AST_IN,           /* the value, then the list */
    AST_ANY,          /* arguments[0] op ANY (query or arguments[1]); IN (query) is = ANY */
    AST_ALL,
    AST_EXISTS,   /* query */
    AST_SUBQUERY, /* query */
    AST_ARRAY,    /* ARRAY[arguments] or ARRAY(query) */
    AST_CASE,     /* [operand]; arguments are when, then, when, then, ...; [otherwise] */
    AST_CAST,     /* arguments[0], type */
    AST_ROW,      /* (a, b) or ROW(a) */
    /* `function`(arguments). Also coalesce, nullif, least, greatest; the operators "||", "^", "~", "~*",
     * "@>", "<@" and "&&"; "[]" (array, subscript) and "[:]" (array, first, last); extract (field, time);
     * "like" and "ilike" (text, pattern, escape); substring, strpos, btrim, ltrim, rtrim and overlay for the
     * standard's special forms; and current_user, session_user, current_schema without parentheses. */
    AST_CALL,
} AstExprKind;

struct AstExpr {
    AstExprKind kind;
    int position;
    int height; /* of the tree below, subqueries included */
    AstOperator op;
    AstExprList arguments;
    AstQuery *query;
    union {
        int64_t integer;
        AstType type;
        struct {
            const char *text;
            int length;
            AstPath table;
            AstNameList excluded;
        };
        struct {
            AstExpr *operand, *otherwise;
        };
        struct {
            AstPath function;
            bool is_star, is_distinct; /* count(*), count(DISTINCT x) */
            bool is_within_group;      /* `order` is that of WITHIN GROUP */
            bool is_as_in_0_1;         /* v0_1.function(...), which gives no NUMERIC; see upgrade.c */
            AstOrderList order;
            AstExpr *filter;
            AstWindow *over;
        };
    };
};

typedef struct AstItem {
    AstExpr *expr;
    AstName alias;
} AstItem;
typedef AST_LIST(AstItem) AstItemList;

typedef enum AstFromKind { AST_FROM_TABLE, AST_FROM_QUERY, AST_FROM_FUNCTION, AST_FROM_JOIN } AstFromKind;

typedef enum AstJoinKind {
    AST_JOIN_INNER,
    AST_JOIN_LEFT,
    AST_JOIN_RIGHT,
    AST_JOIN_FULL,
    AST_JOIN_CROSS,
} AstJoinKind;

struct AstFrom {
    AstFromKind kind;
    int position, height;
    AstName alias; /* of any kind, even a join in parentheses */
    AstNameList column_aliases;
    AstPath path;          /* TABLE, FUNCTION */
    AstExpr *as_of;        /* TABLE: t AS OF value [[AS] alias] */
    AstExprList arguments; /* FUNCTION */
    AstQuery *query;
    bool is_lateral, has_ordinality;
    AstJoinKind join;
    bool is_natural;
    AstFrom *left, *right;
    AstExpr *on;
    AstNameList using;
};

typedef enum AstMaterialize {
    AST_MATERIALIZE_DEFAULT,
    AST_MATERIALIZED,
    AST_NOT_MATERIALIZED
} AstMaterialize;

typedef struct AstCte {
    AstName name;
    AstNameList columns;
    AstMaterialize materialize;
    AstQuery *query;
    struct AstStatement *write; /* in place of the query */
} AstCte;

typedef struct AstWith {
    AST_LIST(AstCte) ctes;
    bool is_recursive;
} AstWith;

typedef enum AstQueryKind { AST_SELECT, AST_VALUES, AST_UNION, AST_INTERSECT, AST_EXCEPT } AstQueryKind;

struct AstQuery {
    AstQueryKind kind;
    int position, height;
    AstWith with;
    AstOrderList order;
    AstExpr *limit, *offset;

    /* SELECT; `TABLE t` is SELECT * FROM t */
    bool is_distinct; /* false when there is a DISTINCT ON */
    AstExprList distinct_on;
    AstItemList items; /* may be empty */
    AstFromList from;
    AstExpr *where, *having, *qualify;
    AstExprList group;
    AstWindowList windows;

    /* VALUES: all rows have the same length */
    AST_LIST(AstExprList) rows;

    /* Set operations: two or more arms, combined from the left. A run of one operation is one node. */
    AST_LIST(AstQuery *) arms;
    bool is_all;
};
