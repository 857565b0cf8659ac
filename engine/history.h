/* Rewind and AS OF. A commit that advances the application's clock is remembered as the moment of that time.
 */
#pragma once

#include "engine/command.h"

/* Called by the writer after each commit that changed something. */
void history_note_commit(Colonnade *database);
/* Makes the commit of this transaction forget all earlier moments. */
bool history_break(Session *session);

/* The table as it was at `time`, in a snapshot that the caller releases. NULL with an error. */
const Snapshot *history_as_of(Session *session, const Table *table, Value time);

/* REWIND TO. */
bool rewind_bind(Session *session, Command *command);
bool rewind_run(Session *session, Command *command, const Value *variables);
