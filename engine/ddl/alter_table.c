/* ALTER TABLE. */
#include "engine/ddl/private.h"

#include <string.h>

/* Checks all rows, after giving `column`, unless it is -1, its default. */
static void apply_rules(Ddl *ddl, const Object *table, int column) {
    if (ddl->session->is_restoring)
        return; /* the rows were there already, whatever a check says of them now */
    CommandSpec spec = {FORM_RULES, {ddl->role}, .table = table, .columns = &column, .count = column >= 0};
    ddl_require(ddl, command_load(ddl->session, &spec, NULL));
}

static void keep_meanings(const TableDefinition *definition) {
    Table after = table_definition_table(definition);
    meanings_keep(definition->ddl, definition->old, definition->old->table.table, &after);
}

static void alter_add(TableDefinition *definition, const AstAlter *alter) {
    Ddl *ddl = definition->ddl;
    const AstTable *ast = &alter->table;
    if (ast->columns.count) {
        const AstColumn *column = &ast->columns.items[0];
        int number = definition->columns.count;
        if (table_definition_has_column(definition, column->name.text)) {
            error_set(ddl->error, STATE_DUPLICATE_COLUMN, "column \"%s\" already exists", column->name.text);
            ddl_skip_or_stop(ddl, alter->is_optional, column->name.position);
            return;
        }
        if (column->identity)
            DDL_FAIL(ddl, column->name.position, STATE_FEATURE_NOT_SUPPORTED,
                     "an identity column cannot be added");
        table_definition_declare_column(definition, column);
        definition->columns.items[number].not_null = false;
        keep_meanings(definition);
        const Object *table = table_definition_finish(definition);
        if (column->default_value.expr || column->generated.expr) apply_rules(ddl, table, number);
        *definition = table_definition_start(ddl, table);
        definition->columns.items[number].not_null = column->is_not_null;
    }
    for (int i = 0; i < ast->constraints.count; i++)
        table_definition_add_constraint(definition, &ast->constraints.items[i]);
    table_definition_finish(definition);
    apply_rules(ddl, table_definition_add_foreign_keys(definition, ast, false), -1);
}

/* The column's indexes go with it, and so do the checks that cannot be bound without it. */
static void drop_column(TableDefinition *definition, int column) {
    Ddl *ddl = definition->ddl;
    for (int i = definition->indexes.count - 1; i >= 0; i--) {
        Index *index = &definition->indexes.items[i];
        bool has_it = false;
        for (int j = 0; j < index->column_count; j++) {
            has_it |= index->columns[j] == column;
            index->columns[j] -= index->columns[j] > column;
        }
        if (has_it) table_definition_remove_index(definition, i);
    }
    REMOVE_AT(definition->columns, column);
    REMOVE_AT(definition->rules, column);
    REMOVE_AT(definition->sources, column);
    Table shape = table_definition_table(definition);
    for (int i = definition->checks.count - 1; i >= 0; i--) {
        CatalogTable trial = {definition->object->named, &shape, definition->rules.items, 1,
                              &definition->checks.items[i]};
        CatalogReader reader;
        BindRequest request = bind_request(ddl->session, &reader, &ddl->arena, ddl->role, (AstSource){0});
        shape.store = definition->old->table.table->store;
        if (bind_table_rules(&request, &trial, -1, ddl->error)) continue;
        ddl_require(ddl, ddl->error->state == STATE_UNDEFINED_COLUMN);
        REMOVE_AT(definition->checks, i);
    }
}

static bool drop_constraint(TableDefinition *definition, const char *name) {
    Ddl *ddl = definition->ddl;
    const Table *table = definition->old->table.table;
    const ForeignKey *key = table_find_key(ddl, table, name);
    int index = table_find_index(table, name), check = table_definition_find_check(definition, name);
    if (key && table_is_entity_key(definition->old, key, catalog_table(ddl->catalog, key->parent)))
        DDL_FAIL(ddl, -1, STATE_DEPENDENT_OBJECTS_STILL_EXIST, "a component must keep its key");
    if (key)
        ddl_require(ddl, store_drop_foreign_key(ddl->store, key, ddl->error));
    else if (index >= 0)
        table_definition_remove_index(definition, index);
    else if (check >= 0)
        REMOVE_AT(definition->checks, check);
    else
        return error_set(ddl->error, STATE_UNDEFINED_OBJECT,
                         "constraint \"%s\" of table \"%s\" does not exist", name, table->name);
    return true;
}

