/* The loops of tiles.h, over a build's own LANES, flush_square and store_run. */
#pragma once

static void flush(Tile *tile) {
    size_t stride = tile->stride, pitch = tile->pitch;
    uint8_t *corner = tile->array + (size_t)tile->left * TRIPLE;
    for (size_t y = (size_t)tile->top & -(size_t)LANES; y < (size_t)tile->bottom; y += LANES)
        for (size_t x = 0; x < TILE_WIDTH; x += LANES)
            flush_square(tile->cells + x * stride + y, stride, corner + y * pitch + x * TRIPLE, pitch);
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
