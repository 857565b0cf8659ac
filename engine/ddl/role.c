/* Roles, with their groups and settings. */
#include "engine/ddl/private.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_PASSWORD_BYTES = 1024 };

const Object *ddl_find_role(Ddl *ddl, AstName name) {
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
            role->verifier = ddl->verifier ? attempt_string(IN_OBJECT(ddl, object), ddl->verifier) : NULL;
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

void ddl_set_membership(Ddl *ddl, Object *member, const char *group, bool is_member) {
    const Attempt *lasting = IN_OBJECT(ddl, member);
    Role old = member->role;
    if (is_member && rights_is_member(ddl->catalog, group, member->named.name))
        DDL_FAIL(ddl, -1, STATE_INVALID_GRANT_OPERATION, "role \"%s\" is a member of role \"%s\"", group,
                 member->named.name);
    member->role.groups.count = 0;
    for (int i = 0; i < old.groups.count; i++)
        if (strcmp(old.groups.items[i], group) != 0)
            APPEND(lasting, member->role.groups, old.groups.items[i]);
    if (is_member) APPEND(lasting, member->role.groups, attempt_string(lasting, group));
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
        ddl_set_membership(ddl, object, ddl_find_role(ddl, ast->in_roles.items[i])->named.name, true);
    ddl_replace(ddl, NULL, object);
}

/* A clone holds on to its original's memory, so an ordinary user who kept changing a password could fill the
 * database.
 */
static Object *copy_role(Ddl *ddl, const Object *old) {
    Object *object = ddl_draft(ddl, OBJECT_ROLE);
    const Attempt *lasting = IN_OBJECT(ddl, object);
    const Role *role = &old->role;
    object->order = old->order;
    object->origin = old->origin;
    object->named.owner = attempt_string(lasting, old->named.owner);
    object->role = (Role){role->can_log_in, role->is_superuser, role->connection_limit,
                          role->verifier ? attempt_string(lasting, role->verifier) : NULL};
    for (int i = 0; i < role->groups.count; i++)
        APPEND(lasting, object->role.groups, attempt_string(lasting, role->groups.items[i]));
    for (const RoleSetting *setting = role->settings.items;
         role->settings.count && setting < role->settings.items + role->settings.count; setting++)
        APPEND(
            lasting, object->role.settings,
            (RoleSetting){attempt_string(lasting, setting->name), attempt_string(lasting, setting->value)});
    return object;
}

/* A login may change its own password. A group's is not its members' to change, since it may be a link's
 * secret. */
void ddl_alter_role(Ddl *ddl) {
    AstPath path = ddl->statement->path;
    if (strcmp(path.name, ddl->role) != 0) ddl_require_superuser(ddl, "alter a role");
    const Object *old = ddl_find_role(ddl, (AstName){path.name, path.position});
    if (!old->role.can_log_in) ddl_require_superuser(ddl, "alter a role");
    Object *object = copy_role(ddl, old);
    set_options(ddl, object, ddl->statement->role.options);
    ddl_replace(ddl, old, object);
}

void ddl_set_for_role(Ddl *ddl) {
    const AstSetting *ast = &ddl->statement->setting;
    ddl_require_superuser(ddl, "alter a role");
    const Object *old = ddl_find_role(ddl, ast->role);
    if (ast->name) ddl_require(ddl, settings_check(ddl->session, ast->name, ast->value));
    if (ast->name &&
        (strcasecmp(ast->name, "role") == 0 || strcasecmp(ast->name, "session_authorization") == 0))
        DDL_FAIL(ddl, -1, STATE_FEATURE_NOT_SUPPORTED, "a role cannot start as another");
    Object *object = ddl_clone(ddl, old);
    const Attempt *lasting = IN_OBJECT(ddl, object);
    object->role.settings.count = 0;
    for (int i = 0; ast->name && i < old->role.settings.count; i++)
        if (strcasecmp(old->role.settings.items[i].name, ast->name) != 0)
            APPEND(lasting, object->role.settings, old->role.settings.items[i]);
    if (ast->name && ast->value)
        APPEND(lasting, object->role.settings,
               (RoleSetting){attempt_string(lasting, ast->name), attempt_string(lasting, ast->value)});
    ddl_replace(ddl, old, object);
}
