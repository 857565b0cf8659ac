/* Whole queries: VALUES, set operations, and the conversion of a query's columns. */
#include "query/bind/clauses.h"

#include <stdio.h>

static bool has_plain_outputs(const Query *query) {
    return query->kind == QUERY_SELECT || query->kind == QUERY_SORT;
}

void unify_column(Binder *b, Unifier *unifier, NamedQuery named, int column, int position) {
    if (has_plain_outputs(named.query) && is_untyped(named.query->outputs.items[column])) return;
    unifier_add(b, unifier, named.query->types.items[column], position);
}

Query *convert_columns(Binder *b, NamedQuery named, const Type *types, const char *const *names, int count,
                       int position) {
    Query *query = named.query;
    if (!has_plain_outputs(query)) {
        int same = 0;
        while (same < count && type_equals(query->types.items[same], types[same])) same++;
        if (same == count) return query;
        query = make_projection(b, query, named.count);
    }
    for (int i = 0; i < count; i++)
        query->outputs.items[i] = cast_assigned(b, query->outputs.items[i], types[i], names[i], position);
    return finish_query(b, query);
}

Query *make_values(Binder *b, ExprList cells, int column_count) {
    Query *query = make_query(b, cells.count == column_count ? QUERY_SELECT : QUERY_VALUES);
    query->outputs = cells;
    for (int i = 0; query->kind == QUERY_VALUES && i < column_count; i++)
        APPEND(&b->attempt, query->types, cells.items[i]->type);
    return finish_query(b, query);
}

static NamedQuery bind_values(Binder *b, const Scope *outer, const AstQuery *ast) {
    int width = ast->rows.items[0].count, height = ast->rows.count;
    binder_limit(b, ast->position, width, BIND_MAX_COLUMNS, "columns");
    Scope scope = {.parent = outer};
    ExprList cells = {0};
    for (int row = 0; row < height; row++)
        for (int i = 0; i < width; i++)
            APPEND(&b->attempt, cells, bind_expr(b, &scope, ast->rows.items[row].items[i]));
    const char **names = NEW_ARRAY(&b->scratch, const char *, width);
    for (int i = 0; i < width; i++) {
        Unifier unifier = {.place = "VALUES"};
        for (int row = 0; row < height; row++) {
            const Expr *cell = cells.items[row * width + i];
            if (!is_untyped(cell))
                unifier_add(b, &unifier, cell->type, ast->rows.items[row].items[i]->position);
        }
        for (int at = i; at < cells.count; at += width)
            cells.items[at] =
                cast_argument(b, cells.items[at], unifier_result(&unifier), "VALUES", ast->position);
        char name[24];
        snprintf(name, sizeof name, "column%d", i + 1);
        names[i] = attempt_string(&b->scratch, name);
    }
    Query *query = make_values(b, cells, width);
    /* A join computes a cell of VALUES for each row that meets it, but finishes a volatile SELECT first. */
    if (query->kind == QUERY_VALUES && query_is_volatile(query))
        query = finish_query(b, make_projection(b, query, width));
    return (NamedQuery){query, names, width};
}

/* Groups equal rows. Without columns, that is at most one row. */
static Query *group_rows(Binder *b, Query *rows, int width) {
    Query *query = make_projection(b, rows, width);
    query->kind = QUERY_AGGREGATE;
    return query;
}

/* Counts each row's copies on the two sides, and gives it as often as the operation says. */
static Query *compare_sides(Binder *b, const AstQuery *ast, Query *left, Query *right, int width) {
    Query *both = make_query(b, QUERY_UNION);
    for (int side = 0; side < 2; side++) {
        Query *arm = make_projection(b, side ? right : left, width);
        APPEND(&b->attempt, arm->outputs, make_boolean(b, side));
        APPEND(&b->attempt, both->arms, finish_query(b, arm));
    }
    Query *counts = group_rows(b, finish_query(b, both), width);
    Expr *is_right = make_output(b, counts->sources.items[0], width);
    Aggregate count = {
        .kind = AGGREGATE_COUNT, .type = TYPE(BIGINT), .filter = make_unary(b, OP_NOT, is_right)};
    APPEND(&b->attempt, counts->aggregates, count);
    count.filter = is_right;
    APPEND(&b->attempt, counts->aggregates, count);

    Query *query = make_projection(b, finish_query(b, counts), width);
    Expr *one = make_integer(b, TYPE(BIGINT), 1), *on_left = make_output(b, query->sources.items[0], width);
    if (!ast->is_all) on_left = make_binary(b, OP_LEAST, on_left, one);
    Expr *copies = make_binary(b, ast->kind == AST_INTERSECT ? OP_LEAST : OP_SUBTRACT, on_left,
                               make_output(b, query->sources.items[0], width + 1));
    if (ast->is_all)
        APPEND(&b->attempt, query->sources,
               make_source(b, (Source){.kind = SOURCE_SERIES, .start = one, .stop = copies}));
    else
        APPEND(&b->attempt, query->conditions, make_binary(b, OP_GREATER_EQUAL, copies, one));
    return finish_query(b, query);
}

