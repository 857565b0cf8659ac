/* colonnade_warm: what it spares later runs, and that it changes no answer. */
#include "engine/session/session.h"
#include "query/exec/workspace.h"
#include "tests/engine/fixture.h"

#include <stdio.h>

enum { SYSTEM_COUNT = 6, LONG_SUM = 40 };

static Session *session_of(void **state) { return ((Fixture *)*state)->session; }

/* A warmed query that is planned during a run adds to the debt, and nothing else does. */
static bool plans_when_run(Session *session, ColonnadeStatement *statement) {
    session->workspace->planning_debt = 0;
    assert_non_null(colonnade_run(statement));
    return session->workspace->planning_debt > 0;
}

/* Each system adds the sum of `orders` to its own row of `totals`, and has a plan of many instructions. */
static ColonnadeStatement *set_up_systems(Session *session) {
    run(session, "CREATE TABLE orders (n INTEGER NOT NULL);"
                 "CREATE TABLE totals (id INTEGER PRIMARY KEY, total BIGINT NOT NULL);"
                 "SET origin = 'derived';"
                 "CREATE TABLE rates AS SELECT 1 AS rate; CREATE TABLE unread AS SELECT 1 AS a;"
                 "RESET origin");
    for (int id = 0; id < SYSTEM_COUNT; id++) {
        char sql[2048];
        int length = snprintf(sql, sizeof sql,
                              "INSERT INTO totals VALUES (%d, 0); CREATE SYSTEM add%d IN s AS UPDATE totals "
                              "SET total = total + (SELECT coalesce(sum(n * rate",
                              id, id);
        for (int i = 1; i <= LONG_SUM; i++)
            length += snprintf(sql + length, sizeof sql - length, " + n / %d", 100000 + i);
        snprintf(sql + length, sizeof sql - length, "), 0) FROM orders, rates) WHERE id = %d", id);
        run(session, sql);
    }
    return prepare(session, "RUN SCHEDULE s");
}

static void give_orders(Session *session, int count) {
    char sql[128];
    snprintf(sql, sizeof sql, "TRUNCATE orders; INSERT INTO orders SELECT 1 FROM generate_series(1, %d)",
             count);
    run(session, sql);
    run(session, "UPDATE totals SET total = 0");
}

static void assert_totals(Session *session, int64_t each) {
    assert_int_equal(integer_of(session, "SELECT min(total) FROM totals"), each);
    assert_int_equal(integer_of(session, "SELECT max(total) FROM totals"), each);
}

static void it_runs_nothing_and_passes_over_faults(void **state) {
    Session *session = session_of(state);
    run(session,
        "CREATE TABLE t AS SELECT 1 AS a; SET origin = 'built_in';"
        "CREATE SYSTEM grow IN s AS UPDATE t SET a = a + 1;"
        "CREATE SYSTEM broken IN s WHEN ((SELECT a > 2 FROM t)) AS DELETE FROM nothing;"
        "CREATE SYSTEM nosy IN s AS UPDATE t SET a = 0 WHERE a > (SELECT count(*) FROM catalog.systems);"
        "CREATE SYSTEM again IN s WHEN (FALSE) AS CALL p();"
        "CREATE PROCEDURE p() LANGUAGE sql AS 'RUN SCHEDULE s'");
    ColonnadeStatement *call = prepare(session, "CALL p()");
    size_t before = colonnade_memory_used(session->database);
    colonnade_warm(call);
    assert_true(colonnade_memory_used(session->database) > before);
    assert_int_equal(integer_of(session, "TABLE t"), 1);
    assert_non_null(colonnade_run(call));
    assert_null(colonnade_run(call));
    assert_string_equal(colonnade_error(session)->system, "broken");
}

static void the_first_rows_of_a_table_need_no_plan(void **state) {
    Session *session = session_of(state);
    ColonnadeStatement *schedule = set_up_systems(session);
    colonnade_warm(schedule);
    static const int counts[] = {0, 1, 2, 300, 1};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        give_orders(session, counts[i]);
        assert_false(plans_when_run(session, schedule));
        assert_totals(session, counts[i]);
    }
}

