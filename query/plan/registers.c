/* Gives each step its space. Single values live in the plan. Vectors live in the workspace, as on a stack:
 * a level keeps what later levels read, and reuses the rest as soon as it can, so as to stay in the cache. */
#include "query/plan/sinks.h"

/* Vectors overrun by up to twice the padding: once in a kernel, and once more when it is read. */
enum { SLOT_SIZE = BATCH_SIZE * sizeof(int32_t) + 2 * (size_t)VECTOR_PADDING, MAX_SPARE = 24 };

typedef struct Layout {
    char *base; /* NULL while only measuring */
    size_t peak;
} Layout;

typedef struct Slots {
    Layout *layout;
    size_t top;
    size_t spare[2][MAX_SPARE]; /* by width */
    int spare_count[2];
} Slots;

static void *at_offset(const Layout *layout, size_t offset) {
    return layout->base ? layout->base + offset : NULL;
}

static size_t take(Slots *slots, bool is_wide) {
    if (slots->spare_count[is_wide]) return slots->spare[is_wide][--slots->spare_count[is_wide]];
    slots->top += (size_t)SLOT_SIZE << is_wide;
    if (slots->top > slots->layout->peak) slots->layout->peak = slots->top;
    return slots->top - ((size_t)SLOT_SIZE << is_wide);
}

static void allocate(Slots *slots, Step *step, bool pinned) {
    if (!step || step->is_scalar || step->is_pinned != pinned) return;
    step->offset = take(slots, step->is_wide);
    step->data = step->space = at_offset(slots->layout, step->offset);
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
static size_t lay_out_level(Layout *layout, Level *level, size_t *top) {
    Slots slots = {layout, *top};
    allocate(&slots, level->selection, true);
    if (level->kind == LEVEL_EXPAND || level->kind == LEVEL_MAPPED) {
        level->runs.parents = at_offset(layout, take(&slots, false));
        level->runs.starts = at_offset(layout, take(&slots, false));
    }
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

static void lay_out_branch(Layout *layout, Level *level, size_t bottom) {
    for (; level; level = level->next) {
        size_t top = bottom;
        bottom = lay_out_level(layout, level, &top);
        for (const Step *step = level->steps; step; step = step->next)
            for (int i = 0; step->kind == STEP_STAGE && i < step->stage->branches.count; i++)
                lay_out_branch(layout, step->stage->branches.items[i]->first, top);
    }
}

/* Look-ups may write a whole vector's padding, even for one row. */
static size_t cell_size(const Step *step) {
    bool is_lookup =
        step->kind == STEP_FIND || step->kind == STEP_RANGES || (step->kind == STEP_PASSIVE && step->level);
    return sizeof(int64_t) + (is_lookup ? VECTOR_PADDING : 0);
}

static void assign_cells(Planner *planner) {
    size_t size = VECTOR_PADDING;
    for (int i = 0; i < planner->scalars.count; i++) size += cell_size(planner->scalars.items[i]);
    char *cell = arena_alloc(&planner->plan->arena, size);
    for (int i = 0; i < planner->scalars.count; i++) {
        Step *step = planner->scalars.items[i];
        if (step->data)
            vector_set((Vector){cell}, step->is_wide ? LANE_I64 : LANE_I32, 0,
                       (Value){.integer = *(int64_t *)step->data});
        step->data = step->space = cell;
        cell += cell_size(step);
    }
}

void registers_assign(Planner *planner) {
    const Plan *plan = planner->plan;
    Layout layout = {0};
    for (int i = 0; i < plan->tasks.count; i++) lay_out_branch(&layout, plan->tasks.items[i]->root, 0);
    if (layout.peak) {
        layout.base = workspace_reserve(planner->workspace, layout.peak);
        if (!layout.base) longjmp(planner->escape, ARENA_EXHAUSTED);
        for (int i = 0; i < plan->tasks.count; i++) lay_out_branch(&layout, plan->tasks.items[i]->root, 0);
    }
    assign_cells(planner);
}
