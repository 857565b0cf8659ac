/* The meaning of single tokens: names, strings, numbers and the names of types. */
#include "grammar/build.h"
#include "grammar/lemon.h"
#include "storage/base/modifier.h"

#include <inttypes.h>
#include <stdio.h>

enum { MAX_VARCHAR_LENGTH = 10485760 };

static void check_encoding(Builder *b, const char *text, size_t length, int position) {
    size_t valid = utf8_valid_prefix(text, length);
    if (valid < length)
        build_fail(b, STATE_CHARACTER_NOT_IN_REPERTOIRE, position,
                   "invalid byte sequence for encoding \"UTF8\": 0x%02x", (uint8_t)text[valid]);
}

/* Reads up to `most` digits, and returns how many there were. */
static int read_digits(const char **cursor, int base, int most, uint32_t *value) {
    int count = 0;
    for (*value = 0; count < most && hex_digit_value(**cursor, base) >= 0; count++)
        *value = *value * (uint32_t)base + (uint32_t)hex_digit_value(*(*cursor)++, base);
    return count;
}

/* `*cursor` is at the u or U. A pair of surrogates is one character. */
static int unescape_unicode(Builder *b, const char **cursor, char *out) {
    int position = (int)(*cursor - b->text) - 1, digits = *(*cursor)++ == 'u' ? 4 : 8;
    uint32_t code, low;
    bool is_whole = read_digits(cursor, 16, digits, &code) == digits;
    if (code >> 10 == 0xD800 >> 10 && strncmp(*cursor, "\\u", 2) == 0) {
        *cursor += 2;
        if (read_digits(cursor, 16, 4, &low) == 4 && low >> 10 == 0xDC00 >> 10)
            code = 0x10000 + ((code & 0x3FF) << 10 | (low & 0x3FF));
    }
    int size = is_whole ? utf8_encode(code, out) : 0;
    if (size == 0) build_fail(b, STATE_INVALID_ESCAPE_SEQUENCE, position, "invalid Unicode escape");
    return size;
}

/* `*cursor` is just past a backslash. Returns how many bytes it wrote. */
static int unescape(Builder *b, const char **cursor, char *out) {
    static const char letters[] = "bfnrtv", controls[] = "\b\f\n\r\t\v";
    if (ascii_lower(**cursor) == 'u') return unescape_unicode(b, cursor, out);
    uint32_t code;
    if (read_digits(cursor, 8, 3, &code) == 0) {
        char c = *(*cursor)++;
        const char *letter = strchr(letters, c);
        if (c != 'x' || read_digits(cursor, 16, 2, &code) == 0)
            code = (uint8_t)(letter ? controls[letter - letters] : c);
    }
    *out = (char)code;
    return 1;
}

AstSource build_string(Builder *b, Token token) {
    const char *first = b->text + token.start;
    bool is_verbatim = *first == '$', has_escapes = ascii_lower(*first) == 'e';
    int quote_length = is_verbatim ? (int)(strchr(first + 1, '$') - first) + 1 : 1;
    int start = token.start + has_escapes + quote_length, end = token.end - quote_length;
    char *text = build_alloc(b, (size_t)(end - start) + 1), *out = text;
    for (const char *at = b->text + start; at < b->text + end;) {
        char c = *at++;
        if (has_escapes && c == '\\') {
            out += unescape(b, &at, out);
            continue;
        }
        if (!is_verbatim && c == first[has_escapes]) at++;
        *out++ = c;
    }
    check_encoding(b, text, (size_t)(out - text), token.start);
    return (AstSource){text, start, end};
}

static const char *fold(Builder *b, Token token) {
    size_t length = (size_t)(token.end - token.start);
    char *text = build_alloc(b, length + 1);
    for (size_t i = 0; i < length; i++) text[i] = ascii_lower(b->text[(size_t)token.start + i]);
    check_encoding(b, text, length, token.start);
    return text;
}

