/* History: undo that is kept past its commit, so that earlier moments can be read or returned to. Committing
 * a change to the definition of any table forgets all moments. Writer only. */
#pragma once

#include "storage/store.h"

/* The oldest moments are forgotten to stay within both limits. At first both are 0, and nothing is kept. */
bool store_limit_history(Store *store, size_t bytes, int moments, Error *error);
/* Remembers the last commit as a moment. `label` is the caller's name for it. */
void store_remember(Store *store, int64_t label);
void store_forget(Store *store);
/* The same, when the open transaction commits. */
bool store_forget_at_commit(Store *store, Error *error);

/* Moments are numbered from 0, the oldest. */
int store_moment_count(const Store *store);
int64_t store_moment_label(const Store *store, int moment);

/* Returns all tables to `moment`, for good, and forgets the later ones. There must be no uncommitted change,
 * and it counts as one until the next commit, though no rollback undoes it. A failure changes nothing. */
bool store_rewind(Store *store, int moment, Error *error);
/* A snapshot of just this table as it was at `moment`, for any thread to read until snapshot_release. */
const Snapshot *store_recall(Store *store, int moment, const Table *table, Error *error);
