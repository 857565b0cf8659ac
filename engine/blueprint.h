/* A table's definition while it is being made or changed. Failures jump, as ddl.h describes. */
#pragma once

#include "engine/ddl.h"

#define REMOVE_AT(list, number)                                                                              \
    memmove((list).items + (number), (list).items + (number) + 1,                                            \
            sizeof *(list).items * (size_t)(--(list).count - (number)))

typedef struct TableDefinition {
    Ddl *ddl;
    const Object *old; /* NULL for a new table */
    Object *object;
    Arena *arena; /* the object's */
    LIST(Column) columns;
    LIST(CatalogColumn) rules;
    LIST(int) sources; /* each column's number in the old table, or -1 */
    LIST(Index) indexes;
    LIST(CatalogCheck) checks;
} TableDefinition;

Table blueprint_table(const TableDefinition *blueprint);
TableDefinition blueprint_start(Ddl *ddl, const Object *old);
/* Puts the object in the directory, with the store's table and foreign keys as they are now. */
const Object *table_install(Ddl *ddl, const Object *old, Object *object, const Table *table);
const Object *table_refresh_keys(Ddl *ddl, const Object *object);
const Object *blueprint_finish(TableDefinition *blueprint);
/* A table outlives the statement that alters it, so it takes a tree of its own. */
AstStoredExpr blueprint_keep(TableDefinition *blueprint, AstStoredExpr expr);
bool blueprint_has_column(const TableDefinition *blueprint, const char *name);
void blueprint_add_column(TableDefinition *blueprint, AstName name, Column column, CatalogColumn rule);
void blueprint_declare_column(TableDefinition *blueprint, const AstColumn *ast);
int table_find_index(const Table *table, const char *name);
const ForeignKey *table_find_key(const Ddl *ddl, const Table *table, const char *name);
int blueprint_find_check(const TableDefinition *blueprint, const char *name);
/* The name given, or one made as PostgreSQL does: table_column_suffix. */
const char *blueprint_name(TableDefinition *blueprint, AstName given, AstNameList columns,
                           const char *suffix);
Index blueprint_make_index(TableDefinition *blueprint, const char *name, AstNameList columns, bool is_unique);
/* Foreign keys wait until the table is in the store. */
void blueprint_add_constraint(TableDefinition *blueprint, const AstConstraint *ast);
void blueprint_add_foreign_key(TableDefinition *blueprint, const AstConstraint *ast);
const Object *blueprint_add_foreign_keys(TableDefinition *blueprint, const AstTable *ast, bool has_added);
void blueprint_remove_index(TableDefinition *blueprint, int number);
