/* Keys as the screens know them, a character or a name such as "escape", and the bindings that a menu
 * changes. */
#include "client/play/tic_thread.h"

/* NULL for a button that means nothing to the screens. */
static const char *screen_name(const KeyEvent *event, bool is_steering) {
    static const struct {
        int button;
        const char *name;
        bool is_for_menus;
    } names[] = {
        {SDL_SCANCODE_RETURN, "enter"},
        {SDL_SCANCODE_KP_ENTER, "enter", true},
        {BUTTON_MOUSE + SDL_BUTTON_LEFT, "click", true},
        {BUTTON_MOUSE + SDL_BUTTON_RIGHT, "backspace", true},
        {BUTTON_WHEEL_UP, "up", true},
        {BUTTON_WHEEL_DOWN, "down", true},
        {BUTTON_PAD + SDL_CONTROLLER_BUTTON_START, "escape"},
        {BUTTON_PAD + SDL_CONTROLLER_BUTTON_A, "enter", true},
        {BUTTON_PAD + SDL_CONTROLLER_BUTTON_B, "backspace", true},
        {BUTTON_PAD + SDL_CONTROLLER_BUTTON_X, "y", true},
        {BUTTON_PAD + SDL_CONTROLLER_BUTTON_DPAD_UP, "up", true},
        {BUTTON_PAD + SDL_CONTROLLER_BUTTON_DPAD_DOWN, "down", true},
        {BUTTON_PAD + SDL_CONTROLLER_BUTTON_DPAD_LEFT, "left", true},
        {BUTTON_PAD + SDL_CONTROLLER_BUTTON_DPAD_RIGHT, "right", true},
    };
    for (size_t i = 0; i < SDL_arraysize(names); i++)
        if (names[i].button == event->button && !(names[i].is_for_menus && is_steering)) return names[i].name;
    bool is_modifier = event->button >= SDL_SCANCODE_LCTRL && event->button <= SDL_SCANCODE_RGUI;
    return event->button < BUTTON_MOUSE && !is_modifier && *event->name.text ? event->name.text : NULL;
}

bool bindings_mirror(TicThread *tics) {
    shared_lock(tics->shared);
    Settings settings = tics->shared->settings;
    KeyFaces faces = tics->shared->key_faces;
    shared_unlock(tics->shared);
    for (int number = 0; number < BINDING_COUNT; number++) {
        int player = number / CONTROL_COUNT;
        Control control = number % CONTROL_COUNT;
        if (player && control >= CONTROL_REWIND) continue;
        char names[BUTTONS_PER_CONTROL * sizeof(ButtonName) + 1] = "", *end = names;
        for (int i = 0; i < BUTTONS_PER_CONTROL; i++) {
            int button = settings.bindings[player][control][i];
            /* This one is known by its place, since what it types is seldom in a game's font. */
            ButtonName name =
                button == SDL_SCANCODE_GRAVE ? button_name(button) : button_face(&faces, button);
            if (button) end += sprintf(end, "%s%s", end > names ? " " : "", name.text);
        }
        if (!statement_run(tics, STATEMENT_PUT_BINDING, "iitt", number, player, control_name(control), names))
            return false;
    }
    return statement_notify(tics, "bindings", "");
}

/* What opens the menu cannot be bound, and gives up instead. */
static bool rebind(TicThread *tics, int button) {
    shared_lock(tics->shared);
    if (button != SDL_SCANCODE_ESCAPE && button != BUTTON_PAD + SDL_CONTROLLER_BUTTON_START)
        settings_toggle_binding(&tics->shared->settings, tics->rebinding - 1, button);
    shared_unlock(tics->shared);
    tics->rebinding = 0;
    return bindings_mirror(tics);
}

/* The player whose automap the button opens, or -1. The first player's bindings serve every controller. */
static int automap_owner(TicThread *tics, const KeyEvent *event) {
    bool is_pad = event->button >= BUTTON_PAD;
    int owner = -1, count = is_pad ? 1 : tic_thread_player_count(tics);
    shared_lock(tics->shared);
    for (int player = 0; player < count; player++)
        for (int i = 0; i < BUTTONS_PER_CONTROL; i++)
            if (tics->shared->settings.bindings[player][CONTROL_AUTOMAP][i] == event->button)
                owner = is_pad ? event->player : player;
    shared_unlock(tics->shared);
    return owner;
}

static const ColonnadeResult *press(TicThread *tics, const char *name, int player) {
    if (player <= 0) return statement_run(tics, STATEMENT_PRESS, "t", name);
    const ColonnadeResult *answer = statement_set_viewer(tics, player) ? press(tics, name, 0) : NULL;
    return statement_set_viewer(tics, 0) ? answer : NULL;
}

/* A key may ask for something that the next key must find done. */
static bool deliver(TicThread *tics, const KeyEvent *event, bool is_steering) {
    int owner = is_steering ? automap_owner(tics, event) : -1;
    const char *name = owner >= 0 ? "tab" : screen_name(event, is_steering);
    if (!event->is_down) return !name || statement_run(tics, STATEMENT_RELEASE, "t", name);
    if (tics->rebinding) {
        if (!rebind(tics, event->button)) return false;
    } else {
        const ColonnadeResult *answer = name ? press(tics, name, owner) : NULL;
        if (!answer || !colonnade_integer(answer, 0, 0)) return answer || !name;
    }
    shared_lock(tics->shared);
    input_mute(&tics->shared->input, event->player, event->button);
    shared_unlock(tics->shared);
    return requests_serve(tics);
}

/* A pointer that lies still leaves the choice to the keys. */
static bool point(TicThread *tics, SDL_Point pointer) {
    if (pointer.x == tics->pointer.x && pointer.y == tics->pointer.y) return true;
    tics->pointer = pointer;
    return statement_run(tics, STATEMENT_POINT, "ii", pointer.x, pointer.y);
}

bool keys_deliver(TicThread *tics, bool is_steering) {
    SharedState *shared = tics->shared;
    KeyEvent events[MOST_KEY_EVENTS];
    shared_lock(shared);
    int count = shared->key_event_count;
    memcpy(events, shared->key_events, count * sizeof *events);
    shared->key_event_count = 0;
    SDL_Point pointer = shared->menu_pointer;
    shared_unlock(shared);
    if (!is_steering && !point(tics, pointer)) return false;
    for (const KeyEvent *event = events; event < events + count; event++) {
        if (event->is_down && event->button == BUTTON_MOUSE + SDL_BUTTON_LEFT && !is_steering &&
            !statement_run(tics, STATEMENT_POINT, "ii", pointer.x, pointer.y))
            return false;
        if (!deliver(tics, event, is_steering)) return false;
    }
    return true;
}
