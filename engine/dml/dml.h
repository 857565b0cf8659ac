/* Commands: queries, INSERT, UPDATE, DELETE and TRUNCATE, and the way in to every other statement. */
#pragma once

#include "engine/rows/rows.h"
#include "engine/session/session.h"
#include "query/bind/bind.h"
#include "query/sieve.h"

/* A command is one statement or expression made ready to run in one session. It is bound when it first runs,
 * and again when an object that it depends on has been replaced. */

/* Where a command stands: whose rights it has, and the variables that it can name. */
typedef struct Scope {
    const char *role;    /* from session_intern */
    SharedArena *syntax; /* holds its tree */
    const char *routine_name;
    int variable_count;
    const BindVariable *variables;
    const Object *within; /* the routine or system whose search path applies, or NULL for the session's */
} Scope;

static inline SearchPath scope_path(const Session *session, Scope scope) {
    SearchPath own = session_search_path(session);
    return scope.within ? search_path_within(own, &scope.within->named) : own;
}

typedef enum CommandForm {
    FORM_STATEMENT, /* `statement`; with `types`, its first `count` columns are cast to them */
    FORM_VALUES,    /* one row of `count` `exprs`, cast to `types` unless that is NULL */
    FORM_CONDITION, /* `exprs[0]`; ask it with command_test */
    FORM_LOAD,      /* inserts the rows of command_load into the `count` `columns` of `table` */
    FORM_RULES,     /* checks all rows of `table`, after filling `columns[0]` if `count` is 1 */
} CommandForm;

/* What a command is to do. All that it points to must outlive the command. */
typedef struct CommandSpec {
    CommandForm form;
    Scope scope;
    AstSource source;
    const AstStatement *statement;
    AstExpr *const *exprs;
    const Type *types;
    const Object *table;
    const int *columns;
    int count;
    const BindGiven *given;   /* for a part of a statement with writes inside WITH, */
    const struct With *whole; /* and the rows of those */
} CommandSpec;

typedef enum Action {
    ACTION_READ,
    ACTION_WRITE,
    ACTION_CALL,
    ACTION_TRUNCATE,
    ACTION_SCHEDULE,
    ACTION_UTILITY, /* anything else, run from its tree */
} Action;

typedef struct Command {
    uint64_t catalog_version; /* the session's, when the binding was last known to hold; 0 if there is none */
    bool has_guard;
    int guard;          /* the id of a table; while that is empty, the command gives and changes nothing */
    uint64_t judged_at; /* the constant version for which `verdict` holds */
    Verdict verdict;
    Sieve sieve;
    PreparedQuery *prepared;
    Action action;
    bool writes;
    bool writes_derived;
    bool has_inputs; /* it needs more than its variables */
    uint8_t guard_searches;
    bool is_filter;   /* a condition that gives a row if it is true */
    int32_t streamed; /* rows that this run of a write has stored ahead of its last ones */
    ResultSink *sink; /* what stores them, or NULL */
    Shape shape;
    const Bound *bound;
    const Query *query; /* the query's */
    union {
        struct Writer *writer;
        struct Routine *callee;
        struct Schedule *schedule;
        struct Command *inner; /* of EXPLAIN and COPY */
    };
    struct Inputs *inputs;
    struct With *with;
    bool is_fragile; /* more than its dependencies decide its binding, so any change of definitions ends it */
    ObjectList dependencies; /* held; for TRUNCATE, its tables */
    uint64_t rights_generation, last_shed, read_count;
    bool is_superuser;
    Arena arena;   /* for the binding */
    Arena scratch; /* for one run */
    CommandSpec spec;
} Command;

typedef struct Outcome {
    const Rows *rows; /* valid until the command runs again or anything commits; NULL if it gives none */
    int64_t count;    /* of the rows read or written */
} Outcome;

void command_init(Command *command, Session *session, const CommandSpec *spec);
void command_fini(Command *command);
/* Forgets the binding. */
void command_unbind(Command *command);
/* Makes sure that the command is bound to the definitions that the session sees. */
bool command_bind(Session *session, Command *command);
/* The same with the values of its variables, without which it cannot read a record. */
bool command_bind_to(Session *session, Command *command, const Value *variables);
bool command_depends_on(const Command *command, const Object *object);
/* Whether a query takes the writer, by FOR UPDATE or by a write inside its WITH. */
bool query_writes(const AstStatement *statement);
/* Binds the command and all that it can run, and adds their queries to the queue. Passes over what fails.
 */
void command_warm(Session *session, Command *command, PlanQueue *queue);
bool command_run(Session *session, Command *command, const Value *variables, Outcome *outcome);
bool command_test(Session *session, Command *command, const Value *variables, bool *is_true);
/* True if running the command would count no rows. It is a short cut for the writer, and may miss. */
static inline bool command_is_idle(const Session *session, const Command *command) {
    if (command->catalog_version != session->catalog_version || !session->is_writing) return false;
    return (command->has_guard && !session->snapshot->tables[command->guard]->rows.count) ||
           (command->verdict.kind == VERDICT_NO_ROWS &&
            command->judged_at == snapshot_constant_version(session->snapshot)) ||
           (command->sieve.is_set && sieve_stops_all(&command->sieve, session->snapshot));
}
/* Runs a FORM_LOAD, or a FORM_RULES with NULL rows, once. */
bool command_load(Session *session, const CommandSpec *spec, const Rows *rows);

/* The parts of a run, for EXPLAIN. Call command_close_run after command_open_run, even if that fails. */
bool command_open_run(Session *session, Command *command, const Value *variables, RunContext *context);
void command_close_run(Command *command);
/* Does what the command is for with the rows of its query. */
bool command_apply(Session *session, Command *command, const Rows *rows, Outcome *outcome);

/* A request to bind as `role` in `arena`. `reader` must outlive it. */
BindRequest bind_request(const Session *session, CatalogReader *reader, Arena *arena, const char *role,
                         AstSource source);
/* The table or view at `path`, or NULL with an error. */
const Object *find_relation(Session *session, Scope scope, AstSource source, AstPath path);
/* The same, but it must be a table that can be written. */
const Object *find_stored_table(Session *session, Scope scope, AstSource source, AstPath path);

/* The inbox. Once a host delivers it, an INSERT into a table of this schema does not take the writer: its
 * rows wait outside any transaction for the next colonnade_deliver. CALL inbox.wait() returns when that is
 * committed. */

#define INBOX_SCHEMA "inbox"

/* Called by the writer when its transaction has ended, and readers can see the outcome. */
void inbox_note_end(Colonnade *database, bool is_committed);
void inbox_free(Colonnade *database);
/* These two return false when memory fails. */
bool inbox_new(Colonnade *database);
bool inbox_open_session(Session *session);
