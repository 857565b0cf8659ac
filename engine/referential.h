/* Deletions whose ON DELETE SET NULL is a whole update, with the table's checks and generated columns. */
#pragma once

#include "engine/session.h"

/* As store_delete and store_truncate, with the session's error. */
int32_t referential_delete(Session *session, const Table *table, const int32_t *rows, int32_t count);
bool referential_truncate(Session *session, const Table *table);
