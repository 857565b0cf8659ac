#include "client/remote/remote_player.h"

#include "client/report.h"
#include "engine/server/server.h"
#include "storage/base/clock.h"

enum {
    MOST_SEATS = 16,
    NUMBER_SIZE = 16,
    COMMAND_FIELD_COUNT = 4,
    BANNER_SIZE = 2048,
    LONGEST_LINE = 80,
    MOST_PIXELS = 1 << 24
};

#define REPLY_TIMEOUT 5.0
#define RETRY_PERIOD 1.0
#define HELP "F10 leaves the game, Tab shows the scores, and Escape goes back.\n"
#define GAME_QUERY "SELECT " GAME_INFO_COLUMNS ", takes_commands FROM api.game"

/* What is asked each tic, all in one round trip. */
typedef enum RemoteQuery {
    QUERY_STEER,
    QUERY_HOLD,
    QUERY_WAIT,
    QUERY_GAME,
    QUERY_STATUS,
    QUERY_SOUNDS,
    QUERY_SCORES,
    QUERY_FRAME,
    QUERY_COUNT
} RemoteQuery;

static void show_banner(RemotePlayer *remote, const char *text) {
    shared_lock(remote->shared);
    chars_set(&remote->shared->banner, text);
    remote->shared->is_steering = remote->is_seated && !remote->shows_help;
    shared_unlock(remote->shared);
}

static void read_keys(RemotePlayer *remote) {
    SharedState *shared = remote->shared;
    shared_lock(shared);
    for (const KeyEvent *event = shared->key_events; event < shared->key_events + shared->key_event_count;
         event++) {
        if (event->button == SDL_SCANCODE_TAB || event->button == BUTTON_PAD + SDL_CONTROLLER_BUTTON_BACK)
            remote->shows_scores = event->is_down;
        remote->shows_help ^= event->button == SDL_SCANCODE_ESCAPE && event->is_down;
        shared->wants_screenshot |= event->button == SDL_SCANCODE_F12 && event->is_down;
        shared->is_over |= event->button == SDL_SCANCODE_F10;
    }
    shared->key_event_count = 0;
    shared_unlock_and_notify(shared);
}

static bool run(RemotePlayer *remote, const char *sql) {
    PGresult *result = link_query(remote->link, sql, 0, NULL, REPLY_TIMEOUT);
    PQclear(result);
    return result;
}

static bool set_number(RemotePlayer *remote, const char *name, int value) {
    char sql[64];
    snprintf(sql, sizeof sql, "SET %s = %d", name, value);
    return run(remote, sql);
}

static int number_at(const PGresult *rows, int row, int column) {
    return (int)strtol(PQgetvalue(rows, row, column), NULL, 10);
}

static bool is_true_at(const PGresult *rows, int column) { return *PQgetvalue(rows, 0, column) == 't'; }

/* Takes the answer to GAME_QUERY, and makes the picture suit it. */
static void take_game(RemotePlayer *remote, const PGresult *row) {
    if (PQntuples(row) != 1 || PQnfields(row) != 8) return;
    GameInfo *game = &remote->game;
    *game = (GameInfo){"",
                       number_at(row, 0, 1),
                       number_at(row, 0, 2),
                       number_at(row, 0, 3),
                       strtod(PQgetvalue(row, 0, 4), NULL),
                       is_true_at(row, 5),
                       is_true_at(row, 6)};
    game_info_complete(game, PQgetvalue(row, 0, 0));
    remote->takes_commands = is_true_at(row, 7);
    shared_lock(remote->shared);
    int scale = game->is_scalable ? SDL_max(remote->shared->settings.options[OPTION_RESOLUTION], 1) : 1;
    remote->shared->timestep.game = *game;
    shared_unlock(remote->shared);
    if (picture_resize(&remote->picture, game->width * scale, game->height * scale))
        picture_clear(&remote->picture);
}

static bool ask_for_game(RemotePlayer *remote) {
    PGresult *row = link_query(remote->link, GAME_QUERY, 0, NULL, REPLY_TIMEOUT);
    take_game(remote, row);
    PQclear(row);
    return row;
}

