/* The catalog as tables. They are virtual: their rows are made afresh for each query that reads them. */
#pragma once

#include "engine/describe.h"
#include "engine/rows.h"
#include "engine/session.h"

#define CATALOG_SCHEMA "catalog"

/* The rows of a virtual table while they are made. Its arena jumps when it fails, and so does virtual_fail.
 */
struct VirtualRows {
    Session *session;
    Arena *arena;
    RowBuilder builder;
};

typedef struct VirtualTable {
    const char *name;
    void (*fill)(VirtualRows *);
    struct {
        const char *name;
        TypeKind kind;
    } columns[14];
} VirtualTable;

/* Defines one in a running statement. `table` and `schema` must outlive the database. */
bool virtual_table_define(Session *session, const char *schema, const VirtualTable *table);
void virtual_add(VirtualRows *rows, const Value *values);
/* NULL for a null pointer. */
Value virtual_text(VirtualRows *rows, const char *text);
/* Gives up, with the session's error. */
_Noreturn void virtual_fail(VirtualRows *rows);

bool catalog_tables_install(Session *session);
/* NULL with an error. */
const Rows *catalog_table_rows(Session *session, const Object *table, Arena *arena);
