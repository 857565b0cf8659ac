/* Fails each allocation of a workload in turn. A statement must then change nothing, and leak nothing. */
#include "engine/session/session.h"
#include "query/exec/workspace.h"
#include "tests/engine/fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const workload[] = {
    "CREATE SCHEMA s",
    "CREATE TYPE mood AS ENUM ('calm', 'cross')",
    "CREATE TABLE t (id SERIAL PRIMARY KEY, word TEXT UNIQUE, n INTEGER DEFAULT 1 CHECK (n > 0), m mood)",
    "CREATE COMPONENT c (owner INTEGER REFERENCES t ON DELETE CASCADE)",
    "INSERT INTO t (word) SELECT 'w' || n FROM generate_series(1, 1500) AS g (n) RETURNING word",
    "INSERT INTO entities SELECT id FROM t",
    "INSERT INTO c SELECT id, id FROM t",
    "CREATE INDEX ON c (owner)",
    "INSERT INTO t (word) VALUES ('w1'), ('new') ON CONFLICT (word) DO UPDATE SET n = 2 RETURNING id",
    "INSERT INTO t (word) VALUES ('w1'), ('newer') ON CONFLICT DO NOTHING RETURNING id",
    "CREATE FUNCTION f(a INTEGER) RETURNS INTEGER RETURN a + 1",
    ("CREATE FUNCTION f(a TEXT) RETURNS TEXT LANGUAGE plpgsql AS $$ DECLARE b TEXT := a; BEGIN "
     "FOR i IN 1..2 LOOP b := b || i; END LOOP; UPDATE t SET word = b WHERE id = 2; RAISE NOTICE '%', b; "
     "RETURN b; END $$"),
    "SELECT f('x'::TEXT)",
    "CREATE VIEW s.v AS SELECT n, count(*), rank() OVER (ORDER BY n) FROM t JOIN c ON owner = id GROUP BY n",
    "CREATE OR REPLACE FUNCTION f(a INTEGER) RETURNS INTEGER RETURN a + 2",
    "CREATE SYSTEM grow IN tic WHEN (EXISTS (SELECT FROM c)) AS UPDATE t SET n = f(n) WHERE id % 3 = 0",
    "CREATE SYSTEM cull IN tic AFTER grow AS DELETE FROM t WHERE id % 7 = 0",
    "RUN SCHEDULE tic",
    "ALTER SYSTEM cull DISABLE",
    "EXPLAIN ANALYZE RUN SCHEDULE tic",
    "EXPLAIN ANALYZE SELECT * FROM s.v ORDER BY 2",
    "ALTER TABLE t ADD COLUMN extra TEXT NOT NULL DEFAULT 'e' CHECK (extra <> '')",
    "ALTER TABLE t DROP COLUMN extra",
    "CREATE TABLE u AS SELECT DISTINCT n FROM t",
    "ALTER TABLE u ALTER n TYPE BIGINT",
    "COMMENT ON COLUMN u.n IS 'A number'",
    "WITH d AS (DELETE FROM u WHERE n > 1 RETURNING n) INSERT INTO u SELECT n + 1 FROM d UNION TABLE u",
    "DO $$ DECLARE r RECORD; BEGIN FOR r IN SELECT word FROM t LIMIT 2 LOOP PERFORM r.word; END LOOP; END $$",
    "CREATE TEMPORARY TABLE own (n INTEGER)",
    "DISCARD TEMPORARY",
    "CREATE ROLE ann",
    "GRANT SELECT ON t TO ann",
    "SET my.mood = 'calm'",
    "SHOW ALL",
    "SELECT current_setting('my.mood'), count(*) FROM catalog.columns, catalog.systems",
    "DROP ROLE ann",
    "DROP TABLE t CASCADE",
};

/* The definitions, and a digest of the rows. */
static char *describe(ColonnadeSession *session) {
    static const char definitions[] = "SELECT string_agg(d, ' ' ORDER BY d) FROM ("
                                      "SELECT concat(row_count, definition) FROM catalog.tables UNION ALL "
                                      "SELECT definition FROM catalog.routines "
                                      "UNION ALL SELECT concat(enabled, definition) FROM catalog.systems "
                                      "UNION ALL SELECT role FROM catalog.grants "
                                      "UNION ALL SELECT name FROM catalog.roles UNION ALL SELECT "
                                      "current_setting('my.mood', TRUE)) AS x (d)";
    const ColonnadeResult *rows = colonnade_execute(session, "SELECT concat(sum(id * n), max(word)) FROM t");
    char *digest = strdup(rows ? colonnade_text(rows, 0, 0) : ""), *description;
    assert_true(asprintf(&description, "%s %s", digest, text_of(session, definitions)) > 0);
    free(digest);
    return description;
}

