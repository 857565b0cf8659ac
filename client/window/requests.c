/* Serves the rows of host.requests, and starts and ends games and demos. */
#include "client/folders.h"
#include "client/window/director.h"

#include <errno.h>
#include <unistd.h>

enum { MOST_REQUESTS_A_TURN = 64 };

/* A demo's name may lack its ending, as in Doom. */
static Path with_ending(const char *name) {
    Path path;
    const char *ending = strrchr(name, '.');
    snprintf(path.text, sizeof path.text, "%s%s", name, ending && !strcasecmp(ending, ".lmp") ? "" : ".lmp");
    return path;
}

static bool fail_to_record(Director *director) {
    snprintf(director->error.text, sizeof director->error.text, "error: cannot write %.1000s: %s",
             director->recording_path.text, strerror(errno));
    return false;
}

bool request_recording(Director *director) {
    Path *path = &director->recording_path;
    *path = with_ending(director->arguments->record);
    director->recording = (Recording){folders_create_numbered(path), path->text};
    if (!director->recording.file) return fail_to_record(director);
    director->demo = (Demo){.options = director->options};
    director->demo_use = DEMO_RECORDING;
    fprintf(stderr, "Recording %s\n", path->text);
    return recording_begin(&director->recording, &director->demo, &director->error);
}

bool request_end_of_demo(Director *director) {
    bool is_kept = director->demo_use != DEMO_RECORDING ||
                   folders_close_durably(director->recording.file, director->recording.path) ||
                   fail_to_record(director);
    demo_fini(&director->demo);
    director->demo_use = DEMO_UNUSED;
    return is_kept;
}

bool request_game_screen(Director *director) {
    bool has_company = director->options.players != 1 || director->demo_use != DEMO_UNUSED;
    return errand_run(director, ERRAND_SHOW_GAME, "") &&
           errand_run(director, ERRAND_SET_COMPANY, "i", has_company);
}

bool request_new_game(Director *director, const GameOptions *options) {
    return game_start(director->host->game, options, &director->error) && request_end_of_demo(director);
}

static bool read_demo(Director *director, const char *name, bool may_be_file, Demo *demo) {
    size_t size;
    const void *lump = game_lump(director->host->game, name, &size);
    if (may_be_file && !access(with_ending(name).text, F_OK))
        return demo_read(demo, with_ending(name).text, &director->error);
    if (may_be_file && (!lump || !access(name, F_OK))) return demo_read(demo, name, &director->error);
    return demo_decode(demo, name, lump, size, &director->error);
}

static bool play_demo(Director *director, const char *name, bool may_be_file) {
    Demo demo;
    if (!read_demo(director, name, may_be_file, &demo)) return false;
    if (!request_new_game(director, &demo.options)) {
        demo_fini(&demo);
        return false;
    }
    director->demo = demo;
    director->demo_use = DEMO_PLAYING;
    director->demo_tic = 0;
    return true;
}

bool request_demo(Director *director, const char *name) { return play_demo(director, name, true); }

static bool start_chosen_game(Director *director, int skill, int episode, int map) {
    GameOptions options = director->options;
    options.skill = skill, options.episode = episode, options.map = map;
    return request_new_game(director, &options) && request_game_screen(director);
}

static bool warp(Director *director, int episode, int map) {
    const ColonnadeResult *skill = errand_run(director, ERRAND_SKILL, "");
    return skill && start_chosen_game(director, (int)colonnade_integer(skill, 0, 0), episode, map);
}

static bool wipe(Director *director) {
    Picture picture = {0};
    if (!picture_resize(&picture, FRAME_WIDTH, FRAME_HEIGHT)) return true;
    stage_lock(director->stage);
    picture_sample(&picture, &director->stage->last_picture);
    stage_unlock(director->stage);
    bool has_begun = errand_run(director, ERRAND_WIPE, "p", &picture);
    picture_fini(&picture);
    return has_begun;
}

static void set_option(Stage *stage, const char *name, int value) {
    Option option = option_named(name);
    if (option == OPTION_COUNT) return;
    stage_lock(stage);
    stage->settings.options[option] = SDL_clamp(value, option_rules[option].least, option_rules[option].most);
    stage_unlock(stage);
}

static bool serve(Director *director, const char *verb, int number, const char *words) {
    Stage *stage = director->stage;
    if (!strcmp(verb, "new_game")) return start_chosen_game(director, number % 10, number / 10, 1);
    if (!strcmp(verb, "warp")) return warp(director, number / 100, number % 100);
    if (!strcmp(verb, "save")) return saves_write(director, number, words);
    if (!strcmp(verb, "load")) return saves_read(director, number);
    if (!strcmp(verb, "wipe")) return wipe(director);
    if (!strcmp(verb, "stop_demo")) return request_end_of_demo(director);
    /* The title's loop goes on past a demo that is missing or of another version. */
    if (!strcmp(verb, "demo"))
        return play_demo(director, words, false) || errand_run(director, ERRAND_ADVANCE_TITLE, "");
    if (!strcmp(verb, "sound"))
        audio_play(director->audio, words, (Voice){0}, AUDIO_LOUDEST, AUDIO_RIGHTMOST / 2);
    if (!strcmp(verb, "setting")) set_option(stage, words, number);
    if (!strcmp(verb, "quit")) stage_end(stage, false);
    stage_lock(stage);
    stage->wants_screenshot |= !strcmp(verb, "screenshot");
    stage_unlock(stage);
    return true;
}

bool requests_serve(Director *director) {
    for (int i = 0; i < MOST_REQUESTS_A_TURN; i++) {
        const ColonnadeResult *request = errand_run(director, ERRAND_REQUEST, "");
        if (!request || !colonnade_row_count(request)) return request;
        const char *verb = colonnade_text(request, 0, 0), *words = colonnade_text(request, 0, 2);
        if (verb && !serve(director, verb, (int)colonnade_integer(request, 0, 1), words ? words : ""))
            return false;
    }
    return true;
}
