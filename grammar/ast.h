/* The syntax tree of statements and of procedural blocks. The conventions are those of ast_query.h. */
#pragma once

#include "grammar/ast_query.h"

typedef struct AstStatement AstStatement;

/* An expression that the catalog keeps: a default, a check, a system's condition. */
typedef struct AstStoredExpr {
    AstExpr *expr;
    AstSource source;
} AstStoredExpr;

/* `name = value` in WITH (...), or an option of COPY, EXPLAIN or a role. A bare name has the value "true". */
typedef struct AstOption {
    AstName name;
    const char *value;
} AstOption;
typedef AST_LIST(AstOption) AstOptionList;

/* SET c = value. `(a, b) = (x, y)` is split in two; only `(a, b) = (SELECT ...)` has several columns. */
typedef struct AstAssignment {
    AstNameList columns;
    AstExpr *value;
} AstAssignment;
typedef AST_LIST(AstAssignment) AstAssignmentList;

typedef enum AstConflictAction {
    AST_CONFLICT_FAIL,
    AST_CONFLICT_NOTHING,
    AST_CONFLICT_UPDATE
} AstConflictAction;

typedef struct AstConflict {
    AstConflictAction action;
    int position;
    AstNameList columns;
    AstName constraint;
    AstAssignmentList assignments;
    AstExpr *where;
} AstConflict;

/* INSERT, UPDATE and DELETE. */
typedef struct AstWrite {
    AstWith with;
    AstPath table;
    AstName alias;
    AstNameList columns;           /* INSERT */
    AstQuery *query;               /* INSERT; NULL for DEFAULT VALUES */
    AstConflict conflict;          /* INSERT */
    AstAssignmentList assignments; /* UPDATE */
    AstFromList from;              /* UPDATE ... FROM, DELETE ... USING */
    AstExpr *where;
    AstItemList returning;
} AstWrite;

typedef enum AstConstraintKind {
    AST_PRIMARY_KEY,
    AST_UNIQUE,
    AST_CHECK,
    AST_FOREIGN_KEY,
} AstConstraintKind;

typedef enum AstKeyAction {
    AST_NO_ACTION,
    AST_RESTRICT,
    AST_CASCADE,
    AST_SET_NULL,
    AST_SET_DEFAULT,
} AstKeyAction;

typedef struct AstConstraint {
    AstConstraintKind kind;
    int position;
    AstName name;
    AstNameList columns; /* for a CHECK, the column that it was written on, if any */
    AstStoredExpr check;
    AstPath referenced;
    AstNameList referenced_columns; /* none: its primary key */
    AstKeyAction on_delete, on_update;
} AstConstraint;

typedef enum AstIdentity { AST_IDENTITY_NONE, AST_IDENTITY_BY_DEFAULT, AST_IDENTITY_ALWAYS } AstIdentity;

/* A table's column, a routine's argument or result column, or a variable. */
typedef struct AstColumn {
    AstName name; /* an argument may have none */
    AstType type;
    bool is_not_null;
    AstIdentity identity; /* SERIAL is BY_DEFAULT; either kind sets is_not_null */
    AstStoredExpr default_value, generated;
} AstColumn;
typedef AST_LIST(AstColumn) AstColumnList;

/* Constraints written on a column are in `constraints` with the others. */
typedef struct AstTable {
    AstColumnList columns;
    AST_LIST(AstConstraint) constraints;
} AstTable;

/* CREATE VIEW and CREATE TABLE AS. */
typedef struct AstView {
    AstNameList columns;
    AstOptionList options;
    AstQuery *query;
    AstSource source; /* of the query */
} AstView;

typedef struct AstIndex {
    AstPath table;
    AstNameList columns; /* ASC and DESC are accepted and dropped */
    bool is_unique;
} AstIndex;

typedef enum AstLanguage {
    AST_LANGUAGE_SQL,        /* the body is for parse_statement */
    AST_LANGUAGE_EXPRESSION, /* RETURN expr: for parse_expression */
    AST_LANGUAGE_PLPGSQL,    /* for parse_block */
} AstLanguage;

/* CREATE FUNCTION, CREATE PROCEDURE and DO. IMMUTABLE, STABLE, VOLATILE and PARALLEL are dropped. */
typedef struct AstRoutine {
    AstColumnList arguments;
    AstType result;               /* NONE for a procedure and for RETURNS TABLE */
    bool returns_set;             /* RETURNS TABLE or RETURNS SETOF */
    AstColumnList result_columns; /* RETURNS TABLE */
    AstLanguage language;
    AstSource body; /* without its quotes, and not yet parsed; `start` is where its first byte stands */
    bool is_strict, is_security_definer;
} AstRoutine;

typedef struct AstSystem {
    AstName schedule;
    AstNameList after, before;
    AstStoredExpr when;
    AstStatement *body; /* a write, TRUNCATE, CALL or RUN SCHEDULE */
} AstSystem;

