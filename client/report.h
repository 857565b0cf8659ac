/* Errors and warnings as people read them, and the exit statuses that go with them. */
#pragma once

#include "engine/colonnade.h"

#include <stdio.h>

enum { STATUS_SUCCESS = 0, STATUS_FAILURE = 1, STATUS_WRONG_CALL = 2 };

/* These two return false, so that a caller can `return report_error(...)`. */
bool report_error(FILE *out, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Text that is already worded, with or without its last newline. */
bool report_lines(FILE *out, const char *lines);
/* The session's last error, on standard error. */
bool report_session(const ColonnadeSession *session);
void report_warning(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Closes a file that was written, and reports it if anything was lost. */
bool report_close(FILE *file, const char *name);
