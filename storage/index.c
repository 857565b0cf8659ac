/* Keeping indexes up to date: row by row when few rows change, and otherwise by rebuilding. */
#include "storage/internal.h"

#include <stdlib.h>
#include <string.h>

enum {
    LEAST_SLOTS = 16,
    SPARE_POOL = 1024,
    /* A direct index may span this many keys, and so many more for each row. */
    DIRECT_SPAN = 1 << 17,
    DIRECT_SPAN_PER_ROW = 8,
    /* Moving one row between groups costs about as much as rebuilding for this many, */
    REBUILT_PER_MOVE = 8,
    /* and rebuilding for one row as much as shifting this many within a group. */
    SHIFTED_PER_REBUILT = 16,
};

void index_init(IndexStore *index, const Table *table, const Index *definition) {
    *index = (IndexStore){
        .data = {.is_unique = definition->is_unique, .column_count = definition->column_count},
        .slots.width = definition->is_unique ? sizeof(int32_t) : sizeof(Group),
        .pool.width = definition->is_unique ? 0 : sizeof(int32_t),
        .is_stale = true,
    };
    for (int i = 0; i < definition->column_count; i++) {
        index->data.columns[i] = (uint16_t)definition->columns[i];
        index->data.types[i] = (uint8_t)type_physical(table->columns[definition->columns[i]].type);
    }
}

void index_fini(IndexStore *index, Memory *memory) {
    array_fini(&index->slots, memory);
    array_fini(&index->pool, memory);
}

static uint32_t hashed_size(int32_t row_count) {
    uint32_t size = LEAST_SLOTS;
    while (size < 2 * (uint32_t)row_count) size *= 2;
    return size;
}

static size_t pool_size(int32_t capacity) { return 2 * (size_t)capacity + SPARE_POOL; }

static bool resize_slots(IndexStore *index, Memory *memory, size_t size) {
    bool is_done = array_resize(&index->slots, memory, size + 1, index->is_stale ? 0 : index->data.size + 1);
    index->data.rows = (int32_t *)index->slots.data;
    return is_done;
}

static bool resize_pool(IndexStore *index, Memory *memory, size_t size) {
    bool is_done =
        array_resize(&index->pool, memory, size, index->is_stale ? 0 : (size_t)index->data.pool_end);
    index->data.pool = (int32_t *)index->pool.data;
    return is_done;
}

bool index_reserve(IndexStore *index, Memory *memory, int32_t capacity) {
    return (index->slots.capacity > hashed_size(capacity) ||
            resize_slots(index, memory, hashed_size(capacity))) &&
           (index->pool.capacity >= pool_size(capacity) || resize_pool(index, memory, pool_size(capacity)));
}

void index_shrink(IndexStore *index, Memory *memory, int32_t capacity) {
    index->is_stale = true;
    index->data.is_direct = false;
    resize_slots(index, memory, hashed_size(capacity));
    resize_pool(index, memory, pool_size(capacity));
}

/* Choosing between offsets and hashing */

typedef struct Span {
    int64_t least, most;
} Span;

static uint64_t span_width(Span span) { return (uint64_t)span.most - (uint64_t)span.least; }

static Span span_with(Span span, int64_t key) {
    return (Span){key < span.least ? key : span.least, key > span.most ? key : span.most};
}

static Span span_of_keys(const IndexData *index, const Rows *rows) {
    Span span = {INT64_MAX, INT64_MIN};
    const Vector *column = &rows->columns[index->columns[0]];
    if (index->types[0] == PHYSICAL_I32 && !column->nulls) {
        const int32_t *keys = column->values;
        for (int32_t row = 0; row < rows->count; row++) span = span_with(span, keys[row]);
    } else {
        for (int32_t row = 0; row < rows->count; row++)
            if (!column->nulls || !column->nulls[row])
                span = span_with(span, key_integer(index, key_of_row(index, rows->columns, row)));
    }
    return span.least > span.most ? (Span){0, 0} : span;
}

/* Picks the range of keys that a direct index covers; false if the keys are too far apart for one. The range
 * gets a margin, so that keys which count up or down cause few rebuilds. */
