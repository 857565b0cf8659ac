/* Rows that come from a series form runs along one axis. A run across is stored as it is. A run down would
 * touch a line of the cache for each cell, so it waits in a tile until its neighbours have come, and they are
 * then turned into short runs across. */
#include "engine/api/scatter.h"

#include <string.h>

enum { X, Y, VALUE };
enum { LANES = 8, TILE_WIDTH = 4 * LANES, TRIPLE = 3 };

/* The coordinates are unsigned, so that one comparison also drops a negative one. */
static inline void put(const ColonnadeArray *array, uint64_t x, uint64_t y, uint32_t value) {
    if (x >= (uint64_t)array->width || y >= (uint64_t)array->height) return;
    uint8_t *cell = (uint8_t *)array->cells + y * array->pitch + x * (size_t)array->cell_size;
    for (int i = array->cell_size - 1; i >= 0; i--, value >>= 8) cell[i] = (uint8_t)value;
}

#ifdef __x86_64__
#include <immintrin.h>
#define AVX2 __attribute__((target("avx2")))
#define WAITING 0x80000000U

AVX2 static inline __m256i load(const void *from) { return _mm256_loadu_si256(from); }
AVX2 static inline unsigned top_bits(__m256i lanes) { return _mm256_movemask_ps(_mm256_castsi256_ps(lanes)); }

static inline void store_triple(uint8_t *cell, uint32_t value) {
    value = __builtin_bswap32(value << 8);
    memcpy(cell, &value, TRIPLE);
}

AVX2 static inline void store_triples(uint8_t *cells, __m256i values) {
    __m128i order = _mm_setr_epi8(2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, -1, -1, -1, -1);
    __m256i bytes = _mm256_permutevar8x32_epi32(_mm256_shuffle_epi8(values, _mm256_set_m128i(order, order)),
                                                _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 6, 6));
    _mm_storeu_si128((void *)cells, _mm256_castsi256_si128(bytes));
    _mm_storel_epi64((void *)(cells + 16), _mm256_extracti128_si256(bytes, 1));
}

AVX2 static inline void transpose(__m256i lines[LANES]) {
    __m256i pairs[LANES], quads[LANES];
#pragma GCC unroll 4
    for (int i = 0; i < LANES; i += 2) {
        pairs[i] = _mm256_unpacklo_epi32(lines[i], lines[i + 1]);
        pairs[i + 1] = _mm256_unpackhi_epi32(lines[i], lines[i + 1]);
    }
#pragma GCC unroll 4
    for (int i = 0; i < LANES; i += 2) {
        int from = (i & 4) + (i >> 1 & 1);
        quads[i] = _mm256_unpacklo_epi64(pairs[from], pairs[from + 2]);
        quads[i + 1] = _mm256_unpackhi_epi64(pairs[from], pairs[from + 2]);
    }
#pragma GCC unroll 4
    for (int i = 0; i < LANES / 2; i++) {
        lines[i] = _mm256_permute2x128_si256(quads[i], quads[i + 4], 0x20);
        lines[i + 4] = _mm256_permute2x128_si256(quads[i], quads[i + 4], 0x31);
    }
}

/* Moves the waiting values of a square of LANES by LANES. Other threads may own the cells between them. */
AVX2 __attribute__((always_inline)) static inline void flush_square(uint32_t *waiting, size_t stride,
                                                                    uint8_t *cells, size_t pitch) {
    __m256i lines[LANES], any = _mm256_setzero_si256(), all = ~any;
#pragma GCC unroll 8
    for (size_t i = 0; i < LANES; i++) {
        lines[i] = load(waiting + i * stride);
        any |= lines[i];
        all &= lines[i];
    }
    if (!top_bits(any)) return;
    transpose(lines);
    if (top_bits(all) == 0xFF) {
#pragma GCC unroll 8
        for (size_t i = 0; i < LANES; i++) {
            __builtin_prefetch(cells + (i + (size_t)2 * LANES) * pitch, 1, 2);
            store_triples(cells + i * pitch, lines[i]);
        }
    } else {
#pragma GCC unroll 8
        for (size_t i = 0; i < LANES; i++) {
            unsigned present = top_bits(lines[i]);
            if (present == 0xFF) store_triples(cells + i * pitch, lines[i]);
            for (present = present == 0xFF ? 0 : present; present; present &= present - 1) {
                size_t x = (size_t)__builtin_ctz(present);
                store_triple(cells + i * pitch + x * TRIPLE, waiting[x * stride + i]);
            }
        }
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < LANES; i++)
        _mm256_storeu_si256((void *)(waiting + i * stride), _mm256_setzero_si256());
}

AVX2 static void flush(Tile *tile, const ColonnadeArray *array) {
    size_t stride = tile->stride, pitch = array->pitch;
    uint8_t *corner = (uint8_t *)array->cells + (size_t)tile->left * TRIPLE;
    for (size_t y = (size_t)tile->top & -(size_t)LANES; y < (size_t)tile->bottom; y += LANES)
        for (size_t x = 0; x < TILE_WIDTH; x += LANES)
            flush_square(tile->cells + x * stride + y, stride, corner + y * pitch + x * TRIPLE, pitch);
    tile->top = array->height;
    tile->bottom = 0;
}

