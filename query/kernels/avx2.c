/* The kernels for AVX2: the plain loops, and intrinsics for those that the compiler cannot vectorize. */
#include "query/kernels/simd.h"

ALWAYS_INLINE __m256i operand(const void *values, int at, bool is_scalar) {
    return is_scalar ? _mm256_set1_epi32(*(const I32 *)values) : load(values, at);
}

ALWAYS_INLINE bool any(__m256i block) { return !_mm256_testz_si256(block, block); }

/* All ones in the first `count` of eight lanes. */
ALWAYS_INLINE __m256i first_lanes(int count) {
    return _mm256_cmpgt_epi32(_mm256_set1_epi32(count), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
}

ALWAYS_INLINE __m256i is_below(__m256i values, I32 limit) {
    __m256i sign = _mm256_set1_epi32(INT32_MIN);
    return _mm256_cmpgt_epi32(_mm256_set1_epi32(limit ^ INT32_MIN), _mm256_xor_si256(values, sign));
}

/* The sign of each lane tells whether it overflowed. */
ALWAYS_INLINE __m256i add_eight(void *restrict out, __m256i x, __m256i y, int at, bool subtracts) {
    __m256i result = subtracts ? _mm256_sub_epi32(x, y) : _mm256_add_epi32(x, y);
    store(out, at, result);
    return _mm256_and_si256(_mm256_xor_si256(result, x), _mm256_xor_si256(subtracts ? x : result, y));
}

/* Only the last register is masked, which the plain loop cannot say. Operands of unknown range are mostly
 * whole columns, read where they lie, and fetching ahead carries on into their next vector. */
ALWAYS_INLINE int add_checked(void *restrict out, const void *a, const void *b, int count, int scalars,
                              bool subtracts) {
    enum { AHEAD = 256 };
    __m256i faults = _mm256_setzero_si256(), last = faults;
    int i = 0;
    for (; i < count; i += 8) {
        if (!(scalars & SCALAR_A)) __builtin_prefetch((const I32 *)a + i + AHEAD);
        if (!(scalars & SCALAR_B)) __builtin_prefetch((const I32 *)b + i + AHEAD);
        faults = _mm256_or_si256(faults, last);
        last = add_eight(out, operand(a, i, scalars & SCALAR_A), operand(b, i, scalars & SCALAR_B), i,
                         subtracts);
    }
    faults = _mm256_or_si256(faults, _mm256_and_si256(last, first_lanes(count - i + 8)));
    return _mm256_movemask_ps(_mm256_castsi256_ps(faults)) ? FAULT_INTEGER : 0;
}

ALWAYS_INLINE int multiply_shift(void *restrict out, const void *a, const void *b, const void *c, int count,
                                 int scalars, bool is_checked) {
    int shift = *(const I32 *)c & 31;
    __m256i right = _mm256_set1_epi64x(shift), left = _mm256_set1_epi64x(32 - shift);
    __m256i rest = _mm256_set1_epi32(shift ? shift - 1 : 0), faults = _mm256_setzero_si256();
    for (int i = 0; i < count; i += 8) {
        __m256i x = load(a, i), y = operand(b, i, scalars & SCALAR_B);
        __m256i even = _mm256_mul_epi32(x, y);
        __m256i odd = _mm256_mul_epi32(_mm256_srli_epi64(x, 32), _mm256_srli_epi64(y, 32));
        __m256i result =
            _mm256_blend_epi32(_mm256_srlv_epi64(even, right), _mm256_sllv_epi64(odd, left), 0xAA);
        store(out, i, result);
        if (!is_checked) continue;
        __m256i high = _mm256_srav_epi32(_mm256_blend_epi32(_mm256_srli_epi64(even, 32), odd, 0xAA), rest);
        __m256i wrong = _mm256_xor_si256(high, _mm256_srai_epi32(result, 31));
        faults = _mm256_or_si256(faults, _mm256_and_si256(wrong, first_lanes(count - i)));
    }
    return any(faults);
}

ALWAYS_INLINE __m256d half_as_doubles(__m256i block, int half) {
    return _mm256_cvtepi32_pd(half ? _mm256_extracti128_si256(block, 1) : _mm256_castsi256_si128(block));
}

/* Doubles hold the quotient exactly enough. A single divisor becomes a reciprocal, made a shade too large so
 * that exact multiples do not round down. */
ALWAYS_INLINE int divide32(void *restrict out, const void *a, const void *b, int count, int scalars,
                           bool wants_remainder) {
    __m256i faults = _mm256_setzero_si256();
    I32 divisor = *(const I32 *)b;
    __m256d reciprocal = _mm256_set1_pd(scalars & SCALAR_B && divisor ? (1 + 0x1p-40) / divisor : 0);
    for (int i = 0; i < count; i += 8) {
        __m256i x = operand(a, i, scalars & SCALAR_A), y = operand(b, i, scalars & SCALAR_B);
        __m128i halves[2];
        for (int h = 0; h < 2; h++)
            halves[h] = _mm256_cvttpd_epi32(
                scalars & SCALAR_B ? _mm256_mul_pd(half_as_doubles(x, h), reciprocal)
                                   : _mm256_div_pd(half_as_doubles(x, h), half_as_doubles(y, h)));
        __m256i quotient = _mm256_set_m128i(halves[1], halves[0]);
        __m256i wrong = _mm256_cmpeq_epi32(y, _mm256_setzero_si256());
        if (!wants_remainder)
            wrong =
                _mm256_or_si256(wrong, _mm256_and_si256(_mm256_cmpeq_epi32(x, _mm256_set1_epi32(INT32_MIN)),
                                                        _mm256_cmpeq_epi32(y, _mm256_set1_epi32(-1))));
        faults = _mm256_or_si256(faults, _mm256_and_si256(wrong, first_lanes(count - i)));
        store(out, i, wants_remainder ? _mm256_sub_epi32(x, _mm256_mullo_epi32(quotient, y)) : quotient);
    }
    return any(faults);
}

/* Adding 1.5 * 2^52 turns an integer of up to 51 bits into a double's low bits, and back. */
ALWAYS_INLINE int divide64(I64 *restrict out, const I64 *a, const I64 *b, int count, int scalars) {
    const __m256d magic = _mm256_set1_pd(0x1.8p52);
    const __m256i bits = _mm256_castpd_si256(magic), half = _mm256_set1_epi64x((I64)1 << 50);
    int faults = 0, i = 0;
    for (; i + 4 <= count; i += 4) {
        __m256i x = scalars & SCALAR_A ? _mm256_set1_epi64x(*a) : load(a + i, 0);
        __m256i y = scalars & SCALAR_B ? _mm256_set1_epi64x(*b) : load(b + i, 0);
        __m256i large =
            _mm256_srli_epi64(_mm256_or_si256(_mm256_add_epi64(x, half), _mm256_add_epi64(y, half)), 51);
        if (any(_mm256_or_si256(large, _mm256_cmpeq_epi64(y, _mm256_setzero_si256())))) {
            faults |= loop_DIV64(out + i, scalars & SCALAR_A ? a : a + i, scalars & SCALAR_B ? b : b + i, b,
                                 4, scalars);
            continue;
        }
        __m256d quotient =
            _mm256_div_pd(_mm256_sub_pd(_mm256_castsi256_pd(_mm256_add_epi64(x, bits)), magic),
                          _mm256_sub_pd(_mm256_castsi256_pd(_mm256_add_epi64(y, bits)), magic));
        quotient = _mm256_add_pd(_mm256_round_pd(quotient, _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC), magic);
        store(out + i, 0, _mm256_sub_epi64(_mm256_castpd_si256(quotient), bits));
    }
    return faults | loop_DIV64(out + i, scalars & SCALAR_A ? a : a + i, scalars & SCALAR_B ? b : b + i, b,
                               count - i, scalars);
}

/* Returns whether some place was not below the limit, which must not be 0. */
ALWAYS_INLINE bool gather_all(void *out, const void *values, I32 limit, const I32 *places, int count,
                              size_t scale) {
    const __m256i kept = _mm256_set1_epi32(scale == 1 ? 255 : -1);
    __m256i outside = _mm256_setzero_si256();
    for (int i = 0; i < count; i += 8) {
        __m256i wanted = load(places, i), valid = is_below(wanted, limit), words;
        if (__builtin_expect(_mm256_movemask_epi8(valid) == -1 && i + 8 <= count, 1)) {
            words = gather_eight(values, places + i, scale);
        } else {
            __m256i live = first_lanes(count - i);
            outside = _mm256_or_si256(outside, _mm256_andnot_si256(valid, live));
            words = gather_some(values, wanted, _mm256_and_si256(valid, live), scale);
        }
        store(out, i, _mm256_and_si256(words, kept));
    }
    return any(outside);
}

static int get_bytes(void *out, const void *a, const void *b, const void *c, int count) {
    const Text *text = *(const Text *const *)a;
    if (text_length(text) == 0) return GET_BYTE_1(out, a, b, c, count);
    return gather_all(out, text->bytes, text->length, b, count, 1);
}

COMMON_SPECIALS
SPECIAL(div32_0, divide32(out, a, b, count, 0, false))
SPECIAL(div32_1, divide32(out, a, b, count, 1, false))
SPECIAL(div32_2, divide32(out, a, b, count, 2, false))
SPECIAL(mod32_0, divide32(out, a, b, count, 0, true))
SPECIAL(mod32_1, divide32(out, a, b, count, 1, true))
SPECIAL(mod32_2, divide32(out, a, b, count, 2, true))
SPECIAL(div64_0, divide64(out, a, b, count, 0))
SPECIAL(div64_1, divide64(out, a, b, count, 1))
SPECIAL(div64_2, divide64(out, a, b, count, 2))

static Kernel find(KernelId id, int scalars) {
    static const Kernel special[KERNEL_COUNT][SCALAR_MASK_COUNT] = {
        COMMON_ENTRIES,
        [KERNEL_DIV32] = {div32_0, div32_1, div32_2},
        [KERNEL_MOD32] = {mod32_0, mod32_1, mod32_2},
        [KERNEL_DIV64] = {div64_0, div64_1, div64_2},
        [KERNEL_GET_BYTE] = {[SCALAR_A] = get_bytes},
    };
    return special[id][scalars] ? special[id][scalars] : plain_kernels[id][scalars];
}

/* For each set of eight flags, the places of the raised ones, a byte each. */
#define RAISED(mask, bit) (((U64)(mask) >> (bit)) & 1)
#define PLACE(mask, bit) (RAISED(mask, bit) * (bit) << 8 * __builtin_popcount((mask) & ((1 << (bit)) - 1)))
#define PLACES(m)                                                                                            \
    PLACE(m, 1) | PLACE(m, 2) | PLACE(m, 3) | PLACE(m, 4) | PLACE(m, 5) | PLACE(m, 6) | PLACE(m, 7)
#define PLACES_4(m) PLACES(m), PLACES((m) + 1), PLACES((m) + 2), PLACES((m) + 3)
#define PLACES_16(m) PLACES_4(m), PLACES_4((m) + 4), PLACES_4((m) + 8), PLACES_4((m) + 12)
#define PLACES_64(m) PLACES_16(m), PLACES_16((m) + 16), PLACES_16((m) + 32), PLACES_16((m) + 48)

ALWAYS_INLINE __m256i raised_places(unsigned mask) {
    static const U64 places[256] = {PLACES_64(0), PLACES_64(64), PLACES_64(128), PLACES_64(192)};
    return _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)&places[mask]));
}

