/* UTF-8, the only encoding of SQL text and of TEXT values, and the ASCII classes that ignore the locale. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum { UTF8_MAX_BYTES = 4, UTF8_REPLACEMENT = 0xFFFD };

static inline bool ascii_is_digit(char c) { return c >= '0' && c <= '9'; }
static inline bool ascii_is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
static inline char ascii_lower(char c) { return c >= 'A' && c <= 'Z' ? (char)(c - 'A' + 'a') : c; }
static inline char ascii_upper(char c) { return c >= 'a' && c <= 'z' ? (char)(c - 'a' + 'A') : c; }
static inline bool ascii_is_letter(char c) { return ascii_lower(c) != ascii_upper(c); }
static inline bool utf8_is_continuation(char c) { return (c & 0xC0) == 0x80; }

/* Reads one character and returns its size; 0 if it is malformed, cut short or NUL. */
int utf8_decode(const char *bytes, size_t length, uint32_t *code);
/* Writes one character and returns its size; 0 if `code` is NUL, a surrogate or past the end of Unicode. */
int utf8_encode(uint32_t code, char bytes[UTF8_MAX_BYTES]);
/* How many of the bytes come before the first one that text cannot hold. */
size_t utf8_valid_prefix(const char *bytes, size_t length);

/* Reads the character at `*text`, which ends with a NUL, and moves past it. A malformed one, with the
 * continuation bytes that it claims, reads as UTF8_REPLACEMENT. */
static inline uint32_t utf8_next(const char **text) {
    uint32_t code;
    int size = utf8_decode(*text, UTF8_MAX_BYTES, &code); /* which stops at the NUL */
    uint8_t lead = (uint8_t) * *text;
    *text += size ? size : 1;
    if (size || !lead) return code;
    int claimed = lead < 0xC2 || lead > 0xF4 ? 0 : lead < 0xE0 ? 1 : lead < 0xF0 ? 2 : 3;
    while (claimed-- > 0 && utf8_is_continuation(**text)) ++*text;
    return UTF8_REPLACEMENT;
}

/* Where the character that holds byte `at` begins. To cut a text there leaves its characters whole. */
static inline size_t utf8_start(const char *text, size_t at) {
    while (at > 0 && utf8_is_continuation(text[at])) at--;
    return at;
}

/* Where the character before byte `at` begins; `at` is positive. */
static inline size_t utf8_previous(const char *text, size_t at) { return utf8_start(text, at - 1); }

static inline size_t utf8_count(const char *bytes, size_t length) {
    size_t count = 0;
    for (size_t i = 0; i < length; i++) count += !utf8_is_continuation(bytes[i]);
    return count;
}

/* How many bytes the first `count` characters take; `length` if there are fewer. */
static inline size_t utf8_skip(const char *bytes, size_t length, size_t count) {
    size_t at = 0;
    while (at < length && (utf8_is_continuation(bytes[at]) || count-- > 0)) at++;
    return at;
}

/* 3 if `text` begins with a byte order mark, or else 0. */
static inline size_t utf8_mark_length(const char *text) { return strncmp(text, "\xEF\xBB\xBF", 3) ? 0 : 3; }