static bool choose_window(TableStore *table, IndexStore *index) {
    IndexData *data = &index->data;
    if (data->column_count > 1 || data->types[0] > PHYSICAL_I64) return false;
    Span keys = span_of_keys(data, &table->data.rows);
    uint64_t widest = DIRECT_SPAN + DIRECT_SPAN_PER_ROW * (uint64_t)table->data.rows.count;
    if (widest > TABLE_MAX_ROWS) widest = TABLE_MAX_ROWS;
    if (span_width(keys) > widest) return false;
    if (data->is_direct && data->size <= 2 * widest) {
        Span old = {data->base, data->base + (data->size - 1)};
        Span both = span_with(span_with(old, keys.least), keys.most);
        if (span_width(both) == span_width(old)) return true;
        if (span_width(both) <= widest) keys = both;
    }
    int64_t margin = (int64_t)span_width(keys) / 4 + LEAST_SLOTS;
    Span whole = data->types[0] == PHYSICAL_I32 ? (Span){INT32_MIN, INT32_MAX} : (Span){INT64_MIN, INT64_MAX};
    Span window = {keys.least > whole.least + margin ? keys.least - margin : whole.least,
                   keys.most < whole.most - margin ? keys.most + margin : whole.most};
    if (keys.least >= -1 && window.least < -1) window.least = -1; /* identifiers seldom go lower */
    size_t size = span_width(window) + 1;
    if (index->slots.capacity <= size && !resize_slots(index, table->store->memory, size)) return false;
    data->base = window.least;
    data->size = (uint32_t)size;
    return true;
}

static void empty_slots(IndexStore *index, Epoch epoch) {
    size_t count = (size_t)index->data.size + 1;
    memset(index->slots.data, index->data.is_unique ? NO_ROW : 0, count * index->slots.width);
    array_stamp_range(&index->slots, 0, count, epoch);
    index->data.key_count = index->data.pool_end = 0;
}

/* Whether the fast loops apply: a direct index on one column of four-byte integers without NULLs. */
static bool has_close_keys(const IndexData *data, const Rows *rows) {
    return data->is_direct && data->types[0] == PHYSICAL_I32 && !rows->columns[data->columns[0]].nulls;
}

/* Unique indexes */

typedef enum Outcome { ADDED, DUPLICATE, NO_ROOM } Outcome;

static Outcome add_unique(IndexStore *index, uint32_t slot, int32_t row, Epoch epoch) {
    IndexData *data = &index->data;
    if (data->rows[slot] != NO_ROW) return DUPLICATE;
    data->rows[slot] = row;
    data->key_count++;
    array_stamp(&index->slots, slot, epoch);
    return ADDED;
}

/* Fills empty slots from one column of close integers. Returns a row whose key is not unique, or NO_ROW. */
static int32_t place_close_keys(IndexData *data, const Rows *rows) {
    const uint32_t *keys = rows->columns[data->columns[0]].values, base = (uint32_t)data->base;
    int32_t *slots = data->rows;
    for (int32_t row = 0, count = rows->count; row < count; row++) {
        int32_t *slot = &slots[keys[row] - base];
        if (*slot != NO_ROW) return row;
        *slot = row;
    }
    data->key_count = rows->count;
    return NO_ROW;
}

/* Groups */

/* A group grows into a gap that follows it, or else moves to the end of the pool and leaves a gap there. */
static bool widen_group(IndexStore *index, Group *group, Epoch epoch) {
    int32_t *pool = index->data.pool, length = group->length, end = group->start + length;
    if (length && end < index->data.pool_end && pool[end] == NO_ROW) return true;
    int32_t start = length && end == index->data.pool_end ? group->start : index->data.pool_end;
    int32_t new_end = start + length + length / 2 + 2;
    if ((size_t)new_end > index->pool.capacity) return false;
    if (start != group->start) {
        for (int32_t i = 0; i < length; i++) {
            pool[start + i] = pool[group->start + i];
            pool[group->start + i] = NO_ROW;
        }
    }
    for (int32_t i = start + length; i < new_end; i++) pool[i] = NO_ROW;
    array_stamp_range(&index->pool, (size_t)index->data.pool_end, (size_t)new_end, epoch);
    group->start = start;
    index->data.pool_end = new_end;
    return true;
}

static Outcome add_to_group(IndexStore *index, uint32_t slot, int32_t row, Epoch epoch, int64_t *budget) {
    Group *group = &index->data.groups[slot];
    if (*budget < 0 || !widen_group(index, group, epoch)) return NO_ROOM;
    int32_t *rows = index->data.pool + group->start, place = place_in_group(rows, group->length, row);
    memmove(rows + place + 1, rows + place, (size_t)(group->length - place) * sizeof *rows);
    *budget -= group->length - place;
    rows[place] = row;
    index->data.key_count += group->length++ == 0;
    array_stamp(&index->slots, slot, epoch);
    array_stamp_range(&index->pool, (size_t)group->start + place, (size_t)group->start + group->length,
                      epoch);
    return ADDED;
}

