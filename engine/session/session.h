/* Databases and their sessions: who is asking, what they see, and when their changes are committed. */
#pragma once

#include "engine/catalog/catalog.h"
#include "engine/upcalls.h"
#include "query/prepared_query.h"

#include <assert.h>
#include <pthread.h>

typedef struct ColonnadeSession Session;

/* Databases */

/* The column whose value names the moments of history. */
typedef struct HistoryClock {
    char table[64], column[64];
} HistoryClock;

struct Colonnade {
    Memory memory;
    struct ThreadPool *thread_pool;
    bool uses_simd;
    atomic_bool times_systems;
    struct Baseline *_Atomic baseline; /* what saves differ from */
    struct Inbox *inbox;               /* dml/ */
    const Upcalls *upcalls;
    struct Redo *redo; /* NULL without a data file */

    /* Turns a password into what a role keeps of it. NULL with an error. A server sets this. */
    const char *(*make_verifier)(Arena *arena, const char *password, Error *error);

    /* The writer's */
    Store *store;
    Definitions definitions;
    HistoryClock clock;

    struct SessionRegistry *registry; /* session/ */
};

/* Waits until a signal, or until clock_nanoseconds() reaches `deadline`. */
void condition_wait(pthread_cond_t *condition, pthread_mutex_t *mutex, int64_t deadline);

/* Makes the database ready for sessions. False when memory fails. */
bool sessions_start(Colonnade *database);
/* Stops the watchdog, and frees what the sessions shared. Whatever was counted in their budgets must be
 * freed. */
void sessions_stop(Colonnade *database);

/* A session's settings: those that steer the engine, those that drivers expect, and users' own dotted names.
 * A change made by SQL is undone with its transaction. */

typedef struct Setting {
    struct Setting *next;
    const struct KnownSetting *known; /* NULL for a user's own */
    Text *value;                      /* NULL when it is not set */
    Text *initial;                    /* the role's, which RESET returns to */
    Text *before, *after;             /* if `is_changed`: what a rollback and a commit leave */
    bool is_changed;
    char name[];
} Setting;

/* Times are in milliseconds, and 0 is never. */
typedef struct Settings {
    Setting *all;
    int count;
    bool has_changes;
    Origin origin;
    const char *search_path; /* NULL for the default */
    bool is_read_only, checks_built_ins, commits_lazily, autocommits;
    bool never_evicts; /* no SET reaches this one */
    int32_t expected_rows;
    int64_t statement_timeout, lock_timeout, evict_after;
} Settings;

/* The setting of this name, set or not, which lasts as long as the session. NULL with an error. */
Setting *settings_find(Session *session, const char *name);
/* Its value, or NULL with error 42704. */
const Text *settings_value(Session *session, const Setting *setting);
/* SET and RESET, as `role`. */
bool settings_run(Session *session, const char *role, const AstSetting *statement);
/* Sets a value outside any transaction, and makes RESET return to it. */
bool settings_set_initial(Session *session, const char *name, const char *value);
/* Whether a role could start with this setting. */
bool settings_check(Session *session, const char *name, const char *value);

/* The names that the engine knows, with what they are for; NULL past the end. */
const char *settings_known_name(int number, const char **description);

/* Sessions */

typedef enum Interrupt { INTERRUPT_NONE, INTERRUPT_CANCEL, INTERRUPT_TIMEOUT, INTERRUPT_EVICTION } Interrupt;

enum { MAX_CALL_DEPTH = 100 };

/* What every room is given. Whatever one room alone needs is behind a pointer at the end, whose type only
 * that room's private header defines. */
struct ColonnadeSession {
    /* What the running statement sees, which session/ keeps up */
    const Snapshot *snapshot;
    const Catalog *catalog;
    uint64_t catalog_version;         /* grows whenever the session sees other definitions than before */
    bool is_writing;                  /* it holds the writer until its transaction ends */
    bool is_timed;                    /* its systems are; EXPLAIN sets this too */
    int depth;                        /* of routines and schedules; see session_descend */
    atomic_int interrupt;             /* an Interrupt, which any thread may set */
    ColonnadeTransaction transaction; /* a load and the server open blocks of their own */
    uint64_t random_state;            /* for random() */
    uint64_t statement_count;
    int64_t began_at;                     /* the transaction, for now(); 0 between two */
    const char *user, *role;              /* from session_intern; each is the login unless it was SET */
    const char *_Atomic temporary_schema; /* from session_intern, once it has made a temporary object */

