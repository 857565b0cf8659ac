/* The catalog: what has been defined, who may use it, and its SQL text. Nothing here knows of sessions. */
#pragma once

#include "grammar/ast.h"
#include "grammar/parse.h"
#include "query/bind/catalog.h"
#include "storage/base/attempt.h"
#include "storage/store.h"

/* The things that CREATE makes. An object never changes once it is in a catalog: an alteration puts a
 * changed clone in its place. Objects are counted, and any thread may hold or release one. */

/* A counted arena, which is freed with its last holder. */
typedef struct SharedArena {
    atomic_int references;
    Arena arena;
    struct SharedArena *parent; /* held for as long as this one, or NULL */
} SharedArena;

/* NULL when memory fails. */
SharedArena *shared_arena_new(Memory *memory, SharedArena *parent);
SharedArena *shared_arena_hold(SharedArena *shared);
void shared_arena_release(SharedArena *shared);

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

typedef struct Comment {
    const char *column; /* empty for the object itself */
    const char *text;
} Comment;
typedef LIST(Comment) CommentList;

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
    bool is_temporary; /* a session's own schema, or something in it */
    int64_t order;     /* of creation; a replacement keeps it */
    atomic_int references;
    SharedArena *shared; /* holds all that the object points to */
    AstSource source;    /* its CREATE statement; tables, schemas and roles have none */
    LIST(Grant) grants;
    CommentList comments;
    const struct SavedRows *original; /* of a derived table that has been edited; see persist/persist.h */
    SharedArena *original_arena;      /* holds those */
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
#define INFORMATION_SCHEMA_NAME "information_schema"
#define TEMPORARY_NAME "pg_temp" /* stands for the session's own schema */
#define OWNER_NAME "owner"
#define ENTITIES_NAME "entities"

enum { NAME_SIZE = 64 };

/* The new object has a arena of its own, which holds `syntax`. These return NULL when memory fails. */
Object *object_new(Memory *memory, ObjectKind kind, SharedArena *syntax);
/* A copy that shares the original's lists and trees, but not its next overload. */
Object *object_clone(const Object *object);
/* A copy whose definition will stay the same, so that what is bound to the original remains good. It is known
 * by having the very same arena, to which nothing may be added. */
Object *object_clone_alike(const Object *object);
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
/* NULL if there is none. */
const char *object_comment(const Object *object, const char *column);
const char *origin_name(Origin origin);
/* -1 if there is none. */
int table_find_column(const Table *table, const char *name);
int table_identity_column(const CatalogTable *table);
/* Sets `list[count]` to the named column, which must exist and not be in the list yet. */
bool table_list_column(const Table *table, const char *name, int *list, int count, Error *error);
/* Whether `key` of `table` is the one that ties a component to its entities. */
bool table_is_entity_key(const Object *table, const ForeignKey *key, const Object *parent);

/* All objects by name. The writer changes its catalog in place, tied to the store's transaction; readers
 * on other threads get a frozen copy with each snapshot. */

/* Objects of PostgreSQL's two schemas that are kept elsewhere, and never change. */
typedef struct Annex {
    const Object *(*find)(struct Annex *annex, ObjectKind kind, const char *schema, const char *name);
} Annex;

typedef struct Catalog {
    Annex *annex; /* only the binder looks there */
    Memory *memory;
    int count, capacity, system_count;
    const Object **slots;
    uint64_t generation;        /* equal generations mean equal contents */
    uint64_t rights_generation; /* changes with roles and schemas only */
} Catalog;

