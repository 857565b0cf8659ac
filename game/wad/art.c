#include "game/wad/art.h"

#include "game/wad/batch.h"
#include "game/wad/png.h"
#include "game/wad/tables.h"
#include "storage/base/machine.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum {
    PALETTE_SIZE = 768,
    SCREEN_WIDTH = 320,
    PICTURE_HEADER_SIZE = 8,
    POST_FRAME_SIZE = 4, /* the top, the length, and a spare byte at each end */
    END_OF_COLUMN = 255,
    TEXTURE_HEADER_SIZE = 22,
    TEXTURE_PATCH_SIZE = 10,
    TEXEL_LIMIT = 1 << 29,
    ROW_LIMIT = 1 << 23,
};

struct Art {
    Archive *archive;
    Batch pictures, columns, posts, flats, flat_lumps;
    ColourMatcher matcher;
    uint8_t *texels;
    size_t texel_count, texel_capacity;
    const Lump *unread; /* the first of the sprites and PNGs that could not be read */
    int unread_count;
    bool is_decoded;
    GameError error;
};

static bool import_colours(const Archive *archive, const Import *import) {
    const Lump *palettes = archive_find(archive, SECTION_GLOBAL, "PLAYPAL");
    const Lump *shades = archive_find(archive, SECTION_GLOBAL, "COLORMAP");
    if (!palettes || !shades)
        return game_fail(import->error,
                         "\"%s\" is not an IWAD: it has no %s lump\nhint: Load a PWAD with -file.",
                         archive->files[0].path, palettes ? "COLORMAP" : "PLAYPAL");
    const Lump *cut = palettes->bytes.size < PALETTE_SIZE ? palettes
                      : shades->bytes.size < SHADES_SIZE  ? shades
                                                          : NULL;
    if (cut)
        return game_fail(import->error, "lump %s of \"%s\" is cut short", cut->name.text,
                         archive_path(archive, cut));
    Batch colours = {"wad.colours", {{"palettes", FIELD_BYTES}, {"shades", FIELD_BYTES}}};
    batch_add(&colours, (Cell[]){{.bytes = {palettes->bytes.data, palettes->bytes.size}},
                                 {.bytes = {shades->bytes.data, shades->bytes.size}}});
    return batch_finish(&colours, import);
}

/* A top that does not pass the one before is relative to it, which is how tall pictures reach past 254. */
static bool decode_column(Art *art, Bytes lump, size_t at) {
    int first_post = art->posts.count;
    for (int top = -1; at < lump.size && lump.data[at] != END_OF_COLUMN;) {
        if (!bytes_hold(lump, at, POST_FRAME_SIZE) || art->posts.count - first_post > PICTURE_SIDE_LIMIT)
            return false;
        int length = lump.data[at + 1];
        if (!bytes_hold(lump, at + POST_FRAME_SIZE, (uint64_t)length)) return false;
        top = lump.data[at] + (lump.data[at] <= top ? top : 0);
        if (length > 0)
            batch_add(&art->posts, (Cell[]){{top}, {length}, {(int32_t)(art->texel_count + at + 3)}});
        at += POST_FRAME_SIZE + (size_t)length;
    }
    batch_add(&art->columns, (Cell[]){{first_post}, {art->posts.count - 1}});
    return at < lump.size;
}

static bool decode_columns(Art *art, Bytes lump) {
    if (lump.size < PICTURE_HEADER_SIZE) return false;
    int width = read_i16(lump.data), height = read_i16(lump.data + 2);
    if (width < 1 || width > PICTURE_SIDE_LIMIT || height < 1 || height > PICTURE_SIDE_LIMIT) return false;
    size_t table_end = PICTURE_HEADER_SIZE + 4 * (size_t)width;
    if (table_end > lump.size) return false;
    for (size_t at = PICTURE_HEADER_SIZE; at < table_end && art->posts.count <= ROW_LIMIT; at += 4)
        if (read_u32(lump.data + at) < table_end || !decode_column(art, lump, read_u32(lump.data + at)))
            return false;
    return true;
}

/* What is wider than the screen is drawn centred on it, so an offset that would centre it again is dropped.
 */
static void list_picture(Art *art, const Lump *lump, PngShape shape, int first_column) {
    bool is_sprite = lump->section == SECTION_SPRITES;
    batch_add(&art->pictures, (Cell[]){{.name = lump->name},
                                       {is_sprite},
                                       {shape.width},
                                       {shape.height},
                                       {is_sprite || shape.width <= SCREEN_WIDTH ? shape.left_offset : 0},
                                       {shape.top_offset},
                                       {first_column}});
}

