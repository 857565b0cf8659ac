/* A statement of DDL is an attempt: a function that takes a Ddl does not return when it fails. ddl_run then
 * releases the drafts, which are the objects made so far, and the transaction's rollback undoes the rest. */
#pragma once

#include "engine/ddl/ddl.h"
#include "engine/routine/routine.h"

typedef struct Ddl {
    Attempt attempt; /* allocates from `arena` */
    Session *session;
    const AstStatement *statement;
    const CommandSpec *spec;
    const Value *variables;
    const char *role;
    const Catalog *catalog;
    Store *store;
    Error *error;
    Arena arena;
    LIST(Object *) drafts;
    Command query;        /* of CREATE TABLE AS */
    const char *verifier; /* of the statement's password */
    int64_t count;

} Ddl;

/* Leaves with the session's error, pointed at `position` unless that is -1. */
_Noreturn void ddl_stop(Ddl *ddl, int position);
#define DDL_FAIL(ddl, position, ...) (error_set((ddl)->error, __VA_ARGS__), ddl_stop(ddl, position))
static inline void ddl_require(Ddl *ddl, bool ok) {
    if (!ok) ddl_stop(ddl, -1);
}
/* With `is_optional` the session's error is only a notice that the statement is skipped; otherwise it stops.
 */
void ddl_skip_or_stop(Ddl *ddl, bool is_optional, int position);
void ddl_require_superuser(Ddl *ddl, const char *action);
/* The role must own the object, and only the game's own scripts may reshape or drop one of the game's. */
void ddl_require_control(Ddl *ddl, const Object *object);

/* A new object for the statement's path, with its name, owner and origin.  */
Object *ddl_draft(Ddl *ddl, ObjectKind kind);
/* One that has only its kind and its place in the order. */
Object *ddl_new_object(Ddl *ddl, ObjectKind kind, SharedArena *syntax);
/* The session's own schema, which is made if it is not there. */
const char *ddl_temporary_schema(Ddl *ddl);
static inline SearchPath ddl_path(const Ddl *ddl) { return scope_path(ddl->session, ddl->spec->scope); }
Object *ddl_clone(Ddl *ddl, const Object *object);
/* The object that has the statement's path, or NULL. */
const Object *ddl_existing(Ddl *ddl, ObjectKind kind);
/* False if the statement is to be skipped because its name is taken. */
bool ddl_claim_name(Ddl *ddl, ObjectKind kind);
/* Puts `fresh` in the place of `old`; either may be NULL. An overload keeps its place among the others. */
void ddl_replace(Ddl *ddl, const Object *old, Object *fresh);
/* Checks a new definition at once, unless it is one of the game's own. */
void ddl_check(Ddl *ddl, const Object *object);
bool ddl_wants_checks(const Ddl *ddl);
Type ddl_type(Ddl *ddl, const AstType *ast);
/* The object that DROP or GRANT names, or NULL with the session's error set. */
const Object *ddl_find(Ddl *ddl, AstObjectKind kind, const AstObject *name);
/* The objects whose definitions use `object`. */
ObjectList ddl_dependents(Ddl *ddl, const Object *object);
/* Fails if a change has broken one of them. */
void ddl_check_dependents(Ddl *ddl, ObjectList dependents);
/* Whether the DROP statement names the object. */
bool ddl_is_dropping(Ddl *ddl, const Object *object);

void ddl_create_table(Ddl *ddl);
void ddl_create_table_as(Ddl *ddl);
void ddl_create_index(Ddl *ddl);
void ddl_alter_table(Ddl *ddl);
void ddl_drop_index(Ddl *ddl, AstPath path);
void ddl_drop_table(Ddl *ddl, const Object *object);
void ddl_create_view(Ddl *ddl);
/* NULL with the session's error. */
const Bound *ddl_bind_view(Ddl *ddl, const Object *view);
void ddl_comment(Ddl *ddl);
/* Takes away the comment on `column`, and puts `text` on `new_column` unless it is NULL. */
void ddl_move_comment(Ddl *ddl, Object *object, const char *column, const char *new_column, const char *text);
void ddl_create_enum(Ddl *ddl);
void ddl_alter_enum(Ddl *ddl);
void ddl_create_routine(Ddl *ddl);
void ddl_create_system(Ddl *ddl);
void ddl_alter_system(Ddl *ddl);
void ddl_order_schedule(Ddl *ddl);
void ddl_drop(Ddl *ddl);
/* What a statement about roles can check and compute before it takes the writer. */
void ddl_prepare_role(Ddl *ddl);
void ddl_create_role(Ddl *ddl);
void ddl_alter_role(Ddl *ddl);
void ddl_set_for_role(Ddl *ddl);
void ddl_grant(Ddl *ddl);
/* Takes a role that is being dropped out of all grants and groups. */
void ddl_forget_role(Ddl *ddl, const Object *role);
/* The overload that takes these types, or NULL. */
const Object *routine_overload(const Object *first, const CatalogField *arguments, int count);
/* The statement's attempt, allocating memory that lasts as long as a draft. */
#define IN_OBJECT(ddl, object) ((const Attempt[]){attempt_in(&(ddl)->attempt, &(object)->shared->arena)})
/* Gives a replacement the old object's place in the order, its owner and its grants. */
void ddl_inherit(Ddl *ddl, Object *fresh, const Object *old);
/* Parses a function's body if it is one expression or one query, and tells whether it is. Those are inlined.
 */
