/* TRUNCATE, which needs no program. Its tables are the command's dependencies. */
#pragma once

#include "engine/command.h"

bool truncate_bind(Session *session, Command *command);
bool truncate_run(Session *session, const Command *command, Outcome *outcome);
