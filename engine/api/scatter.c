#include "engine/api/scatter.h"

#include "query/exec/workspace.h"

#include <string.h>

enum { X, Y, VALUE };

/* The coordinates are unsigned, so that one comparison also drops a negative one. */
static inline void put(const ColonnadeArray *array, uint64_t x, uint64_t y, uint32_t value) {
    if (x >= (uint64_t)array->width || y >= (uint64_t)array->height) return;
    uint8_t *cell = (uint8_t *)array->cells + y * array->pitch + x * (size_t)array->cell_size;
    for (int i = array->cell_size - 1; i >= 0; i--, value >>= 8) cell[i] = (uint8_t)value;
}

static bool take(ResultSink *sink, const Rows *rows) {
    ScatterLane *lane = (ScatterLane *)sink;
    const Scatter *scatter = lane->scatter;
    const ColonnadeArray array = scatter->array;
    const Vector *columns = rows->columns;
    bool is_plain = true;
    for (int i = X; i <= VALUE; i++)
        is_plain &= scatter->types[i] == PHYSICAL_I32 &&
                    !(columns[i].nulls && memchr(columns[i].nulls, 1, (size_t)rows->count * sizeof(int32_t)));
    if (is_plain) {
        const int32_t *x = columns[X].values, *y = columns[Y].values, *values = columns[VALUE].values;
        if (lane->tile.cells) return scatter->tiles->put(&lane->tile, x, y, values, rows->count), true;
        for (int row = 0; row < rows->count; row++)
            put(&array, (uint32_t)x[row], (uint32_t)y[row], (uint32_t)values[row]);
        return true;
    }
    for (int row = 0; row < rows->count; row++) {
        Value x = vector_get(columns[X], scatter->types[X], row),
              y = vector_get(columns[Y], scatter->types[Y], row),
              value = vector_get(columns[VALUE], scatter->types[VALUE], row);
        if (!x.is_null && !y.is_null && !value.is_null)
            put(&array, (uint64_t)x.integer, (uint64_t)y.integer, (uint32_t)value.integer);
    }
    return true;
}

/* A lane that gets no memory for its tile does without. */
static ResultSink *open_lane(Scatter *scatter, int number) {
    ScatterLane *lane = &scatter->lanes[number];
    lane->sink = (ResultSink){take, .takes_views = true, .row_column = ANY_ROWS};
    if (lane->scatter) return &lane->sink;
    lane->scatter = scatter;
    ColonnadeArray array = scatter->array;
    /* An odd number of cache lines, so that the columns do not compete for the same few. */
    size_t stride = ((((size_t)array.height + TILE_PADDING) / 16 + 1) | 1) * 16;
    if (scatter->tiles)
        lane->tile = (Tile){array.cells,
                            array.pitch,
                            array.width,
                            array.height,
                            memory_zeroed(scatter->memory, TILE_WIDTH * stride * sizeof(uint32_t)),
                            stride,
                            .top = array.height};
    return &lane->sink;
}

static ResultSink *fork_lane(ResultSink *sink, int helper, Error *error) {
    (void)error;
    return open_lane(((ScatterLane *)sink)->scatter, helper + 1);
}

static void join_lane(ResultSink *fork) {
    ((ScatterLane *)fork)->scatter->lanes[0].sink.taken += fork->taken;
}

ResultSink *scatter_open(Scatter *scatter, const Workspace *workspace) {
    if (scatter->array.cell_size == TRIPLE) scatter->tiles = tiles_beside(workspace->kernels);
    ResultSink *sink = open_lane(scatter, 0);
    sink->fork = fork_lane;
    sink->join = join_lane;
    return sink;
}

void scatter_close(Scatter *scatter) {
    for (ScatterLane *lane = scatter->lanes; lane < scatter->lanes + MAX_THREADS; lane++) {
        if (lane->tile.cells) scatter->tiles->flush(&lane->tile);
        memory_free(scatter->memory, lane->tile.cells);
    }
}
