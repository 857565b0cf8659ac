/* Bytes written as text and read back: hex, base64, escapes and UTF-8. */
#include "query/functions/family.h"
#include "query/functions/md5.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { BASE64_GROUPS_PER_LINE = 19 };
static const char base64_digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

static int64_t fail_decoding(Error *error, SqlState state, const char *message) {
    error_set(error, state, "%s", message);
    return -1;
}

int64_t decode_hex(Slice text, char *out, Error *error) {
    int64_t length = 0;
    for (int64_t i = 0; i < text.length && slice_is_wanted(text); i++) {
        if (ascii_is_space(text.bytes[i])) continue;
        int high = hex_digit_value(text.bytes[i++], 16);
        if (high >= 0 && i == text.length)
            return fail_decoding(error, STATE_INVALID_PARAMETER_VALUE,
                                 "invalid hexadecimal data: odd number of digits");
        int low = high < 0 ? -1 : hex_digit_value(text.bytes[i], 16);
        if (low < 0) return fail_decoding(error, STATE_INVALID_PARAMETER_VALUE, "invalid hexadecimal digit");
        out[length++] = (char)(high << 4 | low);
    }
    return length;
}

int64_t decode_escapes(Slice text, char *out, Error *error) {
    int64_t length = 0;
    while (text.length && slice_is_wanted(text)) {
        const char *at = text.bytes;
        int size = at[0] != '\\' ? 1 : text.length > 1 && at[1] == '\\' ? 2 : 4;
        if (size == 4 && (text.length < 4 || hex_digit_value(at[1], 4) < 0 || hex_digit_value(at[2], 8) < 0 ||
                          hex_digit_value(at[3], 8) < 0))
            return fail_decoding(error, STATE_INVALID_TEXT_REPRESENTATION,
                                 "invalid input syntax for type bytea");
        out[length++] = (char)(size < 4 ? at[0] : (at[1] - '0') << 6 | (at[2] - '0') << 3 | (at[3] - '0'));
        text = slice_from(text, size);
    }
    return length;
}

static int64_t decode_base64(Slice text, char *out, Error *error) {
    int64_t length = 0, digits = 0, padding = 0;
    uint32_t bits = 0;
    for (int64_t i = 0; i < text.length && slice_is_wanted(text); i++) {
        char c = text.bytes[i];
        if (ascii_is_space(c)) continue;
        const char *digit = c ? strchr(base64_digits, c) : NULL;
        if (c == '=' && digits % 4 >= 2)
            padding++;
        else if (!digit || padding)
            return fail_decoding(error, STATE_INVALID_PARAMETER_VALUE, "invalid symbol in base64 data");
        bits = bits << 6 | (digit ? (uint32_t)(digit - base64_digits) : 0);
        if (++digits % 4 == 0)
            for (int j = 0; j < 3 - padding; j++) out[length++] = (char)(bits >> (16 - 8 * j));
    }
    return digits % 4 ? fail_decoding(error, STATE_INVALID_PARAMETER_VALUE, "invalid base64 end sequence")
                      : length;
}

static bool give_hex(const FunctionCall *call, Value *result, Slice bytes) {
    char *out = give_blank(call, result, 2 * bytes.length);
    if (out) hex_encode(bytes.bytes, (size_t)bytes.length, out);
    return out != NULL;
}

static bool give_base64(const FunctionCall *call, Value *result, Slice bytes) {
    char *out =
        give_blank(call, result, (bytes.length + 2) / 3 * 4 + bytes.length / 3 / BASE64_GROUPS_PER_LINE);
    for (int64_t group = 0; out && 3 * group < bytes.length && slice_is_wanted(bytes); group++) {
        Slice rest = slice_from(bytes, 3 * group);
        uint32_t bits = 0;
        for (int i = 0; i < 3; i++) bits = bits << 8 | (i < rest.length ? (uint8_t)rest.bytes[i] : 0);
        for (int i = 0; i < 4; i++)
            *out++ = (char)(i <= rest.length ? base64_digits[bits >> (18 - 6 * i) & 63] : '=');
        if (rest.length >= 3 && (group + 1) % BASE64_GROUPS_PER_LINE == 0) *out++ = '\n';
    }
    return out != NULL;
}

static int escaped_size(uint8_t byte) { return byte == 0 || byte >= 0x80 ? 4 : byte == '\\' ? 2 : 1; }

