/* The headers of demos: Doom's, Boom's and MBF21's, and the mark that may stand before one. */
#pragma once

#include "game/wad/file.h"
#include "game/wad/report.h"

#include <stdio.h>

/* Fills all of `demo` but its tics, and moves `bytes` past the header. */
bool header_decode(Demo *demo, const char *name, Bytes *bytes, GameError *error);
void header_encode(const Demo *demo, FILE *stream);

/* From the options of a header to the table `ruleset`, and back with the level of compatibility. */
bool header_apply_options(const GameOptions *options, const Import *import);
bool header_fetch_options(GameOptions *options, const Import *import);
