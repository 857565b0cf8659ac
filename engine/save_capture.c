/* Takes a database's baseline, and finds how it differs from that later. */
#include "engine/rows.h"
#include "engine/save.h"
#include "storage/changes.h"
#include "storage/snapshot.h"

#include <string.h>

uint64_t table_latest_version(const Snapshot *snapshot, const Table *table) {
    const TableData *data = snapshot_table(snapshot, table);
    uint64_t latest = data->version;
    for (int i = 0; i < table->column_count; i++)
        if (data->column_versions[i] > latest) latest = data->column_versions[i];
    return latest;
}

int table_primary_key(const Object *object) {
    const Table *table = object->table.table;
    for (int i = 0; object->primary_key && i < table->index_count; i++)
        if (strcmp(table->indexes[i].name, object->primary_key) == 0) return i;
    return -1;
}

int32_t *table_find_keys(const Snapshot *snapshot, const Table *table, int index, const Vector *keys,
                         int32_t count, Arena *arena) {
    const Index *definition = &table->indexes[index];
    int32_t *rows = ARENA_ARRAY(arena, int32_t, count + VECTOR_PADDING);
    for (int32_t first = 0; first < count; first += VECTOR_SIZE) {
        Vector some[INDEX_MAX_COLUMNS];
        for (int k = 0; k < definition->column_count; k++) {
            size_t width = physical_width(type_physical(table->columns[definition->columns[k]].type));
            some[k] = (Vector){(char *)keys[k].values + (size_t)first * width};
        }
        index_find(snapshot_table(snapshot, table), index, some,
                   count - first < VECTOR_SIZE ? count - first : VECTOR_SIZE, rows + first);
    }
    return rows;
}

/* In the table's own arrays. */
static SavedRows rows_of(const Snapshot *snapshot, const Object *object, Arena *arena) {
    const Table *table = object->table.table;
    const TableData *data = snapshot_table(snapshot, table);
    SavedRows rows = {arena_string(arena, object->named.schema), arena_string(arena, object->named.name),
                      ROWS_WHOLE, data->sequence, data->rows.count};
    for (int i = 0; i < table->column_count; i++)
        LIST_ADD(arena, rows.columns,
                 (SavedColumn){arena_string(arena, table->columns[i].name), table->columns[i].type,
                               data->rows.columns[i]});
    return rows;
}

static void *copy_array(Arena *arena, const void *array, size_t size) {
    return array ? memcpy(arena_alloc(arena, size + VECTOR_PADDING), array, size) : NULL;
}

static void detach_column(SavedColumn *column, int32_t count, Arena *arena) {
    PhysicalType lane = type_physical(column->type);
    column->vector = (Vector){copy_array(arena, column->vector.values, (size_t)count * physical_width(lane)),
                              copy_array(arena, column->vector.nulls, (size_t)count * sizeof(int32_t))};
    const Text **texts = column->vector.values;
    for (int32_t row = 0; lane == PHYSICAL_TEXT && row < count; row++)
        if (texts[row]) texts[row] = text_new(arena, texts[row]->bytes, (size_t)texts[row]->length);
}

SavedRows saved_rows_copy(const Snapshot *snapshot, const Object *table, Arena *arena) {
    SavedRows rows = rows_of(snapshot, table, arena);
    for (int i = 0; i < rows.columns.count; i++) detach_column(&rows.columns.items[i], rows.count, arena);
    return rows;
}

void baseline_capture(Baseline *baseline, const Session *session) {
    Arena *arena = &baseline->arena;
    baseline->outline = outline_of(session->directory, arena);
    ObjectList objects = directory_list(session->directory, arena);
    for (int i = 0; i < objects.count; i++) {
        const Object *object = objects.items[i];
        if (!object_is_stored_table(object)) continue;
        SavedRows rows = object->origin == ORIGIN_DERIVED
                             ? (SavedRows){arena_string(arena, object->named.schema),
                                           arena_string(arena, object->named.name)}
                             : saved_rows_copy(session->snapshot, object, arena);
        LIST_ADD(arena, baseline->tables,
                 (BaselineTable){object->order, rows,
                                 table_latest_version(session->snapshot, object->table.table)});
    }
}

const BaselineTable *baseline_find(const Baseline *baseline, const Object *table) {
    for (const BaselineTable *known = baseline->tables.items;
         known < baseline->tables.items + baseline->tables.count; known++)
        if (known->order == table->order) return known;
    return NULL;
}

/* Rule edits */

typedef struct Capture {
    Save save;
    const Snapshot *snapshot;
    Arena *arena;
    bool is_record; /* of a redo log */
} Capture;

typedef LIST(int32_t) RowList;

enum { ONLY_THE_KEY = -1, ALL_COLUMNS = -2 };

static bool same_value(SavedColumn a, int32_t a_row, SavedColumn b, int32_t b_row) {
    PhysicalType lane = type_physical(a.type);
    Value x = vector_get(a.vector, lane, a_row), y = vector_get(b.vector, lane, b_row);
    if (x.is_null || y.is_null) return x.is_null == y.is_null;
    return lane == PHYSICAL_TEXT ? text_equals(x.text, y.text) : x.integer == y.integer;
}

static bool same_rows(const SavedRows *a, const SavedRows *b) {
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
        column.vector =
            vector_gather(capture->arena, column.vector, type_physical(column.type), rows.items, rows.count);
        LIST_ADD(capture->arena, edit.columns, column);
    }
    LIST_ADD(capture->arena, capture->save.rows, edit);
}

