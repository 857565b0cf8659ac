/* Serves the rows of screen.requests, and starts and ends games and demos. */
#include "client/folders.h"
#include "client/play/tic_thread.h"

#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_REQUESTS_AT_ONCE = 64 };

/* A demo's name may lack its ending, as in Doom. */
static Path with_ending(const char *name) {
    Path path;
    const char *ending = strrchr(name, '.');
    snprintf(path.text, sizeof path.text, "%s%s", name, ending && !strcasecmp(ending, ".lmp") ? "" : ".lmp");
    return path;
}

static bool fail_to_record(TicThread *tics) {
    snprintf(tics->error.text, sizeof tics->error.text, "error: cannot write %.1000s: %s",
             tics->recording_path.text, strerror(errno));
    return false;
}

bool request_recording(TicThread *tics) {
    assert(tics->demo_use == DEMO_UNUSED);
    Path *path = &tics->recording_path;
    *path = with_ending(tics->arguments->record);
    tics->recording = (Recording){folders_create_numbered(path), path->text};
    if (!tics->recording.file) return fail_to_record(tics);
    tics->demo = (Demo){.options = tics->options, .has_long_tics = tics->arguments->long_tics};
    tics->demo_use = DEMO_RECORDING;
    fprintf(stderr, "Recording %s\n", path->text);
    return recording_begin(&tics->recording, &tics->demo, &tics->error);
}

bool request_end_of_demo(TicThread *tics) {
    bool is_kept = tics->demo_use != DEMO_RECORDING ||
                   folders_close_durably(tics->recording.file, tics->recording.path) || fail_to_record(tics);
    demo_fini(&tics->demo);
    tics->demo_use = DEMO_UNUSED;
    return is_kept;
}

bool request_game_screen(TicThread *tics) {
    bool has_company = tics->options.players != 1 || tics->demo_use != DEMO_UNUSED;
    return statement_run(tics, STATEMENT_SHOW_GAME, "") &&
           statement_run(tics, STATEMENT_SET_COMPANY, "i", has_company);
}

bool request_new_game(TicThread *tics, const GameOptions *options) {
    return game_start(tics->host->game, options, &tics->error) && request_end_of_demo(tics);
}

static bool read_demo(TicThread *tics, const char *name, bool may_be_file, Demo *demo) {
    size_t size;
    const void *lump = game_lump(tics->host->game, name, &size);
    if (may_be_file && !access(with_ending(name).text, F_OK))
        return demo_read(demo, with_ending(name).text, &tics->error);
    if (may_be_file && (!lump || !access(name, F_OK))) return demo_read(demo, name, &tics->error);
    return demo_decode(demo, name, lump, size, &tics->error);
}

static bool play_demo(TicThread *tics, const char *name, bool may_be_file) {
    Demo demo;
    if (!read_demo(tics, name, may_be_file, &demo)) return false;
    GameOptions options = host_demo_options(&demo, tics->arguments);
    if (!request_new_game(tics, &options)) {
        demo_fini(&demo);
        return false;
    }
    tics->demo = demo;
    tics->demo_use = DEMO_PLAYING;
    tics->demo_tic = 0;
    return true;
}

bool request_demo(TicThread *tics, const char *name) { return play_demo(tics, name, true); }

static bool start_chosen_game(TicThread *tics, int skill, int episode, int map) {
    GameOptions options = tics->options;
    options.skill = skill, options.episode = episode, options.map = map;
    return request_new_game(tics, &options) && request_game_screen(tics);
}

static bool warp(TicThread *tics, int episode, int map) {
    const ColonnadeResult *skill = statement_run(tics, STATEMENT_SKILL, "");
    return skill && start_chosen_game(tics, (int)colonnade_integer(skill, 0, 0), episode, map);
}

static bool wipe(TicThread *tics) {
    Picture picture = {0};
    if (!picture_resize(&picture, FRAME_WIDTH, FRAME_HEIGHT)) return true;
    shared_lock(tics->shared);
    picture_sample(&picture, &tics->shared->last_picture);
    shared_unlock(tics->shared);
    bool has_begun = statement_run(tics, STATEMENT_WIPE, "p", &picture);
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

static bool serve(TicThread *tics, const char *verb, int number, const char *words) {
    SharedState *shared = tics->shared;
    if (!strcmp(verb, "new_game"))
        return start_chosen_game(tics, number % 10, number / 10, *words ? (int)strtol(words, NULL, 10) : 1);
    if (!strcmp(verb, "warp")) return warp(tics, number / 100, number % 100);
    if (!strcmp(verb, "save")) return saves_write(tics, number, words);
    if (!strcmp(verb, "load")) return saves_read(tics, number);
    if (!strcmp(verb, "wipe")) return wipe(tics);
    if (!strcmp(verb, "stop_demo")) return request_end_of_demo(tics);
    /* The title's loop goes on past a demo that is missing or of another version. */
    if (!strcmp(verb, "demo"))
        return play_demo(tics, words, false) || statement_run(tics, STATEMENT_ADVANCE_TITLE, "");
    if (!strcmp(verb, "sound"))
        audio_play(tics->audio, words, (Voice){0}, AUDIO_LOUDEST, AUDIO_RIGHTMOST / 2);
    if (!strcmp(verb, "setting")) set_option(shared, words, number);
    if (!strcmp(verb, "quit")) shared_quit(shared, false);
    shared_lock(shared);
    shared->wants_screenshot |= !strcmp(verb, "screenshot");
    shared_unlock(shared);
    return true;
}

bool requests_serve(TicThread *tics) {
    for (int i = 0; i < MOST_REQUESTS_AT_ONCE; i++) {
        const ColonnadeResult *request = statement_run(tics, STATEMENT_REQUEST, "");
        if (!request || !colonnade_row_count(request)) return request;
        const char *verb = colonnade_text(request, 0, 0), *words = colonnade_text(request, 0, 2);
        if (verb && !serve(tics, verb, (int)colonnade_integer(request, 0, 1), words ? words : ""))
            return false;
    }
    return true;
}
