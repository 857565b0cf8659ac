#include "query/functions/family.h"

#include <string.h>

char *give_blank(const FunctionCall *call, Value *result, int64_t length) {
    if (length > FUNCTION_MAX_RESULT_BYTES) {
        error_set(call->error, STATE_PROGRAM_LIMIT_EXCEEDED,
                  "requested length too large (the limit is %d MB)", FUNCTION_MAX_RESULT_BYTES >> 20);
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
    for (int i = 0; out && i < count; i++) out = slice_copy(out, parts[i]);
    return out != NULL;
}

bool give_slice(const FunctionCall *call, Value *result, Slice slice) {
    char *out = give_blank(call, result, slice.length);
    return out && slice_copy(out, slice);
}

static int64_t piece_length(Slice slice, int64_t at, int64_t most) {
    return slice.length - at < most ? slice.length - at : most;
}

char *slice_copy(char *out, Slice slice) {
    if (slice.length <= FUNCTION_BYTES_A_POLL) return mempcpy(out, slice.bytes, (size_t)slice.length);
    for (int64_t at = 0; at < slice.length && slice_is_wanted(slice); at += FUNCTION_BYTES_A_POLL)
        memcpy(out + at, slice.bytes + at, (size_t)piece_length(slice, at, FUNCTION_BYTES_A_POLL));
    return out + slice.length;
}

int64_t slice_characters(Slice slice) {
    int64_t count = 0;
    for (int64_t at = 0; at < slice.length && slice_is_wanted(slice); at += FUNCTION_BYTES_A_POLL)
        count +=
            (int64_t)utf8_count(slice.bytes + at, (size_t)piece_length(slice, at, FUNCTION_BYTES_A_POLL));
    return count;
}

int64_t slice_offset(Slice slice, int64_t count) {
    int64_t offset = 0;
    for (; count > 0 && offset < slice.length && slice_is_wanted(slice); count--) do
            offset++;
        while (offset < slice.length && utf8_is_continuation(slice.bytes[offset]));
    return offset;
}

int64_t slice_find(Slice slice, Slice needle) {
    int64_t stride = FUNCTION_BYTES_A_POLL + needle.length;
    for (int64_t at = 0; at <= slice.length && slice_is_wanted(slice); at += stride) {
        const char *found = memmem(slice.bytes + at, (size_t)piece_length(slice, at, stride + needle.length),
                                   needle.bytes, (size_t)needle.length);
        if (found) return found - slice.bytes;
    }
    return -1;
}

uint32_t slice_take(Slice *slice) {
    uint32_t code = (uint8_t)slice->bytes[0], wide;
    int size = code < 0x80 ? 0 : utf8_decode(slice->bytes, (size_t)slice->length, &wide);
    *slice = slice_from(*slice, size ? size : 1);
    return size ? wide : code;
}

bool slice_check_utf8(Slice slice, Error *error) {
    int64_t valid = 0;
    for (int64_t more = 1; more && valid < slice.length && slice_is_wanted(slice); valid += more)
        more = (int64_t)utf8_valid_prefix(slice.bytes + valid,
                                          (size_t)piece_length(slice, valid, FUNCTION_BYTES_A_POLL));
    return valid == slice.length ||
           error_set(error, STATE_CHARACTER_NOT_IN_REPERTOIRE,
                     "invalid byte sequence for encoding \"UTF8\": 0x%02x", (uint8_t)slice.bytes[valid]);
}
