/* CREATE, ALTER, DROP, GRANT and REVOKE. */
#pragma once

#include "engine/dml/dml.h"

/* `count` receives the rows of CREATE TABLE AS. */
bool ddl_run(Session *session, const CommandSpec *spec, const Value *variables, int64_t *count);
/* Whether the statement makes, alters or drops a role, or changes who is in one. */
bool statement_changes_roles(const AstStatement *statement);
/* Warns of users' systems that nothing runs. Within a mod, CREATE SYSTEM leaves that to this call. */
void ddl_warn_of_schedules(Session *session);
/* Binds what can be bound of a definition, and tells whether it depends on `used`, which may be NULL. */
bool definition_check(Session *session, const Object *object, const Object *used, bool *is_used);
/* Drops the session's temporary objects, or else those of sessions that have closed. */
bool ddl_discard_temporaries(Session *session);
bool ddl_sweep_temporaries(Session *session);
