/* What the queue of plans asks of a prepared query. */
#pragma once

#include "query/prepared_query.h"

/* Plans it afresh, with the statistics of `own`, which is the calling thread's workspace. The context has no
 * parameters. A failure is left for the first run to meet. */
void prepared_query_plan_ahead(PreparedQuery *prepared, Workspace *own, const RunContext *context,
                               int32_t expected_rows);
