/* Calls of built-in functions: those that become operators here, and those of query/functions. Each
 * builder returns NULL if the arguments do not suit it. */
#include "query/bind/clauses.h"

#include <ctype.h>
#include <string.h>

enum { ADDITION_COST = 8 }; /* more than it takes to prefer a double to a NUMERIC, and less than a cast */

static const Function *choose_function(const char *name, Expr **arguments, int count, int *least) {
    const Function *best = NULL;
    *least = CAST_IMPOSSIBLE;
    for (const Function *function = NULL; (function = function_next(name, function));) {
        if (function->argument_count != count) continue;
        int cost = function->is_addition ? ADDITION_COST : 0;
        for (int i = 0; i < count; i++) cost += cast_cost(arguments[i], (Type){function->arguments[i]});
        if (cost < *least) best = function, *least = cost;
    }
    return best;
}

static Expr *call_function(Binder *b, const char *name, Expr **arguments, int count) {
    const Function *best = choose_function(name, arguments, count, &(int){0});
    if (!best) return NULL;
    Expr *cast[FUNCTION_MAX_ARGUMENTS];
    for (int i = 0; i < count; i++)
        if (!(cast[i] = cast_try(b, arguments[i], (Type){best->arguments[i]}, CAST_ARGUMENT))) return NULL;
    return make_function(b, best, (Type){best->result}, cast);
}

static Expr *choice(Binder *b, const Call *call, Op op, const char *place) {
    Type type = cast_together(b, call->arguments, call->count, place, call->path.position);
    return call->count == 1 ? call->arguments[0] : make_call(b, op, type, call->arguments, call->count);
}

static Expr *build_coalesce(Binder *b, const Call *call) { return choice(b, call, OP_COALESCE, "COALESCE"); }
static Expr *build_least(Binder *b, const Call *call) { return choice(b, call, OP_LEAST, "LEAST"); }
static Expr *build_greatest(Binder *b, const Call *call) { return choice(b, call, OP_GREATEST, "GREATEST"); }

/* PostgreSQL compares two integers or two floats as they are, so a value widens only to meet another kind. */
static Expr *build_nullif(Binder *b, const Call *call) {
    Expr *value = call->arguments[0];
    Expr *equal = apply_operator(b, AST_EQUAL, value, call->arguments[1], call->path.position);
    Expr *compared = equal->arguments.items[0];
    if (is_untyped(value) || (!is_integer_type(compared->type) && !is_float_type(value->type)))
        value = compared;
    return make_if(b, equal, make_null(b, value->type), value);
}

static Expr *build_abs(Binder *b, const Call *call) {
    Expr *value = call->arguments[0];
    if (is_untyped(value)) value = cast_try(b, value, TYPE(DOUBLE), CAST_IMPLICIT);
    if (value && value->type.kind == TYPE_NUMERIC) return call_function(b, "abs", &value, 1);
    return value && is_number_type(value->type) ? make_unary(b, OP_ABS, value) : NULL;
}

static Expr *build_mod(Binder *b, const Call *call) {
    return apply_operator(b, AST_MODULO, call->arguments[0], call->arguments[1], call->path.position);
}

static Expr *build_get_byte(Binder *b, const Call *call) {
    Expr *arguments[] = {cast_try(b, call->arguments[0], TYPE(BYTEA), CAST_ARGUMENT),
                         cast_try(b, call->arguments[1], TYPE(INTEGER), CAST_ARGUMENT)};
    return arguments[0] && arguments[1] ? make_call(b, OP_GET_BYTE, TYPE(INTEGER), arguments, 2) : NULL;
}

static Expr *joined(Binder *b, Expr *left, Expr *right) {
    return call_function(b, "||", (Expr *[]){left, right}, 2);
}

/* If one side is text, the other may be anything. */
static Expr *build_join(Binder *b, const Call *call) {
    Expr *left = call->arguments[0], *right = call->arguments[1];
    bool has_array = left->type.kind == TYPE_ARRAY || right->type.kind == TYPE_ARRAY;
    Expr *result = has_array ? call_array_function(b, call) : joined(b, left, right);
    if (result) return result;
    if (has_array || (left->type.kind != TYPE_TEXT && right->type.kind != TYPE_TEXT))
        binder_fail(b, call->path.position, STATE_UNDEFINED_FUNCTION, "operator does not exist: %s || %s",
                    shown_type(left), shown_type(right));
    return joined(b, cast_try(b, left, TYPE(TEXT), CAST_EXPLICIT),
                  cast_try(b, right, TYPE(TEXT), CAST_EXPLICIT));
}

