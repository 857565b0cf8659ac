/* Code for picks. An index such as `row * 256 + byte` stays in one row of its array for a whole run, so the
 * bounds are checked once, when the run starts. With AVX-512 the row is then loaded into registers, and each
 * lane's value is a few permutations away. With AVX2 the lanes are loaded one by one. */
#include "query/compile/generator.h"

static bool is_in_order(const Generator *g, const Step *pick) {
    return g->loop->steps[pick->in[0]].kind == STEP_PLACE;
}

/* The row starts at R11, and the cap is in R10. */
static void hold_in_registers(Generator *g, Lanes pick, int32_t refusal) {
    const Step *step = &g->loop->steps[pick];
    int count = PICK_LENGTH * step->number / SLOT_SIZE;
    g->vector_count -= count;
    g->free[0] &= (1U << g->vector_count) - 1;
    g->homes[pick].held = (int8_t)g->vector_count;
    emit_byte(g, SHR_BYTE, r32(R10), __builtin_ctz(PICK_LENGTH));
    x86_jump(g->assembler, JNE, refusal);
    emit(g, MOV, r32(R10), home_of_word(g, step->in[2]));
    emit(g, LEA, r64(R10), x86_at(R10, -PICK_LENGTH));
    emit(g, CMP, r64(R10), r64(R11));
    x86_jump(g->assembler, JL, refusal);
    Operand row = x86_indexed(home_of_path(g, step->path), R11, step->number);
    for (int k = 0; k < count; k++, row.displacement += SLOT_SIZE)
        emit(g, VMOVUPS, vector(g, g->vector_count + k), row);
}

/* The same. Both are unsigned, so a negative one is too large. */
static void hold_address(Generator *g, Lanes pick, int number, int32_t refusal) {
    const Step *step = &g->loop->steps[pick];
    g->homes[pick].held = (int8_t)number;
    emit(g, ADD, r64(R10), r64(R11));
    emit(g, MOV, r32(R12), home_of_word(g, step->in[2]));
    emit(g, CMP, r64(R10), r64(R12));
    x86_jump(g->assembler, JAE, refusal);
    emit(g, LEA, r64(RAX), x86_indexed(home_of_path(g, step->path), R11, step->number));
    emit(g, MOV_TO, r64(RAX), PICKED_ROW(number));
}

void picks_hold(Generator *g, int32_t refusal) {
    for (int i = 1, count = 0; i < g->loop->count; i++) {
        const Step *step = &g->loop->steps[i];
        if (step->kind != STEP_PICK || (g->has_masks && !g->homes[i].last_reader)) continue;
        Lanes cap = g->loop->steps[step->through ? step->through : step->in[0]].in[1];
        if (is_in_order(g, step))
            emit(g, LEA, r32(R10), x86_indexed(x86_at(ROWS_LEFT, -1), FIRST_PLACE, 1));
        else
            emit(g, MOV, r32(R10), home_of_word(g, cap));
        emit(g, MOV, r32(R11), home_of_word(g, step->in[1]));
        if (g->has_masks && !is_in_order(g, step))
            hold_in_registers(g, (Lanes)i, refusal);
        else
            hold_address(g, (Lanes)i, count++, refusal);
    }
}

/* A byte that is only the place in another row never has to come back to a vector. */
static void load_lanes(Generator *g, Lanes pick, Operand result, Operand places) {
    const Step *step = &g->loop->steps[pick];
    emit(g, VMOVUPS, vector(g, 1), places);
    emit(g, MOV, r64(RAX), PICKED_ROW(g->homes[pick].held));
    if (step->through) emit(g, MOV, r64(R12), PICKED_ROW(g->homes[g->loop->steps[step->through].in[0]].held));
    gathers_load_eight(g, result, 0, step->number, step->through != 0);
}

/* Bit 5 of a place and those above it say which pair of registers holds its word. */
static Operand test_bit(Generator *g, Operand places, int bit) {
    Operand is_set = x86_register(MASK, 1), value = word(TABLE(counting));
    value.displacement += (int32_t)sizeof(int32_t) << bit;
    emit3(g, VPTESTMD, is_set, places, broadcast(value));
    return is_set;
}

/* Picks from four registers. The result may be the register of the places. */
static void pick_from_four(Generator *g, Operand result, Operand places, int first, Operand is_later) {
    Operand spare = vector(g, 0);
    emit(g, VMOVUPS, spare, places);
    if (result.number != places.number) emit(g, VMOVUPS, result, places);
    emit3(g, VPERMI2D, result, vector(g, first), vector(g, first + 1));
    emit3(g, VPERMI2D, spare, vector(g, first + 2), vector(g, first + 3));
    emit(g, VMOVUPS, x86_masked(result, is_later, false), spare);
}

/* A byte is picked with its whole word, which is then rotated. */
static void pick_bytes(Generator *g, Operand result, Operand places, int first) {
    Operand words = vector(g, 1), turns = vector(g, 0);
    x86_encode(g->assembler, VPSRLD, NO_OPERAND, words, places, 2);
    pick_from_four(g, words, words, first, test_bit(g, words, 5));
    x86_encode(g->assembler, VPSLLD, NO_OPERAND, turns, places, 3);
    emit3(g, VPRORVD, result, words, turns);
}

static void pick_words(Generator *g, Operand result, Operand places, int first) {
    Operand low = vector(g, 1), high = vector(g, 2), quarter = vector(g, 3);
    for (int half = 0; half < 2; half++) {
        Operand is_later = test_bit(g, places, 5);
        pick_from_four(g, half ? high : low, places, first + 8 * half, is_later);
        pick_from_four(g, quarter, places, first + 8 * half + 4, is_later);
        emit(g, VMOVUPS, x86_masked(half ? high : low, test_bit(g, places, 6), false), quarter);
    }
    emit3(g, VPBLENDMD, x86_masked(result, test_bit(g, places, 7), false), low, high);
}

void picks_generate(Generator *g, Lanes pick) {
    const Step *step = &g->loop->steps[pick];
    Operand result = home_take(g, pick);
    /* Places that have gone to the stack come back to the result's register, which is written last. */
    Operand places = in_register(g, step->in[0], result.number);
    if (is_in_order(g, step)) {
        emit(g, MOV, r64(RAX), PICKED_ROW(g->homes[pick].held));
        emit(g, VMOVUPS, result, x86_indexed(x86_at(RAX, 0), FIRST_PLACE, sizeof(int32_t)));
    } else if (g->has_masks) {
        (step->number == 1 ? pick_bytes : pick_words)(g, result, places, g->homes[pick].held);
    } else {
        load_lanes(g, pick, result, places);
    }
}
