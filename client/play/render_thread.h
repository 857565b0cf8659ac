/* The thread that draws frames, each from a snapshot, while the tic thread goes on with the next tic. */
#pragma once

#include "client/window/shared_state.h"

enum { MOST_LAYERS = 48, LONGEST_RELATION = 128 };

typedef enum RenderQuery {
    RENDER_STATUS,
    RENDER_LAYERS,
    RENDER_PAGE,
    RENDER_GAMMA,
    RENDER_QUERY_COUNT
} RenderQuery;

/* Each view has statements of its own, so that what they keep from frame to frame stays good. */
typedef struct Layer {
    char relation[LONGEST_RELATION];
    int view;
    ColonnadeStatement *query;
    bool has_gaps;
} Layer;

typedef struct RenderThread {
    SharedState *shared;
    ColonnadeSession *session; /* lent to it alone */
    bool interpolates;
    ColonnadeStatement *queries[RENDER_QUERY_COUNT];
    Layer layers[MOST_LAYERS];
    int next_layer;       /* the one to replace */
    int64_t drawn_serial; /* of the last timestep that it drew */
    bool has_failed;      /* so that a broken query is reported once */
} RenderThread;

/* Takes a RenderThread whose first three fields are set, and returns when the program quits. */
void *render_thread_run(void *argument);
