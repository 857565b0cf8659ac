/* Mathematical functions, with PostgreSQL's errors at the edges of their domains. */
#include "query/functions/family.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

#define RADIANS_PER_DEGREE 0.0174532925199432957692

static bool give_real(Value *result, double real) {
    *result = (Value){.real = real};
    return true;
}

/* An infinity or a NaN is a result only when one went in. */
static bool give_checked(const FunctionCall *call, Value *result, double real, double input) {
    if (isnan(real) && !isnan(input))
        return error_set(call->error, STATE_NUMERIC_VALUE_OUT_OF_RANGE, "input is out of range");
    if (isinf(real) && isfinite(input))
        return error_set(call->error, STATE_NUMERIC_VALUE_OUT_OF_RANGE, "value out of range: overflow");
    return give_real(result, real);
}

static bool fail_underflow(const FunctionCall *call) {
    return error_set(call->error, STATE_NUMERIC_VALUE_OUT_OF_RANGE, "value out of range: underflow");
}
static bool fail_division(const FunctionCall *call) {
    return error_set(call->error, STATE_DIVISION_BY_ZERO, "division by zero");
}

#define OF_X(name, formula)                                                                                  \
    static bool call_##name(const FunctionCall *call, Value *result) {                                       \
        double x = call_real(call, 0);                                                                       \
        return give_checked(call, result, formula, x);                                                       \
    }

// clang-format off
OF_X(floor, floor(x))
OF_X(ceil, ceil(x))
OF_X(round, rint(x))
OF_X(trunc, trunc(x))
OF_X(sign, (x > 0) - (x < 0))
OF_X(cbrt, cbrt(x))
OF_X(degrees, x / RADIANS_PER_DEGREE)
OF_X(radians, x * RADIANS_PER_DEGREE)
OF_X(sin, sin(x))
OF_X(cos, cos(x))
OF_X(tan, tan(x))
OF_X(asin, asin(x))
OF_X(acos, acos(x))
OF_X(atan, atan(x))
OF_X(sinh, sinh(x))
OF_X(cosh, cosh(x))
OF_X(tanh, tanh(x))
OF_X(asinh, asinh(x))
OF_X(acosh, acosh(x))
OF_X(atanh, atanh(x))
// clang-format on

static bool call_cot(const FunctionCall *call, Value *result) {
    double x = call_real(call, 0);
    return x == 0 ? give_real(result, 1 / x) : give_checked(call, result, 1 / tan(x), x);
}

static bool call_atan2(const FunctionCall *call, Value *result) {
    return give_real(result, atan2(call_real(call, 0), call_real(call, 1)));
}

static bool call_pi(const FunctionCall *call, Value *result) {
    (void)call;
    return give_real(result, M_PI);
}

static bool call_sqrt(const FunctionCall *call, Value *result) {
    double x = call_real(call, 0);
    if (x < 0)
        return error_set(call->error, STATE_INVALID_ARGUMENT_FOR_POWER_FUNCTION,
                         "cannot take square root of a negative number");
    return give_real(result, sqrt(x));
}

static bool call_exp(const FunctionCall *call, Value *result) {
    double x = call_real(call, 0), real = exp(x);
    return real == 0 && isfinite(x) ? fail_underflow(call) : give_checked(call, result, real, x);
}

static bool has_logarithm(const FunctionCall *call, int number) {
    double x = call_real(call, number);
    return !(x <= 0) || error_set(call->error, STATE_INVALID_ARGUMENT_FOR_LOGARITHM,
                                  "cannot take logarithm of %s", x == 0 ? "zero" : "a negative number");
}

static bool call_ln(const FunctionCall *call, Value *result) {
    return has_logarithm(call, 0) && give_real(result, log(call_real(call, 0)));
}

static bool call_log10(const FunctionCall *call, Value *result) {
    return has_logarithm(call, 0) && give_real(result, log10(call_real(call, 0)));
}

static bool call_remainder(const FunctionCall *call, Value *result) {
    if (call_real(call, 1) == 0) return fail_division(call);
    return give_real(result, fmod(call_real(call, 0), call_real(call, 1)));
}

