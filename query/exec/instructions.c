/* Runs the instructions of one operator over one vector. */
#include "query/exec/fragment.h"

#include <string.h>

static inline void gather(Run *run, InstructionState *instruction, void *values, int32_t limit,
                          const InstructionState *rows, int count) {
    if (instruction->is_scalar) {
        uint32_t row = *(const uint32_t *)rows->data;
        if (row >= (uint32_t)limit) values = run->workspace->zeros, row = 0;
        if (instruction->is_wide)
            memcpy(instruction->data, (const int64_t *)values + row, sizeof(int64_t));
        else
            memcpy(instruction->data, (const int32_t *)values + row, sizeof(int32_t));
    } else if (!borrow(instruction, values, limit, rows, count)) {
        instruction->seen.was_copied = true;
        instruction->data = instruction->space;
        run->kernels->gather[instruction->is_wide](instruction->data, values, limit, rows->data, count);
    }
}

static inline void carry(Run *run, InstructionState *instruction, const InstructionState *rows, int count) {
    const InstructionState *outer = instruction->operands[0];
    gather(run, instruction, outer->data, outer->op->count, rows, count);
    instruction->sequence = (outer->sequence | rows->sequence) < 0 ? -1 : outer->sequence + rows->sequence;
}

/* Short runs cost more to write one by one than their rows do to gather. */
static inline void spread_if_short(Run *run, OperatorState *op, int count) {
    enum { SHORT_RUN = 6, MANY_RUNS = 16 };
    if (op->has_selection || op->runs.count < MANY_RUNS || count > SHORT_RUN * op->runs.count) return;
    spread_runs(run, op);
}

static void fill(Run *run, InstructionState *instruction, int count) {
    OperatorState *op = instruction->op;
    spread_if_short(run, op, count);
    if (op->has_selection) {
        carry(run, instruction, op->selection, count);
    } else {
        run->kernels->fill[instruction->is_wide](instruction->data = instruction->space,
                                                 instruction->operands[0]->data, &op->runs);
        instruction->sequence = -1;
        instruction->seen.was_copied = true;
    }
}

/* A ramp of 32 bits with one slope, over short runs: each row's place times the slope, plus its parent's
 * base. */
static void ramp_by_places(Run *run, InstructionState *instruction, int count) {
    _Alignas(64) int32_t gathered[BATCH_SIZE + VECTOR_PADDING];
    const OperatorState *op = instruction->op;
    const InstructionState *bases = instruction->operands[0];
    if (!bases->is_scalar)
        run->kernels->gather[0](gathered, bases->data, bases->op->count, op->selection->data, count);
    run->kernels->find(KERNEL_MUL_ADD32, bases->is_scalar ? SCALAR_B | SCALAR_C : SCALAR_B)(
        instruction->data = instruction->space, op->places, instruction->operands[1]->data,
        bases->is_scalar ? bases->data : gathered, count);
    instruction->sequence = -1;
}

static void ramp(Run *run, InstructionState *instruction, int count) {
    OperatorState *op = instruction->op;
    const Runs *runs = &op->runs;
    if (runs->count == count && op->has_selection && !runs->skipped && !(instruction->scalars & SCALAR_A)) {
        carry(run, instruction, op->selection, count);
        return;
    }
    if (!instruction->is_wide && instruction->scalars & SCALAR_B) {
        spread_if_short(run, op, count);
        if (op->has_places) {
            ramp_by_places(run, instruction, count);
            return;
        }
    }
    instruction->data = instruction->space;
    run->kernels->ramp[instruction->is_wide](instruction->data, instruction->operands[0]->data,
                                             instruction->operands[1]->data, instruction->scalars, runs);
    const int32_t *values = instruction->data;
    bool counts_up = !instruction->is_wide && runs->count == 1 && values[0] >= 0 &&
                     values[0] < INT32_MAX - BATCH_SIZE && values[1] == values[0] + 1;
    instruction->sequence = counts_up ? values[0] : -1;
}

void instruction_probe(const Run *run, InstructionState *instruction, int first, int count) {
    ProbeState *index = instruction->probe;
    const RelationState *relation = index->relation;
    Vector keys[INDEX_MAX_COLUMNS];
    for (int i = 0; i < instruction->operand_count; i++)
        keys[i] = (Vector){(char *)instruction->operands[i]->data +
                           ((size_t)first << (2 + instruction->operands[i]->is_wide))};
    int32_t *rows = (int32_t *)instruction->data + first;
    if (instruction->kind == INSTRUCTION_RANGES) {
        int32_t *lengths = (int32_t *)instruction->second->data + first;
        Matches matches =
            relation->sink ? join_table_ranges(relation->sink->join_table.table, keys, count, rows, lengths)
                           : index_ranges(relation->data, index->index, keys, count, rows, lengths);
        /* Helpers share the probe, and find it up to date. */
        if (index->match_column.values != matches.rows) index->match_column.values = (void *)matches.rows;
        if (index->match_rows.count != matches.count) index->match_rows.count = matches.count;
    } else if (relation->sink && relation->sink->join_table.slots.count) {
        slots_find(run->kernels, &relation->sink->join_table.slots, keys[0].values, count, rows);
    } else if (relation->sink) {
        join_table_find(relation->sink->join_table.table, keys, count, rows);
    } else if (count) {
        instruction->sequence = index_find(relation->data, index->index, keys, count, rows) ? rows[0] : -1;
        if (instruction->sequence < 0) instruction->seen.was_copied = true;
    }
}

