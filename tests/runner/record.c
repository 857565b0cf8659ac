#include "tests/runner/record.h"

#include <string.h>

void reader_init(Reader *reader, char *text) {
    char *out = text;
    for (const char *at = text; *at; at++)
        if (at[0] != '\r' || at[1] != '\n') *out++ = *at;
    *out = '\0';
    *reader = (Reader){text, 1};
}

char *take_word(char **text) {
    char *word = *text, *end = word + strcspn(word, " \t");
    *text = end + strspn(end, " \t");
    *end = '\0';
    return word;
}

static bool is_at_blank(const Reader *reader) {
    return strchr("\n", reader->rest[strspn(reader->rest, " \t")]);
}
static bool is_at_rule(const Reader *reader) {
    return !strncmp(reader->rest, "----", 4) && strchr("\n", reader->rest[4]);
}

/* Returns the end of the line that it passed. */
static char *skip_line(Reader *reader) {
    char *end = strchrnul(reader->rest, '\n');
    reader->rest = *end ? end + 1 : end;
    reader->line++;
    return end;
}

static char *take_line(Reader *reader) {
    char *line = reader->rest;
    *skip_line(reader) = '\0';
    return line;
}

static char *take_lines(Reader *reader, bool stops_at_rule) {
    char *start = reader->rest, *end = NULL;
    while (!is_at_blank(reader) && !(stops_at_rule && is_at_rule(reader))) end = skip_line(reader);
    if (end) *end = '\0';
    return end ? start : "";
}

static bool is_this_engine(char *condition) {
    take_word(&condition);
    const char *engine = take_word(&condition);
    return !strcmp(engine, "postgresql") || !strcmp(engine, "colonnade");
}

bool reader_next(Reader *reader, Record *record) {
    for (bool is_wanted = true; *reader->rest;) {
        bool is_blank = is_at_blank(reader);
        *record = (Record){.line = reader->line};
        char *line = record->header = take_line(reader);
        if (is_blank || *line == '#') continue;
        if (!strncmp(line, "skipif ", 7) || !strncmp(line, "onlyif ", 7)) {
            is_wanted &= is_this_engine(line) == (*line == 'o');
            continue;
        }
        bool has_sql = !strncmp(line, "statement", 9) || !strncmp(line, "query", 5);
        record->sql = has_sql ? take_lines(reader, true) : "";
        if (has_sql && is_at_rule(reader)) {
            skip_line(reader);
            record->expected = take_lines(reader, false);
        }
        if (is_wanted) return true;
        is_wanted = true;
    }
    return false;
}
