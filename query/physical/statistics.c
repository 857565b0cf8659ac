#include "query/physical/statistics.h"

#include "storage/index.h"

#include <string.h>

static const IndexData *unique_index(const TableData *data, int column) {
    IndexData *const *index = data->indexes;
    while (!(*index)->is_unique || (*index)->column_count > 1 || (*index)->columns[0] != column) index++;
    return *index;
}

/* Rows that are in the sequences of both indexes need no look, and those are often most. */
static bool are_equal(const TableData *a, const TableData *b, const int columns[2]) {
    const IndexData *x = unique_index(a, columns[0]), *y = unique_index(b, columns[1]);
    int32_t start = x->sequence_start > y->sequence_start ? x->sequence_start : y->sequence_start;
    int32_t end = x->sequence_end < y->sequence_end ? x->sequence_end : y->sequence_end;
    if (start >= end || x->sequence_offset != y->sequence_offset) start = end = 0;
    const int32_t *left = a->rows.columns[columns[0]].values, *right = b->rows.columns[columns[1]].values;
    return memcmp(left, right, (size_t)start * sizeof *left) == 0 &&
           memcmp(left + end, right + end, (size_t)(a->rows.count - end) * sizeof *left) == 0;
}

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
        known->are_equal = are_equal(a, b, columns);
    }
    return known->are_equal;
}
