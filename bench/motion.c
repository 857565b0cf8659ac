/* The simplest system, over many entities, beside a C loop. It is timed with all threads, and with one. */
#include "bench/bench.h"
#include "client/report.h"
#include "storage/base/clock.h"

#include <math.h>
#include <stdlib.h>

enum { RUNS = 31, ROUNDS = 7 };

static const char components[] =
    "CREATE COMPONENT position (x INTEGER NOT NULL, y INTEGER NOT NULL);"
    "CREATE COMPONENT velocity (x INTEGER NOT NULL, y INTEGER NOT NULL);"
    "INSERT INTO entities SELECT n FROM generate_series(1, %d) AS numbers (n);"
    "INSERT INTO position SELECT entity, entity, 0 FROM entities;"
    "INSERT INTO velocity SELECT entity, entity %% 7 - 3, entity %% 5 - 2 FROM entities;"
    "CREATE SYSTEM move IN motion AS UPDATE position AS p SET x = p.x + v.x, y = p.y + v.y "
    "FROM velocity AS v WHERE v.entity = p.entity";

/* The wall time of the fastest run, and the mean CPU time of a run in the cheapest round. */
typedef struct Times {
    double wall, cpu;
} Times;

typedef struct Arrays {
    int32_t *x, *y, *dx, *dy;
    int count;
} Arrays;

/* GCC needs O3 to vectorize this loop. Clang does that at O2, and has no such attribute. */
#if __has_attribute(optimize)
__attribute__((optimize("O3")))
#endif
static __attribute__((noinline)) void
add(int32_t *restrict x, int32_t *restrict y, const int32_t *dx, const int32_t *dy, int count) {
    for (int i = 0; i < count; i++) {
        x[i] += dx[i];
        y[i] += dy[i];
    }
}

static bool move_in_c(void *user) {
    const Arrays *arrays = user;
    add(arrays->x, arrays->y, arrays->dx, arrays->dy, arrays->count);
    return true;
}

static bool move_in_sql(void *session) {
    return colonnade_execute(session, "RUN SCHEDULE motion") || report_session(session);
}

static bool time_round(bool (*move)(void *user), void *user, Times *times) {
    double cpu_began = clock_read(CLOCK_PROCESS_CPUTIME_ID);
    for (int run = 0; run < RUNS; run++) {
        double began = clock_seconds();
        if (!move(user)) return false;
        times->wall = fmin(times->wall, clock_seconds() - began);
    }
    times->cpu = fmin(times->cpu, (clock_read(CLOCK_PROCESS_CPUTIME_ID) - cpu_began) / RUNS);
    return true;
}

static bool agree(ColonnadeSession *session, const Arrays *arrays) {
    const ColonnadeResult *ours = colonnade_execute(session, "SELECT sum(x + y) FROM position");
    if (!ours) return report_session(session);
    int64_t theirs = 0;
    for (int i = 0; i < arrays->count; i++) theirs += arrays->x[i] + arrays->y[i];
    return colonnade_integer(ours, 0, 0) == theirs ||
           report_error(stderr, "the system and the C loop left the entities in different places");
}

/* The two take turns, so that a slow spell of the machine does not fall on one alone. */
static bool compare(Bench *bench, ColonnadeSession *session, Arrays *arrays) {
    char set_up[sizeof components + 16];
    snprintf(set_up, sizeof set_up, components, arrays->count);
    if (!colonnade_execute(session, set_up)) return report_session(session);
    for (int i = 0; i < arrays->count; i++) {
        arrays->x[i] = i + 1, arrays->y[i] = 0;
        arrays->dx[i] = (i + 1) % 7 - 3, arrays->dy[i] = (i + 1) % 5 - 2;
    }
    Times ours = {INFINITY, INFINITY}, theirs = ours;
    for (int round = 0; round < ROUNDS; round++)
        if (!time_round(move_in_sql, session, &ours) || !time_round(move_in_c, arrays, &theirs)) return false;
    if (!agree(session, arrays)) return false;
    bench_compare(bench, "position += velocity, wall", ours.wall * 1e3, "ms", "C loop", theirs.wall * 1e3);
    bench_compare(bench, "position += velocity, CPU", ours.cpu * 1e3, "ms", "C loop", theirs.cpu * 1e3);
    return true;
}

static bool measure(Bench *bench, int count, int threads) {
    bench_section(bench, "a system over %d entities, %d thread%s", count, threads, threads == 1 ? "" : "s");
    int32_t *x = calloc((size_t)count, 4 * sizeof *x);
    Colonnade *database = colonnade_open(&(ColonnadeOptions){.thread_count = threads});
    ColonnadeSession *session = database ? colonnade_session_open(database) : NULL;
    size_t n = (size_t)count;
    bool has_run = session && x ? compare(bench, session, &(Arrays){x, x + n, x + 2 * n, x + 3 * n, count})
                                : report_error(stderr, "out of memory");
    if (session) colonnade_session_close(session);
    if (database) colonnade_close(database);
    free(x);
    return has_run;
}

bool motion_measure(Bench *bench, int count) {
    return (bench->threads == 1 || measure(bench, count, bench->threads)) && measure(bench, count, 1);
}
