/* Makes the state for a plan, or for the part of one that a worker runs.
 *
 * Linked instructions lie in one block, in the order in which they run, each scalar beside its instruction. A
 * large plan does not stay in the cache from one run to the next, and the processor can fetch a block ahead.
 */
#include "query/exec/run.h"
#include "storage/base/attempt.h"

#include <string.h>

typedef struct Linker {
    Attempt attempt; /* in the state's arena */
    PlanState *state;
    Workspace *workspace;
    StatesById own; /* what a worker does not find here, it shares with the session */
    SubplanState *subplan;
    const OperatorState *scan; /* the session's, if this is for a worker */
    WorkerState *worker;
    CompiledCode *compiled;
    char *next, *end; /* of the block of instructions */
} Linker;

static int operand_slots(const Instruction *instruction) {
    return instruction->kind == INSTRUCTION_KERNEL ? 3 : instruction->operand_count;
}

/* Look-ups may write a whole vector's padding, even for one row. */
static size_t linked_size(const Instruction *instruction) {
    if (!instruction) return 0;
    size_t size = sizeof(InstructionState) + sizeof(InstructionState *) * (size_t)operand_slots(instruction);
    if (!instruction->is_scalar) return size;
    bool is_lookup = instruction->kind == INSTRUCTION_FIND || instruction->kind == INSTRUCTION_RANGES ||
                     instruction->kind == INSTRUCTION_SECOND;
    return size + sizeof(int64_t) + (is_lookup ? VECTOR_PADDING : 0);
}

/* The bytes for the instructions of a chain of operators and of the sinks within it, without constants. */
static size_t block_size(const Operator *op) {
    size_t size = 0;
    for (; op; op = op->next) {
        size += linked_size(op->selection) + linked_size(op->row_numbers);
        for (const Instruction *at = op->instructions; at; at = at->next) {
            size += linked_size(at) + linked_size(at->second);
            for (int i = 0; at->kind == INSTRUCTION_SINK && i < at->sink->pipelines.count; i++)
                size += block_size(at->sink->pipelines.items[i].first);
        }
    }
    return size;
}

/* The block is padded, since the last scalar may be read as a vector of one row. */
static void reserve(Linker *linker, size_t size) {
    size_t register_size = (size_t)linker->state->plan->register_count * REGISTER_SIZE;
    if (register_size)
        linker->compiled->registers =
            attempt_allocated(&linker->attempt, workspace_reserve(linker->workspace, register_size));
    linker->next = attempt_alloc(&linker->attempt, size + VECTOR_PADDING);
    linker->end = linker->next + size;
}

static void *register_address(const Linker *linker, int32_t number) {
    return number == NO_REGISTER ? NULL
                                 : (char *)linker->compiled->registers + (size_t)number * REGISTER_SIZE;
}

/* Gives a value its state, with nothing yet that refers to another. */
static inline InstructionState *link_value(Linker *linker, const Instruction *value, OperatorState *op) {
    InstructionState *linked = linker->own.instructions[value->id] = (InstructionState *)linker->next;
    linker->next += linked_size(value);
    assert(linker->next <= linker->end);
    linked->sequence = -1;
    linked->kind = value->kind;
    linked->physical = value->physical;
    linked->scalars = value->scalar_operands;
    linked->kernel_id = value->kernel_id;
    linked->is_scalar = value->is_scalar;
    linked->is_wide = instruction_is_wide(value);
    linked->operand_count = value->operand_count;
    linked->number = value->number;
    linked->op = op;
    linked->data = linked->space = value->is_scalar ? (void *)&linked->operands[operand_slots(value)]
                                                    : register_address(linker, value->register_number);
    return linked;
}

/* The state of a value that is being read. A constant gets one just before its first reader. */
static inline InstructionState *operand_state(Linker *linker, const Instruction *value) {
    InstructionState *linked = linker->own.instructions[value->id];
    if (linked) return linked;
    if (linker->worker) {
        assert(value->is_scalar);
        return linker->state->by_id.instructions[value->id];
    }
    assert(value->kind == INSTRUCTION_CONSTANT);
    linked = link_value(linker, value, NULL);
    vector_set((Vector){linked->data}, linked->is_wide ? PHYSICAL_I64 : PHYSICAL_I32, 0,
               (Value){.integer = value->constant});
    return linked;
}

static InstructionState *shared_state(Linker *linker, const Instruction *value) {
    InstructionState *linked = operand_state(linker, value);
    if (!value->is_scalar) linked->seen.is_shared = true;
    return linked;
}

