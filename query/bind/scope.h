/* What names can refer to at a place in a statement. All of it lives in the scratch arena. */
#pragma once

#include "query/bind/casts.h"

typedef struct Range Range;

/* A column that can be named. Without an `expr` yet, it is column `number` of `source`. */
typedef struct Attribute {
    const char *name;
    Type type;
    Expr *expr;
    Source *source;
    int number;
    const Range *range; /* NULL if USING merged it */
    bool is_used;
} Attribute;
typedef LIST(Attribute *) AttributeList;

/* A table, subquery or function in FROM, under the name that it has there. */
struct Range {
    const char *schema, *name; /* either may be NULL */
    const Table *table;        /* if it is one */
    AttributeList columns;
};

/* A bound part of a FROM clause. */
typedef struct Relation {
    LIST(Source *) sources;
    ExprList conditions;
    LIST(Range *) ranges;
    AttributeList columns; /* those of a star, and those that a bare name finds */
} Relation;

/* A SELECT sees its rows in up to three phases, each a query over the one before. */
typedef enum SelectPhase { SELECT_INPUT, SELECT_GROUPED, SELECT_WINDOWED, SELECT_PHASE_COUNT } SelectPhase;

/* A member of a select list, with stars expanded. */
typedef struct SelectItem {
    const char *name;
    const AstExpr *ast; /* or else */
    Attribute *column;
    int position;
    bool has_alias, is_being_bound;
    Expr *bound[SELECT_PHASE_COUNT];
} SelectItem;

/* The state of the SELECT being bound. */
typedef struct Select {
    const AstQuery *ast;
    LIST(SelectItem) items;
    SelectPhase phase;
    const char *clause;                  /* to word errors; NULL in the select list */
    Source *groups;                      /* the aggregate query, if there is one */
    Source *windows;                     /* the window query, if there is one */
    Query *top;                          /* the query of the last phase */
    bool has_counter;                    /* `series` is used by more than unnest */
    Source *series;                      /* of generate_series in the select list */
    LIST(const AstExpr *) computed_keys; /* for each group key: its syntax, or NULL for a column */
    ExprList window_columns;
    bool *needs_groups; /* NULL once it has groups, or can get none; see bind_select */
} Select;

typedef struct Scope {
    const struct Scope *parent;
    const Relation *relation; /* any of these three may be NULL */
    Select *select;
    struct CteList *ctes;
} Scope;

/* A subquery that is bound only to learn which of the scopes around it it reads. The result is dropped. */
typedef struct Trial {
    const Body *body;
    const Scope *scope, *nearest; /* where the subquery stands, and the innermost scope that it has read */
    struct Trial *outer;
} Trial;

static inline bool is_trial(const Binder *b) { return b->trial && b->trial->body == b->body; }
/* Notes a use of the columns of `owner`. False if that scope is inside the subquery. */
bool trial_note(Trial *trial, const Scope *owner);

Expr *attribute_value(Binder *b, Attribute *column);
/* A range of `count` columns, which the caller names and fills. */
Range *range_new(Binder *b, const char *name, int count);
Range *range_of_table(Binder *b, const CatalogTable *table, Source *source);
Relation *relation_of_range(Binder *b, Range *range, Source *source);
/* NULL if there is none; an error if there are several. */
Attribute *attribute_find(Binder *b, AttributeList columns, const char *name, int position);
const Range *range_find(const Relation *relation, AstPath path);
_Noreturn void range_missing(Binder *b, const Scope *scope, AstPath path);
_Noreturn void attribute_missing(Binder *b, const Range *range, const char *name, int position);

/* The column that a reference names and the scope that has it, or NULL. */
Attribute *scope_find(Binder *b, const Scope *scope, const AstExpr *ast, const Scope **owner);
/* A column as the current phase of its scope sees it. */
Expr *scope_column(Binder *b, const Scope *owner, Attribute *column, int position);
/* A column, or else an argument or variable, or else an alias of a select list. */
Expr *scope_resolve(Binder *b, const Scope *scope, const AstExpr *ast);
Expr *scope_parameter(Binder *b, int64_t number, int position);

/* An item as the current phase sees it. */
Expr *select_item(Binder *b, const Scope *scope, SelectItem *item);
/* Carries a value of the grouped phase on to the current one. */
Expr *select_carry(Binder *b, Select *select, Expr *expr);
/* The group key that is written as `ast` is, or NULL. */
Expr *select_computed_key(Binder *b, const Scope *scope, const AstExpr *ast);
/* The column of a grouped query that holds `column`; an error if the groups do not determine it. */
Expr *select_grouped_column(Binder *b, Select *select, Attribute *column, int position);
/* The column of the grouped query that holds the aggregate, which is added if it is new. */
Expr *select_aggregate(Binder *b, Select *select, Aggregate aggregate);
bool same_aggregate(const Aggregate *a, const Aggregate *b);
bool same_ordering(OrderingList a, OrderingList b);
