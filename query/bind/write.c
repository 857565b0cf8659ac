/* The rules of a table that every write follows, and UPDATE and DELETE. */
#include "query/bind/write.h"

#include <string.h>

Target target_open(Binder *b, const CatalogTable *table, const char *alias, int position) {
    Target target = {table, alias, position, table->table->column_count};
    target.source =
        make_source(b, (Source){.kind = SOURCE_TABLE, .table = table->table, .name = table->object.name});
    target.range = range_of_table(b, table, target.source);
    if (alias) target.range->name = alias, target.range->schema = NULL;
    BoundWrite *write = &b->bound->write;
    *write = (BoundWrite){.target = table, .row_output = -1, .conflict_index = -1};
    write->values = NEW_ARRAY(&b->attempt, int, target.width);
    write->is_changed = NEW_ARRAY(&b->attempt, bool, target.width);
    return target;
}

/* The stored column that an output passes on, or NULL. */
static const Expr *stored_origin(const Expr *expr) {
    while (expr->kind == EXPR_COLUMN && expr->source->kind == SOURCE_QUERY &&
           expr->source->query->kind == QUERY_SELECT)
        expr = expr->source->query->outputs.items[expr->number];
    return expr->kind == EXPR_COLUMN && expr->source->kind == SOURCE_TABLE ? expr : NULL;
}

/* Names the table behind the column that is set, or else behind the view's first plain column. Only one who
 * may write to the view gets this far. */
static void hint_at_tables(Binder *b, const CatalogView *view, const AstWrite *ast) {
    NamedQuery named = expand_view(b, view, ast->table.position);
    const char *set = ast->assignments.count ? ast->assignments.items[0].columns.items[0].text : NULL;
    binder_hint(b, "Change the tables that the view reads.");
    for (int i = named.count - 1; i >= 0 && named.query->kind == QUERY_SELECT; i--) {
        const Expr *origin = stored_origin(named.query->outputs.items[i]);
        if (!origin) continue;
        const Table *table = origin->source->table;
        binder_hint(b, "Change table \"%s\", which the view reads.", table->name);
        if (!set || strcmp(named.names[i], set) != 0) continue;
        binder_hint(b, "Change column \"%s\" of table \"%s\".", table->columns[origin->number].name,
                    table->name);
        return;
    }
}

Target target_find(Binder *b, const AstWrite *ast, AstPrivilege privilege) {
    int position = ast->table.position;
    const CatalogObject *object = binder_find(b, CATALOG_TABLE, ast->table);
    if (!object) binder_missing(b, CATALOG_TABLE, ast->table);
    binder_use(b, object, privilege, position);
    if (object->kind == CATALOG_VIEW) {
        hint_at_tables(b, (const CatalogView *)object, ast);
        binder_fail(b, position, STATE_WRONG_OBJECT_TYPE, "cannot change view \"%s\"", object->name);
    }
    const CatalogTable *table = (const CatalogTable *)object;
    if (!table->table->store)
        binder_fail(b, position, STATE_WRONG_OBJECT_TYPE, "table \"%s\" is read-only", object->name);
    return target_open(b, table, ast->alias.text, position);
}

int target_column(Binder *b, const Target *target, AstName name) {
    const Attribute *column = attribute_find(b, target->range->columns, name.text, name.position);
    if (!column) attribute_missing(b, target->range, name.text, name.position);
    return column->number;
}

Expr *target_row_number(Binder *b, const Target *target) {
    return make_column(b, target->source, COLUMN_ROW_NUMBER, TYPE(INTEGER));
}

static Expr *fit_column(Binder *b, const Target *target, int column, Expr *value, int position) {
    const Column *definition = &target->table->table->columns[column];
    value = cast_assigned(b, value, definition->type, definition->name, position);
    return cast_modified(b, value, target->table->columns[column].modifier, CAST_ASSIGNMENT);
}

enum { CHECK_CONDITION = -1 };

/* A default or generated value of `column`, or a check. It needs its owner's rights, and sees only `row`. */
static Expr *bind_stored(Binder *b, const Target *target, const AstStoredExpr *stored, Range *row,
                         int column) {
    const CatalogObject *object = &target->table->object;
    Body body = {.object = object, .source = stored->source, .role = object->owner};
    Scope scope = {.relation = row ? relation_of_range(b, row, NULL) : NULL};
    binder_enter(b, &body, target->position);
    Expr *value =
        column == CHECK_CONDITION
            ? bind_condition(b, &scope, stored->expr, "CHECK", NULL_IS_TRUE)
            : fit_column(b, target, column, bind_expr(b, &scope, stored->expr), stored->expr->position);
    binder_leave(b);
    return value;
}

