/* Code for gathers. Rows that a filter kept, the parents of an expansion and the keys of a small table mostly
 * lie close together. So a register's indexes are first tried against a window of two registers' length, from
 * which one permutation picks them all. Only if that fails are the values loaded one by one. */
#include "query/compile/generator.h"

enum { MOST_TOGETHER = 16 };

/* Gathers that have the same operands. They share the test, and the way to their arrays. */
typedef struct Group {
    int count;
    const Step *steps[MOST_TOGETHER];
    Operand results[MOST_TOGETHER];
    bool is_within;
} Group;

/* Loads and blends are twice as fast as the gather instruction: see kernels/simd.h. */
static void load_eight(Generator *g, int number, int size) {
    Operand result = x86_register(YMM, number), loaded = x86_register(YMM, 2);
    for (int lane = 0; lane < 8; lane++) {
        emit(g, MOV, r32(R11),
             x86_at(RSP, (int32_t)(sizeof(void *) + sizeof(int32_t) * (size_t)(8 * number + lane))));
        emit(g, VPBROADCASTD, lane ? loaded : result, x86_indexed(x86_at(RAX, 0), R11, size));
        if (lane) x86_encode(g->assembler, VPBLENDD, result, result, loaded, 1 << lane);
    }
}

/* The routine takes an array in RAX, its length in R10 and indexes in the first slot. Its result is in the
 * first vector register. Returns where it starts. */
static int32_t generate_routine(Generator *g, int size) {
    Assembler *assembler = g->assembler;
    int32_t leave = assembler->size;
    x86_fixed(assembler, RETURN);
    int32_t start = assembler->size;
    emit(g, TEST, r32(R10), r32(R10));
    x86_jump(assembler, JE, leave);
    load_eight(g, 0, size);
    if (g->has_masks) {
        emit_byte(g, CMP_BYTE, r32(ROWS_LEFT), 8);
        x86_jump(assembler, JLE, leave);
        load_eight(g, 1, size);
        x86_encode(assembler, VINSERTI32X8, vector(g, 0), vector(g, 0), x86_register(YMM, 1), 1);
    }
    x86_fixed(assembler, RETURN);
    return start;
}

void gathers_prepare(Generator *g) {
    for (int i = 1; !g->loop->is_scalar && i < g->loop->count; i++) {
        const Step *step = &g->loop->steps[i];
        int32_t *routine = &g->module->far_gathers[step->number > 1];
        if (step->kind == STEP_GATHER && !*routine) *routine = generate_routine(g, step->number);
    }
}

/* A path of three pointers or more leads to a column, and R12 holds the list of its relation's columns. */
static void find_columns(Generator *g, Path path) {
    if (path.depth < 3) return;
    path.depth -= 2;
    emit(g, MOV, r64(R12), home_of_path(g, path));
}

static Operand find_array(Generator *g, Path path) {
    if (path.depth < 3) return home_of_path(g, path);
    emit(g, MOV, r64(RAX), x86_at(R12, path.offsets[path.depth - 2]));
    return x86_at(RAX, path.offsets[path.depth - 1]);
}

static void keep_valid(Generator *g, Operand result, Operand value, Operand valid) {
    if (g->has_masks)
        emit(g, VMOVUPS, x86_masked(result, valid, true), value);
    else
        emit3(g, VPAND, result, value, valid);
}

/* The window starts at the first index, but ends with the array if that is sooner. An array that is shorter
 * than the window lies in its middle, with padding on both sides. Leaves that start in R11. */
static void place_window(Generator *g, Operand index) {
    emit(g, LEA, r64(RAX), x86_at(R10, -2 * g->lane_count));
    emit(g, MOV, r64(R11), r64(RAX));
    emit_byte(g, SAR_BYTE, r64(R11), 1);
    emit(g, CMP, r64(R11), r64(RAX));
    emit(g, CMOVL, r64(R11), r64(RAX));
    emit(g, VMOVD_TO, resized(index, XMM), r32(RAX));
    emit(g, CMP, r64(RAX), r64(R11));
    emit(g, CMOVL, r64(R11), r64(RAX));
}

