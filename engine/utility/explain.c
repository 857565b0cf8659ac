/* EXPLAIN: a query's plan, or with ANALYZE where the time of a procedure or schedule went. */
#include "engine/utility/private.h"
#include "storage/base/clock.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Lines {
    RowBuilder builder;
    bool ok, shows_code;
} Lines;

static const Type text_type = {TYPE_TEXT};

static double milliseconds(int64_t nanoseconds) { return (double)nanoseconds / 1e6; }

__attribute__((format(printf, 2, 3))) static void add_line(Lines *lines, const char *format, ...) {
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    const Text *text = text_new(lines->builder.arena, line, strlen(line));
    lines->ok = lines->ok && text && row_builder_add(&lines->builder, &(Value){.text = text});
}

static void add_plan_line(void *user, const PlanLine *line) {
    char rows[32] = "", time[32] = "";
    if (line->rows >= 0) snprintf(rows, sizeof rows, "  rows=%" PRId64, line->rows);
    if (line->nanoseconds >= 0) snprintf(time, sizeof time, "  ms=%.3f", milliseconds(line->nanoseconds));
    add_line(user, "%*s%.900s%s%s", 2 * line->depth, "", line->text, rows, time);
}

/* With ANALYZE, the lines are asked for once before the run too, so that planning is timed apart. */
static bool explain_plan(Session *session, Command *inner, const Value *variables, bool analyzes,
                         Lines *lines) {
    Error *error = &session->error;
    RunContext context;
    Outcome outcome;
    Lines unused = {.ok = row_builder_init(&unused.builder, lines->builder.arena, &text_type, 1)};
    if (!unused.ok) return session_out_of_memory(session);
    int64_t start = clock_nanoseconds();
    bool ok = command_open_run(session, inner, variables, &context);
    context.shows_code = lines->shows_code && !analyzes;
    ok = ok &&
         prepared_query_explain(inner->prepared, &context, add_plan_line, analyzes ? &unused : lines, error);
    if (ok && analyzes) {
        int64_t planned = clock_nanoseconds();
        context.is_timed = true;
        context.shows_code = lines->shows_code;
        const Rows *rows = prepared_query_run(inner->prepared, &context, error);
        int64_t ran = clock_nanoseconds();
        ok = rows && prepared_query_explain(inner->prepared, &context, add_plan_line, lines, error);
        int64_t explained = clock_nanoseconds();
        ok = ok && command_apply(session, inner, rows, &outcome);
        add_line(lines, "Planning time: %.3f ms", milliseconds(planned - start));
        add_line(lines, "Execution time: %.3f ms",
                 milliseconds(ran - planned + clock_nanoseconds() - explained));
    }
    command_close_run(inner);
    return ok;
}

/* Another role's view or function is planned as one with the rest of a statement, whose every line depends on
 * the tables inside. So no line is shown, but only what running the statement would tell as well. */
static bool explain_opaquely(Session *session, Command *inner, const Value *variables, bool analyzes,
                             Lines *lines) {
    const CatalogObject *foreign = inner->bound->foreign;
    add_line(lines, "Plan not shown: %s %s.%s runs with another role's rights",
             foreign->kind == CATALOG_VIEW ? "view" : "function", foreign->schema, foreign->name);
    if (!analyzes) return true;
    Outcome outcome;
    int64_t start = clock_nanoseconds();
    if (!command_run(session, inner, variables, &outcome)) return false;
    add_line(lines, "result  rows=%" PRId64, outcome.count);
    add_line(lines, "Execution time: %.3f ms", milliseconds(clock_nanoseconds() - start));
    return true;
}

typedef struct SystemTime {
    const Object *system;
    int64_t runs, nanoseconds;
} SystemTime;

static void subtract_from_statistics(SystemTime *spent) {
    const SystemStatistics *statistics = spent->system->system.statistics;
    spent->runs = atomic_load(&statistics->timed_runs) - spent->runs;
    spent->nanoseconds = atomic_load(&statistics->total_nanoseconds) - spent->nanoseconds;
}

