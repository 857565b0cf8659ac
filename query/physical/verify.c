/* Checks a plan by going through it in the order in which it runs, with a note of which values are defined
 * and what each register holds. Builds with asserts do this to every plan. */
#include "query/physical/plan.h"

#include <stdlib.h>

typedef struct RegisterUse {
    const void *holder;     /* the instruction or operator that wrote it last */
    const Operator *pinner; /* whose rows are still on their way, and which needs it until they are through */
} RegisterUse;

typedef struct Verifier {
    const Plan *plan;
    const Subplan *subplan;
    RegisterUse *registers;
    bool *is_defined; /* by instruction */
    bool *has_run;    /* by sink */
    const char *broken_rule;
} Verifier;

static bool require(Verifier *verifier, bool holds, const char *rule) {
    if (!holds && !verifier->broken_rule) verifier->broken_rule = rule;
    return holds;
}

static bool has_register(const Instruction *value) {
    return !value->is_scalar && value->kind != INSTRUCTION_ROW_NUMBERS;
}

static void write_register(Verifier *verifier, int first, bool is_wide, const void *holder,
                           const Operator *pinner) {
    if (!require(verifier, first >= 0 && first + is_wide < verifier->plan->register_count,
                 "a vector lies within the plan's registers"))
        return;
    for (int i = first; i <= first + is_wide; i++) {
        require(verifier, !verifier->registers[i].pinner, "a pinned register is not written again");
        verifier->registers[i] = (RegisterUse){holder, pinner};
    }
}

static void define(Verifier *verifier, const Operator *op, const Instruction *value) {
    if (!value) return;
    require(verifier, value->op == op && !verifier->is_defined[value->id], "a value is defined once");
    require(verifier, value->is_scalar || !op->is_scalar, "an operator of one row holds no vector");
    verifier->is_defined[value->id] = true;
    if (has_register(value))
        write_register(verifier, value->register_number, instruction_is_wide(value), value,
                       value->is_pinned ? op : NULL);
}

static void undefine(Verifier *verifier, const Instruction *value) {
    if (value) verifier->is_defined[value->id] = false;
}

static void check_defined(Verifier *verifier, const Instruction *value) {
    require(verifier, value->kind == INSTRUCTION_CONSTANT || verifier->is_defined[value->id],
            "a value is defined before it is used");
}

static void check_live(Verifier *verifier, const Instruction *value) {
    check_defined(verifier, value);
    if (verifier->broken_rule || !has_register(value)) return;
    for (int i = 0; i <= instruction_is_wide(value); i++)
        require(verifier, verifier->registers[value->register_number + i].holder == value,
                "a register is not reused while its value is needed");
}

static const Operator *first_with_same_rows(const Operator *op) {
    while (op->kind == OPERATOR_ENTER && op->parent) op = op->parent;
    return op;
}

static void check_rows(Verifier *verifier, const Instruction *value, const Operator *op) {
    require(verifier, value->is_scalar || first_with_same_rows(value->op) == first_with_same_rows(op),
            "a vector is read only for the rows that it was computed for");
}

/* A constant is only bits, so it may stand for any type of its width. */
static void check_type(Verifier *verifier, const Instruction *value, PhysicalType physical) {
    require(verifier,
            value->kind == INSTRUCTION_CONSTANT ? instruction_is_wide(value) == (physical != PHYSICAL_I32)
                                                : value->physical == physical,
            "an operand has the type that its reader expects");
}

static void check_vector(Verifier *verifier, const Instruction *value, PhysicalType physical,
                         const Operator *op) {
    check_type(verifier, value, physical);
    check_rows(verifier, value, op);
    require(verifier, !value->is_scalar || op->is_scalar, "a scalar is broadcast where a vector is expected");
}

static void check_relation(Verifier *verifier, Relation relation) {
    const Plan *plan = verifier->plan;
    const int counts[] = {[RELATION_TABLE] = plan->tables.count,
                          [RELATION_RESULT] = plan->sink_count,
                          [RELATION_EXTRA] = plan->sink_count,
                          [RELATION_MATCHES] = plan->probe_count,
                          [RELATION_LITERALS] = plan->literals.count};
    if (require(verifier, relation.number >= 0 && relation.number < counts[relation.kind],
                "a relation exists") &&
        (relation.kind == RELATION_RESULT || relation.kind == RELATION_EXTRA))
        require(verifier, verifier->has_run[relation.number], "a sink runs before its rows are read");
}

