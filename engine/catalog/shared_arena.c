/* Arenas that are counted, so that objects can share trees and lists. */
#include "engine/catalog/catalog.h"

#include <assert.h>

SharedArena *shared_arena_new(Memory *memory, SharedArena *parent) {
    SharedArena *shared = memory_alloc(memory, sizeof *shared);
    if (!shared) return NULL;
    atomic_init(&shared->references, 1);
    arena_init(&shared->arena, memory);
    shared->parent = shared_arena_hold(parent);
    return shared;
}

SharedArena *shared_arena_hold(SharedArena *shared) {
    assert(!shared || atomic_load(&shared->references) > 0);
    if (shared) atomic_fetch_add(&shared->references, 1);
    return shared;
}

void shared_arena_release(SharedArena *shared) {
    assert(!shared || atomic_load(&shared->references) > 0);
    while (shared && atomic_fetch_sub(&shared->references, 1) == 1) {
        SharedArena *parent = shared->parent;
        arena_fini(&shared->arena);
        memory_free(shared->arena.memory, shared);
        shared = parent;
    }
}
