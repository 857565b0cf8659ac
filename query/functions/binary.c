#include "query/functions/binary.h"

#include "query/functions/array.h"
#include "query/functions/numeric.h"
#include "query/functions/timestamp.h"

/* A type is sent with its first entry. The later ones are varchar, bpchar, name, oid and timestamp. */
static const struct {
    int32_t oid, array_oid;
    TypeKind kind;
} oids[] = {{16, 1000, TYPE_BOOLEAN},      {21, 1005, TYPE_SMALLINT},      {23, 1007, TYPE_INTEGER},
            {20, 1016, TYPE_BIGINT},       {700, 1021, TYPE_REAL},         {701, 1022, TYPE_DOUBLE},
            {25, 1009, TYPE_TEXT},         {17, 1001, TYPE_BYTEA},         {25, 1009, TYPE_ENUM},
            {1700, 1231, TYPE_NUMERIC},    {1184, 1185, TYPE_TIMESTAMPTZ}, {1043, 1015, TYPE_TEXT},
            {1042, 1014, TYPE_TEXT},       {19, 1003, TYPE_TEXT},          {26, 1028, TYPE_INTEGER},
            {1114, 1115, TYPE_TIMESTAMPTZ}};

int32_t type_oid(Type type) {
    size_t i = 0;
    while (oids[i].kind != type_element(type).kind) i++;
    return type.kind == TYPE_ARRAY ? oids[i].array_oid : oids[i].oid;
}

bool type_of_oid(int32_t oid, Type *type) {
    for (size_t i = 0; i < sizeof oids / sizeof *oids; i++) {
        if (oids[i].oid != oid && oids[i].array_oid != oid) continue;
        *type = oids[i].oid == oid ? (Type){oids[i].kind} : type_array_of((Type){oids[i].kind});
        return true;
    }
    return false;
}

int type_binary_size(Type type) {
    static const int sizes[TYPE_ARRAY + 1] = {
        [TYPE_BOOLEAN] = 1, [TYPE_SMALLINT] = 2, [TYPE_INTEGER] = 4,    [TYPE_BIGINT] = 8,
        [TYPE_REAL] = 4,    [TYPE_DOUBLE] = 8,   [TYPE_TIMESTAMPTZ] = 8};
    return sizes[type.kind] ? sizes[type.kind] : -1;
}

static char *put_integer(char *out, int64_t integer, int size) {
    for (int i = 0; i < size; i++) out[i] = (char)((uint64_t)integer >> 8 * (size - 1 - i));
    return out + size;
}

/* Past the end it gives 0, and leaves a negative length. */
static int64_t take_integer(Slice *bytes, int size) {
    if ((bytes->length -= size) < 0) return 0;
    uint64_t bits = (uint64_t)(int64_t)(int8_t)*bytes->bytes++;
    for (int i = 1; i < size; i++) bits = bits << 8 | (uint8_t)*bytes->bytes++;
    return (int64_t)bits;
}

char *binary_put_fixed(Value value, Type type, char *out) {
    int32_t narrow;
    if (type.kind == TYPE_REAL) memcpy(&narrow, &(float){(float)value.real}, sizeof narrow);
    return put_integer(out, type.kind == TYPE_REAL ? narrow : value.integer, type_binary_size(type));
}

/* The number of dimensions, whether it holds a NULL, and the elements' type. Then for a dimension, its length
 * and its first subscript. Then each element after its length, which is -1 for a NULL. */
static const Text *format_array(const Text *array, Type type, Arena *arena) {
    Elements forms;
    Error error;
    if (!array_open(array, type, arena, &forms, &error)) return NULL;
    size_t header_count = forms.count ? 5 : 3, length = 4 * (header_count + (size_t)forms.count);
    bool has_null = false;
    for (Value *form = forms.items; form < forms.items + forms.count; form++) {
        has_null |= form->is_null;
        if (!form->is_null && !(form->text = binary_format(*form, type, arena))) return NULL;
        length += (size_t)text_length(form->text);
    }
    Text *text = text_unfilled(arena, length);
    if (!text) return NULL;
    int32_t header[] = {forms.count > 0, has_null, type_oid(type), forms.count, 1};
    char *out = text->bytes;
    for (size_t i = 0; i < header_count; i++) out = put_integer(out, header[i], 4);
    for (const Value *form = forms.items; form < forms.items + forms.count; form++) {
        out = put_integer(out, form->is_null ? -1 : form->text->length, 4);
        out = mempcpy(out, text_bytes(form->text), (size_t)text_length(form->text));
    }
    return text;
}

/* Words of 16 bits: the number of limbs, the weight, the sign and the scale, and then the limbs. */
enum { NUMERIC_HEADER_WORDS = 4, NUMERIC_NEGATIVE = 0x4000 };

