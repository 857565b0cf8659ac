#include "bench/suite.h"

#include "bench/process.h"
#include "client/report.h"
#include "storage/base/clock.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void digest_add(uint64_t *digest, const char *text) {
    for (; *text; text++) *digest = (*digest ^ (uint8_t)*text) * 0x100000001B3; /* FNV's prime */
}

/* The rows of each run are followed by the timer's line. */
static bool read_duckdb(const Bench *bench, const Suite *suite, Outcome *outcomes) {
    FILE *output = fopen(bench_scratch_path(bench, "output").text, "r");
    if (!output) return false;
    int run = 0;
    for (char line[1024]; run < suite->count * suite->runs && fgets(line, sizeof line, output);) {
        Outcome *outcome = &outcomes[run / suite->runs];
        const char *user = strstr(line, " user "), *system = strstr(line, " sys ");
        if (!user || !system) {
            if (run % suite->runs == 0) digest_add(&outcome->digest, line);
            continue;
        }
        double seconds = strtod(user + strlen(" user "), NULL) + strtod(system + strlen(" sys "), NULL);
        if (run++ % suite->runs == 0 || seconds < outcome->seconds) outcome->seconds = seconds;
    }
    fclose(output);
    return run == suite->count * suite->runs;
}

static bool time_duckdb(Bench *bench, const char *program, const Suite *suite, Outcome *outcomes) {
    process_note_version(bench, "DuckDB", (const char *[]){program, "--version", NULL});
    Path path = bench_scratch_path(bench, "suite.sql");
    FILE *script = fopen(path.text, "w");
    if (!script) return report_error(stderr, "cannot write %s", path.text);
    fprintf(script, "SET threads = 1; SET integer_division = true;\n%s.timer on\n", suite->set_up);
    for (int run = 0; run < suite->count * suite->runs; run++)
        fprintf(script, "%s;\n", suite->queries[run / suite->runs].sql);
    if (!report_close(script, path.text)) return false;
    const char *words[] = {program, "-list", "-noheader", "-f", path.text, NULL};
    return (process_run(bench, words, &(Usage){0}) == 0 && read_duckdb(bench, suite, outcomes)) ||
           report_error(stderr, "%s did not run the queries", program);
}

/* Plans keep what they have worked out until a table changes, so each run gets a new plan, and pays for it.
 */
static bool time_query(ColonnadeSession *session, const char *sql, int runs, Outcome *outcome) {
    outcome->seconds = INFINITY;
    for (int run = 0; run < runs; run++) {
        double began = clock_read(CLOCK_PROCESS_CPUTIME_ID);
        ColonnadeStatement *statement = colonnade_prepare(session, sql);
        const ColonnadeResult *result = statement ? colonnade_run(statement) : NULL;
        if (!result) return report_session(session);
        for (int row = 0; !run && row < colonnade_row_count(result); row++) {
            for (int column = 0, count = colonnade_column_count(result); column < count; column++) {
                const char *cell = colonnade_text(result, row, column);
                digest_add(&outcome->digest, cell ? cell : "NULL");
                digest_add(&outcome->digest, column + 1 < count ? "|" : "\n");
            }
        }
        colonnade_statement_free(statement);
        outcome->seconds = fmin(outcome->seconds, clock_read(CLOCK_PROCESS_CPUTIME_ID) - began);
    }
    return true;
}

/* `expected` has DuckDB's outcomes. Without those, the rows of the first round must come again in the second.
 */
static bool compare(Bench *bench, ColonnadeSession *session, const char *set_up, const Suite *suite,
                    Outcome *expected) {
    if (!colonnade_execute(session, set_up)) return report_session(session);
    for (int i = 0; i < suite->count; i++) {
        Outcome ours = {0};
        if (!time_query(session, suite->queries[i].sql, suite->runs, &ours)) return false;
        if ((expected[i].seconds || expected[i].digest) && ours.digest != expected[i].digest)
            return report_error(stderr, "%s: the rows are not %s", suite->queries[i].name,
                                expected[i].seconds ? "DuckDB's" : "those from before");
        expected[i].digest = ours.digest;
        bench_compare(bench, suite->queries[i].name, ours.seconds * 1e3, "ms", "DuckDB",
                      expected[i].seconds * 1e3);
        bench_headline(bench, bench->section);
    }
    return true;
}

bool suite_measure(Bench *bench, const Suite *suite) {
    Outcome expected[MOST_QUERIES] = {0};
    Path duckdb;
    if (!bench->skips_peers && process_find("duckdb", &duckdb) &&
        !time_duckdb(bench, duckdb.text, suite, expected))
        return false;
    Colonnade *database = colonnade_open(&(ColonnadeOptions){.thread_count = 1});
    ColonnadeSession *session = database ? colonnade_session_open(database) : NULL;
    bool has_run = session ? compare(bench, session, suite->set_up, suite, expected)
                           : report_error(stderr, "out of memory");
    if (has_run && suite->change) {
        bench_section(bench, "%s", suite->changed);
        has_run = compare(bench, session, suite->change, suite, expected);
    }
    if (session) colonnade_session_close(session);
    if (database) colonnade_close(database);
    return has_run;
}
