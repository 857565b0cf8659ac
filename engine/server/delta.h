/* What has changed between two pictures, in few bytes. docs/feeds.md has the format. */
#pragma once

#include "engine/server/wire.h"

enum { DELTA_PIXEL_SIZE = 3 };

/* The picture that a client has, and the one that it is to get. Both start black. */
typedef struct Delta {
    int width, height;
    uint8_t *shown, *drawn; /* red, green and blue, row by row */
    uint8_t *plain;
    struct libdeflate_compressor *compressor;
} Delta;

/* False when memory fails. Call delta_fini either way. */
bool delta_init(Delta *delta, Memory *memory, int width, int height);
void delta_fini(Delta *delta, Memory *memory);
/* Adds a message that turns `shown` into `drawn`, and leaves `drawn` black for the next. If they are the
 * same, only `is_forced` makes it add one. Returns whether it did. */
bool delta_send(Delta *delta, Wire *wire, bool is_forced);