ALWAYS_INLINE unsigned signs(__m256i block) {
    return (unsigned)_mm256_movemask_ps(_mm256_castsi256_ps(block));
}

static int select_rows(int32_t *rows, const int32_t *flags, int count) {
    __m256i base = _mm256_setzero_si256();
    int kept = 0;
    for (int i = 0; i < count; i += 8) {
        unsigned mask = signs(_mm256_slli_epi32(load(flags, i), 31));
        if (i + 8 > count) mask &= (1U << (count - i)) - 1;
        store(rows, kept, _mm256_add_epi32(base, raised_places(mask)));
        base = _mm256_add_epi32(base, _mm256_set1_epi32(8));
        kept += __builtin_popcount(mask);
    }
    return kept;
}

ALWAYS_INLINE __m256i combine(__m256i a, __m256i b, bool sums) {
    return sums ? _mm256_add_epi32(a, b) : _mm256_max_epi32(a, b);
}

/* The sum or the greatest of each lane and those before it. None is negative. */
ALWAYS_INLINE __m256i running(__m256i block, bool sums) {
    block = combine(block, _mm256_slli_si256(block, 4), sums);
    block = combine(block, _mm256_slli_si256(block, 8), sums);
    return combine(block, _mm256_shuffle_epi32(_mm256_permute2x128_si256(block, block, 0x08), 0xFF), sums);
}