typedef enum AstAlterKind {
    AST_ALTER_ADD,             /* table: one column with its constraints, or one constraint */
    AST_ALTER_DROP_COLUMN,     /* name */
    AST_ALTER_DROP_CONSTRAINT, /* name */
    AST_ALTER_RENAME,          /* new_name */
    AST_ALTER_RENAME_COLUMN,   /* name, new_name */
    AST_ALTER_SET_DEFAULT,     /* name, default_value (none: DROP DEFAULT) */
    AST_ALTER_SET_NOT_NULL,    /* name */
    AST_ALTER_DROP_NOT_NULL,   /* name */
    AST_ALTER_TYPE,            /* name, type [, default_value, which is USING] */
} AstAlterKind;

typedef struct AstAlter {
    AstAlterKind kind;
    AstTable table;
    AstName name, new_name;
    AstStoredExpr default_value;
    AstType type;
    bool is_optional; /* the action's own IF EXISTS or IF NOT EXISTS */
} AstAlter;

typedef enum AstObjectKind {
    AST_OBJECT_TABLE,
    AST_OBJECT_COMPONENT,
    AST_OBJECT_VIEW,
    AST_OBJECT_INDEX,
    AST_OBJECT_TYPE,
    AST_OBJECT_SCHEMA,
    AST_OBJECT_FUNCTION,
    AST_OBJECT_PROCEDURE,
    AST_OBJECT_ROUTINE,
    AST_OBJECT_SYSTEM,
    AST_OBJECT_ROLE,
} AstObjectKind;

typedef struct AstObject {
    AstPath path;
    bool has_signature;
    AstColumnList arguments;
} AstObject;
typedef AST_LIST(AstObject) AstObjectList;

/* DROP and TRUNCATE. */
typedef struct AstDrop {
    AstObjectKind kind;
    AstObjectList objects;
    bool restarts_identity;
} AstDrop;

typedef struct AstComment {
    AstObjectKind kind;
    AstObject object;
    AstName column;
    const char *text; /* NULL removes it */
} AstComment;

/* CREATE ROLE, CREATE USER (which starts with the option login) and ALTER ROLE. The options are login and
 * superuser ("true" or "false"), password (NULL for none) and connection_limit. */
typedef struct AstRole {
    AstOptionList options;
    AstNameList in_roles;
} AstRole;

typedef enum AstPrivilege {
    AST_MAY_SELECT = 1,
    AST_MAY_INSERT = 2,
    AST_MAY_UPDATE = 4,
    AST_MAY_DELETE = 8,
    AST_MAY_TRUNCATE = 16,
    AST_MAY_EXECUTE = 32,
    AST_MAY_USE = 64,
    AST_MAY_CREATE = 128,
    AST_MAY_ALL = 255,
} AstPrivilege;

/* GRANT and REVOKE. `GRANT role TO ...` has the kind ROLE and no privileges. */
typedef struct AstGrant {
    unsigned privileges;
    AstObjectKind kind;
    bool is_all_in_schema; /* ON ALL TABLES IN SCHEMA s: the objects are schemas */
    AstObjectList objects;
    AstNameList grantees; /* may hold "public" */
} AstGrant;

/* SET, RESET and SHOW. SET ROLE, SET TIME ZONE and SHOW TRANSACTION ISOLATION LEVEL have the names role,
 * timezone and transaction_isolation. */
typedef struct AstSetting {
    const char *name;  /* with its dots; NULL for ALL */
    const char *value; /* a list is joined by ", "; NULL for DEFAULT and for RESET */
    AstName role;      /* ALTER ROLE role SET ... */
    bool is_local;
} AstSetting;

typedef enum AstIsolation {
    AST_ISOLATION_DEFAULT,
    AST_READ_COMMITTED, /* also READ UNCOMMITTED */
    AST_REPEATABLE_READ,
    AST_SERIALIZABLE,
} AstIsolation;

typedef struct AstTransaction {
    AstIsolation isolation;
    bool is_read_only;
} AstTransaction;

typedef struct AstCopy {
    AstPath table; /* or a query */
    AstNameList columns;
    AstQuery *query;
    bool is_from;
    const char *file;      /* NULL for STDIN and STDOUT */
    AstOptionList options; /* the old spelling CSV is format = "csv" */
} AstCopy;

typedef struct AstExplain {
    bool is_analyze, shows_code;
    AstStatement *statement;
} AstExplain;