/* Returns how many rows it shifted. */
static int32_t remove_from_group(IndexStore *index, Group *group, int32_t row, Epoch epoch) {
    int32_t *rows = index->data.pool + group->start, place = place_in_group(rows, group->length, row);
    assert(place < group->length && rows[place] == row);
    array_stamp_range(&index->pool, (size_t)group->start + place, (size_t)group->start + group->length,
                      epoch);
    int32_t shifted = --group->length - place;
    memmove(rows + place, rows + place + 1, (size_t)shifted * sizeof *rows);
    rows[group->length] = NO_ROW;
    return shifted;
}

/* Counts the rows of each group and notes each row's slot. Until the groups are laid out, `start` is a row.
 */
static void count_groups(IndexData *data, const Rows *rows, uint32_t *slots) {
    const Vector *column = &rows->columns[data->columns[0]];
    Group *groups = data->groups;
    if (has_close_keys(data, rows)) {
        const uint32_t *keys = column->values, base = (uint32_t)data->base;
        for (int32_t row = 0, count = rows->count; row < count; row++)
            groups[slots[row] = keys[row] - base].length++;
        return;
    }
    for (int32_t row = 0; row < rows->count; row++) {
        Key key = key_of_row(data, rows->columns, row);
        data->pool[row] = row;
        slots[row] = key_has_null(data, key) ? data->size : index_slot(data, rows->columns, key);
        if (slots[row] < data->size) groups[slots[row]] = (Group){row, groups[slots[row]].length + 1};
    }
}

/* A counting sort, with the upper half of the pool for scratch. */
static void build_groups(IndexStore *index, const Rows *rows, Epoch epoch) {
    IndexData *data = &index->data;
    Group *groups = data->groups;
    int32_t *pool = data->pool, end = 0, key_count = 0;
    uint32_t *slots = (uint32_t *)pool + rows->count, size = data->size;
    assert(2 * (size_t)rows->count <= index->pool.capacity);
    count_groups(data, rows, slots);
    for (uint32_t slot = 0; slot < size; slot++) {
        key_count += groups[slot].length > 0;
        groups[slot].start = end += groups[slot].length;
    }
    for (int32_t row = rows->count; row-- > 0;)
        if (slots[row] < size) pool[--groups[slots[row]].start] = row;
    data->key_count = key_count;
    data->pool_end = end;
    array_stamp_range(&index->pool, 0, (size_t)end, epoch);
}

/* Both kinds */

static int64_t rebuild_cost(const TableStore *table, const IndexStore *index) {
    return (int64_t)table->data.rows.count + index->data.size / 2 + LEAST_SLOTS;
}

/* Whether a rebuild is cheaper than moving `count` rows between groups. */
static bool is_bulk(const TableStore *table, const IndexStore *index, int32_t count) {
    return !index->data.is_unique && (int64_t)count * REBUILT_PER_MOVE > rebuild_cost(table, index);
}

/* The sequence is a run of rows whose keys count up with them, so that a look-up there is a subtraction. This
 * lengthens it once all rows are in the index. After a large change it starts afresh from the middle row. */
static void extend_sequence(IndexData *data, const Rows *rows, int32_t added) {
    const uint32_t *keys = rows->columns[data->columns[0]].values;
    if (!data->is_unique || !has_close_keys(data, rows) || !rows->count) return;
    int32_t start = data->sequence_start, end = data->sequence_end;
    if (start == end || added > rows->count / 8) {
        start = end = rows->count / 2;
        data->sequence_offset = keys[start] - (uint32_t)start;
    }
    uint32_t offset = data->sequence_offset;
    while (end < rows->count && keys[end] == (uint32_t)end + offset) end++;
    while (start > 0 && keys[start - 1] == (uint32_t)start - 1 + offset) start--;
    data->sequence_start = start;
    data->sequence_end = end;
}

/* Takes a row out of the sequence, which keeps the longer of the two runs that are left. */
static void cut_sequence(IndexData *data, int32_t row) {
    if (row < data->sequence_start || row >= data->sequence_end) return;
    if (row - data->sequence_start < data->sequence_end - row)
        data->sequence_start = row + 1;
    else
        data->sequence_end = row;
}

/* Moving rows between groups waits on memory twice for each: for its group, and then for the group's rows. */
__attribute__((always_inline)) static inline void
prefetch_groups(const IndexData *data, const Vector *columns, RowSet rows, int32_t i, int step) {
    enum { AHEAD = 8 };
    int32_t near = i + AHEAD * step, far = near + AHEAD * step;
    if (data->is_unique || !data->is_direct || (uint32_t)far >= (uint32_t)rows.count) return;
    __builtin_prefetch(
        &data->groups[index_slot(data, columns, key_of_row(data, columns, row_at(rows, far)))]);
    Group group = data->groups[index_slot(data, columns, key_of_row(data, columns, row_at(rows, near)))];
    __builtin_prefetch(&data->pool[group.start]);
}

