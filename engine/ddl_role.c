/* Roles, their groups and settings, and grants. */
#include "engine/ddl.h"
#include "engine/rights.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_PASSWORD_BYTES = 1024 };

static const Object *find_role(Ddl *ddl, AstName name) {
    const Object *role = ddl_find(ddl, AST_OBJECT_ROLE, &(AstObject){{NULL, name.text}});
    if (!role) ddl_stop(ddl, name.position);
    return role;
}

bool statement_changes_roles(const AstStatement *statement) {
    switch (statement->kind) {
    case AST_CREATE_ROLE:
    case AST_ALTER_ROLE:
    case AST_ALTER_ROLE_SET: return true;
    case AST_DROP: return statement->drop.kind == AST_OBJECT_ROLE;
    case AST_GRANT:
    case AST_REVOKE: return statement->grant.kind == AST_OBJECT_ROLE;
    default: return false;
    }
}

static const char *verifier_of(Ddl *ddl, const char *password) {
    static const char prefix[] = "SCRAM-SHA-256$";
    Colonnade *database = ddl->session->database;
    if (!password || !*password) return NULL;
    if (strlen(password) > MAX_PASSWORD_BYTES)
        DDL_FAIL(ddl, -1, STATE_PROGRAM_LIMIT_EXCEEDED, "a password may have at most %d bytes",
                 MAX_PASSWORD_BYTES);
    if (strncmp(password, prefix, sizeof prefix - 1) == 0) return password;
    if (!database->make_verifier)
        DDL_FAIL(ddl, -1, STATE_FEATURE_NOT_SUPPORTED, "passwords can be set only on a server");
    const char *verifier = database->make_verifier(&ddl->arena, password, ddl->error);
    ddl_require(ddl, verifier);
    return verifier;
}

/* Hashing a password takes milliseconds on purpose. */
void ddl_prepare_role(Ddl *ddl) {
    const AstStatement *statement = ddl->statement;
    if (!ddl->session->is_restoring)
        ddl_require(ddl, session_require_own_words(ddl->session, "change roles"));
    if (statement->kind != AST_CREATE_ROLE && statement->kind != AST_ALTER_ROLE) return;
    const char *password = NULL;
    for (int i = 0; i < statement->role.options.count; i++)
        if (strcmp(statement->role.options.items[i].name.text, "password") == 0)
            password = statement->role.options.items[i].value;
    ddl->verifier = verifier_of(ddl, password);
}

static void set_options(Ddl *ddl, Object *object, AstOptionList options) {
    Role *role = &object->role;
    for (int i = 0; i < options.count; i++) {
        const char *name = options.items[i].name.text, *value = options.items[i].value;
        if (strcmp(name, "password") == 0) {
            role->verifier = ddl->verifier ? arena_string(&object->pool->arena, ddl->verifier) : NULL;
            continue;
        }
        ddl_require_superuser(ddl, "alter a role");
        if (strcmp(name, "login") == 0) role->can_log_in = strcmp(value, "true") == 0;
        if (strcmp(name, "superuser") == 0) role->is_superuser = strcmp(value, "true") == 0;
        if (strcmp(name, "connection_limit") == 0) role->connection_limit = (int)strtol(value, NULL, 10);
    }
    if (!role->is_superuser && strcmp(object->named.name, OWNER_NAME) == 0)
        DDL_FAIL(ddl, -1, STATE_INSUFFICIENT_PRIVILEGE, "role \"" OWNER_NAME "\" must remain a superuser");
}

static void set_membership(Ddl *ddl, Object *member, const char *group, bool is_member) {
    Arena *arena = &member->pool->arena;
    Role old = member->role;
    if (is_member && rights_is_member(ddl->directory, group, member->named.name))
        DDL_FAIL(ddl, -1, STATE_INVALID_GRANT_OPERATION, "role \"%s\" is a member of role \"%s\"", group,
                 member->named.name);
    member->role.groups.count = 0;
    for (int i = 0; i < old.groups.count; i++)
        if (strcmp(old.groups.items[i], group) != 0)
            LIST_ADD(arena, member->role.groups, old.groups.items[i]);
    if (is_member) LIST_ADD(arena, member->role.groups, arena_string(arena, group));
}

