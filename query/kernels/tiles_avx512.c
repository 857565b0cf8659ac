/* As tiles_avx2.c, but masks take the place of its branches. */
#include "query/kernels/tiles.h"

#include <immintrin.h>

enum { LANES = 16 };

#define WAITING 0x80000000U
#define EVERY_THIRD_BIT 0x249249249249

static inline __m512i load(const void *from) { return _mm512_loadu_si512(from); }

static inline void store_triples(uint8_t *cells, unsigned present, __m512i values) {
    __m512i order =
        _mm512_broadcast_i32x4(_mm_setr_epi8(2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, -1, -1, -1, -1));
    __m512i bytes =
        _mm512_permutexvar_epi32(_mm512_setr_epi32(0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0),
                                 _mm512_shuffle_epi8(values, order));
    _mm512_mask_storeu_epi8(cells, _pdep_u64(present, EVERY_THIRD_BIT) * 7, bytes);
}

/* Four perfect shuffles of the sixteen lines. */
static inline void transpose(__m512i lines[LANES]) {
    __m512i low = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23),
            high = _mm512_add_epi32(low, _mm512_set1_epi32(LANES / 2)), before[LANES];
#pragma GCC unroll 4
    for (int round = 0; round < 4; round++) {
#pragma GCC unroll 16
        for (int i = 0; i < LANES; i++) before[i] = lines[i];
#pragma GCC unroll 16
        for (int i = 0; i < LANES; i++)
            lines[i] =
                _mm512_permutex2var_epi32(before[i / 2], i & 1 ? high : low, before[i / 2 + LANES / 2]);
    }
}

static inline bool is_band_full(const uint32_t *waiting, size_t stride) {
    __m512i all = load(waiting);
    for (size_t x = 1; x < TILE_WIDTH; x++) all &= load(waiting + x * stride);
    return _mm512_movepi32_mask(all) == 0xFFFF;
}

static inline void stream_line(void *to, const void *from) { _mm512_stream_si512(to, load(from)); }

static inline void flush_square(uint32_t *waiting, size_t stride, uint8_t *cells, size_t pitch,
                                bool is_full) {
    __m512i lines[LANES], any = _mm512_setzero_si512();
#pragma GCC unroll 16
    for (size_t i = 0; i < LANES; i++) any |= lines[i] = load(waiting + i * stride);
    if (!is_full && !_mm512_movepi32_mask(any)) return;
#pragma GCC unroll 16
    for (size_t i = 0; i < LANES; i++) _mm512_storeu_si512(waiting + i * stride, _mm512_setzero_si512());
    transpose(lines);
#pragma GCC unroll 16
    for (size_t i = 0; i < LANES; i++) {
        __builtin_prefetch(cells + (i + LANES) * pitch + (size_t)LANES * TRIPLE - 1, 1, 2);
        store_triples(cells + i * pitch, _mm512_movepi32_mask(lines[i]), lines[i]);
    }
}

__attribute__((always_inline)) static inline int store_run(const int32_t *still, const int32_t *moving,
                                                           const int32_t *values, int most, void *to,
                                                           bool is_tile) {
    __m512i same = _mm512_set1_epi32(*still), marks = _mm512_set1_epi32((int)WAITING),
            next = _mm512_add_epi32(_mm512_set1_epi32(*moving),
                                    _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
    for (int done = 0;; done += LANES, next = _mm512_add_epi32(next, _mm512_set1_epi32(LANES))) {
        unsigned fits = _mm512_mask_cmpeq_epi32_mask(_mm512_cmpeq_epi32_mask(load(still + done), same),
                                                     load(moving + done), next);
        bool goes_on = fits == 0xFFFF && most - done > LANES;
        if (__builtin_expect(!goes_on, 0))
            fits = _bzhi_u32(fits & ~(fits + 1), (unsigned)(most - done < LANES ? most - done : LANES));
        else
            fits = 0xFFFF;
        if (is_tile)
            _mm512_mask_storeu_epi32((uint32_t *)to + done, (__mmask16)fits, load(values + done) | marks);
        else
            store_triples((uint8_t *)to + (size_t)done * TRIPLE, fits, load(values + done));
        if (!goes_on) return done + __builtin_popcount(fits);
    }
}

#include "query/kernels/tile_loops.h"

const TileKernels *tiles_avx512(void) { return &tile_kernels; }
