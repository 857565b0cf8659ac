/* Scopes: the sources of one join, with subqueries merged in, and how to read each one's columns. */
#pragma once

#include "query/optimize/facts.h"
#include "query/optimize/tables.h"

typedef struct Scope Scope;
typedef struct SinkDraft SinkDraft;

/* A set of a scope's items. */
__extension__ typedef unsigned __int128 Mask;
enum { MAX_ITEMS = 128 };

/* The value being compiled is used only in the rows where all these flags are 1. */
typedef struct Guard {
    Node *flag;
    const struct Guard *outer;
} Guard;

/* Where an expression is compiled. */
typedef struct Place {
    Scope *scope;
    OperatorDraft *op;
    const Guard *guard;
} Place;

/* What an expression needs of a scope. */
typedef struct Reach {
    Mask items;
    int weight;
    bool is_outer, is_volatile;
} Reach;

typedef struct Condition {
    const Expr *expr;
    Reach reach;
    double share; /* of the rows that pass, if a sample has told; or 0 */
    bool is_done;
    Node *flag; /* once it is done, unless it served as a key */
} Condition;

enum { NOT_A_COLUMN = -2 };

/* An equality between something of one item alone and something without it. */
typedef struct Key {
    Condition *condition;
    const Expr *mine, *other;
    Reach theirs;
    int column; /* if `mine` is only that */
    bool matches_nulls;
    double values; /* how many `mine` has, if the item is sampled */
} Key;

typedef enum BindingKind {
    BINDING_ALIAS, /* a merged subquery, whose columns are the outputs of `query` */
    BINDING_TABLE,
    BINDING_SERIES,
    BINDING_VALUES,
    BINDING_SINK,
    BINDING_WORKING,
    BINDING_OPTIONAL, /* an outer join with the scope `inner` */
    BINDING_LET,      /* not joined: `row` is the value, in the operator `anchor` */
    BINDING_ROUND,    /* not a source: the recursion whose rows are being read, from `anchor` on */
} BindingKind;

/* A binding that has to be joined is an item. */
typedef struct Binding {
    BindingKind kind;
    const void *owner;
    const Source *source;
    const Query *query;
    Mask bit, needs;
    bool is_correlated, is_single; /* single: at most one row for each row that it is joined to */
    double rows;
    double share; /* of them that pass the item's own conditions; 0 unless it is sampled */
    LIST(Condition *) conditions;
    LIST(Key) keys;
    Reach **reaches; /* of an alias's columns, as they are found */
    RelationDraft *relation;
    SinkDraft *sink;
    Scope *inner;
    OperatorDraft *anchor;
    /* Once it is joined: which row it is on, or a series's value, and the keys that it was found by. */
    Term row;
    const Index *found_by;
    Term *found_keys;
} Binding;

struct Scope {
    Scope *outer;
    LIST(Binding *) bindings, items;
    LIST(Condition *) conditions;
};

/* When a join starts with a UNION ALL, it is planned once for each arm. This says which arms are meant. */
enum { MAX_CHOICES = 32 };
typedef struct Choices {
    int count, used;
    int arms[MAX_CHOICES], arm_counts[MAX_CHOICES];
} Choices;

/* Moves on to the next combination of arms, if there is one. */
bool choices_advance(Choices *choices);

/* The scope of a query's sources and conditions. Without `choices`, unions stay whole. */
Scope *scope_open(Planner *planner, Scope *outer, const Query *query, Choices *choices);
/* Moves `*scope` out to the one that binds `owner`. */
Binding *scope_binding(Scope **scope, const void *owner);
/* The innermost scope that binds any of the references; NULL if there are none. */
Scope *scope_of_references(Scope *scope, Facts facts);
/* A plain SELECT whose columns are those of `query`: the query itself, if it is one. */
const Query *query_as_select(Planner *planner, const Query *query);
/* The same, but never the query itself, and one whose source may be merged into it. */
const Query *query_unfolded(Planner *planner, const Query *query);
/* Looks through aliases and widening casts. */
const Expr *scope_resolve_alias(const Scope *scope, const Expr *expr);
Reach reach_of_expr(Planner *planner, const Scope *scope, const Expr *expr);
/* Whether the query has at most one row by its form. */
bool query_is_single(const Query *query);
/* Ties a LIMIT without an order to the recursions whose further rows could only add to its input. Returns
 * their Sink.limit_bit. It must be called before those are planned. */
uint64_t query_limit_bit(Planner *planner, const Query *query);
/* Whether the query cannot be a subplan, but is run for the rows of an operator. */
bool query_is_inline(Planner *planner, const Query *query);

static inline int values_row_count(const Query *query) {
    return query->types.count ? query->outputs.count / query->types.count : 1;
}

Place place_guarded(Planner *planner, Place at, Node *flag);

/* lists.c: if `condition` gives columns of the table `item` a list of values that are best looked up, returns
 * a new source that has each of them once, and the equalities with it that say the same. Otherwise NULL. */
const Source *list_as_source(Planner *planner, const Scope *scope, const Binding *item,
                             const Condition *condition, ExprList *equalities);

/* arms.c: the one arm of a UNION ALL that can have rows, if constant tables rule the others out; or else the
 * query. */
const Query *query_only_arm(Planner *planner, const Query *query);

/* expressions.c */
Term compile(Planner *planner, Place at, const Expr *expr);
/* Compiles it once for all its users. */
Term compile_shared(Planner *planner, Place at, const Expr *expr);
/* A scope inside `at.scope` in which the LET `source` has the value. */
Scope *scope_with_let(Planner *planner, Place at, const Source *source, Term value);
/* columns.c */
Term compile_column(Planner *planner, Place at, const Expr *expr);
/* The first operator where all the references are known. */
OperatorDraft *references_home(Planner *planner, Place at, Facts facts);
/* subqueries.c */
Term compile_subquery(Planner *planner, Place at, const Expr *expr);
