/* Allocations that are freed together. */
#pragma once

#include "storage/base/memory.h"

#include <stdbool.h>

typedef struct Arena {
    Memory *memory;
    struct ArenaChunk *chunks;
    char *next, *end;
} Arena;

void arena_init(Arena *arena, Memory *memory);
void arena_fini(Arena *arena);
/* Forgets all allocations, and keeps a chunk for the next ones. Nearly free when there were none. */
void arena_reset(Arena *arena);
/* Starts a chunk of at least `size` bytes, so that the next allocations lie together. */
bool arena_reserve(Arena *arena, size_t size);
/* Zeroed and aligned to 16 bytes. NULL on failure. */
void *arena_alloc(Arena *arena, size_t size);
/* The same, but not zeroed. */
void *arena_alloc_raw(Arena *arena, size_t size);
/* Asks for its allocations to be brought into the cache. */
void arena_prefetch(const Arena *arena);
char *arena_string(Arena *arena, const char *string);
/* Returns `items`, or a larger copy, with room for one more. The array must have grown by this call alone. */
void *arena_grow(Arena *arena, void *items, int count, size_t item_size);

#define ARENA_NEW(arena, type) ((type *)arena_alloc(arena, sizeof(type)))
#define ARENA_ARRAY(arena, type, count) ((type *)arena_alloc(arena, sizeof(type) * (size_t)(count)))

/* A list in an arena. APPEND, in attempt.h, adds to it. */
#define LIST(type)                                                                                           \
    struct {                                                                                                 \
        type *items;                                                                                         \
        int count;                                                                                           \
    }
