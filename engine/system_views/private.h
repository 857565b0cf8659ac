/* Virtual tables, whose rows are made afresh for each query that reads them, within an attempt. */
#pragma once

#include "engine/ddl/ddl.h"
#include "engine/system_views/system_views.h"

/* The rows of a virtual table while they are made. */
struct VirtualRows {
    Attempt attempt;
    Session *session;
    const Object *table;
    RowBuilder builder;
};

typedef struct VirtualTable {
    const char *name;
    void (*fill)(VirtualRows *);
    struct {
        const char *name;
        TypeKind kind;
    } columns[15];
} VirtualTable;

/* Defines one in a running statement. `table` and `schema` must outlive the database. */
bool virtual_table_define(Session *session, const char *schema, const VirtualTable *table);
void virtual_add(VirtualRows *rows, const Value *values);
/* NULL for a null pointer. */
Value virtual_text(VirtualRows *rows, const char *text);

static inline Value virtual_integer(int64_t number) { return (Value){.integer = number}; }

/* For a `fill` whose argument is named `rows`. */
#define ADD_ROW(rows, ...) virtual_add(rows, (const Value[]){__VA_ARGS__})
#define TEXT(string) virtual_text(rows, string)
#define FOR_EACH_OBJECT(object)                                                                              \
    ObjectList all_ = catalog_list(rows->session->catalog, &rows->attempt);                                  \
    for (const Object **at_ = all_.items, *object; at_ < all_.items + all_.count && (object = *at_); at_++)

/* What stands for an OID. */
Value catalog_id(const Object *object);
bool object_tables_install(Session *session);
