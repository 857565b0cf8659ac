/* The JoinTable and the RowSet against nested loops. */
#include "tests/operators/fixture.h"

#include <stdlib.h>

enum { PROBES = 60 };

static bool has_null(const Fixture *fixture, const int *keys, int key_count, int row) {
    for (int i = 0; i < key_count; i++)
        if (fixture_get(fixture, keys[i], row).is_null) return true;
    return false;
}

/* Probes with the last of the table's rows, and with rows that it lacks. */
static void check_matches(Fixture *fixture, JoinTable *table, const int *keys, int key_count, int built) {
    int first = built < PROBES / 2 ? 0 : built - PROBES / 2;
    Vector columns[COLUMN_COUNT], probes[3];
    SortKey equality[3];
    fixture_slice(fixture, first, columns);
    for (int i = 0; i < key_count; i++) {
        probes[i] = columns[keys[i]];
        equality[i] = (SortKey){keys[i]};
    }
    int32_t found[PROBES + 16], starts[PROBES + 16], lengths[PROBES + 16];
    join_table_find(table, probes, PROBES, found);
    Matches all = join_table_ranges(table, probes, PROBES, starts, lengths);
    const int32_t *lists = all.rows;
    EXPECT(fixture, all.count == built);
    for (int i = 0; i < PROBES; i++) {
        if (has_null(fixture, keys, key_count, first + i)) continue;
        int matches = 0;
        for (int row = 0; row < built; row++)
            if (plain_compare_rows(fixture, equality, key_count, row, first + i) == 0) {
                EXPECT(fixture, matches < lengths[i] && lists[starts[i] + matches] == row);
                matches++;
            }
        EXPECT(fixture, lengths[i] == matches && found[i] == (matches ? lists[starts[i]] : -1));
    }
}

static bool join_and_check(Fixture *fixture) {
    int keys[3], key_count = fixture_below(fixture, 2) ? 1 : 2 + fixture_below(fixture, 2);
    for (int i = 0; i < key_count; i++) keys[i] = fixture_below(fixture, DATA_COLUMNS);
    JoinTable *table = join_table_new(&fixture->memory, fixture->shapes, keys, key_count);
    bool is_fine = table != NULL;
    for (int run = 0; run < 3 && is_fine; run++) {
        int built = fixture_size(fixture, 4000);
        fixture_fill(fixture, built + PROBES, true);
        is_fine = join_table_build(table, &(Rows){built, fixture->input.rows.columns}, &fixture->context);
        if (is_fine) check_matches(fixture, table, keys, key_count, built);
    }
    join_table_free(table);
    return is_fine;
}

static bool is_first_of_its_kind(const Fixture *fixture, int width, int row) {
    static const SortKey keys[] = {{0}, {1}, {2}};
    for (int earlier = 0; earlier < row; earlier++)
        if (plain_compare_rows(fixture, keys, width, earlier, row) == 0) return false;
    return true;
}

static bool holds_row(const Fixture *fixture, const Buffer *buffer, int place, int row) {
    for (int i = 0; i < buffer->column_count; i++) {
        PhysicalType type = fixture->shapes[i].type;
        if (plain_compare(type, fixture_get(fixture, i, row),
                          vector_get(buffer->rows.columns[i], type, place)))
            return false;
    }
    return true;
}

static bool keep_new_and_check(Fixture *fixture, RowSet *set, Buffer *round, int first, int count) {
    Vector columns[COLUMN_COUNT];
    fixture_slice(fixture, first, columns);
    round->rows.count = 0;
    if (!buffer_append(round, columns, count, &fixture->context) ||
        !row_set_keep_new(set, round, &fixture->context))
        return false;
    int kept = 0;
    for (int row = first; row < first + count; row++) {
        if (!is_first_of_its_kind(fixture, round->column_count, row)) continue;
        int place = round->rows.count - 1;
        if (kept <= place && holds_row(fixture, round, kept, row)) place = kept;
        while (place >= 0 && !holds_row(fixture, round, place, row)) place--;
        EXPECT(fixture, place >= 0);
        kept++;
    }
    EXPECT(fixture, kept == round->rows.count);
    return true;
}

static bool collect_and_check(Fixture *fixture) {
    int width = 1 + fixture_below(fixture, 3);
    Buffer round = {0};
    RowSet *set = row_set_new(&fixture->memory, fixture->shapes, width);
    bool is_fine = set && buffer_init(&round, &fixture->memory, fixture->shapes, width);
    for (int run = 0; run < 2 && is_fine; run++) {
        int count = fixture_size(fixture, 1500), cut = fixture_below(fixture, count / 3 + 1);
        fixture_fill(fixture, count, true);
        row_set_clear(set);
        is_fine = keep_new_and_check(fixture, set, &round, 0, cut) &&
                  keep_new_and_check(fixture, set, &round, cut, count - cut);
    }
    buffer_fini(&round, &fixture->memory);
    row_set_free(set);
    return is_fine;
}

static void agree_with_nested_loops(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 400; seed++) {
        Fixture fixture;
        fixture_init(&fixture, seed);
        EXPECT(&fixture, join_and_check(&fixture) && collect_and_check(&fixture));
        fixture_fini(&fixture);
    }
}

/* So many keys that dozens share a 32-bit hash. */
static void tells_apart_keys_with_equal_hashes(void **state) {
    (void)state;
    enum { COUNT = 600000, BUILT = COUNT * 2 / 3 };
    Fixture fixture;
    fixture_init(&fixture, 1);
    int64_t *keys = malloc(sizeof *keys * (COUNT + 8));
    for (int i = 0; i < COUNT; i++) keys[i] = (int64_t)hash_fold(hash_fold(0, (uint64_t)i), 0);
    const Shape shape = {PHYSICAL_I64};
    const int column = 0;
    JoinTable *table = join_table_new(&fixture.memory, &shape, &column, 1);
    assert_true(join_table_build(table, &(Rows){BUILT, &(Vector){keys}}, &fixture.context));
    for (int first = 0; first < COUNT; first += 1000) {
        int32_t rows[VECTOR_SIZE];
        join_table_find(table, &(Vector){keys + first}, 1000, rows);
        for (int i = 0; i < 1000; i++) assert_int_equal(rows[i], first + i < BUILT ? first + i : -1);
    }
    join_table_free(table);
    free(keys);
    fixture_fini(&fixture);
}

static void survive_lack_of_memory(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 6; seed++) {
        expect_clean_failures(join_and_check, seed);
        expect_clean_failures(collect_and_check, seed);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(agree_with_nested_loops),
                                       cmocka_unit_test(tells_apart_keys_with_equal_hashes),
                                       cmocka_unit_test(survive_lack_of_memory)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
