#include "client/own/own_game.h"

#include "client/chars.h"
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

#define MOD_NAME "(game)"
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
    bool is_folder, is_served, has_assets;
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

/* The files run as one mod, so that a change may span several, and a table may move between them with its
 * rows. */
typedef struct Script {
    Chars sql;
    Chars origins; /* for each file, the number of its first line in `sql`, a space, its path and a NUL */
    int line_count;
    GameError *error;
} Script;

static void print_warning(void *user, const char *message) {
    (void)user;
    report_warning("%s", message);
}

static bool add_file(void *user, const char *path) {
    Script *script = user;
    char *sql = file_read_script(path, script->error), origin[PATH_MAX + 16];
    if (!sql) return false;
    size_t start = script->sql.length;
    snprintf(origin, sizeof origin, "%d %s", script->line_count + 1, path);
    bool ok = chars_append(&script->origins, origin, strlen(origin) + 1) &&
              chars_append(&script->sql, sql, strlen(sql)) && chars_append(&script->sql, "\n;\n", 3);
    free(sql);
    for (size_t at = start; at < script->sql.length; at++)
        script->line_count += script->sql.bytes[at] == '\n';
    return ok || game_fail_memory(script->error);
}

/* Makes an error name a file and a line of it, in place of a line of the mod. */
static void name_origin(const Script *script, GameError *error) {
    char *place = strstr(error->text, MOD_NAME ":"), *rest;
    if (!place) return;
    long line = strtol(place + strlen(MOD_NAME ":"), &rest, 10);
    GameError named = *error;
    const char *origins = chars_text(&script->origins);
    for (const char *origin = origins; origin < origins + script->origins.length;
         origin += strlen(origin) + 1) {
        char *path;
        long first = strtol(origin, &path, 10);
        if (first <= line)
            snprintf(named.text, sizeof named.text, "%.*s%s:%ld%s", (int)(place - error->text), error->text,
                     path + 1, line - first + 1, rest);
    }
    *error = named;
}

static bool run_script(const Script *script, const Import *import) {
    if (colonnade_load_mod(import->session, MOD_NAME, chars_text(&script->sql))) return true;
    game_fail_sql(import->error, import->session);
    name_origin(script, import->error);
    return false;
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
static bool load(OwnGame *own, const Script *script, const Import *import) {
    bool with_assets = !own->has_assets || own->tried.assets != own->loaded_assets;
    return import_execute(import,
                          "CREATE OR REPLACE VIEW api.frame AS SELECT 0 AS x, 0 AS y, 0 AS rgb WHERE FALSE; "
                          "CALL host.seed_dice()") &&
           (!with_assets || assets_import(own->folder, import)) && run_script(script, import) &&
           check_contract(own, import) &&
           (!own->is_served ||
            import_execute(import, "CREATE OR REPLACE VIEW api.frame AS " FRAME_ROWS
                                   "; GRANT SELECT ON ALL TABLES IN SCHEMA public TO spectator"));
}

static void roll_back(const OwnGame *own) {
    if (colonnade_transaction(own->session) != COLONNADE_IDLE) colonnade_execute(own->session, "ROLLBACK");
}

/* Most mistakes show only when a tic or a frame runs, so those are tried first, and taken back. */
static bool try_out(OwnGame *own, const Script *script) {
    Import import = {own->session, script->error};
    colonnade_set(own->session, "statement_timeout", TRIAL_TIMEOUT);
    bool works = import_execute(&import, "BEGIN") && load(own, script, &import) &&
                 import_execute(&import, "CALL host.step()") &&
                 import_execute(&import, "SELECT max(x), max(y), max(rgb) FROM frame");
    roll_back(own);
    colonnade_set(own->session, "statement_timeout", NULL);
    return works;
}

static bool load_files(OwnGame *own, bool with_trial, GameError *error) {
    Script script = {.error = error};
    Import import = {own->session, error, print_warning};
    bool ok = visit_scripts(own, add_file, &script) && (!with_trial || try_out(own, &script)) &&
              import_execute(&import, "BEGIN") && load(own, &script, &import) &&
              import_execute(&import, "COMMIT");
    roll_back(own);
    if (ok) {
        own->digest = (int)(crc32_z(0, (const Bytef *)script.sql.bytes, script.sql.length) & INT_MAX);
        own->loaded_assets = own->tried.assets;
        own->has_assets = true;
    }
    chars_fini(&script.sql);
    chars_fini(&script.origins);
    return ok;
}

bool own_reload(OwnGame *own, GameError *error) { return load_files(own, true, error); }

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
    return ok ? load_files(own, false, error) : game_fail_sql(error, session);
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
