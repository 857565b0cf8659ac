/* What the libFuzzer targets share. A target that cannot set itself up, or finds a promise broken, aborts. */
#pragma once

#include "engine/colonnade.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

void fuzz_require(bool holds, const char *promise);
/* A new database with a small memory limit, and its owner's session. One may be open at a time. */
ColonnadeSession *fuzz_open(void);
Colonnade *fuzz_database(void);
void fuzz_close(ColonnadeSession *session);
/* The SQL must succeed. */
const ColonnadeResult *fuzz_execute(ColonnadeSession *session, const char *sql);
/* Formats every value, so that the sanitizers see them. Its form suits ColonnadeScript. */
void fuzz_read_result(void *user, const ColonnadeResult *result);
/* Puts the bytes in this process's one temporary file, and returns its path. */
const char *fuzz_file(const void *data, size_t size);
/* The bytes with a NUL after them, for the caller to free. */
char *fuzz_string(const uint8_t *data, size_t size);
