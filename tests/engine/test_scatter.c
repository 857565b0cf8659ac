/* colonnade_scatter against a plain loop over the same rows, and the timings that it leaves. */
#include "tests/engine/fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MARGIN = 5, LINE = 64, UNTOUCHED = 0xA5 };

/* Each column is cut in three, at rows that change from column to column. The top is a run down, the bottom
 * is made of runs across, and the middle has gaps and NULLs. Some rows lie outside on every side. */
#define PICTURE                                                                                              \
    "WITH size AS (SELECT %d AS w, %d AS h) SELECT x, y, nullif((x * 7919 + y * 104729) * (1 - x %% 3), "    \
    "104729) FROM ("                                                                                         \
    " SELECT x, y FROM size, generate_series(-2, w + 2) AS x, generate_series(-3 + abs(x) %% 7, h / 2 - "    \
    "abs(x) %% 5) AS y"                                                                                      \
    " UNION ALL SELECT x, h / 2 + 1 FROM size, generate_series(0, w, 3) AS x"                                \
    " UNION ALL SELECT x, y FROM size, generate_series(h / 2 + 2, h + 1) AS y, generate_series(y %% 4 - 2, " \
    "w + 1 - y %% 9) AS x"                                                                                   \
    ") AS pixels %s"

static void check(ColonnadeSession *session, int width, int height, int cell_size, const char *ending) {
    char sql[1024];
    snprintf(sql, sizeof sql, PICTURE, width, height, ending);
    size_t pitch = (size_t)width * cell_size + (width % LINE ? MARGIN : LINE), size = pitch * (height + 1);
    uint8_t *wanted = memset(malloc(size), UNTOUCHED, size),
            *cells = aligned_alloc(LINE, (size | (LINE - 1)) + 1);
    ColonnadeStatement *query = prepare(session, sql);
    const ColonnadeResult *rows = colonnade_run(query);
    assert_non_null(rows);
    int count = colonnade_row_count(rows);
    for (int row = 0; row < count; row++) {
        int64_t x = colonnade_integer(rows, row, 0), y = colonnade_integer(rows, row, 1);
        if (x < 0 || x >= width || y < 0 || y >= height || colonnade_is_null(rows, row, 2)) continue;
        for (int i = 0; i < cell_size; i++)
            wanted[y * pitch + x * cell_size + i] =
                (uint8_t)(colonnade_integer(rows, row, 2) >> 8 * (cell_size - 1 - i));
    }
    /* Later runs are compiled, and shared among threads. */
    for (int round = 0; round < 4; round++) {
        memset(cells, UNTOUCHED, size);
        assert_int_equal(colonnade_scatter(query, &(ColonnadeArray){cells, width, height, cell_size, pitch}),
                         count);
        assert_memory_equal(cells, wanted, size);
    }
    colonnade_statement_free(query);
    free(wanted);
    free(cells);
}

static void rows_reach_their_cells_and_no_others(void **state) {
    ColonnadeSession *session = ((Fixture *)*state)->session;
    /* The last is large and aligned, and so is written past the cache. */
    static const int sizes[][2] = {{1, 1}, {7, 40}, {33, 17}, {64, 64}, {100, 3}, {701, 533}, {1024, 700}};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) check(session, sizes[i][0], sizes[i][1], 3, "");
    for (int cell_size = 1; cell_size <= 4; cell_size++) check(session, 45, 70, cell_size, "");
    check(session, 90, 75, 3, "ORDER BY x DESC, y");
    check(session, 90, 75, 3, "ORDER BY (x * 31 + y * 17) % 101");
}

static void an_unfit_array_or_query_is_refused(void **state) {
    ColonnadeSession *session = ((Fixture *)*state)->session;
    uint8_t cells[4];
    assert_int_equal(
        colonnade_scatter(prepare(session, "SELECT 0, 0, 1"), &(ColonnadeArray){cells, 2, 1, 3, 4}), -1);
    assert_string_equal(colonnade_error(session)->state, "22023");
    assert_int_equal(
        colonnade_scatter(prepare(session, "SELECT 0, 0, 1.5"), &(ColonnadeArray){cells, 1, 1, 3, 4}), -1);
    assert_string_equal(colonnade_error(session)->state, "42804");
}

static void timings_list_the_parts_of_each_subject_in_order(void **state) {
    ColonnadeSession *session = ((Fixture *)*state)->session;
    const char *listing =
        "SELECT string_agg(concat_ws(' ', subject, name, runs, rows), ', ' ORDER BY subject, position)"
        " FROM catalog.timings WHERE ms BETWEEN 0 AND whole_ms";
    run(session,
        "CREATE TABLE dots (x INTEGER); CREATE TABLE nothing (x INTEGER);"
        "CREATE SYSTEM add IN step AS INSERT INTO dots VALUES (0), (1);"
        "CREATE SYSTEM move IN step AS UPDATE dots SET x = x + 1;"
        "CREATE PROCEDURE twice() LANGUAGE plpgsql AS $$ BEGIN RUN SCHEDULE step; RUN SCHEDULE step; END $$;"
        "CREATE VIEW lit WITH (shared) AS SELECT x FROM dots; CREATE VIEW shown AS SELECT x, 0 AS y, 1 FROM "
        "lit;"
        "EXPLAIN ANALYZE CALL twice(); TRUNCATE dots");
    assert_int_equal(integer_of(session, "SELECT count(*) FROM catalog.timings"), 0);
    run(session, "SET time_systems = on");
    run(session, "CALL twice()");
    uint8_t cells[4];
    ColonnadeStatement *query = prepare(session, "TABLE shown");
    assert_int_equal(colonnade_scatter(query, &(ColonnadeArray){cells, 4, 1, 1, 4}), 4);
    assert_string_equal(text_of(session, listing),
                        "shown lit 1 4, shown result 1 4, twice add 2 4, twice move 2 6");
    assert_int_equal(colonnade_scatter(query, &(ColonnadeArray){cells, 4, 1, 1, 4}), 4);
    assert_string_equal(text_of(session, listing), "shown result 1 4, twice add 2 4, twice move 2 6");
    for (int i = 0; i < 40; i++) {
        char sql[128];
        snprintf(sql, sizeof sql, "CREATE SYSTEM s%d IN s%d AS TRUNCATE dots; RUN SCHEDULE s%d", i, i, i);
        run(session, sql);
    }
    assert_int_equal(integer_of(session, "SELECT count(DISTINCT subject) FROM catalog.timings"), 16);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(rows_reach_their_cells_and_no_others),
        TEST(an_unfit_array_or_query_is_refused),
        TEST(timings_list_the_parts_of_each_subject_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
