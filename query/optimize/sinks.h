/* Sinks while they are planned. A column is added to a sink only when something asks for it.
 * sinks.c holds what all share, and queries.c the sink of each kind of query. */
#pragma once

#include "query/optimize/scopes.h"

/* A pipeline while it is planned: its last operator, and a value for each input of the sink. */
typedef struct PipelineDraft {
    Place end;
    OperatorDraft *first;
    LIST(Node *) values, nulls;
} PipelineDraft;

/* A column of a sink's result. */
typedef struct Output {
    RelationDraft *relation; /* NULL if it is `constant` */
    int column;
    Shape shape;
    int64_t low, high;
    Node *constant;
} Output;

struct SinkDraft {
    Sink *built;
    RelationDraft result, extra;
    OperatorDraft *base; /* the operator that it is run for; of a subplan, the root */
    Subplan *subplan;
    Node *node;
    Node *bounds[2]; /* the limit and offset of a sort */
    LIST(PipelineDraft *) pipelines;
    const Query *query, *body; /* the pipelines' scopes are of `body` */
    Output *outputs;           /* for the query's columns, as they are asked for */
    double rows;               /* guessed, for each row of `base` */
    bool is_single, is_emitted;
};

/* How a sink's input may be stored. */
typedef enum Use {
    USE_READ,  /* only to be read back: in any form, or not at all */
    USE_BITS,  /* in as few bits as tell its values apart */
    USE_KEY,   /* the same, and in a new column */
    USE_VALUE, /* in 32 bits only if it is a signed 32-bit number */
    USE_TRUTH, /* a flag that is never NULL */
    USE_TYPE,  /* at the full width of its type, and in a new column */
} Use;

/* Without a `base` the sink is a subplan. */
SinkDraft *sink_new(Planner *planner, SinkKind kind, OperatorDraft *base, const char *name);
/* The operator to run a correlated query for; `needs_place` says that its rows will be joined to `at.op`. */
OperatorDraft *sink_base(Planner *planner, Place at, const Query *query, bool needs_place);
/* If the query is volatile, is in a function's body and reads no rows of that: the operator with a row for
 * each call. */
OperatorDraft *sink_call(Planner *planner, Place at, const Query *query);
/* Starts a pipeline, for the rows of the base that pass the guards. The caller moves its end on. */
PipelineDraft *sink_pipeline(Planner *planner, SinkDraft *sink, Scope *scope, const Guard *guard);
/* Adds pipelines that give the rows of `body`. If `recursion` is set, they read that sink's last round. */
void sink_feed(Planner *planner, SinkDraft *sink, Place at, const Query *body, SinkDraft *recursion);
/* Ends the adding of pipelines. */
void sink_seal(Planner *planner, SinkDraft *sink);
/* `terms` has one for each pipeline. */
Output sink_add_terms(Planner *planner, SinkDraft *sink, const Term *terms, PhysicalType physical, Use use);
Output sink_add(Planner *planner, SinkDraft *sink, const Expr *expr, Use use);
/* For a value that is used only where `filter`, which may be NULL, is true. It raises no error elsewhere. */
Output sink_add_filtered(Planner *planner, SinkDraft *sink, const Expr *expr, const Expr *filter, Use use);
Term output_at(Planner *planner, Output output, Node *rows);

/* `at` is ignored unless the query is inline. */
SinkDraft *sink_of_query(Planner *planner, Place at, const Query *query);
/* The relation that has a row for each row of the query, and the query's column at a row of that. */
RelationDraft *sink_listing(SinkDraft *sink);
Term sink_column(Planner *planner, SinkDraft *sink, int column, Node *rows);
/* For a single sink: its row in the listing, NULL where it has none. */
Term sink_only_row(Planner *planner, SinkDraft *sink);
Output sink_aggregate(Planner *planner, SinkDraft *sink, const Aggregate *call);

/* emit.c: turns the nodes that a subplan needs into instructions, and adds it to the plan after those it
 * reads. */
void emit_subplan(Planner *planner, SinkDraft *sink);
/* registers.c: gives every vector its register. */
void registers_assign(Planner *planner);

/* verdict.c */
Verdict verdict_of(Planner *planner, const SinkDraft *result);
