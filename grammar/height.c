/* Keeps trees shallow enough for the recursive code that walks them. */
#include "grammar/build.h"

void height_cover(Builder *b, int *height, int child_height) {
    if (child_height >= PARSE_MAX_HEIGHT) build_too_deep(b);
    if (*height <= child_height) *height = child_height + 1;
}

static void cover_expr(Builder *b, int *height, const AstExpr *expr) {
    height_cover(b, height, expr ? expr->height : 0);
}

void height_cover_list(Builder *b, int *height, AstExprList list) {
    for (int i = 0; i < list.count; i++) cover_expr(b, height, list.items[i]);
}

static void cover_order(Builder *b, int *height, AstOrderList order) {
    for (int i = 0; i < order.count; i++) cover_expr(b, height, order.items[i].expr);
}

static void cover_window(Builder *b, int *height, const AstWindow *window) {
    height_cover_list(b, height, window->partition);
    cover_order(b, height, window->order);
    cover_expr(b, height, window->frame.start.offset);
    cover_expr(b, height, window->frame.end.offset);
}

void height_measure_expr(Builder *b, AstExpr *expr) {
    int *height = &expr->height;
    height_cover(b, height, expr->query ? expr->query->height : 0);
    height_cover_list(b, height, expr->arguments);
    if (expr->kind == AST_CASE) {
        cover_expr(b, height, expr->operand);
        cover_expr(b, height, expr->otherwise);
    } else if (expr->kind == AST_CALL) {
        cover_order(b, height, expr->order);
        cover_expr(b, height, expr->filter);
        if (expr->over) cover_window(b, height, expr->over);
    }
}

void height_measure_from(Builder *b, AstFrom *from) {
    int *height = &from->height;
    cover_expr(b, height, from->as_of);
    cover_expr(b, height, from->on);
    height_cover_list(b, height, from->arguments);
    if (from->query) height_cover(b, height, from->query->height);
    if (from->kind != AST_FROM_JOIN) return;
    height_cover(b, height, from->left->height);
    height_cover(b, height, from->right->height);
}

void height_measure_query(Builder *b, AstQuery *query) {
    int *height = &query->height;
    const AstExpr *clauses[] = {query->where, query->having, query->qualify, query->limit, query->offset};
    for (size_t i = 0; i < sizeof clauses / sizeof *clauses; i++) cover_expr(b, height, clauses[i]);
    for (int i = 0; i < query->with.ctes.count; i++)
        if (query->with.ctes.items[i].query) height_cover(b, height, query->with.ctes.items[i].query->height);
    for (int i = 0; i < query->items.count; i++) cover_expr(b, height, query->items.items[i].expr);
    for (int i = 0; i < query->from.count; i++) height_cover(b, height, query->from.items[i]->height);
    for (int i = 0; i < query->windows.count; i++) cover_window(b, height, query->windows.items[i]);
    height_cover_list(b, height, query->distinct_on);
    height_cover_list(b, height, query->group);
    cover_order(b, height, query->order);
}
