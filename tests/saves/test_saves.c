/* Saves, without a game: what they keep, how they migrate, and that no failure harms anything. */
#include "engine/persist/save.h"
#include "tests/engine/fixture.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* version-1.save holds what this made when the format was new. Never write that file again. */
static const char sample[] =
    "CREATE SCHEMA \"Odd one\"; CREATE TYPE \"Odd one\".mood AS ENUM ('calm', 'it''s');"
    "CREATE FUNCTION twice(a INTEGER) RETURNS INTEGER RETURN a * 2;"
    "CREATE FUNCTION twice(a TEXT) RETURNS TEXT RETURN a || a;"
    "CREATE TABLE \"Odd one\".\"a\"\"b\" (id SERIAL PRIMARY KEY, m \"Odd one\".mood DEFAULT 'it''s', v "
    "VARCHAR(5) UNIQUE,"
    "  g INTEGER GENERATED ALWAYS AS (twice(id)) STORED, d DOUBLE PRECISION CHECK (d <> 7), r REAL, s "
    "SMALLINT,"
    "  b BIGINT, y BYTEA, f BOOLEAN, up INTEGER REFERENCES \"Odd one\".\"a\"\"b\" ON DELETE CASCADE);"
    "INSERT INTO \"Odd one\".\"a\"\"b\" (v, d, r, s, b, y, f, up) VALUES"
    "  ('żółw', 'NaN', 0.1, -32768, -9223372036854775807 - 1, '\\x00ff', TRUE, 2),"
    "  ('', -1e-300, NULL, 32767, 9223372036854775807, '', FALSE, 1), (NULL, NULL, NULL, NULL, NULL, NULL, "
    "NULL, NULL);"
    "DELETE FROM \"Odd one\".\"a\"\"b\" WHERE id = 3;"
    "CREATE COMPONENT hp (n INTEGER NOT NULL); CREATE INDEX ON hp (n);"
    "INSERT INTO entities SELECT n FROM generate_series(1, 1100) AS g (n); INSERT INTO hp SELECT entity, "
    "entity % 7 FROM entities;"
    "CREATE VIEW total AS SELECT 0::BIGINT AS n; CREATE VIEW later AS SELECT sum(n) AS n FROM hp;"
    "CREATE OR REPLACE VIEW total AS SELECT n FROM later;"
    "CREATE PROCEDURE heal() LANGUAGE plpgsql AS $$ BEGIN UPDATE hp SET n = n + 1; END $$;"
    "CREATE SYSTEM second IN tic AS UPDATE hp SET n = twice(n); CREATE SYSTEM first IN tic BEFORE second AS "
    "CALL heal();"
    "CREATE SYSTEM never IN tic AS DELETE FROM hp; ALTER SYSTEM never DISABLE;"
    "CREATE ROLE staff; CREATE USER ann IN ROLE staff; ALTER ROLE ann SET statement_timeout = '9s';"
    "GRANT SELECT ON total TO staff; REVOKE EXECUTE ON PROCEDURE heal FROM PUBLIC; GRANT CREATE ON SCHEMA "
    "public TO ann;"
    "SET ROLE ann; CREATE TABLE anns (a INTEGER); RESET ROLE";

