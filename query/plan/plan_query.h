/* The planner's face: from a bound query to a plan that is ready to run. */
#pragma once

#include "query/exec/workspace.h"

typedef struct PlanRequest {
    const Query *query;
    Workspace *workspace; /* that the plan will run in */
    Workspace *desk;      /* that of the planning thread, which keeps what it finds out about tables */
    Experience *experience;
    const RunContext *context; /* without parameters, none is taken to be NULL */
} PlanRequest;

/* The plan is attached to the context's tables. NULL with an error on failure. */
Plan *plan_query(const PlanRequest *request, Error *error);
void plan_free(Plan *plan);

/* Versions only grow, so the highest of a table's tells all its contents. */
static inline uint64_t relation_version(const Relation *relation) {
    uint64_t version = relation->data->version;
    for (int i = 0; i < relation->table->column_count; i++)
        if (relation->data->column_versions[i] > version) version = relation->data->column_versions[i];
    return version;
}

static inline void relation_attach(Relation *relation, const RunContext *context) {
    if (relation->input >= 0) {
        relation->rows = context->inputs[relation->input];
    } else {
        relation->data = context->snapshot->tables[relation->table_id];
        relation->rows = &relation->data->rows;
    }
}
