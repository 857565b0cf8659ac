/* Finds where a statement or a backslash command stands in text that arrives a line at a time.
 *
 * It remembers the quote or comment that is open, so that no byte is read twice however many lines a
 * statement has. A zeroed Splitter stands at the start of a statement. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct Splitter {
    size_t at;              /* how much of the statement has been read */
    char quote;             /* the ', " or $ that is open, or NUL */
    bool has_escapes;       /* the open string began with E */
    size_t tag, tag_length; /* where the open dollar quote is spelt */
    int comment_depth;
    bool has_token;
} Splitter;

typedef enum Split { SPLIT_NONE, SPLIT_SEMICOLON, SPLIT_COMMAND } Split;

/* Reads on in `statement`, which may have grown by whole lines since the last call. Leaves `at` after the
 * semicolon, at the command's backslash, or at the end. */
Split splitter_next(Splitter *splitter, const char *statement);

/* Whether it has met nothing but spaces and finished comments. */
static inline bool splitter_is_blank(const Splitter *splitter) {
    return !splitter->has_token && !splitter->comment_depth;
}
