/* Functions of TEXT, and those that BYTEA shares with it. Case is ASCII's, as under the "C" collation. */
#include "grammar/parse.h"
#include "query/functions/family.h"

#include <string.h>

/* TEXT is counted in characters, and BYTEA in bytes. */
static int64_t count_units(const FunctionCall *call, Slice slice) {
    return call->types[0].kind == TYPE_BYTEA ? slice.length : slice_characters(slice);
}

/* The units from `start` up to `end`, counted from 0, as far as there are any. */
static Slice cut(const FunctionCall *call, Slice slice, int64_t start, int64_t end) {
    if (start < 0) start = 0;
    if (end <= start || start >= slice.length) return (Slice){"", 0};
    if (end > slice.length) end = slice.length;
    if (call->types[0].kind == TYPE_BYTEA) return (Slice){slice.bytes + start, end - start, call->interrupt};
    slice = slice_from(slice, slice_offset(slice, start));
    return (Slice){slice.bytes, slice_offset(slice, end - start), call->interrupt};
}

static bool call_length(const FunctionCall *call, Value *result) {
    return give_integer(result, count_units(call, call_slice(call, 0)));
}
static bool call_octet_length(const FunctionCall *call, Value *result) {
    return give_integer(result, call_slice(call, 0).length);
}

static bool call_bit_length(const FunctionCall *call, Value *result) {
    int64_t bits = 8 * call_slice(call, 0).length;
    return bits > INT32_MAX ? error_set(call->error, STATE_NUMERIC_VALUE_OUT_OF_RANGE, "integer out of range")
                            : give_integer(result, bits);
}

static bool call_concatenate(const FunctionCall *call, Value *result) {
    return give_joined(call, result, (Slice[]){call_slice(call, 0), call_slice(call, 1)}, 2);
}

static bool give_recased(const FunctionCall *call, Value *result, char (*first)(char), char (*rest)(char)) {
    Slice text = call_slice(call, 0);
    char *out = give_blank(call, result, text.length);
    bool is_in_word = false;
    for (int64_t i = 0; out && i < text.length && slice_is_wanted(text); i++) {
        out[i] = (is_in_word ? rest : first)(text.bytes[i]);
        is_in_word = ascii_is_letter(out[i]) || ascii_is_digit(out[i]);
    }
    return out != NULL;
}

static bool call_lower(const FunctionCall *call, Value *result) {
    return give_recased(call, result, ascii_lower, ascii_lower);
}
static bool call_upper(const FunctionCall *call, Value *result) {
    return give_recased(call, result, ascii_upper, ascii_upper);
}
static bool call_initcap(const FunctionCall *call, Value *result) {
    return give_recased(call, result, ascii_upper, ascii_lower);
}

static bool fail_negative_length(const FunctionCall *call) {
    return error_set(call->error, STATE_SUBSTRING_ERROR, "negative substring length not allowed");
}

static bool call_substring_from(const FunctionCall *call, Value *result) {
    return give_slice(call, result, cut(call, call_slice(call, 0), call_integer(call, 1) - 1, INT64_MAX));
}

static bool call_substring(const FunctionCall *call, Value *result) {
    int64_t start = call_integer(call, 1) - 1, count = call_integer(call, 2);
    return count < 0 ? fail_negative_length(call)
                     : give_slice(call, result, cut(call, call_slice(call, 0), start, start + count));
}

static bool call_left(const FunctionCall *call, Value *result) {
    Slice text = call_slice(call, 0);
    int64_t count = call_integer(call, 1);
    return give_slice(call, result, cut(call, text, 0, count < 0 ? slice_characters(text) + count : count));
}

static bool call_right(const FunctionCall *call, Value *result) {
    Slice text = call_slice(call, 0);
    int64_t count = call_integer(call, 1);
    return give_slice(call, result,
                      cut(call, text, count < 0 ? -count : slice_characters(text) - count, INT64_MAX));
}

static bool give_overlaid(const FunctionCall *call, Value *result, int64_t count) {
    Slice text = call_slice(call, 0);
    int64_t start = call_integer(call, 2) - 1;
    if (start < 0) return fail_negative_length(call);
    Slice parts[] = {cut(call, text, 0, start), call_slice(call, 1),
                     cut(call, text, start + count, INT64_MAX)};
    return give_joined(call, result, parts, 3);
}

static bool call_overlay(const FunctionCall *call, Value *result) {
    return give_overlaid(call, result, count_units(call, call_slice(call, 1)));
}
static bool call_overlay_for(const FunctionCall *call, Value *result) {
    return give_overlaid(call, result, call_integer(call, 3));
}

