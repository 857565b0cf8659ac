/* The statements that were typed, kept in one file for both consoles. */
#pragma once

#include <histedit.h>

/* NULL when memory fails; the other functions accept that. */
History *history_open(void);
void history_close(History *entries);
/* Adds an entry, and saves the file. */
void history_remember(History *entries, const char *text);
/* The entry `age` steps back, where 1 is the newest; NULL past the oldest. */
const char *history_recall(History *entries, int age);
