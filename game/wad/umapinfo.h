/* Decodes UMAPINFO lumps into wad.map_entries. What the keys mean is in doom/patches/maps.sql. */
#pragma once

#include "game/wad/archive.h"

/* A lump with bad syntax gives a warning, and counts up to that place. */
bool umapinfo_import(const Archive *archive, const Import *import);
