#include "client/chars.h"

#include "storage/base/files.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

bool chars_splice(Chars *chars, size_t at, size_t removed, const char *bytes, size_t added) {
    assert(at <= chars->length && removed <= chars->length - at);
    size_t length = chars->length - removed + added;
    if (length >= chars->capacity) {
        size_t capacity = 2 * length + 64;
        char *grown = realloc(chars->bytes, capacity);
        if (!grown) return false;
        chars->bytes = grown;
        chars->capacity = capacity;
    }
    memmove(chars->bytes + at + added, chars->bytes + at + removed, chars->length - at - removed);
    memcpy(chars->bytes + at, bytes, added);
    chars->length = length;
    chars->bytes[length] = '\0';
    return true;
}

bool chars_append(Chars *chars, const char *bytes, size_t length) {
    return chars_splice(chars, chars->length, 0, bytes, length);
}

bool chars_set(Chars *chars, const char *text) {
    return chars_splice(chars, 0, chars->length, text, strlen(text));
}

void chars_remove(Chars *chars, size_t at, size_t length) {
    if (length) chars_splice(chars, at, length, "", 0);
}

void chars_clear(Chars *chars) { chars_remove(chars, 0, chars->length); }

void chars_fini(Chars *chars) {
    free(chars->bytes);
    *chars = (Chars){0};
}

bool chars_read_file(Chars *chars, const char *path, size_t limit) {
    char *text = file_read_text(path, limit);
    if (!text) return false;
    free(chars->bytes);
    size_t length = strlen(text);
    *chars = (Chars){text, length, length + 1};
    return true;
}

int character_width(uint32_t character) {
    int width = character < 0x80 ? 1 : wcwidth((wchar_t)character);
    return width < 0 ? 1 : width;
}
