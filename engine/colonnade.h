/* Colonnade's public interface. There are no globals, so any number of databases can live in one process.
 *
 * A database may be used from many threads. A session, with its statements and results, belongs to one
 * thread at a time; only colonnade_cancel may be called while another thread uses it. A call that fails
 * returns false or NULL, leaves the database as it was, and describes the cause in colonnade_error. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COLONNADE_VERSION "0.2.0"

typedef struct Colonnade Colonnade;
typedef struct ColonnadeSession ColonnadeSession;
typedef struct ColonnadeStatement ColonnadeStatement;
typedef struct ColonnadeResult ColonnadeResult;

/* Values */

/* The comments give the element type of a column's array. */
typedef enum ColonnadeType {
    COLONNADE_BOOLEAN,     /* int32_t, 0 or 1 */
    COLONNADE_SMALLINT,    /* int32_t */
    COLONNADE_INTEGER,     /* int32_t */
    COLONNADE_BIGINT,      /* int64_t */
    COLONNADE_REAL,        /* double */
    COLONNADE_DOUBLE,      /* double */
    COLONNADE_TEXT,        /* const ColonnadeText *, where a null pointer is the empty text */
    COLONNADE_BYTEA,       /* the same */
    COLONNADE_ENUM,        /* int32_t, the label's number from 0 */
    COLONNADE_NUMERIC,     /* a private form: read it with colonnade_text, _double or _integer */
    COLONNADE_TIMESTAMPTZ, /* int64_t, microseconds since 2000-01-01 00:00 UTC */
    COLONNADE_ARRAY,       /* a private form: read it with colonnade_text */
} ColonnadeType;

/* A NUL follows the bytes. */
typedef struct ColonnadeText {
    int32_t length;
    char bytes[];
} ColonnadeText;

/* Errors and notices. No field is a null pointer; those that do not apply are empty. */

typedef struct ColonnadeError {
    const char *severity; /* "error", "warning" or "notice" */
    const char *state;    /* SQLSTATE */
    const char *message, *hint;
    const char *context;   /* the script's file and line, and the routines and systems that were running */
    const char *system;    /* the innermost system that was running */
    const char *formatted; /* all of this in lines for people, with a caret under the fault */
    int position;          /* byte offset in the SQL text that was passed, or -1 */
} ColonnadeError;

/* Databases */

/* Zero is every field's default. */
typedef struct ColonnadeOptions {
    size_t memory_limit; /* bytes; by default 4 GB or half of what the process may use, whichever is less */
    bool disable_simd;   /* so does COLONNADE_SIMD=off in the environment */
    int thread_count; /* for one statement, at most 4; by default COLONNADE_THREADS, or one for each core */
} ColonnadeOptions;

/* An empty database, or NULL when memory fails. `options` may be NULL. */
Colonnade *colonnade_open(const ColonnadeOptions *options);
/* Its sessions must be closed first. */
void colonnade_close(Colonnade *database);
const char *colonnade_version(void);
bool colonnade_uses_simd(const Colonnade *database);
/* Bytes allocated now, and the most there have been. */
size_t colonnade_memory_used(const Colonnade *database);
size_t colonnade_memory_peak(const Colonnade *database);

/* Sessions. One writes at a time; the others read committed snapshots and never delay it. Snapshots cost
 * nothing while there is only one session. */

/* A session of the database's owner, or NULL when memory fails. */
ColonnadeSession *colonnade_session_open(Colonnade *database);
/* A session with the rights and settings of a role, or NULL if there is no such role. No password is asked.
 */
ColonnadeSession *colonnade_session_open_as(Colonnade *database, const char *role);
/* Rolls back its transaction and frees its statements. */
void colonnade_session_close(ColonnadeSession *session);
/* Why the last call failed. Valid until the next call on the session. */
const ColonnadeError *colonnade_error(const ColonnadeSession *session);
/* Notices and warnings go to `handler`, and are dropped if there is none. */
void colonnade_on_notice(ColonnadeSession *session, void (*handler)(void *user, const ColonnadeError *notice),
                         void *user);
/* Makes the running statement, if there is one, fail with SQLSTATE 57014. Safe in a signal handler. */
void colonnade_cancel(ColonnadeSession *session);

/* SET name = value, without parsing or planning. A NULL value resets the setting. */
bool colonnade_set(ColonnadeSession *session, const char *name, const char *value);
bool colonnade_set_integer(ColonnadeSession *session, const char *name, int64_t value);

/* Holds the session at the last committed state, so that it can be read while others go on writing. Pinning
 * again moves it forward. A pinned session cannot write. */
bool colonnade_pin(ColonnadeSession *session);
void colonnade_unpin(ColonnadeSession *session);

typedef enum ColonnadeTransaction {
    COLONNADE_IDLE,
    COLONNADE_IN_TRANSACTION,
    COLONNADE_FAILED_TRANSACTION, /* only ROLLBACK or COMMIT is accepted, and both roll back */
} ColonnadeTransaction;

ColonnadeTransaction colonnade_transaction(const ColonnadeSession *session);

