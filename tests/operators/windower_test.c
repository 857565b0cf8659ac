/* The Windower against the definitions, worked out afresh for each row. */
#include "tests/operators/fixture.h"

enum { WINDOW_COUNT = 3, MOST_ROWS = 300 };

typedef struct Case {
    WindowFold windows[WINDOW_COUNT];
    int partitions[WINDOW_COUNT][2];
    SortKey orders[WINDOW_COUNT][2];
    bool has_sum;
} Case;

/* The rows of one partition in order, and the number of each one's peer group. */
typedef struct Partition {
    int rows[MOST_ROWS], groups[MOST_ROWS], size;
} Partition;

static Frame pick_frame(Fixture *fixture, const WindowFold *window) {
    static const int64_t starts[] = {INT64_MIN, INT64_MIN, INT64_MIN, -9, -2, 0, 0, 1, 3};
    static const int64_t ends[] = {INT64_MAX, INT64_MAX, 9, 2, 0, 0, -1, -1, -3};
    Frame frame = {(FrameUnit)fixture_below(fixture, 3)};
    frame.start = starts[fixture_below(fixture, 9)];
    frame.end = ends[fixture_below(fixture, 9)];
    if (frame.unit == FRAME_RANGE &&
        (window->order_count != 1 || fixture->shapes[window->order->column].type == PHYSICAL_TEXT)) {
        if (frame.start != INT64_MIN) frame.start = 0;
        if (frame.end != INT64_MAX) frame.end = 0;
    }
    return frame;
}

static void pick_function(Fixture *fixture, WindowFold *window) {
    window->kind = fixture_below(fixture, 2) ? WINDOW_AGGREGATE
                                             : (WindowKind)(1 + fixture_below(fixture, WINDOW_NTH_VALUE));
    window->fallback = NO_COLUMN;
    window->fold = (Fold){0, NO_COLUMN, NO_COLUMN, NO_COLUMN, .result = {PHYSICAL_I64}};
    Fold *fold = &window->fold;
    if (window->kind == WINDOW_AGGREGATE) *fold = fixture_pick_fold(fixture);
    if (window->kind == WINDOW_PERCENT_RANK || window->kind == WINDOW_CUME_DIST)
        fold->result.type = PHYSICAL_F64;
    if (window->kind < WINDOW_NTILE) return;
    fold->argument = window->kind == WINDOW_NTILE ? SMALL_COLUMN : fixture_below(fixture, DATA_COLUMNS);
    fold->result = (Shape){fixture->shapes[fold->argument].type, true};
    bool is_shift = window->kind == WINDOW_LAG || window->kind == WINDOW_LEAD;
    if (window->kind == WINDOW_NTH_VALUE || (is_shift && fixture_below(fixture, 2)))
        fold->second = SMALL_COLUMN;
    int other = fixture_below(fixture, DATA_COLUMNS);
    if (is_shift && fixture->shapes[other].type == fold->result.type) window->fallback = other;
}

static void pick_case(Fixture *fixture, Case *test) {
    *test = (Case){0};
    for (int i = 0; i < WINDOW_COUNT; i++) {
        WindowFold *window = &test->windows[i];
        *window = (WindowFold){.partition = test->partitions[i], .order = test->orders[i]};
        window->partition_count = fixture_below(fixture, 3);
        window->order_count = fixture_below(fixture, 3);
        for (int key = 0; key < 2; key++) test->partitions[i][key] = fixture_below(fixture, COLUMN_COUNT);
        fixture_pick_keys(fixture, test->orders[i], 2);
        if (i > 0 && fixture_below(fixture, 2)) *window = test->windows[i - 1];
        window->frame = pick_frame(fixture, window);
        pick_function(fixture, window);
        test->has_sum |= window->fold.kind == AGGREGATE_SUM;
    }
}

/* Negative if the row at `other` lies before the frame edge of the row at `place`, and positive if after. */
static int side_of_edge(const Fixture *fixture, const WindowFold *window, const Partition *partition,
                        int place, int other, int64_t offset) {
    if (offset == INT64_MIN || offset == INT64_MAX) return offset < 0 ? 1 : -1;
    if (window->frame.unit == FRAME_ROWS) return other - place - (int)offset;
    int groups_apart = partition->groups[other] - partition->groups[place];
    if (window->frame.unit == FRAME_GROUPS || offset == 0) return groups_apart - (int)offset;
    SortKey key = window->order[0];
    Value edge = fixture_get(fixture, key.column, partition->rows[place]);
    Value value = fixture_get(fixture, key.column, partition->rows[other]);
    if (edge.is_null || value.is_null) return groups_apart;
    int sign = key.descending ? -1 : 1;
    if (fixture->shapes[key.column].type == PHYSICAL_F64)
        return sign *
               plain_compare(PHYSICAL_F64, value, (Value){.real = edge.real + (double)(sign * offset)});
    __int128 beyond = (__int128)value.integer - edge.integer - sign * offset;
    return sign * ((beyond > 0) - (beyond < 0));
}

