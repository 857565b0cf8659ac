/* Finds how a database differs from its baseline, for a save, or from the last logged state, for a redo
 * record. */
#include "engine/persist/save.h"
#include "storage/changes.h"
#include "storage/snapshot.h"

typedef struct Capture {
    Save save;
    const Snapshot *snapshot;
    const Attempt *attempt;
    bool is_record; /* of a redo log */
} Capture;

typedef LIST(int32_t) RowList;

enum { ONLY_THE_KEY = -1, ALL_COLUMNS = -2 };

static bool same_value(SavedColumn a, int32_t a_row, SavedColumn b, int32_t b_row) {
    PhysicalType physical = type_physical(a.type);
    Value x = vector_get(a.vector, physical, a_row), y = vector_get(b.vector, physical, b_row);
    if (x.is_null || y.is_null) return x.is_null == y.is_null;
    return physical == PHYSICAL_TEXT ? text_is_identical(x.text, y.text) : x.integer == y.integer;
}

bool saved_rows_equal(const SavedRows *a, const SavedRows *b) {
    for (int i = 0; i < a->columns.count && a->count == b->count; i++)
        for (int32_t row = 0; row < a->count; row++)
            if (!same_value(a->columns.items[i], row, b->columns.items[i], row)) return false;
    return a->count == b->count;
}

static void add_edit(Capture *capture, const SavedRows *from, const Index *key, RowsMeaning meaning,
                     RowList rows, int wanted) {
    if (!rows.count) return;
    SavedRows edit = {from->schema, from->table, meaning, from->sequence, rows.count};
    for (int i = 0; i < from->columns.count; i++) {
        bool is_wanted = wanted == ALL_COLUMNS || wanted == i;
        for (int k = 0; k < key->column_count; k++) is_wanted |= key->columns[k] == i;
        if (!is_wanted) continue;
        SavedColumn column = from->columns.items[i];
        column.vector = attempt_gather(capture->attempt, column.vector, type_physical(column.type),
                                       rows.items, rows.count);
        APPEND(capture->attempt, edit.columns, column);
    }
    APPEND(capture->attempt, capture->save.rows, edit);
}

static void add_edits(Capture *capture, const Object *object, const SavedRows *old, const SavedRows *now,
                      bool is_backwards) {
    const Attempt *attempt = capture->attempt;
    const Table *table = object->table.table;
    const Index *key = &table->indexes[table_primary_key(object)];
    Vector keys[INDEX_MAX_COLUMNS];
    for (int k = 0; k < key->column_count; k++) keys[k] = old->columns.items[key->columns[k]].vector;
    const int32_t *found =
        table_find_keys(capture->snapshot, table, table_primary_key(object), keys, old->count, attempt);
    bool *is_old = NEW_ARRAY(attempt, bool, now->count);
    RowList deleted = {0}, added = {0};
    for (int32_t row = 0; row < old->count; row++) {
        if (found[row] < 0)
            APPEND(attempt, deleted, row);
        else
            is_old[found[row]] = true;
    }
    for (int32_t row = 0; row < now->count; row++)
        if (!is_old[row]) APPEND(attempt, added, row);
    add_edit(capture, is_backwards ? now : old, key, ROWS_DELETED, is_backwards ? added : deleted,
             ONLY_THE_KEY);
    for (int i = 0; i < table->column_count; i++) {
        RowList changed = {0};
        for (int32_t row = 0; row < old->count; row++)
            if (found[row] >= 0 && !same_value(old->columns.items[i], row, now->columns.items[i], found[row]))
                APPEND(attempt, changed, is_backwards ? row : found[row]);
        add_edit(capture, is_backwards ? old : now, key, ROWS_CHANGED, changed, i);
    }
    add_edit(capture, is_backwards ? old : now, key, ROWS_ADDED, is_backwards ? deleted : added, ALL_COLUMNS);
}

void save_add_edits(Save *save, const Snapshot *snapshot, const Object *table, const SavedRows *old,
                    bool is_backwards, const Attempt *attempt) {
    Capture capture = {*save, snapshot, attempt};
    SavedRows now = saved_rows_view(snapshot, table, attempt);
    add_edits(&capture, table, old, &now, is_backwards);
    *save = capture.save;
}

/* Edits come back a column at a time, which could break a unique key of several columns on the way. In a log
 * they follow a return to the first rows, which could break any unique key that was added since. */
static bool can_be_edited(const Capture *capture, const Object *object) {
    const Table *table = object->table.table;
    int key = table_primary_key(object);
    for (int i = 0; i < table->index_count; i++)
        if (i != key && table->indexes[i].is_unique &&
            (table->indexes[i].column_count > 1 || (capture->is_record && object->origin == ORIGIN_BUILT_IN)))
            return false;
    return key >= 0;
}

static void add_rows(Capture *capture, SavedRows rows) { APPEND(capture->attempt, capture->save.rows, rows); }

