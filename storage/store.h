/* The store: all tables of a database, as their one writer sees them. The caller makes sure that only one
 * thread at a time calls the store_ functions, here and in write.h, history.h and snapshot.h.
 *
 * A transaction is always open. A call that fails may have done part of its work: roll back before using
 * the store again. */
#pragma once

#include "storage/base/error.h"
#include "storage/base/memory.h"
#include "storage/table.h"

typedef struct Store Store;

/* NULL when memory fails. */
Store *store_new(Memory *memory);
/* Rolls back, and frees everything. No snapshot may still be held. */
void store_free(Store *store);
/* The writer's own view, with all its changes. The pointer never changes. */
const Snapshot *store_snapshot(const Store *store);

/* Transactions. None of these can fail. */

/* A moment within the transaction. Zero is its start. */
typedef struct StoreMark {
    uint64_t log_bytes;
    int action_count;
} StoreMark;

void store_rollback(Store *store);
/* A mark serves until the transaction ends, or is rolled back to an earlier one. */
StoreMark store_mark(Store *store);
void store_rollback_to(Store *store, StoreMark mark);
/* Texts that no table, held snapshot or remembered moment refers to are freed here, */
void store_commit(Store *store);
/* and here, between the writes of a transaction. The texts that a rollback would need are kept. */
void store_tidy(Store *store);
/* Whether anything was written or defined since the last commit. */
bool store_has_changes(const Store *store);

/* Ties a change made outside the store to the transaction. A rollback calls `undo`, newest first. After a
 * commit, `release` is called once no snapshot from before it is held or can be acquired. Either may be
 * NULL; just one of them is called, on the writer's thread, and neither if this fails. */
bool store_add_action(Store *store, void (*undo)(void *), void (*release)(void *), void *user, Error *error);

/* Definitions. A Table never changes: an alteration returns a new one with the same id, and the old one
 * stays valid as `release` above describes, or comes back with a rollback (which frees the new one at once).
 * Definitions are copied, but for their enum types, which must outlive them. NULL means an error. */

enum { TABLE_MAX_COLUMNS = 1600, TABLE_MAX_ROWS = 1 << 28 };

const Table *store_create_table(Store *store, const Table *definition, Error *error);
/* Gives the table any new definition. Column i keeps the contents of the old column `sources[i]`, or if that
 * is -1 takes `values[i]`, which has a value for each row. NULL `sources` keeps all columns where they are.
 * The rows are checked against the new constraints. A foreign key goes with any of its own columns, and
 * dropping the key that one refers to is refused. */
const Table *store_alter_table(Store *store, const Table *table, const Table *definition, const int *sources,
                               const Vector *values, Error *error);
const Table *store_create_index(Store *store, const Table *table, const Index *index, Error *error);
const Table *store_drop_index(Store *store, const Table *table, int index, Error *error);
/* Refused while a foreign key of another table refers to it. */
bool store_drop_table(Store *store, const Table *table, Error *error);

/* The current definition, or NULL if no table has the id. */
const Table *store_table(const Store *store, int id);

typedef enum DeleteAction { DELETE_RESTRICT, DELETE_CASCADE, DELETE_SET_NULL } DeleteAction;

/* A row whose key holds a NULL refers to nothing. As in PostgreSQL, keys act once the write is made, in the
 * order of their creation, and before the keys that their own deletions set off. */
typedef struct ForeignKey {
    const char *name;
    int table, parent; /* ids */
    int column_count;
    int columns[INDEX_MAX_COLUMNS];
    int parent_columns[INDEX_MAX_COLUMNS]; /* those of one of its unique indexes, in any order */
    DeleteAction on_delete;
    bool restricts_update; /* a key that is referred to may not change even if another row takes it over */
} ForeignKey;

/* Checks the rows that are there already. */
bool store_add_foreign_key(Store *store, const ForeignKey *key, Error *error);
/* `key` comes from store_next_foreign_key. */
bool store_drop_foreign_key(Store *store, const ForeignKey *key, Error *error);
/* Lists all foreign keys: the first for NULL, and NULL after the last. Valid until a definition changes. */
const ForeignKey *store_next_foreign_key(const Store *store, const ForeignKey *previous);

/* For loading tables in any order: no foreign key acts until a rollback, or until all are checked on
 * resuming. */
void store_suspend_foreign_keys(Store *store);
bool store_resume_foreign_keys(Store *store, Error *error);

/* Memory, in bytes. */

typedef struct TableUsage {
    size_t columns, indexes, texts;
    size_t copies; /* published for readers */
} TableUsage;

typedef struct StoreUsage {
    size_t texts; /* in use or awaiting collection */
    size_t log;   /* undo and history */
} StoreUsage;

TableUsage store_table_usage(const Table *table);
StoreUsage store_usage(const Store *store);
