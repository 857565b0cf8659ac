/* Cuts SQL text into tokens. It allocates nothing and never fails: a fault is a token of its own. */
#pragma once

#include "storage/base/hex.h"
#include "storage/base/utf8.h"

/* The other kinds are the TK_ constants that Lemon makes from sql.y. */
enum {
    TOKEN_END = 0,
    TOKEN_STRAY = -1,
    TOKEN_BAD_NUMBER = -2,
    TOKEN_OPEN_STRING = -3,
    TOKEN_OPEN_NAME = -4,
    TOKEN_OPEN_COMMENT = -5,
};

typedef struct Token {
    int kind;
    int start, end; /* byte offsets */
} Token;

/* The first token at or after `offset` in the NUL-terminated `text`. */
Token token_scan(const char *text, int offset);
/* Whether a name without quotes can start with this byte. */
bool token_starts_word(char c);
/* 2, 8 or 16 after the prefixes 0b, 0o and 0x, and otherwise 10. */
int token_number_base(const char *number);
/* The kind of a keyword, or TK_NAME. */
int keyword_kind(const char *word, size_t length);
