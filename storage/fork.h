/* One update on several threads. A fork writes a table's arrays beside the store's own writer, and keeps a
 * log of its own until it is joined. */
#pragma once

#include "storage/write.h"

typedef struct Fork Fork;

/* Until all its forks are joined, the store may only update the same columns. No two threads may write within
 * the same stretch of VECTOR_SIZE rows. NULL if a column is a key or a text, or when memory fails. */
Fork *store_fork(Store *store, const Table *table, const int *columns, int column_count);
/* As store_update, on any one thread. */
bool fork_update(Fork *fork, const Update *update, Error *error);
/* Makes the fork's changes the store's, and ends it. Call it once all threads have stopped, even if one
 * failed. */
void fork_join(Fork *fork);
