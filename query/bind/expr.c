/* Binds scalar expressions. */
#include "query/bind/clauses.h"

#include <string.h>

static const struct {
    const char *symbol;
    Op op;
} operators[] = {
    [AST_ADD] = {"+", OP_ADD},
    [AST_SUBTRACT] = {"-", OP_SUBTRACT},
    [AST_MULTIPLY] = {"*", OP_MULTIPLY},
    [AST_DIVIDE] = {"/", OP_DIVIDE},
    [AST_MODULO] = {"%", OP_MODULO},
    [AST_BIT_AND] = {"&", OP_BIT_AND},
    [AST_BIT_OR] = {"|", OP_BIT_OR},
    [AST_BIT_XOR] = {"#", OP_BIT_XOR},
    [AST_SHIFT_LEFT] = {"<<", OP_SHIFT_LEFT},
    [AST_SHIFT_RIGHT] = {">>", OP_SHIFT_RIGHT},
    [AST_EQUAL] = {"=", OP_EQUAL},
    [AST_NOT_EQUAL] = {"<>", OP_NOT_EQUAL},
    [AST_LESS] = {"<", OP_LESS},
    [AST_LESS_EQUAL] = {"<=", OP_LESS_EQUAL},
    [AST_GREATER] = {">", OP_GREATER},
    [AST_GREATER_EQUAL] = {">=", OP_GREATER_EQUAL},
    [AST_NEGATE] = {"-", OP_NEGATE},
    [AST_PLUS] = {"+", OP_ADD},
    [AST_BIT_NOT] = {"~", OP_BIT_NOT},
};

static bool is_comparison(AstOperator op) { return op >= AST_EQUAL && op <= AST_GREATER_EQUAL; }

/* NULL if the operator does not take these types. */
static Expr *try_operator(Binder *b, AstOperator op, Expr *left, Expr *right) {
    if (!is_comparison(op) && is_untyped(left) && is_untyped(right))
        left = cast_try(b, left, TYPE(INTEGER), CAST_IMPLICIT);
    if (!left || (!is_comparison(op) && left->type.kind == TYPE_TIMESTAMPTZ)) return NULL;
    if (op == AST_SHIFT_LEFT || op == AST_SHIFT_RIGHT) {
        if (is_untyped(left)) left = cast_try(b, left, TYPE(INTEGER), CAST_IMPLICIT);
        right = cast_try(b, right, TYPE(INTEGER), CAST_ARGUMENT);
        if (!left || !right) return NULL;
    } else if (!cast_operands(b, &left, &right)) {
        return NULL;
    }
    if ((op == AST_MODULO && is_float_type(left->type)) ||
        (op <= AST_MODULO && left->type.kind == TYPE_NUMERIC))
        return call_builtin(b, &(Call){{.name = operators[op].symbol}, (Expr *[]){left, right}, 2});
    if (is_comparison(op) || is_integer_type(left->type) || (op <= AST_DIVIDE && is_float_type(left->type)))
        return make_binary(b, operators[op].op, left, right);
    return NULL;
}

Expr *apply_operator(Binder *b, AstOperator op, Expr *left, Expr *right, int position) {
    Expr *result = try_operator(b, op, left, right);
    if (result) return result;
    bool has_time = left->type.kind == TYPE_TIMESTAMPTZ || right->type.kind == TYPE_TIMESTAMPTZ;
    binder_hint(
        b, has_time && !is_comparison(op)
               ? "Intervals are not supported. Count in seconds, with extract(epoch FROM t) and to_timestamp."
               : "You might need to add explicit type casts.");
    binder_fail(b, position, STATE_UNDEFINED_FUNCTION, "operator does not exist: %s %s %s", shown_type(left),
                operators[op].symbol, shown_type(right));
}

static Expr *bind_operator(Binder *b, const Scope *scope, const AstExpr *ast) {
    if (is_comparison(ast->op)) return bind_comparison(b, scope, ast);
    Expr *left = bind_expr(b, scope, ast->arguments.items[0]);
    if (ast->op < AST_NEGATE)
        return apply_operator(b, ast->op, left, bind_expr(b, scope, ast->arguments.items[1]), ast->position);
    if (is_untyped(left))
        left = cast_explicit(b, left, ast->op == AST_PLUS ? TYPE(DOUBLE) : TYPE(INTEGER), ast->position);
    if (ast->op == AST_BIT_NOT ? !is_integer_type(left->type) : !is_number_type(left->type))
        binder_fail(b, ast->position, STATE_UNDEFINED_FUNCTION, "operator does not exist: %s %s",
                    operators[ast->op].symbol, shown_type(left));
    if (ast->op == AST_NEGATE && left->type.kind == TYPE_NUMERIC)
        return call_builtin(b, &(Call){{.name = "-"}, &left, 1});
    return ast->op == AST_PLUS ? left : make_unary(b, operators[ast->op].op, left);
}

