/* The 22 shapes of TPC-H's queries, on data and in words of our own. This is not the TPC's benchmark. */
#include "bench/process.h"
#include "bench/suite.h"
#include "client/chars.h"
#include "client/report.h"

#include <string.h>

enum { SUPPLIERS = 1000, QUICK_SUPPLIERS = 20, RUNS = 3, LONGEST_FILE = 1 << 16 };

static const char keys[] =
    "CREATE UNIQUE INDEX ON region (r_key); CREATE UNIQUE INDEX ON nation (n_key);"
    "CREATE UNIQUE INDEX ON supplier (s_key); CREATE UNIQUE INDEX ON customer (c_key);"
    "CREATE UNIQUE INDEX ON part (p_key); CREATE UNIQUE INDEX ON partsupp (ps_part, ps_supplier);"
    "CREATE UNIQUE INDEX ON orders (o_key); CREATE UNIQUE INDEX ON lineitem (l_order, l_number)";

static bool read_built(const char *name, Chars *text) {
    Path path;
    if (process_find_built(name, &path)) chars_read_file(text, path.text, LONGEST_FILE);
    return text->length || report_error(stderr, "cannot read %s", name);
}

/* Each query follows a comment that names it, and ends with a semicolon. */
static int split(char *text, NamedSql queries[MOST_QUERIES]) {
    int count = 0;
    while (count < MOST_QUERIES && text && (text = strstr(text, "-- "))) {
        queries[count].name = strsep(&text, "\n") + strlen("-- ");
        queries[count++].sql = strsep(&text, ";");
    }
    return count;
}

bool tpch_run(Bench *bench) {
    int suppliers = bench->is_quick ? QUICK_SUPPLIERS : SUPPLIERS;
    bench_section(bench, "TPC-H's shapes without keys");
    Chars tables = {0}, texts = {0};
    bool has_run =
        read_built("bench/tpch_tables.sql", &tables) && read_built("bench/tpch_queries.sql", &texts);
    if (has_run) {
        char set_up[2 * LONGEST_FILE];
        snprintf(set_up, sizeof set_up, "CREATE TABLE scale AS SELECT %d AS suppliers;\n%s", suppliers,
                 chars_text(&tables));
        NamedSql queries[MOST_QUERIES];
        has_run = suite_measure(bench, &(Suite){set_up, queries, split(texts.bytes, queries), RUNS, keys,
                                                "TPC-H's shapes with keys"});
    }
    chars_fini(&tables);
    chars_fini(&texts);
    return has_run;
}
