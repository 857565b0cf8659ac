#include "game/wad/map.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    THING_SIZE = 10,
    VERTEX_SIZE = 4,
    LINEDEF_SIZE = 14,
    SIDEDEF_SIZE = 30,
    SECTOR_SIZE = 26,
    BLOCKMAP_HEADER_SIZE = 8,
    BLOCKMAP_WORD_LIMIT = 0x10000,
    NO_SIDE = 0xFFFF,
    INDEX_LIMIT = 0x10000,
    THING_LIMIT = 1 << 20,
    UNIT = 0x10000,
};

static const Lump *find_part(const MapReader *map, const char *name) {
    for (int i = 1; i <= map->marker->part_count; i++)
        if (name_is(map->marker[i].name, name)) return &map->marker[i];
    return NULL;
}

Bytes map_part(const MapReader *map, const char *name) {
    const Lump *part = find_part(map, name);
    return part ? part->bytes : (Bytes){map->marker->bytes.data, 0};
}

bool map_fail(const MapReader *map, const char *format, ...) {
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return game_fail(map->import->error, "cannot play %s of \"%s\": %s", map->marker->name.text,
                     archive_path(map->archive, map->marker), cause);
}

static int stated_side(const MapReader *map, uint32_t line, bool is_back) {
    Bytes lines = map_part(map, "LINEDEFS");
    assert(bytes_hold(lines, (uint64_t)line * LINEDEF_SIZE, LINEDEF_SIZE));
    return read_u16(lines.data + (size_t)line * LINEDEF_SIZE + (is_back ? 12 : 10));
}

int32_t map_side(const MapReader *map, uint32_t line, bool is_back) {
    int side = stated_side(map, line, is_back);
    if (side != NO_SIDE && side < map->side_count) return side;
    return is_back ? BATCH_NULL : 0;
}

static bool check_format(const MapReader *map) {
    static const char only[] = "and only Doom's map format is supported";
    if (find_part(map, "TEXTMAP")) return map_fail(map, "it is a UDMF map, %s", only);
    if (find_part(map, "BEHAVIOR")) return map_fail(map, "it is a Hexen map, %s", only);
    if (find_part(map, "LEAFS") || find_part(map, "MACROS") || bytes_start_with(map->marker->bytes, "IWAD") ||
        bytes_start_with(map->marker->bytes, "PWAD"))
        return map_fail(map, "it is a Doom 64 map, %s", only);
    return true;
}

static bool count_records(const MapReader *map, const char *part, size_t size, size_t limit, int *count) {
    size_t records = map_part(map, part).size / size;
    *count = (int)records;
    if (records == 0) return map_fail(map, "its %s lump is missing or empty", part);
    return records <= limit ||
           map_fail(map, "its %s lump has %zu records, and the limit is %zu", part, records, limit);
}

static bool import_things(const MapReader *map) {
    if (map_part(map, "THINGS").size < THING_SIZE)
        return map_fail(map, "it has no things, and so no player start");
    int count;
    if (!count_records(map, "THINGS", THING_SIZE, THING_LIMIT, &count)) return false;
    Batch things = {"wad.things", {{"id"}, {"x"}, {"y"}, {"angle"}, {"type"}, {"flags"}}};
    for (const uint8_t *at = map_part(map, "THINGS").data; count-- > 0; at += THING_SIZE)
        batch_add(&things, (Cell[]){{read_i16(at)},
                                    {read_i16(at + 2)},
                                    {read_i16(at + 4)},
                                    {read_i16(at + 6)},
                                    {read_u16(at + 8)}});
    return batch_finish(&things, map->import);
}

static bool read_vertexes(MapReader *map) {
    int count;
    if (!count_records(map, "VERTEXES", VERTEX_SIZE, THING_LIMIT, &count)) return false;
    for (const uint8_t *at = map_part(map, "VERTEXES").data; count-- > 0; at += VERTEX_SIZE)
        batch_add(&map->vertexes, (Cell[]){{read_i16(at) * UNIT}, {read_i16(at + 2) * UNIT}});
    return !map->vertexes.has_failed || game_fail_memory(map->import->error);
}

static bool import_sectors(MapReader *map) {
    if (!count_records(map, "SECTORS", SECTOR_SIZE, INDEX_LIMIT, &map->sector_count)) return false;
    Batch sectors = {"wad.sectors",
                     {{"id"},
                      {"floor_height"},
                      {"ceiling_height"},
                      {"floor_flat", FIELD_NAME},
                      {"ceiling_flat", FIELD_NAME},
                      {"light_level"},
                      {"special"},
                      {"tag"}}};
    const uint8_t *at = map_part(map, "SECTORS").data;
    for (int i = 0; i < map->sector_count; i++, at += SECTOR_SIZE)
        batch_add(&sectors, (Cell[]){{read_i16(at)},
                                     {read_i16(at + 2)},
                                     {.name = name_from(at + 4)},
                                     {.name = name_from(at + 12)},
                                     {read_i16(at + 20)},
                                     {read_u16(at + 22)},
                                     {read_u16(at + 24)}});
    return batch_finish(&sectors, map->import);
}

