/* The Aggregator against sorting the rows and folding each run. */
#include "tests/operators/fixture.h"

#include <stdlib.h>

enum { FOLD_COUNT = 3, DENSE_GROUPS = 6 };

typedef struct Case {
    AggregatorSpec spec;
    Fold folds[FOLD_COUNT];
    SortKey orders[FOLD_COUNT][2];
    bool has_sum;
} Case;

static const SortKey group_keys[] = {{0}, {1}, {2}};

static void pick_case(Fixture *fixture, Case *test) {
    static const int key_counts[] = {0, 1, 1, 1, 1, 2, 3};
    *test = (Case){{fixture->shapes, COLUMN_COUNT, key_counts[fixture_below(fixture, 7)], test->folds,
                    fixture_below(fixture, FOLD_COUNT + 1)}};
    bool has_plain_key = fixture->shapes[0].type == PHYSICAL_I32 && !fixture->shapes[0].nullable;
    test->spec.is_dense = test->spec.key_count == 0 ||
                          (test->spec.key_count == 1 && has_plain_key && !fixture_below(fixture, 3));
    for (int i = 0; i < test->spec.fold_count; i++) {
        Fold *fold = &test->folds[i];
        *fold = fixture_pick_fold(fixture);
        test->has_sum |= fold->kind == AGGREGATE_SUM;
        if (fold->argument == NO_COLUMN || fixture_below(fixture, 4)) continue;
        fold->is_distinct =
            (fold->second == NO_COLUMN || fold->second == fold->argument) && fixture_below(fixture, 2);
        fold->order_count = fixture_below(fixture, 3);
        fold->order = test->orders[i];
        fixture_pick_keys(fixture, test->orders[i], fold->order_count);
    }
}

static const Rows *aggregate(Fixture *fixture, Aggregator *aggregator, int stride) {
    int count = fixture->input.rows.count;
    if (!aggregator_begin(aggregator, DENSE_GROUPS, &fixture->context)) return NULL;
    for (int first = 0; first < count; first += stride) {
        Vector inputs[COLUMN_COUNT];
        fixture_slice(fixture, first, inputs);
        if (!aggregator_add(aggregator, inputs, count - first < stride ? count - first : stride,
                            &fixture->context))
            return NULL;
    }
    return aggregator_finish(aggregator, &fixture->context);
}

static int compare_to_group(const Fixture *fixture, const Case *test, int row, const Rows *result,
                            int group) {
    for (int i = 0; i < test->spec.key_count; i++) {
        PhysicalType type = fixture->shapes[i].type;
        Value key =
            test->spec.is_dense ? (Value){.integer = group} : vector_get(result->columns[i], type, group);
        int order = plain_compare(type, fixture_get(fixture, i, row), key);
        if (order) return order;
    }
    return 0;
}

static void check_groups(Fixture *fixture, const Case *test, const Rows *result) {
    int count = fixture->input.rows.count, key_count = test->spec.key_count, covered = 0;
    int *rows = malloc(sizeof *rows * ((size_t)count + 1));
    bool *is_covered = calloc((size_t)count + 1, 1);
    for (int i = 0; i < count; i++) rows[i] = i;
    plain_sort(fixture, group_keys, key_count, rows, count);
    if (test->spec.is_dense) EXPECT(fixture, result->count == (key_count ? DENSE_GROUPS : 1));
    for (int group = 0; group < result->count; group++) {
        int first = 0, end = count;
        while (first < end) {
            int middle = (first + end) / 2;
            if (compare_to_group(fixture, test, rows[middle], result, group) < 0)
                first = middle + 1;
            else
                end = middle;
        }
        while (end < count && compare_to_group(fixture, test, rows[end], result, group) == 0) end++;
        EXPECT(fixture, test->spec.is_dense || (end > first && !is_covered[first]));
        is_covered[first] = true;
        covered += end - first;
        for (int i = 0; i < test->spec.fold_count; i++) {
            PhysicalType type = test->folds[i].result.type;
            Value expected = plain_fold(fixture, &test->folds[i], rows + first, end - first);
            EXPECT(fixture,
                   !plain_compare(type, expected, vector_get(result->columns[key_count + i], type, group)));
        }
    }
    EXPECT(fixture, covered == count);
    free(is_covered);
    free(rows);
}

