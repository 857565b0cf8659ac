/* The text form of an array: {1,NULL,"two words"}. */
#include "query/functions/array.h"

#include <strings.h>

static bool spells_null(Slice text) { return text.length == 4 && strncasecmp(text.bytes, "null", 4) == 0; }

static bool accept(Slice *text, char symbol) {
    while (text->length && ascii_is_space(text->bytes[0])) *text = slice_from(*text, 1);
    if (!text->length || text->bytes[0] != symbol) return false;
    *text = slice_from(*text, 1);
    return true;
}

/* Takes an element off `text`, and writes it to `out` without its quotes and backslashes. Returns its length,
 * or -1 if it is malformed. */
static int64_t take_element(Slice *text, char *out, bool *is_null) {
    bool is_quoted = accept(text, '"'), is_bare = !is_quoted;
    int64_t at = 0, length = 0, kept = 0;
    for (; at < text->length && !strchr(is_quoted ? "\"" : "\",{}", text->bytes[at]); at++) {
        bool is_escaped = text->bytes[at] == '\\' && at + 1 < text->length;
        is_bare &= !is_escaped;
        out[length++] = text->bytes[at += is_escaped];
        if (is_quoted || is_escaped || !ascii_is_space(text->bytes[at])) kept = length;
    }
    *text = slice_from(*text, at);
    *is_null = is_bare && spells_null((Slice){out, kept});
    return (is_quoted ? accept(text, '"') : kept > 0) ? kept : -1;
}

bool array_refuse_dimensions(Error *error) {
    return error_set(error, STATE_FEATURE_NOT_SUPPORTED,
                     "arrays of more than one dimension, or that do not start at 1, are not supported");
}

bool array_parse(Slice text, Type type, Arena *arena, Value *array, Error *error) {
    int64_t most = 1;
    for (int64_t i = 0; i < text.length; i++) most += text.bytes[i] == ',';
    Elements elements;
    char *bytes = arena_alloc_raw(arena, (size_t)text.length + 1);
    if (!bytes) return error_out_of_memory(error);
    if (!array_reserve(most, arena, &elements, error)) return false;
    Slice rest = text;
    bool is_well_formed = accept(&rest, '{');
    if (accept(&rest, is_well_formed ? '{' : '[') &&
        (is_well_formed || memchr(rest.bytes, '=', (size_t)rest.length)))
        return array_refuse_dimensions(error);
    for (bool is_over = accept(&rest, '}'); is_well_formed && !is_over && slice_is_wanted(text);) {
        Value *value = &elements.items[elements.count++];
        *value = (Value){0};
        int64_t length = take_element(&rest, bytes, &value->is_null);
        is_well_formed = length >= 0 && ((is_over = accept(&rest, '}')) || accept(&rest, ','));
        if (is_well_formed && !value->is_null &&
            !slice_parse((Slice){bytes, length, text.interrupt}, type, arena, value, error))
            return false;
    }
    if (!is_well_formed || accept(&rest, '\0') || rest.length)
        return error_set(error, STATE_INVALID_TEXT_REPRESENTATION, "malformed array literal: \"%.*s\"",
                         quoted_length(text), text.bytes);
    return array_make(elements, type, arena, array, error);
}

/* Returns where the element ends if it is put at byte `at`, and puts it there if there is an `out`. */
static size_t put_element(char *out, size_t at, Value form) {
    Slice text = form.is_null ? (Slice){"NULL", 4} : (Slice){text_bytes(form.text), text_length(form.text)};
    bool is_quoted =
        !form.is_null && (!text.length || spells_null(text) || strpbrk(text.bytes, "\"\\{}, \t\n\r\v\f"));
    if (is_quoted && out) out[at] = '"';
    at += is_quoted;
    for (int64_t i = 0; i < text.length; i++, at++) {
        if (out) out[at] = '\\';
        at += text.bytes[i] == '"' || text.bytes[i] == '\\';
        if (out) out[at] = text.bytes[i];
    }
    if (is_quoted && out) out[at] = '"';
    return at + is_quoted;
}

const Text *array_format(const Text *array, Type type, Arena *arena) {
    Elements forms;
    Error error;
    if (!array_open(array, type, arena, &forms, &error)) return NULL;
    size_t length = 1 + !forms.count;
    for (Value *form = forms.items; form < forms.items + forms.count; form++) {
        if (!form->is_null && !(form->text = value_format(*form, type, arena))) return NULL;
        length = put_element(NULL, length, *form) + 1;
    }
    Text *text = text_unfilled(arena, length);
    if (!text) return NULL;
    for (size_t i = 0, at = 0; i < (size_t)forms.count; i++) {
        text->bytes[at] = ',';
        at = put_element(text->bytes, at + 1, forms.items[i]);
    }
    text->bytes[0] = '{';
    text->bytes[length - 1] = '}';
    return text;
}
