/* Temporary tables and views. They are ordinary objects in a schema that belongs to one session, which no
 * save holds. */
#include "engine/ddl/private.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

const char *ddl_temporary_schema(Ddl *ddl) {
    Session *session = ddl->session;
    Definitions *definitions = &session->database->definitions;
    AstStatementKind kind = ddl->statement->kind;
    if (kind != AST_CREATE_TABLE && kind != AST_CREATE_TABLE_AS && kind != AST_CREATE_VIEW)
        DDL_FAIL(ddl, -1, STATE_FEATURE_NOT_SUPPORTED, "only tables and views can be temporary");
    if (session->runs_mod || session->is_restoring)
        DDL_FAIL(ddl, -1, STATE_FEATURE_NOT_SUPPORTED, "a mod or a save cannot make temporary objects");
    if (!session->temporary_schema) {
        char name[NAME_SIZE];
        snprintf(name, sizeof name, TEMPORARY_NAME "_%" PRId64, ++definitions->last_order);
        session->temporary_schema = session_intern(session, name);
        ddl_require(ddl, session->temporary_schema != NULL);
    }
    const Object *known = catalog_find(ddl->catalog, OBJECT_SCHEMA, NULL, session->temporary_schema);
    if (known && !known->is_temporary)
        DDL_FAIL(ddl, -1, STATE_DUPLICATE_SCHEMA, "schema \"%s\" already exists", known->named.name);
    if (known) return known->named.name;
    Object *schema = ddl_new_object(ddl, OBJECT_SCHEMA, NULL);
    schema->named.schema = "";
    schema->named.name = attempt_string(IN_OBJECT(ddl, schema), session->temporary_schema);
    schema->named.owner = attempt_string(IN_OBJECT(ddl, schema), session->user);
    schema->is_temporary = true;
    APPEND(IN_OBJECT(ddl, schema), schema->grants, (Grant){PUBLIC_NAME, AST_MAY_USE});
    ddl_replace(ddl, NULL, schema);
    return schema->named.name;
}

static bool drop_schema(Session *session, const Object *schema) {
    char name[NAME_SIZE]; /* the object's own goes with it */
    snprintf(name, sizeof name, "%s", schema->named.name);
    AstObject named = {{NULL, name, -1}};
    AstStatement drop = {AST_DROP, .cascade = true, .drop = {AST_OBJECT_SCHEMA, {&named, 1}}};
    return ddl_run(session, &(CommandSpec){FORM_STATEMENT, {OWNER_NAME}, .statement = &drop}, NULL,
                   &(int64_t){0});
}

bool ddl_discard_temporaries(Session *session) {
    const char *name = session->temporary_schema;
    const Object *schema = name ? catalog_find(session->catalog, OBJECT_SCHEMA, NULL, name) : NULL;
    return !schema || !schema->is_temporary || drop_schema(session, schema);
}

bool ddl_sweep_temporaries(Session *session) {
    if (!session_write(session)) return false;
    for (CatalogCursor cursor = {0}; catalog_next(session->catalog, &cursor);) {
        const Object *schema = cursor.object;
        if (schema->kind != OBJECT_SCHEMA || !schema->is_temporary ||
            sessions_have_schema(session->database, schema->named.name))
            continue;
        if (!drop_schema(session, schema)) return false;
        cursor = (CatalogCursor){0};
    }
    return true;
}
