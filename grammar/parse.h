/* Turns SQL text into syntax trees. The caller owns all memory, and frees a tree by dropping its arena. */
#pragma once

#include "grammar/ast.h"
#include "storage/base/arena.h"
#include "storage/base/error.h"

#include <stddef.h>

enum {
    PARSE_MAX_STATEMENT_BYTES = 64 << 20,
    PARSE_MAX_HEIGHT = 1000, /* of a tree; lists (AND, OR, IN, VALUES, UNION) count once */
    PARSE_MAX_NAME_BYTES = 63,
    PARSE_MAX_PARAMETER = 65535,
};

/* Parses the statement at `*offset` in the NUL-terminated script `text`, skipping empty ones, and moves
 * `*offset` past its semicolon, even after an error. `*statement` is NULL when the script has no more.
 * Positions count from the start of `text`. */
bool parse_statement(Arena *arena, const char *text, int *offset, AstStatement **statement, Error *error);
/* All of `text` as one expression. NULL on error. */
AstExpr *parse_expression(Arena *arena, const char *text, Error *error);
/* All of `text` as a plpgsql body, giving an AST_STEP_BLOCK. NULL on error. */
AstStep *parse_block(Arena *arena, const char *text, Error *error);

typedef enum ParseEnding {
    PARSE_BLANK,    /* only spaces and comments */
    PARSE_COMPLETE, /* the last token is a semicolon outside parentheses */
    PARSE_OPEN,     /* a statement, string or comment is unfinished */
} ParseEnding;

/* Tells a console whether to run `text` or to ask for another line. Allocates nothing. */
ParseEnding parse_ending(const char *text);
/* The keywords in lower case and in order; NULL past the end. */
const char *parse_keyword_at(int number);
/* Whether `name` must stand in double quotes to be read back as itself. */
bool parse_needs_quotes(const char *name);
/* Whether a word in lower case is no name somewhere in our grammar or in PostgreSQL's. */
bool parse_is_reserved(const char *word, size_t length);
/* A source whose positions count from the start of `text`. */
AstSource parse_source(const char *text);

/* Rewrites a statement that version 0.1.0 saved, so that it means what it did. NULL with an error. */
const char *parse_upgrade(Arena *arena, const char *text, Error *error);
