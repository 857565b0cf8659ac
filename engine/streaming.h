/* Which updates can be stored a batch at a time while their query still runs. The batches stay in the cache,
 * where a whole result would go out to memory and come back. */
#pragma once

#include "query/bind/bind.h"

/* True if the update reads each row of its target only to make that row's new values, at most once, and
 * changes no key. Then nothing can tell that the rows before it were written already. */
bool update_may_stream(const Bound *bound);
