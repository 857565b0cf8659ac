/* COPY FROM. All input is read before the writer is taken, so that a slow sender delays nobody. */
#include "engine/utility/private.h"
#include "query/functions/binary.h"
#include "storage/base/files.h"

#include <fcntl.h>
#include <iconv.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct Load {
    Session *session;
    const CommandSpec *spec;
    const AstCopy *ast;
    const CopyOptions *options;
    Arena arena;
    char *text;
    size_t length;
    const Object *table;
    int *columns; /* the table's, for each field */
    int count;
    CsvReader reader;
    CsvField *fields;    /* room for one more than the table has columns */
    int64_t blank_count; /* of the rows of separators alone */
} Load;

static bool choose_columns(Load *load) {
    Session *session = load->session;
    const char *role = load->spec->scope.role;
    AstNameList names = load->ast->columns;
    load->table = find_stored_table(session, load->spec->scope, load->spec->source, load->ast->table);
    if (!load->table || !rights_require(session->catalog, role, load->table, AST_MAY_INSERT, &session->error))
        return false;
    const Table *table = load->table->table.table;
    load->columns = ARENA_ARRAY(&load->arena, int, table->column_count + 1);
    load->fields = ARENA_ARRAY(&load->arena, CsvField, table->column_count + 1);
    if (!load->columns || !load->fields) return session_out_of_memory(session);
    for (load->count = 0; load->count < names.count; load->count++)
        if (!table_list_column(table, names.items[load->count].text, load->columns, load->count,
                               &session->error))
            return error_point(&session->error, load->spec->source, names.items[load->count].position);
    for (int i = 0; !names.count && i < table->column_count; i++)
        if (!load->table->table.columns[i].generated.expr) load->columns[load->count++] = i;
    return true;
}

/* Input */

/* From the file, or from the stream if `file` is -1. */
static bool read_all(Load *load, int file) {
    Session *session = load->session;
    for (;;) {
        size_t capacity = memory_size(load->text);
        if (load->length == capacity) {
            capacity += capacity / 2 + (1 << 16);
            char *larger = memory_resize(&session->memory, load->text, capacity);
            if (!larger) return session_out_of_memory(session);
            load->text = larger;
        }
        char *room = load->text + load->length;
        if (file < 0) session_pause(session);
        ptrdiff_t count = file >= 0 ? read(file, room, capacity - load->length)
                                    : session->copy->callbacks.read(session->copy->callbacks.user, room,
                                                                    capacity - load->length);
        if (file < 0 && !session_resume(session)) return false;
        if (count < 0 && file >= 0) return file_fail(&session->error, "read", load->ast->file);
        if (count < 0) return error_set(&session->error, STATE_QUERY_CANCELED, "COPY from stdin failed");
        if (count == 0) return true;
        load->length += (size_t)count;
        if (!session_may_go_on(session)) return false;
    }
}

/* psql passes on the line that ends the data in a script: a backslash and a dot. */
static void drop_end_mark(Load *load) {
    size_t end = load->length;
    if (!end || load->text[--end] != '\n') return;
    if (end && load->text[end - 1] == '\r') end--;
    if (end >= 2 && memcmp(load->text + end - 2, "\\.", 2) == 0 && (end == 2 || load->text[end - 3] == '\n'))
        load->length = end - 2;
}

static bool read_input(Load *load) {
    Session *session = load->session;
    const char *path = load->ast->file;
    if (!path) {
        bool ok = copy_start_stream(session, true, load->count) && read_all(load, -1);
        if (!load->options->is_binary) drop_end_mark(load);
        return ok;
    }
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) return file_fail(&session->error, "open", path);
    struct stat status;
    bool ok = fstat(file, &status) == 0 && S_ISREG(status.st_mode)
                  ? read_all(load, file)
                  : error_set(&session->error, STATE_WRONG_OBJECT_TYPE, "\"%s\" is not a regular file", path);
    close(file);
    return ok;
}

static bool starts_with(const Load *load, const char *mark) {
    return load->length >= strlen(mark) && memcmp(load->text, mark, strlen(mark)) == 0;
}

