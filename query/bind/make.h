/* Builders of the logical form. Equal expressions are one node, so pointers can be compared; only volatile
 * calls, subqueries and untyped values are made afresh. Operands must already have the right types. */
#pragma once

#include "query/bind/binder.h"

#define TYPE(name) ((Type){.kind = TYPE_##name})

static inline bool is_integer_type(Type type) {
    return type.kind >= TYPE_SMALLINT && type.kind <= TYPE_BIGINT;
}
static inline bool is_float_type(Type type) { return type.kind == TYPE_REAL || type.kind == TYPE_DOUBLE; }
static inline bool is_number_type(Type type) {
    return is_integer_type(type) || is_float_type(type) || type.kind == TYPE_NUMERIC;
}

/* Every Expr that the binder makes is one of these. */
typedef struct BoundExpr {
    Expr expr;
    int position; /* of an untyped value */
    int16_t height;
    bool is_untyped; /* a string, NULL or $n: TEXT until its use gives it another type */
    bool is_volatile, reads_rows;
} BoundExpr;

static inline bool is_untyped(const Expr *expr) { return ((const BoundExpr *)expr)->is_untyped; }
static inline bool is_volatile(const Expr *expr) { return ((const BoundExpr *)expr)->is_volatile; }
/* These two are false if unsure. */
bool is_same_for_all_rows(const Expr *expr);
bool is_never_null(const Expr *expr);

Expr *make_constant(Binder *b, Type type, Value value);
Expr *make_integer(Binder *b, Type type, int64_t integer);
Expr *make_boolean(Binder *b, bool truth);
Expr *make_null(Binder *b, Type type);
Expr *make_text(Binder *b, const char *string);
Expr *make_parameter(Binder *b, int number);
/* `model` is a constant or a parameter. */
Expr *make_untyped(Binder *b, Expr model, int position);
Expr *make_column(Binder *b, Source *source, int number, Type type);
/* Of a SOURCE_QUERY whose query is finished. */
Expr *make_output(Binder *b, Source *source, int number);
/* The column of the last window of the source's query. Its number is for the caller to set. */
Expr *make_window_column(Binder *b, Source *source, Type type);
Expr *make_call(Binder *b, Op op, Type type, Expr *const *arguments, int count);
Expr *make_function(Binder *b, const Function *function, Type type, Expr *const *arguments);
Expr *make_subquery(Binder *b, ExprKind kind, Query *query);

Expr *make_unary(Binder *b, Op op, Expr *operand);
/* A comparison is BOOLEAN, and anything else has the type of `left`. */
Expr *make_binary(Binder *b, Op op, Expr *left, Expr *right);
Expr *make_if(Binder *b, Expr *condition, Expr *then, Expr *otherwise);
/* A stand-in for `value` that may be used any number of times, in subqueries too, by the body of make_let. */
Expr *make_stand_in(Binder *b, Expr *value);
/* Computes `value` once for each row, and then `body`. It is only `body` if the value stands for itself. */
Expr *make_let(Binder *b, Expr *stand_in, Expr *value, Expr *body);
/* AND or OR of any number of operands. */
Expr *make_junction(Binder *b, Op op, ExprList operands);
/* Adds each operand of an AND by itself. */
void add_conjuncts(Binder *b, ExprList *conditions, Expr *condition);

Query *make_query(Binder *b, QueryKind kind);
/* Sets the types of a query that is complete. Those of VALUES and RECURSIVE are set beforehand. */
Query *finish_query(Binder *b, Query *query);
bool query_is_volatile(const Query *query);
/* For a finished query that runs once for the whole statement, whoever reads it. */
void query_set_stable(Query *query);
Source *make_source(Binder *b, Source model);
/* A new SELECT without outputs, whose only source is `inner`. */
Query *make_query_over(Binder *b, Query *inner);
/* The same, with the first `count` columns as its outputs. */
Query *make_projection(Binder *b, Query *inner, int count);
/* Turns a SELECT into a WINDOW that has `row_number() OVER window` last, and returns a SELECT over that. */
Query *make_numbered(Binder *b, Query *query, Window window);
/* The place of `expr` among the outputs, where it is added if it is new. */
int output_number(Binder *b, Query *query, Expr *expr);
