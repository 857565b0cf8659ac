#include "client/play/tic_thread.h"

#include "client/report.h"
#include "storage/base/clock.h"

#include <assert.h>

/* After a longer stall the clock starts again from the present, and does not race to catch up. */
#define LONGEST_CATCH_UP 0.25

/* One pass of the thread's loop, which ends in a Timestep. */
typedef struct Iteration {
    bool is_halted, wants_step, was_steering; /* of the shared state, when it began */
    bool runs_game, takes_input, shows_level; /* of screen.status */
    int direction;
} Iteration;

static Iteration begin_iteration(SharedState *shared) {
    shared_lock(shared);
    Iteration iteration = {shared->is_halted, shared->wants_step, shared->is_steering};
    assert(!shared->is_stepping);
    shared->is_stepping = true;
    shared_unlock(shared);
    return iteration;
}

static void end_iteration(TicThread *tics, const Iteration *iteration, double time) {
    SharedState *shared = tics->shared;
    bool is_demo = tics->demo_use == DEMO_PLAYING;
    shared_lock(shared);
    shared->timestep = (Timestep){shared->timestep.serial + 1,
                                  time,
                                  iteration->direction,
                                  is_demo ? tics->demo.options.viewer : 0,
                                  is_demo ? 1 : __builtin_popcount(tics->options.players),
                                  {"Colonnade", FRAME_WIDTH, FRAME_HEIGHT, GAME_TIC_RATE, 1.2, true, true}};
    assert(shared->timestep.view_count >= 1 && shared->timestep.view_count <= GAME_MAX_PLAYERS);
    shared->is_steering = iteration->takes_input && !is_demo;
    shared->is_stepping = false;
    if (iteration->wants_step) shared->wants_step = false;
    shared_unlock_and_notify(shared);
}

/* Reads screen.status into the iteration, and plays the music that it names. */
static bool follow_status(TicThread *tics, Iteration *iteration) {
    const ColonnadeResult *status = statement_run(tics, STATEMENT_STATUS, "");
    if (!status || !colonnade_row_count(status)) return status;
    iteration->runs_game = colonnade_integer(status, 0, 0);
    iteration->takes_input = colonnade_integer(status, 0, 1);
    iteration->shows_level = colonnade_integer(status, 0, 2);
    audio_set_music(tics->audio, colonnade_text(status, 0, 3), colonnade_integer(status, 0, 4),
                    colonnade_integer(status, 0, 5));
    return true;
}

static bool make_command(TicThread *tics, int player, PlayerInput input, GameCommand *command) {
    *command = input.command;
    if (!input.weapon_step || command->buttons & GAME_BUTTON_CHANGE) return true;
    const ColonnadeResult *next = statement_run(tics, STATEMENT_NEXT_SLOT, "ii", player, input.weapon_step);
    if (next && !colonnade_is_null(next, 0, 0))
        command->buttons |= GAME_BUTTON_CHANGE | (colonnade_integer(next, 0, 0) - 1) << GAME_WEAPON_SHIFT;
    return next;
}

/* A demo holds turns coarsely, so what it rounds off is carried to the next tic. */
static bool record(TicThread *tics, GameCommand commands[GAME_MAX_PLAYERS]) {
    int16_t *carried = tics->carried_turns;
    for (int player = 0; player < GAME_MAX_PLAYERS; player++)
        carried[player] = commands[player].turn += carried[player];
    if (!demo_append(&tics->demo, commands, &tics->error)) return false;
    for (int player = 0; player < GAME_MAX_PLAYERS; player++) carried[player] -= commands[player].turn;
    return true;
}

/* A tic that fails is rolled back, so it is taken out of the recording too. */
static bool run_players_tic(TicThread *tics, const PlayerInput inputs[GAME_MAX_PLAYERS]) {
    Game *game = tics->host->game;
    GameCommand commands[GAME_MAX_PLAYERS] = {0};
    int count = __builtin_popcount(tics->options.players);
    for (int player = 0; player < count; player++)
        if (!make_command(tics, player, inputs[player], &commands[player])) return false;
    if (tics->demo_use == DEMO_RECORDING && !record(tics, commands)) return false;
    bool has_run = true;
    for (int player = 0; player < count && has_run; player++)
        has_run = game_command(game, player, commands[player], &tics->error);
    if (has_run && game_tic(game, &tics->error)) return true;
    if (tics->demo_use == DEMO_RECORDING) tics->demo.tic_count--;
    return false;
}

static bool finish_demo(TicThread *tics) {
    const Arguments *arguments = tics->arguments;
    double seconds = clock_seconds() - tics->demo_began;
    if (arguments->timedemo)
        printf("timed %d gametics in %.3f s (%.1f fps)\n", tics->demo_tic, seconds, tics->demo_tic / seconds);
    if (arguments->timedemo || arguments->playdemo) shared_quit(tics->shared, false);
    return request_end_of_demo(tics) && statement_run(tics, STATEMENT_ADVANCE_TITLE, "");
}

