/* Converts single values. */
#include "engine/rows/rows.h"
#include "query/functions/function.h"

#include <math.h>

static bool is_integer(Type type) { return type.kind <= TYPE_BIGINT; }

static bool out_of_range(Type type, Error *error) {
    return error_set(error, STATE_NUMERIC_VALUE_OUT_OF_RANGE, "%s out of range", type_name(type));
}

static bool convert_integer(Value *value, Type to, Error *error) {
    int64_t number = value->integer;
    switch (to.kind) {
    case TYPE_BOOLEAN: value->integer = number != 0; return true;
    case TYPE_SMALLINT: return number == (int16_t)number || out_of_range(to, error);
    case TYPE_INTEGER: return number == (int32_t)number || out_of_range(to, error);
    case TYPE_REAL: value->real = (float)number; return true;
    case TYPE_DOUBLE: value->real = (double)number; return true;
    case TYPE_ENUM: return (number >= 0 && number < to.labels->label_count) || out_of_range(to, error);
    default: return true;
    }
}

bool value_convert(Value *value, Type from, Type to, Arena *arena, Error *error) {
    if (value->is_null || type_equals(from, to)) return true;
    if (is_integer(from) && type_physical(to) != PHYSICAL_TEXT) return convert_integer(value, to, error);
    if (type_physical(from) == PHYSICAL_F64 && is_integer(to)) {
        double rounded = nearbyint(value->real);
        if (!(rounded >= -0x1p63 && rounded < 0x1p63)) return out_of_range(to, error);
        value->integer = (int64_t)rounded;
        return convert_integer(value, to, error);
    }
    if (from.kind == TYPE_REAL && to.kind == TYPE_DOUBLE) return true;
    const Text *text = from.kind == TYPE_TEXT ? value->text : value_format(*value, from, arena);
    if (!text && from.kind != TYPE_TEXT) return error_out_of_memory(error);
    return value_parse(text_bytes(text), (size_t)text_length(text), to, arena, value, error);
}

bool value_import(Value *value, Type from, Type to, Arena *arena, Error *error) {
    if (value->is_null) return true;
    if (from.kind == TYPE_REAL) value->real = (float)value->real;
    if (from.kind == TYPE_TEXT || (from.kind == TYPE_BYTEA && to.kind == TYPE_TEXT))
        return value_parse(text_bytes(value->text), (size_t)text_length(value->text), to, arena, value,
                           error);
    if (from.kind <= TYPE_SMALLINT && !convert_integer(value, from, error)) return false;
    return value_convert(value, from, to, arena, error);
}
