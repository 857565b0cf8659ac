/* Functions of arrays. An argument that may be NULL comes as an array of one element. */
#include "query/functions/array.h"

static const Text *call_array(const FunctionCall *call, int number) { return call->arguments[number].text; }
static Type element_type(const FunctionCall *call) { return type_element(call->types[0]); }

static bool give_null(Value *result) {
    *result = (Value){.is_null = true};
    return true;
}

static bool give_array(const FunctionCall *call, Value *result, Elements elements) {
    return array_make(elements, type_element(call->result_type), call->arena, result, call->error);
}

static bool take(const FunctionCall *call, int number, int32_t index, Elements *elements) {
    return array_get(call_array(call, number), type_element(call->types[number]), index, call->arena,
                     &elements->items[elements->count++], call->error);
}

static bool call_cardinality(const FunctionCall *call, Value *result) {
    return give_integer(result, array_count(call_array(call, 0)));
}

static bool call_length(const FunctionCall *call, Value *result) {
    int32_t count = array_count(call_array(call, 0));
    return count && call_integer(call, 1) == 1 ? give_integer(result, count) : give_null(result);
}

static bool call_lower(const FunctionCall *call, Value *result) {
    return call_length(call, result) && (result->is_null || give_integer(result, 1));
}

static bool call_subscript(const FunctionCall *call, Value *result) {
    int64_t place = call_integer(call, 1);
    if (place < 1 || place > array_count(call_array(call, 0))) return give_null(result);
    return take(call, 0, (int32_t)place - 1, &(Elements){result});
}

static bool call_part(const FunctionCall *call, Value *result) {
    int64_t first = call_integer(call, 1), last = call_integer(call, 2);
    if (first < 1) first = 1;
    if (last > array_count(call_array(call, 0))) last = array_count(call_array(call, 0));
    Elements elements;
    bool ok = array_reserve(last < first ? 0 : last - first + 1, call->arena, &elements, call->error);
    for (int64_t place = first; ok && place <= last; place++)
        ok = take(call, 0, (int32_t)place - 1, &elements);
    return ok && give_array(call, result, elements);
}

static bool call_cat(const FunctionCall *call, Value *result) {
    int32_t counts[] = {array_count(call_array(call, 0)), array_count(call_array(call, 1))};
    Elements elements;
    bool ok = array_reserve(counts[0] + counts[1], call->arena, &elements, call->error);
    for (int side = 0; side < 2; side++)
        for (int32_t i = 0; ok && i < counts[side]; i++) ok = take(call, side, i, &elements);
    return ok && give_array(call, result, elements);
}

/* From 1, or 0 if it is not there. */
static int32_t place_of(const Text *array, Slice key) {
    for (int32_t i = 0; i < array_count(array); i++)
        if (slice_equals(array_key(array, i), key)) return i + 1;
    return 0;
}

static bool call_position(const FunctionCall *call, Value *result) {
    if (!array_count(call_array(call, 1))) return give_null(result);
    int32_t place = place_of(call_array(call, 0), array_key(call_array(call, 1), 0));
    return place ? give_integer(result, place) : give_null(result);
}

static bool call_remove(const FunctionCall *call, Value *result) {
    const Text *array = call_array(call, 0);
    Elements elements;
    bool ok = array_reserve(array_count(array), call->arena, &elements, call->error);
    for (int32_t i = 0; ok && i < array_count(array); i++)
        if (!place_of(call_array(call, 1), array_key(array, i))) ok = take(call, 0, i, &elements);
    return ok && give_array(call, result, elements);
}

/* Whether some element of argument `side` is in the other, or if `is_found` is false, whether some is not. */
static bool has_element(const FunctionCall *call, int side, bool is_found) {
    const Text *array = call_array(call, side);
    for (int32_t i = 0; i < array_count(array) && !interrupt_is_set(call->interrupt); i++) {
        Slice key = array_key(array, i);
        if (is_found == (!array_key_is_null(key) && place_of(call_array(call, !side), key))) return true;
    }
    return false;
}

