#include "client/window/play.h"

#include "client/report.h"
#include "client/window/director.h"
#include "client/window/painter.h"
#include "client/window/venue.h"

static void close_channel(Channel *channel) {
    channel_fini(channel);
    if (channel->session) colonnade_session_close(channel->session);
}

static bool run_threads(Venue *venue, Director *director, Painter *painter) {
    Stage *stage = &venue->stage;
    Channel typing = {host_open_session(director->host)}, watching = {host_open_session(director->host)};
    Words mods = director->arguments->mods;
    if (typing.session && watching.session)
        venue->screen.overlay = overlay_open(stage, &typing, &watching, (GamePaths){mods.words, mods.count});
    pthread_t directing, painting;
    bool is_directing = !pthread_create(&directing, NULL, director_run, director);
    bool is_painting = !pthread_create(&painting, NULL, painter_run, painter);
    bool has_started = is_directing && is_painting && venue->screen.overlay;
    if (has_started)
        screen_run(&venue->screen);
    else
        report_error(stderr, "cannot start the game's threads");
    stage_end(stage, !has_started);
    /* The console goes first: a transaction left open in it holds up the director. */
    overlay_close(venue->screen.overlay);
    close_channel(&typing);
    close_channel(&watching);
    if (is_painting) stage_join(painting, &(Channel){painter->session});
    if (is_directing) stage_join(directing, &(Channel){director->host->session});
    return !stage->has_failed;
}

static const void *find_lump(const void *game, const char *name, size_t *size) {
    return game_lump(game, name, size);
}

static int play_in(Venue *venue, Host *host, const Arguments *arguments) {
    Director director = {&venue->stage, host, arguments};
    if (!host_choose_level(host, arguments, &director.options)) return STATUS_WRONG_CALL;
    Painter painter = {&venue->stage, NULL, .interpolates = !arguments->timedemo};
    bool has_played = director_init(&director) && (painter.session = host_open_session(host));
    if (has_played) {
        bool is_silent = arguments->no_sound;
        director.audio = audio_open((Lumps){find_lump, host->game}, !is_silent && !arguments->no_effects,
                                    !is_silent && !arguments->no_music);
        has_played = run_threads(venue, &director, &painter);
        audio_close(director.audio);
        colonnade_session_close(painter.session);
    }
    return director_fini(&director) && has_played ? STATUS_SUCCESS : STATUS_FAILURE;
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
    Venue venue;
    bool has_window = venue_open(&venue, arguments);
    if (has_thread)
        pthread_join(loader, NULL);
    else
        load(&loading);
    int status =
        has_window && loading.has_loaded ? play_in(&venue, &loading.host, arguments) : STATUS_FAILURE;
    venue_close(&venue);
    host_close(&loading.host);
    return status;
}
