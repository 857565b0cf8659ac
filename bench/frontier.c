/* What a move in Frontier costs on a small map and on a large one, while another session reads snapshots. */
#include "bench/bench.h"
#include "client/clock.h"
#include "client/report.h"
#include "game/scripts.h"

#include <math.h>

enum { SMALL_SIDE = 100, LARGE_SIDE = 1000, QUICK_SIDE = 30, LAPS = 9, STEPS = 48 };

typedef struct Costs {
    double known, unknown; /* seconds for a move within the map, and for one that makes land as it goes */
} Costs;

/* The hero walks east along a road that is cleared first, so that every move is the same work. */
static const char clear_road[] =
    "CREATE SYSTEM clear_road IN settling AS UPDATE land.map AS m SET land = 'plain' FROM land.fresh AS f "
    "WHERE f.y = 0 AND m.map = 0 AND m.x = f.x AND m.y = 0 AND m.z = 0;"
    "CREATE SYSTEM clear_towns IN settling AS UPDATE land.maps AS m SET y = 1000000 FROM land.fresh AS f "
    "WHERE f.y = 0 AND m.x = f.x AND m.y = 0;"
    "CREATE SYSTEM clear_foes IN arriving AS DELETE FROM entities AS e USING beings.foes AS f WHERE e.entity "
    "= f.entity";

static bool run(ColonnadeSession *session, const char *sql) {
    return colonnade_execute(session, sql) || report_lines(stderr, colonnade_error(session)->formatted);
}

/* Lowers `least` to the mean time of these moves. The reader looks at the map after each. */
static bool walk(ColonnadeSession *player, ColonnadeSession *reader, const char *move, int steps,
                 double *least) {
    double seconds = 0;
    for (int step = 0; step < steps; step++) {
        double began = clock_read(CLOCK_PROCESS_CPUTIME_ID);
        if (!run(player, move) || !run(reader, "SELECT * FROM play.map")) return false;
        seconds += clock_read(CLOCK_PROCESS_CPUTIME_ID) - began;
    }
    *least = fmin(*least, seconds / steps);
    return true;
}

static bool play(ColonnadeSession *player, ColonnadeSession *reader, int side, Costs *costs) {
    static const char east[] = "CALL play.go('east')", west[] = "CALL play.go('west')";
    char grow[96];
    snprintf(grow, sizeof grow, "CALL land.grow(%d, %d, 0, %d)", 1 - side, -side / 2, side / 2 - 1);
    if (!game_install(player, &frontier_scripts))
        return report_lines(stderr, colonnade_error(player)->formatted);
    if (!run(player, clear_road) || !run(player, grow) || !run(player, "CALL play.begin('Walker')"))
        return false;
    *costs = (Costs){INFINITY, INFINITY};
    for (int lap = 0; lap < LAPS; lap++)
        if (!walk(player, reader, east, STEPS, &costs->unknown)) return false;
    for (int lap = 0; lap < LAPS; lap++)
        if (!walk(player, reader, west, STEPS, &costs->known)) return false;
    return true;
}

static bool measure(int side, Costs *costs) {
    Colonnade *database = colonnade_open(NULL);
    if (!database) return report_error(stderr, "out of memory");
    ColonnadeSession *player = colonnade_session_open(database), *reader = colonnade_session_open(database);
    bool has_run =
        player && reader ? play(player, reader, side, costs) : report_error(stderr, "out of memory");
    if (reader) colonnade_session_close(reader);
    if (player) colonnade_session_close(player);
    colonnade_close(database);
    return has_run;
}

bool frontier_run(Bench *bench) {
    int side = bench->is_quick ? QUICK_SIDE : LARGE_SIDE;
    bench_section(bench, "Frontier on %d tiles, CPU time", side * side);
    Costs small = {0}, large = {0};
    if (!measure(SMALL_SIDE, &small) || !measure(side, &large)) return false;
    bench_compare(bench, "a move and a look, on known land", large.known * 1e3, "ms", "10,000 tiles",
                  small.known * 1e3);
    bench_compare(bench, "a move and a look, into new land", large.unknown * 1e3, "ms", "10,000 tiles",
                  small.unknown * 1e3);
    return true;
}
