/* Splits DeHackEd patches into the rows of wad.patch_entries. What the rows mean is the SQL's business. */
#pragma once

#include "game/wad/archive.h"

/* The DEHACKED lump of each WAD, then each of `files`. */
bool dehacked_import(const Archive *archive, GamePaths files, const Import *import);