static bool give_escaped(const FunctionCall *call, Value *result, Slice bytes) {
    int64_t length = 0;
    for (int64_t i = 0; i < bytes.length && slice_is_wanted(bytes); i++)
        length += escaped_size((uint8_t)bytes.bytes[i]);
    char *out = give_blank(call, result, length);
    for (int64_t i = 0; out && i < bytes.length && slice_is_wanted(bytes); i++) {
        uint8_t byte = (uint8_t)bytes.bytes[i];
        int size = escaped_size(byte);
        if (size == 4)
            sprintf(out, "\\%03o", byte);
        else
            memset(out, byte, (size_t)size);
        out += size;
    }
    return out != NULL;
}

typedef struct Encoding {
    const char *name;
    bool (*encode)(const FunctionCall *call, Value *result, Slice bytes);
    int64_t (*decode)(Slice text, char *out, Error *error);
} Encoding;

static const Encoding *find_encoding(const FunctionCall *call) {
    static const Encoding encodings[] = {{"hex", give_hex, decode_hex},
                                         {"base64", give_base64, decode_base64},
                                         {"escape", give_escaped, decode_escapes}};
    const char *name = call_slice(call, 1).bytes;
    for (size_t i = 0; i < sizeof encodings / sizeof *encodings; i++)
        if (strcasecmp(name, encodings[i].name) == 0) return &encodings[i];
    error_set(call->error, STATE_INVALID_PARAMETER_VALUE, "unrecognized encoding: \"%.40s\"", name);
    error_hint(call->error, "The encodings are hex, base64 and escape.");
    return NULL;
}

static bool call_encode(const FunctionCall *call, Value *result) {
    const Encoding *encoding = find_encoding(call);
    return encoding && encoding->encode(call, result, call_slice(call, 0));
}

static bool call_decode(const FunctionCall *call, Value *result) {
    const Encoding *encoding = find_encoding(call);
    char *out = encoding ? give_blank(call, result, call_slice(call, 0).length) : NULL;
    int64_t length = out ? encoding->decode(call_slice(call, 0), out, call->error) : -1;
    return length >= 0 && give_slice(call, result, (Slice){out, length, call->interrupt});
}

static bool call_convert(const FunctionCall *call, Value *result) {
    const char *name = call_slice(call, 1).bytes;
    if (strcasecmp(name, "UTF8") != 0 && strcasecmp(name, "UTF-8") != 0)
        return error_set(call->error, STATE_INVALID_PARAMETER_VALUE,
                         "the only encoding is \"UTF8\", not \"%.40s\"", name);
    return slice_check_utf8(call_slice(call, 0), call->error) &&
           give_slice(call, result, call_slice(call, 0));
}

static bool call_md5(const FunctionCall *call, Value *result) {
    uint8_t digest[MD5_SIZE];
    md5_digest_until(call_slice(call, 0).bytes, (size_t)call_slice(call, 0).length, digest, call->interrupt);
    return give_hex(call, result, (Slice){(const char *)digest, MD5_SIZE});
}

static bool call_to_hex(const FunctionCall *call, Value *result) {
    char digits[17];
    uint64_t bits =
        (uint64_t)call_integer(call, 0) & (call->types[0].kind == TYPE_BIGINT ? UINT64_MAX : UINT32_MAX);
    return give_slice(call, result, (Slice){digits, snprintf(digits, sizeof digits, "%" PRIx64, bits)});
}

static const Function functions[] = {
    {"encode", 2, {TYPE_BYTEA, TYPE_TEXT}, TYPE_TEXT, call_encode},
    {"decode", 2, {TYPE_TEXT, TYPE_TEXT}, TYPE_BYTEA, call_decode},
    {"convert_from", 2, {TYPE_BYTEA, TYPE_TEXT}, TYPE_TEXT, call_convert},
    {"convert_to", 2, {TYPE_TEXT, TYPE_TEXT}, TYPE_BYTEA, call_convert},
    {"md5", 1, {TYPE_TEXT}, TYPE_TEXT, call_md5},
    {"md5", 1, {TYPE_BYTEA}, TYPE_TEXT, call_md5},
    {"to_hex", 1, {TYPE_INTEGER}, TYPE_TEXT, call_to_hex},
    {"to_hex", 1, {TYPE_BIGINT}, TYPE_TEXT, call_to_hex},
};

const Family encoding_family = FAMILY(functions);
