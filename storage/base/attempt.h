/* How functions fail, which their signatures show.
 *
 * A function fails by filling in an Error and returning false or NULL. The one exception is work that builds
 * a structure in arenas, such as parsing, binding and planning, where a test after each allocation would bury
 * the logic. Such work is an attempt. A function that takes an Attempt, or a struct that starts with one,
 * gives no sign of failure: it leaves the whole attempt at once. So it may own nothing but arena memory, and
 * no other function ever jumps. attempt_run turns the jump back into `false`. */
#pragma once

#include "storage/base/arena.h"
#include "storage/base/error.h"

typedef struct Attempt {
    Arena *arena;
    Error *error;
    struct AttemptExit *exit; /* set by attempt_run */
} Attempt;

/* Calls `work` with the attempt, which may be the first member of a larger struct. */
bool attempt_run(Attempt *attempt, void (*work)(Attempt *attempt));
/* The same attempt, allocating from another arena. */
static inline Attempt attempt_in(const Attempt *attempt, Arena *arena) {
    return (Attempt){arena, attempt->error, attempt->exit};
}

/* Leaves with the error as it is. */
_Noreturn void attempt_stop(const Attempt *attempt);
#define ATTEMPT_FAIL(attempt, ...) (error_set((attempt)->error, __VA_ARGS__), attempt_stop(attempt))
/* These two take the outcome of an ordinary function: one that has set the error if it failed, and one that
 * gives NULL for want of memory. */
static inline void attempt_require(const Attempt *attempt, bool ok) {
    if (!ok) attempt_stop(attempt);
}
static inline void *attempt_allocated(const Attempt *attempt, const void *block) {
    attempt_require(attempt, block || error_out_of_memory(attempt->error));
    return (void *)block;
}

static inline void *attempt_alloc(const Attempt *attempt, size_t size) {
    return attempt_allocated(attempt, arena_alloc(attempt->arena, size));
}
static inline char *attempt_string(const Attempt *attempt, const char *string) {
    return attempt_allocated(attempt, arena_string(attempt->arena, string));
}
#define NEW(attempt, type) ((type *)attempt_alloc(attempt, sizeof(type)))
#define NEW_ARRAY(attempt, type, count) ((type *)attempt_alloc(attempt, sizeof(type) * (size_t)(count)))
/* Adds to a LIST. */
#define APPEND(attempt, list, ...)                                                                           \
    do {                                                                                                     \
        __typeof__(*(list).items) added_ = (__VA_ARGS__);                                                    \
        (list).items = attempt_allocated(                                                                    \
            attempt, arena_grow((attempt)->arena, (list).items, (list).count, sizeof added_));               \
        (list).items[(list).count++] = added_;                                                               \
    } while (0)
