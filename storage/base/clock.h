/* The monotonic clock. Its zero is arbitrary, so it serves for differences and deadlines. */
#pragma once

#include <stdint.h>
#include <time.h>

static inline int64_t clock_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

/* The seconds on any of the system's clocks, such as that of a process's CPU time. */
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
