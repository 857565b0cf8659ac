/* A row first takes the group that has its hash, with no look at the keys. The keys are then compared a
 * column at a time. The rare row whose key differs from its group's, an impostor, is looked up again by
 * itself. */
#include "query/operators/grouper.h"

#include "query/operators/sweeps.h"

typedef struct Slot {
    uint32_t hash;
    int32_t group; /* -1 if the slot is empty */
} Slot;

enum { FEWEST_BITS = 3, CACHED_BITS = 15, SPARSE_BITS = 13 };

bool grouper_init(Grouper *grouper, Memory *memory, const Shape *shapes, int key_count) {
    *grouper =
        (Grouper){.is_hash_unique = key_count == 1 && shapes[0].type == PHYSICAL_I32 && !shapes[0].nullable};
    grouper->may_use_grid = key_grid_suits(shapes, key_count);
    return buffer_init(&grouper->keys, memory, shapes, key_count);
}

void grouper_fini(Grouper *grouper, Memory *memory) {
    buffer_fini(&grouper->keys, memory);
    key_grid_fini(&grouper->grid, memory);
    memory_free(memory, grouper->slots.data);
    memory_free(memory, grouper->spare.data);
}

/* Small tables are kept emptier, since a collision costs them more than a cache miss. */
static int bits_for(int64_t group_count) {
    int bits = bit_width((uint64_t)group_count * 2 - 1);
    return bits < FEWEST_BITS ? FEWEST_BITS : bits < SPARSE_BITS ? bits + 1 : bits;
}

/* Grows the hash table for `count` more groups. If the last run had more, it grows towards that size at once.
 */
static bool make_room(Grouper *grouper, int count, const OperatorContext *context) {
    int64_t most = (int64_t)grouper->keys.rows.count + count;
    int bits = bits_for(most);
    if (grouper->last_count > most)
        bits = bits_for(grouper->last_count < 32 * most ? grouper->last_count + count : 32 * most);
    if (bits > 32) return error_out_of_memory(context->error);
    size_t size = (size_t)1 << bits, old_size = grouper->bits ? (size_t)1 << grouper->bits : 0;
    Scratch *target = old_size ? &grouper->spare : &grouper->slots;
    if (!scratch_reserve(target, (int64_t)size, sizeof(Slot), context)) return false;
    Slot *slots = memset(target->data, -1, size * sizeof(Slot));
    const Slot *old = grouper->slots.data;
    for (size_t i = 0; i < old_size; i++) {
        if (old[i].group < 0) continue;
        size_t at = old[i].hash >> (32 - bits);
        while (slots[at].group >= 0) at = (at + 1) & (size - 1);
        slots[at] = old[i];
    }
    Scratch filled = *target;
    *target = grouper->slots;
    grouper->slots = filled;
    grouper->bits = bits;
    return true;
}

static Vector key_of(const Grouper *grouper, const Vector *keys, int column) {
    return (Vector){keys[column].values, grouper->keys.shapes[column].nullable ? keys[column].nulls : NULL};
}

static void hash_keys(const Grouper *grouper, const Vector *keys, int count, uint32_t *hashes) {
    const Sweeps *sweeps = sweeps_for(grouper->use_simd, count);
    if (grouper->keys.column_count == 0) memset(hashes, 0, (size_t)count * sizeof *hashes);
    for (int i = 0; i < grouper->keys.column_count; i++)
        sweeps->hash(hashes, key_of(grouper, keys, i), grouper->keys.shapes[i].type, i == 0, count);
    if (grouper->bits <= CACHED_BITS) return;
    const Slot *slots = grouper->slots.data;
    for (int i = 0; i < count; i++) __builtin_prefetch(&slots[hashes[i] >> (32 - grouper->bits)], 0, 2);
}

SPECIALIZED bool mark_differing(PhysicalType type, Vector key, Vector stored, const int32_t *groups,
                                int count, int32_t missing, bool *marks) {
    enum { AHEAD = 16 };
    bool any = false;
    for (int i = 0; i < count; i++) {
        if (type == PHYSICAL_TEXT && i + AHEAD < count && groups[i + AHEAD] != missing)
            __builtin_prefetch(text_at(stored.values, groups[i + AHEAD]));
        if (type == PHYSICAL_TEXT && groups[i] == missing) continue;
        bool differs = vectors_differ(type, key, i, stored, groups[i]) & (groups[i] != missing);
        marks[i] |= differs;
        any |= differs;
    }
    return any;
}

