/* As much of PostgreSQL's own catalog as psql's \dt, \dv, \dn and \df read. Anyone may query it, and sees the
 * objects on which their role has some right. */
#include "engine/system_views/private.h"

static bool is_visible(const VirtualRows *rows, const Object *object) {
    return rights_allow(rows->session->catalog, rows->session->role, object, AST_MAY_ALL);
}

static Value oid_of(const VirtualRows *rows, ObjectKind kind, const char *name) {
    return virtual_integer(catalog_find(rows->session->catalog, kind, NULL, name)->order);
}

#define OID(object) virtual_integer((object)->order)
#define SCHEMA_AND_OWNER(object)                                                                             \
    oid_of(rows, OBJECT_SCHEMA, (object)->named.schema), oid_of(rows, OBJECT_ROLE, (object)->named.owner)

static void fill_classes(VirtualRows *rows) {
    FOR_EACH_OBJECT(object) {
        if (object->kind > OBJECT_VIEW || !is_visible(rows, object)) continue;
        ADD_ROW(rows, OID(object), TEXT(object->named.name), SCHEMA_AND_OWNER(object),
                TEXT(object_is_stored_table(object) ? "r" : "v"), virtual_integer(0));
    }
}

static void fill_namespaces(VirtualRows *rows) {
    FOR_EACH_OBJECT(object) {
        if (object->kind != OBJECT_SCHEMA || !is_visible(rows, object)) continue;
        ADD_ROW(rows, OID(object), TEXT(object->named.name), oid_of(rows, OBJECT_ROLE, object->named.owner));
    }
}

static void fill_procedures(VirtualRows *rows) {
    FOR_EACH_OBJECT(object) {
        if (object->kind != OBJECT_ROUTINE || !is_visible(rows, object)) continue;
        ADD_ROW(rows, OID(object), TEXT(object->named.name), SCHEMA_AND_OWNER(object),
                TEXT(object->routine.kind == ROUTINE_PROCEDURE ? "p" : "f"), catalog_arguments(rows, object),
                catalog_result(rows, object));
    }
}

static void fill_roles(VirtualRows *rows) {
    Session *session = rows->session;
    bool sees_all = rights_is_superuser(session->catalog, session->role);
    FOR_EACH_OBJECT(object) {
        if (object->kind == OBJECT_ROLE &&
            (sees_all || object->role.is_superuser ||
             rights_is_member(session->catalog, session->role, object->named.name)))
            ADD_ROW(rows, OID(object), TEXT(object->named.name));
    }
}

/* clang-format off */
static const VirtualTable tables[] = {
    {"pg_class", fill_classes, {
        {"oid", TYPE_INTEGER}, {"relname", TYPE_TEXT}, {"relnamespace", TYPE_INTEGER}, {"relowner", TYPE_INTEGER},
        {"relkind", TYPE_TEXT}, {"relam", TYPE_INTEGER}}},
    {"pg_namespace", fill_namespaces, {{"oid", TYPE_INTEGER}, {"nspname", TYPE_TEXT}, {"nspowner", TYPE_INTEGER}}},
    {"pg_proc", fill_procedures, {
        {"oid", TYPE_INTEGER}, {"proname", TYPE_TEXT}, {"pronamespace", TYPE_INTEGER}, {"proowner", TYPE_INTEGER},
        {"prokind", TYPE_TEXT}, {"arguments", TYPE_TEXT}, {"result", TYPE_TEXT}}},
    {"pg_roles", fill_roles, {{"oid", TYPE_INTEGER}, {"rolname", TYPE_TEXT}}},
};

static const char script[] =
    "CREATE VIEW pg_catalog.pg_am AS SELECT 0 AS oid, 'columnar' AS amname;"
    "CREATE VIEW pg_catalog.pg_type AS SELECT oid, typname, 0 AS typbasetype FROM (VALUES"
    "  (16, 'bool'), (17, 'bytea'), (20, 'int8'), (21, 'int2'), (23, 'int4'), (25, 'text'), (700, 'float4'),"
    "  (701, 'float8')) AS types (oid, typname);"
    "CREATE FUNCTION pg_catalog.pg_get_userbyid(id INTEGER) RETURNS TEXT"
    "  RETURN (SELECT rolname FROM pg_catalog.pg_roles WHERE oid = id);"
    "CREATE FUNCTION pg_catalog.pg_table_is_visible(id INTEGER) RETURNS BOOLEAN"
    "  RETURN id IN (SELECT c.oid FROM pg_catalog.pg_class AS c"
    "    JOIN pg_catalog.pg_namespace AS n ON n.oid = c.relnamespace WHERE nspname IN ('public', 'pg_catalog'));"
    "CREATE FUNCTION pg_catalog.pg_function_is_visible(id INTEGER) RETURNS BOOLEAN"
    "  RETURN id IN (SELECT p.oid FROM pg_catalog.pg_proc AS p"
    "    JOIN pg_catalog.pg_namespace AS n ON n.oid = p.pronamespace WHERE nspname IN ('public', 'pg_catalog'));"
    "CREATE FUNCTION pg_catalog.pg_get_function_arguments(id INTEGER) RETURNS TEXT"
    "  RETURN (SELECT arguments FROM pg_catalog.pg_proc WHERE oid = id);"
    "CREATE FUNCTION pg_catalog.pg_get_function_result(id INTEGER) RETURNS TEXT"
    "  RETURN (SELECT result FROM pg_catalog.pg_proc WHERE oid = id);"
    "GRANT USAGE ON SCHEMA pg_catalog TO PUBLIC;"
    "GRANT SELECT ON ALL TABLES IN SCHEMA pg_catalog TO PUBLIC";
/* clang-format on */

bool pg_catalog_install(Session *session) {
    bool ok = UPCALL(session, run_sql)(session, "CREATE SCHEMA " PG_CATALOG_NAME);
    for (size_t i = 0; ok && i < sizeof tables / sizeof *tables; i++)
        ok = virtual_table_define(session, PG_CATALOG_NAME, &tables[i]);
    return ok && UPCALL(session, run_sql)(session, script);
}
