/* The loops of tiles.h, over a build's own LANES, is_band_full, flush_square, stream_line and store_run. */
#pragma once

enum { LINE = 64, BAND_PITCH = TILE_WIDTH * TRIPLE, LARGE_ARRAY = 2 << 20 };

/* Moves LANES rows of the tile. */
__attribute__((always_inline)) static inline void flush_band(const Tile *tile, size_t y, uint8_t *cells,
                                                             size_t pitch, bool is_full) {
    uint32_t *waiting = tile->cells + y;
    size_t stride = tile->stride;
    for (size_t x = 0; x < TILE_WIDTH; x += LANES)
        flush_square(waiting + x * stride, stride, cells + x * TRIPLE, pitch, is_full);
}

/* A store first reads its line, which a large array does not have in the cache. A band that is full covers
 * whole lines, and those can be written past the cache without that. */
static void flush(Tile *tile) {
    size_t pitch = tile->pitch;
    uint8_t *corner = tile->array + (size_t)tile->left * TRIPLE;
    bool may_stream = pitch * (size_t)tile->height >= LARGE_ARRAY && ((uintptr_t)corner | pitch) % LINE == 0;
    for (size_t y = (size_t)tile->top & -(size_t)LANES; y < (size_t)tile->bottom; y += LANES) {
        if (!may_stream || !is_band_full(tile->cells + y, tile->stride)) {
            flush_band(tile, y, corner + y * pitch, pitch, false);
            continue;
        }
        _Alignas(LINE) uint8_t band[LANES * BAND_PITCH];
        flush_band(tile, y, band, BAND_PITCH, true);
        for (size_t row = 0; row < LANES; row++)
            for (size_t at = 0; at < BAND_PITCH; at += LINE)
                stream_line(corner + (y + row) * pitch + at, band + row * BAND_PITCH + at);
    }
    if (may_stream) _mm_sfence();
    tile->top = tile->height;
    tile->bottom = 0;
}

static inline int lesser(int a, int b) { return a < b ? a : b; }

static void put_runs(Tile *tile, const int32_t *xs, const int32_t *ys, const int32_t *values, int count) {
    for (int row = 0, length; row < count; row += length) {
        int x = xs[row], y = ys[row];
        bool is_near = (unsigned)x - (unsigned)tile->left < TILE_WIDTH;
        if ((unsigned)x >= (unsigned)tile->width || (unsigned)y >= (unsigned)tile->height) {
            length = 1;
        } else if (row + 1 < count && xs[row + 1] == x && (is_near || ys[row + 1] == y + 1)) {
            if (!is_near) flush(tile);
            tile->left = x & -TILE_WIDTH;
            length = store_run(xs + row, ys + row, values + row, lesser(count - row, tile->height - y),
                               tile->cells + (size_t)(x - tile->left) * tile->stride + y, true);
            tile->top = lesser(tile->top, y);
            if (y + length > tile->bottom) tile->bottom = y + length;
        } else {
            length = store_run(ys + row, xs + row, values + row, lesser(count - row, tile->width - x),
                               tile->array + (size_t)y * tile->pitch + (size_t)x * TRIPLE, false);
        }
    }
}

static const TileKernels tile_kernels = {put_runs, flush};
