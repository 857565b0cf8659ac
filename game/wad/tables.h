/* Decodes Boom's lumps of tables: ANIMATED, SWITCHES, colormaps and translucency maps. */
#pragma once

#include "game/wad/archive.h"

enum { SHADES_SIZE = 33 * 256 };

bool tables_import(const Archive *archive, const Import *import);