/* Running SQL. Outside BEGIN and COMMIT, each statement is a transaction. */

/* Runs statements until one fails. Returns the last one's result, valid until the session next runs text. */
const ColonnadeResult *colonnade_execute(ColonnadeSession *session, const char *sql);

typedef struct ColonnadeScript {
    const char *name; /* its file, for errors; may be NULL */
    const char *sql;
    /* Either may be NULL. Results are valid during the call, and neither may use the session. */
    void (*on_result)(void *user, const ColonnadeResult *result);
    void (*on_error)(void *user, const ColonnadeError *error); /* with it, the script goes on after errors */
    void *user;
    bool is_mod; /* someone else may have written it, so it can change no role and write no file */
} ColonnadeScript;

/* True if every statement succeeded. */
bool colonnade_run_script(ColonnadeSession *session, const ColonnadeScript *script);
/* The length of the first statement in `sql` with its semicolon, or 0 if it is not finished yet. */
size_t colonnade_statement_length(const char *sql);
/* Whether `sql` holds nothing but spaces and finished comments. */
bool colonnade_is_blank(const char *sql);

/* Mods. The table catalog.mods lists them, once there has been one. Each call is all or nothing. */

/* Runs a script as a mod, after undoing the one that has this name: its definitions, and its edits to rule
 * tables. What has been written to its own tables since is kept. Loading a save loads these mods again. */
bool colonnade_load_mod(ColonnadeSession *session, const char *name, const char *sql);
bool colonnade_unload_mod(ColonnadeSession *session, const char *name);

/* Prepared statements. They keep their plans, and bind again by themselves after a schema change. */

/* One statement, whose parameters $1, $2, ... take their types from their use; a cast settles any doubt. */
ColonnadeStatement *colonnade_prepare(ColonnadeSession *session, const char *sql);
void colonnade_statement_free(ColonnadeStatement *statement);
int colonnade_parameter_count(const ColonnadeStatement *statement);

/* Parameters are numbered from 1, and keep their values between runs. Values are copied, and are converted
 * when the statement runs; text is read in the input form of the parameter's type. */
bool colonnade_bind_null(ColonnadeStatement *statement, int number);
bool colonnade_bind_integer(ColonnadeStatement *statement, int number, int64_t value); /* booleans too */
bool colonnade_bind_double(ColonnadeStatement *statement, int number, double value);
bool colonnade_bind_text(ColonnadeStatement *statement, int number, const char *text);
bool colonnade_bind_bytes(ColonnadeStatement *statement, int number, const void *bytes, size_t length);

/* Binds and plans now, and not when it first runs, all that the statement can reach through calls and
 * schedules. Call it again after loading other tables. It is only a hint: whatever cannot be bound fails when
 * it runs, and a statement that has given rows is left as it is. */
void colonnade_warm(ColonnadeStatement *statement);

/* The result is valid until this statement runs again or is freed, whatever else happens meanwhile. */
const ColonnadeResult *colonnade_run(ColonnadeStatement *statement);

/* Runs a query and hands its rows to `take` in batches as they are made, which spares the memory for them
 * all. A batch is valid during the call, which may not use the session. `first` counts the rows before it; if
 * that goes back to 0, the query has started again and the earlier batches are void. So they are if it fails.
 */
bool colonnade_stream(ColonnadeStatement *statement,
                      void (*take)(void *user, const ColonnadeResult *batch, int64_t first), void *user);

/* A caller's array of `height` lines, `pitch` bytes apart, each of `width` cells. A cell has 1 to 4 bytes:
 * the low ones of its value, the most significant first. */
typedef struct ColonnadeArray {
    void *cells;
    int width, height, cell_size;
    size_t pitch;
} ColonnadeArray;

/* Runs a query whose first three columns are integers, x, y and a value, and writes each value to the cell at
 * its coordinates. Long scans are shared among the database's threads. A row that lies outside or holds a
 * NULL is dropped, and of several rows for one cell any may give each byte. Returns the number of rows,
 * dropped ones too, or -1 if it fails; some cells may have been written by then. */
int64_t colonnade_scatter(ColonnadeStatement *statement, const ColonnadeArray *array);

/* Results. Rows and columns are numbered from 0, and must exist. */

/* As PostgreSQL gives it: "SELECT 3", "INSERT 0 1", "CREATE TABLE". Empty for an empty statement. */
const char *colonnade_tag(const ColonnadeResult *result);
/* False for a command, such as an UPDATE without RETURNING. */
bool colonnade_has_rows(const ColonnadeResult *result);
int64_t colonnade_rows_changed(const ColonnadeResult *result);
int colonnade_row_count(const ColonnadeResult *result);
int colonnade_column_count(const ColonnadeResult *result);
const char *colonnade_column_name(const ColonnadeResult *result, int column);
ColonnadeType colonnade_column_type(const ColonnadeResult *result, int column);

/* A whole column, not copied: an array as ColonnadeType describes. */
const void *colonnade_column_values(const ColonnadeResult *result, int column);
/* 1 for each NULL and 0 otherwise, or a null pointer if the column can hold no NULL. */
const int32_t *colonnade_column_nulls(const ColonnadeResult *result, int column);

