/* Finds how a database differs from its baseline. */
#include "engine/rows.h"
#include "engine/save.h"

#include <string.h>

typedef struct Capture {
    Save save;
    Colonnade *database;
    const Baseline *baseline;
    const Directory *directory;
    Arena *arena;
} Capture;

/* The same object in the other directory, perhaps altered, but not one that was dropped and made again. */
static const Object *counterpart(const Capture *capture, const Directory *other, const Object *object) {
    const Object *found = saved_name_find(other, capture->arena, saved_name(capture->arena, object));
    return found && found->order == object->order && found->kind == object->kind ? found : NULL;
}

/* Rule edits */

static bool same_value(Vector a, int32_t a_row, Vector b, int32_t b_row, Lane lane) {
    Value x = vector_get(a, lane, a_row), y = vector_get(b, lane, b_row);
    if (x.is_null || y.is_null) return x.is_null == y.is_null;
    return lane == LANE_TEXT ? text_compare(x.text, y.text) == 0 : x.integer == y.integer;
}

static bool same_rows(const SavedRows *a, const SavedRows *b) {
    for (int i = 0; i < a->columns.count && a->count == b->count; i++) {
        SavedColumn x = a->columns.items[i], y = b->columns.items[i];
        for (int32_t row = 0; row < a->count; row++)
            if (!same_value(x.vector, row, y.vector, row, type_lane(x.type))) return false;
    }
    return a->count == b->count;
}

typedef LIST(int32_t) RowList;

enum { ONLY_THE_KEY = -1, ALL_COLUMNS = -2 };

static void add_edit(Capture *capture, const SavedRows *from, const Index *key, RowsMeaning meaning, RowList rows,
                     int wanted) {
    if (!rows.count) return;
    SavedRows edit = {from->table, meaning, from->sequence, rows.count};
    for (int i = 0; i < from->columns.count; i++) {
        bool is_wanted = wanted == ALL_COLUMNS || wanted == i;
        for (int k = 0; k < key->column_count; k++) is_wanted |= key->columns[k] == i;
        if (!is_wanted) continue;
        SavedColumn column = from->columns.items[i];
        column.vector = vector_gather(capture->arena, column.vector, type_lane(column.type), rows.items, rows.count);
        LIST_ADD(capture->arena, edit.columns, column);
    }
    LIST_ADD(capture->arena, capture->save.rows, edit);
}

static void add_edits(Capture *capture, const Table *table, int key, const SavedRows *old, const SavedRows *now) {
    Arena *arena = capture->arena;
    const Index *index = &table->indexes[key];
    const int32_t *found = saved_rows_find(capture->database, arena, table, key, old, index->columns);
    bool *is_old = ARENA_ARRAY(arena, bool, now->count);
    RowList deleted = {0}, added = {0};
    for (int32_t row = 0; row < old->count; row++) {
        if (found[row] < 0)
            LIST_ADD(arena, deleted, row);
        else
            is_old[found[row]] = true;
    }
    add_edit(capture, old, index, ROWS_DELETED, deleted, ONLY_THE_KEY);
    for (int i = 0; i < table->column_count; i++) {
        SavedColumn before = old->columns.items[i], after = now->columns.items[i];
        RowList changed = {0};
        for (int32_t row = 0; row < old->count; row++)
            if (found[row] >= 0 && !same_value(before.vector, row, after.vector, found[row], type_lane(after.type)))
                LIST_ADD(arena, changed, found[row]);
        add_edit(capture, now, index, ROWS_CHANGED, changed, i);
    }
    for (int32_t row = 0; row < now->count; row++)
        if (!is_old[row]) LIST_ADD(arena, added, row);
    add_edit(capture, now, index, ROWS_ADDED, added, ALL_COLUMNS);
}

/* Edits come back a column at a time, which could break a unique key of several columns on the way. */
static bool can_be_edited(const Object *object, const BaselineTable *base) {
    const Table *table = object->table.table;
    int key = table_primary_key(object);
    for (int i = 0; i < table->index_count; i++)
        if (i != key && table->indexes[i].is_unique && table->indexes[i].column_count > 1) return false;
    for (int i = 0; i < table->column_count; i++)
        if (strcmp(table->columns[i].name, base->definition.columns[i].name) != 0) return false;
    return key >= 0;
}

