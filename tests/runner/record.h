/* Cuts the text of a .test file into records, in place. */
#pragma once

#include <stdbool.h>

typedef struct Reader {
    char *rest;
    int line;
} Reader;

typedef struct Record {
    int line;
    char *header;
    char *sql;      /* may be empty */
    char *expected; /* what follows ----, or NULL */
} Record;

void reader_init(Reader *reader, char *text);
/* The next record that is meant for this engine. False at the end. */
bool reader_next(Reader *reader, Record *record);
/* Takes a word from the front of `*text`; the empty one when there is none. */
char *take_word(char **text);