/* Marks the rows whose keys are not those of their groups, and tells whether there are any. */
static bool mark_impostors(const Grouper *grouper, const Vector *keys, const int32_t *groups, int count,
                           bool *marks) {
    if (grouper->is_hash_unique) return false;
    int32_t missing = grouper->keys.rows.count;
    bool any = false;
    memset(marks, 0, (size_t)count);
    for (int i = 0; i < grouper->keys.column_count; i++) {
        Vector key = key_of(grouper, keys, i), stored = grouper->keys.rows.columns[i];
        Vector bare_key = {key.values, NULL}, bare_stored = {stored.values, NULL};
        PhysicalType type = grouper->keys.shapes[i].type;
        if (!stored.nulls && type == PHYSICAL_TEXT)
            any |= mark_differing(PHYSICAL_TEXT, bare_key, bare_stored, groups, count, missing, marks);
        else if (stored.nulls || !physical_is_integer(type))
            any |= mark_differing(type, key, stored, groups, count, missing, marks);
        else if (type == PHYSICAL_I32)
            any |= mark_differing(PHYSICAL_I32, bare_key, bare_stored, groups, count, missing, marks);
        else
            any |= mark_differing(PHYSICAL_I64, bare_key, bare_stored, groups, count, missing, marks);
    }
    return any;
}

static bool is_member(const Grouper *grouper, const Vector *keys, int row, int32_t group) {
    for (int i = 0; i < grouper->keys.column_count; i++)
        if (vectors_differ(grouper->keys.shapes[i].type, key_of(grouper, keys, i), row,
                           grouper->keys.rows.columns[i], group))
            return false;
    return true;
}

/* The slot that holds the row's key, or the empty one where it belongs. */
static Slot *find_exactly(const Grouper *grouper, const Vector *keys, int row, uint32_t hash) {
    Slot *slots = grouper->slots.data;
    size_t mask = ((size_t)1 << grouper->bits) - 1, at = hash >> (32 - grouper->bits);
    while (slots[at].group >= 0 &&
           (slots[at].hash != hash || !is_member(grouper, keys, row, slots[at].group)))
        at = (at + 1) & mask;
    return &slots[at];
}

SPECIALIZED Slot *find_hash(Slot *slots, int bits, uint32_t hash) {
    size_t mask = ((size_t)1 << bits) - 1, at = hash >> (32 - bits);
    while (slots[at].hash != hash && slots[at].group >= 0) at = (at + 1) & mask;
    return &slots[at];
}

/* Enters the groups that a grid held into the empty hash table. */
static void hash_groups(Grouper *grouper) {
    Slot *slots = grouper->slots.data;
    size_t mask = ((size_t)1 << grouper->bits) - 1;
    for (int32_t first = 0, total = grouper->keys.rows.count; first < total; first += VECTOR_SIZE) {
        Vector keys[GRID_MOST_KEYS];
        uint32_t hashes[VECTOR_SIZE];
        int count = vector_length(first, total);
        buffer_slice(&grouper->keys, first, keys);
        hash_keys(grouper, keys, count, hashes);
        for (int i = 0; i < count; i++) {
            size_t at = hashes[i] >> (32 - grouper->bits);
            while (slots[at].group >= 0) at = (at + 1) & mask;
            slots[at] = (Slot){hashes[i], first + i};
        }
    }
}

/* Called when the grid or the hash table is too small for these keys. Either may take over. */
static bool rearrange(Grouper *grouper, const Vector *keys, int count, const OperatorContext *context) {
    int64_t most = (int64_t)grouper->keys.rows.count + count;
    bool used_grid = grouper->uses_grid;
    if (used_grid) key_grid_clear(&grouper->grid, grouper->keys.rows.count);
    grouper->uses_grid = false;
    if (grouper->may_use_grid &&
        key_grid_plan(&grouper->grid, &grouper->keys, keys, count,
                      most > grouper->last_count ? most : grouper->last_count, context)) {
        grouper->bits = 0;
        grouper->uses_grid = key_grid_fill(&grouper->grid, &grouper->keys, context);
        return grouper->uses_grid;
    }
    if (!make_room(grouper, count, context)) return false;
    if (used_grid) hash_groups(grouper);
    return true;
}

