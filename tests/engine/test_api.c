/* The public interface, as a program that embeds the database uses it. */
#include "tests/engine/fixture.h"

#include <stdio.h>
#include <string.h>

static ColonnadeSession *session_of(void **state) { return ((Fixture *)*state)->session; }

static void results_come_by_column(void **state) {
    ColonnadeSession *session = session_of(state);
    const ColonnadeResult *result =
        run(session,
            "SELECT n, nullif(n, 2)::BIGINT AS some, n / 2.0, 'x' || n FROM generate_series(1, 3) AS g (n)");
    assert_string_equal(colonnade_tag(result), "SELECT 3");
    assert_int_equal(colonnade_column_count(result), 4);
    assert_string_equal(colonnade_column_name(result, 1), "some");
    assert_int_equal(colonnade_column_type(result, 1), COLONNADE_BIGINT);
    assert_memory_equal(colonnade_column_values(result, 0), ((int32_t[]){1, 2, 3}), 12);
    assert_memory_equal(colonnade_column_nulls(result, 1), ((int32_t[]){0, 1, 0}), 12);
    assert_true(colonnade_double(result, 2, 2) == 1.5);
    assert_string_equal(((const ColonnadeText *const *)colonnade_column_values(result, 3))[2]->bytes, "x3");
    assert_null(colonnade_text(result, 1, 1));

    result = run(session, "CREATE TABLE t (a INTEGER); INSERT INTO t VALUES (1), (2); -- done");
    assert_string_equal(colonnade_tag(result), "INSERT 0 2");
    assert_int_equal(colonnade_rows_changed(result), 2);
    assert_false(colonnade_has_rows(result));
    assert_string_equal(colonnade_tag(run(session, " ; ")), "");
}

static void bytes_come_with_their_length(void **state) {
    const ColonnadeResult *result = run(session_of(state), "SELECT '\\x000100'::BYTEA, NULL::TEXT, 1");
    size_t length;
    assert_memory_equal(colonnade_bytes(result, 0, 0, &length), "\0\1\0", 3);
    assert_int_equal(length, 3);
    assert_null(colonnade_bytes(result, 0, 1, &length));
    assert_null(colonnade_bytes(result, 0, 2, &length));
}

static void numerics_times_and_arrays_cross_the_interface(void **state) {
    ColonnadeStatement *statement =
        prepare(session_of(state), "SELECT $1 * -1.50, $2::TIMESTAMPTZ, $3::NUMERIC[] || $4::NUMERIC");
    assert_true(colonnade_bind_integer(statement, 1, 3) &&
                colonnade_bind_text(statement, 2, "2000-01-01 00:00:01") &&
                colonnade_bind_text(statement, 3, "{1.0}") && colonnade_bind_double(statement, 4, 0.1));
    const ColonnadeResult *result = colonnade_run(statement);
    assert_int_equal(colonnade_column_type(result, 0), COLONNADE_NUMERIC);
    assert_string_equal(colonnade_text(result, 0, 0), "-4.50");
    assert_true(colonnade_double(result, 0, 0) == -4.5 && colonnade_integer(result, 0, 0) == -4);
    assert_int_equal(colonnade_integer(result, 0, 1), 1000000);
    assert_string_equal(colonnade_text(result, 0, 2), "{1.0,0.1}");
    assert_null(colonnade_bytes(result, 0, 2, &(size_t){0}));
}

static void simd_can_be_declined(void **state) {
    (void)state;
    Colonnade *database = colonnade_open(&(ColonnadeOptions){.disable_simd = true});
    assert_false(colonnade_uses_simd(database));
    colonnade_close(database);
}