bool parse_inline_body(Ddl *ddl, Object *object);
/* Stops if there is no such role. */
const Object *ddl_find_role(Ddl *ddl, AstName name);
void ddl_set_membership(Ddl *ddl, Object *member, const char *group, bool is_member);

/* A table's definition while it is being made or changed. */

#define REMOVE_AT(list, number)                                                                              \
    memmove((list).items + (number), (list).items + (number) + 1,                                            \
            sizeof *(list).items * (size_t)(--(list).count - (number)))

typedef struct TableDefinition {
    Ddl *ddl;
    const Object *old; /* NULL for a new table */
    Object *object;

    LIST(Column) columns;
    LIST(CatalogColumn) rules;
    LIST(int) sources; /* each column's number in the old table, or -1 */
    LIST(Index) indexes;
    LIST(CatalogCheck) checks;
} TableDefinition;

Table table_definition_table(const TableDefinition *definition);
TableDefinition table_definition_start(Ddl *ddl, const Object *old);
/* Puts the object in the catalog, with the store's table and foreign keys as they are now. */
const Object *table_install(Ddl *ddl, const Object *old, Object *object, const Table *table);
const Object *table_refresh_keys(Ddl *ddl, const Object *object);
const Object *table_definition_finish(TableDefinition *definition);
/* A table outlives the statement that alters it, so it takes a tree of its own. */
AstStoredExpr table_definition_keep(TableDefinition *definition, AstStoredExpr expr);
bool table_definition_has_column(const TableDefinition *definition, const char *name);
void table_definition_add_column(TableDefinition *definition, AstName name, Column column,
                                 CatalogColumn rule);
void table_definition_declare_column(TableDefinition *definition, const AstColumn *ast);
int table_find_index(const Table *table, const char *name);
const ForeignKey *table_find_key(const Ddl *ddl, const Table *table, const char *name);
int table_definition_find_check(const TableDefinition *definition, const char *name);
/* The name given, or one made as PostgreSQL does: table_column_suffix. */
const char *table_definition_name(TableDefinition *definition, AstName given, AstNameList columns,
                                  const char *suffix);
Index table_definition_make_index(TableDefinition *definition, const char *name, AstNameList columns,
                                  bool is_unique);
/* Foreign keys wait until the table is in the store. */
void table_definition_add_constraint(TableDefinition *definition, const AstConstraint *ast);
void table_definition_add_foreign_key(TableDefinition *definition, const AstConstraint *ast);
/* Stops unless the key's columns have types that can be compared. */
void table_require_key_types(Ddl *ddl, const Table *child, const Table *parent, const ForeignKey *key,
                             int position);
const Object *table_definition_add_foreign_keys(TableDefinition *definition, const AstTable *ast,
                                                bool has_added);
void table_definition_remove_index(TableDefinition *definition, int number);

/* Definitions are kept as text and bound whenever they are used, so a change to one object could give the
 * names in another a new meaning. These calls see that it does not. */

/* What a definition binds to, in a form that can be compared. It has no words if it does not bind. */
typedef struct Meaning {
    const Object *object;
    LIST(uint64_t) words;
} Meaning;
typedef LIST(Meaning) MeaningList;

/* Around the making of an object that could take a name over: the meanings of all that has the name in it,
 * and then the refusal if one has changed. */
MeaningList meanings_note(Ddl *ddl, ObjectKind kind, const char *name);
void meanings_require(Ddl *ddl, MeaningList meanings);
/* Before a table or view gets the columns of `after`. A definition that this would change is rewritten to
 * read only the columns that it has now, under their present names; if that does not help, the change is
 * refused. */
void meanings_keep(Ddl *ddl, const Object *relation, const Table *before, const Table *after);

/* Whether the object's text, or that of a table's rules, may have the name. */
bool definition_has_name(const Object *object, const char *name);

/* Gives a view, inlined function or system the text and the trees of another statement that creates it. */
void ddl_take_text(Ddl *ddl, Object *object, const AstStatement *statement);

/* Puts in the place of a view, function or system one that reads `(SELECT columns FROM relation)` for each
 * `relation`, if its text allows that. The columns are those of `shape`, which `renamed` may call otherwise.
 */
void pin_columns(Ddl *ddl, const Object *object, const Object *relation, const Table *shape,
                 const Table *renamed);
/* Whether the text may have the name as a word. */
bool text_has_name(const char *text, const char *name);
