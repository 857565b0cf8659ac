#include "client/own/own_game.h"

#include "client/own/assets.h"
#include "client/report.h"
#include "game/scripts.h"
#include "game/wad/file.h"
#include "storage/base/clock.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#define LOOK_PERIOD 0.15
#define TRIAL_TIMEOUT "10s"
#define FRAME_ROWS                                                                                           \
    "SELECT x::INTEGER AS x, y::INTEGER AS y, rgb::INTEGER AS rgb FROM public.frame "                        \
    "WHERE x IS NOT NULL AND y IS NOT NULL AND rgb IS NOT NULL"

/* Of the files' names, sizes and times. */
typedef struct Fingerprint {
    uLong scripts, assets;
} Fingerprint;

struct OwnGame {
    ColonnadeSession *session;
    char path[PATH_MAX], folder[PATH_MAX];
    bool is_folder, is_served;
    int digest;
    Fingerprint seen, tried;
    uLong loaded_assets;
    double next_look;
};

static int script_filter(const struct dirent *entry) {
    return *entry->d_name != '.' && file_has_ending(entry->d_name, "sql");
}

static int compare_names(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

typedef bool Visit(void *user, const char *path);

/* In the order of their names, until a visit fails. */
static bool visit_files(const char *folder, int (*filter)(const struct dirent *), Visit *visit, void *user) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, filter, compare_names);
    bool ok = true;
    for (int i = 0; i < count; i++) {
        char path[PATH_MAX + NAME_MAX + 1];
        snprintf(path, sizeof path, "%s/%s", folder, entries[i]->d_name);
        ok = ok && visit(user, path);
        free(entries[i]);
    }
    free(entries);
    return ok;
}

static bool visit_scripts(const OwnGame *own, Visit *visit, void *user) {
    return own->is_folder ? visit_files(own->path, script_filter, visit, user) : visit(user, own->path);
}

static bool add_status(void *user, const char *path) {
    uLong *sum = user;
    struct stat status;
    if (stat(path, &status)) return true;
    int64_t facts[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec, (int64_t)status.st_ino};
    *sum = crc32(crc32(*sum, (const Bytef *)path, strlen(path)), (const Bytef *)facts, sizeof facts);
    return true;
}

static Fingerprint fingerprint(const OwnGame *own) {
    Fingerprint print = {0};
    visit_scripts(own, add_status, &print.scripts);
    visit_files(own->folder, assets_filter, add_status, &print.assets);
    return print;
}

static bool is_same(Fingerprint a, Fingerprint b) { return a.scripts == b.scripts && a.assets == b.assets; }

/* An editor may write a file in several steps, so a change counts when two looks agree. */
bool own_has_changed(OwnGame *own) {
    if (clock_seconds() < own->next_look) return false;
    own->next_look = clock_seconds() + LOOK_PERIOD;
    Fingerprint before = own->seen;
    own->seen = fingerprint(own);
    if (!is_same(own->seen, before) || is_same(own->seen, own->tried)) return false;
    own->tried = own->seen;
    return true;
}

/* Loading */

typedef struct Loading {
    Import import;
    uLong digest;
} Loading;

static void print_warning(void *user, const char *message) {
    (void)user;
    report_warning("%s", message);
}

static bool run_script(void *user, const char *path) {
    Loading *loading = user;
    char *sql = file_read_script(path, loading->import.error);
    if (!sql) return false;
    loading->digest = crc32(loading->digest, (const Bytef *)sql, strlen(sql));
    free(sql);
    return game_run_mod(loading->import.session, path, loading->import.error);
}

static bool require(const OwnGame *own, const char *query, const char *thing, const char *example,
                    GameError *error) {
    const ColonnadeResult *rows = colonnade_execute(own->session, query);
    if (!rows) return game_fail_sql(error, own->session);
    return colonnade_row_count(rows) ||
           game_fail(error, "the game \"%s\" has no %s\nhint: It needs one such as:\n  %s", own->path, thing,
                     example);
}

static bool check_contract(const OwnGame *own, const Import *import) {
    static const char frame[] = "CREATE VIEW frame AS SELECT 10 AS x, 10 AS y, 0xFFFFFF AS rgb;";
    return require(
               own,
               "SELECT FROM catalog.routines WHERE schema = 'public' AND name = 'tic' AND kind = 'procedure'",
               "procedure tic()",
               "CREATE PROCEDURE tic() LANGUAGE plpgsql AS $$ BEGIN RUN SCHEDULE play; END $$;",
               import->error) &&
           require(own, "SELECT FROM catalog.tables WHERE schema = 'public' AND name = 'frame'",
                   "view \"frame\"", frame, import->error) &&
           require(own,
                   "SELECT FROM catalog.columns WHERE schema = 'public' AND table_name = 'frame' AND name IN "
                   "('x', 'y', 'rgb') "
                   "AND type IN ('smallint', 'integer', 'bigint') HAVING count(*) = 3",
                   "view \"frame\" with the integer columns x, y and rgb", frame, import->error);
}

