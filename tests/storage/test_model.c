/* Random writes, transactions, snapshots, rewinds and failed allocations, against the model.
 * `test_storage_model FIRST LAST` runs other seeds. */
#include "storage/changes.h"
#include "storage/check.h"
#include "storage/history.h"
#include "storage/snapshot.h"
#include "storage/write.h"
#include "tests/storage/model.h"
#include "tests/unit.h"

#include <stdlib.h>
#include <string.h>

enum { STEPS = 400, HELD = 3, MOMENTS = 4, SEEDS = 12 };

typedef struct Trial {
    Memory memory, scratch_memory;
    Arena arena;
    Store *store;
    Error error;
    Model now, before, committed, held_models[HELD], moments[MOMENTS];
    const Snapshot *held[HELD];
    int64_t next_key, key_step, moment_label;
    int value_range, successes;
} Trial;

static int below(int limit) { return limit > 0 ? rand() % limit : 0; }
static int some(int most) { return below(4) ? below(most < 4 ? most + 1 : 4) : below(most + 1); }

static int64_t existing_key(const Trial *trial, int table) {
    const ModelTable *rows = &trial->now.tables[table];
    return rows->count ? rows->cells[below(rows->count)][0] : MODEL_NULL;
}

static int64_t random_cell(Trial *trial, int table, int column) {
    if (!below(model_tables[table].columns[column].not_null ? 3000 : 5)) return MODEL_NULL;
    for (const ForeignKey *link = model_links; link < model_links + MODEL_LINKS; link++) {
        if (link->table != table || link->columns[0] != column || !below(3000)) continue;
        bool is_rare = link->on_delete == DELETE_RESTRICT && below(200);
        return is_rare ? MODEL_NULL : existing_key(trial, link->parent);
    }
    if (column == 0 && !below(2000)) return existing_key(trial, table);
    if (column == 0) return (int32_t)(trial->next_key += trial->key_step);
    if (table == OWNERS) return (trial->key_step < 0 ? INT64_MIN : INT64_MAX - 99999) + below(100000);
    return column == 3 ? below(1 << 20) : below(trial->value_range) - 1;
}

static Vector vector_of(Trial *trial, int table, int column, int64_t cells[][MODEL_COLUMNS], int count) {
    Type type = model_tables[table].columns[column].type;
    bool has_nulls = below(2);
    for (int i = 0; i < count; i++) has_nulls |= cells[i][column] == MODEL_NULL;
    Vector vector = {ARENA_ARRAY(&trial->arena, int64_t, count),
                     has_nulls ? ARENA_ARRAY(&trial->arena, int32_t, count) : NULL};
    for (int i = 0; i < count; i++)
        vector_set(vector, type_physical(type), i, model_value(&trial->arena, type, cells[i][column]));
    return vector;
}

/* Each write changes the model, valid or not, and returns whether the store took the change. */

static bool insert(Trial *trial, int table) {
    int64_t cells[MODEL_ROWS][MODEL_COLUMNS];
    ModelTable *rows = &trial->now.tables[table];
    int count = some(MODEL_ROWS - rows->count), column_count = model_tables[table].column_count;
    bool skips = below(2), lacks_value = false;
    int arbiter = below(2) ? ANY_UNIQUE_INDEX : 0;
    for (int i = 0; i < count; i++) {
        for (int column = 0; column < column_count; column++) {
            cells[i][column] = random_cell(trial, table, column);
            lacks_value |= cells[i][column] == MODEL_NULL && model_tables[table].columns[column].not_null;
        }
    }
    for (int i = 0; i < count; i++) {
        memcpy(rows->cells[rows->count], cells[i], sizeof *cells);
        rows->count += !skips || lacks_value || !model_repeats_key(&trial->now, table, arbiter, rows->count);
    }
    Vector columns[MODEL_COLUMNS];
    for (int column = 0; column < column_count; column++)
        columns[column] = vector_of(trial, table, column, cells, count);
    const Table *stored = store_table(trial->store, table);
    return skips
               ? store_insert_skipping(trial->store, stored, &(Rows){count, columns}, arbiter, &trial->error)
               : store_insert(trial->store, stored, &(Rows){count, columns}, &trial->error);
}

/* A run, an ascending choice, or any rows in any order. */
static int choose_rows(int row_count, int32_t *rows) {
    int count = some(row_count), style = below(3), first = below(row_count - count + 1);
    for (int i = 0; i < count; i++)
        rows[i] = style == 0 ? first + i : style == 1 ? i * row_count / count : below(row_count);
    return count;
}

