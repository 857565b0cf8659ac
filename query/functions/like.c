/* LIKE and ILIKE. Only the last % is ever tried again, so no pattern takes exponential time. */
#include "query/functions/family.h"

#include <string.h>

#define NO_ESCAPE UINT32_MAX

static uint32_t fold(uint32_t code, bool ignores_case) {
    return ignores_case && code < 0x80 ? (uint32_t)ascii_lower((char)code) : code;
}

static bool read_escape(const FunctionCall *call, uint32_t *escape) {
    Slice text = call_slice(call, 2);
    *escape = text.length ? slice_take(&text) : NO_ESCAPE;
    if (text.length == 0) return true;
    error_set(call->error, STATE_INVALID_ESCAPE_SEQUENCE, "invalid escape string");
    error_hint(call->error, "Escape string must be empty or one character.");
    return false;
}

static bool match(const FunctionCall *call, Value *result, bool ignores_case) {
    Slice text = call_slice(call, 0), pattern = call_slice(call, 1), retry_text = {0}, retry_pattern = {0};
    uint32_t escape;
    if (!read_escape(call, &escape)) return false;
    for (int64_t steps = 0; steps < FUNCTION_MAX_MATCH_STEPS && slice_is_wanted(text); steps++) {
        if (pattern.length) {
            uint32_t wanted = slice_take(&pattern);
            bool is_escaped = wanted == escape;
            if (wanted == '%' && !is_escaped) {
                if (pattern.length == 0) return give_integer(result, true);
                retry_text = text, retry_pattern = pattern;
                continue;
            }
            if (text.length == 0) return give_integer(result, false);
            if (is_escaped && pattern.length == 0)
                return error_set(call->error, STATE_INVALID_ESCAPE_SEQUENCE,
                                 "LIKE pattern must not end with escape character");
            if (is_escaped) wanted = slice_take(&pattern);
            uint32_t found = slice_take(&text);
            if ((wanted == '_' && !is_escaped) || fold(found, ignores_case) == fold(wanted, ignores_case))
                continue;
        } else if (text.length == 0) {
            return give_integer(result, true);
        }
        if (retry_text.length == 0) return give_integer(result, false);
        slice_take(&retry_text);
        text = retry_text, pattern = retry_pattern;
    }
    return error_set(call->error, STATE_PROGRAM_LIMIT_EXCEEDED,
                     "LIKE pattern is too long for a text of this length");
}

/* For a pattern whose only special character is %. The first and last pieces are tied to the ends of the
 * text, and each of the others is best taken where it first occurs. */
static bool match_pieces(Slice text, Slice pattern) {
    for (bool is_first = true;; is_first = false) {
        const char *end = memchr(pattern.bytes, '%', (size_t)pattern.length);
        Slice piece = {pattern.bytes, end ? end - pattern.bytes : pattern.length, pattern.interrupt};
        if (piece.length > text.length) return false;
        int64_t at = is_first ? 0 : end ? slice_find(text, piece) : text.length - piece.length;
        if (at < 0 || memcmp(text.bytes + at, piece.bytes, (size_t)piece.length) != 0) return false;
        text = slice_from(text, at + piece.length);
        if (!end) return text.length == 0;
        pattern = slice_from(pattern, piece.length + 1);
    }
}

static bool call_like(const FunctionCall *call, Value *result) {
    enum { LONGEST_PLAIN = 256 };
    Slice pattern = call_slice(call, 1), escape = call_slice(call, 2);
    bool is_plain = escape.length == 1 && pattern.length <= LONGEST_PLAIN &&
                    !memchr(pattern.bytes, '_', (size_t)pattern.length) &&
                    !memchr(pattern.bytes, escape.bytes[0], (size_t)pattern.length);
    return is_plain ? give_integer(result, match_pieces(call_slice(call, 0), pattern))
                    : match(call, result, false);
}

static bool call_ilike(const FunctionCall *call, Value *result) { return match(call, result, true); }

static const Function functions[] = {
    {"like", 3, {TYPE_TEXT, TYPE_TEXT, TYPE_TEXT}, TYPE_BOOLEAN, call_like},
    {"ilike", 3, {TYPE_TEXT, TYPE_TEXT, TYPE_TEXT}, TYPE_BOOLEAN, call_ilike},
};

const Family like_family = FAMILY(functions);
