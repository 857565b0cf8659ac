/* Runs one .test file, and describes each failure on standard error. */
#pragma once

typedef struct Tally {
    int passed, failed;
} Tally;

Tally trial_run(const char *path);
