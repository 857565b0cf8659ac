/* A subquery that reads nothing from outside runs once for the statement. In a function's body, one that
 * calls random() must run for each call, so it is given something to read: a value that is always true, but
 * stands for the call. The planner then runs it once for each row of the operator that makes the call. */
#include "query/bind/clauses.h"

static void tie_query(Binder *b, Query *query, Expr *call);

static void tie_expr(Binder *b, const Expr *expr, Expr *call) {
    if (!expr || !is_volatile(expr)) return;
    binder_charge(b, -1, 1);
    if (expr->query) tie_query(b, expr->query, call);
    for (int i = 0; i < expr->arguments.count; i++) tie_expr(b, expr->arguments.items[i], call);
}

static void tie_lists(Binder *b, ExprList exprs, OrderingList order, Expr *call) {
    for (int i = 0; i < exprs.count; i++) tie_expr(b, exprs.items[i], call);
    for (int i = 0; i < order.count; i++) tie_expr(b, order.items[i].expr, call);
}

static void tie_aggregate(Binder *b, const Aggregate *aggregate, Expr *other, Expr *call) {
    Expr *exprs[] = {aggregate->argument, aggregate->second, aggregate->filter, other};
    tie_lists(b, (ExprList){exprs, 4}, aggregate->order, call);
}

static void tie_parts(Binder *b, const Query *query, Expr *call) {
    for (int i = 0; i < query->arms.count; i++) tie_query(b, query->arms.items[i], call);
    for (int i = 0; i < query->sources.count; i++) {
        const Source *source = query->sources.items[i];
        if (source->kind == SOURCE_QUERY) tie_query(b, source->query, call);
        tie_lists(b, (ExprList){(Expr *[]){source->start, source->stop, source->step}, 3}, (OrderingList){0},
                  call);
        tie_lists(b, source->on, (OrderingList){0}, call);
    }
    for (int i = 0; i < query->aggregates.count; i++)
        tie_aggregate(b, &query->aggregates.items[i], NULL, call);
    for (int i = 0; i < query->windows.count; i++) {
        const Window *window = &query->windows.items[i];
        tie_aggregate(b, &window->call, window->fallback, call);
        tie_lists(b, window->partition, window->order, call);
    }
    tie_lists(b, (ExprList){(Expr *[]){query->limit, query->offset}, 2}, query->order, call);
    tie_lists(b, query->conditions, (OrderingList){0}, call);
    tie_lists(b, query->outputs, (OrderingList){0}, call);
}

static void tie_query(Binder *b, Query *query, Expr *call) {
    ExprList *conditions = &query->conditions;
    if (!query_is_volatile(query) || (conditions->count && conditions->items[conditions->count - 1] == call))
        return;
    binder_charge(b, -1, 1);
    tie_parts(b, query, call);
    if (query->kind <= QUERY_SORT) APPEND(&b->attempt, *conditions, call);
    for (int i = 0; query->kind == QUERY_VALUES && i < query->outputs.count; i++) {
        Expr **cell = &query->outputs.items[i];
        if (is_volatile(*cell)) *cell = make_if(b, call, *cell, make_null(b, (*cell)->type));
    }
    /* The planner knows a query of one row by its LIMIT, and can join that to any rows of the call. */
    if (query->kind == QUERY_SELECT && !query->sources.count) {
        query->kind = QUERY_SORT;
        query->limit = make_integer(b, TYPE(BIGINT), 1);
    }
}

static Expr *make_call_marker(Binder *b) {
    Expr *call = make_stand_in(b, make_boolean(b, true));
    call->source->is_call = true;
    return call;
}

Expr *value_for_each_call(Binder *b, Expr *value) {
    if (!is_volatile(value)) return value;
    Expr *call = make_call_marker(b);
    tie_expr(b, value, call);
    return make_let(b, call, make_boolean(b, true), value);
}

/* As in PostgreSQL, a table function is called for each row only if an argument depends on one. */
Query *rows_for_each_call(Binder *b, Query *rows, Expr **arguments, int count) {
    ExprList reads = {0};
    for (int i = 0; query_is_volatile(rows) && i < count; i++) {
        Expr *is_null = make_unary(b, OP_IS_NULL, arguments[i]);
        if (!is_same_for_all_rows(arguments[i]))
            APPEND(&b->attempt, reads, make_binary(b, OP_OR, is_null, make_unary(b, OP_NOT, is_null)));
    }
    if (!reads.count) return rows;
    Expr *call = make_call_marker(b);
    tie_query(b, rows, call);
    Query *query = make_projection(b, rows, rows->types.count);
    query->conditions = reads;
    query->call = call->source;
    return finish_query(b, query);
}
