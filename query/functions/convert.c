#include "query/functions/convert.h"

#include "query/functions/array.h"
#include "query/functions/numeric.h"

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

static bool convert_array(Value *array, Type from, Type to, Arena *arena, Error *error) {
    Elements elements;
    if (!array_open(array->text, from, arena, &elements, error)) return false;
    for (int32_t i = 0; i < elements.count; i++)
        if (!value_convert(&elements.items[i], from, to, arena, error)) return false;
    return array_make(elements, to, arena, array, error);
}

bool value_convert(Value *value, Type from, Type to, Arena *arena, Error *error) {
    if (value->is_null || type_equals(from, to)) return true;
    if (from.kind == TYPE_ARRAY && to.kind == TYPE_ARRAY)
        return convert_array(value, type_element(from), type_element(to), arena, error);
    if ((from.kind == TYPE_NUMERIC && to.kind <= TYPE_DOUBLE) ||
        (to.kind == TYPE_NUMERIC && from.kind <= TYPE_DOUBLE))
        return numeric_convert(value, from, to, arena, error);
    if (from.kind == TYPE_ENUM && is_integer(to)) return convert_integer(value, to, error);
    if (from.kind == TYPE_BOOLEAN && to.kind == TYPE_TEXT)
        return value_parse(value->integer ? "true" : "false", value->integer ? 4 : 5, to, arena, value,
                           error);
    if (is_integer(from) && (to.kind <= TYPE_DOUBLE || to.kind == TYPE_ENUM))
        return convert_integer(value, to, error);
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

bool value_fit(Value *value, Type type, int modifier, bool is_explicit, Arena *arena, Error *error) {
    if (value->is_null || !modifier) return true;
    if (type.kind == TYPE_ARRAY) {
        Elements elements;
        type = type_element(type);
        if (!array_open(value->text, type, arena, &elements, error)) return false;
        for (int32_t i = 0; i < elements.count; i++)
            if (!value_fit(&elements.items[i], type, modifier, is_explicit, arena, error)) return false;
        return array_make(elements, type, arena, value, error);
    }
    if (type.kind == TYPE_NUMERIC) return numeric_fit(value, modifier, arena, error);
    const char *bytes = text_bytes(value->text);
    size_t length = (size_t)text_length(value->text), end = utf8_skip(bytes, length, (size_t)modifier);
    if (!is_explicit && end + strspn(bytes + end, " ") < length)
        return error_set(error, STATE_STRING_DATA_RIGHT_TRUNCATION,
                         "value too long for type character varying(%d)", modifier);
    return end == length || (value->text = text_new(arena, bytes, end)) || error_out_of_memory(error);
}
