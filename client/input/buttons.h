/* Keys, mouse buttons and controller buttons, in one range of numbers and with one set of names. */
#pragma once

#include <SDL.h>
#include <stdbool.h>

/* A key is its SDL scancode, so bindings follow the keys' places and not the keyboard's language. */
enum {
    BUTTON_NONE = 0,
    BUTTON_MOUSE = SDL_NUM_SCANCODES, /* plus SDL's number, from 1 */
    BUTTON_WHEEL_UP = BUTTON_MOUSE + SDL_BUTTON_X2 + 1,
    BUTTON_WHEEL_DOWN,
    BUTTON_PAD, /* plus an SDL_GameControllerButton */
    BUTTON_LEFT_TRIGGER = BUTTON_PAD + SDL_CONTROLLER_BUTTON_MAX,
    BUTTON_RIGHT_TRIGGER,
    BUTTON_COUNT,
};

typedef struct ButtonName {
    char text[32];
} ButtonName;

/* In lower case and without spaces: "w", "left_ctrl", "mouse_left", "pad_a". Empty if there is no such
 * button. */
ButtonName button_name(int button);
/* The ASCII character on each key in the keyboard's language, or 0. */
typedef struct KeyFaces {
    char characters[SDL_NUM_SCANCODES];
} KeyFaces;

/* Main thread only. */
KeyFaces key_faces_read(void);
/* The character on a key, or else its name. */
ButtonName button_face(const KeyFaces *faces, int button);
/* In any case. BUTTON_NONE for an unknown name. */
int button_named(const char *name);
