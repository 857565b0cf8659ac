#include "tests/runner/trial.h"

#include "client/folders.h"
#include "client/host.h"
#include "client/report.h"
#include "tests/runner/answer.h"
#include "tests/runner/record.h"

#include <errno.h>

#include <libgen.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SESSIONS = 8, MOST_GAME_FLAGS = 32, LARGEST_FILE = 64 << 20, MOST_TICS = 1000000 };

typedef struct Trial {
    const char *path;
    bool warms;
    ColonnadeStatement *warmed; /* the record's query */
    Record record;
    Host host;
    ColonnadeSession *session;
    struct {
        const char *name;
        ColonnadeSession *session;
    } others[MOST_SESSIONS];
    int other_count;
    Chars labels; /* lines of "label hash" */
    bool has_halted;
} Trial;

__attribute__((format(printf, 2, 3))) static bool fail(const Trial *trial, const char *format, ...) {
    va_list values;
    va_start(values, format);
    fprintf(stderr, "%s:%d: ", trial->path, trial->record.line);
    vfprintf(stderr, format, values);
    va_end(values);
    fprintf(stderr, "\n%.2000s\n\n", trial->record.sql);
    return false;
}

static void close_database(Trial *trial) {
    while (trial->other_count) colonnade_session_close(trial->others[--trial->other_count].session);
    host_close(&trial->host);
}

static bool open_database(Trial *trial, const Arguments *arguments) {
    close_database(trial);
    trial->has_halted = host_open_for_queries(&trial->host, arguments) != STATUS_SUCCESS;
    trial->session = trial->host.session;
    return !trial->has_halted || fail(trial, "the database could not be set up");
}

static bool start_game(Trial *trial, char *flags) {
    char *words[MOST_GAME_FLAGS] = {"colonnade", "sql"};
    int count = 2;
    while (*flags && count < MOST_GAME_FLAGS) words[count++] = take_word(&flags);
    Arguments arguments;
    bool started = arguments_parse(&arguments, count, words) ? open_database(trial, &arguments)
                                                             : fail(trial, "wrong flags");
    arguments_fini(&arguments);
    if (started && trial->warms && trial->host.game) game_warm(trial->host.game);
    return started;
}

static bool run_tics(Trial *trial, char *words) {
    int numbers[5] = {0};
    for (int i = 0; i < 5 && *words; i++)
        if (!parse_number(take_word(&words), INT16_MIN, MOST_TICS, &numbers[i]))
            return fail(trial, "expected a number");
    if (!trial->host.game) return fail(trial, "there is no game");
    GameCommand command = {(int8_t)numbers[1], (int8_t)numbers[2], (int16_t)numbers[3], (uint8_t)numbers[4]};
    GameError error;
    for (int i = 0; i < numbers[0]; i++)
        if (!game_command(trial->host.game, 0, command, &error) || !game_tic(trial->host.game, &error))
            return fail(trial, "%s", error.text);
    return true;
}

static bool switch_session(Trial *trial, const char *name) {
    trial->session = trial->host.session;
    if (!strcmp(name, "main")) return true;
    int number = 0;
    while (number < trial->other_count && strcmp(trial->others[number].name, name)) number++;
    if (number == MOST_SESSIONS) return fail(trial, "too many sessions");
    if (number == trial->other_count) {
        trial->others[number].name = name;
        trial->others[trial->other_count++].session = host_open_session(&trial->host);
    }
    trial->session = trial->others[number].session;
    return true;
}

static const ColonnadeResult *expect_success(Trial *trial) {
    if (trial->warmed) colonnade_warm(trial->warmed);
    const ColonnadeResult *result =
        trial->warmed ? colonnade_run(trial->warmed) : colonnade_execute(trial->session, trial->record.sql);
    if (!result) fail(trial, "%s", colonnade_error(trial->session)->formatted);
    return result;
}

static bool expect_error(Trial *trial, const char *wanted) {
    if (trial->record.expected) wanted = trial->record.expected;
    if (colonnade_execute(trial->session, trial->record.sql))
        return fail(trial, "expected an error: %s", wanted);
    const ColonnadeError *error = colonnade_error(trial->session);
    return !strcmp(error->state, wanted) || strstr(error->message, wanted) || strstr(error->hint, wanted) ||
           strstr(error->context, wanted) ||
           fail(trial, "expected the error \"%s\", but got %s:\n%s", wanted, error->state, error->formatted);
}