/* As a cast to text gives it, but for booleans, which are t and f. */
static Expr *output_form(Binder *b, Expr *value) {
    value = cast_settle(b, value);
    Expr *text = cast_try(b, value, TYPE(TEXT), CAST_EXPLICIT);
    if (value->type.kind != TYPE_BOOLEAN) return text;
    return call_function(b, "left", (Expr *[]){text, make_integer(b, TYPE(INTEGER), 1)}, 2);
}

/* The arguments from `first` on in their output forms, each after `prefix` if there is one. NULLs are
 * skipped. */
static Expr *joined_values(Binder *b, const Call *call, int first, Expr *prefix) {
    Expr *whole = NULL;
    for (int i = first; i < call->count; i++) {
        Expr *part = output_form(b, call->arguments[i]);
        part = make_binary(b, OP_COALESCE, prefix ? joined(b, prefix, part) : part, make_text(b, ""));
        whole = whole ? joined(b, whole, part) : part;
    }
    return whole;
}

static Expr *build_concat(Binder *b, const Call *call) { return joined_values(b, call, 0, NULL); }

static Expr *build_concat_ws(Binder *b, const Call *call) {
    Expr *separator = cast_try(b, call->arguments[0], TYPE(TEXT), CAST_ARGUMENT);
    if (!separator) return NULL;
    Expr *start =
        make_binary(b, OP_ADD, call_function(b, "length", &separator, 1), make_integer(b, TYPE(INTEGER), 1));
    return call_function(b, "substring", (Expr *[]){joined_values(b, call, 1, separator), start}, 2);
}

static bool refuse_null_name(const FunctionCall *call, Value *result) {
    (void)result;
    return error_set(call->error, STATE_NULL_VALUE_NOT_ALLOWED,
                     "null values cannot be formatted as an SQL identifier");
}

static Expr *formatted(Binder *b, const Call *call, char specifier, int *next) {
    int position = call->path.position;
    if (specifier == '%') return make_text(b, "%");
    if (!specifier || !strchr("sIL", specifier))
        binder_fail(b, position, STATE_INVALID_PARAMETER_VALUE, "format() knows only %%s, %%I, %%L and %%%%");
    if (*next == call->count)
        binder_fail(b, position, STATE_INVALID_PARAMETER_VALUE, "too few arguments for format()");
    Expr *part = output_form(b, call->arguments[(*next)++]);
    if (specifier != 's')
        part = call_function(b, specifier == 'I' ? "quote_ident" : "quote_literal", &part, 1);
    static const Function refusal = {.name = "format", .result = TYPE_TEXT, .call = refuse_null_name};
    return make_binary(b, OP_COALESCE, part,
                       specifier == 'I' ? make_function(b, &refusal, TYPE(TEXT), NULL)
                                        : make_text(b, specifier == 'L' ? "NULL" : ""));
}

static Expr *build_format(Binder *b, const Call *call) {
    Expr *format = cast_try(b, call->arguments[0], TYPE(TEXT), CAST_ARGUMENT);
    if (!format) return NULL;
    if (format->kind != EXPR_CONSTANT)
        binder_fail(b, call->path.position, STATE_FEATURE_NOT_SUPPORTED,
                    "the first argument of format must be a constant");
    if (format->value.is_null) return format;
    Expr *whole = make_text(b, "");
    int next = 1;
    for (const char *rest = text_bytes(format->value.text); *rest;) {
        size_t plain = strcspn(rest, "%");
        whole = joined(b, whole,
                       plain ? make_constant(b, TYPE(TEXT), (Value){.text = binder_text(b, rest, plain)})
                             : formatted(b, call, rest[1], &next));
        rest += plain ? plain : 2;
    }
    return whole;
}

static Expr *build_quote(Binder *b, const Call *call) {
    Expr *text = cast_try(b, call->arguments[0], TYPE(TEXT), CAST_EXPLICIT);
    return call_function(b, "quote_literal", &text, 1);
}

static Expr *build_typeof(Binder *b, const Call *call) {
    return make_text(b, shown_type(call->arguments[0]));
}

static Expr *build_setting(Binder *b, const Call *call) {
    Expr *name = cast_try(b, call->arguments[0], TYPE(TEXT), CAST_ARGUMENT);
    Expr *is_optional = call->count == 1 ? make_boolean(b, false)
                                         : cast_try(b, call->arguments[1], TYPE(BOOLEAN), CAST_ARGUMENT);
    if (!name || !is_optional) return NULL;
    if (name->kind != EXPR_CONSTANT || is_optional->kind != EXPR_CONSTANT) {
        if (b->defined) return make_null(b, TYPE(TEXT)); /* a caller may yet pass constants */
        binder_fail(b, call->path.position, STATE_FEATURE_NOT_SUPPORTED,
                    "the arguments of current_setting must be constants");
    }
    if (name->value.is_null || is_optional->value.is_null) return make_null(b, TYPE(TEXT));
    char *setting = attempt_string(&b->attempt, text_bytes(name->value.text));
    for (char *letter = setting; *letter; letter++) *letter = (char)tolower((unsigned char)*letter);
    return binder_parameter(b,
                            (Parameter){PARAMETER_SETTING, TYPE(TEXT), setting, is_optional->value.integer});
}

