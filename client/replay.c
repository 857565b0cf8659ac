#include "client/replay.h"

#include "client/console/print.h"
#include "client/frames.h"
#include "client/report.h"
#include "game/wad/search.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct Replay {
    Host *host;
    const Demo *demo;
    ColonnadeStatement *query;
} Replay;

static bool play_tic(void *user, int tic) {
    Replay *replay = user;
    GameError error;
    if (!game_play_demo_tic(replay->host->game, replay->demo, tic, &error))
        return report_lines(stderr, error.text);
    if (!replay->query) return true;
    const ColonnadeResult *rows = colonnade_run(replay->query);
    if (!rows) return report_session(replay->host->session);
    print_rows(stdout, rows, &(PrintStyle){.format = FORMAT_CSV, .tuples_only = true});
    return !ferror(stdout);
}

static bool play_without_frames(Replay *replay) {
    for (int tic = 0; tic < replay->demo->tic_count; tic++)
        if (!play_tic(replay, tic)) return false;
    return true;
}

bool replay_run(Host *host, const Demo *demo, const ReplayOutput *output) {
    Replay replay = {
        .host = host,
        .demo = demo,
    };
    if (output->query) {
        replay.query = colonnade_prepare(host->session, output->query);
        if (!replay.query) return report_session(host->session);
    }
    FrameSource source = {host, demo->tic_count, demo->options.viewer, play_tic, &replay};
    bool played = output->frames ? frames_write(&source, output) : play_without_frames(&replay);
    if (replay.query) colonnade_statement_free(replay.query);
    return played;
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
    return !stat(path, &file) && S_ISREG(file.st_mode) &&
           (is_same_file(game_iwad_path(host->game), &file) || is_among(arguments->operands, &file) ||
            is_among(arguments->pwads, &file) || is_among(arguments->patches, &file) ||
            is_among(arguments->mods, &file));
}

static bool replay_to_outputs(Host *host, const Demo *demo, const Arguments *arguments) {
    ReplayOutput output = {
        .query = arguments->query,
        .size = arguments->size,
        .threads = arguments->threads ? arguments->threads : replay_default_threads(),
    };
    if (!arguments->frames) return replay_run(host, demo, &output);
    if (is_input(arguments->frames, host, arguments))
        return report_error(stderr, "--frames would overwrite %s, which this replay reads",
                            arguments->frames);
    output.frames = fopen(arguments->frames, "wb");
    if (!output.frames)
        return report_error(stderr, "cannot write %s: %s", arguments->frames, strerror(errno));
    setvbuf(output.frames, NULL, _IONBF, 0);
    bool played = replay_run(host, demo, &output);
    return report_close(output.frames, arguments->frames) && played;
}

int replay_main(const Arguments *arguments) {
    Demo demo;
    GameError error;
    if (!demo_read(&demo, arguments->operands.words[0], &error)) {
        report_lines(stderr, error.text);
        return STATUS_FAILURE;
    }
    Host host;
    GameOptions options = host_demo_options(&demo, arguments);
    bool played = host_open(&host, arguments) && host_start(&host, &options) &&
                  replay_to_outputs(&host, &demo, arguments);
    host_close(&host);
    demo_fini(&demo);
    return played ? STATUS_SUCCESS : STATUS_FAILURE;
}
