/* Privileges and the membership of roles. */
#include "engine/catalog/catalog.h"

#include <string.h>

bool rights_is_superuser(const Catalog *catalog, const char *role) {
    if (strcmp(role, OWNER_NAME) == 0) return true;
    const Object *object = catalog_find(catalog, OBJECT_ROLE, NULL, role);
    return object && object->role.is_superuser;
}

/* GRANT refuses cycles, so this ends. */
bool rights_is_member(const Catalog *catalog, const char *role, const char *group) {
    const Object *object = catalog_find(catalog, OBJECT_ROLE, NULL, role);
    if (!object) return false;
    if (strcmp(role, group) == 0 || strcmp(group, PUBLIC_NAME) == 0) return true;
    for (int i = 0; i < object->role.groups.count; i++)
        if (rights_is_member(catalog, object->role.groups.items[i], group)) return true;
    return false;
}

static bool is_granted(const Catalog *catalog, const char *role, const Object *object,
                       AstPrivilege privilege) {
    for (int i = 0; i < object->grants.count; i++) {
        const Grant *grant = &object->grants.items[i];
        if ((grant->privileges & privilege) && rights_is_member(catalog, role, grant->role)) return true;
    }
    return rights_is_member(catalog, role, object->named.owner);
}

bool rights_allow(const Catalog *catalog, const char *role, const Object *object, AstPrivilege privilege) {
    if (rights_is_superuser(catalog, role)) return true;
    const Object *schema = catalog_find(catalog, OBJECT_SCHEMA, NULL, object->named.schema);
    if (schema && !is_granted(catalog, role, schema, AST_MAY_USE)) return false;
    return object->kind == OBJECT_ENUM || is_granted(catalog, role, object, privilege);
}

bool rights_require(const Catalog *catalog, const char *role, const Object *object, AstPrivilege privilege,
                    Error *error) {
    return rights_allow(catalog, role, object, privilege) ||
           error_set(error, STATE_INSUFFICIENT_PRIVILEGE, "permission denied for %s \"%s\"",
                     object_kind_name(object), object->named.name);
}

bool rights_require_owner(const Catalog *catalog, const char *role, const Object *object, Error *error) {
    return rights_is_superuser(catalog, role) || rights_is_member(catalog, role, object->named.owner) ||
           error_set(error, STATE_INSUFFICIENT_PRIVILEGE, "must be owner of %s \"%s\"",
                     object_kind_name(object), object->named.name);
}

bool rights_require_superuser(const Catalog *catalog, const char *role, const char *action, Error *error) {
    return rights_is_superuser(catalog, role) ||
           error_set(error, STATE_INSUFFICIENT_PRIVILEGE, "permission denied to %s", action);
}
