/* Fused loops against the interpreter, while the tables change under them; and what is promised of their
 * code.
 */
#include "engine/colonnade.h"
#include "query/kernels/kernels.h"
#include "tests/unit.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { TEXT_SIZE = 1 << 16, QUERIES = 36, RUNS = 3 };

typedef struct Engine {
    Colonnade *database;
    ColonnadeSession *session;
} Engine;

static const ColonnadeResult *run(Engine engine, const char *sql) {
    const ColonnadeResult *result = colonnade_execute(engine.session, sql);
    if (!result) fail_msg("%s", colonnade_error(engine.session)->formatted);
    return result;
}

static const char tables[] =
    "CREATE TABLE t (k INTEGER PRIMARY KEY, a INTEGER NOT NULL, b INTEGER, w BIGINT NOT NULL, f INTEGER NOT "
    "NULL);"
    "CREATE TABLE u (k INTEGER PRIMARY KEY, a INTEGER NOT NULL, b INTEGER, w BIGINT NOT NULL, f INTEGER NOT "
    "NULL);"
    "CREATE INDEX ON u (f);"
    "CREATE TABLE blob (bytes BYTEA NOT NULL);"
    "INSERT INTO blob VALUES (repeat('abcdefg', 40)::BYTEA);"
    "INSERT INTO t SELECT i, i * 7 % 1001 - 500, i % 13, i * 100000007::BIGINT, i / 3 "
    "FROM generate_series(0, 2100) AS s (i);"
    "INSERT INTO u SELECT k, k % 90 + 1, b, -w, k * 31 % 400 FROM t WHERE k <= 700";

static Engine engine_open(const char *compiling, const char *simd) {
    setenv("COLONNADE_COMPILE", compiling, 1);
    setenv("COLONNADE_SIMD", simd, 1);
    Engine engine = {colonnade_open(&(ColonnadeOptions){.thread_count = 1})};
    engine.session = colonnade_session_open(engine.database);
    run(engine, tables);
    return engine;
}

static void engine_close(Engine engine) {
    colonnade_session_close(engine.session);
    colonnade_close(engine.database);
}

typedef struct Writer {
    uint64_t seed;
    size_t length;
    char text[TEXT_SIZE];
} Writer;

static size_t draw(Writer *writer, size_t limit) {
    return (writer->seed = hash_fold(writer->seed, 0x5851F42D4C957F2DU)) % limit;
}

/* Copies the form, with an expression in place of each question mark. */
static void write_form(Writer *writer, const char *form, int depth) {
    static const char *const leaves[] = {"t.k", "t.a", "t.b", "u.k", "u.a", "u.b", "u.f", "3", "$1::INTEGER"};
    static const char *const forms[] = {
        "(? + ?)",
        "(? - ?)",
        "(? # ?)",
        "((? & 1023) * (? % 1000))",
        "(? / u.a)",
        "(? / 7)",
        "(? >> (? & 7))",
        "least(?, abs(?))",
        "coalesce(?, ?)",
        "((t.w * (? & 255) + u.w) >> 24)::INTEGER",
        "(t.w > u.w + ?)::INTEGER",
        "CASE WHEN ? < ? AND t.b <> 2 OR u.b = 5 THEN ? ELSE t.f END",
        "CASE WHEN t.a % 5 <> 0 THEN ? / (t.a % 5) ELSE 0 END",
        "get_byte((SELECT bytes FROM blob), ? & 255)",
        "(SELECT a FROM u AS other WHERE other.k = t.f + (? & 1))",
    };
    for (; *form; form++) {
        if (*form != '?')
            writer->text[writer->length++] = *form;
        else if (depth > 0)
            write_form(writer, forms[draw(writer, COUNT_OF(forms) - (depth > 1))], depth - 1);
        else
            write_form(writer, leaves[draw(writer, COUNT_OF(leaves))], 0);
    }
    writer->text[writer->length] = '\0';
}

