/* Rewrites a definition so that it names the columns that it reads of a relation. The result is plain SQL,
 * which means the same in a save or a dump. */
#include "engine/ddl/private.h"
#include "grammar/token.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool is_in_word(char c) { return isalnum((unsigned char)c) || c == '_'; }

bool text_has_name(const char *text, const char *name) {
    if (!text || strpbrk(name, "\"'")) return text;
    for (const char *at = text; (at = strcasestr(at, name)); at++)
        if ((at == text || !is_in_word(at[-1]) || !is_in_word(*at)) && !is_in_word(at[strlen(name)]))
            return true;
    return false;
}

/* Finding the places */

typedef struct Search {
    Ddl *ddl;
    const Object *relation;
    const Table *shape, *renamed;
    LIST(const AstFrom *) places;
    bool takes_all;   /* some columns may be read without being named */
    bool is_shadowed; /* a CTE has the relation's name */
    SearchPath path;
} Search;

static void search_query(Search *search, const AstQuery *query);
static void search_expr(Search *search, const AstExpr *expr);

static void search_lists(Search *search, AstExprList exprs, AstOrderList order) {
    for (int i = 0; i < exprs.count; i++) search_expr(search, exprs.items[i]);
    for (int i = 0; i < order.count; i++) search_expr(search, order.items[i].expr);
}

static void search_exprs(Search *search, AstExprList exprs) {
    search_lists(search, exprs, (AstOrderList){0});
}

static void search_expr(Search *search, const AstExpr *expr) {
    if (!expr) return;
    search->takes_all |= expr->kind == AST_STAR;
    search_exprs(search, expr->arguments);
    search_query(search, expr->query);
    if (expr->kind == AST_CASE) {
        search_expr(search, expr->operand);
        search_expr(search, expr->otherwise);
    } else if (expr->kind == AST_CALL) {
        search_expr(search, expr->filter);
        search_lists(search, (AstExprList){0}, expr->order);
        if (expr->over) search_lists(search, expr->over->partition, expr->over->order);
    }
}

static void search_from(Search *search, const AstFrom *from) {
    if (!from) return;
    search->takes_all |= from->is_natural || from->column_aliases.count;
    if (from->kind == AST_FROM_TABLE && !from->as_of) {
        const Object *found = catalog_search(search->ddl->catalog, search->path, OBJECT_TABLE,
                                             from->path.schema, from->path.name);
        if (found == search->relation) APPEND(&search->ddl->attempt, search->places, from);
    }
    search_exprs(search, from->arguments);
    search_query(search, from->query);
    search_from(search, from->left);
    search_from(search, from->right);
    search_expr(search, from->on);
}

static void search_sources(Search *search, const AstWith *with, AstFromList from) {
    for (int i = 0; i < with->ctes.count; i++) {
        search->is_shadowed |= strcmp(with->ctes.items[i].name.text, search->relation->named.name) == 0;
        search_query(search, with->ctes.items[i].query);
    }
    for (int i = 0; i < from.count; i++) search_from(search, from.items[i]);
}

static void search_query(Search *search, const AstQuery *query) {
    if (!query) return;
    search_sources(search, &query->with, query->from);
    const AstExpr *clauses[] = {query->limit, query->offset, query->where, query->having, query->qualify};
    for (size_t i = 0; i < sizeof clauses / sizeof *clauses; i++) search_expr(search, clauses[i]);
    search_lists(search, query->distinct_on, query->order);
    search_exprs(search, query->group);
    for (int i = 0; i < query->items.count; i++) search_expr(search, query->items.items[i].expr);
    for (int i = 0; i < query->windows.count; i++)
        search_lists(search, query->windows.items[i]->partition, query->windows.items[i]->order);
    for (int i = 0; i < query->rows.count; i++) search_exprs(search, query->rows.items[i]);
    for (int i = 0; i < query->arms.count; i++) search_query(search, query->arms.items[i]);
}

static void search_system(Search *search, const AstSystem *system) {
    const AstWrite *write = &system->body->write;
    search_expr(search, system->when.expr);
    if (system->body->kind == AST_CALL_PROCEDURE) search_expr(search, system->body->expr);
    if (system->body->kind < AST_INSERT || system->body->kind > AST_DELETE) return;
    search_sources(search, &write->with, write->from);
    search_query(search, write->query);
    search_expr(search, write->where);
    search_expr(search, write->conflict.where);
    for (int i = 0; i < write->assignments.count; i++) search_expr(search, write->assignments.items[i].value);
    for (int i = 0; i < write->conflict.assignments.count; i++)
        search_expr(search, write->conflict.assignments.items[i].value);
}