/* Nothing marks a lump as a picture, so any that decodes as one is taken. */
static bool add_picture(Art *art, const Lump *lump) {
    int first_column = art->columns.count, first_post = art->posts.count;
    if (!decode_columns(art, lump->bytes)) {
        art->columns.count = first_column;
        art->posts.count = first_post;
        return false;
    }
    const uint8_t *header = lump->bytes.data;
    assert(bytes_hold(lump->bytes, 0, PICTURE_HEADER_SIZE));
    assert(art->texel_count + lump->bytes.size <= art->texel_capacity);
    list_picture(
        art, lump,
        (PngShape){read_i16(header), read_i16(header + 2), read_i16(header + 4), read_i16(header + 6)},
        first_column);
    memcpy(art->texels + art->texel_count, header, lump->bytes.size);
    art->texel_count += lump->bytes.size;
    return true;
}

static void add_png_column(Art *art, const int16_t *colours, PngShape shape) {
    int first_post = art->posts.count;
    for (int y = 0; y < shape.height; y++) {
        int top = y, first_texel = (int)art->texel_count;
        for (; y < shape.height && colours[(size_t)y * (size_t)shape.width] != CLEAR_TEXEL; y++)
            art->texels[art->texel_count++] = (uint8_t)colours[(size_t)y * (size_t)shape.width];
        if (y > top) batch_add(&art->posts, (Cell[]){{top}, {y - top}, {first_texel}});
    }
    assert(art->texel_count <= art->texel_capacity);
    batch_add(&art->columns, (Cell[]){{first_post}, {art->posts.count - 1}});
}

static void note_unread(Art *art, const Lump *lump) {
    if (art->unread_count++ == 0) art->unread = lump;
}

/* NULL, with a warning to come, if it cannot be read. */
static int16_t *read_png(Art *art, const Lump *lump, PngShape *shape) {
    int16_t *colours =
        measure_png(lump->bytes, shape) ? decode_png(lump->bytes, *shape, &art->matcher) : NULL;
    if (!colours) note_unread(art, lump);
    return colours;
}

static void add_png_picture(Art *art, const Lump *lump) {
    PngShape shape;
    int16_t *colours = read_png(art, lump, &shape);
    if (!colours) return;
    list_picture(art, lump, shape, art->columns.count);
    for (int x = 0; x < shape.width; x++) add_png_column(art, colours + x, shape);
    free(colours);
}

static bool add_pictures(Art *art) {
    const Archive *archive = art->archive;
    for (Lump *lump = archive->lumps; lump < archive->lumps + archive->lump_count; lump++) {
        if ((lump->section != SECTION_GLOBAL && lump->section != SECTION_SPRITES) ||
            !archive_uses(archive, lump))
            continue;
        if (is_png(lump->bytes))
            add_png_picture(art, lump);
        else if (add_picture(art, lump))
            lump->is_picture = true;
        else if (lump->section == SECTION_SPRITES)
            note_unread(art, lump);
        if (art->posts.count > ROW_LIMIT || art->columns.count > ROW_LIMIT)
            return game_fail(&art->error, "\"%s\" has too many pictures: the limit is %d columns or posts",
                             archive_path(archive, lump), ROW_LIMIT);
    }
    return true;
}

/* A PNG of another size is scaled to a flat's. */
static void copy_flat(Art *art, const Lump *lump, uint8_t *texels) {
    if (!is_png(lump->bytes)) {
        memcpy(texels, lump->bytes.data, lump->bytes.size < FLAT_SIZE ? lump->bytes.size : FLAT_SIZE);
        return;
    }
    PngShape shape;
    int16_t *colours = read_png(art, lump, &shape);
    for (int i = 0; colours && i < FLAT_SIZE; i++) {
        int x = i % FLAT_SIDE * shape.width / FLAT_SIDE, y = i / FLAT_SIDE * shape.height / FLAT_SIDE;
        int colour = colours[y * shape.width + x];
        texels[i] = (uint8_t)(colour == CLEAR_TEXEL ? 0 : colour);
    }
    free(colours);
}

/* A flat has the id of the first lump of its name, which saves go by, and the place and texels of the last.
 */
