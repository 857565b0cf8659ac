/* Window functions and their OVER clauses. */
#include "query/bind/clauses.h"

#include <string.h>

typedef struct WindowName {
    const char *name;
    WindowKind kind;
    int fewest, most;
    TypeKind result; /* unless it has its argument's type */
} WindowName;

static const WindowName *find_name(const char *name) {
    static const WindowName names[] = {
        {"row_number", WINDOW_ROW_NUMBER, 0, 0, TYPE_BIGINT},
        {"rank", WINDOW_RANK, 0, 0, TYPE_BIGINT},
        {"dense_rank", WINDOW_DENSE_RANK, 0, 0, TYPE_BIGINT},
        {"percent_rank", WINDOW_PERCENT_RANK, 0, 0, TYPE_DOUBLE},
        {"cume_dist", WINDOW_CUME_DIST, 0, 0, TYPE_DOUBLE},
        {"ntile", WINDOW_NTILE, 1, 1},
        {"lag", WINDOW_LAG, 1, 3},
        {"lead", WINDOW_LEAD, 1, 3},
        {"first_value", WINDOW_FIRST_VALUE, 1, 1},
        {"last_value", WINDOW_LAST_VALUE, 1, 1},
        {"nth_value", WINDOW_NTH_VALUE, 2, 2},
    };
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (names[i].name[0] == name[0] && !strcmp(names[i].name, name)) return &names[i];
    return NULL;
}

bool is_window_function(const char *name) { return find_name(name); }

static bool same_window(const Window *a, const Window *b) {
    if (a->kind != b->kind || a->fallback != b->fallback || a->partition.count != b->partition.count ||
        a->frame.unit != b->frame.unit || a->frame.start != b->frame.start || a->frame.end != b->frame.end)
        return false;
    for (int i = 0; i < a->partition.count; i++)
        if (a->partition.items[i] != b->partition.items[i]) return false;
    return same_aggregate(&a->call, &b->call) && same_ordering(a->order, b->order);
}

Expr *select_window(Binder *b, Select *select, Window window) {
    Query *query = select->windows->query;
    for (int i = 0; i < query->windows.count; i++)
        if (same_window(&query->windows.items[i], &window)) return select->window_columns.items[i];
    APPEND(&b->attempt, query->windows, window);
    binder_limit(b, -1, query->windows.count, BIND_MAX_ITEMS, "window functions");
    Expr *column = make_window_column(b, select->windows, window.call.type);
    APPEND(&b->scratch, select->window_columns, column);
    return column;
}

/* `ast` with all that it takes from its base, which must be among the first `known` of the WINDOW clause. */
static AstWindow inherit(Binder *b, AstWindowList clause, int known, const AstWindow *ast) {
    const char *name = ast->base.text;
    if (!name) return *ast;
    int number = 0;
    while (number < known && strcmp(clause.items[number]->name.text, name)) number++;
    if (number == known)
        binder_fail(b, ast->base.position, STATE_UNDEFINED_OBJECT, "window \"%s\" does not exist", name);
    for (int i = number + 1; i < clause.count; i++)
        if (!strcmp(clause.items[i]->name.text, name))
            binder_fail(b, clause.items[i]->name.position, STATE_WINDOWING_ERROR,
                        "window \"%s\" is already defined", name);
    AstWindow window = inherit(b, clause, number, clause.items[number]);
    if (ast->is_reference) return window;
    if (ast->partition.count || (ast->order.count && window.order.count))
        binder_fail(b, ast->position, STATE_WINDOWING_ERROR, "cannot override %s clause of window \"%s\"",
                    ast->partition.count ? "PARTITION BY" : "ORDER BY", name);
    if (window.frame.unit != AST_FRAME_NONE)
        binder_fail(b, ast->position, STATE_WINDOWING_ERROR,
                    "cannot copy window \"%s\" because it has a frame clause", name);
    if (ast->order.count) window.order = ast->order;
    window.frame = ast->frame;
    return window;
}

static int64_t bind_frame_end(Binder *b, const Window *window, FrameUnit unit, AstBound bound) {
    if (bound.kind == AST_UNBOUNDED_PRECEDING) return INT64_MIN;
    if (bound.kind == AST_UNBOUNDED_FOLLOWING) return INT64_MAX;
    if (bound.kind == AST_CURRENT_ROW) return 0;
    int position = bound.offset->position;
    if (unit == FRAME_RANGE &&
        (window->order.count != 1 || !is_number_type(window->order.items[0].expr->type)))
        binder_fail(b, position, STATE_WINDOWING_ERROR,
                    "RANGE with an offset requires exactly one numeric ORDER BY column");
    if (unit == FRAME_RANGE && window->order.items[0].expr->type.kind == TYPE_NUMERIC)
        binder_fail(b, position, STATE_FEATURE_NOT_SUPPORTED,
                    "RANGE with an offset is not supported for type numeric");
    Expr *offset = cast_try(b, bind_expr(b, NULL, bound.offset), TYPE(BIGINT), CAST_IMPLICIT);
    if (!offset || offset->kind != EXPR_CONSTANT)
        binder_fail(b, position, STATE_FEATURE_NOT_SUPPORTED, "a frame offset must be an integer constant");
    if (offset->value.is_null)
        binder_fail(b, position, STATE_NULL_VALUE_NOT_ALLOWED, "frame offset must not be null");
    if (offset->value.integer < 0)
        binder_fail(b, position, STATE_INVALID_PRECEDING_OR_FOLLOWING_SIZE,
                    "frame offset must not be negative");
    int64_t distance = offset->value.integer - (offset->value.integer == INT64_MAX);
    return bound.kind == AST_PRECEDING ? -distance : distance;
}

