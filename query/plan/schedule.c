/* Turns nodes into steps. Starting from what filters and stages need, each node is computed once, at the
 * level that is likely to have the fewest rows, and is carried from there to where it is used. */
#include "query/plan/sinks.h"

typedef struct Placement {
    Step *step;
    const Level *level;
    bool is_broadcast;
    struct Placement *next;
} Placement;

typedef struct Scheduler {
    Planner *planner;
    Task *task;
} Scheduler;

static Step *place(Scheduler *scheduler, Node *node, Level *level);

static Step *remember(Planner *planner, Node *node, Step *step, const Level *level, bool is_broadcast) {
    Placement *placement = SCRATCH_NEW(planner, Placement);
    *placement = (Placement){step, level, is_broadcast, node->placements};
    node->placements = placement;
    return step;
}

/* The step that holds the node at this level, or at the nearest one before it. */
static Step *nearest(const Node *node, const Level *level) {
    const Placement *best = NULL;
    for (const Placement *at = node->placements; at; at = at->next)
        if (!at->is_broadcast && (!best || at->level->depth > best->level->depth) &&
            level_is_within(level, at->level))
            best = at;
    return best ? best->step : NULL;
}

static Step *step_new(Planner *planner, StepKind kind, PhysicalType lane, Level *level, int operand_count) {
    int room = operand_count < 3 ? 3 : operand_count;
    Step *step = arena_alloc(&planner->scratch, sizeof *step + sizeof(Step *) * (size_t)room);
    step->kind = (uint8_t)kind;
    step->lane = (uint8_t)lane;
    step->is_wide = lane != PHYSICAL_I32;
    step->is_scalar =
        !level || level->is_scalar || kind == STEP_COUNT || kind == STEP_STAGE || kind == STEP_POLL;
    step->level = level;
    step->sequence = -1;
    step->operand_count = (uint8_t)operand_count;
    SCRATCH_ADD(planner, planner->steps, step);
    return step;
}

static Step *append(Planner *planner, StepKind kind, PhysicalType lane, Level *level, Step *const *operands,
                    int count) {
    enum { STEPS_A_POLL = 512 };
    if (++level->step_count % STEPS_A_POLL == 0) append(planner, STEP_POLL, PHYSICAL_I32, level, NULL, 0);
    Step *step = step_new(planner, kind, lane, level, count);
    for (int i = 0; i < count; i++) {
        step->operands[i] = operands[i];
        operands[i]->is_pinned |= operands[i]->level != level;
        operands[i]->last_reader = step;
    }
    for (int i = count; count && i < 3; i++) step->operands[i] = operands[0];
    *(level->last_step ? &level->last_step->next : &level->steps) = step;
    return level->last_step = step;
}

static Step *place_vector(Scheduler *scheduler, Node *node, Level *level) {
    Step *step = place(scheduler, node, level);
    if (!step->is_scalar || level->is_scalar) return step;
    for (const Placement *at = node->placements; at; at = at->next)
        if (at->is_broadcast && at->level == level) return at->step;
    return remember(scheduler->planner, node,
                    append(scheduler->planner, STEP_BROADCAST, node->lane, level, &step, 1), level, true);
}

static void note_column(Scheduler *scheduler, Relation *relation, int column) {
    Task *task = scheduler->task;
    for (int i = 0; i < task->columns.count; i++)
        if (task->columns.items[i].relation == relation && task->columns.items[i].column == column) return;
    PLAN_ADD(scheduler->planner, task->columns, (ColumnRead){relation, column});
}

/* Makes sure that the relation has its rows by `level`, and that the task knows it reads the column. */
static void prepare_relation(Scheduler *scheduler, Relation *relation, int column, Level *level) {
    if (relation->input >= 0) scheduler->task->is_volatile = true;
    if (relation->data && !table_is_constant(relation)) {
        note_column(scheduler, relation, -1);
        note_column(scheduler, relation, column);
    }
    /* A recursion is under way when its own branches read it. */
    if (relation->stage && relation->stage->kind == STAGE_RECURSIVE && relation == &relation->stage->extra)
        return;
    if (relation->producer) place(scheduler, relation->producer, level);
}