/* Converts the text to UTF-8 if an option or a byte order mark says that it is something else. */
static bool decode(Load *load) {
    Session *session = load->session;
    const char *encoding = load->options->encoding;
    if (!encoding && (starts_with(load, "\xFF\xFE") || starts_with(load, "\xFE\xFF"))) encoding = "UTF-16";
    if (!encoding) return true;
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return error_set(&session->error, STATE_INVALID_PARAMETER_VALUE, "encoding \"%s\" is not known",
                         encoding);
    size_t room = 4 * load->length + 1, left = load->length;
    char *decoded = memory_alloc(&session->memory, room), *in = load->text, *out = decoded;
    bool ok =
        decoded ? iconv(converter, &in, &left, &out, &room) != (size_t)-1 ||
                      error_set(&session->error, STATE_CHARACTER_NOT_IN_REPERTOIRE,
                                "byte %zu is not valid in encoding \"%s\"", load->length - left + 1, encoding)
                : session_out_of_memory(session);
    iconv_close(converter);
    memory_free(&session->memory, load->text);
    load->text = decoded;
    load->length = ok ? (size_t)(out - decoded) : 0;
    return ok;
}

/* Records */

static const Column *column_of(const Load *load, int field) {
    return &load->table->table.table->columns[load->columns[field]];
}

static bool blame(const Load *load, int field) {
    return report_context(load->session, "COPY %s, line %" PRId64 "%s%s", load->table->named.name,
                          load->reader.line, field < 0 ? "" : ", column ",
                          field < 0 ? "" : column_of(load, field)->name);
}

/* The number of fields of the next record, 0 at the end, or -1 for an error. An empty line is a record only
 * where there is one column. Spreadsheets write separators for the empty cells below a table and to its
 * right. */
static int64_t next_record(Load *load) {
    if (load->options->is_binary)
        return copy_binary_read(&load->reader, load->fields, load->count, &load->session->error);
    while (!csv_at_end(&load->reader)) {
        const char *at = load->reader.at, *end = load->reader.end;
        while (at < end && *at == ' ' && load->reader.dialect.delimiter != ' ') at++;
        bool is_empty = at == end || *at == '\n' || *at == '\r';
        int capacity = load->table->table.table->column_count + 1;
        int64_t count = csv_read(&load->reader, load->fields, capacity, &load->session->error);
        if (count < 0) blame(load, -1);
        const CsvReader *reader = &load->reader;
        bool is_padded = reader->dialect.is_csv && count > 1 && reader->filled <= load->count;
        if (is_padded && !reader->filled && !*reader->dialect.null)
            load->blank_count++;
        else if (!is_empty || load->count == 1)
            return is_padded && count > load->count ? load->count : count;
    }
    return 0;
}

static bool refuse_field_count(const Load *load, int64_t count) {
    Error *error = &load->session->error;
    error_set(error, STATE_BAD_COPY_FILE_FORMAT, "expected %d fields, but the line has %" PRId64, load->count,
              count);
    CsvField first = load->fields[0];
    for (const char *other = "|\t,;"; count < load->count && first.bytes && *other; other++)
        if (*other != load->reader.dialect.delimiter && memchr(first.bytes, *other, first.length))
            error_hint(error, "Try WITH (FORMAT csv, DELIMITER %s).",
                       *other == '\t' ? "E'\\t'" : (char[]){'\'', *other, '\'', 0});
    return blame(load, -1);
}

static const char *shown_bytes(CsvField field) { return field.bytes ? field.bytes : ""; }

static int shown_length(CsvField field) {
    return !field.bytes ? 0 : field.length < ERROR_MESSAGE_SIZE ? (int)field.length : ERROR_MESSAGE_SIZE;
}

static int column_named(const Table *table, CsvField field) {
    while (field.bytes && field.length && field.bytes[field.length - 1] == ' ') field.length--;
    for (; field.bytes && field.length && *field.bytes == ' '; field.length--) field.bytes++;
    int found = -1;
    for (int i = 0; field.bytes && i < table->column_count; i++) {
        const char *name = table->columns[i].name;
        if (strlen(name) != field.length) continue;
        if (memcmp(name, field.bytes, field.length) == 0) return i;
        if (strncasecmp(name, field.bytes, field.length) == 0) found = i;
    }
    return found;
}

