/* The statements that have no plan of their own, and run from their trees. */
#pragma once

#include "engine/dml/dml.h"

/* Sets the command's shape, if it gives rows. */
bool utility_bind(Session *session, Command *command);
/* Rows go in the command's scratch arena. */
bool utility_run(Session *session, Command *command, const Value *variables, Outcome *outcome);

/* As PostgreSQL words it, without a count. `buffer` may be used for it. */
const char *statement_tag(const AstStatement *statement, char buffer[32]);

/* False when memory fails. */
bool copy_open_session(Session *session);
/* Whether the COPY that runs, or ran last, has the binary format. */
bool copy_is_binary(const Session *session);
