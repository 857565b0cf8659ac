#include "client/remote/connect.h"

#include "client/remote/guest.h"
#include "client/report.h"
#include "client/window/venue.h"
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

static bool run_threads(Venue *venue, Guest *guest) {
    Channel typing = {0}, watching = {0};
    pthread_t thread;
    if (channel_init_remote(&typing, guest->link->address) &&
        channel_init_remote(&watching, guest->link->address))
        venue->screen.overlay = overlay_open(&venue->stage, &typing, &watching, (GamePaths){0});
    bool has_started = venue->screen.overlay && !pthread_create(&thread, NULL, guest_run, guest);
    if (has_started) screen_run(&venue->screen);
    stage_end(&venue->stage, !has_started);
    overlay_close(venue->screen.overlay);
    if (has_started) pthread_join(thread, NULL);
    channel_fini(&typing);
    channel_fini(&watching);
    return has_started || report_error(stderr, "cannot start the game's threads");
}

static bool play(Venue *venue, Link *link, const Arguments *arguments) {
    const int *options = venue->opening.options;
    int width = FRAME_WIDTH * options[OPTION_RESOLUTION], height = FRAME_HEIGHT * options[OPTION_RESOLUTION];
    Archive archive = {0};
    Guest guest = {&venue->stage, link, open_audio(&archive, arguments),
                   .columns = calloc((size_t)width * height, 3 * sizeof(int32_t))};
    audio_set_volumes(guest.audio, options[OPTION_SOUND_VOLUME] / (double)LOUDEST_VOLUME,
                      options[OPTION_MUSIC_VOLUME] / (double)LOUDEST_VOLUME);
    bool has_memory = guest.columns && picture_resize(&guest.picture, width, height);
    if (has_memory) picture_clear(&guest.picture);
    bool has_played = has_memory ? run_threads(venue, &guest) : report_error(stderr, "out of memory");
    free(guest.columns);
    picture_fini(&guest.picture);
    audio_close(guest.audio);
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
    Venue venue;
    bool has_played = venue_open(&venue, arguments) && play(&venue, &link, arguments);
    venue_close(&venue);
    link_close(&link);
    return has_played ? STATUS_SUCCESS : STATUS_FAILURE;
}
