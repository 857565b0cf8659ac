/* Sinks: stages while they are planned. A column is added to a stage only when something asks for it.
 * sinks.c holds what all share, and queries.c the stage of each kind of query. */
#pragma once

#include "query/plan/scopes.h"

/* A branch while it is planned: its last level, and a value for each input of the stage. */
typedef struct Pipe {
    Place end;
    Level *first;
    LIST(Node *) values, nulls;
} Pipe;

/* A column of a stage's result. */
typedef struct Output {
    Relation *relation; /* NULL if it is `constant` */
    int column;
    Shape shape;
    int64_t low, high;
    Node *constant;
} Output;

struct Sink {
    Stage *stage;
    Level *base; /* the level that it is run for; of a task, the root */
    Task *task;
    Node *node;
    Node *bounds[2]; /* the limit and offset of a sort */
    LIST(Pipe *) pipes;
    const Query *query, *body; /* the pipes' scopes are of `body` */
    Output *outputs;           /* for the query's columns, as they are asked for */
    double rows;               /* guessed, for each row of `base` */
    bool is_single, is_scheduled;
};

/* How a stage's input may be stored. */
typedef enum Use {
    USE_READ,  /* only to be read back: in any form, or not at all */
    USE_BITS,  /* in as few bits as tell its values apart */
    USE_KEY,   /* the same, and in a new column */
    USE_VALUE, /* in 32 bits only if it is a signed 32-bit number */
    USE_TRUTH, /* a flag that is never NULL */
    USE_TYPE,  /* in its type's lane, and in a new column */
} Use;

/* Without a `base` the sink is a task. */
Sink *sink_new(Planner *planner, StageKind kind, Level *base, const char *name);
/* The level to run a correlated query for; `needs_place` says that its rows will be joined to `at.level`. */
Level *sink_base(Planner *planner, Place at, const Query *query, bool needs_place);
/* Starts a branch, for the rows of the base that pass the guards. The caller moves its end on. */
Pipe *sink_branch(Planner *planner, Sink *sink, Scope *scope, const Guard *guard);
/* Adds branches that give the rows of `body`. If `recursion` is set, they read that sink's last round. */
void sink_feed(Planner *planner, Sink *sink, Place at, const Query *body, Sink *recursion);
/* Ends the adding of branches. */
void sink_seal(Planner *planner, Sink *sink);
/* `terms` has one for each pipe. */
Output sink_add_terms(Planner *planner, Sink *sink, const Term *terms, PhysicalType lane, Use use);
Output sink_add(Planner *planner, Sink *sink, const Expr *expr, Use use);
/* For a value that is used only where `filter`, which may be NULL, is true. It raises no error elsewhere. */
Output sink_add_filtered(Planner *planner, Sink *sink, const Expr *expr, const Expr *filter, Use use);
Term output_at(Planner *planner, Output output, Node *rows);

/* `at` is ignored unless the query is inline. */
Sink *sink_of_query(Planner *planner, Place at, const Query *query);
/* The relation that has a row for each row of the query, and the query's column at a row of that. */
Relation *sink_listing(Sink *sink);
Term sink_column(Planner *planner, Sink *sink, int column, Node *rows);
/* For a single sink: its row in the listing, NULL where it has none. */
Term sink_only_row(Planner *planner, Sink *sink);
Output sink_aggregate(Planner *planner, Sink *sink, const Aggregate *call);

/* schedule.c: turns the nodes that a task needs into steps, and adds it to the plan after those it reads. */
void schedule_task(Planner *planner, Sink *sink);
/* registers.c: gives every vector its place in the workspace. */
void registers_assign(Planner *planner);
/* packing.c: moves the steps into the plan. */
void steps_pack(Planner *planner);
