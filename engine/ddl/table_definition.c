/* Builds a table's new definition, and puts it in the store and the catalog. */
#include "engine/ddl/private.h"
#include "storage/base/utf8.h"

#include <stdio.h>
#include <string.h>

Table table_definition_table(const TableDefinition *definition) {
    return (Table){definition->object->named.name, definition->object->origin, definition->columns.count,
                   definition->indexes.count,      definition->columns.items,  definition->indexes.items};
}

TableDefinition table_definition_start(Ddl *ddl, const Object *old) {
    Object *object = old ? ddl_clone(ddl, old) : ddl_draft(ddl, OBJECT_TABLE);
    TableDefinition definition = {ddl, old, object};
    if (!old) return definition;
    const Table *table = old->table.table;
    for (int i = 0; i < table->column_count; i++) {
        APPEND(&ddl->attempt, definition.columns, table->columns[i]);
        APPEND(IN_OBJECT(ddl, object), definition.rules, old->table.columns[i]);
        APPEND(&ddl->attempt, definition.sources, i);
    }
    for (int i = 0; i < table->index_count; i++) APPEND(&ddl->attempt, definition.indexes, table->indexes[i]);
    for (int i = 0; i < old->table.check_count; i++)
        APPEND(IN_OBJECT(ddl, object), definition.checks, old->table.checks[i]);
    return definition;
}

const Object *table_install(Ddl *ddl, const Object *old, Object *object, const Table *table) {
    ddl_require(ddl, table);
    object->table.table = (Table *)table;
    object->keys.items = NULL;
    object->keys.count = 0;
    for (const ForeignKey *key = NULL; (key = store_next_foreign_key(ddl->store, key));) {
        if (key->table != table->id) continue;
        APPEND(IN_OBJECT(ddl, object), object->keys, *key);
        object->keys.items[object->keys.count - 1].name = attempt_string(IN_OBJECT(ddl, object), key->name);
    }
    ddl_replace(ddl, old, object);
    return object;
}

const Object *table_refresh_keys(Ddl *ddl, const Object *object) {
    return table_install(ddl, object, ddl_clone(ddl, object), object->table.table);
}

static const Table *build(TableDefinition *definition) {
    Ddl *ddl = definition->ddl;
    Table shape = table_definition_table(definition);
    CatalogTable *table = &definition->object->table;
    table->columns = definition->rules.items;
    table->checks = definition->checks.items;
    table->check_count = definition->checks.count;
    if (!definition->old) return store_create_table(ddl->store, &shape, ddl->error);

    /* A new column starts as NULL. */
    const Table *old = definition->old->table.table;
    int32_t count = snapshot_table(ddl->session->snapshot, old)->rows.count;
    Vector *values = NEW_ARRAY(&ddl->attempt, Vector, shape.column_count);
    for (int i = 0; i < shape.column_count; i++) {
        if (definition->sources.items[i] >= 0) continue;
        values[i] = attempt_rows(&ddl->attempt, &shape.columns[i].type, 1, count)->columns[0];
        for (int32_t row = 0; row < count; row++) values[i].nulls[row] = 1;
    }
    return store_alter_table(ddl->store, old, &shape, definition->sources.items, values, ddl->error);
}

const Object *table_definition_finish(TableDefinition *definition) {
    Ddl *ddl = definition->ddl;
    const Object *old = definition->old;
    const char *name = definition->object->named.name;
    MeaningList gained = {0}, lost = {0};
    if (!old || strcmp(old->named.name, name) != 0) {
        gained = meanings_note(ddl, OBJECT_TABLE, name);
        if (old) lost = meanings_note(ddl, OBJECT_TABLE, old->named.name);
    }
    table_install(ddl, old, definition->object, build(definition));
    meanings_require(ddl, gained);
    meanings_require(ddl, lost);
    return definition->object;
}

/* Columns */

