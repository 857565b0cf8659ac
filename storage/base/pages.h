/* Whole pages from the system, counted as all other memory is. They start out writable and zeroed. */
#pragma once

#include "storage/base/memory.h"

/* NULL past the limit, or if the system refuses. */
void *memory_map(Memory *memory, size_t size);
void memory_unmap(Memory *memory, void *pages, size_t size);