static bool run_demo_tic(TicThread *tics) {
    assert(tics->demo_use == DEMO_PLAYING && tics->demo_tic <= tics->demo.tic_count);
    if (tics->demo_tic == 0) tics->demo_began = clock_seconds();
    if (tics->demo_tic == tics->demo.tic_count) return finish_demo(tics);
    if (!game_play_demo_tic(tics->host->game, &tics->demo, tics->demo_tic, &tics->error)) return false;
    tics->demo_tic++;
    return true;
}

/* Past the oldest tic that is kept the statement fails, and the game stands still. */
static void take_tic_back(TicThread *tics, Iteration *iteration) {
    if (!statement_run(tics, STATEMENT_REWIND, "")) return;
    iteration->direction = -1;
    if (tics->demo_use == DEMO_RECORDING && tics->demo.tic_count) tics->demo.tic_count--;
}

/* Runs one tic, takes one back, or does neither while the game is paused. */
static bool move_time(TicThread *tics, Iteration *iteration) {
    SharedState *shared = tics->shared;
    PlayerInput inputs[GAME_MAX_PLAYERS];
    bool is_demo = tics->demo_use == DEMO_PLAYING, wants_rewind = false;
    shared_lock(shared);
    for (int player = 0; player < GAME_MAX_PLAYERS; player++)
        wants_rewind |= input_holds(&shared->input, &shared->settings, player, CONTROL_REWIND);
    input_take(&shared->input, &shared->settings, inputs);
    bool is_over = shared->is_over;
    shared_unlock(shared);
    if (is_over) return true;
    if (!iteration->takes_input) SDL_zeroa(inputs);

    if (wants_rewind && iteration->takes_input && iteration->shows_level && !is_demo) {
        take_tic_back(tics, iteration);
    } else if (iteration->wants_step || (iteration->runs_game && !iteration->is_halted)) {
        if (!(is_demo ? run_demo_tic(tics) : run_players_tic(tics, inputs))) return false;
        iteration->direction = 1;
        return sounds_play(tics);
    }
    return true;
}

/* A timestep adds one tic to the demo or takes one back, so the file only ever differs at its end. */
static bool keep_recording(TicThread *tics) {
    return tics->demo_use != DEMO_RECORDING || recording_follow(&tics->recording, &tics->demo, &tics->error);
}

/* Keys and the screens' own tic can each make requests, so those are served after both. */
static void run_iteration(TicThread *tics, double time) {
    Iteration iteration = begin_iteration(tics->shared);
    bool ok = keys_deliver(tics, iteration.was_steering) && requests_serve(tics) &&
              follow_status(tics, &iteration) && move_time(tics, &iteration) && keep_recording(tics) &&
              game_follow(tics->host->game, &tics->error) && statement_run(tics, STATEMENT_TIC, "") &&
              requests_serve(tics) && settings_mirror(tics) && follow_status(tics, &iteration);
    /* A rewind or a LOAD in the console brings back an old list of saves, so each menu opens on a new one. */
    if (ok && iteration.was_steering && !iteration.takes_input) ok = saves_mirror(tics);
    if (!ok && (!tics->has_faulted || !iteration.is_halted || iteration.wants_step))
        shared_fault(tics->shared, tics->error.text);
    if (!ok && !tics->has_faulted) saves_rescue(tics);
    if (!ok && tics->arguments->timedemo) shared_quit(tics->shared, true);
    tics->has_faulted = !ok;
    end_iteration(tics, &iteration, time);
}

/* Returns false when the program quits. A timed demo waits for its frame, and not for the clock. */
static bool await_iteration(TicThread *tics, double time) {
    SharedState *shared = tics->shared;
    shared_lock(shared);
    if (tics->arguments->timedemo)
        while (shared->shown_serial < shared->timestep.serial && shared_wait(shared, NO_DEADLINE)) {
        }
    else
        while (shared_wait(shared, time)) {
        }
    bool goes_on = !shared->is_over;
    shared_unlock(shared);
    return goes_on;
}

void *tic_thread_run(void *argument) {
    TicThread *tics = argument;
    for (double time = clock_seconds(); await_iteration(tics, time); time += 1.0 / GAME_TIC_RATE) {
        if (clock_seconds() - time > LONGEST_CATCH_UP) time = clock_seconds();
        run_iteration(tics, time);
    }
    return NULL;
}

static bool begin(TicThread *tics) {
    const Arguments *a = tics->arguments;
    const char *demo = a->playdemo ? a->playdemo : a->timedemo;
    if (!(demo ? request_demo(tics, demo) : request_new_game(tics, &tics->options))) return false;
    if (a->save_slot >= 0) return saves_read(tics, a->save_slot);
    if (a->record && !request_recording(tics)) return false;
    if (demo || a->record || arguments_choose_level(a)) return request_game_screen(tics);
    return statement_run(tics, STATEMENT_SHOW_TITLE, "");
}

bool tic_thread_init(TicThread *tics) {
    if (!settings_mirror(tics) || !saves_mirror(tics) || !begin(tics))
        return report_lines(stderr, tics->error.text);
    return tics->arguments->timedemo || host_keep_history(tics->host);
}

bool tic_thread_fini(TicThread *tics) {
    for (StatementId id = 0; id < STATEMENT_COUNT; id++)
        if (tics->statements[id]) colonnade_statement_free(tics->statements[id]);
    return request_end_of_demo(tics) || report_lines(stderr, tics->error.text);
}
