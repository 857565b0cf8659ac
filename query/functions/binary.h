/* PostgreSQL's numbers for types, and the binary form of each. */
#pragma once

#include "query/functions/function.h"

/* An enum goes as TEXT. */
int32_t type_oid(Type type);
/* False for a type that is not known. */
bool type_of_oid(int32_t oid, Type *type);
/* -1 if it varies. */
int type_binary_size(Type type);

/* For a type whose size does not vary. Returns the end of what it wrote. */
char *binary_put_fixed(Value value, Type type, char *out);
/* NULL when the arena fails. */
const Text *binary_format(Value value, Type type, Arena *arena);
bool binary_parse(const char *bytes, size_t length, Type type, Arena *arena, Value *value, Error *error);
