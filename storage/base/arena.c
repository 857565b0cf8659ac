#include "storage/base/arena.h"

#include "storage/base/poison.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { ALIGNMENT = 16, FIRST_CHUNK = 256, SECOND_CHUNK = 2048, LARGEST_CHUNK = 16 << 20, FIRST_LIST = 4 };

typedef struct ArenaChunk {
    struct ArenaChunk *next;
    size_t size;
    _Alignas(ALIGNMENT) char bytes[];
} ArenaChunk;

void arena_init(Arena *arena, Memory *memory) { *arena = (Arena){.memory = memory}; }

static void free_chunks(Arena *arena, ArenaChunk *chunk) {
    for (ArenaChunk *next; chunk; chunk = next) {
        next = chunk->next;
        memory_free(arena->memory, chunk);
    }
}

void arena_fini(Arena *arena) {
    free_chunks(arena, arena->chunks);
    arena->chunks = NULL;
    arena->next = arena->end = NULL;
}

/* Chunks grow, so the one that is kept soon holds all that a repeated job needs. */
void arena_reset(Arena *arena) {
    ArenaChunk *newest = arena->chunks;
    if (!newest) return;
    if (newest->size > LARGEST_CHUNK) {
        arena_fini(arena);
        return;
    }
    free_chunks(arena, newest->next);
    newest->next = NULL;
    poison(newest->bytes, (size_t)(arena->next - newest->bytes));
    arena->next = newest->bytes;
}

/* The first chunk is small, since thousands of arenas hold only a name or a short list. Each later one is
 * larger by only half, since the end of the last is wasted. */
static bool add_chunk(Arena *arena, size_t needed) {
    size_t size =
        arena->chunks ? (arena->chunks->size + arena->chunks->size / 2) & -(size_t)ALIGNMENT : FIRST_CHUNK;
    if (size < SECOND_CHUNK && (arena->chunks || needed > FIRST_CHUNK)) size = SECOND_CHUNK;
    if (size > LARGEST_CHUNK) size = LARGEST_CHUNK;
    if (size < needed) size = needed;
    ArenaChunk *chunk = memory_alloc(arena->memory, sizeof *chunk + size);
    if (!chunk) return false;
    chunk->next = arena->chunks;
    chunk->size = size;
    poison(chunk->bytes, size);
    arena->chunks = chunk;
    arena->next = chunk->bytes;
    arena->end = chunk->bytes + size;
    return true;
}

bool arena_reserve(Arena *arena, size_t size) { return add_chunk(arena, size); }

void *arena_alloc_raw(Arena *arena, size_t size) {
    size_t rounded = (size + RED_ZONE + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    bool fits = arena->chunks && rounded <= (size_t)(arena->end - arena->next);
    if (size > SIZE_MAX / 4 || (!fits && !add_chunk(arena, rounded))) return NULL;
    void *block = arena->next;
    arena->next += rounded;
    unpoison(block, size);
    return block;
}

void *arena_alloc(Arena *arena, size_t size) {
    void *block = arena_alloc_raw(arena, size);
    return block ? memset(block, 0, size) : NULL;
}

/* A list stores no capacity. It is the least power of two, from FIRST_LIST, that holds `count`. */
void *arena_grow(Arena *arena, void *items, int count, size_t item_size) {
    bool is_full = count == 0 || (count >= FIRST_LIST && (count & (count - 1)) == 0);
    if (!is_full) return items;
    void *grown = arena_alloc(arena, item_size * (count ? (size_t)count * 2 : FIRST_LIST));
    if (grown && count) memcpy(grown, items, item_size * (size_t)count);
    return grown;
}

void arena_prefetch(const Arena *arena) {
    for (const ArenaChunk *chunk = arena->chunks; chunk; chunk = chunk->next)
        memory_prefetch(chunk->bytes,
                        chunk == arena->chunks ? (size_t)(arena->next - chunk->bytes) : chunk->size);
}

char *arena_string(Arena *arena, const char *string) {
    size_t size = strlen(string) + 1;
    char *copy = arena_alloc_raw(arena, size);
    return copy ? memcpy(copy, string, size) : NULL;
}