static bool add_by_hash(Grouper *grouper, const Vector *keys, int count, int32_t *groups,
                        const OperatorContext *context) {
    uint32_t hashes[VECTOR_SIZE];
    int32_t founders[VECTOR_SIZE], known = grouper->keys.rows.count, founded = 0;
    assert((int64_t)known + count <= (int64_t)1 << (grouper->bits - 1)); /* so probing ends */
    hash_keys(grouper, keys, count, hashes);
    Slot *slots = grouper->slots.data;
    for (int i = 0, bits = grouper->bits; i < count; i++) {
        Slot *slot = find_hash(slots, bits, hashes[i]);
        if (slot->group < 0) {
            *slot = (Slot){hashes[i], known + founded};
            founders[founded++] = i;
        }
        groups[i] = slot->group;
    }
    if (founded && !buffer_append_rows(&grouper->keys, keys, founders, founded, context)) return false;
    bool is_impostor[VECTOR_SIZE];
    if (founded == count || !mark_impostors(grouper, keys, groups, count, is_impostor)) return true;
    for (int32_t i = 0; i < count; i++) {
        if (!is_impostor[i]) continue;
        Slot *slot = find_exactly(grouper, keys, i, hashes[i]);
        if (slot->group < 0) {
            *slot = (Slot){hashes[i], grouper->keys.rows.count};
            if (!buffer_append_rows(&grouper->keys, keys, &i, 1, context)) return false;
        }
        groups[i] = slot->group;
    }
    return true;
}

/* For texts so long that hashing a whole vector of them would delay an interrupt. */
static bool add_row_by_row(Grouper *grouper, const Vector *keys, int count, int32_t *groups,
                           const OperatorContext *context) {
    Vector *row = memory_alloc(context->memory, sizeof *row * (size_t)grouper->keys.column_count);
    bool ok = row || error_out_of_memory(context->error);
    for (int at = 0; ok && at < count; at++) {
        for (int i = 0; i < grouper->keys.column_count; i++)
            row[i] = vector_from(keys[i], grouper->keys.shapes[i].type, at);
        ok = operator_may_go_on(context) && grouper_add(grouper, row, 1, groups + at, context);
    }
    memory_free(context->memory, row);
    return ok;
}

bool grouper_add(Grouper *grouper, const Vector *keys, int count, int32_t *groups,
                 const OperatorContext *context) {
    assert(count <= VECTOR_SIZE);
    if (count == 0) return true;
    for (int i = 0; i < grouper->keys.column_count; i++)
        if (grouper->keys.shapes[i].type == PHYSICAL_TEXT && has_long_texts(keys[i].values, count))
            return add_row_by_row(grouper, keys, count, groups, context);
    grouper->use_simd = context->use_simd;
    KeyGrid *grid = &grouper->grid;
    bool fits = grouper->uses_grid
                    ? key_grid_locate(grid, grouper->keys.shapes, keys, count, groups, context->use_simd)
                    : bits_for((int64_t)grouper->keys.rows.count + count) <= grouper->bits;
    if (!fits && !rearrange(grouper, keys, count, context)) return false;
    if (!grouper->uses_grid) return add_by_hash(grouper, keys, count, groups, context);
    if (!fits) key_grid_locate(grid, grouper->keys.shapes, keys, count, groups, context->use_simd);
    return key_grid_add(grid, &grouper->keys, keys, count, groups, context);
}

void grouper_find(const Grouper *grouper, const Vector *keys, int count, int32_t *groups) {
    assert(count <= VECTOR_SIZE);
    int32_t missing = grouper->keys.rows.count;
    if (missing == 0) {
        memset(groups, 0, (size_t)count * sizeof *groups);
        return;
    }
    if (grouper->uses_grid) {
        key_grid_locate(&grouper->grid, grouper->keys.shapes, keys, count, groups, grouper->use_simd);
        key_grid_find(&grouper->grid, count, groups, missing);
        return;
    }
    uint32_t hashes[VECTOR_SIZE];
    hash_keys(grouper, keys, count, hashes);
    Slot *slots = grouper->slots.data;
    for (int i = 0, bits = grouper->bits; i < count; i++) {
        int32_t group = find_hash(slots, bits, hashes[i])->group;
        groups[i] = group < 0 ? missing : group;
    }
    bool is_impostor[VECTOR_SIZE];
    if (!mark_impostors(grouper, keys, groups, count, is_impostor)) return;
    for (int i = 0; i < count; i++) {
        if (!is_impostor[i]) continue;
        int32_t group = find_exactly(grouper, keys, i, hashes[i])->group;
        groups[i] = group < 0 ? missing : group;
    }
}
