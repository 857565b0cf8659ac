/* What the model does not cover: costs, definitions, messages and threads. */
#include "storage/base/arena.h"
#include "storage/check.h"
#include "storage/fork.h"
#include "storage/history.h"
#include "storage/internal.h"
#include "storage/snapshot.h"
#include "storage/violation.h"
#include "storage/write.h"
#include "tests/unit.h"

#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MANY = 200000 };

/* `pairs` has a unique column `id` and an indexed column `other`. */
typedef struct Fixture {
    Memory memory;
    Store *store;
    const Table *pairs;
    Error error;
    int32_t numbers[MANY + 1];
} Fixture;

static int set_up(void **state) {
    Fixture *f = *state = calloc(1, sizeof *f);
    Column columns[] = {{"id", {TYPE_INTEGER}, true}, {"other", {TYPE_INTEGER}, true}};
    Index indexes[] = {{"pairs_pkey", true, 1, {0}}, {"pairs_other", false, 1, {1}}};
    f->store = store_new(&f->memory);
    f->pairs =
        store_create_table(f->store, &(Table){"pairs", ORIGIN_USER, 2, 2, columns, indexes}, &f->error);
    store_commit(f->store);
    for (int i = 0; i <= MANY; i++) f->numbers[i] = i;
    return 0;
}

static int tear_down(void **state) {
    Fixture *f = *state;
    store_free(f->store);
    int leaks = f->memory.used != 0;
    free(f);
    return leaks;
}

static bool insert_pairs(Fixture *f, int32_t *ids, int32_t *others, int count) {
    return store_insert(f->store, f->pairs, &(Rows){count, (Vector[]){{ids}, {others}}}, &f->error);
}

static void set_others(Fixture *f, const int32_t *rows, int32_t *values, int count) {
    Update update = {count, rows, 1, (int[]){1}, &(Vector){values}};
    assert_true(store_update(f->store, f->pairs, &update, NULL, &f->error));
}

static int32_t count_of(Fixture *f) { return snapshot_table(store_snapshot(f->store), f->pairs)->rows.count; }

static const Table *create_single(Fixture *f, TypeKind kind, bool is_unique) {
    Table definition = {
        "single", ORIGIN_USER, 1, is_unique, &(Column){"value", {kind}}, &(Index){"key", true, 1}};
    return store_create_table(f->store, &definition, &f->error);
}

static void a_steady_state_allocates_nothing(void **state) {
    Fixture *f = *state;
    assert_true(insert_pairs(f, f->numbers, f->numbers, 5000));
    assert_true(store_limit_history(f->store, 1 << 20, 20, &f->error));
    for (int32_t tic = 0; tic < 400; tic++) {
        if (tic == 300) f->memory.fail_after = LONG_MAX;
        set_others(f, f->numbers + tic, f->numbers + tic % 7, tic % 2 ? 3 : 4000);
        assert_int_equal(store_delete(f->store, f->pairs, &tic, 1, &f->error), 1);
        assert_true(insert_pairs(f, f->numbers + 5000 + tic, f->numbers, 1));
        store_commit(f->store);
        store_remember(f->store, tic);
        assert_true(store_publish(f->store, NULL));
    }
    assert_int_equal(f->memory.fail_after, LONG_MAX);
}

static void a_small_change_keeps_a_small_log_and_shares_the_rest(void **state) {
    Fixture *f = *state;
    assert_true(insert_pairs(f, f->numbers, f->numbers, MANY));
    store_commit(f->store);
    assert_true(store_publish(f->store, NULL));
    const Snapshot *before = snapshot_acquire(f->store);
    uint64_t start = f->store->log.position;
    set_others(f, f->numbers + 777, f->numbers, 1);
    assert_in_range(f->store->log.position - start, 1, 2048);
    store_commit(f->store);
    assert_true(store_publish(f->store, NULL));
    const Snapshot *after = snapshot_acquire(f->store);
    const Vector *old = snapshot_table(before, f->pairs)->rows.columns,
                 *new = snapshot_table(after, f->pairs)->rows.columns;
    assert_ptr_equal(old[0].values, new[0].values);
    assert_int_equal(((int32_t *)old[1].values)[777], 777);
    assert_int_equal(((int32_t *)new[1].values)[777], 0);
    snapshot_release(before);
    snapshot_release(after);
}

