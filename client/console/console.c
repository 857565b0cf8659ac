#include "client/console/console.h"

#include "client/console/commands.h"
#include "client/report.h"
#include "storage/base/clock.h"
#include "storage/base/utf8.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST_SCRIPT = 16, LONGEST_PENDING = 64 << 20 };

#define SPACES " \t\r\n"
#define PAGER "LESS=${LESS--FSX} ${PAGER:-$(command -v less || command -v more || echo cat)}"

/* Reporting */

static void begin_report(Console *console) {
    fflush(console->out);
    if (console->script) fprintf(console->errors, "%s:%d: ", console->script, console->line);
}

bool console_report(Console *console, const char *lines) {
    console->has_failed = true;
    begin_report(console);
    return report_lines(console->errors, lines);
}

bool console_error(Console *console, const char *format, ...) {
    GameError error = {"error: "};
    size_t prefix = strlen(error.text);
    va_list values;
    va_start(values, format);
    vsnprintf(error.text + prefix, sizeof error.text - prefix, format, values);
    va_end(values);
    return console_report(console, error.text);
}

static void print_notice(void *user, const ColonnadeError *notice) {
    Console *console = user;
    begin_report(console);
    report_lines(console->errors, notice->formatted);
}

/* A line at a time, so that a script goes on after the line that ends the rows. */
static ptrdiff_t read_copied(void *user, char *bytes, size_t size) {
    Console *console = user;
    size_t count = 0;
    for (int byte = 0; count < size && byte != '\n' && (byte = getc(console->in)) != EOF;)
        bytes[count++] = (char)byte;
    bool is_whole_line = console->copied_bytes == 0;
    console->copied_bytes = count && bytes[count - 1] == '\n' ? 0 : console->copied_bytes + count;
    console->line += count && !console->copied_bytes;
    if (ferror(console->in)) return -1;
    bool is_end = is_whole_line && count >= 2 && count <= 4 && !memcmp(bytes, "\\.", 2) &&
                  (count == 2 || strchr("\r\n", bytes[2]));
    console->is_copying = count && !is_end;
    return console->is_copying ? (ptrdiff_t)count : 0;
}

static bool write_copied(void *user, const char *bytes, size_t length) {
    return fwrite(bytes, 1, length, ((Console *)user)->out) == length;
}

void console_init(Console *console) {
    colonnade_on_copy(
        console->channel->session,
        &(ColonnadeCopy){.read = console->in ? read_copied : NULL, .write = write_copied, .user = console});
    console->style.stop = &console->is_interrupted;
    colonnade_on_notice(console->channel->session, print_notice, console);
}

void console_fini(Console *console) {
    colonnade_on_notice(console->channel->session, NULL, NULL);
    colonnade_on_copy(console->channel->session, &(ColonnadeCopy){0});
    chars_fini(&console->pending);
    chars_fini(&console->previous);
}

void console_interrupt(Console *console) {
    console->is_interrupted = true;
    channel_cancel(console->channel);
}

const char *console_prompt(const Console *console) {
    static const char *const prompts[][2] = {
        [COLONNADE_IDLE] = {"colonnade=> ", "colonnade-> "},
        [COLONNADE_IN_TRANSACTION] = {"colonnade=*> ", "colonnade-*> "},
        [COLONNADE_FAILED_TRANSACTION] = {"colonnade=!> ", "colonnade-!> "},
    };
    return prompts[channel_transaction(console->channel)][console->pending.length > 0];
}

/* Statements */

static bool has_stopped(const Console *console) { return console->wants_quit || console->is_interrupted; }

const ColonnadeResult *console_query(Console *console, const char *sql) {
    const ColonnadeResult *result = channel_query(console->channel, sql, 0, NULL);
    if (!result) console_report(console, channel_error(console->channel));
    return result;
}

void console_print(Console *console, const ColonnadeResult *result) {
    int64_t lines = colonnade_row_count(result);
    if (console->style.expanded) lines *= colonnade_column_count(result) + 1;
    FILE *pager = console->page_height && lines > console->page_height ? popen(PAGER, "w") : NULL;
    print_rows(pager ? pager : console->out, result, &console->style);
    if (pager) pclose(pager);
}

static void print_outcome(Console *console, const ColonnadeResult *result) {
    const char *tag = console->channel->tag;
    bool is_write = !strncmp(tag, "INSERT", 6) || !strncmp(tag, "UPDATE", 6) || !strncmp(tag, "DELETE", 6);
    bool shows_tag = *tag && !console->is_quiet && console->style.format != FORMAT_CSV;
    if (colonnade_has_rows(result)) console_print(console, result);
    if (shows_tag && (is_write || !colonnade_has_rows(result))) fprintf(console->out, "%s\n", tag);
}

void console_run_statement(Console *console, const char *sql) {
    double began = clock_seconds();
    const ColonnadeResult *result = console_query(console, sql);
    double milliseconds = (clock_seconds() - began) * 1e3;
    /* The rows that a failed COPY left unread are no SQL. */
    for (char rest[256]; console->is_copying && read_copied(console, rest, sizeof rest) > 0;) {
    }
    console->is_copying = false;
    if (result) print_outcome(console, result);
    if (console->shows_timing)
        fprintf(console->style.format == FORMAT_CSV ? console->errors : console->out, "Time: %.3f ms\n",
                milliseconds);
    GameError error;
    bool has_committed = result && channel_transaction(console->channel) == COLONNADE_IDLE;
    if (has_committed && console->hooks.follow && !console->hooks.follow(console->hooks.user, &error))
        console_report(console, error.text);
}

static int count_lines(const char *text, size_t length) {
    int count = 0;
    for (size_t i = 0; i < length; i++) count += text[i] == '\n';
    return count;
}

