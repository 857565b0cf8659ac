/* A database with the game in it, as the command line asks for. Failures are reported on standard error. */
#pragma once

#include "client/arguments.h"
#include "game/wad/game.h"

typedef struct Host {
    Colonnade *database;
    ColonnadeSession *session; /* the game's own */
    Game *game;                /* NULL unless the game is Doom */
bool is_frontier;
} Host;

/* Installs the game, its files and its mods, but starts no level. Call host_close either way. */
bool host_open(Host *host, const Arguments *arguments);
void host_close(Host *host);
/* What the game flags ask for. It fails for a -warp that does not fit the IWAD, which is a wrong call. */
bool host_choose_level(const Host *host, const Arguments *arguments, GameOptions *options);
bool host_start(Host *host, const GameOptions *options);
/* Runs a command such as SAVE TO on a file of any name. A failure is left in the session. */
bool host_run_on_file(Host *host, const char *command, const char *path);
/* Another session, whose notices go to standard error. */
ColonnadeSession *host_open_session(const Host *host);
