#include "game/wad/sources.h"

#include "game/wad/search.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct Source {
    char hash[sizeof(WadFile){0}.hash], path[PATH_MAX];
} Source;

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