/* A spectator of Doom has no seat to see from, and reads the game's own view. */
static const char *frame_query(const RemotePlayer *remote) {
    return remote->is_spectator && remote->takes_commands ? FRAME_QUERY : "SELECT x, y, rgb FROM api.frame";
}

/* One who may not join but may read any view is a spectator. */
static bool join(RemotePlayer *remote) {
    if (!run(remote, "RESET server.results") || !ask_for_game(remote)) return false;
    PGresult *seat = link_query(remote->link, "SELECT api.join()", 0, NULL, REPLY_TIMEOUT);
    GameError refusal = remote->link->error;
    remote->is_spectator = !seat && remote->link->connection && run(remote, "SELECT FROM frame WHERE false");
    remote->is_seated = remote->is_spectator || (seat && !PQgetisnull(seat, 0, 0));
    remote->link->error = refusal;
    PQclear(seat);
    PGresult *status =
        seat || remote->is_spectator
            ? link_query(remote->link, "SELECT clock, place_in_queue FROM api.status", 0, NULL, REPLY_TIMEOUT)
            : NULL;
    if (!status) return false;
    char banner[BANNER_SIZE];
    snprintf(banner, sizeof banner, "All seats are taken. You are number %d in the queue.\n",
             number_at(status, 0, 1));
    show_banner(remote, remote->is_seated ? "" : banner);
    remote->clock = number_at(status, 0, 0);
    PQclear(status);
    return run(remote, "SET server.results = packed") &&
           set_number(remote, "render.width", remote->picture.width) &&
           set_number(remote, "render.height", remote->picture.height);
}

static bool is_needed(const RemotePlayer *remote, RemoteQuery query) {
    if (query == QUERY_SCORES) return remote->shows_scores || remote->is_over;
    if (query == QUERY_GAME) return !remote->takes_commands;
    if (query == QUERY_STEER || query == QUERY_HOLD)
        return !remote->is_spectator && remote->takes_commands == (query == QUERY_STEER);
    return !remote->is_spectator || query != QUERY_SOUNDS;
}

static bool send_query(RemotePlayer *remote, RemoteQuery query, const PlayerInput *input) {
    static const char *const texts[QUERY_COUNT] = {
        [QUERY_STEER] = "SELECT api.steer($1::INTEGER, $2::INTEGER, $3::INTEGER, $4::INTEGER)",
        [QUERY_HOLD] = "SELECT api.hold($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)",
        [QUERY_GAME] = (GAME_QUERY),
        [QUERY_WAIT] = "CALL api.next_tic()",
        [QUERY_STATUS] = "SELECT player, clock, music, is_over FROM api.status",
        [QUERY_SOUNDS] =
            "SELECT sound, tic, origin, volume, pan FROM api.sounds WHERE tic > $1::INTEGER ORDER BY tic",
        [QUERY_SCORES] = "SELECT line FROM api.scores ORDER BY place",
    };
    GameCommand command = input->command;
    const int numbers[COMMAND_FIELD_COUNT] = {query == QUERY_SOUNDS ? remote->clock : command.forward,
                                              command.side, command.turn, command.buttons};
    char digits[COMMAND_FIELD_COUNT][NUMBER_SIZE];
    const char *parameters[HELD_FIELD_COUNT];
    for (int i = 0; i < COMMAND_FIELD_COUNT; i++)
        snprintf((char *)(parameters[i] = digits[i]), NUMBER_SIZE, "%d", numbers[i]);
    Held held = input->held;
    if (query == QUERY_HOLD) held_split(&held, parameters);
    /* A prepared statement keeps its plan on the server. */
    char name[NUMBER_SIZE];
    snprintf(name, sizeof name, "q%d", query);
    PGconn *connection = remote->link->connection;
    if (!(remote->prepared & 1u << query) &&
        !PQsendPrepare(connection, name, query == QUERY_FRAME ? frame_query(remote) : texts[query], 0, NULL))
        return false;
    remote->prepared |= 1u << query;
    int count = query == QUERY_STEER  ? COMMAND_FIELD_COUNT
                : query == QUERY_HOLD ? HELD_FIELD_COUNT
                                      : query == QUERY_SOUNDS;
    return PQsendQueryPrepared(connection, name, count, parameters, NULL, NULL, query == QUERY_FRAME) &&
           PQpipelineSync(connection);
}