static bool update(Trial *trial, int table) {
    int64_t cells[MODEL_ROWS][MODEL_COLUMNS];
    ModelTable *model = &trial->now.tables[table];
    int32_t rows[MODEL_ROWS], count = choose_rows(model->count, rows);
    int columns[MODEL_COLUMNS], column_count = 0;
    Vector values[MODEL_COLUMNS];
    for (int column = 0; column < model_tables[table].column_count; column++) {
        if (below(column ? 2 : 6)) continue;
        int style = below(3);
        for (int i = 0; i < count; i++)
            cells[i][column] = style == 0                ? model->cells[rows[(i + 1) % count]][column]
                               : style == 1 && below(20) ? model->cells[rows[i]][column]
                                                         : random_cell(trial, table, column);
        values[column_count] = vector_of(trial, table, column, cells, count);
        columns[column_count++] = column;
    }
    bool is_named[MODEL_ROWS] = {0};
    int distinct = 0;
    for (int i = count; i-- > 0;) {
        for (int k = 0; k < column_count; k++) model->cells[rows[i]][columns[k]] = cells[i][columns[k]];
        distinct += !is_named[rows[i]];
        is_named[rows[i]] = true;
    }
    Written written;
    Update change = {count, rows, column_count, columns, values};
    if (!store_update(trial->store, store_table(trial->store, table), &change, &written, &trial->error))
        return false;
    assert_int_equal(written.count, distinct);
    return true;
}

static bool erase(Trial *trial, int table) {
    int32_t rows[MODEL_ROWS], count = choose_rows(trial->now.tables[table].count, rows), distinct = 0;
    bool is_deleted[MODEL_ROWS] = {0}, truncates = !below(12);
    memset(is_deleted, truncates, sizeof is_deleted);
    for (int i = 0; i < count; i++) {
        distinct += !is_deleted[rows[i]];
        is_deleted[rows[i]] = true;
    }
    model_delete(&trial->now, table, is_deleted);
    const Table *stored = store_table(trial->store, table);
    if (truncates) return store_truncate(trial->store, stored, &trial->error);
    int32_t deleted = store_delete(trial->store, stored, rows, count, &trial->error);
    assert_true(deleted == distinct || deleted == -1);
    return deleted >= 0;
}

static bool redefine(Trial *trial, int table) {
    const Table *stored = store_table(trial->store, table);
    if (below(8))
        return store_set_sequence(trial->store, stored, trial->now.tables[table].sequence = rand(),
                                  &trial->error);
    if (stored->index_count > model_tables[table].index_count)
        return store_drop_index(trial->store, stored, stored->index_count - 1, &trial->error);
    return store_create_index(trial->store, stored, &(Index){"extra", false, 2, {1, 0}}, &trial->error);
}

static void check_versions(const Trial *trial, int table, uint64_t version, const uint64_t *column_versions) {
    const TableData *data = snapshot_table(store_snapshot(trial->store), &model_tables[table]);
    const ModelTable *now = &trial->now.tables[table], *before = &trial->before.tables[table];
    if (data->version != version) return;
    assert_int_equal(now->count, before->count);
    for (int column = 0; column < model_tables[table].column_count; column++) {
        bool differs = false;
        for (int row = 0; row < now->count; row++)
            differs |= now->cells[row][column] != before->cells[row][column];
        assert_int_equal(data->column_versions[column] != column_versions[column], differs);
    }
}

static void write_once(Trial *trial) {
    bool (*const writes[])(Trial *, int) = {insert, insert, insert, update, update, update, erase, redefine};
    int table = below(MODEL_TABLES);
    const TableData *data = snapshot_table(store_snapshot(trial->store), &model_tables[table]);
    uint64_t version = data->version, column_versions[MODEL_COLUMNS];
    memcpy(column_versions, data->column_versions, (size_t)model_tables[table].column_count * sizeof version);
    trial->before = trial->now;
    bool (*write)(Trial *, int) = writes[below(COUNT_OF(writes))];
    bool is_valid = false, is_done = write(trial, table);
    if (is_done || trial->error.state != STATE_OUT_OF_MEMORY) {
        is_valid = model_is_valid(&trial->now);
        assert_int_equal(is_done, is_valid);
    }
    trial->successes += is_valid;
    if (is_valid) {
        check_versions(trial, table, version, column_versions);
    } else {
        store_rollback(trial->store);
        store_check(trial->store, store_epoch(trial->store) - 1, CHECK_ALL);
        trial->now = trial->committed;
    }
}

