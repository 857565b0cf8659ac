/* `colonnade replay`: plays a demo without a window, printing rows and frames after each tic. */
#pragma once

#include "client/host.h"

typedef struct ReplayOutput {
    Words queries; /* their rows go to standard output */
    FILE *frames;  /* NULL to draw nothing */
    int threads;   /* how many frames are drawn at once; the output does not depend on it */
    Size size;     /* of a frame; zero for 320 x 200 */
} ReplayOutput;

/* Plays all of `demo` in a game that was started with its options. Reports on standard error, except that a
 * failure to write is left in the file's error flag. */
bool replay_run(Host *host, const Demo *demo, const ReplayOutput *output);
int replay_default_threads(void);
/* Writes the file of -statdump, if that was asked for. Reports a failure. */
bool replay_dump_tallies(Host *host, const Arguments *arguments);
/* Returns the exit status. */
int replay_main(const Arguments *arguments);
