/* DROP, and the search for what depends on an object. Dependencies are not kept, since most definitions are
 * never bound: they are found by binding those whose text has the object's name. */
#include "engine/ddl/private.h"

#include <string.h>

static const char *const kind_names[] = {"table",    "component", "view",    "index",  "type", "schema",
                                         "function", "procedure", "routine", "system", "role"};

static const Object *find_routine(Ddl *ddl, const Object *first, const AstObject *name) {
    if (!name->has_signature && first && object_next_overload(first)) {
        error_set(ddl->error, STATE_AMBIGUOUS_FUNCTION, "name \"%s\" is not unique", name->path.name);
        error_hint(ddl->error, "List the types of its arguments.");
        ddl_stop(ddl, name->path.position);
    }
    if (!name->has_signature) return first;
    CatalogField *arguments = NEW_ARRAY(&ddl->attempt, CatalogField, name->arguments.count);
    for (int i = 0; i < name->arguments.count; i++)
        arguments[i].type = ddl_type(ddl, &name->arguments.items[i].type);
    return routine_overload(first, arguments, name->arguments.count);
}

const Object *ddl_find(Ddl *ddl, AstObjectKind kind, const AstObject *name) {
    static const ObjectKind kinds[] = {OBJECT_TABLE,   OBJECT_TABLE,  OBJECT_VIEW,    OBJECT_TABLE,
                                       OBJECT_ENUM,    OBJECT_SCHEMA, OBJECT_ROUTINE, OBJECT_ROUTINE,
                                       OBJECT_ROUTINE, OBJECT_SYSTEM, OBJECT_ROLE};
    const Object *object =
        catalog_search(ddl->catalog, ddl_path(ddl), kinds[kind], name->path.schema, name->path.name);
    if (kinds[kind] == OBJECT_ROUTINE) object = find_routine(ddl, object, name);
    SqlState state = kinds[kind] <= OBJECT_VIEW      ? STATE_UNDEFINED_TABLE
                     : kinds[kind] == OBJECT_ROUTINE ? STATE_UNDEFINED_FUNCTION
                     : kinds[kind] == OBJECT_SCHEMA  ? STATE_INVALID_SCHEMA_NAME
                                                     : STATE_UNDEFINED_OBJECT;
    if (!object) error_set(ddl->error, state, "%s \"%s\" does not exist", kind_names[kind], name->path.name);
    if (!object && kind == AST_OBJECT_SYSTEM)
        error_hint(ddl->error, "SELECT name FROM catalog.systems lists them.");
    return object;
}

bool definition_has_name(const Object *object, const char *name) {
    if (!object_is_stored_table(object)) return text_has_name(object->source.text, name);
    const CatalogTable *table = &object->table;
    for (int i = 0; i < table->check_count; i++)
        if (text_has_name(table->checks[i].condition.source.text, name)) return true;
    for (int i = 0; i < table->table->column_count; i++)
        if (text_has_name(table->columns[i].default_value.source.text, name) ||
            text_has_name(table->columns[i].generated.source.text, name))
            return true;
    return false;
}

static bool has_type(const Object *object, const EnumType *type) {
    if (object->kind == OBJECT_TABLE)
        for (int i = 0; i < object->table.table->column_count; i++)
            if (object->table.table->columns[i].type.labels == type) return true;
    if (object->kind != OBJECT_ROUTINE) return false;
    for (int i = 0; i < object->routine.argument_count; i++)
        if (object->routine.arguments[i].type.labels == type) return true;
    for (int i = 0; i < object->routine.result_count; i++)
        if (object->routine.results[i].type.labels == type) return true;
    return false;
}

/* A definition that no longer binds depends on nothing. */
static bool depends_on(Ddl *ddl, const Object *object, const Object *used) {
    if (used->is_temporary && !object->is_temporary) return false;
    if (used->kind == OBJECT_SCHEMA) return strcmp(object->named.schema, used->named.name) == 0;
    if (used->kind == OBJECT_ROLE) return strcmp(object->named.owner, used->named.name) == 0;
    if (used->kind == OBJECT_ENUM && has_type(object, &used->enumeration.first->type)) return true;
    if (used->kind == OBJECT_SYSTEM || !definition_has_name(object, used->named.name)) return false;
    bool is_used;
    if (!definition_check(ddl->session, object, used, &is_used) && ddl->error->state == STATE_OUT_OF_MEMORY)
        ddl_stop(ddl, -1);
    return is_used;
}

