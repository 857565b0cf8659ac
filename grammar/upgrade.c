/* Version 0.1.0 had no NUMERIC, and its saves hold SQL as text. That text keeps its meaning by being
 * rewritten as it is loaded: 1.5 becomes 1.5::float8, the type numeric becomes float8, and sum(x) becomes
 * v0_1.sum(x), which the binder gives the old type. A function or type whose name has since become a
 * built-in's gets its schema. */
#include "grammar/build.h"
#include "grammar/lemon.h"

#include <stdio.h>

enum { MOST_ADDED = 8 }; /* bytes, for one token */

void upgrade_mark(Builder *b, int position) {
    if (b->marks) b->marks[position] = true;
}

static bool is_among(const char *words, const char *text, Token token) {
    char spaced[PARSE_MAX_NAME_BYTES + 3];
    bool is_quoted = text[token.start] == '"';
    snprintf(spaced, sizeof spaced, " %.*s ", token.end - token.start - 2 * is_quoted,
             text + token.start + is_quoted);
    return strcasestr(words, spaced);
}

/* Writes a token that is marked. */
static char *put_marked(char *out, const char *text, Token previous, Token token) {
    static const char retyped[] =
        " sum avg var_pop var_samp variance stddev_pop stddev_samp stddev round trunc log div ";
    static const char taken[] =
        " now corr array_agg percentile_cont regexp_replace date_part date_trunc to_timestamp ";
    Token next = token_scan(text, token.end), name = next.kind == TK_DOT ? token_scan(text, next.end) : token;
    bool is_call = token_scan(text, name.end).kind == TK_LP,
         is_in_catalog = is_among(" pg_catalog ", text, token);
    if (is_call && is_in_catalog && is_among(retyped, text, name)) return stpcpy(out, UPGRADE_SCHEMA);
    if (!is_call && is_among(" numeric decimal ", text, token)) return stpcpy(out, "float8");
    if (!is_call && is_among(" oid timestamptz ", text, token)) out = stpcpy(out, "public.");
    if (is_call && next.kind == TK_LP)
        out = stpcpy(out, is_among(retyped, text, token) ? UPGRADE_SCHEMA "."
                          : is_among(taken, text, token) ? "public."
                                                         : "");
    out = mempcpy(out, text + token.start, (size_t)(token.end - token.start));
    bool is_least_integer = previous.kind == TK_MINUS && is_among(" 9223372036854775808 ", text, token);
    return token.kind == TK_DECIMAL || (token.kind == TK_INTEGER && !is_least_integer)
               ? stpcpy(out, "::float8")
               : out;
}

static char *put_string(char *out, const char *string) {
    *out++ = '\'';
    for (; *string; string++)
        if ((*out++ = *string) == '\'') *out++ = '\'';
    return stpcpy(out, "'");
}

/* Parses all of the text, and returns its last statement if it has statements. What does not parse has no
 * marks, and fails later as it would have. */
static const AstStatement *find_marks(Arena *arena, const char *text, int goal, Marks marks, Error *error) {
    const void *parsed = NULL;
    for (Token token = token_scan(text, 0), previous = {TK_SEMICOLON}; token.kind > TOKEN_END;
         previous = token, token = token_scan(text, token.end)) {
        if (previous.kind != TK_SEMICOLON || token.kind == TK_SEMICOLON) continue;
        parsed = parse_goal(arena, text, goal, token, marks, error);
        if (goal == TK_GOAL_BLOCK || (!parsed && error->state == STATE_OUT_OF_MEMORY)) return NULL;
    }
    return parsed;
}

/* NULL when memory fails. */
static const char *upgrade(Arena *arena, const char *text, int goal, bool is_body, Error *error) {
    size_t length = strlen(text), room = length + 3;
    Marks marks = ARENA_ARRAY(arena, bool, length + 1);
    if (!marks) return NULL;
    const AstStatement *statement = find_marks(arena, text, goal, marks, error);
    if (error->state == STATE_OUT_OF_MEMORY) return NULL;
    bool is_routine =
        statement && (statement->kind == AST_CREATE_FUNCTION || statement->kind == AST_CREATE_PROCEDURE);
    AstSource body = {0};
    if (is_routine && !is_body && statement->routine.language != AST_LANGUAGE_EXPRESSION) {
        body = statement->routine.body;
        bool is_sql = statement->routine.language == AST_LANGUAGE_SQL;
        const char *upgraded =
            upgrade(arena, body.text, is_sql ? TK_GOAL_STATEMENT : TK_GOAL_BLOCK, true, error);
        if (!upgraded) return NULL;
        body.text = strcmp(upgraded, body.text) ? upgraded : NULL;
        room += 2 * strlen(upgraded);
    }
    for (size_t i = 0; i < length; i++) room += (size_t)marks[i] * MOST_ADDED;
    char *result = arena_alloc(arena, room), *out = result;
    Token previous = {0};
    for (Token token; result && (token = token_scan(text, previous.end)).kind > TOKEN_END; previous = token) {
        out = mempcpy(out, text + previous.end, (size_t)(token.start - previous.end));
        if (body.text && token.start < body.start && body.end < token.end)
            out = put_string(out, body.text);
        else if (marks[token.start])
            out = put_marked(out, text, previous, token);
        else
            out = mempcpy(out, text + token.start, (size_t)(token.end - token.start));
    }
    if (result) stpcpy(out, text + previous.end);
    return result;
}

const char *parse_upgrade(Arena *arena, const char *text, Error *error) {
    const char *upgraded = upgrade(arena, text, TK_GOAL_STATEMENT, false, &(Error){0});
    if (!upgraded) error_out_of_memory(error);
    return upgraded;
}
