/* The sum of squared distances from the mean, by Youngs and Cramer's updates. Values are measured from the
 * first of them, so that large ones that lie close together lose no digits, not even BIGINTs. */
#pragma once

#include "query/operators/support.h"

#include <math.h>

/* All zero for no rows. */
typedef struct Moments {
    int64_t origin; /* an integer, or the bits of a double */
    double count, sum, squares;
} Moments;

static inline double moments_real(int64_t bits) {
    double real;
    memcpy(&real, &bits, sizeof real);
    return real;
}

static inline Moments moments_of(const void *values, PhysicalType type, int64_t row) {
    int64_t word = word_at(values, type, row);
    return (Moments){word, 1, 0, type == PHYSICAL_F64 && !isfinite(moments_real(word)) ? NAN : 0};
}

static inline Moments moments_merge(Moments a, Moments b, PhysicalType type, bool *overflows) {
    if (a.count == 0 || b.count == 0) return a.count == 0 ? b : a;
    double shift = type == PHYSICAL_F64   ? moments_real(b.origin) - moments_real(a.origin)
                   : b.origin >= a.origin ? (double)((uint64_t)b.origin - (uint64_t)a.origin)
                                          : -(double)((uint64_t)a.origin - (uint64_t)b.origin);
    double sum = b.sum + b.count * shift, count = a.count + b.count, gap = sum * a.count - a.sum * b.count;
    double squares = a.squares + b.squares + gap * gap / (a.count * b.count * count);
    if (isinf(squares)) *overflows = true;
    return (Moments){a.origin, count, a.sum + sum, squares};
}
