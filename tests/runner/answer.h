/* A query's result in the forms that a .test file may expect. Its holder calls answer_fini. */
#pragma once

#include "client/chars.h"
#include "engine/colonnade.h"

typedef enum Sorting { SORT_NONE, SORT_ROWS, SORT_VALUES } Sorting;

typedef struct Answer {
    Chars values, rows; /* one a line */
    char hash[80];      /* "N values hashing to H" */
} Answer;

/* `types` has a letter for each column. */
void answer_init(Answer *answer, const ColonnadeResult *result, const char *types, Sorting sorting);
bool answer_matches(const Answer *answer, const char *expected);
void answer_fini(Answer *answer);