static void check_sample(ColonnadeSession *session) {
    assert_string_equal(
        text_of(session,
                "SELECT string_agg(concat_ws('|', id, m, v, g, d, r, s, b, y, f, up), ' ' ORDER BY id) "
                "FROM \"Odd one\".\"a\"\"b\""),
        "1|it's|żółw|2|NaN|0.1|-32768|-9223372036854775808|\\x00ff|t|2 "
        "2|it's||4|-1e-300|32767|9223372036854775807|\\x|f|1");
    refused(session, "UPDATE \"Odd one\".\"a\"\"b\" SET d = 7", "23514");
    refused(session, "UPDATE \"Odd one\".\"a\"\"b\" SET v = 'x'", "23505");
    refused(session, "UPDATE \"Odd one\".\"a\"\"b\" SET up = 9", "23503");
    refused(session, "UPDATE \"Odd one\".\"a\"\"b\" SET v = 'too long' WHERE id = 1", "22001");
    run(session, "BEGIN");
    assert_int_equal(integer_of(session, "INSERT INTO \"Odd one\".\"a\"\"b\" DEFAULT VALUES RETURNING g"), 8);
    assert_int_equal(integer_of(session, "RUN SCHEDULE tic; SELECT n FROM total"), 2 * (3298 + 1100));
    assert_int_equal(integer_of(session, "DELETE FROM entities WHERE entity > 1; SELECT count(*) FROM hp"),
                     1);
    run(session, "ROLLBACK");
    ColonnadeSession *ann = colonnade_session_open_as(session->database, "ann");
    assert_string_equal(text_of(ann, "SHOW statement_timeout"), "9s");
    assert_int_equal(integer_of(ann, "INSERT INTO anns VALUES (1); DELETE FROM anns; SELECT n FROM total"),
                     3298);
    refused(ann, "SELECT FROM hp", "42501");
    refused(ann, "CALL heal()", "42501");
    refused(ann, "SAVE TO 'stolen'", "42501");
    refused(ann, "LOAD FROM 'save'", "42501");
    colonnade_session_close(ann);
}

static Fixture *reopen(void **state) {
    fixture_tear_down(state);
    fixture_set_up(state);
    return *state;
}

static void a_save_keeps_everything(void **state) {
    Fixture *f = *state;
    run(f->session, sample);
    run(f->session, "SAVE TO 'save'; DROP VIEW total; DELETE FROM entities; CREATE TABLE stray (e INTEGER "
                    "REFERENCES entities);"
                    "LOAD FROM 'save'; SAVE TO 'save'");
    check_sample(f->session);
    refused(f->session, "SELECT FROM stray", "42P01");
    assert_true(colonnade_restore(reopen(state)->session, "save"));
    check_sample(((Fixture *)*state)->session);
}

static void the_first_format_still_opens(void **state) {
    Fixture *f = *state;
    assert_true(colonnade_restore(f->session, KEPT_SAVES "/version-1.save"));
    check_sample(f->session);
}

static void a_load_is_part_of_its_transaction_and_keeps_newer_roles(void **state) {
    ColonnadeSession *session = ((Fixture *)*state)->session;
    run(session, "CREATE USER old; CREATE TABLE t AS SELECT 1 AS n; SAVE TO 'save';"
                 "ALTER ROLE old NOLOGIN; CREATE USER new; UPDATE t SET n = 2");
    assert_int_equal(integer_of(session, "BEGIN; LOAD FROM 'save'; SELECT n FROM t"), 1);
    assert_int_equal(integer_of(session, "ROLLBACK; SELECT n FROM t"), 2);
    assert_string_equal(text_of(session, "LOAD FROM 'save'; SELECT string_agg(name, ' ' ORDER BY name) FROM "
                                         "catalog.roles WHERE can_log_in"),
                        "new owner");
}

static void a_key_keeps_its_rules_and_a_row_that_a_check_has_come_to_refuse(void **state) {
    ColonnadeSession *session = ((Fixture *)*state)->session;
    run(session, "CREATE FUNCTION most() RETURNS int RETURN 9; CREATE TABLE p (id int PRIMARY KEY);"
                 "CREATE TABLE c (p int REFERENCES p ON UPDATE RESTRICT CHECK (p < most()));"
                 "INSERT INTO p VALUES (1), (2); INSERT INTO c VALUES (2);"
                 "CREATE OR REPLACE FUNCTION most() RETURNS int RETURN 0; SAVE TO 'save'; LOAD FROM 'save'");
    assert_int_equal(integer_of(session, "TABLE c"), 2);
    refused(session, "UPDATE p SET id = 3 - id", "23503");
}

/* Migration */

static void install(ColonnadeSession *session, const char *sql) {
    run(session, "SET origin = 'built_in'");
    run(session, sql);
    run(session, "SET origin = 'user'");
    assert_true(colonnade_mark_installed(session, &(ColonnadeApplication){"toy"}));
}

static void count_warning(void *count, const ColonnadeError *notice) {
    *(int *)count += strcmp(notice->severity, "warning") == 0;
}

