/* Render threads take turns at the game. Each runs one tic, pins its own session to the outcome, and draws
 * that while the next render thread runs the next tic. No thread waits for work to be handed to it. */
#include "client/frames.h"

#include "client/picture.h"
#include "client/report.h"
#include "storage/base/machine.h"

#include <assert.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { MOST_DEFAULT_THREADS = 4, NO_TIC = -1, TRIES_BEFORE_SLEEPING = 2000 };

typedef struct Replay {
    const FrameSource *source;
    FILE *frames;
    Size size;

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
    bool has_thread, has_gaps;
} RenderThread;

/* A tic is usually over sooner than a sleeping thread could be woken. */
static void lock_eagerly(pthread_mutex_t *lock) {
    for (int i = 0; i < TRIES_BEFORE_SLEEPING; i++) {
        if (!pthread_mutex_trylock(lock)) return;
        sched_yield();
    }
    pthread_mutex_lock(lock);
}

static bool pin(RenderThread *render) {
    bool is_alone = render->session == render->replay->source->host->session;
    return is_alone || colonnade_pin(render->session) || report_session(render->session);
}

/* Returns the tic that this render thread is to draw, or NO_TIC when the replay is over. */
static int take_tic(RenderThread *render) {
    Replay *replay = render->replay;
    int tic = NO_TIC;
    lock_eagerly(&replay->game_lock);
    if (replay->next_tic < replay->source->tic_count && !replay->tic_failed && !replay->frame_failed) {
        replay->tic_failed =
            !replay->source->play_tic(replay->source->user, replay->next_tic) || !pin(render);
        if (!replay->tic_failed) tic = replay->next_tic++;
    }
    pthread_mutex_unlock(&replay->game_lock);
    return tic;
}

static void draw_frame(RenderThread *render, int tic) {
    Replay *replay = render->replay;
    bool is_drawn = picture_draw(&render->picture, render->frame,
                                 (Area){0, 0, replay->size.width, replay->size.height}, &render->has_gaps);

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
    render->session = is_alone ? replay->source->host->session : host_open_session(replay->source->host);
    if (!render->session) return false;
    if (!picture_resize(&render->picture, replay->size.width, replay->size.height))
        return report_error(stderr, "out of memory");
    if (colonnade_set_integer(render->session, "render.player", replay->source->viewer) &&
        colonnade_set_integer(render->session, "render.width", replay->size.width) &&
        colonnade_set_integer(render->session, "render.height", replay->size.height))
        render->frame = colonnade_prepare(render->session, FRAME_QUERY);
    return render->frame || report_session(render->session);
}

static void render_thread_fini(RenderThread *render) {
    if (render->frame) colonnade_statement_free(render->frame);
    if (render->session && render->session != render->replay->source->host->session)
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

int replay_default_threads(void) {
    int cores = machine_core_count();
    return cores < MOST_DEFAULT_THREADS ? cores : MOST_DEFAULT_THREADS;
}

bool frames_write(const FrameSource *source, const ReplayOutput *output) {
    Replay replay = {
        .source = source,
        .frames = output->frames,
        .size = output->size.width ? output->size : (Size){FRAME_WIDTH, FRAME_HEIGHT},
        .game_lock = PTHREAD_MUTEX_INITIALIZER,
        .file_lock = PTHREAD_MUTEX_INITIALIZER,
        .frame_written = PTHREAD_COND_INITIALIZER,
    };
    return play_with_frames(&replay, output->threads);
}
