/* INSERT, UPDATE and DELETE: a program has computed the new rows, and they go to the store. */
#pragma once

#include "engine/command.h"

/* Sets the `writer` and the `drain` of a bound command. */
bool write_bind(Session *session, Command *command);
/* Fetches what write_apply will need, while the program runs. */
void write_prefetch(const Command *command);
/* `outcome` comes with the program's rows, and leaves with those of RETURNING and the number written. */
bool write_apply(Session *session, Command *command, Outcome *outcome);
