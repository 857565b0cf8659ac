#include "query/functions/family.h"

#include <string.h>

char *give_blank(const FunctionCall *call, Value *result, int64_t length) {
    if (length > FUNCTION_MAX_RESULT_BYTES) {
        error_set(call->error, "54000", "requested length too large (the limit is %d MB)",
                  FUNCTION_MAX_RESULT_BYTES >> 20);
        return NULL;
    }
    Text *text = text_unfilled(call->arena, (size_t)length);
    if (!text) error_out_of_memory(call->error);
    *result = (Value){.text = text};
    return text ? text->bytes : NULL;
}

bool give_joined(const FunctionCall *call, Value *result, const Slice *parts, int count) {
    int64_t length = 0;
    for (int i = 0; i < count; i++) length += parts[i].length;
    char *out = give_blank(call, result, length);
    for (int i = 0; out && i < count; i++) out = mempcpy(out, parts[i].bytes, (size_t)parts[i].length);
    return out != NULL;
}

bool give_slice(const FunctionCall *call, Value *result, Slice slice) {
    return give_joined(call, result, &slice, 1);
}

int64_t slice_characters(Slice slice) {
    int64_t count = 0;
    for (int64_t i = 0; i < slice.length; i++) count += !utf8_is_continuation(slice.bytes[i]);
    return count;
}

int64_t slice_offset(Slice slice, int64_t count) {
    int64_t offset = 0;
    for (; count > 0 && offset < slice.length; count--) do
            offset++;
        while (offset < slice.length && utf8_is_continuation(slice.bytes[offset]));
    return offset;
}

int64_t slice_find(Slice slice, Slice needle) {
    const char *found = memmem(slice.bytes, (size_t)slice.length, needle.bytes, (size_t)needle.length);
    return found ? found - slice.bytes : -1;
}

uint32_t slice_take(Slice *slice) {
    uint32_t code = (uint8_t)slice->bytes[0], wide;
    int size = code < 0x80 ? 0 : utf8_decode(slice->bytes, (size_t)slice->length, &wide);
    *slice = slice_from(*slice, size ? size : 1);
    return size ? wide : code;
}

bool slice_check_utf8(Slice slice, Error *error) {
    size_t valid = utf8_valid_prefix(slice.bytes, (size_t)slice.length);
    return valid == (size_t)slice.length ||
           error_set(error, "22021", "invalid byte sequence for encoding \"UTF8\": 0x%02x",
                     (uint8_t)slice.bytes[valid]);
}
