/* Counted allocation. Every byte of a database comes from a Memory, which any thread may use. */
#pragma once

#include <stdatomic.h>
#include <stddef.h>

typedef struct Memory {
    struct Memory *parent; /* also charged, or NULL */
    atomic_size_t used, peak;
    size_t limit;           /* 0: none */
    size_t leaves_free;     /* of its parent's limit, for others */
    atomic_long fail_after; /* when positive, counts down and fails the allocation that reaches 0 */
} Memory;

/* Blocks are aligned to 64 bytes. These return NULL past the limit, and leave an old block as it was. */
void *memory_alloc(Memory *memory, size_t size);
void *memory_zeroed(Memory *memory, size_t size);
void *memory_resize(Memory *memory, void *block, size_t size);
void memory_free(Memory *memory, void *block);
/* Gives it another parent, along with all that it has used. No other thread may be using it. */
void memory_move(Memory *memory, Memory *parent);
/* The size that a block was asked for with, or 0 for NULL. */
size_t memory_size(const void *block);

/* Asks for bytes to be brought into the cache. They need not exist. */
static inline void memory_prefetch(const void *start, size_t size) {
    enum { CACHE_LINE = 64 };
    for (size_t at = 0; at < size; at += CACHE_LINE) __builtin_prefetch((const char *)start + at);
}