static bool run_statement(Trial *trial, const char *outcome, const char *rest) {
    int count = -1;
    if (strcmp(outcome, "ok") && (strcmp(outcome, "count") || !parse_number(rest, 0, INT32_MAX, &count)))
        return fail(trial, "expected \"ok\", \"error\" or \"count N\"");
    const ColonnadeResult *result = expect_success(trial);
    if (!result) return false;
    if (count >= 0 && colonnade_rows_changed(result) != count)
        return fail(trial, "expected %d rows, but got %s", count, colonnade_tag(result));
    GameError error;
    bool is_idle =
        trial->session == trial->host.session && colonnade_transaction(trial->session) == COLONNADE_IDLE;
    return !trial->host.game || !is_idle || game_follow(trial->host.game, &error) ||
           fail(trial, "%s", error.text);
}

static bool agrees_with_label(Trial *trial, const char *label, const Answer *answer) {
    char line[256];
    size_t key_length = snprintf(line, sizeof line, "\n%.100s ", label);
    const char *earlier = strstr(chars_text(&trial->labels), line);
    strcpy(line + key_length, answer->hash);
    if (!earlier) return chars_append(&trial->labels, line, strlen(line));
    return !strncmp(earlier, line, strlen(line)) ||
           fail(trial, "the result differs from the first one labelled %s", label);
}

static bool run_query(Trial *trial, const char *types, char *rest) {
    const char *order = take_word(&rest), *label = take_word(&rest), *expected = trial->record.expected;
    Sorting sorting = !strcmp(order, "rowsort")     ? SORT_ROWS
                      : !strcmp(order, "valuesort") ? SORT_VALUES
                                                    : SORT_NONE;
    if (sorting == SORT_NONE && *order && strcmp(order, "nosort"))
        return fail(trial, "unknown order \"%s\"", order);
    if (trial->warms && !strchr(trial->record.sql, ';'))
        trial->warmed = colonnade_prepare(trial->session, trial->record.sql);
    const ColonnadeResult *result = expect_success(trial);
    if (!result) return false;
    if ((int)strlen(types) != colonnade_column_count(result))
        return fail(trial, "expected %zu columns, but got %d", strlen(types), colonnade_column_count(result));
    if (!expected && !*label) expected = "";
    Answer answer;
    answer_init(&answer, result, types, sorting);
    bool passed = !expected || answer_matches(&answer, expected) ||
                  fail(trial, "expected:\n%.1500s\nbut got %s:\n%.1500sfrom:", expected, answer.hash,
                       chars_text(&answer.rows));
    if (passed && *label) passed = agrees_with_label(trial, label, &answer);
    answer_fini(&answer);
    return passed;
}

static bool run_record(Trial *trial) {
    char *rest = trial->record.header;
    const char *kind = take_word(&rest);
    if (!strcmp(kind, "statement") || !strcmp(kind, "query")) {
        const char *second = take_word(&rest);
        if (!strcmp(second, "error")) return expect_error(trial, rest);
        return *kind == 's' ? run_statement(trial, second, rest) : run_query(trial, second, rest);
    }
    if (!strcmp(kind, "game")) return start_game(trial, rest);
    if (!strcmp(kind, "tics")) return run_tics(trial, rest);
    if (!strcmp(kind, "restart")) return open_database(trial, &(Arguments){.bare = true});
    if (!strcmp(kind, "session")) return switch_session(trial, take_word(&rest));
    trial->has_halted = !strcmp(kind, "halt");
    return trial->has_halted || !strcmp(kind, "hash-threshold") || fail(trial, "unknown record \"%s\"", kind);
}

static void substitute(Chars *text, const char *name, const char *value) {
    for (const char *at; (at = strstr(chars_text(text), name));)
        if (!chars_splice(text, at - text->bytes, strlen(name), value, strlen(value))) abort();
}

static Tally run_text(const char *path, char *text, bool warms) {
    Tally tally = {0};
    Trial trial = {path, warms, .record.sql = ""};
    Reader reader;
    reader_init(&reader, text);
    tally.failed = !open_database(&trial, &(Arguments){.bare = true});
    while (!trial.has_halted && reader_next(&reader, &trial.record)) {
        if (run_record(&trial))
            tally.passed++;
        else
            tally.failed++;
        colonnade_statement_free(trial.warmed);
        trial.warmed = NULL;
    }
    close_database(&trial);
    chars_fini(&trial.labels);
    return tally;
}

Tally trial_run(const char *path, bool warms) {
    Chars text = {0};
    Path folder;
    char *own_path = realpath(path, NULL);
    Tally tally = {.failed = 1};
    if (own_path && chars_read_file(&text, path, LARGEST_FILE) && chars_append(&text, "\n", 1) &&
        folders_make_scratch(&folder)) {
        substitute(&text, "__TEMP__", folder.text);
        substitute(&text, "__HERE__", dirname(own_path));
        tally = run_text(path, text.bytes, warms);
        folders_remove(folder.text);
    } else {
        fprintf(stderr, "%s: %s\n", path, strerror(errno));
    }
    free(own_path);
    chars_fini(&text);
    return tally;
}
