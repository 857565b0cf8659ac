/* Turns nodes into instructions. Starting from what filters and sinks need, each node is computed once, at
 * the operator that is likely to have the fewest rows, and is carried from there to where it is used. */
#include "query/optimize/sinks.h"

/* An instruction that holds a node's value for the rows of an operator. */
typedef struct Placement {
    Instruction *instruction;
    const OperatorDraft *op;
    bool is_broadcast;
    struct Placement *next;
} Placement;

typedef struct Emitter {
    Planner *planner;
    Subplan *subplan;
} Emitter;

static Instruction *place(Emitter *emitter, Node *node, OperatorDraft *op);

static OperatorDraft *owner_of(const Planner *planner, const Instruction *instruction) {
    return planner->operators.items[instruction->op->id];
}

static Instruction *remember(Planner *planner, Node *node, Instruction *instruction, const OperatorDraft *op,
                             bool is_broadcast) {
    Placement *placement = SCRATCH_NEW(planner, Placement);
    *placement = (Placement){instruction, op, is_broadcast, node->placements};
    node->placements = placement;
    return instruction;
}

/* The instruction that holds the node at this operator, or at the nearest one before it. */
static Instruction *nearest(const Node *node, const OperatorDraft *op) {
    const Placement *best = NULL;
    for (const Placement *at = node->placements; at; at = at->next)
        if (!at->is_broadcast && (!best || at->op->depth > best->op->depth) && operator_is_within(op, at->op))
            best = at;
    return best ? best->instruction : NULL;
}

/* A new value of `op`, or a constant if that is NULL. It is in no list yet. */
static Instruction *instruction_new(Planner *planner, InstructionKind kind, PhysicalType physical,
                                    OperatorDraft *op, int operand_count) {
    assert(!op || op->built);
    Instruction *instruction =
        attempt_alloc(&planner->in_code, sizeof *instruction + sizeof(Instruction *) * (size_t)operand_count);
    instruction->kind = (uint8_t)kind;
    instruction->physical = (uint8_t)physical;
    instruction->operand_count = (uint8_t)operand_count;
    instruction->is_scalar = !op || op->is_scalar || kind == INSTRUCTION_COUNT || kind == INSTRUCTION_SINK ||
                             kind == INSTRUCTION_POLL;
    instruction->id = planner->plan->instruction_count++;
    instruction->register_number = NO_REGISTER;
    instruction->op = op ? op->built : NULL;
    SCRATCH_ADD(planner, planner->instructions, (InstructionDraft){instruction});
    return instruction;
}

/* Adds an instruction to the end of the operator's list. */
static Instruction *append(Planner *planner, InstructionKind kind, PhysicalType physical, OperatorDraft *op,
                           Instruction *const *operands, int count) {
    enum { INSTRUCTIONS_A_POLL = 512 };
    if (++op->instruction_count % INSTRUCTIONS_A_POLL == 0)
        append(planner, INSTRUCTION_POLL, PHYSICAL_I32, op, NULL, 0);
    Instruction *instruction = instruction_new(planner, kind, physical, op, count);
    for (int i = 0; i < count; i++) {
        instruction->operands[i] = operands[i];
        operands[i]->is_pinned |= operands[i]->op != op->built;
        planner->instructions.items[operands[i]->id].last_reader = instruction;
    }
    *(op->last_instruction ? &op->last_instruction->next : &op->built->instructions) = instruction;
    return op->last_instruction = instruction;
}

/* Like `place`, for a reader that cannot take a scalar. */
static Instruction *place_vector(Emitter *emitter, Node *node, OperatorDraft *op) {
    Instruction *instruction = place(emitter, node, op);
    if (!instruction->is_scalar || op->is_scalar) return instruction;
    for (const Placement *at = node->placements; at; at = at->next)
        if (at->is_broadcast && at->op == op) return at->instruction;
    return remember(emitter->planner, node,
                    append(emitter->planner, INSTRUCTION_BROADCAST, node->physical, op, &instruction, 1), op,
                    true);
}

static void note_column(Emitter *emitter, RelationDraft *relation, int column) {
    Subplan *subplan = emitter->subplan;
    for (int i = 0; i < subplan->columns.count; i++)
        if (subplan->columns.items[i].table == relation->built.number &&
            subplan->columns.items[i].column == column)
            return;
    PLAN_ADD(emitter->planner, subplan->columns, (ColumnRead){relation->built.number, column});
}

/* Makes sure that the relation has its rows by `op`, and that the subplan knows it reads the column. */
static void prepare_relation(Emitter *emitter, RelationDraft *relation, int column, OperatorDraft *op) {
    if (relation->is_input) emitter->subplan->is_volatile = true;
    if (relation->data && !table_is_constant(relation)) {
        note_column(emitter, relation, -1);
        note_column(emitter, relation, column);
    }
    /* A recursion is under way when its own pipelines read it. */
    if (relation->built.kind == RELATION_EXTRA && relation->sink->kind == SINK_RECURSIVE) return;
    if (relation->producer) place(emitter, relation->producer, op);
}

