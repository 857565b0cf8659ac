/* What windows need of a Sorter, beyond operators.h. */
#pragma once

#include "query/operators/operators.h"

/* After a full sort: lists where each run of rows that agree on the first `key_count` keys starts, and then
 * the number of rows. Returns how many runs there are. */
int32_t sorter_list_runs(const Sorter *sorter, const Rows *rows, int key_count, int32_t *starts);