static void parameters_are_converted_and_stay_data(void **state) {
    ColonnadeSession *session = session_of(state);
    run(session,
        "CREATE TYPE mood AS ENUM ('calm', 'cross'); CREATE TABLE t (a SMALLINT, b TEXT, c mood, d BYTEA)");
    ColonnadeStatement *insert = prepare(session, "INSERT INTO t VALUES ($1, $2, $3, $4) RETURNING *");
    assert_int_equal(colonnade_parameter_count(insert), 4);
    assert_null(colonnade_run(insert));
    assert_string_equal(colonnade_error(session)->state, "42P02");
    assert_false(colonnade_bind_null(insert, 5));

    assert_true(colonnade_bind_text(insert, 1, "12") &&
                colonnade_bind_text(insert, 2, "'); DROP TABLE t; --") &&
                colonnade_bind_text(insert, 3, "cross") && colonnade_bind_bytes(insert, 4, "\0\1", 2));
    const ColonnadeResult *result = colonnade_run(insert);
    assert_non_null(result);
    assert_int_equal(colonnade_integer(result, 0, 0), 12);
    assert_string_equal(colonnade_text(result, 0, 1), "'); DROP TABLE t; --");
    assert_int_equal(colonnade_integer(result, 0, 2), 1);
    assert_string_equal(colonnade_text(result, 0, 3), "\\x0001");

    assert_true(colonnade_bind_integer(insert, 1, 40000));
    assert_null(colonnade_run(insert));
    assert_string_equal(colonnade_error(session)->state, "22003");
    assert_true(colonnade_bind_double(insert, 1, 2.5) && colonnade_bind_text(insert, 2, "\xFF"));
    assert_null(colonnade_run(insert));
    assert_string_equal(colonnade_error(session)->state, "22021");
    assert_null(colonnade_prepare(session, "SELECT 1; SELECT 2"));
}

static void statements_follow_the_schema_and_results_outlive_it(void **state) {
    ColonnadeSession *session = session_of(state);
    run(session,
        "CREATE TYPE mood AS ENUM ('calm'); CREATE TABLE t AS SELECT 'word' AS a, 'calm'::mood AS b");
    ColonnadeStatement *query = prepare(session, "SELECT * FROM t");
    const ColonnadeResult *result = colonnade_run(query);
    run(session, "DROP TABLE t; DROP TYPE mood");
    assert_string_equal(colonnade_text(result, 0, 0), "word");
    assert_string_equal(colonnade_text(result, 0, 1), "calm");
    assert_string_equal(colonnade_column_name(result, 1), "b");
    assert_null(colonnade_run(query));
    run(session, "CREATE TABLE t AS SELECT 7 AS c");
    assert_int_equal(colonnade_integer(colonnade_run(query), 0, 0), 7);
}

static void errors_point_at_their_cause(void **state) {
    ColonnadeSession *session = session_of(state);
    run(session, "CREATE TABLE guns (pellet_count INTEGER)");
    const ColonnadeError *error = refused(session, "SELECT 1;\nUPDATE guns SET pellet_cnt = 500", "42703");
    assert_int_equal(error->position, 26);
    assert_non_null(
        strstr(error->formatted, "\n  UPDATE guns SET pellet_cnt = 500\n                  ^\nhint:"));

    const char *sql = "SELECT 1;\n\nSELECT\n  nothing;\nINSERT INTO guns VALUES (1)";
    assert_false(colonnade_run_script(session, &(ColonnadeScript){.name = "mod.sql", .sql = sql}));
    assert_string_equal(colonnade_error(session)->context, "mod.sql:4");
    assert_int_equal(integer_of(session, "SELECT count(*) FROM guns"), 0);

    run(session, "CREATE SYSTEM jam IN fire AS INSERT INTO guns SELECT 1 / count(*) FROM guns");
    assert_string_equal(refused(session, "RUN SCHEDULE fire", "22012")->system, "jam");
    assert_string_equal(refused(session, "SELECT 1 / 0", "22012")->system, "");
}

static void remember(void *user, const ColonnadeError *error) { snprintf(user, 100, "%s", error->formatted); }

static void scripts_can_go_on_and_notices_arrive(void **state) {
    ColonnadeSession *session = session_of(state);
    char last[100] = "";
    ColonnadeScript script = {
        .sql = "SELEC 1; SELECT 1 / 0; CREATE TABLE t (a INTEGER)", .on_error = remember, .user = last};
    assert_false(colonnade_run_script(session, &script));
    assert_string_equal(last, "error: division by zero");
    colonnade_on_notice(session, remember, last);
    run(session, "DO $$ BEGIN RAISE NOTICE 't has % rows', (SELECT count(*) FROM t); END $$");
    assert_string_equal(last, "notice: t has 0 rows");
    assert_int_equal(colonnade_statement_length("SELECT ';'; SELECT"), 11);
    assert_int_equal(colonnade_statement_length("SELECT $$ ; "), 0);
}

static void cancel(void *session, const ColonnadeResult *result) {
    (void)result;
    colonnade_cancel(session);
}

static void a_cancel_between_statements_stops_the_script(void **state) {
    ColonnadeSession *session = session_of(state);
    ColonnadeScript script = {
        .sql = "SELECT 1; CREATE TABLE t (a INTEGER)", .on_result = cancel, .user = session};
    assert_false(colonnade_run_script(session, &script));
    assert_string_equal(colonnade_error(session)->state, "57014");
    refused(session, "TABLE t", "42P01");
}