Expr *target_default(Binder *b, const Target *target, int column) {
    const CatalogColumn *rules = &target->table->columns[column];
    if (rules->identity || rules->generated.expr) return NULL;
    if (rules->default_value.expr) return bind_stored(b, target, &rules->default_value, NULL, column);
    return make_null(b, target->table->table->columns[column].type);
}

Expr *target_identity(Binder *b, const Target *target, int column, Expr *offset) {
    Expr *next =
        binder_parameter(b, (Parameter){.kind = PARAMETER_IDENTITY, .type = TYPE(BIGINT), .column = column});
    return fit_column(b, target, column, make_binary(b, OP_ADD, next, offset), target->position);
}

Expr *target_value(Binder *b, const Target *target, int column, Expr *value, int position) {
    const CatalogColumn *rules = &target->table->columns[column];
    if (rules->generated.expr || rules->identity == AST_IDENTITY_ALWAYS) {
        binder_hint(b, "It is GENERATED ALWAYS. Leave it out, or write DEFAULT.");
        binder_fail(b, position, STATE_GENERATED_ALWAYS, "cannot give a value to column \"%s\"",
                    target->table->table->columns[column].name);
    }
    return fit_column(b, target, column, value, position);
}

Range *row_range(Binder *b, const Target *target, Expr **row) {
    Range *range = range_of_table(b, target->table, target->source);
    for (int i = 0; i < target->width; i++) range->columns.items[i]->expr = row[i];
    return range;
}

static bool reads_row(const Range *range, Expr **row) {
    for (int i = 0; i < range->columns.count; i++)
        if (row[i] && range->columns.items[i]->is_used) return true;
    return false;
}

void generate_columns(Binder *b, const Target *target, Expr **row, bool is_whole) {
    for (int i = 0; i < target->width; i++) {
        const AstStoredExpr *generated = &target->table->columns[i].generated;
        if (!generated->expr) continue;
        Range *range = row_range(b, target, row);
        Expr *value = bind_stored(b, target, generated, range, i);
        for (int j = 0; j < target->width; j++)
            if (range->columns.items[j]->is_used && target->table->columns[j].generated.expr)
                binder_fail(b, target->position, STATE_INVALID_OBJECT_DEFINITION,
                            "generated column \"%s\" cannot read generated column \"%s\"",
                            range->columns.items[i]->name, range->columns.items[j]->name);
        if (is_whole || reads_row(range, row)) row[i] = value;
    }
}

static Expr *assigned_value(Binder *b, const Target *target, const Scope *scope, int column,
                            const AstExpr *ast) {
    if (ast->kind != AST_DEFAULT)
        return target_value(b, target, column, bind_expr(b, scope, ast), ast->position);
    if (target->table->columns[column].identity)
        binder_fail(b, ast->position, STATE_FEATURE_NOT_SUPPORTED,
                    "an identity column cannot be updated to DEFAULT");
    return target_default(b, target, column);
}

Expr **bind_assignments(Binder *b, const Target *target, const Scope *scope, AstAssignmentList assignments) {
    Expr **row = NEW_ARRAY(&b->scratch, Expr *, target->width);
    for (int i = 0; i < assignments.count; i++) {
        AstNameList names = assignments.items[i].columns;
        const AstExpr *ast = assignments.items[i].value;
        Expr **values = names.count > 1 ? bind_row_subquery(b, scope, ast, names.count) : NULL;
        for (int j = 0; j < names.count; j++) {
            int column = target_column(b, target, names.items[j]);
            if (row[column])
                binder_fail(b, names.items[j].position, STATE_SYNTAX_ERROR,
                            "multiple assignments to same column \"%s\"", names.items[j].text);
            row[column] = values ? target_value(b, target, column, values[j], ast->position)
                                 : assigned_value(b, target, scope, column, ast);
        }
    }
    generate_columns(b, target, row, false);
    for (int i = 0; i < target->width; i++) b->bound->write.is_changed[i] = row[i];
    return row;
}

