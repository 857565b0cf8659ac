/* The games' SQL, embedded at build time, in the order in which it is installed. */
#pragma once

#include "engine/colonnade.h"

typedef struct GameScript {
    const char *name, *sql;
} GameScript;

typedef struct GameScripts {
    const GameScript *scripts;
    int count;
} GameScripts;

extern const GameScripts doom_scripts, frontier_scripts;
/* What is installed before a game of one's own. */
extern const GameScripts own_game_scripts;

/* A game that comes with the program and needs no files, or NULL. */
const GameScripts *game_bundled(const char *name);

/* Each script starts with the origin 'built_in', and the origin is 'user' afterwards. */
bool game_install(ColonnadeSession *session, const GameScripts *scripts);
