/* "Did you mean": finds the likeliest meaning of a misspelt word, among candidates offered one by one. */
#pragma once

#include <stdbool.h>

/* Start with {.wanted = word}. It borrows its strings. */
typedef struct Spelling {
    const char *wanted;
    const char *best; /* NULL while no candidate is near */
    int distance;
} Spelling;

/* These return whether the candidate is the best so far. Of two that are equally near, the first stays. */

/* For names in SQL. One with the same stem, or that holds the wanted name, serves if no other is near. */
bool spelling_offer(Spelling *spelling, const char *name);
/* For flags and commands. Leading dashes do not count, and an abbreviation is near. */
bool spelling_offer_option(Spelling *spelling, const char *option);
