/* The heap of the texts that tables hold. A text never moves, so copies of a column and the undo log share
 * it; what none of them refers to is found by marking, and swept. */
#pragma once

#include "storage/base/memory.h"
#include "storage/types.h"

enum { TEXT_CLASS_COUNT = 32 };

typedef struct TextHeap {
    Memory *memory;
    struct TextSlab *slabs;
    struct TextCell *free_cells[TEXT_CLASS_COUNT];
    size_t bytes;      /* of all slabs */
    size_t debt;       /* bytes that may have become garbage since the last sweep */
    size_t sweep_cost; /* bytes that the last collection had to visit */
} TextHeap;

/* `text` must not be empty. NULL when memory fails. */
const Text *texts_copy(TextHeap *heap, const Text *text);
/* Whether a collection would pay for itself. */
bool texts_want_sweep(const TextHeap *heap);
/* `texts` are the heap's own, or null pointers. */
void texts_mark(TextHeap *heap, const void *texts, size_t count);
/* Frees all texts that were not marked since the last sweep. */
void texts_sweep(TextHeap *heap);