static void add_edits(Capture *capture, const Object *object, const SavedRows *old, const SavedRows *now) {
    Arena *arena = capture->arena;
    const Table *table = object->table.table;
    const Index *key = &table->indexes[table_primary_key(object)];
    Vector keys[INDEX_MAX_COLUMNS];
    for (int k = 0; k < key->column_count; k++) keys[k] = old->columns.items[key->columns[k]].vector;
    const int32_t *found =
        table_find_keys(capture->snapshot, table, table_primary_key(object), keys, old->count, arena);
    bool *is_old = ARENA_ARRAY(arena, bool, now->count);
    RowList deleted = {0}, added = {0};
    for (int32_t row = 0; row < old->count; row++) {
        if (found[row] < 0)
            LIST_ADD(arena, deleted, row);
        else
            is_old[found[row]] = true;
    }
    add_edit(capture, old, key, ROWS_DELETED, deleted, ONLY_THE_KEY);
    for (int i = 0; i < table->column_count; i++) {
        RowList changed = {0};
        for (int32_t row = 0; row < old->count; row++)
            if (found[row] >= 0 && !same_value(old->columns.items[i], row, now->columns.items[i], found[row]))
                LIST_ADD(arena, changed, found[row]);
        add_edit(capture, now, key, ROWS_CHANGED, changed, i);
    }
    for (int32_t row = 0; row < now->count; row++)
        if (!is_old[row]) LIST_ADD(arena, added, row);
    add_edit(capture, now, key, ROWS_ADDED, added, ALL_COLUMNS);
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

static void add_rows(Capture *capture, SavedRows rows) { LIST_ADD(capture->arena, capture->save.rows, rows); }

/* `first` is what an installed table that is saved by its edits held before them, or NULL for no edit. */
static void capture_edits(Capture *capture, const Object *object, const SavedRows *first) {
    SavedRows rows = rows_of(capture->snapshot, object, capture->arena);
    bool is_editable = can_be_edited(capture, object);
    if (capture->is_record && (is_editable || object->origin == ORIGIN_DERIVED))
        add_rows(capture, (SavedRows){rows.schema, rows.table, ROWS_RESET});
    if (!first) return;
    if (is_editable)
        add_edits(capture, object, first, &rows);
    else if (capture->is_record || !same_rows(first, &rows))
        add_rows(capture, rows);
}

static bool is_saved_by_edits(const Object *object, const BaselineTable *installed) {
    return installed && (object->origin == ORIGIN_BUILT_IN || object->origin == ORIGIN_DERIVED);
}

Save save_capture(const Snapshot *snapshot, const Catalog *directory, const Baseline *baseline,
                  Arena *arena) {
    Capture capture = {
        {baseline->application.name, baseline->application.sources, COLONNADE_VERSION}, snapshot, arena};
    Outline outline = outline_of(directory, arena);
    outlines_compare(baseline->outline, outline, &capture.save, arena);
    ObjectList objects = directory_list(directory, arena);
    for (int i = 0; i < objects.count; i++) {
        const Object *object = objects.items[i];
        if (!object_is_stored_table(object)) continue;
        const BaselineTable *installed = outlines_share(baseline->outline, outline, object->order)
                                             ? baseline_find(baseline, object)
                                             : NULL;
        if (!is_saved_by_edits(object, installed))
            add_rows(&capture, rows_of(snapshot, object, arena));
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
    Arena *arena = capture->arena;
    SavedRows now = rows_of(capture->snapshot, object, arena),
              placed = {now.schema, now.table, ROWS_PLACED, now.sequence};
    int32_t kept = before->rows.count < now.count ? before->rows.count : now.count;
    if (kept < before->rows.count || (kept == now.count && now.sequence != before->sequence))
        add_rows(capture, (SavedRows){now.schema, now.table, ROWS_CUT, now.sequence, kept});

    Changes changes = store_find_changes(object->table.table, &before->rows, since, arena);
    placed.count = changes.rows.count;
    placed.places = changes.rows.items;
    for (int i = 0; i < now.columns.count; i++) {
        SavedColumn *column = &now.columns.items[i];
        PhysicalType lane = type_physical(column->type);
        if (changes.columns[i])
            LIST_ADD(arena, placed.columns,
                     (SavedColumn){column->name, column->type,
                                   vector_gather(arena, column->vector, lane, placed.places, placed.count)});
        column->vector.values = (char *)column->vector.values + (size_t)kept * physical_width(lane);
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

Save save_capture_changes(const Session *session, const Snapshot *before, uint64_t since, Arena *arena) {
    const Colonnade *database = session->database;
    const Catalog *old = snapshot_tag(before), *directory = &database->definitions.directory;
    Capture capture = {.snapshot = store_snapshot(database->store), arena, true};
    Outline was, is;
    outline_differences(old, directory, &was, &is, arena);
    outlines_compare(was, is, &capture.save, arena);
    for (CatalogCursor cursor = {0}; directory_next(directory, &cursor);) {
        const Object *object = cursor.object, *earlier = object;
        if (!object_is_stored_table(object)) continue;
        const Table *table = object->table.table;
        bool is_shared = outlines_share(was, is, object->order);
        if (is_shared && is.count)
            earlier = directory_find(old, OBJECT_TABLE, object->named.schema, object->named.name);
        bool is_same_table = is_shared && earlier->table.table == table;
        if (is_same_table && earlier->original == object->original &&
            !has_changed(before, capture.snapshot, table))
            continue;
        const BaselineTable *installed = is_shared ? baseline_find(database->baseline, object) : NULL;
        if (!is_saved_by_edits(object, installed) && is_same_table)
            capture_places(&capture, object, snapshot_table(before, table), since);
        else if (!is_saved_by_edits(object, installed))
            add_rows(&capture, rows_of(capture.snapshot, object, arena));
        else if (object->origin == ORIGIN_BUILT_IN)
            capture_edits(&capture, object, &installed->rows);
        else if (object->original || earlier->original)
            capture_edits(&capture, object, object->original);
    }
    return capture.save;
}
