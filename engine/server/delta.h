/* What has changed between two pictures, in few bytes. docs/feeds.md has the format. */
#pragma once

#include "engine/server/wire.h"

enum { DELTA_PIXEL_SIZE = 3 };

/* The picture that a client is to get, and what it has. Of each block it keeps a few past versions, since
 * lights flicker and surfaces cycle among the same ones. Those are known here only by their hashes. */
typedef struct Delta {
    int width, height;
    uint8_t *drawn;   /* red, green and blue, row by row; black at first */
    uint64_t *hashes; /* for each block, of each version; 0 where there is none */
    uint8_t *shown;   /* for each block, which version */
    unsigned turn;    /* counts the pictures */
    uint8_t *plain;
    struct libdeflate_compressor *compressor;
} Delta;

/* False when memory fails. Call delta_fini either way. */
bool delta_init(Delta *delta, Memory *memory, int width, int height);
void delta_fini(Delta *delta, Memory *memory);
/* Adds a message that brings the client to `drawn`, and leaves that black for the next. If nothing has
 * changed, only `is_forced` makes it add one. Returns whether it did. */
bool delta_send(Delta *delta, Wire *wire, bool is_forced);
