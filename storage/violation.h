/* How the errors of broken keys show values. */
#pragma once

#include "storage/store.h"

typedef const Text *ValueFormatter(Value value, Type type, struct Arena *arena);

/* Until there is one, they show none. */
void store_set_formatter(Store *store, ValueFormatter *format);
