/* A data file under kills, torn records and a full disk. */
#include "tests/engine/fixture.h"

#include <fcntl.h>
#include <ftw.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WRITERS = 3, KEPT_ROWS = 50 };

static char folder[] = "/tmp/colonnade-durability-XXXXXX", path[64];

typedef struct Served {
    Colonnade *database;
    ColonnadeSession *session;
} Served;

static Served open_copy(void) {
    Served served = {colonnade_open(&(ColonnadeOptions){.thread_count = 1})};
    served.session = colonnade_session_open(served.database);
    if (access(path, F_OK) != 0 || colonnade_restore(served.session, path)) return served;
    fprintf(stderr, "%s\n", colonnade_error(served.session)->formatted);
    abort();
}

static Served serve(void) {
    Served served = open_copy();
    if (colonnade_lock_data(served.session, path) && colonnade_keep_data(served.session)) return served;
    fprintf(stderr, "%s\n", colonnade_error(served.session)->formatted);
    abort();
}

static void stop(Served served) {
    assert_true(colonnade_close_data(served.session));
    colonnade_session_close(served.session);
    colonnade_close(served.database);
}

static int64_t number(ColonnadeSession *session, const char *sql) {
    const ColonnadeResult *result = run(session, sql);
    return colonnade_row_count(result) ? colonnade_integer(result, 0, 0) : 0;
}

static int64_t number_in_file(const char *sql) {
    Served copy = open_copy();
    int64_t value = number(copy.session, sql);
    stop(copy);
    return value;
}

static int start_afresh(void **state) {
    (void)state;
    unlink(path);
    Served served = serve();
    number(served.session, "CREATE TABLE counts (writer int PRIMARY KEY, n int NOT NULL);"
                           "INSERT INTO counts SELECT w, 0 FROM generate_series(0, 2) AS s (w);"
                           "CREATE TABLE t (writer int, n int, words text, PRIMARY KEY (writer, n))");
    stop(served);
    return 0;
}

/* Kills */

typedef struct Writer {
    Colonnade *database;
    int id;
    volatile int64_t *acknowledged;
} Writer;

/* Each commit adds a row, drops an old one, and counts itself. */
static void *write_for_ever(void *argument) {
    const Writer *writer = argument;
    ColonnadeSession *session = colonnade_session_open(writer->database);
    char sql[512];
    snprintf(sql, sizeof sql, "SELECT n FROM counts WHERE writer = %d", writer->id);
    for (int n = (int)number(session, sql) + 1;; n++) {
        snprintf(sql, sizeof sql,
                 "BEGIN; INSERT INTO t VALUES (%1$d, %2$d, repeat('x', %2$d %% 7 * 40));"
                 "DELETE FROM t WHERE writer = %1$d AND n = %2$d - %3$d;"
                 "UPDATE counts SET n = n + 1 WHERE writer = %1$d; COMMIT",
                 writer->id, n, KEPT_ROWS);
        if (!colonnade_execute(session, sql)) abort();
        *writer->acknowledged = n;
    }
    return NULL;
}

static void run_until_killed(volatile int64_t *acknowledged) {
    Served served = serve();
    Writer writers[WRITERS];
    pthread_t thread;
    for (int i = 0; i < WRITERS; i++) {
        writers[i] = (Writer){served.database, i, &acknowledged[i]};
        pthread_create(&thread, NULL, write_for_ever, &writers[i]);
    }
    pthread_join(thread, NULL);
}

static void check_whole(const volatile int64_t *acknowledged) {
    Served copy = open_copy();
    for (int i = 0; i < WRITERS; i++) {
        char sql[64];
        snprintf(sql, sizeof sql, "SELECT n FROM counts WHERE writer = %d", i);
        assert_true(number(copy.session, sql) >= acknowledged[i]);
    }
    assert_int_equal(0, number(copy.session,
                               "SELECT count(*) FROM t FULL JOIN (SELECT writer, k AS n FROM counts, "
                               "generate_series(greatest(1, n - 49), n) AS s (k)) AS wanted"
                               " ON t.writer = wanted.writer AND t.n = wanted.n WHERE t.words IS DISTINCT "
                               "FROM repeat('x', wanted.n % 7 * 40) OR wanted.n IS NULL"));
    stop(copy);
}