AstStoredExpr table_definition_keep(TableDefinition *definition, AstStoredExpr expr) {
    if (!expr.expr || !definition->old) return expr;
    const char *text = attempt_string(IN_OBJECT(definition->ddl, definition->object), expr.source.text);
    expr = (AstStoredExpr){parse_expression(&definition->object->shared->arena, text, definition->ddl->error),
                           parse_source(text)};
    ddl_require(definition->ddl, expr.expr);
    return expr;
}

bool table_definition_has_column(const TableDefinition *definition, const char *name) {
    Table shape = table_definition_table(definition);
    return table_find_column(&shape, name) >= 0;
}

void table_definition_add_column(TableDefinition *definition, AstName name, Column column,
                                 CatalogColumn rule) {
    Ddl *ddl = definition->ddl;
    if (definition->columns.count == TABLE_MAX_COLUMNS)
        DDL_FAIL(ddl, name.position, STATE_TOO_MANY_COLUMNS, "a table may have at most %d columns",
                 TABLE_MAX_COLUMNS);
    if (table_definition_has_column(definition, name.text))
        DDL_FAIL(ddl, name.position, STATE_DUPLICATE_COLUMN, "column \"%s\" specified more than once",
                 name.text);
    column.name = name.text;
    APPEND(&ddl->attempt, definition->columns, column);
    APPEND(IN_OBJECT(definition->ddl, definition->object), definition->rules, rule);
    APPEND(&ddl->attempt, definition->sources, -1);
}

void table_definition_declare_column(TableDefinition *definition, const AstColumn *ast) {
    Ddl *ddl = definition->ddl;
    Type type = ddl_type(ddl, &ast->type);
    if (ast->identity && (type.kind < TYPE_SMALLINT || type.kind > TYPE_BIGINT))
        DDL_FAIL(ddl, ast->name.position, STATE_INVALID_PARAMETER_VALUE,
                 "an identity column must be smallint, integer or bigint");
    for (int i = 0; ast->identity && i < definition->rules.count; i++)
        if (definition->rules.items[i].identity)
            DDL_FAIL(ddl, ast->name.position, STATE_FEATURE_NOT_SUPPORTED,
                     "a table may have only one identity column");
    table_definition_add_column(definition, ast->name, (Column){.type = type, .not_null = ast->is_not_null},
                                (CatalogColumn){table_definition_keep(definition, ast->default_value),
                                                table_definition_keep(definition, ast->generated),
                                                ast->identity, ast->type.modifier});
}

static int list_columns(Ddl *ddl, const Table *table, AstNameList names, int *columns) {
    if (names.count > INDEX_MAX_COLUMNS)
        DDL_FAIL(ddl, names.items[0].position, STATE_TOO_MANY_COLUMNS, "a key may have at most %d columns",
                 INDEX_MAX_COLUMNS);
    for (int i = 0; i < names.count; i++)
        if (!table_list_column(table, names.items[i].text, columns, i, ddl->error))
            ddl_stop(ddl, names.items[i].position);
    return names.count;
}

/* Constraints and indexes */

int table_find_index(const Table *table, const char *name) {
    for (int i = 0; i < table->index_count; i++)
        if (strcmp(table->indexes[i].name, name) == 0) return i;
    return -1;
}

const ForeignKey *table_find_key(const Ddl *ddl, const Table *table, const char *name) {
    for (const ForeignKey *key = NULL; table && (key = store_next_foreign_key(ddl->store, key));)
        if (key->table == table->id && strcmp(key->name, name) == 0) return key;
    return NULL;
}

int table_definition_find_check(const TableDefinition *definition, const char *name) {
    for (int i = 0; i < definition->checks.count; i++)
        if (strcmp(definition->checks.items[i].name, name) == 0) return i;
    return -1;
}

static bool is_name_taken(const TableDefinition *definition, const char *name) {
    Table shape = table_definition_table(definition);
    return table_find_index(&shape, name) >= 0 || table_definition_find_check(definition, name) >= 0 ||
           table_find_key(definition->ddl, definition->object->table.table, name);
}

