#include "client/window/event_loop.h"

#include "client/folders.h"
#include "client/report.h"
#include "storage/base/clock.h"

#include <unistd.h>

/* Events and the console go on at least this often, however slow a frame is. */
#define LONGEST_WAIT 0.02

static bool is_console_open(const EventLoop *loop) { return loop->overlay && overlay_is_open(loop->overlay); }

static void set_console(EventLoop *loop, bool is_open) {
    if (!loop->overlay) return;
    devices_release(&loop->devices);
    overlay_set_open(loop->overlay, is_open);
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

static void handle_event(EventLoop *loop, const SDL_Event *event, const Settings *settings) {
    SharedState *shared = loop->shared;
    bool is_key = event->type == SDL_KEYDOWN;
    bool is_device_change =
        event->type == SDL_CONTROLLERDEVICEADDED || event->type == SDL_CONTROLLERDEVICEREMOVED;
    if (event->type == SDL_QUIT) {
        shared_quit(shared, false);
    } else if (is_key && event->key.keysym.sym == SDLK_RETURN && event->key.keysym.mod & KMOD_ALT) {
        shared_lock(shared);
        shared->settings.options[OPTION_FULLSCREEN] ^= !event->key.repeat;
        shared_unlock(shared);
    } else if (is_console_key(event, settings)) {
        if (!event->key.repeat) set_console(loop, !is_console_open(loop));
    } else if (is_console_open(loop) && !is_device_change) {
        overlay_handle(loop->overlay, event);
    } else if (settings_binds(settings, CONTROL_SCREENSHOT, devices_handle(&loop->devices, event))) {
        shared_lock(shared);
        shared->wants_screenshot = true;
        shared_unlock(shared);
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

/* Asks for a frame and gives it a moment to come. True if it came, and is now the display's picture. */
static bool fetch_frame(EventLoop *loop) {
    SharedState *shared = loop->shared;
    shared_lock(shared);
    if (shared->frame_state == FRAME_TAKEN) shared->frame_state = FRAME_WANTED;
    shared_unlock_and_notify(shared);
    shared_lock(shared);
    for (double deadline = clock_seconds() + LONGEST_WAIT;
         shared->frame_state != FRAME_READY && shared_wait(shared, deadline);) {
    }
    bool is_ready = shared->frame_state == FRAME_READY,
         wants_screenshot = is_ready && shared->wants_screenshot;
    if (is_ready) {
        shared->frame_state = FRAME_TAKEN;
        shared->shown_serial = shared->frame.serial;
        shared->wants_screenshot = false;
    }
    shared_unlock_and_notify(shared);
    if (is_ready) display_load(&loop->display, &shared->frame.picture);
    if (wants_screenshot) save_screenshot(&shared->frame.picture);
    return is_ready;
}

/* With vsync the limit only guards against a driver that does not wait, so it is a little above the screen's
 * rate. */
static double frame_period(const EventLoop *loop, const Settings *settings) {
    if (loop->is_unpaced) return 0;
    if (settings->options[OPTION_MAX_FPS]) return 1.0 / settings->options[OPTION_MAX_FPS];
    return (settings->options[OPTION_VSYNC] ? 0.9 : 1) / display_rate(&loop->display);
}

static void follow_mouse(EventLoop *loop, const GameInfo *game, bool is_steering) {
    bool is_wanted = loop->may_take_mouse && is_steering && !is_console_open(loop);
    bool is_captured = is_wanted && game->captures_mouse && SDL_GetKeyboardFocus();
    if (is_captured != SDL_GetRelativeMouseMode()) SDL_SetRelativeMouseMode(is_captured);
    loop->devices.shows_pointer = is_wanted && !game->captures_mouse;
    int x = 0, y = 0;
    bool has_pointer = loop->devices.shows_pointer && display_find_pointer(&loop->display, game, &x, &y);
    Input *input = &loop->shared->input;
    shared_lock(loop->shared);
    input->has_pointer = has_pointer, input->pointer_x = x, input->pointer_y = y;
    shared_unlock(loop->shared);
}

void event_loop_run(EventLoop *loop) {
    SharedState *shared = loop->shared;
    for (bool has_controllers = false, had_overlay = false;;) {
        double began = clock_seconds();
        shared_lock(shared);
        Settings settings = shared->settings;
        bool is_over = shared->is_over, is_steering = shared->is_steering,
             wants_console = shared->wants_console;
        GameInfo game = shared->timestep.game;
        bool has_banner = shared->banner.length;
        shared->wants_console = false;
        shared_unlock(shared);
        if (is_over) return;

        if (wants_console) set_console(loop, true);
        if (loop->overlay) SDL_AddEventWatch(start_typing_early, &settings);
        for (SDL_Event event; SDL_PollEvent(&event);) handle_event(loop, &event, &settings);
        SDL_DelEventWatch(start_typing_early, &settings);
        if (loop->is_unpaced) settings.options[OPTION_VSYNC] = false;
        display_follow(&loop->display, &settings);
        if (game.width) display_suit(&loop->display, &game);
        follow_mouse(loop, &game, is_steering);

        bool is_new = fetch_frame(loop);
        if (!is_new && !is_console_open(loop) && !has_banner && !had_overlay) continue;
        had_overlay = is_console_open(loop) || has_banner;
        display_draw(&loop->display);
        if (loop->overlay) overlay_draw(loop->overlay, loop->display.renderer);
        SDL_RenderPresent(loop->display.renderer);
        /* Looking for controllers is slow, so it waits for the first frame. */
        if (!has_controllers) SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);
        has_controllers = true;
        clock_sleep(began + frame_period(loop, &settings) - clock_seconds());
    }
}
