/* Decodes palettes, pictures, flats and texture definitions into the tables of doom/wad/pictures.sql. */
#pragma once

#include "game/wad/archive.h"

typedef struct Art Art;

/* Needs no database, so any thread can do it. art_import reports what went wrong, and takes NULL too. */
Art *art_decode(Archive *archive);
/* Afterwards the archive's pictures are empty. */
bool art_import(Art *art, const Import *import);
void art_free(Art *art);