static bool add_flats(Art *art) {
    const Archive *archive = art->archive;
    NameTable places, ids = {0};
    bool ok = name_table_init(&places, (size_t)archive->lump_count) &&
              name_table_init(&ids, (size_t)archive->lump_count);
    const Lump *end = archive->lumps + (ok ? archive->lump_count : 0);
    int place = 0;
    for (const Lump *lump = archive->lumps; lump < end; lump++) {
        if (!lump->is_among_flats) continue;
        if (lump->section != SECTION_FLATS)
            place++;
        else if (archive_uses(archive, lump))
            name_table_set(&places, lump->name, place++);
    }
    for (const Lump *lump = archive->lumps; lump < end; lump++) {
        if (lump->section != SECTION_FLATS) continue;
        if (name_table_get(&ids, lump->name) < 0) {
            name_table_set(&ids, lump->name, art->flats.count);
            batch_add(&art->flats, (Cell[]){{.name = lump->name},
                                            {name_table_get(&places, lump->name)},
                                            {(int32_t)art->texel_count}});
            assert(art->texel_count + FLAT_SIZE <= art->texel_capacity);
            copy_flat(art, archive_find(archive, SECTION_FLATS, lump->name.text),
                      art->texels + art->texel_count);
            art->texel_count += FLAT_SIZE;
        }
        batch_add(&art->flat_lumps, (Cell[]){{lump->file}, {name_table_get(&ids, lump->name)}});
    }
    name_table_fini(&places);
    name_table_fini(&ids);
    return ok || game_fail_memory(&art->error);
}

/* Room for every lump in force, since which of them are pictures is not known yet. */
static bool allocate_texels(Art *art) {
    size_t size = 1;
    for (const Lump *lump = art->archive->lumps; lump < art->archive->lumps + art->archive->lump_count;
         lump++) {
        if (!archive_uses(art->archive, lump)) continue;
        PngShape shape;
        size += lump->section == SECTION_FLATS ? FLAT_SIZE : lump->bytes.size;
        if (measure_png(lump->bytes, &shape)) size += (size_t)shape.width * (size_t)shape.height;
        if (size > TEXEL_LIMIT)
            return game_fail(&art->error,
                             "\"%s\" is too large: the limit is 512 MB of lumps and unpacked PNGs",
                             archive_path(art->archive, lump));
    }
    art->texels = calloc(size, 1);
    if (!art->texels) return game_fail_memory(&art->error);
    art->texel_capacity = size;
    machine_prefer_huge_pages(art->texels, size);
    return true;
}

Art *art_decode(Archive *archive) {
    Art *art = malloc(sizeof *art);
    if (!art) return NULL;
    *art = (Art){
        archive,
        {"wad.pictures",
         {{"id"},
          {"name", FIELD_NAME},
          {"is_sprite", FIELD_BOOLEAN},
          {"width"},
          {"height"},
          {"left_offset"},
          {"top_offset"},
          {"first_column"}}},
        {"wad.columns", {{"id"}, {"first_post"}, {"last_post"}}},
        {"wad.posts", {{"id"}, {"top"}, {"length"}, {"first_texel"}}},
        {"wad.flats", {{"id"}, {"name", FIELD_NAME}, {"place"}, {"first_texel"}}},
        {"wad.flat_lumps", {{"id"}, {"file"}, {"flat"}}},
    };
    const Lump *palettes = archive_find(archive, SECTION_GLOBAL, "PLAYPAL");
    if (palettes && palettes->bytes.size >= PALETTE_SIZE) art->matcher.palette = palettes->bytes.data;
    art->is_decoded = allocate_texels(art) && add_flats(art) && add_pictures(art);
    return art;
}

void art_free(Art *art) {
    if (!art) return;
    Batch *batches[] = {&art->pictures, &art->columns, &art->posts, &art->flats, &art->flat_lumps};
    for (size_t i = 0; i < sizeof batches / sizeof *batches; i++) batch_discard(batches[i]);
    free(art->matcher.nearest);
    free(art->texels);
    free(art);
}

/* They are copied twice on their way, and the second copy takes the place of the original. */
static bool import_texels(Art *art, const Import *import) {
    ColonnadeStatement *insert = colonnade_prepare(import->session, "INSERT INTO wad.texels VALUES ($1)");
    bool ok = insert && colonnade_bind_bytes(insert, 1, art->texels, art->texel_count);
    free(art->texels);
    art->texels = NULL;
    ok = (ok && colonnade_run(insert)) || game_fail_sql(import->error, import->session);
    colonnade_statement_free(insert);
    return ok;
}

static bool import_pictures(Art *art, const Import *import) {
    if (!art->is_decoded) {
        *import->error = art->error;
        return false;
    }
    if (art->unread)
        import_warn(import,
                    "pictures that are damaged, of an unknown format or over %d texels across are left out: "
                    "%d, such as %s in \"%s\"",
                    PICTURE_SIDE_LIMIT, art->unread_count, art->unread->name.text,
                    archive_path(art->archive, art->unread));
    return import_texels(art, import) && batch_finish(&art->pictures, import) &&
           batch_finish(&art->columns, import) && batch_finish(&art->posts, import) &&
           batch_finish(&art->flats, import) && batch_finish(&art->flat_lumps, import);
}

