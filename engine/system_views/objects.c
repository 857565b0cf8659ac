/* The tables of `catalog` that say what the session's role may see, and give things the ids that pg_catalog
 * needs. */
#include "engine/system_views/private.h"

#include <string.h>

/* An object's id leaves room for its array type, its indexes and its constraints. Lower ids are those of
 * PostgreSQL's own types and tables. */
enum { FIRST_ID = 16384, IDS_EACH = 512, OBJECT_IDS = 1 << 21, FIRST_CHECK = 256, FIRST_KEY = 384 };

static int64_t id_of(const Object *object) { return FIRST_ID + object->order % OBJECT_IDS * IDS_EACH; }
Value catalog_id(const Object *object) { return virtual_integer(id_of(object)); }

static const char letters[] = "rawdDXUC"; /* PostgreSQL's, for the bits of AstPrivilege */

static bool sees_role(const Session *session, const char *role) {
    return rights_is_superuser(session->catalog, session->role) ||
           rights_is_superuser(session->catalog, role) ||
           rights_is_member(session->catalog, session->role, role);
}

static bool is_foreign_temporary(const Session *session, const Object *object) {
    const char *schema = object->kind == OBJECT_SCHEMA ? object->named.name : object->named.schema;
    return object->is_temporary && !(session->temporary_schema && !strcmp(session->temporary_schema, schema));
}

/* The letters of the role's privileges, and `o` if it may act as the owner. */
static Value rights_of(VirtualRows *rows, const Object *object) {
    const Session *session = rows->session;
    char rights[sizeof letters + 1] = "";
    if (object->kind == OBJECT_ROLE) return TEXT(sees_role(session, object->named.name) ? "U" : "");
    if (is_foreign_temporary(session, object)) return TEXT("");
    for (size_t bit = 0; letters[bit]; bit++)
        if (rights_allow(session->catalog, session->role, object, 1 << bit))
            rights[strlen(rights)] = letters[bit];
    if (rights_require_owner(session->catalog, session->role, object, &(Error){0}))
        rights[strlen(rights)] = 'o';
    return TEXT(rights);
}

/* A line for each grant to a role that the session may see, as PostgreSQL writes an aclitem. */
static Value acl_of(VirtualRows *rows, const Object *object) {
    Sql acl = {&rows->attempt};
    for (int i = 0; i < object->grants.count; i++) {
        Grant grant = object->grants.items[i];
        if (!sees_role(rows->session, grant.role)) continue;
        sql_add(&acl, "%s", acl.length ? "\n" : "");
        if (strcmp(grant.role, PUBLIC_NAME) != 0) sql_add_name(&acl, grant.role);
        sql_add(&acl, "=");
        for (size_t bit = 0; letters[bit]; bit++)
            if (grant.privileges >> bit & 1) sql_add(&acl, "%c", letters[bit]);
        sql_add(&acl, "/");
        sql_add_name(&acl, object->named.owner);
    }
    return TEXT(acl.text);
}

/* Whether its bare name finds it, or for a schema whether names are looked for in it. */
static bool is_on_path(const Session *session, const Object *object) {
    SearchPath path = session_search_path(session);
    if (object->kind == OBJECT_SCHEMA) {
        for (const Object *schema; (schema = search_path_next(session->catalog, &path));)
            if (schema == object) return true;
        return object->is_temporary;
    }
    const Object *found = catalog_search(session->catalog, path, object->kind, NULL, object->named.name);
    return found && strcmp(found->named.schema, object->named.schema) == 0;
}

/* A view keeps only its whole statement as text. */
static Value body_of(VirtualRows *rows, const Object *object) {
    AstStatement *view;
    if (object->kind != OBJECT_VIEW)
        return TEXT(object->kind == OBJECT_ROUTINE ? object->declaration->body.text : NULL);
    attempt_require(&rows->attempt, parse_statement(rows->attempt.arena, object->source.text, &(int){0},
                                                    &view, rows->attempt.error));
    return TEXT(view->view.source.text);
}

static void fill_objects(VirtualRows *rows) {
    FOR_EACH_OBJECT(object) {
        Sql path = {&rows->attempt};
        sql_add_path(&path, object);
        bool is_virtual = object->kind == OBJECT_TABLE && object->fill;
        ADD_ROW(rows, catalog_id(object), TEXT(is_virtual ? "view" : object_kind_name(object)),
                TEXT(object->named.schema), TEXT(object->named.name), TEXT(path.text),
                TEXT(object->named.owner), rights_of(rows, object), acl_of(rows, object),
                virtual_integer(is_on_path(rows->session, object)), TEXT(object_comment(object, "")),
                body_of(rows, object));
    }
}

/* Some columns, by their positions from 1 and by their names. */
typedef struct ColumnList {
    Value positions, names;
} ColumnList;

static ColumnList list_columns(VirtualRows *rows, const Table *table, const int *columns, int count) {
    Sql positions = {&rows->attempt}, names = {&rows->attempt};
    for (int i = 0; i < count; i++) {
        sql_add(&positions, "%s%d", i ? " " : "", columns[i] + 1);
        sql_add(&names, "%s", i ? ", " : "");
        sql_add_name(&names, table->columns[columns[i]].name);
    }
    return (ColumnList){TEXT(positions.text), TEXT(names.text)};
}

