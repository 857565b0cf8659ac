/* Objects as SQL text. */
#include "engine/catalog/catalog.h"
#include "grammar/parse.h"
#include "storage/base/modifier.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

__attribute__((format(printf, 2, 0))) static void add_formatted(Sql *sql, const char *format,
                                                                va_list arguments) {
    char usual[256];
    va_list again;
    va_copy(again, arguments);
    size_t length = (size_t)vsnprintf(usual, sizeof usual, format, again);
    va_end(again);
    if (sql->length + length >= sql->capacity) {
        sql->capacity = 2 * sql->length + length + 32;
        char *larger = attempt_allocated(sql->attempt, arena_alloc_raw(sql->attempt->arena, sql->capacity));
        sql->text = sql->length ? memcpy(larger, sql->text, sql->length) : larger;
    }
    if (length < sizeof usual)
        memcpy(sql->text + sql->length, usual, length + 1);
    else
        vsnprintf(sql->text + sql->length, length + 1, format, arguments);
    sql->length += length;
}

void sql_add(Sql *sql, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_formatted(sql, format, arguments);
    va_end(arguments);
}

const char *sql_text(const Attempt *attempt, const char *format, ...) {
    Sql sql = {attempt};
    va_list arguments;
    va_start(arguments, format);
    add_formatted(&sql, format, arguments);
    va_end(arguments);
    return sql.text;
}

static void add_quoted(Sql *sql, const char *text, char quote) {
    sql_add(sql, "%c", quote);
    for (const char *end; (end = strchr(text, quote)); text = end + 1)
        sql_add(sql, "%.*s%c%c", (int)(end - text), text, quote, quote);
    sql_add(sql, "%s%c", text, quote);
}

void sql_add_name(Sql *sql, const char *name) {
    if (parse_needs_quotes(name))
        add_quoted(sql, name, '"');
    else
        sql_add(sql, "%s", name);
}

void sql_add_string(Sql *sql, const char *string) { add_quoted(sql, string, '\''); }

void sql_add_path(Sql *sql, const Object *object) {
    if (*object->named.schema && (sql->names_public || strcmp(object->named.schema, PUBLIC_NAME) != 0)) {
        sql_add_name(sql, object->named.schema);
        sql_add(sql, ".");
    }
    sql_add_name(sql, object->named.name);
}

/* These two were free names in version 0.1.0, and alone they would now be read as SQL's own types. */
static void add_enum(Sql *sql, const Object *type) {
    bool names_public = sql->names_public;
    sql->names_public |= !strcmp(type->named.name, "oid") || !strcmp(type->named.name, "timestamptz");
    sql_add_path(sql, type);
    sql->names_public = names_public;
}

static void add_modified_type(Sql *sql, Type type, int modifier) {
    Type element = type_element(type);
    if (type.labels)
        add_enum(sql, object_of((const char *)type.labels - offsetof(CatalogEnum, type)));
    else if (modifier && element.kind == TYPE_TEXT)
        sql_add(sql, "varchar(%d)", modifier);
    else if (modifier)
        sql_add(sql, "numeric(%d,%d)", modifier_precision(modifier), modifier_scale(modifier));
    else
        sql_add(sql, "%s", type_name(element));
    if (type.kind == TYPE_ARRAY) sql_add(sql, "[]");
}

void sql_add_type(Sql *sql, Type type) { add_modified_type(sql, type, 0); }

void sql_add_fields(Sql *sql, const CatalogField *fields, int count) {
    for (int i = 0; i < count; i++) {
        if (i > 0) sql_add(sql, ", ");
        if (fields[i].name) {
            sql_add_name(sql, fields[i].name);
            sql_add(sql, " ");
        }
        sql_add_type(sql, fields[i].type);
        if (fields[i].default_value.expr) sql_add(sql, " DEFAULT %s", fields[i].default_value.source.text);
    }
}

static void add_columns(Sql *sql, const Table *table, const int *columns, int count) {
    for (int i = 0; i < count; i++) {
        sql_add(sql, i ? ", " : " (");
        sql_add_name(sql, table->columns[columns[i]].name);
    }
    sql_add(sql, ")");
}

