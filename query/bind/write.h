/* What INSERT, UPDATE and DELETE share. A row is an array with an expression for each of the target's
 * columns. */
#pragma once

#include "query/bind/clauses.h"

typedef struct Target {
    const CatalogTable *table;
    const char *alias; /* may be NULL */
    int position, width;
    Source *source; /* of its stored rows */
    Range *range;
} Target;

Target target_open(Binder *b, const CatalogTable *table, const char *alias, int position);
Target target_find(Binder *b, const AstWrite *ast, AstPrivilege privilege);
int target_column(Binder *b, const Target *target, AstName name);
/* A column's default, or NULL if it is an identity or generated. */
Expr *target_default(Binder *b, const Target *target, int column);
/* Casts a value given for the column, and refuses it if the column takes none. */
Expr *target_value(Binder *b, const Target *target, int column, Expr *value, int position);
Expr *target_row_number(Binder *b, const Target *target);
/* Adds `offset` to the next value of an identity column. */
Expr *target_identity(Binder *b, const Target *target, int column, Expr *offset);
/* A range whose columns are the row's values, and the stored ones where it has NULL. */
Range *row_range(Binder *b, const Target *target, Expr **row);
/* The values of SET, with NULL for the columns that it leaves. */
Expr **bind_assignments(Binder *b, const Target *target, const Scope *scope, AstAssignmentList assignments);
/* Computes the generated columns that read any of the row's values, or all of them. */
void generate_columns(Binder *b, const Target *target, Expr **row, bool is_whole);
/* These two add outputs to `query`. RETURNING sees the new row under the target's name. */
void bind_returning(Binder *b, const Target *target, Query *query, Expr **row, const Scope *around,
                    AstItemList returning);
void bind_checks(Binder *b, const Target *target, Query *query, Expr **row, bool checks_all);
/* Gives `query` its outputs, and describes them in `b->bound`. `scope` has the target's range first. */
void finish_write(Binder *b, const Target *target, Query *query, Expr **row, const Scope *scope,
                  AstItemList returning, bool checks_all);