static void history_stays_within_its_bytes(void **state) {
    enum { LIMIT = 4 << 20 };
    Fixture *f = *state;
    assert_true(insert_pairs(f, f->numbers, f->numbers, MANY));
    assert_true(store_limit_history(f->store, LIMIT, 1000, &f->error));
    for (int tic = 0; tic < 30; tic++) {
        set_others(f, f->numbers, f->numbers + tic % 2, MANY);
        store_commit(f->store);
        store_remember(f->store, tic);
    }
    assert_int_equal(store_moment_count(f->store), LIMIT / (MANY * 4) + 1);
    assert_in_range(store_usage(f->store).log, LIMIT / 2, LIMIT * 3 / 2);
    assert_false(store_rewind(f->store, 30, &f->error));
}

/* Writes `numbers + 1` to every vector of rows, through the forks in turn. NULL is the store. */
static void write_through(Fixture *f, const Table *table, Fork *const *forks, int count) {
    for (int32_t row = 0, turn = 0; row < MANY; row += VECTOR_SIZE, turn = (turn + 1) % count) {
        Update update = {MANY - row < VECTOR_SIZE ? MANY - row : VECTOR_SIZE, f->numbers + row, 1, (int[]){0},
                         &(Vector){f->numbers + row + 1}};
        assert_true(forks[turn] ? fork_update(forks[turn], &update, &f->error)
                                : store_update(f->store, table, &update, NULL, &f->error));
    }
}

static void assert_values(const Snapshot *snapshot, const Table *table, const int32_t *values) {
    assert_memory_equal(snapshot_table(snapshot, table)->rows.columns[0].values, values,
                        MANY * sizeof *values);
}

static void what_forks_write_is_undone_and_published(void **state) {
    Fixture *f = *state;
    const int column[] = {0};
    assert_null(store_fork(f->store, f->pairs, column, 1));
    assert_null(store_fork(f->store, create_single(f, TYPE_TEXT, false), column, 1));
    const Table *table = create_single(f, TYPE_INTEGER, false);
    assert_true(store_insert(f->store, table, &(Rows){MANY, &(Vector){f->numbers}}, &f->error));
    store_commit(f->store);
    assert_true(store_publish(f->store, NULL));
    const Snapshot *own = store_snapshot(f->store);
    uint64_t version = snapshot_table(own, table)->column_versions[0];
    for (int writers = 3; writers >= 2; writers--) {
        Fork *forks[] = {store_fork(f->store, table, column, 1), store_fork(f->store, table, column, 1),
                         NULL};
        write_through(f, table, forks, writers);
        for (int i = 0; i < 2; i++) fork_join(forks[i]);
        assert_values(own, table, f->numbers + 1);
        assert_true(snapshot_table(own, table)->column_versions[0] > version);
        if (writers == 2) break;
        store_rollback(f->store);
        assert_values(own, table, f->numbers);
        assert_true(store_publish(f->store, NULL));
    }
    store_commit(f->store);
    assert_true(store_publish(f->store, NULL));
    const Snapshot *published = snapshot_acquire(f->store);
    assert_values(published, table, f->numbers + 1);
    snapshot_release(published);
}

static void a_rollback_gives_memory_back(void **state) {
    Fixture *f = *state;
    size_t before = f->memory.used;
    assert_true(insert_pairs(f, f->numbers, f->numbers, MANY));
    store_rollback(f->store);
    assert_in_range(f->memory.used, 0, before + 100000);
}

