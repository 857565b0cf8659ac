/* Prepared statements and their results, as the server needs them beyond colonnade.h. */
#pragma once

#include "engine/dml/dml.h"

struct ColonnadeResult {
    const AstStatement *statement; /* NULL for an empty one */
    const char *control_tag;       /* of BEGIN, COMMIT and the like */
    Shape shape;
    const Rows *rows; /* NULL for a command */
    int64_t count;
    Arena *arena;
    char *tag_buffer; /* of TAG_SIZE bytes */
};

enum { TAG_SIZE = 64 };

/* A parameter as the caller gave it. */
typedef struct Argument {
    bool is_bound;
    Type type;
    Value value;
    Text *text; /* owned */
} Argument;

struct ColonnadeStatement {
    Session *session;
    const AstStatement *ast; /* NULL if it is empty */
    Command command;
    int parameter_count;
    BindVariable *variables; /* whose types may be given before the first statement_describe */
    Argument *arguments;
    Value *values;
    SharedArena *syntax;
    Arena arena; /* for one run and its result */
    ColonnadeResult result;
    char tag_buffer[TAG_SIZE];
    ColonnadeStatement *next, **link;
};

/* The statement at `*offset`, which moves past it even after an error. It is parsed and no more. Its `ast` is
 * NULL at the end of the text. NULL with a reported error, which fails an open transaction. */
ColonnadeStatement *statement_parse(Session *session, const char *sql, int *offset);
/* Whether all statements from `offset` on can be parsed. Reports as statement_parse does. */
bool statement_check_syntax(Session *session, const char *sql, int offset);
/* Binds it, so that its command has a shape and its parameters have types. Reports errors. */
bool statement_describe(ColonnadeStatement *statement);
/* After statement_describe. Parameters are numbered from 0. */
Type statement_parameter_type(const ColonnadeStatement *statement, int parameter);
/* Whether its result has rows, after statement_describe. */
bool statement_gives_rows(const ColonnadeStatement *statement);
