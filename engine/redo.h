/* The redo log: what makes commits last. It follows the save in a data file, and each of its records is how
 * the database differs from the state that the record before it left. docs/durability.md has the whole story.
 */
#pragma once

#include "engine/session.h"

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
/* Whether this session's commits must last before it goes on. */
bool redo_is_awaited(const Session *session);
