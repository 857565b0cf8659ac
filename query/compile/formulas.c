/* The formulas of kernels/formulas.h once more, as steps on words of 32 bits. A high word that nothing reads
 * costs nothing, since steps without a reader are dropped. */
#include "query/compile/loop.h"

#include <assert.h>

#define DO(kind, a, b) loop_step(loop, STEP_##kind, a, b, 0)
#define SELECT(mask, a, b) loop_step(loop, STEP_SELECT, mask, a, b)
#define NUMBER(value) loop_constant(loop, value)
#define SIGN(a) DO(SAR, a, NUMBER(31))

static Words pair(Lanes low, Lanes high) { return (Words){low, high}; }

static Words select_wide(Loop *loop, Lanes mask, Words a, Words b) {
    Lanes low = SELECT(mask, a.low, b.low);
    return pair(low, SELECT(mask, a.high, b.high));
}

static Words each_word(Loop *loop, StepKind kind, Words a, Words b) {
    Lanes low = loop_step(loop, kind, a.low, b.low, 0);
    return pair(low, loop_step(loop, kind, a.high, b.high, 0));
}

static Words add_wide(Loop *loop, Words a, Words b) {
    Words sum = each_word(loop, STEP_ADD, a, b);
    return pair(sum.low, DO(ADD, sum.high, DO(BELOW, sum.low, a.low)));
}

static Words subtract_wide(Loop *loop, Words a, Words b) {
    Words difference = each_word(loop, STEP_SUB, a, b);
    return pair(difference.low, DO(SUB, difference.high, DO(BELOW, a.low, b.low)));
}

static Words multiply_wide(Loop *loop, Words a, Words b) {
    Lanes across = DO(ADD, DO(MUL, a.low, b.high), DO(MUL, a.high, b.low));
    return pair(DO(MUL, a.low, b.low), DO(ADD, DO(MUL_HIGH_UNSIGNED, a.low, b.low), across));
}

static Lanes is_less_wide(Loop *loop, Words a, Words b) {
    return DO(EITHER, DO(LT, a.high, b.high), DO(BOTH, DO(EQ, a.high, b.high), DO(BELOW, a.low, b.low)));
}

static Lanes differs_wide(Loop *loop, Words a, Words b) {
    return DO(EITHER, DO(NE, a.low, b.low), DO(NE, a.high, b.high));
}

/* In both of these, a count that comes out negative is a large one, and so gives zero. */
static Words shift_left_wide(Loop *loop, Words a, Lanes count) {
    Lanes crossing =
        DO(OR, DO(SHR, a.low, DO(SUB, NUMBER(32), count)), DO(SHL, a.low, DO(SUB, count, NUMBER(32))));
    return pair(DO(SHL, a.low, count), DO(OR, DO(SHL, a.high, count), crossing));
}

static Lanes low_word_shifted(Loop *loop, Words a, Lanes count) {
    return DO(OR, DO(SHR, a.low, count), DO(SHL, a.high, DO(SUB, NUMBER(32), count)));
}

static Words shift_right_wide(Loop *loop, Words a, Lanes count, StepKind shift) {
    Lanes far = loop_step(loop, shift, a.high, DO(SUB, count, NUMBER(32)), 0);
    Lanes low = SELECT(DO(LT, count, NUMBER(32)), low_word_shifted(loop, a, count), far);
    return pair(low, loop_step(loop, shift, a.high, count, 0));
}

/* An addition overflows if the sum's sign differs from those of both its terms. */
static void check_sum(Loop *loop, Lanes sum, Lanes a, Lanes b) {
    loop_check(loop, DO(LT, loop_step(loop, STEP_DIFFERS_FROM_BOTH, sum, a, b), NUMBER(0)));
}

static Lanes multiply_shift(Loop *loop, Lanes a, Lanes b, Lanes count, bool is_checked) {
    Words product = pair(DO(MUL, a, b), DO(MUL_HIGH, a, b));
    count = DO(AND, count, NUMBER(31));
    Lanes low = low_word_shifted(loop, product, count);
    if (is_checked) loop_check(loop, DO(NE, DO(SAR, product.high, count), SIGN(low)));
    return low;
}