static void add_column(Sql *sql, const Column *column, const CatalogColumn *rule) {
    sql_add_name(sql, column->name);
    sql_add(sql, " ");
    add_modified_type(sql, column->type, rule->modifier);
    if (column->not_null) sql_add(sql, " NOT NULL");
    if (rule->default_value.expr) sql_add(sql, " DEFAULT %s", rule->default_value.source.text);
    if (rule->generated.expr) sql_add(sql, " GENERATED ALWAYS AS (%s) STORED", rule->generated.source.text);
    if (rule->identity)
        sql_add(sql, " GENERATED %s AS IDENTITY",
                rule->identity == AST_IDENTITY_ALWAYS ? "ALWAYS" : "BY DEFAULT");
}

static void start_item(Sql *sql, int *count, const char *constraint) {
    sql_add(sql, "%s\n    %s", (*count)++ ? "," : "", constraint ? "CONSTRAINT " : "");
    if (constraint) sql_add_name(sql, constraint);
}

static void describe_table(Sql *sql, const Object *object) {
    const Table *table = object->table.table;
    int count = 0;
    sql_add(sql, "CREATE %s ", object->is_component ? "COMPONENT" : "TABLE");
    sql_add_path(sql, object);
    sql_add(sql, " (");
    for (int i = object->is_component; i < table->column_count; i++) {
        start_item(sql, &count, NULL);
        add_column(sql, &table->columns[i], &object->table.columns[i]);
    }
    for (int i = 0; i < object->table.check_count; i++) {
        start_item(sql, &count, object->table.checks[i].name);
        sql_add(sql, " CHECK (%s)", object->table.checks[i].condition.source.text);
    }
    for (int i = object->is_component; i < table->index_count; i++) {
        const Index *index = &table->indexes[i];
        if (!index->is_unique) continue;
        start_item(sql, &count, index->name);
        sql_add(sql, object->primary_key && strcmp(object->primary_key, index->name) == 0 ? " PRIMARY KEY"
                                                                                          : " UNIQUE");
        add_columns(sql, table, index->columns, index->column_count);
    }
    sql_add(sql, "\n);\n");
    for (int i = 0; i < table->index_count; i++) {
        if (table->indexes[i].is_unique) continue;
        sql_add(sql, "CREATE INDEX ");
        sql_add_name(sql, table->indexes[i].name);
        sql_add(sql, " ON ");
        sql_add_path(sql, object);
        add_columns(sql, table, table->indexes[i].columns, table->indexes[i].column_count);
        sql_add(sql, ";\n");
    }
}

void describe_foreign_keys(Sql *sql, const Catalog *catalog, const Object *table) {
    static const char *const actions[] = {"", " ON DELETE CASCADE", " ON DELETE SET NULL"};
    for (int i = 0; i < table->keys.count; i++) {
        const ForeignKey *key = &table->keys.items[i];
        const Object *parent = catalog_table(catalog, key->parent);
        if (table_is_entity_key(table, key, parent)) continue;
        sql_add(sql, "ALTER TABLE ");
        sql_add_path(sql, table);
        sql_add(sql, " ADD CONSTRAINT ");
        sql_add_name(sql, key->name);
        sql_add(sql, " FOREIGN KEY");
        add_columns(sql, table->table.table, key->columns, key->column_count);
        sql_add(sql, " REFERENCES ");
        sql_add_path(sql, parent);
        add_columns(sql, parent->table.table, key->parent_columns, key->column_count);
        sql_add(sql, "%s%s;\n", actions[key->on_delete], key->restricts_update ? " ON UPDATE RESTRICT" : "");
    }
}

void describe_object(Sql *sql, const Object *object) {
    if (object->source.text) {
        sql_add(sql, "%s;\n", object->source.text);
    } else if (object_is_stored_table(object)) {
        describe_table(sql, object);
    } else if (object->kind >= OBJECT_SCHEMA) {
        sql_add(sql, "CREATE %s ", object->kind == OBJECT_ROLE ? "ROLE" : "SCHEMA");
        sql_add_path(sql, object);
        if (object->kind == OBJECT_ROLE)
            sql_add(sql, "%s%s CONNECTION LIMIT %d", object->role.can_log_in ? " LOGIN" : "",
                    object->role.is_superuser ? " SUPERUSER" : "", object->role.connection_limit);
        sql_add(sql, ";\n");
    }
}
