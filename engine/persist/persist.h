/* What outlasts a transaction: saves, the redo log of a data file, and history. */
#pragma once

#include "engine/dml/dml.h"

/* SAVE TO, within a statement. */
bool save_to(Session *session, const char *role, const char *path);
void baselines_free(Colonnade *database);

/* Edits to derived tables. Before the first, the table's object takes a copy of the rows as they were
 * derived, so that a save can hold the difference. While `origin` is not `user`, writes are the application's
 * own: they are no edits, and a TRUNCATE forgets those that there were. */

/* To be called before a write to a derived table, with the writer. */
bool derived_note_write(Session *session, const Object *table, bool truncates);

/* The redo log: what makes commits last. It follows the save in a data file, and each of its records is how
 * the database differs from the state that the record before it left. docs/durability.md has the whole story.
 */

typedef struct RedoRecord RedoRecord;

/* The three steps of a commit that must last. */

/* With the writer, before the commit: describes the changes, and makes sure of room for them on the disk.
 * NULL with an error, and then the transaction must not commit. It may have lost the writer meanwhile. */
RedoRecord *redo_prepare(Session *session);
/* With the writer, once the commit is published: queues the record, and returns a ticket for it. */
uint64_t redo_queue(Colonnade *database, RedoRecord *record);
/* Without the writer: returns when all up to the ticket is on the disk. One sync serves all who wait. */
bool redo_wait(Session *session, uint64_t ticket);

/* Makes all that is committed so far last, whoever committed it. The session must not hold the writer. */
bool redo_catch_up(Session *session);
/* Whether commits are being logged. A data file is locked earlier, before the application is installed. */
bool redo_is_started(const Colonnade *database);
/* Whether this session's commits must last before it goes on. */
bool redo_is_awaited(const Session *session);

/* Rewind and AS OF. A commit that advances the application's clock is remembered as the moment of that time.
 */

/* Called by the writer after each commit that changed something. */
void history_note_commit(Colonnade *database);

/* The table as it was at `time`, in a snapshot that the caller releases. NULL with an error. */
const Snapshot *history_as_of(Session *session, const Table *table, Value time);

/* REWIND TO. */
bool rewind_bind(Session *session, Command *command);
bool rewind_run(Session *session, Command *command, const Value *variables);