static bool call_log(const FunctionCall *call, Value *result) {
    if (!has_logarithm(call, 0) || !has_logarithm(call, 1)) return false;
    if (call_real(call, 0) == 1) return fail_division(call);
    return give_real(result, (double)(log2l(call_real(call, 1)) / log2l(call_real(call, 0))));
}

static bool call_power(const FunctionCall *call, Value *result) {
    double base = call_real(call, 0), exponent = call_real(call, 1), real = pow(base, exponent);
    if (base == 0 && exponent < 0)
        return error_set(call->error, STATE_INVALID_ARGUMENT_FOR_POWER_FUNCTION,
                         "zero raised to a negative power is undefined");
    if (base < 0 && !isnan(exponent) && floor(exponent) != exponent)
        return error_set(call->error, STATE_INVALID_ARGUMENT_FOR_POWER_FUNCTION,
                         "a negative number raised to a non-integer power yields a complex result");
    if (!isfinite(base) || !isfinite(exponent)) return give_real(result, real);
    return real == 0 && base != 0 ? fail_underflow(call) : give_checked(call, result, real, base);
}

/* Works on the 15 decimal digits that a double holds, as a cast to NUMERIC would, so 2.675 rounds up. */
static bool give_at_scale(const FunctionCall *call, Value *result, double (*to_whole)(double)) {
    double x = call_real(call, 0);
    int64_t scale = call_integer(call, 1);
    if (!isfinite(x)) return give_real(result, x);
    char text[64];
    snprintf(text, sizeof text, "%.*e", DBL_DIG - 1, x);
    char *mark = strchr(text, 'e');
    long long exponent = strtoll(mark + 1, NULL, 10) + scale;
    if (exponent >= DBL_DIG) return give_real(result, x);
    snprintf(mark, sizeof text - (size_t)(mark - text), "e%lld", exponent);
    snprintf(text, sizeof text, "%.0fe%lld", to_whole(strtod(text, NULL)), (long long)-scale);
    return give_checked(call, result, strtod(text, NULL) + 0.0, x);
}

static bool call_round_to(const FunctionCall *call, Value *result) {
    return give_at_scale(call, result, round);
}
static bool call_trunc_to(const FunctionCall *call, Value *result) {
    return give_at_scale(call, result, trunc);
}

static bool give_magnitude(const FunctionCall *call, Value *result, uint64_t magnitude) {
    if (magnitude > (call->result_type.kind == TYPE_INTEGER ? INT32_MAX : INT64_MAX))
        return error_set(call->error, STATE_NUMERIC_VALUE_OUT_OF_RANGE, "%s out of range",
                         type_name(call->result_type));
    return give_integer(result, (int64_t)magnitude);
}

static uint64_t magnitude_of(const FunctionCall *call, int number) {
    int64_t integer = call_integer(call, number);
    return integer < 0 ? -(uint64_t)integer : (uint64_t)integer;
}

static uint64_t common_divisor(uint64_t a, uint64_t b) { return b ? common_divisor(b, a % b) : a; }

static bool call_gcd(const FunctionCall *call, Value *result) {
    return give_magnitude(call, result, common_divisor(magnitude_of(call, 0), magnitude_of(call, 1)));
}

static bool call_lcm(const FunctionCall *call, Value *result) {
    uint64_t a = magnitude_of(call, 0), b = magnitude_of(call, 1), multiple = 0;
    if (a && b && __builtin_mul_overflow(a / common_divisor(a, b), b, &multiple)) multiple = UINT64_MAX;
    return give_magnitude(call, result, multiple);
}

static bool call_width_bucket(const FunctionCall *call, Value *result) {
    long double x = call_real(call, 0), first = call_real(call, 1), last = call_real(call, 2);
    int64_t count = call_integer(call, 3);
    if (count <= 0)
        return error_set(call->error, STATE_INVALID_ARGUMENT_FOR_WIDTH_BUCKET_FUNCTION,
                         "count must be greater than zero");
    if (isnan(x) || !isfinite(first) || !isfinite(last) || first == last)
        return error_set(call->error, STATE_INVALID_ARGUMENT_FOR_WIDTH_BUCKET_FUNCTION,
                         "the operand must be a number, and the bounds finite and different");
    long double bucket = floorl((x - first) * (long double)count / (last - first)) + 1;
    return give_magnitude(call, result, (uint64_t)fminl(fmaxl(bucket, 0), (long double)count + 1));
}

