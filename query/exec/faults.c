/* Errors as values. Expressions are computed for every row, early and in all arms of a CASE, so an overflow
 * or a division by zero only marks its row. The mark follows the value, and is raised where that is used. */
#include "query/exec/run.h"

#include <string.h>

/* Gives the instruction a cleared array of faults. */
static bool faults_attach(Run *run, InstructionState *instruction, int count) {
    Workspace *workspace = run->workspace;
    FaultBuffer *buffer = workspace->used_faults;
    while (buffer && buffer->owner != instruction) buffer = buffer->next;
    if (!buffer) {
        buffer = workspace->spare_faults;
        if (buffer)
            workspace->spare_faults = buffer->next;
        else
            buffer = memory_alloc(workspace->memory, sizeof *buffer);
        if (!buffer) return error_out_of_memory(run->operators.error);
        buffer->next = workspace->used_faults;
        buffer->owner = instruction;
        workspace->used_faults = buffer;
    }
    memset(buffer->rows, 0, (size_t)count * sizeof *buffer->rows);
    instruction->faults = buffer->rows;
    run->has_faults = true;
    return true;
}

void faults_forget(Run *run) {
    Workspace *workspace = run->workspace;
    while (workspace->used_faults) {
        FaultBuffer *buffer = workspace->used_faults;
        workspace->used_faults = buffer->next;
        buffer->owner->faults = NULL;
        if (buffer->owner->second) buffer->owner->second->faults = NULL;
        buffer->next = workspace->spare_faults;
        workspace->spare_faults = buffer;
    }
    run->has_faults = false;
}

static int32_t flag_at(const InstructionState *instruction, int row) {
    return ((const int32_t *)instruction->data)[instruction->is_scalar ? 0 : row];
}

/* Whether an operand is sound and has the value that settles the result alone. */
static bool settles(const InstructionState *operand, int row, int32_t value) {
    return !fault_at(operand, row) && flag_at(operand, row) == value;
}

/* The fault that a row takes from its operands. One that cannot affect the result passes none on. */
static int32_t inherited_fault(const InstructionState *instruction, int row) {
    InstructionState *const *in = instruction->operands;
    if (instruction->kind == INSTRUCTION_CARRY) return fault_at(in[0], flag_at(in[1], row));
    switch (instruction->kind == INSTRUCTION_KERNEL ? instruction->kernel_id : KERNEL_COUNT) {
    case KERNEL_SELECT32:
    case KERNEL_SELECT64:
        return fault_at(in[0], row) ? fault_at(in[0], row) : fault_at(in[flag_at(in[0], row) ? 1 : 2], row);
    case KERNEL_BOTH:
        if (settles(in[0], row, 0) || settles(in[1], row, 0)) return 0;
        break;
    case KERNEL_EITHER:
        if (settles(in[0], row, 1) || settles(in[1], row, 1)) return 0;
        break;
    case KERNEL_UNLESS:
        if (settles(in[0], row, 0) || settles(in[1], row, 1)) return 0;
        break;
    default: break;
    }
    for (int i = 0; i < instruction->operand_count; i++)
        if (fault_at(in[i], row)) return fault_at(in[i], row);
    return 0;
}

/* A kernel reports only that some row is faulty. Its variant for one row tells which, and how. */
static int32_t own_fault(const Run *run, const InstructionState *instruction, int row) {
    const void *operands[3];
    for (int i = 0; i < 3; i++) {
        const InstructionState *operand = instruction->operands[i];
        operands[i] = (const char *)operand->data + (operand->is_scalar ? 0 : row << (2 + operand->is_wide));
    }
    int64_t ignored;
    return run->kernels->find(instruction->kernel_id, SCALAR_ALL)(&ignored, operands[0], operands[1],
                                                                  operands[2], 1);
}