static Query *unite(Binder *b, const AstQuery *ast, const NamedQuery *arms, int count) {
    Query *query = make_query(b, QUERY_UNION);
    for (int i = 0; i < count; i++) APPEND(&b->attempt, query->arms, arms[i].query);
    finish_query(b, query);
    if (ast->is_all) return query;
    if (!arms[0].count) binder_fail(b, ast->position, STATE_FEATURE_NOT_SUPPORTED, "UNION needs a column");
    return finish_query(b, group_rows(b, query, arms[0].count));
}

NamedQuery combine_arms(Binder *b, const AstQuery *ast, NamedQuery *arms, int count) {
    const char *place = ast->kind == AST_UNION       ? "UNION"
                        : ast->kind == AST_INTERSECT ? "INTERSECT"
                                                     : "EXCEPT";
    NamedQuery named = arms[0];
    for (int i = 1; i < count; i++)
        if (arms[i].count != named.count)
            binder_fail(b, ast->arms.items[i]->position, STATE_SYNTAX_ERROR,
                        "each %s query must have the same number of columns", place);
    Type *types = NEW_ARRAY(&b->scratch, Type, named.count);
    for (int column = 0; column < named.count; column++) {
        Unifier unifier = {.place = place};
        for (int i = 0; i < count; i++)
            unify_column(b, &unifier, arms[i], column, ast->arms.items[i]->position);
        types[column] = unifier_result(&unifier);
    }
    for (int i = 0; i < count; i++)
        arms[i].query =
            convert_columns(b, arms[i], types, named.names, named.count, ast->arms.items[i]->position);
    named.query = ast->kind == AST_UNION ? unite(b, ast, arms, count) : arms[0].query;
    for (int i = 1; ast->kind != AST_UNION && i < count; i++)
        named.query = compare_sides(b, ast, named.query, arms[i].query, named.count);
    return named;
}

static NamedQuery bind_set_operation(Binder *b, const Scope *outer, const AstQuery *ast) {
    NamedQuery *arms = NEW_ARRAY(&b->scratch, NamedQuery, ast->arms.count);
    for (int i = 0; i < ast->arms.count; i++) arms[i] = bind_subquery(b, outer, ast->arms.items[i]);
    return combine_arms(b, ast, arms, ast->arms.count);
}

/* ORDER BY and LIMIT of anything but a SELECT work as on SELECT * FROM it. */
static Query *arrange(Binder *b, const Scope *outer, const AstQuery *ast, NamedQuery named) {
    Select select = {.ast = ast, .clause = "ORDER BY"};
    Scope scope = {.parent = outer, .relation = relation_of_query(b, named, NULL), .select = &select};
    select.top = relation_query(b, scope.relation);
    for (int i = 0; i < named.count; i++) {
        Attribute *column = scope.relation->columns.items[i];
        APPEND(&b->scratch, select.items, (SelectItem){.name = column->name, .column = column});
        APPEND(&b->attempt, select.top->outputs, attribute_value(b, column));
    }
    return apply_arrangement(b, &scope, bind_arrangement(b, &scope));
}

NamedQuery bind_subquery(Binder *b, const Scope *outer, const AstQuery *ast) {
    binder_descend(b, ast->position);
    outer = bind_with(b, outer, &ast->with);
    NamedQuery named = ast->kind == AST_SELECT   ? bind_select(b, outer, ast)
                       : ast->kind == AST_VALUES ? bind_values(b, outer, ast)
                                                 : bind_set_operation(b, outer, ast);
    if (ast->kind != AST_SELECT && (ast->order.count || ast->limit || ast->offset))
        named.query = arrange(b, outer, ast, named);
    binder_ascend(b);
    return named;
}
