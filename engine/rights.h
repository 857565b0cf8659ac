/* What a role may do. A role has the rights of "public" and of every group that it is in, at any depth. */
#pragma once

#include "engine/directory.h"

bool rights_is_superuser(const Catalog *directory, const char *role);
bool rights_is_member(const Catalog *directory, const char *role, const char *group);
/* Whether the role may reach the object's schema and has the privilege. */
bool rights_allow(const Catalog *directory, const char *role, const Object *object, AstPrivilege privilege);

/* These set error 42501. `action` completes "permission denied to ...". */
bool rights_require(const Catalog *directory, const char *role, const Object *object, AstPrivilege privilege,
                    Error *error);
bool rights_require_owner(const Catalog *directory, const char *role, const Object *object, Error *error);
bool rights_require_superuser(const Catalog *directory, const char *role, const char *action, Error *error);
