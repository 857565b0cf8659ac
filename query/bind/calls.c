/* Decides what a function's name stands for: an aggregate, a routine of the catalog or a built-in. */
#include "query/bind/clauses.h"

#include <stdio.h>
#include <string.h>

bool is_builtin_path(AstPath path) { return !path.schema || !strcmp(path.schema, "pg_catalog"); }

typedef struct Phrase {
    char text[ERROR_HINT_SIZE];
    size_t length;
} Phrase;

static void add_words(Phrase *phrase, const char *separator, const char *words) {
    if (phrase->length + strlen(separator) + strlen(words) >= sizeof phrase->text) return;
    phrase->length += (size_t)snprintf(phrase->text + phrase->length, sizeof phrase->text - phrase->length,
                                       "%s%s", separator, words);
}

static void hint_overloads(Binder *b, const CatalogRoutine *routine) {
    Phrase phrase = {0};
    for (; routine; routine = routine->next_overload) {
        add_words(&phrase, phrase.length ? " or " : "", "(");
        for (int i = 0; i < routine->argument_count; i++)
            add_words(&phrase, i ? ", " : "", type_name(routine->arguments[i].type));
        add_words(&phrase, "", ")");
    }
    binder_hint(b, "It takes %s.", phrase.text);
}

void call_missing(Binder *b, const Call *call, const char *what) {
    AstPath path = call->path;
    if (!is_builtin_path(path) && !b->catalog->has_schema(b->catalog->user, path.schema))
        binder_missing(b, CATALOG_ROUTINE, path);
    Suggestion suggestion = {.name.wanted = path.name};
    offer_builtins(&suggestion);
    offer_aggregates(&suggestion);
    suggestion_add_objects(b, &suggestion, CATALOG_ROUTINE);
    const CatalogObject *namesake = binder_find(b, CATALOG_ROUTINE, path);
    if (!namesake) refuse_lacking_function(b, path);
    if (namesake) {
        binder_use(b, namesake, AST_MAY_EXECUTE, path.position);
        hint_overloads(b, (const CatalogRoutine *)namesake);
    } else if (suggestion.name.best && !suggestion.schema && !path.schema &&
               !strcmp(suggestion.name.best, path.name)) {
        binder_hint(b,
                    "No function of this name takes these arguments. You might need to add explicit casts.");
    } else {
        suggestion_hint(b, &suggestion);
    }
    Phrase types = {0};
    for (int i = 0; i < call->count; i++) add_words(&types, i ? ", " : "", shown_type(call->arguments[i]));
    binder_fail(b, path.position, STATE_UNDEFINED_FUNCTION, "%s %s%s%s(%s) does not exist", what,
                path.schema ? path.schema : "", path.schema ? "." : "", path.name, types.text);
}

static Expr *call_scalar(Binder *b, const Call *call, const CatalogRoutine *routine) {
    const char *name = call->path.name;
    int position = call->path.position;
    if (!routine) {
        Expr *result = is_builtin_path(call->path) ? call_builtin(b, call) : NULL;
        if (!result) call_missing(b, call, "function");
        return result;
    }
    Expr **arguments = routine_arguments(b, routine, call);
    switch (routine->kind) {
    case ROUTINE_SCALAR: return expand_scalar(b, routine, arguments, position);
    case ROUTINE_TABLE:
        binder_hint(b, "Call it in FROM.");
        binder_fail(b, position, STATE_FEATURE_NOT_SUPPORTED, "function %s returns a table", name);
    case ROUTINE_PROCEDURAL:
        binder_hint(b, "Write SELECT %s(...) with nothing else, or assign its result to a variable.", name);
        binder_fail(b, position, STATE_FEATURE_NOT_SUPPORTED,
                    "procedural function %s cannot be part of a query", name);
    case ROUTINE_PROCEDURE: break;
    }
    binder_hint(b, "To call a procedure, use CALL.");
    binder_fail(b, position, STATE_WRONG_OBJECT_TYPE, "%s is a procedure", name);
}