static const RelationState *relation_state(const Linker *linker, Relation relation) {
    PlanState *state = linker->state;
    if (relation.kind == RELATION_TABLE) return &state->tables[relation.number];
    if (relation.kind == RELATION_MATCHES) return &state->probes[relation.number].matches;
    if (relation.kind == RELATION_LITERALS) {
        RelationState *literals = NEW(&linker->attempt, RelationState);
        literals->rows = state->plan->literals.items[relation.number];
        return literals;
    }
    const SinkState *sink = linker->own.sinks[relation.number];
    if (!sink) sink = state->by_id.sinks[relation.number];
    return relation.kind == RELATION_RESULT ? &sink->result : &sink->extra;
}

/* Workers share the session's probes, and only read them. */
static ProbeState *link_probe(Linker *linker, const Instruction *instruction) {
    ProbeState *probe = &linker->state->probes[instruction->probe->id];
    if (linker->worker) {
        APPEND(&linker->attempt, linker->worker->probes, linker->state->by_id.instructions[instruction->id]);
    } else {
        probe->relation = relation_state(linker, instruction->probe->relation);
        probe->index = instruction->probe->index;
        probe->match_rows.columns = &probe->match_column;
        probe->matches.rows = &probe->match_rows;
    }
    return probe;
}

static OperatorState *link_operators(Linker *linker, const Operator *op, PipelineState *pipeline);

static SinkState *open_sink(Linker *linker, const Sink *plan, SinkKind kind, int pipeline_count) {
    SinkState *sink = NEW(&linker->attempt, SinkState);
    sink->plan = plan;
    sink->kind = kind;
    sink->column_count = plan->shapes.count;
    sink->enough = INT64_MAX;
    sink->result.sink = sink;
    sink->pipelines.items = NEW_ARRAY(&linker->attempt, PipelineState, pipeline_count);
    sink->pipelines.count = pipeline_count;
    sink->opened_before = linker->state->last_opened;
    linker->state->last_opened = sink;
    attempt_require(&linker->attempt, sink_state_open(sink, linker->state->arena.memory) ||
                                          error_out_of_memory(linker->attempt.error));
    return sink;
}

/* Links the operators of a pipeline from `first` on. */
static void link_pipeline(Linker *linker, const Pipeline *plan, const Operator *first, SinkState *sink,
                          PipelineState *pipeline) {
    int count = sink->column_count;
    pipeline->sink = sink;
    pipeline->first = link_operators(linker, first, pipeline);
    pipeline->values = NEW_ARRAY(&linker->attempt, InstructionState *, 2 * count);
    pipeline->nulls = pipeline->values + count;
    pipeline->vectors = NEW_ARRAY(&linker->attempt, Vector, count);
    for (int i = 0; i < count; i++) {
        pipeline->values[i] = shared_state(linker, plan->values[i]);
        if (plan->nulls[i]) pipeline->nulls[i] = shared_state(linker, plan->nulls[i]);
    }
}

static SinkState *link_sink(Linker *linker, const Sink *plan) {
    SinkState *sink = linker->own.sinks[plan->id] =
        open_sink(linker, plan, plan->kind, plan->pipelines.count);
    for (int i = 0; i < plan->pipelines.count; i++) {
        const Pipeline *pipeline = &plan->pipelines.items[i];
        link_pipeline(linker, pipeline, pipeline->first, sink, &sink->pipelines.items[i]);
    }
    return sink;
}

static InstructionState *link_instruction(Linker *linker, const Instruction *instruction, OperatorState *op) {
    InstructionState *in[INDEX_MAX_COLUMNS + FUNCTION_MAX_ARGUMENTS];
    int count = instruction->operand_count;
    for (int i = 0; i < count; i++)
        in[i] = (instruction->operands[i]->op == instruction->op ? operand_state : shared_state)(
            linker, instruction->operands[i]);
    InstructionState *linked = link_value(linker, instruction, op);
    for (int i = 0, slots = operand_slots(instruction); i < slots; i++)
        linked->operands[i] = in[i < count ? i : 0];
    if (instruction->second) linked->second = link_value(linker, instruction->second, op);
    switch (instruction->kind) {
    case INSTRUCTION_KERNEL:
        if (instruction->kernel_id == KERNEL_COMPARE_TEXT) break;
        linked->kernel =
            linker->workspace->kernels->find(instruction->kernel_id, instruction->scalar_operands);
        assert(linked->kernel);
        break;
    case INSTRUCTION_COUNT:
    case INSTRUCTION_GATHER:
    case INSTRUCTION_GATHER_NULLS: linked->relation = relation_state(linker, instruction->relation); break;
    case INSTRUCTION_FIND:
    case INSTRUCTION_RANGES: linked->probe = link_probe(linker, instruction); break;
    case INSTRUCTION_FUNCTION:
        linked->call = instruction->call;
        if (linker->worker) linker->worker->is_volatile |= instruction->call->function->is_volatile;
        break;
    case INSTRUCTION_SINK:
        linked->sink = link_sink(linker, instruction->sink);
        if (instruction->sink->kind != SINK_SORT) break;
        linked->sink->sort.limit = linked->operands[0];
        linked->sink->sort.offset = linked->operands[1];
        break;
    case INSTRUCTION_SUBPLAN:
        linked->read = &linker->subplan->reads.items[instruction->number];
        linked->read->subplan = &linker->state->subplans.items[instruction->subplan->id];
        break;
    default: break;
    }
    return linked;
}

