#include "query/bind/clauses.h"

#include "query/functions/convert.h"

#include <string.h>

const char *shown_type(const Expr *expr) { return is_untyped(expr) ? "unknown" : type_name(expr->type); }

/* A number widens to any of a higher rank. NUMERIC lies between the integers and the floats. */
static int rank_of(Type type) {
    return type.kind == TYPE_NUMERIC ? TYPE_BIGINT + 1 : (int)type.kind + is_float_type(type);
}

static bool is_allowed(Type from, Type to, CastContext context) {
    if (from.kind == TYPE_ARRAY && to.kind == TYPE_ARRAY)
        return is_allowed(type_element(from), type_element(to), context);
    if (is_number_type(from) && is_number_type(to))
        return rank_of(from) < rank_of(to) ||
               context >= (is_integer_type(from) ? CAST_ARGUMENT : CAST_ASSIGNMENT);
    if (to.kind == TYPE_TEXT) return context >= CAST_ASSIGNMENT;
    if (context != CAST_EXPLICIT) return false;
    if (from.kind == TYPE_BOOLEAN || from.kind == TYPE_ENUM) return is_integer_type(to);
    return from.kind == TYPE_TEXT ||
           (is_integer_type(from) && (to.kind == TYPE_BOOLEAN || to.kind == TYPE_ENUM));
}

bool cast_widens(Type from, Type to) { return is_allowed(from, to, CAST_IMPLICIT); }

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

static bool convert_value(const FunctionCall *call, Value *result) {
    *result = call->arguments[0];
    return value_convert(result, call->types[0], call->result_type, call->arena, call->error);
}

static const Function conversion = {"convert", 1, .call = convert_value};

/* The integer of which a NUMERIC was made, or NULL. */
static Expr *cast_source_integer(Expr *expr) {
    if (expr->kind == EXPR_CALL && expr->op == OP_HOPE) expr = expr->arguments.items[0];
    bool is_widened = expr->function == &conversion && is_integer_type(expr->arguments.items[0]->type);
    return is_widened ? expr->arguments.items[0] : NULL;
}

static Expr *convert(Binder *b, Expr *expr, Type type) {
    bool has_numeric = expr->type.kind == TYPE_NUMERIC || type.kind == TYPE_NUMERIC;
    /* So sum(x)::BIGINT costs no more than a sum that is one. */
    if (is_integer_type(type) && cast_source_integer(expr))
        return cast_try(b, cast_source_integer(expr), type, CAST_EXPLICIT);
    if (expr->kind == EXPR_CONSTANT) {
        if (expr->value.is_null) return make_null(b, type);
        if (is_integer_type(expr->type) && is_integer_type(type) && fits(expr->value.integer, type))
            return make_constant(b, type, expr->value);
        Value value = expr->value;
        if (has_numeric && value_convert(&value, expr->type, type, b->attempt.arena, &(Error){0}))
            return make_constant(b, type, value);
    }
    if (expr->type.kind == TYPE_TEXT || type.kind == TYPE_TEXT)
        return make_function(b, function_text_cast(), type, &expr);
    if (type.kind == TYPE_ENUM) {
        static const Function label = {"label", 1, {TYPE_BIGINT}, TYPE_ENUM, label_at};
        expr = cast_try(b, expr, TYPE(BIGINT), CAST_IMPLICIT);
        return make_function(b, &label, type, &expr);
    }
    if (type.kind == TYPE_ARRAY || has_numeric) return make_function(b, &conversion, type, &expr);
    return make_call(b, OP_CAST, type, &expr, 1);
}

