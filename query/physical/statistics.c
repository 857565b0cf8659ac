#include "query/physical/statistics.h"

#include <string.h>

bool statistics_are_aligned(Statistics *statistics, const Snapshot *snapshot, const int table_ids[2],
                            const int columns[2]) {
    const TableData *a = snapshot->tables[table_ids[0]], *b = snapshot->tables[table_ids[1]];
    if (a->rows.count != b->rows.count) return false;
    uint64_t place = 0;
    for (int i = 0; i < 2; i++) place = place << 32 | (uint64_t)table_ids[i] << 12 | (uint64_t)columns[i];
    ColumnComparison *known = &statistics->comparisons[place % COMPARISON_COUNT];
    uint64_t versions[4] = {a->version, b->version, a->column_versions[columns[0]],
                            b->column_versions[columns[1]]};
    if (known->place != place || memcmp(known->versions, versions, sizeof versions) != 0) {
        known->place = place;
        memcpy(known->versions, versions, sizeof versions);
        known->are_equal = memcmp(a->rows.columns[columns[0]].values, b->rows.columns[columns[1]].values,
                                  (size_t)a->rows.count * sizeof(int32_t)) == 0;
    }
    return known->are_equal;
}
