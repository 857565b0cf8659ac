/* One SELECT, as a stack of queries: its joins, then its groups, then its windows. */
#include "query/bind/clauses.h"

#include <string.h>

static bool is_excluded(const AstExpr *star, const char *name) {
    for (int i = 0; i < star->excluded.count; i++)
        if (!strcmp(star->excluded.items[i].text, name)) return true;
    return false;
}

static void check_excluded(Binder *b, AttributeList columns, AstName name) {
    for (int i = 0; i < columns.count; i++)
        if (!strcmp(columns.items[i]->name, name.text)) return;
    attribute_missing(b, &(Range){.columns = columns}, name.text, name.position);
}

/* The star of an outer query's table is spelt out, since its columns are not this scope's. */
static const AstExpr *outer_reference(Binder *b, const AstExpr *star, const char *name) {
    AstExpr *reference = NEW(&b->scratch, AstExpr);
    *reference = *star;
    reference->kind = AST_COLUMN;
    reference->text = name;
    return reference;
}

static void expand_star(Binder *b, const Scope *scope, const AstExpr *star) {
    const Scope *owner = scope;
    AttributeList columns = scope->relation->columns;
    if (star->table.name) {
        while (owner && !range_find(owner->relation, star->table)) owner = owner->parent;
        if (!owner) range_missing(b, scope, star->table);
        columns = range_find(owner->relation, star->table)->columns;
    } else if (!scope->relation->ranges.count) {
        binder_fail(b, star->position, STATE_SYNTAX_ERROR, "SELECT * with no tables specified is not valid");
    }
    binder_charge(b, star->position, columns.count);
    binder_limit(b, star->position, star->excluded.count, BIND_MAX_COLUMNS, "columns");
    for (int i = 0; i < star->excluded.count; i++) check_excluded(b, columns, star->excluded.items[i]);
    for (int i = 0; i < columns.count; i++) {
        SelectItem item = {
            .name = columns.items[i]->name, .column = columns.items[i], .position = star->position};
        if (owner != scope) item.ast = outer_reference(b, star, item.name);
        if (!is_excluded(star, item.name)) APPEND(&b->scratch, scope->select->items, item);
    }
}

void expand_items(Binder *b, const Scope *scope, AstItemList items) {
    for (int i = 0; i < items.count; i++) {
        const AstExpr *ast = items.items[i].expr;
        const char *alias = items.items[i].alias.text;
        if (ast->kind == AST_STAR)
            expand_star(b, scope, ast);
        else
            APPEND(&b->scratch, scope->select->items,
                   (SelectItem){.name = alias ? alias : default_column_name(ast),
                                .ast = ast,
                                .position = ast->position,
                                .has_alias = alias});
        binder_limit(b, ast->position, scope->select->items.count, BIND_MAX_COLUMNS, "columns");
    }
}

/* Which phases the calls of a SELECT need. Subqueries have their own. */
typedef struct Survey {
    Binder *binder;
    const Scope *scope;
    bool has_aggregates, has_windows;
} Survey;

static void survey_expr(Survey *survey, const AstExpr *ast);

static void survey_lists(Survey *survey, AstExprList list, AstOrderList order) {
    for (int i = 0; i < list.count; i++) survey_expr(survey, list.items[i]);
    for (int i = 0; i < order.count; i++) survey_expr(survey, order.items[i].expr);
}

static void survey_expr(Survey *survey, const AstExpr *ast) {
    if (!ast) return;
    if (ast->kind == AST_CASE) {
        survey_expr(survey, ast->operand);
        survey_expr(survey, ast->otherwise);
    } else if (ast->kind == AST_CALL && ast->over) {
        survey->has_windows = true;
        survey_expr(survey, ast->filter);
        survey_lists(survey, ast->over->partition, ast->over->order);
    } else if (is_aggregate_call(ast)) {
        survey->has_aggregates |= aggregate_scope(survey->binder, survey->scope, ast) == survey->scope;
    }
    survey_lists(survey, ast->arguments, (AstOrderList){0});
}

static Survey survey_select(Binder *b, const Scope *scope, const AstQuery *ast) {
    Survey survey = {b, scope, ast->group.count || ast->having};
    for (int i = 0; i < ast->items.count; i++) survey_expr(&survey, ast->items.items[i].expr);
    for (int i = 0; i < ast->windows.count; i++)
        survey_lists(&survey, ast->windows.items[i]->partition, ast->windows.items[i]->order);
    survey_expr(&survey, ast->qualify);
    survey_lists(&survey, ast->distinct_on, ast->order);
    return survey;
}

