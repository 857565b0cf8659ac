/* A loop over rows, described as steps on lanes of 32 bits, and its translation to machine code. Each step
 * defines one value from earlier ones. Nothing here knows of plans: exec/fuse.c writes the description. */
#pragma once

#include "query/compile/x86.h"
#include "query/kernels/kernels.h"

/* An address that is found when the loop runs: from `start`, follow a pointer and add an offset, `depth`
 * times. In a loop by runs, then add `stride` times the number of the run's parent. */
typedef struct Path {
    const void *start;
    int16_t depth, stride;
    int32_t offsets[4];
} Path;

static inline Path path_at(const void *address) { return (Path){address}; }
static inline Path path_follow(Path path, size_t offset) {
    path.offsets[path.depth++] = (int32_t)offset;
    return path;
}

typedef enum StepKind {
    /* These two are read from memory wherever they are used. */
    STEP_CONSTANT,
    STEP_UNIFORM,   /* the word at `path` */
    STEP_ROW,       /* its number in the vector */
    STEP_PLACE,     /* its number in its run, in a loop by runs */
    STEP_LOAD,      /* from the array at `path` */
    STEP_LOAD_HALF, /* the low or high word, by `number`, from an array of 64-bit values */
    STEP_GATHER,    /* see loop_gather */
    STEP_PICK,      /* see loop_pick */
    STEP_ADD,
    STEP_SUB,
    STEP_MUL,
    STEP_AND,
    STEP_OR,
    STEP_XOR,
    STEP_SHL, /* a count above 31 shifts all bits out */
    STEP_SHR,
    STEP_SAR,
    STEP_MIN,
    STEP_MAX,
    STEP_ABS,
    STEP_MUL_HIGH,
    STEP_MUL_HIGH_UNSIGNED,
    STEP_DIFFERS_FROM_BOTH, /* the bits in which a differs from b and from c */
    STEP_DIV,               /* it never traps */
    STEP_SELECT,            /* b where the mask a holds, and c elsewhere */
    STEP_FLAG,              /* a mask as 1 or 0 */
    /* These give masks. */
    STEP_LIVE, /* the lanes that hold rows; the others hold anything */
    STEP_EQ,   /* this and the next four hold only where the mask c does, if there is one */
    STEP_NE,
    STEP_LT,
    STEP_LE,
    STEP_BELOW,
    STEP_BOTH,
    STEP_EITHER,
    STEP_UNLESS,
    STEP_NOT,
    /* These give nothing, and are what the loop is for. */
    STEP_STORE,
    STEP_STORE_WIDE,
    STEP_STORE_WORD, /* of the first lane */
    STEP_CHECK,      /* the loop fails if the mask holds anywhere */
    STEP_FILTER,     /* lists b at `path`, where the mask a holds */
    STEP_REQUIRE,    /* see loop_require */
} StepKind;

/* The number of a step, or 0 for none. */
typedef int16_t Lanes;

/* A value of a query. Those of 64 bits are split, so that all values have as many rows in a register. */
typedef struct Words {
    Lanes low, high;
} Words;

/* How near each other the indexes of neighbouring rows are expected to be. A wrong guess costs only time. */
typedef enum Reach {
    REACH_NEAR, /* within two registers' length */
    REACH_WIDE, /* within eight */
    REACH_FAR,
    REACH_RARE, /* far, and mostly no row wants its value */
} Reach;

typedef struct Step {
    uint8_t kind, reach;
    Lanes in[3];
    Lanes converted; /* the same value as a mask if this is a number, and the other way round */
    Lanes through;   /* of a pick: a picked byte that is its place. Its operand is then the place of that */
    int32_t number;  /* a constant, a half, the size of a gather's elements, or of a requirement */
    Path path;
} Step;

enum { MOST_STEPS = 768, MOST_STEPS_OF_A_KERNEL = 48, POOL_SIZE = 256 };

typedef enum PickKind { PICK_BYTES, PICK_WORDS, PICK_IN_ORDER, PICK_KINDS } PickKind;

