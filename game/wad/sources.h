/* The WADs that a game rests on. A save lists them as text: a line for each, with its hash, a space and its
 * path. */
#pragma once

#include "game/wad/archive.h"

/* Fills and indexes an empty archive with the files of `setup`, and an IWAD that suits them. */
bool sources_choose(Archive *archive, const GameSetup *setup, GameError *error);
/* As game_name_pwads. */
void sources_name(const Archive *archive, char *name, size_t size);
/* Fails with the names of the files that `sources` lists. */
bool sources_list(const char *sources, GameError *error);
/* To be freed by the caller. NULL when memory fails. */
char *sources_describe(const Archive *archive);
/* Adds the files that `sources` lists to an empty archive. Each is taken from `setup` if that names one in
 * its place, or else from where it was, or else by the usual search. */
bool sources_open(Archive *archive, const char *sources, const GameSetup *setup, GameError *error);
/* Whether the archive has just these files, wherever they are. */
bool sources_check(const Archive *archive, const char *sources, GameError *error);
