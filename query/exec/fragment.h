/* A fragment is a stretch of an operator's instructions that runs as one loop of machine code. Wherever
 * anything else reads their values, it leaves the same as the interpreter would, so either may run any
 * vector. What runs it is inline here, since it is part of the interpreter's own loop. */
#pragma once

#include "query/compile/loop.h"
#include "query/exec/run.h"

/* Rows, from which the lanes that a run leaves empty cost less than finding each row's parent does. */
enum { LONG_RUN = 24 };

struct Fragment {
    LoopCode code, code_by_runs; /* the second, if there is one, is for an expansion into long runs */
    const void *vectors;         /* its second anchor; the first is the operator's state */
    InstructionState *first, *end;
    Fragment *next;
    bool is_stale;   /* the interpreter has run these instructions since the code did */
    bool reads_runs; /* the selection and the places of an expansion */
    bool filters;    /* it makes the selection of the next operator, which is a filter */
    int16_t view_count, input_count, saved_count;
    /* First the views, which are brought up to date before the loop: see update_view. Then the values
     * that it reads from elsewhere. The first `saved_count` of those it may overwrite before it fails, so it
     * keeps copies in the workspace. */
    InstructionState **listed;
    int32_t entry, entry_by_runs, code_end; /* within the module */
    uint32_t pool[];
};

/* Rows that count up are read where they lie, with no copy. */
static inline bool borrow(InstructionState *instruction, void *values, int32_t limit,
                          const InstructionState *rows, int count) {
    int32_t first = rows->sequence;
    if (first < 0 || first > limit - count) return false;
    instruction->data = (char *)values + ((size_t)first << (2 + instruction->is_wide));
    return true;
}

/* Gives each row of an expansion its parent and its place. */
static inline void spread_runs(const Run *run, OperatorState *op) {
    InstructionState *selection = op->selection;
    if (!op->has_selection) selection->sequence = -1;
    if (op->has_selection && !op->runs.skipped)
        run->kernels->broadcast[0](op->places, run->workspace->zeros, op->count);
    else
        run->kernels->spread(selection->data = selection->space, op->places, &op->runs);
    op->has_selection = op->has_places = true;
}

/* A view borrows its values, and the loop only reads them. The ramp of a scan is one too, since others borrow
 * by its sequence. False if the rows do not count up this time. */
static inline bool update_view(InstructionState *view, const OperatorState *op) {
    InstructionState *const *in = view->operands;
    if (view->kind == INSTRUCTION_RAMP) {
        uint32_t first = *(const uint32_t *)in[0]->data + (uint32_t)op->runs.skipped;
        view->sequence = first < INT32_MAX - BATCH_SIZE ? (int32_t)first : -1;
        return true;
    }
    if (view->kind == INSTRUCTION_GATHER || view->kind == INSTRUCTION_GATHER_NULLS) {
        const Rows *rows = view->relation->rows;
        Vector column = rows->columns[view->number];
        void *values = view->kind == INSTRUCTION_GATHER ? column.values : column.nulls;
        return values && borrow(view, values, rows->count, in[0], op->count);
    }
    if (view->kind == INSTRUCTION_FILL && !op->has_selection) return false;
    const InstructionState *rows = view->kind == INSTRUCTION_FILL ? op->selection : in[1];
    view->sequence = (in[0]->sequence | rows->sequence) < 0 ? -1 : in[0]->sequence + rows->sequence;
    return borrow(view, in[0]->data, in[0]->op->count, rows, op->count);
}

/* fragment.c: the rare parts. The first is false if an input has faults, which only the interpreter follows.
 */
bool fragment_ready(Fragment *fragment);
void fragment_fail(const Run *run, OperatorState *op, const Fragment *fragment, bool has_stored);

/* False if the interpreter must run the instructions instead. */
static inline bool fragment_run(const Run *run, OperatorState *op, Fragment *fragment) {
    if (__builtin_expect(run->has_faults | fragment->is_stale, 0) && !fragment_ready(fragment)) return false;
    int kept = LOOP_REFUSED, view = 0;
    while (view < fragment->view_count && update_view(fragment->listed[view], op)) view++;
    bool has_views = view == fragment->view_count;
    if (has_views && fragment->code_by_runs && op->runs.count * LONG_RUN <= op->count)
        kept = fragment->code_by_runs(fragment->pool, op, fragment->vectors, op->count);
    if (has_views && kept == LOOP_REFUSED) {
        if (fragment->reads_runs && !op->has_places) spread_runs(run, op);
        kept = fragment->code(fragment->pool, op, fragment->vectors, op->count);
    }
    if (__builtin_expect(kept < 0, 0))
        fragment_fail(run, op, fragment, kept == LOOP_FAILED);
    else if (fragment->filters)
        op->next->selected = kept;
    return kept >= 0;
}
