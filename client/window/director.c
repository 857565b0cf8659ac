#include "client/window/director.h"

#include "client/clock.h"
#include "client/report.h"

/* After a longer stall the clock starts again from the present, and does not race to catch up. */
#define LONGEST_CATCH_UP 0.25

typedef struct Turn {
    bool is_halted, wants_step, was_steering;
    bool runs_game, takes_input, shows_level;
    int direction;
} Turn;

static Turn begin_turn(Stage *stage) {
    stage_lock(stage);
    Turn turn = {stage->is_halted, stage->wants_step, stage->is_steering};
    stage->is_turning = true;
    stage_unlock(stage);
    return turn;
}

static void end_turn(Director *director, const Turn *turn, double time) {
    Stage *stage = director->stage;
    bool is_demo = director->demo_use == DEMO_PLAYING;
    stage_lock(stage);
    stage->beat =
        (Beat){stage->beat.serial + 1, time, turn->direction, is_demo ? director->demo.options.viewer : 0,
               is_demo ? 1 : __builtin_popcount(director->options.players)};
    stage->is_steering = turn->takes_input && !is_demo;
    stage->is_turning = false;
    if (turn->wants_step) stage->wants_step = false;
    stage_announce(stage);
}

static bool follow_status(Director *director, Turn *turn) {
    const ColonnadeResult *status = errand_run(director, ERRAND_STATUS, "");
    if (!status || !colonnade_row_count(status)) return status;
    turn->runs_game = colonnade_integer(status, 0, 0);
    turn->takes_input = colonnade_integer(status, 0, 1);
    turn->shows_level = colonnade_integer(status, 0, 2);
    audio_set_music(director->audio, colonnade_text(status, 0, 3), colonnade_integer(status, 0, 4),
                    colonnade_integer(status, 0, 5));
    return true;
}

static bool make_command(Director *director, int player, Wish wish, GameCommand *command) {
    *command = wish.command;
    if (!wish.weapon_step || command->buttons & GAME_BUTTON_CHANGE) return true;
    const ColonnadeResult *next = errand_run(director, ERRAND_NEXT_SLOT, "ii", player, wish.weapon_step);
    if (next && !colonnade_is_null(next, 0, 0))
        command->buttons |= GAME_BUTTON_CHANGE | (colonnade_integer(next, 0, 0) - 1) << GAME_WEAPON_SHIFT;
    return next;
}

/* A demo holds turns coarsely, so what it rounds off is carried to the next tic. */
static bool record(Director *director, GameCommand commands[GAME_MAX_PLAYERS]) {
    int16_t *carried = director->carried_turns;
    for (int player = 0; player < GAME_MAX_PLAYERS; player++)
        carried[player] = commands[player].turn += carried[player];
    if (!demo_append(&director->demo, commands, &director->error)) return false;
    for (int player = 0; player < GAME_MAX_PLAYERS; player++) carried[player] -= commands[player].turn;
    return true;
}

static bool run_players_tic(Director *director, const Wish wishes[GAME_MAX_PLAYERS]) {
    Game *game = director->host->game;
    GameCommand commands[GAME_MAX_PLAYERS] = {0};
    int count = __builtin_popcount(director->options.players);
    for (int player = 0; player < count; player++)
        if (!make_command(director, player, wishes[player], &commands[player])) return false;
    if (director->demo_use == DEMO_RECORDING && !record(director, commands)) return false;
    bool has_run = true;
    for (int player = 0; player < count && has_run; player++)
        has_run = game_command(game, player, commands[player], &director->error);
    if (has_run && game_tic(game, &director->error)) return true;
    if (director->demo_use == DEMO_RECORDING) director->demo.tic_count--;
    return false;
}

static bool finish_demo(Director *director) {
    const Arguments *arguments = director->arguments;
    double seconds = clock_seconds() - director->demo_began;
    if (arguments->timedemo)
        printf("timed %d gametics in %.3f s (%.1f fps)\n", director->demo_tic, seconds,
               director->demo_tic / seconds);
    if (arguments->timedemo || arguments->playdemo) stage_end(director->stage, false);
    return request_end_of_demo(director) && errand_run(director, ERRAND_ADVANCE_TITLE, "");
}

static bool run_demo_tic(Director *director) {
    if (director->demo_tic == 0) director->demo_began = clock_seconds();
    if (director->demo_tic == director->demo.tic_count) return finish_demo(director);
    if (!game_play_demo_tic(director->host->game, &director->demo, director->demo_tic, &director->error))
        return false;
    director->demo_tic++;
    return true;
}

