/* ALTER TABLE. */
#include "engine/blueprint.h"
#include "engine/meaning.h"

#include <string.h>

/* Checks all rows, after giving `column`, unless it is -1, its default. */
static void apply_rules(Ddl *ddl, const Object *table, int column) {
    if (ddl->session->is_restoring)
        return; /* the rows were there already, whatever a check says of them now */
    Wording wording = {FORM_RULES, {ddl->role}, .table = table, .columns = &column, .count = column >= 0};
    ddl_require(ddl, command_load(ddl->session, &wording, NULL));
}

static void keep_meanings(const TableDefinition *blueprint) {
    Table after = blueprint_table(blueprint);
    meanings_keep(blueprint->ddl, blueprint->old, blueprint->old->table.table, &after);
}

static void alter_add(TableDefinition *blueprint, const AstAlter *alter) {
    Ddl *ddl = blueprint->ddl;
    const AstTable *ast = &alter->table;
    if (ast->columns.count) {
        const AstColumn *column = &ast->columns.items[0];
        int number = blueprint->columns.count;
        if (blueprint_has_column(blueprint, column->name.text)) {
            error_set(ddl->error, STATE_DUPLICATE_COLUMN, "column \"%s\" already exists", column->name.text);
            ddl_skip_or_stop(ddl, alter->is_optional, column->name.position);
            return;
        }
        if (column->identity)
            DDL_FAIL(ddl, column->name.position, STATE_FEATURE_NOT_SUPPORTED,
                     "an identity column cannot be added");
        blueprint_declare_column(blueprint, column);
        blueprint->columns.items[number].not_null = false;
        keep_meanings(blueprint);
        const Object *table = blueprint_finish(blueprint);
        if (column->default_value.expr || column->generated.expr) apply_rules(ddl, table, number);
        *blueprint = blueprint_start(ddl, table);
        blueprint->columns.items[number].not_null = column->is_not_null;
    }
    for (int i = 0; i < ast->constraints.count; i++)
        blueprint_add_constraint(blueprint, &ast->constraints.items[i]);
    blueprint_finish(blueprint);
    apply_rules(ddl, blueprint_add_foreign_keys(blueprint, ast, false), -1);
}

/* The column's indexes go with it, and so do the checks that cannot be bound without it. */
static void drop_column(TableDefinition *blueprint, int column) {
    Ddl *ddl = blueprint->ddl;
    for (int i = blueprint->indexes.count - 1; i >= 0; i--) {
        Index *index = &blueprint->indexes.items[i];
        bool has_it = false;
        for (int j = 0; j < index->column_count; j++) {
            has_it |= index->columns[j] == column;
            index->columns[j] -= index->columns[j] > column;
        }
        if (has_it) blueprint_remove_index(blueprint, i);
    }
    REMOVE_AT(blueprint->columns, column);
    REMOVE_AT(blueprint->rules, column);
    REMOVE_AT(blueprint->sources, column);
    Table definition = blueprint_table(blueprint);
    for (int i = blueprint->checks.count - 1; i >= 0; i--) {
        CatalogTable trial = {blueprint->object->named, &definition, blueprint->rules.items, 1,
                              &blueprint->checks.items[i]};
        CatalogReader catalog;
        BindRequest request = bind_request(ddl->session, &catalog, &ddl->arena, ddl->role, (AstSource){0});
        definition.store = blueprint->old->table.table->store;
        if (bind_table_rules(&request, &trial, -1, ddl->error)) continue;
        ddl_require(ddl, ddl->error->state == STATE_UNDEFINED_COLUMN);
        REMOVE_AT(blueprint->checks, i);
    }
}

static bool drop_constraint(TableDefinition *blueprint, const char *name) {
    Ddl *ddl = blueprint->ddl;
    const Table *table = blueprint->old->table.table;
    const ForeignKey *key = table_find_key(ddl, table, name);
    int index = table_find_index(table, name), check = blueprint_find_check(blueprint, name);
    if (key && table_is_entity_key(blueprint->old, key, directory_table(ddl->directory, key->parent)))
        DDL_FAIL(ddl, -1, STATE_DEPENDENT_OBJECTS_STILL_EXIST, "a component must keep its key");
    if (key)
        ddl_require(ddl, store_drop_foreign_key(ddl->store, key, ddl->error));
    else if (index >= 0)
        blueprint_remove_index(blueprint, index);
    else if (check >= 0)
        REMOVE_AT(blueprint->checks, check);
    else
        return error_set(ddl->error, STATE_UNDEFINED_OBJECT,
                         "constraint \"%s\" of table \"%s\" does not exist", name, table->name);
    return true;
}

