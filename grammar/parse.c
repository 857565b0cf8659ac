/* Feeds tokens to the grammar, and settles those whose kind depends on their neighbours. */
#include "grammar/build.h"
#include "grammar/lemon.h"

#include <string.h>
#include <strings.h>

static bool is_word(const Builder *b, Token token, const char *word) {
    size_t length = strlen(word);
    return (size_t)(token.end - token.start) == length && !strncasecmp(b->text + token.start, word, length);
}

/* Words that are names anywhere but at the start of their phrase. */
static int settle_phrase(Builder *b) {
    Token word = b->current;
    int next = b->next.kind;
    if ((next == TK_LB || next == TK_LP) && is_word(b, word, "array")) return TK_ARRAY;
    if (is_word(b, word, "current_timestamp")) return TK_NILADIC; /* which is too long for a keyword */
    if (word.kind == TK_WITH && b->previous.kind == TK_RP && is_word(b, b->next, "ordinality"))
        return TK_WITH_ORDINALITY;
    if (next != TK_TIME && next != TK_GROUP && (next != TK_LP || !is_word(b, word, "extract")))
        return word.kind;
    Token third = token_scan(b->text, b->next.end);
    if (next == TK_LP) return token_scan(b->text, third.end).kind == TK_FROM ? TK_EXTRACT : word.kind;
    if (next == TK_GROUP) return third.kind == TK_LP && is_word(b, word, "within") ? TK_WITHIN : word.kind;
    if (third.kind != TK_ZONE) return word.kind;
    if (is_word(b, word, "at"))
        build_fail(b, STATE_FEATURE_NOT_SUPPORTED, word.start,
                   "AT TIME ZONE is not supported: times are in UTC");
    return word.kind == TK_WITH || is_word(b, word, "without") ? TK_ZONED : word.kind;
}

static bool starts_step(const Builder *b) {
    int last = b->previous.kind;
    return b->goal == TK_GOAL_BLOCK && (last == TK_SEMICOLON || last == TK_BEGIN || last == TK_THEN ||
                                        last == TK_ELSE || last == TK_LOOP || last == TK_FOR_BODY);
}

static int settle_kind(Builder *b) {
    int kind = b->current.kind, next = b->next.kind;
    if (kind == TK_STRING || !token_starts_word(b->text[b->current.start])) return kind;
    if (b->previous.kind == TK_DOT) return TK_NAME;
    if ((next == TK_DOT || next == TK_ASSIGN) && sql_can_be_name(kind)) return TK_NAME;
    switch (kind) {
    case TK_NOT:
        return next == TK_IN || next == TK_LIKE || next == TK_ILIKE || next == TK_BETWEEN ? TK_NOT_INFIX
                                                                                          : kind;
    case TK_FOR: b->awaits_loop |= starts_step(b); return kind;
    case TK_LOOP: /* it ends a query, which could otherwise take it for an alias */
        if (!b->awaits_loop) return kind;
        b->awaits_loop = false;
        return TK_FOR_BODY;
    case TK_ROW: return next == TK_LP ? TK_ROW_CALL : kind;
    case TK_OPERATOR:
    case TK_OVERLAY:
    case TK_POSITION:
    case TK_SUBSTRING:
    case TK_TRIM: return next == TK_LP ? kind : TK_NAME;
    case TK_NAME:
    case TK_WITH: return settle_phrase(b);
    default: return kind;
    }
}

int parse_advance(Builder *b) {
    b->previous = b->current;
    b->current = b->next;
    if (b->current.kind < TOKEN_END) build_syntax_error(b, b->current);
    if (b->current.kind == TOKEN_END) return TOKEN_END;
    if (b->current.end - b->start > PARSE_MAX_STATEMENT_BYTES)
        build_fail(b, STATE_PROGRAM_LIMIT_EXCEEDED, b->start, "statement is too long (the limit is %d MB)",
                   PARSE_MAX_STATEMENT_BYTES >> 20);
    bool is_last = b->goal == TK_GOAL_STATEMENT && b->current.kind == TK_SEMICOLON;
    b->next =
        is_last ? (Token){TOKEN_END, b->current.end, b->current.end} : token_scan(b->text, b->current.end);
    return b->current.kind = settle_kind(b);
}

static void run_grammar(Attempt *attempt) { sql_run((Builder *)attempt); }

/* Lemon has one start symbol, so a made-up first token, the goal, tells it what kind of text follows. */
void *parse_goal(Arena *arena, const char *text, int goal, Token first, Marks marks, Error *error) {
    Builder b = {
        {arena, error}, text,          goal, first.start, .current = {goal, first.start, first.start},
        .next = first,  .marks = marks};
    return attempt_run(&b.attempt, run_grammar) ? b.result : NULL;
}

bool parse_statement(Arena *arena, const char *text, int *offset, AstStatement **statement, Error *error) {
    Token token = token_scan(text, *offset);
    while (token.kind == TK_SEMICOLON) token = token_scan(text, token.end);
    *statement = NULL;
    *offset = token.end;
    if (token.kind == TOKEN_END) return true;
    *statement = parse_goal(arena, text, TK_GOAL_STATEMENT, token, NULL, error);
    /* A script may go on after a statement that fails, so the end of that is found too. */
    if (*statement) token.end = (*statement)->source.end;
    for (; token.kind != TK_SEMICOLON && token.kind != TOKEN_END; *offset = token.end)
        token = token_scan(text, token.end);
    return *statement != NULL;
}

AstExpr *parse_expression(Arena *arena, const char *text, Error *error) {
    return parse_goal(arena, text, TK_GOAL_EXPRESSION, token_scan(text, 0), NULL, error);
}

AstStep *parse_block(Arena *arena, const char *text, Error *error) {
    return parse_goal(arena, text, TK_GOAL_BLOCK, token_scan(text, 0), NULL, error);
}

ParseEnding parse_ending(const char *text) {
    ParseEnding ending = PARSE_BLANK;
    int depth = 0;
    for (Token token = token_scan(text, 0); token.kind != TOKEN_END; token = token_scan(text, token.end)) {
        if (token.kind == TK_LP) depth++;
        if (token.kind == TK_RP && depth > 0) depth--;
        ending = token.kind == TK_SEMICOLON && depth == 0 ? PARSE_COMPLETE : PARSE_OPEN;
    }
    return ending;
}

bool parse_needs_quotes(const char *name) {
    for (const char *at = name; *at; at++)
        if (ascii_lower(*at) != *at) return true;
    Token token = token_scan(name, 0);
    return !token_starts_word(name[0]) || token.start || name[token.end] || !sql_can_be_name(token.kind);
}

AstSource parse_source(const char *text) { return (AstSource){text, 0, (int)strlen(text)}; }
