#include "client/host.h"

#include "client/report.h"
#include "engine/server/server.h"
#include "game/scripts.h"

#include <string.h>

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

/* A bare database or Frontier. */
static bool open_without_wads(Host *host, const char *save, Words mods) {
    ColonnadeSession *session = host->session;
    if (host->is_frontier && !(game_install(session, &frontier_scripts) &&
                               colonnade_mark_installed(session, &(ColonnadeApplication){"frontier"})))
        return report_session(session);
    if (save && !colonnade_restore(session, save)) return report_session(session);
    GameError error;
    for (int i = 0; i < mods.count; i++)
        if (!game_run_mod(host->session, mods.words[i], &error)) return report_lines(stderr, error.text);
    return true;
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
    host->is_frontier = arguments_choose_frontier(arguments) || !strcmp(label.application, "frontier");
    if (arguments->bare || host->is_frontier || (arguments->save && !*label.application))
        return open_without_wads(host, arguments->save, arguments->mods);
    GameSetup setup = {
        .save = arguments->save,
        .iwad = arguments->iwad,
        .pwads = paths_of(arguments->pwads),
        .patches = paths_of(arguments->patches),
        .mods = paths_of(arguments->mods),
        .on_warning = print_warning,
    };
    GameError error;
    host->game = game_open(host->session, &setup, &error);
    return host->game || report_lines(stderr, error.text);
}

void host_close(Host *host) {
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

static int chosen_complevel(const Arguments *arguments) {
    return (int[]){0, COMPLEVEL_DOOM, COMPLEVEL_ULTIMATE, COMPLEVEL_FINAL, COMPLEVEL_BOOM, COMPLEVEL_MBF21}
        [arguments->complevel];
}

GameOptions host_demo_options(const Demo *demo, const Arguments *arguments) {
    GameOptions options = demo->options;
    if (!options.order) options.order = arguments->order ? (GameOrder)arguments->order : ORDER_DOOM;
    if (!options.complevel) options.complevel = chosen_complevel(arguments);
    return options;
}

bool host_choose_level(const Host *host, const Arguments *arguments, GameOptions *options) {
    bool is_numbered = game_is_commercial(host->game);
    *options = (GameOptions){
        .skill = arguments->skill ? arguments->skill : DEFAULT_SKILL,
        .episode = arguments->episode && !is_numbered ? arguments->episode : 1,
        .map = 1,
        .deathmatch = arguments->altdeath ? 2 : arguments->deathmatch,
        .respawn = arguments->respawn,
        .fast = arguments->fast,
        .no_monsters = arguments->no_monsters,
        .players = arguments->players ? (1 << arguments->players) - 1 : 1,
        .order = arguments->order    ? (GameOrder)arguments->order
                 : arguments->record ? ORDER_DOOM
                                     : ORDER_WAVES,
        .complevel = chosen_complevel(arguments),
    };
    if (!arguments->warp.count) return true;
    if ((is_numbered ? read_numbered_warp : read_episodic_warp)(arguments->warp, options)) return true;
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
    return colonnade_keep_history(host->session, "level", "tics", REWIND_SECONDS * GAME_TIC_RATE,
                                  REWIND_BYTES) ||
           report_session(host->session);
}

int host_open_for_queries(Host *host, const Arguments *arguments) {
    if (!host_open(host, arguments)) return STATUS_FAILURE;
    if (!host->game) return STATUS_SUCCESS;
    GameOptions options;
    if (!host_choose_level(host, arguments, &options)) return STATUS_WRONG_CALL;
    return (arguments->save || start_level(host, &options)) && host_keep_history(host) ? STATUS_SUCCESS
                                                                                       : STATUS_FAILURE;
}
