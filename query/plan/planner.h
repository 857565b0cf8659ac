/* The state of one planning, and its tools. Whatever is not part of the plan lives in `scratch`. Failures
 * jump to `escape`, so no function of the planner returns one. */
#pragma once

#include "query/plan/plan_query.h"

typedef struct Node Node;

typedef struct MemoEntry {
    const void *first, *second;
    void *value;
} MemoEntry;

typedef struct Planner {
    Arena scratch;
    Plan *plan;
    Workspace *workspace, *desk;
    Experience *experience;
    const RunContext *context;
    Error *error;
    jmp_buf escape;
    MemoEntry *memo;
    size_t memo_count, memo_capacity;
    Node **nodes;
    size_t node_count, node_capacity;
    Node *no, *yes;
    int depth, placing_depth, level_count;
    int subquery_depth; /* of the subqueries in expressions that are being planned */
    bool used_guard;    /* the expression being compiled holds only where its guard does */
    LIST(Step *) steps;
} Planner;

enum { PLANNER_REFUSED = ARENA_EXHAUSTED + 1 };

/* Fails with SQLSTATE 54001; `what` completes "the query has too many". */
_Noreturn void planner_refuse(Planner *planner, const char *what);
/* Leaves if the statement has been cancelled. */
void planner_poll(Planner *planner);
/* Bracket each step of a recursion whose depth the query decides. */
void planner_descend(Planner *planner);
static inline void planner_ascend(Planner *planner) { planner->depth--; }

/* What is remembered for a pair of pointers, or NULL. */
void *memo_find(const Planner *planner, const void *first, const void *second);
void memo_set(Planner *planner, const void *first, const void *second, void *value);

/* `growth` is the guessed number of rows for each row of the parent. */
Level *level_new(Planner *planner, Level *parent, LevelKind kind, Node *input, double growth);
/* Whether `outer` is `level` or comes before it. NULL comes before all. */
bool level_is_within(const Level *level, const Level *outer);
/* The level from `home` down to `level` that is likely to have the fewest rows. */
Level *level_cheapest(Level *level, const Level *home);
/* The first level that has the same rows. */
Level *level_origin(Level *level);

static inline Level *level_deeper(Level *a, Level *b) { return !a || (b && b->depth > a->depth) ? b : a; }
static inline double at_least(double value, double floor) { return value < floor ? floor : value; }

#define SCRATCH_NEW(planner, type) ARENA_NEW(&(planner)->scratch, type)
#define SCRATCH_ARRAY(planner, type, count) ARENA_ARRAY(&(planner)->scratch, type, count)
#define SCRATCH_ADD(planner, list, ...) LIST_ADD(&(planner)->scratch, list, __VA_ARGS__)
#define PLAN_NEW(planner, type) ARENA_NEW(&(planner)->plan->arena, type)
#define PLAN_ADD(planner, list, ...) LIST_ADD(&(planner)->plan->arena, list, __VA_ARGS__)
