/* Making and dropping tables, components and indexes. */
#include "engine/ddl/private.h"
#include "storage/write.h"

#include <string.h>

void ddl_create_table(Ddl *ddl) {
    const AstTable *ast = &ddl->statement->table;
    if (!ddl_claim_name(ddl, OBJECT_TABLE)) return;
    TableDefinition definition = table_definition_start(ddl, NULL);
    bool is_component = definition.object->is_component = ddl->statement->kind == AST_CREATE_COMPONENT;
    AstName entity = {"entity", -1};
    AstConstraint key = {AST_PRIMARY_KEY, -1, .columns = {&entity, 1},
                         .referenced = {PUBLIC_NAME, ENTITIES_NAME, -1}, .on_delete = AST_CASCADE};
    if (is_component) {
        table_definition_add_column(&definition, entity, (Column){.type = {TYPE_INTEGER}},
                                    (CatalogColumn){0});
        table_definition_add_constraint(&definition, &key);
    }
    for (int i = 0; i < ast->columns.count; i++)
        table_definition_declare_column(&definition, &ast->columns.items[i]);
    for (int i = 0; i < ast->constraints.count; i++)
        table_definition_add_constraint(&definition, &ast->constraints.items[i]);
    table_definition_finish(&definition);
    if (is_component) table_definition_add_foreign_key(&definition, &key);
    ddl_check(ddl, table_definition_add_foreign_keys(&definition, ast, is_component));
}

void ddl_create_table_as(Ddl *ddl) {
    const AstView *view = &ddl->statement->view;
    if (!ddl_claim_name(ddl, OBJECT_TABLE)) return;
    AstStatement *query = NEW(&ddl->attempt, AstStatement);
    *query = (AstStatement){AST_QUERY, .source = ddl->statement->source, .lock = ddl->statement->lock,
                            .query = view->query};
    command_init(&ddl->query, ddl->session,
                 &(CommandSpec){FORM_STATEMENT, ddl->spec->scope, ddl->spec->source, query});
    Outcome outcome;
    ddl_require(ddl, command_run(ddl->session, &ddl->query, ddl->variables, &outcome));
    Shape shape = ddl->query.shape;
    if (view->columns.count > shape.count)
        DDL_FAIL(ddl, -1, STATE_SYNTAX_ERROR, "too many column names were specified");
    if (!ddl_claim_name(ddl, OBJECT_TABLE)) return;

    TableDefinition definition = table_definition_start(ddl, NULL);
    for (int i = 0; i < shape.count; i++) {
        AstName name = i < view->columns.count ? view->columns.items[i] : (AstName){shape.names[i], -1};
        table_definition_add_column(&definition, name, (Column){.type = shape.types[i]}, (CatalogColumn){0});
    }
    ddl_require(ddl, store_insert(ddl->store, table_definition_finish(&definition)->table.table, outcome.rows,
                                  ddl->error));
    ddl->count = outcome.count;
}

static const Object *table_with_index(const Ddl *ddl, const char *schema, const char *name) {
    for (CatalogCursor cursor = {0}; catalog_next(ddl->catalog, &cursor);) {
        const Object *object = cursor.object;
        if (object->kind == OBJECT_TABLE && table_find_index(object->table.table, name) >= 0 &&
            strcmp(object->named.schema, schema) == 0)
            return object;
    }
    return NULL;
}

void ddl_create_index(Ddl *ddl) {
    const AstIndex *ast = &ddl->statement->index;
    AstPath path = ddl->statement->path;
    const Object *old = find_stored_table(ddl->session, ddl->spec->scope, ddl->spec->source, ast->table);
    ddl_require(ddl, old && rights_require_owner(ddl->catalog, ddl->role, old, ddl->error));
    if (ast->is_unique && old->origin == ORIGIN_DERIVED && ddl->session->settings.origin == ORIGIN_USER)
        DDL_FAIL(ddl, -1, STATE_INSUFFICIENT_PRIVILEGE,
                 "table \"%s\" is derived afresh from files, so it cannot take a unique index",
                 old->named.name);
    if (path.name && table_with_index(ddl, old->named.schema, path.name)) {
        error_set(ddl->error, STATE_DUPLICATE_TABLE, "index \"%s\" already exists", path.name);
        ddl_skip_or_stop(ddl, ddl->statement->if_not_exists, path.position);
        return;
    }
    TableDefinition definition = table_definition_start(ddl, old);
    const char *name =
        table_definition_name(&definition, (AstName){path.name, path.position}, ast->columns, "idx");
    Index index = table_definition_make_index(&definition, name, ast->columns, ast->is_unique);
    table_install(ddl, old, definition.object,
                  store_create_index(ddl->store, old->table.table, &index, ddl->error));
}

void ddl_drop_index(Ddl *ddl, AstPath path) {
    SearchPath searched = ddl_path(ddl);
    const char *first = path.schema ? path.schema : searched.temporary;
    const Object *old = first ? table_with_index(ddl, first, path.name) : NULL;
    for (const Object *next; !old && !path.schema && (next = search_path_next(ddl->catalog, &searched));)
        old = table_with_index(ddl, next->named.name, path.name);
    if (!old) {
        error_set(ddl->error, STATE_UNDEFINED_OBJECT, "index \"%s\" does not exist", path.name);
        ddl_skip_or_stop(ddl, ddl->statement->if_exists, path.position);
        return;
    }
    ddl_require(ddl, rights_require_owner(ddl->catalog, ddl->role, old, ddl->error));
    int number = table_find_index(old->table.table, path.name);
    if (old->table.table->indexes[number].is_unique) ddl_require_control(ddl, old);
    TableDefinition definition = table_definition_start(ddl, old);
    table_definition_remove_index(&definition, number);
    table_install(ddl, old, definition.object,
                  store_drop_index(ddl->store, old->table.table, number, ddl->error));
}

void ddl_drop_table(Ddl *ddl, const Object *object) {
    const Table *table = object->table.table;
    for (const ForeignKey *key = NULL; (key = store_next_foreign_key(ddl->store, key));) {
        if (key->parent != table->id || key->table == table->id) continue;
        const Object *child = catalog_table(ddl->catalog, key->table);
        if (!ddl->statement->cascade && !ddl_is_dropping(ddl, child)) continue;
        ddl_require(ddl, store_drop_foreign_key(ddl->store, key, ddl->error));
        table_refresh_keys(ddl, child);
        key = NULL;
    }
    ddl_require(ddl, store_drop_table(ddl->store, table, ddl->error));
}
