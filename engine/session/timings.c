/* Gathers the parts of a timed statement, and keeps those of the latest few. */
#include "engine/session/private.h"

#include <stdio.h>
#include <string.h>

typedef struct TimingList {
    int64_t count; /* of all subjects so far; a new one takes the place of the oldest */
    Timing items[MOST_TIMED_STATEMENTS];
} TimingList;

void timings_add(Session *session, const void *identity, const char *name, int64_t rows,
                 int64_t nanoseconds) {
    if (!session->txn->timing) session->txn->timing = session_alloc(session, sizeof(Timing));
    Timing *timing = session->txn->timing;
    if (!timing) return;
    TimedPart *part = timing->parts, *end = part + timing->count;
    while (part < end && (!identity || part->identity != identity)) part++;
    if (part == timing->parts + MOST_TIMED_PARTS) return;
    if (part == end) {
        *part = (TimedPart){identity};
        snprintf(part->name, sizeof part->name, "%s", name);
        timing->count++;
    }
    part->runs++;
    part->rows += rows;
    part->nanoseconds += nanoseconds;
}

static int count_of(const TimingList *list) {
    return !list ? 0 : list->count < MOST_TIMED_STATEMENTS ? (int)list->count : MOST_TIMED_STATEMENTS;
}

static Timing *place_for(TimingList *list, const char *subject) {
    for (int i = 0; i < count_of(list); i++)
        if (!strcmp(list->items[i].subject, subject)) return &list->items[i];
    return &list->items[list->count++ % MOST_TIMED_STATEMENTS];
}

void timings_publish(Session *session, const char *subject, int64_t nanoseconds) {
    Timing *timing = session->txn->timing;
    if (!timing || !timing->count) return;
    if (subject) {
        SessionRegistry *registry = session->database->registry;
        snprintf(timing->subject, sizeof timing->subject, "%s", subject);
        timing->nanoseconds = nanoseconds;
        pthread_mutex_lock(&registry->mutex);
        if (!registry->timings)
            registry->timings = memory_zeroed(&session->database->memory, sizeof *registry->timings);
        if (registry->timings) *place_for(registry->timings, timing->subject) = *timing;
        pthread_mutex_unlock(&registry->mutex);
    }
    timing->count = 0;
}

bool timings_read(Colonnade *database, int number, Timing *timing) {
    SessionRegistry *registry = database->registry;
    pthread_mutex_lock(&registry->mutex);
    bool exists = number < count_of(registry->timings);
    if (exists) *timing = registry->timings->items[number];
    pthread_mutex_unlock(&registry->mutex);
    return exists;
}
