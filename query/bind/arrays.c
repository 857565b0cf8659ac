/* Makes arrays, and calls their functions, which take arrays of any type. */
#include "query/bind/clauses.h"
#include "query/functions/array.h"

Expr *make_array_piece(Binder *b, Expr *value, int position) {
    if (value->type.kind == TYPE_ARRAY) {
        array_refuse_dimensions(b->attempt.error);
        binder_raise(b, position);
    }
    Value null = array_null_piece(b->attempt.arena);
    attempt_allocated(&b->attempt, null.text);
    return make_binary(b, OP_COALESCE, make_function(b, &array_piece_function, TYPE(BYTEA), &value),
                       make_constant(b, TYPE(BYTEA), null));
}

Expr *make_array_of_pieces(Binder *b, Expr *pieces, Type element, bool is_distinct) {
    Expr *arguments[] = {pieces, make_boolean(b, is_distinct)};
    return make_function(b, &array_of_pieces_function, type_array_of(element), arguments);
}

/* By halves, so that a long list makes a low tree. */
static Expr *join_pieces(Binder *b, Expr **values, int count, int position) {
    if (count == 1) return make_array_piece(b, values[0], position);
    Expr *halves[] = {join_pieces(b, values, count / 2, position),
                      join_pieces(b, values + count / 2, count - count / 2, position)};
    return call_builtin(b, &(Call){{.name = "||"}, halves, 2});
}

/* The values have the type already. */
static Expr *make_array(Binder *b, Expr **values, int count, Type element, int position) {
    Elements constants = {NEW_ARRAY(&b->scratch, Value, count), count};
    for (int i = 0; i < count; i++) {
        if (values[i]->kind != EXPR_CONSTANT || element.kind == TYPE_ARRAY || count > ARRAY_MAX_ELEMENTS)
            return make_array_of_pieces(b, join_pieces(b, values, count, position), element, false);
        constants.items[i] = values[i]->value;
    }
    Value array;
    if (!array_make(constants, element, b->attempt.arena, &array, b->attempt.error))
        binder_raise(b, position);
    return make_constant(b, type_array_of(element), array);
}

/* An aggregate sees the rows of a sorted subquery in their order. */
static Expr *bind_array_query(Binder *b, const Scope *scope, const AstExpr *ast) {
    Query *rows =
        bind_row_subquery(b, scope, &(AstExpr){AST_SUBQUERY, ast->position, .query = ast->query}, 1)[0]
            ->query;
    Query *query = make_query_over(b, rows);
    Expr *value = make_output(b, query->sources.items[0], 0),
         *nothing = make_constant(b, TYPE(BYTEA), (Value){0});
    query->kind = QUERY_AGGREGATE;
    APPEND(&b->attempt, query->aggregates,
           (Aggregate){AGGREGATE_STRING, TYPE(BYTEA), make_array_piece(b, value, ast->position), nothing});
    Expr *pieces = make_subquery(b, EXPR_SCALAR, finish_query(b, query));
    return make_array_of_pieces(b, make_binary(b, OP_COALESCE, pieces, nothing), value->type, false);
}

Expr *bind_array(Binder *b, const Scope *scope, const AstExpr *ast, const Type *type) {
    Expr *key = type && scope && scope->select ? select_computed_key(b, scope, ast) : NULL;
    if (key) return key;
    if (ast->query) return bind_array_query(b, scope, ast);
    int count = ast->arguments.count, position = ast->position;
    if (!count && !type) {
        binder_hint(b, "Cast it, as in ARRAY[]::INTEGER[].");
        binder_fail(b, position, STATE_INDETERMINATE_DATATYPE, "cannot determine type of empty array");
    }
    Expr **values = bind_exprs(b, scope, ast->arguments);
    Type element = type ? type_element(*type) : cast_together(b, values, count, "ARRAY", position);
    for (int i = 0; i < count; i++) {
        if (values[i]->type.kind == TYPE_ARRAY) make_array_piece(b, values[i], position); /* which refuses */
        values[i] = cast_explicit(b, values[i], element, position);
    }
    return make_array(b, values, count, element, position);
}

/* A letter for each argument and for the result:
 *   a  an array, all of one type      e  an element of that, which may be NULL
 *   i  an INTEGER                     t  a TEXT
 *   b  a BOOLEAN                      n  a TEXT that may be NULL, and is if it is left out at the end */