void bind_returning(Binder *b, const Target *target, Query *query, Expr **row, const Scope *around,
                    AstItemList returning) {
    for (int i = 0; i < target->width; i++)
        if (row[i]) target->range->columns.items[i]->expr = row[i];
    Select select = {.clause = "RETURNING"};
    Scope scope = {.parent = around->parent, .relation = around->relation, .select = &select};
    expand_items(b, &scope, returning);
    b->bound->column_count = select.items.count;
    b->bound->column_names = NEW_ARRAY(&b->attempt, const char *, select.items.count);
    for (int i = 0; i < select.items.count; i++) {
        b->bound->column_names[i] = attempt_string(&b->attempt, select.items.items[i].name);
        APPEND(&b->attempt, query->outputs, cast_settle(b, select_item(b, &scope, &select.items.items[i])));
    }
}

/* Outputs are never shared, so that RETURNING's can be cast afterwards. */
static int add_output(Binder *b, Query *query, Expr *expr) {
    APPEND(&b->attempt, query->outputs, expr);
    return query->outputs.count - 1;
}

void bind_checks(Binder *b, const Target *target, Query *query, Expr **row, bool checks_all) {
    for (int i = 0; i < target->table->check_count; i++) {
        const CatalogCheck *check = &target->table->checks[i];
        Range *range = row_range(b, target, row);
        Expr *holds = bind_stored(b, target, &check->condition, range, CHECK_CONDITION);
        if (checks_all || reads_row(range, row))
            APPEND(&b->attempt, b->bound->write.checks,
                   (BoundCheck){check->name, add_output(b, query, holds)});
    }
}

void finish_write(Binder *b, const Target *target, Query *query, Expr **row, const Scope *scope,
                  AstItemList returning, bool checks_all) {
    BoundWrite *write = &b->bound->write;
    if (returning.count) bind_returning(b, target, query, row, scope, returning);
    for (int i = 0; i < target->width; i++) {
        write->values[i] = row[i] ? add_output(b, query, row[i]) : -1;
        if (target->range->columns.items[i]->is_used)
            binder_use(b, &target->table->object, AST_MAY_SELECT, target->position);
    }
    bind_checks(b, target, query, row, checks_all);
    for (int i = 0; i < query->sources.count; i++)
        if (query->sources.items[i] == target->source)
            write->row_output = add_output(b, query, target_row_number(b, target));
    b->bound->query = finish_query(b, query);
}

void bind_change(Binder *b, const AstWrite *ast, bool is_delete) {
    const Scope *outer = bind_with(b, NULL, &ast->with);
    Target target = target_find(b, ast, is_delete ? AST_MAY_DELETE : AST_MAY_UPDATE);
    if (b->request->given && b->request->given->copies_target)
        read_as_input(b, target.source, (BoundInput){target.table}, target.position);
    Relation *relation = bind_from(b, outer, relation_of_range(b, target.range, target.source), ast->from);
    Scope scope = {.parent = outer, .relation = relation};
    Query *query = relation_query(b, relation);
    bind_filter(b, &scope, ast->where, "WHERE", &query->conditions);
    b->bound->write.may_repeat = ast->from.count > 0;
    Expr **row = is_delete ? NEW_ARRAY(&b->scratch, Expr *, target.width)
                           : bind_assignments(b, &target, &scope, ast->assignments);
    finish_write(b, &target, query, row, &scope, ast->returning, false);
}

void bind_rules(Binder *b, const CatalogTable *table, int column) {
    Target target = target_open(b, table, NULL, -1);
    Query *query = make_query(b, QUERY_SELECT);
    APPEND(&b->attempt, query->sources, target.source);
    Expr **row = NEW_ARRAY(&b->scratch, Expr *, target.width);
    Expr **generated = NEW_ARRAY(&b->scratch, Expr *, target.width);
    generate_columns(b, &target, generated, true);
    for (int i = 0; i < target.width; i++) {
        Expr *value = generated[i] ? generated[i] : target_default(b, &target, i);
        if (i != column) continue;
        Expr *number = cast_try(b, target_row_number(b, &target), TYPE(BIGINT), CAST_IMPLICIT);
        row[i] = value ? value : target_identity(b, &target, i, number);
        b->bound->write.is_changed[i] = true;
    }
    finish_write(b, &target, query, row, NULL, (AstItemList){0}, true);
}
