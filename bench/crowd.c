/* Maps of the IWAD with their doors open, so that one shot wakes all monsters. A crowd fills the largest map,
 * and a fight the surroundings of the start. */
#include "bench/draft.h"
#include "bench/scene.h"
#include "client/report.h"
#include "game/wad/archive.h"

#include <math.h>
#include <stdlib.h>

enum { THING_SIZE = 10, LINE_SIZE = 14, SIDE_SIZE = 30, VERTEX_SIZE = 4, SECTOR_SIZE = 26 };
/* Fields of 16 bits, by their number in a record. */
enum {
    THING_TYPE = 3,
    LINE_FLAGS = 2,
    LINE_SPECIAL = 3,
    LINE_FRONT = 5,
    SIDE_SECTOR = 14,
    SECTOR_CEILING = 1,
    SECTOR_SPECIAL = 11
};
enum { BLOCKS_SOUND = 64, PITCH = 80, CLEARANCE = 32, HEADROOM = 72, CLEARING = 256, LAST_MAP = 32 };
enum { CROWD_TICS = 700, QUICK_TICS = 50, QUICK_PITCH = 320, FIGHT_PITCH = 128, FIGHT_RADIUS = 1024 };

static const size_t record_sizes[MAP_LUMP_COUNT] = {THING_SIZE, LINE_SIZE, SIDE_SIZE,
                                                    VERTEX_SIZE, [SECTORS] = SECTOR_SIZE};

static int count_of(const Draft *map, MapLump lump) {
    return (int)(map->lumps[lump].length / record_sizes[lump]);
}

static char *field_at(const Draft *map, MapLump lump, int record, int field) {
    return map->lumps[lump].bytes + record * record_sizes[lump] + 2 * field;
}

/* 0 for a record that does not exist. */
static int get(const Draft *map, MapLump lump, int record, int field) {
    return (uint16_t)record < count_of(map, lump)
               ? read_i16((uint8_t *)field_at(map, lump, (uint16_t)record, field))
               : 0;
}

static void set(Draft *map, MapLump lump, int record, int field, int value) {
    char *at = field_at(map, lump, record, field);
    at[0] = (char)value, at[1] = (char)(value >> 8);
}

/* Copies the wanted map, or for 0 the largest. Returns its number, or 0. */
static int copy_map(const Archive *archive, int wanted, Draft *map) {
    const Lump *largest = NULL;
    int chosen = 0;
    for (int number = 1; number <= LAST_MAP; number++) {
        char name[16];
        snprintf(name, sizeof name, "MAP%02d", number);
        const Lump *marker = archive_find(archive, SECTION_MAPS, name);
        if ((!wanted || number == wanted) && marker && marker->part_count >= MAP_LUMP_COUNT &&
            (!largest || marker[1 + LINEDEFS].bytes.size > largest[1 + LINEDEFS].bytes.size))
            largest = marker, chosen = number;
    }
    for (MapLump lump = 0; largest && lump < MAP_LUMP_COUNT; lump++)
        if (!chars_append(&map->lumps[lump], (const char *)largest[1 + lump].bytes.data,
                          largest[1 + lump].bytes.size))
            abort();
    return chosen;
}

static void open_up(Draft *map) {
    for (int line = 0; line < count_of(map, LINEDEFS); line++) {
        set(map, LINEDEFS, line, LINE_FLAGS, get(map, LINEDEFS, line, LINE_FLAGS) & ~BLOCKS_SOUND);
        set(map, LINEDEFS, line, LINE_SPECIAL, 0);
    }
    for (int sector = 0; sector < count_of(map, SECTORS); sector++) {
        int floor = get(map, SECTORS, sector, 0);
        if (get(map, SECTORS, sector, SECTOR_CEILING) <= floor)
            set(map, SECTORS, sector, SECTOR_CEILING, floor + HEADROOM);
        set(map, SECTORS, sector, SECTOR_SPECIAL, 0);
    }
    /* The table of sectors that cannot see each other was made with the doors shut. */
    for (size_t i = 0; i < map->lumps[REJECT].length; i++) map->lumps[REJECT].bytes[i] = 0;
}

