/* Long scans give the same rows, in the same order, on one thread and on four. */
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

static ColonnadeSession *open_session(Colonnade *database) {
    ColonnadeSession *session = colonnade_session_open(database);
    assert_non_null(colonnade_execute(session, tables));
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
    ColonnadeSession *alone = open_session(databases[0]), *helped = open_session(databases[1]);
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

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(threads_change_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
