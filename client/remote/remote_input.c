#include "client/remote/remote_player.h"
#include "storage/base/clock.h"
#include "storage/base/utf8.h"

enum { MOST_SEATS = 16, NUMBER_SIZE = 16, CONTROLS_FIELD = 1, DX_FIELD = 4, DY_FIELD = 5 };

/* The server lets go of what is not repeated. */
#define REPEAT_PERIOD 0.5

void remote_look(RemotePlayer *remote) {
    char sql[64];
    snprintf(sql, sizeof sql, "SET render.player = %d", remote->watched);
    feed_run(remote->link, SLOT_OTHER, true, sql, 0, NULL);
}

/* Returns whether the line is finished. */
static bool edit_chat(RemotePlayer *remote, const KeyEvent *event) {
    size_t length = strlen(remote->words);
    if (event->button == SDL_SCANCODE_BACKSPACE && length)
        remote->words[utf8_previous(remote->words, length)] = '\0';
    bool is_finished = event->button == SDL_SCANCODE_RETURN || event->button == SDL_SCANCODE_KP_ENTER;
    remote->is_chatting = !is_finished && event->button != SDL_SCANCODE_ESCAPE;
    return is_finished;
}

static void obey(RemotePlayer *remote, const KeyEvent *event) {
    SharedState *shared = remote->shared;
    if (event->button == SDL_SCANCODE_TAB || event->button == BUTTON_PAD + SDL_CONTROLLER_BUTTON_BACK)
        remote->shows_scores = event->is_down;
    if (!event->is_down) return;
    remote->shows_help ^= event->button == SDL_SCANCODE_ESCAPE;
    shared->wants_screenshot |= event->button == SDL_SCANCODE_F12;
    shared->is_over |= event->button == SDL_SCANCODE_F10;
    if (remote->visit.is_spectator || strcmp(event->name.text, remote->chat_key.text) != 0) return;
    remote->is_chatting = true;
    *remote->words = '\0';
    chars_clear(&shared->typed);
}

void remote_read_keys(RemotePlayer *remote) {
    SharedState *shared = remote->shared;
    bool says = false, has_events = false;
    shared_lock(shared);
    if (remote->is_chatting && strlen(remote->words) + shared->typed.length <= LONGEST_CHAT)
        strcat(remote->words, chars_text(&shared->typed));
    for (const KeyEvent *event = shared->key_events; event < shared->key_events + shared->key_event_count;
         event++) {
        has_events = true;
        if (!remote->is_chatting)
            obey(remote, event);
        else if (event->is_down)
            says |= edit_chat(remote, event);
    }
    chars_clear(&shared->typed);
    shared->key_event_count = 0;
    shared->wants_typing = remote->is_chatting;
    (has_events ? shared_unlock_and_notify : shared_unlock)(shared);
    if (says)
        feed_run(remote->link, SLOT_OTHER, true, "SELECT api.say($1)", 1, (const char *[]){remote->words});
}

/* Returns the step to the next weapon, which is a spectator's to the next seat. */
static int take_input(RemotePlayer *remote, Held *held, Settings *settings) {
    SharedState *shared = remote->shared;
    PlayerInput inputs[GAME_MAX_PLAYERS];
    shared_lock(shared);
    input_take(&shared->input, &shared->settings, inputs);
    *settings = shared->settings;
    shared_unlock(shared);
    *held = remote->is_chatting || remote->shows_help ? (Held){HELD_NOTHING} : inputs->held;
    return inputs->weapon_step;
}

void remote_send_input(RemotePlayer *remote) {
    Visit *visit = &remote->visit;
    Held held;
    Settings settings;
    int step = take_input(remote, &held, &settings);
    if (visit->is_spectator && step) {
        remote->watched = (remote->watched + MOST_SEATS + step) % MOST_SEATS;
        remote_look(remote);
    }
    Held cut = held;
    const char *fields[HELD_FIELD_COUNT];
    if (!visit->is_seated || !held_split(&cut, fields)) return;
    bool moves = strcmp(fields[DX_FIELD], "0") != 0 || strcmp(fields[DY_FIELD], "0") != 0;
    if (!moves && strcmp(held.line, visit->sent.line) == 0 &&
        clock_seconds() < visit->sent_at + REPEAT_PERIOD)
        return;
    visit->sent = held;
    visit->sent_at = clock_seconds();

    /* A game that is steered with the mouse gets the player's settings for that. */
    char controls[sizeof held.line + NUMBER_SIZE], dx[NUMBER_SIZE];
    if (remote->game.captures_mouse) {
        snprintf(controls, sizeof controls, "%s%s", fields[CONTROLS_FIELD],
                 settings.options[OPTION_ALWAYS_RUN] ? " always_run" : "");
        remote->mouse_rest +=
            strtod(fields[DX_FIELD], NULL) * (settings.options[OPTION_MOUSE_SPEED] + 5) / 10;
        snprintf(dx, sizeof dx, "%d", (int)remote->mouse_rest);
        remote->mouse_rest -= (int)remote->mouse_rest;
        fields[CONTROLS_FIELD] = controls;
        fields[DX_FIELD] = dx;
    }
    feed_run(remote->link, SLOT_HOLD, true, "SELECT api.hold($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)",
             HELD_FIELD_COUNT, fields);
}