/* The last of the lists has more values in use at once than there are registers. */
static const char *write_query(Writer *writer, size_t number) {
    static const char *const sources[] = {
        " FROM t, t AS u WHERE u.k = t.k AND u.a > 0",
        " FROM t JOIN u ON u.k = t.f WHERE ? > 0",
        " FROM t JOIN u ON u.f = t.k",
        " FROM t LEFT JOIN u ON u.k = t.a",
        " FROM t JOIN u ON u.k = $1::INTEGER WHERE t.k = 5",
        " FROM u, generate_series(u.k, u.k + u.a % 20) AS s (n) JOIN t ON t.k = n WHERE ? <> 1",
        " FROM u, generate_series(u.w, u.w + u.a * 3, 3) AS s (n) JOIN t ON t.k = n % 2000 WHERE u.k < 60",
        " FROM u, LATERAL (SELECT n AS k, n * u.a AS a, u.f AS b, n * u.w AS w, n >> 2 AS f "
        "FROM generate_series(u.b, u.a) AS s (n)) AS t WHERE u.k < 60 AND ? <> 1",
        " FROM t JOIN (SELECT f AS k, max(a) AS a, min(b) AS b, min(w) AS w, f FROM u GROUP BY f) AS u USING "
        "(k)",
    };
    writer->length = 0;
    write_form(writer, "SELECT $1::INTEGER, t.w - u.w, ?", 3);
    for (size_t i = 0; i < number % 4 * (number % 4) * 2; i++) write_form(writer, ", ?", 2);
    write_form(writer, sources[number % COUNT_OF(sources)], 2);
    return writer->text;
}

/* Of the rows in their order, or of the error. */
static uint64_t digest(Engine engine, const ColonnadeResult *rows) {
    uint64_t hash = 0;
    for (const char *at = rows ? "" : colonnade_error(engine.session)->message; *at; at++)
        hash = hash_fold(hash, (uint64_t)*at);
    for (int column = 0; rows && column < colonnade_column_count(rows); column++)
        for (int row = 0, count = colonnade_row_count(rows); row < count; row++)
            hash = hash_fold(hash, colonnade_is_null(rows, row, column)
                                       ? UINT64_MAX / 3
                                       : (uint64_t)colonnade_integer(rows, row, column));
    return hash;
}

/* Each spoils something that code may have been made for. */
static const char *const changes[] = {
    "SELECT 1",
    "UPDATE t SET b = NULL WHERE k % 11 = 0; UPDATE u SET b = NULL WHERE k % 7 = 0",
    "DELETE FROM u WHERE k % 5 = 2; UPDATE t SET f = k * 613 % 900",
    "UPDATE t SET a = 2147483647 WHERE k IN (5, 600)",
    "UPDATE t SET a = 1 WHERE k IN (5, 600); INSERT INTO u VALUES (2000000000, 1, 1, 1, 1)",
    "UPDATE u SET a = 0 WHERE k = 3; UPDATE blob SET bytes = 'short'",
    "DELETE FROM u WHERE k > 1",
};

static void both_back_ends_give_the_same_rows_and_errors(void **state) {
    (void)state;
    Engine engines[] = {engine_open("off", "on"), engine_open("at-once", "on"),
                        engine_open("at-once", "avx2"), engine_open("unrested", "on")};
    ColonnadeStatement *statements[QUERIES][COUNT_OF(engines)];
    Writer *writer = calloc(1, sizeof *writer);
    for (size_t query = 0; query < QUERIES; query++) {
        const char *sql = write_query(writer, query);
        for (size_t i = 0; i < COUNT_OF(engines); i++)
            if (!(statements[query][i] = colonnade_prepare(engines[i].session, sql)))
                fail_msg("%s", colonnade_error(engines[i].session)->formatted);
    }
    int failures = 0;
    for (size_t round = 0; round < RUNS * COUNT_OF(changes); round++) {
        for (size_t i = 0; round % RUNS == 0 && i < COUNT_OF(engines); i++)
            run(engines[i], changes[round / RUNS]);
        for (size_t query = 0; query < QUERIES; query++) {
            uint64_t digests[COUNT_OF(engines)];
            for (size_t i = 0; i < COUNT_OF(engines); i++) {
                colonnade_bind_integer(statements[query][i], 1, (int64_t)round % RUNS + 1);
                const ColonnadeResult *rows = colonnade_run(statements[query][i]);
                failures += !rows && !i;
                if ((digests[i] = digest(engines[i], rows)) != digests[0])
                    fail_msg("engine %zu differs on query %zu in round %zu", i, query, round);
            }
        }
    }
    assert_in_range(failures, QUERIES / 4, RUNS * COUNT_OF(changes) * QUERIES / 2);
    for (size_t i = 0; i < COUNT_OF(engines); i++) engine_close(engines[i]);
    free(writer);
}

