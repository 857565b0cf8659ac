#include "game/wad/unzip.h"

#include "game/wad/report.h"
#include "storage/base/utf8.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <zip.h>

enum { MOST_MEMBERS = 256 };

typedef struct Entry {
    zip_stat_t status;
    bool is_patch;
} Entry;

/* macOS adds a file "._NAME" beside each one, for its attributes. */
static bool is_wanted(const char *name) {
    const char *slash = strrchr(name, '/');
    return strncmp(slash ? slash + 1 : name, "._", 2) != 0 &&
           (file_has_ending(name, "wad") || file_is_patch(name));
}

static int compare_entries(const void *first, const void *second) {
    const Entry *a = first, *b = second;
    return a->is_patch != b->is_patch ? a->is_patch - b->is_patch
                                      : strcasecmp(a->status.name, b->status.name);
}

/* The sizes that the directory states are checked before anything is unpacked. Returns -1 on failure. */
static int list_entries(zip_t *zip, Entry entries[MOST_MEMBERS], const char *path, GameError *error) {
    int count = 0;
    zip_uint64_t room = FILE_SIZE_LIMIT;
    for (zip_int64_t index = 0; index < zip_get_num_entries(zip, 0); index++) {
        zip_stat_t status;
        if (zip_stat_index(zip, (zip_uint64_t)index, 0, &status) != 0 || !status.name ||
            !is_wanted(status.name))
            continue;
        if (count == MOST_MEMBERS || status.size > room) {
            game_fail(error, "\"%s\" is too large: a zip may hold %d WADs and patches, of 1 GB in all", path,
                      MOST_MEMBERS);
            return -1;
        }
        room -= status.size;
        entries[count++] = (Entry){status, file_is_patch(status.name)};
    }
    qsort(entries, (size_t)count, sizeof *entries, compare_entries);
    return count;
}

/* Asking for a byte too many shows a size that lies, and makes libzip test the checksum. */
static bool extract(zip_t *zip, const Entry *entry, ZipMember *member, const char *path, GameError *error) {
    size_t size = entry->status.size;
    *member = (ZipMember){.is_patch = entry->is_patch, .data = malloc(size + 1), .size = size};
    if (!member->data) return game_fail_memory(error);
    snprintf(member->name, sizeof member->name, "%s", entry->status.name);
    member->name[utf8_valid_prefix(member->name, strlen(member->name))] = '\0';
    zip_file_t *file = zip_fopen_index(zip, entry->status.index, 0);
    if (!file)
        return game_fail(error, "cannot unpack \"%s\" from \"%s\": %s\nhint: Unpack it with another program.",
                         member->name, path, zip_strerror(zip));
    bool is_whole = zip_fread(file, member->data, size) == (zip_int64_t)size &&
                    zip_fread(file, member->data + size, 1) == 0;
    zip_fclose(file);
    member->data[size] = '\0';
    return is_whole || game_fail(error, "\"%s\" is damaged: \"%s\" cannot be unpacked", path, member->name);
}

static bool extract_all(ZipContents *contents, zip_t *zip, const char *path, GameError *error) {
    Entry entries[MOST_MEMBERS];
    int count = list_entries(zip, entries, path, error);
    if (count < 0) return false;
    if (count == 0) return game_fail(error, "the zip \"%s\" holds no WAD and no DeHackEd patch", path);
    contents->members = calloc((size_t)count, sizeof *contents->members);
    if (!contents->members) return game_fail_memory(error);
    for (int i = 0; i < count; i++)
        if (!extract(zip, &entries[i], &contents->members[contents->count++], path, error)) return false;
    return true;
}

bool unzip(ZipContents *contents, Bytes bytes, const char *path, GameError *error) {
    *contents = (ZipContents){0};
    zip_error_t cause;
    zip_error_init(&cause);
    zip_source_t *source = zip_source_buffer_create(bytes.data, bytes.size, 0, &cause);
    zip_t *zip = source ? zip_open_from_source(source, ZIP_RDONLY, &cause) : NULL;
    bool ok = zip ? extract_all(contents, zip, path, error)
                  : game_fail(error, "the zip \"%s\" is damaged or cut short: %s", path,
                              zip_error_strerror(&cause));
    if (zip)
        zip_discard(zip);
    else
        zip_source_free(source);
    zip_error_fini(&cause);
    return ok;
}

void zip_contents_fini(ZipContents *contents) {
    for (int i = 0; i < contents->count; i++) free(contents->members[i].data);
    free(contents->members);
}