ALWAYS_INLINE __m256i last_lane(__m256i block) {
    return _mm256_permutevar8x32_epi32(block, _mm256_set1_epi32(7));
}

static int add_runs(Runs *runs, const int32_t *lengths, int row, int end) {
    const __m256i too_many = _mm256_set1_epi32(VECTOR_SIZE + 1);
    I32 count = runs->count, *parents = runs->parents, *starts = runs->starts;
    __m256i filled = _mm256_set1_epi32(starts[count]);
    for (;; row += 8) {
        __m256i sizes = _mm256_min_epu32(load(lengths, row), too_many), sums = running(sizes, true);
        __m256i ends = _mm256_add_epi32(filled, sums);
        unsigned fitting =
            signs(_mm256_and_si256(_mm256_cmpgt_epi32(too_many, ends), first_lanes(end - row)));
        unsigned mask = fitting & signs(_mm256_cmpgt_epi32(sizes, _mm256_setzero_si256()));
        __m256i chosen = raised_places(mask);
        store(parents, count, _mm256_add_epi32(chosen, _mm256_set1_epi32(row)));
        store(starts, count + 1, _mm256_permutevar8x32_epi32(ends, chosen));
        count += __builtin_popcount(mask);
        if (fitting != 0xFF) return runs->count = count, row + __builtin_popcount(fitting);
        filled = _mm256_add_epi32(filled, last_lane(sums));
    }
}

