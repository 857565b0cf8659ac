/* The engine without a game: queries of one shape each, beside DuckDB. */
#include "bench/suite.h"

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

static const NamedSql queries[] = {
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

bool micro_run(Bench *bench) {
    int rows = bench->is_quick ? QUICK_ROWS : ROWS;
    if (!motion_measure(bench, rows)) return false;
    bench_section(bench, "queries over %d rows", rows);
    char set_up[SQL_SIZE];
    snprintf(set_up, sizeof set_up, tables, rows - 1);
    return suite_measure(bench, &(Suite){set_up, queries, sizeof queries / sizeof *queries, RUNS});
}
