#include "client/input/buttons.h"

#include <ctype.h>
#include <stdio.h>

static const char *pad_name(int button) {
    if (button >= BUTTON_LEFT_TRIGGER) return button == BUTTON_LEFT_TRIGGER ? "lefttrigger" : "righttrigger";
    return SDL_GameControllerGetStringForButton(button - BUTTON_PAD);
}

ButtonName button_name(int button) {
    static const char *const mouse[] = {"",        "mouse_left", "mouse_middle", "mouse_right",
                                        "mouse_4", "mouse_5",    "wheel_up",     "wheel_down"};
    ButtonName name;
    if (button >= BUTTON_PAD)
        snprintf(name.text, sizeof name.text, "pad_%s", pad_name(button));
    else
        snprintf(name.text, sizeof name.text, "%s",
                 button >= BUTTON_MOUSE ? mouse[button - BUTTON_MOUSE] : SDL_GetScancodeName(button));
    for (char *at = name.text; *at; at++) *at = (char)(*at == ' ' ? '_' : tolower((unsigned char)*at));
    return name;
}

int button_named(const char *name) {
    for (int button = 1; button < BUTTON_COUNT && *name; button++)
        if (!strcasecmp(name, button_name(button).text)) return button;
    return BUTTON_NONE;
}

KeyFaces key_faces_read(void) {
    KeyFaces faces = {0};
    for (int key = 0; key < SDL_NUM_SCANCODES; key++) {
        SDL_Keycode code = SDL_GetKeyFromScancode(key);
        if (code > ' ' && code <= '~') faces.characters[key] = (char)code;
    }
    return faces;
}

ButtonName button_face(const KeyFaces *faces, int button) {
    return button < BUTTON_MOUSE && faces->characters[button] ? (ButtonName){{faces->characters[button]}}
                                                              : button_name(button);
}
