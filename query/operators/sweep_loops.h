/* The bodies of sweeps.h, as plain loops for the compiler to vectorize. The includer names them SWEEPS. */
#pragma once

#include "query/operators/sweeps.h"

#define EXTENT_OF(name, Integer)                                                                             \
    static Extent name(const Integer *values, int32_t count) {                                               \
        Integer first = values[0], low = first, high = first, varying = 0;                                   \
        for (int32_t i = 0; i < count; i++) {                                                                \
            low = values[i] < low ? values[i] : low;                                                         \
            high = values[i] > high ? values[i] : high;                                                      \
            varying |= values[i] ^ first;                                                                    \
        }                                                                                                    \
        return (Extent){low, high, (uint64_t)(int64_t)varying};                                              \
    }
EXTENT_OF(extent32, int32_t)
EXTENT_OF(extent64, int64_t)

static Extent extent(const void *values, PhysicalType type, int32_t count) {
    return type == PHYSICAL_I32 ? extent32(values, count) : extent64(values, count);
}

static int64_t sum32(const int32_t *values, int count) {
    int64_t sum = 0;
    for (int i = 0; i < count; i++) sum += values[i];
    return sum;
}

/* The halves are summed apart, so that only the total can overflow. */
static bool sum64(const int64_t *values, int count, int64_t *sum) {
    uint64_t lows = 0, highs = 0;
    for (int i = 0; i < count; i++) {
        uint64_t raised = (uint64_t)values[i] ^ (uint64_t)INT64_MIN;
        lows += raised & UINT32_MAX;
        highs += raised >> 32;
    }
    __int128 total = ((__int128)highs << 32) + lows + (__int128)INT64_MIN * count + *sum;
    *sum = (int64_t)total;
    return total == *sum;
}

static void fill(void *values, PhysicalType type, int64_t word, int32_t count) {
    uint64_t pattern = type == PHYSICAL_I32 ? (uint32_t)word * 0x100000001U : (uint64_t)word;
    const uint64_t block[4] = {pattern, pattern, pattern, pattern};
    size_t size = (size_t)count * physical_width(type);
    for (size_t at = 0; at < size; at += sizeof block) memcpy((char *)values + at, block, sizeof block);
}

static void count_up(void *values, PhysicalType type, int64_t first, int32_t count) {
    if (type == PHYSICAL_I32)
        for (int32_t i = 0; i < count; i++) ((int32_t *)values)[i] = (int32_t)first + i;
    else
        for (int64_t i = 0; i < count; i++) ((int64_t *)values)[i] = first + i;
}

static void slots(int32_t *restrict out, const void *values, PhysicalType type, int64_t base, int32_t limit,
                  int32_t count) {
    if (type == PHYSICAL_I32) {
        for (int32_t i = 0; i < count; i++) {
            uint32_t slot = ((const uint32_t *)values)[i] - (uint32_t)base;
            out[i] = (int32_t)(slot < (uint32_t)limit ? slot : (uint32_t)limit);
        }
        return;
    }
    for (int32_t i = 0; i < count; i++) {
        uint64_t slot = ((const uint64_t *)values)[i] - (uint64_t)base;
        out[i] = (int32_t)(slot < (uint64_t)limit ? slot : (uint64_t)limit);
    }
}

SPECIALIZED bool locate_as(int32_t *restrict out, const void *values, PhysicalType type, int64_t base,
                           uint32_t limit, bool is_first, int count) {
    uint32_t farthest = 0;
    for (int i = 0; i < count; i++) {
        uint32_t offset = type == PHYSICAL_I32 ? ((const uint32_t *)values)[i] - (uint32_t)base : 0;
        if (type == PHYSICAL_I64) {
            uint64_t wide = ((const uint64_t *)values)[i] - (uint64_t)base;
            offset = (uint32_t)wide | -(uint32_t)((uint32_t)(wide >> 32) != 0);
        }
        offset = offset < limit ? offset : limit;
        farthest = offset > farthest ? offset : farthest;
        out[i] = (int32_t)(is_first ? offset : (uint32_t)out[i] * (limit + 1) + offset);
    }
    return farthest < limit;
}