static void set_not_null(TableDefinition *blueprint, int column, bool not_null) {
    Table definition = blueprint_table(blueprint);
    const char *key = blueprint->object->primary_key;
    const Index *index = key ? &definition.indexes[table_find_index(&definition, key)] : NULL;
    bool is_needed = blueprint->rules.items[column].identity;
    for (int i = 0; index && i < index->column_count; i++) is_needed |= index->columns[i] == column;
    if (is_needed && !not_null)
        DDL_FAIL(blueprint->ddl, -1, STATE_INVALID_TABLE_DEFINITION,
                 "column \"%s\" is a primary key or an identity", definition.columns[column].name);
    blueprint->columns.items[column].not_null = not_null;
}

/* False with an error that IF EXISTS forgives. */
static bool reshape(TableDefinition *blueprint, const AstAlter *alter) {
    Ddl *ddl = blueprint->ddl;
    AstName fresh = alter->new_name;
    if (alter->kind == AST_ALTER_DROP_CONSTRAINT) return drop_constraint(blueprint, alter->name.text);
    if (alter->kind == AST_ALTER_RENAME) {
        if (directory_find(ddl->directory, OBJECT_TABLE, blueprint->old->named.schema, fresh.text))
            DDL_FAIL(ddl, fresh.position, STATE_DUPLICATE_TABLE, "relation \"%s\" already exists",
                     fresh.text);
        blueprint->object->named.name = arena_string(blueprint->arena, fresh.text);
        return true;
    }
    int column;
    if (!table_list_column(blueprint->old->table.table, alter->name.text, &column, 0, ddl->error))
        return false;
    CatalogColumn *rule = &blueprint->rules.items[column];
    switch (alter->kind) {
    case AST_ALTER_DROP_COLUMN: drop_column(blueprint, column); break;
    case AST_ALTER_RENAME_COLUMN:
        if (blueprint_has_column(blueprint, fresh.text))
            DDL_FAIL(ddl, fresh.position, STATE_DUPLICATE_COLUMN, "column \"%s\" already exists", fresh.text);
        if (blueprint->old->is_component && column == 0)
            DDL_FAIL(ddl, -1, STATE_DEPENDENT_OBJECTS_STILL_EXIST, "a component must keep its key");
        blueprint->columns.items[column].name = fresh.text;
        break;
    case AST_ALTER_SET_DEFAULT:
        if (rule->generated.expr || rule->identity)
            DDL_FAIL(ddl, alter->name.position, STATE_SYNTAX_ERROR, "column \"%s\" is generated",
                     alter->name.text);
        rule->default_value = blueprint_keep(blueprint, alter->default_value);
        break;
    default: set_not_null(blueprint, column, alter->kind == AST_ALTER_SET_NOT_NULL);
    }
    return true;
}

/* Foreign keys number the parent's columns, so the copies that its children keep are made again. */
static void refresh_children(Ddl *ddl, int id) {
    ObjectList all = directory_list(ddl->directory, &ddl->arena);
    for (int i = 0; i < all.count; i++) {
        bool is_child = false;
        for (int j = 0; all.items[i]->kind == OBJECT_TABLE && j < all.items[i]->keys.count; j++)
            is_child |= all.items[i]->keys.items[j].parent == id;
        if (is_child) table_refresh_keys(ddl, all.items[i]);
    }
}

void ddl_alter_table(Ddl *ddl) {
    const AstAlter *alter = &ddl->statement->alter;
    const Object *old =
        find_stored_table(ddl->session, ddl->role, ddl->wording->source, ddl->statement->path);
    if (!old) {
        ddl_skip_or_stop(ddl, ddl->statement->if_exists && ddl->error->state == STATE_UNDEFINED_TABLE, -1);
        return;
    }
    ddl_require_control(ddl, old);
    ObjectList dependents = ddl_dependents(ddl, old);
    TableDefinition blueprint = blueprint_start(ddl, old);
    if (alter->kind == AST_ALTER_ADD) {
        alter_add(&blueprint, alter);
    } else if (reshape(&blueprint, alter)) {
        if (alter->kind == AST_ALTER_DROP_COLUMN || alter->kind == AST_ALTER_RENAME_COLUMN)
            keep_meanings(&blueprint);
        LIST_ADD(&ddl->arena, dependents, blueprint_finish(&blueprint));
        if (alter->kind == AST_ALTER_DROP_COLUMN) refresh_children(ddl, old->table.table->id);
    } else {
        ddl_skip_or_stop(ddl, alter->is_optional, alter->name.position);
    }
    ddl_check_dependents(ddl, dependents);
}
