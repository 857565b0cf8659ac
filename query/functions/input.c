/* PostgreSQL's input form of each type. */
#include "query/functions/array.h"
#include "query/functions/numeric.h"
#include "query/functions/timestamp.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_QUOTED_BYTES = 100, MAX_REAL_BYTES = 1100 };

typedef enum Reading { READ_WELL, READ_MALFORMED, READ_OUT_OF_RANGE } Reading;

int quoted_length(Slice text) {
    return (int)utf8_valid_prefix(text.bytes,
                                  (size_t)(text.length < MAX_QUOTED_BYTES ? text.length : MAX_QUOTED_BYTES));
}

Slice without_spaces(Slice text) {
    while (text.length && slice_is_wanted(text) && ascii_is_space(text.bytes[0])) text = slice_from(text, 1);
    while (text.length && slice_is_wanted(text) && ascii_is_space(text.bytes[text.length - 1])) text.length--;
    return text;
}

static Reading read_boolean(Slice text, Value *value) {
    static const struct {
        const char *word;
        int shortest;
        bool truth;
    } words[] = {{"true", 1, true},   {"yes", 1, true}, {"on", 2, true},   {"1", 1, true},
                 {"false", 1, false}, {"no", 1, false}, {"off", 2, false}, {"0", 1, false}};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        if (text.length < words[i].shortest || (size_t)text.length > strlen(words[i].word) ||
            strncasecmp(text.bytes, words[i].word, (size_t)text.length) != 0)
            continue;
        value->integer = words[i].truth;
        return READ_WELL;
    }
    return READ_MALFORMED;
}

static Reading read_integer(Slice text, TypeKind kind, Value *value) {
    bool is_negative = text.length && text.bytes[0] == '-', overflows = false;
    if (is_negative || (text.length && text.bytes[0] == '+')) text = slice_from(text, 1);
    if (text.length == 0) return READ_MALFORMED;
    int64_t number = 0, most = kind == TYPE_SMALLINT  ? INT16_MAX
                               : kind == TYPE_INTEGER ? INT32_MAX
                                                      : INT64_MAX;
    for (int64_t i = 0; i < text.length && slice_is_wanted(text); i++) {
        int digit = hex_digit_value(text.bytes[i], 10);
        if (digit < 0) return READ_MALFORMED;
        overflows |= __builtin_mul_overflow(number, 10, &number) ||
                     __builtin_add_overflow(number, is_negative ? -digit : digit, &number);
    }
    value->integer = number;
    return overflows || number > most || number < -most - 1 ? READ_OUT_OF_RANGE : READ_WELL;
}

static Reading read_real(Slice text, TypeKind kind, Value *value) {
    char digits[MAX_REAL_BYTES + 1], *end;
    if (text.length == 0 || text.length > MAX_REAL_BYTES) return READ_MALFORMED;
    *(char *)mempcpy(digits, text.bytes, (size_t)text.length) = '\0';
    errno = 0;
    double real = kind == TYPE_REAL ? strtof(digits, &end) : strtod(digits, &end);
    if (end != digits + text.length) return READ_MALFORMED;
    value->real = isnan(real) ? NAN : real;
    return errno == ERANGE && (real == 0 || isinf(real)) ? READ_OUT_OF_RANGE : READ_WELL;
}

static bool read_label(Slice text, const EnumType *type, Value *value, Error *error) {
    for (int i = 0; i < type->label_count; i++)
        if (text_length(type->labels[i]) == text.length &&
            memcmp(text_bytes(type->labels[i]), text.bytes, (size_t)text.length) == 0)
            return give_integer(value, i);
    return error_set(error, STATE_INVALID_TEXT_REPRESENTATION, "invalid input value for enum %s: \"%.*s\"",
                     type->name, quoted_length(text), text.bytes);
}

static bool read_bytes(Slice text, Arena *arena, Value *value, Error *error) {
    Text *bytes = text_unfilled(arena, (size_t)text.length);
    if (!bytes) return error_out_of_memory(error);
    bool is_hex = text.length >= 2 && text.bytes[0] == '\\' && text.bytes[1] == 'x';
    int64_t length = is_hex ? decode_hex(slice_from(text, 2), bytes->bytes, error)
                            : decode_escapes(text, bytes->bytes, error);
    bytes->length = (int32_t)length;
    if (length >= 0) memset(bytes->bytes + length, 0, TEXT_TAIL);
    value->text = bytes;
    return length >= 0;
}

bool value_parse(const char *bytes, size_t length, Type type, Arena *arena, Value *value, Error *error) {
    return slice_parse((Slice){bytes, (int64_t)length}, type, arena, value, error);
}

bool slice_parse(Slice text, Type type, Arena *arena, Value *value, Error *error) {
    const char *bytes = text.bytes;
    Reading reading;
    *value = (Value){0};
    switch (type.kind) {
    case TYPE_TEXT:
        return slice_check_utf8(text, error) &&
               ((value->text = text_new(arena, bytes, (size_t)text.length)) || error_out_of_memory(error));
    case TYPE_BYTEA: return read_bytes(text, arena, value, error);
    case TYPE_NUMERIC: return numeric_parse(text, arena, value, error);
    case TYPE_TIMESTAMPTZ: return timestamp_parse(text, value, error);
    case TYPE_ARRAY: return array_parse(text, type_element(type), arena, value, error);
    case TYPE_ENUM: return read_label(text, type.labels, value, error);
    case TYPE_BOOLEAN: reading = read_boolean(without_spaces(text), value); break;
    case TYPE_REAL:
    case TYPE_DOUBLE: reading = read_real(without_spaces(text), type.kind, value); break;
    default: reading = read_integer(without_spaces(text), type.kind, value);
    }
    if (reading == READ_MALFORMED)
        return error_set(error, STATE_INVALID_TEXT_REPRESENTATION,
                         "invalid input syntax for type %s: \"%.*s\"", type_name(type), quoted_length(text),
                         bytes);
    if (reading == READ_OUT_OF_RANGE)
        return error_set(error, STATE_NUMERIC_VALUE_OUT_OF_RANGE,
                         "value \"%.*s\" is out of range for type %s", quoted_length(text), bytes,
                         type_name(type));
    return true;
}
