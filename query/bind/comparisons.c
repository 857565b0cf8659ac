/* Comparisons of values and of rows: with each other, with lists and with subqueries. */
#include "query/bind/clauses.h"
#include "query/functions/numeric.h"

/* A longer list of constants is searched as a table. */
enum { LONGEST_CHAIN = 32 };

static NamedQuery bind_columns(Binder *b, const Scope *scope, const AstExpr *ast, int count) {
    NamedQuery named = bind_subquery(b, scope, ast->query);
    if (named.count == count) return named;
    if (count == 1 && ast->kind == AST_SUBQUERY)
        binder_fail(b, ast->position, STATE_SYNTAX_ERROR, "subquery must return only one column");
    binder_fail(b, ast->position, STATE_SYNTAX_ERROR, "subquery has too %s columns",
                named.count < count ? "few" : "many");
}

Expr **bind_row_subquery(Binder *b, const Scope *scope, const AstExpr *ast, int count) {
    Expr **values = NEW_ARRAY(&b->scratch, Expr *, count);
    Query *query = bind_columns(b, scope, ast, count).query;
    if (count == 1) {
        values[0] = make_subquery(b, EXPR_SCALAR, query);
        return values;
    }
    query->is_materialized = true;
    for (int i = 0; i < count; i++) {
        Query *one = make_query_over(b, query);
        APPEND(&b->attempt, one->outputs, make_output(b, one->sources.items[0], i));
        values[i] = make_subquery(b, EXPR_SCALAR, finish_query(b, one));
    }
    return values;
}

static int row_width(const AstExpr *ast) { return ast->kind == AST_ROW ? ast->arguments.count : 1; }

/* A value counts as a row of one. */
static ExprList bind_row(Binder *b, const Scope *scope, const AstExpr *ast, int width) {
    if (ast->kind == AST_SUBQUERY && width > 1)
        return (ExprList){bind_row_subquery(b, scope, ast, width), width};
    if (row_width(ast) != width)
        binder_fail(b, ast->position, STATE_SYNTAX_ERROR, "unequal number of entries in row expressions");
    binder_limit(b, ast->position, width, BIND_MAX_ITEMS, "values in a row");
    AstExprList parts = ast->kind == AST_ROW ? ast->arguments : (AstExprList){(AstExpr **)&ast, 1};
    return (ExprList){bind_exprs(b, scope, parts), width};
}

/* An integer is less than 2.5 if it is less than 3, so a column need not become a NUMERIC to meet one. A
 * BIGINT does, since it could not be told from a bound that was out of range. */
static Expr *compare_values(Binder *b, AstOperator op, Expr *left, Expr *right, int position) {
    Expr *sides[] = {left, right};
    for (int i = 0; i < 2 && op != AST_EQUAL && op != AST_NOT_EQUAL; i++) {
        const Expr *other = sides[!i];
        if (sides[i]->type.kind != TYPE_NUMERIC || other->kind == EXPR_CONSTANT ||
            (other->type.kind != TYPE_INTEGER && other->type.kind != TYPE_SMALLINT))
            continue;
        Expr *rounds_up = make_boolean(b, (op == AST_LESS || op == AST_GREATER_EQUAL) == i);
        sides[i] = make_function(b, &numeric_bound_function, TYPE(BIGINT), (Expr *[]){sides[i], rounds_up});
    }
    return apply_operator(b, op, sides[0], sides[1], position);
}

