/* The parts of a session and of a database that only session/ sees. */
#pragma once

#include "engine/session/session.h"

enum { CONTEXT_SIZE = 768, NANOSECONDS_PER_MILLISECOND = 1000000 };

/* An Error as the public interface shows it. */
typedef struct Report {
    ColonnadeError shown;
    SqlStateCode code;
    char context[CONTEXT_SIZE], system[NAME_SIZE];
    char formatted[ERROR_MESSAGE_SIZE + ERROR_HINT_SIZE + 2 * ERROR_LINE_SIZE + 2 * CONTEXT_SIZE];
} Report;

typedef struct Reporter {
    Report report;
    void (*on_notice)(void *user, const ColonnadeError *notice);
    void *notice_user;
} Reporter;

typedef struct TransactionState {
    bool holds_writer; /* it may hold it only to read, and then `is_writing` is false */
    bool is_read_only, is_repeatable;
    bool has_revoked;
    uint64_t block_count;
    struct Savepoint *savepoints; /* the latest first */
    uint64_t generation;          /* of the catalog that it sees */
    uint64_t swept_version;       /* the catalog version at which its routines were last swept */
    uint64_t revocations;         /* the database's, when `repeatable` was taken */
    const Snapshot *held;         /* until the statement ends */
    const Snapshot *repeatable;   /* until the transaction ends */
    const Snapshot *pinned;       /* until colonnade_unpin */
    struct Timing *timing;        /* of the running statement; NULL until one is timed */
} TransactionState;

typedef struct Account {
    const char *login; /* from session_intern */
    int64_t login_order;
    uint64_t rights_generation;  /* that it last followed */
    atomic_bool is_unprivileged; /* its login is no superuser */
    bool is_remote;
} Account;

/* A session's place among the others, under the registry's mutex. */
typedef struct SessionLinks {
    Session *next, *next_waiter;
    bool was_evicted;
    int64_t deadline;
} SessionLinks;

/* What the sessions of a database share. */
typedef struct SessionRegistry {
    atomic_int session_count;
    atomic_ullong revocations; /* counts the commits that may have taken a right from someone */
    bool is_published;         /* the writer's: the store's published snapshot is the committed state */

    /* Under `mutex` */
    pthread_mutex_t mutex;
    pthread_cond_t writer_changed, deadline_changed;
    Session *sessions;
    struct Budget *budgets;
    struct TimingList *timings;
    Session *writer, *waiters;
    int64_t handed_at;   /* when the writer last went to a waiter */
    bool is_writer_idle; /* between the statements of its transaction */
    bool has_watchdog, is_closing;
    pthread_t watchdog;
    int64_t watchdog_wakes_at;
} SessionRegistry;

/* writer_lock.c */

/* Says whether others may take the writer from the session. False if one has, and has undone its changes. */
bool session_set_writer_idle(Session *session, bool is_idle);

/* snapshot.c */

/* Shows readers the committed state. The caller holds the writer. When memory fails, nothing is published. */
bool snapshot_publish(Colonnade *database);
void snapshot_drop(const Snapshot **snapshot);
/* Gives a statement its snapshot and catalog. */
bool session_choose_snapshot(Session *session);

/* commit.c */

/* Commits or undoes what the session has written, and gives up the writer. False if it was to commit, and
 * could not. */
bool session_end_writing(Session *session, bool commits);
/* The same, and it also ends the transaction's settings and modes. */
bool session_end_transaction(Session *session, bool commits);

/* savepoints.c */

/* SAVEPOINT, RELEASE and ROLLBACK TO. */
bool savepoints_run(Session *session, const AstStatement *statement);
/* Rolls back to the latest. False if there is none, or if the whole transaction must go instead. */
bool savepoints_return(Session *session);
void savepoints_drop_after(Session *session, const struct Savepoint *kept);
/* What was written before them has been committed, as under `autocommit`. */
void savepoints_forget_writes(Session *session);

/* accounts.c, watchdog.c and settings.c */

/* Follows a change to roles. Fails if the session's login has been dropped. */
bool session_follow_roles(Session *session);
/* Fails if an ordinary user's statement has made the database grow into the memory that is kept for
 * superusers. */
bool session_check_growth(Session *session);
void budgets_free(Colonnade *database);
/* Interrupts the session when clock_nanoseconds() reaches `deadline`; 0 calls that off. */
bool database_set_deadline(Session *session, int64_t deadline);
void settings_init(Settings *settings);
void settings_fini(Session *session);
/* SET LOCAL, for any setting and without a check. */
bool settings_set_local(Session *session, const char *name, const char *value);
/* Takes back a SET ROLE or SET SESSION AUTHORIZATION that would no longer be allowed. */
void settings_recheck_identity(Session *session);
void settings_end_transaction(Session *session, bool commits);
/* A savepoint's copies of the settings that its transaction has changed. These fail when memory does. */
struct SettingCopy;
bool settings_copy_changes(Session *session, struct SettingCopy **copies);
bool settings_return_to(Session *session, const struct SettingCopy *copies);
void settings_free_copies(Session *session, struct SettingCopy *copies);
