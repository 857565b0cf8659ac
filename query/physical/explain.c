/* Describes a plan in lines of text. */
#include "query/physical/explain.h"

#include <ctype.h>
#include <stdio.h>

enum { LINE_SIZE = 400 };

static void print(const PlanPrinter *printer, int depth, const char *text, int64_t rows,
                  int64_t nanoseconds) {
    printer->line(printer->user, &(PlanLine){depth, text, printer->profile ? rows : -1,
                                             printer->profile ? nanoseconds : -1});
}

static const char *sink_action(const Sink *sink) {
    static const char *const actions[] = {
        [SINK_COLLECT] = "collect",     [SINK_OPTIONAL] = "outer join",   [SINK_EXISTS] = "exists",
        [SINK_AGGREGATE] = "aggregate", [SINK_WINDOW] = "window",         [SINK_SORT] = "sort",
        [SINK_RECURSIVE] = "recursion", [SINK_JOIN_TABLE] = "join table",
    };
    return actions[sink->kind];
}

static const char *instruction_name(const Instruction *instruction) {
    static const char *const names[] = {
        [INSTRUCTION_PARAMETER] = "parameter", [INSTRUCTION_PARAMETER_IS_NULL] = "parameter",
        [INSTRUCTION_COUNT] = "count",         [INSTRUCTION_GATHER] = "gather",
        [INSTRUCTION_GATHER_NULLS] = "nulls",  [INSTRUCTION_CARRY] = "carry",
        [INSTRUCTION_FILL] = "fill",           [INSTRUCTION_RAMP] = "ramp",
        [INSTRUCTION_FIND] = "find",           [INSTRUCTION_BROADCAST] = "broadcast",
        [INSTRUCTION_RANGES] = "ranges",       [INSTRUCTION_SINK] = "sink",
        [INSTRUCTION_SUBPLAN] = "subplan",     [INSTRUCTION_POLL] = "poll",
    };
    if (instruction->kind == INSTRUCTION_FUNCTION) return instruction->call->function->name;
    return instruction->kind == INSTRUCTION_KERNEL ? kernel_info(instruction->kernel_id)->name
                                                   : names[instruction->kind];
}

void explain_instructions(const Instruction *first, const Instruction *end, char *text, size_t size) {
    enum { LONGEST_ITEM = 32 };
    size_t length = 0;
    for (; first != end && length + LONGEST_ITEM < size; first = first->next)
        length += (size_t)snprintf(text + length, LONGEST_ITEM, "%s %.24s", length ? "" : ":",
                                   instruction_name(first));
    snprintf(text + length, size - length, "%s", first == end ? "" : " ...");
    for (; *text; text++) *text = (char)tolower(*text);
}

/* Short lists of instructions are spelled out. */
static void describe_operator(const Operator *op, char text[LINE_SIZE]) {
    enum { MOST_LISTED = 24 };
    int count = 0;
    for (const Instruction *instruction = op->instructions; instruction; instruction = instruction->next)
        count++;
    int length = snprintf(text, LINE_SIZE, "%s%s%.64s%s, %d instruction%s", op->action,
                          op->subject ? " " : "", op->subject ? op->subject : "",
                          op->is_scalar ? " (by row)" : "", count, count == 1 ? "" : "s");
    if (!op->is_scalar && count <= MOST_LISTED)
        explain_instructions(op->instructions, NULL, text + length, (size_t)(LINE_SIZE - length));
}

static void print_sink(const PlanPrinter *printer, const Sink *sink, int depth);

static void print_operators(const PlanPrinter *printer, const Operator *op, int depth) {
    for (; op; op = op->next) {
        char text[LINE_SIZE];
        describe_operator(op, text);
        OperatorProfile measured =
            printer->profile ? printer->profile->operators[op->id] : (OperatorProfile){0};
        if (op->kind != OPERATOR_ENTER || op->instructions)
            print(printer, depth, text, measured.rows, measured.nanoseconds);
        printer->annotate(printer, op, depth + 1);
        for (const Instruction *instruction = op->instructions; instruction; instruction = instruction->next)
            if (instruction->kind == INSTRUCTION_SINK) print_sink(printer, instruction->sink, depth + 1);
    }
}

static void print_sink(const PlanPrinter *printer, const Sink *sink, int depth) {
    char text[LINE_SIZE];
    snprintf(text, sizeof text, "%s of %d columns", sink_action(sink), sink->shapes.count);
    print(printer, depth, text, -1, -1);
    for (int i = 0; i < sink->pipelines.count; i++)
        print_operators(printer, sink->pipelines.items[i].first, depth + 1);
}

void plan_explain(const Plan *plan, const PlanPrinter *printer) {
    const PlanProfile *profile = printer->profile;
    for (int i = 0; i < plan->subplans.count; i++) {
        const Subplan *subplan = plan->subplans.items[i];
        const Sink *sink = subplan->sink;
        SubplanProfile measured = profile ? profile->subplans[i] : (SubplanProfile){0};
        char title[LINE_SIZE];
        bool is_lookup = sink->name && sink->kind == SINK_JOIN_TABLE;
        snprintf(title, sizeof title, "%s%s", is_lookup ? "join table of " : "",
                 sink->name ? sink->name : sink_action(sink));
        print(printer, 0, title, measured.rows, measured.nanoseconds);
        if (profile && !measured.ran) {
            print(printer, 1, measured.was_read ? "reused" : "not needed", -1, -1);
            continue;
        }
        printer->annotate(printer, subplan->root, 1);
        for (const Instruction *instruction = subplan->root->instructions; instruction;
             instruction = instruction->next)
            if (instruction->kind == INSTRUCTION_SINK) print_sink(printer, instruction->sink, 1);
    }
}