static void check_kernel(Verifier *verifier, const Instruction *instruction) {
    const KernelInfo *info = kernel_info(instruction->kernel_id);
    bool takes_any_wide_type = instruction->kernel_id == KERNEL_SELECT64;
    if (!require(verifier, instruction->operand_count == info->arity, "a kernel has all its operands"))
        return;
    require(verifier, instruction->is_checked == info->is_checked,
            "an instruction says whether it can fault");
    require(verifier, takes_any_wide_type || instruction->physical == info->result,
            "an instruction has its kernel's type");
    int scalars = 0;
    for (int i = 0; i < info->arity; i++) {
        const Instruction *operand = instruction->operands[i];
        check_type(verifier, operand, takes_any_wide_type && i ? instruction->physical : info->operands[i]);
        check_rows(verifier, operand, instruction->op);
        scalars |= operand->is_scalar << i;
    }
    require(verifier,
            instruction->scalar_operands == (instruction->is_scalar ? SCALAR_ALL : scalars) &&
                kernel_has_variant(instruction->kernel_id, instruction->scalar_operands),
            "the mask of scalar operands is true, and names a variant of the kernel");
}

static void check_operators(Verifier *verifier, const Operator *first, const Sink *sink,
                            const Pipeline *pipeline);

static void check_sink(Verifier *verifier, const Sink *sink, const Operator *base) {
    verifier->has_run[sink->id] = sink->kind == SINK_RECURSIVE; /* which reads its own last round */
    require(verifier, sink->has_origin == !base->is_scalar, "a sink has origins if it runs for many rows");
    for (int i = 0; i < sink->shapes.count; i++) {
        ProvenRange range = sink->ranges.items[i];
        require(
            verifier,
            sink->shapes.items[i].type != PHYSICAL_I32 ||
                (range.low >= INT32_MIN && range.high <= (range.low < 0 ? INT32_MAX : (int64_t)UINT32_MAX)),
            "a column of 32 bits has a range that fits them");
    }
    for (int i = 0; i < sink->pipelines.count; i++) {
        const Pipeline *pipeline = &sink->pipelines.items[i];
        require(verifier, pipeline->first->parent == base, "a pipeline starts from its sink's operator");
        check_operators(verifier, pipeline->first, sink, pipeline);
    }
    verifier->has_run[sink->id] = true;
}

static void check_instruction(Verifier *verifier, const Operator *op, const Instruction *instruction) {
    const Instruction *const *in = instruction->operands;
    for (int i = 0; i < instruction->operand_count; i++) {
        check_defined(verifier, in[i]);
        require(verifier, in[i]->op == op || in[i]->is_pinned,
                "a value that another operator reads is pinned");
    }
    switch ((InstructionKind)instruction->kind) {
    case INSTRUCTION_KERNEL: check_kernel(verifier, instruction); break;
    case INSTRUCTION_GATHER:
    case INSTRUCTION_GATHER_NULLS:
        check_vector(verifier, in[0], PHYSICAL_I32, op);
        check_relation(verifier, instruction->relation);
        break;
    case INSTRUCTION_COUNT: check_relation(verifier, instruction->relation); break;
    case INSTRUCTION_CARRY:
        check_type(verifier, in[0], instruction->physical);
        check_vector(verifier, in[1], PHYSICAL_I32, op);
        break;
    case INSTRUCTION_FILL:
    case INSTRUCTION_RAMP:
        for (int i = 0; i < instruction->operand_count; i++) {
            check_type(verifier, in[i], instruction->physical);
            check_rows(verifier, in[i], op->parent);
        }
        break;
    case INSTRUCTION_BROADCAST: check_type(verifier, in[0], instruction->physical); break;
    case INSTRUCTION_FIND:
    case INSTRUCTION_RANGES:
        for (int i = 0; i < instruction->operand_count; i++)
            check_vector(verifier, in[i], in[i]->physical, op);
        check_relation(verifier, instruction->probe->relation);
        break;
    case INSTRUCTION_FUNCTION:
        for (int i = 0; i + 1 < instruction->operand_count; i++) check_rows(verifier, in[i], op);
        check_vector(verifier, in[instruction->operand_count - 1], PHYSICAL_I32, op);
        break;
    case INSTRUCTION_SINK: check_sink(verifier, instruction->sink, op); break;
    case INSTRUCTION_SUBPLAN:
        /* All subplans use the same registers, so one may start only when none is in use. */
        require(verifier, op->is_scalar, "a subplan is read from an operator of one row");
        require(verifier, instruction->subplan->id < verifier->subplan->id,
                "a subplan follows those it reads");
        break;
    case INSTRUCTION_PARAMETER:
    case INSTRUCTION_PARAMETER_IS_NULL:
    case INSTRUCTION_POLL: break;
    default: require(verifier, false, "only instructions that do work are listed");
    }
    define(verifier, op, instruction);
    define(verifier, op, instruction->second);
    /* Asked after the results are written, since they must not overlap an operand. */
    for (int i = 0; i < instruction->operand_count; i++) check_live(verifier, in[i]);
}