/* Returns the jump that is taken if some index is outside the window. */
static int32_t pick_from_window(Generator *g, const Group *group, Operand index, Operand valid) {
    Operand spare = vector(g, 0), places = vector(g, 1), is_high = vector(g, 2);
    place_window(g, index);
    generate_broadcast(g, spare, R11);
    emit3(g, VPSUBD, places, index, spare);
    if (g->has_masks) {
        Operand outside = word(TABLE(outside_32)), any = x86_register(MASK, 0);
        outside.broadcasts = true;
        emit3(g, VPTESTMD, x86_masked(any, valid, false), places, outside);
        emit(g, KORTESTW, any, any);
    } else {
        emit(g, VPBROADCASTD, spare, TABLE(outside_16));
        emit3(g, VPAND, spare, spare, places);
        emit(g, VPTEST, spare, valid);
    }
    int32_t far = x86_jump(g->assembler, JNE, LATER);
    if (!g->has_masks) x86_encode(g->assembler, VPSLLD, NO_OPERAND, is_high, places, 28);
    for (int i = 0; i < group->count; i++) {
        Operand low = x86_indexed(find_array(g, group->steps[i]->path), R11, sizeof(int32_t)), high = low;
        Operand result = group->results[i];
        high.displacement += g->lane_count * (int32_t)sizeof(int32_t);
        if (g->has_masks) {
            emit(g, VMOVUPS, result, low);
            emit3(g, VPERMT2D, x86_masked(result, valid, true), places, high);
            continue;
        }
        emit3(g, VPERMD, result, places, low);
        emit3(g, VPERMD, spare, places, high);
        x86_encode(g->assembler, VBLENDVPS, result, result, spare, is_high.number << 4);
        if (!group->is_within) keep_valid(g, result, result, valid);
    }
    return far;
}

static void load_one_by_one(Generator *g, const Group *group, Operand index, Operand valid) {
    keep_valid(g, vector(g, 0), index, valid);
    emit(g, VMOVUPS_TO, vector(g, 0), x86_at(RSP, 0));
    for (int i = 0; i < group->count; i++) {
        Operand array = find_array(g, group->steps[i]->path);
        if (array.number != RAX || array.displacement) emit(g, LEA, r64(RAX), array);
        x86_jump(g->assembler, CALL, g->module->far_gathers[group->steps[i]->number > 1]);
        keep_valid(g, group->results[i], vector(g, 0), valid);
    }
}

static void load_for_one_row(Generator *g, const Group *group, Operand index) {
    emit(g, VMOVD_TO, resized(index, XMM), r32(R11));
    for (int i = 0; i < group->count; i++) emit3(g, VPXOR, group->results[i], vector(g, 0), vector(g, 0));
    emit(g, CMP, r32(R11), r32(R10));
    int32_t outside = x86_jump(g->assembler, JAE, LATER);
    for (int i = 0; i < group->count; i++)
        emit(g, VMOVD, resized(group->results[i], XMM),
             x86_indexed(find_array(g, group->steps[i]->path), R11, group->steps[i]->number));
    x86_land(g->assembler, outside);
}

static void form_group(Generator *g, Lanes first, Group *group) {
    const Step *steps = g->loop->steps;
    group->count = 0;
    group->is_within = steps[first].in[1] == g->loop->live;
    int most = g->has_masks ? MOST_TOGETHER : 6, last = g->homes[steps[first].in[2]].last_reader;
    for (int i = first; i <= last && group->count < most; i++) {
        if (steps[i].kind != STEP_GATHER || steps[i].in[2] != steps[first].in[2] || !g->homes[i].last_reader)
            continue;
        Operand result = group->results[group->count] = home_take(g, (Lanes)i);
        group->steps[group->count++] = &steps[i];
        g->reserved |= 1U << result.number;
    }
    g->reserved = 0;
}

void gathers_generate(Generator *g, Lanes first) {
    const Step *step = &g->loop->steps[first];
    if (g->homes[first].number != NOWHERE || g->homes[first].slot != NOWHERE) return;
    Group group;
    form_group(g, first, &group);
    Operand index = in_register(g, step->in[0], 2);
    emit(g, MOV, r32(R10), home_of_word(g, step->in[2]));
    find_columns(g, step->path);
    if (g->loop->is_scalar) {
        load_for_one_row(g, &group, index);
        return;
    }
    Operand valid = in_register(g, step->in[1], g->has_masks ? 1 : 3);
    if (step->number == 1) {
        load_one_by_one(g, &group, index, valid);
        return;
    }
    int32_t empty = 0;
    if (!group.is_within) {
        emit(g, TEST, r32(R10), r32(R10));
        empty = x86_jump(g->assembler, JE, LATER);
    }
    int32_t far = pick_from_window(g, &group, index, valid), done = x86_jump(g->assembler, JMP, LATER);
    if (empty) x86_land(g->assembler, empty);
    x86_land(g->assembler, far);
    load_one_by_one(g, &group, index, valid);
    x86_land(g->assembler, done);
}