bool faults_update(Run *run, InstructionState *instruction, int count, bool own) {
    bool inherits = false;
    for (int i = 0; i < instruction->operand_count; i++) inherits |= instruction->operands[i]->faults != NULL;
    instruction->faults = NULL;
    if (own || inherits) {
        if (!faults_attach(run, instruction, count)) return false;
        int32_t any = 0;
        if (instruction->kind == INSTRUCTION_FILL || instruction->kind == INSTRUCTION_RAMP) {
            const Runs *runs = &instruction->op->runs;
            for (int i = 0; i < runs->count; i++)
                for (int row = runs->starts[i]; row < runs->starts[i + 1]; row++)
                    any |= instruction->faults[row] = inherited_fault(instruction, runs->parents[i]);
        } else {
            for (int row = 0; row < count; row++) {
                int32_t fault = inherits ? inherited_fault(instruction, row) : 0;
                any |= instruction->faults[row] = fault || !own ? fault : own_fault(run, instruction, row);
            }
        }
        if (!any) instruction->faults = NULL;
        if (any && own) instruction->seen.had_faults = true;
    }
    if (instruction->second) instruction->second->faults = instruction->faults;
    return true;
}

bool faults_add_call(Run *run, InstructionState *instruction, int row, int count, const Value *arguments) {
    size_t size = sizeof *arguments * (size_t)instruction->call->function->argument_count;
    int32_t last = run->failed_calls ? run->failed_calls->fault : FAULT_FUNCTION - 1;
    FailedCall *failed = last < INT32_MAX ? arena_alloc(run->operators.texts, sizeof *failed + size) : NULL;
    if (!failed) return error_out_of_memory(run->operators.error);
    *failed = (FailedCall){last + 1, instruction->call, run->failed_calls};
    memcpy(failed->arguments, arguments, size);
    run->failed_calls = failed;
    if (!instruction->faults && !faults_attach(run, instruction, count)) return false;
    instruction->faults[row] = failed->fault;
    return true;
}

/* A call that succeeds this time can only have lacked memory. */
static bool raise_call(Run *run, int32_t fault) {
    const FailedCall *failed = run->failed_calls;
    while (failed->fault != fault) failed = failed->earlier;
    const Call *call = failed->call;
    const OperatorContext *context = &run->operators;
    FunctionCall request = {failed->arguments, call->types,    call->result,
                            context->texts,    context->error, context->interrupt};
    return function_call(call->function, &request, &(Value){0}) && error_out_of_memory(context->error);
}

static bool raise_fault(Run *run, int32_t fault) {
    static const struct {
        SqlState state;
        const char *message;
    } errors[] = {
        [FAULT_SMALLINT] = {STATE_NUMERIC_VALUE_OUT_OF_RANGE, "smallint out of range"},
        [FAULT_INTEGER] = {STATE_NUMERIC_VALUE_OUT_OF_RANGE, "integer out of range"},
        [FAULT_BIGINT] = {STATE_NUMERIC_VALUE_OUT_OF_RANGE, "bigint out of range"},
        [FAULT_FLOAT] = {STATE_NUMERIC_VALUE_OUT_OF_RANGE, "value out of range: overflow"},
        [FAULT_DIVISION] = {STATE_DIVISION_BY_ZERO, "division by zero"},
        [FAULT_BYTE_INDEX] = {STATE_ARRAY_ELEMENT_ERROR, "index out of valid range in get_byte"},
        [FAULT_MANY_ROWS] = {STATE_CARDINALITY_VIOLATION,
                             "more than one row returned by a subquery used as an expression"},
        [FAULT_SERIES_STEP] = {STATE_INVALID_PARAMETER_VALUE, "step size cannot equal zero"},
        [FAULT_SERIES_LENGTH] = {STATE_PROGRAM_LIMIT_EXCEEDED,
                                 "a series cannot be longer than 2147483647 rows"},
    };
    if (fault >= FAULT_FUNCTION) return raise_call(run, fault);
    return error_set(run->operators.error, errors[fault].state, "%s", errors[fault].message);
}

int faults_first(const InstructionState *instruction, const InstructionState *nulls, int count) {
    if (nulls) count = faults_first(nulls, NULL, count);
    for (int row = 0; instruction->faults && row < count; row++)
        if (fault_at(instruction, row) && !(nulls && flag_at(nulls, row))) return row;
    return count;
}

bool faults_check_row(Run *run, const InstructionState *instruction, const InstructionState *nulls, int row) {
    if (nulls && fault_at(nulls, row)) return raise_fault(run, fault_at(nulls, row));
    return !fault_at(instruction, row) || (nulls && flag_at(nulls, row)) ||
           raise_fault(run, fault_at(instruction, row));
}

bool faults_check(Run *run, const InstructionState *instruction, const InstructionState *nulls, int count) {
    int row = faults_first(instruction, nulls, count);
    return row == count || faults_check_row(run, instruction, nulls, row);
}