static Value from_frame(Fixture *fixture, const WindowFold *window, const Partition *partition, int place) {
    int frame[MOST_ROWS], size = 0;
    for (int i = 0; i < partition->size; i++)
        if (side_of_edge(fixture, window, partition, place, i, window->frame.start) >= 0 &&
            side_of_edge(fixture, window, partition, place, i, window->frame.end) <= 0)
            frame[size++] = partition->rows[i];
    if (window->kind == WINDOW_AGGREGATE) return plain_fold(fixture, &window->fold, frame, size);
    int64_t nth = window->kind == WINDOW_FIRST_VALUE ? 1 : size;
    if (window->kind == WINDOW_NTH_VALUE)
        nth = fixture_get(fixture, window->fold.second, partition->rows[place]).integer;
    return nth < 1 || nth > size ? (Value){.is_null = true}
                                 : fixture_get(fixture, window->fold.argument, frame[nth - 1]);
}

static Value from_neighbour(const Fixture *fixture, const WindowFold *window, const Partition *partition,
                            int place) {
    int row = partition->rows[place];
    int64_t offset =
        window->fold.second == NO_COLUMN ? 1 : fixture_get(fixture, window->fold.second, row).integer;
    int64_t other = window->kind == WINDOW_LAG ? place - offset : place + offset;
    if (other >= 0 && other < partition->size)
        return fixture_get(fixture, window->fold.argument, partition->rows[other]);
    return window->fallback == NO_COLUMN ? (Value){.is_null = true}
                                         : fixture_get(fixture, window->fallback, row);
}

static int64_t tile_of(int place, int size, int64_t tiles) {
    int64_t tile = 0;
    for (int64_t dealt = 0; dealt <= place; tile++) dealt += size / tiles + (tile < size % tiles);
    return tile;
}

static Value by_definition(Fixture *fixture, const WindowFold *window, const Partition *partition,
                           int place) {
    int before = 0, through = 0, size = partition->size;
    for (int i = 0; i < size; i++) {
        before += partition->groups[i] < partition->groups[place];
        through += partition->groups[i] <= partition->groups[place];
    }
    switch (window->kind) {
    case WINDOW_ROW_NUMBER: return (Value){.integer = place + 1};
    case WINDOW_RANK: return (Value){.integer = before + 1};
    case WINDOW_DENSE_RANK: return (Value){.integer = partition->groups[place] + 1};
    case WINDOW_PERCENT_RANK: return (Value){.real = size == 1 ? 0 : before / (size - 1.0)};
    case WINDOW_CUME_DIST: return (Value){.real = (double)through / size};
    case WINDOW_NTILE:
        return (Value){
            .integer = tile_of(place, size, fixture_get(fixture, SMALL_COLUMN, partition->rows[0]).integer)};
    case WINDOW_LAG:
    case WINDOW_LEAD: return from_neighbour(fixture, window, partition, place);
    default: return from_frame(fixture, window, partition, place);
    }
}

static void check_window(Fixture *fixture, const WindowFold *window, Vector result) {
    SortKey keys[4];
    int rows[MOST_ROWS], count = fixture->input.rows.count, key_count = 0;
    for (int i = 0; i < window->partition_count; i++) keys[key_count++] = (SortKey){window->partition[i]};
    for (int i = 0; i < window->order_count; i++) keys[key_count++] = window->order[i];
    for (int i = 0; i < count; i++) rows[i] = i;
    plain_sort(fixture, keys, key_count, rows, count);
    for (int first = 0, end = 0; first < count; first = end) {
        Partition partition = {.size = 0};
        for (int group = 0; end < count && !plain_compare_rows(fixture, keys, window->partition_count,
                                                               rows[first], rows[end]);
             end++) {
            group += end > first && plain_compare_rows(fixture, keys, key_count, rows[end - 1], rows[end]);
            partition.groups[partition.size] = group;
            partition.rows[partition.size++] = rows[end];
        }
        PhysicalType type = window->fold.result.type;
        for (int i = 0; i < partition.size; i++)
            EXPECT(fixture, !plain_compare(type, by_definition(fixture, window, &partition, i),
                                           vector_get(result, type, partition.rows[i])));
    }
}

static bool run_and_check(Fixture *fixture) {
    Case test;
    pick_case(fixture, &test);
    Windower *windower = windower_new(&fixture->memory, fixture->shapes, test.windows, WINDOW_COUNT);
    bool is_fine = windower != NULL;
    for (int run = 0; run < 2 && is_fine; run++) {
        fixture_fill(fixture, fixture_size(fixture, MOST_ROWS / 4), !test.has_sum);
        const Rows *result = windower_run(windower, &fixture->input.rows, &fixture->context);
        is_fine = result != NULL;
        if (result) EXPECT(fixture, result->count == fixture->input.rows.count);
        for (int i = 0; result && i < WINDOW_COUNT; i++)
            check_window(fixture, &test.windows[i], result->columns[i]);
    }
    windower_free(windower);
    return is_fine;
}

static void agrees_with_the_definitions(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 2000; seed++) {
        Fixture fixture;
        fixture_init(&fixture, seed);
        EXPECT(&fixture, run_and_check(&fixture));
        fixture_fini(&fixture);
    }
}

static void survives_lack_of_memory(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 8; seed++) expect_clean_failures(run_and_check, seed);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_the_definitions),
                                       cmocka_unit_test(survives_lack_of_memory)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