typedef struct Loop {
    bool is_scalar;   /* it runs for one row */
    bool can_fail;    /* after it has begun to store */
    const Runs *runs; /* if it goes through these one by one, so that a register never holds rows of two */
    bool has_avx512;
    int picks_left[PICK_KINDS];
    Lanes row, live;
    int count;
    Step steps[MOST_STEPS];
} Loop;

static inline bool step_gives_mask(StepKind kind) { return kind >= STEP_LIVE && kind <= STEP_NOT; }

/* loop.c: numbers and masks are converted to each other as needed. The caller leaves room for the steps. */

void loop_begin(Loop *loop, bool is_scalar);
/* Makes it a loop by runs. */
void loop_follow_runs(Loop *loop, const Runs *runs, bool has_avx512);
Lanes loop_step(Loop *loop, StepKind kind, Lanes a, Lanes b, Lanes c);
Lanes loop_constant(Loop *loop, int32_t value);
Lanes loop_uniform(Loop *loop, Path word);
Lanes loop_row(Loop *loop);
Words loop_load(Loop *loop, Path array, bool is_wide, bool is_scalar);
void loop_store(Loop *loop, Path array, Words value, bool is_scalar);

/* The array has VECTOR_PADDING on both sides, unless it is of bytes or empty. */
typedef struct Gather {
    Path array, limit;
    int size; /* of an element: 1, 4 or 8 */
    Lanes index;
    Reach reach;
    bool is_within; /* a promise that every index is below the limit */
    Lanes unless;   /* a mask of rows that want no value, or 0. Not in a scalar loop */
} Gather;

/* The elements at the indexes; zero unless the index is below the word at `limit`. */
Words loop_gather(Loop *loop, Gather gather);
/* The same in a loop by runs, for an index that is a place from 0 to some cap, plus something that is fixed
 * in each run. The loop refuses a run for which that much of the array is not there. With AVX-512 that is
 * PICK_LENGTH, and the cap must be lower. Words may also be picked in order, by the row's place in its run.
 * Gives 0 if the gather is of another kind. */
Lanes loop_pick(Loop *loop, Gather gather);
enum { PICK_LENGTH = 256 };
/* The mask of the rows for which a gather read its array. */
static inline Lanes loop_gathered(const Loop *loop, Words gather) {
    const Step *step = &loop->steps[gather.low];
    return (step->kind == STEP_GATHER ? step : &loop->steps[step->in[0]])->in[1];
}
/* The loop fails at its end if the mask holds for any row. */
void loop_check(Loop *loop, Lanes mask);
/* The loop refuses before it does anything if the 1, 4 or 8 bytes at `path` are zero. */
void loop_require(Loop *loop, Path path, int size);
/* Lists the numbers of the rows for which the mask holds. A loop has one filter at most. */
void loop_filter(Loop *loop, Path rows, Lanes mask);

/* formulas.c: the kernels of kernels/formulas.h as steps. A fault in any row makes the loop fail. */

bool loop_has_formula(KernelId id);
Words loop_formula(Loop *loop, KernelId id, Words a, Words b, Words c);

/* gathers.c: whether the first register's worth of some indexes lie as near as that. */
bool loop_would_reach(Reach reach, bool has_avx512, const int32_t *indexes, int count, int size,
                      int32_t limit);

/* generate.c */

/* A requirement was not met, and no input was changed; or a check failed, and all was done. */
enum { LOOP_REFUSED = -2, LOOP_FAILED = -1 };
/* Returns one of those, or the number of rows that passed its filter. `count` is 1 to VECTOR_SIZE. */
typedef int (*LoopCode)(const uint32_t *pool, const void *state, const void *vectors, int count);

/* The code of some loops, which is the same wherever it is put. */
typedef struct Module {
    Assembler assembler;
    bool has_avx512;
    int32_t far_gathers[3]; /* where the routines for each size of element start, once they are there */
    /* Of the loop being made. The code holds no constant of a query and no address: it finds those in the
     * pool, or at a distance from one of the two anchors. It must be called with all three. */
    const void *state, *vectors;
    int pool_count;
    uint32_t pool[POOL_SIZE];
} Module;

/* Returns where the loop's code starts in the module, or -1 if it is too large. It adds to the pool. */
int32_t loop_generate(const Loop *loop, Module *module);
