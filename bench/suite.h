/* A list of queries, timed in Colonnade and in DuckDB. Both use one thread, build their tables from the same
 * SQL, and must give the same rows. A time is the least CPU time of several runs. */
#pragma once

#include "bench/bench.h"
#include "engine/colonnade.h"

enum { MOST_QUERIES = 32 };

typedef struct NamedSql {
    const char *name, *sql;
} NamedSql;

typedef struct Outcome {
    double seconds;
    uint64_t digest; /* of the rows, as text */
} Outcome;

typedef struct Suite {
    const char *set_up;
    const NamedSql *queries;
    int count, runs;
    const char *change;  /* if not NULL, Colonnade runs this and then all queries again, */
    const char *changed; /* in a section of this name */
} Suite;

/* Adds a figure for each query to the current section. */
bool suite_measure(Bench *bench, const Suite *suite);