static void an_old_save_gets_new_code_and_keeps_its_edits(void **state) {
    ColonnadeSession *session = ((Fixture *)*state)->session;
    install(
        session,
        "CREATE TYPE kind AS ENUM ('imp', 'unused', 'demon');"
        "CREATE TABLE defs (id INTEGER PRIMARY KEY, speed INTEGER, power INTEGER);"
        "INSERT INTO defs VALUES (1, 10, 10), (2, 20, 20), (3, 30, 30);"
        "CREATE FUNCTION kept() RETURNS INTEGER RETURN 1; CREATE FUNCTION modded() RETURNS INTEGER RETURN 1;"
        "CREATE SYSTEM retired IN tic AS DELETE FROM defs; SET origin = 'state';"
        "CREATE TABLE beasts (kind kind, hp SMALLINT, gone INTEGER); CREATE TABLE scraps AS SELECT 1 AS n");
    run(session,
        "INSERT INTO beasts VALUES ('demon', 150, 0); UPDATE defs SET speed = 11 WHERE id = 1;"
        "DELETE FROM defs WHERE id = 2; INSERT INTO defs VALUES (4, 44, 44); ALTER SYSTEM retired DISABLE;"
        "CREATE OR REPLACE FUNCTION modded() RETURNS INTEGER RETURN 7; SAVE TO 'save'");

    session = reopen(state)->session;
    refused(session, "LOAD FROM 'save'", "22023");
    install(
        session,
        "CREATE TYPE kind AS ENUM ('demon', 'baron', 'imp');"
        "CREATE TABLE defs (id INTEGER PRIMARY KEY, power INTEGER, speed INTEGER, size INTEGER DEFAULT 5);"
        "INSERT INTO defs VALUES (1, 19, 10, 1), (2, 20, 20, 2), (3, 30, 39, 3), (4, 0, 0, 0), (5, 50, 50, "
        "5);"
        "CREATE FUNCTION kept() RETURNS INTEGER RETURN 2; CREATE FUNCTION modded() RETURNS INTEGER RETURN 2;"
        "CREATE SCHEMA saves; CREATE TABLE saves.renames (schema_name TEXT, table_name TEXT, column_name "
        "TEXT, new_name TEXT);"
        "INSERT INTO saves.renames VALUES ('public', 'beasts', NULL, 'monsters'), ('public', 'monsters', "
        "'hp', 'health');"
        "CREATE SYSTEM rescale IN save_loaded AS UPDATE monsters SET health = health * 2;"
        "SET origin = 'state'; CREATE TABLE weather AS SELECT 'dry' AS sky;"
        "CREATE TABLE monsters (mood TEXT NOT NULL DEFAULT 'calm', health BIGINT, kind kind)");
    int warnings = 0;
    colonnade_on_notice(session, count_warning, &warnings);
    run(session, "UPDATE weather SET sky = 'wet'; UPDATE defs SET size = 0; CREATE OR REPLACE FUNCTION "
                 "kept() RETURNS INTEGER RETURN 9;"
                 "LOAD FROM 'save'");
    assert_int_equal(warnings, 3); /* gone, scraps and retired */
    assert_string_equal(
        text_of(session,
                "SELECT concat_ws(' ', mood, health, kind, sky, kept(), modded()) FROM monsters, weather"),
        "calm 300 demon dry 2 7");
    assert_string_equal(
        text_of(session,
                "SELECT string_agg(concat_ws(',', id, speed, power, size), ' ' ORDER BY id) FROM defs"),
        "1,11,19,1 3,39,30,3 4,44,44,5 5,50,50,5");
}

