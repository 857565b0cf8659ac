/* Decodes one map into the tables of doom/wad/map.sql, and checks every reference in it. */
#pragma once

#include "game/wad/archive.h"
#include "game/wad/batch.h"

/* Replaces the tables' rows. On failure they are half filled, so call it inside a transaction. */
bool map_import(const Archive *archive, const char *name, const Import *import);

/* What map.c shares with nodes.c. */

typedef struct MapReader {
    const Archive *archive;
    const Lump *marker;
    const Import *import;
    Batch vertexes;
    int line_count, side_count, sector_count;
    int mended; /* references that led nowhere and were replaced */
} MapReader;

/* Empty if the map lacks it. */
Bytes map_part(const MapReader *map, const char *name);
/* The sidedef on one side of a linedef, or BATCH_NULL. */
int32_t map_side(const MapReader *map, uint32_t line, bool is_back);
bool map_fail(const MapReader *map, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Fills wad.segs, wad.subsectors and wad.nodes, and may add to `map->vertexes`. */
bool nodes_import(MapReader *map);
