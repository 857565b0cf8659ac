/* COPY's options, and COPY TO. */
#include "engine/utility/private.h"
#include "query/functions/binary.h"
#include "storage/base/files.h"

#include <string.h>
#include <strings.h>

bool copy_open_session(Session *session) {
    return (session->copy = session_alloc(session, sizeof(CopyStream)));
}

void colonnade_on_copy(Session *session, const ColonnadeCopy *copy) {
    session->copy->callbacks = copy ? *copy : (ColonnadeCopy){0};
}

bool copy_is_binary(const Session *session) { return session->copy->is_binary; }

bool copy_start_stream(Session *session, bool is_from, int column_count) {
    const ColonnadeCopy *stream = &session->copy->callbacks;
    if (session->depth > 0 || (is_from ? !stream->read : !stream->write))
        return error_set(&session->error, STATE_FEATURE_NOT_SUPPORTED, "COPY cannot use %s here",
                         is_from ? "STDIN" : "STDOUT");
    session_pause(session);
    if (stream->start) stream->start(stream->user, is_from, column_count);
    return session_resume(session);
}

/* Options */

static bool is(const char *text, const char *word) { return strcasecmp(text, word) == 0; }

static bool set_character(char *character, AstOption option, Error *error) {
    *character = is(option.value, "\\t") ? '\t' : option.value[0];
    bool is_one = strlen(option.value) == 1 || is(option.value, "\\t");
    return (is_one && !strchr("\r\n", *character) && !(*character & 0x80)) ||
           error_set(error, STATE_INVALID_PARAMETER_VALUE, "COPY %s must be a single ASCII character",
                     option.name.text);
}

static bool set_option(CopyOptions *options, AstOption option, Error *error) {
    const char *name = option.name.text, *value = option.value;
    if (is(name, "delimiter")) return set_character(&options->dialect.delimiter, option, error);
    if (is(name, "quote")) return set_character(&options->dialect.quote, option, error);
    if (is(name, "escape")) return set_character(&options->dialect.escape, option, error);
    if (is(name, "null")) return (options->dialect.null = value);
    if (is(name, "encoding")) return (options->encoding = is(value, "win1252") ? "CP1252" : value);
    if (is(name, "format")) {
        options->dialect.is_csv = is(value, "csv");
        options->is_binary = is(value, "binary");
        return is(value, "csv") || is(value, "text") || options->is_binary ||
               error_set(error, STATE_FEATURE_NOT_SUPPORTED,
                         "COPY format \"%s\" is not supported; use csv, text or binary", value);
    }
    if (!is(name, "header"))
        return error_set(error, STATE_SYNTAX_ERROR, "option \"%s\" not recognized", name);
    Value flag = {.integer = HEADER_MATCH};
    if (!is(value, "match") && !value_parse(value, strlen(value), (Type){TYPE_BOOLEAN}, NULL, &flag, error))
        return false;
    options->header = (CopyHeader)flag.integer;
    return true;
}

/* A name that promises another format is refused. One that promises other text may be had by naming a FORMAT.
 */
static bool check_suffix(const AstCopy *ast, const char *suffix, Error *error) {
    static const char binary[] =
        " .parquet .pq .arrow .feather .orc .avro .xls .xlsx .xlsm .ods .db .sqlite .sqlite3 .duckdb"
        " .gz .bz2 .xz .zst .lz4 .zip .7z .tar .pkl .pickle .npy .h5 .pdf .png ";
    static const char text[] = " .json .jsonl .ndjson .xml .html .yaml .yml ";
    char spaced[16];
    if (!suffix || snprintf(spaced, sizeof spaced, " %s ", suffix) >= (int)sizeof spaced) return true;
    bool has_format = false;
    for (int i = 0; i < ast->options.count; i++) has_format |= is(ast->options.items[i].name.text, "format");
    if (!strcasestr(binary, spaced) && (has_format || !strcasestr(text, spaced))) return true;
    error_set(error, STATE_FEATURE_NOT_SUPPORTED, "COPY cannot %s %s files", ast->is_from ? "read" : "write",
              suffix);
    error_hint(error, "That format is not supported. Use CSV, and a name that ends in .csv.");
    return false;
}

