/* A game of one's own: a file of SQL or a folder of them, which is loaded again when it changes. It works
 * through a session that the caller owns, and belongs to that session's thread. */
#pragma once

#include "game/wad/game.h"

#define OWN_GAME_PREFIX "game:" /* before its name, in its saves */
#define OWN_GAME_RELOADED "The game is loaded again.\n"
#define OWN_GAME_KEPT "The last good version goes on.\n"

typedef struct OwnGame OwnGame;

typedef struct OwnSetup {
    const char *path;
    const ColonnadeLabel *label; /* of the save */
    const char *save; /* may be NULL; with it `path` may be, and the game is then looked for where it was */
    int seed;
    bool is_served;
} OwnSetup;

/* Installs the game in an empty database. */
OwnGame *own_open(ColonnadeSession *session, const OwnSetup *setup, GameError *error);
/* Accepts NULL. */
void own_close(OwnGame *own);
/* The absolute path of its file or folder. */
const char *own_path(const OwnGame *own);
/* Of the SQL that was loaded. */
int own_digest(const OwnGame *own);
/* True once for each change to its files, when they have come to rest. It looks a few times a second at most.
 */
bool own_has_changed(OwnGame *own);
/* Loads the files again. If they fail, or their first tic or frame does, nothing changes. */
bool own_reload(OwnGame *own, GameError *error);