/* Every fourth kill falls in the start, with its checkpoint, and the others among the commits. */
static void a_kill_at_any_moment_loses_no_acknowledged_commit(void **state) {
    (void)state;
    volatile int64_t *acknowledged =
        mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    unsigned seed = 1;
    for (int round = 0; round < 1000; round++) {
        int64_t before = acknowledged[0];
        int status;
        pid_t child = fork();
        if (!child) run_until_killed(acknowledged);
        while (round % 4 && acknowledged[0] == before && !waitpid(child, &status, WNOHANG)) usleep(100);
        usleep((unsigned)rand_r(&seed) % 3000);
        kill(child, SIGKILL);
        assert_int_equal(waitpid(child, &status, 0), child);
        assert_int_equal(WTERMSIG(status), SIGKILL);
        check_whole(acknowledged);
    }
    assert_true(acknowledged[0] >= 750);
}

static off_t file_size(void) {
    struct stat status;
    return stat(path, &status) == 0 ? status.st_size : 0;
}

/* Each commit is looked for in the file, before, during and after checkpoints. */
static void checkpoints_keep_the_file_short_while_commits_go_on(void **state) {
    (void)state;
    Served served = serve();
    number(served.session, "INSERT INTO t VALUES (0, 0, '')");
    int shrinkings = 0;
    for (off_t last = 0, n = 1; shrinkings < 2; n++) {
        number(served.session, "UPDATE t SET n = n + 1, words = repeat(md5(n::text), 1000)");
        assert_int_equal(number_in_file("SELECT n FROM t"), n);
        shrinkings += file_size() < last;
        last = file_size();
        assert_true(n < 100000);
    }
    stop(served);
    assert_true(file_size() < 40000);
}

/* Torn and damaged records */

static size_t read_file(char *bytes, size_t size) {
    int file = open(path, O_RDONLY);
    size = (size_t)read(file, bytes, size);
    close(file);
    while (size && !bytes[size - 1]) size--;
    return size;
}

static void write_file(const char *bytes, size_t size) {
    int file = open(path, O_WRONLY | O_TRUNC);
    assert_int_equal(write(file, bytes, size), size);
    close(file);
}

static void a_torn_record_ends_the_log_and_a_damaged_one_is_refused(void **state) {
    (void)state;
    static char bytes[1 << 16];
    Served served = serve();
    number(served.session, "INSERT INTO t VALUES (0, 1, 'first')");
    size_t first_end = read_file(bytes, sizeof bytes);
    number(served.session, "INSERT INTO t VALUES (0, 2, 'second')");
    size_t end = read_file(bytes, sizeof bytes);
    stop(served);
    for (size_t cut = first_end + 1; cut < end; cut++) {
        write_file(bytes, cut);
        assert_int_equal(number_in_file("SELECT sum(n) FROM t"), 1);
        bytes[cut] ^= 4;
        write_file(bytes, sizeof bytes);
        assert_true(number_in_file("SELECT sum(n) FROM t") == 1);
        bytes[cut] ^= 4;
    }
    write_file(bytes, sizeof bytes);
    assert_int_equal(number_in_file("SELECT sum(n) FROM t"), 3);

    bytes[first_end - 1] ^= 4;
    write_file(bytes, sizeof bytes);
    Colonnade *database = colonnade_open(NULL);
    ColonnadeSession *session = colonnade_session_open(database);
    assert_false(colonnade_restore(session, path));
    assert_string_equal(colonnade_error(session)->state, "XX001");
    stop((Served){database, session});
}

/* A full disk */

static void limit_files(rlim_t bytes) {
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){bytes ? bytes : limit.rlim_max, limit.rlim_max});
}

