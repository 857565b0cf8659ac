/* What has changed in a table since an earlier snapshot, found at the cost of the blocks that were written.
 */
#pragma once

#include "storage/base/attempt.h"
#include "storage/store.h"

/* Whatever is written from now on has this epoch or a later one. */
uint64_t store_epoch(const Store *store);

/* Whether the open transaction has added rows or texts to any table. */
bool store_has_grown(const Store *store);

typedef struct Changes {
    LIST(int32_t) rows; /* ascending, among those that the table had then and has now */
    bool *columns;      /* for each: whether any of those rows differs in it */
} Changes;

/* `before` is the same table's rows in a snapshot that is still held, and was published in epoch `since`. */
Changes store_changes_since(const Attempt *attempt, const Table *table, const Rows *before, uint64_t since);
