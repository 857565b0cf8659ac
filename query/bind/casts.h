/* PostgreSQL's rules for converting values and for finding the type that several have in common. */
#pragma once

#include "query/bind/make.h"

typedef enum CastContext {
    CAST_IMPLICIT,   /* numbers widen */
    CAST_ARGUMENT,   /* integers narrow too */
    CAST_ASSIGNMENT, /* all numbers convert, and anything becomes text */
    CAST_EXPLICIT,
} CastContext;

enum { CAST_IMPOSSIBLE = 1 << 20 };

/* Whether values convert by themselves. */
bool cast_widens(Type from, Type to);
/* NULL if the context does not allow it. */
Expr *cast_try(Binder *b, Expr *expr, Type type, CastContext context);
/* `place` words the error: "argument of <place> must be type ...". */
Expr *cast_argument(Binder *b, Expr *expr, Type type, const char *place, int position);
Expr *cast_explicit(Binder *b, Expr *expr, Type type, int position);
/* `column` words the error. */
Expr *cast_assigned(Binder *b, Expr *expr, Type type, const char *column, int position);
/* Makes an untyped value TEXT. */
Expr *cast_settle(Binder *b, Expr *expr);
/* Fits a value to VARCHAR(n) or NUMERIC(p, s), as value_fit does. */
Expr *cast_modified(Binder *b, Expr *expr, int modifier, CastContext context);
/* How badly `expr` suits an argument of the type: 0 at best, and CAST_IMPOSSIBLE at worst. */
int cast_cost(const Expr *expr, Type type);

/* The search for a common type. Start with {.place = "CASE"} or the like. */
typedef struct Unifier {
    const char *place;
    Type type; /* only if `is_known` */
    bool is_known;
} Unifier;

void unifier_add(Binder *b, Unifier *unifier, Type type, int position);
Type unifier_result(const Unifier *unifier);
/* Casts all to their common type, and returns it. */
Type cast_together(Binder *b, Expr **exprs, int count, const char *place, int position);
/* Gives two operands one type, as an operator needs. False if they have none. */
bool cast_operands(Binder *b, Expr **left, Expr **right);

Type resolve_type(Binder *b, const AstType *ast);
/* The type of an untyped value is "unknown". */
const char *shown_type(const Expr *expr);
