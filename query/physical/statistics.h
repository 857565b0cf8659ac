/* Facts about the contents of tables, on which plans rely. They take a scan to find, so each thread keeps
 * those it has found until the table changes. Both caches are direct-mapped: a collision costs a new scan. */
#pragma once

#include "storage/table.h"

/* What a column of a built-in or derived table holds. */
typedef struct ColumnSummary {
    const Table *table;
    int column;
    uint64_t version, column_version;
    int64_t low, high;
    int32_t stride; /* if it counts from low to high over and over, the rows for each value; or 0 */
    bool has_nulls;
} ColumnSummary;

/* Whether two columns were equal at these versions. */
typedef struct ColumnComparison {
    uint64_t place, versions[4];
    bool are_equal;
} ColumnComparison;

enum { SUMMARY_COUNT = 1021, COMPARISON_COUNT = 251 };

/* Zeroed, it is empty. */
typedef struct Statistics {
    ColumnComparison comparisons[COMPARISON_COUNT];
    ColumnSummary summaries[SUMMARY_COUNT];
} Statistics;

/* A run over this many rows takes longer than its planning did. */
enum { ROWS_WORTH_A_PLAN = 4096 };

/* Whether two 32-bit columns, of the tables with these ids, hold the same values in the same order. Each
 * has a unique index of its own. */
bool statistics_are_aligned(Statistics *statistics, const Snapshot *snapshot, const int table_ids[2],
                            const int columns[2]);

/* Versions only grow, so the highest of a table's tells all its contents. */
static inline uint64_t contents_version(const Table *table, const TableData *data) {
    uint64_t version = data->version;
    for (int i = 0; i < table->column_count; i++)
        if (data->column_versions[i] > version) version = data->column_versions[i];
    return version;
}
