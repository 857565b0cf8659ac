/* Writes rows of (x, y, value) into the caller's array. */
#pragma once

#include "engine/colonnade.h"
#include "query/kernels/tiles.h"
#include "query/prepared_query.h"

/* One thread's way into the array. */
typedef struct ScatterLane {
    ResultSink sink; /* first, so that it leads back to the lane */
    struct Scatter *scatter;
    Tile tile; /* without cells where runs are not looked for */
} ScatterLane;

typedef struct Scatter {
    ColonnadeArray array;
    PhysicalType types[3]; /* of x, y and the value */
    Memory *memory;
    const TileKernels *tiles;
    ScatterLane lanes[MAX_THREADS]; /* the session's, and then the helpers' */
} Scatter;

/* Takes a Scatter whose first three fields are set. Gives the sink for the query. */
ResultSink *scatter_open(Scatter *scatter, const Workspace *workspace);
/* Writes what is still waiting. */
void scatter_close(Scatter *scatter);
