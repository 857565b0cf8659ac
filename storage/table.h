/* Tables as readers see them. A Table is a definition; its rows are found through a Snapshot. */
#pragma once

#include "storage/types.h"

/* Where an object comes from, which decides whether a save holds it. */
typedef enum Origin { ORIGIN_USER, ORIGIN_STATE, ORIGIN_BUILT_IN, ORIGIN_DERIVED } Origin;

typedef struct Column {
    const char *name;
    Type type;
    bool not_null; /* then its vectors have no nulls array; otherwise they always have one */
} Column;

enum { INDEX_MAX_COLUMNS = 16 };

typedef struct Index {
    const char *name;
    bool is_unique;
    int column_count;
    int columns[INDEX_MAX_COLUMNS];
} Index;

typedef struct Table {
    const char *name;
    Origin origin;
    int column_count, index_count;
    Column *columns;
    Index *indexes;
    int id;                   /* small; kept by an alteration, and used again after a drop */
    struct TableStore *store; /* private to storage */
} Table;

/* A table's contents at one moment. Rows are dense, and a deletion may renumber them. Versions are never
 * reused within a database: two equal versions mean equal contents, in any snapshots. */
typedef struct TableData {
    Rows rows;
    uint64_t version;          /* changes when rows come, go or move */
    uint64_t *column_versions; /* each changes when an update gives the column a different value */
    int64_t sequence;          /* see store_set_sequence */
    struct IndexData **indexes;
} TableData;

/* A consistent state of all tables: the writer's own, or one published for readers. */
typedef struct Snapshot {
    const TableData **tables; /* by id */
    uint64_t constant_version;
} Snapshot;

/* Valid until the next write, or for as long as a published snapshot is held. */
static inline const TableData *snapshot_table(const Snapshot *snapshot, const Table *table) {
    return snapshot->tables[table->id];
}
/* Changes whenever the contents of a built-in or derived table do. Plans may rely on those contents. */
static inline uint64_t snapshot_constant_version(const Snapshot *snapshot) {
    return snapshot->constant_version;
}

/* Look-ups take one vector for each column of the index, in that column's physical type, and at most
 * VECTOR_SIZE rows. They ignore the keys' nulls arrays and never find a row whose key holds a NULL. Inputs
 * and outputs have VECTOR_PADDING spare bytes at the end. */

/* For a unique index: each key's row, or -1. True promises that the rows are all found and consecutive. */
bool index_find(const TableData *data, int index_number, const Vector *keys, int count, int32_t *rows);
/* For any other index. */
Matches index_ranges(const TableData *data, int index_number, const Vector *keys, int count, int32_t *starts,
                     int32_t *lengths);
/* How many different keys the index holds, roughly. */
int32_t index_key_count(const TableData *data, int index);