static void note_parameter(Scheduler *scheduler, const Node *node) {
    ParameterRead read = {(int)node->number, node->kind == NODE_PARAMETER ? node->lane : PHYSICAL_I64};
    PLAN_ADD(scheduler->planner, scheduler->task->parameters, read);
}

/* Two kernels become one, if the inner one would be computed at the same level. */
static KernelId fuse(const Node *node, Level *level, Node **in) {
    static const KernelId fusions[][3] = {
        {KERNEL_ADD32, KERNEL_MUL32, KERNEL_MUL_ADD32},
        {KERNEL_ADD32, KERNEL_SAR32, KERNEL_SAR_ADD32},
        {KERNEL_ADD32, KERNEL_AND32, KERNEL_AND_ADD32},
        {KERNEL_AND32, KERNEL_SAR32, KERNEL_SAR_AND32},
    };
    for (size_t i = 0; i < sizeof fusions / sizeof *fusions; i++) {
        for (int side = 0; side < 2 && node->number == fusions[i][0]; side++) {
            const Node *inner = node->operands[side];
            if (!node_runs(inner, fusions[i][1]) || nearest(inner, level) ||
                level_cheapest(level, inner->home) != level)
                continue;
            in[0] = inner->operands[0], in[1] = inner->operands[1], in[2] = node->operands[!side];
            return fusions[i][2];
        }
    }
    for (int i = 0; i < node->operand_count; i++) in[i] = node->operands[i];
    return (KernelId)node->number;
}

static Step *compute_kernel(Scheduler *scheduler, const Node *node, Level *level) {
    const KernelSet *kernels = scheduler->planner->workspace->kernels;
    Node *in[3];
    KernelId id = fuse(node, level, in);
    int arity = kernel_info(id)->arity, form = 0;
    Step *operands[3];
    for (int i = 0; i < arity; i++) {
        operands[i] = place(scheduler, in[i], level);
        form |= operands[i]->is_scalar << i;
    }
    if (level->is_scalar) {
        form = FORM_ONE_ROW;
    } else if (form == (1 << arity) - 1 || !kernels->find(id, form)) {
        operands[0] = place_vector(scheduler, in[0], level);
        form &= ~1;
    }
    Step *step = append(scheduler->planner, STEP_KERNEL, node->lane, level, operands, arity);
    step->kernel_id = (uint8_t)id;
    step->form = (uint8_t)form;
    if (id != KERNEL_COMPARE_TEXT) step->kernel = kernels->find(id, form);
    return step;
}

static Step *compute_with_second(Scheduler *scheduler, Node *node, Level *level) {
    Planner *planner = scheduler->planner;
    Step *operands[INDEX_MAX_COLUMNS];
    StepKind kind = node->kind == NODE_FUNCTION ? STEP_FUNCTION
                    : node->kind == NODE_FIND   ? STEP_FIND
                                                : STEP_RANGES;
    for (int i = 0; i < node->operand_count; i++)
        operands[i] = kind == STEP_FUNCTION && i + 1 < node->operand_count
                          ? place(scheduler, node->operands[i], level)
                          : place_vector(scheduler, node->operands[i], level);
    if (kind == STEP_FUNCTION) {
        scheduler->task->is_volatile |= ((const Call *)node->subject)->function->is_volatile;
    } else {
        const IndexProbe *probe = node->subject;
        const Table *table = probe->relation->table;
        for (int i = 0; i < node->operand_count; i++)
            prepare_relation(scheduler, probe->relation, table ? table->indexes[probe->index].columns[i] : i,
                             level);
    }
    Step *step = append(planner, kind, node->lane, level, operands, node->operand_count);
    if (kind == STEP_FUNCTION)
        step->call = node->subject;
    else
        step->probe = node->subject;
    if (kind != STEP_FIND) step->second = step_new(planner, STEP_PASSIVE, PHYSICAL_I32, level, 0);
    if (node->second) remember(planner, node->second, step->second, level, false);
    return step;
}

static Step *pinned(Step *step) {
    step->is_pinned = true;
    return step;
}