/* `edits` go to the body of a data file, or to its log. */
static void open_with_taken_names(void **state, bool is_logged) {
    static const char edits[] = "CREATE OR REPLACE FUNCTION kept() RETURNS INTEGER RETURN 7;"
                                "CREATE OR REPLACE SYSTEM retired IN tic AS DELETE FROM dice;"
                                "CREATE SYSTEM grow IN season AS UPDATE public.dice SET n = n + roll()";
    ColonnadeSession *session = reopen(state)->session;
    install(session, "CREATE FUNCTION kept() RETURNS INTEGER RETURN 1; CREATE TABLE t (n INTEGER);"
                     "CREATE SYSTEM retired IN tic AS DELETE FROM t");
    unlink("data");
    assert_true(colonnade_lock_data(session, "data") && (!is_logged || colonnade_keep_data(session)));
    assert_true(colonnade_load_mod(session, "mod",
                                   "CREATE FUNCTION roll() RETURNS INTEGER RETURN kept();"
                                   "CREATE TABLE dice AS SELECT 10 AS n"));
    run(session, edits);
    assert_true(is_logged || colonnade_keep_data(session));
    run(session, "UPDATE dice SET n = 20");
    assert_int_equal(system("cp data save"), 0);
    assert_true(colonnade_close_data(session));

    session = reopen(state)->session;
    install(session, "CREATE FUNCTION kept() RETURNS INTEGER RETURN 2; CREATE TABLE dice AS SELECT 0 AS n;"
                     "CREATE FUNCTION roll() RETURNS INTEGER RETURN 3;"
                     "CREATE SYSTEM grow IN season AS UPDATE dice SET n = n + roll()");
    int warnings = 0;
    colonnade_on_notice(session, count_warning, &warnings);
    run(session, "LOAD FROM 'save'; SAVE TO 'save'; LOAD FROM 'save'");
    assert_int_equal(warnings, 1); /* retired */
    colonnade_on_notice(session, NULL, NULL);
    run(session, "RUN SCHEDULE season; RUN SCHEDULE saved_season");
    assert_int_equal(integer_of(session, "TABLE dice"), 3);
    assert_int_equal(integer_of(session, "TABLE saved_public.dice"), 27);
    run(session, "DROP SYSTEM saved_grow");
    assert_true(colonnade_unload_mod(session, "mod"));
    refused(session, "TABLE saved_public.dice", "42P01");
    assert_int_equal(integer_of(session, "SELECT n + roll() FROM dice"), 6);
}

static void objects_step_aside_when_a_later_version_takes_their_names(void **state) {
    open_with_taken_names(state, false);
    open_with_taken_names(state, true);
}

static void rules_without_a_key_are_saved_whole_only_if_they_differ(void **state) {
    ColonnadeSession *session = ((Fixture *)*state)->session;
    install(session, "CREATE TABLE edited AS SELECT 1 AS n; CREATE TABLE restored AS SELECT 1 AS n");
    run(session,
        "UPDATE edited SET n = 2; UPDATE restored SET n = 2; UPDATE restored SET n = 1; SAVE TO 'save'");

    session = reopen(state)->session;
    install(session, "CREATE TABLE edited AS SELECT 5 AS n; CREATE TABLE restored AS SELECT 5 AS n");
    run(session, "LOAD FROM 'save'");
    assert_string_equal(text_of(session, "SELECT concat(e.n, r.n) FROM edited AS e, restored AS r"), "25");
}

/* Failures */

static size_t read_file(const char *path, char *bytes, size_t size) {
    FILE *file = fopen(path, "rb");
    size = fread(bytes, 1, size, file);
    fclose(file);
    return size;
}

static void refuse_bytes(ColonnadeSession *session, const char *bytes, size_t size, const char *sqlstate,
                         const char *words) {
    FILE *file = fopen("bad", "wb");
    fwrite(bytes, 1, size, file);
    fclose(file);
    assert_non_null(strstr(refused(session, "LOAD FROM 'bad'", sqlstate)->message, words));
}

static void a_bad_file_changes_nothing(void **state) {
    ColonnadeSession *session = ((Fixture *)*state)->session;
    char bytes[1024];
    run(session, "CREATE TABLE t AS SELECT 1 AS n; SAVE TO 'save'; UPDATE t SET n = 2");
    size_t size = read_file("save", bytes, sizeof bytes - 1);
    for (size_t i = 0; i < size; i++) {
        bool is_version = i >= 8 && i < 12;
        refuse_bytes(session, bytes, i, "XX001", i < 8 ? "not a Colonnade save" : "cut short");
        bytes[i] ^= 0x10;
        refuse_bytes(session, bytes, size, is_version ? "0A000" : "XX001",
                     is_version ? "newer"
                     : i < 8    ? "not a"
                                : "damaged");
        bytes[i] ^= 0x10;
    }
    refused(session, "LOAD FROM 'absent'", "58P01");
    refused(session, "LOAD FROM '.'", "42809");
    refused(session, "SAVE TO 'absent/save'", "58P01");
    refused(session, "SAVE TO '.'", "42809");
    assert_int_equal(integer_of(session, "SELECT n FROM t"), 2);
}