static void capture_table(Capture *capture, const Object *object, const Object *original) {
    const BaselineTable *base = original ? baseline_table(capture->baseline, original) : NULL;
    const Table *table = object->table.table;
    int statement_count = capture->save.statements.count;
    if (object != original) save_table_definition(&capture->save, capture->arena, capture->directory, object, base);
    bool is_as_installed = base && statement_count == capture->save.statements.count;
    SavedRows rows = saved_rows(capture->database, capture->arena, object);
    if (is_as_installed && table->origin == ORIGIN_DERIVED) return;
    if (is_as_installed && table->origin == ORIGIN_BUILT_IN) {
        if (base->version == table_latest_version(capture->database, table)) return;
        if (can_be_edited(object, base)) {
            add_edits(capture, table, table_primary_key(object), &base->rows, &rows);
            return;
        }
        if (same_rows(&base->rows, &rows)) return;
    }
    LIST_ADD(capture->arena, capture->save.rows, rows);
}

/* Objects */

static bool flag_of(const Object *object) {
    return object->kind == OBJECT_SYSTEM ? object->system.is_enabled : object->kind == OBJECT_TABLE && object->is_component;
}

static bool same_properties(const Object *a, const Object *b) {
    bool is_same = flag_of(a) == flag_of(b) && strcmp(a->named.owner, b->named.owner) == 0 && a->grants.count == b->grants.count;
    for (int i = 0; is_same && i < a->grants.count; i++)
        is_same = a->grants.items[i].privileges == b->grants.items[i].privileges &&
                  strcmp(a->grants.items[i].role, b->grants.items[i].role) == 0;
    return is_same;
}

static void capture_object(Capture *capture, const Object *object) {
    Save *save = &capture->save;
    Arena *arena = capture->arena;
    const Object *original = counterpart(capture, &capture->baseline->directory, object);
    if (object->kind == OBJECT_ROLE) {
        if (object != original) LIST_ADD(arena, save->roles, (SavedRole){object->named.name, object->role});
        return;
    }
    if (object_is_stored_table(object))
        capture_table(capture, object, original);
    else if (object->kind == OBJECT_SCHEMA && !original)
        save_schema_definition(save, arena, object);
    else if (object->source.text && (!original || strcmp(object->source.text, original->source.text) != 0))
        LIST_ADD(arena, save->statements, (SavedStatement){object->origin, object->source.text});
    if (!original || !same_properties(object, original))
        LIST_ADD(arena, save->properties,
                 (SavedProperties){saved_name(arena, object), object->named.owner, flag_of(object),
                                   {object->grants.items, object->grants.count}});
}

static SavedKeyList keys_lacking(Arena *arena, SavedKeyList keys, SavedKeyList others) {
    SavedKeyList lacking = {0};
    for (int i = 0; i < keys.count; i++)
        if (!saved_keys_hold(others, &keys.items[i])) LIST_ADD(arena, lacking, keys.items[i]);
    return lacking;
}

Save save_capture(Colonnade *database, Arena *arena) {
    /* A statement may need the objects of the kinds before its own. */
    static const ObjectKind kinds[] = {OBJECT_ROLE, OBJECT_SCHEMA, OBJECT_ENUM,  OBJECT_ROUTINE,
                                       OBJECT_VIEW, OBJECT_TABLE,  OBJECT_SYSTEM};
    const Baseline *baseline = database->baseline;
    Capture capture = {{baseline->application.name, baseline->application.sources, COLONNADE_VERSION},
                       database, baseline, &database->definitions.directory, arena};
    for (DirectoryCursor cursor = {0}; directory_next(&baseline->directory, &cursor);)
        if (!counterpart(&capture, capture.directory, cursor.object))
            LIST_ADD(arena, capture.save.drops, saved_name(arena, cursor.object));
    ObjectList objects = directory_list(capture.directory, arena);
    for (size_t k = 0; k < sizeof kinds / sizeof *kinds; k++)
        for (int i = 0; i < objects.count; i++)
            if (objects.items[i]->kind == kinds[k]) capture_object(&capture, objects.items[i]);
    SavedKeyList keys = saved_keys(database, arena);
    capture.save.dropped_keys = keys_lacking(arena, baseline->keys, keys);
    capture.save.added_keys = keys_lacking(arena, keys, baseline->keys);
    return capture.save;
}
