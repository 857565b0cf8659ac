/* Finds WADs in the folders where players keep them, whatever the case of their names. */
#pragma once

#include "game/wad/game.h"

#include <limits.h>

/* `name` is a path, or a file name to look for, and may lack ".wad". If nothing is found, `path` is the name
 * as it was given. */
void search_file(const char *name, char path[PATH_MAX]);
bool search_iwad(char path[PATH_MAX], GameError *error);
/* One for maps that are named like E1M1, or else like MAP01. */
bool search_suitable_iwad(bool has_episodes, char path[PATH_MAX]);