typedef struct Textures {
    Bytes patch_names;
    NameTable seen;
    int count; /* of definitions, repeated or not */
    Batch textures, patches;
} Textures;

/* How many entries a lump that starts with their count really holds. */
static uint32_t entry_count(Bytes lump, size_t entry_size) {
    if (lump.size < 4) return 0;
    size_t room = (lump.size - 4) / entry_size;
    return read_u32(lump.data) < room ? read_u32(lump.data) : (uint32_t)room;
}

static bool add_texture(Textures *textures, Bytes lump, size_t at) {
    if (!bytes_hold(lump, at, TEXTURE_HEADER_SIZE)) return false;
    const uint8_t *header = lump.data + at;
    int width = read_i16(header + 12), height = read_i16(header + 14), count = read_u16(header + 20);
    if (!bytes_hold(lump, at + TEXTURE_HEADER_SIZE, (uint64_t)count * TEXTURE_PATCH_SIZE)) return false;
    if (width > PICTURE_SIDE_LIMIT || height > PICTURE_SIDE_LIMIT || textures->patches.count > ROW_LIMIT)
        return false;
    Name name = name_from(header);
    int place = textures->count++;
    if (name_table_get(&textures->seen, name) >= 0) return true;
    int id = textures->textures.count;
    name_table_set(&textures->seen, name, id);
    batch_add(&textures->textures,
              (Cell[]){{.name = name}, {place}, {width > 0 ? width : 1}, {height > 0 ? height : 1}});
    for (const uint8_t *patch = header + TEXTURE_HEADER_SIZE; count-- > 0; patch += TEXTURE_PATCH_SIZE) {
        size_t number = (size_t)read_u16(patch + 4);
        bool is_named = number < entry_count(textures->patch_names, NAME_LENGTH);
        Name picture =
            is_named ? name_from(textures->patch_names.data + 4 + number * NAME_LENGTH) : name_from("?");
        batch_add(&textures->patches,
                  (Cell[]){{id}, {.name = picture}, {read_i16(patch)}, {read_i16(patch + 2)}});
    }
    return true;
}

static bool add_textures(Textures *textures, Bytes lump) {
    uint32_t count = entry_count(lump, 4);
    for (size_t i = 0; i < count; i++)
        if (!add_texture(textures, lump, read_u32(lump.data + 4 + 4 * i))) return false;
    return lump.size >= 4 && count == read_u32(lump.data);
}

static bool import_textures(const Archive *archive, const Import *import) {
    const Lump *names = archive_find(archive, SECTION_GLOBAL, "PNAMES");
    const Lump *lists[] = {archive_find(archive, SECTION_GLOBAL, "TEXTURE1"),
                           archive_find(archive, SECTION_GLOBAL, "TEXTURE2")};
    if (!names || !lists[0])
        return game_fail(import->error, "\"%s\" is not an IWAD: it has no %s lump", archive->files[0].path,
                         names ? "TEXTURE1" : "PNAMES");
    Textures textures = {
        .patch_names = names->bytes,
        .textures = {"wad.textures", {{"id"}, {"name", FIELD_NAME}, {"place"}, {"width"}, {"height"}}},
        .patches = {"wad.texture_patches", {{"id"}, {"texture"}, {"picture", FIELD_NAME}, {"x"}, {"y"}}},
    };
    size_t count = entry_count(lists[0]->bytes, 4) + (lists[1] ? entry_count(lists[1]->bytes, 4) : 0);
    bool ok = name_table_init(&textures.seen, count) || game_fail_memory(import->error);
    for (int i = 0; ok && i < 2; i++)
        if (lists[i] && !add_textures(&textures, lists[i]->bytes))
            ok = game_fail(import->error,
                           "lump %s of \"%s\" is damaged, or has a texture over %d texels across",
                           lists[i]->name.text, archive_path(archive, lists[i]), PICTURE_SIDE_LIMIT);
    ok = ok && batch_finish(&textures.textures, import) && batch_finish(&textures.patches, import);
    batch_discard(&textures.textures);
    batch_discard(&textures.patches);
    name_table_fini(&textures.seen);
    return ok;
}

bool art_import(Art *art, const Import *import) {
    if (!art) return game_fail_memory(import->error);
    if (!import_colours(art->archive, import) || !import_textures(art->archive, import) ||
        !tables_import(art->archive, import))
        return false;
    archive_drop_pictures(art->archive);
    return import_pictures(art, import);
}