static void start_warming(Linker *linker, OperatorState *op) {
    CompiledCode *owner = linker->compiled;
    op->warmth = (Warmth){.is_warming = true, .owner = owner};
    *(owner->last ? &owner->last->warmth.next : &owner->first) = op;
    owner->last = op;
}

static OperatorState *link_operator(Linker *linker, const Operator *plan) {
    OperatorState *op = NEW(&linker->attempt, OperatorState);
    op->plan = plan;
    op->kind = plan->kind;
    op->is_scalar = plan->is_scalar;
    op->selected = -1;
    if (plan->instructions && linker->workspace->compiling != COMPILE_NEVER) start_warming(linker, op);
    bool follows = plan->input && plan->input->op && plan->input->op->next == plan;
    if (plan->input) op->input = (follows ? operand_state : shared_state)(linker, plan->input);
    if (plan->selection) op->selection = link_value(linker, plan->selection, op);
    if (plan->row_numbers) {
        InstructionState *numbers = link_value(linker, plan->row_numbers, op);
        numbers->data = linker->workspace->ascending;
        numbers->sequence = 0;
    }
    if (plan->runs_register != NO_REGISTER) {
        op->runs.parents = register_address(linker, plan->runs_register);
        op->runs.starts = op->runs.parents + BATCH_SIZE + VECTOR_PADDING / sizeof(int32_t);
        op->places = register_address(linker, plan->places_register);
    }
    if (plan->kind == OPERATOR_MAPPED) op->origins = relation_state(linker, plan->origins);
    if (plan->is_first_scan && !linker->worker) op->parallel = NEW(&linker->attempt, ParallelScan);
    InstructionState **link = &op->instructions;
    for (const Instruction *at = plan->instructions; at; at = at->next, link = &(*link)->next)
        *link = link_instruction(linker, at, op);
    return op;
}

/* `pipeline` is NULL for the root of a subplan. */
static OperatorState *link_operators(Linker *linker, const Operator *op, PipelineState *pipeline) {
    OperatorState *first = NULL;
    for (OperatorState **link = &first; op; op = op->next, link = &(*link)->next) {
        *link = link_operator(linker, op);
        if (pipeline && pipeline->sink->kind == SINK_EXISTS) (*link)->seeks = pipeline->sink;
        if (!op->next) (*link)->pipeline = pipeline;
    }
    return first;
}

static void link_subplan(Linker *linker, const Subplan *plan) {
    SubplanState *subplan = linker->subplan = &linker->state->subplans.items[plan->id];
    subplan->plan = plan;
    subplan->reads.count = plan->read_count;
    subplan->reads.items = NEW_ARRAY(&linker->attempt, SubplanRead, plan->read_count);
    subplan->columns.count = plan->columns.count;
    subplan->columns.items = NEW_ARRAY(&linker->attempt, ColumnVersion, plan->columns.count);
    for (int i = 0; i < plan->columns.count; i++) {
        ColumnRead read = plan->columns.items[i];
        subplan->columns.items[i] = (ColumnVersion){&linker->state->tables[read.table], read.column};
    }
    subplan->root = link_operators(linker, plan->root, NULL);
    subplan->sink = linker->own.sinks[plan->sink->id];
}

/* One allocation, outside the arena that runs fetch into the cache, with `more` bytes after the tables. */
static void *index_states(Linker *linker, size_t more) {
    const Plan *plan = linker->state->plan;
    size_t size = sizeof(void *) * (size_t)(plan->instruction_count + plan->sink_count) + more;
    linker->own.instructions =
        attempt_allocated(&linker->attempt, memory_zeroed(linker->state->arena.memory, size));
    linker->own.sinks = (SinkState **)(linker->own.instructions + plan->instruction_count);
    return linker->own.sinks + plan->sink_count;
}

