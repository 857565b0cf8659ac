/* The thread that draws frames, each from a snapshot, while the tic thread goes on with the next tic. */
#pragma once

#include "client/window/shared_state.h"

typedef enum RenderQuery {
    RENDER_STATUS,
    RENDER_VIEW,
    RENDER_PAGE,
    RENDER_GAMMA,
    RENDER_QUERY_COUNT
} RenderQuery;

typedef struct RenderThread {
    SharedState *shared;
    ColonnadeSession *session; /* lent to it alone */
    bool interpolates;
    ColonnadeStatement *queries[RENDER_QUERY_COUNT];
    bool has_failed; /* so that a broken query is reported once */
} RenderThread;

/* Takes a RenderThread whose first three fields are set, and returns when the program quits. */
void *render_thread_run(void *argument);