/* Rewriting */

static int by_position(const void *a, const void *b) {
    return (*(const AstFrom *const *)a)->path.position - (*(const AstFrom *const *)b)->path.position;
}

/* Adds `source` with a subquery in each place. */
static void add_pinned(Sql *sql, const Search *search, AstSource source) {
    const Table *shape = search->shape;
    qsort(search->places.items, (size_t)search->places.count, sizeof *search->places.items, by_position);
    int copied = 0;
    for (int i = 0; i < search->places.count; i++) {
        const AstFrom *from = search->places.items[i];
        int start = from->path.position - source.start, end = start, listed = 0;
        for (int parts = from->path.schema ? 3 : 1; parts > 0; parts--)
            end = token_scan(source.text, end).end;
        /* `TABLE t` must be spelt out. */
        bool is_short = false;
        for (Token token = {.end = copied}; (token = token_scan(source.text, token.end)).end <= start;) {
            is_short = token.end - token.start == 5 &&
                       strncasecmp(source.text + token.start, "table", 5) == 0 &&
                       token_scan(source.text, token.end).start == start;
            if (is_short) sql_add(sql, "%.*sSELECT * FROM", token.start - copied, source.text + copied);
            if (is_short) copied = token.end;
        }
        sql_add(sql, "%.*s(SELECT ", start - copied, source.text + copied);
        for (int k = 0; k < shape->column_count; k++) {
            if (!search->takes_all && !text_has_name(source.text, shape->columns[k].name)) continue;
            if (listed++) sql_add(sql, ", ");
            sql_add_name(sql, search->renamed->columns[k].name);
            if (strcmp(search->renamed->columns[k].name, shape->columns[k].name) == 0) continue;
            sql_add(sql, " AS ");
            sql_add_name(sql, shape->columns[k].name);
        }
        sql_add(sql, "%s FROM %.*s)", listed ? "" : "NULL", end - start, source.text + start);
        if (!from->alias.text) sql_add(sql, " AS ");
        if (!from->alias.text) sql_add_name(sql, from->path.name);
        copied = end;
    }
    sql_add(sql, "%s", source.text + copied);
}

/* A function's body is parsed by itself, and may stand in quotes. */
static void add_pinned_routine(Sql *sql, const Search *search, const Object *object) {
    Sql body = {sql->attempt};
    add_pinned(&body, search, object->routine.source);
    const char *text = object->source.text;
    int start = object->declaration->body.start - object->source.start;
    Token token = {0};
    do token = token_scan(text, token.end);
    while (token.end <= start);
    bool is_quoted = token.start < start;
    sql_add(sql, "%.*s", token.start, text);
    if (is_quoted)
        sql_add_string(sql, body.text);
    else
        sql_add(sql, "%s", body.text);
    sql_add(sql, "%s", text + (is_quoted ? token.end : start + (int)strlen(object->routine.source.text)));
}

void pin_columns(Ddl *ddl, const Object *object, const Object *relation, const Table *shape,
                 const Table *renamed) {
    Search search = {ddl, relation, shape, renamed,
                     .path = scope_path(ddl->session, (Scope){.within = object})};
    if (object->kind == OBJECT_VIEW) search_query(&search, object->view.definition.query);
    if (object->kind == OBJECT_SYSTEM) search_system(&search, object->system.definition);
    if (object->kind == OBJECT_ROUTINE) search_query(&search, object->routine.query);
    if (object->kind == OBJECT_ROUTINE) search_expr(&search, object->routine.expr);
    if (!search.places.count || search.is_shadowed) return;

    Sql sql = {&ddl->attempt};
    if (object->kind == OBJECT_ROUTINE)
        add_pinned_routine(&sql, &search, object);
    else
        add_pinned(&sql, &search, object->source);
    Object *pinned = ddl_clone(ddl, object);
    AstStatement *statement;
    ddl_require(ddl, parse_statement(&pinned->shared->arena, sql.text, &(int){0}, &statement, ddl->error));
    ddl_take_text(ddl, pinned, statement);
    ddl_replace(ddl, catalog_current(ddl->catalog, object), pinned);
}
