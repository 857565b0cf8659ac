/* Copies the steps into one block, in the order in which they run, each single value beside its step. A large
 * plan does not stay in the cache from one run to the next, and the processor can fetch a block ahead. */
#include "query/plan/sinks.h"

#include <string.h>

typedef struct Packer {
    char *next, *registers;
} Packer;

/* Look-ups may write a whole vector's padding, even for one row. */
static size_t cell_size(const Step *step) {
    bool is_lookup =
        step->kind == STEP_FIND || step->kind == STEP_RANGES || (step->kind == STEP_PASSIVE && step->level);
    return step->is_scalar ? sizeof(int64_t) + (is_lookup ? VECTOR_PADDING : 0) : 0;
}

/* A step that has moved is marked by pointing at itself, and its `space` is then its copy. */
static Step *pack(Packer *packer, Step *step) {
    if (!step || step->last_reader == step) return step ? step->space : NULL;
    size_t size = step_size(step), operand_count = (size - sizeof *step) / sizeof(Step *);
    for (size_t i = 0; i < operand_count; i++) step->operands[i] = pack(packer, step->operands[i]);
    Step *copy = memcpy(packer->next, step, size);
    packer->next += size + cell_size(step);
    copy->faults = NULL;
    copy->space = step->is_scalar ? (char *)copy + size : packer->registers + step->offset;
    if (step->is_scalar && step->data)
        vector_set((Vector){copy->space}, step->is_wide ? PHYSICAL_I64 : PHYSICAL_I32, 0,
                   (Value){.integer = *(int64_t *)step->data});
    if (step->is_scalar || !step->data) copy->data = copy->space;
    copy->second = pack(packer, step->second);
    step->last_reader = step;
    return step->space = copy;
}

static void pack_levels(Packer *packer, Level *level) {
    for (; level; level = level->next) {
        level->input = pack(packer, level->input);
        level->selection = pack(packer, level->selection);
        if (level->kind == LEVEL_EXPAND || level->kind == LEVEL_MAPPED) {
            level->runs.parents = (int32_t *)(packer->registers + level->runs_offset);
            level->runs.starts = level->runs.parents + BATCH_SIZE + VECTOR_PADDING / sizeof(int32_t);
            level->places = (int32_t *)(packer->registers + level->places_offset);
        }
        for (Step **link = &level->steps; *link; link = &(*link)->next) {
            const Step *step = *link = pack(packer, *link);
            for (int i = 0; step->kind == STEP_STAGE && i < step->stage->branches.count; i++)
                pack_levels(packer, step->stage->branches.items[i]->first);
        }
        Branch *branch = level->branch;
        for (int i = 0; branch && i < branch->stage->shapes.count; i++) {
            branch->values[i] = pack(packer, branch->values[i]);
            branch->nulls[i] = pack(packer, branch->nulls[i]);
        }
    }
}

void steps_pack(Planner *planner) {
    planner->plan->step_count = (size_t)planner->steps.count;
    size_t size = VECTOR_PADDING;
    for (int i = 0; i < planner->steps.count; i++)
        size += step_size(planner->steps.items[i]) + cell_size(planner->steps.items[i]);
    Packer packer = {arena_alloc(&planner->plan->arena, size), planner->plan->registers};
    for (int i = 0; i < planner->plan->tasks.count; i++)
        pack_levels(&packer, planner->plan->tasks.items[i]->root);
}
