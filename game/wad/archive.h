/* The WAD files of a game, in memory, as one directory of lumps in which later files win. */
#pragma once

#include "game/wad/file.h"
#include "game/wad/names.h"
#include "game/wad/report.h"
#include "game/wad/unzip.h"

/* All but the last are those of the SQL type wad.section. */
typedef enum Section {
    SECTION_GLOBAL,
    SECTION_FLATS,
    SECTION_SPRITES,
    SECTION_MAPS,
    SECTION_COLORMAPS,
    SECTION_NONE
} Section;

enum { FLAT_SIDE = 64, FLAT_SIZE = FLAT_SIDE * FLAT_SIDE };

typedef struct Lump {
    Name name;
    Bytes bytes;
    int file;
    Section section;     /* none for markers and for the parts of maps */
    bool is_among_flats; /* markers inside a range are too */
    bool is_picture;     /* it has been decoded as one */
    int part_count;      /* of a map: its parts are the lumps that follow it */
} Lump;

/* A zip archive counts as one file, with the lumps of all its WADs. */
typedef struct WadFile {
    char *path;    /* absolute */
    char name[32]; /* the start of the name that it was given by, which may be a link's */
    uint8_t *data;
    size_t size;
    char hash[32];
    ZipContents unpacked;
} WadFile;

typedef struct Archive {
    WadFile *files;
    Lump *lumps;
    int file_count, lump_count;
    NameTable names[SECTION_NONE];
} Archive;

/* Start from a zeroed Archive, add each file, then index it. */
bool archive_add(Archive *archive, const char *path, GameError *error);
bool archive_index(Archive *archive, GameError *error);
/* Gives each file its `hash`. */
void archive_hash(Archive *archive);
/* Gives back the memory of the pictures and flats, whose lumps are empty from then on. */
void archive_drop_pictures(Archive *archive);
void archive_fini(Archive *archive);

/* The lump in force, or NULL. */
const Lump *archive_find(const Archive *archive, Section section, const char *name);
/* The naming of the maps in some files: bits for E1M1 and for MAP01, or 0 if they have no such map. */
enum { MAPS_IN_EPISODES = 1, MAPS_NUMBERED = 2 };
int archive_map_names(const Archive *archive, int first_file, int last_file);
bool archive_uses(const Archive *archive, const Lump *lump);
const char *archive_path(const Archive *archive, const Lump *lump);
/* Fills wad.files and wad.lumps. */
bool archive_import(const Archive *archive, const Import *import);
