/* Handing a fragment's instructions to the interpreter, and taking them back. */
#include "query/exec/fragment.h"

bool fragment_ready(Fragment *fragment) {
    InstructionState *const *inputs = fragment->listed + fragment->view_count;
    for (int i = 0; i < fragment->input_count; i++) {
        if (!inputs[i]->faults) continue;
        fragment->is_stale = true;
        return false;
    }
    for (InstructionState *at = fragment->first; fragment->is_stale && at != fragment->end; at = at->next) {
        at->data = at->space;
        at->sequence = -1;
        at->faults = NULL;
    }
    fragment->is_stale = false;
    return true;
}

void fragment_fail(const Run *run, OperatorState *op, const Fragment *fragment, bool has_stored) {
    InstructionState *const *inputs = fragment->listed + fragment->view_count;
    for (int i = 0, used = 0; has_stored && i < fragment->saved_count; used += 1 + inputs[i++]->is_wide)
        memcpy(inputs[i]->space, run->workspace->saved + (size_t)used * REGISTER_SIZE,
               (size_t)op->count << (2 + inputs[i]->is_wide));
    if (op->fragments) operator_cool(op);
}
