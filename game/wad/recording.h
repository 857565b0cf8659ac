/* A demo's file, written as the game is played. It is a whole demo at every moment, so that one which is left
 * by a crash or a kill plays. demo.c has the code, beside the rest of the format. */
#pragma once

#include "game/wad/game.h"

#include <stdio.h>
#include <sys/types.h>

typedef struct Recording {
    FILE *file;
    const char *path; /* for errors; the caller keeps it */
    int tic_count;    /* in the file */
    off_t header_size;
} Recording;

/* Given an empty file, and a demo with no tics yet. The caller closes the file. */
bool recording_begin(Recording *recording, const Demo *demo, GameError *error);
/* Makes the file agree with `demo`, which has gained tics or lost some since the last call. */
bool recording_follow(Recording *recording, const Demo *demo, GameError *error);