static void spread(int32_t *parents, int32_t *places, const Runs *runs) {
    __m256i before = _mm256_setzero_si256(), rows = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
    for (int i = 0, count = mark_runs(parents, runs); i < count; i += 8) {
        __m256i own = running(load(parents, i), false), marks = _mm256_max_epi32(own, before);
        store(parents, i, _mm256_srli_epi32(marks, START_BITS));
        store(places, i, _mm256_sub_epi32(rows, _mm256_and_si256(marks, _mm256_set1_epi32(START_MASK))));
        before = _mm256_max_epi32(before, last_lane(own));
        rows = _mm256_add_epi32(rows, _mm256_set1_epi32(8));
    }
    resume_first_run(places, runs);
}

/* Picks among the first 8 or 16 values. */
ALWAYS_INLINE __m256i pick(const I32 *values, __m256i places, int width) {
    __m256i low = _mm256_permutevar8x32_epi32(load(values, 0), places);
    if (width == 8) return low;
    __m256 high = _mm256_castsi256_ps(_mm256_permutevar8x32_epi32(load(values, 8), places));
    __m256 is_high = _mm256_castsi256_ps(_mm256_slli_epi32(places, 28));
    return _mm256_castps_si256(_mm256_blendv_ps(_mm256_castsi256_ps(low), high, is_high));
}

ALWAYS_INLINE void gather_from_few(void *restrict out, const I32 *restrict values, I32 limit, const I32 *rows,
                                   int count, int width) {
    for (int i = 0; i < count; i += 8) {
        __m256i wanted = load(rows, i);
        store(out, i, _mm256_and_si256(pick(values, wanted, width), is_below(wanted, limit)));
    }
}

/* For rows that creep upward, as those of an expansion or a mild filter do, so that eight of them tend to lie
 * within `width` of their first. */
ALWAYS_INLINE void gather_creeping(I32 *restrict out, const I32 *values, I32 limit, const I32 *rows,
                                   int count, int width) {
    int i = 0;
    for (; i + 8 <= count; i += 8) {
        __m256i places = _mm256_sub_epi32(load(rows, i), _mm256_set1_epi32(rows[i]));
        if (__builtin_expect((U32)rows[i] <= (U32)(limit - width) &&
                                 _mm256_testz_si256(places, _mm256_set1_epi32(-width)),
                             1))
            store(out, i, pick(values + rows[i], places, width));
        else
            gather_all(out + i, values, limit, rows + i, 8, sizeof(I32));
    }
    gather_all(out + i, values, limit, rows + i, count - i, sizeof(I32));
}

/* How far the rows climb, if they seem to; otherwise more than any count. */
ALWAYS_INLINE U32 climb_of(const I32 *rows, int count) {
    enum { FEWEST = 32 };
    bool climbs = count >= FEWEST && rows[0] < rows[count / 2] && rows[count / 2] < rows[count - 1];
    return climbs ? (U32)rows[count - 1] - (U32)rows[0] : UINT32_MAX;
}

static void gather32(void *out, const void *values, int32_t limit, const int32_t *rows, int count) {
    U32 climb = climb_of(rows, count);
    if (count < 4 || limit == 0)
        plain_gather32(out, values, limit, rows, count);
    else if (limit <= 8)
        gather_from_few(out, values, limit, rows, count, 8);
    else if (limit <= 16)
        gather_from_few(out, values, limit, rows, count, 16);
    else if (climb <= (U32)count * 2 / 3)
        gather_creeping(out, values, limit, rows, count, 8);
    else if (climb <= (U32)count * 3 / 2)
        gather_creeping(out, values, limit, rows, count, 16);
    else
        gather_all(out, values, limit, rows, count, sizeof(I32));
}

const KernelSet *kernels_avx2(void) {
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