static bool locate(int32_t *out, const void *values, PhysicalType type, int64_t base, int32_t limit,
                   bool is_first, int count) {
    return type == PHYSICAL_I32
               ? locate_as(out, values, PHYSICAL_I32, base, (uint32_t)limit, is_first, count)
               : locate_as(out, values, PHYSICAL_I64, base, (uint32_t)limit, is_first, count);
}

static void divert(int32_t *out, const int32_t *groups, const int32_t *flags, int32_t unwanted, int count) {
    for (int i = 0; i < count; i++) out[i] = groups[i] | -(flags[i] == unwanted);
}

SPECIALIZED uint32_t stir(uint32_t hash, uint32_t word) {
    word ^= hash * 0x85EBCA6BU ^ hash >> 15;
    return (word ^ word >> 16) * 0x9E3779B1U;
}

SPECIALIZED void hash_as(uint32_t *restrict hashes, Vector column, PhysicalType type, bool is_first,
                         int count) {
    enum { AHEAD = 64 };
    for (int i = 0; i < count; i++) {
        if (type == PHYSICAL_TEXT && i + AHEAD < count) __builtin_prefetch(text_at(column.values, i + AHEAD));
        uint64_t word = type == PHYSICAL_TEXT ? text_hash(text_at(column.values, i))
                                              : (uint64_t)ordinal_at(column.values, type, i);
        uint32_t half = (uint32_t)word; /* a text's hash has its halves mixed already */
        if (type != PHYSICAL_I32 && type != PHYSICAL_TEXT) half ^= stir(0, (uint32_t)(word >> 32));
        if (column.nulls) half = column.nulls[i] ? 0xC2B2AE35U : half;
        hashes[i] = stir(is_first ? 0 : hashes[i], half);
    }
}

static void hash(uint32_t *hashes, Vector column, PhysicalType type, bool is_first, int count) {
    if (type == PHYSICAL_I32 && is_first && !column.nulls)
        hash_as(hashes, (Vector){column.values, NULL}, PHYSICAL_I32, true, count);
    else if (type == PHYSICAL_I32)
        hash_as(hashes, column, PHYSICAL_I32, is_first, count);
    else if (type == PHYSICAL_I64)
        hash_as(hashes, column, PHYSICAL_I64, is_first, count);
    else if (type == PHYSICAL_TEXT)
        hash_as(hashes, column, PHYSICAL_TEXT, is_first, count);
    else
        hash_as(hashes, column, type, is_first, count);
}

SPECIALIZED void pack_as(uint64_t *restrict words, const void *values, PhysicalType type, Field field,
                         int shift, int32_t count) {
    uint64_t flip = field.is_reversed ? UINT64_MAX : 0, origin = (uint64_t)field.origin ^ flip;
    for (int32_t i = 0; i < count; i++) {
        uint64_t value =
            (uint64_t)(type == PHYSICAL_I32 ? ((const int32_t *)values)[i] : ((const int64_t *)values)[i]);
        words[i] |= ((value ^ flip) - origin) >> field.drop << shift;
    }
}

static void pack(uint64_t *words, const void *values, PhysicalType type, Field field, int shift,
                 int32_t count) {
    if (type == PHYSICAL_I32)
        pack_as(words, values, PHYSICAL_I32, field, shift, count);
    else
        pack_as(words, values, PHYSICAL_I64, field, shift, count);
}

static void unpack(int32_t *restrict rows, const uint64_t *words, uint64_t mask, int32_t count) {
    for (int32_t i = 0; i < count; i++) rows[i] = (int32_t)(words[i] & mask);
}

static bool ascends(const uint64_t *words, uint64_t mask, int32_t count) {
    enum { STRETCH = 64 };
    for (int32_t first = 1; first < count; first += STRETCH) {
        int32_t end = count - first < STRETCH ? count : first + STRETCH;
        uint64_t steps = 0;
        for (int32_t i = first; i < end; i++) steps |= (words[i] & mask) - (words[i - 1] & mask);
        if (steps >> 63) return false;
    }
    return true;
}

const Sweeps SWEEPS = {extent, sum32,  sum64, fill, count_up, slots,
                       locate, divert, hash,  pack, unpack,   ascends};