const char *table_definition_name(TableDefinition *definition, AstName given, AstNameList columns,
                                  const char *suffix) {
    enum { STEM_SIZE = 52 };
    if (given.text && is_name_taken(definition, given.text))
        DDL_FAIL(definition->ddl, given.position, STATE_DUPLICATE_OBJECT, "constraint \"%s\" already exists",
                 given.text);
    if (given.text) return attempt_string(IN_OBJECT(definition->ddl, definition->object), given.text);
    char stem[STEM_SIZE + NAME_SIZE], name[NAME_SIZE * 2];
    int length = snprintf(stem, sizeof stem, "%s", definition->object->named.name);
    for (int i = 0; i < columns.count && length < STEM_SIZE; i++)
        length += snprintf(stem + length, sizeof stem - (size_t)length, "_%s", columns.items[i].text);
    length = (int)utf8_start(stem, (size_t)(length < STEM_SIZE ? length : STEM_SIZE));
    for (int number = 0; number == 0 || is_name_taken(definition, name); number++)
        snprintf(name, sizeof name, "%.*s_%s%.0d", length, stem, suffix, number);
    return attempt_string(IN_OBJECT(definition->ddl, definition->object), name);
}

Index table_definition_make_index(TableDefinition *definition, const char *name, AstNameList columns,
                                  bool is_unique) {
    Table shape = table_definition_table(definition);
    Index index = {name, is_unique};
    index.column_count = list_columns(definition->ddl, &shape, columns, index.columns);
    return index;
}

void table_definition_add_constraint(TableDefinition *definition, const AstConstraint *ast) {
    Ddl *ddl = definition->ddl;
    if (ast->kind == AST_FOREIGN_KEY) return;
    if (ast->kind == AST_CHECK) {
        const char *name = table_definition_name(definition, ast->name, ast->columns, "check");
        APPEND(IN_OBJECT(definition->ddl, definition->object), definition->checks,
               (CatalogCheck){name, table_definition_keep(definition, ast->check)});
        return;
    }
    bool is_primary = ast->kind == AST_PRIMARY_KEY;
    const char *name = table_definition_name(
        definition, ast->name, is_primary ? (AstNameList){0} : ast->columns, is_primary ? "pkey" : "key");
    Index index = table_definition_make_index(definition, name, ast->columns, true);
    APPEND(&ddl->attempt, definition->indexes, index);
    if (!is_primary) return;
    if (definition->object->primary_key)
        DDL_FAIL(ddl, ast->position, STATE_INVALID_TABLE_DEFINITION,
                 "multiple primary keys for table \"%s\" are not allowed", definition->object->named.name);
    definition->object->primary_key = name;
    for (int i = 0; i < index.column_count; i++) definition->columns.items[index.columns[i]].not_null = true;
}

static int referenced_columns(Ddl *ddl, const AstConstraint *ast, const Object *parent, int *columns) {
    const Table *table = parent->table.table;
    if (ast->referenced_columns.count) return list_columns(ddl, table, ast->referenced_columns, columns);
    if (!parent->primary_key)
        DDL_FAIL(ddl, ast->referenced.position, STATE_INVALID_FOREIGN_KEY,
                 "there is no primary key for referenced table \"%s\"", table->name);
    const Index *index = &table->indexes[table_find_index(table, parent->primary_key)];
    memcpy(columns, index->columns, sizeof index->columns);
    return index->column_count;
}

static bool are_comparable(Type a, Type b) {
    bool are_integers =
        a.kind >= TYPE_SMALLINT && a.kind <= TYPE_BIGINT && b.kind >= TYPE_SMALLINT && b.kind <= TYPE_BIGINT;
    return are_integers || type_equals(a, b) ||
           (type_physical(a) == PHYSICAL_F64 && type_physical(b) == PHYSICAL_F64);
}