/* A constant divisor becomes a multiplication, as in Granlund and Montgomery's "Division by invariant
 * integers using multiplication". */
static Lanes divide(Loop *loop, Lanes a, Lanes b, bool may_overflow) {
    int32_t divisor = loop->steps[b].number;
    if (loop->steps[b].kind == STEP_CONSTANT && divisor > 1) {
        int bits = 32 - __builtin_clz((uint32_t)divisor - 1);
        int32_t factor = (int32_t)(uint32_t)(((uint64_t)1 << (31 + bits)) / (uint32_t)divisor + 1);
        return DO(SUB, DO(SAR, DO(ADD, DO(MUL_HIGH, a, NUMBER(factor)), a), NUMBER(bits - 1)), SIGN(a));
    }
    Lanes wrong = DO(EQ, b, NUMBER(0));
    if (may_overflow)
        wrong = DO(EITHER, wrong, DO(BOTH, DO(EQ, a, NUMBER(INT32_MIN)), DO(EQ, b, NUMBER(-1))));
    loop_check(loop, wrong);
    return DO(DIV, a, b);
}

static Lanes narrow_formula(Loop *loop, KernelId id, Lanes a, Lanes b, Lanes c) {
    Lanes result;
    switch (id) {
    case KERNEL_ADD32: return DO(ADD, a, b);
    case KERNEL_SUB32: return DO(SUB, a, b);
    case KERNEL_MUL32: return DO(MUL, a, b);
    case KERNEL_AND32: return DO(AND, a, b);
    case KERNEL_OR32: return DO(OR, a, b);
    case KERNEL_XOR32: return DO(XOR, a, b);
    case KERNEL_SHL32: return DO(SHL, a, DO(AND, b, NUMBER(31)));
    case KERNEL_SHR32: return DO(SHR, a, DO(AND, b, NUMBER(31)));
    case KERNEL_SAR32: return DO(SAR, a, DO(AND, b, NUMBER(31)));
    case KERNEL_MIN32: return DO(MIN, a, b);
    case KERNEL_MAX32: return DO(MAX, a, b);
    case KERNEL_ABS32: return DO(ABS, a, 0);
    case KERNEL_MUL_ADD32: return DO(ADD, DO(MUL, a, b), c);
    case KERNEL_SAR_AND32: return DO(AND, DO(SAR, a, DO(AND, b, NUMBER(31))), c);
    case KERNEL_SAR_ADD32: return DO(ADD, DO(SAR, a, DO(AND, b, NUMBER(31))), c);
    case KERNEL_AND_ADD32: return DO(ADD, DO(AND, a, b), c);
    case KERNEL_ADD32_CHECKED: check_sum(loop, result = DO(ADD, a, b), a, b); return result;
    case KERNEL_SUB32_CHECKED: check_sum(loop, a, result = DO(SUB, a, b), b); return result;
    case KERNEL_MUL_SHIFT32: return multiply_shift(loop, a, b, c, false);
    case KERNEL_MUL_SHIFT32_CHECKED: return multiply_shift(loop, a, b, c, true);
    case KERNEL_DIV32: return divide(loop, a, b, true);
    case KERNEL_MOD32: return DO(SUB, a, DO(MUL, divide(loop, a, b, false), b));
    case KERNEL_EQ32: return DO(EQ, a, b);
    case KERNEL_NE32: return DO(NE, a, b);
    case KERNEL_LT32: return DO(LT, a, b);
    case KERNEL_LE32: return DO(LE, a, b);
    case KERNEL_BELOW32: return DO(BELOW, a, b);
    case KERNEL_BOTH: return DO(BOTH, a, b);
    case KERNEL_EITHER: return DO(EITHER, a, b);
    case KERNEL_UNLESS: return DO(UNLESS, a, b);
    case KERNEL_NOT: return DO(NOT, a, 0);
    case KERNEL_SELECT32: return SELECT(a, b, c);
    case KERNEL_NARROW: return a;
    case KERNEL_CHECK_SMALLINT:
        loop_check(loop, DO(BELOW, NUMBER(65535), DO(ADD, a, NUMBER(32768))));
        return a;
    default: {
        assert(id == KERNEL_SERIES_LENGTH32);
        Lanes has_rows = DO(LE, a, b), distance = DO(SUB, b, a);
        loop_check(loop, DO(UNLESS, has_rows, DO(BELOW, distance, NUMBER(INT32_MAX))));
        return SELECT(has_rows, DO(ADD, distance, NUMBER(1)), NUMBER(0));
    }
    }
}

