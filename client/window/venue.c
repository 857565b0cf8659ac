#include "client/window/venue.h"

bool venue_open(Venue *venue, const Arguments *arguments) {
    *venue = (Venue){0};
    Path *path = &venue->settings_path;
    if (arguments->config)
        snprintf(path->text, sizeof path->text, "%s", arguments->config);
    else if (!folders_user_path(path, "settings.cfg"))
        *path->text = '\0';
    settings_read(&venue->kept, path->text);
    venue->opening = venue->kept;
    int *options = venue->opening.options;
    if (arguments->fullscreen || arguments->window || arguments->geometry)
        options[OPTION_FULLSCREEN] = arguments->fullscreen;
    if (arguments->resolution) options[OPTION_RESOLUTION] = arguments->resolution;

    if (!stage_init(&venue->stage, &venue->opening)) return false;
    venue->screen = (Screen){
        .stage = &venue->stage,
        .devices = {&venue->stage, arguments->players ? arguments->players : 1},
        .may_take_mouse = !arguments->no_mouse,
        .is_unpaced = arguments->timedemo,
    };
    return display_open(&venue->screen.display, arguments->window_width, arguments->window_height,
                        &venue->opening);
}

void venue_close(Venue *venue) {
    Settings chosen = venue->kept;
    for (Option option = 0; option < OPTION_COUNT; option++)
        if (venue->stage.settings.options[option] != venue->opening.options[option])
            chosen.options[option] = venue->stage.settings.options[option];
    if (venue->screen.display.renderer && *venue->settings_path.text)
        settings_write(&chosen, &venue->kept, venue->settings_path.text);
    devices_fini(&venue->screen.devices);
    display_close(&venue->screen.display);
    stage_fini(&venue->stage);
    SDL_Quit();
}
