/* Finds WADs in the folders where players keep them, whatever the case of their names. */
#pragma once

#include "game/wad/game.h"

#include <limits.h>

/* `name` is a path, or a file name to look for. If nothing is found, `path` is the name as it was given. */
void search_file(const char *name, char path[PATH_MAX]);
bool search_iwad(char path[PATH_MAX], GameError *error);