/* Whether the record that `reader` has just read holds names of the table's columns, and nothing else. */
static bool names_columns(const Load *load, const CsvReader *reader) {
    const Table *table = load->table->table.table;
    for (int i = 0; i < reader->filled; i++)
        if (i == table->column_count || column_named(table, load->fields[i]) < 0) return false;
    return reader->filled > 0;
}

/* Reads a copy of the first lines with this delimiter. Returns the line of the header if only shorter records
 * stand before it, or -1 if the table starts at once. Otherwise it is 1 if a later record has several values,
 * or 0. */
static int64_t look_for_title(Load *load, char delimiter) {
    enum { MOST_LINES = 10 };
    char start[4096];
    size_t length = (size_t)(load->reader.end - load->reader.at);
    if (length > sizeof start) length = sizeof start;
    CsvReader reader = csv_reader(load->reader.dialect, memcpy(start, load->reader.at, length), length);
    reader.dialect.delimiter = delimiter;
    int capacity = load->table->table.table->column_count + 1;
    int64_t first = 0, widest = 0;
    while (reader.line < MOST_LINES && !csv_at_end(&reader) &&
           csv_read(&reader, load->fields, capacity, &(Error){0}) > 0) {
        if (names_columns(load, &reader)) return widest && widest < reader.filled ? reader.line : -1;
        if (!first) first = reader.filled;
        if (reader.filled > widest) widest = reader.filled;
    }
    return first > 1 ? -1 : widest > 1;
}

static void refuse_title(Load *load, int64_t header_line) {
    Error *error = &load->session->error;
    error_set(error, STATE_BAD_COPY_FILE_FORMAT,
              "the file starts with a title row; its header is on line %" PRId64, header_line);
    error_hint(error, "Delete the lines above the header%s.",
               load->options->header ? "" : ", and add HEADER");
    load->reader.line = 1;
    blame(load, -1);
}

/* The first mark after the header's first name is the delimiter, if that name is a column's. */
static void choose_delimiter(Load *load) {
    CsvReader *reader = &load->reader;
    const char *end = reader->at;
    while (end < reader->end && *end && !strchr(",;\t|\r\n", *end)) end++;
    CsvField name = {reader->at, (size_t)(end - reader->at)};
    if (name.length >= 2 && name.bytes[0] == '"' && end[-1] == '"')
        name = (CsvField){name.bytes + 1, name.length - 2};
    if (end < reader->end && *end && strchr(";\t|", *end) &&
        column_named(load->table->table.table, name) >= 0)
        reader->dialect.delimiter = *end;
}

/* Without a list of columns, a header that has only the table's names says which columns the file has. */
static bool read_header(Load *load) {
    const Table *table = load->table->table.table;
    Error *error = &load->session->error;
    if (load->options->may_choose_delimiter) choose_delimiter(load);
    int64_t count = next_record(load);
    if (count <= 0) return count == 0;
    bool chooses = !load->ast->columns.count && load->options->header != HEADER_MATCH &&
                   names_columns(load, &load->reader);
    if (chooses) count = load->count = (int)load->reader.filled;
    if (count != load->count) {
        refuse_field_count(load, count);
        for (int i = 0; i < count && i <= table->column_count && !error->hint[0]; i++)
            if (column_named(table, load->fields[i]) < 0)
                error_hint(error, "Field %d of the header, \"%.*s\", names no column of the table.", i + 1,
                           shown_length(load->fields[i]), shown_bytes(load->fields[i]));
        return false;
    }
    for (int i = 0; i < count; i++) {
        int named = column_named(table, load->fields[i]);
        if (chooses && !table_list_column(table, table->columns[named].name, load->columns, i, error))
            return blame(load, -1);
        bool must_match = load->options->header == HEADER_MATCH || (named >= 0 && !load->ast->columns.count);
        if (named == load->columns[i] || !must_match) continue;
        error_set(error, STATE_BAD_COPY_FILE_FORMAT,
                  "field %d of the header is \"%.*s\", where column \"%s\" is expected", i + 1,
                  shown_length(load->fields[i]), shown_bytes(load->fields[i]), column_of(load, i)->name);
        error_hint(error, "List the columns in the file's order after the table's name.");
        return blame(load, -1);
    }
    return true;
}

