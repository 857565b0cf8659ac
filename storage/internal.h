/* What the files of the store share with each other, and with nobody else. */
#pragma once

#include "storage/base/arena.h"
#include "storage/index.h"
#include "storage/log.h"
#include "storage/texts.h"
#include "storage/violation.h"
#include "storage/write.h"

#include <assert.h>
#include <pthread.h>

/* A table's definition and rows. */
typedef struct TableStore {
    TableData data;
    Store *store;
    Epoch epoch;              /* when its state was last logged or restored */
    Epoch shared_since;       /* of the first of `copies`, or 0 if that is not to be used again */
    struct TableCopy *copies; /* for snapshots, the latest first */
    int32_t kept_count;       /* its rows when `epoch` began; no other row has old contents to keep */
    int32_t capacity;
    Array *arrays; /* for each column, its values and then its nulls */
    IndexStore *indexes;
    bool *is_key; /* for each column: whether an index or a foreign key has had it */
    bool is_constant, has_texts;
    bool has_parents, has_children; /* by foreign keys */
    Table table;

    Arena arena; /* holds all that has a fixed size */

    /* While the log is undone, it is in a list by `next`. */
    int undone_epochs;
    bool is_one_epoch; /* and that is the open one */
    int32_t restored_count;
    struct TableStore *next;
} TableStore;

/* The payload of a RECORD_TABLE. */
typedef struct TableState {
    int32_t count, capacity;
    int64_t sequence;
    uint64_t version, column_versions[];
} TableState;

/* A foreign key, with its columns in the order of the parent's index. */
typedef struct Link {
    ForeignKey key;
    int parent_index;
    int child_index; /* on just these columns, in the same order and physical types, or -1 */
} Link;

/* Replaced as a whole when one changes. */
typedef struct Links {
    Arena arena;
    Link *items;
    int count;
} Links;

typedef struct Action {
    void (*undo)(void *), (*release)(void *);
    void *user;
    uint64_t commit; /* its number, once it is made */
    bool is_definition;
} Action;

typedef struct Moment {
    uint64_t log_position;
    int64_t label;
} Moment;

typedef struct History {
    Moment *moments; /* a ring */
    int capacity, first, count;
    size_t byte_limit;
} History;

struct Store {
    Snapshot snapshot;
    Epoch epoch;
    uint64_t version; /* the last that was given out */
    Memory *memory;
    Arena scratch; /* reset by each write */
    Log log;
    uint64_t committed_position, commit_count;
    TextHeap texts;
    TableStore **tables;
    int table_limit;
    Links *links;
    bool suspends_links;
    RowRules *rules; /* may be NULL, like the next */
    ValueFormatter *format;
    /* Those of committed transactions, which wait for snapshots to be released, come first. */
    Action *actions;
    int action_count, committed_action_count;
    History history;
    struct Fork *spare_forks;

    pthread_mutex_t mutex; /* guards `current` */
    struct Published *current, *spare_published;
    Reader *readers; /* each in a Published, the newest first */
    uint64_t snapshot_count;
};

/* table_store.c */

/* An empty table with stale indexes, known to nobody. NULL when memory fails. */
TableStore *table_new(Store *store, const Table *definition, int32_t capacity);
void table_free(TableStore *table);
/* Makes room for `row_count` rows, in the columns and in the indexes. */
bool table_grow(TableStore *table, int64_t row_count, Error *error);
/* Cannot fail: an array that cannot be replaced stays larger. Leaves the indexes stale. */
void table_shrink(TableStore *table, int32_t capacity);
void table_copy_column(TableStore *table, int column, const TableStore *source, int source_column);
bool table_log_state(TableStore *table, Error *error);
/* Keeps the old contents of the blocks that hold these rows, of which there are at most MOST_LOGGED_TOGETHER.
 */
enum { MOST_LOGGED_TOGETHER = 4 * BLOCK_SIZE };
bool table_log_blocks(TableStore *table, Array *array, int32_t row, int32_t end, Error *error);
/* Writes consecutive rows of an open table's array, and keeps their old contents. */
bool table_overwrite(TableStore *table, Array *array, int32_t first, int32_t end, const char *values,
                     Upcoming *upcoming, Error *error);
/* Puts a record's old contents into `table`, and leaves its indexes as they are. */
void table_restore(TableStore *table, const Record *record);
void table_rebuild_stale_indexes(TableStore *table);
void table_mark_texts(const TableStore *table, const Rows *rows);

/* Comes before any change to a table. */
static inline bool table_open(TableStore *table, Error *error) {
    return table->epoch == table->store->epoch || table_log_state(table, error);
}