static void texts_are_collected_unless_they_can_be_seen(void **state) {
    enum { LENGTH = 100000, BALLAST = 400 };
    Fixture *f = *state;
    const Table *table = create_single(f, TYPE_TEXT, false);
    Text *text = calloc(1, sizeof *text + LENGTH + TEXT_TAIL);
    const Snapshot *first = NULL;
    text->length = LENGTH;
    const Table *ballast =
        create_single(f, TYPE_TEXT, false); /* large live texts must not put collection off */
    for (int i = 0; i < BALLAST; i++)
        assert_true(store_insert(f->store, ballast, &(Rows){1, &(Vector){&text}}, &f->error));
    for (int i = 1; i < 120; i++) {
        memset(text->bytes, i, LENGTH);
        assert_true(store_truncate(f->store, table, &f->error));
        assert_true(store_insert(f->store, table, &(Rows){1, &(Vector){&text}}, &f->error));
        store_commit(f->store);
        assert_true(store_publish(f->store, NULL));
        if (!first) first = snapshot_acquire(f->store);
    }
    assert_in_range(store_usage(f->store).texts, (BALLAST + 2) * LENGTH, (BALLAST + 20) * LENGTH);
    assert_int_equal(
        vector_get(snapshot_table(first, table)->rows.columns[0], PHYSICAL_TEXT, 0).text->bytes[99], 1);
    snapshot_release(first);
    free(text);
}

static void every_byte_of_a_text_tells_it_apart(void **state) {
    enum { LONGEST = 40 };
    Arena arena;
    arena_init(&arena, &((Fixture *)*state)->memory);
    for (size_t length = 0; length <= LONGEST; length++) {
        Text *text = text_new(&arena, NULL, length), *other = text_new(&arena, NULL, length);
        other->bytes[length + 1] = 'x';
        assert_true(text_equals(text, other) && text_hash(text) == text_hash(other));
        assert_int_equal(text_equals(text, NULL), length == 0);
        assert_int_equal(text_hash(text) == text_hash(NULL), length == 0);
        for (size_t i = 0; i < length; i++) {
            other->bytes[i] = -1;
            assert_false(text_equals(text, other) || text_hash(text) == text_hash(other));
            other->bytes[i] = 0;
        }
    }
    arena_fini(&arena);
}

static void both_zeros_and_all_nans_are_one_key(void **state) {
    Fixture *f = *state;
    const Table *table = create_single(f, TYPE_DOUBLE, true);
    double values[] = {0.0, NAN, -0.0, -NAN};
    assert_true(store_insert_skipping(f->store, table, &(Rows){4, &(Vector){values}}, 0, &f->error));
    assert_int_equal(snapshot_table(store_snapshot(f->store), table)->rows.count, 2);
}

static void a_cascade_can_be_of_any_depth(void **state) {
    Fixture *f = *state;
    int32_t last = MANY - 1;
    assert_true(insert_pairs(f, f->numbers, f->numbers + 1, MANY));
    set_others(f, &last, &last, 1);
    ForeignKey key = {"next", f->pairs->id, f->pairs->id, 1, {1}, {0}, DELETE_CASCADE};
    assert_true(store_add_foreign_key(f->store, &key, &f->error));
    assert_int_equal(store_delete(f->store, f->pairs, &last, 1, &f->error), 1);
    assert_int_equal(count_of(f), 0);
}

static void expect_error(Fixture *f, bool is_done, const char *state, const char *words) {
    assert_false(is_done);
    assert_string_equal(sql_state_code(f->error.state).text, state);
    assert_true(strstr(f->error.message, words) || strstr(f->error.hint, words));
    store_rollback(f->store);
}

static const Text *format_integer(Value value, Type type, Arena *arena) {
    char digits[24];
    assert_true(physical_is_integer(type_physical(type)));
    return text_new(arena, digits, (size_t)sprintf(digits, "%lld", (long long)value.integer));
}

