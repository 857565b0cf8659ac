/* What the parts of the code generator share. It goes through a loop's steps once, and gives each value a
 * register as it is defined. With AVX2 a mask is a vector of 0 and -1; with AVX-512 it has a mask register.
 */
#pragma once

#include "query/compile/loop.h"

/* The first four are the arguments of a LoopCode. RAX, R10, R11 and R12 are for any step to use. */
#define POOL RDI
#define STATE RSI
#define VECTORS RDX
#define ROWS_LEFT RCX
#define FIRST_ROW R8
#define ROWS_KEPT R9
#define FAILED R13 /* 0 or -1 */
#define TABLES RBX
#define PARENT R14 /* in a loop by runs, of the run; and where in that FIRST_ROW is */
#define FIRST_PLACE R15

/* So are the first four vector registers, and the first two mask registers. */
enum { SCRATCH_VECTORS = 4, SCRATCH_MASKS = 2 };
/* The stack has slots of a vector each. The first holds the indexes of a gather, and the second the
 * words below. */
enum { SLOT_SIZE = 64, SLOT_COUNT = 56, RESERVED_SLOTS = 2 };
enum { NOWHERE = -1 };

/* Constants of the generator's own. */
typedef struct Tables {
    _Alignas(64) int32_t halves[2][16]; /* of two vectors of 64-bit values, the low words or the high ones */
    int32_t interleaved[2][16];         /* the reverse */
    int32_t high_words[16];             /* of the products of even lanes and those of odd ones */
    int32_t all_ones[8], nibbles[8];
    int32_t one;
    int32_t outside[4]; /* the bits that no place has in a window of 16, 32, 64 or 128 */
    _Alignas(64) int32_t counting[VECTOR_SIZE + 16];
    uint32_t raised[256]; /* for each mask of eight lanes, the numbers of those lanes, a nibble each */
} Tables;

typedef struct Home {
    Lanes last_reader; /* 0 for a step that is not needed */
    int8_t number;     /* of its register */
    int8_t slot;       /* where it went when registers ran out */
    int8_t held;       /* the first of the registers that a pick holds, or the number of its PICKED_ROW */
} Home;

typedef struct Generator {
    const Loop *loop;
    Module *module;
    Assembler *assembler;
    bool has_masks; /* AVX-512 */
    OperandKind width;
    int lane_count;
    int vector_count; /* of the registers that picks do not hold */
    bool is_too_large;
    uint32_t free[2], reserved; /* bits of vector and of mask registers; and vectors that must stay */
    uint64_t free_slots;
    Lanes holders[2][32];
    Home homes[MOST_STEPS];
} Generator;

static inline void emit3(Generator *g, Opcode opcode, Operand reg, Operand second, Operand rm) {
    x86_encode(g->assembler, opcode, reg, second, rm, NO_IMMEDIATE);
}
static inline void emit(Generator *g, Opcode opcode, Operand reg, Operand rm) {
    emit3(g, opcode, reg, NO_OPERAND, rm);
}
/* An instruction with one operand and an immediate byte. */
static inline void emit_byte(Generator *g, Opcode opcode, Operand rm, int immediate) {
    x86_encode(g->assembler, opcode, NO_OPERAND, NO_OPERAND, rm, immediate);
}
static inline Operand vector(const Generator *g, int number) { return x86_register(g->width, number); }
static inline Operand resized(Operand operand, OperandKind kind) {
    return x86_register(kind, operand.number);
}
static inline Operand word(Operand memory) {
    memory.is_word = true;
    return memory;
}
static inline Operand broadcast(Operand memory) {
    memory.broadcasts = true;
    return memory;
}
#define END_OF_ROWS x86_at(RSP, SLOT_SIZE) /* of the vector, or of the run */
#define NEXT_RUN x86_at(RSP, SLOT_SIZE + 4)
#define PICKED_ROW(number) x86_at(RSP, SLOT_SIZE + 8 + 8 * (number)) /* its address */
#define TABLE(member) x86_at(TABLES, offsetof(Tables, member))

/* homes.c: where values are. What finds an operand in memory may use RAX for that. */

void homes_init(Generator *g);
/* Gives a step its register, and sends another value to the stack if none is free. */
Operand home_take(Generator *g, Lanes value);
/* Frees the registers of the operands that `reader` is the last to need. They can still be read by it. */
void homes_release(Generator *g, Lanes reader);
/* The same for their slots, once the reader is done. */
void homes_release_slots(Generator *g, Lanes reader);
Operand home_of_path(Generator *g, Path path);
/* The word of a constant or a uniform value. */
Operand home_of_word(Generator *g, Lanes value);
/* The value in a register, which is the scratch register of this number if it had none. */
Operand in_register(Generator *g, Lanes value, int scratch);
/* The same, or in memory, for an instruction's last operand. */
Operand in_any_place(Generator *g, Lanes value, int scratch);

/* gathers.c */

/* Adds to the module the routines that the loop's gathers will call. */
void gathers_prepare(Generator *g);
/* Makes this gather, and later ones that have the same operands. */
void gathers_generate(Generator *g, Lanes first);
/* Loads from the array in RAX, by eight indexes from the `first` on. With AVX2 those are in the second vector
 * register. Each may lead to a byte of the array in R12, which then takes its place. */
void gathers_load_eight(Generator *g, Operand result, int first, int size, bool is_through_bytes);

/* picks.c */

/* At the start of a run: finds the picks' rows, or jumps to `refusal`. */
void picks_hold(Generator *g, int32_t refusal);
void picks_generate(Generator *g, Lanes pick);

/* generate.c: puts a general register's low word in all lanes of a scratch register. */
void generate_broadcast(Generator *g, Operand destination, Gpr source);