static bool call_strpos(const FunctionCall *call, Value *result) {
    Slice text = call_slice(call, 0);
    int64_t offset = slice_find(text, call_slice(call, 1));
    return give_integer(result,
                        offset < 0 ? 0 : count_units(call, (Slice){text.bytes, offset, call->interrupt}) + 1);
}

static bool call_starts_with(const FunctionCall *call, Value *result) {
    Slice text = call_slice(call, 0), prefix = call_slice(call, 1);
    return give_integer(result, prefix.length <= text.length &&
                                    memcmp(text.bytes, prefix.bytes, (size_t)prefix.length) == 0);
}

static int64_t count_matches(Slice text, Slice needle) {
    int64_t count = 0;
    for (int64_t at; needle.length && (at = slice_find(text, needle)) >= 0; count++)
        text = slice_from(text, at + needle.length);
    return count;
}

static bool give_replaced(const FunctionCall *call, Value *result, Slice text, Slice from, Slice to) {
    int64_t count = count_matches(text, from);
    char *out = give_blank(call, result, text.length + count * (to.length - from.length));
    if (!out) return false;
    for (; count > 0; count--) {
        int64_t at = slice_find(text, from);
        if (at < 0) return true;
        out = slice_copy(slice_copy(out, (Slice){text.bytes, at, call->interrupt}), to);
        text = slice_from(text, at + from.length);
    }
    slice_copy(out, text);
    return true;
}

static bool call_replace(const FunctionCall *call, Value *result) {
    return give_replaced(call, result, call_slice(call, 0), call_slice(call, 1), call_slice(call, 2));
}

static bool call_split_part(const FunctionCall *call, Value *result) {
    Slice text = call_slice(call, 0), separator = call_slice(call, 1);
    int64_t field = call_integer(call, 2), fields = count_matches(text, separator) + 1;
    if (field == 0)
        return error_set(call->error, STATE_INVALID_PARAMETER_VALUE, "field position must not be zero");
    if (field < 0) field += fields + 1;
    if (field < 1 || field > fields) return give_slice(call, result, (Slice){"", 0});
    for (int64_t i = 1; i < field && slice_is_wanted(text); i++)
        text = slice_from(text, slice_find(text, separator) + separator.length);
    if (field < fields) text.length = slice_find(text, separator);
    return slice_is_wanted(text) && give_slice(call, result, text);
}

/* Each character of the first argument is looked for in the second. */
static bool check_search_size(const FunctionCall *call) {
    enum { BYTES_PER_STEP = 16 };
    return call_slice(call, 0).length * call_slice(call, 1).length / BYTES_PER_STEP <=
               FUNCTION_MAX_MATCH_STEPS ||
           error_set(call->error, STATE_PROGRAM_LIMIT_EXCEEDED,
                     "the set of characters is too long for a text of this length");
}

static Slice last_unit(const FunctionCall *call, Slice slice) {
    int64_t start = slice.length - 1;
    while (call->types[0].kind == TYPE_TEXT && start > 0 && utf8_is_continuation(slice.bytes[start])) start--;
    return slice_from(slice, start);
}

static bool give_trimmed(const FunctionCall *call, Value *result, Slice set, bool at_start, bool at_end) {
    Slice text = call_slice(call, 0), unit;
    while (at_start && text.length && slice_is_wanted(text) &&
           slice_find(set, unit = cut(call, text, 0, 1)) >= 0)
        text = slice_from(text, unit.length);
    while (at_end && text.length && slice_is_wanted(text) &&
           slice_find(set, unit = last_unit(call, text)) >= 0)
        text.length -= unit.length;
    return give_slice(call, result, text);
}

#define TRIM(name, at_start, at_end)                                                                         \
    static bool call_##name(const FunctionCall *call, Value *result) {                                       \
        return give_trimmed(call, result, (Slice){" ", 1}, at_start, at_end);                                \
    }                                                                                                        \
    static bool call_##name##_of(const FunctionCall *call, Value *result) {                                  \
        return check_search_size(call) && give_trimmed(call, result, call_slice(call, 1), at_start, at_end); \
    }

// clang-format off
TRIM(btrim, true, true)
TRIM(ltrim, true, false)
TRIM(rtrim, false, true)
// clang-format on

/* A short pattern is doubled first, so that most copies are long. */
static void fill(char *out, int64_t length, Slice pattern, const atomic_int *interrupt) {
    pattern.interrupt = interrupt;
    for (int64_t at = 0; at < length && slice_is_wanted(pattern);) {
        if (pattern.length > length - at) pattern.length = length - at;
        slice_copy(out + at, pattern);
        at += pattern.length;
        if (at < FUNCTION_BYTES_A_POLL) pattern = (Slice){out, at, interrupt};
    }
}

