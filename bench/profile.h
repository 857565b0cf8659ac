/* Where the time of a tic or a frame goes, as figures and as a waterfall. A zeroed Profile is empty. */
#pragma once

#include "bench/bench.h"

enum { MOST_PARTS = 1024 };

#define BUDGET_MS (1000.0 / 35)

typedef struct Part {
    char name[64];
    double ms;
} Part;

typedef struct Profile {
    Part parts[MOST_PARTS]; /* in the order in which they first ran */
    int count;
} Profile;

/* Adds to the part of that name. */
void profile_add(Profile *profile, const char *name, double ms);
/* Keeps the `count` dearest parts, in their order, and sums the others as one. */
void profile_keep(Profile *profile, int count);
void profile_report(const Profile *profile, Bench *bench, const char *kind);
bool profile_write_waterfall(const Profile *profile, const char *title, const char *path);
