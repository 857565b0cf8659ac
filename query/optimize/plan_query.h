/* The planner's face: from a bound query to a physical plan. */
#pragma once

#include "query/physical/plan.h"
#include "query/physical/statistics.h"
#include "query/prepared_query.h"

typedef struct TableSize {
    const Table *table;
    int32_t most_rows;
} TableSize;

/* What the earlier plans of a query have learnt, so that the next one does not repeat a wrong guess. */
typedef struct PlanFeedback {
    Arena arena;
    LIST(TableSize) sizes;
    int32_t expected_rows; /* of a table that has always been empty */
    LIST(int) nullable_parameters;
    int broken_alignments;
    bool is_prepared_ahead; /* so a new plan in the middle of a run is to be avoided */
    bool has_hopes;         /* it has met an OP_HOPE */
    /* An eager sink raised an error or a hope failed. So subqueries run only for rows that need them, and
     * sums are wide. */
    bool is_cautious;
} PlanFeedback;

typedef struct PlanRequest {
    const Query *query;
    Memory *memory;
    Statistics *statistics; /* the planning thread's own */
    bool use_simd;          /* for the scans that fill them */
    PlanFeedback *feedback;
    const RunContext *context; /* without parameters, none is taken to be NULL */
} PlanRequest;

/* A plan whose assumptions hold for the context. NULL with an error on failure. */
Plan *plan_query(const PlanRequest *request, Error *error);
