/* Saves. A Save is how a database differs from its Baseline, the state in which its application installed
 * it. docs/save-format.md describes the file. All arenas here have an escape. */
#pragma once

#include "engine/session.h"

enum { SAVE_VERSION = 1 };

typedef struct SavedStatement {
    Origin origin;
    const char *owner;
    const char *role; /* the one that it defines, or empty */
    const char *sql;
} SavedStatement;

typedef LIST(SavedStatement) SavedStatements;

typedef struct SavedColumn {
    const char *name;
    Type type;
    Vector vector;
} SavedColumn;

/* All but the first are edits, whose rows are known by the table's primary key. */
typedef enum RowsMeaning { ROWS_WHOLE, ROWS_DELETED, ROWS_CHANGED, ROWS_ADDED } RowsMeaning;

typedef struct SavedRows {
    const char *schema, *table;
    RowsMeaning meaning;
    int64_t sequence;
    int32_t count;
    LIST(SavedColumn) columns;
} SavedRows;

/* The lists are in the order in which they are applied. */
typedef struct Save {
    const char *application, *sources, *writer_version;
    SavedStatements definitions;
    LIST(SavedRows) rows;
    SavedStatements rules;
} Save;

/* save_outline.c: all definitions as text, and the statements that lead from one outline to another. */

/* An index, foreign key, grant or the like. */
typedef struct OutlineRule {
    const char *make, *unmake;
    int64_t parent; /* of a foreign key: the order of the table that it refers to */
} OutlineRule;

typedef struct OutlineEntry {
    int64_t order;
    ObjectKind kind;
    SavedStatement create;
    const char *drop;
    LIST(OutlineRule) rules;
} OutlineEntry;

typedef LIST(OutlineEntry) Outline;

Outline outline_of(const Directory *directory, Arena *arena);
/* Whether the object with this order is in both, and need not be dropped on the way. */
bool outlines_share(Outline old, Outline new, int64_t order);
/* Sets the save's definitions and rules. */
void outlines_compare(Outline old, Outline new, Save *save, Arena *arena);

/* save_capture.c */

typedef struct BaselineTable {
    int64_t order;
    SavedRows rows;
    uint64_t version; /* see table_latest_version */
} BaselineTable;

typedef struct Baseline {
    Arena arena;
    ColonnadeApplication application;
    Outline outline;
    LIST(BaselineTable) tables; /* but for the derived ones */
    struct Baseline *previous;  /* kept for sessions that may be reading it */
} Baseline;

/* These take the state that the session sees. */
void baseline_capture(Baseline *baseline, const Session *session);
Save save_capture(const Session *session, const Baseline *baseline, Arena *arena);
/* Moves on whenever the table's contents change. */
uint64_t table_latest_version(const Snapshot *snapshot, const Table *table);
/* The number of its index, or -1. */
int table_primary_key(const Object *object);
/* For each of `count` keys, which have a vector for each column of a unique index, its row or -1. */
int32_t *table_find_keys(const Snapshot *snapshot, const Table *table, int index, const Vector *keys,
                         int32_t count, Arena *arena);

/* save_codec.c */

typedef struct SaveBytes {
    uint8_t *bytes;
    size_t size;
} SaveBytes;

/* These two leave out the file's header. Decoding returns false if the bytes make no sense. */
SaveBytes save_encode(const Save *save, Arena *arena);
bool save_decode(Save *save, SaveBytes bytes, Arena *arena);

/* save_file.c */

bool save_file_write(const char *path, SaveBytes body, Error *error);
bool save_file_read(const char *path, Arena *arena, Save *save, Error *error);

/* save_rows.c */

/* Gives tables and columns the names that they have now, and drops those that are gone, with a warning. */
void save_migrate(Session *session, Save *save, Arena *arena);
bool save_apply_rows(Session *session, const SavedRows *rows, Arena *arena);

/* save.c */

/* SAVE TO, within a statement. */
bool save_to(Session *session, const char *role, const char *path);
void baselines_free(Colonnade *database);