typedef struct Signature {
    const char *name, *arguments;
    char result;
    const char *function; /* if that has another name */
} Signature;

static const Signature signatures[] = {
    {"cardinality", "a", 'i'},
    {"array_length", "ai", 'i'},
    {"array_upper", "ai", 'i'},
    {"array_lower", "ai", 'i'},
    {"[]", "ai", 'e'},
    {"[:]", "aii", 'a'},
    {"array_cat", "aa", 'a'},
    {"array_append", "ae", 'a', "array_cat"},
    {"array_prepend", "ea", 'a', "array_cat"},
    {"||", "aa", 'a', "array_cat"},
    {"||", "ae", 'a', "array_cat"},
    {"||", "ea", 'a', "array_cat"},
    {"array_position", "ae", 'i'},
    {"array_remove", "ae", 'a'},
    {"@>", "aa", 'b'},
    {"<@", "aa", 'b'},
    {"&&", "aa", 'b'},
    {"array_to_string", "atn", 't'},
    {"string_to_array", "tnn", 'a'},
};
enum { SIGNATURE_COUNT = sizeof signatures / sizeof *signatures };

static Type type_of_letter(char letter, Type element) {
    switch (letter) {
    case 'a': return type_array_of(element);
    case 'e': return element;
    case 'i': return TYPE(INTEGER);
    case 'b': return TYPE(BOOLEAN);
    default: return TYPE(TEXT);
    }
}

/* The type of the elements, which is the widest that the arguments have. False if their shapes do not suit.
 */
static bool find_element_type(const Signature *signature, const Call *call, Type *element) {
    int most = (int)strlen(signature->arguments);
    bool is_known = false;
    if (call->count > most || call->count < most - (signature->arguments[most - 1] == 'n')) return false;
    for (int i = 0; i < call->count; i++) {
        char letter = signature->arguments[i];
        Type type = call->arguments[i]->type;
        if (is_untyped(call->arguments[i]) || (letter != 'a' && letter != 'e')) continue;
        if ((letter == 'a') != (type.kind == TYPE_ARRAY)) return false;
        if (!is_known || cast_widens(*element, type_element(type))) *element = type_element(type);
        is_known = true;
    }
    return true;
}

static Expr *call_with(Binder *b, const Signature *signature, const Call *call) {
    Type element = TYPE(TEXT);
    if (!find_element_type(signature, call, &element)) return NULL;
    const Function *function = array_function(signature->function ? signature->function : signature->name);
    Expr *arguments[FUNCTION_MAX_ARGUMENTS] = {0};
    for (int i = 0; i < function->argument_count; i++) {
        char letter = signature->arguments[i];
        Type type = type_of_letter(letter, element);
        CastContext context = signature->name[0] == '[' ? CAST_ASSIGNMENT : CAST_ARGUMENT;
        Expr *argument =
            i < call->count ? cast_try(b, call->arguments[i], type, context) : make_null(b, type);
        if (!argument) return NULL;
        arguments[i] =
            strchr("en", letter) ? make_array(b, &argument, 1, type, call->path.position) : argument;
    }
    Type type = type_of_letter(signature->result, element);
    Expr *result = make_function(b, function, type, arguments);
    if (strcmp(function->name, "array_cat") != 0) return result;
    return make_call(b, OP_COALESCE, type, (Expr *[]){result, arguments[0], arguments[1]}, 3);
}

Expr *call_array_function(Binder *b, const Call *call) {
    const char *name = call->path.name;
    for (int i = 0; i < SIGNATURE_COUNT; i++) {
        Expr *result = strcmp(signatures[i].name, name) ? NULL : call_with(b, &signatures[i], call);
        if (result) return result;
    }
    Expr *item = vector_item(b, call);
    if (item) return item;
    if (name[0] == '[' && call->count)
        binder_fail(b, call->path.position, STATE_DATATYPE_MISMATCH,
                    call->arguments[0]->type.kind == TYPE_ARRAY
                        ? "a subscript of %s must be an integer"
                        : "cannot subscript type %s, which is no array",
                    shown_type(call->arguments[0]));
    return NULL;
}

void offer_array_functions(Suggestion *suggestion) {
    suggestion_add(suggestion, NULL, "unnest");
    for (int i = 0; i < SIGNATURE_COUNT; i++) suggestion_add(suggestion, NULL, signatures[i].name);
}
