/* Carries values through the phases of a SELECT: from its input to its groups, and past its windows. */
#include "query/bind/clauses.h"

#include <string.h>

Expr *select_item(Binder *b, const Scope *scope, SelectItem *item) {
    Expr *dropped = NULL, **bound = is_trial(b) ? &dropped : &item->bound[scope->select->phase];
    if (!*bound) {
        item->is_being_bound = true;
        *bound =
            item->ast ? bind_expr(b, scope, item->ast) : scope_column(b, scope, item->column, item->position);
        item->is_being_bound = false;
    }
    return *bound;
}

Expr *select_carry(Binder *b, Select *select, Expr *expr) {
    if (select->phase != SELECT_WINDOWED) return expr;
    return make_column(b, select->windows, output_number(b, select->windows->query, expr), expr->type);
}

static bool same_text(const char *a, const char *b) { return a && b ? !strcmp(a, b) : a == b; }

static bool same_column(Binder *b, const Scope *scope, const AstExpr *x, const AstExpr *y) {
    const Scope *owner = NULL;
    Attribute *first = scope_find(b, scope, x, &owner), *second = scope_find(b, scope, y, &owner);
    if (first && second) return attribute_value(b, first) == attribute_value(b, second);
    return !first && !second && same_text(x->text, y->text);
}

/* Subqueries are the same only if they are one piece of text. */
static bool same_syntax(Binder *b, const Scope *scope, const AstExpr *x, const AstExpr *y) {
    if (!x || !y || x == y) return x == y;
    if (x->kind != y->kind || x->op != y->op || x->arguments.count != y->arguments.count || x->query ||
        y->query)
        return false;
    switch (x->kind) {
    case AST_BOOLEAN:
    case AST_INTEGER:
    case AST_PARAMETER: return x->integer == y->integer;
    case AST_DECIMAL:
    case AST_STRING: return same_text(x->text, y->text);
    case AST_COLUMN: return same_column(b, scope, x, y);
    case AST_CASE:
        if (!same_syntax(b, scope, x->operand, y->operand) ||
            !same_syntax(b, scope, x->otherwise, y->otherwise))
            return false;
        break;
    case AST_CAST:
        if (x->type.modifier != y->type.modifier ||
            !type_equals(resolve_type(b, &x->type), resolve_type(b, &y->type)))
            return false;
        break;
    case AST_CALL:
        if (!same_text(x->function.name, y->function.name) ||
            !same_text(x->function.schema, y->function.schema) || x->over || y->over ||
            x->is_as_in_0_1 != y->is_as_in_0_1)
            return false;
        break;
    default: break;
    }
    for (int i = 0; i < x->arguments.count; i++)
        if (!same_syntax(b, scope, x->arguments.items[i], y->arguments.items[i])) return false;
    return true;
}

Expr *select_computed_key(Binder *b, const Scope *scope, const AstExpr *ast) {
    Select *select = scope->select;
    if (select->phase == SELECT_INPUT) return NULL;
    for (int i = 0; i < select->computed_keys.count; i++) {
        if (!same_syntax(b, scope, select->computed_keys.items[i], ast)) continue;
        Type type = select->groups->query->outputs.items[i]->type;
        return select_carry(b, select, make_column(b, select->groups, i, type));
    }
    return NULL;
}

static int key_number(const Select *select, const Expr *expr) {
    const ExprList *keys = &select->groups->query->outputs;
    for (int i = 0; i < keys->count; i++)
        if (keys->items[i] == expr) return i;
    return -1;
}

/* Whether the group keys hold a whole key of the range's table. */
static bool is_determined(const Select *select, const Range *range) {
    for (int i = 0; range && range->table && i < range->table->index_count; i++) {
        const Index *index = &range->table->indexes[i];
        bool is_covered = index->is_unique;
        for (int j = 0; is_covered && j < index->column_count; j++)
            is_covered = range->table->columns[index->columns[j]].not_null &&
                         key_number(select, range->columns.items[index->columns[j]]->expr) >= 0;
        if (is_covered) return true;
    }
    return false;
}

Expr *select_grouped_column(Binder *b, Select *select, Attribute *column, int position) {
    Expr *value = attribute_value(b, column);
    int number = key_number(select, value);
    if (number >= 0) return make_column(b, select->groups, number, value->type);
    if (is_determined(select, column->range))
        return select_aggregate(b, select,
                                (Aggregate){.kind = AGGREGATE_ANY, .type = value->type, .argument = value});
    const char *range = column->range ? column->range->name : NULL;
    binder_fail(b, position, STATE_GROUPING_ERROR,
                "column \"%s%s%s\" must appear in the GROUP BY clause or be used in an aggregate function",
                range ? range : "", range ? "." : "", column->name);
}

bool same_ordering(OrderingList a, OrderingList b) {
    for (int i = 0; a.count == b.count && i < a.count; i++)
        if (a.items[i].expr != b.items[i].expr || a.items[i].descending != b.items[i].descending ||
            a.items[i].nulls_first != b.items[i].nulls_first)
            return false;
    return a.count == b.count;
}

bool same_aggregate(const Aggregate *a, const Aggregate *b) {
    return a->kind == b->kind && a->argument == b->argument && a->second == b->second &&
           a->filter == b->filter && a->is_distinct == b->is_distinct && same_ordering(a->order, b->order);
}

Expr *select_aggregate(Binder *b, Select *select, Aggregate aggregate) {
    Query *query = select->groups->query;
    int number = 0;
    while (number < query->aggregates.count && !same_aggregate(&query->aggregates.items[number], &aggregate))
        number++;
    if (number == query->aggregates.count) APPEND(&b->attempt, query->aggregates, aggregate);
    binder_limit(b, -1, query->aggregates.count, BIND_MAX_ITEMS, "aggregates");
    return make_column(b, select->groups, query->outputs.count + number, aggregate.type);
}
