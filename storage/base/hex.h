/* Hexadecimal digits, and those of smaller bases. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* The value of a digit of either case in a base up to 16, or -1. */
static inline int hex_digit_value(char c, int base) {
    int lower = c | ('a' ^ 'A');
    int value = c >= '0' && c <= '9' ? c - '0' : lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : base;
    return value < base ? value : -1;
}

/* Writes two digits in lower case for each byte, and no NUL. */
static inline void hex_encode(const void *bytes, size_t size, char *out) {
    for (size_t i = 0; i < 2 * size; i++)
        out[i] = "0123456789abcdef"[((const uint8_t *)bytes)[i / 2] >> (i % 2 ? 0 : 4) & 15];
}