AstName build_name(Builder *b, Token token) {
    const char *text = b->text[token.start] == '"' ? build_string(b, token).text : fold(b, token);
    if (!*text) build_fail(b, STATE_SYNTAX_ERROR, token.start, "zero-length delimited identifier");
    if (strlen(text) > PARSE_MAX_NAME_BYTES)
        build_fail(b, STATE_NAME_TOO_LONG, token.start, "name is too long (the limit is %d bytes)",
                   PARSE_MAX_NAME_BYTES);
    return (AstName){text, token.start};
}

AstName build_label(Builder *b, Token token) {
    bool is_word = token.kind != TK_STRING && token_starts_word(b->text[token.start]);
    if (token.kind != TK_NAME && !is_word) build_syntax_error(b, token);
    return build_name(b, token);
}

AstPath build_path(Builder *b, AstNameList parts) {
    int position = parts.items[0].position;
    if (parts.count > 2)
        build_fail(b, STATE_SYNTAX_ERROR, position, "improper qualified name (too many dotted names): %s",
                   build_join_text(b, parts, "."));
    return (AstPath){parts.count == 2 ? parts.items[0].text : NULL, parts.items[parts.count - 1].text,
                     position};
}

AstName build_word(Builder *b, Token token) {
    if (token.kind == TK_STRING) return (AstName){build_string(b, token).text, token.start};
    return build_name(b, token);
}

AstExpr *build_word_as_string(Builder *b, Token token) {
    const char *text = build_word(b, token).text;
    return EXPR(AST_STRING, token.start, .text = text, .length = (int)strlen(text));
}

AstName build_negative_word(Builder *b, Token number) {
    AstName parts[] = {{"-", number.start}, build_word(b, number)};
    return (AstName){build_join_text(b, (AstNameList){parts, 2}, ""), number.start};
}

/* False when the digits do not fit in 64 bits. */
static bool read_magnitude(const Builder *b, int start, int end, uint64_t *magnitude) {
    int base = token_number_base(b->text + start);
    *magnitude = 0;
    for (int i = base == 10 ? start : start + 2; i < end; i++) {
        if (b->text[i] == '_') continue;
        if (__builtin_mul_overflow(*magnitude, base, magnitude) ||
            __builtin_add_overflow(*magnitude, hex_digit_value(b->text[i], base), magnitude))
            return false;
    }
    return true;
}

static AstExpr *build_number(Builder *b, Token token) {
    enum { DIGITS_IN_64_BITS = 20 };
    uint64_t magnitude;
    bool fits = token.kind == TK_INTEGER && read_magnitude(b, token.start, token.end, &magnitude);
    if (fits && magnitude <= INT64_MAX) return EXPR(AST_INTEGER, token.start, .integer = (int64_t)magnitude);
    char *digits = build_alloc(b, (size_t)(token.end - token.start) + DIGITS_IN_64_BITS), *end = digits;
    if (fits)
        snprintf(digits, DIGITS_IN_64_BITS + 1, "%" PRIu64, magnitude);
    else if (token_number_base(b->text + token.start) != 10)
        build_fail(b, STATE_NUMERIC_VALUE_OUT_OF_RANGE, token.start, "this number does not fit in 64 bits");
    for (int i = token.start; !fits && i < token.end; i++)
        if (b->text[i] != '_') *end++ = b->text[i];
    return EXPR(AST_DECIMAL, token.start, .text = digits);
}

AstExpr *build_literal(Builder *b, Token token) {
    switch (token.kind) {
    case TK_NULL: return EXPR(AST_NULL, token.start);
    case TK_DEFAULT: return EXPR(AST_DEFAULT, token.start);
    case TK_TRUE:
    case TK_FALSE: return EXPR(AST_BOOLEAN, token.start, .integer = token.kind == TK_TRUE);
    case TK_STRING: return build_word_as_string(b, token);
    default: return build_number(b, token);
    }
}