static bool read_options(const CommandSpec *spec, CopyOptions *options, Error *error) {
    const AstCopy *ast = &spec->statement->copy;
    const char *suffix = ast->file ? strrchr(ast->file, '.') : NULL;
    CsvDialect *dialect = &options->dialect;
    if (!check_suffix(ast, suffix, error)) return false;
    *options = (CopyOptions){{.is_csv = suffix && is(suffix, ".csv"), .quote = '"'}};
    for (int i = 0; i < ast->options.count; i++)
        if (!set_option(options, ast->options.items[i], error))
            return error_point(error, spec->source, ast->options.items[i].name.position);
    if (options->is_binary && ast->options.count > 1)
        return error_set(error, STATE_SYNTAX_ERROR, "COPY in the binary format takes no other option");
    options->may_choose_delimiter = dialect->is_csv && !dialect->delimiter;
    if (!dialect->delimiter) dialect->delimiter = dialect->is_csv ? ',' : '\t';
    if (!dialect->escape) dialect->escape = dialect->quote;
    if (!dialect->null) dialect->null = dialect->is_csv ? "" : "\\N";
    if (dialect->is_csv ? dialect->delimiter == dialect->quote
                        : strchr("\\.abcdefghijklmnopqrstuvwxyz0123456789", dialect->delimiter) != NULL)
        return error_set(error, STATE_INVALID_PARAMETER_VALUE, "COPY delimiter cannot be \"%c\"",
                         dialect->delimiter);
    if (strpbrk(dialect->null, (char[]){'\r', '\n', dialect->delimiter, dialect->quote, '\0'}))
        return error_set(error, STATE_INVALID_PARAMETER_VALUE,
                         "COPY null cannot hold a line break, the delimiter or the quote");
    if (!ast->is_from && options->encoding && !is(options->encoding, "utf8") &&
        !is(options->encoding, "utf-8"))
        return error_set(error, STATE_FEATURE_NOT_SUPPORTED, "COPY writes only UTF-8");
    return true;
}

/* COPY TO */

/* SELECT columns FROM table. Generated columns are left out, so that the file can be read back. */
static AstQuery *query_of_table(Session *session, Command *command) {
    const CommandSpec *spec = &command->spec;
    const AstCopy *ast = &spec->statement->copy;
    const Object *object = find_relation(session, spec->scope, spec->source, ast->table);
    if (!object) return NULL;
    const CatalogTable *table = !ast->columns.count && object_is_stored_table(object) ? &object->table : NULL;
    int count = table ? table->table->column_count : ast->columns.count ? ast->columns.count : 1;
    struct {
        AstQuery query;
        AstFrom from, *list;
    } *tree = arena_alloc(&command->arena, sizeof *tree);
    AstItem *items = ARENA_ARRAY(&command->arena, AstItem, count);
    AstExpr *exprs = ARENA_ARRAY(&command->arena, AstExpr, count);
    if (!tree || !items || !exprs) {
        session_out_of_memory(session);
        return NULL;
    }
    tree->from = (AstFrom){AST_FROM_TABLE, ast->table.position, .path = ast->table};
    tree->list = &tree->from;
    tree->query = (AstQuery){AST_SELECT, ast->table.position, .items = {items}, .from = {&tree->list, 1}};
    for (int i = 0; i < count; i++) {
        if (table && table->columns[i].generated.expr) continue;
        exprs[i] = (AstExpr){table || ast->columns.count ? AST_COLUMN : AST_STAR, ast->table.position};
        if (exprs[i].kind == AST_COLUMN)
            exprs[i].text = table ? table->table->columns[i].name : ast->columns.items[i].text;
        items[tree->query.items.count++].expr = &exprs[i];
    }
    return &tree->query;
}

bool copy_bind(Session *session, Command *command) {
    const AstStatement *statement = command->spec.statement;
    if (statement->copy.is_from) return true;
    AstStatement *inner = ARENA_NEW(&command->arena, AstStatement);
    if (!inner) return session_out_of_memory(session);
    *inner = (AstStatement){AST_QUERY, statement->position, statement->source};
    inner->query = statement->copy.query ? statement->copy.query : query_of_table(session, command);
    return inner->query && utility_bind_inner(session, command, inner);
}

typedef struct Output {
    Session *session;
    const CsvDialect *dialect;
    const char *path;
    FILE *file; /* NULL for the stream */
    Arena line;
} Output;

static bool write_bytes(Output *output, CsvField piece) {
    Session *session = output->session;
    const char *line = piece.bytes;
    size_t length = piece.length;
    if (output->file)
        return fwrite(line, 1, length, output->file) == length ||
               file_fail(&session->error, "write", output->path);
    session_pause(session);
    bool is_sent = session->copy->callbacks.write(session->copy->callbacks.user, line, length);
    return session_resume(session) && (is_sent || error_set(&session->error, STATE_CONNECTION_FAILURE,
                                                            "could not send the data of COPY"));
}

