/* The list of all functions, and casts through text. */
#include "query/functions/family.h"

#include <string.h>

static const Family *const families[] = {&math_family, &text_family,  &bytes_family,   &encoding_family,
                                         &like_family, &regex_family, &numeric_family, &timestamp_family};
enum { FAMILY_COUNT = sizeof families / sizeof *families };

const Function *function_at(int number) {
    for (int i = 0; i < FAMILY_COUNT && number >= 0; number -= families[i++]->count)
        if (number < families[i]->count) return &families[i]->functions[number];
    return NULL;
}

const Function *function_next(const char *name, const Function *previous) {
    for (int i = 0; i < FAMILY_COUNT; i++) {
        const Function *function = families[i]->functions, *end = function + families[i]->count;
        if (previous) {
            if ((uintptr_t)previous < (uintptr_t)function || (uintptr_t)previous >= (uintptr_t)end) continue;
            function = previous + 1;
            previous = NULL;
        }
        for (char first = name[0]; function < end; function++)
            if (function->name[0] == first && strcmp(function->name, name) == 0) return function;
    }
    return NULL;
}

static bool cast_through_text(const FunctionCall *call, Value *result) {
    Value value = call->arguments[0];
    if (call->types[0].kind == TYPE_TEXT)
        return slice_parse(call_slice(call, 0), call->result_type, call->arena, result, call->error);
    if (call->types[0].kind == TYPE_BOOLEAN)
        return give_slice(call, result, value.integer ? (Slice){"true", 4} : (Slice){"false", 5});
    *result =
        (Value){.text = call->types[0].kind == TYPE_BYTEA ? format_bytes(call_slice(call, 0), call->arena)
                                                          : value_format(value, call->types[0], call->arena)};
    return result->text || error_out_of_memory(call->error);
}

const Function *function_text_cast(void) {
    static const Function cast = {"cast", 1, {TYPE_TEXT}, TYPE_TEXT, cast_through_text};
    return &cast;
}
