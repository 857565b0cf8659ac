/* What the PWADs use and say of themselves, from which the game's SQL chooses its rules. */
#pragma once

#include "game/wad/archive.h"

/* Fills wad.used_numbers and wad.stated_rules. */
bool features_import(const Archive *archive, const Import *import);
