/* REWIND TO and AS OF. */
#include "tests/engine/fixture.h"

#include <string.h>

static ColonnadeSession *play(void **state, int moments, size_t bytes, int tics) {
    ColonnadeSession *session = ((Fixture *)*state)->session;
    run(session,
        "CREATE TABLE clock AS SELECT 0 AS now; CREATE TABLE log (tic INTEGER PRIMARY KEY, words TEXT);"
        "CREATE TABLE bulk AS SELECT n FROM generate_series(1, 10000) AS g (n);"
        "CREATE PROCEDURE tic() LANGUAGE sql AS $$ UPDATE clock SET now = now + 1; UPDATE bulk SET n = n + 1;"
        "INSERT INTO log SELECT now, 'at ' || now FROM clock; DELETE FROM log USING clock WHERE tic < now - "
        "1 $$");
    assert_true(colonnade_keep_history(session, "clock", "now", moments, bytes));
    while (tics--) run(session, "CALL tic()");
    return session;
}

static void the_past_can_be_read_by_any_session(void **state) {
    ColonnadeSession *session = play(state, 5, 1 << 20, 9),
                     *reader = colonnade_session_open(((Fixture *)*state)->database);
    assert_string_equal(text_of(reader, "SELECT string_agg(words, ', ' ORDER BY tic) FROM log AS OF 4"),
                        "at 3, at 4");
    assert_int_equal(
        integer_of(session,
                   "BEGIN; DELETE FROM bulk; SELECT min(n) FROM bulk AS OF (SELECT now - 1 FROM clock)"),
        9);
    run(session, "ROLLBACK");
    assert_non_null(strstr(refused(reader, "SELECT FROM log AS OF 3", "22023")->hint, "from 4 to 9"));
    refused(reader, "SELECT FROM log AS OF NULL", "22004");
    colonnade_session_close(reader);
}

static void a_rewind_is_for_good_and_for_everyone(void **state) {
    ColonnadeSession *session = play(state, 100, 1 << 20, 9),
                     *reader = colonnade_session_open(((Fixture *)*state)->database);
    assert_int_equal(integer_of(reader, "SELECT min(n) FROM bulk"), 10);
    run(session, "REWIND TO (SELECT now - 3 FROM clock)");
    assert_int_equal(integer_of(reader, "SELECT min(n) FROM bulk"), 7);
    assert_string_equal(text_of(reader, "SELECT words FROM log WHERE tic = 5"), "at 5");
    refused(session, "REWIND TO 7", "22023");
    assert_int_equal(
        integer_of(session, "CALL tic(); CALL tic(); REWIND TO 7; REWIND TO 0; SELECT count(*) FROM log"), 0);
    refused(session, "BEGIN; REWIND TO 0", "25001");
    refused(session, "ROLLBACK; CREATE ROLE guest; SET ROLE guest; REWIND TO 0", "42501");
    colonnade_session_close(reader);
}

static void history_keeps_to_its_bytes(void **state) {
    ColonnadeSession *session = play(state, 100, 3 * 42000 + 1000, 20);
    assert_non_null(strstr(refused(session, "REWIND TO 10", "22023")->hint, "from 17 to 20"));
}

static void a_new_table_or_a_clock_set_back_ends_the_past(void **state) {
    ColonnadeSession *session = play(state, 100, 1 << 20, 5);
    run(session, "CREATE VIEW harmless AS SELECT 1; REWIND TO 4; CREATE TABLE more (n INTEGER); CALL tic()");
    assert_non_null(strstr(refused(session, "REWIND TO 3", "22023")->hint, "from 4 to 5"));
    run(session, "UPDATE clock SET now = 1");
    assert_non_null(strstr(refused(session, "REWIND TO 4", "22023")->hint, "from 1 to 1"));
    assert_false(colonnade_keep_history(session, "log", "words", 1, 1));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_past_can_be_read_by_any_session),
        TEST(a_rewind_is_for_good_and_for_everyone),
        TEST(history_keeps_to_its_bytes),
        TEST(a_new_table_or_a_clock_set_back_ends_the_past),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
