/* Dumps definitions as SQL text, one entry for each object. */
#include "engine/persist/save.h"

#include <stdlib.h>
#include <string.h>

typedef struct Dumper {
    const Attempt *attempt;
    const Catalog *catalog;
    const Object *object;
    const char *path; /* with a routine's argument types */
    DumpEntry entry;
} Dumper;

static const char *name_of(const Dumper *dumper, const char *name) {
    Sql sql = {dumper->attempt};
    sql_add_name(&sql, name);
    return sql.text;
}

static const char *string_of(const Dumper *dumper, const char *string) {
    Sql sql = {dumper->attempt};
    sql_add_string(&sql, string);
    return sql.text;
}

static const char *path_of(const Attempt *attempt, const Object *object) {
    Sql sql = {attempt};
    sql_add_path(&sql, object);
    if (object->kind != OBJECT_ROUTINE) return sql.text;
    sql_add(&sql, "(");
    for (int i = 0; i < object->routine.argument_count; i++) {
        if (i) sql_add(&sql, ", ");
        sql_add_type(&sql, object->routine.arguments[i].type);
    }
    sql_add(&sql, ")");
    return sql.text;
}

static void add_rule(Dumper *dumper, const char *make, const char *unmake, int64_t parent) {
    APPEND(dumper->attempt, dumper->entry.rules, (DumpRule){make, unmake, parent});
}

static void dump_index(Dumper *dumper, const Index *index) {
    const Object *object = dumper->object;
    const Attempt *attempt = dumper->attempt;
    const char *name = name_of(dumper, index->name), *columns = "";
    for (int k = 0; k < index->column_count; k++)
        columns = sql_text(attempt, "%s%s%s", columns, k ? ", " : "",
                           name_of(dumper, object->table.table->columns[index->columns[k]].name));
    bool is_primary = object->primary_key && strcmp(object->primary_key, index->name) == 0;
    if (is_primary)
        add_rule(dumper,
                 sql_text(attempt, "ALTER TABLE %s ADD CONSTRAINT %s PRIMARY KEY (%s)", dumper->path, name,
                          columns),
                 sql_text(attempt, "ALTER TABLE %s DROP CONSTRAINT IF EXISTS %s", dumper->path, name), 0);
    else
        add_rule(dumper,
                 sql_text(attempt, "CREATE %sINDEX IF NOT EXISTS %s ON %s (%s)",
                          index->is_unique ? "UNIQUE " : "", name, dumper->path, columns),
                 sql_text(attempt, "DROP INDEX IF EXISTS %s.%s", name_of(dumper, object->named.schema), name),
                 0);
}

/* Indexes and foreign keys are rules, so that adding one leaves the table's own text as it was. */
static void dump_table(Dumper *dumper, Sql *create) {
    Object part;
    memcpy(&part, dumper->object, offsetof(Object, references));
    memcpy(&part.source, &dumper->object->source, sizeof part - offsetof(Object, source));
    Table table = *part.table.table;
    for (int i = part.is_component; i < table.index_count; i++) dump_index(dumper, &table.indexes[i]);
    table.index_count = 0;
    part.table.table = &table;
    describe_object(create, &part);

    for (int i = 0; i < dumper->object->keys.count; i++) {
        Sql make = {dumper->attempt};
        const ForeignKey *key = part.keys.items = &dumper->object->keys.items[i];
        part.keys.count = 1;
        describe_foreign_keys(&make, dumper->catalog, &part);
        if (make.text)
            add_rule(dumper, make.text,
                     sql_text(dumper->attempt, "ALTER TABLE %s DROP CONSTRAINT IF EXISTS %s", dumper->path,
                              name_of(dumper, key->name)),
                     catalog_table(dumper->catalog, key->parent)->order);
    }
}

