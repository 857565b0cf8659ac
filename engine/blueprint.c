#include "engine/blueprint.h"

#include "engine/meaning.h"
#include "engine/rights.h"
#include "engine/syntax.h"
#include "engine/values.h"

#include <stdio.h>
#include <string.h>

Table blueprint_table(const TableDefinition *blueprint) {
    return (Table){blueprint->object->named.name, blueprint->object->origin, blueprint->columns.count,
                   blueprint->indexes.count,      blueprint->columns.items,  blueprint->indexes.items};
}

TableDefinition blueprint_start(Ddl *ddl, const Object *old) {
    Object *object = old ? ddl_clone(ddl, old) : ddl_draft(ddl, OBJECT_TABLE);
    TableDefinition blueprint = {ddl, old, object, &object->pool->arena};
    if (!old) return blueprint;
    const Table *table = old->table.table;
    for (int i = 0; i < table->column_count; i++) {
        LIST_ADD(&ddl->arena, blueprint.columns, table->columns[i]);
        LIST_ADD(blueprint.arena, blueprint.rules, old->table.columns[i]);
        LIST_ADD(&ddl->arena, blueprint.sources, i);
    }
    for (int i = 0; i < table->index_count; i++) LIST_ADD(&ddl->arena, blueprint.indexes, table->indexes[i]);
    for (int i = 0; i < old->table.check_count; i++)
        LIST_ADD(blueprint.arena, blueprint.checks, old->table.checks[i]);
    return blueprint;
}

const Object *table_install(Ddl *ddl, const Object *old, Object *object, const Table *table) {
    ddl_require(ddl, table);
    object->table.table = (Table *)table;
    object->keys.items = NULL;
    object->keys.count = 0;
    for (const ForeignKey *key = NULL; (key = store_next_foreign_key(ddl->store, key));) {
        if (key->table != table->id) continue;
        LIST_ADD(&object->pool->arena, object->keys, *key);
        object->keys.items[object->keys.count - 1].name = arena_string(&object->pool->arena, key->name);
    }
    ddl_replace(ddl, old, object);
    return object;
}

const Object *table_refresh_keys(Ddl *ddl, const Object *object) {
    return table_install(ddl, object, ddl_clone(ddl, object), object->table.table);
}

static const Table *build(TableDefinition *blueprint) {
    Ddl *ddl = blueprint->ddl;
    Table definition = blueprint_table(blueprint);
    CatalogTable *table = &blueprint->object->table;
    table->columns = blueprint->rules.items;
    table->checks = blueprint->checks.items;
    table->check_count = blueprint->checks.count;
    if (!blueprint->old) return store_create_table(ddl->store, &definition, ddl->error);

    /* A new column starts as NULL. */
    const Table *old = blueprint->old->table.table;
    int32_t count = snapshot_table(ddl->session->snapshot, old)->rows.count;
    Vector *values = ARENA_ARRAY(&ddl->arena, Vector, definition.column_count);
    for (int i = 0; i < definition.column_count; i++) {
        if (blueprint->sources.items[i] >= 0) continue;
        values[i] = rows_new(&ddl->arena, &definition.columns[i].type, 1, count)->columns[0];
        for (int32_t row = 0; row < count; row++) values[i].nulls[row] = 1;
    }
    return store_alter_table(ddl->store, old, &definition, blueprint->sources.items, values, ddl->error);
}

const Object *blueprint_finish(TableDefinition *blueprint) {
    Ddl *ddl = blueprint->ddl;
    const Object *old = blueprint->old;
    const char *name = blueprint->object->named.name;
    MeaningList gained = {0}, lost = {0};
    if (!old || strcmp(old->named.name, name) != 0) {
        gained = meanings_note(ddl, OBJECT_TABLE, name);
        if (old) lost = meanings_note(ddl, OBJECT_TABLE, old->named.name);
    }
    table_install(ddl, old, blueprint->object, build(blueprint));
    meanings_require(ddl, gained);
    meanings_require(ddl, lost);
    return blueprint->object;
}

/* Columns */

AstStoredExpr blueprint_keep(TableDefinition *blueprint, AstStoredExpr expr) {
    if (!expr.expr || !blueprint->old) return expr;
    const char *text = arena_string(blueprint->arena, expr.source.text);
    expr = (AstStoredExpr){syntax_expression(blueprint->arena, text, blueprint->ddl->error),
                           syntax_source(text)};
    ddl_require(blueprint->ddl, expr.expr);
    return expr;
}

