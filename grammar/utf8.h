/* UTF-8, the only encoding of SQL text and of TEXT values, and the ASCII classes that ignore the locale. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { UTF8_MAX_BYTES = 4 };

static inline bool ascii_is_digit(char c) { return c >= '0' && c <= '9'; }
static inline bool ascii_is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
static inline char ascii_lower(char c) { return c >= 'A' && c <= 'Z' ? (char)(c - 'A' + 'a') : c; }
static inline char ascii_upper(char c) { return c >= 'a' && c <= 'z' ? (char)(c - 'a' + 'A') : c; }
static inline bool ascii_is_letter(char c) { return ascii_lower(c) != ascii_upper(c); }
static inline bool utf8_is_continuation(char c) { return (c & 0xC0) == 0x80; }

/* The value of a digit in a base up to 16, or -1. */
static inline int ascii_digit(char c, int base) {
    int value = ascii_is_digit(c) ? c - '0' : ascii_is_letter(c) ? ascii_lower(c) - 'a' + 10 : base;
    return value < base ? value : -1;
}

/* Reads one character and returns its size; 0 if it is malformed, cut short or NUL. */
int utf8_decode(const char *bytes, size_t length, uint32_t *code);
/* Writes one character and returns its size; 0 if `code` is NUL, a surrogate or past the end of Unicode. */
int utf8_encode(uint32_t code, char bytes[UTF8_MAX_BYTES]);
/* How many of the bytes come before the first one that text cannot hold. */
size_t utf8_valid_prefix(const char *bytes, size_t length);
