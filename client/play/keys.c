/* Keys as the screens know them: a character, or a name such as "escape". */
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
        {BUTTON_PAD + SDL_CONTROLLER_BUTTON_START, "escape"},
        {BUTTON_PAD + SDL_CONTROLLER_BUTTON_BACK, "tab"},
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

bool keys_deliver(TicThread *tics, bool is_steering) {
    SharedState *shared = tics->shared;
    KeyEvent events[MOST_KEY_EVENTS];
    shared_lock(shared);
    int count = shared->key_event_count;
    memcpy(events, shared->key_events, count * sizeof *events);
    shared->key_event_count = 0;
    shared_unlock(shared);
    for (const KeyEvent *event = events; event < events + count; event++) {
        const char *name = screen_name(event, is_steering);
        if (!name) continue;
        const ColonnadeResult *answer =
            statement_run(tics, event->is_down ? STATEMENT_PRESS : STATEMENT_RELEASE, "t", name);
        if (!answer) return false;
        if (!event->is_down || !colonnade_integer(answer, 0, 0)) continue;
        shared_lock(shared);
        input_mute(&shared->input, event->player, event->button);
        shared_unlock(shared);
    }
    return true;
}