/* Each comment names the members that the kind uses. */
typedef enum AstStatementKind {
    AST_QUERY,            /* query */
    AST_INSERT,           /* write */
    AST_UPDATE,           /* write */
    AST_DELETE,           /* write */
    AST_TRUNCATE,         /* drop, cascade */
    AST_CALL_PROCEDURE,   /* expr, an AST_CALL */
    AST_DO,               /* routine */
    AST_RUN_SCHEDULE,     /* path */
    AST_CREATE_SCHEMA,    /* path */
    AST_CREATE_TABLE,     /* path, table */
    AST_CREATE_COMPONENT, /* path, table */
    AST_CREATE_TABLE_AS,  /* path, view */
    AST_CREATE_VIEW,      /* path, view */
    AST_CREATE_INDEX,     /* path (may be absent), index */
    AST_CREATE_ENUM,      /* path, labels */
    AST_CREATE_FUNCTION,  /* path, routine */
    AST_CREATE_PROCEDURE, /* path, routine */
    AST_CREATE_SYSTEM,    /* path, system */
    AST_CREATE_ROLE,      /* path, role */
    AST_ALTER_TABLE,      /* path, alter, cascade */
    AST_ALTER_ENUM,       /* path, labels: the new one, and its neighbour if one is named */
    AST_ALTER_SYSTEM,     /* path, is_enabled */
    AST_ALTER_SCHEDULE,   /* path, labels: its systems */
    AST_ALTER_ROLE,       /* path, role */
    AST_ALTER_ROLE_SET,   /* setting */
    AST_DROP,             /* drop, cascade */
    AST_COMMENT,          /* comment */
    AST_GRANT,            /* grant */
    AST_REVOKE,           /* grant */
    AST_SET,              /* setting */
    AST_RESET,            /* setting */
    AST_SHOW,             /* setting */
    AST_BEGIN,            /* transaction */
    AST_SET_TRANSACTION,  /* transaction; also SET SESSION CHARACTERISTICS */
    AST_SAVEPOINT,        /* path */
    AST_RELEASE,          /* path */
    AST_ROLLBACK_TO,      /* path */
    AST_COMMIT,           /* nothing */
    AST_ROLLBACK,         /* nothing */
    AST_EXPLAIN,          /* explain */
    AST_COPY,             /* copy */
    AST_SAVE,             /* file */
    AST_LOAD,             /* file */
    AST_REWIND,           /* expr */
    AST_DEALLOCATE,       /* path (absent for ALL) */
    AST_DISCARD,          /* path: "all", "plans", ... */
} AstStatementKind;

/* FOR UPDATE and its kin, anywhere in a statement. */
typedef enum AstLock { AST_LOCK_NONE, AST_LOCK_WAIT, AST_LOCK_NOWAIT } AstLock;

struct AstStatement {
    AstStatementKind kind;
    int position;
    AstSource source;    /* without the semicolon */
    int parameter_count; /* the highest $n; set on the outermost statement */
    AstLock lock;
    AstPath path;
    bool or_replace, if_exists, if_not_exists, cascade, is_temporary;
    union {
        AstQuery *query;
        AstExpr *expr;
        AstWrite write;
        AstTable table;
        AstView view;
        AstIndex index;
        AstNameList labels;
        AstRoutine routine;
        AstSystem system;
        AstAlter alter;
        bool is_enabled;
        AstDrop drop;
        AstComment comment;
        AstRole role;
        AstGrant grant;
        AstSetting setting;
        AstTransaction transaction;
        AstExplain explain;
        AstCopy copy;
        const char *file;
    };
};

typedef struct AstStep AstStep;
typedef AST_LIST(AstStep *) AstStepList;

typedef struct AstBranch {
    AstExpr *condition; /* NULL for ELSE, which comes last */
    AstStepList steps;
} AstBranch;

typedef enum AstStepKind {
    AST_STEP_BLOCK,     /* variables, steps */
    AST_STEP_ASSIGN,    /* variable, expr */
    AST_STEP_SQL,       /* statement [, into, is_strict] */
    AST_STEP_PERFORM,   /* statement, a query whose rows are dropped */
    AST_STEP_IF,        /* branches */
    AST_STEP_LOOP,      /* [expr, the condition of WHILE], steps */
    AST_STEP_FOR,       /* variable, expr .. stop [BY stride], is_reverse, steps */
    AST_STEP_FOR_ROWS,  /* into, statement, steps */
    AST_STEP_EXIT,      /* [expr]; the parser has checked that it is in a loop */
    AST_STEP_CONTINUE,  /* likewise */
    AST_STEP_RETURN,    /* [expr] */
    AST_STEP_RAISE,     /* severity, format, arguments [, hint, detail, code] */
    AST_STEP_ROW_COUNT, /* GET DIAGNOSTICS variable = ROW_COUNT */
} AstStepKind;

typedef enum AstSeverity { AST_RAISE_EXCEPTION, AST_RAISE_WARNING, AST_RAISE_NOTICE } AstSeverity;

/* One statement of a plpgsql body. FOUND is an ordinary column reference, and `NULL;` leaves no step. */
struct AstStep {
    AstStepKind kind;
    int position;
    AstColumnList variables;
    AstStepList steps;
    AST_LIST(AstBranch) branches;
    AstName variable;
    AstExpr *expr, *stop, *stride;
    AstStatement *statement;
    AstNameList into;
    bool is_strict, is_reverse;
    AstSeverity severity;
    const char *format; /* has one % for each argument; %% is a percent sign */
    AstExprList arguments;
    AstExpr *hint, *detail, *code;
};
