#include "client/host.h"

#include "client/demos.h"
#include "client/picture.h"
#include "client/report.h"
#include "engine/server/server.h"
#include "game/scripts.h"
#include "game/wad/report.h"
#include "storage/base/clock.h"

#include <string.h>
#include <sys/stat.h>

enum { DEFAULT_SKILL = 3, LAST_EPISODE = 9, LAST_MAP = 99, REWIND_SECONDS = 10, REWIND_BYTES = 64 << 20 };

static void print_warning(void *user, const char *message) {
    (void)user;
    report_warning("%s", message);
}

static void print_notice(void *user, const ColonnadeError *notice) {
    (void)user;
    report_lines(stderr, notice->formatted);
}

static GamePaths paths_of(Words words) { return (GamePaths){words.words, words.count}; }

ColonnadeSession *host_open_session(const Host *host) {
    ColonnadeSession *session = host->database ? colonnade_session_open(host->database) : NULL;
    if (session)
        colonnade_on_notice(session, print_notice, NULL);
    else
        report_error(stderr, "out of memory");
    return session;
}

static bool run_mods(const Host *host, Words mods) {
    GameError error;
    for (int i = 0; i < mods.count; i++)
        if (!game_run_mod(host->session, mods.words[i], &error)) return report_lines(stderr, error.text);
    return true;
}

/* A bare database, for an empty name, or a game that needs no files. */
static bool open_bundled(Host *host, const char *name, const Arguments *arguments) {
    ColonnadeSession *session = host->session;
    host->is_bare = !*name;
    if (*name && !(game_install(session, game_bundled(name)) &&
                   colonnade_mark_installed(session, &(ColonnadeApplication){name})))
        return report_session(session);
    if (arguments->save && !colonnade_restore(session, arguments->save)) return report_session(session);
    return run_mods(host, arguments->mods);
}

/* The game's file may throw dice as it loads, so a demo's seed is needed first. */
static bool choose_seed(Host *host, const Arguments *arguments, GameError *error) {
    const char *demo = arguments_demo(arguments);
    InputLog log = {.seed = (int)((int64_t)(clock_seconds() * 1e6) & INT_MAX)};
    if (demo && !input_log_read(&log, demos_locate(demo).text, error)) return false;
    host->seed = log.seed;
    input_log_fini(&log);
    return true;
}

static bool open_own(Host *host, const ColonnadeLabel *label, const Arguments *arguments) {
    if (choose_seed(host, arguments, &host->failure)) {
        OwnSetup setup = {arguments->game, label, arguments->save, host->seed,
                          arguments->command == COMMAND_SERVE || arguments->http >= 0};
        host->own = own_open(host->session, &setup, &host->failure);
    }
    if (!host->own) return report_lines(stderr, host->failure.text);
    char seating[64];
    snprintf(seating, sizeof seating, "UPDATE host.game SET seats = %d", arguments->seats);
    if (arguments->seats && !colonnade_execute(host->session, seating)) return report_session(host->session);
    return run_mods(host, arguments->mods);
}

/* A pipe can be read only once, and what is wrong with a demo is said when it is played. */
static void note_demos_map(GameSetup *setup, const char *name) {
    Path path = demos_locate(name ? name : "");
    struct stat status;
    Demo demo;
    if (!name || stat(path.text, &status) || !S_ISREG(status.st_mode) ||
        !demo_read(&demo, path.text, &(GameError){0}))
        return;
    setup->episode = demo.options.episode, setup->map = demo.options.map;
    demo_fini(&demo);
}

bool host_init(Host *host) {
    *host = (Host){.database = colonnade_open(NULL)};
    host->session = host_open_session(host);
    if (host->session) colonnade_enable_passwords(host->database);
    return host->session;
}

bool host_open(Host *host, const Arguments *arguments) {
    return host_init(host) && host_install(host, arguments);
}

bool host_install(Host *host, const Arguments *arguments) {
    ColonnadeLabel label = {0};
    if (arguments->save && !colonnade_read_label(host->session, arguments->save, &label))
        return report_session(host->session);
    const char *saved = label.application, *name = arguments->game ? arguments->game : saved;
    bool is_saved_own = !strncmp(saved, OWN_GAME_PREFIX, strlen(OWN_GAME_PREFIX));
    bool is_own = arguments->game ? !arguments_choose_doom(arguments) && !game_bundled(name) : is_saved_own;
    if (arguments->save && (is_own ? !is_saved_own : strcmp(name, saved) != 0))
        return report_error(stderr, "\"%s\" is not a game of %s", arguments->save, name);
    if (is_own) return open_own(host, &label, arguments);
    if (arguments->bare || game_bundled(name) || (arguments->save && !*saved))
        return open_bundled(host, name, arguments);
    GameSetup setup = {
        .save = arguments->save,
        .iwad = arguments->iwad,
        .pwads = paths_of(arguments->pwads),
        .patches = paths_of(arguments->patches),
        .mods = paths_of(arguments->mods),
        .on_warning = print_warning,
        .may_change_iwad = arguments->was_dropped && arguments->pwads.count,
    };
    note_demos_map(&setup, arguments_demo(arguments));
    host->game = game_open(host->session, &setup, &host->failure);
    return host->game || report_lines(stderr, host->failure.text);
}

