/* A map that is being made, as the lumps of a WAD. A zeroed Draft is empty; its holder calls draft_fini. */
#pragma once

#include "client/chars.h"
#include "game/wad/game.h"

typedef enum MapLump {
    THINGS,
    LINEDEFS,
    SIDEDEFS,
    VERTEXES,
    SEGS,
    SSECTORS,
    NODES,
    SECTORS,
    REJECT,
    BLOCKMAP,
    MAP_LUMP_COUNT
} MapLump;

enum { THING_PLAYER = 1, THING_INVULNERABILITY = 2022, NO_SIDE = 0xFFFF };

typedef struct Draft {
    Chars lumps[MAP_LUMP_COUNT];
} Draft;

void draft_fini(Draft *draft);
/* `fields` has a letter for each value: n for a number of 16 bits, and s for a name of 8 bytes. */
void draft_add(Draft *draft, MapLump lump, const char *fields, ...);
/* For every skill. */
void draft_add_thing(Draft *draft, int x, int y, int angle, int type);
/* Writes a PWAD that holds it as the map of that name. Reports a failure. */
bool draft_write(const Draft *draft, const char *name, const char *path);

/* What a player who starts on an invulnerability does: takes it, fires once, and turns to watch what comes.
 */
Demo draft_waking_demo(int map, int tic_count);
