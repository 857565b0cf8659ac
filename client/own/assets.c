#include "client/own/assets.h"

#include "game/wad/batch.h"
#include "game/wad/file.h"
#include "storage/base/utf8.h"

#include <limits.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Of all the files together. */
enum { MOST_PIXELS = 1 << 23, MOST_SOUND_BYTES = 256 << 20 };

typedef struct Assets {
    const Import *import;
    int64_t pixels_left, sound_bytes_left;
    char last_picture[NAME_MAX + 1], last_sound[NAME_MAX + 1];
} Assets;

int assets_filter(const struct dirent *entry) {
    static const char *const endings[] = {"png", "wav", "ogg", "flac", "mp3", "mid"};
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++)
        if (*entry->d_name != '.' && file_has_ending(entry->d_name, endings[i])) return true;
    return false;
}

static bool leave_out(const Assets *assets, const char *path, const char *cause) {
    import_warn(assets->import, "\"%s\" is left out: %s", path, cause);
    return true;
}

static bool add_picture(const Assets *assets, const char *name, const png_image *image, const uint8_t *rgba) {
    Batch sizes = {"host.pictures", {{"picture", FIELD_TEXT}, {"width"}, {"height"}}};
    Batch pixels = {"host.pixels", {{"picture", FIELD_TEXT}, {"x"}, {"y"}, {"rgb"}, {"alpha"}}};
    int width = (int)image->width, height = (int)image->height;
    Cell picture = text_cell(name);
    batch_add(&sizes, (Cell[]){picture, {width}, {height}});
    if (!batch_finish(&sizes, assets->import)) return false;
    for (int at = 0; at < width * height; at++, rgba += 4)
        if (rgba[3])
            batch_add(&pixels, (Cell[]){picture,
                                        {at % width},
                                        {at / width},
                                        {rgba[0] << 16 | rgba[1] << 8 | rgba[2]},
                                        {rgba[3]}});
    return batch_finish(&pixels, assets->import);
}

static bool import_picture(Assets *assets, const char *path, const char *name) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_file(&image, path)) return leave_out(assets, path, image.message);
    int64_t count = (int64_t)image.width * image.height;
    image.format = PNG_FORMAT_RGBA;
    image.flags |= PNG_IMAGE_FLAG_16BIT_sRGB; /* or else 16 bits would be taken for linear light */
    uint8_t *rgba = count <= assets->pixels_left ? malloc(4 * count) : NULL;
    bool ok = !rgba ? leave_out(assets, path, "the pictures may have 8,388,608 pixels in all")
              : !png_image_finish_read(&image, NULL, rgba, 0, NULL) ? leave_out(assets, path, image.message)
                                                                    : add_picture(assets, name, &image, rgba);
    if (rgba) assets->pixels_left -= count;
    png_image_free(&image);
    free(rgba);
    return ok;
}

static bool import_sound(Assets *assets, const char *path, const char *name, off_t size) {
    if (size > assets->sound_bytes_left) return leave_out(assets, path, "the sounds may have 256 MB in all");
    GameError error;
    size_t length;
    uint8_t *bytes = file_read(path, &length, &error);
    if (!bytes) return leave_out(assets, path, error.text + strlen("error: "));
    assets->sound_bytes_left -= size;
    Batch batch = {"host.sound_files", {{"sound", FIELD_TEXT}, {"bytes", FIELD_BYTES}}};
    batch_add(&batch, (Cell[]){text_cell(name), {.bytes = {bytes, length}}});
    bool ok = batch_finish(&batch, assets->import);
    free(bytes);
    return ok;
}

static int stem_length(const char *file) { return (int)(strrchr(file, '.') - file); }

static bool import_file(Assets *assets, const char *folder, const char *file) {
    char path[PATH_MAX], name[NAME_MAX + 1];
    snprintf(path, sizeof path, "%s/%s", folder, file);
    snprintf(name, sizeof name, "%.*s", stem_length(file), file);
    struct stat status;
    if (stat(path, &status) || !S_ISREG(status.st_mode))
        return leave_out(assets, path, "it is no plain file");
    if (utf8_valid_prefix(name, strlen(name)) != strlen(name))
        return leave_out(assets, path, "its name is not UTF-8");
    bool is_picture = file_has_ending(file, "png");
    char *last = is_picture ? assets->last_picture : assets->last_sound;
    if (!strcmp(last, name)) return leave_out(assets, path, "another file has that name");
    memcpy(last, name, sizeof name);
    return is_picture ? import_picture(assets, path, name) : import_sound(assets, path, name, status.st_size);
}

/* Files that differ only in their endings are neighbours. */
static int compare_stems(const struct dirent **first, const struct dirent **second) {
    const char *a = (*first)->d_name, *b = (*second)->d_name;
    return stem_length(a) != stem_length(b) ? stem_length(a) - stem_length(b) : strcmp(a, b);
}

bool assets_import(const char *folder, const Import *import) {
    Assets assets = {import, MOST_PIXELS, MOST_SOUND_BYTES};
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, assets_filter, compare_stems);
    bool ok = import_execute(import,
                             "SET origin = 'derived'; TRUNCATE host.pictures, host.pixels, host.sound_files");
    for (int i = 0; i < count; i++) {
        ok = ok && import_file(&assets, folder, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    return ok && import_execute(import, "RESET origin");
}
