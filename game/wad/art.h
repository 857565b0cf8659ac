/* Decodes palettes, pictures, flats and texture definitions into the tables of doom/wad/pictures.sql. */
#pragma once

#include "game/wad/archive.h"

bool art_import(const Archive *archive, const Import *import);
