#include "client/play/tic_thread.h"

#include "client/report.h"
#include "client/web/visitors.h"
#include "storage/base/clock.h"

#include <assert.h>

/* After a longer stall the clock starts again from the present, and does not race to catch up. */
#define LONGEST_CATCH_UP 0.25

/* One pass of the thread's loop, which ends in a Timestep. */
typedef struct Iteration {
    bool is_halted, wants_step, was_steering; /* of the shared state, when it began */
    bool is_typing;
    bool runs_game, takes_input, shows_frame, hides_pause; /* of host.status */
    int direction;
} Iteration;

int tic_thread_player_count(const TicThread *tics) {
    if (tics->demo_use != DEMO_PLAYING) return __builtin_popcount(tics->options.players);
    return tics->host->game ? 1 : tics->demo.log.players;
}

static Iteration begin_iteration(const TicThread *tics) {
    SharedState *shared = tics->shared;
    shared_lock(shared);
    Iteration iteration = {shared->is_halted, shared->wants_step, shared->is_steering,
                           shared->is_typing && tic_thread_player_count(tics) == 1};
    assert(!shared->is_stepping);
    shared->is_stepping = true;
    shared_unlock(shared);
    return iteration;
}

static const char *pause_notice(const Iteration *iteration) {
    if (iteration->is_halted) return "Paused. \\resume or the Pause key goes on.\n";
    if (iteration->is_typing) return "Paused while you type. Ctrl-R lets the game run.\n";
    return iteration->hides_pause ? "Paused.\n" : NULL;
}

static void end_iteration(TicThread *tics, const Iteration *iteration, double time) {
    SharedState *shared = tics->shared;
    bool is_demo = tics->demo_use == DEMO_PLAYING;
    shared_lock(shared);
    /* Doom splits the screen. Any other game draws one frame for all. */
    shared->timestep = (Timestep){shared->timestep.serial + 1,
                                  time,
                                  iteration->direction,
                                  is_demo ? tics->demo.doom.options.viewer : 0,
                                  tics->host->game ? tic_thread_player_count(tics) : 1,
                                  tics->game};
    assert(shared->timestep.view_count >= 1 && shared->timestep.view_count <= GAME_MAX_PLAYERS);
    shared->is_steering = iteration->takes_input && !is_demo;
    shared->pause_notice = pause_notice(iteration);
    shared->is_stepping = false;
    if (iteration->wants_step) shared->wants_step = false;
    shared_unlock_and_notify(shared);
}

/* Reads host.status into the iteration, and plays the music that it names. */
static bool follow_status(TicThread *tics, Iteration *iteration) {
    const ColonnadeResult *status = statement_run(tics, STATEMENT_STATUS, "");
    if (!status || !colonnade_row_count(status)) return status;
    iteration->runs_game = colonnade_integer(status, 0, 0);
    iteration->takes_input = colonnade_integer(status, 0, 1);
    iteration->shows_frame = colonnade_integer(status, 0, 2);
    iteration->hides_pause = colonnade_integer(status, 0, 5) && !colonnade_integer(status, 0, 6);
    audio_set_music(tics->audio, colonnade_text(status, 0, 3), colonnade_integer(status, 0, 4),
                    colonnade_integer(status, 0, 5));
    return true;
}

static bool make_command(TicThread *tics, int player, const PlayerInput *input, GameCommand *command) {
    *command = input->command;
    return !input->weapon_step || command->buttons & GAME_BUTTON_CHANGE ||
           game_cycle_weapon(tics->host->game, player, input->weapon_step, command, &tics->error);
}

/* A tic that fails is rolled back, so it is taken out of the recording too. A demo of Doom holds only
 * commands, so while one is recorded the game gets nothing else. */
