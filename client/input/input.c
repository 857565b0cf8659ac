#include "client/input/input.h"

#include <stdio.h>

/* A command's units, as in Doom's demos. Each pair is for walking and for running. */
static const int forward_speeds[] = {25, 50}, side_speeds[] = {24, 40}, turn_speeds[] = {640, 1280};
enum {
    FASTEST_MOVE = 50,
    FINE_TURN_SPEED = 320,
    FINE_TURN_TICS = 6,
    TURN_PER_MOUSE_STEP = 8,
    SIDE_PER_MOUSE_STEP = 2
};
enum { DEAD_ZONE = 7000, FASTEST_STICK_TURN = 1600, FULL_TILT = 1000, ROOM_FOR_NUMBERS = 128 };

void input_set(Input *input, int player, int button, bool is_down) {
    DeviceState *devices = &input->devices[player];
    if (is_down && !devices->is_down[button]) devices->was_pressed[button] = true;
    devices->is_down[button] = is_down;
    devices->is_muted[button] &= is_down;
}

void input_mute(Input *input, int player, int button) {
    DeviceState *devices = &input->devices[player];
    devices->was_pressed[button] = false;
    devices->is_muted[button] = devices->is_down[button];
}

static bool works(const DeviceState *devices, int button, bool only_presses) {
    return devices->was_pressed[button] ||
           (devices->is_down[button] && !devices->is_muted[button] && !only_presses);
}

static bool is_active(const Input *input, const Settings *settings, int player, Control control,
                      bool only_presses) {
    for (int i = 0; i < BUTTONS_PER_CONTROL; i++) {
        int key = settings->bindings[player][control][i], pad = settings->bindings[0][control][i];
        if (key < BUTTON_PAD && works(&input->devices[0], key, only_presses)) return true;
        if (pad >= BUTTON_PAD && works(&input->devices[player], pad, only_presses)) return true;
    }
    return false;
}

bool input_holds(const Input *input, const Settings *settings, int player, Control control) {
    return is_active(input, settings, player, control, false);
}

/* From -1 to 1. */
static double tilt(const DeviceState *devices, SDL_GameControllerAxis axis) {
    int beyond = abs(devices->axes[axis]) - DEAD_ZONE;
    return beyond <= 0
               ? 0
               : (devices->axes[axis] < 0 ? -beyond : beyond) / (double)(SDL_JOYSTICK_AXIS_MAX - DEAD_ZONE);
}

static uint8_t buttons_of(const bool held[CONTROL_COUNT]) {
    int buttons = held[CONTROL_FIRE] * GAME_BUTTON_FIRE | held[CONTROL_USE] * GAME_BUTTON_USE;
    for (Control control = CONTROL_WEAPON_1; control <= CONTROL_WEAPON_7; control++)
        if (held[control])
            return (uint8_t)(buttons | GAME_BUTTON_CHANGE |
                             (control - CONTROL_WEAPON_1) << GAME_WEAPON_SHIFT);
    return (uint8_t)buttons;
}

static PlayerInput take_player_input(Input *input, const Settings *settings, int player) {
    DeviceState *devices = &input->devices[player];
    bool held[CONTROL_COUNT];
    for (Control control = 0; control < CONTROL_COUNT; control++)
        held[control] = is_active(input, settings, player, control,
                                  control == CONTROL_NEXT_WEAPON || control == CONTROL_PREVIOUS_WEAPON);
    int pace = held[CONTROL_RUN] != settings->options[OPTION_ALWAYS_RUN],
        rightward = held[CONTROL_TURN_RIGHT] - held[CONTROL_TURN_LEFT];
    devices->turning_tics = rightward ? devices->turning_tics + 1 : 0;
    double mouse = player ? 0 : input->mouse_x * (settings->options[OPTION_MOUSE_SPEED] + 5) / 10.0;
    double stick = tilt(devices, SDL_CONTROLLER_AXIS_RIGHTX);

    double forward = forward_speeds[pace] *
                     (held[CONTROL_FORWARD] - held[CONTROL_BACK] - tilt(devices, SDL_CONTROLLER_AXIS_LEFTY));
    double side = side_speeds[pace] * (held[CONTROL_STRAFE_RIGHT] - held[CONTROL_STRAFE_LEFT] +
                                       tilt(devices, SDL_CONTROLLER_AXIS_LEFTX));
    double turn = -FASTEST_STICK_TURN * stick * fabs(stick);
    if (held[CONTROL_STRAFE])
        side += side_speeds[pace] * rightward + SIDE_PER_MOUSE_STEP * mouse;
    else
        turn -= (devices->turning_tics < FINE_TURN_TICS ? FINE_TURN_SPEED : turn_speeds[pace]) * rightward +
                TURN_PER_MOUSE_STEP * mouse;
    GameCommand command = {(int8_t)SDL_clamp(forward, -FASTEST_MOVE, FASTEST_MOVE),
                           (int8_t)SDL_clamp(side, -FASTEST_MOVE, FASTEST_MOVE),
                           (int16_t)SDL_clamp(turn, -INT16_MAX, INT16_MAX), buttons_of(held)};
    return (PlayerInput){command, held[CONTROL_NEXT_WEAPON] - held[CONTROL_PREVIOUS_WEAPON]};
}

/* Names that find no room are left out, so that the numbers always do. */
static char *add_name(const Held *held, char *end, const char *name) {
    size_t used = end - held->line;
    if (!*name || used + strlen(name) > sizeof held->line - ROOM_FOR_NUMBERS) return end;
    if (used && end[-1] != '\t') *end++ = ' ';
    return stpcpy(end, name);
}

static void describe_held(const Input *input, const Settings *settings, int player, Held *held) {
    const DeviceState *devices = &input->devices[player];
    char *end = held->line;
    for (int button = 1; button < BUTTON_COUNT; button++)
        if (works(devices, button, false)) end = add_name(held, end, button_name(button).text);
    *end++ = '\t';
    for (Control control = 0; control < CONTROL_REWIND; control++)
        if (input_holds(input, settings, player, control)) end = add_name(held, end, control_name(control));
    end += !player && input->has_pointer ? sprintf(end, "\t%d\t%d", input->pointer_x, input->pointer_y)
                                         : sprintf(end, "\t\t");
    end += sprintf(end, "\t%d\t%d", player ? 0 : input->mouse_x, player ? 0 : input->mouse_y);
    for (int axis = SDL_CONTROLLER_AXIS_LEFTX; axis <= SDL_CONTROLLER_AXIS_RIGHTY; axis++)
        end += sprintf(end, "\t%d", (int)(FULL_TILT * tilt(devices, axis)));
}

void input_take(Input *input, const Settings *settings, PlayerInput inputs[GAME_MAX_PLAYERS]) {
    for (int player = 0; player < GAME_MAX_PLAYERS; player++) {
        inputs[player] = take_player_input(input, settings, player);
        describe_held(input, settings, player, &inputs[player].held);
    }
    for (int player = 0; player < GAME_MAX_PLAYERS; player++) SDL_zeroa(input->devices[player].was_pressed);
    input->mouse_x = input->mouse_y = 0;
}