static const Text *format_numeric(const Text *numeric, Arena *arena) {
    Decimal x;
    numeric_open(numeric, &x);
    int header[NUMERIC_HEADER_WORDS] = {x.count, x.weight, x.is_negative ? NUMERIC_NEGATIVE : 0, x.scale};
    Text *text = text_unfilled(arena, 2 * (size_t)(NUMERIC_HEADER_WORDS + x.count));
    for (int i = 0; text && i < NUMERIC_HEADER_WORDS + x.count; i++)
        put_integer(text->bytes + 2 * i,
                    i < NUMERIC_HEADER_WORDS ? header[i] : x.limbs[i - NUMERIC_HEADER_WORDS], 2);
    return text;
}

const Text *binary_format(Value value, Type type, Arena *arena) {
    if (type.kind == TYPE_ARRAY) return format_array(value.text, type_element(type), arena);
    if (type.kind == TYPE_NUMERIC) return format_numeric(value.text, arena);
    if (type_binary_size(type) < 0)
        return value_format(value, type.kind == TYPE_BYTEA ? (Type){TYPE_TEXT} : type, arena);
    Text *text = text_unfilled(arena, (size_t)type_binary_size(type));
    if (text) binary_put_fixed(value, type, text->bytes);
    return text;
}

static bool refuse(Error *error) {
    return error_set(error, STATE_INVALID_BINARY_REPRESENTATION, "incorrect binary data format");
}

static bool parse_numeric(Slice bytes, Arena *arena, Value *value, Error *error) {
    Decimal x;
    x.count = (uint16_t)take_integer(&bytes, 2);
    x.weight = (int)take_integer(&bytes, 2);
    int64_t sign = take_integer(&bytes, 2), scale = take_integer(&bytes, 2);
    if (sign < 0) return numeric_refuse_special(error);
    if ((sign && sign != NUMERIC_NEGATIVE) || scale < 0 || x.count > DECIMAL_MAX_DIGITS ||
        bytes.length != 2 * (int64_t)x.count)
        return refuse(error);
    x.is_negative = sign;
    for (int i = 0; i < x.count; i++)
        if ((uint16_t)(x.limbs[i] = (int16_t)take_integer(&bytes, 2)) >= DECIMAL_BASE) return refuse(error);
    decimal_trim(&x);
    decimal_round(&x, (int)scale, ROUND_TO_ZERO);
    return numeric_make(&x, arena, value, error);
}

static bool parse_array(Slice bytes, Type type, Arena *arena, Value *array, Error *error) {
    int64_t dimensions = take_integer(&bytes, 4);
    take_integer(&bytes, 4);
    Type given;
    if (!type_of_oid((int32_t)take_integer(&bytes, 4), &given) || type_oid(given) != type_oid(type))
        return refuse(error);
    int64_t count = dimensions ? take_integer(&bytes, 4) : 0,
            first = dimensions ? take_integer(&bytes, 4) : 1;
    if (dimensions < 0 || count < 0 || 4 * count > bytes.length) return refuse(error);
    if (dimensions > 1 || (count && first != 1)) return array_refuse_dimensions(error);
    Elements elements;
    if (!array_reserve(count, arena, &elements, error)) return false;
    for (; elements.count < count; elements.count++) {
        int64_t length = take_integer(&bytes, 4);
        elements.items[elements.count] = (Value){.is_null = true};
        if (length == -1) continue;
        if (length < 0 || length > bytes.length) return refuse(error);
        if (!binary_parse(bytes.bytes, (size_t)length, type, arena, &elements.items[elements.count], error))
            return false;
        bytes = slice_from(bytes, length);
    }
    return bytes.length ? refuse(error) : array_make(elements, type, arena, array, error);
}

bool binary_parse(const char *bytes, size_t length, Type type, Arena *arena, Value *value, Error *error) {
    Slice slice = {bytes, (int64_t)length};
    *value = (Value){0};
    if (type.kind == TYPE_ARRAY) return parse_array(slice, type_element(type), arena, value, error);
    if (type.kind == TYPE_NUMERIC) return parse_numeric(slice, arena, value, error);
    if (type.kind == TYPE_BYTEA)
        return (value->text = text_new(arena, bytes, length)) || error_out_of_memory(error);
    if (type_binary_size(type) < 0) return value_parse(bytes, length, type, arena, value, error);
    value->integer = take_integer(&slice, type_binary_size(type));
    if (type.kind == TYPE_BOOLEAN) value->integer = value->integer != 0;
    if (type.kind == TYPE_REAL) {
        float real;
        memcpy(&real, &(int32_t){(int32_t)value->integer}, sizeof real);
        value->real = real;
    }
    return slice.length ? refuse(error)
                        : type.kind != TYPE_TIMESTAMPTZ || timestamp_check(value->integer, error);
}
