/* Turns a loop into machine code, for 16 rows at a time with AVX-512 and for 8 with AVX2. A loop for one row
 * is the code for AVX2 without the jump back.
 *
 * A step's result may get the register of an operand, so each writes its result only after its last read. */
#include "query/compile/generator.h"

#include <assert.h>

#define RAISED(mask, bit)                                                                                    \
    ((((uint32_t)(mask) >> (bit)) & 1) * (bit) << 4 * __builtin_popcount((mask) & ((1 << (bit)) - 1)))
#define RAISED_1(m)                                                                                          \
    RAISED(m, 1) | RAISED(m, 2) | RAISED(m, 3) | RAISED(m, 4) | RAISED(m, 5) | RAISED(m, 6) | RAISED(m, 7)
#define RAISED_4(m) RAISED_1(m), RAISED_1((m) + 1), RAISED_1((m) + 2), RAISED_1((m) + 3)
#define RAISED_16(m) RAISED_4(m), RAISED_4((m) + 4), RAISED_4((m) + 8), RAISED_4((m) + 12)
#define RAISED_64(m) RAISED_16(m), RAISED_16((m) + 16), RAISED_16((m) + 32), RAISED_16((m) + 48)

#define FROM_4(n) n, (n) + 1, (n) + 2, (n) + 3
#define FROM_16(n) FROM_4(n), FROM_4((n) + 4), FROM_4((n) + 8), FROM_4((n) + 12)
#define FROM_64(n) FROM_16(n), FROM_16((n) + 16), FROM_16((n) + 32), FROM_16((n) + 48)
#define FROM_256(n) FROM_64(n), FROM_64((n) + 64), FROM_64((n) + 128), FROM_64((n) + 192)

static const Tables tables = {
    .counting = {FROM_256(0), FROM_256(256), FROM_256(512), FROM_256(768), FROM_16(1024)},
    .halves = {{0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30},
               {1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31}},
    .interleaved = {{0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23},
                    {8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31}},
    .high_words = {1, 17, 3, 19, 5, 21, 7, 23, 9, 25, 11, 27, 13, 29, 15, 31},
    .all_ones = {-1, -1, -1, -1, -1, -1, -1, -1},
    .nibbles = {0, 4, 8, 12, 16, 20, 24, 28},
    .one = 1,
    .outside = {-16, -32, -64, -128},
    .raised = {RAISED_64(0), RAISED_64(64), RAISED_64(128), RAISED_64(192)},
};

static void emit4(Generator *g, Opcode opcode, Operand reg, Operand second, Operand rm, int immediate) {
    x86_encode(g->assembler, opcode, reg, second, rm, immediate);
}

void generate_broadcast(Generator *g, Operand destination, Gpr source) {
    if (g->has_masks) {
        emit(g, VPBROADCASTD_GPR, destination, r32(source));
        return;
    }
    emit(g, VMOVD, resized(destination, XMM), r32(source));
    emit(g, VPBROADCASTD, destination, resized(destination, XMM));
}

/* The part of an array that this turn of the loop is at. */
static Operand rows_in(Generator *g, const Step *step, int size) {
    return x86_indexed(home_of_path(g, step->path), FIRST_ROW, size);
}

static Operand after(const Generator *g, Operand memory) {
    memory.displacement += g->lane_count * (int32_t)sizeof(int32_t);
    return memory;
}

static void load_half(Generator *g, const Step *step, Operand result) {
    Operand first = rows_in(g, step, sizeof(int64_t)), spare = vector(g, 0);
    emit(g, VMOVUPS, spare, first);
    if (!g->has_masks) {
        emit4(g, VSHUFPS, spare, spare, after(g, first), step->number ? 0xDD : 0x88);
        emit4(g, VPERMQ, result, NO_OPERAND, spare, 0xD8);
        return;
    }
    /* If the second register's worth holds no row, it may lie past the padding. */
    emit(g, LEA, r64(R11), after(g, first));
    emit_byte(g, CMP_BYTE, r32(ROWS_LEFT), 8);
    emit(g, CMOVLE, r64(R11), r64(TABLES));
    emit(g, VMOVUPS, result, step->number ? TABLE(halves[1]) : TABLE(halves[0]));
    emit3(g, VPERMI2D, result, spare, x86_at(R11, 0));
}

