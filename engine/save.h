/* Saves. A Save is how a database differs from its Baseline, the state in which its application installed
 * it. docs/save-format.md describes the file. */
#pragma once

#include "engine/session.h"

enum { SAVE_VERSION = 1 };

typedef struct SavedName {
    ObjectKind kind;
    const char *schema, *name;
    const char *signature; /* the types of a routine's arguments */
} SavedName;

typedef struct SavedRole {
    const char *name;
    Role role;
} SavedRole;

typedef struct SavedStatement {
    Origin origin;
    const char *sql;
} SavedStatement;

/* What a CREATE statement does not say. */
typedef struct SavedProperties {
    SavedName name;
    const char *owner;
    bool flag; /* a system is enabled; a table is a component */
    LIST(Grant) grants;
} SavedProperties;

typedef struct SavedKeyColumn {
    const char *name, *parent_name;
} SavedKeyColumn;

typedef struct SavedKey {
    const char *name;
    SavedName table, parent;
    LIST(SavedKeyColumn) columns;
    DeleteAction on_delete;
} SavedKey;

typedef LIST(SavedKey) SavedKeyList;

typedef struct SavedColumn {
    const char *name;
    Type type;
    Vector vector;
} SavedColumn;

/* All but the first are edits, whose rows are known by the table's primary key. */
typedef enum RowsMeaning { ROWS_WHOLE, ROWS_DELETED, ROWS_CHANGED, ROWS_ADDED } RowsMeaning;

typedef struct SavedRows {
    SavedName table;
    RowsMeaning meaning;
    int64_t sequence;
    int32_t count;
    LIST(SavedColumn) columns;
} SavedRows;

/* The lists are in the order in which they are applied. */
typedef struct Save {
    const char *application, *sources, *writer_version;
    LIST(SavedRole) roles;
    LIST(SavedName) drops;
    LIST(SavedStatement) statements;
    LIST(SavedProperties) properties;
    LIST(SavedRows) rows;
    SavedKeyList dropped_keys, added_keys;
} Save;

typedef struct BaselineTable {
    const Object *object; /* whose Table may be gone */
    Table definition;
    SavedRows rows;
    uint64_t version; /* see table_latest_version */
} BaselineTable;

typedef struct Baseline {
    Arena arena;
    ColonnadeApplication application;
    Directory directory; /* holds its objects */
    LIST(BaselineTable) tables;
    SavedKeyList keys;
} Baseline;

/* All arenas here have an escape. All functions that see a database are for the holder of its writer. */

/* save_baseline.c */

/* NULL when memory fails. `application` may be NULL. */
Baseline *baseline_new(Colonnade *database, const ColonnadeApplication *application);
void baseline_free(Baseline *baseline);
const BaselineTable *baseline_table(const Baseline *baseline, const Object *object);
/* Returns all objects and all rows but the derived ones to the baseline, and leaves no foreign key. */
bool baseline_restore(Session *session, const Baseline *baseline, Arena *arena);

SavedName saved_name(Arena *arena, const Object *object);
const Object *saved_name_find(const Directory *directory, Arena *arena, SavedName name);
SavedKeyList saved_keys(Colonnade *database, Arena *arena);
bool saved_keys_hold(SavedKeyList keys, const SavedKey *key);
/* The table's own arrays. */
SavedRows saved_rows(Colonnade *database, Arena *arena, const Object *object);
/* For each of `rows`, the table's row with its key in a unique index, or -1. `columns` are the key's in `rows`. */
int32_t *saved_rows_find(Colonnade *database, Arena *arena, const Table *table, int index, const SavedRows *rows,
                         const int *columns);
/* Moves on whenever the table's contents change. */
uint64_t table_latest_version(Colonnade *database, const Table *table);
/* The number of its index, or -1. */
int table_primary_key(const Object *object);

/* save_tables.c */

/* Adds the statements that make `object` out of `base`, or out of nothing if that is NULL. */
void save_table_definition(Save *save, Arena *arena, const Directory *directory, const Object *object,
                           const BaselineTable *base);
void save_schema_definition(Save *save, Arena *arena, const Object *object);
char *arena_format(Arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* save_capture.c */

Save save_capture(Colonnade *database, Arena *arena);

/* save_codec.c */

typedef struct SaveBytes {
    uint8_t *bytes;
    size_t size;
} SaveBytes;

/* These two leave out the file's header and checksum. Decoding returns false if the bytes make no sense. */
SaveBytes save_encode(const Save *save, Arena *arena);
bool save_decode(Save *save, SaveBytes bytes, Arena *arena);

/* save_file.c */

bool save_file_write(const char *path, SaveBytes body, Error *error);
/* The arena may escape while no file is open. */
bool save_file_read(const char *path, Arena *arena, Save *save, Error *error);

/* save_rows.c */

/* Rows of a table or column that this database lacks are left out, with a warning if `warns`. */
bool save_apply_rows(Session *session, Arena *arena, const SavedRows *rows, bool warns);
/* Gives tables and columns the names that saves.renames has for them now. */
void save_rename(Session *session, Arena *arena, Save *save);

/* save.c: the statements, which stand outside session_enter. They report their errors. */

bool save_to(Session *session, const char *path);
bool load_from(Session *session, const char *path);