/* Comes before rows from `first` to `end` of one of an open table's arrays are written or removed. */
static inline bool table_touch(TableStore *table, Array *array, int32_t first, int32_t end, Error *error) {
    for (int32_t row = first & -BLOCK_SIZE, next; row < end; row = next) {
        next = row + BLOCK_SIZE;
        if (array->stamps[row >> BLOCK_SHIFT] == table->epoch) continue;
        while (next < end && next - row < MOST_LOGGED_TOGETHER &&
               array->stamps[next >> BLOCK_SHIFT] != table->epoch)
            next += BLOCK_SIZE;
        if (!table_log_blocks(table, array, row, next, error)) return false;
    }
    return true;
}

static inline uint64_t table_new_version(TableStore *table) {
    Store *store = table->store;
    store->version++;
    if (table->is_constant) store->snapshot.constant_version = store->version;
    return store->version;
}

/* Copies four-byte values, with zero for each NULL. A flag less one is a mask: no bits for NULL, else all. */
static inline void copy_but_nulls(int32_t *to, const int32_t *from, const int32_t *nulls, int32_t count) {
    int32_t i = 0;
    for (; i + 4 <= count; i += 4)
        *(Quad *)(to + i) = *(const Quad *)(from + i) & (*(const Quad *)(nulls + i) - 1);
    for (; i < count; i++) to[i] = from[i] & (nulls[i] - 1);
}

/* Not zeroed, padded at its end, and valid until the next write begins. NULL with an error. */
static inline void *scratch_array(Store *store, size_t count, size_t width, Error *error) {
    void *array = arena_alloc_raw(&store->scratch, count * width + VECTOR_PADDING);
    if (!array) error_out_of_memory(error);
    return array;
}

/* store.c */

bool store_add_definition(Store *store, void (*undo)(void *), void (*release)(void *), void *user,
                          Error *error);
/* Frees what was kept for snapshots that are no longer held. */
void store_release(Store *store);

/* undo.c */

/* Undoes the log back to `position`, where an epoch began, and drops that part of it. */
void store_undo(Store *store, uint64_t position);

/* define.c */

/* Marks the texts of the tables that the transaction has altered or dropped, which a rollback brings back. */
void replaced_tables_mark_texts(const Store *store);

/* insert.c and update.c */

/* Writes `count` values to a column of an open table that has room for them, from row `first`. */
bool column_fill(TableStore *table, int column, int32_t first, int32_t count, Vector values, Error *error);
bool column_check_not_null(const TableStore *table, int column, const int32_t *nulls, int32_t count,
                           Error *error);
/* As store_update, within another write, which is left to check foreign keys. */
bool table_update(TableStore *table, const Update *update, Error *error);
bool update_sets_any(const Update *update, const int *columns, int count);

/* fork.c */

void forks_free(Store *store);

/* foreign.c */

/* Tells tables whether they have parents and children, after any definition has changed. */
void links_resolve(Store *store);
void links_free(Store *store, Links *links);
/* Follows an alteration of the table `old`, whose successor is in place, or its drop if there is none. */
bool links_follow(Store *store, const TableStore *old, const int *sources, Error *error);
enum { NULL_KEY = NO_ROW - 1 };
/* The parent's row that a row of `columns`, which are like the child's, refers to; NO_ROW or NULL_KEY. */
int32_t link_find_parent(const Store *store, const Link *link, const Vector *columns, int32_t row);
/* The first of the child's `rows` that refers to a key that the parent lacks, or NO_ROW. */
int32_t link_find_broken(const Store *store, const Link *link, RowSet rows);
/* Checks that new or changed rows have their parents. */
bool links_check_parents(const TableStore *table, RowSet rows, Error *error);

/* violation.c. Each of these returns false. */

bool violation_of_not_null(const TableStore *table, int column, Error *error);
bool violation_of_unique(const TableStore *table, int index, int32_t row, Error *error);
bool violation_by_child(const Store *store, const Link *link, int32_t row, Error *error);
bool violation_by_parent(const Store *store, const Link *link, int32_t child_row, Error *error);

/* snapshot.c */

/* A held snapshot of one private table, which it takes over even if memory fails. */
const Snapshot *snapshots_adopt(Store *store, TableStore *table);
/* Retires the snapshots that nobody can read, and returns the commit count of the oldest that is left. */
uint64_t snapshots_retire(Store *store);
void snapshots_mark_texts(const Store *store);
/* Frees the copies that none of `readers` has. */
void snapshots_drop_copies(TableStore *table, const Reader *readers);

/* history.c */

/* Drops the moments and the part of the log that the limits do not allow. */
void history_trim(Store *store);
uint64_t history_start(const Store *store);
