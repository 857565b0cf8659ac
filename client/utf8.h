/* Stepping through UTF-8 text, and measuring it as a terminal would. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { UTF8_REPLACEMENT = 0xFFFD };

/* Reads the character at `*text` and moves past it. A stray byte reads as UTF8_REPLACEMENT. */
uint32_t utf8_next(const char **text);
/* Where the character before byte `at` begins; `at` is positive. */
size_t utf8_previous(const char *text, size_t at);
/* The cells that a printable character takes: 0, 1 or 2. */
int utf8_width(uint32_t character);
/* 3 if `text` begins with a byte order mark, or else 0. */
size_t utf8_mark_length(const char *text);