ObjectList ddl_dependents(Ddl *ddl, const Object *object) {
    if (ddl->session->is_restoring) return (ObjectList){0};
    ObjectList all = catalog_list(ddl->catalog, &ddl->attempt), dependents = {0};
    for (int i = 0; i < all.count; i++)
        if (all.items[i] != object && depends_on(ddl, all.items[i], object))
            APPEND(&ddl->attempt, dependents, all.items[i]);
    return dependents;
}

void ddl_check_dependents(Ddl *ddl, ObjectList dependents) {
    for (int i = 0; i < dependents.count; i++) {
        const Object *dependent = catalog_current(ddl->catalog, dependents.items[i]);
        if (!dependent) dependent = dependents.items[i];
        bool is_used;
        if (definition_check(ddl->session, dependent, NULL, &is_used)) continue;
        if (ddl->error->state == STATE_OUT_OF_MEMORY) ddl_stop(ddl, -1);
        DDL_FAIL(ddl, -1, STATE_DEPENDENT_OBJECTS_STILL_EXIST, "the change would break %s \"%s\": %s",
                 object_kind_name(dependent), dependent->named.name, ddl->error->message);
    }
}

bool ddl_is_dropping(Ddl *ddl, const Object *object) {
    const AstDrop *drop = &ddl->statement->drop;
    for (int i = 0; i < drop->objects.count; i++)
        if (ddl_find(ddl, drop->kind, &drop->objects.items[i]) == object) return true;
    return false;
}

/* CASCADE never takes a table for the sake of a type or a function, since its rows would be lost. */
static void drop_dependents(Ddl *ddl, const Object *object, int depth);

static void drop_with_dependents(Ddl *ddl, const Object *object, int depth) {
    ddl_require_control(ddl, object);
    if (depth > MAX_CALL_DEPTH * 10)
        DDL_FAIL(ddl, -1, STATE_STATEMENT_TOO_COMPLEX, "dependencies are nested too deeply");
    drop_dependents(ddl, object, depth);
    object = catalog_current(ddl->catalog, object);
    if (!object) return;
    if (object->kind == OBJECT_TABLE) ddl_drop_table(ddl, object);
    if (object->kind == OBJECT_ROLE) ddl_forget_role(ddl, object);
    ddl_replace(ddl, catalog_current(ddl->catalog, object), NULL);
}

static void drop_dependents(Ddl *ddl, const Object *object, int depth) {
    ObjectList dependents = ddl_dependents(ddl, object);
    for (int i = dependents.count - 1; i >= 0; i--) {
        const Object *dependent = catalog_current(ddl->catalog, dependents.items[i]);
        if (!dependent) continue;
        bool may_cascade =
            object->kind == OBJECT_SCHEMA || (dependent->kind != OBJECT_TABLE && object->kind != OBJECT_ROLE);
        if (!(may_cascade && ddl->statement->cascade) && !ddl_is_dropping(ddl, dependent)) {
            error_set(ddl->error, STATE_DEPENDENT_OBJECTS_STILL_EXIST,
                      "cannot drop %s \"%s\" because %s \"%s\" depends on it", object_kind_name(object),
                      object->named.name, object_kind_name(dependent), dependent->named.name);
            if (may_cascade)
                error_hint(ddl->error, "Use DROP ... CASCADE to drop the dependent objects too.");
            ddl_stop(ddl, -1);
        }
        drop_with_dependents(ddl, dependent, depth + 1);
    }
}

static bool is_of_kind(const Object *object, AstObjectKind kind) {
    switch (kind) {
    case AST_OBJECT_TABLE: return object->kind == OBJECT_TABLE;
    case AST_OBJECT_ROUTINE: return true;
    default: return strcmp(object_kind_name(object), kind_names[kind]) == 0;
    }
}

void ddl_drop(Ddl *ddl) {
    const AstDrop *drop = &ddl->statement->drop;
    ObjectList objects = {0};
    for (int i = 0; i < drop->objects.count; i++) {
        AstPath path = drop->objects.items[i].path;
        if (drop->kind == AST_OBJECT_INDEX) {
            ddl_drop_index(ddl, path);
            continue;
        }
        const Object *object = ddl_find(ddl, drop->kind, &drop->objects.items[i]);
        if (!object)
            ddl_skip_or_stop(ddl, ddl->statement->if_exists, path.position);
        else if (!is_of_kind(object, drop->kind))
            DDL_FAIL(ddl, path.position, STATE_WRONG_OBJECT_TYPE, "\"%s\" is a %s, not a %s", path.name,
                     object_kind_name(object), kind_names[drop->kind]);
        else
            APPEND(&ddl->attempt, objects, object);
    }
    for (int i = 0; i < objects.count; i++)
        if (catalog_current(ddl->catalog, objects.items[i]))
            drop_with_dependents(ddl, catalog_current(ddl->catalog, objects.items[i]), 0);
}