/* The last result before the next synchronization point; NULL on failure. */
static PGresult *receive_answer(RemotePlayer *remote) {
    PGresult *answer = NULL;
    while (remote->link->connection) {
        PGresult *result = link_receive(remote->link, REPLY_TIMEOUT);
        if (PQresultStatus(result) == PGRES_PIPELINE_SYNC) {
            PQclear(result);
            return answer;
        }
        if (!result && PQstatus(remote->link->connection) == CONNECTION_OK) continue;
        PQclear(answer);
        answer = result;
        if (!link_check(remote->link, result)) link_close(remote->link);
    }
    PQclear(answer);
    return NULL;
}

/* The number of rows, or -1 if there is no room for them or they are malformed. */
static int unpack_columns(const RemotePlayer *remote, const PGresult *rows) {
    int count = remote->capacity ? remote->capacity : -1;
    for (int column = 0; column < 3 && count > 0; column++) {
        int unpacked =
            colonnade_unpack(PQgetvalue(rows, 0, column), PQgetlength(rows, 0, column),
                             remote->columns + (size_t)column * remote->capacity, remote->capacity);
        count = SDL_min(count, unpacked);
    }
    return count;
}

/* A packed result is one row, with a whole column in each field. A malformed one draws nothing. A frame may
 * have more rows than pixels, so the room grows. */
static void unpack_frame(RemotePlayer *remote, const PGresult *rows) {
    if (PQntuples(rows) != 1 || PQnfields(rows) != 3) return;
    int count;
    while ((count = unpack_columns(remote, rows)) < 0) {
        int capacity = SDL_max(2 * remote->capacity, remote->picture.width * remote->picture.height);
        int32_t *columns =
            capacity <= MOST_PIXELS ? realloc(remote->columns, 3 * sizeof *columns * capacity) : NULL;
        if (!columns) return;
        remote->columns = columns, remote->capacity = capacity;
    }
    int32_t *x = remote->columns, *y = x + remote->capacity, *rgb = y + remote->capacity;
    picture_put_arrays(&remote->picture, x, y, rgb, count);
}

static void play_sounds(RemotePlayer *remote, const PGresult *rows) {
    for (int row = 0; row < PQntuples(rows) && PQnfields(rows) == 5; row++) {
        audio_play(remote->audio, PQgetvalue(rows, row, 0),
                   (Voice){0, PQgetisnull(rows, row, 2) ? AUDIO_NO_ORIGIN : number_at(rows, row, 2)},
                   number_at(rows, row, 3), number_at(rows, row, 4));
        remote->clock = number_at(rows, row, 1);
    }
}

static void show_scores(RemotePlayer *remote, const PGresult *rows) {
    char banner[BANNER_SIZE], *end = stpcpy(banner, remote->shows_help ? HELP : "");
    if (remote->is_spectator)
        end += sprintf(end, "Watching seat %d. ] and [ change seats.\n", remote->watched);
    for (int row = 0; row < SDL_min(PQntuples(rows), MOST_SEATS + 1) && PQnfields(rows) == 1; row++)
        end += sprintf(end, "%.*s\n", LONGEST_LINE, PQgetvalue(rows, row, 0));
    show_banner(remote, banner);
}

static void take_answers(RemotePlayer *remote, PGresult *const answers[QUERY_COUNT]) {
    const PGresult *status = answers[QUERY_STATUS];
    remote->is_seated = PQntuples(status) == 1 && PQnfields(status) == 4 &&
                        (remote->is_spectator || !PQgetisnull(status, 0, 0));
    if (!remote->is_seated) return;
    audio_set_music(remote->audio, PQgetvalue(status, 0, 2), true, false);
    remote->is_over = *PQgetvalue(status, 0, 3) == 't';
    play_sounds(remote, answers[QUERY_SOUNDS]);
    show_scores(remote, answers[QUERY_SCORES]);
    take_game(remote, answers[QUERY_GAME]);
    unpack_frame(remote, answers[QUERY_FRAME]);
}

