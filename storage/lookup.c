/* Reading indexes. Nothing here writes, so any number of threads may share one. */
#include "storage/index.h"

#include <math.h>
#include <string.h>

typedef uint32_t Quad __attribute__((vector_size(16), aligned(4), may_alias));

/* Equal doubles have equal bits here: there is one zero and one NaN. */
static uint64_t canonical_bits(double value) {
    uint64_t bits;
    value = isnan(value) ? NAN : value + 0.0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline uint64_t word_at(Lane lane, const void *values, int32_t row) {
    switch (lane) {
    case LANE_I32: return ((const uint32_t *)values)[row];
    case LANE_I64: return ((const uint64_t *)values)[row];
    case LANE_F64: return canonical_bits(((const double *)values)[row]);
    default: return text_hash(((const Text *const *)values)[row]);
    }
}

uint64_t key_hash(const IndexData *index, Key key) {
    uint64_t hash = 0;
    for (int i = 0; i < index->column_count; i++)
        hash = hash_fold(hash, word_at(index->lanes[i], key_vector(key, i)->values, key.row));
    return hash_fold(hash, 0);
}

bool keys_equal(const IndexData *index, Key a, Key b) {
    for (int i = 0; i < index->column_count; i++) {
        Lane lane = index->lanes[i];
        const void *x = key_vector(a, i)->values, *y = key_vector(b, i)->values;
        if (lane == LANE_TEXT
                ? text_compare(((const Text *const *)x)[a.row], ((const Text *const *)y)[b.row]) != 0
                : word_at(lane, x, a.row) != word_at(lane, y, b.row))
            return false;
    }
    return true;
}

uint32_t index_hashed_slot(const IndexData *index, const Vector *columns, Key key) {
    uint32_t mask = index->size - 1;
    for (uint32_t slot = (uint32_t)key_hash(index, key) & mask;; slot = (slot + 1) & mask) {
        int32_t row = index_slot_row(index, slot);
        if (row == NO_ROW || keys_equal(index, key, key_of_row(index, columns, row))) return slot;
    }
}

static bool takes_offsets(const IndexData *index) { return index->is_direct && index->lanes[0] == LANE_I32; }

static inline uint32_t offset_of(int32_t key, uint32_t base, uint32_t size) {
    uint32_t offset = (uint32_t)key - base;
    return offset < size ? offset : size;
}

/* Tables that gained and lost the same entities hold them in the same order, so runs of keys are common. */
static bool find_run(const TableData *data, const IndexData *index, const int32_t *keys, int count,
                     int32_t *rows) {
    const int32_t *column = data->rows.columns[index->columns[0]].values;
    int32_t first = index->rows[offset_of(keys[0], (uint32_t)index->base, index->size)];
    if (first == NO_ROW || count > data->rows.count - first || column[first + count - 1] != keys[count - 1])
        return false;
    if (count > 2 && memcmp(column + first, keys, (size_t)count * sizeof *keys) != 0) return false;
    Quad run = (Quad){0, 1, 2, 3} + (uint32_t)first;
    for (int i = 0; i < count; i += 8, run += 8) {
        *(Quad *)(rows + i) = run;
        *(Quad *)(rows + i + 4) = run + 4;
    }
    return true;
}

static void find_in_sequence(uint32_t first_key, uint32_t row_count, const int32_t *keys, int count,
                             int32_t *rows) {
    for (int i = 0; i < count; i += 4) {
        Quad offsets = *(const Quad *)(keys + i) - first_key;
        *(Quad *)(rows + i) = offsets | (Quad)(offsets >= row_count);
    }
}

static void find_by_offset(const IndexData *index, const int32_t *keys, int count, int32_t *rows) {
    const int32_t *slots = index->rows;
    uint32_t base = (uint32_t)index->base, size = index->size;
#pragma GCC unroll 4
    for (int i = 0; i < count; i++) rows[i] = slots[offset_of(keys[i], base, size)];
}

bool index_find(const TableData *data, int index_number, const Vector *keys, int count, int32_t *rows) {
    const IndexData *index = data->indexes[index_number];
    if (!takes_offsets(index)) {
        for (int i = 0; i < count; i++)
            rows[i] = index->rows[index_slot(index, data->rows.columns, (Key){keys, NULL, i})];
        return count == 1 && rows[0] != NO_ROW;
    }
    bool has_nulls = data->rows.columns[index->columns[0]].nulls;
    if (count > 0 && !has_nulls && find_run(data, index, keys->values, count, rows)) return true;
    if (index->is_sequence)
        find_in_sequence((uint32_t)index->first_key, (uint32_t)data->rows.count, keys->values, count, rows);
    else
        find_by_offset(index, keys->values, count, rows);
    return false;
}

const int32_t *index_ranges(const TableData *data, int index_number, const Vector *keys, int count,
                            int32_t *starts, int32_t *lengths) {
    const IndexData *index = data->indexes[index_number];
    const Group *groups = index->groups;
    if (takes_offsets(index)) {
        const int32_t *values = keys->values;
        uint32_t base = (uint32_t)index->base, size = index->size;
        for (int i = 0; i < count; i++) {
            Group group = groups[offset_of(values[i], base, size)];
            starts[i] = group.start;
            lengths[i] = group.length;
        }
        return index->pool;
    }
    for (int i = 0; i < count; i++) {
        Group group = groups[index_slot(index, data->rows.columns, (Key){keys, NULL, i})];
        starts[i] = group.start;
        lengths[i] = group.length;
    }
    return index->pool;
}

int32_t index_key_count(const TableData *data, int index) { return data->indexes[index]->key_count; }
