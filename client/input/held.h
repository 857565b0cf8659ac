/* What one player holds in one tic, as a line of text: the columns of host.input after `player`, parted by
 * tabs. The same line goes to a game here, to a server and to a recording. */
#pragma once

#include <stdbool.h>

enum { HELD_FIELD_COUNT = 10, HELD_FIRST_NUMBER = 2 };

#define HELD_NOTHING "\t\t\t\t0\t0\t0\t0\t0\t0"

typedef struct Held {
    char line[1024];
} Held;

/* Cuts the line into its fields, where an empty number is NULL. False if there are not that many. */
bool held_split(Held *held, const char *fields[HELD_FIELD_COUNT]);
