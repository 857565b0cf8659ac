/* Resolves names to columns, variables and aliases. */
#include "query/bind/clauses.h"

#include <string.h>

static bool same_name(const char *a, const char *b) { return a && a[0] == b[0] && !strcmp(a, b); }

Expr *attribute_value(Binder *b, Attribute *column) {
    if (!column->expr) column->expr = make_column(b, column->source, column->number, column->type);
    column->is_used = true;
    return column->expr;
}

Range *range_new(Binder *b, const char *name, int count) {
    binder_charge(b, -1, count / 4);
    Range *range = NEW(&b->scratch, Range);
    Attribute *columns = NEW_ARRAY(&b->scratch, Attribute, count);
    range->name = name;
    range->columns = (AttributeList){NEW_ARRAY(&b->scratch, Attribute *, count), count};
    for (int i = 0; i < count; i++) {
        columns[i].number = i;
        columns[i].range = range;
        range->columns.items[i] = &columns[i];
    }
    return range;
}

Range *range_of_table(Binder *b, const CatalogTable *table, Source *source) {
    Range *range = range_new(b, table->object.name, table->table->column_count);
    range->schema = table->object.schema;
    range->table = table->table;
    for (int i = 0; i < range->columns.count; i++) {
        Attribute *column = range->columns.items[i];
        column->name = table->table->columns[i].name;
        column->type = table->table->columns[i].type;
        column->source = source;
    }
    return range;
}

Relation *relation_of_range(Binder *b, Range *range, Source *source) {
    Relation *relation = NEW(&b->scratch, Relation);
    if (source) APPEND(&b->attempt, relation->sources, source);
    APPEND(&b->scratch, relation->ranges, range);
    relation->columns = range->columns;
    return relation;
}

Attribute *attribute_find(Binder *b, AttributeList columns, const char *name, int position) {
    Attribute *found = NULL;
    for (int i = 0; i < columns.count; i++) {
        Attribute *column = columns.items[i];
        if (!same_name(column->name, name)) continue;
        if (found) {
            const Range *first = found->range, *second = column->range;
            if (first && second && first != second && first->name && second->name)
                binder_hint(b, "Write \"%s.%s\" or \"%s.%s\".", first->name, name, second->name, name);
            binder_fail(b, position, STATE_AMBIGUOUS_COLUMN, "column reference \"%s\" is ambiguous", name);
        }
        found = column;
    }
    return found;
}

const Range *range_find(const Relation *relation, AstPath path) {
    for (int i = 0; relation && i < relation->ranges.count; i++) {
        const Range *range = relation->ranges.items[i];
        if (same_name(range->name, path.name) && (!path.schema || same_name(range->schema, path.schema)))
            return range;
    }
    return NULL;
}

void range_missing(Binder *b, const Scope *scope, AstPath path) {
    Suggestion suggestion = {.name.wanted = path.name};
    for (; scope; scope = scope->parent) {
        for (int i = 0; scope->relation && i < scope->relation->ranges.count; i++) {
            const Range *range = scope->relation->ranges.items[i];
            suggestion_add(&suggestion, NULL, range->name);
            if (range->table && same_name(range->table->name, path.name))
                suggestion = (Suggestion){.name = {path.name, range->name}};
        }
    }
    suggestion_hint(b, &suggestion);
    binder_fail(b, path.position, STATE_UNDEFINED_TABLE, "missing FROM-clause entry for table \"%s\"",
                path.name);
}

static void offer_columns(Suggestion *suggestion, AttributeList columns) {
    for (int i = 0; i < columns.count; i++) suggestion_add(suggestion, NULL, columns.items[i]->name);
}

static _Noreturn void column_missing(Binder *b, const Range *range, const Suggestion *suggestion,
                                     int position) {
    suggestion_hint(b, suggestion);
    if (!range || !range->name)
        binder_fail(b, position, STATE_UNDEFINED_COLUMN, "column \"%s\" does not exist",
                    suggestion->name.wanted);
    binder_fail(b, position, STATE_UNDEFINED_COLUMN, "column \"%s\" does not exist in %s\"%s\"",
                suggestion->name.wanted, range->table ? "table " : "",
                range->table ? range->table->name : range->name);
}

void attribute_missing(Binder *b, const Range *range, const char *name, int position) {
    Suggestion suggestion = {.name.wanted = name};
    offer_columns(&suggestion, range->columns);
    column_missing(b, range, &suggestion, position);
}

Attribute *scope_find(Binder *b, const Scope *scope, const AstExpr *ast, const Scope **owner) {
    for (; scope; scope = scope->parent) {
        if (!scope->relation) continue;
        *owner = scope;
        const Range *range = ast->table.name ? range_find(scope->relation, ast->table) : NULL;
        if (ast->table.name && !range) continue;
        Attribute *found =
            attribute_find(b, range ? range->columns : scope->relation->columns, ast->text, ast->position);
        if (found) return found;
        if (range) attribute_missing(b, range, ast->text, ast->position);
    }
    return NULL;
}

bool trial_note(Trial *trial, const Scope *owner) {
    bool is_nearer = true;
    for (const Scope *scope = trial->scope; scope; scope = scope->parent) {
        if (scope == owner && is_nearer) trial->nearest = owner;
        if (scope == owner) return true;
        is_nearer &= scope != trial->nearest;
    }
    return false;
}