/* In a select list, a series multiplies the rows of the last phase. */
static Expr *series_item(Binder *b, const Scope *scope, const Call *call) {
    Select *select = scope ? scope->select : NULL;
    Source *known = select ? select->series : NULL;
    SeriesCall rows = call_series(b, call, known, known && !select->has_counter);
    if (!select || select->clause || (known && known != rows.series) || rows.columns.count > 1) {
        binder_hint(b, "Call it in FROM.");
        binder_fail(b, call->path.position, STATE_FEATURE_NOT_SUPPORTED, "%s is not allowed here",
                    call->path.name);
    }
    select->series = rows.series;
    select->has_counter |= strcmp(call->path.name, "unnest") != 0;
    return rows.columns.items[0];
}

Expr *bind_call(Binder *b, const Scope *scope, const AstExpr *ast) {
    if (ast->over) return bind_window_call(b, scope, ast);
    if (is_aggregate_call(ast)) return bind_aggregate(b, scope, ast);
    const char *name = ast->function.name;
    Call call = {ast->function, bind_exprs(b, scope, ast->arguments), ast->arguments.count};
    respell_as_unnest(b, &call);
    const CatalogRoutine *routine = routine_choose(b, &call);
    if (!routine && is_window_function(name))
        binder_fail(b, ast->position, STATE_WRONG_OBJECT_TYPE, "window function %s requires an OVER clause",
                    name);
    Expr *result = !routine && is_series_function(call.path) ? series_item(b, scope, &call)
                                                             : call_scalar(b, &call, routine);
    if (ast->is_star || ast->is_distinct || ast->order.count || ast->filter)
        binder_fail(b, ast->position, STATE_WRONG_OBJECT_TYPE, "%s is not an aggregate function", name);
    if (ast->is_as_in_0_1 && result->type.kind == TYPE_NUMERIC)
        return cast_explicit(b, result, strcmp(name, "div") ? TYPE(DOUBLE) : TYPE(BIGINT), ast->position);
    return result;
}

Relation *bind_call_relation(Binder *b, const Scope *scope, const AstFrom *ast) {
    Call call = {ast->path, bind_exprs(b, scope, ast->arguments), ast->arguments.count};
    respell_as_unnest(b, &call);
    const CatalogRoutine *routine = routine_choose(b, &call);
    const char *name = ast->alias.text ? ast->alias.text : ast->path.name;
    NamedQuery named = {.names = &name, .count = 1};
    bool lacks_numbers = ast->has_ordinality;
    if (!routine && is_series_function(call.path)) {
        SeriesCall rows = call_series(b, &call, NULL, false);
        if (rows.columns.items[0]->kind == EXPR_COLUMN && !ast->has_ordinality)
            return relation_of_source(b, rows.series, name, &name);
        named = (NamedQuery){series_query(b, rows, ast->has_ordinality), &name, rows.columns.count};
        if (named.count > 1) named.names = NEW_ARRAY(&b->scratch, const char *, named.count);
        for (int i = 0; named.count > 1 && i < named.count; i++) named.names[i] = ast->path.name;
        lacks_numbers = false;
    } else if (routine && routine->kind == ROUTINE_TABLE) {
        named = expand_table(b, routine, routine_arguments(b, routine, &call), ast->position);
        if (named.count == 1 && !strcmp(named.names[0], routine->object.name)) named.names = &name;
    } else {
        named.query = make_query(b, QUERY_SELECT);
        APPEND(&b->attempt, named.query->outputs, call_scalar(b, &call, routine));
        finish_query(b, named.query);
    }
    if (lacks_numbers)
        named.query = make_numbered(b, make_projection(b, named.query, named.count), (Window){0})
                          ->sources.items[0]
                          ->query;
    if (ast->has_ordinality) {
        const char **names = NEW_ARRAY(&b->scratch, const char *, named.count + 1);
        named.names = memcpy(names, named.names, sizeof *names * (size_t)named.count);
        names[named.count++] = "ordinality";
    }
    return relation_of_query(b, named, name);
}
