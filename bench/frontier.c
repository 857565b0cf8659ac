/* What a move in Frontier costs on a small map and on a large one, while another session reads snapshots. */
#include "bench/bench.h"
#include "client/report.h"
#include "game/scripts.h"
#include "storage/base/clock.h"

#include <math.h>

enum { SMALL_SIDE = 100, LARGE_SIDE = 1000, QUICK_SIDE = 30, LAPS = 9, STEPS = 48 };

enum { EAST, WEST }; /* into new land, and back through known land */

typedef struct World {
    Colonnade *database;
    ColonnadeSession *player, *reader;
    double seconds[2]; /* for a move in each direction, in the best lap */
} World;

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

/* The reader looks at the map after each move. */
static bool walk_lap(World *world, int direction) {
    double began = clock_read(CLOCK_PROCESS_CPUTIME_ID);
    for (int step = 0; step < STEPS; step++)
        if (!run(world->player, direction == EAST ? "CALL play.go('east')" : "CALL play.go('west')") ||
            !run(world->reader, "SELECT * FROM play.map"))
            return false;
    world->seconds[direction] =
        fmin(world->seconds[direction], (clock_read(CLOCK_PROCESS_CPUTIME_ID) - began) / STEPS);
    return true;
}

static bool world_init(World *world, int side) {
    *world = (World){colonnade_open(NULL), .seconds = {INFINITY, INFINITY}};
    if (!world->database || !(world->player = colonnade_session_open(world->database)) ||
        !(world->reader = colonnade_session_open(world->database)))
        return report_error(stderr, "out of memory");
    if (!game_install(world->player, &frontier_scripts))
        return report_lines(stderr, colonnade_error(world->player)->formatted);
    char grow[96];
    snprintf(grow, sizeof grow, "CALL land.grow(%d, %d, 0, %d)", 1 - side, -side / 2, side / 2 - 1);
    return run(world->player, clear_road) && run(world->player, grow) &&
           run(world->player, "CALL play.begin('Walker')");
}

static void world_fini(World *world) {
    colonnade_session_close(world->reader);
    colonnade_session_close(world->player);
    colonnade_close(world->database);
}

/* The worlds take turns, so that a slow spell of the machine falls on both. */
bool frontier_run(Bench *bench) {
    static const char *const names[] = {"a move and a look, into new land",
                                        "a move and a look, on known land"};
    int side = bench->is_quick ? QUICK_SIDE : LARGE_SIDE;
    bench_section(bench, "Frontier on %d tiles, CPU time", side * side);
    World small = {0}, large = {0};
    bool has_run = world_init(&small, SMALL_SIDE) && world_init(&large, side);
    for (int direction = EAST; direction <= WEST && has_run; direction++) {
        for (int lap = 0; lap < LAPS && has_run; lap++)
            has_run = walk_lap(&small, direction) && walk_lap(&large, direction);
        if (has_run)
            bench_compare(bench, names[direction], large.seconds[direction] * 1e3, "ms", "10,000 tiles",
                          small.seconds[direction] * 1e3);
    }
    world_fini(&small);
    world_fini(&large);
    return has_run;
}