static bool import_sides(MapReader *map) {
    if (!count_records(map, "SIDEDEFS", SIDEDEF_SIZE, INDEX_LIMIT, &map->side_count)) return false;
    Batch sides = {"wad.sidedefs",
                   {{"id"},
                    {"x_offset"},
                    {"y_offset"},
                    {"upper_texture", FIELD_NAME},
                    {"lower_texture", FIELD_NAME},
                    {"middle_texture", FIELD_NAME},
                    {"sector"}}};
    const uint8_t *at = map_part(map, "SIDEDEFS").data;
    for (int i = 0; i < map->side_count; i++, at += SIDEDEF_SIZE) {
        bool has_sector = read_u16(at + 28) < map->sector_count;
        map->mended += !has_sector;
        batch_add(&sides, (Cell[]){{read_i16(at)},
                                   {read_i16(at + 2)},
                                   {.name = name_from(at + 4)},
                                   {.name = name_from(at + 12)},
                                   {.name = name_from(at + 20)},
                                   {has_sector ? read_u16(at + 28) : 0}});
    }
    return batch_finish(&sides, map->import);
}

static bool import_lines(MapReader *map) {
    Batch lines = {"wad.linedefs",
                   {{"id"},
                    {"v1"},
                    {"v2"},
                    {"flags"},
                    {"special"},
                    {"tag"},
                    {"front_side"},
                    {"back_side", FIELD_OPTIONAL}}};
    const uint8_t *at = map_part(map, "LINEDEFS").data;
    for (int i = 0; i < map->line_count; i++, at += LINEDEF_SIZE) {
        int v1 = read_u16(at), v2 = read_u16(at + 2), last = v1 > v2 ? v1 : v2;
        if (last >= map->vertexes.count) {
            batch_discard(&lines);
            return map_fail(map, "linedef %d refers to vertex %d, but there are only %d", i, last,
                            map->vertexes.count);
        }
        int32_t front = map_side(map, (uint32_t)i, false), back = map_side(map, (uint32_t)i, true);
        map->mended += (front != read_u16(at + 10)) + (back == BATCH_NULL && read_u16(at + 12) != NO_SIDE);
        batch_add(
            &lines,
            (Cell[]){
                {v1}, {v2}, {read_u16(at + 4)}, {read_u16(at + 6)}, {read_u16(at + 8)}, {front}, {back}});
    }
    return batch_finish(&lines, map->import);
}

static bool import_header(const MapReader *map) {
    Bytes grid = map_part(map, "BLOCKMAP"), reject = map_part(map, "REJECT");
    size_t size = ((size_t)map->sector_count * (size_t)map->sector_count + 7) / 8;
    if (reject.size > size) reject.size = size;
    int32_t own_size = (int32_t)reject.size;
    while (reject.size > 0 && reject.data[reject.size - 1] == 0) reject.size--;
    if (reject.size == 0) size = 0;
    uint8_t *padded = calloc(size + 1, 1);
    if (!padded) return game_fail_memory(map->import->error);
    memcpy(padded, reject.data, reject.size);
    bool has_grid = grid.size >= BLOCKMAP_HEADER_SIZE;
    Batch header = {"wad.map",
                    {{"name", FIELD_NAME},
                     {"grid_x", FIELD_OPTIONAL},
                     {"grid_y", FIELD_OPTIONAL},
                     {"reject", FIELD_BYTES},
                     {"reject_size"}}};
    batch_add(&header, (Cell[]){{.name = map->marker->name},
                                {has_grid ? read_i16(grid.data) : BATCH_NULL},
                                {has_grid ? read_i16(grid.data + 2) : BATCH_NULL},
                                {.bytes = {padded, size}},
                                {own_size}});
    bool ok = batch_finish(&header, map->import);
    free(padded);
    return ok;
}

static bool import_blockmap(const MapReader *map) {
    Bytes lump = map_part(map, "BLOCKMAP");
    size_t count = lump.size / 2 <= BLOCKMAP_WORD_LIMIT ? lump.size / 2 : 0;
    Batch words = {"wad.blockmap", {{"id"}, {"word"}}};
    for (size_t i = 0; i < count; i++) batch_add(&words, (Cell[]){{read_u16(lump.data + 2 * i)}});
    return batch_finish(&words, map->import);
}

bool map_import(const Archive *archive, const char *name, const Import *import) {
    static const char clear[] = "TRUNCATE wad.map, wad.things, wad.vertexes, wad.linedefs, wad.sidedefs, "
                                "wad.sectors, wad.segs, wad.subsectors, wad.nodes, wad.blockmap";
    MapReader map = {
        archive, archive_find(archive, SECTION_MAPS, name), import, {"wad.vertexes", {{"id"}, {"x"}, {"y"}}}};
    if (!map.marker)
        return game_fail(import->error, "there is no map %s in \"%s\"%s", name, archive->files[0].path,
                         archive->file_count > 1 ? " or the files added to it" : "");
    bool ok = check_format(&map) && import_execute(import, clear) && import_things(&map) &&
              read_vertexes(&map) && import_sectors(&map) && import_sides(&map) &&
              count_records(&map, "LINEDEFS", LINEDEF_SIZE, INDEX_LIMIT, &map.line_count) &&
              nodes_import(&map) && import_lines(&map) && batch_finish(&map.vertexes, import) &&
              import_header(&map) && import_blockmap(&map);
    batch_discard(&map.vertexes);
    if (ok && map.mended > 0)
        import_warn(import,
                    "%s of \"%s\" refers to sidedefs or sectors that it lacks; references replaced: %d", name,
                    archive_path(archive, map.marker), map.mended);
    return ok;
}