static void store_wide(Generator *g, const Step *step) {
    Operand low = in_register(g, step->in[0], 2), high = in_register(g, step->in[1], 3), spare = vector(g, 0);
    Operand place = rows_in(g, step, sizeof(int64_t));
    if (!g->has_masks) {
        emit3(g, VUNPCKLPS, vector(g, 1), low, high);
        emit3(g, VUNPCKHPS, vector(g, 2), low, high);
    }
    for (int half = 0; half < 2; half++, place = after(g, place)) {
        if (g->has_masks) {
            emit(g, VMOVUPS, spare, half ? TABLE(interleaved[1]) : TABLE(interleaved[0]));
            emit3(g, VPERMI2D, spare, low, high);
        } else {
            emit4(g, VPERM2I128, spare, vector(g, 1), vector(g, 2), half ? 0x31 : 0x20);
        }
        emit(g, VMOVUPS_TO, spare, place);
    }
}

/* The processor multiplies only the even lanes to 64 bits, so the odd ones are moved there in turn. */
static void multiply_high(Generator *g, const Step *step, Operand result) {
    enum { ODD_TO_EVEN = 0xF5, ODD_LANES = 0xAA };
    Opcode multiply = step->kind == STEP_MUL_HIGH ? VPMULDQ : VPMULUDQ;
    Operand a = in_register(g, step->in[0], 2), b = in_register(g, step->in[1], 3);
    Operand odd = vector(g, 0), spare = vector(g, 1);
    emit4(g, VPSHUFD, odd, NO_OPERAND, a, ODD_TO_EVEN);
    emit4(g, VPSHUFD, spare, NO_OPERAND, b, ODD_TO_EVEN);
    emit3(g, multiply, odd, odd, spare);
    emit3(g, multiply, result, a, b);
    if (g->has_masks) {
        emit(g, VMOVUPS, spare, TABLE(high_words));
        emit3(g, VPERMT2D, result, spare, odd);
    } else {
        emit4(g, VPSHUFD, result, NO_OPERAND, result, ODD_TO_EVEN);
        emit4(g, VPBLENDD, result, result, odd, ODD_LANES);
    }
}

/* Doubles hold the quotient exactly enough. */
static void divide(Generator *g, const Step *step, Operand result) {
    OperandKind half = g->has_masks ? YMM : XMM;
    Operand in[2] = {in_register(g, step->in[0], 2), in_register(g, step->in[1], 3)};
    for (int i = 0; i < 2; i++) emit(g, VCVTDQ2PD, vector(g, i), resized(in[i], half));
    emit3(g, VDIVPD, vector(g, 0), vector(g, 0), vector(g, 1));
    emit(g, VCVTTPD2DQ, g->loop->is_scalar ? resized(result, half) : x86_register(half, 0), vector(g, 0));
    if (g->loop->is_scalar) return;
    for (int i = 0; i < 2; i++) {
        emit4(g, g->has_masks ? VEXTRACTI32X8 : VEXTRACTI128, in[i], NO_OPERAND, x86_register(half, 2 + i),
              1);
        emit(g, VCVTDQ2PD, vector(g, 2 + i), x86_register(half, 2 + i));
    }
    emit3(g, VDIVPD, vector(g, 2), vector(g, 2), vector(g, 3));
    emit(g, VCVTTPD2DQ, x86_register(half, 2), vector(g, 2));
    emit4(g, g->has_masks ? VINSERTI32X8 : VINSERTI128, result, vector(g, 0), x86_register(half, 2), 1);
}

static void differ_from_both(Generator *g, const Step *step, Operand result) {
    enum { A_ALONE_IS_SET_OR_CLEAR = 0x18 };
    Operand a = in_register(g, step->in[0], 0), spare = vector(g, 0);
    if (!g->has_masks) {
        emit3(g, VPXOR, vector(g, 1), a, in_any_place(g, step->in[1], 1));
        emit3(g, VPXOR, spare, a, in_any_place(g, step->in[2], 2));
        emit3(g, VPAND, result, spare, vector(g, 1));
        return;
    }
    emit(g, VMOVUPS, spare, a);
    Operand b = in_register(g, step->in[1], 1);
    emit4(g, VPTERNLOGD, spare, b, in_any_place(g, step->in[2], 2), A_ALONE_IS_SET_OR_CLEAR);
    emit(g, VMOVUPS, result, spare);
}

