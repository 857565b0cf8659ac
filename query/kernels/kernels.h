/* The loops that do a query's work on vectors. Each exists in a portable, an AVX2 and an AVX-512 build.
 *
 * A kernel never traps, whatever its input: it reports a fault and leaves that row's result arbitrary. It may
 * read and write up to VECTOR_PADDING bytes past `count`, and its output never overlaps an input. */
#pragma once

#include "query/kernels/formulas.h"
#include "storage/types.h"

typedef enum Fault {
    FAULT_NONE,
    FAULT_SMALLINT,
    FAULT_INTEGER,
    FAULT_BIGINT,
    FAULT_FLOAT,
    FAULT_DIVISION,
    FAULT_BYTE_INDEX,
    FAULT_MANY_ROWS,
    FAULT_SERIES_STEP,
    FAULT_SERIES_LENGTH,
    FAULT_FUNCTION,
} Fault;

typedef enum KernelId {
#define KERNEL_ID(id, ...) KERNEL_##id,
    FORMULAS(KERNEL_ID)
#undef KERNEL_ID
        KERNEL_COUNT
} KernelId;

/* A kernel has a variant for each useful mask of the operands that are single values instead of vectors. */
enum { SCALAR_NONE = 0, SCALAR_A = 1, SCALAR_B = 2, SCALAR_C = 4, SCALAR_ALL = 7, SCALAR_MASK_COUNT = 8 };

/* Returns 0, or not 0 if some row has a fault. The variant SCALAR_ALL computes one row, and returns its
 * Fault. */
typedef int (*Kernel)(void *out, const void *a, const void *b, const void *c, int count);

typedef struct KernelInfo {
    const char *name;
    int arity;
    PhysicalType result, operands[3];
    bool is_checked; /* some operands give a fault */
} KernelInfo;

const KernelInfo *kernel_info(KernelId id);
/* Every build has the same variants, so a plan suits any processor. */
bool kernel_has_variant(KernelId id, int scalars);

/* How the rows of an expansion come from those before it: run i repeats row `parents[i]` and fills the
 * places from `starts[i]` to `starts[i + 1]`. The first run is resumed after `skipped` rows. */
typedef struct Runs {
    int32_t *parents, *starts;
    int32_t count, skipped;
} Runs;

/* The pairs are indexed by width: 0 for four bytes, 1 for eight. */
typedef struct KernelSet {
    /* NULL for a variant that the kernel lacks; all have SCALAR_NONE and SCALAR_ALL. */
    Kernel (*find)(KernelId id, int scalars);
    /* Lists the rows whose flag is 1, and returns how many. */
    int (*select)(int32_t *rows, const int32_t *flags, int count);
    /* A row outside 0 to `limit` - 1 gives zero. Any of those values and the padding after them may be read,
     * unless `limit` is 0. */
    void (*gather[2])(void *out, const void *values, int32_t limit, const int32_t *rows, int count);
    void (*broadcast[2])(void *out, const void *value, int count);
    void (*fill[2])(void *out, const void *values, const Runs *runs);
    /* base + slope * (place in the run), wrapping around. */
    void (*ramp[2])(void *out, const void *bases, const void *slopes, int scalars, const Runs *runs);
    /* Appends a run for each row from `row` on whose length is not 0. Returns `end`, or the first row that
     * does not fit in the vector whole. */
    int (*add_runs)(Runs *runs, const int32_t *lengths, int row, int end);
    /* Gives each row its run's parent and its place in the run. Parents ascend, from 0 to VECTOR_SIZE - 1. */
    void (*spread)(int32_t *parents, int32_t *places, const Runs *runs);
} KernelSet;

const KernelSet *kernels_portable(void);
const KernelSet *kernels_avx2(void);
const KernelSet *kernels_avx512(void);
/* The builds that this processor can run, from 0, which is the portable one; NULL past the best. */
const KernelSet *kernels_at(int number);
