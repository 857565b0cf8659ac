/* EXPLAIN: a plan as lines of text, with what a timed run measured. */
#pragma once

#include "query/physical/plan.h"
#include "query/prepared_query.h"

typedef struct OperatorProfile {
    int64_t rows, nanoseconds;
} OperatorProfile;

typedef struct SubplanProfile {
    bool ran, was_read; /* one that was read but did not run gave the result of an earlier run */
    int64_t rows, nanoseconds;
} SubplanProfile;

/* Both arrays are indexed by id. */
typedef struct PlanProfile {
    OperatorProfile *operators;
    SubplanProfile *subplans;
} PlanProfile;

typedef struct PlanPrinter {
    void (*line)(void *user, const PlanLine *);
    void *user;
    const PlanProfile *profile; /* NULL unless the last run was timed */
    /* Lets a back end add lines under each operator. */
    void (*annotate)(const struct PlanPrinter *printer, const Operator *op, int depth);
    void *back_end;
} PlanPrinter;

void plan_explain(const Plan *plan, const PlanPrinter *printer);
/* Writes a colon and the names of the instructions before `end`, or of as many as fit. */
void explain_instructions(const Instruction *first, const Instruction *end, char *text, size_t size);
