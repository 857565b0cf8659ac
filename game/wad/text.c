#include "game/wad/text.h"

#include "storage/base/utf8.h"

#include <stdlib.h>
#include <string.h>

enum { NO_BREAK_SPACE = 0xA0 };

char *normal_text(Bytes bytes) {
    char *text = malloc(2 * bytes.size + UTF8_MAX_BYTES), *end = text;
    if (!text) return NULL;
    for (size_t i = bytes_start_with(bytes, "\xEF\xBB\xBF") ? 3 : 0;
         i < bytes.size && bytes.data[i] != 0x1A;) {
        const uint8_t *at = bytes.data + i;
        uint32_t code;
        size_t length = (size_t)utf8_decode((const char *)at, bytes.size - i, &code);
        if (length && code == NO_BREAK_SPACE) {
            *end++ = ' ';
        } else if (length == 0) {
            end += utf8_encode(*at, end); /* a byte of Latin-1, or nothing for a NUL */
        } else if (*at == '\r') {
            if (i + 1 == bytes.size || at[1] != '\n') *end++ = '\n';
        } else {
            end = mempcpy(end, at, length);
        }
        i += length ? length : 1;
    }
    *end = '\0';
    return text;
}
