#include "storage/types.h"

#include "storage/base/arena.h"

#include <string.h>

Text *text_unfilled(Arena *arena, size_t length) {
    Text *text = arena_alloc_raw(arena, length > INT32_MAX ? SIZE_MAX : sizeof *text + length + TEXT_TAIL);
    if (!text) return NULL;
    text->length = (int32_t)length;
    memset(text->bytes + length, 0, TEXT_TAIL);
    return text;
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
    switch (type.kind) {
    case TYPE_BOOLEAN: return "boolean";
    case TYPE_SMALLINT: return "smallint";
    case TYPE_INTEGER: return "integer";
    case TYPE_BIGINT: return "bigint";
    case TYPE_REAL: return "real";
    case TYPE_DOUBLE: return "double precision";
    case TYPE_TEXT: return "text";
    case TYPE_BYTEA: return "bytea";
    case TYPE_ENUM: break;
    }
    return type.labels ? type.labels->name : "enum";
}