static bool run_players_tic(TicThread *tics, const PlayerInput inputs[GAME_MAX_PLAYERS]) {
    Game *doom = tics->host->game;
    GameCommand commands[GAME_MAX_PLAYERS] = {0};
    Held held[GAME_MAX_PLAYERS];
    int count = tic_thread_player_count(tics);
    bool is_recorded = tics->demo_use == DEMO_RECORDING;
    for (int player = 0; player < count; player++) {
        held[player] = inputs[player].held;
        if (doom && !make_command(tics, player, &inputs[player], &commands[player])) return false;
    }
    if (is_recorded && !demos_append(&tics->demo, commands, held, &tics->error)) return false;
    bool has_run = (doom && is_recorded) || host_give(tics->host, held, count, &tics->error);
    for (int player = 0; player < count && doom && has_run; player++)
        has_run = game_command(doom, player, commands[player], &tics->error);
    if (has_run && host_step(tics->host, &tics->error)) return true;
    if (is_recorded) demos_drop_last_tic(&tics->demo);
    return false;
}

static bool finish_demo(TicThread *tics) {
    const Arguments *arguments = tics->arguments;
    double seconds = clock_seconds() - tics->demo_began;
    if (arguments->timedemo)
        printf("timed %d gametics in %.3f s (%.1f fps)\n", tics->demo_tic, seconds, tics->demo_tic / seconds);
    if (arguments->timedemo || (arguments->playdemo && !arguments->was_dropped))
        shared_quit(tics->shared, false);
    return request_end_of_demo(tics) && statement_notify(tics, "demo_over", "");
}

static bool run_demo_tic(TicThread *tics) {
    assert(tics->demo_use == DEMO_PLAYING && tics->demo_tic <= demos_length(&tics->demo));
    if (tics->demo_tic == 0) tics->demo_began = clock_seconds();
    if (tics->demo_tic == demos_length(&tics->demo)) return finish_demo(tics);
    if (!demos_play_tic(&tics->demo, tics->demo_tic, &tics->error)) return false;
    tics->demo_tic++;
    return true;
}

/* Past the oldest tic that is kept the statement fails, and the game stands still. */
static void take_tic_back(TicThread *tics, Iteration *iteration) {
    if (!statement_run(tics, STATEMENT_REWIND, "")) return;
    iteration->direction = -1;
    if (tics->demo_use == DEMO_RECORDING) demos_drop_last_tic(&tics->demo);
}

static bool receive_visitors(TicThread *tics, Iteration *iteration) {
    bool may_run = true;
    int hosts = tics->demo_use == DEMO_UNUSED ? tic_thread_player_count(tics) : 0;
    if (!visitors_receive(tics->visitors, hosts, &may_run, &tics->error)) return false;
    iteration->runs_game &= may_run;
    return true;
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
    for (int player = 0; player < GAME_MAX_PLAYERS && !iteration->takes_input; player++)
        inputs[player] = (PlayerInput){.held = {HELD_NOTHING}};

    if (wants_rewind && iteration->takes_input && iteration->shows_frame && !is_demo) {
        take_tic_back(tics, iteration);
    } else if (iteration->wants_step ||
               (iteration->runs_game && !iteration->is_halted && !iteration->is_typing)) {
        if (!(is_demo ? run_demo_tic(tics) : run_players_tic(tics, inputs))) return false;
        iteration->direction = 1;
        return sounds_play(tics);
    }
    return true;
}

/* A timestep adds one tic to the demo or takes one back, so the file only ever differs at its end. */
static bool keep_recording(TicThread *tics) {
    return tics->demo_use != DEMO_RECORDING || demos_keep(&tics->demo, &tics->error);
}

/* A demo plays only in the game that it began with, so a change waits for its end. A game that a fault has
 * halted goes on once it is mended. */
static void follow_files(TicThread *tics, Iteration *iteration) {
    SharedState *shared = tics->shared;
    if (!tics->host->own || tics->demo_use != DEMO_UNUSED || !own_has_changed(tics->host->own)) return;
    GameError error;
    bool is_loaded = own_reload(tics->host->own, &error);
    const char *news = is_loaded ? OWN_GAME_RELOADED : "\n" OWN_GAME_KEPT;
    if (!is_loaded) {
        size_t length = strlen(error.text);
        shared_write(shared, LINE_ERROR, error.text, length - (error.text[length - 1] == '\n'));
        report_lines(stderr, error.text);
    }
    shared_write(shared, LINE_PLAIN, news, strlen(news));
    fputs(news + !is_loaded, stderr);
    if (is_loaded) audio_forget(tics->audio);
    shared_lock(shared);
    shared->wants_console |= !is_loaded;
    if (is_loaded && shared->fault_count != tics->mended_faults)
        shared->is_halted = iteration->is_halted = false;
    if (is_loaded) tics->mended_faults = shared->fault_count;
    shared_unlock(shared);
}