    Colonnade *database;
    const Upcalls *upcalls;
    Workspace *workspace;
    Memory memory;
    Settings settings;
    Error error;

    /* Where the running statement comes from, which whoever starts it says */
    bool runs_mod;              /* a script that someone else may have written */
    int typed_depth;            /* how deep the DO blocks reach that the session itself has sent */
    bool is_restoring;          /* a save, whose definitions come in any order and are not checked */
    bool is_loading;            /* a load that is under way, which must not be committed in parts */
    bool hides_temporary;       /* a load, whose names are not the session's */
    const char *restored_owner; /* of the object that a save is defining */

    struct TransactionState *txn;     /* session/ */
    struct Account *account;          /* session/ */
    struct Reporter *reporter;        /* session/ */
    struct SessionLinks *links;       /* session/ */
    struct InboxSender *sender;       /* dml/ */
    struct RoutineCache *routines;    /* routine/ */
    struct KeptColumns *columns;      /* system_views/ */
    struct CopyStream *copy;          /* utility/ */
    struct StatementList *statements; /* api/ */
};

/* A session of the owner with only this room's parts, which is enough to read and to take the writer. NULL
 * when memory fails. colonnade_session_open adds the parts of the other rooms. */
Session *session_new(Colonnade *database);
/* Its transaction must have ended, and the other rooms must have emptied their parts. */
void session_free(Session *session);
/* Zeroed memory that is freed with the session, or NULL. */
void *session_alloc(Session *session, size_t size);
/* A copy that lasts as long as the session, at the same address for the same name. NULL with an error. */
const char *session_intern(Session *session, const char *name);
static inline const Text *interned_text(const char *name) {
    return (const Text *)(name - offsetof(Text, bytes));
}
static inline bool session_out_of_memory(Session *session) { return error_out_of_memory(&session->error); }

static inline SearchPath session_search_path(const Session *session) {
    return (SearchPath){session->settings.search_path, session->role,
                        session->hides_temporary ? NULL : session->temporary_schema};
}
/* Whether an open session has this schema for its temporary objects. */
bool sessions_have_schema(Colonnade *database, const char *name);

/* Files and roles are for superusers, and out of the reach of stored routines and systems, which a save may
 * have brought. A mod may read files, but no more. `action` is for the error. */
bool session_may_read_files(Session *session, const char *role, const char *action);
bool session_may_write_files(Session *session, const char *role, const char *action);
/* Fails unless the running statement was sent by the session's own user. */
bool session_require_own_words(Session *session, const char *action);

/* Transactions. Everything that reads or writes stands between session_enter and session_leave. */

/* Starts a statement, and gives the session a snapshot and a catalog. Call session_leave even if it fails.
 */
bool session_enter(Session *session);
/* Ends it: commits unless a transaction is open, or if `ok` is false rolls back and reports. Returns `ok`. */
bool session_leave(Session *session, bool ok);
bool session_start_writing(Session *session);
/* The writer's lock alone, which leaves what the session sees as it is. */
bool session_take_writer(Session *session);
void session_release_writer(Session *session);
bool session_holds_writer(const Session *session);
/* The same as session_take_writer, with the committed state published. */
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
/* The committed state, to be released. NULL with an error. The session must not hold the writer. */
const Snapshot *session_acquire_snapshot(Session *session);
/* Tells sessions that keep a snapshot, once this transaction commits, that their rights may be out of date.
 */
