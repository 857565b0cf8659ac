#include "game/wad/archive.h"

#include "game/wad/batch.h"
#include "game/wad/png.h"
#include "storage/base/utf8.h"

#include <assert.h>
#include <libdeflate.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { HEADER_SIZE = 12, ENTRY_SIZE = 16, LUMP_LIMIT = 1 << 20 };

static bool is_among(Name name, const char *const *list) {
    while (*list && !name_is(name, *list)) list++;
    return *list;
}

static bool is_map_part(Name name) {
    static const char *const parts[] = {"THINGS", "LINEDEFS", "SIDEDEFS", "VERTEXES", "SEGS",     "SSECTORS",
                                        "NODES",  "SECTORS",  "REJECT",   "BLOCKMAP", "BEHAVIOR", "TEXTMAP",
                                        "ZNODES", "ENDMAP",   "LEAFS",    "LIGHTS",   "MACROS",   NULL};
    return is_among(name, parts);
}

static bool is_map_name(Name name) {
    const char *text = name.text;
    if (text[0] == 'E')
        return ascii_is_digit(text[1]) && text[2] == 'M' && ascii_is_digit(text[3]) && !text[4];
    return strncmp(text, "MAP", 3) == 0 && ascii_is_digit(text[3]) && ascii_is_digit(text[4]) && !text[5];
}

static Section section_closed_by(Name name) {
    if (name_is(name, "F_END") || name_is(name, "FF_END")) return SECTION_FLATS;
    if (name_is(name, "S_END") || name_is(name, "SS_END")) return SECTION_SPRITES;
    return name_is(name, "C_END") || name_is(name, "CC_END") ? SECTION_COLORMAPS : SECTION_NONE;
}

/* A range may open with one spelling of its marker and close with the other. */
static Section section_after(Name name, Section section) {
    if (name_is(name, "F_START") || name_is(name, "FF_START")) return SECTION_FLATS;
    if (name_is(name, "S_START") || name_is(name, "SS_START")) return SECTION_SPRITES;
    if (name_is(name, "C_START") || name_is(name, "CC_START")) return SECTION_COLORMAPS;
    return section_closed_by(name) == SECTION_NONE ? section : SECTION_GLOBAL;
}

static void assign_sections(Lump *lumps, int count) {
    Section section = SECTION_GLOBAL;
    for (int i = 0; i < count; i += 1 + lumps[i].part_count) {
        Lump *lump = &lumps[i];
        Section next = section_after(lump->name, section);
        lump->is_among_flats = next == section && section == SECTION_FLATS;
        section = next;
        while (i + 1 + lump->part_count < count && is_map_part(lump[1 + lump->part_count].name) &&
               (section == SECTION_GLOBAL || is_map_name(lump->name)))
            lump->part_count++;
        if (lump->part_count > 0 || (section == SECTION_GLOBAL && is_map_name(lump->name)))
            lump->section = SECTION_MAPS;
        else if (lump->bytes.size > 0)
            lump->section = section;
    }
}

/* Some editors save a 65th row, and some flats are several squares tall. */
static bool has_flat_size(Bytes bytes) {
    return bytes.size >= FLAT_SIZE && (bytes.size <= FLAT_SIZE + FLAT_SIDE || bytes.size % FLAT_SIZE == 0);
}

/* A picture's first column follows its header of 8 bytes and its table of columns. */
static bool starts_as_picture(Bytes bytes) {
    return bytes.size > 12 && read_u32(bytes.data + 8) == 8 + 4 * (uint32_t)read_u16(bytes.data);
}

/* Doom finds a lump by its name wherever it lies, and a range that a file only closes was opened by the IWAD.
 * So what is no flat among flats, and what suits such a range, is listed again in that section, after the
 * file's `count` lumps. Returns how many there are then, which is at most twice as many. */
static int repeat_strays(Lump *lumps, int count) {
    int total = count, first_loose = 0;
    for (int i = 0; i < count; i++) {
        const Lump *lump = &lumps[i];
        if (lump->section == SECTION_FLATS && !is_png(lump->bytes) &&
            (!has_flat_size(lump->bytes) || starts_as_picture(lump->bytes)))
            lumps[total++] = (Lump){lump->name, lump->bytes, lump->file, SECTION_GLOBAL};
        Section closed = section_closed_by(lump->name);
        for (const Lump *loose = lumps + first_loose; closed != SECTION_NONE && loose < lump; loose++)
            if (loose->section == SECTION_GLOBAL &&
                (closed == SECTION_FLATS ? has_flat_size(loose->bytes)
                                         : closed == SECTION_SPRITES && starts_as_picture(loose->bytes)))
                lumps[total++] =
                    (Lump){loose->name, loose->bytes, loose->file, closed, closed == SECTION_FLATS};
        if (closed != SECTION_NONE || section_after(lump->name, SECTION_NONE) != SECTION_NONE)
            first_loose = i + 1;
    }
    assert(total <= 2 * count);
    return total;
}

