/* What the files of dml/ share. */
#pragma once

#include "engine/dml/dml.h"

/* What a query needs besides tables and variables: settings, identity values, and the rows of virtual
 * tables and of earlier moments. */

typedef struct Inputs Inputs;

/* Sets the command's `inputs`, if it needs any. */
bool inputs_bind(Session *session, Command *command);
void inputs_free(Inputs *inputs);
/* The rows of a FORM_LOAD. */
void inputs_give(Inputs *inputs, const Rows *rows);
/* Completes `context`, whose parameters are the variables. */
bool inputs_open(Session *session, Command *command, RunContext *context);
void inputs_close(Inputs *inputs);

/* Writes inside WITH, which run as parts before the rest of their statement. */

typedef struct With With;

/* 0 if it has no such write. `statement` may be NULL. */
int with_part_count(const AstStatement *statement);
/* Binds the parts, sets the command's `with`, and returns the rest, for which it completes the request. */
const AstStatement *with_bind(Session *session, Command *command, BindRequest *request);
/* To be called once the rest is bound. */
void with_note_reads(With *with, const Bound *bound);
bool with_run(Session *session, With *with, const Value *variables);
/* These three take NULL too. The rows are NULL unless the input is a part or a copied table. */
const Rows *with_rows(const With *with, const CatalogTable *table);
bool with_depends_on(const With *with, const Object *object);
void with_free(With *with);

/* INSERT, UPDATE and DELETE: a query has computed the new rows, and they go to the store. */

/* Sets the `writer` and the `sink` of a bound command. */
bool write_bind(Session *session, Command *command);
/* Comes before the query runs, when no rows of any query are in use. Fetches what write_apply will need,
 * and frees the texts that earlier writes of the transaction have left behind. */
void write_prepare(const Command *command);
/* Whether rows of the command's query pass the checks of its table. */
bool write_passes_checks(const Command *command, const Rows *rows, Error *error);
/* `outcome` comes with the query's rows, and leaves with those of RETURNING and the number written. */
bool write_apply(Session *session, Command *command, Outcome *outcome);

/* Which writes can be stored a batch at a time while their query still runs. The batches stay in the cache,
 * where a whole result would go out to memory and come back. */

/* True if the update reads each row of its target only to make that row's new values, at most once, and
 * changes no key. Then nothing can tell that the rows before it were written already. */
bool update_may_stream(const Bound *bound);
/* An insert needs rows that are easy to take back. Whether it reads its target, its plan will tell. */
bool insert_may_stream(const Bound *bound);

/* Deletions whose ON DELETE SET NULL is a whole update, with the table's checks and generated columns. */

/* As store_delete and store_truncate, with the session's error. */
int32_t referential_delete(Session *session, const Table *table, const int32_t *rows, int32_t count);
bool referential_truncate(Session *session, const Table *table);

/* TRUNCATE, which needs no query. Its tables are the command's dependencies. */

bool truncate_bind(Session *session, Command *command);
bool truncate_run(Session *session, const Command *command, Outcome *outcome);

/* The inbox */

bool inbox_is_target(const AstStatement *statement);
/* `rows` has every column of the table. */
bool inbox_post(Session *session, const Table *table, const Rows *rows);
bool inbox_is_wait(const CatalogRoutine *routine);
bool inbox_wait(Session *session);
