/* Gives each key a slot, by subtraction if the keys are close integers and by hashing if not.
 *
 * After the keys' slots comes one that stays empty, for keys that are missing. Rows with a NULL key go to
 * slot -1. What a kind of look-up needs is laid out when it is first asked for. */
#include "query/operators/grouper.h"
#include "query/operators/sweeps.h"
#include "storage/array.h"

enum { SLOTS_PER_ROW = 16, SPARE_SLOTS = 256, MOST_SPARE_SLOTS = 1 << 17, MOST_SLOTS = 1 << 30 };

struct JoinTable {
    Memory *memory;
    const int *keys;
    int key_count;
    Shape *shapes;
    Vector *vectors;
    Grouper grouper;
    bool is_direct, has_firsts, has_lists, use_simd;
    bool is_one_to_one; /* each slot has one row, so that its list starts at its own number */
    int64_t base;
    int32_t slot_count, row_count, lookups;
    Scratch row_slots, firsts, offsets, lists;
};

JoinTable *join_table_new(Memory *memory, const Shape *shapes, const int *keys, int key_count) {
    JoinTable *table =
        memory_zeroed(memory, sizeof *table + (sizeof(Vector) + sizeof(Shape)) * (size_t)key_count);
    if (!table) return NULL;
    *table =
        (JoinTable){.memory = memory, .keys = keys, .key_count = key_count, .vectors = (Vector *)(table + 1)};
    table->shapes = (Shape *)(table->vectors + key_count);
    for (int i = 0; i < key_count; i++) table->shapes[i].type = shapes[keys[i]].type;
    if (grouper_init(&table->grouper, memory, table->shapes, key_count)) return table;
    join_table_free(table);
    return NULL;
}

void join_table_free(JoinTable *table) {
    if (!table) return;
    grouper_fini(&table->grouper, table->memory);
    void *blocks[] = {table->row_slots.data, table->firsts.data, table->offsets.data, table->lists.data};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) memory_free(table->memory, blocks[i]);
    memory_free(table->memory, table);
}

void join_table_expect(JoinTable *table, int32_t lookups) {
    table->lookups = lookups < MOST_SPARE_SLOTS ? lookups : MOST_SPARE_SLOTS;
}

static bool place_directly(JoinTable *table, const Rows *rows, const Sweeps *sweeps) {
    if (table->key_count != 1 || !physical_is_integer(table->shapes[0].type) || rows->count == 0)
        return false;
    const void *values = rows->columns[table->keys[0]].values;
    Extent extent = sweeps->extent(values, table->shapes[0].type, rows->count);
    uint64_t span = (uint64_t)extent.high - (uint64_t)extent.low;
    if (span > (uint64_t)rows->count * SLOTS_PER_ROW + SPARE_SLOTS + (uint64_t)table->lookups ||
        span > MOST_SLOTS)
        return false;
    table->base = extent.low;
    table->slot_count = (int32_t)span + 1;
    sweeps->slots(table->row_slots.data, values, table->shapes[0].type, table->base, table->slot_count,
                  rows->count);
    return true;
}

static bool place_by_hash(JoinTable *table, const Rows *rows, const OperatorContext *context) {
    grouper_clear(&table->grouper);
    for (int32_t first = 0; first < rows->count; first += VECTOR_SIZE) {
        for (int i = 0; i < table->key_count; i++)
            table->vectors[i] = vector_from(rows->columns[table->keys[i]], table->shapes[i].type, first);
        if (!operator_may_go_on(context) ||
            !grouper_add(&table->grouper, table->vectors, vector_length(first, rows->count),
                         (int32_t *)table->row_slots.data + first, context))
            return false;
    }
    table->slot_count = table->grouper.keys.rows.count;
    return true;
}

bool join_table_build(JoinTable *table, const Rows *rows, const OperatorContext *context) {
    const Sweeps *sweeps = sweeps_for(context->use_simd, rows->count);
    table->use_simd = context->use_simd;
    table->has_firsts = table->has_lists = false;
    table->row_count = rows->count;
    if (!scratch_reserve(&table->row_slots, rows->count, sizeof(int32_t), context)) return false;
    table->is_direct = place_directly(table, rows, sweeps);
    if (!table->is_direct && !place_by_hash(table, rows, context)) return false;
    for (int i = 0; i < table->key_count; i++) {
        const int32_t *nulls = rows->columns[table->keys[i]].nulls;
        if (nulls) sweeps->divert(table->row_slots.data, table->row_slots.data, nulls, 1, rows->count);
    }
    return scratch_reserve(&table->firsts, table->slot_count + 2, sizeof(int32_t), context) &&
           scratch_reserve(&table->offsets, table->slot_count + 3, sizeof(int32_t), context) &&
           scratch_reserve(&table->lists, rows->count, sizeof(int32_t), context);
}

static void find_slots(const JoinTable *table, const Vector *keys, int count, int32_t *slots) {
    if (table->is_direct)
        sweeps_for(table->use_simd, count)
            ->slots(slots, keys[0].values, table->shapes[0].type, table->base, table->slot_count, count);
    else
        grouper_find(&table->grouper, keys, count, slots);
}

void join_table_find(JoinTable *table, const Vector *keys, int count, int32_t *rows) {
    int32_t *firsts = (int32_t *)table->firsts.data + 1;
    if (!table->has_firsts) {
        const int32_t *slots = table->row_slots.data;
        memset(firsts, -1, ((size_t)table->slot_count + 1) * sizeof *firsts);
        for (int32_t row = table->row_count - 1; row >= 0; row--) firsts[slots[row]] = row;
        table->has_firsts = true;
    }
    find_slots(table, keys, count, rows);
    for (int i = 0; i < count; i++) rows[i] = firsts[rows[i]];
}

static void list_rows(JoinTable *table, int32_t *offsets) {
    const int32_t *slots = table->row_slots.data;
    int32_t *lists = table->lists.data, row_count = table->row_count, end = table->slot_count + 2;
    memset(offsets - 1, 0, ((size_t)end + 1) * sizeof *offsets);
    for (int32_t row = 0; row < row_count; row++) offsets[slots[row]]++;
    table->is_one_to_one = row_count == table->slot_count;
    for (int32_t slot = 0; table->is_one_to_one && slot < row_count; slot++)
        table->is_one_to_one = offsets[slot] == 1;
    for (int32_t slot = -1, total = 0; slot < end; slot++) offsets[slot] = total += offsets[slot];
    for (int32_t row = row_count - 1; row >= 0; row--) lists[--offsets[slots[row]]] = row;
    assert(offsets[table->slot_count] == row_count); /* the slot of missing keys has no rows */
    table->has_lists = true;
}

Matches join_table_ranges(JoinTable *table, const Vector *keys, int count, int32_t *starts,
                          int32_t *lengths) {
    int32_t *offsets = (int32_t *)table->offsets.data + 1;
    if (!table->has_lists) list_rows(table, offsets);
    find_slots(table, keys, count, starts);
    if (table->is_one_to_one) {
        for (int i = 0; i < count; i += 4)
            *(Quad *)(lengths + i) = -(Quad)(*(Quad *)(starts + i) != (uint32_t)table->slot_count);
        return (Matches){table->lists.data, table->row_count};
    }
    for (int i = 0; i < count; i++) {
        int32_t start = offsets[starts[i]];
        lengths[i] = offsets[starts[i] + 1] - start;
        starts[i] = start;
    }
    return (Matches){table->lists.data, table->row_count};
}