typedef struct Forgery {
    Attempt attempt;
    const Save *save, *record; /* of a log, or NULL */
} Forgery;

static void write_forgery(Attempt *attempt) {
    const Forgery *forgery = (Forgery *)attempt;
    Replacement file;
    assert_true(save_file_begin(&file, "bad", save_encode(forgery->save, attempt), attempt->error));
    if (forgery->record) {
        SaveBytes body = save_encode(forgery->record, attempt);
        RecordHeader headers[] = {record_header(7, 0, 0, (SaveBytes){0}), record_header(7, 1, 0, body)};
        fwrite(headers, sizeof headers, 1, file.stream);
        fwrite(body.bytes, body.size, 1, file.stream);
    }
    assert_true(replacement_commit(&file, attempt->error));
}

/* Writes the file "bad", with contents that no database would save. */
static void forge(Fixture *f, const Save *save, const Save *record) {
    Error error;
    Forgery forgery = {{.error = &error}, save, record};
    assert_true(attempt_run_scratch(&forgery.attempt, &f->database->memory, write_forgery));
}

/* The save's f() works until its v has given way, and its g() throughout. */
static void replacements_that_no_longer_fit_give_way(void **state) {
    Fixture *f = *state;
    install(f->session,
            "CREATE VIEW v AS SELECT 1 AS b; CREATE FUNCTION f() RETURNS INTEGER RETURN (TABLE v);"
            "CREATE FUNCTION g() RETURNS INTEGER RETURN 1");
    SavedStatement replacements[] = {
        {.owner = "owner", .sql = "CREATE FUNCTION f() RETURNS INTEGER RETURN (SELECT -a FROM v)"},
        {.owner = "owner", .sql = "CREATE FUNCTION g() RETURNS INTEGER RETURN f() * 10"},
        {.owner = "owner", .sql = "CREATE VIEW v AS SELECT 2 AS a"}};
    forge(f, &(Save){"toy", "", "0.0.1", {replacements, 3}, .built_ins = " v f/0 g/0 "}, NULL);
    int warnings = 0;
    colonnade_on_notice(f->session, count_warning, &warnings);
    assert_int_equal(integer_of(f->session, "LOAD FROM 'bad'; SELECT g()"), 10);
    assert_int_equal(warnings, 2);
}

static void a_logged_edit_of_a_derived_table_outlives_its_record(void **state) {
    Fixture *f = *state;
    run(f->session, "SET origin = 'derived'; CREATE TABLE d (n INTEGER PRIMARY KEY); RESET origin");
    assert_true(colonnade_mark_installed(f->session, &(ColonnadeApplication){0}));
    SavedColumn column = {"n", {TYPE_INTEGER}, {&(int32_t){42}}};
    SavedRows edit = {"public", "d", ROWS_ADDED, .count = 1, .columns = {&column, 1}};
    forge(f, &(Save){0}, &(Save){.rows = {&edit, 1}});
    assert_int_equal(integer_of(f->session, "LOAD FROM 'bad'; SELECT sum(n) FROM d"), 42);
}

static void a_load_that_fails_late_commits_nothing_under_autocommit(void **state) {
    Fixture *f = *state;
    run(f->session,
        "CREATE TABLE t AS SELECT 0 AS n; CREATE SYSTEM fail IN save_loaded AS UPDATE t SET n = 1 / n;"
        "SAVE TO 'late'; UPDATE t SET n = 5; SET autocommit = on");
    refused(f->session, "LOAD FROM 'late'", "22012");
    assert_int_equal(integer_of(f->session, "SELECT n FROM t"), 5);
}

