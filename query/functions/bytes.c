/* Single bytes and bits of a BYTEA. get_byte is a kernel of its own. */
#include "query/functions/family.h"

#include <endian.h>

static bool check_index(const FunctionCall *call, int units_per_byte) {
    long long index = call_integer(call, 1), count = call_slice(call, 0).length * units_per_byte;
    return (index >= 0 && index < count) ||
           error_set(call->error, STATE_ARRAY_ELEMENT_ERROR, "index %lld out of valid range, 0..%lld", index,
                     count - 1);
}

static bool give_changed(const FunctionCall *call, Value *result, int64_t index, int64_t mask, int64_t bits) {
    if (!give_slice(call, result, call_slice(call, 0))) return false;
    char *byte = (char *)result->text->bytes + index;
    *byte = (char)((*byte & ~mask) | (bits & mask));
    return true;
}

static bool call_set_byte(const FunctionCall *call, Value *result) {
    return check_index(call, 1) &&
           give_changed(call, result, call_integer(call, 1), 0xFF, call_integer(call, 2));
}

static bool call_get_bit(const FunctionCall *call, Value *result) {
    int64_t index = call_integer(call, 1);
    return check_index(call, 8) &&
           give_integer(result, (uint8_t)call_slice(call, 0).bytes[index / 8] >> index % 8 & 1);
}

static bool call_set_bit(const FunctionCall *call, Value *result) {
    int64_t index = call_integer(call, 1), bit = call_integer(call, 2);
    if (!check_index(call, 8)) return false;
    if (bit != 0 && bit != 1)
        return error_set(call->error, STATE_INVALID_PARAMETER_VALUE, "new bit must be 0 or 1");
    return give_changed(call, result, index / 8, 1 << index % 8, -bit);
}

static bool call_bit_count(const FunctionCall *call, Value *result) {
    Slice bytes = call_slice(call, 0);
    int64_t count = 0;
    for (int64_t i = 0; i < bytes.length && slice_is_wanted(bytes); i++)
        count += __builtin_popcount((uint8_t)bytes.bytes[i]);
    return give_integer(result, count);
}

static bool call_int4send(const FunctionCall *call, Value *result) {
    uint32_t bytes = htobe32((uint32_t)call_integer(call, 0));
    return give_slice(call, result, (Slice){(const char *)&bytes, sizeof bytes});
}

static const Function functions[] = {
    {"set_byte", 3, {TYPE_BYTEA, TYPE_INTEGER, TYPE_INTEGER}, TYPE_BYTEA, call_set_byte},
    {"get_bit", 2, {TYPE_BYTEA, TYPE_BIGINT}, TYPE_INTEGER, call_get_bit},
    {"set_bit", 3, {TYPE_BYTEA, TYPE_BIGINT, TYPE_INTEGER}, TYPE_BYTEA, call_set_bit},
    {"int4send", 1, {TYPE_INTEGER}, TYPE_BYTEA, call_int4send},
    {"bit_count", 1, {TYPE_BYTEA}, TYPE_BIGINT, call_bit_count},
};

const Family bytes_family = FAMILY(functions);
