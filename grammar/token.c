#include "grammar/token.h"

#include "grammar/lemon.h"

#include <string.h>

/* Each scan_ function moves `*cursor` past one token and returns its kind. */

bool token_starts_word(char c) { return ascii_is_letter(c) || c == '_' || (c & 0x80); }

static bool continues_tag(char c) { return token_starts_word(c) || ascii_is_digit(c); }

/* SQL that is pasted from a web page has these between its words. */
static bool is_no_break_space(const char *at) { return at[0] == '\xC2' && at[1] == '\xA0'; }

static const char *skip_word(const char *at) {
    while ((continues_tag(*at) || *at == '$') && !is_no_break_space(at)) at++;
    return at;
}

/* Comments nest. NULL when this one never ends. */
static const char *skip_comment(const char *at) {
    for (int depth = 0; *at;) {
        int change = at[0] == '/' && at[1] == '*' ? 1 : at[0] == '*' && at[1] == '/' ? -1 : 0;
        at += change ? 2 : 1;
        if ((depth += change) == 0) return at;
    }
    return NULL;
}

/* Stops at a token, or at a comment that never ends. */
static const char *skip_blanks(const char *at) {
    for (const char *after;;) {
        if (ascii_is_space(*at))
            at++;
        else if (is_no_break_space(at))
            at += 2;
        else if (at[0] == '-' && at[1] == '-')
            at += strcspn(at, "\r\n");
        else if (at[0] == '/' && at[1] == '*' && (after = skip_comment(at)))
            at = after;
        else
            return at;
    }
}

static int scan_rest(const char **cursor, int kind) {
    *cursor += strlen(*cursor);
    return kind;
}

static int scan_quoted(const char **cursor, bool has_escapes) {
    const char *at = *cursor + has_escapes;
    char quote = *at++;
    for (; *at; at++) {
        if ((has_escapes && *at == '\\' && at[1]) || (*at == quote && at[1] == quote)) {
            at++;
        } else if (*at == quote) {
            *cursor = at + 1;
            return quote == '"' ? TK_NAME : TK_STRING;
        }
    }
    return scan_rest(cursor, quote == '"' ? TOKEN_OPEN_NAME : TOKEN_OPEN_STRING);
}

static const char *skip_digits(const char *at, int base) {
    while (hex_digit_value(*at, base) >= 0 || (*at == '_' && hex_digit_value(at[1], base) >= 0)) at++;
    return at;
}

static int end_number(const char **cursor, const char *at, int kind) {
    *cursor = token_starts_word(*at) || ascii_is_digit(*at) ? skip_word(at) : at;
    return *cursor == at ? kind : TOKEN_BAD_NUMBER;
}

int token_number_base(const char *number) {
    if (number[0] != '0') return 10;
    char letter = ascii_lower(number[1]);
    int base = letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 10;
    return base != 10 && hex_digit_value(number[2], base) >= 0 ? base : 10;
}

static int scan_number(const char **cursor) {
    int base = token_number_base(*cursor), kind = TK_INTEGER;
    if (base != 10) return end_number(cursor, skip_digits(*cursor + 2, base), kind);
    const char *at = skip_digits(*cursor, 10);
    if (at[0] == '.' && at[1] != '.') {
        kind = TK_DECIMAL;
        at = ascii_is_digit(at[1]) ? skip_digits(at + 1, 10) : at + 1;
    }
    if (ascii_lower(*at) == 'e') {
        const char *exponent = at + 1 + (at[1] == '+' || at[1] == '-');
        if (ascii_is_digit(*exponent)) return end_number(cursor, skip_digits(exponent, 10), TK_DECIMAL);
    }
    return end_number(cursor, at, kind);
}

static int scan_dollar(const char **cursor) {
    const char *tag = *cursor, *at = tag + 1;
    if (ascii_is_digit(*at)) return end_number(cursor, skip_digits(at, 10), TK_PARAMETER);
    while (continues_tag(*at)) at++;
    *cursor = at;
    if (*at != '$') return TOKEN_STRAY;
    size_t tag_length = (size_t)(++at - tag);
    for (; (at = strchr(at, '$')); at++) {
        if (strncmp(at, tag, tag_length) != 0) continue;
        *cursor = at + tag_length;
        return TK_STRING;
    }
    return scan_rest(cursor, TOKEN_OPEN_STRING);
}

static int scan_symbol(const char **cursor) {
    /* A symbol stands before those that it starts with. */
    static const struct {
        char text[4];
        int kind;
    } symbols[] = {
        {",", TK_COMMA},     {"(", TK_LP},      {")", TK_RP},        {"..", TK_DOTS},     {".", TK_DOT},
        {";", TK_SEMICOLON}, {"=", TK_EQ},      {"+", TK_PLUS},      {"-", TK_MINUS},     {"*", TK_STAR},
        {"/", TK_SLASH},     {"%", TK_PERCENT}, {"::", TK_COLONS},   {":=", TK_ASSIGN},   {":", TK_COLON},
        {"[", TK_LB},        {"]", TK_RB},      {"@>", TK_CONTAINS}, {"<@", TK_CONTAINS}, {"&&", TK_CONTAINS},
        {"<<", TK_LSHIFT},   {"<=", TK_LE},     {"<>", TK_NE},       {"<", TK_LT},        {">>", TK_RSHIFT},
        {">=", TK_GE},       {">", TK_GT},      {"!=", TK_NE},       {"||", TK_CONCAT},   {"|", TK_BAR},
        {"&", TK_AMPERSAND}, {"#", TK_HASH},    {"^", TK_CARET},     {"!~*", TK_MATCH},   {"!~", TK_MATCH},
        {"~*", TK_MATCH},    {"~", TK_TILDE},
    };
    for (size_t i = 0; i < sizeof symbols / sizeof *symbols; i++) {
        const char *symbol = symbols[i].text;
        if (symbol[0] != **cursor || strncmp(*cursor, symbol, strlen(symbol)) != 0) continue;
        *cursor += strlen(symbol);
        return symbols[i].kind;
    }
    ++*cursor;
    return TOKEN_STRAY;
}

static int scan(const char **cursor) {
    const char *at = *cursor;
    if (!*at) return TOKEN_END;
    if (*at == '\'' || *at == '"') return scan_quoted(cursor, false);
    if (ascii_lower(*at) == 'e' && at[1] == '\'') return scan_quoted(cursor, true);
    if (token_starts_word(*at)) {
        *cursor = skip_word(at);
        return keyword_kind(at, (size_t)(*cursor - at));
    }
    if (ascii_is_digit(*at) || (*at == '.' && ascii_is_digit(at[1]))) return scan_number(cursor);
    if (*at == '$') return scan_dollar(cursor);
    if (at[0] == '/' && at[1] == '*') return scan_rest(cursor, TOKEN_OPEN_COMMENT);
    return scan_symbol(cursor);
}

Token token_scan(const char *text, int offset) {
    const char *start = skip_blanks(text + offset), *end = start;
    int kind = scan(&end);
    return (Token){kind, (int)(start - text), (int)(end - text)};
}
