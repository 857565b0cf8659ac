/* The thread that draws frames, each from a snapshot, while the director goes on with the next tic. */
#pragma once

#include "client/window/stage.h"

typedef struct Painter {
    Stage *stage;
    ColonnadeSession *session; /* lent to it alone */
    bool interpolates;
    ColonnadeStatement *screen, *clock;
    bool has_failed; /* so that a broken query is reported once */
} Painter;

/* Takes a Painter whose first three fields are set, and returns when the play is over. */
void *painter_run(void *painter);
