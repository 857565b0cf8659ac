/* COPY: rows to and from a file, or the caller's stream. */
#pragma once

#include "engine/command.h"
#include "engine/csv.h"

typedef enum CopyHeader { HEADER_NONE, HEADER_PRESENT, HEADER_MATCH } CopyHeader;

typedef struct CopyOptions {
    CsvDialect dialect;
    CopyHeader header;
    bool may_choose_delimiter;
    const char *encoding; /* for iconv; NULL unless one is named */
} CopyOptions;

bool copy_bind(Session *session, Command *command);
bool copy_run(Session *session, Command *command, const Value *variables, Outcome *outcome);
bool copy_from(Session *session, Command *command, const CopyOptions *options, Outcome *outcome);

/* Tells the caller's stream that a COPY begins. */
bool copy_start_stream(Session *session, bool is_from, int column_count);
