/* What a column or a cast adds to its type: 0 for nothing, the n of VARCHAR(n), or the p and s of NUMERIC(p,
 * s). */
#pragma once

#include <stdint.h>

static inline int modifier_of_numeric(int precision, int scale) { return precision << 16 | (uint16_t)scale; }
static inline int modifier_precision(int modifier) { return modifier >> 16; }
static inline int modifier_scale(int modifier) { return (int16_t)modifier; }