static void a_save_cannot_reach_other_files(void **state) {
    static const char *const statements[] = {"COPY entities TO 'reached'", "SAVE TO 'reached'",
                                             "CREATE TABLE t AS SELECT 1", "DO $$ BEGIN END $$", ""};
    Fixture *f = *state;
    for (size_t i = 0; i < sizeof statements / sizeof *statements; i++) {
        forge(f, &(Save){.definitions = {&(SavedStatement){.sql = statements[i]}, 1}}, NULL);
        refused(f->session, "LOAD FROM 'bad'", "XX001");
    }
    refused(f->session, "CREATE PROCEDURE p() LANGUAGE sql AS $$ SAVE TO 'reached' $$; CALL p()", "42501");
    assert_int_not_equal(access("reached", F_OK), 0);
}

static void fail_each_allocation(Fixture *f, const char *sql, const char *probe) {
    char *before = strdup(text_of(f->session, probe));
    int nth = 1;
    for (;; nth++) {
        atomic_store(&f->database->memory.fail_after, nth);
        bool ok = colonnade_execute(f->session, sql);
        atomic_store(&f->database->memory.fail_after, 0);
        if (ok) break;
        assert_string_equal(colonnade_error(f->session)->state, "53200");
        assert_string_equal(text_of(f->session, probe), before);
    }
    assert_true(nth > 5);
    free(before);
}

static void failed_allocations_change_nothing_and_leak_nothing(void **state) {
    static const char probe[] =
        "SELECT concat(sum(n), (SELECT string_agg(name, '' ORDER BY name) FROM catalog.tables)) FROM hp";
    Fixture *f = *state;
    Memory outer = {.used = colonnade_memory_used(f->database)};
    f->database->memory.parent = &outer;
    run(f->session, sample);
    fail_each_allocation(f, "SAVE TO 'save'", probe);
    run(f->session, "DELETE FROM entities WHERE entity > 5; DROP TABLE anns");
    fail_each_allocation(f, "LOAD FROM 'save'", probe);
    check_sample(f->session);
    reopen(state);
    assert_int_equal(outer.used, 0);
}

/* The child is killed at a later point of its saving each time. */
static void a_kill_during_a_save_spares_the_last(void **state) {
    ColonnadeSession *session = ((Fixture *)*state)->session;
    run(session, "CREATE TABLE t AS SELECT 0 AS round, repeat('x', 20000) FROM generate_series(1, 50); SAVE "
                 "TO 'save'");
    for (int delay = 0; delay < 20000; delay += 700) {
        pid_t child = fork();
        assert_true(child >= 0);
        while (!child)
            if (!colonnade_execute(session, "UPDATE t SET round = round + 1; SAVE TO 'save'")) _exit(1);
        int status;
        usleep((useconds_t)delay);
        kill(child, SIGKILL);
        waitpid(child, &status, 0);
        assert_true(WIFSIGNALED(status));
        assert_int_equal(integer_of(session, "LOAD FROM 'save'; SELECT count(*) FROM t GROUP BY round"), 50);
    }
}

int main(void) {
    char folder[] = "/tmp/colonnade-saves-XXXXXX", command[64];
    if (!mkdtemp(folder) || chdir(folder) != 0) return 1;
    const struct CMUnitTest tests[] = {
        TEST(a_save_keeps_everything),
        TEST(the_first_format_still_opens),
        TEST(a_key_keeps_its_rules_and_a_row_that_a_check_has_come_to_refuse),
        TEST(a_load_is_part_of_its_transaction_and_keeps_newer_roles),
        TEST(an_old_save_gets_new_code_and_keeps_its_edits),
        TEST(objects_step_aside_when_a_later_version_takes_their_names),
        TEST(replacements_that_no_longer_fit_give_way),
        TEST(rules_without_a_key_are_saved_whole_only_if_they_differ),
        TEST(a_bad_file_changes_nothing),
        TEST(a_logged_edit_of_a_derived_table_outlives_its_record),
        TEST(a_load_that_fails_late_commits_nothing_under_autocommit),
        TEST(a_save_cannot_reach_other_files),
        TEST(failed_allocations_change_nothing_and_leak_nothing),
        TEST(a_kill_during_a_save_spares_the_last),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    snprintf(command, sizeof command, "rm -r %s", folder);
    return system(command) != 0 || failures;
}
