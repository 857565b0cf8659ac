#include "storage/base/error.h"

#include "storage/base/utf8.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Formats into `out`, never cutting a UTF-8 character in two. The arguments may point into `out`. */
__attribute__((format(printf, 3, 0))) static void format_whole(char *out, int size, const char *format,
                                                               va_list arguments) {
    char text[ERROR_MESSAGE_SIZE + 1];
    int length = vsnprintf(text, sizeof text, format, arguments);
    if (length < 0) length = 0;
    if (length >= size) length = (int)utf8_start(text, (size_t)size - 1);
    memcpy(out, text, (size_t)length);
    out[length] = '\0';
}

bool error_set(Error *error, SqlState state, const char *format, ...) {
    Error fresh = {state, .position = -1};
    va_list arguments;
    va_start(arguments, format);
    format_whole(fresh.message, ERROR_MESSAGE_SIZE, format, arguments);
    va_end(arguments);
    *error = fresh;
    return false;
}

bool error_out_of_memory(Error *error) { return error_set(error, STATE_OUT_OF_MEMORY, "out of memory"); }

void error_hint(Error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    format_whole(error->hint, ERROR_HINT_SIZE, format, arguments);
    va_end(arguments);
}

void error_locate(Error *error, const char *source, int position) {
    enum { MOST_BEFORE = 160 }; /* a long line is cut to the part around the position */
    if (!source || position < 0) return;
    position = (int)strnlen(source, (size_t)position);
    int start = position, end = position;
    while (start > 0 && source[start - 1] != '\n' && position - start < MOST_BEFORE) start--;
    while (start < position && utf8_is_continuation(source[start])) start++;
    while (source[end] && source[end] != '\n' && source[end] != '\r' && end - start < ERROR_LINE_SIZE - 1)
        end++;
    while (end > position && utf8_is_continuation(source[end])) end--;

    error->position = position;
    error->caret = 0;
    for (int i = start; i < end; i++) {
        error->line[i - start] = (char)(source[i] == '\t' ? ' ' : source[i]);
        error->caret += i < position && !utf8_is_continuation(source[i]);
    }
    error->line[end - start] = '\0';
}
