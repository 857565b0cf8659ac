/* Copies a scan and all the levels after it for another thread. What has one value for the whole scan, such
 * as a table, another task's result or a step of an earlier level, is shared and only read. */
#include "query/exec/run.h"

#include <string.h>

typedef struct Pair {
    const void *original;
    void *copy;
} Pair;

typedef struct Copier {
    Plan *plan;
    Twin *twin;
    char *registers;
    Pair *pairs;
    size_t mask;
    jmp_buf escape;
} Copier;

static Pair *pair_of(const Copier *copier, const void *original) {
    size_t at = hash_fold(0, (uintptr_t)original) & copier->mask;
    while (copier->pairs[at].original && copier->pairs[at].original != original) at = (at + 1) & copier->mask;
    return &copier->pairs[at];
}

static void *duplicate(Copier *copier, const void *original, size_t size) {
    void *copy = memcpy(arena_alloc_raw(&copier->plan->arena, size), original, size);
    *pair_of(copier, original) = (Pair){original, copy};
    return copy;
}

static void *own_register(const Copier *copier, void *address) {
    uintptr_t offset = (uintptr_t)address - (uintptr_t)copier->plan->registers;
    return offset < copier->plan->register_size ? copier->registers + offset : address;
}

static Relation *own_relation(const Copier *copier, Relation *relation) {
    Stage *stage = relation && relation->stage ? pair_of(copier, relation->stage)->copy : NULL;
    return !stage ? relation : relation == &relation->stage->result ? &stage->result : &stage->extra;
}

static Stage *copy_stage(Copier *copier, const Stage *stage);

static Step *copy_step(Copier *copier, Step *step) {
    if (!step || !step->level || step->level->is_scalar) return step;
    Step *copy = pair_of(copier, step)->copy;
    if (copy) return copy;
    size_t size = step_size(step);
    copy = duplicate(copier, step, size + (step->is_scalar ? sizeof(int64_t) : 0));
    copy->level = pair_of(copier, step->level)->copy;
    copy->faults = NULL;
    copy->space = step->is_scalar ? (char *)copy + size : own_register(copier, step->space);
    copy->data = step->is_scalar ? copy->space : own_register(copier, step->data);
    copy->second = copy_step(copier, step->second);
    for (size_t i = 0; i < (size - sizeof *step) / sizeof(Step *); i++)
        copy->operands[i] = copy_step(copier, step->operands[i]);
    if (step->kind == STEP_STAGE) copy->stage = copy_stage(copier, step->stage);
    if (step->kind == STEP_COUNT || step->kind == STEP_GATHER || step->kind == STEP_GATHER_NULLS)
        copy->relation = own_relation(copier, step->relation);
    if (step->kind == STEP_FIND || step->kind == STEP_RANGES)
        LIST_ADD(&copier->plan->arena, copier->twin->probes, step);
    copier->twin->is_volatile |= step->kind == STEP_FUNCTION && step->call->function->is_volatile;
    return copy;
}

static Branch *copy_branch(Copier *copier, const Branch *branch, Stage *stage) {
    Arena *arena = &copier->plan->arena;
    int count = stage->shapes.count;
    Branch *copy = ARENA_NEW(arena, Branch);
    *copy = (Branch){stage, pair_of(copier, branch->first)->copy, ARENA_ARRAY(arena, Step *, count),
                     ARENA_ARRAY(arena, Step *, count), ARENA_ARRAY(arena, Vector, count)};
    for (int i = 0; i < count; i++) {
        copy->values[i] = copy_step(copier, branch->values[i]);
        copy->nulls[i] = copy_step(copier, branch->nulls[i]);
    }
    LIST_ADD(arena, stage->branches, copy);
    return copy;
}

static Level *copy_levels(Copier *copier, const Level *level, Stage *stage) {
    Level *first = NULL;
    for (Level **place = &first; level; level = level->next, place = &(*place)->next) {
        Level *copy = *place = duplicate(copier, level, sizeof *level);
        copy->input = copy_step(copier, level->input);
        copy->selection = copy_step(copier, level->selection);
        copy->seeks = level->seeks ? stage : NULL;
        copy->origins = own_relation(copier, level->origins);
        copy->runs.parents = own_register(copier, level->runs.parents);
        copy->runs.starts = own_register(copier, level->runs.starts);
        copy->places = own_register(copier, level->places);
        for (Step **link = &copy->steps; *link; link = &(*link)->next) *link = copy_step(copier, *link);
        if (level->branch) copy->branch = copy_branch(copier, level->branch, stage);
    }
    return first;
}

static void open_copy(Copier *copier, Stage *stage) {
    LIST_ADD(&copier->plan->arena, copier->plan->stages, stage);
    if (!stage_open(stage, copier->plan->arena.memory)) longjmp(copier->escape, ARENA_EXHAUSTED);
}

static Stage *copy_stage(Copier *copier, const Stage *stage) {
    Stage *copy = duplicate(copier, stage, sizeof *stage);
    size_t kept = offsetof(Stage, branches);
    memset((char *)copy + kept, 0, sizeof *copy - kept);
    copy->result = copy->extra = (Relation){.input = -1, .stage = copy};
    open_copy(copier, copy);
    for (int i = 0; i < stage->branches.count; i++)
        copy_levels(copier, stage->branches.items[i]->first, copy);
    return copy;
}

static void build(Copier *copier, const Level *scan, const Stage *sink) {
    Plan *plan = copier->plan;
    Twin *twin = copier->twin = ARENA_NEW(&plan->arena, Twin);
    arena_init(&twin->texts, plan->arena.memory);
    LIST_ADD(&plan->arena, plan->twins, twin);
    twin->rows.shapes = sink->shapes;
    open_copy(copier, &twin->rows);
    twin->scan = copy_levels(copier, scan, &twin->rows);
    twin->rows.branches.items[0]->first = twin->scan;
}

static bool attempt(Copier *copier, const Level *scan, const Stage *sink) {
    if (setjmp(copier->escape)) return false;
    build(copier, scan, sink);
    return true;
}

Twin *twin_new(Plan *plan, const Level *scan, const Stage *sink, Workspace *workspace) {
    size_t capacity = 64;
    while (capacity < 2 * (plan->step_count + (size_t)plan->levels.count + (size_t)plan->stages.count))
        capacity *= 2;
    Copier copier = {plan, NULL, workspace_reserve(workspace, plan->register_size),
                     memory_zeroed(plan->arena.memory, capacity * sizeof(Pair)), capacity - 1};
    plan->arena.escape = &copier.escape;
    bool succeeded = copier.registers && copier.pairs && attempt(&copier, scan, sink);
    plan->arena.escape = NULL;
    memory_free(plan->arena.memory, copier.pairs);
    return succeeded ? copier.twin : NULL;
}