static void compare(Generator *g, const Step *step, Operand result) {
    StepKind kind = step->kind;
    if (g->has_masks) {
        static const int predicates[] = {
            [STEP_EQ] = 0, [STEP_LT] = 1, [STEP_LE] = 2, [STEP_NE] = 4, [STEP_BELOW] = 1};
        Operand a = in_register(g, step->in[0], 0);
        if (step->in[2]) result = x86_masked(result, in_register(g, step->in[2], 1), false);
        emit4(g, kind == STEP_BELOW ? VPCMPUD : VPCMPD, result, a, in_any_place(g, step->in[1], 1),
              predicates[kind]);
        return;
    }
    Operand a = in_register(g, step->in[0], 0), b = in_register(g, step->in[1], 1);
    if (kind == STEP_BELOW) {
        emit3(g, VPMAXUD, vector(g, 1), a, b);
        b = vector(g, 1);
    }
    bool is_inverse = kind != STEP_EQ && kind != STEP_LT;
    Operand test = step->in[2] ? vector(g, 0) : result;
    emit3(g, kind == STEP_LT || kind == STEP_LE ? VPCMPGTD : VPCMPEQD, test, kind == STEP_LT ? b : a,
          kind == STEP_LT ? a : b);
    if (step->in[2])
        emit3(g, is_inverse ? VPANDN : VPAND, result, test, in_any_place(g, step->in[2], 1));
    else if (is_inverse)
        emit3(g, VPXOR, result, result, TABLE(all_ones));
}

static void select_lanes(Generator *g, const Step *step, Operand result) {
    Operand mask = in_register(g, step->in[0], 1), otherwise = in_register(g, step->in[2], 0);
    Operand chosen = in_any_place(g, step->in[1], 2);
    if (g->has_masks)
        emit3(g, VPBLENDMD, x86_masked(result, mask, false), otherwise, chosen);
    else
        emit4(g, VBLENDVPS, result, otherwise, chosen, mask.number << 4);
}

static void combine(Generator *g, const Step *step, Operand result) {
    static const Opcode opcodes[] = {
        [STEP_ADD] = VPADDD,  [STEP_SUB] = VPSUBD,    [STEP_MUL] = VPMULLD, [STEP_AND] = VPAND,
        [STEP_OR] = VPOR,     [STEP_XOR] = VPXOR,     [STEP_SHL] = VPSLLVD, [STEP_SHR] = VPSRLVD,
        [STEP_SAR] = VPSRAVD, [STEP_MIN] = VPMINSD,   [STEP_MAX] = VPMAXSD, [STEP_BOTH] = VPAND,
        [STEP_EITHER] = VPOR, [STEP_UNLESS] = VPANDN,
    };
    static const Opcode on_masks[] = {[STEP_BOTH] = KANDW, [STEP_EITHER] = KORW, [STEP_UNLESS] = KANDNW};
    bool is_reversed = step->kind == STEP_UNLESS;
    Operand first = in_register(g, step->in[is_reversed], 0);
    emit3(g, (result.kind == MASK ? on_masks : opcodes)[step->kind], result, first,
          in_any_place(g, step->in[!is_reversed], 1));
}

static void compute(Generator *g, const Step *step, Operand result) {
    Operand rows = x86_indexed(TABLE(counting), FIRST_ROW, sizeof(int32_t));
    switch (step->kind) {
    case STEP_ROW: emit(g, VMOVUPS, result, rows); break;
    case STEP_PLACE:
        generate_broadcast(g, result, FIRST_PLACE);
        emit3(g, VPADDD, result, result, TABLE(counting));
        break;
    case STEP_LIVE:
        emit(g, VPBROADCASTD, vector(g, 0), word(END_OF_ROWS));
        emit3(g, VPCMPGTD, result, vector(g, 0), rows);
        break;
    case STEP_LOAD: emit(g, VMOVUPS, result, rows_in(g, step, sizeof(int32_t))); break;
    case STEP_LOAD_HALF: load_half(g, step, result); break;
    case STEP_ABS: emit(g, VPABSD, result, in_any_place(g, step->in[0], 0)); break;
    case STEP_MUL_HIGH:
    case STEP_MUL_HIGH_UNSIGNED: multiply_high(g, step, result); break;
    case STEP_DIFFERS_FROM_BOTH: differ_from_both(g, step, result); break;
    case STEP_DIV: divide(g, step, result); break;
    case STEP_SELECT: select_lanes(g, step, result); break;
    case STEP_FLAG:
        if (g->has_masks)
            emit(g, VPBROADCASTD, x86_masked(result, in_register(g, step->in[0], 1), true), word(TABLE(one)));
        else
            emit4(g, VPSRLD, NO_OPERAND, result, in_register(g, step->in[0], 0), 31);
        break;
    case STEP_NOT:
        if (g->has_masks)
            emit(g, KNOTW, result, in_register(g, step->in[0], 0));
        else
            emit3(g, VPXOR, result, in_register(g, step->in[0], 0), TABLE(all_ones));
        break;
    default: (step->kind >= STEP_EQ && step->kind <= STEP_BELOW ? compare : combine)(g, step, result);
    }
}