static Expr *bind_case(Binder *b, const Scope *scope, const AstExpr *ast) {
    int arm_count = ast->arguments.count / 2;
    Expr **parts = NEW_ARRAY(&b->scratch, Expr *, 2 * arm_count + 1);
    Expr **results = NEW_ARRAY(&b->scratch, Expr *, arm_count + 1);
    Expr *operand = ast->operand ? bind_expr(b, scope, ast->operand) : NULL;
    if (operand && operand->kind == EXPR_CONSTANT && !operand->value.is_null)
        operand = cast_settle(b, operand);
    for (int i = 0; i < arm_count; i++) {
        const AstExpr *when = ast->arguments.items[2 * i];
        parts[2 * i] = operand
                           ? apply_operator(b, AST_EQUAL, operand, bind_expr(b, scope, when), when->position)
                           : bind_condition(b, scope, when, "CASE/WHEN", NULL_IS_FALSE);
        results[i] = bind_expr(b, scope, ast->arguments.items[2 * i + 1]);
    }
    if (ast->otherwise) results[arm_count] = bind_expr(b, scope, ast->otherwise);
    Type type = cast_together(b, results, arm_count + (ast->otherwise != NULL), "CASE", ast->position);
    for (int i = 0; i < arm_count; i++) parts[2 * i + 1] = results[i];
    parts[2 * arm_count] = ast->otherwise ? results[arm_count] : make_null(b, type);
    return make_call(b, OP_CASE, type, parts, 2 * arm_count + 1);
}

static Expr *bind_cast(Binder *b, const Scope *scope, const AstExpr *ast) {
    const AstExpr *inner = ast->arguments.items[0];
    if (is_identifier_cast(ast)) return bind_identifier_cast(b, scope, ast);
    Type type = resolve_type(b, &ast->type);
    bool gives_type = inner->kind == AST_ARRAY && type.kind == TYPE_ARRAY;
    Expr *operand = gives_type ? bind_array(b, scope, inner, &type) : bind_expr(b, scope, inner);
    if (type.kind == TYPE_TEXT) operand = identifier_shown(b, inner, operand);
    Expr *cast = cast_explicit(b, operand, type, ast->position);
    return cast_modified(b, cast, ast->type.modifier, CAST_EXPLICIT);
}

static Expr *bind_junction(Binder *b, const Scope *scope, const AstExpr *ast, NullUse use) {
    ExprList operands = {NEW_ARRAY(&b->scratch, Expr *, ast->arguments.count), ast->arguments.count};
    for (int i = 0; i < operands.count; i++)
        operands.items[i] =
            bind_condition(b, scope, ast->arguments.items[i], ast->kind == AST_AND ? "AND" : "OR", use);
    return make_junction(b, ast->kind == AST_AND ? OP_AND : OP_OR, operands);
}

static Expr *bind_truth_test(Binder *b, const Scope *scope, const AstExpr *ast) {
    const AstExpr *operand = ast->arguments.items[0];
    Expr *holds = ast->kind == AST_IS_TRUE
                      ? bind_condition(b, scope, operand, "IS TRUE", NULL_IS_FALSE)
                      : make_unary(b, OP_NOT, bind_condition(b, scope, operand, "IS FALSE", NULL_IS_TRUE));
    return make_binary(b, OP_COALESCE, holds, make_boolean(b, false));
}

static Expr *bind_literal(Binder *b, const AstExpr *ast) {
    Expr untyped = {.kind = EXPR_CONSTANT, .value.is_null = ast->kind == AST_NULL};
    switch (ast->kind) {
    case AST_BOOLEAN: return make_boolean(b, ast->integer);
    case AST_INTEGER:
        return make_integer(b, ast->integer == (int32_t)ast->integer ? TYPE(INTEGER) : TYPE(BIGINT),
                            ast->integer);
    case AST_DECIMAL:
        untyped.value.text = binder_text(b, ast->text, strlen(ast->text));
        return cast_explicit(b, make_untyped(b, untyped, ast->position), TYPE(NUMERIC), ast->position);
    case AST_STRING: untyped.value.text = binder_text(b, ast->text, (size_t)ast->length); break;
    default: break;
    }
    return make_untyped(b, untyped, ast->position);
}

