#include "tests/storage/model.h"

#include "tests/unit.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static Column owner_columns[] = {{"id", {TYPE_INTEGER}, true}, {"code", {TYPE_BIGINT}}};
static Index owner_indexes[] = {{"owners_id", true, 1, {0}}, {"owners_code", true, 1, {1}}};
static Column part_columns[] = {{"id", {TYPE_INTEGER}, true},
                                {"cell", {TYPE_INTEGER}, true},
                                {"name", {TYPE_TEXT}},
                                {"mass", {TYPE_DOUBLE}},
                                {"charge", {TYPE_BIGINT}, true}};
static Index part_indexes[] = {{"parts_id", true, 1, {0}},
                               {"parts_cell", false, 1, {1}},
                               {"parts_name", false, 1, {2}},
                               {"parts_mass", true, 2, {3, 2}}};
static Column note_columns[] = {
    {"id", {TYPE_INTEGER}}, {"owner", {TYPE_INTEGER}}, {"part", {TYPE_BIGINT}}, {"reply_to", {TYPE_INTEGER}}};
static Index note_indexes[] = {{"notes_id", true, 1, {0}}, {"notes_owner", false, 1, {1}}};

const Table model_tables[MODEL_TABLES] = {
    {"owners", ORIGIN_STATE, 2, 2, owner_columns, owner_indexes, OWNERS},
    {"parts", ORIGIN_USER, 5, 4, part_columns, part_indexes, PARTS},
    {"notes", ORIGIN_BUILT_IN, 4, 2, note_columns, note_indexes, NOTES},
};

const ForeignKey model_links[MODEL_LINKS] = {
    {"part_of", PARTS, OWNERS, 1, {0}, {0}, DELETE_CASCADE},
    {"written_by", NOTES, OWNERS, 1, {1}, {0}, DELETE_SET_NULL},
    {"about", NOTES, PARTS, 1, {2}, {0}, DELETE_RESTRICT},
    {"answers", NOTES, NOTES, 1, {3}, {0}, DELETE_CASCADE},
};

/* Texts are of many lengths, and that of 0 is empty. */
static int spell(int64_t number, char *text) {
    return number ? sprintf(text, "%*" PRId64, (int)((uint64_t)number % 7 * 100), number) : 0;
}

Value model_value(Arena *arena, Type type, int64_t number) {
    char text[1024];
    if (number == MODEL_NULL) return (Value){.is_null = true};
    if (type.kind == TYPE_DOUBLE) return (Value){.real = (double)number / 4};
    if (type.kind == TYPE_TEXT) return (Value){.text = text_new(arena, text, (size_t)spell(number, text))};
    return (Value){.integer = number};
}

static bool same_key(const Index *index, const int64_t *a, const int64_t *b) {
    for (int k = 0; k < index->column_count; k++)
        if (a[index->columns[k]] != b[index->columns[k]] || a[index->columns[k]] == MODEL_NULL) return false;
    return true;
}

bool model_repeats_key(const Model *model, int table, int index, int row) {
    const ModelTable *rows = &model->tables[table];
    for (int i = 0; i < model_tables[table].index_count; i++) {
        const Index *definition = &model_tables[table].indexes[i];
        if (!definition->is_unique || (index >= 0 && index != i)) continue;
        for (int other = 0; other < row; other++)
            if (same_key(definition, rows->cells[row], rows->cells[other])) return true;
    }
    return false;
}

static bool is_orphan(const Model *model, const ForeignKey *link, int row) {
    int64_t key = model->tables[link->table].cells[row][link->columns[0]];
    const ModelTable *parent = &model->tables[link->parent];
    for (int other = 0; key != MODEL_NULL && other < parent->count; other++)
        if (parent->cells[other][link->parent_columns[0]] == key) return false;
    return key != MODEL_NULL;
}

bool model_is_valid(const Model *model) {
    for (int table = 0; table < MODEL_TABLES; table++) {
        for (int row = 0; row < model->tables[table].count; row++) {
            for (int i = 0; i < model_tables[table].column_count; i++)
                if (model_tables[table].columns[i].not_null &&
                    model->tables[table].cells[row][i] == MODEL_NULL)
                    return false;
            for (int i = 0; i < MODEL_LINKS; i++)
                if (model_links[i].table == table && is_orphan(model, &model_links[i], row)) return false;
            if (model_repeats_key(model, table, -1, row)) return false;
        }
    }
    return true;
}