static void link_plan(Attempt *attempt) {
    Linker *linker = (Linker *)attempt;
    PlanState *state = linker->state;
    const Plan *plan = state->plan;
    state->profile.operators =
        index_states(linker, sizeof(OperatorProfile) * (size_t)plan->operator_count +
                                 sizeof(SubplanProfile) * (size_t)plan->subplans.count);
    state->profile.subplans = (SubplanProfile *)(state->profile.operators + plan->operator_count);
    state->by_id = linker->own;
    state->tables = NEW_ARRAY(attempt, RelationState, plan->tables.count);
    state->probes = NEW_ARRAY(attempt, ProbeState, plan->probe_count);
    state->subplans.items = NEW_ARRAY(attempt, SubplanState, plan->subplans.count);
    state->subplans.count = plan->subplans.count;
    size_t size = (size_t)plan->constant_count * (sizeof(InstructionState) + sizeof(int64_t));
    for (int i = 0; i < plan->subplans.count; i++) size += block_size(plan->subplans.items[i]->root);
    reserve(linker, size);
    for (int i = 0; i < plan->subplans.count; i++) link_subplan(linker, plan->subplans.items[i]);
}

/* Generous enough that most states lie in one chunk. */
static size_t likely_size(const Plan *plan) {
    enum { FOR_THE_REST = 1024, PER_INSTRUCTION = sizeof(InstructionState) + 48 };
    return FOR_THE_REST + (size_t)plan->instruction_count * PER_INSTRUCTION +
           (size_t)plan->operator_count * (sizeof(OperatorState) + sizeof(ParallelScan)) +
           (size_t)plan->sink_count * (sizeof(SinkState) + sizeof(SubplanState));
}

PlanState *plan_state_new(const Plan *plan, Workspace *workspace, Error *error) {
    Arena arena;
    arena_init(&arena, workspace->memory);
    PlanState *state = arena_reserve(&arena, likely_size(plan)) ? ARENA_NEW(&arena, PlanState) : NULL;
    if (!state) {
        error_out_of_memory(error);
        return NULL;
    }
    state->arena = arena;
    state->plan = plan;
    arena_init(&state->compiled.arena, workspace->memory);
    Linker linker = {{&state->arena, error}, state, workspace, .compiled = &state->compiled};
    if (attempt_run(&linker.attempt, link_plan)) return state;
    plan_state_free(state);
    return NULL;
}

void plan_state_free(PlanState *state) {
    if (!state) return;
    Arena own = state->arena; /* a copy, since the state lies in it */
    for (SinkState *sink = state->last_opened; sink; sink = sink->opened_before)
        sink_state_close(sink, own.memory);
    for (WorkerState *worker = state->last_worker; worker; worker = worker->made_before) {
        arena_fini(&worker->texts);
        compiled_code_fini(&worker->compiled);
    }
    compiled_code_fini(&state->compiled);
    memory_free(own.memory, state->by_id.instructions);
    arena_fini(&own);
}

static void link_worker(Attempt *attempt) {
    Linker *linker = (Linker *)attempt;
    PlanState *state = linker->state;
    const Operator *scan = linker->scan->plan;
    const PipelineState *shared = operator_pipeline(linker->scan);
    const Sink *sink = shared->sink->plan;
    WorkerState *worker = linker->worker = NEW(attempt, WorkerState);
    arena_init(&worker->texts, state->arena.memory);
    arena_init(&worker->compiled.arena, state->arena.memory);
    linker->compiled = &worker->compiled;
    worker->made_before = state->last_worker;
    state->last_worker = worker;
    index_states(linker, 0);
    reserve(linker, block_size(scan));
    worker->rows = open_sink(linker, sink, SINK_COLLECT, 1);
    link_pipeline(linker, &sink->pipelines.items[shared - shared->sink->pipelines.items], scan, worker->rows,
                  worker->rows->pipelines.items);
    worker->scan = worker->rows->pipelines.items->first;
}

WorkerState *worker_state_new(PlanState *state, const OperatorState *scan, Workspace *workspace) {
    Error ignored;
    Linker linker = {{&state->arena, &ignored}, state, workspace, .scan = scan};
    bool succeeded = attempt_run(&linker.attempt, link_worker);
    memory_free(state->arena.memory, linker.own.instructions);
    return succeeded ? linker.worker : NULL;
}