static Expr *compare_rows(Binder *b, AstOperator op, ExprList left, ExprList right, int position) {
    if (left.count == 1) return compare_values(b, op, left.items[0], right.items[0], position);
    if (op == AST_EQUAL || op == AST_NOT_EQUAL || left.count == 0) {
        ExprList tests = {0};
        for (int i = 0; i < left.count; i++)
            APPEND(&b->scratch, tests, apply_operator(b, op, left.items[i], right.items[i], position));
        return make_junction(b, op == AST_EQUAL ? OP_AND : OP_OR, tests);
    }
    AstOperator strict = op == AST_LESS || op == AST_LESS_EQUAL ? AST_LESS : AST_GREATER;
    int last = left.count - 1;
    Expr *rest = apply_operator(b, op, left.items[last], right.items[last], position);
    for (int i = last - 1; i >= 0; i--) {
        Expr *ties = apply_operator(b, AST_EQUAL, left.items[i], right.items[i], position);
        Expr *decides = apply_operator(b, strict, left.items[i], right.items[i], position);
        rest = make_binary(b, OP_OR, decides, make_binary(b, OP_AND, ties, rest));
    }
    return rest;
}

static Expr *rows_not_distinct(Binder *b, ExprList left, ExprList right, int position) {
    ExprList tests = {0};
    for (int i = 0; i < left.count; i++) {
        Expr **operands =
            apply_operator(b, AST_EQUAL, left.items[i], right.items[i], position)->arguments.items;
        APPEND(&b->scratch, tests, make_binary(b, OP_NOT_DISTINCT, operands[0], operands[1]));
    }
    return make_junction(b, OP_AND, tests);
}

Expr *bind_comparison(Binder *b, const Scope *scope, const AstExpr *ast) {
    AstExpr **operands = ast->arguments.items;
    int width = row_width(operands[operands[0]->kind == AST_SUBQUERY]), position = ast->position;
    ExprList left = bind_row(b, scope, operands[0], width);
    ExprList right = bind_row(b, scope, operands[1], width);
    if (ast->kind == AST_NOT_DISTINCT) return rows_not_distinct(b, left, right, position);
    if (ast->kind != AST_BETWEEN) return compare_rows(b, ast->op, left, right, position);
    Expr *above = compare_rows(b, AST_GREATER_EQUAL, left, right, position);
    Expr *below = compare_rows(b, AST_LESS_EQUAL, left, bind_row(b, scope, operands[2], width), position);
    return make_binary(b, OP_AND, above, below);
}

Expr *bind_null_test(Binder *b, const Scope *scope, const AstExpr *ast) {
    ExprList row = bind_row(b, scope, ast->arguments.items[0], row_width(ast->arguments.items[0]));
    for (int i = 0; i < row.count; i++) {
        row.items[i] = make_unary(b, OP_IS_NULL, row.items[i]);
        if (ast->kind == AST_IS_NOT_NULL) row.items[i] = make_unary(b, OP_NOT, row.items[i]);
    }
    return make_junction(b, OP_AND, row);
}

/* A query over `rows`, whose outputs are theirs, that keeps those for which `left op row` is true. */
static Query *matching_rows(Binder *b, AstOperator op, ExprList left, Query *rows, int position) {
    Query *query = make_projection(b, rows, left.count);
    add_conjuncts(b, &query->conditions, compare_rows(b, op, left, query->outputs, position));
    return query;
}

static Expr *exists(Binder *b, Query *query) {
    query->outputs = (ExprList){0};
    return make_subquery(b, EXPR_EXISTS, finish_query(b, query));
}

static Expr *search_constants(Binder *b, Expr *value, ExprList constants, int position) {
    ExprList cells = {0};
    bool has_null = false;
    Type type = cast_together(b, constants.items, constants.count, "IN", position);
    for (int i = 0; i < constants.count; i++) {
        has_null |= !is_never_null(constants.items[i]);
        APPEND(&b->attempt, cells, constants.items[i]);
    }
    if (is_untyped(value)) value = cast_explicit(b, value, type, position);
    Expr *found =
        exists(b, matching_rows(b, AST_EQUAL, (ExprList){&value, 1}, make_values(b, cells, 1), position));
    Expr *is_unknown = has_null ? make_boolean(b, true) : make_unary(b, OP_IS_NULL, value);
    return make_binary(b, OP_OR, found, make_binary(b, OP_AND, is_unknown, make_null(b, TYPE(BOOLEAN))));
}

/* PostgreSQL gives a list's constants one type with the value, which for a REAL is REAL unless one is a
 * double. */
