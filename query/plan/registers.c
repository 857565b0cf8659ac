/* Vectors live in the workspace, as on a stack: a level keeps what later levels read, and reuses the rest as
 * soon as it can, so as to stay in the cache. */
#include "query/plan/sinks.h"

/* Vectors overrun by up to twice the padding: once in a kernel, and once more when it is read. */
enum { SLOT_SIZE = BATCH_SIZE * sizeof(int32_t) + 2 * (size_t)VECTOR_PADDING, MAX_SPARE = 24 };

typedef struct Slots {
    size_t *peak;
    size_t top;
    size_t spare[2][MAX_SPARE]; /* by width */
    int spare_count[2];
} Slots;

static size_t take(Slots *slots, bool is_wide) {
    if (slots->spare_count[is_wide]) return slots->spare[is_wide][--slots->spare_count[is_wide]];
    slots->top += (size_t)SLOT_SIZE << is_wide;
    if (slots->top > *slots->peak) *slots->peak = slots->top;
    return slots->top - ((size_t)SLOT_SIZE << is_wide);
}

static void allocate(Slots *slots, Step *step, bool pinned) {
    if (!step || step->is_scalar || step->is_pinned != pinned) return;
    step->offset = take(slots, step->is_wide);
}

static void release(Slots *slots, const Step *step) {
    if (!step || step->is_scalar || step->is_pinned) return;
    int *count = &slots->spare_count[step->is_wide];
    if (*count < MAX_SPARE) slots->spare[step->is_wide][(*count)++] = step->offset;
}

static void release_operands(Slots *slots, const Step *step) {
    for (int i = 0; i < step->operand_count; i++) {
        int first = 0;
        while (step->operands[first] != step->operands[i]) first++;
        if (first == i && step->operands[i]->last_reader == step) release(slots, step->operands[i]);
    }
    if (!step->last_reader) release(slots, step);
    if (step->second && !step->second->last_reader) release(slots, step->second);
}

/* Returns the top of what the next level must leave alone, and sets `*top` to that of all that it uses. */
static size_t lay_out_level(size_t *peak, Level *level, size_t *top) {
    Slots slots = {peak, *top};
    allocate(&slots, level->selection, true);
    if (level->kind == LEVEL_EXPAND || level->kind == LEVEL_MAPPED) level->runs_offset = take(&slots, true);
    for (Step *step = level->steps; step; step = step->next) {
        allocate(&slots, step, true);
        allocate(&slots, step->second, true);
    }
    size_t kept = slots.top;
    for (Step *step = level->steps; step; step = step->next) {
        allocate(&slots, step, false);
        allocate(&slots, step->second, false);
        release_operands(&slots, step);
    }
    *top = slots.top;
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