static void filter(Generator *g, const Step *step) {
    Operand mask = in_register(g, step->in[0], 1), rows = in_register(g, step->in[1], 2), kept = vector(g, 0);
    emit(g, g->has_masks ? KMOVW_GPR : VMOVMSKPS, r32(R10), mask);
    if (g->has_masks) {
        emit(g, VPCOMPRESSD, rows, x86_masked(kept, mask, true));
    } else {
        emit(g, VPBROADCASTD, kept, x86_indexed(TABLE(raised), R10, sizeof(uint32_t)));
        emit3(g, VPSRLVD, kept, kept, TABLE(nibbles));
        emit3(g, VPERMD, kept, kept, rows);
    }
    emit(g, VMOVUPS_TO, kept, x86_indexed(home_of_path(g, step->path), ROWS_KEPT, sizeof(int32_t)));
    emit(g, POPCNT, r32(R10), r32(R10));
    emit(g, ADD, r32(ROWS_KEPT), r32(R10));
}

static void take_effect(Generator *g, const Step *step) {
    if (step->kind == STEP_STORE_WIDE || step->kind == STEP_FILTER) {
        (step->kind == STEP_FILTER ? filter : store_wide)(g, step);
        return;
    }
    Operand value = in_register(g, step->in[0], 0);
    if (step->kind == STEP_STORE) {
        emit(g, VMOVUPS_TO, value, rows_in(g, step, sizeof(int32_t)));
    } else if (step->kind == STEP_STORE_WORD) {
        emit(g, VMOVD_TO, resized(value, XMM), word(home_of_path(g, step->path)));
    } else {
        emit(g, g->has_masks ? KORTESTW : VPTEST, value, value);
        emit(g, CMOVNE, r32(FAILED), TABLE(all_ones));
    }
}

static void generate_steps(Generator *g) {
    for (int i = 1; i < g->loop->count; i++) {
        const Step *step = &g->loop->steps[i];
        if (!g->homes[i].last_reader || step->kind <= STEP_UNIFORM || step->kind == STEP_REQUIRE) continue;
        if (step->kind == STEP_GATHER) gathers_generate(g, (Lanes)i);
        if (step->kind == STEP_PICK) picks_generate(g, (Lanes)i);
        homes_release(g, (Lanes)i);
        if (step->kind >= STEP_STORE)
            take_effect(g, step);
        else if (step->kind != STEP_GATHER && step->kind != STEP_PICK)
            compute(g, step, home_take(g, (Lanes)i));
        homes_release_slots(g, (Lanes)i);
    }
}

/* Returns where the code starts. */
static int32_t generate_refusal(Generator *g, Fixed ending) {
    int32_t start = g->assembler->size;
    emit(g, XOR, r32(RAX), r32(RAX));
    emit_byte(g, OR_BYTE, r32(RAX), LOOP_REFUSED);
    x86_fixed(g->assembler, ending);
    return start;
}

/* They come before the frame is entered, and fail by a jump to just before the start, which is returned. */
static int32_t generate_requirements(Generator *g) {
    Assembler *assembler = g->assembler;
    int32_t refusal = generate_refusal(g, RETURN);
    int32_t start = assembler->size;
    for (const Step *step = g->loop->steps; step < g->loop->steps + g->loop->count; step++) {
        if (step->kind != STEP_REQUIRE) continue;
        Operand value = step->number == 8 ? r64(RAX) : r32(RAX);
        emit(g, step->number == 1 ? MOVZX : MOV, value, home_of_path(g, step->path));
        emit(g, TEST, value, value);
        x86_jump(assembler, JE, refusal);
    }
    return start;
}

