#include "game/wad/game.h"

#include "game/scripts.h"
#include "game/wad/art.h"
#include "game/wad/dehacked.h"
#include "game/wad/demo_header.h"
#include "game/wad/features.h"
#include "game/wad/map.h"
#include "game/wad/sources.h"
#include "game/wad/umapinfo.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What is written to derived tables between these is no edit, and stays out of saves. */
#define DERIVE "SET origin = 'derived'"
#define STOP_DERIVING "RESET origin"

typedef enum Call {
    CALL_RULES,
    CALL_NEW_GAME,
    CALL_COMMAND,
    CALL_TIC,
    CALL_MAP_REQUEST,
    CALL_NEXT_SLOT,
    CALL_DEMO_BUTTONS,
    CALL_COUNT
} Call;

struct Game {
    Import import; /* without an error, which each call brings */
    Archive archive;
    ColonnadeStatement *calls[CALL_COUNT];
    bool is_commercial, is_kept_warm;
};

static Import import_for(const Game *game, GameError *error) {
    Import import = game->import;
    import.error = error;
    return import;
}

static ColonnadeStatement *prepared(Game *game, Call which) {
    static const char *const texts[CALL_COUNT] = {
        [CALL_RULES] = "CALL choose_rules($1, $2, $3, $4, $5)",
        [CALL_NEW_GAME] = "CALL new_game($1, $2, $3, $4, $5, $6, $7, $8)",
        [CALL_COMMAND] = "CALL give_command($1::INT, $2::INT, $3::INT, $4::INT, $5::INT, $6::INT <> 0)",
        [CALL_DEMO_BUTTONS] = "SELECT demo_buttons($1::INTEGER, $2::INTEGER)",
        [CALL_NEXT_SLOT] = "SELECT next_slot($1::INTEGER, $2::INTEGER)",
        [CALL_TIC] = "CALL tic()",
        [CALL_MAP_REQUEST] = "SELECT name FROM wad.map_request",
    };
    if (!game->calls[which]) game->calls[which] = colonnade_prepare(game->import.session, texts[which]);
    return game->calls[which];
}

/* Runs one of the game's entry points, with integers for its parameters. */
static const ColonnadeResult *call(Game *game, Call which, const int *arguments, GameError *error) {
    ColonnadeStatement *statement = prepared(game, which);
    bool ok = statement;
    for (int i = 0; ok && arguments && i < colonnade_parameter_count(statement); i++)
        ok = colonnade_bind_integer(statement, i + 1, arguments[i]);
    const ColonnadeResult *result = ok ? colonnade_run(statement) : NULL;
    if (!result) game_fail_sql(error, game->import.session);
    return result;
}

bool game_run_mod(ColonnadeSession *session, const char *path, GameError *error) {
    char *sql = file_read_script(path, error);
    if (!sql) return false;
    bool ok = colonnade_load_mod(session, path, sql) || game_fail_sql(error, session);
    free(sql);
    return ok;
}

/* Saves */

static bool read_label(ColonnadeLabel *label, const char *save, const Import *import) {
    if (!colonnade_read_label(import->session, save, label))
        return game_fail_sql(import->error, import->session);
    return !strcmp(label->application, GAME_NAME) ||
           game_fail(import->error, "\"%s\" is not a save of Doom", save);
}

/* Imports the map in the last row of `names`, and derives what depends on it alone. */
static bool import_map(const Game *game, const ColonnadeResult *names, const Import *import) {
    const char *name = colonnade_text(names, colonnade_row_count(names) - 1, 0);
    char copy[64];
    if (!name) return game_fail_memory(import->error);
    snprintf(copy, sizeof copy, "%s", name);
    return map_import(&game->archive, copy, import) &&
           import_execute(import,
                          "TRUNCATE wad.current_map; INSERT INTO wad.current_map SELECT name FROM wad.map; "
                          "CALL load_level(); CALL render.load_level()");
}

static bool derive_saved_level(void *user, ColonnadeSession *session, const char *sources, char *message,
                               size_t size) {
    const Game *game = user;
    GameError error;
    Import import = {session, &error};
    bool ok = sources_check(&game->archive, sources, &error);
    const ColonnadeResult *names = ok ? colonnade_execute(session, "SELECT name FROM wad.current_map") : NULL;
    if (ok && !names) ok = game_fail_sql(&error, session);
    if (ok && (!colonnade_row_count(names) || import_map(game, names, &import))) return true;
    snprintf(message, size, "%s", error.text + strlen("error: "));
    return false;
}

