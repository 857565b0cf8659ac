/* A Save is how a database differs from its Baseline, the state in which its application installed it.
 * docs/save-format.md describes the file. Saves are built and read within attempts. */
#pragma once

#include "engine/persist/persist.h"
#include "storage/base/files.h"

enum { SAVE_VERSION = 2 };

typedef struct SavedStatement {
    Origin origin;
    const char *owner;
    const char *role; /* the one that it defines, or empty */
    const char *sql;
    bool is_code; /* it makes a view, routine or system; known only while loading */
} SavedStatement;

typedef LIST(SavedStatement) SavedStatements;

typedef struct SavedColumn {
    const char *name;
    Type type;
    Vector vector;
} SavedColumn;

typedef enum RowsMeaning {
    ROWS_WHOLE,
    /* Edits to a built-in or derived table, whose rows are known by their primary key */
    ROWS_DELETED,
    ROWS_CHANGED,
    ROWS_ADDED,
    /* In a redo log only */
    ROWS_RESET,    /* the table's earlier edits are void */
    ROWS_CUT,      /* it keeps its first `count` rows */
    ROWS_PLACED,   /* the rows at `places` take these values */
    ROWS_APPENDED, /* these go at its end */
} RowsMeaning;

typedef struct SavedRows {
    const char *schema, *table;
    RowsMeaning meaning;
    int64_t sequence;
    int32_t count;
    LIST(SavedColumn) columns;
    int32_t *places;
} SavedRows;

/* The lists are in the order in which they are applied. */
typedef struct Save {
    const char *application, *sources, *writer_version;
    SavedStatements definitions;
    LIST(SavedRows) rows;
    SavedStatements rules;
    const char *built_ins; /* those of the writer's names that the definitions use; NULL in version 1 */
} Save;

/* dump.c and dump_diff.c: all definitions as text, and the statements that lead from one dump to another. */

/* An index, foreign key, grant or the like. */
typedef struct DumpRule {
    const char *make, *unmake;
    int64_t parent; /* of a foreign key: the order of the table that it refers to */
} DumpRule;

typedef struct DumpEntry {
    int64_t order;
    ObjectKind kind;
    SavedStatement create;
    const char *drop;
    LIST(DumpRule) rules;
    LIST(const char *) additions; /* of labels to an enum, which rows may need and nothing takes away */
} DumpEntry;

typedef LIST(DumpEntry) Dump;

DumpEntry dump_entry_of(const Catalog *catalog, const Object *object, const Attempt *attempt);
Dump dump_of(const Catalog *catalog, const Attempt *attempt);
/* The entry of the object with this order, or NULL. */
const DumpEntry *dump_find(Dump dump, int64_t order);
/* Two dumps of just the objects in which the catalogs differ. */
void dump_differences(const Catalog *old, const Catalog *new, Dump *before, Dump *after,
                      const Attempt *attempt);
/* Whether the object with this order is in both, and need not be dropped on the way. */
bool dumps_share(Dump old, Dump new, int64_t order);
/* Sets the save's definitions and rules. */
void dumps_compare(Dump old, Dump new, Save *save, const Attempt *attempt);

/* baseline.c and capture.c */

static inline bool table_is_saved(const Object *object) {
    return object_is_stored_table(object) && !object->is_temporary;
}

typedef struct BaselineTable {
    int64_t order;
    SavedRows rows;
    uint64_t version; /* see table_latest_version */
} BaselineTable;

typedef struct Baseline {
    Arena arena;
    ColonnadeApplication application;
    Dump dump;
    const char *names;          /* see built_in_names; NULL if no application is installed */
    LIST(BaselineTable) tables; /* by order; derived ones without their rows */
    struct Baseline *previous;  /* kept for sessions that may be reading it */
} Baseline;

/* NULL unless the application installed the table. */
const BaselineTable *baseline_find(const Baseline *baseline, const Object *table);
Save save_capture(const Snapshot *snapshot, const Catalog *catalog, const Baseline *baseline,
                  const Attempt *attempt);
/* All of a table's rows, in the table's own arrays. */
SavedRows saved_rows_view(const Snapshot *snapshot, const Object *object, const Attempt *attempt);
/* How the writer's state differs from a published one of the epoch `since`. */
Save save_capture_changes(const Session *session, const Snapshot *before, uint64_t since,
                          const Attempt *attempt);