static void link_levels(Scheduler *scheduler, const Pipe *pipe) {
    Planner *planner = scheduler->planner;
    for (Level *level = pipe->end.level; level != pipe->first; level = level->parent)
        level->parent->next = level;
    for (Level *level = pipe->first; level; level = level->next) {
        PLAN_ADD(planner, planner->plan->levels, level);
        Step *input = level->input_node ? place(scheduler, level->input_node, level->parent) : NULL;
        if (input && level->kind != LEVEL_MAPPED) level->input = pinned(input);
        if (!level->is_scalar && level->parent->is_scalar) level->sharing = PLAN_NEW(planner, Sharing);
        if (!level->is_scalar && level->kind != LEVEL_ENTER)
            level->selection = pinned(step_new(planner, STEP_PASSIVE, PHYSICAL_I32, level, 0));
    }
}

static void add_branch(Scheduler *scheduler, Stage *stage, const Pipe *pipe) {
    Planner *planner = scheduler->planner;
    Arena *arena = &planner->plan->arena;
    int count = stage->shapes.count;
    Branch *branch = PLAN_NEW(planner, Branch);
    *branch = (Branch){stage, pipe->first, ARENA_ARRAY(arena, Step *, count),
                       ARENA_ARRAY(arena, Step *, count), ARENA_ARRAY(arena, Vector, count)};
    link_levels(scheduler, pipe);
    for (Level *level = pipe->first; level && stage->kind == STAGE_EXISTS; level = level->next)
        level->seeks = stage;
    Level *last = pipe->end.level;
    last->branch = branch;
    for (int i = 0; i < count; i++) {
        branch->values[i] = pinned(place_vector(scheduler, pipe->values.items[i], last));
        if (stage->shapes.items[i].nullable)
            branch->nulls[i] = pinned(place_vector(scheduler, pipe->nulls.items[i], last));
    }
    PLAN_ADD(planner, stage->branches, branch);
}

static Step *compute_stage(Scheduler *scheduler, const Sink *sink) {
    Planner *planner = scheduler->planner;
    Step *bounds[2];
    int bound_count = sink->bounds[0] ? 2 : 0;
    for (int i = 0; i < bound_count; i++) bounds[i] = place(scheduler, sink->bounds[i], sink->base);
    for (int i = 0; i < sink->pipes.count; i++) add_branch(scheduler, sink->stage, sink->pipes.items[i]);
    PLAN_ADD(planner, planner->plan->stages, sink->stage);
    Step *step = append(planner, STEP_STAGE, PHYSICAL_I32, sink->base, bounds, bound_count);
    step->stage = sink->stage;
    return step;
}

static Step *compute_task(Scheduler *scheduler, Sink *sink, Level *level) {
    Planner *planner = scheduler->planner;
    if (!sink->is_scheduled) schedule_task(planner, sink);
    Step *step = append(planner, STEP_TASK, PHYSICAL_I32, level, NULL, 0);
    step->read = PLAN_NEW(planner, TaskRead);
    step->read->task = sink->task;
    PLAN_ADD(planner, scheduler->task->tasks, step->read);
    return step;
}

static Step *compute_read(Scheduler *scheduler, const Node *node, Level *level) {
    Step *rows = node->kind == NODE_COUNT ? NULL : place_vector(scheduler, node->operands[0], level);
    prepare_relation(scheduler, node->subject, rows ? (int)node->number : -1, level);
    StepKind kind = !rows ? STEP_COUNT : node->kind == NODE_GATHER ? STEP_GATHER : STEP_GATHER_NULLS;
    Step *step = append(scheduler->planner, kind, node->lane, level, &rows, rows != NULL);
    step->relation = node->subject;
    step->number = (int32_t)node->number;
    return step;
}

