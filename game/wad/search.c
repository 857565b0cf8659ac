#include "game/wad/search.h"

#include "game/wad/report.h"
#include "storage/base/machine.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

typedef struct Search {
    const char *const *names; /* in order of preference, up to a NULL */
    char *path;
} Search;

static bool join(char path[PATH_MAX], const char *folder, const char *name) {
    return snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX;
}

static bool find_name(const char *folder, const char *name, char path[PATH_MAX]) {
    if (join(path, folder, name) && access(path, F_OK) == 0) return true;
    DIR *listing = opendir(folder);
    if (!listing) return false;
    bool is_found = false;
    for (const struct dirent *entry; !is_found && (entry = readdir(listing));)
        is_found = strcasecmp(entry->d_name, name) == 0 && join(path, folder, entry->d_name);
    closedir(listing);
    return is_found;
}

static bool try_folder(const Search *search, const char *folder, size_t length, const char *suffix) {
    char whole[PATH_MAX];
    if (length == 0 || snprintf(whole, sizeof whole, "%.*s%s", (int)length, folder, suffix) >= PATH_MAX)
        return false;
    for (const char *const *name = search->names; *name; name++)
        if (find_name(whole, *name, search->path)) return true;
    return false;
}

static bool try_variable(const Search *search, const char *variable, const char *suffix) {
    const char *folder = getenv(variable);
    return folder && try_folder(search, folder, strlen(folder), suffix);
}

static bool try_list(const Search *search, const char *folders, const char *const *suffixes) {
    while (folders && *folders) {
        size_t length = strcspn(folders, ":");
        for (const char *const *suffix = suffixes; *suffix; suffix++)
            if (try_folder(search, folders, length, *suffix)) return true;
        folders += length + (folders[length] == ':');
    }
    return false;
}

static bool try_program_folder(const Search *search) {
    char folder[PATH_MAX];
    return machine_program_folder(folder, sizeof folder) && try_folder(search, folder, strlen(folder), "");
}

static bool try_everywhere(const Search *search) {
    static const char *const itself[] = {"", NULL}, *const data_folders[] = {"/games/doom", "/doom", NULL};
    return try_folder(search, ".", 1, "") || try_program_folder(search) ||
           try_variable(search, "DOOMWADDIR", "") || try_list(search, getenv("DOOMWADPATH"), itself) ||
           try_variable(search, "XDG_DATA_HOME", "/games/doom") ||
           try_variable(search, "HOME", "/.local/share/games/doom") ||
           try_list(search, getenv("XDG_DATA_DIRS"), data_folders) ||
           try_list(search, "/usr/local/share:/usr/share", data_folders);
}

void search_file(const char *name, char path[PATH_MAX]) {
    if (access(name, F_OK) != 0) {
        const char *slash = strrchr(name, '/');
        Search search = {(const char *const[]){slash ? slash + 1 : name, NULL}, path};
        if (slash ? try_folder(&search, name, (size_t)(slash - name), "") : try_everywhere(&search)) return;
    }
    snprintf(path, PATH_MAX, "%s", name);
}

bool search_iwad(char path[PATH_MAX], GameError *error) {
    static const char *const names[] = {"doom2.wad",     "plutonia.wad", "tnt.wad",
                                        "doom.wad",      "doom1.wad",    "freedoom2.wad",
                                        "freedoom1.wad", "freedm.wad",   NULL};
    return try_everywhere(&(Search){names, path}) ||
           game_fail(error,
                     "no IWAD was found\nhint: Install Freedoom, name a file with -iwad, or set DOOMWADDIR.");
}
