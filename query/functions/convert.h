/* Converts single values from one type to another. New texts go in `arena`. */
#pragma once

#include "query/functions/function.h"

/* As an explicit cast does, except that any two types meet through their text forms if nothing else fits. */
bool value_convert(Value *value, Type from, Type to, Arena *arena, Error *error);
/* The same for a value from outside the database, whose text may not be valid and whose REAL not a float. */
bool value_import(Value *value, Type from, Type to, Arena *arena, Error *error);
/* Rounds to NUMERIC(p, s), or fits to VARCHAR(n): an explicit cast cuts anything off, and an assignment only
 * spaces. */
bool value_fit(Value *value, Type type, int modifier, bool is_explicit, Arena *arena, Error *error);
