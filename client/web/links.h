/* The three links. Each is a role with a secret for its password, as engine/server/links.c describes. */
#pragma once

#include "client/host.h"

enum { LINK_COUNT = 3, SECRET_DIGITS = 32 };

/* A link's path is its name, and its role has this after the name. */
#define LINK_ROLE_ENDING "_link"

typedef struct Secret {
    char digits[SECRET_DIGITS + 1];
} Secret;

extern const char *const link_names[LINK_COUNT];

bool secret_make(Secret *secret);
/* Makes the roles if they are new, and gives them new secrets. Reports a failure. */
bool links_renew(Host *host, Secret secrets[LINK_COUNT]);