static bool refuse_value(const Load *load, int field) {
    Error *error = &load->session->error;
    if (error->state == STATE_CHARACTER_NOT_IN_REPERTOIRE)
        error_hint(error, "If the file is not in UTF-8, name its encoding, as in ENCODING 'WIN1252'.");
    else if (!load->options->header && column_named(load->table->table.table, load->fields[field]) >= 0)
        error_hint(error, "If this line has the names of the columns, add HEADER.");
    return blame(load, field);
}

static const Rows *read_rows(Load *load) {
    Session *session = load->session;
    Type *types = ARENA_ARRAY(&load->arena, Type, load->count);
    Value *values = ARENA_ARRAY(&load->arena, Value, load->count);
    for (int i = 0; types && i < load->count; i++) types[i] = column_of(load, i)->type;
    RowBuilder builder;
    bool ok = (types && values && row_builder_init(&builder, &load->arena, types, load->count)) ||
              session_out_of_memory(session);
    for (int64_t count; ok && (count = next_record(load));) {
        ok = count > 0 && (count == load->count || refuse_field_count(load, count)) &&
             session_may_go_on(session);
        for (int i = 0; ok && i < load->count; i++) {
            CsvField field = load->fields[i];
            values[i] = (Value){.is_null = true};
            if (field.bytes)
                ok = (load->options->is_binary ? binary_parse : value_parse)(
                    field.bytes, field.length, types[i], &load->arena, &values[i], &session->error);
            else if (column_of(load, i)->not_null)
                ok = error_set(&session->error, STATE_NOT_NULL_VIOLATION,
                               "null value in column \"%s\" violates not-null constraint",
                               column_of(load, i)->name);
            if (!ok) refuse_value(load, i);
        }
        ok = ok && (row_builder_add(&builder, values) || session_out_of_memory(session));
    }
    return ok ? builder.rows : NULL;
}

static const Rows *read_records(Load *load) {
    enum { NEAR_THE_TOP = 4 }; /* lines */
    Error *error = &load->session->error;
    const char *delimiters =
        load->options->may_choose_delimiter ? ",;\t|" : (char[]){load->reader.dialect.delimiter, 0};
    bool may_have_title = false, starts_with_table = false;
    for (; load->reader.dialect.is_csv && load->length && *delimiters; delimiters++) {
        int64_t line = look_for_title(load, *delimiters);
        if (line > 1) {
            refuse_title(load, line);
            return NULL;
        }
        may_have_title |= line == 1;
        starts_with_table |= line < 0;
    }
    const Rows *rows = !load->options->header || read_header(load) ? read_rows(load) : NULL;
    if (!rows && may_have_title && !starts_with_table && load->reader.line <= NEAR_THE_TOP)
        error_hint(
            error,
            "The first line looks like a title row. Delete it, so that the file starts with its table.");
    if (rows && load->blank_count) {
        Error notice;
        error_set(&notice, STATE_SUCCESSFUL_COMPLETION, "rows of separators alone were passed over: %" PRId64,
                  load->blank_count);
        report_notice(load->session, "notice", &notice);
    }
    return rows;
}

static bool run(Load *load, Outcome *outcome) {
    Session *session = load->session;
    if (!choose_columns(load) || !read_input(load) || !decode(load)) return false;
    if (!session_write(session) || !choose_columns(load)) return false;
    size_t mark = starts_with(load, "\xEF\xBB\xBF") ? 3 : 0;
    load->reader = csv_reader(load->options->dialect, load->text + mark, load->length - mark);
    if (load->options->is_binary && !copy_binary_open(&load->reader, &session->error)) return false;
    const Rows *rows = read_records(load);
    if (!rows) return false;
    outcome->count = rows->count;
    CommandSpec spec = {FORM_LOAD,
                        {load->spec->scope.role},
                        .table = load->table,
                        .columns = load->columns,
                        .count = load->count};
    return command_load(session, &spec, rows);
}

bool copy_from(Session *session, Command *command, const CopyOptions *options, Outcome *outcome) {
    Load load = {session, &command->spec, &command->spec.statement->copy, options};
    arena_init(&load.arena, &session->memory);
    bool ok = run(&load, outcome);
    arena_fini(&load.arena);
    memory_free(&session->memory, load.text);
    return ok;
}