static Window bind_over(Binder *b, const Scope *scope, const AstWindow *over) {
    AstWindowList clause = scope->select->ast->windows;
    binder_limit(b, over->position, clause.count, BIND_MAX_ITEMS, "named windows");
    AstWindow ast = inherit(b, clause, clause.count, over);
    Window window = {.order = bind_ordering(b, scope, ast.order), .frame = {FRAME_RANGE, INT64_MIN, 0}};
    binder_limit(b, over->position, ast.partition.count, BIND_MAX_ITEMS, "partition keys");
    for (int i = 0; i < ast.partition.count; i++)
        APPEND(&b->attempt, window.partition, cast_settle(b, bind_expr(b, scope, ast.partition.items[i])));
    if (ast.frame.unit == AST_FRAME_NONE) return window;
    FrameUnit unit = ast.frame.unit == AST_FRAME_ROWS     ? FRAME_ROWS
                     : ast.frame.unit == AST_FRAME_GROUPS ? FRAME_GROUPS
                                                          : FRAME_RANGE;
    if (unit == FRAME_GROUPS && !window.order.count)
        binder_fail(b, over->position, STATE_WINDOWING_ERROR, "GROUPS mode requires an ORDER BY clause");
    window.frame.unit = unit;
    window.frame.start = bind_frame_end(b, &window, unit, ast.frame.start);
    window.frame.end = bind_frame_end(b, &window, unit, ast.frame.end);
    return window;
}

static Expr *bind_window_function(Binder *b, const Scope *scope, const AstExpr *ast, Window window) {
    const WindowName *name = is_builtin_path(ast->function) ? find_name(ast->function.name) : NULL;
    if (!name)
        binder_fail(b, ast->position, STATE_WRONG_OBJECT_TYPE,
                    "%s is not a window function nor an aggregate function", ast->function.name);
    if (ast->filter)
        binder_fail(b, ast->position, STATE_FEATURE_NOT_SUPPORTED, "FILTER is only for aggregate functions");
    Call call = {ast->function, bind_exprs(b, scope, ast->arguments), ast->arguments.count};
    if (call.count < name->fewest || call.count > name->most) call_missing(b, &call, "function");
    window.kind = name->kind;
    window.call.type = (Type){name->result};
    if (call.count > 0) {
        Expr *values[] = {call.arguments[0], call.count > 2 ? call.arguments[2] : NULL};
        if (name->kind == WINDOW_NTILE)
            values[0] = cast_argument(b, values[0], TYPE(INTEGER), "ntile", ast->position);
        window.call.type = cast_together(b, values, values[1] ? 2 : 1, name->name, ast->position);
        window.call.argument = values[0];
        window.fallback = values[1];
    }
    if (call.count > 1)
        window.call.second = cast_argument(b, call.arguments[1], TYPE(INTEGER), name->name, ast->position);
    return select_window(b, scope->select, window);
}

Expr *bind_window_call(Binder *b, const Scope *scope, const AstExpr *ast) {
    Select *select = scope ? scope->select : NULL;
    const char *clause = select ? select->clause : NULL;
    if (!select || select->phase != SELECT_WINDOWED) {
        if (clause && (!strcmp(clause, "WHERE") || !strcmp(clause, "HAVING")))
            binder_hint(b, "QUALIFY filters on the results of window functions.");
        binder_fail(b, ast->position, STATE_WINDOWING_ERROR, "window functions are not allowed %s%s",
                    clause ? "in " : "here", clause ? clause : "");
    }
    if (ast->is_distinct || ast->order.count)
        binder_fail(b, ast->position, STATE_FEATURE_NOT_SUPPORTED,
                    "%s is not implemented for window functions",
                    ast->is_distinct ? "DISTINCT" : "aggregate ORDER BY");
    select->phase = select->groups ? SELECT_GROUPED : SELECT_INPUT;
    select->clause = "a window function's arguments";
    Window window = bind_over(b, scope, ast->over);
    Expr *value = is_aggregate_call(ast) ? expand_aggregate(b, scope, ast, &window)
                                         : bind_window_function(b, scope, ast, window);
    select->phase = SELECT_WINDOWED;
    select->clause = clause;
    return value;
}
