/* Describes a plan in lines of text. */
#include "query/exec/run.h"

#include <ctype.h>
#include <stdio.h>

enum { LINE_SIZE = 400 };

typedef struct Printer {
    void (*line)(void *user, const PlanLine *);
    void *user;
    bool is_timed;
} Printer;

static void print(const Printer *printer, int depth, const char *text, int64_t rows, int64_t nanoseconds) {
    printer->line(printer->user, &(PlanLine){depth, text, printer->is_timed ? rows : -1,
                                             printer->is_timed ? nanoseconds : -1});
}

static const char *stage_action(const Stage *stage) {
    static const char *const actions[] = {
        [STAGE_COLLECT] = "collect",     [STAGE_OPTIONAL] = "outer join",   [STAGE_EXISTS] = "exists",
        [STAGE_AGGREGATE] = "aggregate", [STAGE_WINDOW] = "window",         [STAGE_SORT] = "sort",
        [STAGE_RECURSIVE] = "recursion", [STAGE_JOIN_TABLE] = "join table",
    };
    return actions[stage->kind];
}

static const char *step_name(const Step *step) {
    static const char *const names[] = {
        [STEP_PASSIVE] = "value", [STEP_PARAMETER] = "parameter", [STEP_PARAMETER_IS_NULL] = "parameter",
        [STEP_COUNT] = "count",   [STEP_GATHER] = "gather",       [STEP_GATHER_NULLS] = "nulls",
        [STEP_CARRY] = "carry",   [STEP_FILL] = "fill",           [STEP_RAMP] = "ramp",
        [STEP_FIND] = "find",     [STEP_BROADCAST] = "broadcast", [STEP_RANGES] = "ranges",
        [STEP_STAGE] = "stage",   [STEP_TASK] = "task",           [STEP_POLL] = "poll",
    };
    if (step->kind == STEP_FUNCTION) return step->call->function->name;
    return step->kind == STEP_KERNEL ? kernel_info(step->kernel_id)->name : names[step->kind];
}

/* Short lists of steps are spelled out. */
static void describe_level(const Level *level, char text[LINE_SIZE]) {
    enum { MOST_LISTED = 24 };
    int count = 0;
    for (const Step *step = level->steps; step; step = step->next) count++;
    int length = snprintf(text, LINE_SIZE, "%s%s%.64s%s, %d step%s", level->action, level->subject ? " " : "",
                          level->subject ? level->subject : "", level->is_scalar ? " (by row)" : "", count,
                          count == 1 ? "" : "s");
    if (level->is_scalar || count > MOST_LISTED) return;
    for (const Step *step = level->steps; step && length < LINE_SIZE - 32; step = step->next) {
        int from = length;
        length += snprintf(text + length, 32, "%s %.24s", step == level->steps ? ":" : "", step_name(step));
        for (; from < length; from++) text[from] = (char)tolower(text[from]);
    }
}

static void print_stage(const Printer *printer, const Stage *stage, int depth);

static void print_levels(const Printer *printer, const Level *level, int depth) {
    for (; level; level = level->next) {
        char text[LINE_SIZE];
        describe_level(level, text);
        if (level->kind != LEVEL_ENTER || level->steps)
            print(printer, depth, text, level->produced, level->nanoseconds);
        for (const Step *step = level->steps; step; step = step->next)
            if (step->kind == STEP_STAGE) print_stage(printer, step->stage, depth + 1);
    }
}

static void print_stage(const Printer *printer, const Stage *stage, int depth) {
    char text[LINE_SIZE];
    snprintf(text, sizeof text, "%s of %d columns", stage_action(stage), stage->shapes.count);
    print(printer, depth, text, -1, -1);
    for (int i = 0; i < stage->branches.count; i++)
        print_levels(printer, stage->branches.items[i]->first, depth + 1);
}

void plan_explain(const Plan *plan, void (*line)(void *user, const PlanLine *), void *user) {
    Printer printer = {line, user, plan->was_timed};
    for (int i = 0; i < plan->tasks.count; i++) {
        const Task *task = plan->tasks.items[i];
        const Stage *stage = task->stage;
        const Rows *rows = stage->result.rows;
        bool ran = task->ran_in == plan->run_number, was_read = ran || task->checked_in == plan->run_number;
        char title[LINE_SIZE];
        bool is_lookup = stage->name && stage->kind == STAGE_JOIN_TABLE;
        snprintf(title, sizeof title, "%s%s", is_lookup ? "join table of " : "",
                 stage->name ? stage->name : stage_action(stage));
        print(&printer, 0, title, rows && was_read ? rows->count : 0, ran ? task->nanoseconds : 0);
        if (plan->was_timed && !ran) {
            print(&printer, 1, was_read ? "reused" : "not needed", -1, -1);
            continue;
        }
        for (const Step *step = task->root->steps; step; step = step->next)
            if (step->kind == STEP_STAGE) print_stage(&printer, step->stage, 1);
    }
}
