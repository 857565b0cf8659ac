/* Long scans give the same rows, in the same order, on one thread and on four, and long updates the same
 * tables. */
#include "engine/colonnade.h"
#include "storage/types.h"
#include "tests/unit.h"

static const char tables[] =
    "CREATE TABLE t (k INTEGER PRIMARY KEY, g INTEGER NOT NULL, v INTEGER, name TEXT);"
    "INSERT INTO t SELECT i, i * 7919 % 3001, nullif(i % 17, 3), 'n' || i % 50 FROM generate_series(0, "
    "19999) AS s (i);"
    "CREATE INDEX ON t (g)";

static const char *const queries[] = {
    "SELECT a.k, b.v FROM t AS a JOIN t AS b ON b.g = a.g WHERE a.v > b.v",
    "SELECT k, (SELECT max(v) FROM t AS b WHERE b.g = a.g AND b.k <> a.k) FROM t AS a",
    "SELECT upper(name) || k, CASE WHEN v <> 0 THEN k / v END FROM t",
    "SELECT a.k, b.k FROM t AS a LEFT JOIN t AS b ON b.g + 1 = a.k AND b.v > 12",
    "SELECT a.v, sum(sqrt(b.k)), count(*) FROM t AS a JOIN t AS b ON b.g = a.g GROUP BY a.v",
    "SELECT a.k, b.* FROM t AS a, LATERAL (SELECT k, rank() OVER (ORDER BY v) FROM t WHERE g = a.g ORDER BY "
    "k DESC "
    "LIMIT 2) AS b WHERE a.v = 1",
    "SELECT (WITH RECURSIVE r (n) AS (SELECT a.k UNION ALL SELECT n / 3 FROM r WHERE n > 0) SELECT sum(n) "
    "FROM r) "
    "FROM t AS a",
};

static ColonnadeSession *open_session(Colonnade *database, const char *set_up) {
    ColonnadeSession *session = colonnade_session_open(database);
    assert_non_null(colonnade_execute(session, set_up));
    return session;
}

static uint64_t digest(const ColonnadeResult *rows) {
    assert_non_null(rows);
    assert_true(colonnade_row_count(rows) > 0);
    uint64_t hash = 0;
    for (int row = 0; row < colonnade_row_count(rows); row++) {
        for (int column = 0; column < colonnade_column_count(rows); column++) {
            ColonnadeType type = colonnade_column_type(rows, column);
            const char *text = type >= COLONNADE_REAL ? colonnade_text(rows, row, column) : NULL;
            for (; text && *text; text++) hash = hash_fold(hash, (uint64_t)*text);
            hash = hash_fold(hash, 2 * (uint64_t)colonnade_integer(rows, row, column) +
                                       colonnade_is_null(rows, row, column));
        }
    }
    return hash;
}

static void threads_change_nothing(void **state) {
    (void)state;
    Colonnade *databases[2] = {colonnade_open(&(ColonnadeOptions){.thread_count = 1}),
                               colonnade_open(&(ColonnadeOptions){.thread_count = 4})};
    ColonnadeSession *alone = open_session(databases[0], tables),
                     *helped = open_session(databases[1], tables);
    for (size_t i = 0; i < COUNT_OF(queries); i++) {
        uint64_t expected = digest(colonnade_execute(alone, queries[i]));
        ColonnadeStatement *statement = colonnade_prepare(helped, queries[i]);
        for (int run = 0; run < 4; run++) assert_int_equal(digest(colonnade_run(statement)), expected);
    }
    /* Helpers start from the last row, whose error is not the first. */
    assert_null(colonnade_execute(helped, "SELECT upper(name), 1 / (k - 9000), k + 2147463649 FROM t"));
    assert_string_equal(colonnade_error(helped)->state, "22012");
    colonnade_session_close(alone);
    colonnade_session_close(helped);
    for (int i = 0; i < 2; i++) colonnade_close(databases[i]);
}

static const char long_tables[] =
    "CREATE TABLE p (k INTEGER PRIMARY KEY, x INTEGER NOT NULL CHECK (x < 1000000), y INTEGER NOT NULL, wide "
    "BIGINT, name TEXT);"
    "CREATE TABLE v (k INTEGER PRIMARY KEY, x INTEGER NOT NULL);"
    "INSERT INTO p SELECT i, i, -i, nullif(i % 5, 0), 'n' FROM generate_series(1, 200001) AS s (i);"
    "INSERT INTO v SELECT k, k % 7 - 3 FROM p";

/* The roots are there to make a scan worth sharing. The last ones fail, with their first error in the middle.
 */
static const struct {
    const char *sql, *state;
} updates[] = {
    {"UPDATE p SET x = p.x + v.x, y = p.y + sqrt(p.k) FROM v WHERE v.k = p.k"},
    {"UPDATE p SET x = y, y = x, wide = coalesce(wide, sqrt(k)) + 1"},
    {"UPDATE p SET wide = CASE WHEN k / 700 % 3 = 0 THEN NULL WHEN k > 150000 THEN sqrt(k) ELSE wide END"},
    {"UPDATE p SET y = y + sqrt(k) WHERE k % 3 = 0"},
    {"UPDATE p SET name = left(name || sqrt(k), 3), y = y + 1"},
    {"UPDATE p SET x = sqrt(k), y = 1 / (k - 150000) + k + 2147293648", "22012"},
    {"UPDATE p SET x = CASE WHEN k = 170000 THEN 1000000 ELSE sqrt(k) END, y = 1 / (k - 190000)", "23514"},
    {"UPDATE p SET x = sqrt(k), y = nullif(k, 180000) + 1 / (k - 199000)", "23502"},
};

static void threads_update_alike(void **state) {
    (void)state;
    static const char sums[] =
        "SELECT sum((x + 3 * y + coalesce(wide, 9) + length(name)) * (k % 1009)) FROM p";
    Colonnade *databases[2] = {colonnade_open(&(ColonnadeOptions){.thread_count = 1}),
                               colonnade_open(&(ColonnadeOptions){.thread_count = 4})};
    ColonnadeSession *sessions[2] = {open_session(databases[0], long_tables),
                                     open_session(databases[1], long_tables)};
    for (size_t i = 0; i < COUNT_OF(updates); i++) {
        int64_t counts[2] = {0};
        uint64_t before = digest(colonnade_execute(sessions[0], sums));
        for (int side = 0; side < 2; side++) {
            assert_non_null(colonnade_execute(sessions[side], "BEGIN"));
            colonnade_execute(sessions[side], updates[i].sql);
            assert_non_null(colonnade_execute(sessions[side], "ROLLBACK"));
            assert_int_equal(digest(colonnade_execute(sessions[side], sums)), before);
            const ColonnadeResult *result = colonnade_execute(sessions[side], updates[i].sql);
            assert_int_equal(!result, !!updates[i].state);
            if (result) counts[side] = colonnade_rows_changed(result);
            if (!result) assert_string_equal(colonnade_error(sessions[side])->state, updates[i].state);
        }
        assert_int_equal(counts[0], counts[1]);
        uint64_t after = digest(colonnade_execute(sessions[0], sums));
        assert_int_equal(after == before, !!updates[i].state);
        assert_int_equal(digest(colonnade_execute(sessions[1], sums)), after);
    }
    for (int i = 0; i < 2; i++) {
        colonnade_session_close(sessions[i]);
        colonnade_close(databases[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(threads_change_nothing),
                                       cmocka_unit_test(threads_update_alike)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
