/* The binders of each kind of syntax, which call one another. A NULL scope has no columns. */
#pragma once

#include "query/bind/scope.h"

/* A finished query and its columns' names. An output of a SELECT or SORT may still be untyped. */
typedef struct NamedQuery {
    Query *query;
    const char **names;
    int count;
} NamedQuery;

/* What the user of a condition does with NULL. A filter need not tell it from false. */
typedef enum NullUse { NULL_IS_FALSE = -1, NULL_IS_KEPT, NULL_IS_TRUE } NullUse;

/* expr.c */
Expr *bind_expr(Binder *b, const Scope *scope, const AstExpr *ast);
Expr **bind_exprs(Binder *b, const Scope *scope, AstExprList list);
Expr *bind_condition(Binder *b, const Scope *scope, const AstExpr *ast, const char *place, NullUse use);
/* Does nothing if `ast` is NULL. */
void bind_filter(Binder *b, const Scope *scope, const AstExpr *ast, const char *place, ExprList *conditions);
Expr *apply_operator(Binder *b, AstOperator op, Expr *left, Expr *right, int position);
const char *default_column_name(const AstExpr *ast);

/* comparisons.c: these take rows as well as single values. */
Expr *bind_comparison(Binder *b, const Scope *scope, const AstExpr *ast);
Expr *bind_null_test(Binder *b, const Scope *scope, const AstExpr *ast);
Expr *bind_in_list(Binder *b, const Scope *scope, const AstExpr *ast);
Expr *bind_quantified(Binder *b, const Scope *scope, const AstExpr *ast, NullUse use);
/* One scalar subquery for each of the `count` columns that `ast` must have. */
Expr **bind_row_subquery(Binder *b, const Scope *scope, const AstExpr *ast, int count);

/* A call of a function by name, with its arguments bound. */
typedef struct Call {
    AstPath path;
    Expr **arguments;
    int count;
} Call;

/* calls.c */
Expr *bind_call(Binder *b, const Scope *scope, const AstExpr *ast);
/* A call in FROM. */
Relation *bind_call_relation(Binder *b, const Scope *scope, const AstFrom *ast);
_Noreturn void call_missing(Binder *b, const Call *call, const char *what);
bool is_builtin_path(AstPath path);

/* builtins.c */
/* NULL if no built-in function suits the call. */
Expr *call_builtin(Binder *b, const Call *call);
/* How badly the best built-in function suits the call, as cast_cost counts. */
int builtin_cost(const Call *call);
void offer_builtins(Suggestion *suggestion);

/* arrays.c */
/* `type` is that of a cast around it, or NULL. */
Expr *bind_array(Binder *b, const Scope *scope, const AstExpr *ast, const Type *type);
/* NULL if no function of arrays suits the call. */
Expr *call_array_function(Binder *b, const Call *call);
/* The bytes that stand for a value among those that an aggregate gathers; never NULL. */
Expr *make_array_piece(Binder *b, Expr *value, int position);
Expr *make_array_of_pieces(Binder *b, Expr *pieces, Type element, bool is_distinct);
void offer_array_functions(Suggestion *suggestion);

/* series.c: the built-in functions that give rows. Each has a series, and columns that are computed from it.
 */
typedef struct SeriesCall {
    Source *series;
    ExprList columns;
} SeriesCall;

bool is_series_function(AstPath path);
/* It uses the series `known` if that is the same as its own, or if that may be lengthened for unnest. */
SeriesCall call_series(Binder *b, const Call *call, Source *known, bool may_lengthen);
/* A finished query. */
Query *series_query(Binder *b, SeriesCall call, bool has_ordinality);

/* postgres_forms.c */
bool is_identifier_cast(const AstExpr *ast);
/* The OID. */
Expr *bind_identifier_cast(Binder *b, const Scope *scope, const AstExpr *ast);
/* The name for the OID if `ast` is such a cast, and otherwise `bound`. */
Expr *identifier_shown(Binder *b, const AstExpr *ast, Expr *bound);
/* `expr` itself unless it may be a vector. */
Expr *vector_as_array(Binder *b, Expr *expr, int position);
/* NULL unless the call is a subscript of what may be a vector. */
Expr *vector_item(Binder *b, const Call *call);
/* Changes the call if it is of one of pg_catalog's functions that give rows. */
void respell_as_unnest(Binder *b, Call *call);

/* routines.c */
/* A copy of `values` with a stand-in for each that is volatile, and then `body` inside the lets of those. */
Expr **stand_ins_for(Binder *b, Expr **values, int count);
Expr *within_lets(Binder *b, Expr **stand_ins, Expr **values, int count, Expr *body);
/* The overload that suits the call best; NULL if none does, or a built-in function does as well. */
const CatalogRoutine *routine_choose(Binder *b, const Call *call);
/* Checks the right to call, and returns all arguments with their casts and defaults. */
Expr **routine_arguments(Binder *b, const CatalogRoutine *routine, const Call *call);
Expr *expand_scalar(Binder *b, const CatalogRoutine *routine, Expr **values, int position);
NamedQuery expand_table(Binder *b, const CatalogRoutine *routine, Expr **arguments, int position);
NamedQuery expand_view(Binder *b, const CatalogView *view, int position);

