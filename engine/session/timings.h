/* Where the time of the latest statements went, part by part, for catalog.timings. A session gathers the
 * parts of a statement while `time_systems` is on, and then publishes them for all to read. Parts that do not
 * fit, or find no memory, are left out. */
#pragma once

#include "engine/session/session.h"

enum { MOST_TIMED_PARTS = 256, MOST_TIMED_STATEMENTS = 16 };

typedef struct TimedPart {
    const void *identity;
    char name[NAME_SIZE];
    int64_t runs, rows, nanoseconds;
} TimedPart;

typedef struct Timing {
    char subject[NAME_SIZE];
    int64_t nanoseconds;
    int count;
    TimedPart parts[MOST_TIMED_PARTS]; /* in the order in which they first ran */
} Timing;

/* Counts a run of a part. Runs with the same `identity` add up, unless that is NULL. */
void timings_add(Session *session, const void *identity, const char *name, int64_t rows, int64_t nanoseconds);
/* Ends a statement. If it has parts, they replace the last ones of the same subject. NULL drops them. */
void timings_publish(Session *session, const char *subject, int64_t nanoseconds);
/* Copies the timing of that number, from 0. False past the last. */
bool timings_read(Colonnade *database, int number, Timing *timing);
