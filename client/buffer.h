/* Text that grows. A zeroed Buffer is empty; whoever holds one calls buffer_fini. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct Buffer {
    char *bytes; /* NUL-terminated, or NULL until something is added */
    size_t length, capacity;
} Buffer;

/* Replaces `removed` bytes at `at` with `added` others. When memory fails, nothing changes. */
bool buffer_splice(Buffer *buffer, size_t at, size_t removed, const char *bytes, size_t added);
bool buffer_append(Buffer *buffer, const char *bytes, size_t length);
bool buffer_set(Buffer *buffer, const char *text);
void buffer_remove(Buffer *buffer, size_t at, size_t length);
void buffer_clear(Buffer *buffer);
void buffer_fini(Buffer *buffer);

/* Replaces the contents with a text file's, less any byte order mark. On failure errno says why: EFBIG past
 * `limit` bytes, and EILSEQ for a file that holds a NUL. */
bool buffer_read_file(Buffer *buffer, const char *path, size_t limit);

static inline const char *buffer_text(const Buffer *buffer) { return buffer->bytes ? buffer->bytes : ""; }