static bool check_header(Bytes file, const char *path, GameError *error) {
    if (file.size == 0) return game_fail(error, "\"%s\" is empty", path);
    if (!bytes_start_with(file, "IWAD") && !bytes_start_with(file, "PWAD"))
        return game_fail(error, "\"%s\" is not a WAD: it starts with neither IWAD nor PWAD", path);
    if (file.size < HEADER_SIZE ||
        !bytes_hold(file, read_u32(file.data + 8), (uint64_t)read_u32(file.data + 4) * ENTRY_SIZE))
        return game_fail(error, "\"%s\" is damaged or cut short: its directory runs past the end of the file",
                         path);
    return true;
}

static bool read_directory(Archive *archive, Bytes file, const char *path, GameError *error) {
    if (!check_header(file, path, error)) return false;
    int count = (int)read_u32(file.data + 4);
    if (count > LUMP_LIMIT - archive->lump_count)
        return game_fail(error, "\"%s\" has too many lumps: the limit is %d in all", path, LUMP_LIMIT);
    Lump *lumps = realloc(archive->lumps, (size_t)(archive->lump_count + 2 * count + 1) * sizeof *lumps);
    if (!lumps) return game_fail_memory(error);
    archive->lumps = lumps;
    lumps += archive->lump_count;
    assert(bytes_hold(file, read_u32(file.data + 8), (uint64_t)count * ENTRY_SIZE));
    const uint8_t *entry = file.data + read_u32(file.data + 8);
    for (int i = 0; i < count; i++, entry += ENTRY_SIZE) {
        uint32_t size = read_u32(entry + 4), offset = size ? read_u32(entry) : 0;
        Name name = name_from(entry + 8);
        if (!bytes_hold(file, offset, size))
            return game_fail(error, "\"%s\" is damaged or cut short: lump %s runs past the end of the file",
                             path, name.text);
        lumps[i] = (Lump){name, {file.data + offset, size}, archive->file_count - 1, SECTION_NONE};
    }
    assign_sections(lumps, count);
    archive->lump_count += repeat_strays(lumps, count);
    return true;
}

static bool add_patch(Archive *archive, Bytes patch, GameError *error) {
    Lump *lumps = realloc(archive->lumps, (size_t)(archive->lump_count + 1) * sizeof *lumps);
    if (!lumps) return game_fail_memory(error);
    archive->lumps = lumps;
    lumps[archive->lump_count++] =
        (Lump){name_from("DEHACKED"), patch, archive->file_count - 1, SECTION_GLOBAL};
    return true;
}

/* A patch beside a WAD that has a DEHACKED lump is a copy of it, for older ports. A zip that is the first
 * file may hold several games, of which the first is taken. */
static bool read_zip(Archive *archive, WadFile *file, const char *path, GameError *error) {
    if (!unzip(&file->unpacked, (Bytes){file->data, file->size}, path, error)) return false;
    int first_lump = archive->lump_count, count = archive->file_count == 1 ? 1 : file->unpacked.count;
    bool has_patch_lump = false;
    for (const ZipMember *member = file->unpacked.members; member < file->unpacked.members + count;
         member++) {
        Bytes bytes = {member->data, member->size};
        char name[PATH_MAX];
        snprintf(name, sizeof name, "%s/%s", path, member->name);
        if (member->is_patch ? !has_patch_lump && !add_patch(archive, bytes, error)
                             : !read_directory(archive, bytes, name, error))
            return false;
        for (; !member->is_patch && first_lump < archive->lump_count; first_lump++)
            has_patch_lump |= name_is(archive->lumps[first_lump].name, "DEHACKED");
    }
    return true;
}

/* The file is copied, since a mapping would change, or fault, when someone rewrites it during play. */
bool archive_add(Archive *archive, const char *path, GameError *error) {
    WadFile *files = realloc(archive->files, (size_t)(archive->file_count + 1) * sizeof *files);
    if (!files) return game_fail_memory(error);
    archive->files = files;
    WadFile *file = &files[archive->file_count++];
    *file = (WadFile){0};
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    for (size_t i = 0; i + 1 < sizeof file->name && name[i] >= ' ' && name[i] <= '~'; i++)
        file->name[i] = name[i];
    file->data = file_read(path, &file->size, error);
    if (!file->data) return false;
    file->path = realpath(path, NULL);
    if (!file->path) file->path = strdup(path);
    if (!file->path) return game_fail_memory(error);
    Bytes bytes = {file->data, file->size};
    return is_zip(bytes) ? read_zip(archive, file, path, error) : read_directory(archive, bytes, path, error);
}