/* Stops at the first row that is not added, and names it in `last`. */
static Outcome add_rows(TableStore *table, IndexStore *index, RowSet rows, int32_t *last) {
    IndexData *data = &index->data;
    const Vector *columns = table->data.rows.columns;
    Epoch epoch = table->store->epoch;
    int64_t budget = rebuild_cost(table, index) * SHIFTED_PER_REBUILT;
    for (int32_t i = 0; i < rows.count; i++) {
        prefetch_groups(data, columns, rows, i, 1);
        Key key = key_of_row(data, columns, *last = row_at(rows, i));
        if (key_has_null(data, key)) continue;
        uint32_t slot = index_slot(data, columns, key);
        Outcome outcome = slot == data->size ? NO_ROOM
                          : data->is_unique  ? add_unique(index, slot, key.row, epoch)
                                             : add_to_group(index, slot, key.row, epoch, &budget);
        if (outcome != ADDED) return outcome;
    }
    extend_sequence(data, &table->data.rows, rows.count);
    return ADDED;
}

int32_t index_rebuild(TableStore *table, IndexStore *index) {
    IndexData *data = &index->data;
    int32_t count = table->data.rows.count, duplicate = NO_ROW;
    index->is_stale = true;
    data->sequence_start = data->sequence_end = 0;
    data->is_direct = choose_window(table, index);
    if (!data->is_direct) data->size = hashed_size(count + (count < table->capacity)); /* room for one more */
    empty_slots(index, table->store->epoch);
    if (!data->is_unique) {
        build_groups(index, &table->data.rows, table->store->epoch);
    } else if (has_close_keys(data, &table->data.rows)) {
        if ((duplicate = place_close_keys(data, &table->data.rows)) != NO_ROW) return duplicate;
        extend_sequence(data, &table->data.rows, count);
    } else if (add_rows(table, index, (RowSet){.count = count}, &duplicate) != ADDED) {
        return duplicate;
    }
    index->is_stale = false;
    return NO_ROW;
}

int32_t index_add(TableStore *table, IndexStore *index, RowSet rows) {
    bool is_crowded = !index->data.is_direct && (uint32_t)table->data.rows.count > index->data.size / 2;
    if (index->is_stale || is_crowded || is_bulk(table, index, rows.count))
        return index_rebuild(table, index);
    int32_t last = NO_ROW;
    Outcome outcome = add_rows(table, index, rows, &last);
    return outcome == ADDED ? NO_ROW : outcome == DUPLICATE ? last : index_rebuild(table, index);
}

static void empty_slot(IndexStore *index, uint32_t slot, Epoch epoch) {
    if (index->data.is_unique)
        index->data.rows[slot] = NO_ROW;
    else
        index->data.groups[slot] = (Group){0};
    array_stamp(&index->slots, slot, epoch);
}

/* A search stops at an empty slot. So when one is emptied, the keys that had probed past it move up. */
static void close_gap(IndexStore *index, const Vector *columns, uint32_t gap, Epoch epoch) {
    IndexData *data = &index->data;
    uint32_t mask = data->size - 1;
    for (uint32_t slot = (gap + 1) & mask; index_slot_row(data, slot) != NO_ROW; slot = (slot + 1) & mask) {
        uint32_t home = (uint32_t)key_hash(data, key_of_row(data, columns, index_slot_row(data, slot)));
        if (((slot - home) & mask) < ((slot - gap) & mask)) continue;
        if (data->is_unique)
            data->rows[gap] = data->rows[slot];
        else
            data->groups[gap] = data->groups[slot];
        empty_slot(index, gap = slot, epoch);
    }
}

