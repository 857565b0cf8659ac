#include "client/window/screen.h"

#include "client/clock.h"
#include "client/folders.h"
#include "client/report.h"

#include <unistd.h>

/* Events and the console go on at least this often, however slow a frame is. */
#define LONGEST_WAIT 0.02

static bool is_console_open(const Screen *screen) {
    return screen->overlay && overlay_is_open(screen->overlay);
}

static void set_console(Screen *screen, bool is_open) {
    if (!screen->overlay) return;
    devices_release(&screen->devices);
    overlay_set_open(screen->overlay, is_open);
}

static bool is_console_key(const SDL_Event *event, const Settings *settings) {
    return event->type == SDL_KEYDOWN && !(event->key.keysym.mod & KMOD_SHIFT) &&
           settings_binds(settings, CONTROL_CONSOLE, event->key.keysym.scancode);
}

/* SDL drops what is typed until text input starts, and a slow frame may pass before the key's event is
 * handled. */
static int start_typing_early(void *settings, SDL_Event *event) {
    if (is_console_key(event, settings) && !event->key.repeat) SDL_StartTextInput();
    return 0;
}

static void handle_event(Screen *screen, const SDL_Event *event, const Settings *settings) {
    Stage *stage = screen->stage;
    bool is_key = event->type == SDL_KEYDOWN;
    bool is_device_change =
        event->type == SDL_CONTROLLERDEVICEADDED || event->type == SDL_CONTROLLERDEVICEREMOVED;
    if (event->type == SDL_QUIT) {
        stage_end(stage, false);
    } else if (is_key && event->key.keysym.sym == SDLK_RETURN && event->key.keysym.mod & KMOD_ALT) {
        stage_lock(stage);
        stage->settings.options[OPTION_FULLSCREEN] ^= !event->key.repeat;
        stage_unlock(stage);
    } else if (is_console_key(event, settings)) {
        if (!event->key.repeat) set_console(screen, !is_console_open(screen));
    } else if (is_console_open(screen) && !is_device_change) {
        overlay_handle(screen->overlay, event);
    } else if (settings_binds(settings, CONTROL_SCREENSHOT, devices_handle(&screen->devices, event))) {
        stage_lock(stage);
        stage->wants_screenshot = true;
        stage_unlock(stage);
    }
}

static void save_screenshot(const Picture *picture) {
    Path path;
    for (int number = 1; folders_user_path(&path, "screenshots/%04d.png", number); number++) {
        if (!access(path.text, F_OK)) continue;
        if (picture_write_png(picture, path.text, stderr)) fprintf(stderr, "Wrote %s\n", path.text);
        return;
    }
    report_warning("there is no folder for screenshots");
}

/* Asks for a frame and gives it a moment to come. */
static bool fetch_frame(Screen *screen) {
    Stage *stage = screen->stage;
    stage_lock(stage);
    if (stage->frame_state == FRAME_TAKEN) stage->frame_state = FRAME_WANTED;
    stage_announce(stage);
    stage_lock(stage);
    for (double deadline = clock_seconds() + LONGEST_WAIT;
         stage->frame_state != FRAME_READY && stage_wait(stage, deadline);) {
    }
    bool is_ready = stage->frame_state == FRAME_READY, wants_screenshot = is_ready && stage->wants_screenshot;
    if (is_ready) {
        stage->frame_state = FRAME_TAKEN;
        stage->shown_serial = stage->frame.serial;
        stage->wants_screenshot = false;
    }
    stage_announce(stage);
    if (is_ready) display_load(&screen->display, &stage->frame.picture);
    if (wants_screenshot) save_screenshot(&stage->frame.picture);
    return is_ready;
}

/* With vsync the limit only guards against a driver that does not wait, so it is a little above the screen's
 * rate. */
static double frame_period(const Screen *screen, const Settings *settings) {
    if (screen->is_unpaced) return 0;
    if (settings->options[OPTION_MAX_FPS]) return 1.0 / settings->options[OPTION_MAX_FPS];
    return (settings->options[OPTION_VSYNC] ? 0.9 : 1) / display_rate(&screen->display);
}

void screen_run(Screen *screen) {
    Stage *stage = screen->stage;
    for (bool has_controllers = false;;) {
        double began = clock_seconds();
        stage_lock(stage);
        Settings settings = stage->settings;
        bool is_over = stage->is_over, is_steering = stage->is_steering, wants_console = stage->wants_console;
        bool has_banner = stage->banner.length;
        stage->wants_console = false;
        stage_unlock(stage);
        if (is_over) return;

        if (wants_console) set_console(screen, true);
        if (screen->overlay) SDL_AddEventWatch(start_typing_early, &settings);
        for (SDL_Event event; SDL_PollEvent(&event);) handle_event(screen, &event, &settings);
        SDL_DelEventWatch(start_typing_early, &settings);
        if (screen->is_unpaced) settings.options[OPTION_VSYNC] = false;
        display_follow(&screen->display, &settings);
        bool takes_mouse =
            screen->may_take_mouse && is_steering && !is_console_open(screen) && SDL_GetKeyboardFocus();
        if (takes_mouse != SDL_GetRelativeMouseMode()) SDL_SetRelativeMouseMode(takes_mouse);

        bool is_new = fetch_frame(screen);
        if (!is_new && !is_console_open(screen) && !has_banner) continue;
        display_draw(&screen->display);
        if (screen->overlay) overlay_draw(screen->overlay, screen->display.renderer);
        SDL_RenderPresent(screen->display.renderer);
        /* Looking for controllers is slow, so it waits for the first frame. */
        if (!has_controllers) SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);
        has_controllers = true;
        clock_sleep(began + frame_period(screen, &settings) - clock_seconds());
    }
}
