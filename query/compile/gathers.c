/* Code for gathers. Rows that a filter kept, the parents of an expansion and the keys of a small table mostly
 * lie close together. So a register's indexes are first tried against a window of the array, from which
 * permutations pick them all. Only if that fails are the values loaded one by one. */
#include "query/compile/generator.h"

enum { MOST_TOGETHER = 16, WIDE_PAIRS = 4 };

/* In elements. A window starts `slack` before the first index, since others may be lower. */
typedef struct Window {
    int32_t length, slack;
} Window;

/* Its length is 0 if there is no such window. */
static Window window_of(Reach reach, int size, bool has_avx512) {
    int32_t pair = has_avx512 ? 32 : 16;
    if (reach == REACH_NEAR && size == 1) return (Window){4 * pair, pair};
    if (reach == REACH_NEAR && size == 4) return (Window){pair, 0};
    return reach == REACH_WIDE && size == 4 && has_avx512 ? (Window){WIDE_PAIRS * pair, 16} : (Window){0};
}

bool loop_would_reach(Reach reach, bool has_avx512, const int32_t *indexes, int count, int size,
                      int32_t limit) {
    Window window = window_of(reach, size, has_avx512);
    int64_t start = (int64_t)(uint32_t)indexes[0] - window.slack;
    if (start > limit - window.length) start = limit - window.length;
    bool is_within = window.length > 0;
    for (int i = 0; i < count && i < (has_avx512 ? 16 : 8); i++)
        is_within &= (uint32_t)indexes[i] >= (uint32_t)limit ||
                     (uint64_t)(indexes[i] - start) < (uint64_t)window.length;
    return is_within;
}

/* Gathers that have the same operands. They share the test, and the way to their arrays. */
typedef struct Group {
    int count, size;
    const Step *steps[MOST_TOGETHER];
    Operand results[MOST_TOGETHER];
    bool is_within;
} Group;

/* Two of the indexes, from the first slot with AVX-512, and else from the second vector register. */
static void fetch_pair(Generator *g, int first) {
    Operand half = x86_register(XMM, first < 4 ? 1 : 2);
    if (g->has_masks) {
        emit(g, MOV, r64(R11), x86_at(RSP, (int32_t)sizeof(void *) + 4 * first));
        return;
    }
    if (first >= 4) x86_encode(g->assembler, VEXTRACTI128, vector(g, 1), NO_OPERAND, half, 1);
    x86_encode(g->assembler, first % 4 ? VPEXTRQ : VMOVQ_TO, half, NO_OPERAND, r64(R11),
               first % 4 ? 1 : NO_IMMEDIATE);
}

/* Loads and blends are twice as fast as the gather instruction: see kernels/simd.h. */
void gathers_load_eight(Generator *g, Operand result, int first, int size, bool is_through_bytes) {
    Operand loaded = x86_register(YMM, 2);
    for (int lane = 0; lane < 8; lane++) {
        Gpr index = lane % 2 ? R11 : R10;
        if (lane % 2 == 0) {
            fetch_pair(g, first + lane);
            emit(g, MOV, r32(R10), r32(R11));
            emit_byte(g, SHR_BYTE, r64(R11), 32);
        }
        if (is_through_bytes) emit(g, MOVZX, r32(index), x86_indexed(x86_at(R12, 0), index, 1));
        emit(g, VPBROADCASTD, lane ? loaded : result, x86_indexed(x86_at(RAX, 0), index, size));
        if (lane) x86_encode(g->assembler, VPBLENDD, result, result, loaded, 1 << lane);
    }
}

/* The routine takes an array in RAX, and indexes where fetch_pair finds them. Its result is in the first
 * vector register. Returns where it starts. */
static int32_t generate_routine(Generator *g, int size) {
    Assembler *assembler = g->assembler;
    int32_t leave = assembler->size;
    x86_fixed(assembler, RETURN);
    int32_t start = assembler->size;
    gathers_load_eight(g, x86_register(YMM, 0), 0, size, false);
    if (g->has_masks) {
        emit_byte(g, CMP_BYTE, r32(ROWS_LEFT), 8);
        x86_jump(assembler, JLE, leave);
        gathers_load_eight(g, x86_register(YMM, 1), 8, size, false);
        x86_encode(assembler, VINSERTI32X8, vector(g, 0), vector(g, 0), x86_register(YMM, 1), 1);
    }
    x86_fixed(assembler, RETURN);
    return start;
}

static int32_t *routine_of(const Generator *g, int size) { return &g->module->far_gathers[size / 4]; }

