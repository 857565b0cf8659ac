/* The sweeps, built for any processor. */
#define SWEEPS sweeps_portable
#include "query/operators/sweep_loops.h"