static void dump_role(Dumper *dumper, Sql *create) {
    const Role *role = &dumper->object->role;
    const char *path = dumper->path;
    const Attempt *attempt = dumper->attempt;
    dumper->entry.create.role = attempt_string(attempt, dumper->object->named.name);
    sql_add(create, "CREATE ROLE %s", path);
    add_rule(dumper,
             sql_text(attempt, "ALTER ROLE %s %sLOGIN %sSUPERUSER CONNECTION LIMIT %d PASSWORD %s", path,
                      role->can_log_in ? "" : "NO", role->is_superuser ? "" : "NO", role->connection_limit,
                      role->verifier ? string_of(dumper, role->verifier) : "NULL"),
             "", 0);
    for (int i = 0; i < role->groups.count; i++) {
        const char *group = name_of(dumper, role->groups.items[i]);
        add_rule(dumper, sql_text(attempt, "GRANT %s TO %s", group, path),
                 sql_text(attempt, "REVOKE %s FROM %s", group, path), 0);
    }
    for (int i = 0; i < role->settings.count; i++) {
        const char *name = name_of(dumper, role->settings.items[i].name);
        const char *value = string_of(dumper, role->settings.items[i].value);
        add_rule(dumper, sql_text(attempt, "ALTER ROLE %s SET %s = %s", path, name, value),
                 sql_text(attempt, "ALTER ROLE %s RESET %s", path, name), 0);
    }
}

static void add_grant(Dumper *dumper, const char *privilege, const char *role, bool is_granted) {
    ObjectKind kind = dumper->object->kind;
    const char *on = kind == OBJECT_ROUTINE ? "ROUTINE" : kind == OBJECT_SCHEMA ? "SCHEMA" : "TABLE";
    const char *grant =
        sql_text(dumper->attempt, "GRANT %s ON %s %s TO %s", privilege, on, dumper->path, role);
    const char *revoke =
        sql_text(dumper->attempt, "REVOKE %s ON %s %s FROM %s", privilege, on, dumper->path, role);
    add_rule(dumper, is_granted ? grant : revoke, is_granted ? revoke : grant, 0);
}

static void dump_grants(Dumper *dumper) {
    static const char *const privileges[] = {"SELECT",   "INSERT",  "UPDATE", "DELETE",
                                             "TRUNCATE", "EXECUTE", "USAGE",  "CREATE"};
    const Object *object = dumper->object;
    bool lacks_default = object->kind == OBJECT_ROUTINE; /* anyone may run a new routine */
    for (int i = 0; i < object->grants.count; i++) {
        Grant grant = object->grants.items[i];
        if (object->kind == OBJECT_ROUTINE && strcmp(grant.role, PUBLIC_NAME) == 0) {
            lacks_default = false;
            continue;
        }
        for (unsigned bits = grant.privileges; bits; bits &= bits - 1)
            add_grant(dumper, privileges[__builtin_ctz(bits)], name_of(dumper, grant.role), true);
    }
    if (lacks_default) add_grant(dumper, "EXECUTE", PUBLIC_NAME, false);
}

static void dump_labels(Dumper *dumper) {
    const CatalogEnum *version = &dumper->object->enumeration;
    for (int i = version->created_count; i < version->label_count; i++)
        APPEND(dumper->attempt, dumper->entry.additions,
               sql_text(dumper->attempt, "ALTER TYPE %s ADD VALUE IF NOT EXISTS %s", dumper->path,
                        string_of(dumper, text_bytes(version->first->type.labels[i]))));
}

static const char *const kinds[] = {"TABLE", "VIEW", "ROUTINE", "TYPE", "SYSTEM", "SCHEMA", "ROLE"};

static void dump_comment(Dumper *dumper, Comment comment) {
    const Attempt *attempt = dumper->attempt;
    const char *on =
        *comment.column
            ? sql_text(attempt, "COMMENT ON COLUMN %s.%s", dumper->path, name_of(dumper, comment.column))
            : sql_text(attempt, "COMMENT ON %s %s", kinds[dumper->object->kind], dumper->path);
    add_rule(dumper, sql_text(attempt, "%s IS %s", on, string_of(dumper, comment.text)),
             sql_text(attempt, "%s IS NULL", on), 0);
}