static int by_time(const void *left, const void *right) {
    const SystemTime *a = left, *b = right;
    return (a->nanoseconds < b->nanoseconds) - (a->nanoseconds > b->nanoseconds);
}

static bool explain_systems(Session *session, Command *inner, const Value *variables, Lines *lines) {
    SystemTime *spent = ARENA_ARRAY(lines->builder.arena, SystemTime, session->catalog->count);
    if (!spent) return session_out_of_memory(session);
    /* Only a superuser can run a schedule, so for others the systems are inside a function of another role.
     */
    int count = 0;
    for (CatalogCursor cursor = {0}; inner->is_superuser && catalog_next(session->catalog, &cursor);) {
        if (cursor.object->kind != OBJECT_SYSTEM) continue;
        spent[count].system = object_hold(cursor.object);
        subtract_from_statistics(&spent[count++]);
    }
    Outcome outcome;
    bool was_timed = session->is_timed;
    session->is_timed = true;
    int64_t start = clock_nanoseconds();
    bool ok = command_run(session, inner, variables, &outcome);
    int64_t elapsed = clock_nanoseconds() - start;
    session->is_timed = was_timed;
    if (!was_timed) timings_publish(session, NULL, 0);

    for (int i = 0; i < count; i++) subtract_from_statistics(&spent[i]);
    qsort(spent, (size_t)count, sizeof *spent, by_time);
    for (int i = 0; i < count; i++) {
        if (spent[i].runs)
            add_line(lines, "System %s  runs=%" PRId64 "  ms=%.3f", spent[i].system->named.name,
                     spent[i].runs, milliseconds(spent[i].nanoseconds));
        object_release(spent[i].system);
    }
    add_line(lines, "Execution time: %.3f ms", milliseconds(elapsed));
    return ok;
}

bool explain_bind(Session *session, Command *command) {
    static const char *const name = "QUERY PLAN";
    const AstExplain *explain = &command->spec.statement->explain;
    command->shape = (Shape){1, &name, &text_type};
    if (explain->statement->kind > AST_RUN_SCHEDULE)
        return error_set(&session->error, STATE_FEATURE_NOT_SUPPORTED,
                         "only queries, writes, calls and schedules can be explained");
    return utility_bind_inner(session, command, explain->statement) &&
           (!command->inner->with || error_set(&session->error, STATE_FEATURE_NOT_SUPPORTED,
                                               "EXPLAIN of writes inside WITH is not supported"));
}

bool explain_run(Session *session, Command *command, const Value *variables, Outcome *outcome) {
    bool analyzes = command->spec.statement->explain.is_analyze;
    Command *inner = command->inner;
    if ((analyzes && inner->writes && !session_write(session)) || !command_bind(session, inner)) return false;
    /* The code tells how far apart things lie in the server's memory. */
    bool shows_code = command->spec.statement->explain.shows_code;
    if (shows_code && !inner->is_superuser)
        return error_set(&session->error, STATE_INSUFFICIENT_PRIVILEGE,
                         "only a superuser can see machine code");
    Lines lines = {.ok = row_builder_init(&lines.builder, &command->scratch, &text_type, 1), shows_code};
    if (!lines.ok) return session_out_of_memory(session);
    if (inner->action == ACTION_READ || inner->action == ACTION_WRITE) {
        bool is_hidden = inner->bound->foreign && !inner->is_superuser;
        if (!(is_hidden ? explain_opaquely : explain_plan)(session, inner, variables, analyzes, &lines))
            return false;
    } else if (analyzes) {
        if (!explain_systems(session, inner, variables, &lines)) return false;
    } else {
        add_line(&lines, "No plan of its own: EXPLAIN ANALYZE runs it, and lists its systems by their time");
    }
    *outcome = (Outcome){lines.builder.rows, lines.builder.rows->count};
    return lines.ok || session_out_of_memory(session);
}