void host_close(Host *host) {
    for (HostCall call = 0; call < HOST_CALL_COUNT; call++)
        if (host->calls[call]) colonnade_statement_free(host->calls[call]);
    own_close(host->own);
    game_close(host->game);
    if (host->session) colonnade_session_close(host->session);
    if (host->database) colonnade_close(host->database);
    *host = (Host){0};
}

static bool read_numbered_warp(Words warp, GameOptions *options) {
    const char *word = warp.words[0];
    return warp.count == 1 &&
           parse_number(word + (strncasecmp(word, "MAP", 3) ? 0 : 3), 0, LAST_MAP, &options->map);
}

static bool read_episodic_warp(Words warp, GameOptions *options) {
    const char *word = warp.words[0];
    if (warp.count == 1 && strspn(word, "Ee") == 1 && strspn(word + 1, "123456789") == 1 &&
        strspn(word + 2, "Mm")) {
        options->episode = word[1] - '0';
        return parse_number(word + 3, 0, LAST_MAP, &options->map);
    }
    return warp.count <= 2 && parse_number(word, 1, LAST_EPISODE, &options->episode) &&
           (warp.count == 1 || parse_number(warp.words[1], 0, LAST_MAP, &options->map));
}

bool host_read_map(const Host *host, Words name, GameOptions *options) {
    return (game_is_commercial(host->game) ? read_numbered_warp : read_episodic_warp)(name, options);
}

static int chosen_complevel(const Arguments *arguments) {
    return (int[]){0, COMPLEVEL_DOOM, COMPLEVEL_ULTIMATE, COMPLEVEL_FINAL, COMPLEVEL_BOOM, COMPLEVEL_MBF21}
        [arguments->complevel];
}

GameOptions host_demo_options(const Demo *demo, const Arguments *arguments) {
    GameOptions options = demo->options;
    if (!options.order) options.order = arguments->order ? (GameOrder)arguments->order : ORDER_DOOM;
    options.pistol_start |= arguments->pistol_start;
    options.solo_net |= arguments->solo_net;
    if (!options.complevel) options.complevel = chosen_complevel(arguments);
    return options;
}

bool host_choose_level(const Host *host, const Arguments *arguments, GameOptions *options) {
    bool is_numbered = host->game && game_is_commercial(host->game);
    *options = (GameOptions){
        .skill = arguments->skill ? arguments->skill : DEFAULT_SKILL,
        .episode = arguments->episode && !is_numbered ? arguments->episode : 1,
        .map = 1,
        .deathmatch = arguments->altdeath ? 2 : arguments->deathmatch,
        .respawn = arguments->respawn,
        .fast = arguments->fast,
        .no_monsters = arguments->no_monsters,
        .pistol_start = arguments->pistol_start,
        .solo_net = arguments->solo_net,
        .players = arguments->players ? (1 << arguments->players) - 1 : 1,
        .order = arguments->order    ? (GameOrder)arguments->order
                 : arguments->record ? ORDER_DOOM
                                     : ORDER_WAVES,
        .complevel = chosen_complevel(arguments),
    };
    if (!arguments->warp.count) return true;
    if (host_read_map(host, arguments->warp, options)) return true;
    report_error(stderr, "-warp does not name a map of %s", game_iwad_path(host->game));
    fprintf(stderr, "hint: Its maps are named like %s. -iwad chooses another game.\n",
            is_numbered ? "\"-warp 7\" or \"-warp MAP07\"" : "\"-warp 1 3\" or \"-warp E1M3\"");
    return false;
}

static bool start_level(Host *host, const GameOptions *options) {
    GameError error;
    if (!game_start(host->game, options, &error)) return report_lines(stderr, error.text);
    return true;
}

bool host_start(Host *host, const GameOptions *options) {
    if (!start_level(host, options)) return false;
    game_warm(host->game);
    return true;
}

bool host_keep_history(Host *host) {
    GameInfo game;
    const ColonnadeResult *clock =
        host_describe(host, &game) ? colonnade_execute(host->session, "SELECT host.clock_table()") : NULL;
    char table[128];
    if (clock)
        snprintf(table, sizeof table, "%s",
                 colonnade_is_null(clock, 0, 0) ? "" : colonnade_text(clock, 0, 0));
    return (clock && colonnade_keep_history(host->session, table, "tics", REWIND_SECONDS * game.tic_rate,
                                            REWIND_BYTES)) ||
           report_session(host->session);
}

