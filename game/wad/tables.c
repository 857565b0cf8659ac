#include "game/wad/tables.h"

#include "game/wad/batch.h"

enum {
    ANIMATION_SIZE = 23, /* a kind, the last name, the first, and 32 bits of tics */
    END_OF_ANIMATIONS = 255,
    SWITCH_SIZE = 20, /* two names, and 16 bits of edition */
    NAME_SIZE = NAME_LENGTH + 1,
    RECORD_LIMIT = 4096,
    BLEND_SIZE = 256 * 256,
};

/* How many whole records the lump has room for. */
static size_t record_count(const Lump *lump, size_t size, const Import *import) {
    size_t count = lump ? lump->bytes.size / size : 0;
    if (count <= RECORD_LIMIT) return count;
    import_warn(import, "only the first %d entries of %s are read", RECORD_LIMIT, lump->name.text);
    return RECORD_LIMIT;
}

static bool import_animations(const Lump *lump, const Import *import) {
    Batch rows = {"wad.animations",
                  {{"id"},
                   {"is_flat", FIELD_BOOLEAN},
                   {"last_name", FIELD_NAME},
                   {"first_name", FIELD_NAME},
                   {"tics"}}};
    for (size_t i = 0, count = record_count(lump, ANIMATION_SIZE, import); i < count; i++) {
        const uint8_t *at = lump->bytes.data + i * ANIMATION_SIZE, *last = at + 1, *first = last + NAME_SIZE;
        if (*at == END_OF_ANIMATIONS) break;
        batch_add(&rows, (Cell[]){{!(*at & 1)},
                                  {.name = name_from(last)},
                                  {.name = name_from(first)},
                                  {(int32_t)read_u32(first + NAME_SIZE)}});
    }
    return batch_finish(&rows, import);
}

static bool import_switches(const Lump *lump, const Import *import) {
    Batch rows = {"wad.switches",
                  {{"id"}, {"off_texture", FIELD_NAME}, {"on_texture", FIELD_NAME}, {"edition"}}};
    for (size_t i = 0, count = record_count(lump, SWITCH_SIZE, import); i < count; i++) {
        const uint8_t *off = lump->bytes.data + i * SWITCH_SIZE, *on = off + NAME_SIZE;
        int edition = read_i16(on + NAME_SIZE);
        if (edition == 0) break;
        batch_add(&rows, (Cell[]){{.name = name_from(off)}, {.name = name_from(on)}, {edition}});
    }
    return batch_finish(&rows, import);
}

static bool import_colour_maps(const Archive *archive, const Import *import) {
    Batch colormaps = {"wad.colormaps", {{"id"}, {"name", FIELD_NAME}, {"shades", FIELD_BYTES}}};
    Batch blends = {"wad.blends", {{"id"}, {"name", FIELD_NAME}, {"colours", FIELD_BYTES}}};
    for (const Lump *lump = archive->lumps; lump < archive->lumps + archive->lump_count; lump++) {
        bool is_blend = lump->section == SECTION_GLOBAL && lump->bytes.size == BLEND_SIZE;
        if ((!is_blend && lump->section != SECTION_COLORMAPS) || !archive_uses(archive, lump)) continue;
        if (lump->bytes.size < SHADES_SIZE)
            import_warn(import, "the colormap %s of \"%s\" is cut short, and is left out", lump->name.text,
                        archive_path(archive, lump));
        else
            batch_add(is_blend ? &blends : &colormaps,
                      (Cell[]){{.name = lump->name},
                               {.bytes = {lump->bytes.data, is_blend ? BLEND_SIZE : SHADES_SIZE}}});
    }
    bool ok = batch_finish(&colormaps, import) && batch_finish(&blends, import);
    batch_discard(&blends);
    return ok;
}

bool tables_import(const Archive *archive, const Import *import) {
    return import_animations(archive_find(archive, SECTION_GLOBAL, "ANIMATED"), import) &&
           import_switches(archive_find(archive, SECTION_GLOBAL, "SWITCHES"), import) &&
           import_colour_maps(archive, import);
}