void gathers_prepare(Generator *g) {
    for (int i = 1; !g->loop->is_scalar && i < g->loop->count; i++) {
        const Step *step = &g->loop->steps[i];
        if (step->kind == STEP_GATHER && !*routine_of(g, step->number))
            *routine_of(g, step->number) = generate_routine(g, step->number);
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

/* The window ends with the array, whose length is in R10, at the latest. An array of words that is shorter
 * than the window lies in its middle, if the padding on both sides allows that. Leaves the start in R11, and
 * returns the jump that is taken if there is no place for the window, or 0. */
static int32_t place_window(Generator *g, Window window, int size, Operand index) {
    enum { PADDING = VECTOR_PADDING / sizeof(int32_t) };
    emit(g, LEA, r64(R10), x86_at(R10, -window.length));
    emit(g, VMOVD_TO, resized(index, XMM), r32(R11));
    if (size == 1) {
        emit(g, XOR, r32(RAX), r32(RAX));
        emit_byte(g, SUB_BYTE, r64(R11), window.slack);
        emit(g, CMOVL, r64(R11), r64(RAX));
    } else {
        emit(g, MOV, r64(RAX), r64(R10));
        emit_byte(g, SAR_BYTE, r64(RAX), 1);
        emit(g, CMP, r64(R10), r64(RAX));
        emit(g, CMOVL, r64(R10), r64(RAX));
    }
    if (size > 1 && window.slack) {
        emit_byte(g, SUB_BYTE, r64(R11), window.slack);
        emit_byte(g, AND_BYTE, r64(R11), -g->lane_count);
    }
    emit(g, CMP, r64(R10), r64(R11));
    emit(g, CMOVL, r64(R11), r64(R10));
    if (!window.slack) return 0;
    emit_byte(g, CMP_BYTE, r64(R10), size == 1 ? 0 : -PADDING);
    return x86_jump(g->assembler, JL, LATER);
}

/* Leaves each index's place in the window in the second scratch register, and returns the jump that is taken
 * if one is outside. */
static int32_t find_places(Generator *g, Window window, Operand index, Operand valid) {
    Operand spare = vector(g, 0), places = vector(g, 1), outside = word(TABLE(outside));
    outside.displacement += __builtin_ctz((unsigned)window.length / 16) * (int32_t)sizeof(int32_t);
    generate_broadcast(g, spare, R11);
    emit3(g, VPSUBD, places, index, spare);
    if (g->has_masks) {
        Operand any = x86_register(MASK, 0);
        emit3(g, VPTESTMD, x86_masked(any, valid, false), places, broadcast(outside));
        emit(g, KORTESTW, any, any);
    } else {
        emit(g, VPBROADCASTD, spare, outside);
        emit3(g, VPAND, spare, spare, places);
        emit(g, VPTEST, spare, valid);
    }
    return x86_jump(g->assembler, JNE, LATER);
}

static Operand in_window(Generator *g, const Step *step) {
    return x86_indexed(find_array(g, step->path), R11, step->number);
}

static Operand later(const Generator *g, Operand memory, int registers) {
    memory.displacement += registers * g->lane_count * (int32_t)sizeof(int32_t);
    return memory;
}

static void shift(Generator *g, Opcode opcode, Operand result, Operand value, int count) {
    x86_encode(g->assembler, opcode, NO_OPERAND, result, value, count);
}

/* A byte is picked with its whole word, which is then shifted. */
static void pick_from_pair(Generator *g, const Group *group, Operand valid) {
    Operand spare = vector(g, 0), places = vector(g, 1), is_high = vector(g, 2);
    bool are_bytes = group->size == 1;
    if (!g->has_masks) shift(g, VPSLLD, is_high, places, are_bytes ? 26 : 28);
    for (int i = 0; i < group->count; i++) {
        Operand low = in_window(g, group->steps[i]), result = group->results[i], words = places;
        if (are_bytes) shift(g, VPSRLD, words = g->has_masks ? spare : result, places, 2);
        if (g->has_masks) {
            emit(g, VMOVUPS, result, low);
            emit3(g, VPERMT2D, x86_masked(result, valid, true), words, later(g, low, 1));
        } else {
            emit3(g, VPERMD, spare, words, later(g, low, 1));
            emit3(g, VPERMD, result, words, low);
            x86_encode(g->assembler, VBLENDVPS, result, result, spare, is_high.number << 4);
            if (!group->is_within) keep_valid(g, result, result, valid);
        }
        if (!are_bytes) continue;
        shift(g, VPSLLD, spare, places, 30);
        shift(g, VPSRLD, spare, spare, 27);
        emit3(g, VPSRLVD, result, result, spare);
    }
}

/* Each result starts as the places. A masked permutation replaces those that lie in its pair of registers,
 * and leaves the others for the next. */
static void pick_from_pairs(Generator *g, const Group *group, Operand valid) {
    Operand spare = vector(g, 0), places = vector(g, 1), pairs = vector(g, 3), chosen = x86_register(MASK, 1);
    for (int i = 0; i < group->count; i++) keep_valid(g, group->results[i], places, valid);
    emit(g, VPBROADCASTD, pairs, word(TABLE(all_ones)));
    shift(g, VPSRLD, x86_masked(pairs, valid, false), places, 5);
    for (int pair = 0; pair < WIDE_PAIRS; pair++) {
        Operand number = word(TABLE(counting));
        number.displacement += pair * (int32_t)sizeof(int32_t);
        emit3(g, VPCMPEQD, chosen, pairs, broadcast(number));
        for (int i = 0; i < group->count; i++) {
            Operand low = later(g, in_window(g, group->steps[i]), 2 * pair);
            emit(g, VMOVUPS, spare, low);
            emit3(g, VPERMI2D, x86_masked(group->results[i], chosen, false), spare, later(g, low, 1));
        }
    }
}

/* Intel's processors cannot pass the upper half of a store of 64 bytes on to a small load, and make it wait.
 */
static void load_one_by_one(Generator *g, const Group *group, Operand index, Operand valid) {
    keep_valid(g, vector(g, !g->has_masks), index, valid);
    if (g->has_masks) {
        emit(g, VMOVUPS_TO, x86_register(YMM, 0), x86_at(RSP, 0));
        x86_encode(g->assembler, VEXTRACTI32X8, vector(g, 0), NO_OPERAND, x86_register(YMM, 0), 1);
        emit(g, VMOVUPS_TO, x86_register(YMM, 0), x86_at(RSP, 32));
    }
    for (int i = 0; i < group->count; i++) {
        Operand array = find_array(g, group->steps[i]->path);
        if (array.number != RAX || array.displacement) emit(g, LEA, r64(RAX), array);
        x86_jump(g->assembler, CALL, *routine_of(g, group->size));
        keep_valid(g, group->results[i], vector(g, 0), valid);
    }
}

static void clear(Generator *g, const Group *group) {
    Operand any = x86_register(XMM, 0);
    for (int i = 0; i < group->count; i++) emit3(g, VPXOR, resized(group->results[i], XMM), any, any);
}

static void load_for_one_row(Generator *g, const Group *group, Operand index) {
    emit(g, VMOVD_TO, resized(index, XMM), r32(R11));
    clear(g, group);
    emit(g, CMP, r32(R11), r32(R10));
    int32_t outside = x86_jump(g->assembler, JAE, LATER);
    for (int i = 0; i < group->count; i++)
        emit(g, VMOVD, resized(group->results[i], XMM), in_window(g, group->steps[i]));
    x86_land(g->assembler, outside);
}

static void form_group(Generator *g, Lanes first, Group *group) {
    const Step *steps = g->loop->steps;
    group->count = 0;
    group->size = steps[first].number;
    group->is_within = steps[first].in[1] == g->loop->live;
    int most = g->vector_count < 32 ? 6 : MOST_TOGETHER, last = g->homes[steps[first].in[2]].last_reader;
    for (int i = first; i <= last && group->count < most; i++) {
        if (steps[i].kind != STEP_GATHER || steps[i].in[2] != steps[first].in[2] ||
            steps[i].number != group->size || !g->homes[i].last_reader)
            continue;
        Operand result = group->results[group->count] = home_take(g, (Lanes)i);
        group->steps[group->count++] = &steps[i];
        g->reserved |= 1U << result.number;
    }
    g->reserved = 0;
}

/* Nothing of an empty array may be read. Returns the jump past the gathers. */
static int32_t pass_over(Generator *g, const Group *group, Operand valid) {
    clear(g, group);
    if (group->steps[0]->reach == REACH_RARE)
        emit(g, g->has_masks ? KORTESTW : VPTEST, valid, valid);
    else
        emit(g, TEST, r32(R10), r32(R10));
    return x86_jump(g->assembler, JE, LATER);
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
    int32_t empty = group.is_within ? 0 : pass_over(g, &group, valid), picked = 0;
    Window window = window_of(step->reach, group.size, g->has_masks);
    if (window.length) {
        int32_t too_short = place_window(g, window, group.size, index),
                far = find_places(g, window, index, valid);
        (step->reach == REACH_WIDE ? pick_from_pairs : pick_from_pair)(g, &group, valid);
        picked = x86_jump(g->assembler, JMP, LATER);
        x86_land(g->assembler, too_short);
        x86_land(g->assembler, far);
    }
    load_one_by_one(g, &group, index, valid);
    x86_land(g->assembler, picked);
    x86_land(g->assembler, empty);
}
