/* The operators and functions of NUMERIC. Each gives its result the scale that PostgreSQL 15 does. */
#include "query/functions/numeric.h"

#include <math.h>
#include <stdlib.h>

/* A result that is not exact has this many significant digits at the least. */
enum { FEWEST_DIGITS = 16 };
/* What is right of a logarithm or a power that was computed as a long double. */
enum { REAL_DIGITS = 18 };

static int larger(int a, int b) { return a > b ? a : b; }

/* `wanted`, but no less than that of the operands. */
static int scale_for(int wanted, const Decimal *a, const Decimal *b) {
    int scale = larger(wanted, larger(a->scale, b->scale));
    return scale < DECIMAL_MAX_DIGITS ? scale : DECIMAL_MAX_DIGITS;
}

static bool give(const FunctionCall *call, Value *result, Decimal *x) {
    return numeric_make(x, call->arena, result, call->error);
}

static bool fail_division(const FunctionCall *call) {
    return error_set(call->error, STATE_DIVISION_BY_ZERO, "division by zero");
}

/* These define a function whose `work` leaves the result in `a`, and is true if it succeeds. */
#define OF_A(name, work)                                                                                     \
    static bool call_##name(const FunctionCall *call, Value *result) {                                       \
        Decimal a;                                                                                           \
        numeric_open(call->arguments[0].text, &a);                                                           \
        return (work) && give(call, result, &a);                                                             \
    }
#define OF_A_AND_B(name, work)                                                                               \
    static bool call_##name(const FunctionCall *call, Value *result) {                                       \
        Decimal a, b;                                                                                        \
        numeric_open(call->arguments[0].text, &a);                                                           \
        numeric_open(call->arguments[1].text, &b);                                                           \
        return (work) && give(call, result, &a);                                                             \
    }

static bool divide(const FunctionCall *call, Decimal *a, const Decimal *b) {
    if (!b->count) return fail_division(call);
    int weight = a->weight - b->weight - (decimal_limb(a, a->weight) <= b->limbs[0]);
    decimal_divide(a, a, b, scale_for(FEWEST_DIGITS - weight * DECIMAL_LIMB_DIGITS, a, b), ROUND_HALF_AWAY);
    return true;
}

static bool divide_whole(const FunctionCall *call, Decimal *quotient, const Decimal *a, const Decimal *b) {
    if (!b->count) return fail_division(call);
    decimal_divide(quotient, a, b, 0, ROUND_TO_ZERO);
    return true;
}

static bool take_remainder(const FunctionCall *call, Decimal *a, const Decimal *b) {
    Decimal multiple;
    if (!divide_whole(call, &multiple, a, b)) return false;
    decimal_multiply(&multiple, &multiple, b);
    decimal_subtract(a, a, &multiple);
    return true;
}

static bool round_to(Decimal *x, int64_t scale, Rounding rounding) {
    enum { FAR = DECIMAL_MAX_DIGITS + 1 };
    decimal_round(x, scale < -FAR ? -FAR : scale > FAR ? FAR : (int)scale, rounding);
    return true;
}

/* Newton's steps, each of which doubles the digits that are right. */
static bool take_root(const FunctionCall *call, Decimal *x, int scale) {
    enum { GUARD_DIGITS = 8 };
    if (x->is_negative)
        return error_set(call->error, STATE_INVALID_ARGUMENT_FOR_POWER_FUNCTION,
                         "cannot take square root of a negative number");
    Decimal root, other, two;
    if (!decimal_from_real(&root, sqrtl(decimal_to_real(x)), REAL_DIGITS, call->error)) return false;
    decimal_from_integer(&two, 2);
    for (int right = FEWEST_DIGITS; root.count && right < decimal_magnitude(&root) + scale + GUARD_DIGITS;
         right *= 2) {
        decimal_divide(&other, x, &root, scale + GUARD_DIGITS, ROUND_HALF_AWAY);
        decimal_add(&root, &root, &other);
        decimal_divide(&root, &root, &two, scale + GUARD_DIGITS, ROUND_HALF_AWAY);
    }
    /* A root of 2.4999... must not be rounded twice, so it is made exact to one more digit, cut off there. */
    decimal_round(&root, scale + 1, ROUND_HALF_AWAY);
    decimal_multiply(&other, &root, &root);
    decimal_subtract(&other, x, &other);
    if (other.is_negative) {
        decimal_from_integer(&other, decimal_unit_of(-scale - 1));
        other.weight = decimal_weight_of(-scale - 1);
        decimal_subtract(&root, &root, &other);
    }
    decimal_copy(x, &root);
    return round_to(x, scale, ROUND_HALF_AWAY);
}