Expr *scope_column(Binder *b, const Scope *owner, Attribute *column, int position) {
    bool is_outside = false;
    for (Trial *trial = b->trial; trial; trial = trial->outer) is_outside |= trial_note(trial, owner);
    if (is_outside) return attribute_value(b, column);
    Select *select = owner->select;
    if (!select || select->phase == SELECT_INPUT) return attribute_value(b, column);
    Expr *value =
        select->groups ? select_grouped_column(b, select, column, position) : attribute_value(b, column);
    return select_carry(b, select, value);
}

static const CatalogRoutine *current_routine(const Binder *b) {
    const CatalogObject *object = b->body->object;
    return object && object->kind == CATALOG_ROUTINE ? (const CatalogRoutine *)object : NULL;
}

static int variable_count(const Binder *b) {
    if (!b->body->object) return b->request->variable_count;
    return b->body->arguments ? current_routine(b)->argument_count : 0;
}

static const char *variable_name(const Binder *b, int number) {
    return b->body->object ? current_routine(b)->arguments[number].name : b->request->variables[number].name;
}

Expr *scope_parameter(Binder *b, int64_t number, int position) {
    if (number < 1 || number > variable_count(b))
        binder_fail(b, position, STATE_UNDEFINED_PARAMETER, "there is no parameter $%lld", (long long)number);
    int index = (int)number - 1;
    if (b->body->object) return b->body->arguments[index];
    if (b->request->variables[index].is_record)
        binder_fail(b, position, STATE_FEATURE_NOT_SUPPORTED,
                    "a whole record is not supported as a value; name one of its fields");
    b->bound->parameters.items[index].is_unused = false;
    if (b->is_untyped[index])
        return make_untyped(b, (Expr){.kind = EXPR_PARAMETER, .number = index}, position);
    return make_parameter(b, index);
}

/* A record has the fields of the row that it holds when the statement is bound. */
static Expr *bind_field(Binder *b, int variable, const AstExpr *ast) {
    const BindRecord *record = b->request->values ? (const void *)b->request->values[variable].text : NULL;
    if (!record)
        binder_fail(b, ast->position, STATE_OBJECT_NOT_IN_PREREQUISITE_STATE,
                    "record \"%s\" is not assigned yet", ast->table.name);
    for (int i = 0; i < record->count; i++)
        if (same_name(record->names[i], ast->text))
            return binder_parameter(b, (Parameter){.kind = PARAMETER_FIELD,
                                                   .type = record->types[i],
                                                   .setting = attempt_string(&b->attempt, ast->text),
                                                   .column = variable});
    binder_fail(b, ast->position, STATE_UNDEFINED_COLUMN, "record \"%s\" has no field \"%s\"",
                ast->table.name, ast->text);
}

static Expr *find_variable(Binder *b, const AstExpr *ast) {
    for (int i = variable_count(b) - 1; i >= 0 && ast->table.name && !ast->table.schema && !b->body->object;
         i--)
        if (b->request->variables[i].is_record && same_name(variable_name(b, i), ast->table.name))
            return bind_field(b, i, ast);
    const char *owner = b->body->object ? b->body->object->name : b->request->routine_name;
    if (ast->table.name && (ast->table.schema || !same_name(owner, ast->table.name))) return NULL;
    for (int i = variable_count(b); i > 0; i--)
        if (same_name(variable_name(b, i - 1), ast->text)) return scope_parameter(b, i, ast->position);
    return NULL;
}

static Expr *find_alias(Binder *b, const Scope *scope, const char *name) {
    for (; scope; scope = scope->parent) {
        for (int i = 0; scope->select && i < scope->select->items.count; i++) {
            SelectItem *item = &scope->select->items.items[i];
            if (item->has_alias && !item->is_being_bound && same_name(item->name, name))
                return select_item(b, scope, item);
        }
    }
    return NULL;
}

static _Noreturn void name_missing(Binder *b, const Scope *scope, const AstExpr *ast) {
    if (!strncmp(ast->text, "current_", strlen("current_")) ||
        !strncmp(ast->text, "localtime", strlen("localtime")))
        refuse_lacking_function(b, (AstPath){NULL, ast->text, ast->position}); /* these have no parentheses */
    Suggestion suggestion = {.name.wanted = ast->text};
    const Range *only = NULL;
    int range_count = 0;
    for (; scope; scope = scope->parent) {
        if (!scope->relation) continue;
        offer_columns(&suggestion, scope->relation->columns);
        range_count += scope->relation->ranges.count;
        if (scope->relation->ranges.count) only = scope->relation->ranges.items[0];
        for (int i = 0; scope->select && i < scope->select->items.count; i++) {
            const SelectItem *item = &scope->select->items.items[i];
            if (item->has_alias && !item->is_being_bound) suggestion_add(&suggestion, NULL, item->name);
        }
    }
    for (int i = 0; i < variable_count(b); i++) suggestion_add(&suggestion, NULL, variable_name(b, i));
    column_missing(b, range_count == 1 ? only : NULL, &suggestion, ast->position);
}

/* Aliases come last, so that whatever PostgreSQL accepts keeps its meaning. */
Expr *scope_resolve(Binder *b, const Scope *scope, const AstExpr *ast) {
    const Scope *owner = NULL;
    Attribute *column = scope_find(b, scope, ast, &owner);
    if (column) return scope_column(b, owner, column, ast->position);
    Expr *found = find_variable(b, ast);
    if (found) return found;
    if (ast->table.name) range_missing(b, scope, ast->table);
    found = find_alias(b, scope, ast->text);
    if (!found) name_missing(b, scope, ast);
    return found;
}