/* `first` is what an installed table that is saved by its edits held before them, or NULL for no edit. */
static void capture_edits(Capture *capture, const Object *object, const SavedRows *first) {
    SavedRows rows = saved_rows_view(capture->snapshot, object, capture->attempt);
    bool is_editable = can_be_edited(capture, object);
    if (capture->is_record && (is_editable || object->origin == ORIGIN_DERIVED))
        add_rows(capture, (SavedRows){rows.schema, rows.table, ROWS_RESET});
    if (!first) return;
    if (is_editable)
        add_edits(capture, object, first, &rows, false);
    else if (capture->is_record || !saved_rows_equal(first, &rows))
        add_rows(capture, rows);
}

static bool is_saved_by_edits(const Object *object, const BaselineTable *installed) {
    return installed && (object->origin == ORIGIN_BUILT_IN || object->origin == ORIGIN_DERIVED);
}

Save save_capture(const Snapshot *snapshot, const Catalog *catalog, const Baseline *baseline,
                  const Attempt *attempt) {
    Capture capture = {
        {baseline->application.name, baseline->application.sources, COLONNADE_VERSION}, snapshot, attempt};
    Dump dump = dump_of(catalog, attempt);
    dumps_compare(baseline->dump, dump, &capture.save, attempt);
    save_note_built_ins(&capture.save, baseline, attempt);
    ObjectList objects = catalog_list(catalog, attempt);
    for (int i = 0; i < objects.count; i++) {
        const Object *object = objects.items[i];
        if (!table_is_saved(object)) continue;
        const BaselineTable *installed =
            dumps_share(baseline->dump, dump, object->order) ? baseline_find(baseline, object) : NULL;
        if (!is_saved_by_edits(object, installed))
            add_rows(&capture, saved_rows_view(snapshot, object, attempt));
        else if (object->origin == ORIGIN_DERIVED)
            capture_edits(&capture, object, object->original);
        else if (installed->version != table_latest_version(snapshot, object->table.table))
            capture_edits(&capture, object, &installed->rows);
    }
    return capture.save;
}

/* Records. Tables that are saved whole come back in the same order, so their rows are known by their places.
 */

static void capture_places(Capture *capture, const Object *object, const TableData *before, uint64_t since) {
    const Attempt *attempt = capture->attempt;
    SavedRows now = saved_rows_view(capture->snapshot, object, attempt),
              placed = {now.schema, now.table, ROWS_PLACED, now.sequence};
    int32_t kept = before->rows.count < now.count ? before->rows.count : now.count;
    if (kept < before->rows.count || (kept == now.count && now.sequence != before->sequence))
        add_rows(capture, (SavedRows){now.schema, now.table, ROWS_CUT, now.sequence, kept});

    Changes changes = store_changes_since(attempt, object->table.table, &before->rows, since);
    placed.count = changes.rows.count;
    placed.places = changes.rows.items;
    for (int i = 0; i < now.columns.count; i++) {
        SavedColumn *column = &now.columns.items[i];
        PhysicalType physical = type_physical(column->type);
        if (changes.columns[i])
            APPEND(attempt, placed.columns,
                   (SavedColumn){
                       column->name, column->type,
                       attempt_gather(attempt, column->vector, physical, placed.places, placed.count)});
        column->vector.values = (char *)column->vector.values + (size_t)kept * physical_width(physical);
        if (column->vector.nulls) column->vector.nulls += kept;
    }
    if (placed.count) add_rows(capture, placed);
    now.meaning = ROWS_APPENDED;
    now.count -= kept;
    if (now.count) add_rows(capture, now);
}

static bool has_changed(const Snapshot *before, const Snapshot *now, const Table *table) {
    return table_latest_version(before, table) != table_latest_version(now, table) ||
           snapshot_table(before, table)->sequence != snapshot_table(now, table)->sequence;
}

Save save_capture_changes(const Session *session, const Snapshot *before, uint64_t since,
                          const Attempt *attempt) {
    const Colonnade *database = session->database;
    const Catalog *old = snapshot_tag(before), *catalog = &database->definitions.catalog;
    Capture capture = {.snapshot = store_snapshot(database->store), attempt, true};
    Dump was, is;
    dump_differences(old, catalog, &was, &is, attempt);
    dumps_compare(was, is, &capture.save, attempt);
    save_note_built_ins(&capture.save, database->baseline, attempt);
    for (CatalogCursor cursor = {0}; catalog_next(catalog, &cursor);) {
        const Object *object = cursor.object, *earlier = object;
        if (!table_is_saved(object)) continue;
        const Table *table = object->table.table;
        bool is_shared = dumps_share(was, is, object->order);
        if (is_shared && is.count)
            earlier = catalog_find(old, OBJECT_TABLE, object->named.schema, object->named.name);
        bool is_same_table = is_shared && earlier->table.table == table;
        if (is_same_table && earlier->original == object->original &&
            !has_changed(before, capture.snapshot, table))
            continue;
        const BaselineTable *installed = is_shared ? baseline_find(database->baseline, object) : NULL;
        if (!is_saved_by_edits(object, installed) && is_same_table)
            capture_places(&capture, object, snapshot_table(before, table), since);
        else if (!is_saved_by_edits(object, installed))
            add_rows(&capture, saved_rows_view(capture.snapshot, object, attempt));
        else if (object->origin == ORIGIN_BUILT_IN)
            capture_edits(&capture, object, &installed->rows);
        else if (object->original || earlier->original)
            capture_edits(&capture, object, object->original);
    }
    return capture.save;
}