void index_remove(TableStore *table, IndexStore *index, RowSet rows) {
    IndexData *data = &index->data;
    const Vector *columns = table->data.rows.columns;
    Epoch epoch = table->store->epoch;
    int64_t budget = rebuild_cost(table, index) * SHIFTED_PER_REBUILT;
    if (index->uncut.epoch != epoch) {
        index->uncut.epoch = epoch;
        index->uncut.start = data->sequence_start;
        index->uncut.end = data->sequence_end;
        index->uncut.offset = data->sequence_offset;
    }
    index->is_stale |= is_bulk(table, index, rows.count);
    for (int32_t i = rows.count; i-- > 0 && !index->is_stale;) {
        prefetch_groups(data, columns, rows, i, -1);
        Key key = key_of_row(data, columns, row_at(rows, i));
        cut_sequence(data, key.row);
        if (key_has_null(data, key)) continue;
        uint32_t slot = index_slot(data, columns, key);
        assert(slot < data->size && (!data->is_unique || data->rows[slot] == key.row));
        if (!data->is_unique) {
            budget -= remove_from_group(index, &data->groups[slot], key.row, epoch);
            index->is_stale = budget < 0;
            array_stamp(&index->slots, slot, epoch);
            if (data->groups[slot].length) continue;
        }
        data->key_count--;
        empty_slot(index, slot, epoch);
        if (!data->is_direct) close_gap(index, columns, slot, epoch);
    }
}

void index_clear(TableStore *table, IndexStore *index) {
    IndexData *data = &index->data;
    const Rows *rows = &table->data.rows;
    Epoch epoch = table->store->epoch;
    data->sequence_start = data->sequence_end = 0;
    index->uncut.epoch = epoch;
    index->uncut.start = index->uncut.end = 0;
    uint32_t snug_size = hashed_size(rows->count);
    if (!data->is_direct && data->size > snug_size) data->size = snug_size;
    /* A few rows in a wide direct index are cheaper to remove one by one than by wiping all slots. */
    if (data->size <= 8 * snug_size) {
        empty_slots(index, epoch);
        return;
    }
    for (int32_t row = 0; row < rows->count; row++)
        empty_slot(index, index_slot(data, rows->columns, key_of_row(data, rows->columns, row)), epoch);
    data->key_count = data->pool_end = 0;
}

/* Undoing */

enum { COST_OF_LOOK_UP = 4 * SHIFTED_PER_REBUILT };

/* False once the index is stale. */
static bool spend(IndexStore *index, int64_t cost) {
    index->is_stale |= (index->undo_budget -= cost) < 0;
    return !index->is_stale;
}

/* Whether the index has the row, or has no use for it. `later` counts the rows that follow it in its group.
 */
static bool has_row(const TableStore *table, const IndexData *data, int32_t row, int32_t *later) {
    Key key = key_of_row(data, table->data.rows.columns, row);
    *later = 0;
    if (key_has_null(data, key)) return true;
    uint32_t slot = index_slot(data, table->data.rows.columns, key);
    if (data->is_unique) return data->rows[slot] == row;
    Group group = data->groups[slot];
    int32_t place = place_in_group(data->pool + group.start, group.length, row);
    *later = group.length - place;
    return *later && data->pool[group.start + place] == row;
}

void index_take_out(TableStore *table, IndexStore *index, int32_t row) {
    int32_t later;
    if (spend(index, COST_OF_LOOK_UP) && has_row(table, &index->data, row, &later) && spend(index, later))
        index_remove(table, index, (RowSet){NULL, row, 1});
}

void index_begin_undo(TableStore *table, IndexStore *index, int32_t restored_count) {
    int32_t count = table->data.rows.count;
    index->undo_budget = rebuild_cost(table, index) * SHIFTED_PER_REBUILT;
    index->is_stale |= (int64_t)abs(count - restored_count) * COST_OF_LOOK_UP > index->undo_budget;
    for (int32_t row = count; row-- > restored_count && !index->is_stale;) index_take_out(table, index, row);
}

void index_resume(TableStore *table, IndexStore *index, bool is_one_epoch) {
    IndexData *data = &index->data;
    int32_t count = table->data.rows.count;
    index->is_stale |= !data->is_direct && (uint32_t)count > data->size / 2;
    /* Finding the sequence again would take a pass over it. */
    if (is_one_epoch && index->uncut.epoch == table->store->epoch) {
        data->sequence_start = index->uncut.start;
        data->sequence_end = index->uncut.end;
        data->sequence_offset = index->uncut.offset;
    }
    if (data->sequence_end > count) data->sequence_end = count;
    if (data->sequence_start > data->sequence_end) data->sequence_start = data->sequence_end;
}

void index_put_back(TableStore *table, IndexStore *index, RowSet rows) {
    if (!spend(index, (int64_t)rows.count * COST_OF_LOOK_UP)) return;
    for (int32_t i = 0, later, last; i < rows.count && !index->is_stale; i++)
        if (!has_row(table, &index->data, row_at(rows, i), &later) && spend(index, later))
            index->is_stale = add_rows(table, index, (RowSet){NULL, row_at(rows, i), 1}, &last) != ADDED;
}
