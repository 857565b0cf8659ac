/* Writing rows. Each call is one statement's whole write, of any size: NOT NULL, unique indexes and foreign
 * keys are checked against its outcome. After a failure, roll back (see store.h).
 *
 * Values come in their columns' physical types, with or without nulls arrays, need no padding, and must not
 * lie in the arrays of the table written. Texts are copied. */
#pragma once

#include "storage/store.h"

/* Appends rows, in order. `rows` has every column of the table. */
bool store_insert(Store *store, const Table *table, const Rows *rows, Error *error);
/* Removes the rows that the latest inserts have just added to a table without indexes. */
void store_take_back(const Table *table, int32_t count);

enum { ANY_UNIQUE_INDEX = -1 };

/* The same, but skips each row whose key in the unique index `arbiter` is taken, be it by an earlier one of
 * `rows`. Those that got in are the table's last. */
bool store_insert_skipping(Store *store, const Table *table, const Rows *rows, int arbiter, Error *error);

typedef struct Update {
    int32_t count;
    const int32_t *rows; /* in any order, though ascending is fastest */
    int column_count;
    const int *columns;
    const Vector *values; /* `count` values for each of `columns` */
    bool is_run;          /* the caller knows that the rows are consecutive */
    Upcoming *upcoming;   /* may be NULL; a long update takes from it what it can fetch meanwhile */
    const Rows *inserts;  /* may be NULL; appended afterwards, but before foreign keys are checked */
} Update;

/* The rows that an update wrote, each once. Valid until the next write. */
typedef struct Written {
    int32_t count;
    const int32_t *rows;
} Written;

/* A row that is named twice takes its first values. No row is renumbered. `written` may be NULL. */
bool store_update(Store *store, const Table *table, const Update *update, Written *written, Error *error);

/* Deletes `rows`, given in any order and perhaps twice, and then does what foreign keys ask for. The table's
 * last rows fill the gaps. Returns how many different rows were named, or -1 for an error. */
int32_t store_delete(Store *store, const Table *table, const int32_t *rows, int32_t count, Error *error);
/* Deletes all rows; foreign keys act as for any deletion. */
bool store_truncate(Store *store, const Table *table, Error *error);

/* A table's checks and generated columns, of which the store knows nothing. */
typedef struct RowRules {
    /* Is shown each update that ON DELETE SET NULL is about to make. It may refuse it with an error, or add
     * columns to it that stay valid until its next call. It must not write. */
    bool (*complete)(struct RowRules *rules, const Table *table, Update *update);
} RowRules;

/* Deletions follow these rules from now on; NULL is for none. */
void store_use_rules(Store *store, RowRules *rules);

/* Each table keeps one number for its identity column, TableData.sequence. It starts at 0, and is undone,
 * rewound and published with the rows. */
bool store_set_sequence(Store *store, const Table *table, int64_t value, Error *error);