void ddl_create_role(Ddl *ddl) {
    const AstRole *ast = &ddl->statement->role;
    AstPath path = ddl->statement->path;
    ddl_require_superuser(ddl, "create a role");
    if (strcmp(path.name, PUBLIC_NAME) == 0 || strcmp(path.name, "none") == 0)
        DDL_FAIL(ddl, path.position, STATE_RESERVED_NAME, "role name \"%s\" is reserved", path.name);
    if (!ddl_claim_name(ddl, OBJECT_ROLE)) return;
    Object *object = ddl_draft(ddl, OBJECT_ROLE);
    object->role.connection_limit = -1;
    set_options(ddl, object, ast->options);
    for (int i = 0; i < ast->in_roles.count; i++)
        set_membership(ddl, object, find_role(ddl, ast->in_roles.items[i])->named.name, true);
    ddl_replace(ddl, NULL, object);
}

/* A clone holds on to its original's memory, so a guest who kept changing a password could fill the database.
 */
static Object *copy_role(Ddl *ddl, const Object *old) {
    Object *object = ddl_draft(ddl, OBJECT_ROLE);
    Arena *arena = &object->pool->arena;
    const Role *role = &old->role;
    object->order = old->order;
    object->origin = old->origin;
    object->named.owner = arena_string(arena, old->named.owner);
    object->role = (Role){role->can_log_in, role->is_superuser, role->connection_limit,
                          role->verifier ? arena_string(arena, role->verifier) : NULL};
    for (int i = 0; i < role->groups.count; i++)
        LIST_ADD(arena, object->role.groups, arena_string(arena, role->groups.items[i]));
    for (const RoleSetting *setting = role->settings.items;
         setting < role->settings.items + role->settings.count; setting++)
        LIST_ADD(arena, object->role.settings,
                 (RoleSetting){arena_string(arena, setting->name), arena_string(arena, setting->value)});
    return object;
}

/* Anyone may change their own password. */
void ddl_alter_role(Ddl *ddl) {
    AstPath path = ddl->statement->path;
    if (strcmp(path.name, ddl->role) != 0) ddl_require_superuser(ddl, "alter a role");
    const Object *old = find_role(ddl, (AstName){path.name, path.position});
    Object *object = copy_role(ddl, old);
    set_options(ddl, object, ddl->statement->role.options);
    ddl_replace(ddl, old, object);
}

void ddl_set_for_role(Ddl *ddl) {
    const AstSetting *ast = &ddl->statement->setting;
    ddl_require_superuser(ddl, "alter a role");
    const Object *old = find_role(ddl, ast->role);
    if (ast->name) ddl_require(ddl, settings_check(ddl->session, ast->name, ast->value));
    if (ast->name &&
        (strcasecmp(ast->name, "role") == 0 || strcasecmp(ast->name, "session_authorization") == 0))
        DDL_FAIL(ddl, -1, STATE_FEATURE_NOT_SUPPORTED, "a role cannot start as another");
    Object *object = ddl_clone(ddl, old);
    Arena *arena = &object->pool->arena;
    object->role.settings.count = 0;
    for (int i = 0; ast->name && i < old->role.settings.count; i++)
        if (strcasecmp(old->role.settings.items[i].name, ast->name) != 0)
            LIST_ADD(arena, object->role.settings, old->role.settings.items[i]);
    if (ast->name && ast->value)
        LIST_ADD(arena, object->role.settings,
                 (RoleSetting){arena_string(arena, ast->name), arena_string(arena, ast->value)});
    ddl_replace(ddl, old, object);
}

/* Grants */

static void set_privileges(Object *object, const char *role, unsigned privileges, bool is_granted) {
    Arena *arena = &object->pool->arena;
    const Grant *old = object->grants.items;
    int old_count = object->grants.count;
    unsigned held = 0;
    object->grants.count = 0;
    for (int i = 0; i < old_count; i++) {
        if (strcmp(old[i].role, role) == 0)
            held = old[i].privileges;
        else
            LIST_ADD(arena, object->grants, old[i]);
    }
    held = is_granted ? held | privileges : held & ~privileges;
    if (held) LIST_ADD(arena, object->grants, (Grant){arena_string(arena, role), held});
}

