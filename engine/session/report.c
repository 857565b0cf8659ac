/* Errors and notices on their way to the caller. */
#include "engine/session/private.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

__attribute__((format(printf, 3, 4))) static void append(char *out, size_t size, const char *format, ...) {
    size_t used = strlen(out);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(out + used, size - used, format, arguments);
    va_end(arguments);
}

static void show(Report *report, const char *severity, const Error *error) {
    char *out = report->formatted;
    size_t size = sizeof report->formatted;
    snprintf(out, size, "%s: %s", severity, error->message);
    if (error->line[0]) append(out, size, "\n  %s\n  %*s^", error->line, error->caret, "");
    if (error->hint[0]) append(out, size, "\nhint: %s", error->hint);
    for (const char *line = report->context; *line;) {
        int length = (int)strcspn(line, "\n");
        append(out, size, "\n%s %.*s", line == report->context ? "context:" : "        ", length, line);
        line += length + (line[length] != '\0');
    }
    report->code = sql_state_code(error->state);
    report->shown = (ColonnadeError){severity,    report->code.text, error->message,
                                     error->hint, report->context,   report->system,
                                     out,         error->position};
}

void report_clear(Session *session) {
    session->reporter->report.context[0] = '\0';
    session->reporter->report.system[0] = '\0';
}

/* A line is added only once, so that a deep recursion does not fill the context with copies of it. */
bool report_context(Session *session, const char *format, ...) {
    char line[CONTEXT_SIZE / 2], *context = session->reporter->report.context;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    if (!strstr(context, line) && strlen(context) + strlen(line) + 2 <= CONTEXT_SIZE)
        append(context, CONTEXT_SIZE, "%s%s", context[0] ? "\n" : "", line);
    return false;
}

bool report_failure(Session *session) {
    show(&session->reporter->report, "error", &session->error);
    return false;
}

void report_notice(Session *session, const char *severity, const Error *notice) {
    if (!session->reporter->on_notice) return;
    Report report = {0};
    show(&report, severity, notice);
    session->reporter->on_notice(session->reporter->notice_user, &report.shown);
}

bool error_point(Error *error, AstSource source, int position) {
    if (source.text && position >= source.start && position <= source.end) {
        error_locate(error, source.text, position - source.start);
        error->position = position;
    }
    return false;
}

bool error_rebase(Error *error, AstSource source) {
    if (error->position >= 0) error->position += source.start;
    return false;
}

int line_number(const char *text, int position) {
    int line = 1;
    for (int i = 0; i < position && text[i]; i++) line += text[i] == '\n';
    return line;
}

const ColonnadeError *colonnade_error(const Session *session) { return &session->reporter->report.shown; }

void colonnade_on_notice(Session *session, void (*handler)(void *user, const ColonnadeError *notice),
                         void *user) {
    session->reporter->on_notice = handler;
    session->reporter->notice_user = user;
}

void report_system(Session *session, const char *name) {
    char *system = session->reporter->report.system;
    if (!system[0]) snprintf(system, NAME_SIZE, "%s", name);
}

void report_share_handler(Session *session, const Session *other) {
    colonnade_on_notice(session, other->reporter->on_notice, other->reporter->notice_user);
}
