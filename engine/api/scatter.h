/* Writes rows of (x, y, value) into the caller's array. */
#pragma once

#include "engine/colonnade.h"
#include "query/prepared_query.h"

typedef struct Scatter {
    ResultSink sink; /* first, so that it leads back to the scatter */
    ColonnadeArray array;
    bool use_simd;
    PhysicalType types[3];
    struct Scatter *forks; /* the one for each helper thread, in the session's */
    struct Scatter *parent;
} Scatter;

/* `forks` has room for one for each helper thread. The caller then sets `types`. */
void scatter_init(Scatter *scatter, Scatter *forks, const ColonnadeArray *array);