static void a_commit_that_cannot_be_stored_is_undone(void **state) {
    (void)state;
    static const char insert[] = "INSERT INTO t SELECT 0, count(*), repeat('x', 1000) FROM t";
    signal(SIGXFSZ, SIG_IGN);
    limit_files(50000);
    Served served = serve();
    int acknowledged = 0;
    while (colonnade_execute(served.session, insert)) acknowledged++;
    limit_files(0);
    assert_string_equal(colonnade_error(served.session)->state, "53100");
    assert_in_range(acknowledged, 30, 50);
    assert_int_equal(number(served.session, "SELECT count(*) FROM t"), acknowledged);
    assert_int_equal(number_in_file("SELECT count(*) FROM t"), acknowledged);
    number(served.session, insert);
    assert_int_equal(number_in_file("SELECT count(*) FROM t"), acknowledged + 1);
    stop(served);

    limit_files(1000);
    served = serve();
    bool is_refused = !colonnade_execute(served.session, insert);
    limit_files(0);
    assert_true(is_refused);
    while (!colonnade_execute(served.session, insert)) usleep(10000);
    assert_int_equal(number_in_file("SELECT count(*) FROM t"), acknowledged + 2);
    stop(served);
}

/* Costs and laziness */

static void a_record_holds_only_what_changed(void **state) {
    (void)state;
    Served served = serve();
    number(served.session, "INSERT INTO t SELECT 0, n, md5(n::text) FROM generate_series(1, 10000) AS s (n)");
    static char bytes[4 << 20];
    size_t before = read_file(bytes, sizeof bytes);
    number(served.session, "INSERT INTO t VALUES (1, 1, 'new'); UPDATE t SET words = 'edited' WHERE n = 77;"
                           "DELETE FROM t WHERE n = 5000; CREATE VIEW v AS TABLE t");
    assert_in_range(read_file(bytes, sizeof bytes) - before, 100, 700);
    stop(served);
}

static void a_lazy_commit_follows_by_itself_or_with_the_next(void **state) {
    (void)state;
    Served served = serve();
    number(served.session,
           "SET synchronous_commit = off; INSERT INTO t VALUES (0, 1); RESET ALL; UPDATE counts SET n = 1");
    assert_int_equal(number_in_file("SELECT count(*) FROM t"), 1);
    number(served.session, "SET synchronous_commit = off; INSERT INTO t VALUES (0, 2)");
    while (number_in_file("SELECT count(*) FROM t") < 2) usleep(20000);
    stop(served);
}

static void the_lock_holds_through_links_and_against_saves(void **state) {
    (void)state;
    char link[80];
    snprintf(link, sizeof link, "%s/link", folder);
    assert_int_equal(symlink("data", link), 0);
    Served served = serve(), other = open_copy();
    assert_false(colonnade_lock_data(other.session, link));
    assert_string_equal(colonnade_error(other.session)->state, "55006");
    assert_false(colonnade_save(other.session, link));
    assert_false(colonnade_save(served.session, path));
    stop(served);
    assert_true(colonnade_lock_data(other.session, link));
    stop(other);
}

static int remove_entry(const char *name, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(name);
}

int main(void) {
    if (!mkdtemp(folder)) return 1;
    snprintf(path, sizeof path, "%s/data", folder);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_kill_at_any_moment_loses_no_acknowledged_commit, start_afresh),
        cmocka_unit_test_setup(checkpoints_keep_the_file_short_while_commits_go_on, start_afresh),
        cmocka_unit_test_setup(a_torn_record_ends_the_log_and_a_damaged_one_is_refused, start_afresh),
        cmocka_unit_test_setup(a_commit_that_cannot_be_stored_is_undone, start_afresh),
        cmocka_unit_test_setup(a_record_holds_only_what_changed, start_afresh),
        cmocka_unit_test_setup(a_lazy_commit_follows_by_itself_or_with_the_next, start_afresh),
        cmocka_unit_test_setup(the_lock_holds_through_links_and_against_saves, start_afresh),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    return failures;
}
