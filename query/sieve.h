/* A test of one column that some row of a table must pass if a query is to have rows. A system often asks
 * only whether one of a few rows is of a certain kind, and that is quicker told than a plan is started. */
#pragma once

#include "query/logical.h"

enum { SIEVE_VALUES = 128, SIEVE_MOST_ROWS = 8 };

typedef struct Sieve {
    bool is_set, passes_null, passes_others; /* others: the values that have no bit */
    int table_id, column;                    /* a column of 32 bits */
    uint64_t passes[SIEVE_VALUES / 64];
} Sieve;

/* False for a table of many rows, whatever they hold. */
static inline bool sieve_stops_all(const Sieve *sieve, const Snapshot *snapshot) {
    const Rows *rows = &snapshot->tables[sieve->table_id]->rows;
    if (rows->count > SIEVE_MOST_ROWS) return false;
    for (int32_t row = 0; row < rows->count; row++) {
        Vector column = rows->columns[sieve->column];
        uint32_t value = ((const uint32_t *)column.values)[row];
        if (column.nulls && column.nulls[row] ? sieve->passes_null
            : value < SIEVE_VALUES            ? sieve->passes[value / 64] >> value % 64 & 1
                                              : sieve->passes_others)
            return false;
    }
    return true;
}

/* One of the query's sieves that stops all rows of a table that has some; or else one that is not set. */
Sieve sieve_find(const Query *query, const Snapshot *snapshot);