Words loop_formula(Loop *loop, KernelId id, Words a, Words b, Words c) {
    Words result;
    switch (id) {
    case KERNEL_SELECT64: return select_wide(loop, a.low, b, c);
    case KERNEL_ADD64: return add_wide(loop, a, b);
    case KERNEL_SUB64: return subtract_wide(loop, a, b);
    case KERNEL_MUL64: return multiply_wide(loop, a, b);
    case KERNEL_MUL_WIDE: return pair(DO(MUL, a.low, b.low), DO(MUL_HIGH, a.low, b.low));
    case KERNEL_AND64: return each_word(loop, STEP_AND, a, b);
    case KERNEL_OR64: return each_word(loop, STEP_OR, a, b);
    case KERNEL_XOR64: return each_word(loop, STEP_XOR, a, b);
    case KERNEL_SHL64: return shift_left_wide(loop, a, DO(AND, b.low, NUMBER(63)));
    case KERNEL_SAR64: return shift_right_wide(loop, a, DO(AND, b.low, NUMBER(63)), STEP_SAR);
    case KERNEL_SHIFT_NARROW:
        return pair(shift_right_wide(loop, a, DO(AND, b.low, NUMBER(63)), STEP_SHR).low, 0);
    case KERNEL_MIN64: return select_wide(loop, is_less_wide(loop, a, b), a, b);
    case KERNEL_MAX64: return select_wide(loop, is_less_wide(loop, a, b), b, a);
    case KERNEL_ABS64:
        result = pair(SIGN(a.high), 0), result.high = result.low;
        result = subtract_wide(loop, each_word(loop, STEP_XOR, a, result), result);
        loop_check(loop, DO(LT, result.high, NUMBER(0)));
        return result;
    case KERNEL_ADD64_CHECKED:
        result = add_wide(loop, a, b);
        check_sum(loop, result.high, a.high, b.high);
        return result;
    case KERNEL_SUB64_CHECKED:
        result = subtract_wide(loop, a, b);
        check_sum(loop, a.high, result.high, b.high);
        return result;
    case KERNEL_EQ64: return pair(DO(NOT, differs_wide(loop, a, b), 0), 0);
    case KERNEL_NE64: return pair(differs_wide(loop, a, b), 0);
    case KERNEL_LT64: return pair(is_less_wide(loop, a, b), 0);
    case KERNEL_LE64: return pair(DO(NOT, is_less_wide(loop, b, a), 0), 0);
    case KERNEL_WIDEN: return pair(a.low, SIGN(a.low));
    case KERNEL_WIDEN_UNSIGNED: return pair(a.low, NUMBER(0));
    case KERNEL_NARROW_CHECKED: loop_check(loop, DO(NE, a.high, SIGN(a.low))); return pair(a.low, 0);
    case KERNEL_CHECK_ONE_ROW: loop_check(loop, is_less_wide(loop, pair(NUMBER(1), NUMBER(0)), a)); return b;
    default: return pair(narrow_formula(loop, id, a.low, b.low, c.low), 0);
    }
}

/* A kernel that is not named here stays with the interpreter. Those are the ones on doubles and texts, and
 * those that vectors have no instruction for. */
bool loop_has_formula(KernelId id) {
    static const KernelId ranges[][2] = {
        {KERNEL_ADD32, KERNEL_SUB64_CHECKED},
        {KERNEL_EQ64, KERNEL_SERIES_LENGTH32},
    };
    for (size_t i = 0; i < sizeof ranges / sizeof *ranges; i++)
        if (id >= ranges[i][0] && id <= ranges[i][1]) return true;
    return false;
}
