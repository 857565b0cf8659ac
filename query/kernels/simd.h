/* What the SIMD builds share, which is mostly a gather of eight values. Eight loads and some blends take half
 * the time of the gather instruction on AMD processors, and far less on those Intel ones where microcode has
 * slowed it. */
#pragma once

#include "query/kernels/loops.h"

#include <immintrin.h>

ALWAYS_INLINE __m256i load(const void *values, int at) {
    return _mm256_loadu_si256((const __m256i *)((const I32 *)values + at));
}

ALWAYS_INLINE void store(void *values, int at, __m256i block) {
    _mm256_storeu_si256((__m256i *)((I32 *)values + at), block);
}

ALWAYS_INLINE __m256i spread_word(const char *bytes, size_t offset) {
    I32 word;
    memcpy(&word, bytes + offset, sizeof word);
    return _mm256_set1_epi32(word);
}

/* The four bytes at `scale` times each of eight places. */
ALWAYS_INLINE __m256i gather_eight(const void *values, const I32 *places, size_t scale) {
    __m256i words[8];
    for (int i = 0; i < 8; i += 2) {
        U64 pair;
        memcpy(&pair, places + i, sizeof pair);
        words[i] = spread_word(values, (U32)pair * scale);
        words[i + 1] = spread_word(values, (pair >> 32) * scale);
    }
    __m256i low = _mm256_blend_epi32(_mm256_blend_epi32(words[0], words[1], 0x02),
                                     _mm256_blend_epi32(words[2], words[3], 0x08), 0x0C);
    __m256i high = _mm256_blend_epi32(_mm256_blend_epi32(words[4], words[5], 0x20),
                                      _mm256_blend_epi32(words[6], words[7], 0x80), 0xC0);
    return _mm256_blend_epi32(low, high, 0xF0);
}

/* The same where only the places in the lanes of `valid` may be read. The others give zero. */
ALWAYS_INLINE __m256i gather_some(const void *values, __m256i places, __m256i valid, size_t scale) {
    I32 safe[8];
    store(safe, 0, _mm256_and_si256(places, valid));
    __asm__("" : "+m"(safe)); /* loading them again is faster than extracting them */
    return _mm256_and_si256(gather_eight(values, safe, scale), valid);
}

enum { START_BITS = 16, START_MASK = (1 << START_BITS) - 1 };

/* Puts a mark on the first row of each run, and zero on the others. A mark holds the parent above the row's
 * number, so the greatest mark up to any row is that of its run. */
ALWAYS_INLINE int mark_runs(I32 *restrict marks, const Runs *runs) {
    const I32 *parents = runs->parents, *starts = runs->starts;
    int count = starts[runs->count];
    write_run32((U32 *)marks, (U32 *)marks + count, 0, 0);
#pragma GCC unroll 4
    for (int i = 0, end = runs->count; i < end; i++) marks[starts[i]] = parents[i] << START_BITS | starts[i];
    return count;
}

ALWAYS_INLINE void resume_first_run(I32 *places, const Runs *runs) {
    for (int i = 0, end = runs->skipped ? runs->starts[1] : 0; i < end; i++) places[i] += runs->skipped;
}

/* A kernel that is one call. */
#define SPECIAL(name, call)                                                                                  \
    static int name(void *out, const void *a, const void *b, const void *c, int count) {                     \
        (void)c;                                                                                             \
        return call;                                                                                         \
    }

/* Those that each build makes from its own add_checked and multiply_shift, and their entries in its table. */
#define COMMON_SPECIALS                                                                                      \
    SPECIAL(add_checked_0, add_checked(out, a, b, count, 0, false))                                          \
    SPECIAL(add_checked_1, add_checked(out, a, b, count, 1, false))                                          \
    SPECIAL(add_checked_2, add_checked(out, a, b, count, 2, false))                                          \
    SPECIAL(sub_checked_0, add_checked(out, a, b, count, 0, true))                                           \
    SPECIAL(sub_checked_1, add_checked(out, a, b, count, 1, true))                                           \
    SPECIAL(sub_checked_2, add_checked(out, a, b, count, 2, true))                                           \
    SPECIAL(mul_shift_4, multiply_shift(out, a, b, c, count, 4, false))                                      \
    SPECIAL(mul_shift_6, multiply_shift(out, a, b, c, count, 6, false))                                      \
    SPECIAL(mul_shift_checked_4, multiply_shift(out, a, b, c, count, 4, true))                               \
    SPECIAL(mul_shift_checked_6, multiply_shift(out, a, b, c, count, 6, true))
#define COMMON_ENTRIES                                                                                       \
    [KERNEL_ADD32_CHECKED] = {add_checked_0, add_checked_1, add_checked_2},                                  \
    [KERNEL_SUB32_CHECKED] = {sub_checked_0, sub_checked_1, sub_checked_2},                                  \
    [KERNEL_MUL_SHIFT32] = {[SCALAR_C] = mul_shift_4, [SCALAR_B | SCALAR_C] = mul_shift_6},                  \
    [KERNEL_MUL_SHIFT32_CHECKED] = {[SCALAR_C] = mul_shift_checked_4,                                        \
                                    [SCALAR_B | SCALAR_C] = mul_shift_checked_6}
