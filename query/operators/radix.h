/* Sorts distinct 64-bit words. */
#pragma once

#include "query/interrupt.h"
#include <stdint.h>

/* The words differ only below bit `high`. Those that agree from bit `low` up must be in order already.
 * Returns whichever of `words` and `spare` holds the result, which is rubbish after an interrupt. */
uint64_t *radix_sort(uint64_t *words, uint64_t *spare, int32_t count, int low, int high,
                     const atomic_int *interrupt);
/* Moves the `needed` least words to the front, with some more, and returns how many. They keep their order,
 * and words that agree from bit `low` up stay together. */
int32_t radix_keep_least(uint64_t *words, int32_t count, int64_t needed, int low, int high);
