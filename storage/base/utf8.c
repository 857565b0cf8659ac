#include "storage/base/utf8.h"

static int encoded_size(uint32_t code) {
    if (code == 0 || (code >= 0xD800 && code <= 0xDFFF) || code > 0x10FFFF) return 0;
    return code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
}

int utf8_decode(const char *bytes, size_t length, uint32_t *code) {
    if (length == 0) return 0;
    uint8_t lead = (uint8_t)bytes[0];
    *code = lead;
    if (lead < 0x80) return lead != 0;
    int size = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    if (lead < 0xC0 || lead >= 0xF8 || (size_t)size > length) return 0;
    *code = lead & (0x7Fu >> size);
    for (int i = 1; i < size; i++) {
        if (!utf8_is_continuation(bytes[i])) return 0;
        *code = *code << 6 | (uint32_t)(bytes[i] & 0x3F);
    }
    return encoded_size(*code) == size ? size : 0;
}

int utf8_encode(uint32_t code, char bytes[UTF8_MAX_BYTES]) {
    int size = encoded_size(code);
    for (int i = size - 1; i > 0; i--, code >>= 6) bytes[i] = (char)(0x80 | (code & 0x3F));
    bytes[0] = (char)(size > 1 ? 0xFF00u >> size | code : code);
    return size;
}

size_t utf8_valid_prefix(const char *bytes, size_t length) {
    size_t at = 0;
    while (at < length) {
        uint32_t code;
        int size =
            (int8_t)bytes[at] > 0 ? 1 : utf8_decode(bytes + at, length - at, &code); /* most is ASCII */
        if (!size) break;
        at += (size_t)size;
    }
    return at;
}