DumpEntry dump_entry_of(const Catalog *catalog, const Object *object, const Attempt *attempt) {
    Dumper dumper = {
        attempt,
        catalog,
        object,
        path_of(attempt, object),
        {object->order, object->kind, {object->origin, attempt_string(attempt, object->named.owner), ""}}};
    const char *search_path = object->named.search_path;
    Sql create = {attempt, .names_public = search_path};
    if (object_is_stored_table(object))
        dump_table(&dumper, &create);
    else if (object->kind == OBJECT_ROLE)
        dump_role(&dumper, &create);
    else if (object->kind == OBJECT_SCHEMA)
        sql_add(&create, "CREATE SCHEMA IF NOT EXISTS %s", dumper.path);
    else
        create.text = attempt_string(attempt, object->source.text ? object->source.text : "");
    if (object->kind == OBJECT_SYSTEM && !object->system.is_enabled)
        add_rule(&dumper, sql_text(attempt, "ALTER SYSTEM %s DISABLE", dumper.path),
                 sql_text(attempt, "ALTER SYSTEM %s ENABLE", dumper.path), 0);
    if (object->kind == OBJECT_ENUM) dump_labels(&dumper);
    dump_grants(&dumper);
    for (int i = 0; i < object->comments.count; i++) dump_comment(&dumper, object->comments.items[i]);
    dumper.entry.create.sql = search_path ? sql_text(attempt, "SET search_path = %s;\n%s",
                                                     string_of(&dumper, search_path), create.text)
                                          : create.text;
    dumper.entry.drop = sql_text(attempt, "DROP %s IF EXISTS %s%s", kinds[object->kind], dumper.path,
                                 object->kind == OBJECT_TABLE ? " CASCADE" : "");
    return dumper.entry;
}

Dump dump_of(const Catalog *catalog, const Attempt *attempt) {
    ObjectList objects = catalog_list(catalog, attempt);
    Dump dump = {NEW_ARRAY(attempt, DumpEntry, objects.count)};
    for (int i = 0; i < objects.count; i++)
        if (!objects.items[i]->is_temporary)
            dump.items[dump.count++] = dump_entry_of(catalog, objects.items[i], attempt);
    return dump;
}

static const Object *object_like(const Catalog *catalog, const Object *object) {
    const Object *found = catalog_find(catalog, object->kind, object->named.schema, object->named.name);
    while (found && found->order != object->order) found = object_next_overload(found);
    return found;
}

/* A table that is made again takes the foreign keys of its children with it, so those count as changed too.
 */
static bool differs(const Catalog *catalog, const Catalog *other, const Object *object) {
    if (!catalog_holds(other, object)) return true;
    for (int i = 0; object->kind == OBJECT_TABLE && i < object->keys.count; i++) {
        const Object *parent = catalog_table(catalog, object->keys.items[i].parent);
        if (!catalog_holds(other, parent)) return true;
    }
    return false;
}

static int by_order(const void *left, const void *right) {
    const DumpEntry *a = left, *b = right;
    return (a->order > b->order) - (a->order < b->order);
}

/* A user's table that has been altered is always made again, as its text may be the same and its types not.
 */
static Dump dump_beside(const Catalog *catalog, const Catalog *other, bool is_old, const Attempt *attempt) {
    Dump dump = {0};
    bool has_other_tables = false;
    for (CatalogCursor cursor = {0}; catalog_next(catalog, &cursor);)
        has_other_tables |= cursor.object->kind == OBJECT_TABLE && !catalog_holds(other, cursor.object);
    for (CatalogCursor cursor = {0}; catalog_next(catalog, &cursor);) {
        const Object *object = cursor.object, *twin = object_like(other, object);
        if (object->is_temporary) continue;
        if (twin == object && !(has_other_tables && differs(catalog, other, object))) continue;
        DumpEntry entry = dump_entry_of(catalog, object, attempt);
        if (is_old && twin && object->kind == OBJECT_TABLE && object->origin == ORIGIN_USER &&
            object->table.table != twin->table.table)
            entry.create.sql = "";
        APPEND(attempt, dump, entry);
    }
    if (dump.count) qsort(dump.items, (size_t)dump.count, sizeof *dump.items, by_order);
    return dump;
}

void dump_differences(const Catalog *old, const Catalog *new, Dump *before, Dump *after,
                      const Attempt *attempt) {
    bool are_same = old->generation == new->generation;
    *before = are_same ? (Dump){0} : dump_beside(old, new, true, attempt);
    *after = are_same ? (Dump){0} : dump_beside(new, old, false, attempt);
}
