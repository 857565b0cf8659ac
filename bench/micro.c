/* The engine without a game: queries beside DuckDB.
 *
 * Both databases use one thread and
 * build the same tables from the same SQL. Each query gives one number, on which they must agree. A time is
 * the least of several runs. */
#include "bench/process.h"
#include "client/report.h"
#include "engine/colonnade.h"
#include "storage/base/clock.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS = 1000000, QUICK_ROWS = 5000, RUNS = 7, SQL_SIZE = 1024 };

static const char tables[] =
    "CREATE TABLE sizes AS SELECT %d AS last_row;\n"
    "CREATE TABLE facts (id INTEGER NOT NULL, kind INTEGER NOT NULL, owner INTEGER NOT NULL,\n"
    "  code INTEGER NOT NULL, amount INTEGER NOT NULL, weight DOUBLE PRECISION NOT NULL, label TEXT NOT "
    "NULL);\n"
    "INSERT INTO facts SELECT n, h %% 100, (h >> 7) %% 100000, h >> 1, (h >> 3) %% 1009, (h >> 5) * "
    "0.125::REAL,\n"
    "  'item ' || ((h >> 9) %% 5000)::TEXT\n"
    "FROM (SELECT n, (n::BIGINT * n %% 2147483647 * 48271 + n::BIGINT * 2654435761) %% 4294967291 AS h\n"
    "      FROM sizes, generate_series(0, last_row) AS numbers (n) ORDER BY n) AS hashes;\n"
    "CREATE TABLE owners AS SELECT id, code, amount FROM facts WHERE id < 100000;\n";

static const struct {
    const char *name, *sql;
} queries[] = {
    {"scan", "SELECT sum(amount * kind) FROM facts WHERE owner < 50000 AND amount > 100"},
    {"join on close keys",
     "SELECT sum(f.amount + o.amount) FROM facts AS f JOIN owners AS o ON o.id = f.owner"},
    {"join on scattered keys",
     "SELECT sum(f.amount + o.amount) FROM facts AS f JOIN facts AS o ON o.code = f.code"},
    {"100 groups",
     "SELECT max(s + n) FROM (SELECT sum(amount) AS s, count(*) AS n FROM facts GROUP BY kind) AS g"},
    {"100,000 groups",
     "SELECT max(s + m) FROM (SELECT sum(amount) AS s, min(kind) AS m FROM facts GROUP BY owner) AS g"},
    {"groups of two keys",
     "SELECT max(s) FROM (SELECT sum(amount) AS s FROM facts GROUP BY owner, kind) AS g"},
    {"groups of text", "SELECT max(s) FROM (SELECT sum(amount) AS s FROM facts GROUP BY label) AS g"},
    {"window, running sum", "SELECT sum(s) FROM (SELECT sum(amount) OVER (PARTITION BY kind ORDER BY code, "
                            "id) AS s FROM facts) AS w"},
    {"window, sliding maximum", "SELECT sum(m) FROM (SELECT max(amount) OVER (PARTITION BY kind ORDER BY id "
                                "ROWS 9 PRECEDING) AS m FROM facts) AS w"},
    {"sort by integers", "SELECT id FROM facts ORDER BY code, id OFFSET (SELECT last_row FROM sizes)"},
    {"sort by a float", "SELECT id FROM facts ORDER BY weight DESC, id OFFSET (SELECT last_row FROM sizes)"},
    {"sort by text", "SELECT id FROM facts ORDER BY label, id OFFSET (SELECT last_row FROM sizes)"},
    {"top 10", "SELECT id FROM facts ORDER BY code, id LIMIT 1 OFFSET 9"},
};

enum { QUERY_COUNT = sizeof queries / sizeof *queries };

typedef struct Outcome {
    double seconds;
    long long answer;
} Outcome;

