/* Exact decimal arithmetic, on numbers that have been unpacked from their NUMERICs. A result may be written
 * over an operand. Operands are within the limits below, or a few digits past them; results need not be. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    DECIMAL_MAX_DIGITS = 1000, /* on each side of the point */
    DECIMAL_BASE = 10000,      /* as in PostgreSQL, whose scales and binary form follow from it */
    DECIMAL_LIMB_DIGITS = 4,
    DECIMAL_MAX_LIMBS = DECIMAL_MAX_DIGITS + 32, /* a product has four times the digits of one side */
};

/* The sum of limbs[i] * BASE ^ (weight - i). Neither end has a zero limb, so zero has none and no sign. It is
 * too large to clear or to copy whole. */
typedef struct Decimal {
    bool is_negative;
    int weight, count;
    int scale; /* how many digits it shows after the point */
    int16_t limbs[DECIMAL_MAX_LIMBS];
} Decimal;

typedef enum Rounding { ROUND_HALF_AWAY, ROUND_TO_ZERO, ROUND_DOWN, ROUND_UP } Rounding;

static inline int decimal_limb(const Decimal *x, int weight) {
    int place = x->weight - weight;
    return place >= 0 && place < x->count ? x->limbs[place] : 0;
}

/* The weight of the limb that has the digit for 10 ^ `power`. */
static inline int decimal_weight_of(int power) { return power >> 2; }
/* That digit's worth within its limb. */
static inline int decimal_unit_of(int power) { return (const int[]){1, 10, 100, 1000}[power & 3]; }
/* The power of ten of the first digit, of a number that is not zero. */
int decimal_magnitude(const Decimal *x);

/* Drops the zero limbs at both ends. */
void decimal_trim(Decimal *x);
void decimal_copy(Decimal *to, const Decimal *from);
void decimal_from_integer(Decimal *x, int64_t integer);
/* Of a whole number; false if it does not fit. */
bool decimal_to_integer(const Decimal *x, int64_t *integer);

void decimal_add(Decimal *sum, const Decimal *a, const Decimal *b);
void decimal_subtract(Decimal *difference, const Decimal *a, const Decimal *b);
void decimal_multiply(Decimal *product, const Decimal *a, const Decimal *b);
/* `b` is not zero, and `rounding` is one of the first two. */
void decimal_divide(Decimal *quotient, const Decimal *a, const Decimal *b, int scale, Rounding rounding);
/* A negative scale rounds before the point. */
void decimal_round(Decimal *x, int scale, Rounding rounding);
