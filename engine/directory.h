/* All objects by name. The writer changes its directory in place, tied to the store's transaction; readers
 * on other threads get a frozen copy with each snapshot. */
#pragma once

#include "engine/object.h"
#include "storage/store.h"

typedef struct Catalog {
    Memory *memory;
    int count, capacity, system_count;
    const Object **slots;
    uint64_t generation;        /* equal generations mean equal contents */
    uint64_t rights_generation; /* changes with roles and schemas only */
} Catalog;

/* The writer's directory. It holds its objects. */
typedef struct Definitions {
    Catalog directory;
    Store *store;
    Catalog *frozen; /* a copy of the present contents, or NULL */
    uint64_t last_generation;
    int64_t last_order;
    const Object **enums; /* every enum there has been, since results may point at their labels */
    int enum_count;
    uint64_t neighbours[2048]; /* a bit for the hash of each name that has ever been in AFTER or BEFORE */
} Definitions;

void definitions_init(Definitions *definitions, Memory *memory, Store *store);
/* The store must be freed first. */
void definitions_fini(Definitions *definitions);
/* Takes `old` out and puts `fresh` in; either may be NULL. For routines, both are first overloads. */
bool definitions_replace(Definitions *definitions, const Object *old, const Object *fresh, Error *error);
/* False only if no system has the name in its AFTER, or else in its BEFORE. */
bool definitions_may_name(const Definitions *definitions, const char *system, bool in_after);
/* A copy to publish, which lives as long as any snapshot that has it. NULL when memory fails. */
Catalog *definitions_freeze(Definitions *definitions);

/* Tables and views share their names, so either kind finds both. A NULL schema is the default one. */
const Object *directory_find(const Catalog *directory, ObjectKind kind, const char *schema, const char *name);
bool directory_holds(const Catalog *directory, const Object *object);
/* What stands in the object's place now, which may be a clone or a replacement; or NULL. */
const Object *directory_current(const Catalog *directory, const Object *object);

typedef struct CatalogCursor {
    int slot;
    const Object *object;
} CatalogCursor;

/* Every object and overload, in no order, and then NULL. The cursor starts as zero. */
const Object *directory_next(const Catalog *directory, CatalogCursor *cursor);

typedef LIST(const Object *) ObjectList;

/* Into the order of creation. */
void objects_sort(ObjectList objects);
/* Every object and overload, in the order of creation. The items are NULL when the arena fails. */
ObjectList directory_list(const Catalog *directory, Arena *arena);
/* The object of the table with this id in the store, or NULL. */
const Object *directory_table(const Catalog *directory, int id);
/* The directory as the binder reads it. */
CatalogReader directory_catalog(const Catalog *directory);
