/* A demo of whichever game the host has: Doom's commands, or what was held in a game of one's own. */
#pragma once

#include "client/folders.h"
#include "client/host.h"
#include "client/own/input_log.h"
#include "game/wad/recording.h"

/* Zeroed, it is empty. It must not move while it is recorded. */
typedef struct HostDemo {
    Host *host;
    Demo doom;
    InputLog log;
    Recording recording; /* its file is NULL unless the demo is being recorded */
    Path path;
    int16_t carried_turns[GAME_MAX_PLAYERS]; /* what recording has rounded off */
} HostDemo;

/* The file that a name means. It may lack its ending, as in Doom. */
Path demos_locate(const char *name);
/* From a file, if it may be one, or else from a lump. A demo that failed to be read needs no demos_close. */
bool demos_read(HostDemo *demo, Host *host, const char *name, bool may_be_file, GameError *error);
/* Makes the game stand at the demo's first tic. It fails if a mod that the demo needs is missing. */
bool demos_start(const HostDemo *demo, const Arguments *arguments, GameError *error);
int demos_length(const HostDemo *demo);
bool demos_play_tic(const HostDemo *demo, int tic, GameError *error);

/* Records a game that has just been started with `options`, into a new file, and says which. */
bool demos_record(HostDemo *demo, Host *host, const GameOptions *options, const Arguments *arguments,
                  GameError *error);
/* Adds a tic, and makes `commands` into what the file can hold. Play them as they come back. */
bool demos_append(HostDemo *demo, GameCommand commands[GAME_MAX_PLAYERS], const Held held[GAME_MAX_PLAYERS],
                  GameError *error);
void demos_drop_last_tic(HostDemo *demo);
/* Makes the file agree, after a tic was added or dropped. */
bool demos_keep(HostDemo *demo, GameError *error);
/* False if a recording was not kept. */
bool demos_close(HostDemo *demo, GameError *error);