static bool mark_installed(Game *game, const Import *import) {
    char *sources = sources_describe(&game->archive);
    if (!sources) return game_fail_memory(import->error);
    bool ok = colonnade_mark_installed(import->session,
                                       &(ColonnadeApplication){GAME_NAME, sources, derive_saved_level, game});
    free(sources);
    return ok || game_fail_sql(import->error, import->session);
}

/* Opening */

typedef struct Reading {
    Archive *archive;
    const GameSetup *setup;
    ColonnadeLabel label; /* of the save, if there is one */
    bool is_read;
    GameError error;
} Reading;

/* Gives the files' art. */
static void *read_files(void *user) {
    Reading *reading = user;
    Archive *archive = reading->archive;
    reading->is_read = reading->setup->save
                           ? sources_open(archive, reading->label.sources, reading->setup, &reading->error) &&
                                 archive_index(archive, &reading->error)
                           : sources_choose(archive, reading->setup, &reading->error);
    if (!reading->is_read) return NULL;
    archive_hash(archive);
    return art_decode(archive);
}

/* The files are read on another core while the game's SQL is installed. */
static bool install_with_art(Game *game, const GameSetup *setup, const Import *import) {
    Reading reading = {&game->archive, setup};
    if (setup->save && !read_label(&reading.label, setup->save, import)) return false;
    pthread_t thread;
    bool is_parallel = pthread_create(&thread, NULL, read_files, &reading) == 0;
    bool ok = game_install(import->session, &doom_scripts) || game_fail_sql(import->error, import->session);
    void *art = is_parallel ? NULL : read_files(&reading);
    if (is_parallel) pthread_join(thread, &art);
    if (!reading.is_read) *import->error = reading.error;
    ok = ok && reading.is_read && mark_installed(game, import) && import_execute(import, DERIVE) &&
         archive_import(&game->archive, import) && features_import(&game->archive, import) &&
         art_import(art, import);
    art_free(art);
    return ok;
}

static bool set_up(Game *game, const GameSetup *setup, const Import *import) {
    if (!install_with_art(game, setup, import) || !dehacked_import(&game->archive, setup->patches, import) ||
        !umapinfo_import(&game->archive, import) ||
        !import_execute(import, "RUN SCHEDULE files_loaded; " STOP_DERIVING))
        return false;
    const ColonnadeResult *layout = colonnade_execute(import->session, "SELECT is_commercial()");
    if (!layout) return game_fail_sql(import->error, import->session);
    game->is_commercial = colonnade_integer(layout, 0, 0);
    if (setup->save && !colonnade_restore(import->session, setup->save))
        return game_fail_sql(import->error, import->session);
    for (int i = 0; i < setup->mods.count; i++)
        if (!game_run_mod(import->session, setup->mods.paths[i], import->error)) return false;
    return true;
}

Game *game_open(ColonnadeSession *session, const GameSetup *setup, GameError *error) {
    Game *game = calloc(1, sizeof *game);
    if (!game) {
        game_fail_memory(error);
        return NULL;
    }
    game->import = (Import){session, NULL, setup->on_warning, setup->user};
    Import import = import_for(game, error);
    if (set_up(game, setup, &import)) return game;
    game_close(game);
    return NULL;
}

void game_close(Game *game) {
    if (!game) return;
    for (int i = 0; i < CALL_COUNT; i++)
        if (game->calls[i]) colonnade_statement_free(game->calls[i]);
    archive_fini(&game->archive);
    free(game);
}

const char *game_iwad_path(const Game *game) { return game->archive.files[0].path; }

void game_name_pwads(const Game *game, char *name, size_t size) { sources_name(&game->archive, name, size); }

bool game_suits_save(const Game *game, const char *path, GameError *error) {
    ColonnadeLabel label;
    if (!colonnade_read_label(game->import.session, path, &label))
        return game_fail_sql(error, game->import.session);
    return sources_check(&game->archive, label.sources, error) || sources_list(label.sources, error);
}

bool game_is_commercial(const Game *game) { return game->is_commercial; }

const void *game_lump(const Game *game, const char *name, size_t *size) {
    const Lump *lump = archive_find(&game->archive, SECTION_GLOBAL, name);
    *size = lump ? lump->bytes.size : 0;
    return lump ? lump->bytes.data : NULL;
}

