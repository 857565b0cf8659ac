#include "client/remote/guest.h"

#include "client/clock.h"
#include "client/report.h"
#include "engine/server/server.h"

enum { MOST_SEATS = 16, NUMBER_SIZE = 16, MOST_PARAMETERS = 4, BANNER_SIZE = 2048, LONGEST_NAME = 24 };

#define PATIENCE 5.0
#define RETRY_PERIOD 1.0
#define HELP "F10 leaves the game, Tab shows the scores, and Escape goes back.\n"

/* What is asked each tic, all in one round trip. */
typedef enum Question {
    ASK_STEER,
    ASK_WAIT,
    ASK_STATUS,
    ASK_SOUNDS,
    ASK_SCORES,
    ASK_FRAME,
    QUESTION_COUNT
} Question;

static void show_banner(Guest *guest, const char *text) {
    stage_lock(guest->stage);
    chars_set(&guest->stage->banner, text);
    guest->stage->is_steering = guest->is_seated && !guest->shows_help;
    stage_unlock(guest->stage);
}

static void read_keys(Guest *guest) {
    Stage *stage = guest->stage;
    stage_lock(stage);
    for (const KeyEvent *event = stage->key_events; event < stage->key_events + stage->key_event_count;
         event++) {
        if (event->button == SDL_SCANCODE_TAB || event->button == BUTTON_PAD + SDL_CONTROLLER_BUTTON_BACK)
            guest->shows_scores = event->is_down;
        guest->shows_help ^= event->button == SDL_SCANCODE_ESCAPE && event->is_down;
        stage->wants_screenshot |= event->button == SDL_SCANCODE_F12 && event->is_down;
        stage->is_over |= event->button == SDL_SCANCODE_F10;
    }
    stage->key_event_count = 0;
    stage_announce(stage);
}

static bool run(Guest *guest, const char *sql) {
    PGresult *result = link_query(guest->link, sql, 0, NULL, PATIENCE);
    PQclear(result);
    return result;
}

static bool set_number(Guest *guest, const char *name, int value) {
    char sql[64];
    snprintf(sql, sizeof sql, "SET %s = %d", name, value);
    return run(guest, sql);
}

static int number_at(const PGresult *rows, int row, int column) {
    return (int)strtol(PQgetvalue(rows, row, column), NULL, 10);
}

/* One who may not join but may read any view is a spectator. */
static bool join(Guest *guest) {
    if (!run(guest, "RESET server.results")) return false;
    PGresult *seat = link_query(guest->link, "SELECT api.join()", 0, NULL, PATIENCE);
    GameError refusal = guest->link->error;
    guest->is_spectator = !seat && guest->link->connection && run(guest, "SELECT FROM frame WHERE false");
    guest->is_seated = guest->is_spectator || (seat && !PQgetisnull(seat, 0, 0));
    guest->link->error = refusal;
    PQclear(seat);
    PGresult *status =
        seat || guest->is_spectator
            ? link_query(guest->link, "SELECT clock, place_in_queue FROM api.status", 0, NULL, PATIENCE)
            : NULL;
    if (!status) return false;
    char banner[BANNER_SIZE];
    snprintf(banner, sizeof banner, "All seats are taken. You are number %d in the queue.\n",
             number_at(status, 0, 1));
    show_banner(guest, guest->is_seated ? "" : banner);
    guest->clock = number_at(status, 0, 0);
    PQclear(status);
    return run(guest, "SET server.results = packed") &&
           set_number(guest, "render.width", guest->picture.width) &&
           set_number(guest, "render.height", guest->picture.height);
}

static bool is_asked(const Guest *guest, Question question) {
    if (question == ASK_SCORES) return guest->shows_scores || guest->is_over;
    return !guest->is_spectator || (question != ASK_STEER && question != ASK_SOUNDS);
}

