/* The MD5 digest of RFC 1321: a checksum for SQL's md5(), and no protection against forgery. */
#pragma once

#include "query/interrupt.h"
#include <stddef.h>
#include <stdint.h>

enum { MD5_SIZE = 16 };

/* The digest is rubbish if `interrupt` is set meanwhile. */
void md5_digest_until(const void *bytes, size_t length, uint8_t digest[MD5_SIZE],
                      const atomic_int *interrupt);

static inline void md5_digest(const void *bytes, size_t length, uint8_t digest[MD5_SIZE]) {
    md5_digest_until(bytes, length, digest, NULL);
}
