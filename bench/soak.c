/* An hour of game time, to show that memory stays flat. It is cut into rounds that visit the same maps with
 * other input and other queries, so that the ends of any two rounds can be compared. */
#include "bench/process.h"
#include "client/host.h"
#include "client/picture.h"
#include "client/report.h"

#include <stdlib.h>
#include <unistd.h>

enum { ROUNDS = 12, MAPS = 5, TICS_A_MAP = 60 * GAME_TIC_RATE, REWINDS_A_MAP = 4, REWOUND_TICS = 10 };
enum { QUICK_ROUNDS = 2, QUICK_MAPS = 2, QUICK_TICS_A_MAP = 100 };
enum { TICS_A_COMMAND = 10, SKILL = 3, MEGABYTE = 1 << 20 };

typedef struct Soak {
    Host host;
    ColonnadeSession *console;
    ColonnadeStatement *frame;
    Path save;
    int maps, tics_a_map, tics_played;
    unsigned seed;
} Soak;

static bool run(ColonnadeSession *session, const char *sql) {
    return colonnade_execute(session, sql) || report_session(session);
}

static GameCommand random_command(unsigned *seed) {
    GameCommand command = {(int8_t)(rand_r(seed) % 4 * 25 - 25)};
    command.turn = (int16_t)(rand_r(seed) % 2048 - 1024);
    command.buttons = (uint8_t)(rand_r(seed) & (GAME_BUTTON_FIRE | GAME_BUTTON_USE));
    return command;
}

/* The text is new each time, as a person's would be. It reads, defines, writes and fails. */
static bool use_console(Soak *soak) {
    char sql[512];
    int number = soak->tics_played;
    snprintf(sql, sizeof sql,
             "SELECT type, count(*) FROM thing_state WHERE health < %d GROUP BY type ORDER BY 2;"
             "CREATE OR REPLACE VIEW soaked AS SELECT 'tic %d' AS words; SELECT * FROM soaked;"
             "UPDATE players SET is_god = TRUE",
             number, number);
    if (!run(soak->console, sql)) return false;
    snprintf(sql, sizeof sql, "SELECT mistake_%d FROM things", number);
    return !colonnade_execute(soak->console, sql) || report_error(stderr, "a wrong query has run");
}

static bool draw(Soak *soak) {
    bool is_drawn =
        (colonnade_pin(soak->console) && colonnade_run(soak->frame)) || report_session(soak->console);
    colonnade_unpin(soak->console);
    return is_drawn;
}

static bool play_tic(Soak *soak) {
    GameError error;
    Game *game = soak->host.game;
    bool has_command = soak->tics_played % TICS_A_COMMAND == 0;
    if ((has_command && !game_command(game, 0, random_command(&soak->seed), &error)) ||
        !game_tic(game, &error))
        return report_lines(stderr, error.text);
    return soak->tics_played++ % GAME_TIC_RATE || (draw(soak) && use_console(soak));
}

static bool rewind_tics(Soak *soak) {
    for (int i = 0; i < REWOUND_TICS; i++)
        if (!run(soak->host.session, "REWIND TO level_time() - 1")) return false;
    return true;
}

/* The map's exits are taken away, so that every round stays on it as long. */
static bool play_map(Soak *soak, int map) {
    ColonnadeSession *session = soak->host.session;
    char sql[64];
    GameError error;
    snprintf(sql, sizeof sql, "CALL go_to_map(1, %d)", map);
    if (!run(session, sql)) return false;
    if (!game_follow(soak->host.game, &error)) return report_lines(stderr, error.text);
    if (!run(session, "DELETE FROM special_lines WHERE special IN (11, 51, 52, 124)")) return false;
    for (int part = 0; part < REWINDS_A_MAP; part++) {
        for (int tic = 0; tic < soak->tics_a_map / REWINDS_A_MAP; tic++)
            if (!play_tic(soak)) return false;
        if (!rewind_tics(soak)) return false;
        if ((part == 0 && !colonnade_save(session, soak->save.text)) ||
            (part == 1 && !colonnade_load(session, soak->save.text)))
            return report_session(session);
    }
    return true;
}

static bool play_round(Bench *bench, Soak *soak) {
    for (int map = 1; map <= soak->maps; map++)
        if (!play_map(soak, map)) return false;
    char name[64];
    snprintf(name, sizeof name, "after %d tics, database", soak->tics_played);
    bench_add(bench, name, (double)colonnade_memory_used(soak->host.database) / MEGABYTE, "MB");
    snprintf(name, sizeof name, "after %d tics, resident", soak->tics_played);
    bench_add(bench, name, process_resident_megabytes(getpid()), "MB");
    return true;
}

bool soak_run(Bench *bench) {
    bench_section(bench, "memory in a long game");
    Soak soak = {.save = bench_scratch_path(bench, "soak.save"),
                 .maps = bench->is_quick ? QUICK_MAPS : MAPS,
                 .tics_a_map = bench->is_quick ? QUICK_TICS_A_MAP : TICS_A_MAP};
    bool is_well =
        host_open(&soak.host, &(Arguments){.iwad = bench->iwad}) &&
        host_start(&soak.host, &(GameOptions){SKILL, 1, 1, .players = 1}) && host_keep_history(&soak.host) &&
        (soak.console = host_open_session(&soak.host)) &&
        ((soak.frame = colonnade_prepare(soak.console, FRAME_QUERY)) || report_session(soak.console));
    if (is_well) colonnade_on_notice(soak.host.session, NULL, NULL);
    for (int round = 0; is_well && round < (bench->is_quick ? QUICK_ROUNDS : ROUNDS); round++)
        is_well = play_round(bench, &soak);
    if (soak.console) colonnade_session_close(soak.console);
    host_close(&soak.host);
    return is_well;
}
