/* The inbox. Once a host delivers it, an INSERT into a table of this schema does not take the writer: its
 * rows wait outside any transaction for the next colonnade_deliver. CALL inbox.wait() returns when that is
 * committed. */
#pragma once

#include "engine/command.h"

#define INBOX_SCHEMA "inbox"

bool inbox_is_target(const AstStatement *statement);
/* `rows` has every column of the table. */
bool inbox_post(Session *session, const Table *table, const Rows *rows);
bool inbox_is_wait(const CatalogRoutine *routine);
bool inbox_wait(Session *session);
/* Called by the writer when its transaction has ended, and readers can see the outcome. */
void inbox_note_end(Colonnade *database, bool is_committed);
void inbox_free(Colonnade *database);
