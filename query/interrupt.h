/* The signal that cancels a statement. Every loop whose length a statement decides looks at it. */
#pragma once

#include "storage/base/error.h"

#include <stdatomic.h>

/* The flag may be NULL. Once it is set, it stays so until the statement has ended. */
static inline bool interrupt_is_set(const atomic_int *flag) {
    return flag && atomic_load_explicit(flag, memory_order_relaxed);
}

/* False, with SQLSTATE 57014, if the flag is set. */
static inline bool interrupt_check(const atomic_int *flag, Error *error) {
    return !interrupt_is_set(flag) ||
           error_set(error, STATE_QUERY_CANCELED, "canceling statement due to user request");
}
