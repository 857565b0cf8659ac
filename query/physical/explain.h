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

/* `profile` is NULL unless the last run was timed. */
void plan_explain(const Plan *plan, const PlanProfile *profile, void (*line)(void *user, const PlanLine *),
                  void *user);
