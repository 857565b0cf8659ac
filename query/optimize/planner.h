/* The state of one planning, and its tools. Planning is an attempt (storage/base/attempt.h), so a function
 * that takes a Planner never returns a failure. Whatever is not part of the plan is scratch, and dies with
 * it.
 *
 * A draft is a part of the plan together with what only the planner needs to know of it. Its `built` is the
 * part itself. */
#pragma once

#include "query/optimize/plan_query.h"
#include "storage/base/attempt.h"

#include <assert.h>

typedef struct Node Node;

typedef struct MemoEntry {
    const void *first, *second;
    void *value;
} MemoEntry;

typedef struct OperatorDraft {
    OperatorKind kind;
    bool is_scalar; /* it holds one row at a time */
    int depth;
    double estimate; /* of its rows, in one run of its subplan */
    struct OperatorDraft *parent, *next;
    Node *input_node;
    struct RelationDraft *origins;
    const char *action, *subject; /* for EXPLAIN */
    /* From when its pipeline is emitted. */
    Operator *built;
    Instruction *selection, *last_instruction;
    int instruction_count;
} OperatorDraft;

typedef struct InstructionDraft {
    Instruction *built;
    const Instruction *last_reader;
} InstructionDraft;

typedef struct RelationDraft {
    Relation built;
    /* Of a table or an input, as it is while planning. An input has no `data`. */
    const Table *table;
    const TableData *data;
    const Rows *rows;
    bool is_input;
    int32_t planned_size;
    /* Of a sink's rows. */
    const Sink *sink;
    Node *producer;
    OperatorDraft *home; /* during each of whose vectors the rows stay the same; NULL if for the whole run */
} RelationDraft;

typedef struct ProbeDraft {
    const IndexProbe *built;
    RelationDraft *relation, matches;
} ProbeDraft;

typedef struct Planner {
    Attempt attempt;                       /* in scratch memory */
    Attempt in_plan, in_code, in_feedback; /* the same attempt, in the arenas that outlive it */
    const PlanRequest *request;
    Plan *plan;
    PlanFeedback *feedback;
    const RunContext *context;
    MemoEntry *memo;
    size_t memo_count, memo_capacity;
    Node **nodes; /* a hash table of all nodes */
    size_t node_count, node_capacity;
    Node *no, *yes; /* the constants 0 and 1 */
    int depth, placing_depth, operator_count;
    int subquery_depth;              /* of the subqueries in expressions that are being planned */
    bool used_guard;                 /* the expression being compiled holds only where its guard does */
    LIST(RelationDraft *) tables;    /* as in Plan.tables */
    LIST(OperatorDraft *) operators; /* these two by id */
    LIST(InstructionDraft) instructions;
} Planner;

/* Fails with SQLSTATE 54001; `what` completes "the query has too many". */
_Noreturn void planner_refuse(Planner *planner, const char *what);
/* Leaves if the statement has been cancelled. */
void planner_poll(Planner *planner);
/* Bracket each call of a recursion whose depth the query decides. */
void planner_descend(Planner *planner);
static inline void planner_ascend(Planner *planner) { planner->depth--; }

/* What is remembered for a pair of pointers, or NULL. */
void *memo_find(const Planner *planner, const void *first, const void *second);
void memo_set(Planner *planner, const void *first, const void *second, void *value);

/* `growth` is the guessed number of rows for each row of the parent. */
OperatorDraft *operator_new(Planner *planner, OperatorDraft *parent, OperatorKind kind, Node *input,
                            double growth);
/* Whether `outer` is `op` or comes before it. NULL comes before all. */
bool operator_is_within(const OperatorDraft *op, const OperatorDraft *outer);
/* The operator from `home` down to `op` that is likely to have the fewest rows. */
OperatorDraft *operator_cheapest(OperatorDraft *op, const OperatorDraft *home);
/* The first operator that has the same rows. */
OperatorDraft *operator_origin(OperatorDraft *op);

static inline OperatorDraft *operator_deeper(OperatorDraft *a, OperatorDraft *b) {
    return !a || (b && b->depth > a->depth) ? b : a;
}
static inline double at_least(double value, double floor) { return value < floor ? floor : value; }

#define SCRATCH_NEW(planner, type) NEW(&(planner)->attempt, type)
#define SCRATCH_ARRAY(planner, type, count) NEW_ARRAY(&(planner)->attempt, type, count)
#define SCRATCH_ADD(planner, list, ...) APPEND(&(planner)->attempt, list, __VA_ARGS__)
#define PLAN_NEW(planner, type) NEW(&(planner)->in_plan, type)
#define PLAN_ADD(planner, list, ...) APPEND(&(planner)->in_plan, list, __VA_ARGS__)

/* Scratch memory that is not zeroed. */
static inline void *scratch_raw(Planner *planner, size_t size) {
    return attempt_allocated(&planner->attempt, arena_alloc_raw(planner->attempt.arena, size));
}
