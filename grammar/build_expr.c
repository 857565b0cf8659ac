/* Builds expressions, and rewrites the special forms as plain ones. */
#include "grammar/build.h"
#include "grammar/lemon.h"

AstExpr *build_expr(Builder *b, const AstExpr *expr) {
    AstExpr *copy = build_copy(b, expr, sizeof *expr);
    height_measure_expr(b, copy);
    if (copy->kind == AST_DECIMAL || copy->kind == AST_CALL) upgrade_mark(b, copy->position);
    if (copy->kind == AST_CALL && copy->function.schema && !strcmp(copy->function.schema, UPGRADE_SCHEMA)) {
        copy->function.schema = NULL;
        copy->is_as_in_0_1 = true;
    }
    return copy;
}

AstExprList build_operands(Builder *b, AstExpr *first, AstExpr *second, AstExpr *third) {
    AstExprList list = {0};
    PUSH(list, first);
    if (second) PUSH(list, second);
    if (third) PUSH(list, third);
    return list;
}

AstExprList build_prepend(Builder *b, AstExpr *first, AstExprList rest) {
    AstExprList list = ONE(first);
    for (int i = 0; i < rest.count; i++) PUSH(list, rest.items[i]);
    return list;
}

AstExpr *build_not_if(Builder *b, bool is_negated, AstExpr *expr) {
    return is_negated ? EXPR(AST_NOT, expr->position, .arguments = ONE(expr)) : expr;
}

AstExpr *build_junction(Builder *b, AstExprKind kind, AstExpr *left, AstExpr *right) {
    if (left->kind != kind) return EXPR(kind, left->position, .arguments = TWO(left, right));
    PUSH(left->arguments, right);
    height_cover(b, &left->height, right->height);
    return left;
}

AstOperator build_operator(Token token) {
    static const AstOperator operators[] = {
        [TK_PLUS] = AST_ADD,          [TK_MINUS] = AST_SUBTRACT,
        [TK_STAR] = AST_MULTIPLY,     [TK_SLASH] = AST_DIVIDE,
        [TK_PERCENT] = AST_MODULO,    [TK_AMPERSAND] = AST_BIT_AND,
        [TK_BAR] = AST_BIT_OR,        [TK_HASH] = AST_BIT_XOR,
        [TK_LSHIFT] = AST_SHIFT_LEFT, [TK_RSHIFT] = AST_SHIFT_RIGHT,
        [TK_EQ] = AST_EQUAL,          [TK_NE] = AST_NOT_EQUAL,
        [TK_LT] = AST_LESS,           [TK_LE] = AST_LESS_EQUAL,
        [TK_GT] = AST_GREATER,        [TK_GE] = AST_GREATER_EQUAL,
    };
    return operators[token.kind];
}

AstExpr *build_call(Builder *b, const char *name, Token token, AstExprList arguments) {
    return EXPR(AST_CALL, token.start, .function = {NULL, name, token.start}, .arguments = arguments);
}

AstExpr *build_binary(Builder *b, AstExpr *left, Token symbol, AstExpr *right) {
    AstExprList operands = TWO(left, right);
    switch (symbol.kind) {
    case TK_CONCAT: return build_call(b, "||", symbol, operands);
    case TK_CONTAINS: return build_call(b, build_span(b, symbol.start, symbol.end).text, symbol, operands);
    case TK_CARET: return build_call(b, "^", symbol, operands);
    case TK_TILDE:
    case TK_MATCH:
        return build_not_if(b, b->text[symbol.start] == '!',
                            build_call(b, b->text[symbol.end - 1] == '*' ? "~*" : "~", symbol, operands));
    default: return EXPR(AST_OPERATOR, symbol.start, .op = build_operator(symbol), .arguments = operands);
    }
}

AstExpr *build_comparison(Builder *b, AstExpr *left, Token symbol, AstExpr *right) {
    int next = b->current.kind;
    if (next == TK_EQ || next == TK_NE || next == TK_LT || next == TK_LE || next == TK_GT || next == TK_GE)
        build_syntax_error(b, b->current);
    return build_binary(b, left, symbol, right);
}

AstExpr *build_like(Builder *b, Token keyword, AstExpr *text, AstExpr *pattern, AstExpr *escape) {
    if (!escape) escape = EXPR(AST_STRING, keyword.start, .text = "\\", .length = 1);
    return build_call(b, keyword.kind == TK_LIKE ? "like" : "ilike", keyword, THREE(text, pattern, escape));
}

AstExpr *build_slice(Builder *b, Token bracket, AstExpr *array, AstExpr *first, AstExpr *last) {
    if (!first) first = EXPR(AST_INTEGER, bracket.start, .integer = 1);
    if (!last) last = EXPR(AST_INTEGER, bracket.start, .integer = INT32_MAX);
    return build_call(b, "[:]", bracket, THREE(array, first, last));
}

AstExpr *build_column(Builder *b, AstNameList parts) {
    const char *name = parts.items[--parts.count].text;
    return EXPR(AST_COLUMN, parts.items[0].position, .text = name, .length = (int)strlen(name),
                .table = parts.count ? build_path(b, parts) : (AstPath){0});
}

AstFrame build_frame(Builder *b, Token unit, AstBound start, AstBound end) {
    if (start.kind == AST_UNBOUNDED_FOLLOWING)
        build_fail(b, STATE_WINDOWING_ERROR, unit.start, "frame start cannot be UNBOUNDED FOLLOWING");
    if (end.kind == AST_UNBOUNDED_PRECEDING)
        build_fail(b, STATE_WINDOWING_ERROR, unit.start, "frame end cannot be UNBOUNDED PRECEDING");
    if (end.kind < start.kind)
        build_fail(b, STATE_WINDOWING_ERROR, unit.start, "frame cannot end before it starts");
    return (AstFrame){unit.kind == TK_ROWS    ? AST_FRAME_ROWS
                      : unit.kind == TK_RANGE ? AST_FRAME_RANGE
                                              : AST_FRAME_GROUPS,
                      start, end};
}

void build_check_collation(Builder *b, AstPath collation) {
    const char *name = collation.name;
    if (strcmp(name, "C") != 0 && strcmp(name, "POSIX") != 0 && strcmp(name, "default") != 0)
        build_fail(b, STATE_UNDEFINED_OBJECT, collation.position,
                   "collation \"%s\" does not exist; text sorts as under \"C\"", name);
}
