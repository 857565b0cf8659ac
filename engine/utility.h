/* The statements that have no plan of their own, and run from their trees. */
#pragma once

#include "engine/command.h"

/* Sets the command's shape, if it gives rows. */
bool utility_bind(Session *session, Command *command);
/* Rows go in the command's scratch arena. */
bool utility_run(Session *session, Command *command, const Value *variables, Outcome *outcome);
/* Binds `statement`, which stands inside the command's own, as its `inner`. */
bool utility_bind_inner(Session *session, Command *command, const AstStatement *statement);
/* As PostgreSQL words it, without a count. `buffer` may be used for it. */
const char *statement_tag(const AstStatement *statement, char buffer[32]);

bool explain_bind(Session *session, Command *command);
bool explain_run(Session *session, Command *command, const Value *variables, Outcome *outcome);
