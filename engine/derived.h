/* Edits to derived tables. Before the first, the table's object takes a copy of the rows as they were
 * derived, so that a save can hold the difference. While `origin` is not `user`, writes are the application's
 * own: they are no edits, and a TRUNCATE forgets those that there were. */
#pragma once

#include "engine/session.h"

/* To be called before a write to a derived table, with the writer. */
bool derived_note_write(Session *session, const Object *table, bool truncates);
/* Has the table keep its present rows as the derived ones, or keep none. */
bool derived_set_original(Session *session, const Object *table, bool keeps);
