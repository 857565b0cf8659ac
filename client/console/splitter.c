#include "client/console/splitter.h"

#include <string.h>

static bool starts_with(const char *at, const char pair[2]) { return at[0] == pair[0] && at[1] == pair[1]; }

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

static bool is_letter(char c) { return ((c | 32) >= 'a' && (c | 32) <= 'z') || c == '_' || (c & 0x80); }

static size_t space_length(const char *at) {
    return starts_with(at, "\xC2\xA0") ? 2 : *at == ' ' || (*at >= '\t' && *at <= '\r');
}

/* Each of these returns how many bytes it has read. */

static size_t read_comment(Splitter *splitter, const char *at) {
    int change = starts_with(at, "/*") - starts_with(at, "*/");
    splitter->comment_depth += change;
    return change ? 2 : 1;
}

static size_t read_quoted(Splitter *splitter, const char *statement, const char *at) {
    if (splitter->quote == '$') {
        if (*at != '$' || strncmp(at, statement + splitter->tag, splitter->tag_length) != 0) return 1;
        splitter->quote = '\0';
        return splitter->tag_length;
    }
    if (splitter->has_escapes && *at == '\\' && at[1]) return 2;
    if (*at != splitter->quote) return 1;
    if (at[1] == *at) return 2;
    splitter->quote = '\0';
    return 1;
}

/* A word takes in any dollar sign that follows it, and a number does not. */
static size_t read_word(const char *at) {
    size_t length = strspn(at, "0123456789");
    if (!is_letter(at[length])) return length;
    while ((is_letter(at[length]) || is_digit(at[length]) || at[length] == '$') && !space_length(at + length))
        length++;
    return length;
}

static size_t read_dollar(Splitter *splitter, const char *at) {
    size_t length = 1;
    if (is_digit(at[length])) return length;
    while (is_letter(at[length]) || is_digit(at[length])) length++;
    if (at[length] != '$') return length;
    splitter->quote = '$';
    splitter->tag = splitter->at;
    return splitter->tag_length = length + 1;
}

static size_t read_token(Splitter *splitter, const char *at) {
    if (space_length(at)) return space_length(at);
    if (starts_with(at, "--")) return strcspn(at, "\r\n");
    if (starts_with(at, "/*")) return read_comment(splitter, at);
    splitter->has_token = true;
    splitter->has_escapes = starts_with(at, "e'") || starts_with(at, "E'");
    if (splitter->has_escapes || *at == '\'' || *at == '"') {
        splitter->quote = at[splitter->has_escapes];
        return 1 + splitter->has_escapes;
    }
    if (*at == '$') return read_dollar(splitter, at);
    return is_letter(*at) || is_digit(*at) ? read_word(at) : 1;
}

Split splitter_next(Splitter *splitter, const char *statement) {
    for (const char *at; *(at = statement + splitter->at);) {
        if (splitter->comment_depth) {
            splitter->at += read_comment(splitter, at);
        } else if (splitter->quote) {
            splitter->at += read_quoted(splitter, statement, at);
        } else if (*at == '\\' && (at == statement || strchr(" \t\r\n)", at[-1]))) {
            return SPLIT_COMMAND;
        } else {
            splitter->at += read_token(splitter, at);
            if (*at == ';') return SPLIT_SEMICOLON;
        }
    }
    return SPLIT_NONE;
}