/* Past the oldest tic that is kept the statement fails, and the game stands still. */
static void take_tic_back(Director *director, Turn *turn) {
    if (!errand_run(director, ERRAND_REWIND, "")) return;
    turn->direction = -1;
    if (director->demo_use == DEMO_RECORDING && director->demo.tic_count) director->demo.tic_count--;
}

static bool move_time(Director *director, Turn *turn) {
    Stage *stage = director->stage;
    Wish wishes[GAME_MAX_PLAYERS];
    bool is_demo = director->demo_use == DEMO_PLAYING, wants_rewind = false;
    stage_lock(stage);
    for (int player = 0; player < GAME_MAX_PLAYERS; player++)
        wants_rewind |= input_holds(&stage->input, &stage->settings, player, CONTROL_REWIND);
    input_take(&stage->input, &stage->settings, wishes);
    bool is_over = stage->is_over;
    stage_unlock(stage);
    if (is_over) return true;
    if (!turn->takes_input) SDL_zeroa(wishes);

    if (wants_rewind && turn->takes_input && turn->shows_level && !is_demo) {
        take_tic_back(director, turn);
    } else if (turn->wants_step || (turn->runs_game && !turn->is_halted)) {
        if (!(is_demo ? run_demo_tic(director) : run_players_tic(director, wishes))) return false;
        turn->direction = 1;
        return errand_play_sounds(director);
    }
    return true;
}

/* A turn adds one tic to the demo or takes one back, so the file only ever differs at its end. */
static bool keep_recording(Director *director) {
    return director->demo_use != DEMO_RECORDING ||
           recording_follow(&director->recording, &director->demo, &director->error);
}

static void take_turn(Director *director, double time) {
    Turn turn = begin_turn(director->stage);
    bool is_well = keys_deliver(director, turn.was_steering) && requests_serve(director) &&
                   follow_status(director, &turn) && move_time(director, &turn) && keep_recording(director) &&
                   game_follow(director->host->game, &director->error) &&
                   errand_run(director, ERRAND_TIC, "") && requests_serve(director) &&
                   errand_mirror_settings(director) && follow_status(director, &turn);
    /* A rewind or a LOAD in the console brings back an old list of saves, so each menu opens on a new one. */
    if (is_well && turn.was_steering && !turn.takes_input) is_well = saves_mirror(director);
    if (!is_well && (!director->has_faulted || !turn.is_halted || turn.wants_step))
        stage_fault(director->stage, director->error.text);
    if (!is_well && !director->has_faulted) saves_rescue(director);
    if (!is_well && director->arguments->timedemo) stage_end(director->stage, true);
    director->has_faulted = !is_well;
    end_turn(director, &turn, time);
}

/* Returns false when the play is over. A timed demo waits for its frame, and not for the clock. */
static bool await_turn(Director *director, double time) {
    Stage *stage = director->stage;
    stage_lock(stage);
    if (director->arguments->timedemo)
        while (stage->shown_serial < stage->beat.serial && stage_wait(stage, STAGE_FOREVER)) {
        }
    else
        while (stage_wait(stage, time)) {
        }
    bool goes_on = !stage->is_over;
    stage_unlock(stage);
    return goes_on;
}

void *director_run(void *argument) {
    Director *director = argument;
    for (double time = clock_seconds(); await_turn(director, time); time += 1.0 / GAME_TIC_RATE) {
        if (clock_seconds() - time > LONGEST_CATCH_UP) time = clock_seconds();
        take_turn(director, time);
    }
    return NULL;
}

static bool begin(Director *director) {
    const Arguments *a = director->arguments;
    const char *demo = a->playdemo ? a->playdemo : a->timedemo;
    if (!(demo ? request_demo(director, demo) : request_new_game(director, &director->options))) return false;
    if (a->save_slot >= 0) return saves_read(director, a->save_slot);
    if (a->record && !request_recording(director)) return false;
    if (demo || a->record || arguments_choose_level(a)) return request_game_screen(director);
    return errand_run(director, ERRAND_SHOW_TITLE, "");
}

bool director_init(Director *director) {
    if (!errand_mirror_settings(director) || !saves_mirror(director) || !begin(director))
        return report_lines(stderr, director->error.text);
    return director->arguments->timedemo || host_keep_history(director->host);
}

bool director_fini(Director *director) {
    for (Errand errand = 0; errand < ERRAND_COUNT; errand++)
        if (director->errands[errand]) colonnade_statement_free(director->errands[errand]);
    return request_end_of_demo(director) || report_lines(stderr, director->error.text);
}
