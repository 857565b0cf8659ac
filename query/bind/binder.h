/* The state of one binding, and the services that every part of the binder shares. A binding is an attempt:
 * a function that takes the Binder leaves it on any error, and owns nothing but memory in its two arenas. */
#pragma once

#include "query/bind/bind.h"
#include "storage/base/attempt.h"
#include "storage/base/spelling.h"

enum {
    BIND_MAX_NESTING = 2000,     /* of syntax, counted through views and functions */
    BIND_MAX_HEIGHT = 3000,      /* of the bound graph */
    BIND_MAX_EXPANSION = 200000, /* syntax nodes and columns bound on behalf of views, functions and CTEs */
    BIND_MAX_SOURCES = 128,      /* in one FROM */
    BIND_MAX_COLUMNS = 1664,     /* in one select list */
    BIND_MAX_ITEMS = 1000,       /* CTEs, windows, aggregates or keys in one query */
};

/* The text being bound: the statement, or a view, function or stored expression that it uses. */
typedef struct Body {
    const struct Body *caller;
    int call_position; /* in the caller */
    const CatalogObject *object;
    AstSource source;
    const char *role;    /* whose rights apply; NULL needs none */
    const char *definer; /* current_user, unless that is the caller of the statement */
    Expr **arguments;    /* of the function `object` */
    SearchPath path;
} Body;

typedef struct MemoEntry {
    uint64_t hash;
    void *item;
} MemoEntry;

/* An open hash table of pointers. */
typedef struct Memo {
    MemoEntry *entries;
    int count, capacity;
} Memo;

typedef struct Binder {
    Attempt attempt; /* allocates the result */
    Attempt scratch; /* the same attempt, in an arena that is dropped when binding ends */
    const BindRequest *request;
    const CatalogReader *catalog;
    Bound *bound;
    const Body *body;
    struct Trial *trial;          /* the innermost; see scope.h */
    const CatalogObject *defined; /* the object of bind_definition */
    bool *is_untyped;             /* for each variable */
    ExprList untyped_parameters;
    Memo exprs, expansions;
    int nesting, expansion_depth, expansion_size;
    bool reads_pg_catalog;
    Query *fenced; /* the last view that is materialized only because it has another role's rights */
    char hint[ERROR_HINT_SIZE]; /* for the error that is about to be raised */
} Binder;

/* `position` is a byte of the current body's text, or -1 for none. */
_Noreturn void binder_fail(Binder *b, int position, SqlState state, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
/* Raises the error that is already in `b->attempt.error`. */
_Noreturn void binder_raise(Binder *b, int position);
/* Sets the hint of the error that is about to be raised. */
void binder_hint(Binder *b, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Runs `work` as an attempt within the binding, and returns false if it was left early. The caller then deals
 * with the cause, or leaves the binding in turn. */
bool binder_try(Binder *b, void (*work)(Binder *b, void *context), void *context);
/* A copy in the result's arena. */
const Text *binder_text(Binder *b, const char *bytes, size_t length);

/* Each recursive call stands between these two, so that deep syntax gets an error before the stack ends. */
void binder_descend(Binder *b, int position);
static inline void binder_ascend(Binder *b) { b->nesting--; }
/* Counts work towards BIND_MAX_EXPANSION. */
void binder_charge(Binder *b, int position, int size);
/* Fails with "a query can have at most <limit> <what>" if `count` is above the limit. */
void binder_limit(Binder *b, int position, int count, int limit, const char *what);

/* Whether a body that has been entered has other rights than its caller. */
bool body_changes_rights(const Body *body);
/* Enters the text of `body->object`, which is named at `position`. Fills in the caller. */
void binder_enter(Binder *b, Body *body, int position);
void binder_leave(Binder *b);

/* NULL if there is none. */
const CatalogObject *binder_find(Binder *b, CatalogKind kind, AstPath path);
_Noreturn void binder_missing(Binder *b, CatalogKind kind, AstPath path);
/* Checks the right, and records the dependency. */
void binder_use(Binder *b, const CatalogObject *object, AstPrivilege privilege, int position);
void binder_depend(Binder *b, const CatalogObject *object);
/* The hidden parameter like `wanted`, which is added if it is new. */
Expr *binder_parameter(Binder *b, Parameter wanted);

/* The entry whose item `matches` the key, or else a new one with a NULL item for the caller to fill at once.
 */
MemoEntry *memo_entry(Binder *b, Memo *memo, uint64_t hash,
                      bool (*matches)(const void *item, const void *key), const void *key);

/* Finds the likeliest meaning of a misspelt name. Start with {.name.wanted = name}. */
typedef struct Suggestion {
    Spelling name;
    const char *schema; /* of the best name, if it must be shown */
} Suggestion;

/* `schema` is shown before the name, and may be NULL. */
void suggestion_add(Suggestion *suggestion, const char *schema, const char *name);
void suggestion_add_objects(Binder *b, Suggestion *suggestion, CatalogKind kind);
void suggestion_hint(Binder *b, const Suggestion *suggestion);
