#include "query/kernels/tiles.h"

#include <immintrin.h>
#include <string.h>

enum { LANES = 8 };

#define WAITING 0x80000000U

static inline __m256i load(const void *from) { return _mm256_loadu_si256(from); }
static inline unsigned top_bits(__m256i lanes) { return _mm256_movemask_ps(_mm256_castsi256_ps(lanes)); }

static inline void store_triple(uint8_t *cell, uint32_t value) {
    value = __builtin_bswap32(value << 8);
    memcpy(cell, &value, TRIPLE);
}

static inline void store_triples(uint8_t *cells, __m256i values) {
    __m128i order = _mm_setr_epi8(2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, -1, -1, -1, -1);
    __m256i bytes = _mm256_permutevar8x32_epi32(_mm256_shuffle_epi8(values, _mm256_set_m128i(order, order)),
                                                _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 6, 6));
    _mm_storeu_si128((void *)cells, _mm256_castsi256_si128(bytes));
    _mm_storel_epi64((void *)(cells + 16), _mm256_extracti128_si256(bytes, 1));
}

/* Turns four columns of eight rows. The nth result has row n in its low half, and row n + 4 in its high one.
 */
static inline void turn(__m256i lines[4]) {
    __m256i low[2] = {_mm256_unpacklo_epi32(lines[0], lines[1]), _mm256_unpacklo_epi32(lines[2], lines[3])},
            high[2] = {_mm256_unpackhi_epi32(lines[0], lines[1]), _mm256_unpackhi_epi32(lines[2], lines[3])};
    lines[0] = _mm256_unpacklo_epi64(low[0], low[1]);
    lines[1] = _mm256_unpackhi_epi64(low[0], low[1]);
    lines[2] = _mm256_unpacklo_epi64(high[0], high[1]);
    lines[3] = _mm256_unpackhi_epi64(high[0], high[1]);
}

/* Stores a row from the low halves and another from the high ones, without a shuffle across them. */
static inline void store_two_rows(uint8_t *first, uint8_t *second, __m256i left, __m256i right) {
    __m128i front = _mm_setr_epi8(2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, -1, -1, -1, -1),
            back = _mm_setr_epi8(5, 4, 10, 9, 8, 14, 13, 12, -1, -1, -1, -1, 2, 1, 0, 6);
    right = _mm256_shuffle_epi8(right, _mm256_set_m128i(back, back));
    left = _mm256_blend_epi32(_mm256_shuffle_epi8(left, _mm256_set_m128i(front, front)), right, 0x88);
    _mm256_storeu2_m128i((void *)second, (void *)first, left);
    _mm_storel_epi64((void *)(first + 16), _mm256_castsi256_si128(right));
    _mm_storel_epi64((void *)(second + 16), _mm256_extracti128_si256(right, 1));
}

/* Of a square that has been turned: first the whole rows, then the other values. Each is one loop, since a
 * loop for each row would be mispredicted eight times. */
static inline void store_some(const __m256i lines[LANES], uint8_t *cells, size_t pitch) {
    _Alignas(32) uint32_t values[LANES * LANES];
    uint64_t present = 0;
#pragma GCC unroll 8
    for (size_t y = 0; y < LANES; y++) {
        __m256i row = y < 4 ? _mm256_permute2x128_si256(lines[y], lines[y + 4], 0x20)
                            : _mm256_permute2x128_si256(lines[y - 4], lines[y], 0x31);
        _mm256_store_si256((void *)(values + y * LANES), row);
        present |= (uint64_t)top_bits(row) << y * LANES;
    }
    __m128i whole = _mm_cmpeq_epi8(_mm_cvtsi64_si128((int64_t)present), _mm_set1_epi8(-1));
    for (unsigned rows = (unsigned)_mm_movemask_epi8(whole); rows; rows &= rows - 1) {
        size_t y = (size_t)__builtin_ctz(rows);
        store_triples(cells + y * pitch, load(values + y * LANES));
    }
    for (present &= ~(uint64_t)_mm_cvtsi128_si64(whole); present; present &= present - 1) {
        size_t at = (size_t)__builtin_ctzll(present);
        store_triple(cells + at / LANES * pitch + at % LANES * TRIPLE, values[at]);
    }
}

/* Whether all of the tile's columns have values waiting in LANES rows. */
static inline bool is_band_full(const uint32_t *waiting, size_t stride) {
    __m256i all = load(waiting);
#pragma GCC unroll 8
    for (size_t x = 0; x < TILE_WIDTH; x++) all &= load(waiting + x * stride);
    return top_bits(all) == 0xFF;
}

static inline void stream_line(void *to, const void *from) {
    for (int i = 0; i < 2; i++) _mm256_stream_si256((__m256i *)to + i, load((const __m256i *)from + i));
}

/* Moves the waiting values of a square of LANES by LANES. */
__attribute__((always_inline)) static inline void flush_square(uint32_t *waiting, size_t stride,
                                                               uint8_t *cells, size_t pitch, bool is_full) {
    __m256i lines[LANES], any = _mm256_setzero_si256(), all = ~any;
#pragma GCC unroll 8
    for (size_t i = 0; i < LANES; i++) {
        lines[i] = load(waiting + i * stride);
        any |= lines[i];
        all &= lines[i];
    }
    if (!is_full && !top_bits(any)) return;
    for (size_t y = 0; !is_full && y < LANES; y++)
        __builtin_prefetch(cells + (y + (size_t)2 * LANES) * pitch, 1, 2);
    turn(lines);
    turn(lines + 4);
    if (is_full || top_bits(all) == 0xFF) {
#pragma GCC unroll 4
        for (size_t y = 0; y < 4; y++)
            store_two_rows(cells + y * pitch, cells + (y + 4) * pitch, lines[y], lines[y + 4]);
    } else {
        store_some(lines, cells, pitch);
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < LANES; i++)
        _mm256_storeu_si256((void *)(waiting + i * stride), _mm256_setzero_si256());
}

/* Stores the rows at the start whose `still` stays the same while `moving` counts up, and returns how many:
 * from 1 to `most`. They go to the tile or to the array. */
__attribute__((always_inline)) static inline int store_run(const int32_t *still, const int32_t *moving,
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

#include "query/kernels/tile_loops.h"

const TileKernels *tiles_avx2(void) { return &tile_kernels; }
