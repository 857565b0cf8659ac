/* Runs and times other programs, with no window, no sound and the scratch folder for a home. */
#pragma once

#include "bench/bench.h"

#include <sys/types.h>

typedef struct Usage {
    double seconds, cpu_seconds, megabytes;
} Usage;

/* Looks along PATH and in /usr/games. */
bool process_find(const char *name, Path *path);
/* A file that was built beside this program. */
bool process_find_built(const char *name, Path *path);
/* As process_run, but it returns at once, with -1 or the id of a process that ends within `seconds`. */
pid_t process_start(const Bench *bench, const char *const *words, unsigned seconds);
/* `words` ends with NULL and starts with the program's path. Its output and errors go to the scratch file
 * "output". Returns its exit status, or -1 if it did not start or was killed. */
int process_run(const Bench *bench, const char *const *words, Usage *usage);
/* Whether the last program's output holds `text`. */
bool process_said(const Bench *bench, const char *text);
/* Runs a peer, and adds the first number with a dot that it prints to the versions, once. */
void process_note_version(Bench *bench, const char *name, const char *const *words);
/* The memory that a running process has now. */
double process_resident_megabytes(pid_t process);
