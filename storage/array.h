/* The writer's arrays, which know when each of their blocks last changed, and readers' copies of them. */
#pragma once

#include "storage/memory.h"
#include "storage/types.h"

enum { BLOCK_SHIFT = 8, BLOCK_SIZE = 1 << BLOCK_SHIFT }; /* elements */

/* Four elements at once, which every processor of interest can do. */
typedef uint32_t Quad __attribute__((vector_size(16), aligned(4), may_alias));

static inline bool quad_any(Quad quad) {
    typedef uint64_t Pair __attribute__((vector_size(16)));
    return ((Pair)quad)[0] | ((Pair)quad)[1];
}

/* Counts savepoints, commits and rollbacks. */
typedef uint64_t Epoch;

typedef struct ArrayCopy {
    struct ArrayCopy *next;
    char *data;
    size_t capacity;
    Epoch since; /* it lacks the changes of this epoch and later ones */
    int users;
} ArrayCopy;

/* `data` is padded as Rows asks. An array of width 0 is absent, and every call on it does nothing. */
typedef struct Array {
    char *data;
    Epoch *stamps; /* one for each block */
    Epoch changed; /* the latest stamp */
    size_t width, capacity;
    ArrayCopy *copies;
} Array;

/* Keeps the first `used` elements. A failure changes nothing. */
bool array_resize(Array *array, Memory *memory, size_t capacity, size_t used);
void array_fini(Array *array, Memory *memory);
size_t array_bytes(const Array *array);

static inline void array_stamp(Array *array, size_t element, Epoch epoch) {
    array->stamps[element >> BLOCK_SHIFT] = array->changed = epoch;
}

static inline void array_stamp_range(Array *array, size_t first, size_t end, Epoch epoch) {
    for (first &= ~(size_t)(BLOCK_SIZE - 1); first < end; first += BLOCK_SIZE)
        array_stamp(array, first, epoch);
}

/* A copy of the first `used` elements, with one more user. NULL when memory fails. */
ArrayCopy *array_share(Array *array, Memory *memory, size_t used, Epoch epoch);
/* Frees the copies without users, but for `spare_count` of them. */
void array_drop_copies(Array *array, Memory *memory, int spare_count);
size_t array_copy_bytes(const Array *array);
