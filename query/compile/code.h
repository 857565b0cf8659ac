/* Memory for machine code. A page is written first, and then becomes executable and read-only for good. */
#pragma once

#include "storage/base/memory.h"

typedef struct Code {
    const char *start;
    size_t size;
} Code;

/* A copy of the bytes that can be run. Its start is NULL if memory fails, or the system forbids that. */
Code code_new(Memory *memory, const void *bytes, size_t size);
void code_free(Memory *memory, Code code);

/* Adds a line to /tmp/perf-PID.map, which is where perf looks for the names of code that has no file. */
void code_name_for_perf(Code code, const char *name);
