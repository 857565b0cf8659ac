/* The recording of a game of one's own. It is text: a heading, and then for each tic a Held line for each
 * player. A reader drops a last tic that is cut short, so a file that is left by a crash or a kill plays. */
#pragma once

#include "client/chars.h"
#include "client/input/held.h"
#include "game/wad/game.h"

#include <stdio.h>

/* To record, set the first three fields and zero the rest. */
typedef struct InputLog {
    int players, seed;
    int digest; /* of the game's SQL */
    int tic_count;
    Chars lines;
    size_t *ends; /* of each tic in `lines` */
    int capacity;
    size_t written, heading_size; /* of the file that follows it */
} InputLog;

/* A log that failed to be read needs no input_log_fini. */
bool input_log_read(InputLog *log, const char *path, GameError *error);
bool input_log_append(InputLog *log, const Held held[GAME_MAX_PLAYERS], GameError *error);
void input_log_get(const InputLog *log, int tic, Held held[GAME_MAX_PLAYERS]);
/* Makes a file, at first empty, agree with the log, which has gained tics or lost some. If it fails, errno
 * says why. */
bool input_log_follow(InputLog *log, FILE *file);
void input_log_fini(InputLog *log);
