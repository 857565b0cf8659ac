/* Records in CSV, and in PostgreSQL's text format with its backslashes. */
#pragma once

#include "storage/base/arena.h"
#include "storage/base/error.h"

#include <stdint.h>

typedef struct CsvDialect {
    bool is_csv;
    char delimiter, quote, escape;
    const char *null; /* the field that stands for NULL */
} CsvDialect;

typedef struct CsvField {
    const char *bytes; /* a null pointer for NULL */
    size_t length;
} CsvField;

/* Lines may end in LF, CR LF or CR. Fields are decoded in place, and point into the text. */
typedef struct CsvReader {
    CsvDialect dialect;
    char *at, *end;
    int64_t line, next_line; /* where the last record began, and where the next does */
    int64_t filled; /* how many of the last record's fields there are up to the last that is not blank */
} CsvReader;

CsvReader csv_reader(CsvDialect dialect, char *text, size_t length);
bool csv_at_end(const CsvReader *reader);
/* Keeps the record's first `capacity` fields, and returns how many it has, or -1 with an error. */
int64_t csv_read(CsvReader *reader, CsvField *fields, int capacity, Error *error);

/* The most bytes that a field of this length can take when written. */
size_t csv_field_bound(const CsvDialect *dialect, size_t length);
/* Writes a field at `out`, and returns its end. */
char *csv_write(const CsvDialect *dialect, CsvField field, char *out);
