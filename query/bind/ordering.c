/* What happens to the finished rows of a query: DISTINCT [ON], ORDER BY, OFFSET and LIMIT. */
#include "query/bind/clauses.h"

#include <string.h>

SelectItem *referenced_item(Binder *b, const Scope *scope, const AstExpr *ast, const char *clause) {
    Select *select = scope->select;
    if (ast->kind == AST_INTEGER) {
        if (ast->integer < 1 || ast->integer > select->items.count)
            binder_fail(b, ast->position, STATE_INVALID_COLUMN_REFERENCE,
                        "%s position %lld is not in select list", clause, (long long)ast->integer);
        return &select->items.items[ast->integer - 1];
    }
    if (ast->kind == AST_STRING || ast->kind == AST_DECIMAL)
        binder_fail(b, ast->position, STATE_SYNTAX_ERROR, "non-integer constant in %s", clause);
    if (ast->kind != AST_COLUMN || ast->table.name) return NULL;
    SelectItem *found = NULL;
    for (int i = 0; i < select->items.count; i++) {
        SelectItem *item = &select->items.items[i];
        if (strcmp(item->name, ast->text)) continue;
        if (found && select_item(b, scope, found) != select_item(b, scope, item))
            binder_fail(b, ast->position, STATE_AMBIGUOUS_COLUMN, "%s \"%s\" is ambiguous", clause,
                        ast->text);
        found = item;
    }
    return found;
}

static Expr *bind_key(Binder *b, const Scope *scope, const AstExpr *ast, const char *clause) {
    SelectItem *item = referenced_item(b, scope, ast, clause);
    return item ? select_item(b, scope, item) : bind_expr(b, scope, ast);
}

static int place_in(ExprList list, const Expr *expr) {
    for (int i = 0; i < list.count; i++)
        if (list.items[i] == expr) return i;
    return -1;
}

/* ORDER BY may leave keys of DISTINCT ON out, but only if it has no others. */
static void check_distinct_on(Binder *b, const AstQuery *ast, Arrangement arrangement) {
    ExprList leading = {0};
    int count = 0;
    for (; count < arrangement.order.count; count++) {
        if (place_in(arrangement.distinct_on, arrangement.order.items[count].expr) < 0) break;
        APPEND(&b->scratch, leading, arrangement.order.items[count].expr);
    }
    for (int i = 0; count < arrangement.order.count && i < arrangement.distinct_on.count; i++)
        if (place_in(leading, arrangement.distinct_on.items[i]) < 0 && !ast->distinct_on.items[i]->query)
            binder_fail(b, ast->distinct_on.items[i]->position, STATE_INVALID_COLUMN_REFERENCE,
                        "SELECT DISTINCT ON expressions must match initial ORDER BY expressions");
}

Arrangement bind_arrangement(Binder *b, const Scope *scope) {
    const AstQuery *ast = scope->select->ast;
    Arrangement arrangement = {0};
    binder_limit(b, ast->position, ast->order.count + ast->distinct_on.count, BIND_MAX_ITEMS, "sort keys");
    for (int i = 0; i < ast->order.count; i++) {
        const AstOrder *order = &ast->order.items[i];
        Expr *key = bind_key(b, scope, order->expr, "ORDER BY");
        if (ast->is_distinct && place_in(scope->select->top->outputs, key) < 0)
            binder_fail(b, order->expr->position, STATE_INVALID_COLUMN_REFERENCE,
                        "for SELECT DISTINCT, ORDER BY expressions must appear in select list");
        APPEND(&b->attempt, arrangement.order, ordering_of(order, key));
    }
    for (int i = 0; i < ast->distinct_on.count; i++)
        APPEND(&b->attempt, arrangement.distinct_on,
               bind_key(b, scope, ast->distinct_on.items[i], "DISTINCT ON"));
    if (ast->distinct_on.count) check_distinct_on(b, ast, arrangement);
    return arrangement;
}

/* Adds the sort keys to the outputs of `query`, and returns their places. */
static int *output_keys(Binder *b, Query *query, OrderingList order) {
    int *places = NEW_ARRAY(&b->scratch, int, order.count);
    for (int i = 0; i < order.count; i++) places[i] = output_number(b, query, order.items[i].expr);
    return places;
}

/* Keeps the first row of each group. Sorting by the keys that lead ORDER BY is then enough. */
static Query *keep_first_rows(Binder *b, Query *query, Arrangement *arrangement, int **places) {
    int count = query->outputs.count;
    Window window = {.partition = arrangement->distinct_on};
    OrderingList leading = {0};
    for (int i = 0; i < arrangement->order.count; i++) {
        Ordering key = arrangement->order.items[i];
        if (!window.order.count && place_in(window.partition, key.expr) >= 0)
            APPEND(&b->attempt, leading, key);
        else
            APPEND(&b->attempt, window.order, key);
    }
    arrangement->order = leading;
    *places = output_keys(b, query, leading);
    Query *first = make_numbered(b, query, window);
    Source *numbered = first->sources.items[0];
    for (int i = 0; i < count; i++) {
        Expr *output = query->outputs.items[i];
        APPEND(&b->attempt, first->outputs, is_untyped(output) ? output : make_output(b, numbered, i));
    }
    Expr *number = make_output(b, numbered, query->outputs.count);
    APPEND(&b->attempt, first->conditions,
           make_binary(b, OP_EQUAL, number, make_integer(b, TYPE(BIGINT), 1)));
    return first;
}

static Expr *bind_count(Binder *b, const Scope *outer, const AstExpr *ast, const char *clause) {
    if (!ast) return NULL;
    Expr *count = bind_expr(b, &(Scope){.parent = outer}, ast);
    if (is_number_type(count->type)) count = cast_explicit(b, count, TYPE(BIGINT), ast->position);
    count = cast_argument(b, count, TYPE(BIGINT), clause, ast->position);
    return count->kind == EXPR_CONSTANT && count->value.is_null ? NULL : count;
}

Query *apply_arrangement(Binder *b, const Scope *scope, Arrangement arrangement) {
    const AstQuery *ast = scope->select->ast;
    Query *query = scope->select->top;
    int *places = NULL;
    if (arrangement.distinct_on.count) {
        query = keep_first_rows(b, query, &arrangement, &places);
    } else if (ast->is_distinct) {
        if (!query->outputs.count)
            binder_fail(b, ast->position, STATE_SYNTAX_ERROR, "SELECT DISTINCT needs a column");
        places = output_keys(b, query, arrangement.order);
        query->kind = QUERY_AGGREGATE;
        query = make_projection(b, finish_query(b, query), query->outputs.count);
    }
    for (int i = 0; places && i < arrangement.order.count; i++)
        arrangement.order.items[i].expr = make_output(b, query->sources.items[0], places[i]);
    query->order = arrangement.order;
    query->limit = bind_count(b, scope->parent, ast->limit, "LIMIT");
    query->offset = bind_count(b, scope->parent, ast->offset, "OFFSET");
    if (query->order.count || query->limit || query->offset) query->kind = QUERY_SORT;
    return finish_query(b, query);
}