static void set_not_null(TableDefinition *definition, int column, bool not_null) {
    Table shape = table_definition_table(definition);
    const char *key = definition->object->primary_key;
    const Index *index = key ? &shape.indexes[table_find_index(&shape, key)] : NULL;
    bool is_needed = definition->rules.items[column].identity;
    for (int i = 0; index && i < index->column_count; i++) is_needed |= index->columns[i] == column;
    if (is_needed && !not_null)
        DDL_FAIL(definition->ddl, -1, STATE_INVALID_TABLE_DEFINITION,
                 "column \"%s\" is a primary key or an identity", shape.columns[column].name);
    definition->columns.items[column].not_null = not_null;
}

/* ALTER COLUMN TYPE */

typedef LIST(ForeignKey) KeyList;

/* Drops the foreign keys that have the column at either end, and returns copies. */
static KeyList take_keys(Ddl *ddl, int table, int column) {
    KeyList taken = {0};
    for (const ForeignKey *key = NULL; (key = store_next_foreign_key(ddl->store, key));) {
        bool has_it = false;
        for (int k = 0; k < key->column_count; k++)
            has_it |= (key->table == table && key->columns[k] == column) ||
                      (key->parent == table && key->parent_columns[k] == column);
        if (!has_it) continue;
        APPEND(&ddl->attempt, taken, *key);
        taken.items[taken.count - 1].name = attempt_string(&ddl->attempt, key->name);
        ddl_require(ddl, store_drop_foreign_key(ddl->store, key, ddl->error));
        key = NULL;
    }
    return taken;
}

static void require_free_type(const TableDefinition *definition, int column, Type type) {
    const char *name = definition->columns.items[column].name;
    const CatalogColumn *rules = definition->rules.items;
    if (definition->old->is_component && column == 0)
        DDL_FAIL(definition->ddl, -1, STATE_DEPENDENT_OBJECTS_STILL_EXIST, "a component must keep its key");
    if (rules[column].identity && (type.kind < TYPE_SMALLINT || type.kind > TYPE_BIGINT))
        DDL_FAIL(definition->ddl, -1, STATE_INVALID_PARAMETER_VALUE,
                 "an identity column must be smallint, integer or bigint");
    for (int i = 0; i < definition->rules.count; i++)
        if (i == column ? rules[i].generated.expr != NULL
                        : text_has_name(rules[i].generated.source.text, name))
            DDL_FAIL(definition->ddl, -1, STATE_FEATURE_NOT_SUPPORTED,
                     "changing the type of a generated column, or of one that it reads, is not supported");
    Table after = table_definition_table(definition);
    after.columns = NEW_ARRAY(&definition->ddl->attempt, Column, after.column_count);
    memcpy(after.columns, definition->columns.items, sizeof(Column) * (size_t)after.column_count);
    after.columns[column].type = type;
    meanings_keep(definition->ddl, definition->old, definition->old->table.table, &after);
}

/* The new values are made in a generated column at the end, which then takes the old one's place. */
static void change_type(TableDefinition *definition, int column, const AstAlter *alter) {
    Ddl *ddl = definition->ddl;
    int last = definition->columns.count, id = definition->old->table.table->id;
    require_free_type(definition, column, ddl_type(ddl, &alter->type));
    Sql name = {&ddl->attempt};
    sql_add_name(&name, alter->name.text);
    AstColumn converted = {{"(converted)", -1}, alter->type, .generated = alter->default_value};
    if (!converted.generated.expr)
        converted.generated =
            (AstStoredExpr){parse_expression(&ddl->arena, name.text, ddl->error), parse_source(name.text)};
    ddl_require(ddl, converted.generated.expr);
    table_definition_declare_column(definition, &converted);
    const Object *wide = table_definition_finish(definition);
    apply_rules(ddl, wide, last);

    KeyList keys = take_keys(ddl, id, column);
    *definition = table_definition_start(ddl, wide);
    CatalogColumn *rules = definition->rules.items, old = rules[column];
    rules[column] = rules[last];
    rules[column].generated = (AstStoredExpr){0};
    rules[column].default_value = old.default_value;
    rules[column].identity = old.identity;
    definition->columns.items[column].type = definition->columns.items[last].type;
    definition->sources.items[column] = last;
    definition->columns.count = definition->rules.count = definition->sources.count = last;
    const Object *changed = table_definition_finish(definition);
    for (const ForeignKey *key = keys.items; keys.count && key < keys.items + keys.count; key++) {
        table_require_key_types(ddl, store_table(ddl->store, key->table),
                                store_table(ddl->store, key->parent), key, -1);
        ddl_require(ddl, store_add_foreign_key(ddl->store, key, ddl->error));
    }
    apply_rules(ddl, changed, -1);
    *definition = table_definition_start(ddl, changed);
}

