/* The outputs of INSERT ... ON CONFLICT DO UPDATE. Its query gives a row for each one that is proposed, with
 * the number of the stored row that has its key, or NULL. Only the engine can tell which are inserted, since
 * an earlier row may have updated that key away.
 *
 * `values` are the proposed ones, but for the columns that SET changes. The first half of `checks` is for the
 * updated row, and the second half for the proposed one. */
#pragma once

#include "query/bind/bind.h"

/* Counted from `row_output`. */
enum {
    UPSERT_UPDATES = 1, /* BOOLEAN: there is a stored row, and it passes WHERE */
    /* The proposed value of each column that SET changes; then, if it changes the key, RETURNING of the
       proposed row. */
    UPSERT_PROPOSED,
};

static inline bool upsert_changes_key(const BoundWrite *write) {
    const Index *index = &write->target->table->indexes[write->conflict_index];
    for (int k = 0; k < index->column_count; k++)
        if (write->is_changed[index->columns[k]]) return true;
    return false;
}
