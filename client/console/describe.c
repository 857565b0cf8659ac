#include "client/console/describe.h"

#include <string.h>

/* $1 is the pattern as it was typed. */
#define PATTERN "replace(replace(replace($1::TEXT, '_', '\\_'), '*', '%'), '?', '_')"
#define MATCHES "(name ILIKE " PATTERN " OR schema || '.' || name ILIKE " PATTERN ")"

typedef void (*Show)(Console *console, const ColonnadeResult *rows);

/* Shows the rows of a catalog query. Without any, it reports that no `kind` of that name exists. */
static void look_up(Console *console, const char *sql, char *pattern, const char *kind, Show show) {
    pattern[strcspn(pattern, "; \t")] = '\0';
    ColonnadeStatement *statement = colonnade_prepare(console->session, sql);
    const ColonnadeResult *rows = NULL;
    if (statement && colonnade_bind_text(statement, 1, *pattern ? pattern : "*"))
        rows = colonnade_run(statement);
    if (!rows)
        console_report(console, colonnade_error(console->session)->formatted);
    else if (colonnade_row_count(rows) || !*pattern)
        show(console, rows);
    else
        console_error(console, "no %s is named \"%s\"\nhint: * stands for any text, as in *%s*.", kind,
                      pattern, pattern);
    if (statement) colonnade_statement_free(statement);
}

#define LIST_RELATIONS(condition)                                                                            \
    "SELECT schema, name, kind, row_count FROM catalog.tables WHERE " condition " AND " MATCHES              \
    " ORDER BY schema = 'public', schema, name"

void describe_tables(Console *console, char *pattern) {
    look_up(console, LIST_RELATIONS("kind <> 'view' AND (schema <> 'catalog' OR $1::TEXT <> '*')"), pattern,
            "table", console_print);
}

void describe_views(Console *console, char *pattern) {
    look_up(console, LIST_RELATIONS("kind = 'view'"), pattern, "view", console_print);
}

static void show_columns(Console *console, const ColonnadeResult *relations) {
    ColonnadeStatement *statement =
        colonnade_prepare(console->session, "SELECT name AS \"column\", type,"
                                            " CASE WHEN not_null THEN 'not null' END AS nullable,"
                                            " default_value AS \"default\" FROM catalog.columns"
                                            " WHERE schema = $1 AND table_name = $2 ORDER BY position");
    bool ran = statement;
    for (int row = 0; ran && row < colonnade_row_count(relations) && !console->is_interrupted; row++) {
        const char *schema = colonnade_text(relations, row, 0), *name = colonnade_text(relations, row, 1);
        const ColonnadeResult *columns = NULL;
        if (colonnade_bind_text(statement, 1, schema) && colonnade_bind_text(statement, 2, name))
            columns = colonnade_run(statement);
        ran = columns;
        if (ran && console->style.format != FORMAT_CSV && !console->style.tuples_only)
            fprintf(console->out, "%s \"%s.%s\"\n", colonnade_text(relations, row, 2), schema, name);
        if (ran) console_print(console, columns);
    }
    if (!ran) console_report(console, colonnade_error(console->session)->formatted);
    if (statement) colonnade_statement_free(statement);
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
