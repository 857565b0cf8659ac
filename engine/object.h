/* The things that CREATE makes. An object never changes once it is in a directory: an alteration puts a
 * changed clone in its place. Objects are counted, and any thread may hold or release one. */
#pragma once

#include "query/bind/catalog.h"
#include "storage/base/arena.h"
#include "storage/store.h"

typedef struct ColonnadeSession Session;

/* A counted arena. */
typedef struct Pool {
    atomic_int references;
    Arena arena;
    struct Pool *parent; /* held for as long as this one, or NULL */
} Pool;

/* NULL when memory fails. */
Pool *pool_new(Memory *memory, Pool *parent);
Pool *pool_hold(Pool *pool);
void pool_release(Pool *pool);

/* The first four are the binder's CatalogKinds. */
typedef enum ObjectKind {
    OBJECT_TABLE,
    OBJECT_VIEW,
    OBJECT_ROUTINE,
    OBJECT_ENUM,
    OBJECT_SYSTEM,
    OBJECT_SCHEMA,
    OBJECT_ROLE,
} ObjectKind;

typedef struct Grant {
    const char *role; /* or "public" */
    unsigned privileges;
} Grant;

typedef struct RoleSetting {
    const char *name, *value;
} RoleSetting;

typedef struct Role {
    bool can_log_in, is_superuser;
    int connection_limit; /* -1: none */
    const char *verifier; /* of its password, or NULL */
    LIST(const char *) groups;
    LIST(RoleSetting) settings;
} Role;

/* Any thread may read these while the writer sets them. The times are -1 until a run is timed. */
typedef struct SystemStatistics {
    atomic_llong rows, nanoseconds;
    atomic_llong timed_runs, total_nanoseconds;
} SystemStatistics;

typedef struct System {
    const AstSystem *definition;
    bool is_enabled;
    SystemStatistics *statistics;
} System;

typedef struct VirtualRows VirtualRows;

typedef struct Object {
    union {
        CatalogObject named; /* systems, schemas and roles have the schema "" */
        CatalogTable table;
        CatalogView view;
        CatalogRoutine routine;
        CatalogEnum enumeration;
    };
    ObjectKind kind;
    Origin origin;
    int64_t order; /* of creation; a replacement keeps it */
    atomic_int references;
    Pool *pool;       /* holds all that the object points to */
    AstSource source; /* its CREATE statement; tables, schemas and roles have none */
    LIST(Grant) grants;
    const struct SavedRows *original; /* of a derived table that has been edited; see derived.h */
    Pool *original_pool;              /* holds those */
    union {
        struct {
            bool is_component;
            const char *primary_key;     /* the name of its index, or NULL */
            LIST(ForeignKey) keys;       /* a copy of the store's, for readers */
            void (*fill)(VirtualRows *); /* makes the rows of a virtual table */
        };
        const AstRoutine *declaration;
        System system;
        Role role;
    };
} Object;

#define PUBLIC_NAME "public" /* both the default schema and the group of all roles */
#define PG_CATALOG_NAME "pg_catalog"
#define OWNER_NAME "owner"
#define ENTITIES_NAME "entities"

/* The new object has a pool of its own, which holds `syntax`. These return NULL when memory fails. */
Object *object_new(Memory *memory, ObjectKind kind, Pool *syntax);
/* A copy that shares the original's lists and trees, but not its next overload. */
Object *object_clone(const Object *object);
Object *object_hold(const Object *object);
void object_release(const Object *object);

static inline const Object *object_of(const void *catalog_object) { return catalog_object; }
static inline const Object *object_next_overload(const Object *object) {
    return object->kind == OBJECT_ROUTINE ? object_of(object->routine.next_overload) : NULL;
}
static inline bool object_is_stored_table(const Object *object) {
    return object->kind == OBJECT_TABLE && !object->fill;
}

/* "table", "component", "procedure" and so on. */
const char *object_kind_name(const Object *object);
const char *origin_name(Origin origin);
/* -1 if there is none. */
int table_find_column(const Table *table, const char *name);
int table_identity_column(const CatalogTable *table);
/* Sets `list[count]` to the named column, which must exist and not be in the list yet. */
bool table_list_column(const Table *table, const char *name, int *list, int count, Error *error);
/* Whether `key` of `table` is the one that ties a component to its entities. */
bool table_is_entity_key(const Object *table, const ForeignKey *key, const Object *parent);
