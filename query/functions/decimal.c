#include "query/functions/decimal.h"

#include <assert.h>
#include <stddef.h>
#include <string.h>

static int larger(int a, int b) { return a > b ? a : b; }
static int last_weight(const Decimal *x) { return x->weight - x->count + 1; }

int decimal_magnitude(const Decimal *x) {
    int first = x->limbs[0];
    return x->weight * DECIMAL_LIMB_DIGITS + (first >= 10) + (first >= 100) + (first >= 1000);
}

void decimal_trim(Decimal *x) {
    int zeros = 0;
    while (x->count > 0 && !x->limbs[x->count - 1]) x->count--;
    while (zeros < x->count && !x->limbs[zeros]) zeros++;
    x->count -= zeros;
    x->weight -= zeros;
    for (int i = 0; zeros && i < x->count; i++) x->limbs[i] = x->limbs[i + zeros];
    if (!x->count) x->weight = 0, x->is_negative = false;
}

void decimal_copy(Decimal *to, const Decimal *from) {
    memmove(to, from, offsetof(Decimal, limbs) + sizeof *from->limbs * (size_t)from->count);
}

/* Makes a number of limbs that may be too large or negative, though the whole is not. */
static void carry_into(Decimal *x, const int64_t *limbs, int count, int weight, bool is_negative, int scale) {
    assert(count <= DECIMAL_MAX_LIMBS);
    x->is_negative = is_negative, x->weight = weight, x->count = count, x->scale = scale;
    for (int64_t i = count - 1, carry = 0; i >= 0; i--) {
        int64_t limb = (limbs[i] + carry) % DECIMAL_BASE;
        carry = (limbs[i] + carry) / DECIMAL_BASE - (limb < 0);
        x->limbs[i] = (int16_t)(limb < 0 ? limb + DECIMAL_BASE : limb);
    }
    decimal_trim(x);
}

void decimal_from_integer(Decimal *x, int64_t integer) {
    int64_t sign = integer < 0 ? -1 : 1;
    int64_t limbs[] = {0, 0, 0, integer / DECIMAL_BASE * sign, integer % DECIMAL_BASE * sign};
    carry_into(x, limbs, 5, 4, integer < 0, 0);
}

bool decimal_to_integer(const Decimal *x, int64_t *integer) {
    *integer = 0;
    for (int weight = x->weight; weight >= 0; weight--)
        if (__builtin_mul_overflow(*integer, DECIMAL_BASE, integer) ||
            __builtin_add_overflow(*integer, (x->is_negative ? -1 : 1) * decimal_limb(x, weight), integer))
            return false;
    return true;
}

static void add_signed(Decimal *sum, const Decimal *a, const Decimal *b, bool is_b_negative) {
    int top = larger(a->weight, b->weight) + 1, count = top + 1 + larger(-last_weight(a), -last_weight(b));
    int sign = a->is_negative == is_b_negative ? 1 : -1;
    int64_t limbs[DECIMAL_MAX_LIMBS], first = 0;
    for (int i = 0; i < count; i++) {
        limbs[i] = decimal_limb(a, top - i) + sign * decimal_limb(b, top - i);
        if (!first) first = limbs[i];
    }
    for (int i = 0; first < 0 && i < count; i++) limbs[i] = -limbs[i];
    carry_into(sum, limbs, count, top, a->is_negative != (first < 0), larger(a->scale, b->scale));
}

void decimal_add(Decimal *sum, const Decimal *a, const Decimal *b) { add_signed(sum, a, b, b->is_negative); }

void decimal_subtract(Decimal *difference, const Decimal *a, const Decimal *b) {
    add_signed(difference, a, b, !b->is_negative);
}

void decimal_multiply(Decimal *product, const Decimal *a, const Decimal *b) {
    int64_t limbs[DECIMAL_MAX_LIMBS];
    int count = a->count + b->count;
    assert(count <= DECIMAL_MAX_LIMBS);
    memset(limbs, 0, sizeof *limbs * (size_t)count);
    for (int i = 0; i < a->count; i++)
        for (int j = 0; j < b->count; j++) limbs[i + j + 1] += (int64_t)a->limbs[i] * b->limbs[j];
    carry_into(product, limbs, count, a->weight + b->weight + 1, a->is_negative != b->is_negative,
               a->scale + b->scale);
}

/* Takes `times` the divisor from `rest`, which has one more limb in front. False if that leaves less than 0.
 */
static bool take_multiple(int *rest, const Decimal *divisor, int times) {
    int carry = 0;
    for (int i = divisor->count; i > 0; i--) {
        int limb = rest[i] + carry - times * divisor->limbs[i - 1];
        carry = limb / DECIMAL_BASE - (limb % DECIMAL_BASE < 0);
        rest[i] = limb - carry * DECIMAL_BASE;
    }
    return (rest[0] += carry) >= 0;
}

/* Long division. Each limb is guessed from the first few of both numbers, which is right or a little too
 * much. */
void decimal_divide(Decimal *quotient, const Decimal *a, const Decimal *b, int scale, Rounding rounding) {
    int top = a->weight - b->weight, count = larger(top - decimal_weight_of(-scale - 1) + 1, 0);
    int rest[2 * DECIMAL_MAX_LIMBS], leading = b->count < 3 ? b->count : 3;
    int64_t limbs[DECIMAL_MAX_LIMBS], divisor = 0;
    assert(b->count > 0 && count <= DECIMAL_MAX_LIMBS);
    for (int i = 0; i <= count + b->count; i++) rest[i] = decimal_limb(a, a->weight + 1 - i);
    for (int i = 0; i < leading; i++) divisor = divisor * DECIMAL_BASE + b->limbs[i];
    for (int at = 0; at < count; at++) {
        int64_t dividend = 0;
        for (int i = 0; i <= leading; i++) dividend = dividend * DECIMAL_BASE + rest[at + i];
        limbs[at] = dividend / divisor;
        for (int times = (int)limbs[at]; !take_multiple(rest + at, b, times); times = -1) limbs[at]--;
    }
    carry_into(quotient, limbs, count, top, a->is_negative != b->is_negative, scale);
    decimal_round(quotient, scale, rounding);
}

void decimal_round(Decimal *x, int scale, Rounding rounding) {
    int weight = decimal_weight_of(-scale), unit = decimal_unit_of(-scale), kept = x->weight - weight + 1;
    x->scale = larger(scale, 0);
    if (kept > x->count) return;
    int dropped = decimal_limb(x, weight) % unit;
    bool is_half = unit > 1 ? dropped >= unit / 2 : decimal_limb(x, weight - 1) >= DECIMAL_BASE / 2;
    bool is_inexact = x->count && (dropped || kept < x->count);
    bool goes_away = rounding == ROUND_HALF_AWAY
                         ? is_half
                         : is_inexact && rounding == (x->is_negative ? ROUND_DOWN : ROUND_UP);
    Decimal step;
    step.is_negative = x->is_negative, step.weight = weight, step.count = 1, step.scale = 0;
    step.limbs[0] = (int16_t)unit;
    x->count = larger(kept, 0);
    if (kept > 0) x->limbs[kept - 1] = (int16_t)(x->limbs[kept - 1] - dropped);
    decimal_trim(x);
    if (goes_away) decimal_add(x, x, &step);
}