static char *explained(Engine engine, const char *options, const char *query) {
    char *text = NULL, sql[500];
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    snprintf(sql, sizeof sql, "EXPLAIN %s %s", options, query);
    const ColonnadeResult *lines = run(engine, sql);
    for (int row = 0; row < colonnade_row_count(lines); row++)
        fprintf(stream, "%s\n", colonnade_text(lines, row, 0));
    fclose(stream);
    return text;
}

/* Some runs read past the end of their array, or further than the registers hold. */
static void rows_of_an_array_that_are_held_for_a_run_give_the_same(void **state) {
    (void)state;
    static const char *const values[] = {
        "get_byte(bytes, u.k + (n * 5 & u.f))",
        "get_byte(bytes, u.k * 2 + least(greatest(n - 9, 0), u.f - 1))",
        "get_byte(bytes, u.k * 3 + (n & 255))",
        "get_byte(bytes, u.k + ((n * 9 & 960) + (n >> 1 & 63)))",
        "(SELECT v FROM ranked WHERE id = u.k * 4 + n) + get_byte(bytes, u.k + (n & 3))",
        "(SELECT v FROM ranked WHERE id = n) + get_byte(bytes, u.k + (n & 3))",
        "(SELECT v FROM ranked WHERE id = u.k * 2 + (n * 7 & 255))",
        "(SELECT v FROM ranked WHERE id = u.k + get_byte(bytes, u.a + (n & u.k & 127)))",
        "(SELECT v + byte FROM get_byte(bytes, u.k + (n & u.f)) AS byte, ranked WHERE id = u.k * 3 + byte)",
    };
    Engine engines[] = {engine_open("off", "on"), engine_open("at-once", "on")};
    for (size_t i = 0; i < COUNT_OF(engines); i++)
        run(engines[i],
            "UPDATE blob SET bytes = (SELECT string_agg(md5(k::TEXT), '') FROM u WHERE k < 60)::BYTEA;"
            "SET origin = 'derived'; CREATE TABLE ranked (id INTEGER PRIMARY KEY, v INTEGER NOT NULL);"
            "INSERT INTO ranked SELECT k, a FROM t WHERE k < 1700");
    for (size_t query = 0; query < 3 * COUNT_OF(values); query++) {
        char sql[400];
        snprintf(sql, sizeof sql,
                 "SELECT %s FROM (SELECT (SELECT bytes FROM blob)) AS b (bytes), u, "
                 "generate_series(0, u.a * 4 + 30) AS s (n) WHERE %s",
                 values[query / 3],
                 (const char *[]){"u.f BETWEEN 1 AND 255 AND u.k < 400", "u.f > 0", "true"}[query % 3]);
        uint64_t expected = digest(engines[0], colonnade_execute(engines[0].session, sql));
        if (digest(engines[1], colonnade_execute(engines[1].session, sql)) != expected) fail_msg("%s", sql);
        char *code = explained(engines[1], "(CODE)", sql);
        bool is_held = strstr(code, "vmovups zmm31, [") || strstr(code, "mov [rsp+72], rax");
        if (!is_held && !(kernels_at(2) && strstr(sql, "960"))) fail_msg("nothing is held in %s", sql);
        free(code);
    }
    for (size_t i = 0; i < COUNT_OF(engines); i++) engine_close(engines[i]);
}

static const char sum[] = "SELECT sum(a * 1234567 # 7654321) FROM t WHERE f % 77 <> 66";
static const char other_sum[] = "SELECT sum(a * 7777777 # 1010101) FROM t WHERE f % 91 <> 55";

static bool says(Engine engine, const char *options, const char *words) {
    char *text = explained(engine, options, sum);
    bool is_found = strstr(text, words) != NULL;
    free(text);
    return is_found;
}

static void explain_says_what_is_fused(void **state) {
    (void)state;
    Engine on = engine_open("at-once", "on"), off = engine_open("off", "on");
    assert_true(says(on, "", "fused when hot, with the filter: ramp gather mod32 ne32"));
    assert_true(says(on, "ANALYZE", "fused, with the filter: ramp gather mod32 ne32"));
    /* A window that is never needed has no columns to look at. */
    run(on, "EXPLAIN ANALYZE SELECT max(s) FROM (SELECT sum(b) OVER (ORDER BY a) + 1 AS s FROM t) AS w WHERE "
            "(SELECT a < -999 FROM u WHERE k = 1)");
    assert_false(says(off, "ANALYZE", "fused"));
    engine_close(on);
    engine_close(off);
}