static void enter(Verifier *verifier, const Operator *op) {
    if (op->input) {
        check_live(verifier, op->input);
        check_type(verifier, op->input, PHYSICAL_I32);
        check_rows(verifier, op->input, op->parent);
    }
    if (op->kind == OPERATOR_MAPPED) check_relation(verifier, op->origins);
    if (op->runs_register != NO_REGISTER) write_register(verifier, op->runs_register, true, op, op);
    if (op->places_register != NO_REGISTER) write_register(verifier, op->places_register, false, op, op);
    define(verifier, op, op->selection);
    define(verifier, op, op->row_numbers);
    for (const Instruction *at = op->instructions; at && !verifier->broken_rule; at = at->next)
        check_instruction(verifier, op, at);
}

static void leave(Verifier *verifier, const Operator *op) {
    undefine(verifier, op->selection);
    undefine(verifier, op->row_numbers);
    for (const Instruction *at = op->instructions; at; at = at->next) {
        undefine(verifier, at);
        undefine(verifier, at->second);
    }
    for (int i = 0; i < verifier->plan->register_count; i++)
        if (verifier->registers[i].pinner == op) verifier->registers[i].pinner = NULL;
}

/* A subplan's root has no sink or pipeline. */
static void check_operators(Verifier *verifier, const Operator *first, const Sink *sink,
                            const Pipeline *pipeline) {
    const Operator *last = first;
    for (const Operator *op = first; op; op = op->next) enter(verifier, last = op);
    for (int i = 0; sink && i < sink->shapes.count; i++) {
        Shape shape = sink->shapes.items[i];
        check_live(verifier, pipeline->values[i]);
        check_vector(verifier, pipeline->values[i], shape.type, last);
        require(verifier, shape.nullable == (pipeline->nulls[i] != NULL),
                "just the nullable inputs have nulls");
        if (!pipeline->nulls[i]) continue;
        check_live(verifier, pipeline->nulls[i]);
        check_vector(verifier, pipeline->nulls[i], PHYSICAL_I32, last);
    }
    for (const Operator *op = first; op; op = op->next) leave(verifier, op);
}

/* The notes come from the C library, so that a build with asserts meets memory limits where others do. */
const char *plan_verify(const Plan *plan) {
    Verifier verifier = {.plan = plan,
                         .registers = calloc((size_t)plan->register_count + 1, sizeof(RegisterUse)),
                         .is_defined = calloc((size_t)plan->instruction_count, sizeof(bool)),
                         .has_run = calloc((size_t)plan->sink_count, sizeof(bool))};
    bool has_notes = verifier.registers && verifier.is_defined && verifier.has_run;
    for (int i = 0; has_notes && i < plan->subplans.count; i++) {
        verifier.subplan = plan->subplans.items[i];
        check_operators(&verifier, verifier.subplan->root, NULL, NULL);
    }
    free(verifier.registers);
    free(verifier.is_defined);
    free(verifier.has_run);
    return verifier.broken_rule;
}
