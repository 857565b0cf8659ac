#include "storage/base/memory.h"

#include "storage/base/machine.h"
#include "storage/base/pages.h"
#include "storage/base/poison.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Each block follows a header of one alignment unit, which holds its size. */
enum { HEADER_SIZE = 64 };

static void refund(Memory *memory, const Memory *end, size_t size) {
    for (; memory != end; memory = memory->parent) atomic_fetch_sub(&memory->used, size);
}

/* Adds to the Memory and to each of its ancestors, or to none of them if any would pass its limit. */
static bool charge(Memory *memory, size_t size) {
    size_t left_free = 0;
    for (Memory *account = memory; account; left_free = account->leaves_free, account = account->parent) {
        size_t used = atomic_fetch_add(&account->used, size) + size;
        bool is_doomed =
            atomic_load(&account->fail_after) > 0 && atomic_fetch_sub(&account->fail_after, 1) == 1;
        if (is_doomed || (account->limit && used + left_free > account->limit)) {
            refund(memory, account->parent, size);
            return false;
        }
        size_t peak = atomic_load(&account->peak);
        while (used > peak && !atomic_compare_exchange_weak(&account->peak, &peak, used)) continue;
    }
    return true;
}

void memory_move(Memory *memory, Memory *parent) {
    size_t used = atomic_load(&memory->used);
    refund(memory->parent, NULL, used);
    memory->parent = parent;
    for (; parent; parent = parent->parent) atomic_fetch_add(&parent->used, used);
}

void *memory_alloc(Memory *memory, size_t size) {
    if (size > SIZE_MAX / 4 || !charge(memory, size + HEADER_SIZE)) return NULL;
    void *header;
    if (posix_memalign(&header, HEADER_SIZE, size + HEADER_SIZE) != 0) {
        refund(memory, NULL, size + HEADER_SIZE);
        return NULL;
    }
    machine_prefer_huge_pages(header, size);
    *(size_t *)header = size;
    poison(header, HEADER_SIZE);
    return (char *)header + HEADER_SIZE;
}

void *memory_zeroed(Memory *memory, size_t size) {
    void *block = memory_alloc(memory, size);
    return block ? memset(block, 0, size) : NULL;
}

void *memory_resize(Memory *memory, void *block, size_t size) {
    void *resized = memory_alloc(memory, size);
    if (!resized || !block) return resized;
    memcpy(resized, block, size < memory_size(block) ? size : memory_size(block));
    memory_free(memory, block);
    return resized;
}

void memory_free(Memory *memory, void *block) {
    if (!block) return;
    refund(memory, NULL, memory_size(block) + HEADER_SIZE);
    free((char *)block - HEADER_SIZE);
}

static size_t in_whole_pages(size_t size) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    return (size + page - 1) / page * page;
}

void *memory_map(Memory *memory, size_t size) {
    if (!charge(memory, in_whole_pages(size))) return NULL;
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    if (pages != MAP_FAILED) return pages;
    refund(memory, NULL, in_whole_pages(size));
    return NULL;
}

void memory_unmap(Memory *memory, void *pages, size_t size) {
    munmap(pages, size);
    refund(memory, NULL, in_whole_pages(size));
}

/* The header is poisoned, so that a read before the block is caught. Only this may look. */
__attribute__((no_sanitize_address)) size_t memory_size(const void *block) {
    return block ? *(const size_t *)((const char *)block - HEADER_SIZE) : 0;
}
