#include "client/heap.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#if defined(__GLIBC__) && defined(MADV_POPULATE_WRITE)
#include <malloc.h>
#include <pthread.h>

enum { HUGE_PAGE = 2 << 20, LARGEST_IN_HEAP = 32 << 20, RESERVE = 256 << 20, PROBE = 1 << 20 };
enum { NEEDED_TO_START = 96 << 20 };

/* The reserve is address space only. Every call here is a hint, and may fail. */
void heap_tune(bool is_shared) {
    if (is_shared) mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, LARGEST_IN_HEAP);
    mallopt(M_TRIM_THRESHOLD, 2 * RESERVE);
    mallopt(M_TOP_PAD, RESERVE);
    char *start = sbrk(0);
    void *volatile probe = malloc(PROBE);
    char *end = sbrk(0);
    free(probe);
    mallopt(M_TOP_PAD, HUGE_PAGE);
    start += -(uintptr_t)start % HUGE_PAGE;
    if (end > start) madvise(start, (size_t)(end - start), MADV_HUGEPAGE);
}

/* A page at a time, since other threads cannot map memory during a call. */
static void *fault_in(void *first) {
    char *page = first, *end = page + NEEDED_TO_START;
    while (page < end && madvise(page, HUGE_PAGE, MADV_POPULATE_WRITE) == 0) page += HUGE_PAGE;
    return NULL;
}

void heap_prepare(void) {
    size_t unused = mallinfo2().keepcost;
    if (unused < NEEDED_TO_START + HUGE_PAGE || sysconf(_SC_NPROCESSORS_ONLN) < 2) return;
    char *start = (char *)sbrk(0) - unused;
    pthread_t thread;
    if (pthread_create(&thread, NULL, fault_in, start + -(uintptr_t)start % HUGE_PAGE) == 0)
        pthread_detach(thread);
}

void heap_settle(void) {
    char *start = (char *)sbrk(0) - RESERVE;
    start += -(uintptr_t)start % HUGE_PAGE;
    madvise(start, RESERVE - HUGE_PAGE, MADV_NOHUGEPAGE);
}

void heap_tighten(void) {
    enum { LARGEST_KEPT = 128 << 10 };
    heap_settle();
    mallopt(M_MMAP_THRESHOLD, LARGEST_KEPT);
    mallopt(M_TRIM_THRESHOLD, HUGE_PAGE);
    mallopt(M_TOP_PAD, 0);
    malloc_trim(0);
}
#else
void heap_tune(bool is_shared) { (void)is_shared; }
void heap_prepare(void) {}
void heap_settle(void) {}
void heap_tighten(void) {}
#endif
