/* Costs that must stay in proportion, counted in bytes, and definitions that must come back from a save. */
#include "tests/engine/fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* All the versions of the text come to 450 MB. */
enum { APPENDS = 30000, MOST_BYTES = 32 << 20 };

static void appends_in_a_transaction_leave_nothing_behind(void **state) {
    Fixture *f = *state;
    run(f->session, "CREATE TABLE t (id INTEGER, s TEXT); INSERT INTO t VALUES (1, 'first'), (2, 'other');"
                    "CREATE TABLE gone AS SELECT 'kept' AS s");
    run(f->session, "BEGIN; DROP TABLE gone; ALTER TABLE t ADD n INTEGER");
    ColonnadeStatement *append = prepare(f->session, "UPDATE t SET s = s || 'x' WHERE id = 1");
    for (int i = 0; i < APPENDS; i++) assert_non_null(colonnade_run(append));
    assert_int_equal(integer_of(f->session, "SELECT sum(length(s)) FROM t"), APPENDS + 10);
    assert_in_range(colonnade_memory_peak(f->database), 0, MOST_BYTES);
    run(f->session, "ROLLBACK");
    assert_string_equal(
        text_of(f->session,
                "SELECT string_agg(s, ' ' ORDER BY s) FROM (SELECT s FROM t UNION ALL TABLE gone) AS a"),
        "first kept other");
}

static void appends_in_a_loop_leave_nothing_behind(void **state) {
    Fixture *f = *state;
    run(f->session, "CREATE TABLE t (s TEXT); INSERT INTO t VALUES ('');"
                    "DO $$ DECLARE v TEXT := ''; w TEXT; BEGIN FOR i IN 1..30000 LOOP v := v || 'y';"
                    "UPDATE t SET s = s || 'x' RETURNING s INTO w; END LOOP; END $$");
    assert_int_equal(integer_of(f->session, "SELECT length(s) FROM t"), APPENDS);
    assert_in_range(colonnade_memory_peak(f->database), 0, MOST_BYTES);
}

/* Ordering a schedule takes memory for each of its systems, so a system that takes none was not ordered. */
static void a_new_system_does_not_order_its_schedule(void **state) {
    Fixture *f = *state;
    char sql[128];
    size_t spikes[2];
    run(f->session, "CREATE TABLE t (n INTEGER); CREATE SYSTEM s0 IN main AS INSERT INTO t VALUES (0)");
    for (int i = 1; i < 1900; i++) {
        snprintf(sql, sizeof sql, "CREATE SYSTEM s%d IN main AFTER s%d AS INSERT INTO t VALUES (%d)", i,
                 i - 1, i);
        run(f->session, sql);
        if (i == 400 || i == 1899)
            spikes[i > 400] = colonnade_memory_peak(f->database) - colonnade_memory_used(f->database);
    }
    assert_in_range(spikes[1], 0, spikes[0] + 4096);
    refused(f->session, "CREATE OR REPLACE SYSTEM s0 IN main AFTER s1899 AS TRUNCATE t", "42P17");
    refused(f->session, "CREATE SYSTEM ring IN main AFTER s0 BEFORE s0 AS TRUNCATE t", "42P17");
    refused(f->session, "CREATE SYSTEM ring IN main BEFORE ring AS TRUNCATE t", "42P17");
    refused(f->session, "CREATE SYSTEM ring IN main AFTER s9 BEFORE s3 AS TRUNCATE t", "42P17");
    refused(f->session, "DROP SYSTEM s5; CREATE SYSTEM s5 IN main AFTER s6 AS TRUNCATE t", "42P17");
}

static void a_rewritten_view_means_the_same_after_a_load(void **state) {
    Fixture *f = *state;
    char folder[] = "/tmp/colonnade-growth-XXXXXX", path[64], sql[128];
    assert_non_null(mkdtemp(folder));
    snprintf(path, sizeof path, "%s/views.save", folder);
    run(f->session,
        "CREATE TABLE a AS SELECT * FROM generate_series(1, 2) AS x; CREATE TABLE b AS SELECT 1 AS x;"
        "CREATE VIEW v AS SELECT x FROM a WHERE x IN (SELECT x FROM b);"
        "CREATE FUNCTION f(n INTEGER) RETURNS BIGINT LANGUAGE sql AS $$ SELECT count(*) FROM b WHERE x = n "
        "$$;"
        "ALTER TABLE b RENAME x TO y; ALTER TABLE b ADD x INTEGER; ALTER TABLE b ADD n INTEGER");
    snprintf(sql, sizeof sql, "SAVE TO '%s'", path);
    run(f->session, sql);
    run(f->session, "DROP TABLE a, b CASCADE");
    snprintf(sql, sizeof sql, "LOAD FROM '%s'", path);
    run(f->session, sql);
    unlink(path);
    rmdir(folder);
    assert_int_equal(integer_of(f->session, "SELECT sum(x) + f(1) FROM v"), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(appends_in_a_transaction_leave_nothing_behind),
        TEST(appends_in_a_loop_leave_nothing_behind),
        TEST(a_new_system_does_not_order_its_schedule),
        TEST(a_rewritten_view_means_the_same_after_a_load),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
