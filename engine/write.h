/* INSERT, UPDATE and DELETE: a program has computed the new rows, and they go to the store. */
#pragma once

#include "engine/command.h"

/* Sets the `writer` and the `drain` of a bound command. */
bool write_bind(Session *session, Command *command);
/* Comes before the program runs, when no rows of any program are in use. Fetches what write_apply will need,
 * and frees the texts that earlier writes of the transaction have left behind. */
void write_prepare(const Command *command);
/* Whether rows of the command's program pass the checks of its table. */
bool write_passes_checks(const Command *command, const Rows *rows, Error *error);
/* `outcome` comes with the program's rows, and leaves with those of RETURNING and the number written. */
bool write_apply(Session *session, Command *command, Outcome *outcome);