static void run_piece(Console *console, const char *text, size_t length) {
    size_t skipped = strspn(text, SPACES);
    if (skipped > length) skipped = length;
    console->line += count_lines(text, skipped);
    if (chars_splice(&console->previous, 0, console->previous.length, text + skipped, length - skipped))
        console_run_statement(console, console->previous.bytes);
    else
        console_error(console, "out of memory");
    console->line += count_lines(text + skipped, length - skipped);
}

static void drop_pending(Console *console) {
    console->line += count_lines(chars_text(&console->pending), console->pending.length);
    chars_clear(&console->pending);
}

/* Returns whether a backslash command comes next. */
static bool run_finished_statements(Console *console) {
    const char *text = chars_text(&console->pending);
    Splitter *splitter = &console->splitter;
    size_t done = 0;
    Split split = SPLIT_NONE;
    while (!has_stopped(console) && (split = splitter_next(splitter, text + done)) == SPLIT_SEMICOLON) {
        run_piece(console, text + done, splitter->at);
        done += splitter->at;
        *splitter = (Splitter){0};
    }
    if (done) chars_remove(&console->pending, 0, done);
    return split == SPLIT_COMMAND;
}

/* Runs what is pending, though it lacks its semicolon. */
static void console_flush(Console *console) {
    if (!has_stopped(console) && !colonnade_is_blank(chars_text(&console->pending))) {
        run_piece(console, console->pending.bytes, console->pending.length);
        chars_clear(&console->pending);
    }
    drop_pending(console);
}

/* Lines */

static void run_command(Console *console) {
    size_t at = console->splitter.at;
    char *command = strdup(console->pending.bytes + at);
    chars_remove(&console->pending, at, console->pending.length - at);
    if (splitter_is_blank(&console->splitter)) drop_pending(console);
    int line = console->line + count_lines(chars_text(&console->pending), console->pending.length);
    if (!command)
        console_error(console, "out of memory");
    else if (!has_stopped(console))
        commands_run(console, command);
    free(command);
    if (!console->pending.length)
        console->line = line + 1;
    else
        chars_append(&console->pending, "\n", 1); /* the command's room is still there */
}

/* As in psql, this word needs no backslash. */
static bool asks_for_help(const char *line) {
    line += strspn(line, SPACES);
    return !strncasecmp(line, "help", 4) && !line[4 + strspn(line + 4, SPACES ";")];
}

void console_feed(Console *console, const char *line) {
    Chars *pending = &console->pending;
    if (!pending->length && asks_for_help(line)) line = "\\examples";
    size_t start = pending->length, length = strlen(line);
    if (!start) console->splitter = (Splitter){0};
    if (start + length > LONGEST_PENDING || !chars_append(pending, line, length) ||
        !chars_append(pending, "\n", 1)) {
        console_error(console, "a statement may be at most %d MB long", LONGEST_PENDING >> 20);
        console_interrupt(console);
        chars_clear(pending);
        return;
    }
    if (run_finished_statements(console)) run_command(console);
    if (has_stopped(console) || splitter_is_blank(&console->splitter)) drop_pending(console);
}

bool console_is_complete(const char *text) {
    if (asks_for_help(text)) return true;
    Splitter splitter = {0};
    for (Split split; (split = splitter_next(&splitter, text)) != SPLIT_NONE;) {
        if (split == SPLIT_COMMAND) {
            splitter.at += strcspn(text + splitter.at, "\n");
            if (!text[splitter.at]) return true;
        } else {
            text += splitter.at;
            splitter = (Splitter){0};
        }
    }
    return splitter_is_blank(&splitter);
}

/* Scripts */

static void feed_stream(Console *console, FILE *stream) {
    char *line = NULL;
    size_t capacity = 0;
    bool is_first = true;
    for (ssize_t length; !has_stopped(console) && (length = getline(&line, &capacity, stream)) > 0;
         is_first = false) {
        if (memchr(line, '\0', length)) {
            console_error(console, "the script holds a NUL byte, so it is not UTF-8 text");
            chars_clear(&console->pending);
            break;
        }
        if (line[length - 1] == '\n') line[length - 1] = '\0';
        console_feed(console, line + (is_first ? utf8_mark_length(line) : 0));
        fflush(console->out);
    }
    if (ferror(stream))
        console_error(console, "cannot read the script: %s", strerror(errno));
    else
        console_flush(console);
    free(line);
}

void console_run_stream(Console *console, FILE *stream, const char *name) {
    if (console->script_depth == DEEPEST_SCRIPT) {
        console_error(console, "scripts may include one another at most %d deep", DEEPEST_SCRIPT);
        console_interrupt(console);
        return;
    }
    Chars outer_pending = console->pending;
    Splitter outer_splitter = console->splitter;
    const char *outer_script = console->script;
    int outer_line = console->line;
    FILE *outer_in = console->in;
    if (name) console->in = stream;
    console->pending = (Chars){0};
    console->script = name;
    console->line = 1;
    console->script_depth++;
    feed_stream(console, stream);
    chars_fini(&console->pending);
    console->script_depth--;
    console->pending = outer_pending;
    console->splitter = outer_splitter;
    console->script = outer_script;
    console->line = outer_line;
    console->in = outer_in;
}

static void run_and_close(Console *console, FILE *stream, const char *name) {
    if (!stream) {
        console_error(console, "cannot read %s: %s", name ? name : "the text", strerror(errno));
        return;
    }
    console_run_stream(console, stream, name);
    fclose(stream);
}

void console_run_file(Console *console, const char *path) { run_and_close(console, fopen(path, "r"), path); }

void console_run_text(Console *console, const char *text) {
    if (*text) run_and_close(console, fmemopen((char *)text, strlen(text), "r"), NULL);
}