static Expr *build_current_user(Binder *b, const Call *call) {
    (void)call;
    if (b->body->definer) return make_text(b, b->body->definer);
    return binder_parameter(b, (Parameter){PARAMETER_CURRENT_USER, TYPE(TEXT)});
}

static Expr *build_session_user(Binder *b, const Call *call) {
    (void)call;
    return binder_parameter(b, (Parameter){PARAMETER_SESSION_USER, TYPE(TEXT)});
}

static Expr *build_current_schema(Binder *b, const Call *call) {
    (void)call;
    const char *schema = b->catalog->first_schema(b->catalog->user, b->request->path);
    return schema ? make_text(b, schema) : make_null(b, TYPE(TEXT));
}

static Expr *build_now(Binder *b, const Call *call) {
    (void)call;
    return binder_parameter(b, (Parameter){PARAMETER_NOW, TYPE(TIMESTAMPTZ)});
}

static bool raise_error(const FunctionCall *call, Value *result) {
    (void)result;
    SqlState state = STATE_RAISE_EXCEPTION;
    sql_state_read(text_bytes(call->arguments[0].text), &state);
    return error_set(call->error, state, "%s", text_bytes(call->arguments[1].text));
}

static Expr *build_raise(Binder *b, const Call *call) {
    static const Function raising = {"raise_error", 2, {TYPE_TEXT, TYPE_TEXT}, TYPE_INTEGER, raise_error};
    Expr *texts[] = {cast_try(b, call->arguments[0], TYPE(TEXT), CAST_ARGUMENT),
                     cast_try(b, call->arguments[1], TYPE(TEXT), CAST_ARGUMENT)};
    return texts[0] && texts[1] ? make_function(b, &raising, TYPE(INTEGER), texts) : NULL;
}

enum { MANY = BIND_MAX_ITEMS };

typedef struct Builder {
    const char *name;
    int fewest, most;
    Expr *(*build)(Binder *b, const Call *call);
} Builder;

static const Builder builders[] = {
    {"abs", 1, 1, build_abs},
    {"least", 1, MANY, build_least},
    {"greatest", 1, MANY, build_greatest},
    {"coalesce", 1, MANY, build_coalesce},
    {"nullif", 2, 2, build_nullif},
    {"mod", 2, 2, build_mod},
    {"get_byte", 2, 2, build_get_byte},
    {"||", 2, 2, build_join},
    {"concat", 1, MANY, build_concat},
    {"concat_ws", 2, MANY, build_concat_ws},
    {"format", 1, MANY, build_format},
    {"quote_literal", 1, 1, build_quote},
    {"raise_error", 2, 2, build_raise},
    {"pg_typeof", 1, 1, build_typeof},
    {"current_setting", 1, 2, build_setting},
    {"now", 0, 0, build_now},
    {"current_timestamp", 0, 0, build_now},
    {"current_user", 0, 0, build_current_user},
    {"session_user", 0, 0, build_session_user},
    {"current_schema", 0, 0, build_current_schema},
};
enum { BUILDER_COUNT = sizeof builders / sizeof *builders };

static const Builder *find_builder(const Call *call) {
    for (int i = 0; i < BUILDER_COUNT; i++)
        if (call->count >= builders[i].fewest && call->count <= builders[i].most &&
            !strcmp(builders[i].name, call->path.name))
            return &builders[i];
    return NULL;
}

int builtin_cost(const Call *call) {
    int cost = 0;
    if (!find_builder(call)) choose_function(call->path.name, call->arguments, call->count, &cost);
    return cost;
}

Expr *call_builtin(Binder *b, const Call *call) {
    const Builder *builder = find_builder(call);
    Expr *result =
        builder ? builder->build(b, call) : call_function(b, call->path.name, call->arguments, call->count);
    return result || builder ? result : call_array_function(b, call);
}

void offer_builtins(Suggestion *suggestion) {
    suggestion_add(suggestion, NULL, "generate_series");
    offer_array_functions(suggestion);
    for (int i = 0; i < BUILDER_COUNT; i++) suggestion_add(suggestion, NULL, builders[i].name);
    for (int i = 0; function_at(i); i++) suggestion_add(suggestion, NULL, function_at(i)->name);
}