void table_require_key_types(Ddl *ddl, const Table *child, const Table *parent, const ForeignKey *key,
                             int position) {
    for (int k = 0; k < key->column_count; k++) {
        const Column *a = &child->columns[key->columns[k]], *b = &parent->columns[key->parent_columns[k]];
        if (are_comparable(a->type, b->type)) continue;
        error_set(ddl->error, STATE_DATATYPE_MISMATCH, "foreign key constraint \"%s\" cannot be implemented",
                  key->name);
        error_hint(ddl->error, "Key columns \"%s\" and \"%s\" are of incompatible types: %s and %s.", a->name,
                   b->name, type_name(a->type), type_name(b->type));
        ddl_stop(ddl, position);
    }
}

static void check_key_columns(Ddl *ddl, const AstConstraint *ast, const Object *child, const Table *parent,
                              const ForeignKey *key) {
    for (int k = 0; k < key->column_count && ast->on_delete == AST_SET_NULL; k++)
        if (child->table.columns[key->columns[k]].generated.expr)
            DDL_FAIL(ddl, ast->position, STATE_SYNTAX_ERROR,
                     "ON DELETE SET NULL cannot set generated column \"%s\"",
                     child->table.table->columns[key->columns[k]].name);
    table_require_key_types(ddl, child->table.table, parent, key, ast->position);
}

void table_definition_add_foreign_key(TableDefinition *definition, const AstConstraint *ast) {
    Ddl *ddl = definition->ddl;
    const Table *table = definition->object->table.table;
    if (ast->on_update > AST_RESTRICT || ast->on_delete == AST_SET_DEFAULT)
        DDL_FAIL(ddl, ast->position, STATE_FEATURE_NOT_SUPPORTED,
                 "only ON DELETE CASCADE, SET NULL and RESTRICT are supported");
    const Object *parent =
        find_stored_table(ddl->session, ddl->spec->scope, ddl->spec->source, ast->referenced);
    ddl_require(ddl, parent && rights_require_owner(ddl->catalog, ddl->role, parent, ddl->error));
    if (parent->is_temporary != definition->object->is_temporary)
        DDL_FAIL(ddl, ast->position, STATE_INVALID_TABLE_DEFINITION,
                 "a foreign key cannot join a temporary table and a permanent one");
    ForeignKey key = {table_definition_name(definition, ast->name, ast->columns, "fkey"), table->id,
                      parent->table.table->id};
    key.column_count = list_columns(ddl, table, ast->columns, key.columns);
    if (referenced_columns(ddl, ast, parent, key.parent_columns) != key.column_count)
        DDL_FAIL(ddl, ast->position, STATE_INVALID_FOREIGN_KEY,
                 "number of referencing and referenced columns for foreign key disagree");
    key.on_delete = ast->on_delete == AST_CASCADE    ? DELETE_CASCADE
                    : ast->on_delete == AST_SET_NULL ? DELETE_SET_NULL
                                                     : DELETE_RESTRICT;
    key.restricts_update = ast->on_update == AST_RESTRICT;
    /* Whatever a save holds must open. */
    if (!ddl->session->is_restoring)
        check_key_columns(ddl, ast, definition->object, parent->table.table, &key);
    ddl_require(ddl, store_add_foreign_key(ddl->store, &key, ddl->error));
}

const Object *table_definition_add_foreign_keys(TableDefinition *definition, const AstTable *ast,
                                                bool has_added) {
    for (int i = 0; i < ast->constraints.count; i++) {
        if (ast->constraints.items[i].kind != AST_FOREIGN_KEY) continue;
        table_definition_add_foreign_key(definition, &ast->constraints.items[i]);
        has_added = true;
    }
    return has_added ? table_refresh_keys(definition->ddl, definition->object) : definition->object;
}

void table_definition_remove_index(TableDefinition *definition, int number) {
    Index *indexes = definition->indexes.items;
    Object *object = definition->object;
    if (object->primary_key && strcmp(object->primary_key, indexes[number].name) == 0) {
        if (object->is_component)
            DDL_FAIL(definition->ddl, -1, STATE_DEPENDENT_OBJECTS_STILL_EXIST,
                     "a component must keep its key");
        object->primary_key = NULL;
    }
    REMOVE_AT(definition->indexes, number);
}