bool colonnade_is_null(const ColonnadeResult *result, int row, int column);
/* Of any number, boolean or enum; 0 for a NULL or a text. */
int64_t colonnade_integer(const ColonnadeResult *result, int row, int column);
double colonnade_double(const ColonnadeResult *result, int row, int column);
/* In PostgreSQL's output form, valid as long as the result. NULL for a NULL, or when memory fails. */
const char *colonnade_text(const ColonnadeResult *result, int row, int column);
/* The bytes of a TEXT or BYTEA; NULL for a NULL or another type. */
const void *colonnade_bytes(const ColonnadeResult *result, int row, int column, size_t *length);

/* Bulk loading */

/* Where COPY FROM STDIN reads and COPY TO STDOUT writes. Any of the functions may be NULL. */
typedef struct ColonnadeCopy {
    void (*start)(void *user, bool is_from, int column_count);
    ptrdiff_t (*read)(void *user, char *bytes, size_t size);     /* how many; 0 at the end, or -1 to fail */
    bool (*write)(void *user, const char *bytes, size_t length); /* one whole row */
    void *user;
} ColonnadeCopy;

void colonnade_on_copy(ColonnadeSession *session, const ColonnadeCopy *copy);

typedef struct ColonnadeBytes {
    const void *bytes;
    size_t length;
} ColonnadeBytes;

/* `values` is an array as ColonnadeType describes, except that TEXT and BYTEA are arrays of ColonnadeBytes.
 * Values are cast to the table's types as by INSERT, so an enum can be given as TEXT. */
typedef struct ColonnadeColumn {
    const char *name;
    ColonnadeType type; /* one before COLONNADE_ENUM; give the others as text */
    const void *values;
    const bool *nulls; /* may be NULL */
} ColonnadeColumn;

/* One INSERT of `row_count` rows into "table" or "schema.table". Other columns take their defaults. */
bool colonnade_append(ColonnadeSession *session, const char *table, const ColonnadeColumn *columns,
                      int column_count, int row_count);

/* Saves. A save holds how the database differs from the one that its application installs. */

/* SAVE TO and LOAD FROM. */
bool colonnade_save(ColonnadeSession *session, const char *path);
bool colonnade_load(ColonnadeSession *session, const char *path);
/* Loads a save with its logins and their powers, which LOAD FROM leaves out. */
bool colonnade_restore(ColonnadeSession *session, const char *path);

/* A data file is a save that every commit is added to. Lock it, restore it if it exists, and then keep it:
 * from then on a commit returns only when it is on the disk, and fails if there is no room. After SET
 * synchronous_commit = off it does not wait, and follows within a second. No other thread may use the
 * database during these calls. Warnings go to the notice handler that the session has, on another thread. */
bool colonnade_lock_data(ColonnadeSession *session, const char *path);
bool colonnade_keep_data(ColonnadeSession *session);
/* Leaves a plain save, and unlocks it. Call it before the database is closed. */
bool colonnade_close_data(ColonnadeSession *session);

typedef struct ColonnadeApplication {
    const char *name;    /* a save loads only into the application that wrote it */
    const char *sources; /* any text about the files that derived tables come from; may be NULL */
    /* May be NULL. Called in the transaction of a load, once the saved rows are in, to check `saved_sources`
     * and fill the derived tables through `session`. What it does to saved tables is undone. To refuse the
     * load, it writes a message and returns false. */
    bool (*derive)(void *user, ColonnadeSession *session, const char *saved_sources, char *message,
                   size_t size);
    void *user;
} ColonnadeApplication;

/* Declares the database's present objects and rows to be the application's own. The texts are copied. Fill
 * derived tables while the setting `origin` is `derived`: other writes to them are edits, and are saved. */
bool colonnade_mark_installed(ColonnadeSession *session, const ColonnadeApplication *application);

typedef struct ColonnadeLabel {
    char application[64]; /* empty for a bare database */
    char sources[16384];
} ColonnadeLabel;

/* Tells what must be installed before a save can be loaded. */
bool colonnade_read_label(ColonnadeSession *session, const char *path, ColonnadeLabel *label);

/* History, for REWIND TO and AS OF. The clock is an integer column of a table with one row. Each commit that
 * advances it is remembered, as far back as `moments` of them and `bytes` of old contents reach. Setting the
 * clock back, loading a save or changing the definition of a table forgets the past. */
bool colonnade_keep_history(ColonnadeSession *session, const char *table, const char *column, int moments,
                            size_t bytes);

/* Moves the rows that wait in the schema `inbox` into their tables. From the first call on, an INSERT into
 * such a table does not wait for the writer, and no rollback takes it back. A row replaces one with the same
 * key. */
bool colonnade_deliver(ColonnadeSession *session);
/* Returns when a session has sent a row since the last delivery, or has sent one and now waits for the next
 * delivery; or else after so many milliseconds. */
void colonnade_await_inbox(Colonnade *database, int milliseconds);