static void note_parameter(Emitter *emitter, const Node *node) {
    ParameterRead read = {(int)node->number, node->kind == NODE_PARAMETER ? node->physical : PHYSICAL_I64};
    PLAN_ADD(emitter->planner, emitter->subplan->parameters, read);
}

/* Two kernels become one, if the inner one would be computed at the same operator. */
static KernelId fuse(const Node *node, OperatorDraft *op, Node **in) {
    static const KernelId fusions[][3] = {
        {KERNEL_ADD32, KERNEL_MUL32, KERNEL_MUL_ADD32},
        {KERNEL_ADD32, KERNEL_SAR32, KERNEL_SAR_ADD32},
        {KERNEL_ADD32, KERNEL_AND32, KERNEL_AND_ADD32},
        {KERNEL_AND32, KERNEL_SAR32, KERNEL_SAR_AND32},
    };
    for (size_t i = 0; i < sizeof fusions / sizeof *fusions; i++) {
        for (int side = 0; side < 2 && node->number == fusions[i][0]; side++) {
            const Node *inner = node->operands[side];
            if (!node_runs(inner, fusions[i][1]) || nearest(inner, op) ||
                operator_cheapest(op, inner->home) != op)
                continue;
            in[0] = inner->operands[0], in[1] = inner->operands[1], in[2] = node->operands[!side];
            return fusions[i][2];
        }
    }
    for (int i = 0; i < node->operand_count; i++) in[i] = node->operands[i];
    return (KernelId)node->number;
}

static Instruction *compute_kernel(Emitter *emitter, const Node *node, OperatorDraft *op) {

    Node *in[3];
    KernelId id = fuse(node, op, in);
    int arity = kernel_info(id)->arity, scalars = 0;
    Instruction *operands[3];
    for (int i = 0; i < arity; i++) {
        operands[i] = place(emitter, in[i], op);
        scalars |= operands[i]->is_scalar << i;
    }
    if (op->is_scalar) {
        scalars = SCALAR_ALL;
    } else if (scalars == (1 << arity) - 1 || !kernel_has_variant(id, scalars)) {
        operands[0] = place_vector(emitter, in[0], op);
        scalars &= ~SCALAR_A;
    }
    Instruction *instruction =
        append(emitter->planner, INSTRUCTION_KERNEL, node->physical, op, operands, arity);
    instruction->kernel_id = (uint8_t)id;
    instruction->scalar_operands = (uint8_t)scalars;
    instruction->is_checked = kernel_info(id)->is_checked;
    return instruction;
}

static Instruction *compute_with_second(Emitter *emitter, Node *node, OperatorDraft *op) {
    Planner *planner = emitter->planner;
    Instruction *operands[INDEX_MAX_COLUMNS];
    InstructionKind kind = node->kind == NODE_FUNCTION ? INSTRUCTION_FUNCTION
                           : node->kind == NODE_FIND   ? INSTRUCTION_FIND
                                                       : INSTRUCTION_RANGES;
    for (int i = 0; i < node->operand_count; i++)
        operands[i] = kind == INSTRUCTION_FUNCTION && i + 1 < node->operand_count
                          ? place(emitter, node->operands[i], op)
                          : place_vector(emitter, node->operands[i], op);
    if (kind == INSTRUCTION_FUNCTION) {
        emitter->subplan->is_volatile |= ((const Call *)node->subject)->function->is_volatile;
    } else {
        const ProbeDraft *probe = node->subject;
        const Table *table = probe->relation->table;
        for (int i = 0; i < node->operand_count; i++)
            prepare_relation(emitter, probe->relation,
                             table ? table->indexes[probe->built->index].columns[i] : i, op);
    }
    Instruction *instruction = append(planner, kind, node->physical, op, operands, node->operand_count);
    if (kind == INSTRUCTION_FUNCTION)
        instruction->call = node->subject;
    else
        instruction->probe = ((const ProbeDraft *)node->subject)->built;
    if (kind == INSTRUCTION_FIND) return instruction;
    Instruction *second = instruction_new(planner, INSTRUCTION_SECOND, PHYSICAL_I32, op, 0);
    instruction->second = second;
    if (node->second) remember(planner, node->second, second, op, false);
    return instruction;
}

static Instruction *pinned(Instruction *instruction) {
    instruction->is_pinned = true;
    return instruction;
}

