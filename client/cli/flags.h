/* Reads a command line by a table of flags, in Doom's style (-file A B) and in the usual one (--mod=A). */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

/* Words of the command line, each with the name of the flag that brought it. */
typedef struct Words {
    const char **words, **flags;
    int count;
} Words;

typedef struct Size {
    int width, height;
} Size;

/* The comments give the type of the field that a flag fills. */
typedef enum FlagKind {
    FLAG_HEADING, /* none: its `help` titles the flags after it */
    FLAG_SWITCH,  /* bool */
    FLAG_TEXT,    /* const char * */
    FLAG_NUMBER,  /* int, from `least` to `most` */
    FLAG_CHOICE,  /* int: which word of `operand` it is, as in "a|b", counted from 1 */
    FLAG_SIZE,    /* Size, up to `least` by `most` */
    FLAG_REPEAT,  /* Words: one more each time that the flag is given */
    FLAG_LIST,    /* Words: all up to the next flag */
} FlagKind;

typedef struct Flag {
    const char *name, *operand;
    FlagKind kind;
    size_t field;      /* its offset in the struct that is filled */
    unsigned commands; /* a bit for each command that takes the flag */
    const char *help;
    int least, most;
} Flag;

typedef struct FlagTable {
    const Flag *flags;
    int count;
    unsigned command; /* the bit of the command that is being read */
    const char *program;
} FlagTable;

/* Fills `fields`, and adds words that belong to no flag to `operands`. A wrong call is reported on standard
 * error. Call flags_fini and words_fini either way. */
bool flags_parse(const FlagTable *table, int count, char **words, void *fields, Words *operands);
void flags_fini(const FlagTable *table, void *fields);
void flags_print_help(const FlagTable *table, FILE *out);
/* Reports a failure. */
bool words_add(Words *list, const char *word, const char *flag);
void words_fini(Words *words);

/* A whole decimal number within bounds, and nothing else. */
bool parse_number(const char *text, int least, int most, int *number);
