#include "game/wad/search.h"

#include "game/wad/report.h"
#include "storage/base/machine.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum { SHELF_DEPTH = 4 };

typedef struct Search {
    const char *const *names; /* in order of preference, up to a NULL */
    char *path;
} Search;

static bool join(char path[PATH_MAX], const char *folder, const char *name) {
    return snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX;
}

static bool is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
}

static bool find_name(const char *folder, const char *name, char path[PATH_MAX]) {
    if (join(path, folder, name) && is_file(path)) return true;
    DIR *listing = opendir(folder);
    if (!listing) return false;
    bool is_found = false;
    for (const struct dirent *entry; !is_found && (entry = readdir(listing));)
        is_found = strcasecmp(entry->d_name, name) == 0 && join(path, folder, entry->d_name) && is_file(path);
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

/* The shops keep a game's IWADs in folders such as base, base/wads, rerelease and
 * rerelease/DOOM_Data/StreamingAssets, which change from one edition to the next. So a few levels are
 * searched, in the order of their names. */
static bool try_tree(const Search *search, const char *folder, const char *wanted_word, int depth) {
    if (!*wanted_word && try_folder(search, folder, strlen(folder), "")) return true;
    struct dirent **entries = NULL;
    int count = depth > 0 ? scandir(folder, &entries, NULL, alphasort) : 0;
    bool is_found = false;
    for (int i = 0; i < count; i++) {
        char path[PATH_MAX];
        const char *name = entries[i]->d_name;
        is_found =
            is_found || (*name != '.' && entries[i]->d_type != DT_REG && strcasestr(name, wanted_word) &&
                         join(path, folder, name) && try_tree(search, path, "", depth - 1));
        free(entries[i]);
    }
    free(entries);
    return is_found;
}

static bool try_shelf(const Search *search, const char *root, const char *shelf) {
    char folder[PATH_MAX];
    return join(folder, root, shelf) && try_tree(search, folder, "doom", SHELF_DEPTH);
}

/* Steam lists its libraries on other disks in lines such as: "path"  "/mnt/games/SteamLibrary" */
static bool try_steam(const Search *search, const char *root) {
    char path[PATH_MAX], line[PATH_MAX];
    bool is_found = try_shelf(search, root, "steamapps/common");
    FILE *list = join(path, root, "steamapps/libraryfolders.vdf") ? fopen(path, "re") : NULL;
    while (list && !is_found && fgets(line, sizeof line, list))
        is_found =
            sscanf(line, " \"path\" \"%1023[^\"]", path) == 1 && try_shelf(search, path, "steamapps/common");
    if (list) fclose(list);
    return is_found;
}

/* Each name is tried in all shops before the next, since a shop has a folder for each game. */
static bool try_shops(const Search *search) {
    static const char *const steam_roots[] = {".steam/root",
                                              ".steam/steam",
                                              ".local/share/Steam",
                                              ".var/app/com.valvesoftware.Steam/.local/share/Steam",
                                              "snap/steam/common/.local/share/Steam",
                                              NULL};
    /* GOG's own installer, Heroic, Lutris and Wine. */
    static const char *const gog_shelves[] = {"GOG Games", "Games/Heroic", "Games/gog",
                                              ".wine/drive_c/GOG Games", NULL};
    const char *home = getenv("HOME");
    for (const char *const *name = search->names; home && *name; name++) {
        Search one = {(const char *const[]){*name, NULL}, search->path};
        char root[PATH_MAX];
        for (const char *const *steam = steam_roots; *steam; steam++)
            if (join(root, home, *steam) && try_steam(&one, root)) return true;
        for (const char *const *shelf = gog_shelves; *shelf; shelf++)
            if (try_shelf(&one, home, *shelf)) return true;
    }
    return false;
}

/* A game that was bought comes before the system's Freedoom. */
static bool try_everywhere(const Search *search) {
    static const char *const itself[] = {"", NULL}, *const data_folders[] = {"/games/doom", "/doom", NULL};
    return try_folder(search, ".", 1, "") || try_program_folder(search) ||
           try_variable(search, "DOOMWADDIR", "") || try_list(search, getenv("DOOMWADPATH"), itself) ||
           try_variable(search, "XDG_DATA_HOME", "/games/doom") ||
           try_variable(search, "HOME", "/.local/share/games/doom") || try_shops(search) ||
           try_list(search, getenv("XDG_DATA_DIRS"), data_folders) ||
           try_list(search, "/usr/local/share:/usr/share", data_folders);
}

void search_file(const char *name, char path[PATH_MAX]) {
    if (!is_file(name)) {
        const char *slash = strrchr(name, '/'), *base = slash ? slash + 1 : name;
        char with_ending[PATH_MAX];
        snprintf(with_ending, sizeof with_ending, "%s.wad", base);
        Search search = {(const char *const[]){base, with_ending, NULL}, path};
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

/* The shareware episode lacks much that other maps use, so it is the last resort. */
bool search_suitable_iwad(bool has_episodes, char path[PATH_MAX]) {
    static const char *const numbered[] = {"doom2.wad",     "plutonia.wad", "tnt.wad",
                                           "freedoom2.wad", "freedm.wad",   NULL};
    static const char *const episodic[] = {"doom.wad", "doomu.wad", "freedoom1.wad", NULL};
    static const char *const shareware[] = {"doom1.wad", NULL};
    return try_everywhere(&(Search){has_episodes ? episodic : numbered, path}) ||
           (has_episodes && try_everywhere(&(Search){shareware, path}));
}
