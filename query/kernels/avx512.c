/* The kernels for AVX-512: the plain loops at twice the width, and gathers that are permutations wherever the
 * values lie close together. Some kernels are shared with AVX2. */
#define BLOCK_SIZE 64
#include "query/kernels/simd.h"

ALWAYS_INLINE __m512i load_wide(const void *values, size_t at) {
    return _mm512_loadu_si512((const I32 *)values + at);
}
ALWAYS_INLINE void store_wide(void *values, int at, __m512i block) {
    _mm512_storeu_si512((I32 *)values + at, block);
}
ALWAYS_INLINE __m512i operand(const void *values, int at, bool is_scalar) {
    return is_scalar ? _mm512_set1_epi32(*(const I32 *)values) : load_wide(values, at);
}
ALWAYS_INLINE __mmask16 first_lanes(int count) {
    return (__mmask16)_bzhi_u32(0xFFFF, count < 16 ? (U32)count : 16);
}
ALWAYS_INLINE __m512i counting_from(int first) {
    return _mm512_add_epi32(_mm512_set1_epi32(first),
                            _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
}

/* Only the last register is masked, which the plain loop cannot say. */
ALWAYS_INLINE int add_checked(void *restrict out, const void *a, const void *b, int count, int scalars,
                              bool subtracts) {
    __m512i faults = _mm512_setzero_si512(), last = faults;
    int i = 0;
    for (; i < count; i += 16) {
        __m512i x = operand(a, i, scalars & SCALAR_A), y = operand(b, i, scalars & SCALAR_B);
        __asm__("" : "+v"(x), "+v"(y)); /* or each is loaded twice */
        __m512i result = subtracts ? _mm512_sub_epi32(x, y) : _mm512_add_epi32(x, y);
        store_wide(out, i, result);
        faults |= last;
        last = (result ^ x) & ((subtracts ? x : result) ^ y);
    }
    return _mm512_movepi32_mask(faults) | (_mm512_movepi32_mask(last) & first_lanes(count - i + 16))
               ? FAULT_INTEGER
               : 0;
}

ALWAYS_INLINE int multiply_shift(void *restrict out, const void *a, const void *b, const void *c, int count,
                                 int scalars, bool is_checked) {
    int shift = *(const I32 *)c & 31;
    __m512i right = _mm512_set1_epi64(shift), left = _mm512_set1_epi64(32 - shift);
    __m512i rest = _mm512_set1_epi32(shift ? shift - 1 : 0);
    __mmask16 faults = 0;
    for (int i = 0; i < count; i += 16) {
        __m512i x = load_wide(a, i), y = operand(b, i, scalars & SCALAR_B);
        __m512i even = _mm512_mul_epi32(x, y),
                odd = _mm512_mul_epi32(_mm512_srli_epi64(x, 32), _mm512_srli_epi64(y, 32));
        __m512i result =
            _mm512_mask_blend_epi32(0xAAAA, _mm512_srlv_epi64(even, right), _mm512_sllv_epi64(odd, left));
        store_wide(out, i, result);
        if (!is_checked) continue;
        __m512i high =
            _mm512_srav_epi32(_mm512_mask_blend_epi32(0xAAAA, _mm512_srli_epi64(even, 32), odd), rest);
        faults |= _mm512_mask_cmpneq_epi32_mask(first_lanes(count - i), high, _mm512_srai_epi32(result, 31));
    }
    return faults;
}

/* A reciprocal that is a shade too large, so that exact multiples do not round down. */
ALWAYS_INLINE int divide_by_one_value(void *restrict out, const void *a, const void *b, int count,
                                      bool wants_remainder) {
    I32 divisor = *(const I32 *)b;
    if (divisor == 0 || divisor == -1) return (wants_remainder ? MOD32_2 : DIV32_2)(out, a, b, b, count);
    __m512d reciprocal = _mm512_set1_pd((1 + 0x1p-40) / divisor);
    for (int i = 0; i < count; i += 8) {
        __m256i x = load(a, i),
                quotient = _mm512_cvttpd_epi32(_mm512_mul_pd(_mm512_cvtepi32_pd(x), reciprocal));
        store(out, i,
              wants_remainder ? _mm256_sub_epi32(x, _mm256_mullo_epi32(quotient, _mm256_set1_epi32(divisor)))
                              : quotient);
    }
    return 0;
}

COMMON_SPECIALS
SPECIAL(div32_2, divide_by_one_value(out, a, b, count, false))
SPECIAL(mod32_2, divide_by_one_value(out, a, b, count, true))

static Kernel find(KernelId id, int scalars) {
    static const Kernel special[KERNEL_COUNT][SCALAR_MASK_COUNT] = {
        COMMON_ENTRIES,
        [KERNEL_DIV32] = {[SCALAR_B] = div32_2},
        [KERNEL_MOD32] = {[SCALAR_B] = mod32_2},
    };
    if (special[id][scalars]) return special[id][scalars];
    bool is_shared = id == KERNEL_DIV32 || id == KERNEL_MOD32 || id == KERNEL_DIV64 || id == KERNEL_GET_BYTE;
    return is_shared ? kernels_avx2()->find(id, scalars) : plain_kernels[id][scalars];
}

static int select_rows(int32_t *rows, const int32_t *flags, int count) {
    __m512i places = counting_from(0);
    int kept = 0;
    for (int i = 0; i < count; i += 16) {
        __mmask16 mask =
            _mm512_mask_test_epi32_mask(first_lanes(count - i), load_wide(flags, i), _mm512_set1_epi32(1));
        store_wide(rows, kept, _mm512_mask_compress_epi32(places, mask, places));
        places = _mm512_add_epi32(places, _mm512_set1_epi32(16));
        kept += __builtin_popcount(mask);
    }
    return kept;
}

ALWAYS_INLINE __m512i combine(__m512i a, __m512i b, bool sums) {
    return sums ? _mm512_add_epi32(a, b) : _mm512_max_epi32(a, b);
}

/* The sum or the greatest of each lane and those before it. None is negative. */
ALWAYS_INLINE __m512i running(__m512i block, bool sums) {
    const __m512i zero = _mm512_setzero_si512();
    block = combine(block, _mm512_alignr_epi32(block, zero, 15), sums);
    block = combine(block, _mm512_alignr_epi32(block, zero, 14), sums);
    block = combine(block, _mm512_alignr_epi32(block, zero, 12), sums);
    return combine(block, _mm512_alignr_epi32(block, zero, 8), sums);
}

ALWAYS_INLINE __m512i last_lane(__m512i block) {
    return _mm512_permutexvar_epi32(_mm512_set1_epi32(15), block);
}

static int add_runs(Runs *runs, const int32_t *lengths, int row, int end) {
    const __m512i too_many = _mm512_set1_epi32(VECTOR_SIZE + 1);
    I32 count = runs->count, *parents = runs->parents, *starts = runs->starts;
    __m512i filled = _mm512_set1_epi32(starts[count]);
    for (;; row += 16) {
        __m512i sizes = _mm512_min_epu32(load_wide(lengths, row), too_many), sums = running(sizes, true);
        __m512i ends = _mm512_add_epi32(filled, sums), rows = counting_from(row);
        __mmask16 fitting = _mm512_mask_cmplt_epi32_mask(first_lanes(end - row), ends, too_many);
        __mmask16 mask = _mm512_mask_test_epi32_mask(fitting, sizes, sizes);
        store_wide(parents, count, _mm512_mask_compress_epi32(rows, mask, rows));
        store_wide(starts, count + 1, _mm512_mask_compress_epi32(ends, mask, ends));
        count += __builtin_popcount(mask);
        if (fitting != 0xFFFF) return runs->count = count, row + __builtin_popcount(fitting);
        filled = _mm512_add_epi32(filled, last_lane(sums));
    }
}

static void spread(int32_t *parents, int32_t *places, const Runs *runs) {
    __m512i before = _mm512_setzero_si512();
    for (int i = 0, count = mark_runs(parents, runs); i < count; i += 16) {
        __m512i own = running(load_wide(parents, i), false), marks = _mm512_max_epi32(own, before);
        store_wide(parents, i, _mm512_srli_epi32(marks, START_BITS));
        store_wide(places, i, _mm512_sub_epi32(counting_from(i), marks & _mm512_set1_epi32(START_MASK)));
        before = _mm512_max_epi32(before, last_lane(own));
    }
    resume_first_run(places, runs);
}

ALWAYS_INLINE U32 at_most(U32 value, U32 limit) { return value < limit ? value : limit; }

/* Picks among the first 16, 32 or 64 values. No load starts past `last`. */
ALWAYS_INLINE __m512i pick(const I32 *values, U32 last, __m512i places, int width) {
    if (width == 16) return _mm512_permutexvar_epi32(places, load_wide(values, 0));
    __m512i low =
        _mm512_permutex2var_epi32(load_wide(values, 0), places, load_wide(values, at_most(16, last)));
    if (width == 32) return low;
    __m512i high = _mm512_permutex2var_epi32(load_wide(values, at_most(32, last)), places,
                                             load_wide(values, at_most(48, last)));
    return _mm512_mask_blend_epi32(_mm512_test_epi32_mask(places, _mm512_set1_epi32(32)), low, high);
}

ALWAYS_INLINE void gather_from_few(I32 *restrict out, const I32 *restrict values, I32 limit, const I32 *rows,
                                   int count, int width) {
    for (int i = 0; i < count; i += 16) {
        __m512i wanted = load_wide(rows, i);
        store_wide(out, i,
                   _mm512_maskz_mov_epi32(_mm512_cmplt_epu32_mask(wanted, _mm512_set1_epi32(limit)),
                                          pick(values, (U32)limit - 1, wanted, width)));
    }
}

/* Gathers a register's worth by permutation, if its `live` rows lie within `width` of the first. */
ALWAYS_INLINE bool gather_near(I32 *out, const I32 *values, I32 limit, const I32 *rows, __mmask16 live,
                               int width) {
    U32 first = at_most((U32)rows[0], (U32)(limit - width));
    __m512i places = _mm512_sub_epi32(load_wide(rows, 0), _mm512_set1_epi32((I32)first));
    if (__builtin_expect(_mm512_mask_test_epi32_mask(live, places, _mm512_set1_epi32(-width)), 0))
        return false;
    store_wide(out, 0, pick(values + first, 63, places, width));
    return true;
}

ALWAYS_INLINE void gather_far(I32 *out, const I32 *values, I32 limit, const I32 *rows, __mmask16 live) {
    __m512i wanted = load_wide(rows, 0);
    __mmask16 valid = _mm512_mask_cmplt_epu32_mask(live, wanted, _mm512_set1_epi32(limit));
    if (valid == 0xFFFF) {
        store(out, 0, gather_eight(values, rows, sizeof(I32)));
        store(out, 8, gather_eight(values, rows + 8, sizeof(I32)));
    } else {
        store_wide(out, 0, _mm512_mask_i32gather_epi32(_mm512_setzero_si512(), valid, wanted, values, 4));
    }
}

/* Where rows lie near only by chance, the processor's wrong guesses cost more than the permutations save. So
 * the tries end once more than `patience` have failed. */
ALWAYS_INLINE void gather_creeping(I32 *restrict out, const I32 *values, I32 limit, const I32 *rows,
                                   int count, int width, int patience) {
    int i = 0;
    for (; i + 16 <= count && patience >= 0; i += 16) {
        if (gather_near(out + i, values, limit, rows + i, 0xFFFF, width)) continue;
        if (width < 64 && gather_near(out + i, values, limit, rows + i, 0xFFFF, 64)) continue;
        gather_far(out + i, values, limit, rows + i, 0xFFFF);
        patience--;
    }
    for (; i + 16 <= count; i += 16) gather_far(out + i, values, limit, rows + i, 0xFFFF);
    __mmask16 live = first_lanes(count - i);
    if (live && (patience < 0 || !gather_near(out + i, values, limit, rows + i, live, 64)))
        gather_far(out + i, values, limit, rows + i, live);
}

static void gather32(void *out, const void *values, int32_t limit, const int32_t *rows, int count) {
    if (count < 4 || !limit) {
        plain_gather32(out, values, limit, rows, count);
    } else if (limit <= 16) {
        gather_from_few(out, values, limit, rows, count, 16);
    } else if (limit <= 64) {
        gather_from_few(out, values, limit, rows, count, 64);
    } else {
        U32 climb = (U32)rows[count - 1] - (U32)rows[0];
        if (climb <= (U32)count * 5 / 4)
            gather_creeping(out, values, limit, rows, count, 32, count / 128);
        else
            gather_creeping(out, values, limit, rows, count, 64, climb <= (U32)count * 4 ? count / 64 : 0);
    }
}

const KernelSet *kernels_avx512(void) {
    static const KernelSet set = {
        find,
        select_rows,
        {gather32, plain_gather64},
        {broadcast32, broadcast64},
        {fill32, fill64},
        {ramp32, ramp64},
        add_runs,
        spread,
    };
    return &set;
}
