/* The Sorter against qsort. */
#include "tests/operators/fixture.h"

#include <stdlib.h>

static bool sort_and_check(Fixture *fixture, int runs, int least, int most) {
    SortKey keys[4];
    int key_count = 1 + fixture_below(fixture, 4);
    fixture_pick_keys(fixture, keys, key_count);
    Sorter *sorter = sorter_new(&fixture->memory, fixture->shapes, keys, key_count);
    bool is_fine = sorter != NULL;
    for (int run = 0; run < runs && is_fine; run++) {
        int count = least + fixture_size(fixture, most);
        int needed = fixture_below(fixture, 3) ? count : fixture_below(fixture, count / 4 + 1);
        fixture_fill(fixture, count, true);
        const int32_t *order = sorter_sort(sorter, &fixture->input.rows, needed, &fixture->context);
        is_fine = order != NULL;
        int *expected = malloc(sizeof *expected * ((size_t)count + 1));
        for (int i = 0; i < count; i++) expected[i] = i;
        plain_sort(fixture, keys, key_count, expected, count);
        for (int i = 0; order && i < needed; i++) EXPECT(fixture, order[i] == expected[i]);
        free(expected);
    }
    sorter_free(sorter);
    return is_fine;
}

static void agrees_with_a_stable_sort(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 600; seed++) {
        Fixture fixture;
        fixture_init(&fixture, seed);
        EXPECT(&fixture,
               seed < 2 ? sort_and_check(&fixture, 1, 270000, 1) : sort_and_check(&fixture, 3, 0, 6000));
        fixture_fini(&fixture);
    }
}

static void keeps_the_first_rows_of_many(void **state) {
    (void)state;
    enum { COUNT = 12000, STRIDE = 200 };
    static int expected[COUNT];
    for (uint64_t seed = 0; seed < 80; seed++) {
        Fixture fixture;
        fixture_init(&fixture, seed);
        fixture_fill(&fixture, COUNT, true);
        SortKey keys[2];
        fixture_pick_keys(&fixture, keys, 2);
        for (int i = 0; i < COUNT; i++)
            expected[i] = ((int32_t *)fixture.input.rows.columns[SMALL_COLUMN].values)[i] = i;
        plain_sort(&fixture, keys, 2, expected, COUNT);
        Buffer kept;
        assert_true(buffer_init(&kept, &fixture.memory, fixture.shapes, COLUMN_COUNT));
        Sorter *sorter = sorter_new(&fixture.memory, fixture.shapes, keys, 2);
        int needed = 1 + fixture_size(&fixture, 500);
        sorter_begin(sorter, needed);
        for (int first = 0; first < COUNT; first += STRIDE) {
            Vector columns[COLUMN_COUNT];
            fixture_slice(&fixture, first, columns);
            assert_true(sorter_add(sorter, &kept, columns, STRIDE, &fixture.context));
        }
        EXPECT(&fixture, kept.rows.count < COUNT / 2);
        const int32_t *order = sorter_sort(sorter, &kept.rows, needed, &fixture.context);
        const int32_t *numbers = kept.rows.columns[SMALL_COLUMN].values;
        for (int i = 0; i < needed; i++) EXPECT(&fixture, numbers[order[i]] == expected[i]);
        sorter_free(sorter);
        buffer_fini(&kept, &fixture.memory);
        fixture_fini(&fixture);
    }
}

static bool sort_some(Fixture *fixture) { return sort_and_check(fixture, 2, 5, 500); }

static void survives_lack_of_memory(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 5; seed++) expect_clean_failures(sort_some, seed);
}

static void stops_when_cancelled(void **state) {
    (void)state;
    Fixture fixture;
    fixture_init(&fixture, 1);
    fixture.interrupt = 1;
    assert_false(sort_and_check(&fixture, 1, 10000, 1));
    assert_string_equal(sql_state_code(fixture.error.state).text, "57014");
    fixture_fini(&fixture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_a_stable_sort), cmocka_unit_test(keeps_the_first_rows_of_many),
        cmocka_unit_test(survives_lack_of_memory), cmocka_unit_test(stops_when_cancelled)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
