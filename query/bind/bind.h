/* Turns syntax trees into Queries: resolves names and types, checks rights, and expands views and functions.
 * Results live in the caller's arena and copy what they need from the statement's tree. */
#pragma once

#include "query/bind/catalog.h"
#include "query/interrupt.h"
#include "query/logical.h"

/* A value that the caller gives to each run: $n, or a routine's argument or variable. */
typedef struct BindVariable {
    const char *name; /* may be NULL; the last of equal names wins */
    Type type;
    bool is_untyped; /* its type is inferred from its first use, and is otherwise TEXT */
    bool is_record;  /* its value points to a BindRecord, or is NULL; only its fields can be read */
} BindVariable;

typedef struct BindRecord {
    int count;
    const char **names;
    Type *types;
    Value *values;
} BindRecord;

/* Rows that the engine gives to a statement whose WITH it has run in parts. */
typedef struct BindGiven {
    LIST(const CatalogTable *) named;  /* virtual tables, which stand for the parts */
    LIST(const CatalogTable *) copied; /* stored tables that are read as inputs */
    bool copies_target;                /* and so is that of an UPDATE or DELETE */
} BindGiven;

typedef struct BindRequest {
    const CatalogReader *catalog;
    Arena *arena;
    AstSource source;         /* of the tree being bound, for carets */
    const char *role;         /* whose rights apply */
    const char *routine_name; /* may qualify variables; may be NULL */
    int variable_count;       /* $n is variable n - 1 */
    const BindVariable *variables;
    const Value *values; /* of the variables, for the fields of records; may be NULL */
    SearchPath path;
    const BindGiven *given;      /* may be NULL */
    const atomic_int *interrupt; /* may be NULL */
} BindRequest;

typedef enum ParameterKind {
    PARAMETER_VARIABLE,
    PARAMETER_SETTING,      /* TEXT; if it is not set, NULL when `is_optional` and otherwise error 42704 */
    PARAMETER_SESSION_USER, /* TEXT */
    PARAMETER_CURRENT_USER, /* TEXT */
    PARAMETER_NOW,          /* TIMESTAMPTZ: when the transaction began */
    PARAMETER_IDENTITY,     /* BIGINT: the next value of the target's identity `column` */
    PARAMETER_FIELD,        /* the field named `setting` of the record in variable number `column` */
} ParameterKind;

typedef struct Parameter {
    ParameterKind kind;
    Type type;
    const char *setting; /* in lower case */
    bool is_optional;
    int column;
    bool is_unused; /* of an untyped variable */
} Parameter;

/* Rows that the engine gives to each run. */
typedef struct BoundInput {
    const CatalogTable *table; /* a virtual table, or the table of AS OF or of bind_load */
    const Query *as_of;        /* one BIGINT, run with the statement's parameters and no inputs; or NULL */
} BoundInput;

typedef struct BoundCheck {
    const char *name;
    int output; /* a BOOLEAN: the row breaks the check if it is false (NULL passes) */
} BoundCheck;

/* How the rows of a write's query are applied. RETURNING is its first `column_count` outputs, and is wanted
 * only for the rows that are applied. NOT NULL and keys are left to storage.
 *
 * Identity values count up from PARAMETER_IDENTITY; afterwards the engine moves the counter past the values
 * that it wrote. For upserts, see upsert.h. */
typedef struct BoundWrite {
    const CatalogTable *target; /* NULL if the statement is not a write */
    int row_output;             /* the target's row number, or -1 for a plain INSERT */
    bool may_repeat;            /* the same row number may come more than once */
    int *values;                /* for each column of the target: its new value's output, or -1 to keep it */
    bool *is_changed;           /* for each column: whether an update, or an upsert's update, may change it */
    LIST(BoundCheck) checks;
    AstConflictAction conflict; /* the engine drops the rows of DO NOTHING itself */
    int conflict_index;         /* the unique index of ON CONFLICT, or -1 for all of them */
} BoundWrite;

typedef struct Bound {
    const Query *query;
    int column_count; /* the first outputs are the result's columns */
    const char **column_names;
    LIST(Parameter) parameters; /* RunContext's: all of the request's variables in order, then the others */
    LIST(BoundInput) inputs;
    LIST(const CatalogObject *) dependencies; /* each once, at any depth */
    /* The first view or function that it reads with another role's rights, or NULL. */
    const CatalogObject *foreign;
    BoundWrite write;
    /* Set for CALL, and for an expression or a SELECT that is only a call of a procedural function. The
     * query's one row is then its arguments, with defaults and casts; a function's column_count is 1. */
    const CatalogRoutine *routine;
} Bound;

/* Each of these returns NULL with an error. */

/* A query, INSERT, UPDATE, DELETE or CALL. */
Bound *bind_statement(const BindRequest *request, const AstStatement *statement, Error *error);
/* One row of `count` values, cast as by assignment to `types` unless that is NULL. A call of a procedural
 * function must stand alone, and its result is not cast. */
Bound *bind_expressions(const BindRequest *request, AstExpr *const *exprs, int count, const Type *types,
                        Error *error);
/* SELECT ... INTO: the first `count` columns are cast as by assignment to `types`. It takes a query or a
 * write with RETURNING. */
Bound *bind_statement_into(const BindRequest *request, const AstStatement *statement, const Type *types,
                           int count, Error *error);
/* An INSERT whose rows are input 0, which has the listed columns of `table` in this order. Its TEXT is not
 * parsed: the input has the columns' own types, and a nulls array for each. */
Bound *bind_load(const BindRequest *request, const CatalogTable *table, const int *columns, int count,
                 Error *error);
/* An UPDATE of all rows that sets `column` to its default or generated value, or nothing if that is -1, and
 * computes every check. Binding it also proves that all of the table's stored expressions are valid, and
 * lists what they depend on. It needs no rights on the table and does not read its store. */
Bound *bind_table_rules(const BindRequest *request, const CatalogTable *table, int column, Error *error);
/* Proves that a view or an inlined function is valid, and lists what it depends on. The object need not be
 * in the catalog yet; it stands in for the one that it would replace. The result is not for running. */
Bound *bind_definition(const BindRequest *request, const CatalogObject *object, Error *error);

bool bind_type(const BindRequest *request, const AstType *ast, Type *type, Error *error);
/* Sets error 42P01 (or 3F000) for a relation that is not there, with a caret and a likely suggestion. */
bool bind_missing_relation(const BindRequest *request, AstPath path, Error *error);
