/* Single values that cross from one type to another outside any program. */
#pragma once

#include "storage/base/arena.h"
#include "storage/base/error.h"
#include "storage/types.h"

static inline bool type_equals(Type a, Type b) { return a.kind == b.kind && a.labels == b.labels; }
/* Converts as an assignment does, except that text is read in the input form of `to`, and that integers
 * become booleans and enums. New texts go in `arena`, which has no escape. */
bool value_convert(Value *value, Type from, Type to, Arena *arena, Error *error);
/* The same for a value from outside the database, whose text may not be valid and whose REAL not a float. */
bool value_import(Value *value, Type from, Type to, Arena *arena, Error *error);
