/* Serves the rows of host.requests, and starts and ends games and demos. */
#include "client/play/tic_thread.h"
#include "storage/base/clock.h"

#include <assert.h>
#include <ctype.h>

enum { MOST_REQUESTS_AT_ONCE = 64, MESSAGE_SECONDS = 2 };

static void use_demo(TicThread *tics, DemoUse use) {
    tics->demo_use = use;
    tics->demo_tic = 0;
    shared_lock(tics->shared);
    tics->shared->is_recording = use == DEMO_RECORDING;
    shared_unlock(tics->shared);
}

bool request_recording(TicThread *tics) {
    assert(tics->demo_use == DEMO_UNUSED);
    use_demo(tics, DEMO_RECORDING);
    return demos_record(&tics->demo, tics->host, &tics->options, tics->arguments, &tics->error);
}

bool request_end_of_demo(TicThread *tics) {
    use_demo(tics, DEMO_UNUSED);
    return demos_close(&tics->demo, &tics->error);
}

bool request_game_screen(TicThread *tics) {
    bool has_company = tics->options.players != 1 || tics->demo_use != DEMO_UNUSED;
    return statement_notify(tics, "game", has_company ? "in company" : "");
}

bool request_new_game(TicThread *tics, const GameOptions *options) {
    Host *host = tics->host;
    return (!host->game || game_start(host->game, options, &tics->error)) &&
           host_seat(host, __builtin_popcount(options->players), &tics->error) && request_end_of_demo(tics);
}

static bool play_demo(TicThread *tics, const char *name, bool may_be_file) {
    HostDemo demo;
    if (!demos_read(&demo, tics->host, name, may_be_file, &tics->error)) return false;
    /* The flags are for the demo that was named, and would put those of the title out of sync. */
    Arguments arguments = *tics->arguments;
    if (!may_be_file) {
        arguments.pistol_start = arguments.solo_net = false;
        arguments.order = 0;
    }
    if (!demos_start(&demo, &arguments, &tics->error) || !request_end_of_demo(tics)) {
        demos_close(&demo, &tics->error);
        return false;
    }
    tics->demo = demo;
    use_demo(tics, DEMO_PLAYING);
    return true;
}

bool request_demo(TicThread *tics, const char *name) { return play_demo(tics, name, true); }

/* Only a recording is in Doom's order unasked, and a new game ends that. */
static bool start_chosen_game(TicThread *tics, int skill, const char *map) {
    GameOptions options = tics->options;
    options.skill = skill;
    options.order = (GameOrder)tics->arguments->order;
    return !host_read_map(tics->host, (Words){&map, .count = 1}, &options) ||
           (request_new_game(tics, &options) && request_game_screen(tics));
}

static bool wipe(TicThread *tics) {
    Picture picture = {0};
    shared_lock(tics->shared);
    bool has_copy = picture_copy(&picture, &tics->shared->shown.picture);
    shared_unlock(tics->shared);
    bool has_begun = !has_copy || statement_run(tics, STATEMENT_WIPE, "pi", &picture, picture.width);
    picture_fini(&picture);
    return has_begun;
}

static void set_option(SharedState *shared, const char *name, int value) {
    Option option = option_named(name);
    if (option == OPTION_COUNT) return;
    shared_lock(shared);
    shared->settings.options[option] =
        SDL_clamp(value, option_rules[option].least, option_rules[option].most);
    shared_unlock(shared);
}

/* Shows the words in a corner. */
static void show_message(TicThread *tics, const char *words, int seconds) {
    shared_lock(tics->shared);
    if (chars_set(&tics->shared->banner, words) && *words) chars_append(&tics->shared->banner, "\n", 1);
    shared_unlock(tics->shared);
    tics->message_end = *words ? clock_seconds() + (seconds > 0 ? seconds : MESSAGE_SECONDS) : 0;
}

bool request_apology(TicThread *tics) {
    GameError error = tics->error;
    char *news = error.text + strlen("error: ");
    *news = (char)toupper((unsigned char)*news);
    return statement_notify(tics, "failure", news);
}

static bool change_bindings(TicThread *tics, const char *verb, int number) {
    bool is_known = number >= 0 && number < BINDING_COUNT;
    shared_lock(tics->shared);
    if (!strcmp(verb, "unbind") && is_known) settings_unbind(&tics->shared->settings, number);
    if (!strcmp(verb, "reset_bindings")) settings_reset_bindings(&tics->shared->settings);
    shared_unlock(tics->shared);
    if (!strcmp(verb, "bind") && is_known) tics->rebinding = number + 1;
    return tics->rebinding || bindings_mirror(tics);
}

static bool serve(TicThread *tics, const char *verb, int number, const char *words) {
    SharedState *shared = tics->shared;
    bool has_wads = tics->host->game;
    if (!strcmp(verb, "new_game") && has_wads) return start_chosen_game(tics, number, words);
    if (!strcmp(verb, "save"))
        return saves_write(tics, number, words) || (request_apology(tics) && saves_mirror(tics));
    if (!strcmp(verb, "load")) return saves_read(tics, number) || request_apology(tics);
    if (strstr(verb, "bind")) return change_bindings(tics, verb, number);
    if (!strcmp(verb, "play_dropped") && drops_accept(tics->drops)) shared_quit(shared, false);
    if (!strcmp(verb, "wipe")) return wipe(tics);
    if (!strcmp(verb, "stop_demo")) return request_end_of_demo(tics);
    /* The title's loop goes on past a demo that is missing or of another version. */
    if (!strcmp(verb, "demo") && has_wads)
        return play_demo(tics, words, false) || statement_notify(tics, "demo_over", "");
    if (!strcmp(verb, "sound"))
        audio_play(tics->audio, words, (Voice){0}, AUDIO_LOUDEST, AUDIO_RIGHTMOST / 2);
    if (!strcmp(verb, "setting")) set_option(shared, words, number);
    if (!strcmp(verb, "message")) show_message(tics, words, number);
    if (!strcmp(verb, "quit")) shared_quit(shared, false);
    shared_lock(shared);
    shared->wants_screenshot |= !strcmp(verb, "screenshot");
    shared_unlock(shared);
    return true;
}

bool requests_serve(TicThread *tics) {
    if (tics->message_end && clock_seconds() > tics->message_end) show_message(tics, "", 0);
    for (int i = 0; i < MOST_REQUESTS_AT_ONCE; i++) {
        const ColonnadeResult *request = statement_run(tics, STATEMENT_REQUEST, "");
        if (!request || !colonnade_row_count(request)) return request;
        const char *verb = colonnade_text(request, 0, 0), *words = colonnade_text(request, 0, 2);
        if (verb && !serve(tics, verb, (int)colonnade_integer(request, 0, 1), words ? words : ""))
            return false;
    }
    return true;
}
