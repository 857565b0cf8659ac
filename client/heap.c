#include "client/heap.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#if defined(__GLIBC__) && defined(MADV_HUGEPAGE)
#include <malloc.h>

enum { HUGE_PAGE = 2 << 20, LARGEST_IN_HEAP = 32 << 20, RESERVE = 256 << 20, PROBE = 1 << 20 };

/* The reserve is address space only. Every call here is a hint, and may fail. */
void heap_tune(void) {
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

void heap_settle(void) {
    char *start = (char *)sbrk(0) - RESERVE;
    start += -(uintptr_t)start % HUGE_PAGE;
    madvise(start, RESERVE - HUGE_PAGE, MADV_NOHUGEPAGE);
}
#else
void heap_tune(void) {}
void heap_settle(void) {}
#endif
