/* Reads and writes the records of CSV and of the text format. */
#include "engine/utility/csv.h"
#include "storage/base/hex.h"

#include <string.h>

static const char controls[] = "\b\f\n\r\t\v", control_letters[] = "bfnrtv";

CsvReader csv_reader(CsvDialect dialect, char *text, size_t length) {
    return (CsvReader){dialect, text, text + length, 0, 1};
}

static bool is_line_end(char byte) { return byte == '\n' || byte == '\r'; }

/* A line of \. ends the data, as in PostgreSQL's text format. */
bool csv_at_end(const CsvReader *reader) {
    const char *at = reader->at;
    ptrdiff_t left = reader->end - at;
    return left == 0 || (!reader->dialect.is_csv && left >= 2 && at[0] == '\\' && at[1] == '.' &&
                         (left == 2 || is_line_end(at[2])));
}

static bool ends_field(const CsvReader *reader, const char *at) {
    return at == reader->end || *at == reader->dialect.delimiter || is_line_end(*at);
}

static bool is_null(const CsvDialect *dialect, const char *bytes, size_t length) {
    return length == strlen(dialect->null) && memcmp(bytes, dialect->null, length) == 0;
}

static bool read_quoted(CsvReader *reader, CsvField *field, Error *error) {
    const CsvDialect *dialect = &reader->dialect;
    char *out = reader->at, *at = reader->at + 1;
    field->bytes = out;
    for (;; at++) {
        if (at == reader->end)
            return error_set(error, STATE_BAD_COPY_FILE_FORMAT, "a quoted field is never closed");
        bool is_last = at + 1 == reader->end;
        if (*at == dialect->escape && !is_last && (at[1] == dialect->quote || at[1] == dialect->escape))
            at++;
        else if (*at == dialect->quote)
            break;
        reader->next_line += *at == '\n' || (*at == '\r' && (is_last || at[1] != '\n'));
        *out++ = *at;
    }
    field->length = (size_t)(out - field->bytes);
    for (at++; !ends_field(reader, at) && *at == ' ';) at++;
    reader->at = at;
    if (ends_field(reader, at)) return true;
    error_set(error, STATE_BAD_COPY_FILE_FORMAT, "a quoted field goes on after its closing quote");
    error_hint(error, "Write a quote inside a field twice, and check the DELIMITER.");
    return false;
}

/* `*at` is just past a backslash. */
static char read_escape(char **at, const char *end) {
    bool is_hex = **at == 'x' && *at + 1 < end && hex_digit_value((*at)[1], 16) >= 0;
    int base = is_hex ? 16 : 8, value = 0, count = 0;
    for (*at += is_hex; count < (is_hex ? 2 : 3) && *at < end && hex_digit_value(**at, base) >= 0; count++)
        value = value * base + hex_digit_value(*(*at)++, base);
    if (count) return (char)value;
    const char *letter = memchr(control_letters, **at, sizeof control_letters - 1);
    char byte = *(*at)++;
    return letter ? controls[letter - control_letters] : byte;
}

static void read_plain(CsvReader *reader, CsvField *field) {
    bool has_escapes = !reader->dialect.is_csv;
    char *start = reader->at, *end = start;
    while (!ends_field(reader, end)) end += 1 + (has_escapes && *end == '\\' && end + 1 < reader->end);
    reader->at = end;
    *field = (CsvField){start, (size_t)(end - start)};
    if (is_null(&reader->dialect, start, field->length)) field->bytes = NULL;
    if (!field->bytes || !has_escapes) return;
    char *out = start;
    for (char *at = start; at < end;) {
        char byte = *at++;
        *out++ = byte == '\\' && at < end ? read_escape(&at, end) : byte;
    }
    field->length = (size_t)(out - start);
}

int64_t csv_read(CsvReader *reader, CsvField *fields, int capacity, Error *error) {
    reader->line = reader->next_line++;
    reader->filled = 0;
    for (int64_t count = 0;;) {
        CsvField field;
        if (!ends_field(reader, reader->at)) reader->filled = count + 1;
        if (!reader->dialect.is_csv || reader->at == reader->end || *reader->at != reader->dialect.quote)
            read_plain(reader, &field);
        else if (!read_quoted(reader, &field, error))
            return -1;
        if (count < capacity) fields[count] = field;
        count++;
        if (reader->at == reader->end) return count;
        char ending = *reader->at++;
        if (ending == '\r' && reader->at < reader->end && *reader->at == '\n') reader->at++;
        if (is_line_end(ending)) return count;
    }
}

size_t csv_field_bound(const CsvDialect *dialect, size_t length) {
    return 2 * length + 2 + strlen(dialect->null);
}

static bool needs_quotes(const CsvDialect *dialect, CsvField field) {
    for (size_t i = 0; i < field.length; i++)
        if (field.bytes[i] == dialect->delimiter || field.bytes[i] == dialect->quote ||
            is_line_end(field.bytes[i]))
            return true;
    return is_null(dialect, field.bytes, field.length) || field.length == 0 ||
           (field.length >= 2 &&
            (memcmp(field.bytes, "\\.", 2) == 0 || memcmp(field.bytes, "\xEF\xBB", 2) == 0));
}

char *csv_write(const CsvDialect *dialect, CsvField field, char *out) {
    if (!field.bytes) return mempcpy(out, dialect->null, strlen(dialect->null));
    bool is_quoted = dialect->is_csv && needs_quotes(dialect, field);
    if (is_quoted) *out++ = dialect->quote;
    for (size_t i = 0; i < field.length; i++) {
        char byte = field.bytes[i];
        const char *control = dialect->is_csv ? NULL : memchr(controls, byte, sizeof controls - 1);
        if (is_quoted && (byte == dialect->quote || byte == dialect->escape)) *out++ = dialect->escape;
        if (!dialect->is_csv && (control || byte == '\\' || byte == dialect->delimiter)) *out++ = '\\';
        *out++ = control ? control_letters[control - controls] : byte;
    }
    if (is_quoted) *out++ = dialect->quote;
    return out;
}
