/* Gives the tables and columns of an older save the names that they have now. */
#include "engine/persist/save.h"

#include <string.h>

static const Object *table_named(const Session *session, const char *schema, const char *name) {
    const Object *object = catalog_find(session->catalog, OBJECT_TABLE, schema, name);
    return object && object_is_stored_table(object) ? object : NULL;
}

const Object *saved_rows_table(const Session *session, const SavedRows *rows) {
    return table_named(session, rows->schema, rows->table);
}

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

static void rename_one(SavedRows *rows, const Rows *renames, int32_t row, const Attempt *attempt) {
    const char *fields[RENAME_FIELDS];
    for (int i = 0; i < RENAME_FIELDS; i++)
        fields[i] = text_bytes(vector_get(renames->columns[i], PHYSICAL_TEXT, row).text);
    if (strcmp(fields[RENAME_SCHEMA], rows->schema) != 0 || strcmp(fields[RENAME_TABLE], rows->table) != 0)
        return;
    if (!*fields[RENAME_COLUMN]) rows->table = attempt_string(attempt, fields[RENAME_NEW_NAME]);
    for (SavedColumn *column = rows->columns.items;
         rows->columns.count && column < rows->columns.items + rows->columns.count; column++)
        if (strcmp(column->name, fields[RENAME_COLUMN]) == 0)
            column->name = attempt_string(attempt, fields[RENAME_NEW_NAME]);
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

void save_migrate(Session *session, Save *save, const Attempt *attempt) {
    const Rows *renames = find_renames(session);
    int kept = 0;
    for (int i = 0; i < save->rows.count; i++) {
        SavedRows rows = save->rows.items[i];
        for (int32_t row = 0; renames && row < renames->count; row++)
            rename_one(&rows, renames, row, attempt);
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
