#include "client/input/devices.h"

#include <assert.h>

enum { TRIGGER_THRESHOLD = 12000 };

static void queue_key_event(SharedState *shared, int player, int button, bool is_down) {
    assert(shared_is_held(shared));
    if (shared->key_event_count == MOST_KEY_EVENTS) return;
    ButtonName name =
        button == SDL_SCANCODE_SPACE ? (ButtonName){" "} : button_face(&shared->key_faces, button);
    shared->key_events[shared->key_event_count++] = (KeyEvent){name, player, button, is_down};
}

/* Returns the button if this pressed it, and otherwise BUTTON_NONE, as for a key that repeats. */
static int set_button(SharedState *shared, int player, int button, bool is_down) {
    if (player < 0 || button == BUTTON_NONE) return BUTTON_NONE;
    assert(player < GAME_MAX_PLAYERS && button > BUTTON_NONE && button < BUTTON_COUNT);
    bool is_press = is_down && !shared->input.devices[player].is_down[button];
    input_set(&shared->input, player, button, is_down);
    queue_key_event(shared, player, button, is_down);
    return is_press ? button : BUTTON_NONE;
}

static void release_buttons(SharedState *shared, int player, int first_button) {
    DeviceState *devices = &shared->input.devices[player];
    for (int button = first_button; button < BUTTON_COUNT; button++)
        if (devices->is_down[button]) set_button(shared, player, button, false);
    SDL_zeroa(devices->axes);
}

/* -1 for a controller that is no one's. */
static int pad_owner(const Devices *devices, SDL_JoystickID pad) {
    for (int player = 0; player < devices->player_count; player++)
        if (devices->pads[player] &&
            SDL_JoystickInstanceID(SDL_GameControllerGetJoystick(devices->pads[player])) == pad)
            return player;
    return -1;
}

/* The last players are served first, since the first one has the keyboard and the mouse. */
static void assign_pads(Devices *devices) {
    for (int index = 0; index < SDL_NumJoysticks(); index++) {
        if (!SDL_IsGameController(index) || pad_owner(devices, SDL_JoystickGetDeviceInstanceID(index)) >= 0)
            continue;
        int player = devices->player_count - 1;
        while (player >= 0 && devices->pads[player]) player--;
        if (player >= 0) devices->pads[player] = SDL_GameControllerOpen(index);
    }
}

static void drop_pad(Devices *devices, int player) {
    if (player < 0 || !devices->pads[player]) return;
    SDL_GameControllerClose(devices->pads[player]);
    devices->pads[player] = NULL;
    release_buttons(devices->shared, player, BUTTON_PAD);
}

static int move_axis(SharedState *shared, int player, const SDL_ControllerAxisEvent *event) {
    if (player < 0 || event->axis >= SDL_CONTROLLER_AXIS_MAX) return BUTTON_NONE;
    shared->input.devices[player].axes[event->axis] = event->value;
    if (event->axis < SDL_CONTROLLER_AXIS_TRIGGERLEFT) return BUTTON_NONE;
    int trigger = BUTTON_LEFT_TRIGGER + event->axis - SDL_CONTROLLER_AXIS_TRIGGERLEFT;
    bool is_down = event->value > TRIGGER_THRESHOLD;
    return is_down == shared->input.devices[player].is_down[trigger]
               ? BUTTON_NONE
               : set_button(shared, player, trigger, is_down);
}

/* A step of the wheel is a press and a release at once. */
static int turn_wheel(SharedState *shared, int steps) {
    int button = set_button(shared, 0,
                            steps > 0   ? BUTTON_WHEEL_UP
                            : steps < 0 ? BUTTON_WHEEL_DOWN
                                        : BUTTON_NONE,
                            true);
    set_button(shared, 0, button, false);
    return button;
}

static int handle(Devices *devices, const SDL_Event *event) {
    SharedState *shared = devices->shared;
    bool has_mouse = SDL_GetRelativeMouseMode() || devices->shows_pointer;
    switch (event->type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP: return set_button(shared, 0, event->key.keysym.scancode, event->key.state);
    case SDL_TEXTINPUT:
        if (shared->wants_typing) chars_append(&shared->typed, event->text.text, strlen(event->text.text));
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        if (event->button.button > SDL_BUTTON_X2 || (event->button.state && !has_mouse)) break;
        return set_button(shared, 0, BUTTON_MOUSE + event->button.button, event->button.state);
    case SDL_MOUSEWHEEL: return turn_wheel(shared, has_mouse ? event->wheel.y : 0);
    case SDL_MOUSEMOTION:
        shared->input.mouse_x += has_mouse ? event->motion.xrel : 0;
        shared->input.mouse_y += has_mouse ? event->motion.yrel : 0;
        break;
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
        if (event->cbutton.button >= SDL_CONTROLLER_BUTTON_MAX) break;
        return set_button(shared, pad_owner(devices, event->cbutton.which),
                          BUTTON_PAD + event->cbutton.button, event->cbutton.state);
    case SDL_CONTROLLERAXISMOTION:
        return move_axis(shared, pad_owner(devices, event->caxis.which), &event->caxis);
    case SDL_CONTROLLERDEVICEREMOVED:
        drop_pad(devices, pad_owner(devices, event->cdevice.which)); /* fall through */
    case SDL_CONTROLLERDEVICEADDED: assign_pads(devices); break;
    default: break;
    }
    return BUTTON_NONE;
}

int devices_handle(Devices *devices, const SDL_Event *event) {
    shared_lock(devices->shared);
    int button = handle(devices, event);
    shared_unlock(devices->shared);
    return button;
}

void devices_release(Devices *devices) {
    shared_lock(devices->shared);
    for (int player = 0; player < GAME_MAX_PLAYERS; player++) release_buttons(devices->shared, player, 1);
    shared_unlock(devices->shared);
}

void devices_fini(Devices *devices) {
    for (int player = 0; player < GAME_MAX_PLAYERS; player++) drop_pad(devices, player);
}
