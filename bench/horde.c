/* A hall with pillars and steps, filled with squads of monsters. Its floor may be a conveyor. */
#include "bench/draft.h"
#include "bench/scene.h"
#include "client/report.h"

#include <math.h>
#include <stdlib.h>

enum {
    PITCH = 80,
    CLEARING = 6,
    BLOCK_SPACING = 8,
    BLOCK_RADIUS = 40,
    SQUAD_SIDE = 10,
    CEILING = 256,
    LIGHT = 208
};
enum { BLOCKS = 1, TWO_SIDED = 4, HORDE_TICS = 700, QUICK_TICS = 50, QUICK_MONSTERS = 200, PILLAR = -1 };
/* A conveyor moves things a 32nd of its line's length in a tic, so this one 2.5 units. */
enum { CONVEYOR_LINE = 253, CONVEYOR_TAG = 1, MBF21 = 21 };

typedef struct Hall {
    Draft draft;
    int vertex_count, side_count, sector_count;
    bool is_conveyor;
} Hall;

static int add_sector(Hall *hall, int floor) {
    draft_add(&hall->draft, SECTORS, "nnssnnn", floor, CEILING, "FLAT5_4", "F_SKY1", LIGHT, 0,
              hall->is_conveyor && !hall->sector_count ? CONVEYOR_TAG : 0);
    return hall->sector_count++;
}

static int add_side(Hall *hall, const char *lower, const char *middle, int sector) {
    draft_add(&hall->draft, SIDEDEFS, "nnsssn", 0, 0, "-", lower, middle, sector);
    return hall->side_count++;
}