static bool describe(TicThread *tics) {
    GameInfo game;
    if (!host_describe(tics->host, &game)) return statement_fail(tics);
    tics->game = game;
    return true;
}

static bool offer_drop(TicThread *tics) {
    SharedState *shared = tics->shared;
    Chars paths = {0};
    shared_lock(shared);
    if (shared->has_drop) paths = shared->dropped, shared->dropped = (Chars){0};
    shared->has_drop = false;
    shared_unlock(shared);
    bool ok = !paths.length || (drops_open(tics->drops, tics->arguments, &paths, &tics->error)
                                    ? statement_notify(tics, "dropped", "")
                                    : request_apology(tics));
    chars_fini(&paths);
    return ok;
}

/* Once, when someone first plays. */
static bool give_hint(TicThread *tics, const Iteration *iteration) {
    if (tics->has_hinted || !iteration->takes_input || tics->demo_use == DEMO_PLAYING) return true;
    tics->has_hinted = true;
    return statement_run(tics, STATEMENT_HINT, "");
}

static bool idle(TicThread *tics) {
    bool ok = statement_run(tics, STATEMENT_IDLE, "");
    for (int player = 1; ok && player < tic_thread_player_count(tics); player++) {
        ok = statement_set_viewer(tics, player) && statement_run(tics, STATEMENT_IDLE_VIEW, "");
        ok = statement_set_viewer(tics, 0) && ok;
    }
    return ok;
}

/* Keys and host.idle() can each make requests, so those are served after both. */
static void run_iteration(TicThread *tics, double time) {
    Iteration iteration = begin_iteration(tics);
    follow_files(tics, &iteration);
    bool ok = keys_deliver(tics, iteration.was_steering) && offer_drop(tics) && requests_serve(tics) &&
              follow_status(tics, &iteration) && receive_visitors(tics, &iteration) &&
              move_time(tics, &iteration) &&
              visitors_follow_up(tics->visitors, iteration.direction > 0, &tics->error) &&
              keep_recording(tics) && host_follow(tics->host, &tics->error) && settings_mirror(tics) &&
              idle(tics) && requests_serve(tics) && describe(tics) && follow_status(tics, &iteration) &&
              give_hint(tics, &iteration);
    /* A rewind or a LOAD in the console brings back old lists of saves and keys, so each menu opens on new
     * ones. */
    if (ok && iteration.was_steering && !iteration.takes_input)
        ok = saves_mirror(tics) && bindings_mirror(tics);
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
        while (!tics->arguments->fastdemo && shared->shown.serial < shared->timestep.serial &&
               shared_wait(shared, NO_DEADLINE)) {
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
    for (double time = clock_seconds(); await_iteration(tics, time); time += 1.0 / tics->game.tic_rate) {
        if (clock_seconds() - time > LONGEST_CATCH_UP) time = clock_seconds();
        run_iteration(tics, time);
    }
    return NULL;
}

static bool begin(TicThread *tics) {
    const Arguments *a = tics->arguments;
    const char *demo = arguments_demo(a);
    if (!(demo ? request_demo(tics, demo) : request_new_game(tics, &tics->options))) return false;
    if (a->save_slot >= 0) return saves_read(tics, a->save_slot);
    if (a->record && !request_recording(tics)) return false;
    if (demo || a->record || arguments_choose_level(a) || !tics->host->game) return request_game_screen(tics);
    return statement_notify(tics, "title", "");
}

bool tic_thread_init(TicThread *tics) {
    saves_locate(tics);
    if (!describe(tics) || !settings_mirror(tics) || !saves_mirror(tics) || !bindings_mirror(tics) ||
        !begin(tics))
        return report_lines(stderr, tics->error.text);
    return tics->arguments->timedemo || host_keep_history(tics->host);
}

bool tic_thread_fini(TicThread *tics) {
    for (StatementId id = 0; id < STATEMENT_COUNT; id++)
        if (tics->statements[id]) colonnade_statement_free(tics->statements[id]);
    return request_end_of_demo(tics) || report_lines(stderr, tics->error.text);
}
