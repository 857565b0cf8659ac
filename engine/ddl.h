/* CREATE, ALTER, DROP, GRANT and REVOKE. The functions that take a Ddl do not return when they fail: they
 * jump to ddl_run, which releases the drafts, and the transaction's rollback undoes the rest. */
#pragma once

#include "engine/command.h"

/* `count` receives the rows of CREATE TABLE AS. */
bool ddl_run(Session *session, const Wording *wording, const Value *variables, int64_t *count);
/* Whether the statement makes, alters or drops a role, or changes who is in one. */
bool statement_changes_roles(const AstStatement *statement);
/* Binds what can be bound of a definition, and tells whether it depends on `used`, which may be NULL. */
bool definition_check(Session *session, const Object *object, const Object *used, bool *is_used);

typedef struct Ddl {
    Session *session;
    const AstStatement *statement;
    const Wording *wording;
    const Value *variables;
    const char *role;
    const Catalog *directory;
    Store *store;
    Error *error;
    Arena arena;
    LIST(Object *) drafts;
    Command query;        /* of CREATE TABLE AS */
    const char *verifier; /* of the statement's password */
    int64_t count;
    jmp_buf escape;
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

/* A new object for the statement's path, with its name, owner and origin. Its arena jumps when it fails. */
Object *ddl_draft(Ddl *ddl, ObjectKind kind);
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
void ddl_create_enum(Ddl *ddl);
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