static bool write_record(Output *output, const CsvField *fields, int count) {
    size_t bound = 2;
    for (int i = 0; i < count; i++) bound += csv_field_bound(output->dialect, fields[i].length) + 4;
    char *line = arena_alloc_raw(&output->line, bound), *end = line;
    if (!line) return session_out_of_memory(output->session);
    if (copy_is_binary(output->session))
        return write_bytes(output,
                           (CsvField){line, (size_t)(copy_binary_record(fields, count, line) - line)});
    for (int i = 0; i < count; i++) {
        if (i > 0) *end++ = output->dialect->delimiter;
        end = csv_write(output->dialect, fields[i], end);
    }
    *end++ = '\n';
    return write_bytes(output, (CsvField){line, (size_t)(end - line)});
}

/* Row -1 is the header. */
static bool write_row(Output *output, Shape shape, const Rows *rows, int32_t row) {
    arena_reset(&output->line);
    CsvField *fields = ARENA_ARRAY(&output->line, CsvField, shape.count);
    if (!fields) return session_out_of_memory(output->session);
    for (int i = 0; i < shape.count; i++) {
        if (row < 0) {
            fields[i] = (CsvField){shape.names[i], strlen(shape.names[i])};
            continue;
        }
        Value value = vector_get(rows->columns[i], type_physical(shape.types[i]), row);
        if (value.is_null) continue;
        bool is_text = shape.types[i].kind == TYPE_TEXT;
        const Text *text = is_text ? value.text
                                   : (copy_is_binary(output->session) ? binary_format : value_format)(
                                         value, shape.types[i], &output->line);
        if (!text && !is_text) return session_out_of_memory(output->session);
        fields[i] = (CsvField){text_bytes(text), (size_t)text_length(text)};
    }
    return write_record(output, fields, shape.count) && session_may_go_on(output->session);
}

static bool write_rows(Output *output, bool has_header, Shape shape, const Rows *rows) {
    bool is_binary = copy_is_binary(output->session);
    bool ok = !is_binary || write_bytes(output, copy_binary_header());
    arena_init(&output->line, &output->session->memory);
    for (int32_t row = -has_header; ok && row < rows->count; row++) ok = write_row(output, shape, rows, row);
    arena_fini(&output->line);
    return ok && (!is_binary || write_bytes(output, copy_binary_trailer()));
}

/* A slip of the keys must not cost a save or a game's data. Only UTF-16 has zero bytes and is still text. */
static bool require_text_file(const char *path, Error *error) {
    char start[512];
    size_t count = file_read_start(path, start, sizeof start);
    if (!memchr(start, 0, count) || (count >= 6 && memcmp(start, copy_binary_header().bytes, 6) == 0) ||
        (count >= 2 && (memcmp(start, "\xFF\xFE", 2) == 0 || memcmp(start, "\xFE\xFF", 2) == 0)))
        return true;
    error_set(error, STATE_WRONG_OBJECT_TYPE, "\"%s\" exists, and is not a text file", path);
    error_hint(error, "Only a text file is replaced. Choose another name.");
    return false;
}

static bool write_file(Output *output, bool has_header, Shape shape, const Rows *rows) {
    Error *error = &output->session->error;
    Replacement replacement;
    if (!require_text_file(output->path, error) || !replacement_open(&replacement, output->path, 0666, error))
        return false;
    output->file = replacement.stream;
    if (write_rows(output, has_header, shape, rows)) return replacement_commit(&replacement, error);
    replacement_abandon(&replacement);
    return false;
}

bool copy_run(Session *session, Command *command, const Value *variables, Outcome *outcome) {
    const CommandSpec *spec = &command->spec;
    const AstCopy *ast = &spec->statement->copy;
    CopyOptions options;
    if (ast->file && !(ast->is_from ? session_may_read_files(session, spec->scope.role, "copy from a file")
                                    : session_may_write_files(session, spec->scope.role, "copy to a file")))
        return false;
    if (!read_options(spec, &options, &session->error)) return false;
    session->copy->is_binary = options.is_binary;
    if (ast->is_from) return copy_from(session, command, &options, outcome);

    Outcome read;
    if (!command_run(session, command->inner, variables, &read)) return false;
    Shape shape = command->inner->shape;
    Output output = {session, &options.dialect, ast->file};
    outcome->count = read.count;
    if (ast->file) return write_file(&output, options.header, shape, read.rows);
    return copy_start_stream(session, false, shape.count) &&
           write_rows(&output, options.header, shape, read.rows);
}