static unsigned privileges_of(const Object *object) {
    if (object->kind == OBJECT_ROUTINE) return AST_MAY_EXECUTE;
    if (object->kind == OBJECT_SCHEMA) return AST_MAY_USE | AST_MAY_CREATE;
    return AST_MAY_SELECT | AST_MAY_INSERT | AST_MAY_UPDATE | AST_MAY_DELETE | AST_MAY_TRUNCATE;
}

static void grant_on(Ddl *ddl, const Object *old) {
    const AstGrant *grant = &ddl->statement->grant;
    if (old->kind == OBJECT_ENUM) return; /* anyone may use a type */
    ddl_require(ddl, rights_require_owner(ddl->directory, ddl->role, old, ddl->error));
    if (old->kind == OBJECT_SYSTEM ||
        (grant->privileges != AST_MAY_ALL && (grant->privileges & ~privileges_of(old))))
        DDL_FAIL(ddl, -1, STATE_INVALID_GRANT_OPERATION, "invalid privilege type for %s \"%s\"",
                 object_kind_name(old), old->named.name);
    Object *object = ddl_clone(ddl, old);
    for (int i = 0; i < grant->grantees.count; i++) {
        AstName grantee = grant->grantees.items[i];
        if (strcmp(grantee.text, PUBLIC_NAME) != 0) find_role(ddl, grantee);
        set_privileges(object, grantee.text, grant->privileges & privileges_of(old),
                       ddl->statement->kind == AST_GRANT);
    }
    ddl_replace(ddl, old, object);
}

static void grant_role(Ddl *ddl, const Object *group) {
    AstNameList grantees = ddl->statement->grant.grantees;
    ddl_require_superuser(ddl, "grant a role");
    for (int i = 0; i < grantees.count; i++) {
        const Object *old = find_role(ddl, grantees.items[i]);
        Object *member = ddl_clone(ddl, old);
        set_membership(ddl, member, group->named.name, ddl->statement->kind == AST_GRANT);
        ddl_replace(ddl, old, member);
    }
}

static bool is_covered(const Object *object, AstObjectKind kind) {
    if (kind == AST_OBJECT_TABLE) return object->kind <= OBJECT_VIEW;
    if (object->kind != OBJECT_ROUTINE) return false;
    return kind == AST_OBJECT_ROUTINE ||
           (kind == AST_OBJECT_PROCEDURE) == (object->routine.kind == ROUTINE_PROCEDURE);
}

void ddl_grant(Ddl *ddl) {
    const AstGrant *grant = &ddl->statement->grant;
    for (int i = 0; i < grant->objects.count; i++) {
        const AstObject *name = &grant->objects.items[i];
        const Object *object = ddl_find(ddl, grant->is_all_in_schema ? AST_OBJECT_SCHEMA : grant->kind, name);
        if (!object) ddl_stop(ddl, name->path.position);
        if (grant->kind == AST_OBJECT_ROLE) {
            grant_role(ddl, object);
        } else if (!grant->is_all_in_schema) {
            grant_on(ddl, object);
        } else {
            ObjectList all = directory_list(ddl->directory, &ddl->arena);
            for (int j = 0; j < all.count; j++)
                if (is_covered(all.items[j], grant->kind) &&
                    strcmp(all.items[j]->named.schema, object->named.name) == 0)
                    grant_on(ddl, all.items[j]);
        }
    }
}

void ddl_forget_role(Ddl *ddl, const Object *role) {
    const char *name = role->named.name;
    ddl_require_superuser(ddl, "drop a role");
    if (strcmp(name, ddl->role) == 0 || strcmp(name, ddl->session->user) == 0)
        DDL_FAIL(ddl, -1, STATE_OBJECT_IN_USE, "current user cannot be dropped");
    ObjectList all = directory_list(ddl->directory, &ddl->arena);
    for (int i = 0; i < all.count; i++) {
        const Object *old = all.items[i];
        bool names_it = false;
        for (int j = 0; j < old->grants.count; j++) names_it |= strcmp(old->grants.items[j].role, name) == 0;
        for (int j = 0; old->kind == OBJECT_ROLE && j < old->role.groups.count; j++)
            names_it |= strcmp(old->role.groups.items[j], name) == 0;
        if (!names_it) continue;
        Object *object = ddl_clone(ddl, old);
        set_privileges(object, name, AST_MAY_ALL, false);
        if (old->kind == OBJECT_ROLE) set_membership(ddl, object, name, false);
        ddl_replace(ddl, old, object);
    }
}