static bool call_contains(const FunctionCall *call, Value *result) {
    return give_integer(result, !has_element(call, 1, false));
}
static bool call_is_contained(const FunctionCall *call, Value *result) {
    return give_integer(result, !has_element(call, 0, false));
}
static bool call_overlaps(const FunctionCall *call, Value *result) {
    return give_integer(result, has_element(call, 0, true));
}

/* The only element of an array of text; without bytes if that is NULL. */
static bool call_option(const FunctionCall *call, int number, Slice *option) {
    Value value = {.is_null = true};
    if (array_count(call_array(call, number)) && !take(call, number, 0, &(Elements){&value})) return false;
    *option = value.is_null ? (Slice){0} : (Slice){text_bytes(value.text), text_length(value.text)};
    return true;
}

static bool call_to_string(const FunctionCall *call, Value *result) {
    Elements elements;
    Slice for_null;
    if (!call_option(call, 2, &for_null) ||
        !array_open(call_array(call, 0), element_type(call), call->arena, &elements, call->error))
        return false;
    Slice *parts = ARENA_ARRAY(call->arena, Slice, 2 * elements.count + 1);
    if (!parts) return error_out_of_memory(call->error);
    int count = 0;
    for (const Value *value = elements.items; value < elements.items + elements.count; value++) {
        if (value->is_null && !for_null.bytes) continue;
        if (interrupt_is_set(call->interrupt)) return false;
        const Text *text = value->is_null ? NULL : value_format(*value, element_type(call), call->arena);
        if (!text && !value->is_null) return error_out_of_memory(call->error);
        if (count) parts[count++] = call_slice(call, 1);
        parts[count++] = text ? (Slice){text->bytes, text->length} : for_null;
    }
    return give_joined(call, result, parts, count);
}

/* Takes the next field off `rest`, which is left without bytes after the last. Without a separator, each
 * character is a field. */
static Slice take_field(Slice *rest, Slice separator) {
    Slice field = *rest;
    int64_t end = separator.length  ? slice_find(field, separator)
                  : separator.bytes ? -1
                                    : slice_offset(field, 1);
    bool is_last = end < 0 || (!separator.bytes && end == field.length);
    *rest = is_last ? (Slice){0} : slice_from(field, end + separator.length);
    if (!is_last) field.length = end;
    return field;
}

static bool call_from_string(const FunctionCall *call, Value *result) {
    Slice text = call_slice(call, 0), separator, for_null;
    if (!call_option(call, 1, &separator) || !call_option(call, 2, &for_null)) return false;
    int64_t count = 0;
    for (Slice rest = text; text.length && rest.bytes && count <= ARRAY_MAX_ELEMENTS; count++)
        take_field(&rest, separator);
    Elements elements;
    if (!array_reserve(count, call->arena, &elements, call->error)) return false;
    for (Slice rest = text; rest.bytes && elements.count < count; elements.count++) {
        Slice field = take_field(&rest, separator);
        Value *value = &elements.items[elements.count];
        if (!(for_null.bytes && slice_equals(field, for_null) ? give_null(value)
                                                              : give_slice(call, value, field)))
            return false;
    }
    return give_array(call, result, elements);
}

const Function *array_function(const char *name) {
    static const Function functions[] = {
        {"cardinality", 1, .call = call_cardinality},
        {"array_length", 2, .call = call_length, .may_return_null = true},
        {"array_upper", 2, .call = call_length, .may_return_null = true},
        {"array_lower", 2, .call = call_lower, .may_return_null = true},
        {"[]", 2, .call = call_subscript, .may_return_null = true},
        {"[:]", 3, .call = call_part},
        {"array_cat", 2, .call = call_cat},
        {"array_position", 2, .call = call_position, .may_return_null = true},
        {"array_remove", 2, .call = call_remove},
        {"@>", 2, .call = call_contains},
        {"<@", 2, .call = call_is_contained},
        {"&&", 2, .call = call_overlaps},
        {"array_to_string", 3, .call = call_to_string},
        {"string_to_array", 3, .call = call_from_string},
    };
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
        if (strcmp(functions[i].name, name) == 0) return &functions[i];
    return NULL;
}
