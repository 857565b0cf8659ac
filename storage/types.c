#include "storage/types.h"

#include "storage/base/arena.h"

#include <assert.h>
#include <string.h>

Text *text_unfilled(Arena *arena, size_t length) {
    Text *text = arena_alloc_raw(arena, length > INT32_MAX ? SIZE_MAX : sizeof *text + length + TEXT_TAIL);
    if (!text) return NULL;
    text->length = (int32_t)length;
    memset(text->bytes + length, 0, TEXT_TAIL);
    return text;
}

Text *text_annexed(Arena *arena, size_t length, const void *annex, size_t annex_size) {
    assert(annex_size <= TEXT_MAX_ANNEX && length > 0);
    Text *text = text_unfilled(arena, length + annex_size);
    if (!text) return NULL;
    text->length = (int32_t)length;
    uint8_t tail[TEXT_TAIL] = {0, (uint8_t)annex_size, (uint8_t)(annex_size >> 8),
                               (uint8_t)(annex_size >> 16)};
    memcpy(mempcpy(text->bytes + length, tail, TEXT_TAIL), annex, annex_size);
    return text;
}

Text *text_copy(Arena *arena, const Text *text) {
    Text *copy = arena_alloc_raw(arena, text_size(text));
    return copy ? memcpy(copy, text, text_size(text)) : NULL;
}

Text *text_new(Arena *arena, const char *bytes, size_t length) {
    Text *text = text_unfilled(arena, length);
    if (text && bytes) memcpy(text->bytes, bytes, length);
    if (text && !bytes) memset(text->bytes, 0, length);
    return text;
}

int text_compare(const Text *a, const Text *b) {
    if (a == b) return 0;
    int32_t a_length = text_length(a), b_length = text_length(b);
    int order = memcmp(text_bytes(a), text_bytes(b), (size_t)(a_length < b_length ? a_length : b_length));
    return order ? order : (a_length > b_length) - (a_length < b_length);
}

const char *type_name(Type type) {
#define NAMES(name)                                                                                          \
    { name, name "[]" }
    static const char *const names[TYPE_ARRAY][2] = {[TYPE_BOOLEAN] = NAMES("boolean"),
                                                     [TYPE_SMALLINT] = NAMES("smallint"),
                                                     [TYPE_INTEGER] = NAMES("integer"),
                                                     [TYPE_BIGINT] = NAMES("bigint"),
                                                     [TYPE_REAL] = NAMES("real"),
                                                     [TYPE_DOUBLE] = NAMES("double precision"),
                                                     [TYPE_TEXT] = NAMES("text"),
                                                     [TYPE_BYTEA] = NAMES("bytea"),
                                                     [TYPE_ENUM] = NAMES("enum"),
                                                     [TYPE_NUMERIC] = NAMES("numeric"),
                                                     [TYPE_TIMESTAMPTZ] = NAMES("timestamp with time zone")};
    if (type.kind == TYPE_ENUM && type.labels) return type.labels->name;
    return names[type_element(type).kind][type.kind == TYPE_ARRAY];
}
