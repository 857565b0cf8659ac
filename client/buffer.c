#include "client/buffer.h"

#include "client/utf8.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool buffer_splice(Buffer *buffer, size_t at, size_t removed, const char *bytes, size_t added) {
    size_t length = buffer->length - removed + added;
    if (length >= buffer->capacity) {
        size_t capacity = 2 * length + 64;
        char *grown = realloc(buffer->bytes, capacity);
        if (!grown) return false;
        buffer->bytes = grown;
        buffer->capacity = capacity;
    }
    memmove(buffer->bytes + at + added, buffer->bytes + at + removed, buffer->length - at - removed);
    memcpy(buffer->bytes + at, bytes, added);
    buffer->length = length;
    buffer->bytes[length] = '\0';
    return true;
}

bool buffer_append(Buffer *buffer, const char *bytes, size_t length) {
    return buffer_splice(buffer, buffer->length, 0, bytes, length);
}

bool buffer_set(Buffer *buffer, const char *text) {
    return buffer_splice(buffer, 0, buffer->length, text, strlen(text));
}

void buffer_remove(Buffer *buffer, size_t at, size_t length) {
    if (length) buffer_splice(buffer, at, length, "", 0);
}

void buffer_clear(Buffer *buffer) { buffer_remove(buffer, 0, buffer->length); }

void buffer_fini(Buffer *buffer) {
    free(buffer->bytes);
    *buffer = (Buffer){0};
}

bool buffer_read_file(Buffer *buffer, const char *path, size_t limit) {
    FILE *file = fopen(path, "rb");
    if (!file) return false;
    buffer_clear(buffer);
    char block[4096];
    int cause = 0;
    for (size_t count; !cause && (count = fread(block, 1, sizeof block, file));) {
        if (memchr(block, '\0', count))
            cause = EILSEQ;
        else if (buffer->length + count > limit)
            cause = EFBIG;
        else if (!buffer_append(buffer, block, count))
            cause = ENOMEM;
    }
    if (!cause && ferror(file)) cause = errno;
    fclose(file);
    buffer_remove(buffer, 0, utf8_mark_length(buffer_text(buffer)));
    errno = cause;
    return !cause;
}
