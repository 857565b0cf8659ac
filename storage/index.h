/* Indexes. Each has a slot for every key: at the key's own offset if the keys are integers that lie close
 * together, and otherwise by hashing, with linear probing. Keys themselves stay in the table's columns. */
#pragma once

#include "storage/array.h"
#include "storage/table.h"

/* The slot of a one-to-many index: a run of ascending row numbers in the pool. */
typedef struct Group {
    int32_t start, length;
} Group;

enum { NO_ROW = -1 }; /* in the empty slot of a unique index, and in the gaps of a pool */

/* What readers see. */
typedef struct IndexData {
    union {
        int32_t *rows;
        Group *groups;
    };
    int32_t *pool;
    int64_t base;  /* the key of slot 0, if direct */
    uint32_t size; /* slots, and one more that is always empty; a power of two if hashed */
    int32_t key_count, pool_end;
    int32_t sequence_start, sequence_end; /* rows whose key is their number plus `sequence_offset` */
    uint32_t sequence_offset;
    bool is_unique, is_direct;

    int column_count;
    uint16_t columns[INDEX_MAX_COLUMNS];
    uint8_t types[INDEX_MAX_COLUMNS];
} IndexData;

/* One key: element `row` of vectors[columns[i]], or of vectors[i] without `columns`. */
typedef struct Key {
    const Vector *vectors;
    const uint16_t *columns;
    int32_t row;
} Key;

static inline Key key_of_row(const IndexData *index, const Vector *columns, int32_t row) {
    return (Key){columns, index->columns, row};
}

static inline const Vector *key_vector(Key key, int i) {
    return &key.vectors[key.columns ? key.columns[i] : i];
}

static inline bool key_has_null(const IndexData *index, Key key) {
    for (int i = 0; i < index->column_count; i++) {
        const int32_t *nulls = key_vector(key, i)->nulls;
        if (nulls && nulls[key.row]) return true;
    }
    return false;
}

static inline int64_t key_integer(const IndexData *index, Key key) {
    const void *values = key_vector(key, 0)->values;
    return index->types[0] == PHYSICAL_I32 ? ((const int32_t *)values)[key.row]
                                           : ((const int64_t *)values)[key.row];
}

uint64_t key_hash(const IndexData *index, Key key);

/* The first row in a slot, or NO_ROW. */
static inline int32_t index_slot_row(const IndexData *index, uint32_t slot) {
    if (index->is_unique) return index->rows[slot];
    return index->groups[slot].length ? index->pool[index->groups[slot].start] : NO_ROW;
}

/* The first place in a group whose row is not below `row`. */
static inline int32_t place_in_group(const int32_t *rows, int32_t length, int32_t row) {
    int32_t low = 0;
    while (length > 0) {
        int32_t half = length / 2;
        low += rows[low + half] < row ? length - half : 0;
        length = half;
    }
    return low;
}

uint32_t index_hashed_slot(const IndexData *index, const Vector *columns, Key key);

/* The key's slot or the empty one where it belongs; `size` if a direct index does not reach that far. */
static inline uint32_t index_slot(const IndexData *index, const Vector *columns, Key key) {
    if (!index->is_direct) return index_hashed_slot(index, columns, key);
    uint64_t offset = (uint64_t)key_integer(index, key) - (uint64_t)index->base;
    return offset < index->size ? (uint32_t)offset : index->size;
}

/* The writer's side. */

typedef struct IndexStore {
    IndexData data;
    Array slots, pool;
    bool is_stale;       /* within a write or a rollback: it will be rebuilt */
    int64_t undo_budget; /* the work that a rollback may still do before a rebuild is cheaper */
    struct {
        Epoch epoch;
        int32_t start, end;
        uint32_t offset;
    } uncut; /* the sequence before the first removal of that epoch */
} IndexStore;

/* `rows`, or without them the run that starts at `first`. */
typedef struct RowSet {
    const int32_t *rows;
    int32_t first, count;
} RowSet;

static inline int32_t row_at(RowSet set, int32_t i) { return set.rows ? set.rows[i] : set.first + i; }

/* The index is stale until it is first reserved and rebuilt. */
void index_init(IndexStore *index, const Table *table, const Index *definition);
void index_fini(IndexStore *index, Memory *memory);
/* Makes room for any keys in `capacity` rows, so that none of the calls below can fail. */
bool index_reserve(IndexStore *index, Memory *memory, int32_t capacity);
/* Gives back what `capacity` rows do not need, if it can. Leaves the index stale. */
void index_shrink(IndexStore *index, Memory *memory, int32_t capacity);

/* A write removes rows while they have their old keys, changes the table, and then adds rows. It must call
 * index_add even with no rows, since that is what rebuilds an index which the removal left stale. Adding and
 * rebuilding return a row whose key is not unique, or NO_ROW. */
void index_remove(struct TableStore *table, IndexStore *index, RowSet rows);
int32_t index_add(struct TableStore *table, IndexStore *index, RowSet rows);
int32_t index_rebuild(struct TableStore *table, IndexStore *index);
/* Undoing row by row. The index may lack rows after a failed write, so these take out a row only if it is
 * there and put it back only if it is not. None can fail: an index that would cost too much, or has no room,
 * goes stale. The steps are: begin; take out the rows whose keys will change; restore the table; resume; put
 * back. */
void index_begin_undo(struct TableStore *table, IndexStore *index, int32_t restored_count);
void index_take_out(struct TableStore *table, IndexStore *index, int32_t row);
void index_resume(struct TableStore *table, IndexStore *index, bool is_one_epoch);
void index_put_back(struct TableStore *table, IndexStore *index, RowSet rows);
/* Removes all rows. */
void index_clear(struct TableStore *table, IndexStore *index);