static bool give_padded(const FunctionCall *call, Value *result, Slice filler, bool at_start) {
    Slice text = cut(call, call_slice(call, 0), 0, call_integer(call, 1));
    int64_t missing = call_integer(call, 1) - slice_characters(text), period = slice_characters(filler);
    if (missing <= 0 || period == 0) return give_slice(call, result, text);
    int64_t padding = missing / period * filler.length + slice_offset(filler, missing % period);
    char *out = give_blank(call, result, text.length + padding);
    if (!out) return false;
    slice_copy(at_start ? out + padding : out, text);
    fill(at_start ? out : out + text.length, padding, filler, call->interrupt);
    return true;
}

static bool call_lpad(const FunctionCall *call, Value *result) {
    return give_padded(call, result, (Slice){" ", 1}, true);
}
static bool call_rpad(const FunctionCall *call, Value *result) {
    return give_padded(call, result, (Slice){" ", 1}, false);
}
static bool call_lpad_with(const FunctionCall *call, Value *result) {
    return give_padded(call, result, call_slice(call, 2), true);
}
static bool call_rpad_with(const FunctionCall *call, Value *result) {
    return give_padded(call, result, call_slice(call, 2), false);
}

static bool call_repeat(const FunctionCall *call, Value *result) {
    Slice text = call_slice(call, 0);
    int64_t length = call_integer(call, 1) > 0 ? text.length * call_integer(call, 1) : 0;
    char *out = give_blank(call, result, length);
    if (out) fill(out, length, text, call->interrupt);
    return out != NULL;
}

static bool call_reverse(const FunctionCall *call, Value *result) {
    Slice text = call_slice(call, 0);
    char *out = give_blank(call, result, text.length);
    for (Slice unit; out && text.length && slice_is_wanted(text); text.length -= unit.length) {
        unit = last_unit(call, text);
        out = mempcpy(out, unit.bytes, (size_t)unit.length);
    }
    return out != NULL;
}

/* Returns the length of the translation, and writes it if there is an `out`. */
static int64_t translate(const FunctionCall *call, char *out) {
    Slice text = call_slice(call, 0), from = call_slice(call, 1), to = call_slice(call, 2);
    int64_t length = 0;
    while (text.length && slice_is_wanted(text)) {
        Slice unit = cut(call, text, 0, 1);
        text = slice_from(text, unit.length);
        int64_t at = slice_find(from, unit);
        if (at >= 0) {
            int64_t number = slice_characters((Slice){from.bytes, at, call->interrupt});
            unit = cut(call, to, number, number + 1);
        }
        if (!slice_is_wanted(text)) break;
        if (out) memcpy(out + length, unit.bytes, (size_t)unit.length);
        length += unit.length;
    }
    return length;
}

static bool call_translate(const FunctionCall *call, Value *result) {
    char *out = check_search_size(call) ? give_blank(call, result, translate(call, NULL)) : NULL;
    if (out) translate(call, out);
    return out != NULL;
}

static bool call_ascii(const FunctionCall *call, Value *result) {
    Slice text = call_slice(call, 0);
    return give_integer(result, text.length ? slice_take(&text) : 0);
}

static bool call_chr(const FunctionCall *call, Value *result) {
    char bytes[UTF8_MAX_BYTES];
    int size = utf8_encode((uint32_t)call_integer(call, 0), bytes);
    if (size == 0)
        return error_set(call->error, STATE_PROGRAM_LIMIT_EXCEEDED, "text cannot hold the character %d",
                         (int)call_integer(call, 0));
    return give_slice(call, result, (Slice){bytes, size});
}

static Slice result_slice(const FunctionCall *call, const Value *result) {
    return (Slice){result->text->bytes, result->text->length, call->interrupt};
}

static bool give_quoted(const FunctionCall *call, Value *result, const char *prefix, Slice text,
                        const char twice[2]) {
    Slice quote = {twice, 1};
    return give_replaced(call, result, text, quote, (Slice){twice, 2}) &&
           give_joined(call, result,
                       (Slice[]){{prefix, (int64_t)strlen(prefix)}, quote, result_slice(call, result), quote},
                       4);
}

static bool call_quote_literal(const FunctionCall *call, Value *result) {
    Slice text = call_slice(call, 0), backslash = {"\\", 1};
    if (slice_find(text, backslash) < 0) return give_quoted(call, result, "", text, "''");
    return give_replaced(call, result, text, backslash, (Slice){"\\\\", 2}) &&
           give_quoted(call, result, "E", result_slice(call, result), "''");
}

