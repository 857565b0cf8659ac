/* Reading indexes. Nothing here writes, so any number of threads may share one. */
#include "storage/index.h"

#include <assert.h>
#include <math.h>
#include <string.h>

/* Equal doubles have equal bits here: there is one zero and one NaN. */
static uint64_t canonical_bits(double value) {
    uint64_t bits;
    value = isnan(value) ? NAN : value + 0.0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline uint64_t word_at(PhysicalType type, const void *values, int32_t row) {
    switch (type) {
    case PHYSICAL_I32: return ((const uint32_t *)values)[row];
    case PHYSICAL_I64: return ((const uint64_t *)values)[row];
    case PHYSICAL_F64: return canonical_bits(((const double *)values)[row]);
    default: return text_hash(((const Text *const *)values)[row]);
    }
}

uint64_t key_hash(const IndexData *index, Key key) {
    uint64_t hash = 0;
    for (int i = 0; i < index->column_count; i++)
        hash = hash_fold(hash, word_at(index->types[i], key_vector(key, i)->values, key.row));
    return hash_fold(hash, 0);
}

static inline bool keys_equal(const IndexData *index, Key a, Key b) {
    for (int i = 0; i < index->column_count; i++) {
        PhysicalType type = index->types[i];
        const void *x = key_vector(a, i)->values, *y = key_vector(b, i)->values;
        if (type == PHYSICAL_TEXT
                ? !text_equals(((const Text *const *)x)[a.row], ((const Text *const *)y)[b.row])
                : word_at(type, x, a.row) != word_at(type, y, b.row))
            return false;
    }
    return true;
}

static inline uint32_t probe(const IndexData *index, const Vector *columns, Key key, uint32_t slot) {
    for (;; slot = (slot + 1) & (index->size - 1)) {
        int32_t row = index_slot_row(index, slot);
        if (row == NO_ROW || keys_equal(index, key, key_of_row(index, columns, row))) return slot;
    }
}

uint32_t index_hashed_slot(const IndexData *index, const Vector *columns, Key key) {
    return probe(index, columns, key, (uint32_t)key_hash(index, key) & (index->size - 1));
}

static bool takes_offsets(const IndexData *index) {
    return index->is_direct && index->types[0] == PHYSICAL_I32;
}

/* A key out of reach gets slot `size`, which is always empty, so the caller needs no branch. */
static inline uint32_t offset_of(int32_t key, uint32_t base, uint32_t size) {
    uint32_t offset = (uint32_t)key - base;
    return offset < size ? offset : size;
}

static inline void find_by_offset(const IndexData *index, const int32_t *keys, int count, int32_t *rows) {
    const int32_t *slots = index->rows;
    uint32_t base = (uint32_t)index->base, size = index->size;
#pragma GCC unroll 4
    for (int i = 0; i < count; i++) rows[i] = slots[offset_of(keys[i], base, size)];
}

/* Tables that gained and lost the same entities hold them in the same order, so runs of keys are common. */
static bool find_run(const TableData *data, const IndexData *index, const int32_t *keys, int count,
                     int32_t *rows) {
    const int32_t *column = data->rows.columns[index->columns[0]].values;
    int32_t first = (int32_t)((uint32_t)keys[0] - index->sequence_offset);
    bool is_in_sequence = first >= index->sequence_start && first <= index->sequence_end - count;
    if (!is_in_sequence) find_by_offset(index, keys, 1, &first);
    if (first == NO_ROW || count > data->rows.count - first) return false;
    int32_t last = first + count - 1;
    if (keys[count - 1] !=
        (is_in_sequence ? (int32_t)((uint32_t)last + index->sequence_offset) : column[last]))
        return false;
    if (count > 2 && memcmp(column + first, keys, (size_t)count * sizeof *keys) != 0) return false;
    Quad run = (Quad){0, 1, 2, 3} + (uint32_t)first;
    for (int i = 0; i < count; i += 8, run += 8) {
        *(Quad *)(rows + i) = run;
        *(Quad *)(rows + i + 4) = run + 4;
    }
    return true;
}

/* Keys within the sequence need no memory. The few others are looked up. */
static void find_in_sequence(const IndexData *index, const int32_t *keys, int count, int32_t *rows) {
    enum { STRIDE = 8 };
    uint32_t start = (uint32_t)index->sequence_start, length = (uint32_t)index->sequence_end - start;
    uint32_t first_key = start + index->sequence_offset;
    bool is_whole = length == (uint32_t)index->key_count;
    for (int i = 0; i < count; i += STRIDE) {
        Quad low = *(const Quad *)(keys + i) - first_key, high = *(const Quad *)(keys + i + 4) - first_key;
        Quad low_misses = (Quad)(low >= length), high_misses = (Quad)(high >= length);
        if (!is_whole && quad_any(low_misses | high_misses)) {
            find_by_offset(index, keys + i, count - i < STRIDE ? count - i : STRIDE, rows + i);
            continue;
        }
        *(Quad *)(rows + i) = (low + start) | low_misses;
        *(Quad *)(rows + i + 4) = (high + start) | high_misses;
    }
}

static inline void hash_column(PhysicalType type, const void *values, int count, uint64_t *hashes) {
    for (int i = 0; i < count; i++) hashes[i] = hash_fold(hashes[i], word_at(type, values, i));
}

/* Hashes a column at a time, as key_hash does, and fetches all first slots before any is needed. */
static void find_slots(const IndexData *index, const Vector *columns, const Vector *keys, int count,
                       int32_t *slots) {
    if (index->is_direct || count == 1) {
        for (int i = 0; i < count; i++) slots[i] = (int32_t)index_slot(index, columns, (Key){keys, NULL, i});
        return;
    }
    uint64_t hashes[VECTOR_SIZE];
    memset(hashes, 0, (size_t)count * sizeof *hashes);
    for (int k = 0; k < index->column_count; k++) {
        if (index->types[k] == PHYSICAL_I32)
            hash_column(PHYSICAL_I32, keys[k].values, count, hashes);
        else
            hash_column(index->types[k], keys[k].values, count, hashes);
    }
    for (int i = 0; i < count; i++) slots[i] = (int32_t)(hash_fold(hashes[i], 0) & (index->size - 1));
    for (int i = 0; i < count; i++) {
        int32_t row = index_slot_row(index, (uint32_t)slots[i]);
        for (int k = 0; k < index->column_count; k++)
            __builtin_prefetch((char *)columns[index->columns[k]].values +
                               row * (ptrdiff_t)physical_width(index->types[k]));
    }
    for (int i = 0; i < count; i++)
        slots[i] = (int32_t)probe(index, columns, (Key){keys, NULL, i}, (uint32_t)slots[i]);
}

bool index_find(const TableData *data, int index_number, const Vector *keys, int count, int32_t *rows) {
    const IndexData *index = data->indexes[index_number];
    assert(index->is_unique && count <= VECTOR_SIZE);
    if (!takes_offsets(index)) {
        find_slots(index, data->rows.columns, keys, count, rows);
        for (int i = 0; i < count; i++) rows[i] = index->rows[rows[i]];
        return count == 1 && rows[0] != NO_ROW;
    }
    if (count == 1) {
        find_by_offset(index, keys->values, 1, rows);
        return rows[0] != NO_ROW;
    }
    bool has_nulls = data->rows.columns[index->columns[0]].nulls;
    if (count > 0 && !has_nulls && find_run(data, index, keys->values, count, rows)) return true;
    if (index->sequence_end - index->sequence_start >= index->key_count - index->key_count / 4)
        find_in_sequence(index, keys->values, count, rows);
    else
        find_by_offset(index, keys->values, count, rows);
    return false;
}

Matches index_ranges(const TableData *data, int index_number, const Vector *keys, int count, int32_t *starts,
                     int32_t *lengths) {
    const IndexData *index = data->indexes[index_number];
    assert(!index->is_unique && count <= VECTOR_SIZE);
    const Group *groups = index->groups;
    if (takes_offsets(index)) {
        const int32_t *values = keys->values, *pool = index->pool;
        uint32_t base = (uint32_t)index->base, size = index->size;
        for (int i = 0; i < count; i++) {
            Group group = groups[offset_of(values[i], base, size)];
            starts[i] = group.start;
            lengths[i] = group.length;
            __builtin_prefetch(pool + group.start, 0, 2); /* the caller is about to read the group */
        }
        return (Matches){index->pool, index->pool_end};
    }
    find_slots(index, data->rows.columns, keys, count, starts);
    for (int i = 0; i < count; i++) {
        Group group = groups[starts[i]];
        starts[i] = group.start;
        lengths[i] = group.length;
    }
    return (Matches){index->pool, index->pool_end};
}

int32_t index_key_count(const TableData *data, int index) { return data->indexes[index]->key_count; }
