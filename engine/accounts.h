/* Who a session is, for as long as that role exists, and what its login may use. A guest is a login that is
 * no superuser. */
#pragma once

#include "engine/session.h"

/* Makes a new session that of `role`, with the role's settings. The caller has checked who is asking. With
 * `is_remote` a guest gets limits where its role sets none, and a share of memory. Reports. */
bool session_log_in(Session *session, const char *role, bool is_remote);
/* Follows a change to roles. Fails if the session's login has been dropped. */
bool session_follow_roles(Session *session);
/* Where memory that may outlive the session is counted. */
static inline Memory *session_lasting_memory(Session *session) { return session->memory.parent; }
/* Fails if a guest's statement has made the database grow into the memory that is kept for superusers. */
bool session_check_growth(Session *session);
void budgets_free(Colonnade *database);
