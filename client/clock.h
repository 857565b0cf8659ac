/* Time in seconds, for differences. */
#pragma once

#include <time.h>

static inline double clock_read(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static inline double clock_seconds(void) { return clock_read(CLOCK_MONOTONIC); }

static inline struct timespec clock_timespec(double seconds) {
    time_t whole = (time_t)seconds;
    return (struct timespec){whole, (long)((seconds - (double)whole) * 1e9)};
}

/* A signal ends the sleep early. */
static inline void clock_sleep(double seconds) {
    struct timespec duration = clock_timespec(seconds);
    if (seconds > 0) nanosleep(&duration, NULL);
}
