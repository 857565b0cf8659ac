/* The thread that draws frames, each from a snapshot, while the director goes on with the next tic. */
#pragma once

#include "client/window/stage.h"

typedef enum PainterQuery {
    PAINTER_STATUS,
    PAINTER_VIEW,
    PAINTER_PAGE,
    PAINTER_GAMMA,
    PAINTER_QUERY_COUNT
} PainterQuery;

typedef struct Painter {
    Stage *stage;
    ColonnadeSession *session; /* lent to it alone */
    bool interpolates;
    ColonnadeStatement *queries[PAINTER_QUERY_COUNT];
    bool has_failed; /* so that a broken query is reported once */
} Painter;

/* Takes a Painter whose first three fields are set, and returns when the play is over. */
void *painter_run(void *argument);