/* Reads the answers and the timer's lines, which come in pairs. */
static bool read_duckdb(const Bench *bench, Outcome outcomes[QUERY_COUNT]) {
    FILE *output = fopen(bench_scratch_path(bench, "output").text, "r");
    if (!output) return false;
    int run = 0;
    for (char line[SQL_SIZE]; run < QUERY_COUNT * RUNS && fgets(line, sizeof line, output);) {
        Outcome *outcome = &outcomes[run / RUNS];
        const char *user = strstr(line, " user "), *system = strstr(line, " sys ");
        if (!user || !system) {
            outcome->answer = strtoll(line, NULL, 10);
            continue;
        }
        double seconds = strtod(user + strlen(" user "), NULL) + strtod(system + strlen(" sys "), NULL);
        if (run++ % RUNS == 0 || seconds < outcome->seconds) outcome->seconds = seconds;
    }
    fclose(output);
    return run == QUERY_COUNT * RUNS;
}

static bool time_duckdb(const Bench *bench, const char *program, const char *set_up,
                        Outcome outcomes[QUERY_COUNT]) {
    Path path = bench_scratch_path(bench, "micro.sql");
    FILE *script = fopen(path.text, "w");
    if (!script) return report_error(stderr, "cannot write %s", path.text);
    fprintf(script, "SET threads = 1;\n%s.timer on\n", set_up);
    for (int run = 0; run < QUERY_COUNT * RUNS; run++) fprintf(script, "%s;\n", queries[run / RUNS].sql);
    if (!report_close(script, path.text)) return false;
    Usage usage;
    const char *words[] = {program, "-csv", "-noheader", "-f", path.text, NULL};
    return (process_run(bench, words, &usage) == 0 && read_duckdb(bench, outcomes)) ||
           report_error(stderr, "%s did not run the queries", program);
}

/* Plans keep what they have worked out until a table changes, so each run gets a new plan, and pays for it.
 */
static bool time_query(ColonnadeSession *session, const char *sql, Outcome *outcome) {
    outcome->seconds = INFINITY;
    for (int run = 0; run < RUNS; run++) {
        double began = clock_read(CLOCK_PROCESS_CPUTIME_ID);
        ColonnadeStatement *statement = colonnade_prepare(session, sql);
        const ColonnadeResult *result = statement ? colonnade_run(statement) : NULL;
        if (!result) return report_session(session);
        outcome->answer = colonnade_integer(result, 0, 0);
        colonnade_statement_free(statement);
        outcome->seconds = fmin(outcome->seconds, clock_read(CLOCK_PROCESS_CPUTIME_ID) - began);
    }
    return true;
}

static bool compare_queries(Bench *bench, ColonnadeSession *session, int rows) {
    bench_section(bench, "queries over %d rows, CPU time", rows);
    char set_up[SQL_SIZE];
    snprintf(set_up, sizeof set_up, tables, rows - 1);
    Outcome theirs[QUERY_COUNT] = {0};
    Path duckdb;
    bool has_peer = !bench->skips_peers && process_find("duckdb", &duckdb);
    if (has_peer && !time_duckdb(bench, duckdb.text, set_up, theirs)) return false;
    if (!colonnade_execute(session, set_up)) return report_session(session);
    for (int i = 0; i < QUERY_COUNT; i++) {
        Outcome ours = {0};
        if (!time_query(session, queries[i].sql, &ours)) return false;
        if (has_peer && ours.answer != theirs[i].answer)
            return report_error(stderr, "%s: the answer is %lld, but DuckDB's is %lld", queries[i].name,
                                ours.answer, theirs[i].answer);
        bench_compare(bench, queries[i].name, ours.seconds * 1e3, "ms", "DuckDB", theirs[i].seconds * 1e3);
    }
    return true;
}

bool micro_run(Bench *bench) {
    int rows = bench->is_quick ? QUICK_ROWS : ROWS;
    Colonnade *database = colonnade_open(&(ColonnadeOptions){.thread_count = 1});
    ColonnadeSession *session = database ? colonnade_session_open(database) : NULL;
    bool has_run = session ? motion_measure(bench, rows) && compare_queries(bench, session, rows)
                           : report_error(stderr, "out of memory");
    if (session) colonnade_session_close(session);
    if (database) colonnade_close(database);
    return has_run;
}
