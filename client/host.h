/* A database with the game in it, as the command line asks for. Failures are reported on standard error. */
#pragma once

#include "client/cli/arguments.h"
#include "game/wad/game.h"

typedef struct Host {
    Colonnade *database;
    ColonnadeSession *session; /* the game's own */
    Game *game;                /* NULL unless the game is Doom */
    bool is_frontier;
} Host;

/* Installs the game, its files and its mods, but starts no level. Call host_close either way. */
bool host_open(Host *host, const Arguments *arguments);
/* The two halves of that: an empty database, and the game in it. */
bool host_init(Host *host);
bool host_install(Host *host, const Arguments *arguments);
void host_close(Host *host);
/* What the game flags ask for. It fails for a -warp that does not fit the IWAD, which is a wrong call. */
bool host_choose_level(const Host *host, const Arguments *arguments, GameOptions *options);
/* What the header says, and for the rest what the flags do. */
GameOptions host_demo_options(const Demo *demo, const Arguments *arguments);
bool host_start(Host *host, const GameOptions *options);
/* From now on, for rewinding and AS OF. */
bool host_keep_history(Host *host);
/* In place of host_open: also makes a level stand at tic 0, or where its save left it. Returns an exit
 * status. */
int host_open_for_queries(Host *host, const Arguments *arguments);
/* Another session, whose notices go to standard error. */
ColonnadeSession *host_open_session(const Host *host);