/* Returns how many runs failed. Some failures are survived, and then the statement is done. */
static int fail_each_allocation(Colonnade *database, ColonnadeSession *session, const char *sql) {
    char *before = describe(session);
    for (int nth = 1;; nth++) {
        atomic_store(&database->memory.fail_after, nth);
        bool ok = colonnade_execute(session, sql);
        atomic_store(&database->memory.fail_after, 0);
        if (ok) {
            free(before);
            return nth - 1;
        }
        if (strcmp(colonnade_error(session)->state, "53200") != 0)
            fail_msg("allocation %d of %s\n%s", nth, sql, colonnade_error(session)->formatted);
        char *after = describe(session);
        assert_string_equal(after, before);
        free(after);
    }
}

static size_t memory_after_workload(bool fails, bool has_reader, char **description) {
    Colonnade *database = colonnade_open(NULL);
    Memory outer = {.used = colonnade_memory_used(database)};
    database->memory.parent = &outer;
    ColonnadeSession *session = colonnade_session_open(database);
    ColonnadeSession *reader = has_reader ? colonnade_session_open(database) : NULL;
    for (size_t i = 0; i < sizeof workload / sizeof *workload; i++) {
        if (fails)
            assert_true(fail_each_allocation(database, session, workload[i]) > 0);
        else
            run(session, workload[i]);
    }
    run(session, "RESET ALL");
    *description = describe(reader ? reader : session);
    colonnade_session_close(reader);
    colonnade_session_close(session);
    colonnade_close(database);
    return atomic_load(&outer.used);
}

static void failures_change_nothing_and_leak_nothing(void **state) {
    (void)state;
    char *expected, *found;
    assert_int_equal(memory_after_workload(false, false, &expected), 0);
    for (int has_reader = 0; has_reader < 2; has_reader++) {
        assert_int_equal(memory_after_workload(true, has_reader, &found), 0);
        assert_string_equal(found, expected);
        free(found);
    }
    free(expected);
}

static void too_little_memory_to_open_is_refused(void **state) {
    (void)state;
    Colonnade *database = NULL;
    size_t limit = 1;
    for (; !database; limit += 1000) database = colonnade_open(&(ColonnadeOptions){.memory_limit = limit});
    assert_true(limit > 2000 && colonnade_memory_peak(database) <= limit);
    colonnade_close(database);
}

static void a_prepared_schedule_allocates_nothing(void **state) {
    Fixture *fixture = *state;
    run(fixture->session,
        "CREATE TABLE t (id INTEGER PRIMARY KEY, n INTEGER); INSERT INTO t SELECT n, 0 FROM "
        "generate_series(0, 99) AS g (n);"
        "CREATE TABLE wishes (id INTEGER); CREATE SYSTEM wish IN s AS INSERT INTO wishes SELECT id FROM t "
        "WHERE id < 9;"
        "CREATE SYSTEM give IN s AS UPDATE t SET n = n + 1 FROM wishes AS w WHERE w.id = t.id;"
        "CREATE PROCEDURE tic() LANGUAGE plpgsql AS $$ DECLARE c INTEGER; BEGIN RUN SCHEDULE s;"
        "SELECT count(*) INTO c FROM wishes; IF c > 0 THEN TRUNCATE wishes; END IF; END $$");
    ColonnadeStatement *tic = prepare(fixture->session, "CALL tic()");
    Workspace *workspace =
        fixture->session->workspace; /* so that all is compiled by the end of the first runs */
    if (workspace->compiling == COMPILE_WHEN_HOT) workspace->compiling = COMPILE_UNRESTED;
    for (int i = 0; i < 100; i++) assert_non_null(colonnade_run(tic));
    atomic_store(&fixture->database->memory.fail_after, 1);
    for (int i = 0; i < 100; i++) assert_non_null(colonnade_run(tic));
    assert_int_equal(atomic_exchange(&fixture->database->memory.fail_after, 0), 1);
}

static void a_demoted_client_gets_its_limits_whatever_fails(void **state) {
    Fixture *fixture = *state;
    atomic_long *fail_after = &fixture->database->memory.fail_after;
    run(fixture->session, "CREATE ROLE ann");
    for (long nth = 1, left = 0; !left; nth++) {
        run(fixture->session, "ALTER ROLE ann SUPERUSER");
        Session *ann = colonnade_session_open(fixture->database);
        assert_true(session_log_in(ann, "ann", true));
        run(fixture->session, "ALTER ROLE ann NOSUPERUSER");
        atomic_store(fail_after, nth);
        colonnade_execute(ann, "SELECT 1");
        left = atomic_exchange(fail_after, 0);
        assert_string_equal(text_of(ann, "SHOW memory_limit"), "256MB");
        colonnade_session_close(ann);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(failures_change_nothing_and_leak_nothing),
        cmocka_unit_test(too_little_memory_to_open_is_refused),
        TEST(a_demoted_client_gets_its_limits_whatever_fails),
        TEST(a_prepared_schedule_allocates_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
