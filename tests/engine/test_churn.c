/* Seeded random definitions, writes and transactions from two sessions, under prepared statements. Whatever
 * happens, a failure changes nothing, no view or system is left broken, and a statement that was prepared
 * long ago answers as a new one does. */
#include "tests/engine/fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STEPS = 4000, SQL_SIZE = 300, DIGEST_SIZE = 1 << 14 };

/* Each # becomes 0 or 1. */
static const char *const patterns[] = {
    "CREATE TABLE t# (a SERIAL PRIMARY KEY, b TEXT DEFAULT 'b')",
    "CREATE TABLE t# (a INTEGER PRIMARY KEY DEFAULT f#(1) REFERENCES t# ON DELETE CASCADE, b e#)",
    "CREATE COMPONENT t# (a INTEGER CHECK (a < f#(90)), b TEXT)",
    "CREATE TABLE t# AS SELECT a, b FROM v#",
    "CREATE TYPE e# AS ENUM ('b', 'c')",
    "CREATE OR REPLACE VIEW v# AS SELECT f#(a) AS a, b::TEXT FROM t#",
    "CREATE OR REPLACE VIEW v# WITH (shared) AS SELECT a + # AS a, b::TEXT FROM t#",
    "CREATE OR REPLACE VIEW v# AS SELECT a, b FROM v#",
    "CREATE OR REPLACE FUNCTION f#(n INTEGER) RETURNS INTEGER RETURN n + #",
    "CREATE OR REPLACE FUNCTION f#(n INTEGER) RETURNS INTEGER RETURN f#(n) + (SELECT count(*) FROM t#)",
    "CREATE OR REPLACE FUNCTION f#(n e#) RETURNS INTEGER RETURN n::INTEGER",
    ("CREATE OR REPLACE FUNCTION g(n INTEGER) RETURNS TEXT LANGUAGE plpgsql AS $$ DECLARE x TEXT; BEGIN "
     "SELECT max(b) INTO x FROM v#; RETURN x || n; END $$"),
    "CREATE OR REPLACE PROCEDURE p#() LANGUAGE sql AS 'RUN SCHEDULE s; DELETE FROM t# WHERE a % 5 = 0'",
    ("CREATE OR REPLACE PROCEDURE p#() LANGUAGE sql AS 'DROP SYSTEM IF EXISTS y#; CALL p#(); DROP VIEW IF "
     "EXISTS v#'"),
    "CREATE OR REPLACE SYSTEM y# IN s AS UPDATE t# SET b = 'c' WHERE a IN (SELECT a FROM v#)",
    "CREATE OR REPLACE SYSTEM y# IN s WHEN (EXISTS (TABLE t#)) AS CALL p#()",
    "CREATE INDEX ON t# (b)",
    "ALTER SYSTEM y# DISABLE",
    "ALTER SYSTEM y# ENABLE",
    "ALTER TABLE t# ADD c# INTEGER DEFAULT # CHECK (c# >= 0)",
    "ALTER TABLE t# ADD FOREIGN KEY (c#) REFERENCES t# ON DELETE SET NULL",
    "ALTER TABLE t# DROP c#",
    "ALTER TABLE t# DROP b",
    "ALTER TABLE t# RENAME c# TO c#",
    "CREATE OR REPLACE VIEW v# AS SELECT a, b::TEXT FROM (SELECT DISTINCT * FROM t#) AS t",
    "ALTER TABLE t# RENAME TO t#",
    "DROP TABLE t#",
    "DROP TABLE t# CASCADE",
    "DROP VIEW v# CASCADE",
    "DROP FUNCTION f#(INTEGER) CASCADE",
    "DROP TYPE e# CASCADE",
    "DROP PROCEDURE p# CASCADE",
    "GRANT SELECT ON t# TO PUBLIC",
    "INSERT INTO entities DEFAULT VALUES",
    "INSERT INTO t# DEFAULT VALUES",
    "INSERT INTO t# (a, b) VALUES (#1, 'b'), (##, 'c') ON CONFLICT DO NOTHING",
    ("INSERT INTO t# (entity, a) SELECT entity, entity FROM entities ON CONFLICT (entity) DO UPDATE SET b = "
     "'c'"),
    "TRUNCATE t# CASCADE",
    "CALL p#()",
    "RUN SCHEDULE s",
    "BEGIN",
    "COMMIT",
    "ROLLBACK",
};