/* Unlike in ORDER BY, a column of the input comes before an output of the same name. */
static void bind_group_key(Binder *b, const Scope *scope, const AstExpr *ast) {
    Select *select = scope->select;
    binder_limit(b, ast->position, select->top->outputs.count + 1, BIND_MAX_COLUMNS, "group keys");
    if (ast->kind == AST_ROW) {
        for (int i = 0; i < ast->arguments.count; i++) bind_group_key(b, scope, ast->arguments.items[i]);
        return;
    }
    bool is_column = ast->kind == AST_COLUMN && !ast->table.name &&
                     attribute_find(b, scope->relation->columns, ast->text, ast->position);
    SelectItem *item = is_column ? NULL : referenced_item(b, scope, ast, "GROUP BY");
    Expr *key = item ? select_item(b, scope, item) : bind_expr(b, scope, ast);
    if (item) ast = item->ast;
    APPEND(&b->attempt, select->top->outputs, cast_settle(b, key));
    APPEND(&b->scratch, select->computed_keys, ast && ast->kind >= AST_OPERATOR ? ast : NULL);
}

/* Ends the current phase as a query of `kind`, and starts the next over it. */
static Source *begin_phase(Binder *b, Select *select, QueryKind kind, SelectPhase phase) {
    select->top->kind = kind;
    select->top = make_query_over(b, select->top);
    select->phase = phase;
    return select->top->sources.items[0];
}

static void bind_clause(Binder *b, const Scope *scope, const AstExpr *ast, const char *clause) {
    scope->select->clause = clause;
    bind_filter(b, scope, ast, clause, &scope->select->top->conditions);
}

static void finish_phases(Binder *b, Select *select) {
    if (select->groups) finish_query(b, select->groups->query);
    if (!select->windows) return;
    for (int i = 0; i < select->window_columns.count; i++)
        select->window_columns.items[i]->number = select->windows->query->outputs.count + i;
    finish_query(b, select->windows->query);
}

/* Without `needs_groups`, the SELECT is known to have aggregates. */
static NamedQuery bind_phases(Binder *b, const Scope *outer, const AstQuery *ast, const Relation *from,
                              bool *needs_groups) {
    Select select = {.ast = ast};
    Scope scope = {.parent = outer, .relation = from, .select = &select};
    select.top = relation_query(b, scope.relation);
    expand_items(b, &scope, ast->items);
    Survey survey = survey_select(b, &scope, ast);

    bind_clause(b, &scope, ast->where, "WHERE");
    if (survey.has_aggregates || !needs_groups) {
        select.clause = "GROUP BY";
        for (int i = 0; i < ast->group.count; i++) bind_group_key(b, &scope, ast->group.items[i]);
        select.groups = begin_phase(b, &select, QUERY_AGGREGATE, SELECT_GROUPED);
        bind_clause(b, &scope, ast->having, "HAVING");
    }
    if (!select.groups) select.needs_groups = needs_groups;
    if (survey.has_windows) select.windows = begin_phase(b, &select, QUERY_WINDOW, SELECT_WINDOWED);
    bind_clause(b, &scope, ast->qualify, "QUALIFY");

    select.clause = NULL;
    NamedQuery named = {.names = NEW_ARRAY(&b->scratch, const char *, select.items.count),
                        .count = select.items.count};
    for (int i = 0; i < named.count; i++) {
        named.names[i] = select.items.items[i].name;
        const AstExpr *written = select.items.items[i].ast;
        Expr *item = select_item(b, &scope, &select.items.items[i]);
        bool is_outermost = written && (!outer || !outer->select);
        APPEND(&b->attempt, select.top->outputs, is_outermost ? identifier_shown(b, written, item) : item);
    }
    Arrangement arrangement = bind_arrangement(b, &scope);
    finish_phases(b, &select);
    if (select.series) APPEND(&b->attempt, select.top->sources, select.series);
    named.query = apply_arrangement(b, &scope, arrangement);
    return named;
}

typedef struct FirstTry {
    const Scope *outer;
    const AstQuery *ast;
    const Relation *from;
    bool needs_groups;
    NamedQuery named;
} FirstTry;

static void try_phases(Binder *b, void *context) {
    FirstTry *first = context;
    first->named = bind_phases(b, first->outer, first->ast, first->from, &first->needs_groups);
}

/* An aggregate inside a subquery may belong to this query, as in SELECT (SELECT sum(t.x)) FROM t. That shows
 * only once the subquery's names are resolved. bind_aggregate then sets `needs_groups` and leaves the first
 * try, and all but FROM is bound again, as one group. */
NamedQuery bind_select(Binder *b, const Scope *outer, const AstQuery *ast) {
    const Relation *from = bind_from(b, outer, NULL, ast->from);
    const Body *body = b->body;
    Trial *trial = b->trial;
    int nesting = b->nesting, expansion_depth = b->expansion_depth;
    FirstTry first = {outer, ast, from};
    if (binder_try(b, try_phases, &first)) return first.named;
    attempt_require(&b->attempt, first.needs_groups);
    b->body = body;
    b->trial = trial;
    b->nesting = nesting;
    b->expansion_depth = expansion_depth + 1; /* so that nested restarts meet the limit of size */
    NamedQuery named = bind_phases(b, outer, ast, from, NULL);
    b->expansion_depth--;
    return named;
}