static void refusals_name_their_cause(void **state) {
    Fixture *f = *state;
    store_set_formatter(f->store, format_integer);
    assert_true(insert_pairs(f, f->numbers, (int32_t[]){5, 5, 6}, 3));
    const Table *child = create_single(f, TYPE_BIGINT, false);
    ForeignKey key = {"single_fkey", child->id, f->pairs->id, 1, {0}, {0}};
    assert_true(store_add_foreign_key(f->store, &key, &f->error));
    assert_true(store_insert(f->store, child, &(Rows){1, &(Vector){(int64_t[]){2}}}, &f->error));
    store_commit(f->store);

    expect_error(f, insert_pairs(f, f->numbers + 1, f->numbers, 1), "23505", "Key (id)=(1) already exists");
    Rows wide = {1, &(Vector){(int64_t[]){1LL << 32}}};
    expect_error(f, store_insert(f->store, child, &wide, &f->error), "23503", "(4294967296) is not present");
    expect_error(f, store_truncate(f->store, f->pairs, &f->error), "23503", "(id)=(2) is still referenced");
    expect_error(f, store_drop_table(f->store, f->pairs, &f->error), "2BP01", "single_fkey");
    expect_error(f, store_drop_index(f->store, f->pairs, 0, &f->error), "2BP01", "single_fkey");
    expect_error(f, store_create_index(f->store, f->pairs, &(Index){"u", true, 1, {1}}, &f->error), "23505",
                 "(5)");
    key.parent_columns[0] = 1;
    expect_error(f, store_add_foreign_key(f->store, &key, &f->error), "42830", "no unique constraint");

    assert_true(store_drop_table(f->store, child, &f->error));
    assert_null(store_next_foreign_key(f->store, NULL));
    assert_true(store_truncate(f->store, f->pairs, &f->error));
}

static void keys_follow_their_columns_through_an_alteration(void **state) {
    Fixture *f = *state;
    assert_true(insert_pairs(f, f->numbers, (int32_t[]){0, 0, 2}, 3));
    ForeignKey key = {"up", f->pairs->id, f->pairs->id, 1, {1}, {0}, DELETE_CASCADE};
    assert_true(store_add_foreign_key(f->store, &key, &f->error));
    Column columns[] = {{"new", {TYPE_DOUBLE}}, f->pairs->columns[1], f->pairs->columns[0]};
    Table definition = {"pairs", ORIGIN_USER, 3, 1, columns, &(Index){"pairs_pkey", true, 1, {2}}};
    Vector values[3] = {{(double[]){0.5, 1.5, 2.5}}};
    f->pairs = store_alter_table(f->store, f->pairs, &definition, (int[]){-1, 1, 0}, values, &f->error);
    assert_int_equal(store_delete(f->store, f->pairs, f->numbers, 1, &f->error), 1);
    assert_int_equal(count_of(f), 1);
    assert_true(*(double *)snapshot_table(store_snapshot(f->store), f->pairs)->rows.columns[0].values == 2.5);
}

static int blocks_stamped(const Array *array, Epoch epoch) {
    int count = 0;
    for (size_t first = 0; first < array->capacity; first += BLOCK_SIZE)
        count += array->stamps[first >> BLOCK_SHIFT] == epoch;
    return count;
}

/* Every write to an index stamps its block, so the stamps count the work. */
static void expect_cheap_rollback(Fixture *f) {
    Epoch epoch = f->store->epoch;
    store_rollback(f->store);
    assert_int_equal(count_of(f), MANY);
    for (int i = 0; i < f->pairs->index_count; i++) {
        const IndexStore *index = &f->pairs->store->indexes[i];
        assert_in_range(blocks_stamped(&index->slots, epoch) + blocks_stamped(&index->pool, epoch), 0, 12);
        assert_int_equal(index->data.key_count, MANY);
    }
}

static void a_small_rollback_leaves_the_rest_of_the_indexes(void **state) {
    Fixture *f = *state;
    for (int stride = 1; stride <= 5000; stride *= 5000) { /* close keys, and then hashed ones */
        int32_t *keys = malloc(MANY * sizeof *keys), fresh = MANY * stride, row = MANY / 3;
        for (int i = 0; i < MANY; i++) keys[i] = i * stride;
        assert_true(store_truncate(f->store, f->pairs, &f->error) && insert_pairs(f, keys, keys, MANY));
        store_commit(f->store);
        assert_true(insert_pairs(f, &fresh, keys, 1));
        expect_cheap_rollback(f);
        assert_false(insert_pairs(f, (int32_t[]){fresh, keys[7]}, keys, 2));
        expect_cheap_rollback(f);
        set_others(f, &row, keys, 1);
        expect_cheap_rollback(f);
        assert_int_equal(store_delete(f->store, f->pairs, &row, 1, &f->error), 1);
        expect_cheap_rollback(f);
        const IndexData *index = &f->pairs->store->indexes[0].data;
        assert_int_equal(index->sequence_end - index->sequence_start, stride == 1 ? MANY : 0);
        free(keys);
    }
}