static bool call_quote_ident(const FunctionCall *call, Value *result) {
    Slice name = call_slice(call, 0);
    int64_t plain = 0;
    for (; plain < name.length && slice_is_wanted(name); plain++) {
        char c = name.bytes[plain];
        if (!((c >= 'a' && c <= 'z') || c == '_' || (plain && ascii_is_digit(c)))) break;
    }
    bool is_bare = plain && plain == name.length && !parse_is_reserved(name.bytes, (size_t)plain);
    return is_bare ? give_slice(call, result, name) : give_quoted(call, result, "", name, "\"\"");
}

#define OF_TEXT(name, result, call)                                                                          \
    { name, 1, {TYPE_TEXT}, result, call }
#define SHARED(type)                                                                                         \
    {"length", 1, {type}, TYPE_INTEGER, call_length},                                                        \
        {"octet_length", 1, {type}, TYPE_INTEGER, call_octet_length},                                        \
        {"bit_length", 1, {type}, TYPE_INTEGER, call_bit_length},                                            \
        {"||", 2, {type, type}, type, call_concatenate},                                                     \
        {"substring", 2, {type, TYPE_INTEGER}, type, call_substring_from},                                   \
        {"substring", 3, {type, TYPE_INTEGER, TYPE_INTEGER}, type, call_substring},                          \
        {"substr", 2, {type, TYPE_INTEGER}, type, call_substring_from},                                      \
        {"substr", 3, {type, TYPE_INTEGER, TYPE_INTEGER}, type, call_substring},                             \
        {"overlay", 3, {type, type, TYPE_INTEGER}, type, call_overlay},                                      \
        {"overlay", 4, {type, type, TYPE_INTEGER, TYPE_INTEGER}, type, call_overlay_for},                    \
        {"strpos", 2, {type, type}, TYPE_INTEGER, call_strpos},                                              \
        {"btrim", 2, {type, type}, type, call_btrim_of}, {"ltrim", 2, {type, type}, type, call_ltrim_of}, {  \
        "rtrim", 2, {type, type}, type, call_rtrim_of                                                        \
    }

static const Function functions[] = {
    SHARED(TYPE_TEXT),
    SHARED(TYPE_BYTEA),
    OF_TEXT("char_length", TYPE_INTEGER, call_length),
    OF_TEXT("character_length", TYPE_INTEGER, call_length),
    OF_TEXT("lower", TYPE_TEXT, call_lower),
    OF_TEXT("upper", TYPE_TEXT, call_upper),
    OF_TEXT("initcap", TYPE_TEXT, call_initcap),
    OF_TEXT("btrim", TYPE_TEXT, call_btrim),
    OF_TEXT("ltrim", TYPE_TEXT, call_ltrim),
    OF_TEXT("rtrim", TYPE_TEXT, call_rtrim),
    OF_TEXT("reverse", TYPE_TEXT, call_reverse),
    OF_TEXT("ascii", TYPE_INTEGER, call_ascii),
    OF_TEXT("quote_literal", TYPE_TEXT, call_quote_literal),
    OF_TEXT("quote_ident", TYPE_TEXT, call_quote_ident),
    {"chr", 1, {TYPE_INTEGER}, TYPE_TEXT, call_chr},
    {"left", 2, {TYPE_TEXT, TYPE_INTEGER}, TYPE_TEXT, call_left},
    {"right", 2, {TYPE_TEXT, TYPE_INTEGER}, TYPE_TEXT, call_right},
    {"repeat", 2, {TYPE_TEXT, TYPE_INTEGER}, TYPE_TEXT, call_repeat},
    {"lpad", 2, {TYPE_TEXT, TYPE_INTEGER}, TYPE_TEXT, call_lpad},
    {"lpad", 3, {TYPE_TEXT, TYPE_INTEGER, TYPE_TEXT}, TYPE_TEXT, call_lpad_with},
    {"rpad", 2, {TYPE_TEXT, TYPE_INTEGER}, TYPE_TEXT, call_rpad},
    {"rpad", 3, {TYPE_TEXT, TYPE_INTEGER, TYPE_TEXT}, TYPE_TEXT, call_rpad_with},
    {"starts_with", 2, {TYPE_TEXT, TYPE_TEXT}, TYPE_BOOLEAN, call_starts_with},
    {"replace", 3, {TYPE_TEXT, TYPE_TEXT, TYPE_TEXT}, TYPE_TEXT, call_replace},
    {"translate", 3, {TYPE_TEXT, TYPE_TEXT, TYPE_TEXT}, TYPE_TEXT, call_translate},
    {"split_part", 3, {TYPE_TEXT, TYPE_TEXT, TYPE_INTEGER}, TYPE_TEXT, call_split_part},
};

const Family text_family = FAMILY(functions);
