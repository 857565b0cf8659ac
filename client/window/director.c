#include "client/window/director.h"

#include "client/clock.h"
#include "client/report.h"

/* After a longer stall the clock starts again from the present, and does not race to catch up. */
#define LONGEST_CATCH_UP 0.25

/* What the other threads left for this turn. */
typedef struct Turn {
    Wish wishes[GAME_MAX_PLAYERS];
    KeyEvent key_events[MOST_KEY_EVENTS];
    int key_event_count;
    bool is_halted, wants_step, wants_rewind;
    bool is_running, is_steering;
    int level_time, direction;
} Turn;

static void begin_turn(Stage *stage, Turn *turn) {
    stage_lock(stage);
    *turn = (Turn){.key_event_count = stage->key_event_count,
                   .is_halted = stage->is_halted,
                   .wants_step = stage->wants_step};
    for (int player = 0; player < GAME_MAX_PLAYERS; player++)
        turn->wants_rewind |=
            stage->is_steering && input_holds(&stage->input, &stage->settings, player, CONTROL_REWIND);
    input_take(&stage->input, &stage->settings, turn->wishes);
    memcpy(turn->key_events, stage->key_events, stage->key_event_count * sizeof(KeyEvent));
    stage->key_event_count = 0;
    stage_unlock(stage);
}

static void end_turn(Director *director, const Turn *turn, double time) {
    Stage *stage = director->stage;
    bool is_demo = director->demo_use == DEMO_PLAYING;
    stage_lock(stage);
    stage->beat = (Beat){stage->beat.serial + 1,
                         time,
                         turn->level_time,
                         turn->direction,
                         is_demo ? director->demo.options.viewer : 0,
                         is_demo ? 1 : __builtin_popcount(director->options.players)};
    stage->is_steering = turn->is_steering && !is_demo;
    if (turn->wants_step) stage->wants_step = false;
    stage_announce(stage);
}

static bool read_status(Director *director, Turn *turn) {
    const ColonnadeResult *status = errand_run(director, ERRAND_STATUS, "");
    if (!status || !colonnade_row_count(status)) return status;
    turn->is_running = colonnade_integer(status, 0, 0);
    turn->is_steering = colonnade_integer(status, 0, 1);
    turn->level_time = (int)colonnade_integer(status, 0, 2);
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

static bool run_players_tic(Director *director, const Turn *turn) {
    Game *game = director->host->game;
    GameCommand commands[GAME_MAX_PLAYERS] = {0};
    int count = __builtin_popcount(director->options.players);
    for (int player = 0; player < count && turn->is_steering; player++)
        if (!make_command(director, player, turn->wishes[player], &commands[player])) return false;
    if (director->demo_use == DEMO_RECORDING && !record(director, commands)) return false;
    bool has_run = true;
    for (int player = 0; player < count && has_run; player++)
        has_run = game_command(game, player, commands[player], &director->error);
    if (has_run && game_tic(game, &director->error)) return rewind_remember(director);
    if (director->demo_use == DEMO_RECORDING) director->demo.tic_count--;
    return false;
}

static bool finish_demo(Director *director) {
    const Arguments *arguments = director->arguments;
    double seconds = clock_now() - director->demo_began;
    if (arguments->timedemo)
        printf("timed %d gametics in %.3f s (%.1f fps)\n", director->demo_tic, seconds,
               director->demo_tic / seconds);
    if (arguments->timedemo || arguments->playdemo) stage_end(director->stage, false);
    return request_end_of_demo(director) && errand_run(director, ERRAND_ENTER, "t", "title");
}

static bool run_demo_tic(Director *director) {
    if (director->demo_tic == 0) director->demo_began = clock_now();
    if (director->demo_tic == director->demo.tic_count) return finish_demo(director);
    if (!game_play_demo_tic(director->host->game, &director->demo, director->demo_tic, &director->error))
        return false;
    director->demo_tic++;
    return true;
}

static bool run_screens(Director *director, const Turn *turn) {
    for (const KeyEvent *event = turn->key_events; event < turn->key_events + turn->key_event_count; event++)
        if (!errand_run(director, ERRAND_KEY, "tti", event->key.text, event->typed, event->is_down))
            return false;
    return errand_run(director, ERRAND_TICK, "") && requests_serve(director) &&
           game_follow(director->host->game, &director->error);
}

static bool move_time(Director *director, Turn *turn) {
    if (turn->wants_rewind) {
        bool has_moved;
        if (!rewind_step(director, &has_moved)) return false;
        turn->direction = -has_moved;
        if (has_moved && director->demo_use == DEMO_RECORDING && director->demo.tic_count)
            director->demo.tic_count--;
    } else if (turn->wants_step || (turn->is_running && !turn->is_halted)) {
        if (!(director->demo_use == DEMO_PLAYING ? run_demo_tic(director) : run_players_tic(director, turn)))
            return false;
        turn->direction = 1;
    }
    return true;
}

static void take_turn(Director *director, double time) {
    Turn turn;
    begin_turn(director->stage, &turn);
    bool is_well = run_screens(director, &turn) && read_status(director, &turn) &&
                   move_time(director, &turn) && read_status(director, &turn) &&
                   errand_mirror_options(director) && errand_play_audio(director, turn.direction > 0);
    if (!is_well && (!director->has_faulted || !turn.is_halted || turn.wants_step))
        stage_fault(director->stage, director->error.text);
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
    for (double time = clock_now(); await_turn(director, time); time += 1.0 / GAME_TIC_RATE) {
        if (clock_now() - time > LONGEST_CATCH_UP) time = clock_now();
        take_turn(director, time);
    }
    return NULL;
}

static bool begin(Director *director) {
    const Arguments *a = director->arguments;
    if (a->playdemo || a->timedemo) return request_demo(director, a->playdemo ? a->playdemo : a->timedemo);
    bool skips_title = arguments_choose_level(a) || a->record || a->save_slot >= 0;
    if (!request_new_game(director, &director->options, skips_title ? "play" : "title")) return false;
    if (a->save_slot >= 0) return saves_read(director, a->save_slot);
    return !a->record || request_recording(director);
}

bool director_init(Director *director) {
    return (errand_mirror_options(director) && saves_mirror(director) && begin(director)) ||
           report_lines(stderr, director->error.text);
}

bool director_fini(Director *director) {
    for (Errand errand = 0; errand < ERRAND_COUNT; errand++)
        if (director->errands[errand]) colonnade_statement_free(director->errands[errand]);
    return request_end_of_demo(director) || report_lines(stderr, director->error.text);
}