static void expect_order_of_a_first_run(Fixture *fixture, const Case *test, const Rows *result, int stride) {
    Aggregator *fresh = aggregator_new(&fixture->memory, &test->spec);
    const Rows *expected = aggregate(fixture, fresh, stride);
    PhysicalType type = fixture->shapes[0].type;
    for (int i = 0; i < result->count; i++)
        EXPECT(fixture, !plain_compare(type, vector_get(expected->columns[0], type, i),
                                       vector_get(result->columns[0], type, i)));
    aggregator_free(fresh);
}

static bool aggregate_and_check(Fixture *fixture) {
    Case test;
    pick_case(fixture, &test);
    Aggregator *aggregator = aggregator_new(&fixture->memory, &test.spec);
    bool is_fine = aggregator != NULL, may_fail = fixture->memory.fail_after > 0;
    for (int run = 0; run < 4 && is_fine; run++) {
        int count = fixture_size(fixture, 4000), stride = 1 + fixture_size(fixture, VECTOR_SIZE);
        if (run < 3) fixture_fill(fixture, count, !test.has_sum);
        for (int i = 0; test.spec.is_dense && test.spec.key_count && i < fixture->input.rows.count; i++)
            ((int32_t *)fixture->input.rows.columns[0].values)[i] = fixture_below(fixture, DENSE_GROUPS - 1);
        const Rows *result = aggregate(fixture, aggregator, stride);
        is_fine = result != NULL;
        if (result) check_groups(fixture, &test, result);
        if (result && !test.spec.is_dense && !may_fail)
            expect_order_of_a_first_run(fixture, &test, result, stride);
    }
    aggregator_free(aggregator);
    return is_fine;
}

static void agrees_with_sorting_and_folding(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 700; seed++) {
        Fixture fixture;
        fixture_init(&fixture, seed);
        EXPECT(&fixture, aggregate_and_check(&fixture));
        fixture_fini(&fixture);
    }
}

static void survives_lack_of_memory(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 16; seed++) expect_clean_failures(aggregate_and_check, seed);
}

static void only_sums_that_count_overflow(void **state) {
    (void)state;
    for (int variant = 0; variant < 8; variant++) {
        Fixture fixture;
        fixture_init(&fixture, 1);
        PhysicalType type = variant & 1 ? PHYSICAL_F64 : PHYSICAL_I64;
        bool is_filtered = variant & 2;
        int32_t zeros[32] = {0};
        union {
            int64_t integer;
            double real;
        } values[16];
        for (int i = 0; i < 16; i++)
            if (type == PHYSICAL_F64)
                values[i].real = 1e308;
            else
                values[i].integer = INT64_MAX;
        Fold sum = {AGGREGATE_SUM, 1, NO_COLUMN, is_filtered ? 0 : NO_COLUMN, .result = {type, true}};
        AggregatorSpec spec = {(Shape[]){{PHYSICAL_I32}, {type}}, 2, variant >> 2, &sum, 1};
        Aggregator *aggregator = aggregator_new(&fixture.memory, &spec);
        assert_true(aggregator_begin(aggregator, 1, &fixture.context));
        assert_int_equal(aggregator_add(aggregator, (Vector[]){{zeros}, {values}}, 3, &fixture.context),
                         is_filtered);
        assert_string_equal(sql_state_code(fixture.error.state).text, is_filtered ? "00000" : "22003");
        aggregator_free(aggregator);
        fixture_fini(&fixture);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_sorting_and_folding),
                                       cmocka_unit_test(survives_lack_of_memory),
                                       cmocka_unit_test(only_sums_that_count_overflow)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
