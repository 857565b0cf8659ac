/* The operators' loops that gain from SIMD. Each exists in a portable and an AVX2 build. */
#pragma once

#include "query/operators/support.h"

typedef struct Extent {
    int64_t low, high;
    uint64_t varying; /* the bits in which any two values differ */
} Extent;

/* How a sort key becomes a field of a word: ((value - origin) >> drop), or (origin - value) if reversed. */
typedef struct Field {
    int64_t origin;
    int drop, width;
    bool is_reversed;
} Field;

/* Physical types are PHYSICAL_I32 or PHYSICAL_I64, unless said otherwise. */
typedef struct Sweeps {
    /* Of at least one value. */
    Extent (*extent)(const void *values, PhysicalType type, int32_t count);
    int64_t (*sum32)(const int32_t *values, int count);
    /* Adds to `*sum`. False on overflow. */
    bool (*sum64)(const int64_t *values, int count, int64_t *sum);
    /* Any physical type. It may write into the padding. */
    void (*fill)(void *values, PhysicalType type, int64_t word, int32_t count);
    void (*count_up)(void *values, PhysicalType type, int64_t first, int32_t count);
    /* slots[i] = values[i] - base, or `limit` if that is not from 0 to `limit`. */
    void (*slots)(int32_t *slots, const void *values, PhysicalType type, int64_t base, int32_t limit,
                  int32_t count);
    /* Like `slots`, but adds to each slot its old value times `limit` + 1, unless `is_first`. False if any
     * value was out of range. */
    bool (*locate)(int32_t *slots, const void *values, PhysicalType type, int64_t base, int32_t limit,
                   bool is_first, int count);
    /* out[i] = groups[i], or -1 where flags[i] is `unwanted`. */
    void (*divert)(int32_t *out, const int32_t *groups, const int32_t *flags, int32_t unwanted, int count);
    /* Folds a column of any physical type into the hashes. The hash of one PHYSICAL_I32 without NULLs is one
     * to one.
     */
    void (*hash)(uint32_t *hashes, Vector column, PhysicalType type, bool is_first, int count);
    /* Adds the field to each word, `shift` bits up. */
    void (*pack)(uint64_t *words, const void *values, PhysicalType type, Field field, int shift,
                 int32_t count);
    /* rows[i] = words[i] & mask */
    void (*unpack)(int32_t *rows, const uint64_t *words, uint64_t mask, int32_t count);
    /* Whether the words ascend, under a mask that leaves out the top bit. */
    bool (*ascends)(const uint64_t *words, uint64_t mask, int32_t count);
} Sweeps;

extern const Sweeps sweeps_portable, sweeps_avx2;

/* A few rows are done sooner without the set-up of wide loops. */
static inline const Sweeps *sweeps_for(bool use_simd, int32_t count) {
#ifdef __x86_64__
    if (use_simd && count >= 16) return &sweeps_avx2;
#else
    (void)use_simd, (void)count;
#endif
    return &sweeps_portable;
}
