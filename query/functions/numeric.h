/* NUMERIC. A value is a Text whose bytes compare as the number does, so that sorts, joins, groups and indexes
 * need know nothing of it. Its scale is the annex, since 1.5 and 1.50 are equal. The bytes are words of 16
 * bits, the high byte first: one for the sign and the weight, and then the limbs. In a negative number those
 * count down, and a last word that is greater than any puts it after the longer numbers that start with it.
 */
#pragma once

#include "query/functions/decimal.h"
#include "query/functions/family.h"

/* An empty Text, as in a row that is missing, is zero. */
void numeric_open(const Text *numeric, Decimal *x);
/* Fails past the limits, except that a number with digits to spare is rounded to the largest scale. */
bool numeric_make(Decimal *x, Arena *arena, Value *value, Error *error);
/* Adds to a sum that starts as a null pointer, and may write over the Text that it made the last time. */
bool numeric_accumulate(const Text **sum, const Text *numeric, Arena *arena, Error *error);

/* False if it is malformed or out of range, with the error set. */
bool numeric_parse(Slice text, Arena *arena, Value *value, Error *error);
const Text *numeric_format(const Text *numeric, Arena *arena);
/* With `digits` significant digits, less the zeros at the end. */
bool decimal_from_real(Decimal *x, long double real, int digits, Error *error);
long double decimal_to_real(const Decimal *x);
/* These two give the nearest that there is to a number that is out of range. */
int64_t numeric_to_bigint(const Text *numeric, Rounding rounding);
double numeric_to_double(const Text *numeric);
/* To and from the other numbers. */
bool numeric_convert(Value *value, Type from, Type to, Arena *arena, Error *error);
/* To NUMERIC(p, s). */
bool numeric_fit(Value *value, int modifier, Arena *arena, Error *error);
bool numeric_refuse_special(Error *error);

/* numeric_functions.c */
/* The variance that is one NUMERIC over another, or its root if the third argument is true. */
extern const Function numeric_variance_function;
/* The BIGINT below a NUMERIC, or above it if the second argument is true, as numeric_to_bigint gives it. */
extern const Function numeric_bound_function;
