#include "client/console/describe.h"

#include <string.h>

/* $1 is the pattern as it was typed. */
#define PATTERN "replace(replace(replace($1::TEXT, '_', '\\_'), '*', '%'), '?', '_')"
#define MATCHES "(name ILIKE " PATTERN " OR schema || '.' || name ILIKE " PATTERN ")"

typedef void (*Show)(Console *console, const ColonnadeResult *rows);

/* Shows the rows of a catalog query. Without any, it reports that no `kind` of that name exists. */
static void look_up(Console *console, const char *sql, char *pattern, const char *kind, Show show) {
    pattern[strcspn(pattern, "; \t")] = '\0';
    const ColonnadeResult *rows =
        channel_query(console->channel, sql, 1, (const char *[]){*pattern ? pattern : "*"});
    if (!rows)
        console_report(console, channel_error(console->channel));
    else if (colonnade_row_count(rows) || !*pattern)
        show(console, rows);
    else
        console_error(console, "no %s is named \"%s\"\nhint: * stands for any text, as in *%s*.", kind,
                      pattern, pattern);
}

#define LIST_RELATIONS(condition)                                                                            \
    "SELECT schema, name, kind, row_count, description FROM catalog.tables WHERE " condition " AND " MATCHES \
    " ORDER BY description IS NULL AND origin <> 'user', schema <> 'public', schema, name"

void describe_tables(Console *console, char *pattern) {
    look_up(console, LIST_RELATIONS("kind <> 'view' AND (schema <> 'catalog' OR $1::TEXT <> '*')"), pattern,
            "table", console_print);
}

void describe_views(Console *console, char *pattern) {
    look_up(console, LIST_RELATIONS("kind = 'view'"), pattern, "view", console_print);
}

static void show_columns(Console *console, const ColonnadeResult *relations) {
    /* Each one's schema, name and kind are copied, since a result lasts only until the next query. */
    Chars names = {0};
    for (int i = 0; i < 3 * colonnade_row_count(relations); i++) {
        const char *text = colonnade_text(relations, i / 3, i % 3);
        if (text && chars_append(&names, text, strlen(text) + 1)) continue;
        chars_clear(&names);
        console_error(console, "out of memory");
        break;
    }
    for (size_t at = 0; at < names.length && !console->is_interrupted;) {
        const char *words[3];
        for (int i = 0; i < 3; at += strlen(words[i++]) + 1) words[i] = names.bytes + at;
        const ColonnadeResult *columns =
            channel_query(console->channel,
                          "SELECT name AS \"column\", type, CASE WHEN not_null THEN 'not null' END AS "
                          "nullable, default_value AS \"default\", description"
                          " FROM catalog.columns WHERE schema = $1 AND table_name = $2 ORDER BY position",
                          2, words);
        if (!columns) {
            console_report(console, channel_error(console->channel));
            break;
        }
        if (console->style.format != FORMAT_CSV && !console->style.tuples_only)
            fprintf(console->out, "%s \"%s.%s\"\n", words[2], words[0], words[1]);
        console_print(console, columns);
    }
    chars_fini(&names);
}

void describe_relation(Console *console, char *pattern) {
    if (*pattern)
        look_up(console, LIST_RELATIONS("true"), pattern, "table or view", show_columns);
    else
        look_up(console, LIST_RELATIONS("schema = 'public'"), pattern, "table or view", console_print);
}

void describe_routines(Console *console, char *pattern) {
    look_up(console,
            "SELECT schema, name, kind, arguments, result FROM catalog.routines WHERE " MATCHES
            " ORDER BY schema = 'public', schema, name, arguments",
            pattern, "function or procedure", console_print);
}

void describe_systems(Console *console, char *pattern) {
    look_up(console,
            "SELECT schedule, name, enabled, runs, last_ms, last_rows FROM catalog.systems"
            " WHERE name ILIKE " PATTERN " OR schedule ILIKE " PATTERN " ORDER BY schedule, position",
            pattern, "system or schedule", console_print);
}

static void show_definitions(Console *console, const ColonnadeResult *rows) {
    for (int row = 0; row < colonnade_row_count(rows); row++) {
        const char *definition = colonnade_text(rows, row, 0);
        if (definition && *definition)
            fprintf(console->out, "%s%s\n", definition, definition[strlen(definition) - 1] == ';' ? "" : ";");
    }
}

void describe_source(Console *console, char *pattern) {
    pattern[strcspn(pattern, "(")] = '\0';
    if (!*pattern) {
        console_error(console, "\\sf needs the name of a function, procedure, view or system");
        return;
    }
    look_up(console,
            "SELECT definition FROM catalog.routines WHERE " MATCHES " AND definition IS NOT NULL"
            " UNION ALL SELECT definition FROM catalog.tables WHERE " MATCHES " AND definition IS NOT NULL"
            " UNION ALL SELECT definition FROM catalog.systems WHERE name ILIKE " PATTERN,
            pattern, "function, procedure, view or system", show_definitions);
}

void describe_examples(Console *console, char *number) {
    number[strcspn(number, "; \t")] = '\0';
    const ColonnadeResult *rows = channel_query(
        console->channel, "SELECT id, title, query FROM host.examples WHERE $1 IN ('', id::TEXT) ORDER BY id",
        1, (const char *[]){number});
    if (!rows || !colonnade_row_count(rows)) {
        console_error(
            console,
            *number && rows
                ? "there is no such example"
                : "this database has no examples\nhint: \\d lists its tables, and \\? the commands.");
        return;
    }
    Chars query = {0};
    for (int row = 0; row < colonnade_row_count(rows) && chars_set(&query, colonnade_text(rows, row, 2));
         row++)
        fprintf(console->out, "-- %s. %s\n%s\n", colonnade_text(rows, row, 0), colonnade_text(rows, row, 1),
                query.bytes);
    if (*number)
        console_run_statement(console, chars_text(&query));
    else
        fputs("Type \\examples 1 to run the first. \\d lists the tables, and \\? the commands.\n",
              console->out);
    chars_fini(&query);
}
