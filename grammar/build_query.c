/* Builds queries and their FROM items. */
#include "grammar/build.h"

AstFrom *build_from(Builder *b, const AstFrom *from, Alias alias) {
    AstFrom *copy = build_copy(b, from, sizeof *from);
    if (alias.name.text) {
        copy->alias = alias.name;
        copy->column_aliases = alias.columns;
    }
    height_measure_from(b, copy);
    return copy;
}

AstQuery *build_select(Builder *b, AstQuery *select, const AstQuery *clauses) {
    select->from = clauses->from;
    select->where = clauses->where;
    select->group = clauses->group;
    select->having = clauses->having;
    select->windows = clauses->windows;
    select->qualify = clauses->qualify;
    height_measure_query(b, select);
    return select;
}

AstQuery *build_table_query(Builder *b, Token keyword, AstPath table) {
    AstQuery *query = NODE(AstQuery, AST_SELECT, keyword.start);
    PUSH(query->items, (AstItem){EXPR(AST_STAR, keyword.start)});
    PUSH(query->from, SOURCE((Alias){0}, AST_FROM_TABLE, table.position, .path = table));
    height_measure_query(b, query);
    return query;
}

AstQuery *build_row(Builder *b, AstQuery *values, int position, AstExprList row) {
    if (!values)
        values = NODE(AstQuery, AST_VALUES, position);
    else if (row.count != values->rows.items[0].count)
        build_fail(b, STATE_SYNTAX_ERROR, position, "VALUES lists must all be the same length");
    PUSH(values->rows, row);
    height_cover_list(b, &values->height, row);
    return values;
}

static bool has_tail(const AstQuery *query) {
    return query->with.ctes.count || query->order.count || query->limit || query->offset;
}

AstQuery *build_set_operation(Builder *b, AstQueryKind kind, bool is_all, AstQuery *left, AstQuery *right) {
    AstQuery *query = left;
    if (left->kind != kind || left->is_all != is_all || has_tail(left)) {
        query = NODE(AstQuery, kind, left->position, .is_all = is_all);
        PUSH(query->arms, left);
        height_cover(b, &query->height, left->height);
    }
    PUSH(query->arms, right);
    height_cover(b, &query->height, right->height);
    return query;
}

/* True when the clause is given outside the parentheses, which it may be only if it is not also inside. */
static bool takes_clause(Builder *b, const char *clause, bool is_inside, bool is_outside) {
    if (is_inside && is_outside)
        build_fail(b, STATE_SYNTAX_ERROR, b->previous.start, "multiple %s clauses not allowed", clause);
    return is_outside;
}

AstQuery *build_tail(Builder *b, AstWith with, AstQuery *query, Tail tail) {
    if (takes_clause(b, "WITH", query->with.ctes.count, with.ctes.count)) query->with = with;
    if (takes_clause(b, "ORDER BY", query->order.count, tail.order.count)) query->order = tail.order;
    if (takes_clause(b, "LIMIT", query->limit, tail.limit)) query->limit = tail.limit;
    if (takes_clause(b, "OFFSET", query->offset, tail.offset)) query->offset = tail.offset;
    height_measure_query(b, query);
    return query;
}
