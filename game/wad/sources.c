#include "game/wad/sources.h"

#include "game/wad/search.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

enum { LAST_MAP_OF_EPISODE = 9 };

typedef struct Source {
    char hash[sizeof(WadFile){0}.hash], path[PATH_MAX];
} Source;

static bool add_files(Archive *archive, const char *iwad, GamePaths pwads, GameError *error) {
    if (!archive_add(archive, iwad, error)) return false;
    for (int i = 0; i < pwads.count; i++) {
        char path[PATH_MAX];
        search_file(pwads.paths[i], path);
        if (!archive_add(archive, path, error)) return false;
    }
    return true;
}

static int wanted_map_names(const Archive *archive, const GameSetup *setup) {
    int of_pwads = archive_map_names(archive, 1, archive->file_count - 1);
    return of_pwads                           ? of_pwads
           : setup->episode > 1               ? MAPS_IN_EPISODES
           : setup->map > LAST_MAP_OF_EPISODE ? MAPS_NUMBERED
                                              : 0;
}

/* The first IWAD mostly suits, so the PWADs are read a second time if it does not. */
bool sources_choose(Archive *archive, const GameSetup *setup, GameError *error) {
    char iwad[PATH_MAX];
    if (setup->iwad)
        search_file(setup->iwad, iwad);
    else if (!search_iwad(iwad, error))
        return false;
    if (!add_files(archive, iwad, setup->pwads, error)) return false;
    int wanted = wanted_map_names(archive, setup);
    if (wanted && !(wanted & archive_map_names(archive, 0, 0)) && (!setup->iwad || setup->may_change_iwad) &&
        search_suitable_iwad(wanted == MAPS_IN_EPISODES, iwad)) {
        archive_fini(archive);
        *archive = (Archive){0};
        if (!add_files(archive, iwad, setup->pwads, error)) return false;
    }
    return archive_index(archive, error);
}

void sources_name(const Archive *archive, char *name, size_t size) {
    uLong digest = 0;
    for (int i = 1; i < archive->file_count; i++)
        digest = crc32_z(digest, (const Bytef *)archive->files[i].hash, strlen(archive->files[i].hash));
    *name = '\0';
    if (archive->file_count > 1) snprintf(name, size, "%s-%08lx", archive->files[1].name, digest);
}

char *sources_describe(const Archive *archive) {
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out) return NULL;
    for (const WadFile *file = archive->files; file < archive->files + archive->file_count; file++)
        fprintf(out, "%s %.*s\n", file->hash, (int)strcspn(file->path, "\n"), file->path);
    if (fclose(out) == 0) return text;
    free(text);
    return NULL;
}

/* Moves past a line. False at the end. */
static bool next_source(const char **sources, Source *source) {
    const char *line = *sources;
    int length = (int)strcspn(line, "\n"), hash_length = (int)strcspn(line, " \n");
    if (hash_length >= length) return false;
    snprintf(source->hash, sizeof source->hash, "%.*s", hash_length, line);
    snprintf(source->path, sizeof source->path, "%.*s", length - hash_length - 1, line + hash_length + 1);
    *sources += length + (line[length] == '\n');
    return true;
}

bool sources_list(const char *sources, GameError *error) {
    char names[512] = "";
    for (Source source; next_source(&sources, &source);)
        snprintf(names + strlen(names), sizeof names - strlen(names), "\n%.40s", basename(source.path));
    return game_fail(error, "that save was made with other WADs:\n%s", names);
}

static bool find_source(const Source *source, char path[PATH_MAX], const char *flag, GameError *error) {
    const char *slash = strrchr(source->path, '/');
    search_file(access(source->path, R_OK) == 0 || !slash ? source->path : slash + 1, path);
    return access(path, R_OK) == 0 ||
           game_fail(error, "the save needs \"%s\", which is no longer there\nhint: Say where it is with %s.",
                     source->path, flag);
}

bool sources_open(Archive *archive, const char *sources, const GameSetup *setup, GameError *error) {
    Source source;
    char path[PATH_MAX];
    for (int i = 0;; i++) {
        const char *given = i == 0 ? setup->iwad : i <= setup->pwads.count ? setup->pwads.paths[i - 1] : NULL;
        bool is_listed = next_source(&sources, &source);
        if (!given && !is_listed) return i > 0 || game_fail(error, "the save names no IWAD");
        if (given) search_file(given, path);
        if ((!given && !find_source(&source, path, i ? "-file" : "-iwad", error)) ||
            !archive_add(archive, path, error))
            return false;
    }
}

bool sources_check(const Archive *archive, const char *sources, GameError *error) {
    Source source;
    for (const WadFile *file = archive->files; file < archive->files + archive->file_count; file++) {
        if (!next_source(&sources, &source))
            return game_fail(error, "it was saved without the WAD \"%s\"", file->path);
        if (strcmp(source.hash, file->hash) != 0)
            return game_fail(error,
                             "it was saved with the WAD \"%s\" (%s), which is not the same as \"%s\" (%s)",
                             source.path, source.hash, file->path, file->hash);
    }
    return !next_source(&sources, &source) ||
           game_fail(error, "it needs the WAD \"%s\", which is not loaded", source.path);
}