/* Gives a draft its place in the plan. The operators before it must have theirs. */
static void emit_operator(Emitter *emitter, OperatorDraft *op) {
    Planner *planner = emitter->planner;
    assert(!op->built);
    Operator *built = op->built = NEW(&planner->in_code, Operator);
    built->kind = op->kind;
    built->id = planner->plan->operator_count++;
    built->is_scalar = op->is_scalar;
    built->is_first_scan = !op->is_scalar && op->parent->is_scalar;
    built->runs_register = built->places_register = NO_REGISTER;
    built->parent = op->parent ? op->parent->built : NULL;
    built->action = op->action;
    built->subject = op->subject;
    SCRATCH_ADD(planner, planner->operators, op);
    /* The input of a mapped operator is the sink that lists its rows, which has only to have run. */
    Instruction *input = op->input_node ? place(emitter, op->input_node, op->parent) : NULL;
    if (op->kind == OPERATOR_MAPPED)
        built->origins = op->origins->built;
    else if (input)
        built->input = pinned(input);
    if (!op->is_scalar && op->kind != OPERATOR_ENTER)
        built->selection = op->selection =
            pinned(instruction_new(planner, INSTRUCTION_SELECTION, PHYSICAL_I32, op, 0));
}

static Pipeline emit_pipeline(Emitter *emitter, const Sink *sink, const PipelineDraft *pipeline) {
    OperatorDraft *last = pipeline->end.op;
    for (OperatorDraft *op = last; op != pipeline->first; op = op->parent) op->parent->next = op;
    for (OperatorDraft *op = pipeline->first; op; op = op->next) {
        emit_operator(emitter, op);
        if (op != pipeline->first) op->parent->built->next = op->built;
    }
    int count = sink->shapes.count;
    const Instruction **values = NEW_ARRAY(&emitter->planner->in_code, const Instruction *, 2 * count),
                      **nulls = values + count;
    for (int i = 0; i < count; i++) {
        values[i] = pinned(place_vector(emitter, pipeline->values.items[i], last));
        if (sink->shapes.items[i].nullable)
            nulls[i] = pinned(place_vector(emitter, pipeline->nulls.items[i], last));
    }
    return (Pipeline){pipeline->first->built, values, nulls};
}

static Instruction *compute_sink(Emitter *emitter, const SinkDraft *sink) {
    Planner *planner = emitter->planner;
    Sink *built = sink->built;
    Instruction *bounds[2];
    int bound_count = sink->bounds[0] ? 2 : 0;
    for (int i = 0; i < bound_count; i++) bounds[i] = place(emitter, sink->bounds[i], sink->base);
    built->pipelines.count = sink->pipelines.count;
    built->pipelines.items = NEW_ARRAY(&planner->in_code, Pipeline, sink->pipelines.count);
    for (int i = 0; i < sink->pipelines.count; i++)
        built->pipelines.items[i] = emit_pipeline(emitter, built, sink->pipelines.items[i]);
    Instruction *instruction =
        append(planner, INSTRUCTION_SINK, PHYSICAL_I32, sink->base, bounds, bound_count);
    instruction->sink = built;
    return instruction;
}

static Instruction *compute_subplan(Emitter *emitter, SinkDraft *sink, OperatorDraft *op) {
    Planner *planner = emitter->planner;
    if (!sink->is_emitted) emit_subplan(planner, sink);
    Instruction *instruction = append(planner, INSTRUCTION_SUBPLAN, PHYSICAL_I32, op, NULL, 0);
    instruction->subplan = sink->subplan;
    instruction->number = emitter->subplan->read_count++;
    return instruction;
}

static Instruction *compute_read(Emitter *emitter, const Node *node, OperatorDraft *op) {
    Instruction *rows = node->kind == NODE_COUNT ? NULL : place_vector(emitter, node->operands[0], op);
    prepare_relation(emitter, node->subject, rows ? (int)node->number : -1, op);
    InstructionKind kind = !rows                       ? INSTRUCTION_COUNT
                           : node->kind == NODE_GATHER ? INSTRUCTION_GATHER
                                                       : INSTRUCTION_GATHER_NULLS;
    Instruction *instruction = append(emitter->planner, kind, node->physical, op, &rows, rows != NULL);
    instruction->relation = ((const RelationDraft *)node->subject)->built;
    instruction->number = (int32_t)node->number;
    return instruction;
}