/* Leaves out the offsets of the lines and of operands in memory, which depend on where a plan lies. */
static void drop_distances(char *text) {
    char *to = text;
    for (const char *line = text; *line; line = strchr(line, '\n') + 1) {
        const char *at = line + strspn(line, " ");
        if (strspn(at, "0123456789abcdef") != 4 || strstr(at, "  j") == at + 4 || at[6] == 'c') continue;
        for (at += 4; *at != '\n'; at++) {
            if (*at == '[') at = strchr(at, ']');
            *to++ = *at;
        }
    }
    *to = '\0';
}

/* The second query differs only in its constants, so they cannot be in the code. */
static void code_is_shown_and_holds_no_constant(void **state) {
    (void)state;
    Engine engine = engine_open("at-once", "on");
    char *first = explained(engine, "(CODE)", sum), *second = explained(engine, "(CODE)", other_sum);
    assert_non_null(strstr(first, " vpxor "));
    drop_distances(first);
    drop_distances(second);
    assert_string_equal(first, second);
    run(engine, "CREATE ROLE ann; SET ROLE ann");
    assert_null(colonnade_execute(engine.session, "EXPLAIN (CODE) SELECT 1"));
    assert_string_equal(colonnade_error(engine.session)->state, "42501");
    free(first);
    free(second);
    engine_close(engine);
}

static void no_page_is_writable_and_executable(void **state) {
    (void)state;
    Engine engine = engine_open("at-once", "on");
    colonnade_run(colonnade_prepare(engine.session, sum));
    FILE *maps = fopen("/proc/self/maps", "r");
    int without_file = 0;
    for (char line[1000], rights[5]; fgets(line, sizeof line, maps);) {
        assert_int_equal(sscanf(line, "%*s %4s", rights), 1);
        assert_null(strstr(rights, "wx"));
        without_file += rights[2] == 'x' && !strpbrk(line, "/[");
    }
    assert_true(without_file > 0);
    fclose(maps);
    engine_close(engine);
}

static void perf_gets_names(void **state) {
    (void)state;
    setenv("COLONNADE_PERF_MAP", "1", 1);
    Engine engine = engine_open("at-once", "on");
    unsetenv("COLONNADE_PERF_MAP");
    run(engine, sum);
    char path[40], text[TEXT_SIZE] = "";
    snprintf(path, sizeof path, "/tmp/perf-%d.map", (int)getpid());
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    assert_true(fread(text, 1, sizeof text - 1, file) > 0);
    fclose(file);
    unlink(path);
    assert_non_null(strstr(text, " fused scan t: ramp gather mod32 ne32\n"));
    engine_close(engine);
}

/* As systemd's MemoryDenyWriteExecute does. This cannot be undone, so it is the last test. */
static void the_interpreter_runs_where_code_is_forbidden(void **state) {
    (void)state;
    Engine engine = engine_open("at-once", "on");
    int64_t expected = colonnade_integer(run(engine, sum), 0, 0);
    engine_close(engine);
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mprotect, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[2])),
        BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, PROT_EXEC, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    assert_int_equal(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), 0);
    assert_int_equal(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){COUNT_OF(rules), rules}),
                     0);
    engine = engine_open("at-once", "on");
    assert_int_equal(colonnade_integer(run(engine, sum), 0, 0), expected);
    assert_false(says(engine, "ANALYZE", "fused,"));
    engine_close(engine);
}

int main(void) {
    const struct CMUnitTest anywhere[] = {cmocka_unit_test(both_back_ends_give_the_same_rows_and_errors)};
    const struct CMUnitTest with_avx2[] = {
        cmocka_unit_test(rows_of_an_array_that_are_held_for_a_run_give_the_same),
        cmocka_unit_test(explain_says_what_is_fused),
        cmocka_unit_test(code_is_shown_and_holds_no_constant),
        cmocka_unit_test(no_page_is_writable_and_executable),
        cmocka_unit_test(perf_gets_names),
        cmocka_unit_test(the_interpreter_runs_where_code_is_forbidden),
    };
    int failed = cmocka_run_group_tests(anywhere, NULL, NULL);
    return failed + (kernels_at(1) ? cmocka_run_group_tests(with_avx2, NULL, NULL) : 0);
}