static Step *compute(Scheduler *scheduler, Node *node, Level *level) {
    Planner *planner = scheduler->planner;
    Step *step;
    switch (node->kind) {
    case NODE_KERNEL: return compute_kernel(scheduler, node, level);
    case NODE_COUNT:
    case NODE_GATHER:
    case NODE_GATHER_NULLS: return compute_read(scheduler, node, level);
    case NODE_STAGE: return compute_stage(scheduler, node->subject);
    case NODE_TASK: return compute_task(scheduler, node->subject, level);
    case NODE_ROW:
        step = pinned(step_new(planner, STEP_PASSIVE, PHYSICAL_I32, level, 0));
        step->data = planner->workspace->ascending;
        step->sequence = 0;
        return step;
    case NODE_RAMP: {
        Step *in[2] = {place(scheduler, node->operands[0], level->parent)};
        in[1] = place(scheduler, node->operands[1], level->parent);
        step = append(planner, STEP_RAMP, node->lane, level, in, 2);
        step->form = (uint8_t)(in[0]->is_scalar | in[1]->is_scalar << 1);
        return step;
    }
    case NODE_PARAMETER:
    case NODE_PARAMETER_IS_NULL:
        note_parameter(scheduler, node);
        step = append(planner, node->kind == NODE_PARAMETER ? STEP_PARAMETER : STEP_PARAMETER_IS_NULL,
                      node->lane, level, NULL, 0);
        step->number = (int32_t)node->number;
        return step;
    default: return compute_with_second(scheduler, node, level);
    }
}

/* Brings a vector from an earlier level to the rows of this one. From afar, only the row numbers come level
 * by level, and all vectors share them; but filling long runs is faster than gathering for each of their
 * rows. */
static Step *carry(Scheduler *scheduler, Node *node, Step *from, Level *level, bool may_fill) {
    enum { LONG_RUN = 8 };
    Planner *planner = scheduler->planner;
    Level *parent = level_origin(level->parent);
    bool is_adjacent = parent == level_origin(from->level), expands = level->kind == LEVEL_EXPAND;
    Step *in[2] = {from, level->selection}, *step;
    if (node->kind == NODE_ROW && !is_adjacent)
        in[0] = place(scheduler, node, parent);
    else if (!is_adjacent && expands && may_fill && level->estimate >= LONG_RUN * parent->estimate)
        in[0] = carry(scheduler, node, from, parent, false);
    else if (!is_adjacent)
        in[1] = place(scheduler, node_row(planner, from->level), level), expands = false;
    if (expands)
        step = append(planner, STEP_FILL, node->lane, level, in, 1);
    else if (node->kind == NODE_ROW && parent == node->home)
        step = level->selection;
    else
        step = append(planner, STEP_CARRY, node->lane, level, in, 2);
    return remember(planner, node, step, level, false);
}

static Step *place_constant(Planner *planner, Node *node) {
    for (const Placement *at = node->placements; at; at = at->next)
        if (!at->is_broadcast) return at->step;
    Step *step = step_new(planner, STEP_PASSIVE, node->lane, NULL, 0);
    step->data = &node->number;
    return remember(planner, node, step, NULL, false);
}

static Step *place(Scheduler *scheduler, Node *node, Level *level) {
    enum { MAX_PLACING_DEPTH = 10000 };
    Planner *planner = scheduler->planner;
    if (node_is_constant(node)) return place_constant(planner, node);
    planner_poll(planner);
    if (++planner->placing_depth > MAX_PLACING_DEPTH) planner_refuse(planner, "operations");
    Step *step = nearest(node, level);
    if (!step) {
        Node *first = node->kind == NODE_SECOND ? node->operands[0] : node;
        Level *best = first->is_fixed ? first->home : level_cheapest(level, first->home);
        step = remember(planner, first, compute(scheduler, first, best), best, false);
        if (first != node) step = step->second;
    }
    Level *target = level_origin(level);
    if (!step->is_scalar && target != level_origin(step->level))
        step = carry(scheduler, node, step, target, true);
    planner->placing_depth--;
    return step;
}

void schedule_task(Planner *planner, Sink *sink) {
    Task *task = sink->task;
    sink->is_scheduled = true;
    for (int i = 0; i < sink->stage->shapes.count; i++)
        task->holds_texts |= sink->stage->shapes.items[i].lane == PHYSICAL_TEXT;
    PLAN_ADD(planner, planner->plan->levels, task->root);
    place(&(Scheduler){planner, task}, sink->node, task->root);
    PLAN_ADD(planner, planner->plan->tasks, task);
}
