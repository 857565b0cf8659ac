/* The builder's errors, memory and copies of source text. */
#include "grammar/build.h"

#include <stdarg.h>
#include <stdio.h>

enum { MAX_QUOTED_BYTES = 40 };

void build_fail(Builder *b, SqlState state, int position, const char *format, ...) {
    char message[ERROR_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    error_set(b->attempt.error, state, "%.*s", (int)utf8_valid_prefix(message, strlen(message)), message);
    error_locate(b->attempt.error, b->text, position);
    attempt_stop(&b->attempt);
}

static const char *describe_fault(int kind) {
    switch (kind) {
    case TOKEN_BAD_NUMBER: return "trailing junk after numeric literal";
    case TOKEN_OPEN_STRING: return "unterminated quoted string";
    case TOKEN_OPEN_NAME: return "unterminated quoted identifier";
    case TOKEN_OPEN_COMMENT: return "unterminated /* comment";
    default: return "syntax error";
    }
}

void build_syntax_error(Builder *b, Token token) {
    build_refuse_by_name(b, token);
    if (token.kind == TOKEN_END)
        build_fail(b, STATE_SYNTAX_ERROR, b->previous.end, "syntax error at end of input");
    const char *text = b->text + token.start;
    size_t length = (size_t)(token.end - token.start), line = strcspn(text, "\r\n");
    if (length > line) length = line;
    length = utf8_valid_prefix(text, length < MAX_QUOTED_BYTES ? length : MAX_QUOTED_BYTES);
    build_fail(b, STATE_SYNTAX_ERROR, token.start, "%s at or near \"%.*s\"", describe_fault(token.kind),
               (int)length, text);
}

void build_too_deep(Builder *b) {
    build_fail(b, STATE_STATEMENT_TOO_COMPLEX, b->previous.start,
               "statement is nested too deeply (the limit is %d levels)", PARSE_MAX_HEIGHT);
}

void *build_copy(Builder *b, const void *object, size_t size) {
    return memcpy(build_alloc(b, size), object, size);
}

/* A list's capacity is the least power of two, from 2, that holds it. */
void *build_grow(Builder *b, void *items, int count, size_t item_size) {
    if (count == 0) return build_alloc(b, 2 * item_size);
    if (count == 1 || (count & (count - 1)) != 0) return items;
    return memcpy(build_alloc(b, 2 * (size_t)count * item_size), items, (size_t)count * item_size);
}

AstSource build_span(Builder *b, int start, int end) {
    size_t length = (size_t)(end - start);
    return (AstSource){memcpy(build_alloc(b, length + 1), b->text + start, length), start, end};
}

AstSource build_source(Builder *b, int start) { return build_span(b, start, b->previous.end); }

const char *build_join_text(Builder *b, AstNameList parts, const char *separator) {
    size_t size = 1;
    for (int i = 0; i < parts.count; i++) size += strlen(parts.items[i].text) + strlen(separator);
    char *text = build_alloc(b, size), *end = text;
    for (int i = 0; i < parts.count; i++) end = stpcpy(stpcpy(end, i ? separator : ""), parts.items[i].text);
    return text;
}
