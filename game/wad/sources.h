/* The WADs that a save rests on, as text: a line for each, with its hash, a space and its path. */
#pragma once

#include "game/wad/archive.h"

/* To be freed by the caller. NULL when memory fails. */
char *sources_describe(const Archive *archive);
/* Adds the files that `sources` lists to an empty archive. Each is taken from `setup` if that names one in
 * its place, or else from where it was, or else by the usual search. */
bool sources_open(Archive *archive, const char *sources, const GameSetup *setup, GameError *error);
/* Whether the archive has just these files, wherever they are. */
bool sources_check(const Archive *archive, const char *sources, GameError *error);