static void hold(Trial *trial, const Snapshot *snapshot, const Model *model) {
    int i = below(HELD);
    snapshot_release(trial->held[i]);
    trial->held[i] = snapshot;
    trial->held_models[i] = *model;
}

static void commit(Trial *trial) {
    Store *store = trial->store;
    store_check(store, store_epoch(store), CHECK_ALL);
    store_commit(store);
    assert_false(store_has_changes(store));
    int moment = below(store_moment_count(store)), choice = below(8);
    const Model *then =
        store_moment_count(store) ? &trial->moments[store_moment_label(store, moment) % MOMENTS] : NULL;
    if (choice == 0 && then && store_rewind(store, moment, &trial->error)) {
        store_commit(store);
        trial->now = *then;
        trial->moment_label = store_moment_label(store, moment);
    } else if (choice == 1 && then) {
        hold(trial, store_recall(store, moment, store_table(store, below(MODEL_TABLES)), &trial->error),
             then);
    } else if (choice < 5) {
        store_remember(store, ++trial->moment_label);
        trial->moments[trial->moment_label % MOMENTS] = trial->now;
    }
    if (!below(30)) store_unpublish(store);
    if (below(3) && store_publish(store, trial)) {
        const Snapshot *snapshot = snapshot_acquire(store);
        assert_ptr_equal(snapshot_tag(snapshot), trial);
        model_check(&trial->now, snapshot, &trial->arena);
        hold(trial, snapshot, &trial->now);
    }
    trial->committed = trial->now;
}

static void step(Trial *trial) {
    int choice = below(20), held = below(HELD);
    trial->memory.fail_after = below(12) ? 0 : 1 + below(6);
    if (choice < 8) {
        commit(trial);
    } else if (choice == 9 && !below(3)) {
        store_rollback(trial->store);
        trial->now = trial->committed;
    }
    write_once(trial);
    model_check(&trial->now, store_snapshot(trial->store), &trial->arena);
    if (trial->held[held]) model_check(&trial->held_models[held], trial->held[held], &trial->arena);
    arena_reset(&trial->arena);
}

static void run_trial(int seed) {
    static const int64_t key_steps[] = {1, -1, 37, 1, 1000003, 1 << 30 | 1},
                         first_keys[] = {0, INT32_MAX - 900, -50};
    static const int value_ranges[] = {3, 100, 5000, INT32_MAX};
    Trial *trial = calloc(1, sizeof *trial);
    srand((unsigned)seed);
    trial->key_step = key_steps[seed % COUNT_OF(key_steps)];
    trial->next_key = first_keys[below(COUNT_OF(first_keys))];
    trial->value_range = value_ranges[below(COUNT_OF(value_ranges))];
    arena_init(&trial->arena, &trial->scratch_memory);
    Store *store = trial->store = store_new(&trial->memory);
    for (int i = 0; i < MODEL_TABLES; i++)
        assert_non_null(store_create_table(store, &model_tables[i], &trial->error));
    for (int i = 0; i < MODEL_LINKS; i++)
        assert_true(store_add_foreign_key(store, &model_links[i], &trial->error));
    store_commit(store);
    assert_true(store_limit_history(store, below(3) ? SIZE_MAX : 40000, MOMENTS, &trial->error));

    for (int i = 0; i < STEPS; i++) step(trial);
    assert_in_range(trial->successes, STEPS / 2, STEPS - 1);

    for (int i = 0; i < HELD; i++) snapshot_release(trial->held[i]);
    store_free(store);
    assert_int_equal(trial->memory.used, 0);
    arena_fini(&trial->arena);
    free(trial);
}

static void the_store_agrees_with_the_model(void **state) {
    const int *seeds = *state;
    for (int seed = seeds[0]; seed <= seeds[1]; seed++) {
        print_message("seed %d\n", seed);
        run_trial(seed);
    }
}

int main(int argc, char **argv) {
    int seeds[] = {argc > 2 ? atoi(argv[1]) : 1, argc > 2 ? atoi(argv[2]) : SEEDS};
    const struct CMUnitTest tests[] = {cmocka_unit_test_prestate(the_store_agrees_with_the_model, seeds)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
