#include "bench/draft.h"

#include "bench/scene.h"
#include "client/report.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { NAME_SIZE = 8, WAD_HEADER_SIZE = 12, ALL_SKILLS = 7, TICS_TO_RAISE_PISTOL = 19, SLOW_TURN = 256 };

void draft_fini(Draft *draft) {
    for (MapLump lump = 0; lump < MAP_LUMP_COUNT; lump++) chars_fini(&draft->lumps[lump]);
}

static void add_number(Chars *bytes, size_t number, size_t size) {
    for (size_t i = 0; i < size; i++)
        if (!chars_append(bytes, &(char){(char)(number >> 8 * i)}, 1)) abort();
}

static void add_name(Chars *bytes, const char *name) {
    for (int i = 0; i < NAME_SIZE; i++) add_number(bytes, *name ? *name++ : 0, 1);
}

void draft_add(Draft *draft, MapLump lump, const char *fields, ...) {
    va_list values;
    va_start(values, fields);
    for (; *fields; fields++) {
        if (*fields == 'n')
            add_number(&draft->lumps[lump], va_arg(values, int), 2);
        else
            add_name(&draft->lumps[lump], va_arg(values, const char *));
    }
    va_end(values);
}

void draft_add_thing(Draft *draft, int x, int y, int angle, int type) {
    draft_add(draft, THINGS, "nnnnn", x, y, angle, type, ALL_SKILLS);
}

bool draft_write(const Draft *draft, const char *name, const char *path) {
    static const char *const names[MAP_LUMP_COUNT] = {"THINGS", "LINEDEFS", "SIDEDEFS", "VERTEXES",
                                                      "SEGS",   "SSECTORS", "NODES",    "SECTORS",
                                                      "REJECT", "BLOCKMAP"};
    FILE *file = fopen(path, "wb");
    if (!file) return report_error(stderr, "cannot write %s: %s", path, strerror(errno));
    Chars header = {0}, directory = {0};
    size_t offset = WAD_HEADER_SIZE;
    for (int lump = -1; lump < MAP_LUMP_COUNT; lump++) {
        size_t size = lump < 0 ? 0 : draft->lumps[lump].length;
        add_number(&directory, offset, 4);
        add_number(&directory, size, 4);
        add_name(&directory, lump < 0 ? name : names[lump]);
        offset += size;
    }
    add_number(&header, 1 + MAP_LUMP_COUNT, 4);
    add_number(&header, offset, 4);
    fputs("PWAD", file);
    fwrite(header.bytes, 1, header.length, file);
    for (MapLump lump = 0; lump < MAP_LUMP_COUNT; lump++)
        fwrite(chars_text(&draft->lumps[lump]), 1, draft->lumps[lump].length, file);
    fwrite(directory.bytes, 1, directory.length, file);
    chars_fini(&header);
    chars_fini(&directory);
    return report_close(file, path);
}

Demo draft_waking_demo(int map, int tic_count) {
    Demo demo = scene_demo(map);
    scene_add_tics(&demo, 1, (GameCommand){.forward = 1});
    scene_add_tics(&demo, TICS_TO_RAISE_PISTOL, (GameCommand){0});
    scene_add_tics(&demo, 1, (GameCommand){.buttons = GAME_BUTTON_FIRE});
    scene_add_tics(&demo, tic_count - demo.tic_count, (GameCommand){.turn = SLOW_TURN});
    return demo;
}
