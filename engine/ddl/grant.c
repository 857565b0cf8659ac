/* GRANT and REVOKE. */
#include "engine/ddl/private.h"

#include <string.h>

static void set_privileges(Ddl *ddl, Object *object, const char *role, unsigned privileges, bool is_granted) {
    const Attempt *lasting = IN_OBJECT(ddl, object);
    const Grant *old = object->grants.items;
    int old_count = object->grants.count;
    unsigned held = 0;
    object->grants.count = 0;
    for (int i = 0; i < old_count; i++) {
        if (strcmp(old[i].role, role) == 0)
            held = old[i].privileges;
        else
            APPEND(lasting, object->grants, old[i]);
    }
    held = is_granted ? held | privileges : held & ~privileges;
    if (held) APPEND(lasting, object->grants, (Grant){attempt_string(lasting, role), held});
}

static unsigned privileges_of(const Object *object) {
    if (object->kind == OBJECT_ROUTINE) return AST_MAY_EXECUTE;
    if (object->kind == OBJECT_SCHEMA) return AST_MAY_USE | AST_MAY_CREATE;
    return AST_MAY_SELECT | AST_MAY_INSERT | AST_MAY_UPDATE | AST_MAY_DELETE | AST_MAY_TRUNCATE;
}

static void grant_on(Ddl *ddl, const Object *old) {
    const AstGrant *grant = &ddl->statement->grant;
    if (old->kind == OBJECT_ENUM) return; /* anyone may use a type */
    ddl_require(ddl, rights_require_owner(ddl->catalog, ddl->role, old, ddl->error));
    if (old->kind == OBJECT_SYSTEM ||
        (grant->privileges != AST_MAY_ALL && (grant->privileges & ~privileges_of(old))))
        DDL_FAIL(ddl, -1, STATE_INVALID_GRANT_OPERATION, "invalid privilege type for %s \"%s\"",
                 object_kind_name(old), old->named.name);
    Object *object = ddl_clone(ddl, old);
    for (int i = 0; i < grant->grantees.count; i++) {
        AstName grantee = grant->grantees.items[i];
        if (strcmp(grantee.text, PUBLIC_NAME) != 0) ddl_find_role(ddl, grantee);
        set_privileges(ddl, object, grantee.text, grant->privileges & privileges_of(old),
                       ddl->statement->kind == AST_GRANT);
    }
    ddl_replace(ddl, old, object);
}

static void grant_role(Ddl *ddl, const Object *group) {
    AstNameList grantees = ddl->statement->grant.grantees;
    ddl_require_superuser(ddl, "grant a role");
    for (int i = 0; i < grantees.count; i++) {
        const Object *old = ddl_find_role(ddl, grantees.items[i]);
        Object *member = ddl_clone(ddl, old);
        ddl_set_membership(ddl, member, group->named.name, ddl->statement->kind == AST_GRANT);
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
            ObjectList covered = {0};
            for (CatalogCursor at = {0}; catalog_next(ddl->catalog, &at);)
                if (is_covered(at.object, grant->kind) &&
                    strcmp(at.object->named.schema, object->named.name) == 0)
                    APPEND(&ddl->attempt, covered, at.object);
            objects_sort(covered);
            for (int j = 0; j < covered.count; j++) grant_on(ddl, covered.items[j]);
        }
    }
}

void ddl_forget_role(Ddl *ddl, const Object *role) {
    const char *name = role->named.name;
    ddl_require_superuser(ddl, "drop a role");
    if (strcmp(name, ddl->role) == 0 || strcmp(name, ddl->session->user) == 0)
        DDL_FAIL(ddl, -1, STATE_OBJECT_IN_USE, "current user cannot be dropped");
    ObjectList all = catalog_list(ddl->catalog, &ddl->attempt);
    for (int i = 0; i < all.count; i++) {
        const Object *old = all.items[i];
        bool names_it = false;
        for (int j = 0; j < old->grants.count; j++) names_it |= strcmp(old->grants.items[j].role, name) == 0;
        for (int j = 0; old->kind == OBJECT_ROLE && j < old->role.groups.count; j++)
            names_it |= strcmp(old->role.groups.items[j], name) == 0;
        if (!names_it) continue;
        Object *object = ddl_clone(ddl, old);
        set_privileges(ddl, object, name, AST_MAY_ALL, false);
        if (old->kind == OBJECT_ROLE) ddl_set_membership(ddl, object, name, false);
        ddl_replace(ddl, old, object);
    }
}