static const char *const probes[] = {
    "SELECT * FROM t0 ORDER BY a, b",
    "SELECT * FROM t1 ORDER BY a, b",
    "SELECT * FROM v0 ORDER BY a, b",
    "SELECT f1(1)",
    "SELECT g(1)",
    ("SELECT definition, row_count FROM catalog.tables WHERE schema = 'public' UNION ALL "
     "SELECT definition, 0 FROM catalog.routines WHERE schema = 'public' UNION ALL "
     "SELECT definition, enabled::INTEGER FROM catalog.systems ORDER BY 1")};
enum { PROBE_COUNT = sizeof probes / sizeof *probes };

static void add_answer(char *digest, ColonnadeSession *session, const ColonnadeResult *result) {
    size_t length = strlen(digest);
    if (!result) snprintf(digest + length, DIGEST_SIZE - length, "%s;", colonnade_error(session)->state);
    for (int row = 0; result && row < colonnade_row_count(result); row++)
        for (int column = 0; column < colonnade_column_count(result); column++) {
            const char *text = colonnade_text(result, row, column);
            length += strlen(digest + length);
            snprintf(digest + length, DIGEST_SIZE - length, "%s,", text ? text : "NULL");
        }
}

/* What is committed, as the reader's prepared statements and new ones agree that it is. */
static void take_digest(ColonnadeSession *reader, ColonnadeStatement **prepared, char *digest) {
    char fresh[DIGEST_SIZE] = "";
    digest[0] = '\0';
    for (int i = 0; i < PROBE_COUNT; i++) {
        if (!prepared[i]) prepared[i] = colonnade_prepare(reader, probes[i]);
        add_answer(digest, reader, prepared[i] ? colonnade_run(prepared[i]) : NULL);
        add_answer(fresh, reader, colonnade_execute(reader, probes[i]));
    }
    assert_string_equal(digest, fresh);
}

static void churn(Fixture *fixture, ColonnadeSession *reader, unsigned seed) {
    ColonnadeSession *writer = fixture->session;
    ColonnadeStatement *prepared[PROBE_COUNT] = {0};
    char before[DIGEST_SIZE], after[DIGEST_SIZE], sql[SQL_SIZE];
    int successes = 0;
    take_digest(reader, prepared, before);
    for (int step = 0; step < STEPS; step++) {
        snprintf(sql, sizeof sql, "%s",
                 patterns[(size_t)rand_r(&seed) % (sizeof patterns / sizeof *patterns)]);
        for (char *mark = sql; (mark = strchr(mark, '#'));) *mark = (char)('0' + rand_r(&seed) / 7 % 2);
        bool ok = colonnade_execute(writer, sql);
        if (colonnade_transaction(writer) == COLONNADE_FAILED_TRANSACTION) run(writer, "ROLLBACK");
        bool is_open = colonnade_transaction(writer) != COLONNADE_IDLE;
        successes += ok;
        if (is_open && reader == writer) continue;
        take_digest(reader, prepared, after);
        if (!ok || is_open || strcmp(sql, "ROLLBACK") == 0) assert_string_equal(after, before);
        memcpy(before, after, sizeof before);
        const char *problem = text_of(reader, "SELECT min(name || ': ' || message) FROM catalog.problems "
                                              "WHERE kind <> 'procedure' AND name <> 'g'");
        if (strcmp(problem, "NULL") != 0) fail_msg("step %d: %s\n%s", step, sql, problem);
    }
    assert_in_range(successes, STEPS / 4, STEPS * 3 / 4);
}

static unsigned first_seed(void) { return getenv("SEED") ? (unsigned)strtoul(getenv("SEED"), NULL, 10) : 1; }

static void in_one_session(void **state) { churn(*state, ((Fixture *)*state)->session, first_seed()); }

static void beside_a_reader(void **state) {
    ColonnadeSession *reader = colonnade_session_open(((Fixture *)*state)->database);
    churn(*state, reader, first_seed() + 1);
    colonnade_session_close(reader);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(in_one_session), TEST(beside_a_reader)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
