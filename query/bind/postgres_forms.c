/* Forms that occur only in queries of pg_catalog, and lean on types that Colonnade lacks: casts to regclass
 * and its kin, vectors of numbers, and functions that give rows in a select list. Each becomes a call of a
 * function in engine/system_views/pg_catalog.sql. */
#include "query/bind/clauses.h"

#include <stdio.h>
#include <string.h>

static Expr *call_helper(Binder *b, const char *name, Expr **arguments, int count, int position) {
    Call call = {{"pg_catalog", name, position}, arguments, count};
    const CatalogRoutine *routine = routine_choose(b, &call);
    if (!routine) call_missing(b, &call, "function");
    return expand_scalar(b, routine, routine_arguments(b, routine, &call), position);
}

bool is_identifier_cast(const AstExpr *ast) {
    static const char *const names[] = {"regclass",     "regtype",      "regproc",
                                        "regprocedure", "regnamespace", "regrole"};
    if (ast->kind != AST_CAST || ast->type.kind != AST_TYPE_NAMED || !is_builtin_path(ast->type.path))
        return false;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (!strcmp(ast->type.path.name, names[i])) return true;
    return false;
}

Expr *bind_identifier_cast(Binder *b, const Scope *scope, const AstExpr *ast) {
    Expr *operand = bind_expr(b, scope, ast->arguments.items[0]);
    if (ast->type.is_array)
        return call_helper(b, "_names_of", (Expr *[]){vector_as_array(b, operand, ast->position)}, 1,
                           ast->position);
    if (is_integer_type(operand->type)) return cast_explicit(b, operand, TYPE(INTEGER), ast->position);
    char name[32];
    snprintf(name, sizeof name, "_%s_id", ast->type.path.name);
    return call_helper(b, name, &operand, 1, ast->position);
}

Expr *identifier_shown(Binder *b, const AstExpr *ast, Expr *bound) {
    if (!is_identifier_cast(ast) || ast->type.is_array) return bound;
    return call_helper(b, "_name_of", &bound, 1, ast->position);
}

static bool is_vector(const Binder *b, const Expr *expr) {
    return b->reads_pg_catalog && expr->type.kind == TYPE_TEXT && !is_untyped(expr);
}

Expr *vector_as_array(Binder *b, Expr *expr, int position) {
    return is_vector(b, expr) ? call_helper(b, "_vector_items", &expr, 1, position) : expr;
}

Expr *vector_item(Binder *b, const Call *call) {
    if (strcmp(call->path.name, "[]") != 0 || call->count != 2 || !is_vector(b, call->arguments[0]))
        return NULL;
    return call_helper(b, "_vector_item", call->arguments, 2, call->path.position);
}

void respell_as_unnest(Binder *b, Call *call) {
    const char *name = call->path.name;
    char listed[80];
    if (strncmp(name + (*name == '_'), "pg_", strlen("pg_")) != 0) return;
    snprintf(listed, sizeof listed, "%s[]", name);
    Call list = {{call->path.schema, listed, call->path.position}, call->arguments, call->count};
    const CatalogRoutine *routine = routine_choose(b, &list);
    if (!routine || routine->kind != ROUTINE_SCALAR) return;
    Expr **array = NEW(&b->scratch, Expr *);
    *array = expand_scalar(b, routine, routine_arguments(b, routine, &list), call->path.position);
    *call = (Call){{NULL, "unnest", call->path.position}, array, 1};
}
