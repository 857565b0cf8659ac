/* The state of fusing an operator's instructions into fragments. */
#pragma once

#include "query/compile/code.h"
#include "query/exec/fragment.h"

enum { LONGEST_FRAGMENT = 160, MOST_INPUTS = 3 * LONGEST_FRAGMENT + 1 };

/* A gather's scores rise by the first for each sample that a window would miss, and fall by one for any
 * other.
 */
enum { COST_OF_A_MISS = 5, OFTEN_MISSED = 12, MOSTLY_MISSED = 56, MOST_MISSES = 63 };

/* What is known of one value of the plan while an operator is fused. */
typedef struct Note {
    const Instruction *last_reader;
    int32_t stretch; /* in which the rest holds */
    Words words;
    bool is_inside, is_view;
} Note;

/* Room to work in. Only `notes`, which has one for each of the plan's instructions, must start out zeroed. */
typedef struct Fuser {
    Note *notes;
    const PlanState *state;
    Workspace *workspace;
    const CompiledCode *owner;
    Module module;
    /* The rest describes the latest stretch. */
    OperatorState *op;
    int32_t stretch;
    const Instruction *first, *end;
    InstructionState *first_state, *end_state;
    bool reads_runs, filters, owes_flags;
    int view_count, input_count, saved_count, output_count;
    InstructionState *views[LONGEST_FRAGMENT], *inputs[MOST_INPUTS];
    const InstructionState *outputs[LONGEST_FRAGMENT + 1];
    Words input_words[MOST_INPUTS];
    Lanes parents, places;
    int32_t entry, entry_by_runs; /* of its code in the module; the second may be 0 for none */
    Loop *loop, flat, by_runs;
} Fuser;

/* fuse.c: begin with an operator, and then ask for its next stretch until there is none. Each adds its code
 * to the module. */
void fuse_begin(Fuser *fuser, OperatorState *op);
bool fuse_next(Fuser *fuser);
