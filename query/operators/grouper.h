/* Numbers distinct keys from 0, by a KeyGrid while they fit one and by hashing otherwise. NULLs are equal. */
#pragma once

#include "query/operators/key_grid.h"

typedef struct Grouper {
    Buffer keys; /* row i is the key of group i */
    KeyGrid grid;
    bool may_use_grid, uses_grid;
    Scratch slots, spare;
    int bits;            /* there are 2^bits slots, or none for 0 */
    int32_t last_count;  /* of groups, before the last clearing */
    bool is_hash_unique; /* equal hashes mean equal keys */
    bool use_simd;
} Grouper;

/* A zeroed Grouper may be finished too. */
bool grouper_init(Grouper *grouper, Memory *memory, const Shape *shapes, int key_count);
void grouper_fini(Grouper *grouper, Memory *memory);

static inline void grouper_clear(Grouper *grouper) {
    if (grouper->uses_grid) key_grid_clear(&grouper->grid, grouper->keys.rows.count);
    grouper->last_count = grouper->keys.rows.count;
    grouper->keys.rows.count = grouper->bits = 0;
}

/* Both take at most VECTOR_SIZE rows, and ignore the nulls of a key whose shape is not nullable. */
bool grouper_add(Grouper *grouper, const Vector *keys, int count, int32_t *groups,
                 const OperatorContext *context);
/* A key that was never added gets the number of groups. */
void grouper_find(const Grouper *grouper, const Vector *keys, int count, int32_t *groups);