void model_delete(Model *model, int table, const bool *is_deleted) {
    ModelTable *rows = &model->tables[table];
    int count = rows->count;
    for (int row = 0; row < rows->count; row++) count -= is_deleted[row];
    if (count == rows->count) return;
    for (int gap = 0, filler = count; gap < count; gap++) {
        if (!is_deleted[gap]) continue;
        while (is_deleted[filler]) filler++;
        memcpy(rows->cells[gap], rows->cells[filler++], sizeof *rows->cells);
    }
    rows->count = count;

    for (const ForeignKey *link = model_links; link < model_links + MODEL_LINKS; link++) {
        if (link->parent != table || link->on_delete == DELETE_RESTRICT) continue;
        bool orphans[MODEL_ROWS] = {0};
        for (int row = 0; row < model->tables[link->table].count; row++) {
            orphans[row] = is_orphan(model, link, row);
            if (orphans[row] && link->on_delete == DELETE_SET_NULL)
                model->tables[link->table].cells[row][link->columns[0]] = MODEL_NULL;
        }
        if (link->on_delete == DELETE_CASCADE) model_delete(model, link->table, orphans);
    }
}

static void check_column(const ModelTable *rows, const Column *definition, int column, Vector vector) {
    PhysicalType type = type_physical(definition->type);
    assert_int_equal(vector.nulls == NULL, definition->not_null);
    assert_int_equal(vector_get(vector, type, -1).integer, 0);
    for (int row = 0; row < rows->count; row++) {
        Value value = vector_get(vector, type, row);
        int64_t number = value.is_null           ? MODEL_NULL
                         : type == PHYSICAL_TEXT ? strtoll(text_bytes(value.text), NULL, 10)
                         : type == PHYSICAL_F64  ? (int64_t)(value.real * 4)
                                                 : value.integer;
        if (number != rows->cells[row][column]) fail_msg("%s differs in row %d", definition->name, row);
    }
}

enum { PROBES = 24 };

static void check_index(const ModelTable *rows, const Table *table, int number, const TableData *data,
                        Arena *arena) {
    const Index *index = &table->indexes[number];
    int64_t probes[PROBES][MODEL_COLUMNS] = {0};
    int first = rand(), stride = rand() % 2 ? 1 : rand() % 1000, count = 1 + rand() % PROBES;
    Vector keys[2];
    for (int k = 0; k < index->column_count; k++) {
        int column = index->columns[k];
        keys[k] = (Vector){ARENA_ARRAY(arena, int64_t, PROBES + VECTOR_PADDING)};
        for (int i = 0; i < count; i++) {
            int64_t key = rows->count ? rows->cells[(first / 2 + i * stride) % rows->count][column] : i;
            probes[i][column] = key == MODEL_NULL ? 0 : key ^ (stride != 1 && rand() % 4 == 0);
            Type type = table->columns[column].type;
            vector_set(keys[k], type_physical(type), i, model_value(arena, type, probes[i][column]));
        }
    }
    int32_t starts[PROBES + VECTOR_PADDING], lengths[PROBES + VECTOR_PADDING];
    Matches matches =
        index->is_unique ? (Matches){0} : index_ranges(data, number, keys, count, starts, lengths);
    const int32_t *pool = matches.rows;
    bool is_run = index->is_unique && index_find(data, number, keys, count, starts);
    for (int i = 0; i < count; i++) {
        int found = 0;
        for (int row = 0; row < rows->count; row++)
            if (same_key(index, probes[i], rows->cells[row]))
                assert_int_equal(pool ? pool[starts[i] + found++] : starts[i + found++], row);
        assert_int_equal(pool ? lengths[i] : starts[i] != -1, found);
        assert_true(!pool || !found || starts[i] + found <= matches.count);
        assert_true(!is_run || (found && starts[i] == starts[0] + i));
    }
}

void model_check(const Model *model, const Snapshot *snapshot, Arena *arena) {
    for (const Table *table = model_tables; table < model_tables + MODEL_TABLES; table++) {
        const ModelTable *rows = &model->tables[table->id];
        const TableData *data = snapshot_table(snapshot, table);
        if (!data) continue; /* a recalled snapshot has one table */
        assert_int_equal(data->rows.count, rows->count);
        assert_int_equal(data->sequence, rows->sequence);
        for (int i = 0; i < table->column_count; i++)
            check_column(rows, &table->columns[i], i, data->rows.columns[i]);
        for (int i = 0; i < table->index_count; i++) check_index(rows, table, i, data, arena);
    }
}