static Expr *bind_by_kind(Binder *b, const Scope *scope, const AstExpr *ast, NullUse use) {
    switch (ast->kind) {
    case AST_NULL:
    case AST_BOOLEAN:
    case AST_INTEGER:
    case AST_DECIMAL:
    case AST_STRING: return bind_literal(b, ast);
    case AST_PARAMETER: return scope_parameter(b, ast->integer, ast->position);
    case AST_COLUMN: return scope_resolve(b, scope, ast);
    case AST_OPERATOR: return bind_operator(b, scope, ast);
    case AST_AND:
    case AST_OR: return bind_junction(b, scope, ast, use);
    case AST_NOT:
        return make_unary(b, OP_NOT, bind_condition(b, scope, ast->arguments.items[0], "NOT", -use));
    case AST_IS_NULL:
    case AST_IS_NOT_NULL: return bind_null_test(b, scope, ast);
    case AST_IS_TRUE:
    case AST_IS_FALSE: return bind_truth_test(b, scope, ast);
    case AST_NOT_DISTINCT:
    case AST_BETWEEN: return bind_comparison(b, scope, ast);
    case AST_IN: return bind_in_list(b, scope, ast);
    case AST_ANY:
    case AST_ALL: return bind_quantified(b, scope, ast, use);
    case AST_EXISTS: return make_subquery(b, EXPR_EXISTS, bind_subquery(b, scope, ast->query).query);
    case AST_SUBQUERY: return bind_row_subquery(b, scope, ast, 1)[0];
    case AST_ARRAY: return bind_array(b, scope, ast, NULL);
    case AST_CASE: return bind_case(b, scope, ast);
    case AST_CAST: return bind_cast(b, scope, ast);
    case AST_CALL: return bind_call(b, scope, ast);
    case AST_STAR: binder_fail(b, ast->position, STATE_SYNTAX_ERROR, "* is not allowed here");
    case AST_DEFAULT: binder_fail(b, ast->position, STATE_SYNTAX_ERROR, "DEFAULT is not allowed here");
    case AST_ROW: break;
    }
    binder_fail(b, ast->position, STATE_FEATURE_NOT_SUPPORTED,
                "a row can only be compared or tested for NULL");
}

static Expr *bind_for_use(Binder *b, const Scope *scope, const AstExpr *ast, NullUse use) {
    binder_descend(b, ast->position);
    Expr *expr = scope && scope->select ? select_computed_key(b, scope, ast) : NULL;
    if (!expr) expr = bind_by_kind(b, scope, ast, use);
    binder_ascend(b);
    return expr;
}

Expr *bind_expr(Binder *b, const Scope *scope, const AstExpr *ast) {
    return bind_for_use(b, scope, ast, NULL_IS_KEPT);
}

Expr **bind_exprs(Binder *b, const Scope *scope, AstExprList list) {
    Expr **exprs = NEW_ARRAY(&b->scratch, Expr *, list.count);
    for (int i = 0; i < list.count; i++) exprs[i] = bind_expr(b, scope, list.items[i]);
    return exprs;
}

Expr *bind_condition(Binder *b, const Scope *scope, const AstExpr *ast, const char *place, NullUse use) {
    return cast_argument(b, bind_for_use(b, scope, ast, use), TYPE(BOOLEAN), place, ast->position);
}

void bind_filter(Binder *b, const Scope *scope, const AstExpr *ast, const char *place, ExprList *conditions) {
    if (ast) add_conjuncts(b, conditions, bind_condition(b, scope, ast, place, NULL_IS_FALSE));
}

static const char *cast_name(const AstType *type) {
    static const char *const names[AST_TYPE_NAMED + 1] = {
        [AST_TYPE_BOOLEAN] = "bool", [AST_TYPE_SMALLINT] = "int2", [AST_TYPE_INTEGER] = "int4",
        [AST_TYPE_BIGINT] = "int8",  [AST_TYPE_REAL] = "float4",   [AST_TYPE_DOUBLE] = "float8",
        [AST_TYPE_TEXT] = "text",    [AST_TYPE_BYTEA] = "bytea",   [AST_TYPE_NUMERIC] = "numeric"};
    return names[type->kind] ? names[type->kind] : type->path.name;
}

/* The name of a column or function that shows through casts and the like, or NULL. */
static const char *own_name(const AstExpr *ast) {
    switch (ast->kind) {
    case AST_COLUMN: return ast->text;
    case AST_CALL: {
        const char *name = ast->function.name;
        if (name[0] == '[' && ast->arguments.count) return own_name(ast->arguments.items[0]);
        return strchr("|^~@<&", name[0]) || !strcmp(name, "like") || !strcmp(name, "ilike") ? NULL : name;
    }
    case AST_CAST: return own_name(ast->arguments.items[0]);
    case AST_CASE: return ast->otherwise ? own_name(ast->otherwise) : NULL;
    case AST_EXISTS: return "exists";
    case AST_ARRAY: return "array";
    case AST_SUBQUERY: {
        if (ast->query->items.count != 1) return NULL;
        const AstItem *item = &ast->query->items.items[0];
        return item->alias.text ? item->alias.text : default_column_name(item->expr);
    }
    default: return NULL;
    }
}

const char *default_column_name(const AstExpr *ast) {
    const char *name = own_name(ast);
    if (!name && ast->kind == AST_CAST) name = cast_name(&ast->type);
    return name ? name : ast->kind == AST_CASE ? "case" : "?column?";
}
