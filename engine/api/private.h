/* What the files of api/ share. */
#pragma once

#include "engine/api/api.h"

typedef struct StatementList {
    ColonnadeStatement *first;
    ColonnadeStatement *last_executed; /* kept for the sake of its result */
} StatementList;

extern const Upcalls engine_upcalls;

/* Reports an error that arose outside any statement, which fails an open transaction too. Returns false. */
bool statement_refuse(Session *session);
/* Runs statements inside the running one, as the session's role, until one fails. Does not report. */
bool statement_run_nested(Session *session, const char *sql);

/* False when memory fails. */
bool postgres_views_open(Colonnade *database);
void postgres_views_close(Colonnade *database);