/* The unique index of the parent that has just the key's columns. */
static int64_t referenced_index(const Object *parent, const ForeignKey *key) {
    const Table *table = parent->table.table;
    for (int i = 0; i < table->index_count; i++) {
        int shared = 0;
        for (int k = 0; k < table->indexes[i].column_count; k++)
            for (int j = 0; j < key->column_count; j++)
                shared += table->indexes[i].columns[k] == key->parent_columns[j];
        if (table->indexes[i].is_unique && shared == key->column_count &&
            shared == table->indexes[i].column_count)
            return id_of(parent) + 1 + i;
    }
    return 0;
}

static void add_constraints(VirtualRows *rows, const Object *object) {
    const Table *table = object->table.table;
    Value none = TEXT(NULL), zero = virtual_integer(0), blank = TEXT(" ");
    for (int i = 0; i < table->index_count && i + 1 < FIRST_CHECK; i++) {
        const Index *index = &table->indexes[i];
        bool is_primary = object->primary_key && strcmp(object->primary_key, index->name) == 0;
        ColumnList own = list_columns(rows, table, index->columns, index->column_count);
        Value id = virtual_integer(id_of(object) + 1 + i);
        ADD_ROW(rows, id, catalog_id(object), TEXT(index->name),
                TEXT(is_primary         ? "p"
                     : index->is_unique ? "u"
                                        : "i"),
                own.positions, own.names, id, zero, none, none, blank, blank, none);
    }
    for (int i = 0; i < object->table.check_count && FIRST_CHECK + i < FIRST_KEY; i++)
        ADD_ROW(rows, virtual_integer(id_of(object) + FIRST_CHECK + i), catalog_id(object),
                TEXT(object->table.checks[i].name), TEXT("c"), none, none, zero, zero, none, none, blank,
                blank, TEXT(object->table.checks[i].condition.source.text));
    for (int i = 0; i < object->keys.count && FIRST_KEY + i < IDS_EACH; i++) {
        static const char *const actions[] = {
            [DELETE_RESTRICT] = "a", [DELETE_CASCADE] = "c", [DELETE_SET_NULL] = "n"};
        const ForeignKey *key = &object->keys.items[i];
        const Object *parent = catalog_table(rows->session->catalog, key->parent);
        ColumnList own = list_columns(rows, table, key->columns, key->column_count),
                   other = list_columns(rows, parent->table.table, key->parent_columns, key->column_count);
        ADD_ROW(rows, virtual_integer(id_of(object) + FIRST_KEY + i), catalog_id(object), TEXT(key->name),
                TEXT("f"), own.positions, own.names, virtual_integer(referenced_index(parent, key)),
                catalog_id(parent), other.positions, other.names, TEXT(key->restricts_update ? "r" : "a"),
                TEXT(actions[key->on_delete]), none);
    }
}

static void fill_constraints(VirtualRows *rows) {
    FOR_EACH_OBJECT(object) {
        if (object_is_stored_table(object)) add_constraints(rows, object);
    }
}

static void fill_settings(VirtualRows *rows) {
    const char *name, *description;
    for (int i = 0; (name = settings_known_name(i, &description)); i++) {
        const Setting *setting = settings_find(rows->session, name);
        attempt_require(&rows->attempt, setting);
        ADD_ROW(rows, TEXT(name), TEXT(text_bytes(setting->value)), TEXT(description));
    }
}

/* clang-format off */
static const VirtualTable tables[] = {
    {"objects", fill_objects, {
        {"id", TYPE_INTEGER}, {"kind", TYPE_TEXT}, {"schema", TYPE_TEXT}, {"name", TYPE_TEXT}, {"path", TYPE_TEXT},
        {"owner", TYPE_TEXT}, {"rights", TYPE_TEXT}, {"acl", TYPE_TEXT}, {"is_on_path", TYPE_BOOLEAN},
        {"description", TYPE_TEXT}, {"body", TYPE_TEXT}}},
    {"constraints", fill_constraints, {
        {"id", TYPE_INTEGER}, {"table_id", TYPE_INTEGER}, {"name", TYPE_TEXT}, {"kind", TYPE_TEXT},
        {"columns", TYPE_TEXT}, {"names", TYPE_TEXT}, {"index_id", TYPE_INTEGER}, {"parent_id", TYPE_INTEGER},
        {"parent_columns", TYPE_TEXT}, {"parent_names", TYPE_TEXT}, {"on_update", TYPE_TEXT},
        {"on_delete", TYPE_TEXT}, {"condition", TYPE_TEXT}}},
    {"settings", fill_settings, {{"name", TYPE_TEXT}, {"value", TYPE_TEXT}, {"description", TYPE_TEXT}}},
};
/* clang-format on */

bool object_tables_install(Session *session) {
    bool ok = true;
    for (size_t i = 0; ok && i < sizeof tables / sizeof *tables; i++)
        ok = virtual_table_define(session, CATALOG_SCHEMA, &tables[i]);
    return ok;
}
