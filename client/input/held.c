#include "client/input/held.h"

#include <string.h>

bool held_split(Held *held, const char *fields[HELD_FIELD_COUNT]) {
    char *rest = held->line;
    for (int i = 0; i < HELD_FIELD_COUNT; i++) {
        if (!(fields[i] = strsep(&rest, "\t"))) return false;
        if (i >= HELD_FIRST_NUMBER && !*fields[i]) fields[i] = NULL;
    }
    return !rest;
}