/* volatility.c: these make the volatile subqueries of a function's body run once for each call. */
Expr *value_for_each_call(Binder *b, Expr *value);
Query *rows_for_each_call(Binder *b, Query *rows, Expr **arguments, int count);

/* unsupported.c: these fail if PostgreSQL has a type or a function of this name. */
void refuse_lacking_type(Binder *b, AstPath path);
void refuse_lacking_function(Binder *b, AstPath path);

/* aggregates.c and windows.c */
bool is_aggregate_call(const AstExpr *ast);
/* The scope of the query whose rows the aggregate folds. */
const Scope *aggregate_scope(Binder *b, const Scope *scope, const AstExpr *ast);
Expr *bind_aggregate(Binder *b, const Scope *scope, const AstExpr *ast);
Expr *bind_window_call(Binder *b, const Scope *scope, const AstExpr *ast);
/* The aggregate `ast` in terms of basic ones, which are over `window` if that is not NULL. */
Expr *expand_aggregate(Binder *b, const Scope *scope, const AstExpr *ast, const Window *window);
Expr *select_window(Binder *b, Select *select, Window window);
bool is_window_function(const char *name);
void offer_aggregates(Suggestion *suggestion);
Ordering ordering_of(const AstOrder *ast, Expr *expr);
OrderingList bind_ordering(Binder *b, const Scope *scope, AstOrderList ast);

/* from.c and joins.c */
/* Joins each item to `first`, which may be NULL. */
/* Makes a table's source read rows that the engine gives to each run. */
void read_as_input(Binder *b, Source *source, BoundInput input, int position);
Relation *bind_from(Binder *b, const Scope *outer, Relation *first, AstFromList list);
/* `lateral` also has the items to the left. */
Relation *bind_from_item(Binder *b, const Scope *outer, const Scope *lateral, const AstFrom *ast);
Relation *bind_join(Binder *b, const Scope *outer, const Scope *lateral, const AstFrom *ast);
/* Adds the sources, conditions and names of `right` to `left`. */
void relation_append(Binder *b, Relation *left, const Relation *right, int position);
Relation *relation_of_source(Binder *b, Source *source, const char *name, const char *const *names);
Relation *relation_of_query(Binder *b, NamedQuery named, const char *name);
/* A SELECT without outputs. */
Query *relation_query(Binder *b, const Relation *relation);
/* Gives the first columns new names. `owner` words the error. */
NamedQuery rename_columns(Binder *b, NamedQuery named, AstNameList names, const char *owner);

/* ctes.c */
const Scope *bind_with(Binder *b, const Scope *outer, const AstWith *with);
/* NULL if no CTE has the name. */
Relation *cte_relation(Binder *b, const Scope *scope, AstPath path);

/* select.c */
NamedQuery bind_select(Binder *b, const Scope *outer, const AstQuery *ast);
/* Fills `scope->select->items`. */
void expand_items(Binder *b, const Scope *scope, AstItemList items);

/* ordering.c: DISTINCT, ORDER BY and LIMIT of a SELECT whose outputs are in `scope->select->top`. */
typedef struct Arrangement {
    OrderingList order;
    ExprList distinct_on;
} Arrangement;

Arrangement bind_arrangement(Binder *b, const Scope *scope);
Query *apply_arrangement(Binder *b, const Scope *scope, Arrangement arrangement);
/* The item that a position or a bare name stands for, or NULL. */
SelectItem *referenced_item(Binder *b, const Scope *scope, const AstExpr *ast, const char *clause);

/* query.c */
NamedQuery bind_subquery(Binder *b, const Scope *outer, const AstQuery *ast);
NamedQuery combine_arms(Binder *b, const AstQuery *ast, NamedQuery *arms, int count);
/* Adds the type of a column, unless it is untyped. */
void unify_column(Binder *b, Unifier *unifier, NamedQuery named, int column, int position);
/* Casts the first `count` columns as by assignment. `names` word the errors. */
Query *convert_columns(Binder *b, NamedQuery named, const Type *types, const char *const *names, int count,
                       int position);
Query *make_values(Binder *b, ExprList cells, int column_count);

/* write.c and insert.c: these set the query, columns and write of `b->bound`. */
void bind_insert(Binder *b, const AstWrite *ast);
void bind_change(Binder *b, const AstWrite *ast, bool is_delete);
void bind_bulk_insert(Binder *b, const CatalogTable *table, const int *columns, int count);
void bind_rules(Binder *b, const CatalogTable *table, int column);
