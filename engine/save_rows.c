/* Puts saved rows into the tables of this version, by name. */
#include "engine/command.h"
#include "engine/save.h"
#include "engine/values.h"
#include "storage/write.h"

#include <string.h>

static const Object *table_named(const Session *session, const char *schema, const char *name) {
    const Object *object = directory_find(session->directory, OBJECT_TABLE, schema, name);
    return object && object_is_stored_table(object) ? object : NULL;
}

const Object *saved_rows_table(const Session *session, const SavedRows *rows) {
    return table_named(session, rows->schema, rows->table);
}

/* Migration */

typedef enum RenameField {
    RENAME_SCHEMA,
    RENAME_TABLE,
    RENAME_COLUMN,
    RENAME_NEW_NAME,
    RENAME_FIELDS
} RenameField;

/* saves.renames (schema_name, table_name, column_name, new_name), if the application has it. */
static const Rows *find_renames(const Session *session) {
    const Object *object = table_named(session, "saves", "renames");
    const Table *table = object ? object->table.table : NULL;
    if (!table || table->column_count != RENAME_FIELDS) return NULL;
    for (int i = 0; i < RENAME_FIELDS; i++)
        if (table->columns[i].type.kind != TYPE_TEXT) return NULL;
    return &snapshot_table(session->snapshot, table)->rows;
}

static void rename_one(SavedRows *rows, const Rows *renames, int32_t row, Arena *arena) {
    const char *fields[RENAME_FIELDS];
    for (int i = 0; i < RENAME_FIELDS; i++)
        fields[i] = text_bytes(vector_get(renames->columns[i], PHYSICAL_TEXT, row).text);
    if (strcmp(fields[RENAME_SCHEMA], rows->schema) != 0 || strcmp(fields[RENAME_TABLE], rows->table) != 0)
        return;
    if (!*fields[RENAME_COLUMN]) rows->table = arena_string(arena, fields[RENAME_NEW_NAME]);
    for (SavedColumn *column = rows->columns.items; column < rows->columns.items + rows->columns.count;
         column++)
        if (strcmp(column->name, fields[RENAME_COLUMN]) == 0)
            column->name = arena_string(arena, fields[RENAME_NEW_NAME]);
}

static void warn_of_loss(Session *session, const SavedRows *rows, const char *column) {
    Error warning;
    if (column)
        error_set(&warning, STATE_WARNING,
                  "the save's column \"%s\" of table \"%s\" no longer exists, and is left out", column,
                  rows->table);
    else
        error_set(&warning, STATE_WARNING, "the save's table \"%s\" no longer exists, and is left out",
                  rows->table);
    if (rows->count && *(column ? column : rows->table)) report_notice(session, "warning", &warning);
}

void save_migrate(Session *session, Save *save, Arena *arena) {
    const Rows *renames = find_renames(session);
    int kept = 0;
    for (int i = 0; i < save->rows.count; i++) {
        SavedRows rows = save->rows.items[i];
        for (int32_t row = 0; renames && row < renames->count; row++) rename_one(&rows, renames, row, arena);
        const Object *object = table_named(session, rows.schema, rows.table);
        if (!object) {
            warn_of_loss(session, &rows, NULL);
            continue;
        }
        int column_count = rows.columns.count;
        rows.columns.count = 0;
        for (int k = 0; k < column_count; k++) {
            if (table_find_column(object->table.table, rows.columns.items[k].name) >= 0)
                rows.columns.items[rows.columns.count++] = rows.columns.items[k];
            else
                warn_of_loss(session, &rows, rows.columns.items[k].name);
        }
        save->rows.items[kept++] = rows;
    }
    save->rows.count = kept;
}

/* Loading */

/* Saved rows in their table's types. */
typedef struct Loading {
    Session *session;
    Store *store;
    Arena *arena;
    const Object *object;
    const Table *table;
    int32_t count;
    Vector *vectors; /* for each of the table's columns; without values if the save lacks it */
} Loading;

/* An enum goes by its label, so that a later version may add and reorder them. */
static bool convert(Loading *loading, const SavedColumn *from, Type type, Vector *to) {
    Arena *arena = loading->arena;
    *to = from->vector;
    if (from->type.kind == type.kind && type.kind != TYPE_ENUM) return true;
    *to = (Vector){ARENA_ARRAY(arena, int64_t, loading->count + VECTOR_PADDING), from->vector.nulls};
    const EnumType *labels = from->type.labels;
    Value *known = ARENA_ARRAY(arena, Value, labels ? labels->label_count : 0);
    for (int i = 0; labels && i < labels->label_count; i++) known[i].is_null = true;
    for (int32_t row = 0; row < loading->count; row++) {
        Value value = vector_get(from->vector, type_physical(from->type), row), *converted = &value;
        if (value.is_null) continue;
        if (labels) converted = &known[value.integer];
        if (!labels || converted->is_null) {
            if (labels) *converted = (Value){.text = labels->labels[value.integer]};
            if (!value_convert(converted, labels ? (Type){TYPE_TEXT} : from->type, type, arena,
                               &loading->session->error))
                return false;
        }
        vector_set((Vector){to->values}, type_physical(type), row, *converted);
    }
    return true;
}

