/* Joining a scope's items: order.c chooses the order and the way to each item, and joins.c makes the
 * operators.
 *
 * A look-up that gives at most one row needs no operator: it only yields a flag that says whether it found
 * one. So a scope made of such look-ups can be joined in the middle of an expression. */
#pragma once

#include "query/optimize/scopes.h"

typedef enum AccessKind { ACCESS_SINGLE, ACCESS_INDEX, ACCESS_HASH, ACCESS_SCAN } AccessKind;

typedef struct Access {
    AccessKind kind;
    bool is_unique;
    int index, key_count;
    double fanout, setup;
} Access;

/* `rows` is the guessed number of rows so far, and `is_scalar` says that it is one for sure. */
Access access_choose(const Binding *item, Mask joined, double rows, bool is_scalar);
/* The key that gives a value for a column of the item, or NULL. */
const Key *access_index_key(const Binding *item, Mask joined, int column);
/* Whether a join table of the item would be searched by this key. */
bool access_hashes(const Key *key, Mask joined);
/* Whether a join table of the item can leave out the rows that fail this condition. */
bool access_filters(const Binding *item, const Condition *condition);

/* estimates.c. Only users' tables are sampled: a game's state is replaced too fast for a sample to hold. */
bool table_is_sampled(const RelationDraft *relation);
double estimate_values(const RelationDraft *relation, int column);
/* If the scope has a large table that can be sampled, fills in its shares and values, and returns true. */
bool scope_estimate(Planner *planner, const Scope *scope);

/* decorrelate.c: the query itself, or one that has the same columns, but NULL for a count of no rows. */
const Query *aggregate_decorrelated(Planner *planner, const Query *query, double outer_rows);

Binding **join_order(Planner *planner, const Scope *scope, const OperatorDraft *op);
/* Whether all items can be reached by unique look-ups. */
bool scope_is_single(const Scope *scope);
/* Whether one search tells if the scope has any row. */
bool scope_is_probe(const Scope *scope, const OperatorDraft *op);

/* Joins `at.scope` to the rows of `at.op`, and returns the last operator. */
OperatorDraft *join_scope(Planner *planner, Place at);
/* For a scope that is single or a probe: flags the rows of `at.op` for which it has a row. */
Node *join_in_place(Planner *planner, Place at);
