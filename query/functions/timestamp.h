/* TIMESTAMPTZ: microseconds since the year 2000 began, in the years 1 to 9999. The time zone is always UTC.
 */
#pragma once

#include "query/functions/family.h"

/* The least and the greatest BIGINT stand for -infinity and infinity. */
bool timestamp_check(int64_t time, Error *error);
bool timestamp_parse(Slice text, Value *value, Error *error);
const Text *timestamp_format(int64_t time, Arena *arena);
/* By the system's clock. */
int64_t timestamp_now(void);