/* SplitMix64, from a state that comes from the system unless setseed has given one. */
static bool call_random(const FunctionCall *call, Value *result) {
    uint64_t own = 0, *state = call->random_state ? call->random_state : &own;
    if (!*state && getentropy(state, sizeof *state) != 0)
        return error_set(call->error, STATE_SYSTEM_ERROR, "could not get random bytes: %s", strerror(errno));
    uint64_t bits = *state += 0x9E3779B97F4A7C15u;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9u;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBu;
    return give_real(result, ldexp((double)((bits ^ bits >> 31) >> (64 - DBL_MANT_DIG)), -DBL_MANT_DIG));
}

/* No seed has all of its bits set, so the state is never the 0 that stands for none. */
static bool call_setseed(const FunctionCall *call, Value *result) {
    double seed = call->arguments[0].real;
    if (!(fabs(seed) <= 1))
        return error_set(call->error, STATE_INVALID_PARAMETER_VALUE,
                         "setseed parameter %g is out of allowed range [-1,1]", seed);
    uint64_t bits;
    memcpy(&bits, &seed, sizeof bits);
    if (call->random_state) *call->random_state = ~bits;
    *result = (Value){0};
    return true;
}

#define UNARY(name, call)                                                                                    \
    { name, 1, {TYPE_DOUBLE}, TYPE_DOUBLE, call }
#define BINARY(name, type, call)                                                                             \
    { name, 2, {type, type}, type, call }

static const Function functions[] = {
    UNARY("floor", call_floor),
    UNARY("ceil", call_ceil),
    UNARY("ceiling", call_ceil),
    UNARY("round", call_round),
    {"round", 2, {TYPE_DOUBLE, TYPE_INTEGER}, TYPE_DOUBLE, call_round_to, .is_addition = true},
    UNARY("trunc", call_trunc),
    {"trunc", 2, {TYPE_DOUBLE, TYPE_INTEGER}, TYPE_DOUBLE, call_trunc_to, .is_addition = true},
    UNARY("sign", call_sign),
    UNARY("sqrt", call_sqrt),
    UNARY("cbrt", call_cbrt),
    UNARY("exp", call_exp),
    UNARY("ln", call_ln),
    UNARY("log", call_log10),
    {"log", 2, {TYPE_DOUBLE, TYPE_DOUBLE}, TYPE_DOUBLE, call_log, .is_addition = true},
    UNARY("log10", call_log10),
    BINARY("power", TYPE_DOUBLE, call_power),
    BINARY("pow", TYPE_DOUBLE, call_power),
    BINARY("%", TYPE_DOUBLE, call_remainder),
    BINARY("^", TYPE_DOUBLE, call_power),
    {"pi", 0, {0}, TYPE_DOUBLE, call_pi},
    UNARY("degrees", call_degrees),
    UNARY("radians", call_radians),
    UNARY("sin", call_sin),
    UNARY("cos", call_cos),
    UNARY("tan", call_tan),
    UNARY("cot", call_cot),
    UNARY("asin", call_asin),
    UNARY("acos", call_acos),
    UNARY("atan", call_atan),
    BINARY("atan2", TYPE_DOUBLE, call_atan2),
    UNARY("sinh", call_sinh),
    UNARY("cosh", call_cosh),
    UNARY("tanh", call_tanh),
    UNARY("asinh", call_asinh),
    UNARY("acosh", call_acosh),
    UNARY("atanh", call_atanh),
    BINARY("gcd", TYPE_INTEGER, call_gcd),
    BINARY("gcd", TYPE_BIGINT, call_gcd),
    BINARY("lcm", TYPE_INTEGER, call_lcm),
    BINARY("lcm", TYPE_BIGINT, call_lcm),
    {"width_bucket",
     4,
     {TYPE_DOUBLE, TYPE_DOUBLE, TYPE_DOUBLE, TYPE_INTEGER},
     TYPE_INTEGER,
     call_width_bucket},
    {"random", 0, {0}, TYPE_DOUBLE, call_random, .is_volatile = true},
    {"setseed", 1, {TYPE_DOUBLE}, TYPE_TEXT, call_setseed, .is_volatile = true},
};

const Family math_family = FAMILY(functions);
