/* Gives each vector a register, as on a stack: an operator keeps what later operators read, and reuses the
 * rest as soon as it can, so as to stay in the cache. */
#include "query/optimize/sinks.h"

enum { MAX_SPARE = 24 };

/* The registers of one operator. */
typedef struct Registers {
    Planner *planner;
    int top;
    int spare[2][MAX_SPARE]; /* by width */
    int spare_count[2];
} Registers;

static int take(Registers *registers, bool is_wide) {
    if (registers->spare_count[is_wide]) return registers->spare[is_wide][--registers->spare_count[is_wide]];
    Plan *plan = registers->planner->plan;
    int number = registers->top;
    registers->top += 1 + is_wide;
    if (registers->top > plan->register_count) plan->register_count = registers->top;
    return number;
}

static InstructionDraft *draft_of(const Registers *registers, const Instruction *value) {
    return &registers->planner->instructions.items[value->id];
}

static void allocate(Registers *registers, const Instruction *value, bool pinned) {
    if (!value || value->is_scalar || value->is_pinned != pinned) return;
    draft_of(registers, value)->built->register_number = take(registers, instruction_is_wide(value));
}

/* Frees the value's register if `reader` is the last to need it. NULL stands for a value that nothing reads.
 */
static void release(Registers *registers, const Instruction *value, const Instruction *reader) {
    if (!value || value->is_scalar || value->is_pinned || draft_of(registers, value)->last_reader != reader)
        return;
    bool is_wide = instruction_is_wide(value);
    int *count = &registers->spare_count[is_wide];
    if (*count < MAX_SPARE) registers->spare[is_wide][(*count)++] = value->register_number;
}

static void release_operands(Registers *registers, const Instruction *instruction) {
    for (int i = 0; i < instruction->operand_count; i++) {
        int first = 0;
        while (instruction->operands[first] != instruction->operands[i]) first++;
        if (first == i) release(registers, instruction->operands[i], instruction);
    }
    release(registers, instruction, NULL);
    release(registers, instruction->second, NULL);
}

/* Returns the top of what the next operator must leave alone, and sets `*top` to that of all that it uses. */
static int lay_out_operator(Planner *planner, Operator *op, int *top) {
    if (op->is_scalar) return *top;
    Registers registers = {planner, *top};
    allocate(&registers, op->selection, true);
    if (op->kind == OPERATOR_EXPAND || op->kind == OPERATOR_MAPPED)
        op->runs_register = take(&registers, true);
    /* A first scan has one run at a time, so it never lists places. */
    if (op->kind == OPERATOR_EXPAND && !op->is_first_scan) op->places_register = take(&registers, false);
    for (const Instruction *at = op->instructions; at; at = at->next) {
        allocate(&registers, at, true);
        allocate(&registers, at->second, true);
    }
    int kept = registers.top;
    for (const Instruction *at = op->instructions; at; at = at->next) {
        allocate(&registers, at, false);
        allocate(&registers, at->second, false);
        release_operands(&registers, at);
    }
    *top = registers.top;
    return kept;
}

/* A sink runs in the middle of its operator's instructions, so its pipelines go above all that those use. */
static void lay_out_pipeline(Planner *planner, const Operator *op, int bottom) {
    for (; op; op = op->next) {
        int top = bottom;
        bottom = lay_out_operator(planner, planner->operators.items[op->id]->built, &top);
        for (const Instruction *at = op->instructions; at; at = at->next)
            for (int i = 0; at->kind == INSTRUCTION_SINK && i < at->sink->pipelines.count; i++)
                lay_out_pipeline(planner, at->sink->pipelines.items[i].first, top);
    }
}

void registers_assign(Planner *planner) {
    const Plan *plan = planner->plan;
    for (int i = 0; i < plan->subplans.count; i++)
        lay_out_pipeline(planner, plan->subplans.items[i]->root, 0);
}
