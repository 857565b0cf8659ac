#include "client/play/play.h"

#include "client/play/render_thread.h"
#include "client/play/tic_thread.h"
#include "client/replay.h"
#include "client/report.h"
#include "client/web/visitors.h"
#include "client/window/window.h"

static void close_channel(Channel *channel) {
    channel_fini(channel);
    if (channel->session) colonnade_session_close(channel->session);
}

static bool run_threads(Window *window, TicThread *tics, RenderThread *render) {
    SharedState *shared = &window->shared;
    Channel typing = {host_open_session(tics->host)}, watching = {host_open_session(tics->host)};
    Words mods = tics->arguments->mods;
    if (typing.session && watching.session)
        window->loop.overlay = overlay_open(shared, &typing, &watching, (GamePaths){mods.words, mods.count});
    pthread_t tic_id, render_id;
    bool has_tic_thread = !pthread_create(&tic_id, NULL, tic_thread_run, tics);
    bool has_render_thread = !pthread_create(&render_id, NULL, render_thread_run, render);
    bool has_started = has_tic_thread && has_render_thread && window->loop.overlay;
    if (has_started)
        event_loop_run(&window->loop);
    else
        report_error(stderr, "cannot start the game's threads");
    shared_quit(shared, !has_started);
    /* The console goes first: a transaction left open in it holds up the tic thread. */
    overlay_close(window->loop.overlay);
    visitors_dismiss(tics->visitors);
    close_channel(&typing);
    close_channel(&watching);
    if (has_render_thread) shared_join(render_id, &(Channel){render->session});
    if (has_tic_thread) shared_join(tic_id, &(Channel){tics->host->session});
    return !shared->has_failed;
}

static int play_in(Window *window, Host *host, const Arguments *arguments, Drops *drops) {
    TicThread tics = {&window->shared, host, arguments, drops};
    if (!host_require_tics(host)) return STATUS_FAILURE;
    if (!host_choose_level(host, arguments, &tics.options)) return STATUS_WRONG_CALL;
    RenderThread render = {&window->shared, NULL, .interpolates = !arguments->timedemo};
    bool has_played = tic_thread_init(&tics) &&
                      (arguments->http < 0 || (tics.visitors = visitors_open(host, arguments))) &&
                      (render.session = host_open_session(host));
    if (has_played) {
        /* Only Doom's frames differ between two tics. */
        if (!host->game) render.interpolates = false;
        bool is_silent = arguments->no_sound;
        tics.audio = audio_open((SoundSource){sounds_find, &tics, host->game ? GAME_SOUND_PREFIX : ""},
                                !is_silent && !arguments->no_effects, !is_silent && !arguments->no_music);
        has_played = run_threads(window, &tics, &render);
        has_played = replay_dump_tallies(host, arguments) && has_played;
        audio_close(tics.audio);
        colonnade_session_close(render.session);
    }
    visitors_close(tics.visitors);
    return tic_thread_fini(&tics) && has_played ? STATUS_SUCCESS : STATUS_FAILURE;
}

typedef struct Loading {
    Host host;
    const Arguments *arguments;
    bool has_loaded;
} Loading;

static void *load(void *argument) {
    Loading *loading = argument;
    loading->has_loaded = host_open(&loading->host, loading->arguments);
    if (loading->has_loaded && loading->host.game) game_warm(loading->host.game);
    return NULL;
}

int play_main(const Arguments *arguments) {
    /* The files load while the window opens. SDL may fork to look for D-Bus, which is only safe without
     * threads. */
    SDL_Init(0);
    Loading loading = {.arguments = arguments};
    pthread_t loader;
    bool has_thread = !pthread_create(&loader, NULL, load, &loading);
    Window window;
    bool has_window = window_open(&window, arguments);
    if (has_thread)
        pthread_join(loader, NULL);
    else
        load(&loading);
    Drops drops = {0};
    Arguments dropped = {0};
    int status = has_window && loading.has_loaded ? play_in(&window, &loading.host, arguments, &drops)
                                                  : STATUS_FAILURE;
    while (status == STATUS_SUCCESS && drops_take(&drops, &loading.host, &dropped))
        status = window_clear(&window) ? play_in(&window, &loading.host, &dropped, &drops) : STATUS_FAILURE;
    window_close(&window);
    host_close(&loading.host);
    arguments_fini(&dropped);
    drops_fini(&drops);
    return status;
}
