#include "client/window/event_loop.h"

#include "client/folders.h"
#include "client/report.h"
#include "storage/base/clock.h"

#include <unistd.h>

/* Events and the console go on at least this often, however slow a frame is. */
#define LONGEST_WAIT 0.02
/* The picture is not made smaller for the sake of a screen that is faster than this. */
#define SHORTEST_BUDGET (1.0 / 60)

static bool is_console_open(const EventLoop *loop) { return loop->overlay && overlay_is_open(loop->overlay); }

static void set_console(EventLoop *loop, bool is_open, bool pauses) {
    if (!loop->overlay || is_open == is_console_open(loop)) return;
    devices_release(&loop->devices);
    overlay_set_open(loop->overlay, is_open, pauses);
}

/* With Shift or AltGr the key types, as the backslash of a Spanish keyboard does. */
static bool is_console_key(const SDL_Event *event, const Settings *settings) {
    return event->type == SDL_KEYDOWN && !(event->key.keysym.mod & (KMOD_SHIFT | KMOD_RALT | KMOD_MODE)) &&
           settings_binds(settings, CONTROL_CONSOLE, event->key.keysym.scancode);
}

/* SDL drops what is typed until text input starts, and a slow frame may pass before the key's event is
 * handled. */
static int start_typing_early(void *settings, SDL_Event *event) {
    if (is_console_key(event, settings) && !event->key.repeat) SDL_StartTextInput();
    return 0;
}

/* Italian and Brazilian keyboards have no other key for a character that SQL needs. Escape closes their
 * console. */
static bool types_sql(const EventLoop *loop, SDL_Keycode key) {
    return is_console_open(loop) && (key == '\\' || key == '\'' || key == '"' || key == '|');
}

/* Pause takes back a \pause or a fault, before it is the game's key. */
static bool ends_halt(SharedState *shared, const SDL_Event *event) {
    if (event->type != SDL_KEYDOWN || event->key.keysym.sym != SDLK_PAUSE) return false;
    shared_lock(shared);
    bool was_halted = shared->is_halted;
    shared->is_halted = false;
    shared_unlock(shared);
    return was_halted;
}

/* What happens to the window whether or not the console is open. */
static void note_event(EventLoop *loop, const SDL_Event *event, const GameInfo *game) {
    SharedState *shared = loop->shared;
    SDL_Point pointer = {0};
    bool is_pointing = event->type == SDL_MOUSEBUTTONDOWN ||
                       (event->type == SDL_MOUSEMOTION && (event->motion.x != loop->resting_pointer.x ||
                                                           event->motion.y != loop->resting_pointer.y));
    if (is_pointing) display_find_pointer(&loop->display, game, &pointer.x, &pointer.y);
    shared_lock(shared);
    if (is_pointing && loop->devices.shows_pointer && !shared->is_steering) shared->menu_pointer = pointer;
    if (event->type == SDL_KEYMAPCHANGED) shared->key_faces = key_faces_read();
    if (event->type == SDL_DROPBEGIN && !shared->has_drop) chars_clear(&shared->dropped);
    if (event->type == SDL_DROPFILE)
        chars_append(&shared->dropped, event->drop.file, strlen(event->drop.file) + 1);
    if (event->type == SDL_DROPCOMPLETE) shared->has_drop = shared->dropped.length;
    shared_unlock(shared);
    if (event->type == SDL_DROPFILE || event->type == SDL_DROPTEXT) SDL_free(event->drop.file);
}