static void count_call(void *calls) { ++*(int *)calls; }

static void a_release_waits_for_older_snapshots(void **state) {
    Fixture *f = *state;
    int calls = 0;
    assert_true(store_publish(f->store, NULL));
    const Snapshot *older = snapshot_acquire(f->store);
    assert_true(store_add_action(f->store, NULL, count_call, &calls, &f->error));
    store_commit(f->store);
    assert_true(store_publish(f->store, NULL));
    assert_int_equal(calls, 0);
    snapshot_release(older);
    store_commit(f->store);
    assert_int_equal(calls, 1);
}

enum { ROUNDS = 3000, SHARED_ROWS = 1000 };

/* Returns its argument unless it sees half a commit. */
static void *read_until_the_last_round(void *fixture) {
    Fixture *f = fixture;
    for (int32_t round = 0; round < ROUNDS;) {
        const Snapshot *snapshot = snapshot_acquire(f->store);
        const int32_t *others = snapshot_table(snapshot, f->pairs)->rows.columns[1].values;
        bool is_whole =
            others[0] >= round && !memcmp(others, f->numbers + others[0], SHARED_ROWS * sizeof *others);
        round = others[0];
        snapshot_release(snapshot);
        if (!is_whole) return NULL;
    }
    return fixture;
}

static void readers_see_only_whole_commits(void **state) {
    Fixture *f = *state;
    pthread_t reader;
    assert_true(insert_pairs(f, f->numbers, f->numbers, SHARED_ROWS));
    for (int round = 0; round <= ROUNDS; round++) {
        set_others(f, f->numbers, f->numbers + round, SHARED_ROWS);
        store_commit(f->store);
        assert_true(store_publish(f->store, NULL));
        if (!round) assert_int_equal(pthread_create(&reader, NULL, read_until_the_last_round, f), 0);
    }
    void *verdict;
    pthread_join(reader, &verdict);
    assert_non_null(verdict);
}

#ifndef NDEBUG
/* Whether the checker stops a process in which `word` has been changed. */
static bool is_caught(Fixture *f, int32_t *word, int32_t change) {
    int status;
    pid_t child = fork();
    if (!child) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        close(STDERR_FILENO);
        *word += change;
        store_check(f->store, 0, CHECK_ALL);
        _exit(0);
    }
    return waitpid(child, &status, 0) == child && WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT;
}

static void the_checker_notices_damage(void **state) {
    Fixture *f = *state;
    assert_true(insert_pairs(f, f->numbers, f->numbers, 100));
    const TableData *data = snapshot_table(store_snapshot(f->store), f->pairs);
    int32_t *ids = data->rows.columns[0].values, *others = data->rows.columns[1].values;
    IndexData *unique = data->indexes[0], *grouped = data->indexes[1];
    int32_t *words[] = {ids - 1,
                        ids + 50,
                        others + 50,
                        unique->rows + 50,
                        unique->rows + unique->size,
                        &unique->key_count,
                        &unique->sequence_end,
                        grouped->pool + 50,
                        &grouped->groups[50].length};
    assert_false(is_caught(f, ids, 0));
    for (size_t i = 0; i < COUNT_OF(words); i++) assert_true(is_caught(f, words[i], 1));
}
#endif

int main(void) {
#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
    const struct CMUnitTest tests[] = {
        TEST(a_steady_state_allocates_nothing),
        TEST(a_small_change_keeps_a_small_log_and_shares_the_rest),
        TEST(history_stays_within_its_bytes),
        TEST(what_forks_write_is_undone_and_published),
        TEST(a_rollback_gives_memory_back),
        TEST(a_small_rollback_leaves_the_rest_of_the_indexes),
        TEST(texts_are_collected_unless_they_can_be_seen),
        TEST(every_byte_of_a_text_tells_it_apart),
        TEST(both_zeros_and_all_nans_are_one_key),
        TEST(a_cascade_can_be_of_any_depth),
        TEST(refusals_name_their_cause),
        TEST(keys_follow_their_columns_through_an_alteration),
        TEST(a_release_waits_for_older_snapshots),
        TEST(readers_see_only_whole_commits),
#ifndef NDEBUG
        TEST(the_checker_notices_damage),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
