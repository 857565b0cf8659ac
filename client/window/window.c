#include "client/window/window.h"

bool window_open(Window *window, const Arguments *arguments) {
    *window = (Window){0};
    Path *path = &window->settings_path;
    if (arguments->config)
        snprintf(path->text, sizeof path->text, "%s", arguments->config);
    else if (!folders_user_path(path, "settings.cfg"))
        *path->text = '\0';
    settings_read(&window->kept, path->text);
    window->opening = window->kept;
    int *options = window->opening.options;
    if (arguments->fullscreen || arguments->window || arguments->geometry.width)
        options[OPTION_FULLSCREEN] = arguments->fullscreen;
    if (arguments->resolution) options[OPTION_RESOLUTION] = arguments->resolution;

    if (!shared_init(&window->shared, &window->opening)) return false;
    window->loop = (EventLoop){
        .shared = &window->shared,
        .devices = {&window->shared, arguments->players ? arguments->players : 1},
        .may_take_mouse = !arguments->no_mouse,
        .is_unpaced = arguments->timedemo,
    };
    if (!display_open(&window->loop.display, arguments->geometry.width, arguments->geometry.height,
                      &window->opening))
        return false;
    window->shared.key_faces = key_faces_read();
    return true;
}

bool window_clear(Window *window) {
    Settings settings = window->shared.settings;
    shared_fini(&window->shared);
    window->loop.overlay = NULL;
    if (!shared_init(&window->shared, &settings)) return false;
    window->shared.key_faces = key_faces_read();
    return true;
}

void window_close(Window *window) {
    Settings chosen = window->kept;
    memcpy(chosen.bindings, window->shared.settings.bindings, sizeof chosen.bindings);
    for (Option option = 0; option < OPTION_COUNT; option++)
        if (window->shared.settings.options[option] != window->opening.options[option])
            chosen.options[option] = window->shared.settings.options[option];
    if (window->loop.display.renderer && *window->settings_path.text)
        settings_write(&chosen, &window->kept, window->settings_path.text);
    devices_fini(&window->loop.devices);
    display_close(&window->loop.display);
    shared_fini(&window->shared);
    SDL_Quit();
}
