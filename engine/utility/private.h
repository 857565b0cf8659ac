/* What the files of utility/ share. */
#pragma once

#include "engine/utility/csv.h"
#include "engine/utility/utility.h"

/* Binds `statement`, which stands inside the command's own, as its `inner`. */
bool utility_bind_inner(Session *session, Command *command, const AstStatement *statement);
bool explain_bind(Session *session, Command *command);
bool explain_run(Session *session, Command *command, const Value *variables, Outcome *outcome);

/* COPY: rows to and from a file, or the caller's stream. */

/* A session's STDIN and STDOUT. */
typedef struct CopyStream {
    ColonnadeCopy callbacks;
    bool is_binary;
} CopyStream;

typedef enum CopyHeader { HEADER_NONE, HEADER_PRESENT, HEADER_MATCH } CopyHeader;

typedef struct CopyOptions {
    CsvDialect dialect;
    CopyHeader header;
    bool may_choose_delimiter, is_binary;
    const char *encoding; /* for iconv; NULL unless one is named */
} CopyOptions;

bool copy_bind(Session *session, Command *command);
bool copy_run(Session *session, Command *command, const Value *variables, Outcome *outcome);
bool copy_from(Session *session, Command *command, const CopyOptions *options, Outcome *outcome);

/* Tells the caller's stream that a COPY begins. */
bool copy_start_stream(Session *session, bool is_from, int column_count);

/* copy_binary.c */
CsvField copy_binary_header(void);
CsvField copy_binary_trailer(void);
/* Takes 2 bytes, and 4 more than its length for each field. Returns the end of what it wrote. */
char *copy_binary_record(const CsvField *fields, int count, char *out);
/* Passes the header. */
bool copy_binary_open(CsvReader *reader, Error *error);
/* `count`, or 0 at the end, or -1 with an error. */
int64_t copy_binary_read(CsvReader *reader, CsvField *fields, int count, Error *error);
