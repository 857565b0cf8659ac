#include "engine/api/scatter.h"

#include <string.h>
#ifdef __x86_64__
#include <immintrin.h>
#endif

enum { X, Y, VALUE };

/* The coordinates are unsigned, so that one comparison also drops a negative one. */
static inline void put(const ColonnadeArray *array, uint64_t x, uint64_t y, uint32_t value) {
    if (x >= (uint64_t)array->width || y >= (uint64_t)array->height) return;
    uint8_t *cell = (uint8_t *)array->cells + y * array->pitch + x * (size_t)array->cell_size;
    for (int i = array->cell_size - 1; i >= 0; i--, value >>= 8) cell[i] = (uint8_t)value;
}

#ifdef __x86_64__
enum { LANES = 8 };

/* Places whole groups of LANES rows in cells of three bytes, until one has a row outside. Returns how many
 * rows it placed. Rows mostly come in runs along one axis, and a run across is stored at once. */
__attribute__((target("avx2"))) static int put_triples(const ColonnadeArray *array, const int32_t *x,
                                                       const int32_t *y, const int32_t *values, int count) {
    const __m256i last_x = _mm256_set1_epi32(array->width - 1), last_y = _mm256_set1_epi32(array->height - 1),
                  pitch = _mm256_set1_epi32((int)array->pitch),
                  steps = _mm256_setr_epi32(0, 3, 6, 9, 12, 15, 18, 21),
                  halves = _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 6, 6),
                  order = _mm256_broadcastsi128_si256(
                      _mm_setr_epi8(2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, -1, -1, -1, -1));
    uint8_t *cells = array->cells;
    int done = 0;
    for (; done + LANES <= count; done += LANES) {
        __m256i xs = _mm256_loadu_si256((const void *)(x + done)),
                ys = _mm256_loadu_si256((const void *)(y + done));
        __m256i outside = (_mm256_max_epu32(xs, last_x) ^ last_x) | (_mm256_max_epu32(ys, last_y) ^ last_y);
        if (!_mm256_testz_si256(outside, outside)) break;
        __m256i places =
            _mm256_add_epi32(_mm256_mullo_epi32(ys, pitch), _mm256_add_epi32(xs, _mm256_add_epi32(xs, xs)));
        __m256i bytes = _mm256_permutevar8x32_epi32(
            _mm256_shuffle_epi8(_mm256_loadu_si256((const void *)(values + done)), order), halves);
        __m256i strays =
            _mm256_sub_epi32(places, steps) ^ _mm256_broadcastd_epi32(_mm256_castsi256_si128(places));
        if (_mm256_testz_si256(strays, strays)) {
            uint8_t *cell = cells + (uint32_t)_mm256_cvtsi256_si32(places);
            _mm_storeu_si128((void *)cell, _mm256_castsi256_si128(bytes));
            _mm_storel_epi64((void *)(cell + 16), _mm256_extracti128_si256(bytes, 1));
            continue;
        }
        uint32_t offsets[LANES];
        uint8_t triples[sizeof bytes];
        memcpy(offsets, &places, sizeof offsets);
        memcpy(triples, &bytes, sizeof triples);
        /* Otherwise the compiler takes each byte out of the registers, which is slower than loading it. */
        __asm__("" : "+m"(offsets), "+m"(triples));
#pragma GCC unroll 8
        for (size_t i = 0; i < LANES; i++) memcpy(cells + offsets[i], triples + 3 * i, 3);
    }
    return done;
}
#endif

static void put_integers(const Scatter *scatter, const int32_t *x, const int32_t *y, const int32_t *values,
                         int count) {
    const ColonnadeArray array = scatter->array;
    int row = 0;
#ifdef __x86_64__
    if (scatter->use_simd) row = put_triples(&array, x, y, values, count);
#endif
    for (; row < count; row++) put(&array, (uint32_t)x[row], (uint32_t)y[row], (uint32_t)values[row]);
}

static bool take(ResultSink *sink, const Rows *rows) {
    const Scatter *scatter = (const Scatter *)sink;
    const Vector *columns = rows->columns;
    bool is_plain = true;
    for (int i = X; i <= VALUE; i++)
        is_plain &= scatter->types[i] == PHYSICAL_I32 &&
                    !(columns[i].nulls && memchr(columns[i].nulls, 1, (size_t)rows->count * sizeof(int32_t)));
    if (is_plain) {
        put_integers(scatter, columns[X].values, columns[Y].values, columns[VALUE].values, rows->count);
        return true;
    }
    for (int row = 0; row < rows->count; row++) {
        Value x = vector_get(columns[X], scatter->types[X], row),
              y = vector_get(columns[Y], scatter->types[Y], row),
              value = vector_get(columns[VALUE], scatter->types[VALUE], row);
        if (!x.is_null && !y.is_null && !value.is_null)
            put(&scatter->array, (uint64_t)x.integer, (uint64_t)y.integer, (uint32_t)value.integer);
    }
    return true;
}

static ResultSink *fork_scatter(ResultSink *sink, int helper, Error *error) {
    (void)error;
    Scatter *scatter = (Scatter *)sink, *fork = &scatter->forks[helper];
    *fork = *scatter;
    fork->sink.taken = 0;
    fork->parent = scatter;
    return &fork->sink;
}

static void join_scatter(ResultSink *sink) { ((Scatter *)sink)->parent->sink.taken += sink->taken; }

void scatter_init(Scatter *scatter, Scatter *forks, const ColonnadeArray *array) {
    *scatter = (Scatter){
        .sink = {take, .takes_views = true, .fork = fork_scatter, .join = join_scatter,
                 .row_column = ANY_ROWS},
        .array = *array,
        .use_simd = array->cell_size == 3 && array->pitch * (size_t)array->height <= UINT32_MAX &&
                    simd_is_available(),
        .forks = forks,
    };
}
