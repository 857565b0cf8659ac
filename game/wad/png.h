/* PNG lumps, in the nearest colours of the game's palette. */
#pragma once

#include "game/wad/file.h"

enum { PICTURE_SIDE_LIMIT = 4096, CLEAR_TEXEL = -1 };

typedef struct PngShape {
    int width, height, left_offset, top_offset;
} PngShape;

/* Set `palette` to 256 colours of three bytes, and free `nearest` when done. */
typedef struct ColourMatcher {
    const uint8_t *palette;
    uint16_t *nearest; /* for each of the 2^24 colours, 1 + its match, or 0 if not asked yet */
} ColourMatcher;

static inline bool is_png(Bytes bytes) { return bytes_start_with(bytes, "\x89PNG\r\n\x1A\n"); }

/* False if it is no PNG, or is over the limit. The offsets are those of its grAb chunk. */
bool measure_png(Bytes bytes, PngShape *shape);
/* Its colours row by row, with CLEAR_TEXEL for what is under half opaque, for the caller to free. NULL if it
 * is damaged. */
int16_t *decode_png(Bytes bytes, PngShape shape, ColourMatcher *matcher);
