/* A database with the game in it, as the command line asks for. Failures are reported on standard error. */
#pragma once

#include "client/cli/arguments.h"
#include "client/game_info.h"
#include "client/input/held.h"
#include "client/own/own_game.h"

typedef enum HostCall {
    HOST_SEAT,
    HOST_INPUT,
    HOST_TAKE_INPUT,
    HOST_STEP,
    HOST_DESCRIBE,
    HOST_CALL_COUNT
} HostCall;

typedef struct Host {
    Colonnade *database;
    ColonnadeSession *session; /* the game's own */
    Game *game;                /* NULL unless the game is Doom */
    OwnGame *own;              /* NULL unless it is one's own */
    bool is_bare;              /* there is no game at all */
    int seed;                  /* with which a game of one's own began */
    GameError failure;         /* why its files could not be opened */
    ColonnadeStatement *calls[HOST_CALL_COUNT];
} Host;

/* Installs the game, its files and its mods, but starts no level. Call host_close either way. */
bool host_open(Host *host, const Arguments *arguments);
/* The two halves of that: an empty database, and the game in it. */
bool host_init(Host *host);
bool host_install(Host *host, const Arguments *arguments);
void host_close(Host *host);
/* What the game flags ask for. It fails for a -warp that does not fit the IWAD, which is a wrong call. */
bool host_choose_level(const Host *host, const Arguments *arguments, GameOptions *options);
/* As -warp takes it. False, with no report, if it names no map of the IWAD's kind. */
bool host_read_map(const Host *host, Words name, GameOptions *options);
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

/* The contract in game/host. These leave their failures in `error`. */

static inline bool host_has_tics(const Host *host) { return host->game || host->own; }
/* Reports a game that has none. */
bool host_require_tics(const Host *host);
/* False with the session's error. Without a row in host.game, the game is shown as the defaults would have
 * it. */
bool host_describe(Host *host, GameInfo *game);
/* What a console says first, with its newline. It lasts until the session next runs text. */
const char *host_greeting(const Host *host);
/* Makes host.players hold so many. */
bool host_seat(Host *host, int count, GameError *error);
/* What the first `count` players hold in the next tic. */
bool host_give(Host *host, const Held *held, int count, GameError *error);
/* Runs one tic. */
bool host_step(Host *host, GameError *error);
/* Does what the game cannot do for itself between two tics, which for Doom is to import the next map. */
bool host_follow(Host *host, GameError *error);
/* For a server of a game of one's own: loads it again if it has changed, says so, and describes it. */
void host_keep_up(Host *host, GameInfo *game);
