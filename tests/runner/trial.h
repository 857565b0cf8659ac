/* Runs one .test file, and describes each failure on standard error. */
#pragma once

#include <stdbool.h>

typedef struct Tally {
    int passed, failed;
} Tally;

/* With `warms`, queries and tics are planned ahead of their runs. */
Tally trial_run(const char *path, bool warms);