int host_open_for_queries(Host *host, const Arguments *arguments) {
    if (!host_open(host, arguments)) return STATUS_FAILURE;
    if (!host_has_tics(host)) return STATUS_SUCCESS;
    GameOptions options;
    GameError error;
    if (!host_choose_level(host, arguments, &options)) return STATUS_WRONG_CALL;
    bool is_ready =
        arguments->save ||
        ((!host->game || start_level(host, &options)) &&
         (host_seat(host, __builtin_popcount(options.players), &error) || report_lines(stderr, error.text)));
    return is_ready && host_keep_history(host) ? STATUS_SUCCESS : STATUS_FAILURE;
}

/* The contract */

static ColonnadeStatement *prepared(Host *host, HostCall call) {
    static const char *const texts[HOST_CALL_COUNT] = {
        [HOST_SEAT] = "CALL host.seat($1::INTEGER)",
        [HOST_INPUT] =
            ("INSERT INTO host.input VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11) "
             "ON CONFLICT (player) DO UPDATE SET buttons = excluded.buttons, controls = excluded.controls, "
             "x = excluded.x, y = excluded.y, dx = excluded.dx, dy = excluded.dy, left_x = excluded.left_x, "
             "left_y = excluded.left_y, right_x = excluded.right_x, right_y = excluded.right_y"),
        [HOST_TAKE_INPUT] = "CALL host.take_input()",
        [HOST_STEP] = "CALL host.step()",
        [HOST_DESCRIBE] = ("SELECT " GAME_INFO_COLUMNS " FROM host.game"),
    };
    if (!host->calls[call]) host->calls[call] = colonnade_prepare(host->session, texts[call]);
    return host->calls[call];
}

static bool run(Host *host, HostCall call, GameError *error) {
    return (prepared(host, call) && colonnade_run(host->calls[call])) || game_fail_sql(error, host->session);
}

bool host_require_tics(const Host *host) {
    return host_has_tics(host) ||
           report_error(stderr, "this game has no tic() and no frame\nhint: Play it with \"colonnade sql\".");
}

bool host_describe(Host *host, GameInfo *game) {
    const ColonnadeResult *row =
        prepared(host, HOST_DESCRIBE) ? colonnade_run(host->calls[HOST_DESCRIBE]) : NULL;
    *game = (GameInfo){"Colonnade", FRAME_WIDTH, FRAME_HEIGHT, GAME_TIC_RATE, 1};
    if (!row || !colonnade_row_count(row)) return row;
    const char *title = colonnade_text(row, 0, 0);
    *game = (GameInfo){"",
                       (int)colonnade_integer(row, 0, 1),
                       (int)colonnade_integer(row, 0, 2),
                       (int)colonnade_integer(row, 0, 3),
                       colonnade_double(row, 0, 4),
                       colonnade_integer(row, 0, 5),
                       colonnade_integer(row, 0, 6)};
    game_info_complete(game, title);
    return true;
}

const char *host_greeting(const Host *host) {
    const ColonnadeResult *row =
        host->is_bare ? NULL
                      : colonnade_execute(host->session, "SELECT max(greeting) || E'\\n' FROM host.game");
    const char *greeting = row ? colonnade_text(row, 0, 0) : NULL;
    return greeting ? greeting : "";
}

bool host_seat(Host *host, int count, GameError *error) {
    if (prepared(host, HOST_SEAT)) colonnade_bind_integer(host->calls[HOST_SEAT], 1, count);
    return run(host, HOST_SEAT, error);
}

/* A game of one's own takes the input in its tic, so that a tic which fails or is rewound takes it back. */
bool host_give(Host *host, const Held *held, int count, GameError *error) {
    ColonnadeStatement *input = prepared(host, HOST_INPUT);
    for (int player = 0; player < count; player++) {
        Held cut = held[player];
        const char *fields[HELD_FIELD_COUNT];
        if (!held_split(&cut, fields)) continue;
        bool ok = input && colonnade_bind_integer(input, 1, player);
        for (int i = 0; i < HELD_FIELD_COUNT && ok; i++)
            ok = fields[i] ? colonnade_bind_text(input, i + 2, fields[i]) : colonnade_bind_null(input, i + 2);
        if (!ok || !colonnade_run(input)) return game_fail_sql(error, host->session);
    }
    return host->own || run(host, HOST_TAKE_INPUT, error);
}

bool host_step(Host *host, GameError *error) {
    return host->game ? game_tic(host->game, error) : run(host, HOST_STEP, error);
}

bool host_follow(Host *host, GameError *error) { return !host->game || game_follow(host->game, error); }

void host_keep_up(Host *host, GameInfo *game) {
    GameError error;
    if (own_has_changed(host->own))
        fputs(own_reload(host->own, &error) || report_lines(stderr, error.text) ? OWN_GAME_RELOADED
                                                                                : OWN_GAME_KEPT,
              stderr);
    host_describe(host, game);
}