/* Stores the rows at the start whose `still` stays the same while `moving` counts up, and returns how many:
 * from 1 to `most`. They go to the tile or to the array. */
AVX2 __attribute__((always_inline)) static inline int store_run(const int32_t *still, const int32_t *moving,
                                                                const int32_t *values, int most, void *to,
                                                                bool is_tile) {
    __m256i same = _mm256_set1_epi32(*still), marks = _mm256_set1_epi32((int)WAITING),
            next = _mm256_add_epi32(_mm256_set1_epi32(*moving), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
    uint32_t *waiting = to;
    uint8_t *cells = to;
    size_t done = 0, end;
    unsigned fits;
    /* Vectors are padded, so the last load may pass `most`. */
    for (;; done += LANES, next = _mm256_add_epi32(next, _mm256_set1_epi32(LANES))) {
        fits = top_bits(_mm256_cmpeq_epi32(load(still + done), same) &
                        _mm256_cmpeq_epi32(load(moving + done), next));
        if (fits != 0xFF || done + LANES >= (size_t)most) break;
        if (is_tile)
            _mm256_storeu_si256((void *)(waiting + done), load(values + done) | marks);
        else
            store_triples(cells + done * TRIPLE, load(values + done));
    }
    end = done + (size_t)__builtin_ctz(~fits);
    if (end > (size_t)most) end = (size_t)most;
    if (is_tile) {
        __m256i kept = _mm256_cmpgt_epi32(_mm256_set1_epi32(*moving + (int)end), next);
        _mm256_storeu_si256((void *)(waiting + done),
                            _mm256_blendv_epi8(load(waiting + done), load(values + done) | marks, kept));
    } else if (end >= LANES) {
        store_triples(cells + (end - LANES) * TRIPLE, load(values + end - LANES));
    } else {
        for (; done < end; done++) store_triple(cells + done * TRIPLE, (uint32_t)values[done]);
    }
    return (int)end;
}

static inline int lesser(int a, int b) { return a < b ? a : b; }

AVX2 static void put_runs(Tile *tile, const ColonnadeArray *array, const int32_t *xs, const int32_t *ys,
                          const int32_t *values, int count) {
    for (int row = 0, length; row < count; row += length) {
        int x = xs[row], y = ys[row];
        bool is_near = (unsigned)x - (unsigned)tile->left < TILE_WIDTH;
        if ((unsigned)x >= (unsigned)array->width || (unsigned)y >= (unsigned)array->height) {
            length = 1;
        } else if (row + 1 < count && xs[row + 1] == x && (is_near || ys[row + 1] == y + 1)) {
            if (!is_near) flush(tile, array);
            tile->left = x & -TILE_WIDTH;
            length = store_run(xs + row, ys + row, values + row, lesser(count - row, array->height - y),
                               tile->cells + (size_t)(x - tile->left) * tile->stride + y, true);
            tile->top = lesser(tile->top, y);
            if (y + length > tile->bottom) tile->bottom = y + length;
        } else {
            length =
                store_run(ys + row, xs + row, values + row, lesser(count - row, array->width - x),
                          (uint8_t *)array->cells + (size_t)y * array->pitch + (size_t)x * TRIPLE, false);
        }
    }
}
#endif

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
#ifdef __x86_64__
        if (lane->tile.cells) return put_runs(&lane->tile, &array, x, y, values, rows->count), true;
#endif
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
    /* An odd number of cache lines, so that the columns do not compete for the same few. */
    size_t stride = ((((size_t)scatter->array.height + LANES) / 16 + 1) | 1) * 16;
    if (scatter->array.cell_size == TRIPLE && simd_is_available())
        lane->tile = (Tile){memory_zeroed(scatter->memory, TILE_WIDTH * stride * sizeof(uint32_t)), stride,
                            .top = scatter->array.height};
    return &lane->sink;
}

static ResultSink *fork_lane(ResultSink *sink, int helper, Error *error) {
    (void)error;
    return open_lane(((ScatterLane *)sink)->scatter, helper + 1);
}

static void join_lane(ResultSink *fork) {
    ((ScatterLane *)fork)->scatter->lanes[0].sink.taken += fork->taken;
}

ResultSink *scatter_open(Scatter *scatter) {
    ResultSink *sink = open_lane(scatter, 0);
    sink->fork = fork_lane;
    sink->join = join_lane;
    return sink;
}

void scatter_close(Scatter *scatter) {
    for (ScatterLane *lane = scatter->lanes; lane < scatter->lanes + MAX_THREADS; lane++) {
#ifdef __x86_64__
        if (lane->tile.cells) flush(&lane->tile, &scatter->array);
#endif
        memory_free(scatter->memory, lane->tile.cells);
    }
}