AstExpr *build_parameter(Builder *b, Token token) {
    uint64_t number;
    if (!read_magnitude(b, token.start + 1, token.end, &number) || number < 1 || number > PARSE_MAX_PARAMETER)
        build_fail(b, STATE_UNDEFINED_PARAMETER, token.start, "parameters are numbered from $1 to $%d",
                   PARSE_MAX_PARAMETER);
    if ((int)number > b->parameter_count) b->parameter_count = (int)number;
    return EXPR(AST_PARAMETER, token.start, .integer = (int64_t)number);
}

AstExpr *build_negation(Builder *b, Token minus, AstExpr *operand) {
    if (operand->kind == AST_INTEGER && operand->integer != INT64_MIN)
        return EXPR(AST_INTEGER, minus.start, .integer = -operand->integer);
    if (operand->kind != AST_DECIMAL)
        return EXPR(AST_OPERATOR, minus.start, .op = AST_NEGATE, .arguments = ONE(operand));
    if (!strcmp(operand->text, "9223372036854775808")) /* the one integer that fits only once it is negated */
        return EXPR(AST_INTEGER, minus.start, .integer = INT64_MIN);
    if (operand->text[0] == '-') return EXPR(AST_DECIMAL, minus.start, .text = operand->text + 1);
    AstName parts[] = {{"-"}, {operand->text}};
    return EXPR(AST_DECIMAL, minus.start, .text = build_join_text(b, (AstNameList){parts, 2}, ""));
}

static AstType find_type(AstPath path) {
    static const struct {
        const char *name;
        AstTypeKind kind;
        bool is_serial;
    } types[] = {
        {"integer", AST_TYPE_INTEGER},
        {"int", AST_TYPE_INTEGER},
        {"int4", AST_TYPE_INTEGER},
        {"oid", AST_TYPE_INTEGER},
        {"bigint", AST_TYPE_BIGINT},
        {"int8", AST_TYPE_BIGINT},
        {"smallint", AST_TYPE_SMALLINT},
        {"int2", AST_TYPE_SMALLINT},
        {"boolean", AST_TYPE_BOOLEAN},
        {"bool", AST_TYPE_BOOLEAN},
        {"real", AST_TYPE_REAL},
        {"float4", AST_TYPE_REAL},
        {"double", AST_TYPE_DOUBLE},
        {"float8", AST_TYPE_DOUBLE},
        {"float", AST_TYPE_DOUBLE},
        {"numeric", AST_TYPE_NUMERIC},
        {"decimal", AST_TYPE_NUMERIC},
        {"timestamptz", AST_TYPE_TIMESTAMPTZ},
        {"text", AST_TYPE_TEXT},
        {"varchar", AST_TYPE_TEXT},
        {"name", AST_TYPE_TEXT},
        {"bytea", AST_TYPE_BYTEA},
        {"void", AST_TYPE_VOID},
        {"smallserial", AST_TYPE_SMALLINT, true},
        {"serial", AST_TYPE_INTEGER, true},
        {"bigserial", AST_TYPE_BIGINT, true},
    };
    if (!path.schema || strcmp(path.schema, "pg_catalog") == 0)
        for (size_t i = 0; i < sizeof types / sizeof *types; i++)
            if (strcmp(path.name, types[i].name) == 0)
                return (AstType){types[i].kind, path, .is_serial = types[i].is_serial};
    return (AstType){AST_TYPE_NAMED, path};
}

static int read_modifier(Builder *b, AstPath path, AstExprList modifiers, int most) {
    const AstExpr *value = modifiers.items[0];
    if (modifiers.count > 1 || value->kind != AST_INTEGER || value->integer < 1 || value->integer > most)
        build_fail(b, STATE_INVALID_PARAMETER_VALUE, value->position,
                   "the size of type %s must be from 1 to %d", path.name, most);
    return (int)value->integer;
}

