/* Sessions on several threads. */
#include "tests/engine/fixture.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

enum { ROUNDS = 300 };

typedef struct Worker {
    Colonnade *database;
    ColonnadeSession *session;
    const char *sql;
    atomic_bool is_done;
    int faults;
    pthread_t thread;
} Worker;

/* Each round opens a session, so that the database keeps starting and ceasing to publish snapshots. A query
 * must give 0. */
static void *repeat(void *user) {
    Worker *worker = user;
    for (int i = 0; i < ROUNDS; i++) {
        ColonnadeSession *session = colonnade_session_open(worker->database);
        const ColonnadeResult *result = colonnade_execute(session, worker->sql);
        worker->faults += !result || (colonnade_has_rows(result) && colonnade_integer(result, 0, 0) != 0);
        colonnade_session_close(session);
    }
    return NULL;
}

static void readers_see_whole_transactions_and_no_write_is_lost(void **state) {
    Fixture *fixture = *state;
    run(fixture->session, "CREATE TABLE up AS SELECT 0 AS n, '' AS word FROM generate_series(1, 3000);"
                          "CREATE TABLE down AS SELECT 0 AS n; CREATE VIEW sign AS SELECT 1 AS s;"
                          "CREATE PROCEDURE step() LANGUAGE sql AS "
                          "$$ UPDATE up SET n = n + 1, word = 'w' || n; UPDATE down SET n = n - 1 $$");
    colonnade_session_close(fixture->session);
    Worker workers[] = {
        {.sql = "CALL step()"},
        {.sql = "BEGIN; CALL step(); CREATE OR REPLACE VIEW sign AS SELECT 1 AS s; COMMIT"},
        {.sql = "BEGIN; UPDATE up SET n = 5; CREATE OR REPLACE VIEW sign AS SELECT 7 AS s; ROLLBACK"},
        {.sql = "SELECT count(*) FROM up, down, sign WHERE up.n + s * down.n <> 0 OR word LIKE 'x%'"},
        {.sql = "SELECT count(*) FROM catalog.memory WHERE bytes < 0"},
    };
    enum { COUNT = sizeof workers / sizeof *workers };
    for (int i = 0; i < COUNT; i++) {
        workers[i].database = fixture->database;
        assert_int_equal(pthread_create(&workers[i].thread, NULL, repeat, &workers[i]), 0);
    }
    for (int i = 0; i < COUNT; i++) pthread_join(workers[i].thread, NULL);
    fixture->session = colonnade_session_open(fixture->database);
    for (int i = 0; i < COUNT; i++) assert_int_equal(workers[i].faults, 0);
    assert_int_equal(integer_of(fixture->session, "SELECT -n FROM down"), 2 * ROUNDS);
}

static void *run_once(void *user) {
    Worker *worker = user;
    worker->faults = !colonnade_execute(worker->session, worker->sql);
    atomic_store(&worker->is_done, true);
    return NULL;
}

static void endless_statements_can_be_cancelled(void **state) {
    static const char *const endless[] = {
        "SELECT sum(a # b) FROM generate_series(1, 2000000000) AS a, generate_series(1, 2000000000) AS b",
        "WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n FROM r) SELECT count(*) FROM r",
        "DO $$ BEGIN INSERT INTO t VALUES (1); LOOP NULL; END LOOP; END $$",
    };
    Fixture *fixture = *state;
    run(fixture->session, "CREATE TABLE t (a INTEGER)");
    for (size_t i = 0; i < sizeof endless / sizeof *endless; i++) {
        Worker worker = {.session = fixture->session, .sql = endless[i]};
        assert_int_equal(pthread_create(&worker.thread, NULL, run_once, &worker), 0);
        while (usleep(5000), !atomic_load(&worker.is_done)) colonnade_cancel(fixture->session);
        pthread_join(worker.thread, NULL);
        assert_string_equal(colonnade_error(fixture->session)->state, "57014");
    }
    assert_int_equal(integer_of(fixture->session, "SELECT count(*) FROM t"), 0);
}

static void a_busy_writer_can_be_evicted(void **state) {
    Fixture *fixture = *state;
    run(fixture->session, "CREATE TABLE t (a INTEGER); SET evict_after = '5ms'");
    Worker worker = {.session = colonnade_session_open(fixture->database),
                     .sql = "DO $$ BEGIN INSERT INTO t VALUES (1); LOOP NULL; END LOOP; END $$"};
    assert_int_equal(pthread_create(&worker.thread, NULL, run_once, &worker), 0);
    while (usleep(1000), !atomic_load(&worker.is_done)) run(fixture->session, "INSERT INTO t VALUES (0)");
    pthread_join(worker.thread, NULL);
    assert_non_null(strstr(colonnade_error(worker.session)->message, "held up another writer"));
    colonnade_session_close(worker.session);
    assert_int_equal(integer_of(fixture->session, "SELECT sum(a) FROM t"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(readers_see_whole_transactions_and_no_write_is_lost),
        TEST(endless_statements_can_be_cancelled),
        TEST(a_busy_writer_can_be_evicted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