/* The writer's catalog. It holds its objects. */
typedef struct Definitions {
    Catalog catalog;
    Store *store;
    Catalog *frozen; /* a copy of the present contents, or NULL */
    uint64_t last_generation;
    int64_t last_order;
    const Object **enums; /* every enum there has been, since results may point at their labels */
    int enum_count;
    bool has_search_paths;     /* any object has ever had one of its own */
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
const Object *catalog_find(const Catalog *catalog, ObjectKind kind, const char *schema, const char *name);
/* The same for a name as SQL gives it: without a schema it is looked for along the path, and then in
 * pg_catalog. */
const Object *catalog_search(const Catalog *catalog, SearchPath path, ObjectKind kind, const char *schema,
                             const char *name);
/* Takes the next schema that exists off the path, and then gives NULL. */
const Object *search_path_next(const Catalog *catalog, SearchPath *path);
/* The path as an object keeps it: just the schemas that exist now, or NULL if that is the default. */
const char *search_path_fix(const Catalog *catalog, SearchPath path, const Attempt *attempt);
bool catalog_holds(const Catalog *catalog, const Object *object);
/* Whether it holds the object, or a copy from object_clone_alike. */
bool catalog_holds_alike(const Catalog *catalog, const Object *object);
/* What stands in the object's place now, which may be a clone or a replacement; or NULL. */
const Object *catalog_current(const Catalog *catalog, const Object *object);

typedef struct CatalogCursor {
    int slot;
    const Object *object;
} CatalogCursor;

/* Every object and overload, in no order, and then NULL. The cursor starts as zero. */
const Object *catalog_next(const Catalog *catalog, CatalogCursor *cursor);

typedef LIST(const Object *) ObjectList;

/* Into the order of creation. */
void objects_sort(ObjectList objects);
/* Every object and overload, in the order of creation. */
ObjectList catalog_list(const Catalog *catalog, const Attempt *attempt);
/* The object of the table with this id in the store, or NULL. */
const Object *catalog_table(const Catalog *catalog, int id);
/* The catalog as the binder reads it. */
CatalogReader catalog_reader(const Catalog *catalog);

/* What a role may do. A role has the rights of "public" and of every group that it is in, at any depth. */

bool rights_is_superuser(const Catalog *catalog, const char *role);
bool rights_is_member(const Catalog *catalog, const char *role, const char *group);
/* Whether the role may reach the object's schema and has the privilege. */
bool rights_allow(const Catalog *catalog, const char *role, const Object *object, AstPrivilege privilege);

/* These set error 42501. `action` completes "permission denied to ...". */
bool rights_require(const Catalog *catalog, const char *role, const Object *object, AstPrivilege privilege,
                    Error *error);
bool rights_require_owner(const Catalog *catalog, const char *role, const Object *object, Error *error);
bool rights_require_superuser(const Catalog *catalog, const char *role, const char *action, Error *error);

/* Schedules */

enum { MAX_SYSTEMS = 2000 }; /* in one schedule */
/* The systems of a schedule, enabled or not, in the order in which they run: that of their creation, except
 * that each is moved up or back as far as AFTER and BEFORE demand. Fails if those form a ring. */
bool schedule_order(const Catalog *catalog, const char *name, Arena *arena, ObjectList *order, Error *error);

/* Objects as SQL text, which is built within an attempt. */

typedef struct Sql {
    const Attempt *attempt;
    char *text; /* NULL until something is added */
    size_t length, capacity;
    bool names_public; /* for text that will be read along another search path */
} Sql;

void sql_add(Sql *sql, const char *format, ...) __attribute__((format(printf, 2, 3)));
const char *sql_text(const Attempt *attempt, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* In double quotes if it needs them. */
void sql_add_name(Sql *sql, const char *name);
void sql_add_string(Sql *sql, const char *string);
/* With its schema, unless that is the default one. */
void sql_add_path(Sql *sql, const Object *object);
void sql_add_type(Sql *sql, Type type);
/* "a integer, b text" */
void sql_add_fields(Sql *sql, const CatalogField *fields, int count);

/* Each of these adds whole statements, with a semicolon and a newline after each. */

/* What creates the object. For a table that is its columns, checks and indexes, and a role has no password.
 */
void describe_object(Sql *sql, const Object *object);
void describe_foreign_keys(Sql *sql, const Catalog *catalog, const Object *table);
