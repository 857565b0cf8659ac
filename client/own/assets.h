/* The pictures and sounds beside a game, as rows. */
#pragma once

#include "game/wad/report.h"

#include <dirent.h>

/* For scandir. */
int assets_filter(const struct dirent *entry);
/* Fills host.pictures, host.pixels and host.sound_files anew. A file that cannot be used gets a warning,
 * since it may have nothing to do with the game. */
bool assets_import(const char *folder, const Import *import);
