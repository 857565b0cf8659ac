/* Objects as SQL text. Everything is built in an arena that has an escape. */
#pragma once

#include "engine/directory.h"

typedef struct Sql {
    Arena *arena;
    char *text; /* NULL until something is added */
    size_t length, capacity;
} Sql;

void sql_add(Sql *sql, const char *format, ...) __attribute__((format(printf, 2, 3)));
const char *sql_text(Arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* In double quotes if it needs them. */
void sql_add_name(Sql *sql, const char *name);
void sql_add_string(Sql *sql, const char *string);
/* With its schema, unless that is the default one. */
void sql_add_path(Sql *sql, const Object *object);
void sql_add_type(Sql *sql, Type type);
/* "a integer, b text" */
void sql_add_fields(Sql *sql, const CatalogField *fields, int count);

/* Each of these adds whole statements, with a semicolon and a newline after each. */

/* What creates the object. For a table that is its columns, checks and indexes, and a role has no password.
 */
void describe_object(Sql *sql, const Object *object);
void describe_foreign_keys(Sql *sql, const Catalog *directory, const Object *table);
