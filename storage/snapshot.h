/* Snapshots for readers on other threads. A store that never publishes pays nothing for them. */
#pragma once

#include "storage/store.h"

/* Makes the committed state the one that readers acquire, at the cost of what changed since it was last
 * published. There must be no uncommitted change. `tag` is the caller's, such as the catalog that goes with
 * this state. When memory fails, returns false and leaves the previous snapshot in place. */
bool store_publish(Store *store, void *tag);
/* Withdraws the published snapshot, so that its memory can go once nobody holds it. */
void store_unpublish(Store *store);

/* Any thread may call these at any time. */

/* The snapshot last published, held until it is released, or NULL if there is none. */
const Snapshot *snapshot_acquire(Store *store);
void snapshot_release(const Snapshot *snapshot);
void *snapshot_tag(const Snapshot *snapshot);