static void misspelt_schedules_get_a_warning(void **state) {
    ColonnadeSession *session = session_of(state);
    char last[100] = "";
    colonnade_on_notice(session, remember, last);
    run(session,
        "SET origin = 'built_in'; CREATE SYSTEM a IN step AS RUN SCHEDULE hook; RESET origin;"
        "CREATE SYSTEM b IN step AS TRUNCATE entities; CREATE SYSTEM c IN hook AS TRUNCATE entities");
    assert_string_equal(last, "");
    run(session, "CREATE SYSTEM d IN stpe AS TRUNCATE entities");
    assert_non_null(strstr(last, "nothing runs schedule \"stpe\""));
    run(session, "RUN SCHEDULE hok");
    assert_non_null(strstr(last, "has no system"));
}

static void appending_is_one_insert(void **state) {
    ColonnadeSession *session = session_of(state);
    run(session, "CREATE SCHEMA s; CREATE TYPE mood AS ENUM ('calm', 'cross');"
                 "CREATE TABLE s.t (id SERIAL, n BIGINT CHECK (n < 10), m mood, d INTEGER DEFAULT 4)");
    int32_t numbers[] = {1, 2};
    ColonnadeColumn columns[] = {
        {"m", COLONNADE_TEXT, (ColonnadeBytes[]){{"cross!", 5}, {0}}, (bool[]){false, true}},
        {"n", COLONNADE_INTEGER, numbers}};
    assert_true(colonnade_append(session, "s.t", columns, 2, 2));
    numbers[1] = 10;
    assert_false(colonnade_append(session, "s.t", columns, 2, 2));
    assert_string_equal(colonnade_error(session)->state, "23514");
    assert_false(colonnade_append(session, "t", columns, 2, 2));
    assert_string_equal(text_of(session, "SELECT string_agg(concat(id, n, m, d), ' ' ORDER BY id) FROM s.t"),
                        "11cross4 224");

    run(session, "CREATE TABLE plain (n INTEGER PRIMARY KEY, m mood)");
    assert_true(colonnade_append(session, "plain", columns, 2, 2));
    assert_false(colonnade_append(session, "plain", columns, 2, 2));
    assert_string_equal(text_of(session, "SELECT string_agg(concat(n, m), ' ' ORDER BY n) FROM plain"),
                        "1cross 10");
}

static void a_pinned_session_stands_still(void **state) {
    ColonnadeSession *writer = session_of(state),
                     *reader = colonnade_session_open(((Fixture *)*state)->database);
    run(writer, "CREATE TABLE t AS SELECT 1 AS a");
    assert_true(colonnade_pin(reader));
    run(writer, "UPDATE t SET a = 2; ALTER TABLE t RENAME a TO b");
    assert_int_equal(integer_of(reader, "SELECT a FROM t"), 1);
    refused(reader, "DELETE FROM t", "25006");
    assert_true(colonnade_pin(reader));
    assert_int_equal(integer_of(reader, "SELECT b FROM t"), 2);
    colonnade_unpin(reader);
    run(reader, "BEGIN; DELETE FROM t");
    colonnade_session_close(reader);
    assert_int_equal(integer_of(writer, "SELECT count(*) FROM t"), 1);
}

static void a_role_keeps_its_limits(void **state) {
    Colonnade *database = ((Fixture *)*state)->database;
    run(session_of(state), "CREATE ROLE ann; ALTER ROLE ann SET statement_timeout = '1min';"
                           "CREATE TABLE t AS SELECT 1 AS a; GRANT SELECT ON t TO ann");
    assert_null(colonnade_session_open_as(database, "nobody"));
    ColonnadeSession *ann = colonnade_session_open_as(database, "ann");
    assert_string_equal(text_of(ann, "SELECT session_user"), "ann");
    refused(ann, "SET statement_timeout = 0", "42501");
    refused(ann, "SET ROLE owner", "42501");
    assert_false(
        colonnade_append(ann, "t", &(ColonnadeColumn){"a", COLONNADE_INTEGER, (int32_t[]){1}}, 1, 1));
    assert_string_equal(text_of(ann, "SET statement_timeout = '30s'; RESET ALL; SHOW statement_timeout"),
                        "1min");
    ColonnadeStatement *query = prepare(ann, "TABLE t");
    assert_non_null(colonnade_run(query));
    run(session_of(state), "REVOKE USAGE ON SCHEMA public FROM PUBLIC");
    assert_null(colonnade_run(query));
    colonnade_session_close(ann);
}

