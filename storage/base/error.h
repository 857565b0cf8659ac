/* An error as users see it. The caller owns the struct; the function that fails fills it in. */
#pragma once

#include "storage/base/sql_state.h"

enum { ERROR_MESSAGE_SIZE = 512, ERROR_HINT_SIZE = 256, ERROR_LINE_SIZE = 256 };

typedef struct Error {
    SqlState state;
    char message[ERROR_MESSAGE_SIZE];
    char hint[ERROR_HINT_SIZE];
    char line[ERROR_LINE_SIZE]; /* the source line at fault, or empty */
    int caret;                  /* the character of `line` to point at */
    int position;               /* byte offset in the source text, or -1 */
} Error;

/* Replaces all of `error` and returns false, so that a caller can `return error_set(...)`. */
bool error_set(Error *error, SqlState state, const char *format, ...) __attribute__((format(printf, 3, 4)));
bool error_out_of_memory(Error *error);
void error_hint(Error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Points the error at byte `position` of the NUL-terminated `source`. */
void error_locate(Error *error, const char *source, int position);