bool blueprint_has_column(const TableDefinition *blueprint, const char *name) {
    Table definition = blueprint_table(blueprint);
    return table_find_column(&definition, name) >= 0;
}

void blueprint_add_column(TableDefinition *blueprint, AstName name, Column column, CatalogColumn rule) {
    Ddl *ddl = blueprint->ddl;
    if (blueprint->columns.count == TABLE_MAX_COLUMNS)
        DDL_FAIL(ddl, name.position, STATE_TOO_MANY_COLUMNS, "a table may have at most %d columns",
                 TABLE_MAX_COLUMNS);
    if (blueprint_has_column(blueprint, name.text))
        DDL_FAIL(ddl, name.position, STATE_DUPLICATE_COLUMN, "column \"%s\" specified more than once",
                 name.text);
    column.name = name.text;
    LIST_ADD(&ddl->arena, blueprint->columns, column);
    LIST_ADD(blueprint->arena, blueprint->rules, rule);
    LIST_ADD(&ddl->arena, blueprint->sources, -1);
}

void blueprint_declare_column(TableDefinition *blueprint, const AstColumn *ast) {
    Ddl *ddl = blueprint->ddl;
    Type type = ddl_type(ddl, &ast->type);
    if (ast->identity && (type.kind < TYPE_SMALLINT || type.kind > TYPE_BIGINT))
        DDL_FAIL(ddl, ast->name.position, STATE_INVALID_PARAMETER_VALUE,
                 "an identity column must be smallint, integer or bigint");
    for (int i = 0; ast->identity && i < blueprint->rules.count; i++)
        if (blueprint->rules.items[i].identity)
            DDL_FAIL(ddl, ast->name.position, STATE_FEATURE_NOT_SUPPORTED,
                     "a table may have only one identity column");
    blueprint_add_column(blueprint, ast->name, (Column){.type = type, .not_null = ast->is_not_null},
                         (CatalogColumn){blueprint_keep(blueprint, ast->default_value),
                                         blueprint_keep(blueprint, ast->generated), ast->identity,
                                         ast->type.max_length});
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

int blueprint_find_check(const TableDefinition *blueprint, const char *name) {
    for (int i = 0; i < blueprint->checks.count; i++)
        if (strcmp(blueprint->checks.items[i].name, name) == 0) return i;
    return -1;
}

static bool is_name_taken(const TableDefinition *blueprint, const char *name) {
    Table definition = blueprint_table(blueprint);
    return table_find_index(&definition, name) >= 0 || blueprint_find_check(blueprint, name) >= 0 ||
           table_find_key(blueprint->ddl, blueprint->object->table.table, name);
}

const char *blueprint_name(TableDefinition *blueprint, AstName given, AstNameList columns,
                           const char *suffix) {
    enum { STEM_SIZE = 52 };
    if (given.text && is_name_taken(blueprint, given.text))
        DDL_FAIL(blueprint->ddl, given.position, STATE_DUPLICATE_OBJECT, "constraint \"%s\" already exists",
                 given.text);
    if (given.text) return arena_string(blueprint->arena, given.text);
    char stem[STEM_SIZE + NAME_SIZE], name[NAME_SIZE * 2];
    int length = snprintf(stem, sizeof stem, "%s", blueprint->object->named.name);
    for (int i = 0; i < columns.count && length < STEM_SIZE; i++)
        length += snprintf(stem + length, sizeof stem - (size_t)length, "_%s", columns.items[i].text);
    while (length > STEM_SIZE || (stem[length] & 0xC0) == 0x80) length--;
    for (int number = 0; number == 0 || is_name_taken(blueprint, name); number++)
        snprintf(name, sizeof name, "%.*s_%s%.0d", length, stem, suffix, number);
    return arena_string(blueprint->arena, name);
}

Index blueprint_make_index(TableDefinition *blueprint, const char *name, AstNameList columns,
                           bool is_unique) {
    Table definition = blueprint_table(blueprint);
    Index index = {name, is_unique};
    index.column_count = list_columns(blueprint->ddl, &definition, columns, index.columns);
    return index;
}

void blueprint_add_constraint(TableDefinition *blueprint, const AstConstraint *ast) {
    Ddl *ddl = blueprint->ddl;
    if (ast->kind == AST_FOREIGN_KEY) return;
    if (ast->kind == AST_CHECK) {
        const char *name = blueprint_name(blueprint, ast->name, ast->columns, "check");
        LIST_ADD(blueprint->arena, blueprint->checks,
                 (CatalogCheck){name, blueprint_keep(blueprint, ast->check)});
        return;
    }
    bool is_primary = ast->kind == AST_PRIMARY_KEY;
    const char *name = blueprint_name(blueprint, ast->name, is_primary ? (AstNameList){0} : ast->columns,
                                      is_primary ? "pkey" : "key");
    Index index = blueprint_make_index(blueprint, name, ast->columns, true);
    LIST_ADD(&ddl->arena, blueprint->indexes, index);
    if (!is_primary) return;
    if (blueprint->object->primary_key)
        DDL_FAIL(ddl, ast->position, STATE_INVALID_TABLE_DEFINITION,
                 "multiple primary keys for table \"%s\" are not allowed", blueprint->object->named.name);
    blueprint->object->primary_key = name;
    for (int i = 0; i < index.column_count; i++) blueprint->columns.items[index.columns[i]].not_null = true;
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

static void check_key_columns(Ddl *ddl, const AstConstraint *ast, const Object *child, const Table *parent,
                              const ForeignKey *key) {
    for (int k = 0; k < key->column_count; k++) {
        const Column *a = &child->table.table->columns[key->columns[k]],
                     *b = &parent->columns[key->parent_columns[k]];
        if (ast->on_delete == AST_SET_NULL && child->table.columns[key->columns[k]].generated.expr)
            DDL_FAIL(ddl, ast->position, STATE_SYNTAX_ERROR,
                     "ON DELETE SET NULL cannot set generated column \"%s\"", a->name);
        if (are_comparable(a->type, b->type)) continue;
        error_set(ddl->error, STATE_DATATYPE_MISMATCH, "foreign key constraint \"%s\" cannot be implemented",
                  key->name);
        error_hint(ddl->error, "Key columns \"%s\" and \"%s\" are of incompatible types: %s and %s.", a->name,
                   b->name, type_name(a->type), type_name(b->type));
        ddl_stop(ddl, ast->position);
    }
}

void blueprint_add_foreign_key(TableDefinition *blueprint, const AstConstraint *ast) {
    Ddl *ddl = blueprint->ddl;
    const Table *table = blueprint->object->table.table;
    if (ast->on_update > AST_RESTRICT || ast->on_delete == AST_SET_DEFAULT)
        DDL_FAIL(ddl, ast->position, STATE_FEATURE_NOT_SUPPORTED,
                 "only ON DELETE CASCADE, SET NULL and RESTRICT are supported");
    const Object *parent = find_stored_table(ddl->session, ddl->role, ddl->wording->source, ast->referenced);
    ddl_require(ddl, parent && rights_require_owner(ddl->directory, ddl->role, parent, ddl->error));
    ForeignKey key = {blueprint_name(blueprint, ast->name, ast->columns, "fkey"), table->id,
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
        check_key_columns(ddl, ast, blueprint->object, parent->table.table, &key);
    ddl_require(ddl, store_add_foreign_key(ddl->store, &key, ddl->error));
}

const Object *blueprint_add_foreign_keys(TableDefinition *blueprint, const AstTable *ast, bool has_added) {
    for (int i = 0; i < ast->constraints.count; i++) {
        if (ast->constraints.items[i].kind != AST_FOREIGN_KEY) continue;
        blueprint_add_foreign_key(blueprint, &ast->constraints.items[i]);
        has_added = true;
    }
    return has_added ? table_refresh_keys(blueprint->ddl, blueprint->object) : blueprint->object;
}

void blueprint_remove_index(TableDefinition *blueprint, int number) {
    Index *indexes = blueprint->indexes.items;
    Object *object = blueprint->object;
    if (object->primary_key && strcmp(object->primary_key, indexes[number].name) == 0) {
        if (object->is_component)
            DDL_FAIL(blueprint->ddl, -1, STATE_DEPENDENT_OBJECTS_STILL_EXIST,
                     "a component must keep its key");
        object->primary_key = NULL;
    }
    REMOVE_AT(blueprint->indexes, number);
}