static bool take_real(const FunctionCall *call, Decimal *x, long double real, int scale) {
    if (isinf(real))
        return error_set(call->error, STATE_NUMERIC_VALUE_OUT_OF_RANGE, "value overflows numeric format");
    /* Rounding twice could change the last digit. */
    bool needs_all = log10l(fabsl(real)) + scale >= REAL_DIGITS - 1;
    return decimal_from_real(x, real, needs_all ? REAL_DIGITS : REAL_DIGITS + 3, call->error) &&
           round_to(x, scale, ROUND_HALF_AWAY);
}

/* e ^ `power`, in the scale that suits a number of its size. */
static bool take_exponential(const FunctionCall *call, Decimal *a, const Decimal *b, long double power) {
    int magnitude = (int)fmaxl(fminl(power / logl(10), 2 * DECIMAL_MAX_DIGITS), -2 * DECIMAL_MAX_DIGITS);
    return take_real(call, a, expl(power), scale_for(FEWEST_DIGITS - magnitude, a, b));
}

/* Of the number's magnitude. Near 1, its distance from 1 has digits that a long double of it would lose. */
static long double logarithm(const Decimal *x, int *magnitude) {
    Decimal distance;
    decimal_from_integer(&distance, x->is_negative ? -1 : 1);
    decimal_subtract(&distance, x, &distance);
    long double gap = decimal_to_real(&distance) * (x->is_negative ? -1 : 1);
    bool is_near = fabsl(gap) <= 0.1L;
    long double result = is_near ? log1pl(gap) : logl(fabsl(decimal_to_real(x)));
    *magnitude = !distance.count ? 0 : is_near ? decimal_magnitude(&distance) : (int)log10l(fabsl(result));
    return result;
}

/* Without a base it is the natural one. */
static bool take_logarithm(const FunctionCall *call, Decimal *result, const Decimal *base, const Decimal *x) {
    const Decimal *bad = base && (base->is_negative || !base->count) ? base : x;
    if (bad->is_negative || !bad->count)
        return error_set(call->error, STATE_INVALID_ARGUMENT_FOR_LOGARITHM, "cannot take logarithm of %s",
                         bad->count ? "a negative number" : "zero");
    int magnitude, base_magnitude = 0;
    long double real = logarithm(x, &magnitude), divisor = base ? logarithm(base, &base_magnitude) : 1;
    if (divisor == 0) return fail_division(call);
    return take_real(call, result, real / divisor,
                     scale_for(FEWEST_DIGITS - magnitude + base_magnitude, x, base ? base : x));
}

static bool take_common_logarithm(const FunctionCall *call, Decimal *x) {
    Decimal ten;
    decimal_from_integer(&ten, 10);
    return take_logarithm(call, x, &ten, x);
}

static bool take_power(const FunctionCall *call, Decimal *base, const Decimal *exponent) {
    bool is_whole = exponent->count <= exponent->weight + 1;
    bool is_negative = base->is_negative && decimal_limb(exponent, 0) % 2;
    if ((!base->count && exponent->is_negative) || (base->is_negative && !is_whole))
        return error_set(call->error, STATE_INVALID_ARGUMENT_FOR_POWER_FUNCTION,
                         base->count
                             ? "a negative number raised to a non-integer power yields a complex result"
                             : "zero raised to a negative power is undefined");
    int64_t times = 0;
    bool is_integer = is_whole && decimal_to_integer(exponent, &times) && times == (int32_t)times;
    int scale = scale_for(FEWEST_DIGITS, base, base);
    if (!base->count && exponent->count)
        return round_to(base, is_integer ? scale : FEWEST_DIGITS, ROUND_TO_ZERO);
    /* A power whose digits all fit is exact. */
    if (is_integer &&
        llabs(times) * (base->count + abs(base->weight)) <= DECIMAL_MAX_DIGITS / DECIMAL_LIMB_DIGITS) {
        Decimal product;
        decimal_from_integer(&product, 1);
        for (int64_t i = 0; i < llabs(times); i++) decimal_multiply(&product, &product, base);
        decimal_from_integer(base, 1);
        decimal_divide(base, times < 0 ? base : &product, times < 0 ? &product : base, scale,
                       ROUND_HALF_AWAY);
        return true;
    }
    long double power = logarithm(base, &(int){0}) * decimal_to_real(exponent);
    bool ok = is_integer ? take_real(call, base, power < -3 * (long double)scale ? 0 : expl(power), scale)
                         : take_exponential(call, base, exponent, power);
    base->is_negative = is_negative && base->count;
    return ok;
}