/* All of a table's rows, with their texts. */
SavedRows saved_rows_copy(const Snapshot *snapshot, const Object *table, const Attempt *attempt);
bool saved_rows_equal(const SavedRows *a, const SavedRows *b);
/* Adds the edits that lead from `old` to the present rows of a table with a primary key, or the other way. */
void save_add_edits(Save *save, const Snapshot *snapshot, const Object *table, const SavedRows *old,
                    bool is_backwards, const Attempt *attempt);
/* Moves on whenever the table's contents change. */
uint64_t table_latest_version(const Snapshot *snapshot, const Table *table);
/* The number of its index, or -1. */
int table_primary_key(const Object *object);
/* For each of `count` keys, which have a vector for each column of a unique index, its row or -1. */
int32_t *table_find_keys(const Snapshot *snapshot, const Table *table, int index, const Vector *keys,
                         int32_t count, const Attempt *attempt);

/* save_codec.c */

typedef struct SaveBytes {
    uint8_t *bytes;
    size_t size;
} SaveBytes;

/* These two leave out the file's header. Decoding returns false if the bytes make no sense. */
SaveBytes save_encode(const Save *save, const Attempt *attempt);
bool save_decode(Save *save, SaveBytes bytes, const Attempt *attempt);

/* save_file.c */

/* Stands before each record of a redo log. Numbers are little-endian. */
typedef struct RecordHeader {
    uint64_t mark;   /* random, and the same throughout a log, so that no row can pass for a record */
    uint64_t number; /* counts up by one */
    uint64_t synced; /* the number of the last record that was on the disk when this one was written */
    uint64_t size;   /* of the body */
    uint32_t body_checksum, checksum;
} RecordHeader;

typedef struct SaveFile {
    Save save;
    LIST(SaveBytes) records; /* each an encoded Save */
} SaveFile;

RecordHeader record_header(uint64_t mark, uint64_t number, uint64_t synced, SaveBytes body);
/* Starts to replace the file, which must be a save if it has any contents. */
bool save_file_begin(Replacement *replacement, const char *path, SaveBytes body, Error *error);
SaveFile save_file_read(const char *path, const Attempt *attempt);

/* migrate.c and load_rows.c */

/* The stored table that has their name now, or NULL. */
const Object *saved_rows_table(const Session *session, const SavedRows *rows);
/* Gives tables and columns the names that they have now, and drops those that are gone, with a warning. */
void save_migrate(Session *session, Save *save, const Attempt *attempt);
/* Passes over rows whose table is gone. The session must be writing. */
bool save_apply_rows(Session *session, const SavedRows *rows);

/* taken_names.c and misfits.c: the definitions in a save of an older version. */

typedef struct Name {
    ObjectKind kind;
    const char *schema, *name;
} Name;

/* The objects of a save, and of its log so far, that step aside for built-ins. */
typedef struct Moves {
    const Attempt *attempt;
    Session *session;
    const Baseline *baseline;
    LIST(Name) names;
    LIST(const char *) left_out; /* definitions that have no place in this version */
} Moves;

#define LEFT_OUT_HINT "The table catalog.left_out has its text."

/* A word for each object, with a space on either side. */
const char *built_in_names(ObjectList objects, const Attempt *attempt);
void save_note_built_ins(Save *save, const Baseline *baseline, const Attempt *attempt);
/* Adds to the moves, with notices, and leaves out replacements of what is gone, with warnings. */
void save_find_moves(Moves *moves, Save *save, const Attempt *attempt);
void save_apply_moves(const Moves *moves, Save *save, const Attempt *attempt);
void save_leave_out(Moves *moves, const char *sql);
/* These two come once all of a save has been applied. The second fills catalog.left_out. */
void save_check_code(Moves *moves);
void save_list_left_out(const Moves *moves);

/* load.c */

/* A whole load, outside any statement. Reports. */
bool save_load(Session *session, const char *path, bool restores_roles);
bool save_run_statement(Session *session, const SavedStatement *statement, bool is_optional,
                        bool restores_roles);

/* save.c */

/* attempt_run with an arena that lasts just as long. */
bool attempt_run_scratch(Attempt *attempt, Memory *memory, void (*work)(Attempt *));
/* Starts to replace the file at `path` by a save of the snapshot, whose definitions are `catalog`. The work
 * is counted in `memory`. */
bool save_begin(Session *session, const Snapshot *snapshot, const Catalog *catalog, Memory *memory,
                const char *path, Replacement *replacement);

/* history.c */

/* Makes the commit of this transaction forget all earlier moments. */
bool history_break(Session *session);

/* derived.c */

/* Has the table keep its present rows as the derived ones, or keep none. */
bool derived_set_original(Session *session, const Object *table, bool keeps);