static Instruction *compute(Emitter *emitter, Node *node, OperatorDraft *op) {
    Planner *planner = emitter->planner;
    Instruction *instruction;
    switch (node->kind) {
    case NODE_KERNEL: return compute_kernel(emitter, node, op);
    case NODE_COUNT:
    case NODE_GATHER:
    case NODE_GATHER_NULLS: return compute_read(emitter, node, op);
    case NODE_SINK: return compute_sink(emitter, node->subject);
    case NODE_SUBPLAN: return compute_subplan(emitter, node->subject, op);
    case NODE_ROW:
        assert(!op->built->row_numbers);
        op->built->row_numbers = instruction =
            pinned(instruction_new(planner, INSTRUCTION_ROW_NUMBERS, PHYSICAL_I32, op, 0));
        return instruction;
    case NODE_RAMP: {
        Instruction *in[2] = {place(emitter, node->operands[0], op->parent)};
        in[1] = place(emitter, node->operands[1], op->parent);
        instruction = append(planner, INSTRUCTION_RAMP, node->physical, op, in, 2);
        instruction->scalar_operands =
            (uint8_t)((in[0]->is_scalar ? SCALAR_A : 0) | (in[1]->is_scalar ? SCALAR_B : 0));
        return instruction;
    }
    case NODE_PARAMETER:
    case NODE_PARAMETER_IS_NULL:
        note_parameter(emitter, node);
        instruction = append(
            planner, node->kind == NODE_PARAMETER ? INSTRUCTION_PARAMETER : INSTRUCTION_PARAMETER_IS_NULL,
            node->physical, op, NULL, 0);
        instruction->number = (int32_t)node->number;
        return instruction;
    default: return compute_with_second(emitter, node, op);
    }
}

/* Brings a vector from an earlier operator to the rows of this one. From afar, only the row numbers come
 * operator by operator, and all vectors share them; but filling long runs is faster than gathering for each
 * of their rows. */
static Instruction *carry(Emitter *emitter, Node *node, Instruction *from, OperatorDraft *op, bool may_fill) {
    enum { LONG_RUN = 8 };
    Planner *planner = emitter->planner;
    OperatorDraft *parent = operator_origin(op->parent);
    bool is_adjacent = parent == operator_origin(owner_of(planner, from)),
         expands = op->kind == OPERATOR_EXPAND;
    Instruction *in[2] = {from, op->selection}, *instruction;
    if (node->kind == NODE_ROW && !is_adjacent)
        in[0] = place(emitter, node, parent);
    else if (!is_adjacent && expands && may_fill && op->estimate >= LONG_RUN * parent->estimate)
        in[0] = carry(emitter, node, from, parent, false);
    else if (!is_adjacent)
        in[1] = place(emitter, node_row(planner, owner_of(planner, from)), op), expands = false;
    if (expands)
        instruction = append(planner, INSTRUCTION_FILL, node->physical, op, in, 1);
    else if (node->kind == NODE_ROW && parent == node->home)
        instruction = op->selection;
    else
        instruction = append(planner, INSTRUCTION_CARRY, node->physical, op, in, 2);
    return remember(planner, node, instruction, op, false);
}

static Instruction *place_constant(Planner *planner, Node *node) {
    for (const Placement *at = node->placements; at; at = at->next)
        if (!at->is_broadcast) return at->instruction;
    Instruction *instruction = instruction_new(planner, INSTRUCTION_CONSTANT, node->physical, NULL, 0);
    instruction->constant = node->number;
    planner->plan->constant_count++;
    return remember(planner, node, instruction, NULL, false);
}

/* The node's value for the rows of `op`: a scalar, or a vector of those rows. Emits what is missing for that.
 */
static Instruction *place(Emitter *emitter, Node *node, OperatorDraft *op) {
    enum { MAX_PLACING_DEPTH = 10000 };
    Planner *planner = emitter->planner;
    if (node_is_constant(node)) return place_constant(planner, node);
    planner_poll(planner);
    if (++planner->placing_depth > MAX_PLACING_DEPTH) planner_refuse(planner, "operations");
    Instruction *instruction = nearest(node, op);
    if (!instruction) {
        Node *first = node->kind == NODE_SECOND ? node->operands[0] : node;
        OperatorDraft *best = first->is_fixed ? first->home : operator_cheapest(op, first->home);
        instruction = remember(planner, first, compute(emitter, first, best), best, false);
        if (first != node) instruction = planner->instructions.items[instruction->second->id].built;
    }
    OperatorDraft *target = operator_origin(op);
    if (!instruction->is_scalar && target != operator_origin(owner_of(planner, instruction)))
        instruction = carry(emitter, node, instruction, target, true);
    planner->placing_depth--;
    return instruction;
}

void emit_subplan(Planner *planner, SinkDraft *sink) {
    Subplan *subplan = sink->subplan;
    sink->is_emitted = true;
    for (int i = 0; i < sink->built->shapes.count; i++)
        subplan->holds_texts |= sink->built->shapes.items[i].type == PHYSICAL_TEXT;
    Emitter emitter = {planner, subplan};
    emit_operator(&emitter, sink->base);
    subplan->root = sink->base->built;
    place(&emitter, sink->node, sink->base);
    subplan->id = planner->plan->subplans.count;
    PLAN_ADD(planner, planner->plan->subplans, subplan);
}