static void generate_rows(Generator *g) {
    int32_t top = g->assembler->size;
    generate_steps(g);
    if (g->loop->is_scalar) return;
    emit_byte(g, ADD_BYTE, r32(FIRST_ROW), g->lane_count);
    if (g->loop->runs) emit_byte(g, ADD_BYTE, r32(FIRST_PLACE), g->lane_count);
    emit_byte(g, SUB_BYTE, r32(ROWS_LEFT), g->lane_count);
    x86_jump(g->assembler, JG, top);
}

/* Each run writes over what the one before has stored past its end. */
static void generate_runs(Generator *g, const Runs *runs, int32_t refusal) {
    Operand listed = x86_indexed(x86_at(R10, 0), R11, sizeof(int32_t));
    emit(g, XOR, r32(R11), r32(R11));
    emit(g, MOV, r32(FIRST_PLACE), home_of_path(g, path_at(&runs->skipped)));
    int32_t top = g->assembler->size;
    emit(g, MOV, r64(R10), home_of_path(g, path_at((const void *)&runs->parents)));
    emit(g, MOV, r32(PARENT), listed);
    emit(g, MOV, r64(R10), home_of_path(g, path_at((const void *)&runs->starts)));
    emit(g, MOV, r32(FIRST_ROW), listed);
    emit_byte(g, ADD_BYTE, r32(R11), 1);
    emit(g, MOV, r32(ROWS_LEFT), listed);
    emit(g, MOV_TO, r32(ROWS_LEFT), END_OF_ROWS);
    emit(g, SUB, r32(ROWS_LEFT), r32(FIRST_ROW));
    emit(g, MOV_TO, r32(R11), NEXT_RUN);
    picks_hold(g, refusal);
    generate_rows(g);
    emit(g, XOR, r32(FIRST_PLACE), r32(FIRST_PLACE));
    emit(g, MOV, r32(R11), NEXT_RUN);
    emit(g, CMP, r32(R11), home_of_path(g, path_at(&runs->count)));
    x86_jump(g->assembler, JL, top);
}

int32_t loop_generate(const Loop *loop, Module *module) {
    Assembler *assembler = &module->assembler;
    Generator generator, *g = &generator;
    g->loop = loop, g->module = module, g->assembler = assembler;
    g->has_masks = module->has_avx512 && !loop->is_scalar;
    g->width = g->has_masks ? ZMM : YMM;
    g->lane_count = g->has_masks ? 16 : 8;
    g->is_too_large = false;
    const Tables *address = &tables;
    memcpy(module->pool, (const void *)&address, sizeof(void *));
    if (!module->pool_count) module->pool_count = sizeof(void *) / sizeof *module->pool;
    homes_init(g);
    gathers_prepare(g);
    int32_t refusal = loop->runs ? generate_refusal(g, LEAVE_FRAME) : 0;
    int32_t start = generate_requirements(g);

    x86_fixed(assembler, ENTER_FRAME);
    emit(g, LEA, r64(RSP), x86_at(RSP, -SLOT_COUNT * SLOT_SIZE));
    emit_byte(g, AND_BYTE, r64(RSP), -SLOT_SIZE);
    emit(g, MOV, r64(TABLES), x86_at(POOL, 0));
    emit(g, XOR, r32(FIRST_ROW), r32(FIRST_ROW));
    emit(g, XOR, r32(ROWS_KEPT), r32(ROWS_KEPT));
    emit(g, XOR, r32(FAILED), r32(FAILED));
    if (!loop->runs && g->homes[loop->live].last_reader) emit(g, MOV_TO, r32(ROWS_LEFT), END_OF_ROWS);
    if (loop->runs)
        generate_runs(g, loop->runs, refusal);
    else
        generate_rows(g);
    emit(g, MOV, r32(RAX), r32(ROWS_KEPT));
    emit(g, OR, r32(RAX), r32(FAILED));
    x86_fixed(assembler, LEAVE_FRAME);
    return g->is_too_large || assembler->is_full ? -1 : start;
}
