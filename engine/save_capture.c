/* Takes a database's baseline, and finds how it differs from that later. */
#include "engine/rows.h"
#include "engine/save.h"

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
            size_t width = lane_width(type_lane(table->columns[definition->columns[k]].type));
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
    Lane lane = type_lane(column->type);
    column->vector = (Vector){copy_array(arena, column->vector.values, (size_t)count * lane_width(lane)),
                              copy_array(arena, column->vector.nulls, (size_t)count * sizeof(int32_t))};
    const Text **texts = column->vector.values;
    for (int32_t row = 0; lane == LANE_TEXT && row < count; row++)
        if (texts[row]) texts[row] = text_new(arena, texts[row]->bytes, (size_t)texts[row]->length);
}

void baseline_capture(Baseline *baseline, const Session *session) {
    Arena *arena = &baseline->arena;
    baseline->outline = outline_of(session->directory, arena);
    for (DirectoryCursor cursor = {0}; directory_next(session->directory, &cursor);) {
        const Object *object = cursor.object;
        if (!object_is_stored_table(object) || object->origin == ORIGIN_DERIVED) continue;
        SavedRows rows = rows_of(session->snapshot, object, arena);
        for (int i = 0; i < rows.columns.count; i++) detach_column(&rows.columns.items[i], rows.count, arena);
        LIST_ADD(arena, baseline->tables,
                 (BaselineTable){object->order, rows,
                                 table_latest_version(session->snapshot, object->table.table)});
    }
}

/* Rule edits */

typedef struct Capture {
    Save save;
    const Snapshot *snapshot;
    Arena *arena;
} Capture;

typedef LIST(int32_t) RowList;

enum { ONLY_THE_KEY = -1, ALL_COLUMNS = -2 };

static bool same_value(SavedColumn a, int32_t a_row, SavedColumn b, int32_t b_row) {
    Lane lane = type_lane(a.type);
    Value x = vector_get(a.vector, lane, a_row), y = vector_get(b.vector, lane, b_row);
    if (x.is_null || y.is_null) return x.is_null == y.is_null;
    return lane == LANE_TEXT ? text_equals(x.text, y.text) : x.integer == y.integer;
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
            vector_gather(capture->arena, column.vector, type_lane(column.type), rows.items, rows.count);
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

/* Edits come back a column at a time, which could break a unique key of several columns on the way. */
static bool can_be_edited(const Object *object) {
    const Table *table = object->table.table;
    int key = table_primary_key(object);
    for (int i = 0; i < table->index_count; i++)
        if (i != key && table->indexes[i].is_unique && table->indexes[i].column_count > 1) return false;
    return key >= 0;
}

static void capture_rows(Capture *capture, const Object *object, const BaselineTable *installed) {
    bool is_rule = installed && object->origin == ORIGIN_BUILT_IN;
    if (is_rule && installed->version == table_latest_version(capture->snapshot, object->table.table)) return;
    SavedRows rows = rows_of(capture->snapshot, object, capture->arena);
    if (is_rule && can_be_edited(object))
        add_edits(capture, object, &installed->rows, &rows);
    else if (!is_rule || !same_rows(&installed->rows, &rows))
        LIST_ADD(capture->arena, capture->save.rows, rows);
}

Save save_capture(const Session *session, const Baseline *baseline, Arena *arena) {
    Capture capture = {{baseline->application.name, baseline->application.sources, COLONNADE_VERSION},
                       session->snapshot,
                       arena};
    Outline outline = outline_of(session->directory, arena);
    outlines_compare(baseline->outline, outline, &capture.save, arena);
    ObjectList objects = directory_list(session->directory, arena);
    for (int i = 0; i < objects.count; i++) {
        const Object *object = objects.items[i];
        if (!object_is_stored_table(object)) continue;
        bool is_installed = outlines_share(baseline->outline, outline, object->order);
        const BaselineTable *installed = NULL;
        for (int k = 0; is_installed && k < baseline->tables.count; k++)
            if (baseline->tables.items[k].order == object->order) installed = &baseline->tables.items[k];
        if (installed || !is_installed) capture_rows(&capture, object, installed);
    }
    return capture.save;
}
