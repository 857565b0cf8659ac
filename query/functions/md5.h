/* The MD5 digest of RFC 1321: a checksum for SQL's md5(), and no protection against forgery. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { MD5_SIZE = 16 };

void md5_digest(const void *bytes, size_t length, uint8_t digest[MD5_SIZE]);