static void match_real(Binder *b, const ExprList *rows, int count) {
    int constant_count = 0;
    for (int i = 0; i < count; i++) {
        const Expr *item = rows[i].items[0];
        if (item->kind == EXPR_COLUMN) continue;
        if (item->type.kind == TYPE_DOUBLE) return;
        constant_count++;
    }
    for (int i = 0; constant_count > 1 && i < count; i++) {
        Expr **item = rows[i].items;
        if ((*item)->kind == EXPR_CONSTANT && is_number_type((*item)->type))
            *item = cast_try(b, *item, TYPE(REAL), CAST_IMPLICIT);
    }
}

Expr *bind_in_list(Binder *b, const Scope *scope, const AstExpr *ast) {
    int width = row_width(ast->arguments.items[0]), count = ast->arguments.count - 1;
    ExprList values = bind_row(b, scope, ast->arguments.items[0], width), tests = {0};
    ExprList left = {stand_ins_for(b, values.items, width), width};
    ExprList *rows = NEW_ARRAY(&b->scratch, ExprList, count);
    bool is_table = width == 1 && count > LONGEST_CHAIN;
    for (int i = 0; i < count; i++) {
        rows[i] = bind_row(b, scope, ast->arguments.items[i + 1], width);
        is_table = is_table && rows[i].items[0]->kind == EXPR_CONSTANT;
    }
    if (width == 1 && left.items[0]->type.kind == TYPE_REAL) match_real(b, rows, count);
    for (int i = 0; i < count; i++) {
        Expr *test = is_table ? rows[i].items[0] : compare_rows(b, AST_EQUAL, left, rows[i], ast->position);
        if (is_table && is_untyped(test) && !is_untyped(left.items[0]))
            test = cast_try(b, test, left.items[0]->type, CAST_IMPLICIT);
        APPEND(&b->scratch, tests, test);
    }
    Expr *found =
        is_table ? search_constants(b, left.items[0], tests, ast->position) : make_junction(b, OP_OR, tests);
    return within_lets(b, left.items, values.items, width, found);
}

static Expr *holds_null(Binder *b, ExprList row) {
    ExprList tests = {0};
    for (int i = 0; i < row.count; i++) APPEND(&b->scratch, tests, make_unary(b, OP_IS_NULL, row.items[i]));
    return make_junction(b, OP_OR, tests);
}

/* The right side of ANY or ALL. Each search needs a query of its own. */
typedef struct Candidates {
    const Scope *scope;
    const AstExpr *ast;
    Expr *array; /* NULL for a subquery */
} Candidates;

static Query *candidate_rows(Binder *b, const Candidates *candidates, int width) {
    if (!candidates->array) return bind_columns(b, candidates->scope, candidates->ast, width).query;
    Call call = {{.name = "unnest"}, (Expr *[]){candidates->array}, 1};
    Query *rows = series_query(b, call_series(b, &call, NULL, false), false);
    /* Then the elements are searched as a table, and not one by one for each row. */
    rows->is_materialized = is_same_for_all_rows(candidates->array);
    return rows;
}

/* A comparison of rows is NULL only if one of them holds a NULL. So a `left` without any need meet only the
 * rows that do. */
static Expr *some_row_unknown(Binder *b, const Candidates *candidates, AstOperator op, ExprList left) {
    Expr *found[2];
    for (int i = 0; i < 2; i++) {
        Query *query = make_projection(b, candidate_rows(b, candidates, left.count), left.count);
        if (i == 0) APPEND(&b->attempt, query->conditions, holds_null(b, query->outputs));
        Expr *test = compare_rows(b, op, left, query->outputs, candidates->ast->position);
        APPEND(&b->attempt, query->conditions, make_unary(b, OP_IS_NULL, test));
        found[i] = exists(b, query);
    }
    return make_if(b, holds_null(b, left), found[1], found[0]);
}