/* Its lines face out, or in if `radius` is negative. `inside` is the sector behind them, or PILLAR. */
static void add_square(Hall *hall, int x, int y, int radius, int inside) {
    static const int corners[4][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
    int first = hall->vertex_count;
    for (int i = 0; i < 4; i++, hall->vertex_count++) {
        draft_add(&hall->draft, VERTEXES, "nn", x + corners[i][0] * radius, y + corners[i][1] * abs(radius));
        int front = inside == PILLAR ? add_side(hall, "-", "STARTAN2", 0) : add_side(hall, "STEP1", "-", 0);
        int back = inside == PILLAR ? NO_SIDE : add_side(hall, "-", "-", inside);
        bool drives = hall->is_conveyor && hall->vertex_count == 4; /* the first block's southern side */
        draft_add(&hall->draft, LINEDEFS, "nnnnnnn", first + i, first + (i + 1) % 4,
                  inside == PILLAR ? BLOCKS : TWO_SIDED, drives ? CONVEYOR_LINE : 0,
                  drives ? CONVEYOR_TAG : 0, front, back);
    }
}

static unsigned chance_at(int column, int row) {
    unsigned seed = (unsigned)column * 73856093u ^ (unsigned)row * 19349663u;
    return (unsigned)rand_r(&seed);
}

/* Counts from the hall's corner, so that no number is negative. */
static void fill_cell(Hall *hall, int column, int row, int reach, int *monsters_left) {
    static const int kinds[] = {3001, 3001, 3001, 3001, 3001, 3001, 3002, 3002,
                                3002, 3004, 9,    69,   69,   3003, 3005, 66};
    static const int floors[] = {PILLAR, 16, 16, 64};
    int x = (column - reach) * PITCH, y = (row - reach) * PITCH, floor = floors[chance_at(column, row) % 4];
    if (abs(column - reach) % BLOCK_SPACING == BLOCK_SPACING / 2 &&
        abs(row - reach) % BLOCK_SPACING == BLOCK_SPACING / 2) {
        add_square(hall, x, y, BLOCK_RADIUS, floor == PILLAR ? PILLAR : add_sector(hall, floor));
    } else if ((abs(column - reach) > CLEARING || abs(row - reach) > CLEARING) && *monsters_left) {
        draft_add_thing(&hall->draft, x, y, (int)(chance_at(column, row) % 8) * 45,
                        kinds[chance_at(column / SQUAD_SIDE, row / SQUAD_SIDE) % 16]);
        --*monsters_left;
    }
}

static void lay_out(Hall *hall, int monsters) {
    int reach = (int)ceil(sqrt(monsters * 1.08 + 200) / 2);
    add_sector(hall, 0);
    add_square(hall, 0, 0, -(reach + 2) * PITCH, PILLAR);
    draft_add_thing(&hall->draft, 0, 0, 0, THING_PLAYER);
    draft_add_thing(&hall->draft, 0, 0, 0, THING_INVULNERABILITY);
    for (int ring = 1; ring <= reach; ring++)
        for (int column = reach - ring; column <= reach + ring; column++)
            for (int row = reach - ring; row <= reach + ring;
                 row += abs(column - reach) == ring ? 1 : 2 * ring)
                fill_cell(hall, column, row, reach, &monsters);
}

static bool copy_file(const char *from, const char *to) {
    FILE *source = fopen(from, "rb"), *target = source ? fopen(to, "wb") : NULL;
    for (int byte; target && (byte = getc(source)) != EOF;) putc(byte, target);
    if (source) fclose(source);
    return target ? report_close(target, to) : report_error(stderr, "cannot write %s", to);
}

static bool write_hall(const Bench *bench, int monsters, bool is_conveyor, const char *path) {
    Path builder, plain = bench_scratch_path(bench, "plain.wad"),
                  built = bench_scratch_path(bench, "built.wad");
    if (!process_find("zdbsp", &builder))
        return report_error(stderr, "the horde's map needs the node builder zdbsp, which is not installed");
    Hall hall = {.is_conveyor = is_conveyor};
    lay_out(&hall, monsters);
    bool is_written = draft_write(&hall.draft, "MAP01", plain.text);
    draft_fini(&hall.draft);
    if (is_written &&
        process_run(bench,
                    (const char *[]){builder.text, "--zero-reject", "-o", built.text, plain.text, NULL},
                    &(Usage){0}))
        return report_error(stderr, "zdbsp could not build the horde's nodes");
    return is_written && copy_file(built.text, path);
}

bool horde_write(const Bench *bench, int monsters, const char *path) {
    return write_hall(bench, monsters, false, path);
}

static Scene hall_scene(const Bench *bench, const char *name, const Path *wad, int monsters) {
    return (Scene){name,      wad->text, draft_waking_demo(1, bench->is_quick ? QUICK_TICS : HORDE_TICS),
                   PEER_DSDA, 7,         .plays = monsters > USUAL_HORDE ? 2 : USUAL_PLAYS};
}

/* Every monster that does not fly moves in every tic, beside its own steps. */
static bool measure_conveyor(Bench *bench, int monsters, double plain_ms) {
    bench_section(bench, "a horde of %d on a conveyor", monsters);
    Path wad = bench_scratch_path(bench, "conveyor.wad");
    if (!write_hall(bench, monsters, true, wad.text)) return false;
    Scene scene = hall_scene(bench, "conveyor", &wad, monsters);
    scene.demo.options.complevel = MBF21;
    scene.peer = PEER_NONE;
    if (!scene_measure(bench, &scene)) return false;
    bench_add(bench, "tic, to that of the plain horde", scene.tic_ms / plain_ms, "x");
    return true;
}

static bool measure(Bench *bench, int monsters, bool is_detailed, bool has_conveyor) {
    bench_section(bench, "a horde of %d", monsters);
    Path wad = bench_scratch_path(bench, "horde.wad");
    if (!horde_write(bench, monsters, wad.text)) return false;
    Scene scene = hall_scene(bench, "horde", &wad, monsters);
    scene.is_detailed = is_detailed;
    return scene_measure(bench, &scene) && (!has_conveyor || measure_conveyor(bench, monsters, scene.tic_ms));
}

bool horde_run(Bench *bench) {
    if (bench->monsters || bench->is_quick)
        return measure(bench, bench->monsters ? bench->monsters : QUICK_MONSTERS, true, true);
    return measure(bench, USUAL_HORDE, true, false) && measure(bench, 10 * USUAL_HORDE, false, true);
}