void session_note_revocation(Session *session);
/* How many transaction blocks have ended. */
uint64_t session_block_count(const Session *session);
/* Moves a reader on to the latest commit in the middle of a statement, unless it is bound to its snapshot. */
bool session_catch_up(Session *session);
/* To be called after the writer has changed the definitions. */
void session_see_definitions(Session *session);
/* Makes every command check its binding before it next runs. */
static inline void session_forget_bindings(Session *session) { session->catalog_version++; }
/* Sets the error of an interrupt, and returns false. */
bool session_interrupted(Session *session);
static inline bool session_may_go_on(Session *session) {
    return !atomic_load_explicit(&session->interrupt, memory_order_relaxed) || session_interrupted(session);
}
/* Adds one to the depth, unless the statement must stop. Pair it with session_ascend. */
static inline bool session_descend(Session *session) {
    if (!session_may_go_on(session)) return false;
    if (session->depth == MAX_CALL_DEPTH)
        return error_set(&session->error, STATE_STATEMENT_TOO_COMPLEX, "calls are nested more than %d deep",
                         MAX_CALL_DEPTH);
    session->depth++;
    return true;
}
static inline void session_ascend(Session *session) {
    assert(session->depth > 0);
    session->depth--;
}
/* The statements of transactions and savepoints, which stand outside session_enter. Gives the tag, or NULL.
 */
const char *session_control(Session *session, const AstStatement *statement);
void session_rollback(Session *session);
/* After an error: undoes the transaction as far as its latest savepoint, and leaves an open block failed. */
void session_fail(Session *session);

/* Errors */

void report_clear(Session *session);
/* Adds a line to the context of the error that is on its way out, and returns false. */
bool report_context(Session *session, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Makes the session's error the one that colonnade_error gives, and returns false. */
bool report_failure(Session *session);
void report_notice(Session *session, const char *severity, const Error *notice);
/* Names the system that the error came from, unless one inside it has been named. */
void report_system(Session *session, const char *name);
/* Sends the notices of `session` where those of `other` go. */
void report_share_handler(Session *session, const Session *other);
/* Points `error` at a position in the tree that was parsed from `source`, and returns false. */
bool error_point(Error *error, AstSource source, int position);
/* The binder counts positions from the start of `source`. Makes them count as the tree's do, and returns
 * false. */
bool error_rebase(Error *error, AstSource source);
/* The line, from 1, of a byte of `text`. */
int line_number(const char *text, int position);

/* Who a session is, for as long as that role exists, and what its login may use. An ordinary user is a login
 * that is no superuser. */

/* Makes a new session that of `role`, with the role's settings. The caller has checked who is asking. With
 * `is_remote` an ordinary user gets limits where its role sets none, and a share of memory. Reports. */
bool session_log_in(Session *session, const char *role, bool is_remote);

/* Where memory that may outlive the session is counted. */
static inline Memory *session_lasting_memory(Session *session) { return session->memory.parent; }

/* The order of creation of the role that has logged in, or 0 for the owner. */
int64_t session_login_order(const Session *session);

/* Where the time of the latest statements went, part by part, for catalog.timings. A session gathers the
 * parts of a statement while `time_systems` is on, and then publishes them for all to read. Parts that do not
 * fit, or find no memory, are left out. */

enum { MOST_TIMED_PARTS = 256, MOST_TIMED_STATEMENTS = 16 };

typedef struct TimedPart {
    const void *identity;
    char name[NAME_SIZE];
    int64_t runs, rows, nanoseconds;
} TimedPart;

typedef struct Timing {
    char subject[NAME_SIZE];
    int64_t nanoseconds;
    int count;
    TimedPart parts[MOST_TIMED_PARTS]; /* in the order in which they first ran */
} Timing;

/* Counts a run of a part. Runs with the same `identity` add up, unless that is NULL. */
void timings_add(Session *session, const void *identity, const char *name, int64_t rows, int64_t nanoseconds);
/* Ends a statement. If it has parts, they replace the last ones of the same subject. NULL drops them. */
void timings_publish(Session *session, const char *subject, int64_t nanoseconds);
/* Copies the timing of that number, from 0. False past the last. */
bool timings_read(Colonnade *database, int number, Timing *timing);
