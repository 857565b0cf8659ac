#include "client/utf8.h"

#include <stdbool.h>
#include <string.h>
#include <wchar.h>

static bool is_continuation(char byte) { return (byte & 0xC0) == 0x80; }

uint32_t utf8_next(const char **text) {
    uint32_t character = (unsigned char)*(*text)++;
    if (character < 0x80) return character;
    if (character < 0xC2 || character > 0xF4) return UTF8_REPLACEMENT;
    int following = character < 0xE0 ? 1 : character < 0xF0 ? 2 : 3;
    character &= 0x3F >> following;
    for (; following; following--) {
        if (!is_continuation(**text)) return UTF8_REPLACEMENT;
        character = character << 6 | (*(*text)++ & 0x3F);
    }
    return character;
}

size_t utf8_previous(const char *text, size_t at) {
    for (at--; at > 0 && is_continuation(text[at]);) at--;
    return at;
}

int utf8_width(uint32_t character) {
    int width = character < 0x80 ? 1 : wcwidth((wchar_t)character);
    return width < 0 ? 1 : width;
}

size_t utf8_mark_length(const char *text) { return strncmp(text, "\xEF\xBB\xBF", 3) ? 0 : 3; }
