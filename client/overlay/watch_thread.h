/* The thread that runs the queries pinned by \watch, after every timestep. */
#pragma once

#include "client/console/channel.h"
#include "client/window/shared_state.h"

enum { MOST_WATCHES = 4 };

typedef struct WatchThread {
    SharedState *shared;
    Channel *channel; /* lent to it alone */

    /* Under the shared state's lock */
    Chars queries[MOST_WATCHES];
    int query_count;
    int generation; /* of the list of queries, so that rows of an older list are dropped */
    Chars output;   /* their rows, as text */
} WatchThread;

/* Takes a WatchThread whose first two fields are set, and returns when the program quits. */
void *watch_thread_run(void *argument);
/* From any thread. NULL removes all queries. False when there are too many. */
bool watch_thread_pin(WatchThread *watch, const char *query);
void watch_thread_fini(WatchThread *watch);
