/* The kernels as plain loops. Each build includes this once, and the compiler vectorizes it for that build.
 */
#pragma once

#include "query/kernels/kernels.h"

#include <math.h>
#include <string.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))

typedef int32_t I32;
typedef uint32_t U32;
typedef int64_t I64;
typedef uint64_t U64;
typedef double F64;
typedef const Text *TEXT;

#ifndef BLOCK_SIZE
#define BLOCK_SIZE 32 /* bytes in one SIMD register */
#endif

enum { EXACT, PADDED };

ALWAYS_INLINE bool fits32(I64 value) { return (U32)(((U64)value + 0x80000000U) >> 32) == 0; }
ALWAYS_INLINE bool float_fits64(F64 value) { return value >= -0x1p63 && value < 0x1p63; }

ALWAYS_INLINE bool product_overflows(I64 a, I64 b) {
    I64 product;
    return __builtin_mul_overflow(a, b, &product);
}

ALWAYS_INLINE int float_fault(F64 result, F64 a, F64 b) {
    return isinf(result) && !isinf(a) && !isinf(b) ? FAULT_FLOAT : 0;
}

/* Below 2^51 a division of doubles truncates to the exact quotient, and is much the faster. */
ALWAYS_INLINE I64 quotient64(I64 a, I64 b) {
    if (b == 0 || b == -1) return (I64)(0U - (U64)a);
    const U64 half = (U64)1 << 51;
    return (((U64)a + half) | ((U64)b + half)) >> 52 ? a / b : (I64)((F64)a / (F64)b);
}

/* Saturates instead of wrapping. */
ALWAYS_INLINE U64 series_length(I64 start, I64 stop, I64 step) {
    if (step == 0 || (step > 0 ? stop < start : stop > start)) return 0;
    U64 distance = step > 0 ? (U64)stop - (U64)start : (U64)start - (U64)stop;
    U64 steps = step == 1 ? distance : distance / (step > 0 ? (U64)step : 0U - (U64)step);
    return steps == UINT64_MAX ? steps : steps + 1;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define LOOP(id, arity, padding, Out, A, B, C, value, fault)                                                 \
    ALWAYS_INLINE int loop_##id(Out *restrict out, const A *restrict as, const B *restrict bs,               \
                                const C *restrict cs, int count, int scalars) {                              \
        const bool is_narrow = (sizeof(Out) | sizeof(A) | sizeof(B) | sizeof(C)) == 4;                       \
        const int spare = (padding) == EXACT ? 0 : is_narrow ? BLOCK_SIZE / 4 - 1 : 7;                       \
        int end = scalars == SCALAR_ALL ? 1 : (count + spare) & ~spare;                                      \
        int faults = 0;                                                                                      \
        for (int i = 0; i < end; i++) {                                                                      \
            __attribute__((unused)) A a = as[scalars & SCALAR_A ? 0 : i];                                    \
            __attribute__((unused)) B b = (arity) < 2 ? (B)0 : bs[scalars & SCALAR_B ? 0 : i];               \
            __attribute__((unused)) C c = (arity) < 3 ? (C)0 : cs[scalars & SCALAR_C ? 0 : i];               \
            out[i] = value;                                                                                  \
            faults |= (fault) & (scalars == SCALAR_ALL ? -1 : -(i < count));                                 \
        }                                                                                                    \
        return faults;                                                                                       \
    }                                                                                                        \
    VARIANTS_##arity(INSTANCE, id)
// NOLINTEND(bugprone-macro-parentheses)

#define INSTANCE(id, scalars)                                                                                \
    static int id##_##scalars(void *out, const void *a, const void *b, const void *c, int count) {           \
        return loop_##id(out, a, b, c, count, scalars);                                                      \
    }
/* The masks of scalar operands for each arity. They are numbers here, since they become parts of names. */
#define VARIANTS_1(X, id) X(id, 0) X(id, 7)
#define VARIANTS_2(X, id) VARIANTS_1(X, id) X(id, 1) X(id, 2)
#define VARIANTS_3(X, id) VARIANTS_1(X, id) X(id, 2) X(id, 4) X(id, 6)
#define ENTRY(id, scalars) [KERNEL_##id][scalars] = id##_##scalars,
#define ENTRIES(id, arity, ...) VARIANTS_##arity(ENTRY, id)

FORMULAS(LOOP)

static const Kernel plain_kernels[KERNEL_COUNT][SCALAR_MASK_COUNT] = {FORMULAS(ENTRIES)};

/* Runs are written 64 bytes at a time; each one overwrites what the one before spilled. */
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define RUN_LOOPS(bits, Item)                                                                                \
    typedef Item Block##bits __attribute__((vector_size(BLOCK_SIZE), aligned(4), may_alias));                \
    ALWAYS_INLINE void write_run##bits(Item *at, const Item *end, Item first, Item slope) {                  \
        static const Item counting[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};               \
        const Item width = BLOCK_SIZE / sizeof(Item);                                                        \
        Block##bits block = first + *(const Block##bits *)counting * slope;                                  \
        do {                                                                                                 \
            for (int i = 0; i < 64 / BLOCK_SIZE; i++, at += width, block += width * slope)                   \
                *(Block##bits *)at = block;                                                                  \
        } while (at < end);                                                                                  \
    }                                                                                                        \
    static void broadcast##bits(void *out, const void *value, int count) {                                   \
        write_run##bits(out, (Item *)out + count, *(const Item *)value, 0);                                  \
    }                                                                                                        \
    static void fill##bits(void *out, const void *values, const Runs *runs) {                                \
        const int32_t *starts = runs->starts, *parents = runs->parents;                                      \
        for (int i = 0, count = runs->count; i < count; i++)                                                 \
            write_run##bits((Item *)out + starts[i], (Item *)out + starts[i + 1],                            \
                            ((const Item *)values)[parents[i]], 0);                                          \
    }                                                                                                        \
    ALWAYS_INLINE void ramp_loop##bits(Item *out, const Item *bases, const Item *slopes, int scalars,        \
                                       const Runs *runs) {                                                   \
        const int32_t *starts = runs->starts, *parents = runs->parents;                                      \
        Item skipped = (Item)runs->skipped, only_slope = slopes[0];                                          \
        for (int i = 0, count = runs->count; i < count; i++, skipped = 0) {                                  \
            Item slope = scalars & SCALAR_B ? only_slope : slopes[parents[i]];                               \
            write_run##bits(out + starts[i], out + starts[i + 1],                                            \
                            bases[scalars & SCALAR_A ? 0 : parents[i]] + skipped * slope, slope);            \
        }                                                                                                    \
    }                                                                                                        \
    static void ramp##bits(void *out, const void *bases, const void *slopes, int scalars,                    \
                           const Runs *runs) {                                                               \
        if (scalars & SCALAR_B)                                                                              \
            ramp_loop##bits(out, bases, slopes, scalars | SCALAR_B, runs);                                   \
        else                                                                                                 \
            ramp_loop##bits(out, bases, slopes, scalars &SCALAR_A, runs);                                    \
    }                                                                                                        \
    static void plain_gather##bits(void *out, const void *values, int32_t limit, const int32_t *rows,        \
                                   int count) {                                                              \
        for (int i = 0; i < count; i++)                                                                      \
            ((Item *)out)[i] = (U32)rows[i] < (U32)limit ? ((const Item *)values)[rows[i]] : 0;              \
    }
// NOLINTEND(bugprone-macro-parentheses)

RUN_LOOPS(32, U32)
RUN_LOOPS(64, U64)
