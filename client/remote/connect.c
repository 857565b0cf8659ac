#include "client/remote/connect.h"

#include "client/remote/remote_player.h"
#include "client/report.h"
#include "client/window/window.h"
#include "game/wad/archive.h"
#include "game/wad/search.h"

#include <unistd.h>

static const void *find_lump(const void *archive, const char *name, size_t *size) {
    const Lump *lump = archive_find(archive, SECTION_GLOBAL, name);
    *size = lump ? lump->bytes.size : 0;
    return lump ? lump->bytes.data : NULL;
}

/* The server names the sounds, and they are played from the WADs here. */
static Audio *open_audio(Archive *archive, const Arguments *arguments) {
    if (arguments->no_sound) return NULL;
    char path[PATH_MAX];
    GameError error;
    if (arguments->iwad) search_file(arguments->iwad, path);
    bool is_read = (arguments->iwad || search_iwad(path, &error)) && archive_add(archive, path, &error);
    for (int i = 0; i < arguments->pwads.count && is_read; i++) {
        search_file(arguments->pwads.words[i], path);
        is_read = archive_add(archive, path, &error);
    }
    if (is_read && archive_index(archive, &error))
        return audio_open((Lumps){find_lump, archive}, !arguments->no_effects, !arguments->no_music);
    report_warning("playing without sound: %s", error.text + strlen("error: "));
    return NULL;
}

static bool run_threads(Window *window, RemotePlayer *remote) {
    Channel typing = {0}, watching = {0};
    pthread_t thread;
    if (channel_init_remote(&typing, remote->link->address) &&
        channel_init_remote(&watching, remote->link->address))
        window->loop.overlay = overlay_open(&window->shared, &typing, &watching, (GamePaths){0});
    bool has_started = window->loop.overlay && !pthread_create(&thread, NULL, remote_player_run, remote);
    if (has_started) event_loop_run(&window->loop);
    shared_quit(&window->shared, !has_started);
    overlay_close(window->loop.overlay);
    if (has_started) pthread_join(thread, NULL);
    channel_fini(&typing);
    channel_fini(&watching);
    return has_started || report_error(stderr, "cannot start the game's threads");
}

static bool play(Window *window, Link *link, const Arguments *arguments) {
    const int *options = window->opening.options;
    int width = FRAME_WIDTH * options[OPTION_RESOLUTION], height = FRAME_HEIGHT * options[OPTION_RESOLUTION];
    Archive archive = {0};
    RemotePlayer remote = {&window->shared, link, open_audio(&archive, arguments),
                           .columns = calloc((size_t)width * height, 3 * sizeof(int32_t))};
    audio_set_volumes(remote.audio, options[OPTION_SOUND_VOLUME] / (double)LOUDEST_VOLUME,
                      options[OPTION_MUSIC_VOLUME] / (double)LOUDEST_VOLUME);
    bool has_memory = remote.columns && picture_resize(&remote.picture, width, height);
    if (has_memory) picture_clear(&remote.picture);
    bool has_played = has_memory ? run_threads(window, &remote) : report_error(stderr, "out of memory");
    free(remote.columns);
    picture_fini(&remote.picture);
    audio_close(remote.audio);
    archive_fini(&archive);
    return has_played;
}

int connect_main(const Arguments *arguments) {
    Link link = {.address.url = arguments->operands.words[0]};
    if (!link_open(&link) && link.needs_password && isatty(STDIN_FILENO) &&
        (link.address.password = getpass("Password: ")))
        link_open(&link);
    if (!link.connection) {
        report_lines(stderr, link.error.text);
        return STATUS_FAILURE;
    }
    Window window;
    bool has_played = window_open(&window, arguments) && play(&window, &link, arguments);
    window_close(&window);
    link_close(&link);
    return has_played ? STATUS_SUCCESS : STATUS_FAILURE;
}
