/* The invariants of tables, indexes and their copies, as asserts. With NDEBUG they cost nothing. */
#pragma once

#include "storage/store.h"

/* How many rows, and how many slots of each index, a check looks at. A sample is spread over the whole table,
 * and differs from one epoch to the next. */
typedef enum Thoroughness { CHECK_SAMPLE = 8, CHECK_ALL = INT32_MAX } Thoroughness;

#ifndef NDEBUG
/* `data` is the writer's own or a copy for readers. No write may be under way, nor have failed. */
void table_check(const struct TableStore *table, const TableData *data, Thoroughness thoroughness);
/* Checks the store's own state, and each table that was written or restored in epoch `since` or later. */
void store_check(const Store *store, uint64_t since, Thoroughness thoroughness);
#else
#define table_check(table, data, thoroughness) ((void)0)
#define store_check(store, since, thoroughness) ((void)(since))
#endif