Expr *cast_try(Binder *b, Expr *expr, Type type, CastContext context) {
    if (is_untyped(expr)) expr = give_type(b, expr, type);
    if (type_equals(expr->type, type)) return expr;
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

/* The arguments are the value, the modifier, and whether the cast is explicit. */
static bool fit(const FunctionCall *call, Value *result) {
    *result = call->arguments[0];
    return value_fit(result, call->result_type, (int)call->arguments[1].integer, call->arguments[2].integer,
                     call->arena, call->error);
}

Expr *cast_modified(Binder *b, Expr *expr, int modifier, CastContext context) {
    static const Function fitting = {"fit", 3, .call = fit};
    bool is_constant_text = expr->kind == EXPR_CONSTANT && expr->type.kind == TYPE_TEXT;
    if (!modifier || (is_constant_text && text_length(expr->value.text) <= modifier)) return expr;
    Expr *arguments[] = {expr, make_integer(b, TYPE(INTEGER), modifier),
                         make_boolean(b, context == CAST_EXPLICIT)};
    return make_function(b, &fitting, expr->type, arguments);
}

/* Text is the preferred string and double the preferred number. Narrowing is the last resort. */
int cast_cost(const Expr *expr, Type type) {
    enum { TO_FRACTION = 16, NARROWING = 1024 };
    Type from = expr->type;
    if (is_untyped(expr)) return type.kind == TYPE_TEXT ? 0 : type.kind == TYPE_DOUBLE ? 1 : 2;
    if (type_equals(from, type)) return 0;
    if (!is_allowed(from, type, CAST_ARGUMENT)) return CAST_IMPOSSIBLE;
    from = type_element(from), type = type_element(type);
    if (!is_float_type(from) && !is_integer_type(type))
        return TO_FRACTION + rank_of(TYPE(DOUBLE)) - rank_of(type);
    int steps = rank_of(type) - rank_of(from);
    return steps > 0 ? steps : NARROWING - steps;
}

void unifier_add(Binder *b, Unifier *unifier, Type type, int position) {
    if (unifier->is_known && !type_equals(unifier->type, type)) {
        if (cast_widens(type, unifier->type)) return;
        if (!cast_widens(unifier->type, type))
            binder_fail(b, position, STATE_DATATYPE_MISMATCH, "%s types %s and %s cannot be matched",
                        unifier->place, type_name(unifier->type), type_name(type));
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
    if (type_equals(x, y)) return true;
    if (!cast_widens(x, y) && !cast_widens(y, x)) return false;
    Type type = is_float_type(x) || is_float_type(y) ? TYPE(DOUBLE) : cast_widens(x, y) ? y : x;
    *left = cast_try(b, *left, type, CAST_IMPLICIT);
    *right = cast_try(b, *right, type, CAST_IMPLICIT);
    return true;
}

static Type resolve_element(Binder *b, const AstType *ast) {
    switch (ast->kind) {
    case AST_TYPE_BOOLEAN: return TYPE(BOOLEAN);
    case AST_TYPE_SMALLINT: return TYPE(SMALLINT);
    case AST_TYPE_INTEGER: return TYPE(INTEGER);
    case AST_TYPE_BIGINT: return TYPE(BIGINT);
    case AST_TYPE_REAL: return TYPE(REAL);
    case AST_TYPE_DOUBLE: return TYPE(DOUBLE);
    case AST_TYPE_TEXT: return TYPE(TEXT);
    case AST_TYPE_BYTEA: return TYPE(BYTEA);
    case AST_TYPE_NUMERIC: return TYPE(NUMERIC);
    case AST_TYPE_TIMESTAMPTZ: return TYPE(TIMESTAMPTZ);
    case AST_TYPE_NAMED: break;
    default: binder_fail(b, ast->path.position, STATE_DATATYPE_MISMATCH, "a value cannot have type void");
    }
    const CatalogObject *object = binder_find(b, CATALOG_ENUM, ast->path);
    if (!object) refuse_lacking_type(b, ast->path);
    if (!object) binder_missing(b, CATALOG_ENUM, ast->path);
    binder_depend(b, object);
    return (Type){TYPE_ENUM, .labels = &((const CatalogEnum *)object)->first->type};
}

Type resolve_type(Binder *b, const AstType *ast) {
    Type element = resolve_element(b, ast);
    return ast->is_array ? type_array_of(element) : element;
}
