#include "query/bind/casts.h"

#include "storage/base/utf8.h"

#include <string.h>

const char *shown_type(const Expr *expr) { return is_untyped(expr) ? "unknown" : type_name(expr->type); }

static bool is_allowed(Type from, Type to, CastContext context) {
    if (is_number_type(from) && is_number_type(to))
        return from.kind < to.kind || context >= (is_integer_type(from) ? CAST_ARGUMENT : CAST_ASSIGNMENT);
    if (to.kind == TYPE_TEXT) return context >= CAST_ASSIGNMENT;
    if (context != CAST_EXPLICIT) return false;
    if (from.kind == TYPE_BOOLEAN || from.kind == TYPE_ENUM) return is_integer_type(to);
    return from.kind == TYPE_TEXT ||
           (is_integer_type(from) && (to.kind == TYPE_BOOLEAN || to.kind == TYPE_ENUM));
}

static void hint_label(Binder *b, const char *wanted, const EnumType *labels) {
    Suggestion suggestion = {.name.wanted = wanted};
    for (int i = 0; i < labels->label_count; i++)
        suggestion_add(&suggestion, NULL, text_bytes(labels->labels[i]));
    suggestion_hint(b, &suggestion);
}

static Expr *give_type(Binder *b, Expr *expr, Type type) {
    if (expr->kind == EXPR_PARAMETER) {
        if (b->is_untyped[expr->number]) b->bound->parameters.items[expr->number].type = type;
        b->is_untyped[expr->number] = false;
        return make_parameter(b, expr->number);
    }
    Value value = expr->value;
    if (value.is_null || type.kind == TYPE_TEXT) return make_constant(b, type, value);
    const Text *text = value.text;
    if (value_parse(text_bytes(text), (size_t)text_length(text), type, b->attempt.arena, &value,
                    b->attempt.error))
        return make_constant(b, type, value);
    if (type.kind == TYPE_ENUM) hint_label(b, text_bytes(text), type.labels);
    binder_raise(b, ((BoundExpr *)expr)->position);
}

static bool fits(int64_t integer, Type type) {
    return type.kind == TYPE_BIGINT ||
           integer == (type.kind == TYPE_INTEGER ? (int32_t)integer : (int16_t)integer);
}

static bool label_at(const FunctionCall *call, Value *result) {
    *result = call->arguments[0];
    if (result->integer >= 0 && result->integer < call->result_type.labels->label_count) return true;
    return error_set(call->error, STATE_NUMERIC_VALUE_OUT_OF_RANGE, "enum %s has no label number %lld",
                     type_name(call->result_type), (long long)result->integer);
}

static Expr *convert(Binder *b, Expr *expr, Type type) {
    if (expr->kind == EXPR_CONSTANT) {
        if (expr->value.is_null) return make_null(b, type);
        if (is_integer_type(expr->type) && is_integer_type(type) && fits(expr->value.integer, type))
            return make_constant(b, type, expr->value);
    }
    if (expr->type.kind == TYPE_TEXT || type.kind == TYPE_TEXT)
        return make_function(b, function_text_cast(), type, &expr);
    if (type.kind == TYPE_ENUM) {
        static const Function label = {"label", 1, {TYPE_BIGINT}, TYPE_ENUM, label_at};
        expr = cast_try(b, expr, TYPE(BIGINT), CAST_IMPLICIT);
        return make_function(b, &label, type, &expr);
    }
    return make_call(b, OP_CAST, type, &expr, 1);
}

Expr *cast_try(Binder *b, Expr *expr, Type type, CastContext context) {
    if (is_untyped(expr)) expr = give_type(b, expr, type);
    if (types_match(expr->type, type)) return expr;
    return is_allowed(expr->type, type, context) ? convert(b, expr, type) : NULL;
}

Expr *cast_argument(Binder *b, Expr *expr, Type type, const char *place, int position) {
    Expr *cast = cast_try(b, expr, type, CAST_ARGUMENT);
    if (cast) return cast;
    binder_fail(b, position, STATE_DATATYPE_MISMATCH, "argument of %s must be type %s, not type %s", place,
                type_name(type), shown_type(expr));
}

Expr *cast_explicit(Binder *b, Expr *expr, Type type, int position) {
    Expr *cast = cast_try(b, expr, type, CAST_EXPLICIT);
    if (cast) return cast;
    binder_fail(b, position, STATE_CANNOT_COERCE, "cannot cast type %s to %s", shown_type(expr),
                type_name(type));
}

Expr *cast_assigned(Binder *b, Expr *expr, Type type, const char *column, int position) {
    Expr *cast = cast_try(b, expr, type, CAST_ASSIGNMENT);
    if (cast) return cast;
    binder_hint(b, "You will need to rewrite or cast the expression.");
    binder_fail(b, position, STATE_DATATYPE_MISMATCH, "\"%s\" is of type %s but expression is of type %s",
                column, type_name(type), shown_type(expr));
}

Expr *cast_settle(Binder *b, Expr *expr) { return is_untyped(expr) ? give_type(b, expr, TYPE(TEXT)) : expr; }

