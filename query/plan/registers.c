/* Vectors live in the workspace, as on a stack: a level keeps what later levels read, and reuses the rest as
 * soon as it can, so as to stay in the cache. */
#include "query/plan/sinks.h"

/* Vectors overrun by up to twice the padding: once in a kernel, and once more when it is read. */
enum { REGISTER_SIZE = BATCH_SIZE * sizeof(int32_t) + 2 * (size_t)VECTOR_PADDING, MAX_SPARE = 24 };

typedef struct Registers {
    size_t *peak;
    size_t top;
    size_t spare[2][MAX_SPARE]; /* by width */
    int spare_count[2];
} Registers;

static size_t take(Registers *registers, bool is_wide) {
    if (registers->spare_count[is_wide]) return registers->spare[is_wide][--registers->spare_count[is_wide]];
    registers->top += (size_t)REGISTER_SIZE << is_wide;
    if (registers->top > *registers->peak) *registers->peak = registers->top;
    return registers->top - ((size_t)REGISTER_SIZE << is_wide);
}

static void allocate(Registers *registers, Step *step, bool pinned) {
    if (!step || step->is_scalar || step->is_pinned != pinned) return;
    step->offset = take(registers, step->is_wide);
}

static void release(Registers *registers, const Step *step) {
    if (!step || step->is_scalar || step->is_pinned) return;
    int *count = &registers->spare_count[step->is_wide];
    if (*count < MAX_SPARE) registers->spare[step->is_wide][(*count)++] = step->offset;
}

static void release_operands(Registers *registers, const Step *step) {
    for (int i = 0; i < step->operand_count; i++) {
        int first = 0;
        while (step->operands[first] != step->operands[i]) first++;
        if (first == i && step->operands[i]->last_reader == step) release(registers, step->operands[i]);
    }
    if (!step->last_reader) release(registers, step);
    if (step->second && !step->second->last_reader) release(registers, step->second);
}

/* Returns the top of what the next level must leave alone, and sets `*top` to that of all that it uses. */
static size_t lay_out_level(size_t *peak, Level *level, size_t *top) {
    Registers registers = {peak, *top};
    allocate(&registers, level->selection, true);
    if (level->kind == LEVEL_EXPAND || level->kind == LEVEL_MAPPED)
        level->runs_offset = take(&registers, true);
    if (level->kind == LEVEL_EXPAND && !level->sharing) level->places_offset = take(&registers, false);
    for (Step *step = level->steps; step; step = step->next) {
        allocate(&registers, step, true);
        allocate(&registers, step->second, true);
    }
    size_t kept = registers.top;
    for (Step *step = level->steps; step; step = step->next) {
        allocate(&registers, step, false);
        allocate(&registers, step->second, false);
        release_operands(&registers, step);
    }
    *top = registers.top;
    return kept;
}

static void lay_out_branch(size_t *peak, Level *level, size_t bottom) {
    for (; level; level = level->next) {
        size_t top = bottom;
        bottom = lay_out_level(peak, level, &top);
        for (const Step *step = level->steps; step; step = step->next)
            for (int i = 0; step->kind == STEP_STAGE && i < step->stage->branches.count; i++)
                lay_out_branch(peak, step->stage->branches.items[i]->first, top);
    }
}

void registers_assign(Planner *planner) {
    Plan *plan = planner->plan;
    for (int i = 0; i < plan->tasks.count; i++)
        lay_out_branch(&plan->register_size, plan->tasks.items[i]->root, 0);
    if (plan->register_size &&
        !(plan->registers = workspace_reserve(planner->workspace, plan->register_size)))
        longjmp(planner->escape, ARENA_EXHAUSTED);
}
