/* Tells that a query has no rows from the sizes of its tables alone, with no plan. */
#pragma once

#include "query/logical.h"

enum { EMPTINESS_MAX_TABLES = 12, EMPTINESS_MAX_ARMS = 8 };

/* The query is empty if each arm has an empty table. An arm is a set of bits, one for each table. */
typedef struct Emptiness {
    int16_t table_count, arm_count;
    uint16_t arms[EMPTINESS_MAX_ARMS];
    int table_ids[EMPTINESS_MAX_TABLES];
} Emptiness;

void emptiness_init(Emptiness *emptiness, const Query *query);

static inline bool emptiness_holds(const Emptiness *emptiness, const Snapshot *snapshot) {
    for (int i = 0; i < emptiness->arm_count; i++) {
        unsigned tables = emptiness->arms[i];
        while (tables && snapshot->tables[emptiness->table_ids[__builtin_ctz(tables)]]->rows.count)
            tables &= tables - 1;
        if (!tables) return false;
    }
    return true;
}
