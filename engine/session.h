/* A session: who is asking, what they see, and all that has been made ready for them to run. */
#pragma once

#include "engine/database.h"
#include "engine/settings.h"
#include "query/prepared_query.h"

typedef enum Interrupt { INTERRUPT_NONE, INTERRUPT_CANCEL, INTERRUPT_TIMEOUT, INTERRUPT_EVICTION } Interrupt;

enum { MAX_CALL_DEPTH = 100, CONTEXT_SIZE = 768, NAME_SIZE = 64 };

/* An Error as the public interface shows it. */
typedef struct Report {
    ColonnadeError shown;
    SqlStateCode code;
    char context[CONTEXT_SIZE], system[NAME_SIZE];
    char formatted[ERROR_MESSAGE_SIZE + ERROR_HINT_SIZE + 2 * ERROR_LINE_SIZE + 2 * CONTEXT_SIZE];
} Report;

struct ColonnadeSession {
    /* What the running statement sees */
    const Snapshot *snapshot;
    const Catalog *directory;
    uint64_t epoch;      /* grows whenever the session sees other definitions than before */
    uint64_t generation; /* of those definitions */
    bool is_writing;     /* it holds the writer until its transaction ends */
    bool is_timed;
    atomic_bool is_guest; /* its login is no superuser */
    bool is_remote, never_evicts;
    bool runs_mod;              /* a script that someone else may have written */
    int typed_depth;            /* how deep the DO blocks reach that the session itself has sent */
    bool is_restoring;          /* a save, whose definitions come in any order and are not checked */
    const char *restored_owner; /* of the object that a save is defining */
    int depth;                  /* of routines and schedules */
    atomic_int interrupt;
    Colonnade *database;

    /* Its transaction */
    ColonnadeTransaction transaction;
    bool holds_writer, is_read_only, is_repeatable;
    bool has_revoked;
    uint64_t transaction_count; /* of the blocks that have ended */
    uint64_t revocations;       /* the database's, when `repeatable` was taken */
    const Snapshot *held;       /* until the statement ends */
    const Snapshot *repeatable; /* until the transaction ends */
    const Snapshot *pinned;     /* until colonnade_unpin */

    const char *login, *user, *role; /* from session_intern; each is the one before unless it was SET */
    int64_t login_order;
    uint64_t rights_generation; /* that it last followed */
    Settings settings;
    Memory memory;
    Workspace *workspace;
    struct InternedName *names;
    struct Routine *routines;
    struct Schedule *schedules;
    uint64_t swept_epoch, statement_count, warming_count;
    uint64_t last_posting;     /* the statement that last sent a row to the inbox */
    int64_t timed_nanoseconds; /* the sum of all systems' own times */
    ColonnadeStatement *statements, *last_executed;

    Error error;
    Report report;
    void (*on_notice)(void *user, const ColonnadeError *notice);
    void *notice_user;
    ColonnadeCopy copy;

    /* Under the database's mutex */
    Session *next, *next_waiter;
    bool was_evicted;
    int64_t deadline;
};

/* A copy that lasts as long as the session, at the same address for the same name. NULL with an error. */
const char *session_intern(Session *session, const char *name);
static inline const Text *interned_text(const char *name) {
    return (const Text *)(name - offsetof(Text, bytes));
}
static inline bool session_out_of_memory(Session *session) { return error_out_of_memory(&session->error); }

/* Files and roles are for superusers, and out of the reach of stored routines and systems, which a save may
 * have brought. A mod may read files, but no more. `action` is for the error. */
bool session_may_read_files(Session *session, const char *role, const char *action);
bool session_may_write_files(Session *session, const char *role, const char *action);
/* Fails unless the running statement was sent by the session's own user. */
bool session_require_own_words(Session *session, const char *action);

/* Transactions. Everything that reads or writes stands between session_enter and session_leave. */

/* Starts a statement, and gives the session a snapshot and a directory. Call session_leave even if it fails.
 */
bool session_enter(Session *session);
/* Ends it: commits unless a transaction is open, or if `ok` is false rolls back and reports. Returns `ok`. */
bool session_leave(Session *session, bool ok);
bool session_start_writing(Session *session);
/* The writer's lock alone, which leaves what the session sees as it is. */
bool session_take_writer(Session *session);
void session_release_writer(Session *session);
/* The same, with the committed state published. */
bool session_borrow_writer(Session *session);
/* These stand around a wait for a socket or a disk, during which others may take the writer from the session
 * as from an idle one. If resuming fails, its changes are gone, and nothing that it has seen may be used. */
void session_pause(Session *session);
bool session_resume(Session *session);
/* Makes the session the writer, which may show it a later state and other definitions. */
static inline bool session_write(Session *session) {
    return session->is_writing || session_start_writing(session);
}
/* Calls `use` while no other session writes, without changing what this one sees. */
bool session_with_store(Session *session, void (*use)(void *user), void *user);
/* Moves a reader on to the latest commit in the middle of a statement, unless it is bound to its snapshot. */
bool session_catch_up(Session *session);
/* To be called after the writer has changed the definitions. */
void session_see_definitions(Session *session);
/* Sets the error of an interrupt, and returns false. */
bool session_interrupted(Session *session);
static inline bool session_may_go_on(Session *session) {
    return !atomic_load_explicit(&session->interrupt, memory_order_relaxed) || session_interrupted(session);
}
/* Adds one to the depth, unless the statement must stop. */
static inline bool session_descend(Session *session) {
    if (!session_may_go_on(session)) return false;
    if (session->depth == MAX_CALL_DEPTH)
        return error_set(&session->error, STATE_STATEMENT_TOO_COMPLEX, "calls are nested more than %d deep",
                         MAX_CALL_DEPTH);
    session->depth++;
    return true;
}
/* BEGIN, SET TRANSACTION, COMMIT and ROLLBACK, which stand outside session_enter. Gives the tag, or NULL. */
const char *session_control(Session *session, const AstStatement *statement);
void session_rollback(Session *session);

/* Errors */

void report_clear(Session *session);
/* Adds a line to the context of the error that is on its way out, and returns false. */
bool report_context(Session *session, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Makes the session's error the one that colonnade_error gives, and returns false. */
bool report_failure(Session *session);
void report_notice(Session *session, const char *severity, const Error *notice);
/* Points `error` at a position in the tree that was parsed from `source`, and returns false. */
bool error_point(Error *error, AstSource source, int position);
/* The binder counts positions from the start of `source`. Makes them count as the tree's do, and returns
 * false. */
bool error_rebase(Error *error, AstSource source);
/* The line, from 1, of a byte of `text`. */
int line_number(const char *text, int position);
