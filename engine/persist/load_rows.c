/* Puts saved rows into the tables of this version, by name. */
#include "engine/persist/save.h"
#include "storage/write.h"

#include <assert.h>
#include <string.h>

/* Saved rows in their table's types. */
typedef struct Loading {
    Attempt attempt;
    Session *session;
    Store *store;
    const SavedRows *rows;
    const char *column; /* the one that is being converted, or NULL */

    const Object *object;
    const Table *table;
    int32_t count;
    Vector *vectors; /* for each of the table's columns; without values if the save lacks it */
} Loading;

/* An enum goes by its label, so that a later version may add and reorder them. */
static void convert(Loading *loading, const SavedColumn *from, Type type, Vector *to) {
    const Attempt *attempt = &loading->attempt;
    *to = from->vector;
    if (type_equals(from->type, type)) return;
    *to = (Vector){NEW_ARRAY(attempt, int64_t, loading->count + VECTOR_PADDING), from->vector.nulls};
    const EnumType *labels = from->type.kind == TYPE_ENUM ? from->type.labels : NULL;
    Value *known = NEW_ARRAY(attempt, Value, labels ? labels->label_count : 0);
    for (int i = 0; labels && i < labels->label_count; i++) known[i].is_null = true;
    for (int32_t row = 0; row < loading->count; row++) {
        Value value = vector_get(from->vector, type_physical(from->type), row), *converted = &value;
        if (value.is_null) continue;
        if (labels) converted = &known[value.integer];
        if (!labels || converted->is_null) {
            if (labels) *converted = (Value){.text = labels->labels[value.integer]};
            if (!value_convert(converted, labels ? (Type){TYPE_TEXT} : from->type, type, attempt->arena,
                               &loading->session->error))
                attempt_stop(attempt);
        }
        vector_set((Vector){to->values}, type_physical(type), row, *converted);
    }
}

/* Columns that the save lacks take their defaults, by an INSERT. */
static void insert(Loading *loading) {
    const Table *table = loading->table;
    Rows rows = {loading->count, loading->vectors};
    int *columns = NEW_ARRAY(&loading->attempt, int, table->column_count), count = 0;
    for (int i = 0; i < table->column_count; i++) count += loading->vectors[i].values != NULL;
    if (count == table->column_count) {
        attempt_require(&loading->attempt,
                        store_insert(loading->store, table, &rows, &loading->session->error));
        return;
    }

    count = 0;
    for (int i = 0; i < table->column_count; i++) {
        Vector given = loading->vectors[i];
        if (!given.values || loading->object->table.columns[i].generated.expr) continue;
        Type type = table->columns[i].type;
        Vector padded = rows.columns[count] =
            attempt_rows(&loading->attempt, &type, 1, rows.count)->columns[0];
        memcpy(padded.values, given.values, (size_t)rows.count * physical_width(type_physical(type)));
        if (given.nulls) memcpy(padded.nulls, given.nulls, (size_t)rows.count * sizeof *given.nulls);
        columns[count++] = i;
    }
    CommandSpec spec = {
        FORM_LOAD, {loading->session->role}, .table = loading->object, .columns = columns, .count = count};
    attempt_require(&loading->attempt, command_load(loading->session, &spec, &rows));
}

static void change(Loading *loading, const int32_t *rows, const int32_t *sources, int32_t count) {
    const Table *table = loading->table;
    int *columns = NEW_ARRAY(&loading->attempt, int, table->column_count);
    Vector *values = NEW_ARRAY(&loading->attempt, Vector, table->column_count);
    Update update = {count, rows, 0, columns, values};
    for (int i = 0; i < table->column_count; i++) {
        if (!loading->vectors[i].values) continue;
        values[update.column_count] = attempt_gather(&loading->attempt, loading->vectors[i],
                                                     type_physical(table->columns[i].type), sources, count);
        columns[update.column_count++] = i;
    }
    attempt_require(&loading->attempt,
                    store_update(loading->store, table, &update, NULL, &loading->session->error));
}

