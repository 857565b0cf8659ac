/* PostgreSQL's output form of each type. */
#include "query/functions/array.h"
#include "query/functions/numeric.h"
#include "query/functions/timestamp.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NUMBER_SIZE = 40 };

/* The fewest digits that read back as `real`, in the form d.ddde+dd. Returns how many. */
static int write_shortest(double real, bool is_single, char out[NUMBER_SIZE]) {
    int most = is_single ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG;
    bool is_subnormal = fabs(real) < (is_single ? FLT_MIN : DBL_MIN);
    int digits = is_subnormal ? 1 : is_single ? FLT_DIG : DBL_DIG;
    for (;; digits++) {
        snprintf(out, NUMBER_SIZE, "%.*e", digits - 1, real);
        if (digits == most || (is_single ? strtof(out, NULL) : strtod(out, NULL)) == real) break;
    }
    for (const char *last = strchr(out, 'e') - 1; digits > 1 && *last == '0'; last--) digits--;
    snprintf(out, NUMBER_SIZE, "%.*e", digits - 1, real);
    return digits;
}

static const char *format_real(double real, bool is_single, char out[NUMBER_SIZE]) {
    if (isnan(real)) return "NaN";
    if (isinf(real)) return real < 0 ? "-Infinity" : "Infinity";
    int digits = write_shortest(real, is_single, out);
    int exponent = (int)strtol(strchr(out, 'e') + 1, NULL, 10), decimals = digits - 1 - exponent;
    if (exponent >= -4 && exponent < (is_single ? FLT_DIG : DBL_DIG))
        snprintf(out, NUMBER_SIZE, "%.*f", decimals > 0 ? decimals : 0, real);
    return out;
}

const Text *format_bytes(Slice slice, Arena *arena) {
    Text *text = text_unfilled(arena, 2 + 2 * (size_t)slice.length);
    if (text) hex_encode(slice.bytes, (size_t)slice.length, stpcpy(text->bytes, "\\x"));
    return text;
}

const Text *value_format(Value value, Type type, Arena *arena) {
    char number[NUMBER_SIZE];
    const char *form = number;
    switch (type.kind) {
    case TYPE_TEXT: return value.text ? value.text : text_new(arena, "", 0);
    case TYPE_BYTEA: return format_bytes((Slice){text_bytes(value.text), text_length(value.text)}, arena);
    case TYPE_ENUM:
        return value_format((Value){.text = type.labels->labels[value.integer]}, (Type){TYPE_TEXT}, arena);
    case TYPE_NUMERIC: return numeric_format(value.text, arena);
    case TYPE_TIMESTAMPTZ: return timestamp_format(value.integer, arena);
    case TYPE_ARRAY: return array_format(value.text, type_element(type), arena);
    case TYPE_BOOLEAN: form = value.integer ? "t" : "f"; break;
    case TYPE_REAL:
    case TYPE_DOUBLE: form = format_real(value.real, type.kind == TYPE_REAL, number); break;
    default: snprintf(number, sizeof number, "%" PRId64, value.integer);
    }
    return text_new(arena, form, strlen(form));
}
