/* Render threads take turns at the game. Each runs one tic, pins its own session to the outcome, and draws
 * that while the next render thread runs the next tic. No thread waits for work to be handed to it. */
#include "client/replay.h"

#include "client/console/print.h"
#include "client/picture.h"
#include "client/report.h"
#include "game/wad/search.h"
#include "storage/base/machine.h"

#include <assert.h>
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_DEFAULT_THREADS = 4, NO_TIC = -1, TRIES_BEFORE_SLEEPING = 2000 };

typedef struct Replay {
    Host *host;
    const Demo *demo;
    FILE *frames;
    ColonnadeStatement *query;

    pthread_mutex_t game_lock; /* guards the game's session and the next two fields */
    int next_tic;
    bool tic_failed;

    pthread_mutex_t file_lock; /* guards the file and next_frame, and frame_failed against writes */
    pthread_cond_t frame_written;
    int next_frame;
    atomic_bool frame_failed;
} Replay;

typedef struct RenderThread {
    Replay *replay;
    ColonnadeSession *session; /* the game's own when there is one render thread */
    ColonnadeStatement *frame;
    Picture picture;
    pthread_t thread;
    bool has_thread;
} RenderThread;

static bool play_tic(Replay *replay, int tic) {
    GameError error;
    if (!game_play_demo_tic(replay->host->game, replay->demo, tic, &error))
        return report_lines(stderr, error.text);
    if (!replay->query) return true;
    const ColonnadeResult *rows = colonnade_run(replay->query);
    if (!rows) return report_session(replay->host->session);
    print_rows(stdout, rows, &(PrintStyle){.format = FORMAT_CSV, .tuples_only = true});
    return !ferror(stdout);
}

/* A tic is usually over sooner than a sleeping thread could be woken. */
static void lock_eagerly(pthread_mutex_t *lock) {
    for (int i = 0; i < TRIES_BEFORE_SLEEPING; i++) {
        if (!pthread_mutex_trylock(lock)) return;
        sched_yield();
    }
    pthread_mutex_lock(lock);
}

static bool pin(RenderThread *render) {
    bool is_alone = render->session == render->replay->host->session;
    return is_alone || colonnade_pin(render->session) || report_session(render->session);
}

/* Returns the tic that this render thread is to draw, or NO_TIC when the replay is over. */
static int take_tic(RenderThread *render) {
    Replay *replay = render->replay;
    int tic = NO_TIC;
    lock_eagerly(&replay->game_lock);
    if (replay->next_tic < replay->demo->tic_count && !replay->tic_failed && !replay->frame_failed) {
        replay->tic_failed = !play_tic(replay, replay->next_tic) || !pin(render);
        if (!replay->tic_failed) tic = replay->next_tic++;
    }
    pthread_mutex_unlock(&replay->game_lock);
    return tic;
}

static void draw_frame(RenderThread *render, int tic) {
    Replay *replay = render->replay;
    picture_clear(&render->picture);
    bool is_drawn =
        picture_draw(&render->picture, render->frame, (Placement){0, 0, FRAME_WIDTH, FRAME_HEIGHT, 1});

    /* Frames are drawn side by side, but written in the order of their tics. */
    pthread_mutex_lock(&replay->file_lock);
    assert(replay->next_frame <= tic);
    while (replay->next_frame != tic) pthread_cond_wait(&replay->frame_written, &replay->file_lock);
    if (!replay->frame_failed) {
        if (!is_drawn) report_session(render->session);
        replay->frame_failed =
            !is_drawn || !fwrite(render->picture.bytes, picture_size(&render->picture), 1, replay->frames);
    }
    replay->next_frame++;
    pthread_cond_broadcast(&replay->frame_written);
    pthread_mutex_unlock(&replay->file_lock);
}

static void *draw(void *argument) {
    RenderThread *render = argument;
    for (int tic; (tic = take_tic(render)) != NO_TIC;) draw_frame(render, tic);
    return NULL;
}

static bool render_thread_init(RenderThread *render, Replay *replay, bool is_alone) {
    render->replay = replay;
    render->session = is_alone ? replay->host->session : host_open_session(replay->host);
    if (!render->session) return false;
    if (!picture_resize(&render->picture, FRAME_WIDTH, FRAME_HEIGHT))
        return report_error(stderr, "out of memory");
    if (colonnade_set_integer(render->session, "render.player", replay->demo->options.viewer))
        render->frame = colonnade_prepare(render->session, FRAME_QUERY);
    return render->frame || report_session(render->session);
}

static void render_thread_fini(RenderThread *render) {
    if (render->frame) colonnade_statement_free(render->frame);
    if (render->session && render->session != render->replay->host->session)
        colonnade_session_close(render->session);
    picture_fini(&render->picture);
}

static bool play_with_frames(Replay *replay, int count) {
    RenderThread *threads = calloc(count, sizeof *threads);
    if (!threads) return report_error(stderr, "out of memory");
    bool is_ready = true;
    for (int i = 0; i < count && is_ready; i++)
        is_ready = render_thread_init(&threads[i], replay, count == 1);
    if (is_ready) {
        for (int i = 1; i < count; i++)
            threads[i].has_thread = !pthread_create(&threads[i].thread, NULL, draw, &threads[i]);
        draw(&threads[0]);
        for (int i = 1; i < count; i++)
            if (threads[i].has_thread) pthread_join(threads[i].thread, NULL);
    }
    for (int i = 0; i < count; i++) render_thread_fini(&threads[i]);
    free(threads);
    return is_ready && !replay->tic_failed && !replay->frame_failed;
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
        .frames = output->frames,
        .game_lock = PTHREAD_MUTEX_INITIALIZER,
        .file_lock = PTHREAD_MUTEX_INITIALIZER,
        .frame_written = PTHREAD_COND_INITIALIZER,
    };
    if (output->query) {
        replay.query = colonnade_prepare(host->session, output->query);
        if (!replay.query) return report_session(host->session);
    }
    bool played = output->frames ? play_with_frames(&replay, output->threads) : play_without_frames(&replay);
    if (replay.query) colonnade_statement_free(replay.query);
    return played;
}

int replay_default_threads(void) {
    int cores = machine_core_count();
    return cores < MOST_DEFAULT_THREADS ? cores : MOST_DEFAULT_THREADS;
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
    bool played = host_open(&host, arguments) && host_start(&host, &demo.options) &&
                  replay_to_outputs(&host, &demo, arguments);
    host_close(&host);
    demo_fini(&demo);
    return played ? STATUS_SUCCESS : STATUS_FAILURE;
}