/* While the game is replaced, nothing of the host's may depend on it. */
static bool load(OwnGame *own, bool with_assets, Loading *loading) {
    const Import *import = &loading->import;
    loading->digest = 0;
    return import_execute(import,
                          "CREATE OR REPLACE VIEW api.frame AS SELECT 0 AS x, 0 AS y, 0 AS rgb WHERE FALSE; "
                          "CALL host.seed_dice()") &&
           (!with_assets || assets_import(own->folder, import)) && visit_scripts(own, run_script, loading) &&
           check_contract(own, import) &&
           (!own->is_served ||
            import_execute(import, "CREATE OR REPLACE VIEW api.frame AS " FRAME_ROWS
                                   "; GRANT SELECT ON ALL TABLES IN SCHEMA public TO spectator"));
}

static void roll_back(const OwnGame *own) {
    if (colonnade_transaction(own->session) != COLONNADE_IDLE) colonnade_execute(own->session, "ROLLBACK");
}

static bool load_whole(OwnGame *own, bool with_assets, GameError *error) {
    Loading loading = {{own->session, error, print_warning}};
    if (!import_execute(&loading.import, "BEGIN") || !load(own, with_assets, &loading) ||
        !import_execute(&loading.import, "COMMIT")) {
        roll_back(own);
        return false;
    }
    own->digest = (int)(loading.digest & INT_MAX);
    own->loaded_assets = own->tried.assets;
    return true;
}

/* Most mistakes show only when a tic or a frame runs, so those are tried first, and taken back. */
bool own_reload(OwnGame *own, GameError *error) {
    bool with_assets = own->tried.assets != own->loaded_assets;
    Loading trial = {{own->session, error}};
    colonnade_set(own->session, "statement_timeout", TRIAL_TIMEOUT);
    bool works = import_execute(&trial.import, "BEGIN") && load(own, with_assets, &trial) &&
                 import_execute(&trial.import, "CALL host.step()") &&
                 import_execute(&trial.import, "SELECT max(x), max(y), max(rgb) FROM frame");
    roll_back(own);
    colonnade_set(own->session, "statement_timeout", NULL);
    return works && load_whole(own, with_assets, error);
}

/* Opening */

static bool locate(OwnGame *own, const OwnSetup *setup, GameError *error) {
    const char *path = setup->path ? setup->path : setup->label->sources;
    struct stat status;
    if (!realpath(path, own->path) || stat(own->path, &status))
        return game_fail(error, "cannot read the game \"%s\": %s\nhint: %s", path, strerror(errno),
                         setup->path ? "--game takes doom or frontier, a file of SQL or a folder."
                                     : "Say where it is now with --game.");
    own->is_folder = S_ISDIR(status.st_mode);
    if (!own->is_folder && !S_ISREG(status.st_mode))
        return game_fail(error, "the game \"%s\" is neither a plain file nor a folder", path);
    memcpy(own->folder, own->path, sizeof own->folder);
    if (!own->is_folder) strrchr(own->folder, '/')[1] = '\0';
    return true;
}

static bool install(OwnGame *own, const OwnSetup *setup, GameError *error) {
    char name[sizeof setup->label->application], seeding[64];
    snprintf(name, sizeof name, OWN_GAME_PREFIX "%.50s", basename(own->path));
    snprintf(seeding, sizeof seeding, "UPDATE host.clock SET seed = %d", setup->seed);
    ColonnadeSession *session = own->session;
    bool ok = game_install(session, &own_game_scripts) &&
              colonnade_mark_installed(session, &(ColonnadeApplication){name, own->path}) &&
              colonnade_execute(session, seeding) &&
              (!setup->save || colonnade_restore(session, setup->save));
    own->seen = own->tried = fingerprint(own);
    return ok ? load_whole(own, true, error) : game_fail_sql(error, session);
}

OwnGame *own_open(ColonnadeSession *session, const OwnSetup *setup, GameError *error) {
    OwnGame *own = calloc(1, sizeof *own);
    if (!own) {
        game_fail_memory(error);
        return NULL;
    }
    own->session = session;
    own->is_served = setup->is_served;
    if (locate(own, setup, error) && install(own, setup, error)) return own;
    own_close(own);
    return NULL;
}

void own_close(OwnGame *own) { free(own); }

const char *own_path(const OwnGame *own) { return own->path; }

int own_digest(const OwnGame *own) { return own->digest; }
