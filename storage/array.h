/* The writer's arrays, which know when each of their blocks last changed, and readers' copies of them. */
#pragma once

#include "storage/base/memory.h"
#include "storage/types.h"

enum { BLOCK_SHIFT = 8, BLOCK_SIZE = 1 << BLOCK_SHIFT }; /* elements */

/* Four elements at once, which every processor of interest can do. */
typedef uint32_t Quad __attribute__((vector_size(16), aligned(4), may_alias));

static inline bool quad_any(Quad quad) {
    typedef uint64_t Pair __attribute__((vector_size(16)));
    return ((Pair)quad)[0] | ((Pair)quad)[1];
}

/* The time between two commits or rollbacks, by its number. */
typedef uint64_t Epoch;

/* The snapshots that a copy serves. They are numbered from 1, and it serves those from `first` up to but not
 * including `end`. The latest copy has no end yet, which is written as 0. */
typedef struct Tenure {
    uint64_t first, end;
} Tenure;

/* A snapshot that may still be read. */
typedef struct Reader {
    struct Reader *next;
    uint64_t number;
} Reader;

static inline bool tenure_is_read(Tenure tenure, const Reader *readers) {
    for (; readers; readers = readers->next)
        if (readers->number >= tenure.first && (!tenure.end || readers->number < tenure.end)) return true;
    return false;
}

typedef struct ArrayCopy {
    struct ArrayCopy *next;
    char *data;
    size_t capacity;
    Epoch since; /* it lacks the changes of this epoch and later ones */
    Tenure tenure;
} ArrayCopy;

/* `data` is padded as Rows asks. An array of width 0 is absent, and every call on it does nothing. */
typedef struct Array {
    char *data;
    Epoch *stamps; /* one for each block */
    Epoch changed; /* the latest stamp */
    size_t width, capacity;
    ArrayCopy *copies; /* the latest first */
    char *shared;      /* the latest copy's data, while nothing has changed since `shared_since` */
    Epoch shared_since;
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

/* Sets `shared` to a copy of the first `used` elements, for the snapshot that heads `readers`. */
bool array_share(Array *array, Memory *memory, size_t used, Epoch epoch, const Reader *readers);
static inline bool array_is_shared(const Array *array) {
    return !array->width || array->shared_since > array->changed;
}
/* Frees the copies that no reader has. */
void array_drop_copies(Array *array, Memory *memory, const Reader *readers);
size_t array_copy_bytes(const Array *array);
