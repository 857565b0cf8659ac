/* The kernels for any processor, and the description of each. */
#include "query/kernels/loops.h"

enum {
    PHYSICAL_OF_I32 = PHYSICAL_I32,
    PHYSICAL_OF_U32 = PHYSICAL_I32,
    PHYSICAL_OF_I64 = PHYSICAL_I64,
    PHYSICAL_OF_U64 = PHYSICAL_I64
};
enum { PHYSICAL_OF_F64 = PHYSICAL_F64, PHYSICAL_OF_TEXT = PHYSICAL_TEXT };

/* A formula that cannot fail has the fault "0". */
#define INFO(id, arity, padding, Out, A, B, C, value, fault)                                                 \
    {#id,                                                                                                    \
     arity,                                                                                                  \
     (PhysicalType)PHYSICAL_OF_##Out,                                                                        \
     {(PhysicalType)PHYSICAL_OF_##A, (PhysicalType)PHYSICAL_OF_##B, (PhysicalType)PHYSICAL_OF_##C},          \
     sizeof #fault > sizeof "0"},

const KernelInfo *kernel_info(KernelId id) {
    static const KernelInfo infos[] = {FORMULAS(INFO)};
    return &infos[id];
}

bool kernel_has_variant(KernelId id, int scalars) { return plain_kernels[id][scalars] != NULL; }

static Kernel find(KernelId id, int scalars) { return plain_kernels[id][scalars]; }

static int select_rows(int32_t *rows, const int32_t *flags, int count) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
        rows[kept] = i;
        kept += flags[i] & 1;
    }
    return kept;
}

static int add_runs(Runs *runs, const int32_t *lengths, int row, int end) {
    int32_t count = runs->count, filled = runs->starts[count];
    for (; row < end && lengths[row] <= VECTOR_SIZE - filled; row++) {
        runs->parents[count] = row;
        count += lengths[row] > 0;
        runs->starts[count] = filled += lengths[row];
    }
    runs->count = count;
    return row;
}

static void spread(int32_t *parents, int32_t *places, const Runs *runs) {
    static const int32_t zero = 0, one = 1;
    for (int i = 0; i < runs->count; i++)
        write_run32((U32 *)parents + runs->starts[i], (U32 *)parents + runs->starts[i + 1],
                    (U32)runs->parents[i], 0);
    ramp32(places, &zero, &one, SCALAR_A | SCALAR_B, runs);
}

const KernelSet *kernels_portable(void) {
    static const KernelSet set = {
        find,
        select_rows,
        {plain_gather32, plain_gather64},
        {broadcast32, broadcast64},
        {fill32, fill64},
        {ramp32, ramp64},
        add_runs,
        spread,
    };
    return &set;
}

const KernelSet *kernels_at(int number) {
#ifdef __x86_64__
    bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
    if (number == 1 && has_avx2) return kernels_avx2();
    if (number == 2 && has_avx2 && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq"))
        return kernels_avx512();
#endif
    return number == 0 ? kernels_portable() : NULL;
}