/* No line comes near, and the first line to the east has a roomy sector on this side. */
static bool has_room(const Draft *map, double x, double y) {
    double nearest = INFINITY;
    int side = NO_SIDE;
    for (int line = 0; line < count_of(map, LINEDEFS); line++) {
        int from = get(map, LINEDEFS, line, 0), to = get(map, LINEDEFS, line, 1);
        double y1 = get(map, VERTEXES, from, 1) - y, y2 = get(map, VERTEXES, to, 1) - y;
        if ((y1 > CLEARANCE && y2 > CLEARANCE) || (y1 < -CLEARANCE && y2 < -CLEARANCE)) continue;
        double x1 = get(map, VERTEXES, from, 0) - x, dx = get(map, VERTEXES, to, 0) - x - x1, dy = y2 - y1;
        double along = fmin(1, fmax(0, -(x1 * dx + y1 * dy) / (dx * dx + dy * dy)));
        if (hypot(x1 + along * dx, y1 + along * dy) < CLEARANCE) return false;
        double crossing = (y1 > 0) != (y2 > 0) ? x1 - y1 * dx / dy : -1;
        if (crossing > 0 && crossing < nearest)
            nearest = crossing, side = (uint16_t)get(map, LINEDEFS, line, LINE_FRONT + (dy > 0));
    }
    int sector = get(map, SIDEDEFS, side, SIDE_SECTOR);
    return side != NO_SIDE &&
           get(map, SECTORS, sector, SECTOR_CEILING) - get(map, SECTORS, sector, 0) >= HEADROOM;
}

/* Returns how many monsters it placed. */
static int fill(Draft *map, int pitch, double radius) {
    static const int kinds[] = {3001, 3001, 3004, 9};
    int start[2] = {0}, least[2] = {INT16_MAX, INT16_MAX}, most[2] = {INT16_MIN, INT16_MIN}, count = 0;
    for (int axis = 0; axis < 2; axis++) {
        for (int thing = 0; thing < count_of(map, THINGS); thing++)
            if (get(map, THINGS, thing, THING_TYPE) == THING_PLAYER)
                start[axis] = get(map, THINGS, thing, axis);
        for (int vertex = 0; vertex < count_of(map, VERTEXES); vertex++) {
            int at = get(map, VERTEXES, vertex, axis);
            least[axis] = at < least[axis] ? at : least[axis], most[axis] = at > most[axis] ? at : most[axis];
        }
    }
    chars_clear(&map->lumps[THINGS]);
    draft_add_thing(map, start[0], start[1], 0, THING_PLAYER);
    draft_add_thing(map, start[0], start[1], 0, THING_INVULNERABILITY);
    for (int y = least[1]; y < most[1]; y += pitch)
        for (int x = least[0]; x < most[0]; x += pitch)
            if (hypot(x - start[0], y - start[1]) > CLEARING && hypot(x - start[0], y - start[1]) < radius &&
                has_room(map, x, y + 0.5))
                draft_add_thing(map, x, y, count++ % 8 * 45, kinds[(unsigned)(x / 1024 + y / 1024) % 4]);
    return count;
}

/* Sets `*number` to the map that it took. Returns how many monsters that has, or -1. */
static int write_filled(const Bench *bench, int *number, int pitch, double radius, const char *path) {
    Archive archive = {0};
    Draft map = {0};
    GameError error = {"error: the IWAD lacks a map of Doom II's"};
    *number = archive_add(&archive, bench->iwad, &error) && archive_index(&archive, &error)
                  ? copy_map(&archive, *number, &map)
                  : 0;
    archive_fini(&archive);
    if (!*number) {
        report_lines(stderr, error.text);
        return -1;
    }
    open_up(&map);
    char name[16];
    snprintf(name, sizeof name, "MAP%02d", *number);
    int monsters = fill(&map, pitch, radius);
    bool is_written = draft_write(&map, name, path);
    draft_fini(&map);
    return is_written ? monsters : -1;
}

int fight_write(const Bench *bench, int number, const char *path) {
    return write_filled(bench, &number, FIGHT_PITCH, FIGHT_RADIUS, path);
}

bool crowd_run(Bench *bench) {
    Path wad = bench_scratch_path(bench, "crowd.wad");
    int number = 0,
        monsters = write_filled(bench, &number, bench->is_quick ? QUICK_PITCH : PITCH, INFINITY, wad.text);
    if (monsters < 0) return false;
    bench_section(bench, "a crowd of %d in MAP%02d", monsters, number);
    return scene_measure(bench, &(Scene){"crowd", wad.text,
                                         draft_waking_demo(number, bench->is_quick ? QUICK_TICS : CROWD_TICS),
                                         PEER_DSDA, 7, true, USUAL_PLAYS});
}
