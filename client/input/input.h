/* The state of the keys, the mouse and the controllers, and the commands that it makes. A zeroed Input is at
 * rest. */
#pragma once

#include "client/input/buttons.h"
#include "client/input/held.h"
#include "client/window/settings.h"

/* One player's devices. The keyboard and the mouse are the first's; others reach them through their bindings.
 */
typedef struct DeviceState {
    bool is_down[BUTTON_COUNT];
    bool was_pressed[BUTTON_COUNT]; /* since the last tic, so that no tap is too short */
    bool is_muted[BUTTON_COUNT];
    int axes[SDL_CONTROLLER_AXIS_MAX];
    int turning_tics;
} DeviceState;

typedef struct Input {
    DeviceState devices[GAME_MAX_PLAYERS];
    int mouse_x, mouse_y;     /* how far it has moved */
    int pointer_x, pointer_y; /* in the frame */
    bool has_pointer;
} Input;

typedef struct PlayerInput {
    GameCommand command;
    int weapon_step; /* 1 for the next weapon and -1 for the previous; the game knows which that is */
    Held held;
} PlayerInput;

void input_set(Input *input, int player, int button, bool is_down);
/* The screens took this press, so the player does not get it. */
void input_mute(Input *input, int player, int button);
bool input_holds(const Input *input, const Settings *settings, int player, Control control);
/* What each player asks for in this tic. Forgets the taps and the mouse's motion. */
void input_take(Input *input, const Settings *settings, PlayerInput inputs[GAME_MAX_PLAYERS]);