/* The arguments are the text, the most characters, and whether more than spaces may be cut off. */
static bool fit_length(const FunctionCall *call, Value *result) {
    const Text *text = call->arguments[0].text;
    const char *bytes = text_bytes(text);
    int32_t length = text_length(text), end = 0;
    for (int64_t left = call->arguments[1].integer; end < length && !interrupt_is_set(call->interrupt); end++)
        if (!utf8_is_continuation(bytes[end]) && left-- == 0) break;
    if (!call->arguments[2].integer && end + (int32_t)strspn(bytes + end, " ") < length)
        return error_set(call->error, STATE_STRING_DATA_RIGHT_TRUNCATION,
                         "value too long for type character varying(%d)", (int)call->arguments[1].integer);
    *result = (Value){.text = end == length ? text : text_new(call->arena, bytes, (size_t)end)};
    return end == length || result->text || error_out_of_memory(call->error);
}

Expr *cast_length(Binder *b, Expr *expr, int max_length, CastContext context) {
    static const Function varchar = {.name = "varchar",
                                     .argument_count = 3,
                                     .arguments = {TYPE_TEXT, TYPE_INTEGER, TYPE_BOOLEAN},
                                     .result = TYPE_TEXT,
                                     .call = fit_length};
    if (max_length <= 0 || expr->type.kind != TYPE_TEXT) return expr;
    if (expr->kind == EXPR_CONSTANT && text_length(expr->value.text) <= max_length) return expr;
    Expr *arguments[] = {expr, make_integer(b, TYPE(INTEGER), max_length),
                         make_boolean(b, context == CAST_EXPLICIT)};
    return make_function(b, &varchar, TYPE(TEXT), arguments);
}

/* Text is the preferred string and double the preferred number. Narrowing is the last resort. */
int cast_cost(const Expr *expr, Type type) {
    enum { TO_FLOAT = 16, NARROWING = 1024 };
    Type from = expr->type;
    if (is_untyped(expr)) return type.kind == TYPE_TEXT ? 0 : type.kind == TYPE_DOUBLE ? 1 : 2;
    if (types_match(from, type)) return 0;
    if (!is_allowed(from, type, CAST_ARGUMENT)) return CAST_IMPOSSIBLE;
    if (is_integer_type(from) && is_float_type(type)) return TO_FLOAT + (type.kind == TYPE_REAL);
    int steps = (int)type.kind - (int)from.kind;
    return steps > 0 ? steps : NARROWING - steps;
}

void unifier_add(Binder *b, Unifier *unifier, Type type, int position) {
    if (unifier->is_known && !types_match(unifier->type, type)) {
        if (!is_number_type(unifier->type) || !is_number_type(type))
            binder_fail(b, position, STATE_DATATYPE_MISMATCH, "%s types %s and %s cannot be matched",
                        unifier->place, type_name(unifier->type), type_name(type));
        if (type.kind < unifier->type.kind) return;
    }
    unifier->type = type;
    unifier->is_known = true;
}

Type unifier_result(const Unifier *unifier) { return unifier->is_known ? unifier->type : TYPE(TEXT); }

Type cast_together(Binder *b, Expr **exprs, int count, const char *place, int position) {
    Unifier unifier = {.place = place};
    for (int i = 0; i < count; i++)
        if (!is_untyped(exprs[i])) unifier_add(b, &unifier, exprs[i]->type, position);
    Type type = unifier_result(&unifier);
    for (int i = 0; i < count; i++) exprs[i] = cast_argument(b, exprs[i], type, place, position);
    return type;
}

bool cast_operands(Binder *b, Expr **left, Expr **right) {
    if (is_untyped(*left)) *left = give_type(b, *left, (*right)->type);
    if (is_untyped(*right)) *right = give_type(b, *right, (*left)->type);
    Type x = (*left)->type, y = (*right)->type;
    if (types_match(x, y)) return true;
    if (!is_number_type(x) || !is_number_type(y)) return false;
    Type type = is_float_type(x) || is_float_type(y) ? TYPE(DOUBLE) : x.kind > y.kind ? x : y;
    *left = cast_try(b, *left, type, CAST_IMPLICIT);
    *right = cast_try(b, *right, type, CAST_IMPLICIT);
    return true;
}

Type resolve_type(Binder *b, const AstType *ast) {
    switch (ast->kind) {
    case AST_TYPE_BOOLEAN: return TYPE(BOOLEAN);
    case AST_TYPE_SMALLINT: return TYPE(SMALLINT);
    case AST_TYPE_INTEGER: return TYPE(INTEGER);
    case AST_TYPE_BIGINT: return TYPE(BIGINT);
    case AST_TYPE_REAL: return TYPE(REAL);
    case AST_TYPE_DOUBLE: return TYPE(DOUBLE);
    case AST_TYPE_TEXT: return TYPE(TEXT);
    case AST_TYPE_BYTEA: return TYPE(BYTEA);
    case AST_TYPE_NAMED: break;
    default: binder_fail(b, ast->path.position, STATE_DATATYPE_MISMATCH, "a value cannot have type void");
    }
    const CatalogObject *object = binder_find(b, CATALOG_ENUM, ast->path);
    if (!object) binder_missing(b, CATALOG_ENUM, ast->path);
    binder_depend(b, object);
    return (Type){TYPE_ENUM, &((const CatalogEnum *)object)->first->type};
}