static int read_precision(Builder *b, AstExprList modifiers) {
    enum { MOST = 1000 };
    const AstExpr *precision = modifiers.items[0], *scale = modifiers.items[modifiers.count - 1];
    if (modifiers.count > 2 || precision->kind != AST_INTEGER || scale->kind != AST_INTEGER ||
        precision->integer < 1 || precision->integer > MOST || scale->integer < -MOST ||
        scale->integer > MOST)
        build_fail(b, STATE_INVALID_PARAMETER_VALUE, precision->position,
                   "type numeric takes a precision from 1 to %d, and a scale from -%d to %d", MOST, MOST,
                   MOST);
    return modifier_of_numeric((int)precision->integer, modifiers.count == 2 ? (int)scale->integer : 0);
}

static AstType modify_type(Builder *b, AstPath path, AstExprList modifiers) {
    enum { REAL_BITS = 24, DOUBLE_BITS = 53 };
    AstType type = find_type(path);
    if (type.kind == AST_TYPE_NUMERIC || !path.schema) upgrade_mark(b, path.position);
    if (modifiers.count == 0 || type.kind == AST_TYPE_NAMED) return type;
    if (type.kind == AST_TYPE_TIMESTAMPTZ && modifiers.items[0]->kind == AST_INTEGER &&
        modifiers.items[0]->integer == 6)
        return type; /* which is the precision that it has anyway */
    if (type.kind == AST_TYPE_NUMERIC)
        type.modifier = read_precision(b, modifiers);
    else if (strcmp(path.name, "varchar") == 0)
        type.modifier = read_modifier(b, path, modifiers, MAX_VARCHAR_LENGTH);
    else if (strcmp(path.name, "float") != 0)
        build_fail(b, STATE_FEATURE_NOT_SUPPORTED, path.position, "type \"%s\" takes no size or scale",
                   path.name);
    else if (read_modifier(b, path, modifiers, DOUBLE_BITS) <= REAL_BITS)
        type.kind = AST_TYPE_REAL;
    return type;
}

AstType build_type(Builder *b, AstNameList parts, AstExprList modifiers) {
    return modify_type(b, build_path(b, parts), modifiers);
}

/* As in PostgreSQL, an x or b right before the quote is not a type's name. */
AstExpr *build_typed_literal(Builder *b, AstNameList type, Token string) {
    AstName first = type.items[0];
    if (first.position + 1 == string.start && (*first.text == 'x' || *first.text == 'b'))
        build_fail(b, STATE_FEATURE_NOT_SUPPORTED, first.position,
                   "bit strings are not supported: write an integer as 0xFF or 0b01, and bytes as '\\xFF'");
    return EXPR(AST_CAST, string.start, .arguments = ONE(build_literal(b, string)),
                .type = build_type(b, type, (AstExprList){0}));
}

AstType build_two_word_type(Builder *b, AstName first, Token second, AstExprList modifiers) {
    bool is_text = strcmp(first.text, "character") == 0 || strcmp(first.text, "char") == 0;
    if (second.kind == TK_VARYING ? !is_text : strcmp(first.text, "double") != 0)
        build_syntax_error(b, second);
    return modify_type(b, (AstPath){NULL, is_text ? "varchar" : "double", first.position}, modifiers);
}

AstType build_zoned_type(Builder *b, AstNameList parts, AstExprList modifiers, Token with) {
    AstPath path = build_path(b, parts);
    if (strcmp(path.name, "timestamp") == 0 && with.end - with.start == (int)strlen("with"))
        path.name = "timestamptz";
    return modify_type(b, path, modifiers);
}

void build_too_many_dimensions(Builder *b, int position) {
    build_fail(b, STATE_FEATURE_NOT_SUPPORTED, position,
               "arrays of more than one dimension are not supported");
}

AstType build_array_type(Builder *b, AstType element) {
    if (element.is_array) build_too_many_dimensions(b, element.path.position);
    if (element.is_serial || element.kind == AST_TYPE_VOID)
        build_fail(b, STATE_FEATURE_NOT_SUPPORTED, element.path.position, "there are no arrays of %s",
                   element.path.name);
    element.is_array = true;
    return element;
}