static void explain_shows_plans_and_systems(void **state) {
    ColonnadeSession *session = session_of(state);
    run(session, "CREATE TABLE t AS SELECT 1 AS a; CREATE SYSTEM grow IN s AS UPDATE t SET a = a + 1");
    assert_true(colonnade_row_count(run(session, "EXPLAIN UPDATE t SET a = 10")) > 0);
    assert_non_null(strstr(text_of(session, "EXPLAIN ANALYZE RUN SCHEDULE s"), "System grow  runs=1"));
    const ColonnadeResult *result = run(session, "EXPLAIN ANALYZE UPDATE t SET a = a * 10");
    assert_non_null(strstr(colonnade_text(result, colonnade_row_count(result) - 1, 0), "Execution time"));
    assert_int_equal(integer_of(session, "TABLE t"), 20);
}

static void add_up(void *user, const ColonnadeResult *batch, int64_t first) {
    int64_t *totals = user;
    if (first == 0) totals[0] = totals[1] = 0;
    assert_int_equal(first, totals[0]);
    totals[0] += colonnade_row_count(batch);
    for (int row = 0; row < colonnade_row_count(batch); row++)
        totals[1] += strlen(colonnade_text(batch, row, 0));
}

static void queries_can_be_streamed(void **state) {
    ColonnadeSession *session = session_of(state);
    /* The subquery fails for a row that the join drops, late in the run, so the query starts again. */
    run(session, "CREATE TABLE t AS SELECT n % 3000 AS n FROM generate_series(1, 3000) AS g (n);"
                 "CREATE TABLE twice AS SELECT n FROM t, generate_series(1, 2) AS g WHERE n > 0");
    ColonnadeStatement *query =
        prepare(session, "SELECT n + (SELECT sum(0 * i) FROM generate_series(1, 2) AS g (i) "
                         "WHERE i / t.n >= 0) FROM t JOIN twice USING (n)");
    int64_t totals[2];
    assert_true(colonnade_stream(query, add_up, totals));
    assert_int_equal(totals[0], 2 * 2999);
    assert_int_equal(totals[1], 2 * (9 + 2 * 90 + 3 * 900 + 4 * 2000));
    assert_int_equal(colonnade_row_count(colonnade_run(query)), 2 * 2999);

    static const char *const others[] = {"DELETE FROM t RETURNING n", "BEGIN", "DROP TABLE t"};
    for (int i = 0; i < 3; i++) {
        assert_false(colonnade_stream(prepare(session, others[i]), add_up, totals));
        assert_string_equal(colonnade_error(session)->state, "42809");
    }
}

static void a_limited_session_gives_back_the_buffers_of_one_large_run(void **state) {
    const Colonnade *database = ((Fixture *)*state)->database;
    ColonnadeSession *session = session_of(state);
    run(session, "SET memory_limit = '100MB'");
    ColonnadeStatement *query =
        prepare(session, "SELECT n FROM generate_series(1, $1::INTEGER) AS g (n) ORDER BY n % 7, n");
    size_t before = colonnade_memory_used(database), megabyte = 1 << 20;
    assert_true(colonnade_bind_integer(query, 1, 500000) && colonnade_run(query));
    assert_true(colonnade_memory_used(database) > before + 2 * megabyte);
    assert_true(colonnade_bind_integer(query, 1, 10));
    for (int i = 0; i < 1024; i++) assert_int_equal(colonnade_integer(colonnade_run(query), 0, 0), 7);
    assert_true(colonnade_memory_used(database) < before + megabyte);
    colonnade_statement_free(query);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(results_come_by_column),
        TEST(bytes_come_with_their_length),
        TEST(numerics_times_and_arrays_cross_the_interface),
        cmocka_unit_test(simd_can_be_declined),
        TEST(queries_can_be_streamed),
        TEST(parameters_are_converted_and_stay_data),
        TEST(statements_follow_the_schema_and_results_outlive_it),
        TEST(errors_point_at_their_cause),
        TEST(scripts_can_go_on_and_notices_arrive),
        TEST(a_cancel_between_statements_stops_the_script),
        TEST(misspelt_schedules_get_a_warning),
        TEST(appending_is_one_insert),
        TEST(a_pinned_session_stands_still),
        TEST(a_role_keeps_its_limits),
        TEST(a_limited_session_gives_back_the_buffers_of_one_large_run),
        TEST(explain_shows_plans_and_systems),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
