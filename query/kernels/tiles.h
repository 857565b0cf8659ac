/* Stores rows of (x, y, value) in an array of cells of three bytes, the most significant first.
 *
 * Rows that come from a series form runs along one axis. A run across is stored as it is. A run down would
 * touch a line of the cache for each cell, so it waits in a tile until its neighbours have come, and they are
 * then turned into short runs across. */
#pragma once

#include "query/kernels/kernels.h"

enum { TILE_WIDTH = 64, TILE_PADDING = 16, TRIPLE = 3 };

/* A few columns of an array, each stored in one piece. A value that is waiting has its top bit set. */
typedef struct Tile {
    uint8_t *array;
    size_t pitch;
    int width, height;
    uint32_t *cells; /* zeroed; a column has TILE_PADDING to spare */
    size_t stride;
    int left, top, bottom; /* the rows from `top` to just before `bottom` may have values */
} Tile;

/* Neither touches a cell that it was not given, since other threads may own those. */
typedef struct TileKernels {
    /* Drops the rows that lie outside. The three vectors have their usual padding. */
    void (*put)(Tile *tile, const int32_t *xs, const int32_t *ys, const int32_t *values, int count);
    void (*flush)(Tile *tile);
} TileKernels;

const TileKernels *tiles_avx2(void);
const TileKernels *tiles_avx512(void);

/* Those for the same processor as `kernels`. NULL without SIMD. */
static inline const TileKernels *tiles_beside(const KernelSet *kernels) {
#ifdef __x86_64__
    if (kernels != kernels_portable()) return kernels == kernels_avx2() ? tiles_avx2() : tiles_avx512();
#endif
    (void)kernels;
    return NULL;
}