static void outgrown_plans_are_renewed_one_at_a_time(void **state) {
    Session *session = session_of(state);
    ColonnadeStatement *schedule = set_up_systems(session);
    colonnade_warm(schedule);
    give_orders(session, 1000);
    for (int i = 0; i < SYSTEM_COUNT; i++) assert_true(plans_when_run(session, schedule));
    assert_false(plans_when_run(session, schedule));
    assert_totals(session, (int64_t)1000 * (SYSTEM_COUNT + 1));
}

static void plans_for_many_more_rows_do_not_wait(void **state) {
    Session *session = session_of(state);
    ColonnadeStatement *schedule = set_up_systems(session);
    colonnade_warm(schedule);
    give_orders(session, ROWS_WORTH_A_PLAN);
    assert_true(plans_when_run(session, schedule));
    assert_false(plans_when_run(session, schedule));
    assert_totals(session, (int64_t)2 * ROWS_WORTH_A_PLAN);
}

static void a_plan_for_one_row_never_takes_two(void **state) {
    Session *session = session_of(state);
    ColonnadeStatement *schedule = set_up_systems(session);
    give_orders(session, 1);
    colonnade_warm(schedule);
    give_orders(session, 2);
    assert_true(plans_when_run(session, schedule));
    assert_totals(session, 2);
}

static void only_a_constant_table_that_a_plan_reads_renews_it(void **state) {
    Session *session = session_of(state);
    ColonnadeStatement *schedule = set_up_systems(session);
    colonnade_warm(schedule);
    give_orders(session, 10);
    run(session, "UPDATE unread SET a = 2; BEGIN; UPDATE rates SET rate = 5; ROLLBACK");
    assert_false(plans_when_run(session, schedule));
    run(session, "BEGIN; UPDATE rates SET rate = 3");
    assert_true(plans_when_run(session, schedule));
    assert_totals(session, 10 + 30);
    run(session, "ROLLBACK");
    assert_true(plans_when_run(session, schedule));
    run(session, "UPDATE rates SET rate = 7");
    colonnade_warm(schedule);
    assert_false(plans_when_run(session, schedule));
    assert_totals(session, 10 + 10 + 70);
}

static void a_parameter_may_still_be_null(void **state) {
    Session *session = session_of(state);
    ColonnadeStatement *query = prepare(session, "SELECT coalesce($1::INTEGER + 1, -1)");
    colonnade_warm(query);
    assert_true(colonnade_bind_null(query, 1));
    assert_int_equal(colonnade_integer(colonnade_run(query), 0, 0), -1);
}

static void a_result_outlives_it(void **state) {
    Session *session = session_of(state);
    run(session, "CREATE VIEW v AS SELECT n FROM generate_series(1, 50) AS g (n)");
    ColonnadeStatement *query = prepare(session, "SELECT n FROM v ORDER BY n DESC");
    const ColonnadeResult *result = colonnade_run(query);
    run(session, "CREATE OR REPLACE VIEW v AS SELECT 0 AS n");
    colonnade_warm(query);
    assert_int_equal(colonnade_row_count(result), 50);
    assert_int_equal(colonnade_integer(result, 0, 0), 50);
    assert_string_equal(colonnade_column_name(result, 0), "n");
}

static void what_memory_denies_is_left_for_the_run(void **state) {
    Session *session = session_of(state);
    ColonnadeStatement *schedule = set_up_systems(session);
    atomic_long *fail_after = &session->database->memory.fail_after;
    int nth = 0;
    for (bool has_failed = true; has_failed;) {
        give_orders(session, 3);
        *fail_after = ++nth;
        colonnade_warm(schedule);
        has_failed = *fail_after <= 0;
        *fail_after = 0;
        assert_non_null(colonnade_run(schedule));
        assert_totals(session, 3);
    }
    assert_true(nth > SYSTEM_COUNT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(it_runs_nothing_and_passes_over_faults),
        TEST(the_first_rows_of_a_table_need_no_plan),
        TEST(outgrown_plans_are_renewed_one_at_a_time),
        TEST(plans_for_many_more_rows_do_not_wait),
        TEST(a_plan_for_one_row_never_takes_two),
        TEST(only_a_constant_table_that_a_plan_reads_renews_it),
        TEST(a_parameter_may_still_be_null),
        TEST(a_result_outlives_it),
        TEST(what_memory_denies_is_left_for_the_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
