/* The sweeps, built for AVX2. */
#define SWEEPS sweeps_avx2
#include "query/operators/sweep_loops.h"
