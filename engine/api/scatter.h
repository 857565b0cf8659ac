/* Writes rows of (x, y, value) into the caller's array. */
#pragma once

#include "engine/colonnade.h"
#include "query/prepared_query.h"

/* A few columns of the array, each stored in one piece. A value that is waiting has its top bit set. */
typedef struct Tile {
    uint32_t *cells; /* NULL where runs are not looked for */
    size_t stride;
    int left, top, bottom; /* the rows from `top` to just before `bottom` may have values */
} Tile;

/* One thread's way into the array. */
typedef struct ScatterLane {
    ResultSink sink; /* first, so that it leads back to the lane */
    struct Scatter *scatter;
    Tile tile;
} ScatterLane;

typedef struct Scatter {
    ColonnadeArray array;
    PhysicalType types[3]; /* of x, y and the value */
    Memory *memory;
    ScatterLane lanes[MAX_THREADS]; /* the session's, and then the helpers' */
} Scatter;

/* Takes a Scatter whose first three fields are set. Gives the sink for the query. */
ResultSink *scatter_open(Scatter *scatter);
/* Writes what is still waiting. */
void scatter_close(Scatter *scatter);
