#include "client/cli/operands.h"

#include "client/report.h"
#include "game/wad/file.h"
#include "game/wad/search.h"

#include <string.h>
#include <sys/stat.h>

typedef enum FileKind { KIND_IWAD, KIND_PWAD, KIND_PATCH, KIND_DEMO, KIND_GAME } FileKind;

/* What is nothing else is taken for a PWAD, and the importer says what is wrong with it. */
static FileKind kind_of(const char *name) {
    if (file_is_patch(name)) return KIND_PATCH;
    if (file_has_ending(name, "lmp")) return KIND_DEMO;
    if (file_has_ending(name, "sql")) return KIND_GAME;
    char path[PATH_MAX], mark[4] = "";
    search_file(name, path);
    struct stat status;
    if (stat(path, &status)) return KIND_PWAD;
    if (S_ISDIR(status.st_mode)) return KIND_GAME;
    FILE *file = S_ISREG(status.st_mode) ? fopen(path, "rbe") : NULL;
    bool is_iwad = file && fread(mark, sizeof mark, 1, file) && !memcmp(mark, "IWAD", sizeof mark);
    if (file) fclose(file);
    return is_iwad ? KIND_IWAD : KIND_PWAD;
}

static bool set_once(const char **field, const char *name) {
    if (*field) return report_error(stderr, "\"%s\" and \"%s\" cannot be played together", *field, name);
    *field = name;
    return true;
}

static bool take(Arguments *arguments, const char *name) {
    FileKind kind = kind_of(name);
    if (kind == KIND_GAME) return set_once(&arguments->game, name);
    if (kind == KIND_DEMO) return set_once(&arguments->playdemo, name);
    if (kind == KIND_IWAD && !arguments->iwad) return set_once(&arguments->iwad, name);
    return words_add(kind == KIND_PATCH ? &arguments->patches : &arguments->pwads, name, "");
}

bool operands_sort(Arguments *arguments) {
    Words listed = arguments->pwads;
    arguments->pwads = (Words){0};
    bool ok = true;
    for (int i = 0; ok && arguments->command == COMMAND_PLAY && i < arguments->operands.count; i++)
        ok = take(arguments, arguments->operands.words[i]);
    for (int i = 0; ok && i < listed.count; i++) {
        const char *name = listed.words[i];
        ok = words_add(file_is_patch(name) ? &arguments->patches : &arguments->pwads, name, "");
    }
    words_fini(&listed);
    return ok;
}

static bool copy(Words *to, Words from) {
    for (int i = 0; i < from.count; i++)
        if (!words_add(to, from.words[i], from.flags[i])) return false;
    return true;
}

bool operands_replace(Arguments *next, const Arguments *old, Words files) {
    int kinds = 0;
    for (int i = 0; i < files.count; i++) kinds |= 1 << kind_of(files.words[i]);
    bool keeps_game = !(kinds & (1 << KIND_IWAD | 1 << KIND_PWAD | 1 << KIND_GAME));
    bool stays_doom = !old->game && !(kinds & 1 << KIND_GAME);
    *next = *old;
    next->operands = next->pwads = next->patches = next->mods = next->warp = (Words){0};
    next->record = next->playdemo = next->timedemo = next->fastdemo = next->statdump = NULL;
    next->episode = 0, next->save_slot = -1, next->was_dropped = true;
    if (!keeps_game) next->game = NULL;
    if (kinds & 1 << KIND_IWAD) next->iwad = NULL;
    bool ok = (!keeps_game || (copy(&next->pwads, old->pwads) && copy(&next->patches, old->patches))) &&
              (!(keeps_game || stays_doom) || copy(&next->mods, old->mods));
    for (int i = 0; ok && i < files.count; i++) ok = take(next, files.words[i]);
    return ok;
}
