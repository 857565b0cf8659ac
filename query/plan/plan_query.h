/* The planner's face: from a bound query to a plan that is ready to run. */
#pragma once

#include "query/exec/workspace.h"

/* The plan is attached to the context's tables. NULL with an error on failure. */
Plan *plan_query(const Query *query, Workspace *workspace, Experience *experience, const RunContext *context,
                 Error *error);
void plan_free(Plan *plan);

static inline void relation_attach(Relation *relation, const RunContext *context) {
    if (relation->input >= 0) {
        relation->rows = context->inputs[relation->input];
    } else {
        relation->data = context->snapshot->tables[relation->table_id];
        relation->rows = &relation->data->rows;
    }
}
