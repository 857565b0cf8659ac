/* Definitions as SQL text, and the statements that turn one set of them into another. */
#include "engine/describe.h"
#include "engine/save.h"

#include <stdlib.h>
#include <string.h>

typedef struct Outliner {
    Arena *arena;
    const Catalog *directory;
    const Object *object;
    const char *path; /* with a routine's argument types */
    OutlineEntry entry;
} Outliner;

static const char *name_of(const Outliner *outliner, const char *name) {
    Sql sql = {outliner->arena};
    sql_add_name(&sql, name);
    return sql.text;
}

static const char *string_of(const Outliner *outliner, const char *string) {
    Sql sql = {outliner->arena};
    sql_add_string(&sql, string);
    return sql.text;
}

static const char *path_of(Arena *arena, const Object *object) {
    Sql sql = {arena};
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

static void add_rule(Outliner *outliner, const char *make, const char *unmake, int64_t parent) {
    LIST_ADD(outliner->arena, outliner->entry.rules, (OutlineRule){make, unmake, parent});
}

static void outline_index(Outliner *outliner, const Index *index) {
    const Object *object = outliner->object;
    Arena *arena = outliner->arena;
    const char *name = name_of(outliner, index->name), *columns = "";
    for (int k = 0; k < index->column_count; k++)
        columns = sql_text(arena, "%s%s%s", columns, k ? ", " : "",
                           name_of(outliner, object->table.table->columns[index->columns[k]].name));
    bool is_primary = object->primary_key && strcmp(object->primary_key, index->name) == 0;
    if (is_primary)
        add_rule(outliner,
                 sql_text(arena, "ALTER TABLE %s ADD CONSTRAINT %s PRIMARY KEY (%s)", outliner->path, name,
                          columns),
                 sql_text(arena, "ALTER TABLE %s DROP CONSTRAINT IF EXISTS %s", outliner->path, name), 0);
    else
        add_rule(outliner,
                 sql_text(arena, "CREATE %sINDEX IF NOT EXISTS %s ON %s (%s)",
                          index->is_unique ? "UNIQUE " : "", name, outliner->path, columns),
                 sql_text(arena, "DROP INDEX IF EXISTS %s.%s", name_of(outliner, object->named.schema), name),
                 0);
}

/* Indexes and foreign keys are rules, so that adding one leaves the table's own text as it was. */
static void outline_table(Outliner *outliner, Sql *create) {
    Object part;
    memcpy(&part, outliner->object, offsetof(Object, references));
    memcpy(&part.source, &outliner->object->source, sizeof part - offsetof(Object, source));
    Table table = *part.table.table;
    for (int i = part.is_component; i < table.index_count; i++) outline_index(outliner, &table.indexes[i]);
    table.index_count = 0;
    part.table.table = &table;
    describe_object(create, &part);

    for (int i = 0; i < outliner->object->keys.count; i++) {
        Sql make = {outliner->arena};
        const ForeignKey *key = part.keys.items = &outliner->object->keys.items[i];
        part.keys.count = 1;
        describe_foreign_keys(&make, outliner->directory, &part);
        if (make.text)
            add_rule(outliner, make.text,
                     sql_text(outliner->arena, "ALTER TABLE %s DROP CONSTRAINT IF EXISTS %s", outliner->path,
                              name_of(outliner, key->name)),
                     directory_table(outliner->directory, key->parent)->order);
    }
}

static void outline_role(Outliner *outliner, Sql *create) {
    const Role *role = &outliner->object->role;
    const char *path = outliner->path;
    Arena *arena = outliner->arena;
    outliner->entry.create.role = arena_string(arena, outliner->object->named.name);
    sql_add(create, "CREATE ROLE %s", path);
    add_rule(outliner,
             sql_text(arena, "ALTER ROLE %s %sLOGIN %sSUPERUSER CONNECTION LIMIT %d PASSWORD %s", path,
                      role->can_log_in ? "" : "NO", role->is_superuser ? "" : "NO", role->connection_limit,
                      role->verifier ? string_of(outliner, role->verifier) : "NULL"),
             "", 0);
    for (int i = 0; i < role->groups.count; i++) {
        const char *group = name_of(outliner, role->groups.items[i]);
        add_rule(outliner, sql_text(arena, "GRANT %s TO %s", group, path),
                 sql_text(arena, "REVOKE %s FROM %s", group, path), 0);
    }
    for (int i = 0; i < role->settings.count; i++) {
        const char *name = name_of(outliner, role->settings.items[i].name);
        const char *value = string_of(outliner, role->settings.items[i].value);
        add_rule(outliner, sql_text(arena, "ALTER ROLE %s SET %s = %s", path, name, value),
                 sql_text(arena, "ALTER ROLE %s RESET %s", path, name), 0);
    }
}

static void add_grant(Outliner *outliner, const char *privilege, const char *role, bool is_granted) {
    ObjectKind kind = outliner->object->kind;
    const char *on = kind == OBJECT_ROUTINE ? "ROUTINE" : kind == OBJECT_SCHEMA ? "SCHEMA" : "TABLE";
    const char *grant =
        sql_text(outliner->arena, "GRANT %s ON %s %s TO %s", privilege, on, outliner->path, role);
    const char *revoke =
        sql_text(outliner->arena, "REVOKE %s ON %s %s FROM %s", privilege, on, outliner->path, role);
    add_rule(outliner, is_granted ? grant : revoke, is_granted ? revoke : grant, 0);
}

static void outline_grants(Outliner *outliner) {
    static const char *const privileges[] = {"SELECT",   "INSERT",  "UPDATE", "DELETE",
                                             "TRUNCATE", "EXECUTE", "USAGE",  "CREATE"};
    const Object *object = outliner->object;
    bool lacks_default = object->kind == OBJECT_ROUTINE; /* anyone may run a new routine */
    for (int i = 0; i < object->grants.count; i++) {
        Grant grant = object->grants.items[i];
        if (object->kind == OBJECT_ROUTINE && strcmp(grant.role, PUBLIC_NAME) == 0) {
            lacks_default = false;
            continue;
        }
        for (unsigned bits = grant.privileges; bits; bits &= bits - 1)
            add_grant(outliner, privileges[__builtin_ctz(bits)], name_of(outliner, grant.role), true);
    }
    if (lacks_default) add_grant(outliner, "EXECUTE", PUBLIC_NAME, false);
}

static OutlineEntry entry_of(const Catalog *directory, const Object *object, Arena *arena) {
    static const char *const kinds[] = {"TABLE", "VIEW", "ROUTINE", "TYPE", "SYSTEM", "SCHEMA", "ROLE"};
    Outliner outliner = {
        arena,
        directory,
        object,
        path_of(arena, object),
        {object->order, object->kind, {object->origin, arena_string(arena, object->named.owner), ""}}};
    Sql create = {arena};
    if (object_is_stored_table(object))
        outline_table(&outliner, &create);
    else if (object->kind == OBJECT_ROLE)
        outline_role(&outliner, &create);
    else if (object->kind == OBJECT_SCHEMA)
        sql_add(&create, "CREATE SCHEMA IF NOT EXISTS %s", outliner.path);
    else
        create.text = arena_string(arena, object->source.text ? object->source.text : "");
    if (object->kind == OBJECT_SYSTEM && !object->system.is_enabled)
        add_rule(&outliner, sql_text(arena, "ALTER SYSTEM %s DISABLE", outliner.path),
                 sql_text(arena, "ALTER SYSTEM %s ENABLE", outliner.path), 0);
    outline_grants(&outliner);
    outliner.entry.create.sql = create.text;
    outliner.entry.drop = sql_text(arena, "DROP %s IF EXISTS %s%s", kinds[object->kind], outliner.path,
                                   object->kind == OBJECT_TABLE ? " CASCADE" : "");
    return outliner.entry;
}

Outline outline_of(const Catalog *directory, Arena *arena) {
    ObjectList objects = directory_list(directory, arena);
    Outline outline = {ARENA_ARRAY(arena, OutlineEntry, objects.count), objects.count};
    for (int i = 0; i < objects.count; i++) outline.items[i] = entry_of(directory, objects.items[i], arena);
    return outline;
}

static const Object *object_like(const Catalog *directory, const Object *object) {
    const Object *found = directory_find(directory, object->kind, object->named.schema, object->named.name);
    while (found && found->order != object->order) found = object_next_overload(found);
    return found;
}

/* A table that is made again takes the foreign keys of its children with it, so those count as changed too.
 */
static bool differs(const Catalog *directory, const Catalog *other, const Object *object) {
    if (!directory_holds(other, object)) return true;
    for (int i = 0; object->kind == OBJECT_TABLE && i < object->keys.count; i++) {
        const Object *parent = directory_table(directory, object->keys.items[i].parent);
        if (!directory_holds(other, parent)) return true;
    }
    return false;
}

static int by_order(const void *left, const void *right) {
    const OutlineEntry *a = left, *b = right;
    return (a->order > b->order) - (a->order < b->order);
}

/* A user's table that has been altered is always made again, as its text may be the same and its types not.
 */
static Outline outline_beside(const Catalog *directory, const Catalog *other, bool is_old, Arena *arena) {
    Outline outline = {0};
    bool has_other_tables = false;
    for (CatalogCursor cursor = {0}; directory_next(directory, &cursor);)
        has_other_tables |= cursor.object->kind == OBJECT_TABLE && !directory_holds(other, cursor.object);
    for (CatalogCursor cursor = {0}; directory_next(directory, &cursor);) {
        const Object *object = cursor.object, *twin = object_like(other, object);
        if (twin == object && !(has_other_tables && differs(directory, other, object))) continue;
        OutlineEntry entry = entry_of(directory, object, arena);
        if (is_old && twin && object->kind == OBJECT_TABLE && object->origin == ORIGIN_USER &&
            object->table.table != twin->table.table)
            entry.create.sql = "";
        LIST_ADD(arena, outline, entry);
    }
    if (outline.count) qsort(outline.items, (size_t)outline.count, sizeof *outline.items, by_order);
    return outline;
}

void outline_differences(const Catalog *old, const Catalog *new, Outline *before, Outline *after,
                         Arena *arena) {
    bool are_same = old->generation == new->generation;
    *before = are_same ? (Outline){0} : outline_beside(old, new, true, arena);
    *after = are_same ? (Outline){0} : outline_beside(new, old, false, arena);
}

/* Comparing */

static const OutlineEntry *find_entry(Outline outline, int64_t order) {
    for (int low = 0, high = outline.count; low < high;) {
        int middle = (low + high) / 2;
        if (outline.items[middle].order == order) return &outline.items[middle];
        if (outline.items[middle].order < order)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

static bool is_same_text(const OutlineEntry *a, const OutlineEntry *b) {
    return strcmp(a->create.sql, b->create.sql) == 0;
}

/* Views, routines and systems can be replaced where they stand. */
bool outlines_share(Outline old, Outline new, int64_t order) {
    const OutlineEntry *before = find_entry(old, order), *after = find_entry(new, order);
    if (!before && !after) return true; /* it was left out of both, as it has not changed */
    return before && after && (before->kind != OBJECT_TABLE || is_same_text(before, after));
}

/* Whether `other` has the rule, and does not lose it with a table that is made again. */
static bool keeps_rule(Outline old, Outline new, const OutlineEntry *other, const OutlineRule *rule) {
    if (rule->parent && !outlines_share(old, new, rule->parent)) return false;
    for (int i = 0; i < other->rules.count; i++)
        if (strcmp(other->rules.items[i].make, rule->make) == 0) return true;
    return false;
}

static void add_statement(SavedStatements *statements, const OutlineEntry *entry, const char *sql,
                          Arena *arena) {
    SavedStatement statement = entry->create;
    statement.sql = sql;
    if (*sql) LIST_ADD(arena, *statements, statement);
}

static void unmake_rules(Outline old, Outline new, bool are_keys, Save *save, Arena *arena) {
    for (const OutlineEntry *entry = old.items; entry < old.items + old.count; entry++) {
        if (!entry->rules.count || !outlines_share(old, new, entry->order)) continue;
        for (const OutlineRule *rule = entry->rules.items; rule < entry->rules.items + entry->rules.count;
             rule++)
            if (!rule->parent != are_keys && !keeps_rule(old, new, find_entry(new, entry->order), rule))
                add_statement(&save->definitions, entry, rule->unmake, arena);
    }
}

static void make_rules(Outline old, Outline new, bool are_keys, Save *save, Arena *arena) {
    for (const OutlineEntry *entry = new.items; entry < new.items + new.count; entry++) {
        if (!entry->rules.count) continue;
        const OutlineEntry *before = find_entry(old, entry->order);
        bool is_fresh = !before || !is_same_text(before, entry);
        for (const OutlineRule *rule = entry->rules.items; rule < entry->rules.items + entry->rules.count;
             rule++)
            if (!rule->parent != are_keys && (is_fresh || !keeps_rule(old, new, before, rule)))
                add_statement(&save->rules, entry, rule->make, arena);
    }
}

void outlines_compare(Outline old, Outline new, Save *save, Arena *arena) {
    /* A statement may need the objects of the kinds before its own. */
    static const ObjectKind kinds[] = {OBJECT_ROLE,    OBJECT_SCHEMA, OBJECT_ENUM,  OBJECT_TABLE,
                                       OBJECT_ROUTINE, OBJECT_VIEW,   OBJECT_SYSTEM};
    enum { KIND_COUNT = sizeof kinds / sizeof *kinds };
    unmake_rules(old, new, true, save, arena);
    unmake_rules(old, new, false, save, arena);
    for (int k = KIND_COUNT; k-- > 0;)
        for (const OutlineEntry *entry = old.items; entry < old.items + old.count; entry++)
            if (entry->kind == kinds[k] && !outlines_share(old, new, entry->order))
                add_statement(&save->definitions, entry, entry->drop, arena);
    for (int k = 0; k < KIND_COUNT; k++) {
        for (const OutlineEntry *entry = new.items; entry < new.items + new.count; entry++) {
            if (entry->kind != kinds[k]) continue;
            const OutlineEntry *before = find_entry(old, entry->order);
            if (!before || !is_same_text(before, entry))
                add_statement(&save->definitions, entry, entry->create.sql, arena);
        }
    }
    make_rules(old, new, false, save, arena);
    make_rules(old, new, true, save, arena);
}
