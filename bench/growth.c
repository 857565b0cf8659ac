/* How costs grow: each shape is timed at a size and at four times that size, in a new database. Work that is
 * in proportion to the size gives 4, and work that the size should not touch gives 1. */
#include "bench/process.h"
#include "client/report.h"
#include "engine/colonnade.h"
#include "storage/base/clock.h"

#include <math.h>

enum { RUNS = 3, REPEATS = 2000, COMMITS = 100, QUICK_DIVISOR = 50, SQL_SIZE = 256 };

typedef struct Trial {
    const Bench *bench;
    ColonnadeSession *session;
    int size;
    double start; /* a shape sets it again when its preparations are over */
    double end;   /* set by a shape that has more to do after the part that is timed */
} Trial;

static bool execute(Trial *trial, const char *format, int number) {
    char sql[SQL_SIZE];
    snprintf(sql, sizeof sql, format, number, number - 1);
    return colonnade_execute(trial->session, sql);
}

static bool fill_table(Trial *trial) {
    bool ok = execute(trial,
                      "CREATE TABLE t (id INTEGER PRIMARY KEY, kind INTEGER); CREATE INDEX ON t (kind);"
                      "INSERT INTO t SELECT n, n / 10 FROM generate_series(1, %d) AS n",
                      trial->size);
    trial->start = clock_seconds();
    return ok;
}

static bool undo_inserts(Trial *trial) {
    bool ok = fill_table(trial);
    for (int i = 0; ok && i < REPEATS; i++)
        ok = !execute(trial, "INSERT INTO t VALUES (0, 0), (1, 1)", 0) &&
             execute(trial, "BEGIN; INSERT INTO t VALUES (0, 0); ROLLBACK", 0);
    return ok;
}

static bool look_up_lists(Trial *trial) {
    bool ok = fill_table(trial);
    for (int i = 0; ok && i < REPEATS; i++) ok = execute(trial, "SELECT kind FROM t WHERE id IN (5, 77)", 0);
    return ok;
}

static bool average_by_group(Trial *trial) {
    return fill_table(trial) && execute(trial, "UPDATE t SET kind = id %% 10", 0) &&
           execute(trial,
                   "SELECT count(*) FROM t AS o WHERE id > (SELECT avg(id) FROM t WHERE kind = o.kind)", 0);
}

static bool exclude_rows(Trial *trial) {
    return fill_table(trial) &&
           execute(trial, "SELECT count(*) FROM t WHERE (id, kind) NOT IN (SELECT id, kind + 1 FROM t)", 0);
}

static bool cascade_down_chain(Trial *trial) {
    return execute(trial,
                   "CREATE TABLE t (id INTEGER PRIMARY KEY, up INTEGER REFERENCES t ON DELETE CASCADE);"
                   "INSERT INTO t SELECT n, nullif(n - 1, 0) FROM generate_series(1, %d) AS n;"
                   "DELETE FROM t WHERE id = 1",
                   trial->size);
}

static bool look_up_pairs(Trial *trial) {
    bool ok =
        fill_table(trial) &&
        execute(trial, "CREATE TABLE pairs AS SELECT * FROM t; CREATE UNIQUE INDEX ON pairs (kind, id)", 0);
    trial->start = clock_seconds();
    for (int i = 0; ok && i < REPEATS; i++)
        ok = execute(trial, "SELECT id FROM pairs WHERE (kind, id) IN ((0, 5), (7, 77))", 0);
    return ok;
}

static bool insert_lines(Trial *trial) {
    Path program, script = bench_scratch_path(trial->bench, "lines.sql");
    FILE *file = process_find_built("colonnade", &program) ? fopen(script.text, "w") : NULL;
    if (!file) return false;
    fputs("CREATE TABLE t (id INTEGER, label TEXT);\nINSERT INTO t VALUES\n", file);
    for (int i = 1; i <= trial->size; i++) fprintf(file, "(%d, 'line')%c\n", i, i < trial->size ? ',' : ';');
    if (fclose(file)) return false;
    Usage usage;
    trial->start = clock_seconds();
    return process_run(trial->bench, (const char *[]){program.text, "sql", "--bare", "-f", script.text, NULL},
                       &usage) == 0;
}

static bool create_systems(Trial *trial) {
    bool ok = execute(trial, "CREATE TABLE t (n INTEGER); CREATE SYSTEM s0 IN main AS DELETE FROM t", 0);
    for (int i = 1; ok && i < trial->size; i++)
        ok = execute(trial, "CREATE SYSTEM s%d IN main AFTER s%d AS DELETE FROM t", i);
    return ok;
}

static bool append_texts(Trial *trial) {
    bool ok = execute(trial, "CREATE TABLE t AS SELECT '' AS s; BEGIN", 0);
    for (int i = 0; ok && i < trial->size; i++) ok = execute(trial, "UPDATE t SET s = s || 'x'", 0);
    return ok && execute(trial, "COMMIT", 0);
}

/* The commits stay well below the megabyte of log that starts a checkpoint, which does cost n. */
static bool commit_durably(Trial *trial) {
    Path data = bench_scratch_path(trial->bench, "growth.data");
    bool ok = colonnade_lock_data(trial->session, data.text) && fill_table(trial) &&
              colonnade_keep_data(trial->session);
    trial->start = clock_seconds();
    for (int i = 1; ok && i <= COMMITS; i++)
        ok = execute(trial, "UPDATE t SET kind = kind + 1 WHERE id = %d", i);
    trial->end = clock_seconds();
    ok = colonnade_close_data(trial->session) && ok;
    remove(data.text);
    return ok;
}

static const struct {
    const char *name;
    bool (*run)(Trial *trial);
    int size; /* the larger one */
} shapes[] = {
    {"failed and undone inserts into n rows", undo_inserts, 1000000},
    {"id IN (5, 77) in n rows", look_up_lists, 1000000},
    {"(a, b) IN ((0, 5), (7, 77)) in n rows", look_up_pairs, 400000},
    {"a durable commit of one row among n", commit_durably, 1000000},
    {"one INSERT of n lines, through -f", insert_lines, 20000},
    {"a correlated avg over n rows in 10 groups", average_by_group, 200000},
    {"n rows NOT IN n rows", exclude_rows, 200000},
    {"a cascade down n rows, without an index", cascade_down_chain, 200000},
    {"creating n systems", create_systems, 2000},
    {"n appends to one text in a transaction", append_texts, 30000},
};

/* The least of several runs, or 0 after a failure. */
static double measure(const Bench *bench, bool (*run)(Trial *trial), int size) {
    double least = INFINITY;
    for (int i = 0; least > 0 && i < (bench->is_quick ? 1 : RUNS); i++) {
        Colonnade *database = colonnade_open(NULL);
        Trial trial = {bench, database ? colonnade_session_open(database) : NULL, size, clock_seconds()};
        bool ok = trial.session && run(&trial);
        least = ok ? fmin(least, (trial.end ? trial.end : clock_seconds()) - trial.start) : 0;
        if (trial.session) colonnade_session_close(trial.session);
        if (database) colonnade_close(database);
    }
    return least;
}

bool growth_run(Bench *bench) {
    bench_section(bench, "time at 4n to time at n");
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        int size = shapes[i].size / (bench->is_quick ? QUICK_DIVISOR : 1);
        double small = measure(bench, shapes[i].run, size / 4), large = measure(bench, shapes[i].run, size);
        if (!small || !large) return report_error(stderr, "cannot measure %s", shapes[i].name);
        bench_add(bench, shapes[i].name, large / small, "x");
    }
    return true;
}
