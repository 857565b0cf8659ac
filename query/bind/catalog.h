/* The objects that names refer to, as the binder reads them. The engine owns them, and may embed each in a
 * larger struct. Whatever a bound statement depends on must outlive it.
 *
 * Each stored tree comes with an AstSource for carets: byte `position - start` of its text. */
#pragma once

#include "grammar/ast.h"
#include "storage/table.h"

typedef enum CatalogKind { CATALOG_TABLE, CATALOG_VIEW, CATALOG_ROUTINE, CATALOG_ENUM } CatalogKind;

/* The first member of every object. */
typedef struct CatalogObject {
    CatalogKind kind;
    const char *schema, *name;
    const char *owner;       /* a role */
    const char *search_path; /* the schemas in which its text finds names; NULL for the default */
    bool sees_temporary;     /* its text finds its caller's temporary tables too */
} CatalogObject;

/* Where a name without a schema is looked for. Zero is the default schema alone. */
typedef struct SearchPath {
    const char *schemas;   /* parted by commas */
    const char *user;      /* what "$user" stands for among them */
    const char *temporary; /* a schema that comes first */
} SearchPath;

static inline SearchPath search_path_within(SearchPath caller, const CatalogObject *object) {
    return (SearchPath){object->search_path, NULL, object->sees_temporary ? caller.temporary : NULL};
}

/* What a Column does not say. An expression that is absent is NULL. */
typedef struct CatalogColumn {
    AstStoredExpr default_value, generated;
    AstIdentity identity;
    int modifier; /* see storage/base/modifier.h */
} CatalogColumn;

typedef struct CatalogCheck {
    const char *name;
    AstStoredExpr condition;
} CatalogCheck;

typedef struct CatalogTable {
    CatalogObject object;
    Table *table;           /* without a store it is virtual: read-only, and its rows are given to each run */
    CatalogColumn *columns; /* one for each of the table's; may be NULL if it is virtual */
    int check_count;
    CatalogCheck *checks;
} CatalogTable;

/* Everything inside a view is read with its owner's rights. */
typedef struct CatalogView {
    CatalogObject object;
    AstView definition; /* its options are not read */
    bool is_shared;
} CatalogView;

/* An argument or a result column. */
typedef struct CatalogField {
    const char *name; /* may be NULL */
    Type type;
    AstStoredExpr default_value;
} CatalogField;

typedef enum RoutineKind {
    ROUTINE_SCALAR,     /* inlined */
    ROUTINE_TABLE,      /* inlined, in FROM */
    ROUTINE_PROCEDURAL, /* a function that the engine runs */
    ROUTINE_PROCEDURE,
} RoutineKind;

typedef struct CatalogRoutine {
    CatalogObject object;
    RoutineKind kind;
    int argument_count, result_count; /* a scalar function has one result, and a procedure none */
    CatalogField *arguments, *results;
    bool is_strict, is_security_definer;
    const AstQuery *query; /* the body of an inlined function is a query or an expression */
    const AstExpr *expr;
    AstSource source;
    struct CatalogRoutine *next_overload;
} CatalogRoutine;

typedef struct CatalogEnum {
    CatalogObject object;
    EnumType type;                   /* of the first version only, which is the one that values refer to */
    const struct CatalogEnum *first; /* the version that CREATE TYPE made */
    int created_count, label_count;  /* its labels, and this version's */
    int most_labels;                 /* of the first version: the length of the array, which never shrinks */
} CatalogEnum;

typedef struct CatalogReader {
    void *user;
    /* NULL if there is none. `schema` is NULL for a bare name. CATALOG_TABLE finds views too, and
     * CATALOG_ROUTINE the first overload. This is called for every name and every call, so it should hash. */
    const CatalogObject *(*find)(void *user, SearchPath path, CatalogKind kind, const char *schema,
                                 const char *name);
    /* The first schema of the path that exists, or NULL. */
    const char *(*first_schema)(void *user, SearchPath path);
    /* Calls `visit` for every object. Used only to word errors. */
    void (*each)(void *user, void (*visit)(void *context, const CatalogObject *), void *context);
    bool (*has_schema)(void *user, const char *schema);
    /* Whether `role` may reach the object's schema and has the privilege. NULL allows everything. */
    bool (*is_allowed)(void *user, const char *role, const CatalogObject *object, AstPrivilege privilege);
} CatalogReader;
