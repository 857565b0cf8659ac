#include "client/replay.h"

#include "client/console/print.h"
#include "client/console/terminal.h"
#include "client/demos.h"
#include "client/frames.h"
#include "client/report.h"
#include "game/wad/search.h"
#include "storage/base/machine.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct Replay {
    const HostDemo *demo;
    ColonnadeStatement **queries;
    int query_count;
} Replay;

static bool play_tic(void *user, int tic) {
    Replay *replay = user;
    GameError error;
    if (!demos_play_tic(replay->demo, tic, &error)) return report_lines(stderr, error.text);
    for (int i = 0; i < replay->query_count; i++) {
        const ColonnadeResult *rows = colonnade_run(replay->queries[i]);
        if (!rows) return report_session(replay->demo->host->session);
        print_rows(stdout, rows, &(PrintStyle){.format = FORMAT_CSV, .tuples_only = true});
    }
    return !ferror(stdout);
}

static bool play_all(Replay *replay, const ReplayOutput *output) {
    const HostDemo *demo = replay->demo;
    FrameSource source = {demo->host, demos_length(demo), demo->doom.options.viewer, play_tic, replay};
    if (output->frames) return frames_write(&source, output);
    for (int tic = 0; tic < source.tic_count; tic++)
        if (!play_tic(replay, tic)) return false;
    return true;
}

static bool play(const HostDemo *demo, const ReplayOutput *output) {
    ColonnadeSession *session = demo->host->session;
    Replay replay = {demo, calloc(output->queries.count + 1, sizeof(ColonnadeStatement *))};
    bool ok = replay.queries || report_error(stderr, "out of memory");
    for (int i = 0; replay.queries && ok && i < output->queries.count; i++) {
        replay.queries[i] = colonnade_prepare(session, output->queries.words[i]);
        ok = replay.queries[i] || report_session(session);
        replay.query_count += ok;
    }
    ok = ok && play_all(&replay, output);
    for (int i = 0; i < replay.query_count; i++) colonnade_statement_free(replay.queries[i]);
    free(replay.queries);
    return ok;
}

bool replay_run(Host *host, const Demo *demo, const ReplayOutput *output) {
    return play(&(HostDemo){host, *demo}, output);
}

static bool is_same_file(const char *path, const struct stat *file) {
    struct stat other;
    return !stat(path, &other) && other.st_dev == file->st_dev && other.st_ino == file->st_ino;
}

static bool is_among(Words names, const struct stat *file) {
    for (int i = 0; i < names.count; i++) {
        char found[PATH_MAX];
        search_file(names.words[i], found);
        if (is_same_file(found, file)) return true;
    }
    return false;
}

static bool is_input(const char *path, const Host *host, const Arguments *arguments) {
    struct stat file;
    const char *demo = arguments_demo(arguments);
    return !stat(path, &file) && S_ISREG(file.st_mode) &&
           (is_same_file(host->game ? game_iwad_path(host->game) : own_path(host->own), &file) ||
            (demo && is_same_file(demos_locate(demo).text, &file)) || is_among(arguments->pwads, &file) ||
            is_among(arguments->patches, &file) || is_among(arguments->mods, &file) ||
            is_among(arguments->scripts, &file));
}

static FILE *open_output(const char *flag, const char *path, const Host *host, const Arguments *arguments) {
    if (is_input(path, host, arguments)) {
        report_error(stderr, "%s would overwrite %s, which this replay reads", flag, path);
        return NULL;
    }
    FILE *file = fopen(path, "wb");
    if (!file) report_error(stderr, "cannot write %s: %s", path, strerror(errno));
    return file;
}

bool replay_dump_tallies(Host *host, const Arguments *arguments) {
    if (!arguments->statdump) return true;
    GameError error;
    const char *text = game_statdump(host->game, &error);
    if (!text) return report_lines(stderr, error.text);
    if (!strcmp(arguments->statdump, "-")) return fputs(text, stdout) >= 0;
    FILE *file = open_output("-statdump", arguments->statdump, host, arguments);
    if (file) fputs(text, file);
    return file && report_close(file, arguments->statdump);
}

static bool replay_to_outputs(const HostDemo *demo, const Arguments *arguments) {
    Host *host = demo->host;
    ReplayOutput output = {
        .queries = arguments->queries,
        .size = arguments->size,
        .threads = arguments->threads ? arguments->threads : replay_default_threads(),
    };
    if (!arguments->frames) return play(demo, &output);
    GameInfo game;
    if (!host_describe(host, &game)) return report_session(host->session);
    if (!output.size.width) output.size = (Size){game.width, game.height};
    if (!(output.frames = open_output("--frames", arguments->frames, host, arguments))) return false;
    setvbuf(output.frames, NULL, _IONBF, 0);
    bool played = play(demo, &output);
    return report_close(output.frames, arguments->frames) && played;
}

static bool start(HostDemo *demo, Host *host, const Arguments *arguments) {
    GameError error;
    if (!host_require_tics(host)) return false;
    if (!demos_read(demo, host, arguments->operands.words[0], true, &error) ||
        !demos_start(demo, arguments, &error))
        return report_lines(stderr, error.text);
    return true;
}

int replay_main(const Arguments *arguments) {
    Host host;
    HostDemo demo = {0};
    bool played = host_open(&host, arguments) && start(&demo, &host, arguments) &&
                  replay_to_outputs(&demo, arguments) && replay_dump_tallies(&host, arguments) &&
                  (!arguments->scripts.count || terminal_run(&host, arguments));
    demos_close(&demo, &(GameError){0});
    host_close(&host);
    return played ? STATUS_SUCCESS : STATUS_FAILURE;
}