static bool ask(Guest *guest, Question question, GameCommand command) {
    static const char *const texts[QUESTION_COUNT] = {
        [ASK_STEER] = "SELECT api.steer($1::INTEGER, $2::INTEGER, $3::INTEGER, $4::INTEGER)",
        [ASK_WAIT] = "CALL api.next_tic()",
        [ASK_STATUS] = "SELECT player, clock, music, is_over FROM api.status",
        [ASK_SOUNDS] =
            "SELECT sound, tic, origin, volume, pan FROM api.sounds WHERE tic > $1::INTEGER ORDER BY tic",
        [ASK_SCORES] =
            "SELECT name, frags, kills FROM api.scoreboard ORDER BY frags DESC, kills DESC, player",
        [ASK_FRAME] = "SELECT x, y, rgb FROM api.frame",
    };
    const int numbers[MOST_PARAMETERS] = {question == ASK_SOUNDS ? guest->clock : command.forward,
                                          command.side, command.turn, command.buttons};
    char digits[MOST_PARAMETERS][NUMBER_SIZE];
    const char *parameters[MOST_PARAMETERS];
    for (int i = 0; i < MOST_PARAMETERS; i++)
        snprintf((char *)(parameters[i] = digits[i]), NUMBER_SIZE, "%d", numbers[i]);
    /* A prepared statement keeps its plan on the server. */
    char name[NUMBER_SIZE];
    snprintf(name, sizeof name, "q%d", question);
    PGconn *connection = guest->link->connection;
    if (!(guest->prepared & 1u << question) &&
        !PQsendPrepare(connection, name,
                       question == ASK_FRAME && guest->is_spectator ? FRAME_QUERY : texts[question], 0, NULL))
        return false;
    guest->prepared |= 1u << question;
    int count = question == ASK_STEER ? MOST_PARAMETERS : question == ASK_SOUNDS;
    return PQsendQueryPrepared(connection, name, count, parameters, NULL, NULL, question == ASK_FRAME) &&
           PQpipelineSync(connection);
}

/* The last result before the next synchronization point; NULL on failure. */
static PGresult *receive_answer(Guest *guest) {
    PGresult *answer = NULL;
    while (guest->link->connection) {
        PGresult *result = link_receive(guest->link, PATIENCE);
        if (PQresultStatus(result) == PGRES_PIPELINE_SYNC) {
            PQclear(result);
            return answer;
        }
        if (!result && PQstatus(guest->link->connection) == CONNECTION_OK) continue;
        PQclear(answer);
        answer = result;
        if (!link_check(guest->link, result)) link_close(guest->link);
    }
    PQclear(answer);
    return NULL;
}

static void unpack_frame(Guest *guest, const PGresult *rows) {
    int capacity = guest->picture.width * guest->picture.height,
        count = PQntuples(rows) == 1 && PQnfields(rows) == 3 ? capacity : 0;
    int32_t *x = guest->columns, *y = x + capacity, *rgb = y + capacity;
    for (int column = 0; column < 3 && count > 0; column++) {
        int unpacked = colonnade_unpack(PQgetvalue(rows, 0, column), PQgetlength(rows, 0, column),
                                        x + column * capacity, capacity);
        count = SDL_min(count, unpacked);
    }
    picture_put_arrays(&guest->picture, x, y, rgb, count);
}

static void play_sounds(Guest *guest, const PGresult *rows) {
    for (int row = 0; row < PQntuples(rows) && PQnfields(rows) == 5; row++) {
        audio_play(guest->audio, PQgetvalue(rows, row, 0), (Voice){0, number_at(rows, row, 2)},
                   number_at(rows, row, 3), number_at(rows, row, 4));
        guest->clock = number_at(rows, row, 1);
    }
}

static void show_scores(Guest *guest, const PGresult *rows) {
    char banner[BANNER_SIZE], *end = stpcpy(banner, guest->shows_help ? HELP : "");
    if (guest->is_spectator) end += sprintf(end, "Watching seat %d. ] and [ change seats.\n", guest->watched);
    if (rows) end += sprintf(end, "%-*s frags kills\n", LONGEST_NAME, "name");
    for (int row = 0; row < SDL_min(PQntuples(rows), MOST_SEATS) && PQnfields(rows) == 3; row++)
        end += sprintf(end, "%-*.*s %5d %5d\n", LONGEST_NAME, LONGEST_NAME, PQgetvalue(rows, row, 0),
                       number_at(rows, row, 1), number_at(rows, row, 2));
    show_banner(guest, banner);
}

