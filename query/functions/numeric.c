#include "query/functions/numeric.h"

#include "query/functions/convert.h"
#include "storage/base/modifier.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

enum { HEAD_NEGATIVE = 0x4000, HEAD_ZERO = 0x8000, HEAD_POSITIVE = 0xC000, NEGATIVE_END = 0xFFFF };
enum { LONGEST_FORM = 2 * DECIMAL_MAX_DIGITS + 32 };
typedef uint16_t Scale;

static int word_at(const Text *text, int place) {
    return (uint8_t)text->bytes[2 * place] << 8 | (uint8_t)text->bytes[2 * place + 1];
}

static void put_word(Text *text, int place, int word) {
    text->bytes[2 * place] = (char)(word >> 8);
    text->bytes[2 * place + 1] = (char)word;
}

void numeric_open(const Text *numeric, Decimal *x) {
    x->is_negative = false, x->weight = x->count = x->scale = 0;
    if (!text_length(numeric)) return;
    int head = word_at(numeric, 0);
    Scale scale;
    memcpy(&scale, text_annex(numeric), sizeof scale);
    x->scale = scale;
    if (head == HEAD_ZERO) return;
    x->is_negative = head < HEAD_ZERO;
    x->weight = x->is_negative ? HEAD_NEGATIVE - head : head - HEAD_POSITIVE;
    x->count = numeric->length / 2 - 1 - x->is_negative;
    for (int i = 0; i < x->count; i++)
        x->limbs[i] =
            (int16_t)(x->is_negative ? DECIMAL_BASE - word_at(numeric, 1 + i) : word_at(numeric, 1 + i));
}

static bool fail_overflow(Error *error) {
    return error_set(error, STATE_NUMERIC_VALUE_OUT_OF_RANGE,
                     "value overflows numeric format (the limit is %d digits on each side of the point)",
                     DECIMAL_MAX_DIGITS);
}

/* `old` is written over if the number takes just as many bytes. */
static bool pack(Decimal *x, Text *old, Arena *arena, Value *value, Error *error) {
    enum { DIGITS_TO_SPARE = 20 };
    if (x->scale > DECIMAL_MAX_DIGITS) {
        if (x->count && decimal_magnitude(x) < DIGITS_TO_SPARE - DECIMAL_MAX_DIGITS)
            return fail_overflow(error);
        decimal_round(x, DECIMAL_MAX_DIGITS, ROUND_HALF_AWAY);
    }
    if (x->weight >= DECIMAL_MAX_DIGITS / DECIMAL_LIMB_DIGITS) return fail_overflow(error);
    int length = 2 * (1 + x->count + x->is_negative);
    Scale scale = (Scale)x->scale;
    bool reuses = text_length(old) == length && !memcmp(text_annex(old), &scale, sizeof scale);
    Text *text = reuses ? old : text_annexed(arena, (size_t)length, &scale, sizeof scale);
    if (!text) return error_out_of_memory(error);
    put_word(text, 0,
             !x->count        ? HEAD_ZERO
             : x->is_negative ? HEAD_NEGATIVE - x->weight
                              : HEAD_POSITIVE + x->weight);
    for (int i = 0; i < x->count; i++)
        put_word(text, 1 + i, x->is_negative ? DECIMAL_BASE - x->limbs[i] : x->limbs[i]);
    if (x->is_negative) put_word(text, 1 + x->count, NEGATIVE_END);
    *value = (Value){.text = text};
    return true;
}

bool numeric_make(Decimal *x, Arena *arena, Value *value, Error *error) {
    return pack(x, NULL, arena, value, error);
}

bool numeric_accumulate(const Text **sum, const Text *numeric, Arena *arena, Error *error) {
    Decimal a, b;
    Value value;
    numeric_open(*sum, &a);
    numeric_open(numeric, &b);
    decimal_add(&a, &a, &b);
    if (!pack(&a, (Text *)*sum, arena, &value, error)) return false;
    *sum = value.text;
    return true;
}

/* Text forms */

bool numeric_refuse_special(Error *error) {
    error_set(error, STATE_FEATURE_NOT_SUPPORTED, "NaN and infinity are not supported in type numeric");
    error_hint(error, "Use DOUBLE PRECISION.");
    return false;
}

static bool accept(Slice *text, const char *choices) {
    bool is_next = text->length && text->bytes[0] && strchr(choices, text->bytes[0]);
    if (is_next) *text = slice_from(*text, 1);
    return is_next;
}

static bool take_minus(Slice *text) { return !accept(text, "+") && accept(text, "-"); }

static Slice take_digits(Slice *text) {
    Slice digits = {text->bytes, 0};
    while (digits.length < text->length && ascii_is_digit(text->bytes[digits.length])) digits.length++;
    *text = slice_from(*text, digits.length);
    return digits;
}

