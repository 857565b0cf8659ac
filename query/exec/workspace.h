/* What one thread needs to run plans, above all the registers. No two of its plans run at once, so all of
 * them use the same bytes, which stay in the cache. */
#pragma once

#include "query/physical/plan.h"
#include "query/physical/statistics.h"
#include "query/prepared_query.h"

#include <pthread.h>

typedef struct FaultBuffer FaultBuffer;

/* COLONNADE_COMPILE is "off", "at-once", or "unrested", which compiles what is hot without asking a clock. */
typedef enum Compiling { COMPILE_NEVER, COMPILE_WHEN_HOT, COMPILE_UNRESTED, COMPILE_AT_ONCE } Compiling;

enum { SAVED_REGISTERS = 4 };

struct Workspace {
    Memory *memory;
    const KernelSet *kernels;
    ThreadPool *pool;
    bool use_simd;
    bool names_code; /* for perf, if COLONNADE_PERF_MAP is set */
    Compiling compiling;
    int64_t rests_until;              /* from compiling */
    int64_t run_count, planning_debt; /* see prepared/prepared_query.c */
    pthread_mutex_t mutex;            /* guards `blocks` */
    struct WorkspaceBlock *blocks;    /* the largest first; older ones stay, since states point into them */
    FaultBuffer *spare_faults, *used_faults;
    int32_t ascending[BATCH_SIZE + VECTOR_PADDING];
    int64_t zeros[BATCH_SIZE + VECTOR_PADDING];
    _Alignas(64) char saved[SAVED_REGISTERS * REGISTER_SIZE]; /* see Fragment */
    Statistics statistics;
};

/* The faults of one instruction's rows, lent to it until the run ends. */
struct FaultBuffer {
    FaultBuffer *next;
    struct InstructionState *owner;
    int32_t rows[BATCH_SIZE + VECTOR_PADDING];
};

/* At least `size` bytes, aligned to 64 and valid as long as the workspace; NULL when memory fails. */
char *workspace_reserve(Workspace *workspace, size_t size);
