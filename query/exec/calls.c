/* Calls a function for each row of a vector. */
#include "query/exec/run.h"

enum { MEMO_BITS = 8, WORTH_A_MEMO = 64 /* rows */ };

/* The arguments that differ from row to row. Scalars are loaded only once. */
typedef struct Varying {
    int count;
    struct {
        void *values;
        PhysicalType physical;
        Value *argument;
    } items[FUNCTION_MAX_ARGUMENTS];
} Varying;

/* A join repeats values, and a call may cost a hundred times more than finding one that had the same. Texts
 * count as the same only at the same address. */
typedef struct Memo {
    int patience;                 /* for misses, which is renewed by each hit */
    int16_t rows[1 << MEMO_BITS]; /* of sound calls by a hash of their arguments, or -1 */
} Memo;

static int64_t bits_at(const Varying *varying, int i, int row) {
    return vector_get((Vector){varying->items[i].values}, varying->items[i].physical, row).integer;
}

static int16_t *memo_slot(Memo *memo, const Varying *varying, int row) {
    uint64_t hash = 0;
    for (int i = 0; i < varying->count; i++) hash = hash_fold(hash, (uint64_t)bits_at(varying, i, row));
    return &memo->rows[hash_fold(hash, 0) >> (64 - MEMO_BITS)];
}

static bool has_same_arguments(const Varying *varying, int row, int other) {
    for (int i = 0; i < varying->count; i++)
        if (bits_at(varying, i, row) != bits_at(varying, i, other)) return false;
    return true;
}

static void load_arguments(const InstructionState *instruction, Value *arguments, Varying *varying) {
    varying->count = 0;
    for (int i = 0; i < instruction->operand_count - 1; i++) {
        const InstructionState *operand = instruction->operands[i];
        arguments[i] = vector_get((Vector){operand->data}, operand->physical, 0);
        if (operand->is_scalar) continue;
        varying->items[varying->count].values = operand->data;
        varying->items[varying->count].physical = operand->physical;
        varying->items[varying->count++].argument = &arguments[i];
    }
}

bool instruction_call(Run *run, InstructionState *instruction, int count) {
    const Call *call = instruction->call;
    const int32_t *skipped = instruction->operands[instruction->operand_count - 1]->data;
    Value arguments[FUNCTION_MAX_ARGUMENTS];
    Varying varying;
    load_arguments(instruction, arguments, &varying);
    Error error;
    FunctionCall request = {
        arguments,        call->types, call->result, run->operators.texts, &error, run->operators.interrupt,
        run->random_state};
    Vector out = {instruction->data, instruction->second->data};
    PhysicalType result_type = type_physical(call->result);
    Memo memo;
    memo.patience = count >= WORTH_A_MEMO && !call->function->is_volatile ? WORTH_A_MEMO : 0;
    if (memo.patience) memset(memo.rows, -1, sizeof memo.rows);
    if (run->has_faults && !faults_update(run, instruction, count, false)) return false;
    for (int row = 0; row < count; row++) {
        Value result = {0};
        if (skipped[row] || fault_at(instruction, row)) {
            vector_set(out, result_type, row, result);
            continue;
        }
        int16_t *earlier = memo.patience ? memo_slot(&memo, &varying, row) : NULL;
        if (earlier && *earlier >= 0 && has_same_arguments(&varying, row, *earlier)) {
            vector_set(out, result_type, row, vector_get(out, result_type, *earlier));
            memo.patience = WORTH_A_MEMO;
            continue;
        }
        for (int i = 0; i < varying.count; i++)
            *varying.items[i].argument =
                vector_get((Vector){varying.items[i].values}, varying.items[i].physical, row);
        if (!function_call(call->function, &request, &result)) {
            if (run_is_interrupted(run) || !faults_add_call(run, instruction, row, count, arguments))
                return false;
            result = (Value){0};
        } else if (earlier) {
            *earlier = (int16_t)row;
            memo.patience--;
        }
        vector_set(out, result_type, row, result);
    }
    instruction->second->faults = instruction->faults;
    return true;
}