/* Long texts are hashed a row at a time, so that an interrupt is seen between them. */
static bool probe(Run *run, InstructionState *instruction, int count) {
    bool is_slow = false;
    for (int i = 0; i < instruction->operand_count; i++)
        is_slow |= instruction->operands[i]->physical == PHYSICAL_TEXT &&
                   has_long_texts(instruction->operands[i]->data, count);
    if (!is_slow) {
        instruction_probe(run, instruction, 0, count);
        return true;
    }
    for (int row = 0; row < count; row++) {
        if (run_is_interrupted(run)) return false;
        instruction_probe(run, instruction, row, 1);
    }
    instruction->sequence = -1;
    return true;
}

static bool compare_texts(Run *run, InstructionState *instruction, int count) {
    const InstructionState *left = instruction->operands[0], *right = instruction->operands[1];
    const Text *const *a = left->data, *const *b = right->data;
    int32_t *orders = instruction->data;
    for (int row = 0; row < count; row++, a += !left->is_scalar, b += !right->is_scalar) {
        if (run_is_interrupted(run)) return false;
        orders[row] = *a == *b ? 0 : text_compare(*a, *b);
    }
    return true;
}

static void load_parameter(const Run *run, InstructionState *instruction) {
    Value value = run->state->parameters[instruction->number];
    if (instruction->kind == INSTRUCTION_PARAMETER_IS_NULL)
        *(int32_t *)instruction->data = value.is_null;
    else
        vector_set((Vector){instruction->data, NULL}, instruction->physical, 0, value);
}

/* Whether element -1 of a column is zero, as storage/types.h promises. */
static inline bool starts_after_zero(const void *values, bool is_wide) {
    return is_wide ? !memcmp((const int64_t *)values - 1, &(int64_t){0}, sizeof(int64_t))
                   : !((const int32_t *)values)[-1];
}

static inline bool run_other(Run *run, InstructionState *instruction, int count) {
    const Rows *rows;
    switch ((InstructionKind)instruction->kind) {
    case INSTRUCTION_GATHER:
        rows = instruction->relation->rows;
        assert(!rows->count || !instruction->relation->data ||
               starts_after_zero(rows->columns[instruction->number].values, instruction->is_wide));
        gather(run, instruction, rows->columns[instruction->number].values, rows->count,
               instruction->operands[0], count);
        break;
    case INSTRUCTION_GATHER_NULLS:
        rows = instruction->relation->rows;
        gather(run, instruction, rows->columns[instruction->number].nulls,
               rows->columns[instruction->number].nulls ? rows->count : 0, instruction->operands[0], count);
        break;
    case INSTRUCTION_CARRY: carry(run, instruction, instruction->operands[1], count); break;
    case INSTRUCTION_FILL: fill(run, instruction, count); break;
    case INSTRUCTION_RAMP: ramp(run, instruction, count); break;
    case INSTRUCTION_BROADCAST:
        run->kernels->broadcast[instruction->is_wide](instruction->data, instruction->operands[0]->data,
                                                      count);
        break;
    case INSTRUCTION_COUNT: *(int32_t *)instruction->data = instruction->relation->rows->count; break;
    case INSTRUCTION_FIND:
    case INSTRUCTION_RANGES:
        if (!probe(run, instruction, count)) return false;
        break;
    case INSTRUCTION_PARAMETER:
    case INSTRUCTION_PARAMETER_IS_NULL: load_parameter(run, instruction); break;
    case INSTRUCTION_FUNCTION: return instruction_call(run, instruction, count);
    case INSTRUCTION_SINK: return sink_state_run(run, instruction, count);
    case INSTRUCTION_SUBPLAN: return subplan_read(run, instruction->read);
    case INSTRUCTION_POLL: return !run_is_interrupted(run);
    case INSTRUCTION_KERNEL:
        if (!compare_texts(run, instruction, count)) return false;
        break;
    case INSTRUCTION_CONSTANT:
    case INSTRUCTION_ROW_NUMBERS:
    case INSTRUCTION_SELECTION:
    case INSTRUCTION_SECOND: break; /* never listed */
    }
    return !run->has_faults || faults_update(run, instruction, count, false);
}

static inline bool interpret(Run *run, InstructionState *instruction, const InstructionState *end,
                             int count) {
    for (; instruction != end; instruction = instruction->next) {
        if (instruction->kernel) {
            InstructionState *const *in = instruction->operands;
            int failed = instruction->kernel(instruction->data, in[0]->data, in[1]->data, in[2]->data, count);
            if (__builtin_expect(failed | run->has_faults, 0) &&
                !faults_update(run, instruction, count, failed))
                return false;
        } else if (!run_other(run, instruction, count)) {
            return false;
        }
    }
    return true;
}

__attribute__((noinline)) static bool interpret_and_watch(Run *run, const OperatorState *op) {
    for (InstructionState *at = op->instructions; at; at = at->next) {
        instruction_watch(run, at, op->count);
        if (!interpret(run, at, at->next, op->count)) return false;
    }
    return true;
}

bool instructions_run(Run *run, OperatorState *op) {
    InstructionState *at = op->instructions;
    if (!op->fragments && op->warmth.is_warming) {
        operator_warm(run, op);
        if (!op->fragments && op->count > 1) return interpret_and_watch(run, op);
    }
    for (Fragment *fragment = op->fragments;; fragment = fragment->next) {
        if (!interpret(run, at, fragment ? fragment->first : NULL, op->count)) return false;
        if (!fragment) return true;
        at = fragment_run(run, op, fragment) ? fragment->end : fragment->first;
    }
}
