/* Text that grows. A zeroed Chars is empty; whoever holds one calls chars_fini. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Chars {
    char *bytes; /* NUL-terminated, or NULL until something is added */
    size_t length, capacity;
} Chars;

/* Replaces `removed` bytes at `at` with `added` others. When memory fails, nothing changes. */
bool chars_splice(Chars *chars, size_t at, size_t removed, const char *bytes, size_t added);
bool chars_append(Chars *chars, const char *bytes, size_t length);
bool chars_set(Chars *chars, const char *text);
void chars_remove(Chars *chars, size_t at, size_t length);
void chars_clear(Chars *chars);
void chars_fini(Chars *chars);

/* Replaces the contents with what file_read_text gives. On failure nothing changes, and errno says why. */
bool chars_read_file(Chars *chars, const char *path, size_t limit);

static inline const char *chars_text(const Chars *chars) { return chars->bytes ? chars->bytes : ""; }

/* The cells of a terminal that a printable character takes: 0, 1 or 2. */
int character_width(uint32_t character);