static void handle_event(EventLoop *loop, const SDL_Event *event, const Settings *settings) {
    SharedState *shared = loop->shared;
    bool is_key = event->type == SDL_KEYDOWN;
    bool is_device_change =
        event->type == SDL_CONTROLLERDEVICEADDED || event->type == SDL_CONTROLLERDEVICEREMOVED;
    bool toggles_console = is_console_key(event, settings) && !types_sql(loop, event->key.keysym.sym);
    /* What that key types, such as the French superscript two, comes as the next event. */
    bool is_stray = event->type == SDL_TEXTINPUT && loop->follows_console_key;
    if (is_key || is_stray) loop->follows_console_key = toggles_console;
    if (is_stray || (!is_console_open(loop) && ends_halt(shared, event))) return;
    if (event->type == SDL_QUIT) {
        shared_quit(shared, false);
    } else if (is_key && event->key.keysym.sym == SDLK_RETURN && event->key.keysym.mod & KMOD_ALT) {
        shared_lock(shared);
        shared->settings.options[OPTION_FULLSCREEN] ^= !event->key.repeat;
        shared_unlock(shared);
    } else if (toggles_console) {
        if (!event->key.repeat) set_console(loop, !is_console_open(loop), true);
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

/* With vsync the limit only guards against a driver that does not wait, so it is a little above the screen's
 * rate. */
static double frame_period(const EventLoop *loop, const Settings *settings) {
    if (loop->is_unpaced) return 0;
    if (settings->options[OPTION_MAX_FPS]) return 1.0 / settings->options[OPTION_MAX_FPS];
    return (settings->options[OPTION_VSYNC] ? 0.9 : 1) / display_rate(&loop->display);
}

/* Asks for a frame and gives it a moment to come. True if it came, and is now the display's picture. The next
 * is asked for at once only if time is short, since a frame that waits to be shown lags behind the keys. */
static bool fetch_frame(EventLoop *loop, const Settings *settings) {
    SharedState *shared = loop->shared;
    int width, height;
    SDL_GetRendererOutputSize(loop->display.renderer, &width, &height);
    if (!settings->options[OPTION_ADAPTIVE_SIZE] || loop->is_unpaced) loop->governor = (Governor){0};
    shared_lock(shared);
    shared->room = governor_room(&loop->governor, width, height);
    if (shared->frame_state == FRAME_TAKEN) shared->frame_state = FRAME_WANTED;
    shared_unlock_and_notify(shared);
    shared_lock(shared);
    for (double deadline = clock_seconds() + LONGEST_WAIT;
         shared->frame_state != FRAME_READY && shared_wait(shared, deadline);) {
    }
    bool is_ready = shared->frame_state == FRAME_READY && shared->frame.picture.bytes,
         wants_screenshot = is_ready && shared->wants_screenshot;
    if (shared->frame_state == FRAME_READY)
        shared->frame_state = loop->is_behind ? FRAME_WANTED : FRAME_TAKEN;
    if (is_ready) {
        Frame spare = shared->shown;
        shared->shown = shared->frame;
        shared->frame = spare;
        shared->wants_screenshot = false;
    }
    shared_unlock_and_notify(shared);
    if (!is_ready) return false;

    double began = clock_seconds(), drawing = shared->shown.seconds, period = frame_period(loop, settings);
    display_load(&loop->display, &shared->shown);
    double loading = clock_seconds() - began;
    loop->is_behind = drawing + loading > period;
    if (drawing > 0)
        governor_judge(&loop->governor, fmax(drawing, loading) / fmax(period, SHORTEST_BUDGET), height);
    if (wants_screenshot) save_screenshot(&shared->shown.picture);
    return true;
}

static void follow_mouse(EventLoop *loop, const GameInfo *game, bool is_steering) {
    bool is_wanted = loop->may_take_mouse && !is_console_open(loop);
    bool is_captured = is_wanted && is_steering && game->captures_mouse && SDL_GetKeyboardFocus();
    if (is_captured != SDL_GetRelativeMouseMode()) {
        SDL_SetRelativeMouseMode(is_captured);
        SDL_GetMouseState(&loop->resting_pointer.x, &loop->resting_pointer.y);
    }
    loop->devices.shows_pointer = is_wanted && !(is_steering && game->captures_mouse);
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
        bool has_banner = shared->banner.length || shared->pause_notice, wants_typing = shared->wants_typing;
        shared->wants_console = false;
        shared_unlock(shared);
        if (is_over) return;

        if (!is_console_open(loop) && wants_typing != SDL_IsTextInputActive())
            (wants_typing ? SDL_StartTextInput : SDL_StopTextInput)();
        if (wants_console) set_console(loop, true, false);
        if (loop->overlay) SDL_AddEventWatch(start_typing_early, &settings);
        for (SDL_Event event; SDL_PollEvent(&event);) {
            note_event(loop, &event, &game);
            handle_event(loop, &event, &settings);
        }
        SDL_DelEventWatch(start_typing_early, &settings);
        if (loop->is_unpaced) settings.options[OPTION_VSYNC] = false;
        display_follow(&loop->display, &settings);
        if (game.width) display_suit(&loop->display, &game);
        follow_mouse(loop, &game, is_steering);

        bool is_new = fetch_frame(loop, &settings);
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