bool archive_index(Archive *archive, GameError *error) {
    for (int section = 0; section < SECTION_NONE; section++)
        if (!name_table_init(&archive->names[section], (size_t)archive->lump_count))
            return game_fail_memory(error);
    for (int i = 0; i < archive->lump_count; i++) {
        const Lump *lump = &archive->lumps[i];
        if (lump->section != SECTION_NONE) name_table_set(&archive->names[lump->section], lump->name, i);
    }
    return true;
}

void archive_hash(Archive *archive) {
    for (WadFile *file = archive->files; file < archive->files + archive->file_count; file++)
        snprintf(file->hash, sizeof file->hash, "%08x-%zu", libdeflate_crc32(0, file->data, file->size),
                 file->size);
}

static size_t kept_size(const Lump *lump) {
    return lump->is_picture || lump->section == SECTION_FLATS ? 0 : lump->bytes.size;
}

/* The lumps that stay move to the front. A file in which they overlap or are out of order is left as it is.
 */
static void shrink_file(WadFile *file, Lump *first, const Lump *end) {
    if (file->unpacked.count) return;
    const uint8_t *reached = file->data;
    for (const Lump *lump = first; lump < end; lump++) {
        if (!kept_size(lump)) continue;
        if (lump->bytes.data < reached) return;
        reached = lump->bytes.data + lump->bytes.size;
    }
    size_t size = 0;
    for (const Lump *lump = first; lump < end; size += kept_size(lump++))
        memmove(file->data + size, lump->bytes.data, kept_size(lump));
    uint8_t *data = realloc(file->data, size + 1);
    if (data) file->data = data;
    for (uint8_t *at = file->data; first < end; at += first++->bytes.size)
        first->bytes = (Bytes){at, kept_size(first)};
}

void archive_drop_pictures(Archive *archive) {
    for (int first = 0, end = 0; first < archive->lump_count; first = end) {
        int file = archive->lumps[first].file;
        while (end < archive->lump_count && archive->lumps[end].file == file) end++;
        assert(end == archive->lump_count || archive->lumps[end].file > file);
        shrink_file(&archive->files[file], archive->lumps + first, archive->lumps + end);
    }
}

void archive_fini(Archive *archive) {
    for (int i = 0; i < archive->file_count; i++) {
        free(archive->files[i].path);
        free(archive->files[i].data);
        zip_contents_fini(&archive->files[i].unpacked);
    }
    for (int section = 0; section < SECTION_NONE; section++) name_table_fini(&archive->names[section]);
    free(archive->files);
    free(archive->lumps);
}

const Lump *archive_find(const Archive *archive, Section section, const char *name) {
    assert(section < SECTION_NONE);
    int number = strlen(name) > NAME_LENGTH ? -1 : name_table_get(&archive->names[section], name_from(name));
    assert(number < archive->lump_count);
    return number < 0 ? NULL : &archive->lumps[number];
}

int archive_map_names(const Archive *archive, int first_file, int last_file) {
    int found = 0;
    for (const Lump *lump = archive->lumps; lump < archive->lumps + archive->lump_count; lump++)
        if (lump->section == SECTION_MAPS && lump->file >= first_file && lump->file <= last_file &&
            is_map_name(lump->name))
            found |= lump->name.text[0] == 'E' ? MAPS_IN_EPISODES : MAPS_NUMBERED;
    return found;
}

bool archive_uses(const Archive *archive, const Lump *lump) {
    return lump->section != SECTION_NONE && archive_find(archive, lump->section, lump->name.text) == lump;
}

const char *archive_path(const Archive *archive, const Lump *lump) { return archive->files[lump->file].path; }

bool archive_import(const Archive *archive, const Import *import) {
    static const char *const sections[] = {"global", "flats", "sprites", "maps", "colormaps"};
    Batch files = {"wad.files", {{"id"}, {"path", FIELD_TEXT}, {"hash", FIELD_TEXT}, {"name", FIELD_TEXT}}};
    for (int i = 0; i < archive->file_count; i++)
        batch_add(&files, (Cell[]){text_cell(archive->files[i].path), text_cell(archive->files[i].hash),
                                   text_cell(archive->files[i].name)});
    if (!batch_finish(&files, import)) return false;

    Batch lumps = {"wad.lumps", {{"id"}, {"file"}, {"section", FIELD_TEXT}, {"name", FIELD_NAME}, {"size"}}};
    for (int i = 0; i < archive->lump_count; i++) {
        const Lump *lump = &archive->lumps[i];
        if (!archive_uses(archive, lump)) continue;
        batch_add(&lumps, (Cell[]){{lump->file},
                                   text_cell(sections[lump->section]),
                                   {.name = lump->name},
                                   {(int32_t)lump->bytes.size}});
    }
    return batch_finish(&lumps, import);
}