/* Applies an edit whose rows are known by their primary key. An added row replaces one that has its key. */
static void edit(Loading *loading, RowsMeaning meaning) {
    const Table *table = loading->table;
    Error *error = &loading->session->error;
    int index = table_primary_key(loading->object);
    Vector keys[INDEX_MAX_COLUMNS];
    for (int k = 0; index >= 0 && k < table->indexes[index].column_count; k++) {
        keys[k] = loading->vectors[table->indexes[index].columns[k]];
        if (!keys[k].values) index = -1;
    }
    if (index < 0)
        ATTEMPT_FAIL(&loading->attempt, STATE_INVALID_COLUMN_REFERENCE,
                     "the table's primary key is not the one that its edits were saved by");
    int32_t *rows =
        table_find_keys(loading->session->snapshot, table, index, keys, loading->count, &loading->attempt);
    int32_t *sources = NEW_ARRAY(&loading->attempt, int32_t, loading->count), count = 0;
    for (int32_t i = 0; i < loading->count; i++) {
        sources[count] = i;
        rows[count] = rows[i];
        count += rows[i] >= 0;
    }
    if (meaning == ROWS_CHANGED)
        change(loading, rows, sources, count);
    else
        attempt_require(&loading->attempt, store_delete(loading->store, table, rows, count, error) >= 0);
    if (meaning == ROWS_ADDED) insert(loading);
}

static int32_t *count_from(const Attempt *attempt, int32_t first, int32_t count) {
    int32_t *numbers = NEW_ARRAY(attempt, int32_t, count);
    for (int32_t i = 0; i < count; i++) numbers[i] = first + i;
    return numbers;
}

/* Applies a whole table, or a change whose rows are known by their places. */
static void place(Loading *loading, const SavedRows *rows) {
    Error *error = &loading->session->error;
    int32_t size = snapshot_table(loading->session->snapshot, loading->table)->rows.count;
    bool fits = rows->meaning != ROWS_CUT || rows->count <= size;
    for (int32_t i = 0; rows->places && i < rows->count; i++) fits &= rows->places[i] < size;
    if (!fits)
        ATTEMPT_FAIL(&loading->attempt, STATE_DATA_CORRUPTED, "the log names a row that the table lacks");
    const Attempt *attempt = &loading->attempt;
    if (rows->meaning == ROWS_PLACED) {
        change(loading, rows->places, count_from(attempt, 0, rows->count), rows->count);
    } else if (rows->meaning == ROWS_CUT) {
        int32_t extra = size - rows->count;
        attempt_require(attempt, store_delete(loading->store, loading->table,
                                              count_from(attempt, rows->count, extra), extra, error) >= 0);
    } else {
        attempt_require(attempt, rows->meaning == ROWS_APPENDED ||
                                     store_truncate(loading->store, loading->table, error));
        if (rows->count) insert(loading);
    }
}

static void apply(Attempt *attempt) {
    Loading *loading = (Loading *)attempt;
    const SavedRows *rows = loading->rows;
    const Table *table = loading->table;
    loading->vectors = NEW_ARRAY(attempt, Vector, table->column_count);
    for (int i = 0; i < rows->columns.count; i++) {
        const SavedColumn *column = &rows->columns.items[i];
        int number = table_find_column(table, column->name);
        loading->column = column->name;
        if (number >= 0) convert(loading, column, table->columns[number].type, &loading->vectors[number]);
    }
    loading->column = NULL;
    bool is_edit = rows->meaning >= ROWS_DELETED && rows->meaning <= ROWS_ADDED;
    if (is_edit)
        edit(loading, rows->meaning);
    else
        place(loading, rows);
    int64_t sequence = snapshot_table(loading->session->snapshot, table)->sequence;
    if (!is_edit || sequence <= rows->sequence)
        attempt_require(attempt, store_set_sequence(loading->store, table, rows->sequence, attempt->error));
}

bool save_apply_rows(Session *session, const SavedRows *rows) {
    assert(session->is_writing);
    const Object *object = saved_rows_table(session, rows);
    if (!object) return true;
    Loading loading = {{.error = &session->error}, session,    session->database->store, rows, NULL, object,
                       object->table.table,        rows->count};
    if (attempt_run_scratch(&loading.attempt, &session->memory, apply)) return true;
    if (loading.column) report_context(session, "column \"%s\"", loading.column);
    return report_context(session, "loading table \"%s\"", rows->table);
}