/* Columns that the save lacks take their defaults, by an INSERT. */
static bool insert(Loading *loading) {
    const Table *table = loading->table;
    Rows rows = {loading->count, loading->vectors};
    int *columns = ARENA_ARRAY(loading->arena, int, table->column_count), count = 0;
    for (int i = 0; i < table->column_count; i++) count += loading->vectors[i].values != NULL;
    if (count == table->column_count)
        return store_insert(loading->store, table, &rows, &loading->session->error);

    count = 0;
    for (int i = 0; i < table->column_count; i++) {
        Vector given = loading->vectors[i];
        if (!given.values || loading->object->table.columns[i].generated.expr) continue;
        Type type = table->columns[i].type;
        Vector padded = rows.columns[count] = rows_new(loading->arena, &type, 1, rows.count)->columns[0];
        memcpy(padded.values, given.values, (size_t)rows.count * physical_width(type_physical(type)));
        if (given.nulls) memcpy(padded.nulls, given.nulls, (size_t)rows.count * sizeof *given.nulls);
        columns[count++] = i;
    }
    Wording wording = {
        FORM_LOAD, {loading->session->role}, .table = loading->object, .columns = columns, .count = count};
    return command_load(loading->session, &wording, &rows);
}

static bool change(Loading *loading, const int32_t *rows, const int32_t *sources, int32_t count) {
    const Table *table = loading->table;
    int *columns = ARENA_ARRAY(loading->arena, int, table->column_count);
    Vector *values = ARENA_ARRAY(loading->arena, Vector, table->column_count);
    Update update = {count, rows, 0, columns, values};
    for (int i = 0; i < table->column_count; i++) {
        if (!loading->vectors[i].values) continue;
        values[update.column_count] = vector_gather(loading->arena, loading->vectors[i],
                                                    type_physical(table->columns[i].type), sources, count);
        columns[update.column_count++] = i;
    }
    return store_update(loading->store, table, &update, NULL, &loading->session->error);
}

static bool edit(Loading *loading, RowsMeaning meaning) {
    const Table *table = loading->table;
    Error *error = &loading->session->error;
    int index = table_primary_key(loading->object);
    Vector keys[INDEX_MAX_COLUMNS];
    for (int k = 0; index >= 0 && k < table->indexes[index].column_count; k++) {
        keys[k] = loading->vectors[table->indexes[index].columns[k]];
        if (!keys[k].values) index = -1;
    }
    if (index < 0)
        return error_set(error, STATE_INVALID_COLUMN_REFERENCE,
                         "the table's primary key is not the one that its edits were saved by");
    int32_t *rows =
        table_find_keys(loading->session->snapshot, table, index, keys, loading->count, loading->arena);
    int32_t *sources = ARENA_ARRAY(loading->arena, int32_t, loading->count), count = 0;
    for (int32_t i = 0; i < loading->count; i++) {
        sources[count] = i;
        rows[count] = rows[i];
        count += rows[i] >= 0;
    }
    if (meaning == ROWS_CHANGED) return change(loading, rows, sources, count);
    return store_delete(loading->store, table, rows, count, error) >= 0 &&
           (meaning == ROWS_DELETED || insert(loading));
}

static int32_t *count_from(Arena *arena, int32_t first, int32_t count) {
    int32_t *numbers = ARENA_ARRAY(arena, int32_t, count);
    for (int32_t i = 0; i < count; i++) numbers[i] = first + i;
    return numbers;
}

static bool place(Loading *loading, const SavedRows *rows) {
    Error *error = &loading->session->error;
    int32_t size = snapshot_table(loading->session->snapshot, loading->table)->rows.count;
    bool fits = rows->meaning != ROWS_CUT || rows->count <= size;
    for (int32_t i = 0; rows->places && i < rows->count; i++) fits &= rows->places[i] < size;
    if (!fits) return error_set(error, STATE_DATA_CORRUPTED, "the log names a row that the table lacks");
    if (rows->meaning == ROWS_PLACED)
        return change(loading, rows->places, count_from(loading->arena, 0, rows->count), rows->count);
    if (rows->meaning == ROWS_CUT) {
        int32_t extra = size - rows->count;
        return store_delete(loading->store, loading->table, count_from(loading->arena, rows->count, extra),
                            extra, error) >= 0;
    }
    return (rows->meaning == ROWS_APPENDED || store_truncate(loading->store, loading->table, error)) &&
           (!rows->count || insert(loading));
}

static bool apply(Loading *loading, const SavedRows *rows) {
    const Table *table = loading->table;
    Error *error = &loading->session->error;
    for (int i = 0; i < rows->columns.count; i++) {
        const SavedColumn *column = &rows->columns.items[i];
        int number = table_find_column(table, column->name);
        if (number >= 0 && !convert(loading, column, table->columns[number].type, &loading->vectors[number]))
            return report_context(loading->session, "column \"%s\"", column->name);
    }
    bool is_edit = rows->meaning >= ROWS_DELETED && rows->meaning <= ROWS_ADDED;
    bool ok = is_edit ? edit(loading, rows->meaning) : place(loading, rows);
    int64_t sequence = snapshot_table(loading->session->snapshot, table)->sequence;
    bool keeps_sequence = is_edit && sequence > rows->sequence;
    return ok && (keeps_sequence || store_set_sequence(loading->store, table, rows->sequence, error));
}

bool save_apply_rows(Session *session, const SavedRows *rows, Arena *arena) {
    const Object *object = saved_rows_table(session, rows);
    if (!object) return true;
    const Table *table = object->table.table;
    Loading loading = {session,
                       session->database->store,
                       arena,
                       object,
                       table,
                       rows->count,
                       ARENA_ARRAY(arena, Vector, table->column_count)};
    return apply(&loading, rows) || report_context(session, "loading table \"%s\"", rows->table);
}