static void take_answers(Guest *guest, PGresult *const answers[QUESTION_COUNT]) {
    const PGresult *status = answers[ASK_STATUS];
    guest->is_seated = PQntuples(status) == 1 && PQnfields(status) == 4 &&
                       (guest->is_spectator || !PQgetisnull(status, 0, 0));
    if (!guest->is_seated) return;
    audio_set_music(guest->audio, PQgetvalue(status, 0, 2), true, false);
    guest->is_over = *PQgetvalue(status, 0, 3) == 't';
    play_sounds(guest, answers[ASK_SOUNDS]);
    show_scores(guest, answers[ASK_SCORES]);
    unpack_frame(guest, answers[ASK_FRAME]);
}

static void hand_over_picture(Guest *guest) {
    Stage *stage = guest->stage;
    stage_lock(stage);
    for (double deadline = clock_seconds() + 1.0 / GAME_TIC_RATE;
         stage->frame_state != FRAME_WANTED && stage_wait(stage, deadline);) {
    }
    if (stage->frame_state == FRAME_WANTED &&
        picture_resize(&stage->frame.picture, guest->picture.width, guest->picture.height)) {
        picture_sample(&stage->frame.picture, &guest->picture);
        stage->frame_state = FRAME_READY;
    }
    stage->beat.serial++;
    stage_announce(stage);
}

static bool play_tic(Guest *guest) {
    Stage *stage = guest->stage;
    Wish wishes[GAME_MAX_PLAYERS];
    stage_lock(stage);
    input_take(&stage->input, &stage->settings, wishes);
    stage_unlock(stage);
    if (guest->is_spectator && wishes->weapon_step) {
        guest->watched = (guest->watched + MOST_SEATS + wishes->weapon_step) % MOST_SEATS;
        if (!set_number(guest, "render.player", guest->watched)) return false;
    }
    bool is_well = PQenterPipelineMode(guest->link->connection);
    for (Question question = 0; question < QUESTION_COUNT && is_well; question++)
        is_well = !is_asked(guest, question) || ask(guest, question, wishes->command);
    if (!is_well) return link_check(guest->link, NULL);
    hand_over_picture(guest); /* The last one, while the answers are on their way. */
    PGresult *answers[QUESTION_COUNT] = {0};
    for (Question question = 0; question < QUESTION_COUNT && is_well; question++)
        is_well = !is_asked(guest, question) || (answers[question] = receive_answer(guest));
    if (is_well) take_answers(guest, answers);
    for (Question question = 0; question < QUESTION_COUNT; question++) PQclear(answers[question]);
    return is_well && PQexitPipelineMode(guest->link->connection);
}

static void start_again(Guest *guest, bool is_news) {
    link_close(guest->link);
    guest->is_seated = false;
    guest->prepared = 0;
    char banner[BANNER_SIZE];
    snprintf(banner, sizeof banner, "%.1000s\nTrying again. F10 quits.\n", guest->link->error.text);
    show_banner(guest, banner);
    if (is_news) report_lines(stderr, banner);
}

void *guest_run(void *argument) {
    Guest *guest = argument;
    Stage *stage = guest->stage;
    for (bool was_well = true, goes_on = true; goes_on;) {
        bool is_well = guest->is_seated ? play_tic(guest) : join(guest);
        if (!is_well) start_again(guest, was_well);
        was_well = is_well;
        stage_lock(stage);
        for (double until = clock_seconds() + RETRY_PERIOD; !guest->is_seated && stage_wait(stage, until);) {
        }
        stage_unlock(stage);
        read_keys(guest);
        stage_lock(stage);
        goes_on = !stage->is_over;
        stage_unlock(stage);
    }
    if (guest->link->connection && !guest->is_spectator) run(guest, "SELECT api.leave()");
    return NULL;
}