static bool enter_requested_map(Game *game, const Import *import) {
    const ColonnadeResult *request = call(game, CALL_MAP_REQUEST, NULL, import->error);
    if (!request) return false;
    if (colonnade_row_count(request) == 0) return true;
    if (!import_execute(import, DERIVE) || !import_map(game, request, import) ||
        !import_execute(import, STOP_DERIVING "; TRUNCATE wad.map_request; CALL start_level()"))
        return false;
    if (game->is_kept_warm) game_warm(game);
    return true;
}

static bool begin_game(Game *game, const GameOptions *options, GameError *error) {
    int rules[] = {options->order == ORDER_DOOM, options->complevel, options->is_vanilla,
                   options->pistol_start, options->solo_net};
    int level[] = {options->skill,      options->episode,     options->map,  options->players,
                   options->deathmatch, options->no_monsters, options->fast, options->respawn};
    Import import = import_for(game, error);
    return call(game, CALL_RULES, rules, error) && header_apply_options(options, &import) &&
           call(game, CALL_NEW_GAME, level, error);
}

/* All or nothing: in a transaction of its own, unless the session is in one already. */
static bool change_level(Game *game, const GameOptions *new_game, GameError *error) {
    Import import = import_for(game, error);
    bool is_outermost = colonnade_transaction(import.session) == COLONNADE_IDLE;
    if (is_outermost && !import_execute(&import, "BEGIN")) return false;
    bool ok = (!new_game || begin_game(game, new_game, error)) && enter_requested_map(game, &import);
    if (!is_outermost) return ok;
    if (ok) return import_execute(&import, "COMMIT");
    colonnade_execute(import.session, "ROLLBACK");
    return false;
}

bool game_start(Game *game, const GameOptions *options, GameError *error) {
    return change_level(game, options, error);
}

void game_warm(Game *game) {
    static const Call each_tic[] = {CALL_COMMAND, CALL_TIC};
    game->is_kept_warm = true;
    for (size_t i = 0; i < sizeof each_tic / sizeof *each_tic; i++)
        if (prepared(game, each_tic[i])) colonnade_warm(game->calls[each_tic[i]]);
}

bool game_describe_rules(Game *game, GameOptions *options, GameError *error) {
    Import import = import_for(game, error);
    return header_fetch_options(options, &import);
}

bool game_cycle_weapon(Game *game, int player, int step, GameCommand *command, GameError *error) {
    const ColonnadeResult *next = call(game, CALL_NEXT_SLOT, (int[]){player, step}, error);
    if (next && !colonnade_is_null(next, 0, 0))
        command->buttons |= GAME_BUTTON_CHANGE | (colonnade_integer(next, 0, 0) - 1) << GAME_WEAPON_SHIFT;
    return next;
}

bool game_make_demo_command(Game *game, int player, GameCommand *command, GameError *error) {
    const ColonnadeResult *row = call(game, CALL_DEMO_BUTTONS, (int[]){player, command->buttons}, error);
    if (row) command->buttons = (uint8_t)colonnade_integer(row, 0, 0);
    command->is_from_demo = true;
    return row;
}

const char *game_statdump(Game *game, GameError *error) {
    const ColonnadeResult *dump = colonnade_execute(
        game->import.session,
        "SELECT coalesce(string_agg(words, '' ORDER BY visit, part, player), '') FROM statdump");
    const char *text = dump ? colonnade_text(dump, 0, 0) : NULL;
    if (!text) game_fail_sql(error, game->import.session);
    return text;
}

bool game_command(Game *game, int player, GameCommand command, GameError *error) {
    return call(
        game, CALL_COMMAND,
        (int[]){player, command.forward, command.side, command.turn, command.buttons, command.is_from_demo},
        error);
}

bool game_tic(Game *game, GameError *error) {
    return game_follow(game, error) && call(game, CALL_TIC, NULL, error);
}

bool game_follow(Game *game, GameError *error) {
    if (colonnade_transaction(game->import.session) == COLONNADE_FAILED_TRANSACTION) return true;
    const ColonnadeResult *request = call(game, CALL_MAP_REQUEST, NULL, error);
    return request && (colonnade_row_count(request) == 0 || change_level(game, NULL, error));
}
