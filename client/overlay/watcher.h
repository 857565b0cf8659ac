/* The thread that runs the queries pinned by \watch, after every beat. */
#pragma once

#include "client/console/channel.h"
#include "client/window/stage.h"

enum { MOST_WATCHES = 4 };

typedef struct Watcher {
    Stage *stage;
    Channel *channel; /* lent to it alone */

    /* Under the stage's lock */
    Chars queries[MOST_WATCHES];
    int query_count;
    int edition;  /* of the list of queries */
    Chars output; /* their rows, as text */
} Watcher;

/* Takes a Watcher whose first two fields are set, and returns when the play is over. */
void *watcher_run(void *argument);
/* From any thread. NULL removes all queries. False when there are too many. */
bool watcher_pin(Watcher *watcher, const char *query);
void watcher_fini(Watcher *watcher);