/* Whether `left op row` is NULL for some row. For one column, the subquery does not depend on `left`. */
static Expr *some_unknown(Binder *b, const Candidates *candidates, AstOperator op, ExprList left) {
    if (left.count != 1) return some_row_unknown(b, candidates, op, left);
    Query *query = make_projection(b, candidate_rows(b, candidates, 1), 1);
    Aggregate has_null = {.kind = AGGREGATE_MAX, .type = TYPE(BOOLEAN)};
    has_null.argument = make_unary(b, OP_IS_NULL, query->outputs.items[0]);
    query->kind = QUERY_AGGREGATE;
    query->outputs = (ExprList){0};
    APPEND(&b->attempt, query->aggregates, has_null);
    Expr *summary = make_subquery(b, EXPR_SCALAR, finish_query(b, query));
    Expr *has_rows = make_unary(b, OP_NOT, make_unary(b, OP_IS_NULL, summary));
    return make_binary(b, OP_AND, has_rows,
                       make_binary(b, OP_OR, summary, make_unary(b, OP_IS_NULL, left.items[0])));
}

static AstOperator opposite(AstOperator op) {
    switch (op) {
    case AST_EQUAL: return AST_NOT_EQUAL;
    case AST_NOT_EQUAL: return AST_EQUAL;
    case AST_LESS: return AST_GREATER_EQUAL;
    case AST_LESS_EQUAL: return AST_GREATER;
    case AST_GREATER: return AST_LESS_EQUAL;
    default: return AST_LESS;
    }
}

static Expr *bind_searched_array(Binder *b, const Scope *scope, const AstExpr *ast, ExprList left) {
    Expr *array = vector_as_array(b, bind_expr(b, scope, ast->arguments.items[1]), ast->position);
    Type sought = left.items[0]->type;
    if (is_untyped(array) && sought.kind != TYPE_ARRAY)
        array = cast_explicit(b, array, type_array_of(sought), ast->position);
    if (array->type.kind != TYPE_ARRAY || left.count > 1)
        binder_fail(b, ast->position, STATE_WRONG_OBJECT_TYPE,
                    "ANY and ALL need a subquery, or else one value on the left and an array on the right");
    return array;
}

/* ALL is the negation of ANY with the opposite operator. ANY is true if a row matches, and otherwise NULL if
 * a comparison is. That second search is left out when it cannot matter. */
Expr *bind_quantified(Binder *b, const Scope *scope, const AstExpr *ast, NullUse use) {
    bool is_all = ast->kind == AST_ALL;
    AstOperator op = is_all ? opposite(ast->op) : ast->op;
    if (is_all) use = -use;
    ExprList values = bind_row(b, scope, ast->arguments.items[0], row_width(ast->arguments.items[0]));
    ExprList left = {stand_ins_for(b, values.items, values.count), values.count};
    Expr *array = ast->query ? NULL : bind_searched_array(b, scope, ast, left);
    Candidates candidates = {scope, ast, array ? stand_ins_for(b, &array, 1)[0] : NULL};
    Query *matches = matching_rows(b, op, left, candidate_rows(b, &candidates, left.count), ast->position);
    bool may_be_unknown = false;
    for (int i = 0; use != NULL_IS_FALSE && i < left.count; i++)
        may_be_unknown |= !is_never_null(left.items[i]) || !is_never_null(matches->outputs.items[i]);
    Expr *any = exists(b, matches);
    if (may_be_unknown) {
        b->expansion_depth++;
        Expr *unknown = some_unknown(b, &candidates, op, left);
        b->expansion_depth--;
        if (array) unknown = make_binary(b, OP_OR, unknown, make_unary(b, OP_IS_NULL, candidates.array));
        if (use == NULL_IS_KEPT) unknown = make_binary(b, OP_AND, unknown, make_null(b, TYPE(BOOLEAN)));
        any = make_binary(b, OP_OR, any, unknown);
    }
    if (array) any = make_let(b, candidates.array, array, any);
    any = within_lets(b, left.items, values.items, left.count, any);
    return is_all ? make_unary(b, OP_NOT, any) : any;
}
