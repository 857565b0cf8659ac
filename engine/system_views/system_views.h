/* The catalog as tables: the schema "catalog". */
#pragma once

#include "engine/dml/dml.h"

/* NULL with an error. */
const Rows *virtual_table_rows(Session *session, const Object *table, Arena *arena);
void virtual_tables_close_session(Session *session);
/* Defines them all, in a statement of its own. */
bool catalog_tables_install(Session *session);
#define CATALOG_SCHEMA "catalog"
