/* The memory that vectors live in. Plans borrow it; no two run at once, so all of them use the same bytes. */
#pragma once

#include "query/exec/plan.h"

#include <pthread.h>

typedef struct FaultBuffer FaultBuffer;

/* What a column of a built-in or derived table holds. */
typedef struct ColumnSummary {
    const Table *table;
    int column;
    uint64_t version, column_version;
    int64_t low, high;
    int32_t stride; /* if it counts from low to high over and over, the rows for each value; or 0 */
    bool has_nulls;
} ColumnSummary;

/* Whether two columns were equal at these versions. */
typedef struct Comparison {
    uint64_t place, versions[4];
    bool are_equal;
} Comparison;

enum { SUMMARY_COUNT = 1021, COMPARISON_COUNT = 251 };

struct Workspace {
    Memory *memory;
    const KernelSet *kernels;
    ThreadPool *crew;
    bool use_simd;
    int64_t run_count, planning_debt; /* see program.c */
    pthread_mutex_t mutex;            /* guards `blocks` */
    struct WorkspaceBlock *blocks;    /* the largest first; older ones stay, since plans point into them */
    FaultBuffer *spare_faults, *used_faults;
    int32_t ascending[BATCH_SIZE + VECTOR_PADDING];
    int64_t zeros[BATCH_SIZE + VECTOR_PADDING];
    Comparison comparisons[COMPARISON_COUNT];
    ColumnSummary summaries[SUMMARY_COUNT]; /* a cache for the planner */
};

struct FaultBuffer {
    FaultBuffer *next;
    Step *owner;
    int32_t rows[BATCH_SIZE + VECTOR_PADDING];
};

/* At least `size` bytes, aligned to 64 and valid as long as the workspace; NULL when memory fails. */
char *workspace_reserve(Workspace *workspace, size_t size);
/* Whether it holds for the attached tables. The answer is kept until they change. */
bool workspace_is_aligned(Workspace *workspace, const Alignment *alignment);