/* False with an error that IF EXISTS forgives. */
static bool reshape(TableDefinition *definition, const AstAlter *alter) {
    Ddl *ddl = definition->ddl;
    AstName fresh = alter->new_name;
    if (alter->kind == AST_ALTER_DROP_CONSTRAINT) return drop_constraint(definition, alter->name.text);
    if (alter->kind == AST_ALTER_RENAME) {
        if (catalog_find(ddl->catalog, OBJECT_TABLE, definition->old->named.schema, fresh.text))
            DDL_FAIL(ddl, fresh.position, STATE_DUPLICATE_TABLE, "relation \"%s\" already exists",
                     fresh.text);
        definition->object->named.name =
            attempt_string(IN_OBJECT(definition->ddl, definition->object), fresh.text);
        return true;
    }
    int column;
    if (!table_list_column(definition->old->table.table, alter->name.text, &column, 0, ddl->error))
        return false;
    CatalogColumn *rule = &definition->rules.items[column];
    switch (alter->kind) {
    case AST_ALTER_DROP_COLUMN:
        ddl_move_comment(ddl, definition->object, alter->name.text, NULL, NULL);
        drop_column(definition, column);
        break;
    case AST_ALTER_TYPE: change_type(definition, column, alter); break;
    case AST_ALTER_RENAME_COLUMN:
        if (table_definition_has_column(definition, fresh.text))
            DDL_FAIL(ddl, fresh.position, STATE_DUPLICATE_COLUMN, "column \"%s\" already exists", fresh.text);
        if (definition->old->is_component && column == 0)
            DDL_FAIL(ddl, -1, STATE_DEPENDENT_OBJECTS_STILL_EXIST, "a component must keep its key");
        definition->columns.items[column].name = fresh.text;
        ddl_move_comment(ddl, definition->object, alter->name.text, fresh.text,
                         object_comment(definition->old, alter->name.text));
        break;
    case AST_ALTER_SET_DEFAULT:
        if (rule->generated.expr || rule->identity)
            DDL_FAIL(ddl, alter->name.position, STATE_SYNTAX_ERROR, "column \"%s\" is generated",
                     alter->name.text);
        rule->default_value = table_definition_keep(definition, alter->default_value);
        break;
    default: set_not_null(definition, column, alter->kind == AST_ALTER_SET_NOT_NULL);
    }
    return true;
}

/* Foreign keys number the parent's columns, so the copies that its children keep are made again. */
static void refresh_children(Ddl *ddl, int id) {
    ObjectList all = catalog_list(ddl->catalog, &ddl->attempt);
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
        find_stored_table(ddl->session, ddl->spec->scope, ddl->spec->source, ddl->statement->path);
    if (!old) {
        ddl_skip_or_stop(ddl, ddl->statement->if_exists && ddl->error->state == STATE_UNDEFINED_TABLE, -1);
        return;
    }
    ddl_require_control(ddl, old);
    ObjectList dependents = ddl_dependents(ddl, old);
    TableDefinition definition = table_definition_start(ddl, old);
    if (alter->kind == AST_ALTER_ADD) {
        alter_add(&definition, alter);
    } else if (reshape(&definition, alter)) {
        if (alter->kind == AST_ALTER_DROP_COLUMN || alter->kind == AST_ALTER_RENAME_COLUMN)
            keep_meanings(&definition);
        APPEND(&ddl->attempt, dependents, table_definition_finish(&definition));
        if (alter->kind == AST_ALTER_DROP_COLUMN) refresh_children(ddl, old->table.table->id);
    } else {
        ddl_skip_or_stop(ddl, alter->is_optional, alter->name.position);
    }
    ddl_check_dependents(ddl, dependents);
}