static bool read_decimal(Slice text, Decimal *x, Error *error) {
    Slice rest = without_spaces(text), parts[2] = {0};
    x->is_negative = take_minus(&rest);
    if ((rest.length == 3 && (!strncasecmp(rest.bytes, "nan", 3) || !strncasecmp(rest.bytes, "inf", 3))) ||
        (rest.length == 8 && !strncasecmp(rest.bytes, "infinity", 8)))
        return numeric_refuse_special(error);
    parts[0] = take_digits(&rest);
    if (accept(&rest, ".")) parts[1] = take_digits(&rest);
    bool is_well_formed = parts[0].length + parts[1].length > 0;
    int64_t exponent = 0;
    if (accept(&rest, "eE")) {
        bool is_negative = take_minus(&rest);
        Slice digits = take_digits(&rest);
        is_well_formed &= digits.length > 0;
        for (int64_t i = 0; i < digits.length && exponent < INT32_MAX; i++)
            exponent = 10 * exponent + digits.bytes[i] - '0';
        if (is_negative) exponent = -exponent;
    }
    if (!is_well_formed || rest.length)
        return error_set(error, STATE_INVALID_TEXT_REPRESENTATION,
                         "invalid input syntax for type numeric: \"%.*s\"", quoted_length(text), text.bytes);
    while (accept(&parts[0], "0")) continue;
    if (parts[0].length + exponent > DECIMAL_MAX_DIGITS || parts[1].length - exponent > DECIMAL_MAX_DIGITS)
        return fail_overflow(error);
    int power = (int)(parts[0].length + exponent) - 1, scale = (int)(parts[1].length - exponent);
    x->scale = scale > 0 ? scale : 0;
    x->weight = decimal_weight_of(power);
    x->count = x->weight - decimal_weight_of(-scale) + 1;
    memset(x->limbs, 0, sizeof *x->limbs * (size_t)x->count);
    for (const Slice *part = parts; part < parts + 2; part++)
        for (int64_t i = 0; i < part->length; i++, power--) {
            int16_t *limb = &x->limbs[x->weight - decimal_weight_of(power)];
            *limb = (int16_t)(*limb + (part->bytes[i] - '0') * decimal_unit_of(power));
        }
    decimal_trim(x);
    return true;
}

bool numeric_parse(Slice text, Arena *arena, Value *value, Error *error) {
    Decimal x;
    return read_decimal(text, &x, error) && numeric_make(&x, arena, value, error);
}

/* Returns the length. */
static size_t write_decimal(const Decimal *x, char form[LONGEST_FORM]) {
    char *out = form;
    if (x->is_negative) *out++ = '-';
    for (int power = x->count && x->weight >= 0 ? decimal_magnitude(x) : 0; power >= -x->scale; power--) {
        if (power == -1) *out++ = '.';
        *out++ = (char)('0' + decimal_limb(x, decimal_weight_of(power)) / decimal_unit_of(power) % 10);
    }
    *out = '\0';
    return (size_t)(out - form);
}

const Text *numeric_format(const Text *numeric, Arena *arena) {
    Decimal x;
    char form[LONGEST_FORM];
    numeric_open(numeric, &x);
    return text_new(arena, form, write_decimal(&x, form));
}

/* Other numbers */

bool decimal_from_real(Decimal *x, long double real, int digits, Error *error) {
    char form[64];
    return read_decimal((Slice){form, snprintf(form, sizeof form, "%.*Lg", digits, real)}, x, error);
}

long double decimal_to_real(const Decimal *x) {
    char form[LONGEST_FORM];
    write_decimal(x, form);
    return strtold(form, NULL);
}

/* A few limbs and a small power of the base are exact as doubles, so their quotient is rounded just once. */
static bool give_double_quickly(const Decimal *x, Value *value) {
    int last = x->weight - x->count + 1 < 0 ? x->weight - x->count + 1 : 0;
    double whole = 0, divisor = 1;
    if (x->weight - last >= 3 || last < -5) return false;
    for (int weight = x->weight; weight >= last; weight--)
        whole = whole * DECIMAL_BASE + decimal_limb(x, weight);
    for (; last < 0; last++) divisor *= DECIMAL_BASE;
    value->real = (x->is_negative ? -whole : whole) / divisor;
    return true;
}

int64_t numeric_to_bigint(const Text *numeric, Rounding rounding) {
    Decimal x;
    int64_t integer;
    numeric_open(numeric, &x);
    decimal_round(&x, 0, rounding);
    return decimal_to_integer(&x, &integer) ? integer : x.is_negative ? INT64_MIN : INT64_MAX;
}

double numeric_to_double(const Text *numeric) {
    Decimal x;
    char form[LONGEST_FORM];
    numeric_open(numeric, &x);
    write_decimal(&x, form);
    return strtod(form, NULL);
}

bool numeric_convert(Value *value, Type from, Type to, Arena *arena, Error *error) {
    Decimal x;
    if (to.kind == TYPE_NUMERIC) {
        if (type_physical(from) != PHYSICAL_F64)
            decimal_from_integer(&x, value->integer);
        else if (!decimal_from_real(&x, value->real, from.kind == TYPE_REAL ? FLT_DIG : DBL_DIG, error))
            return false;
        return numeric_make(&x, arena, value, error);
    }
    numeric_open(value->text, &x);
    if (type_physical(to) == PHYSICAL_F64) {
        char form[LONGEST_FORM];
        return (to.kind == TYPE_DOUBLE && give_double_quickly(&x, value)) ||
               value_parse(form, write_decimal(&x, form), to, arena, value, error);
    }
    decimal_round(&x, 0, ROUND_HALF_AWAY);
    if (decimal_to_integer(&x, &value->integer))
        return value_convert(value, (Type){TYPE_BIGINT}, to, arena, error);
    return error_set(error, STATE_NUMERIC_VALUE_OUT_OF_RANGE, "%s out of range", type_name(to));
}

bool numeric_fit(Value *value, int modifier, Arena *arena, Error *error) {
    int precision = modifier_precision(modifier), scale = modifier_scale(modifier);
    Decimal x;
    numeric_open(value->text, &x);
    decimal_round(&x, scale, ROUND_HALF_AWAY);
    if (!x.count || decimal_magnitude(&x) < precision - scale) return numeric_make(&x, arena, value, error);
    error_set(error, STATE_NUMERIC_VALUE_OUT_OF_RANGE, "numeric field overflow");
    error_hint(error, "A field with precision %d, scale %d must round to an absolute value less than 10^%d.",
               precision, scale, precision - scale);
    return false;
}