// clang-format off
OF_A_AND_B(add, (decimal_add(&a, &a, &b), true))
OF_A_AND_B(subtract, (decimal_subtract(&a, &a, &b), true))
OF_A_AND_B(multiply, (decimal_multiply(&a, &a, &b), true))
OF_A_AND_B(divide, divide(call, &a, &b))
OF_A_AND_B(div, divide_whole(call, &a, &a, &b))
OF_A_AND_B(remainder, take_remainder(call, &a, &b))
OF_A_AND_B(power, take_power(call, &a, &b))
OF_A_AND_B(log, take_logarithm(call, &a, &a, &b))
OF_A(negate, (a.is_negative = !a.is_negative && a.count, true))
OF_A(abs, (a.is_negative = false, true))
OF_A(sign, (decimal_from_integer(&a, a.is_negative ? -1 : a.count > 0), true))
OF_A(floor, round_to(&a, 0, ROUND_DOWN))
OF_A(ceil, round_to(&a, 0, ROUND_UP))
OF_A(round, round_to(&a, 0, ROUND_HALF_AWAY))
OF_A(trunc, round_to(&a, 0, ROUND_TO_ZERO))
OF_A(round_to, round_to(&a, call_integer(call, 1), ROUND_HALF_AWAY))
OF_A(trunc_to, round_to(&a, call_integer(call, 1), ROUND_TO_ZERO))
OF_A(sqrt, take_root(call, &a, scale_for(FEWEST_DIGITS - 2 * a.weight - 1, &a, &a)))
OF_A(exp, take_exponential(call, &a, &a, decimal_to_real(&a)))
OF_A(ln, take_logarithm(call, &a, NULL, &a))
OF_A(log10, take_common_logarithm(call, &a))
OF_A_AND_B(variance, !a.count || a.is_negative ? (decimal_from_integer(&a, 0), true)
                     : divide(call, &a, &b) && (!call_integer(call, 2) || take_root(call, &a, a.scale)))
// clang-format on

static bool call_bound(const FunctionCall *call, Value *result) {
    return give_integer(
        result, numeric_to_bigint(call->arguments[0].text, call_integer(call, 1) ? ROUND_UP : ROUND_DOWN));
}

static bool call_width_bucket(const FunctionCall *call, Value *result) {
    Decimal x, first, width;
    int64_t count = call_integer(call, 3), bucket;
    numeric_open(call->arguments[0].text, &x);
    numeric_open(call->arguments[1].text, &first);
    numeric_open(call->arguments[2].text, &width);
    decimal_subtract(&x, &x, &first);
    decimal_subtract(&width, &width, &first);
    if (count <= 0 || count == INT32_MAX || !width.count)
        return error_set(call->error, STATE_INVALID_ARGUMENT_FOR_WIDTH_BUCKET_FUNCTION,
                         "the count must be greater than zero, and the bounds different");
    if (x.count && x.is_negative != width.is_negative) return give_integer(result, 0);
    decimal_from_integer(&first, count);
    decimal_multiply(&x, &x, &first);
    decimal_divide(&x, &x, &width, 0, ROUND_TO_ZERO);
    return give_integer(result, 1 + (decimal_to_integer(&x, &bucket) && bucket < count ? bucket : count));
}

const Function numeric_variance_function = {"variance", 3, .call = call_variance};
const Function numeric_bound_function = {"bound", 2, .call = call_bound};

#define UNARY(name, call)                                                                                    \
    { name, 1, {TYPE_NUMERIC}, TYPE_NUMERIC, call }
#define BINARY(name, call)                                                                                   \
    { name, 2, {TYPE_NUMERIC, TYPE_NUMERIC}, TYPE_NUMERIC, call }

static const Function functions[] = {
    BINARY("+", call_add),
    BINARY("-", call_subtract),
    BINARY("*", call_multiply),
    BINARY("/", call_divide),
    BINARY("%", call_remainder),
    BINARY("^", call_power),
    BINARY("power", call_power),
    BINARY("pow", call_power),
    BINARY("div", call_div),
    BINARY("log", call_log),
    UNARY("-", call_negate),
    UNARY("abs", call_abs),
    UNARY("sign", call_sign),
    UNARY("floor", call_floor),
    UNARY("ceil", call_ceil),
    UNARY("ceiling", call_ceil),
    UNARY("round", call_round),
    UNARY("trunc", call_trunc),
    {"round", 2, {TYPE_NUMERIC, TYPE_INTEGER}, TYPE_NUMERIC, call_round_to},
    {"trunc", 2, {TYPE_NUMERIC, TYPE_INTEGER}, TYPE_NUMERIC, call_trunc_to},
    UNARY("sqrt", call_sqrt),
    UNARY("exp", call_exp),
    UNARY("ln", call_ln),
    UNARY("log", call_log10),
    UNARY("log10", call_log10),
    {"width_bucket",
     4,
     {TYPE_NUMERIC, TYPE_NUMERIC, TYPE_NUMERIC, TYPE_INTEGER},
     TYPE_INTEGER,
     call_width_bucket},
};

const Family numeric_family = FAMILY(functions);