/* Gives the picture to the main thread, or drops it if that does not ask for one within a tic. */
static void hand_over_picture(RemotePlayer *remote) {
    SharedState *shared = remote->shared;
    shared_lock(shared);
    for (double deadline = clock_seconds() + 1.0 / remote->game.tic_rate;
         shared->frame_state != FRAME_WANTED && shared_wait(shared, deadline);) {
    }
    if (shared->frame_state == FRAME_WANTED && picture_copy(&shared->frame.picture, &remote->picture))
        shared->frame_state = FRAME_READY;
    shared->timestep.serial++;
    shared_unlock_and_notify(shared);
}

/* Sends all of a tic's queries in libpq's pipeline mode, and then reads their answers. */
static bool play_tic(RemotePlayer *remote) {
    SharedState *shared = remote->shared;
    PlayerInput inputs[GAME_MAX_PLAYERS];
    shared_lock(shared);
    input_take(&shared->input, &shared->settings, inputs);
    shared_unlock(shared);
    if (remote->is_spectator && inputs->weapon_step) {
        remote->watched = (remote->watched + MOST_SEATS + inputs->weapon_step) % MOST_SEATS;
        if (!set_number(remote, "render.player", remote->watched)) return false;
    }
    bool ok = PQenterPipelineMode(remote->link->connection);
    for (RemoteQuery query = 0; query < QUERY_COUNT && ok; query++)
        ok = !is_needed(remote, query) || send_query(remote, query, inputs);
    if (!ok) return link_check(remote->link, NULL);
    hand_over_picture(remote); /* The last one, while the answers are on their way. */
    PGresult *answers[QUERY_COUNT] = {0};
    for (RemoteQuery query = 0; query < QUERY_COUNT && ok; query++)
        ok = !is_needed(remote, query) || (answers[query] = receive_answer(remote));
    ok = ok && PQexitPipelineMode(remote->link->connection);
    if (ok) take_answers(remote, answers);
    for (RemoteQuery query = 0; query < QUERY_COUNT; query++) PQclear(answers[query]);
    return ok && remote->link->connection;
}

static void start_again(RemotePlayer *remote, bool is_news) {
    link_close(remote->link);
    remote->is_seated = false;
    remote->prepared = 0;
    char banner[BANNER_SIZE];
    snprintf(banner, sizeof banner, "%.1000s\nTrying again. F10 quits.\n", remote->link->error.text);
    show_banner(remote, banner);
    if (is_news) report_lines(stderr, banner);
}

bool remote_player_init(RemotePlayer *remote) {
    if (!ask_for_game(remote)) {
        report_lines(stderr, remote->link->error.text);
        return report_lines(
            stderr,
            "hint: The server must have a game with a frame, and the login the role player or spectator.");
    }
    if (!remote->picture.bytes) return report_error(stderr, "the server does not describe its game");
    remote_sounds_open(remote);
    return true;
}

void remote_player_fini(RemotePlayer *remote) {
    remote_sounds_close(remote);
    free(remote->columns);
    picture_fini(&remote->picture);
}

void *remote_player_run(void *argument) {
    RemotePlayer *remote = argument;
    SharedState *shared = remote->shared;
    for (bool was_ok = true, goes_on = true; goes_on;) {
        bool ok = remote->is_seated ? play_tic(remote) : join(remote);
        if (!ok) start_again(remote, was_ok);
        was_ok = ok;
        shared_lock(shared);
        for (double until = clock_seconds() + RETRY_PERIOD;
             !remote->is_seated && shared_wait(shared, until);) {
        }
        shared_unlock(shared);
        read_keys(remote);
        shared_lock(shared);
        goes_on = !shared->is_over;
        shared_unlock(shared);
    }
    if (remote->link->connection && !remote->is_spectator) run(remote, "SELECT api.leave()");
    return NULL;
}
