#include "client/remote/remote_player.h"

#include "client/report.h"
#include "storage/base/clock.h"
#include "storage/base/utf8.h"

enum { LINE_SIZE = 512, MOST_LINES = 17, NAME_WIDTH = 22, NUMBER_WIDTH = 8, LINE_WIDTH = 60 };

#define REPLY_TIMEOUT 5.0
#define RETRY_PERIOD 1.0
/* How long input may wait while nothing comes from the server. */
#define INPUT_PERIOD 0.004
#define DENIED "42501"
#define GAME_QUERY "SELECT " GAME_INFO_COLUMNS ", chat_key, keys FROM api.game"

static int number_at(const FeedRow *row, int column) {
    return row->values[column] ? (int)strtol(row->values[column], NULL, 10) : 0;
}

static const char *text_at(const FeedRow *row, int column) {
    return row->values[column] ? row->values[column] : "";
}
static bool is_true_at(const FeedRow *row, int column) { return *text_at(row, column) == 't'; }

__attribute__((format(printf, 2, 3))) static void add_text(Chars *text, const char *format, ...) {
    char line[LINE_SIZE];
    va_list values;
    va_start(values, format);
    vsnprintf(line, sizeof line, format, values);
    va_end(values);
    chars_append(text, line, strlen(line));
}

/* What the server sends */

/* A spectator has no seat to see from, and reads the game's own view. */
static void watch_screen(RemotePlayer *remote) {
    const int sides[] = {remote->picture.width, remote->picture.height};
    for (int i = 0; i < 2; i++) {
        char sql[64];
        snprintf(sql, sizeof sql, "SET render.%s = %d", i ? "height" : "width", sides[i]);
        feed_run(remote->link, SLOT_OTHER, true, sql, 0, NULL);
    }
    remote->visit.stale_screens++;
    feed_watch(remote->link, SLOT_SCREEN, remote->visit.is_spectator ? FRAME_QUERY : SCREEN_QUERY, 1,
               &remote->picture);
}

static void take_game(RemotePlayer *remote, const FeedRow *row) {
    GameInfo *game = &remote->game;
    *game = (GameInfo){"",
                       number_at(row, 1),
                       number_at(row, 2),
                       number_at(row, 3),
                       strtod(text_at(row, 4), NULL),
                       is_true_at(row, 5),
                       is_true_at(row, 6)};
    game_info_complete(game, text_at(row, 0));
    snprintf(remote->chat_key.text, sizeof remote->chat_key.text, "%s", text_at(row, 7));
    snprintf(remote->hints, sizeof remote->hints, "%s", text_at(row, 8));
    shared_lock(remote->shared);
    int scale = game->is_scalable ? SDL_max(remote->shared->settings.options[OPTION_RESOLUTION], 1) : 1;
    remote->shared->timestep.game = *game;
    shared_unlock(remote->shared);
    if (!picture_resize(&remote->picture, game->width * scale, game->height * scale)) {
        link_drop(remote->link, "out of memory");
        return;
    }
    picture_clear(&remote->picture);
    watch_screen(remote);
}

static void take_status(RemotePlayer *remote, const FeedRow *row) {
    remote->visit.is_seated = row->values[0];
    remote->visit.place_in_queue = number_at(row, 1);
    remote->visit.is_paused = is_true_at(row, 3);
    remote_sounds_set_music(&remote->sounds, row->values[2]);
}

static void add_standing(Chars *scores, const char *const *values, int count) {
    for (int i = 0; i < count; i++) {
        const char *value = values[i] ? values[i] : "";
        int halves = (int)(strlen(value) - utf8_count(value, strlen(value)));
        add_text(scores, "%*s", i ? NUMBER_WIDTH : -NAME_WIDTH - halves, value);
    }
    add_text(scores, "\n");
}

static void take_scores(RemotePlayer *remote, Parcel *rows) {
    chars_clear(&remote->scores);
    add_standing(&remote->scores, rows->names, rows->column_count);
    FeedRow row;
    for (int i = 1; i < MOST_LINES && parcel_next_row(rows, &row); i++)
        add_standing(&remote->scores, row.values, rows->column_count);
}

static void add_wrapped(Chars *text, const char *line) {
    for (size_t length; (length = utf8_skip(line, strlen(line), LINE_WIDTH)); line += length)
        add_text(text, "%.*s\n", (int)length, line);
}

static void take_news(RemotePlayer *remote, Parcel *rows) {
    chars_clear(&remote->news);
    FeedRow row;
    for (int i = 0; i < MOST_LINES && parcel_next_row(rows, &row); i++)
        add_wrapped(&remote->news, text_at(&row, 0));
}

static void take_screen(RemotePlayer *remote, const Parcel *parcel) {
    Picture *picture = &remote->picture;
    remote->visit.stale_screens -= parcel->is_empty;
    if (remote->visit.stale_screens || parcel->is_empty) return;
    chars_clear(&remote->fault);
    if (parcel->error) add_wrapped(&remote->fault, parcel->error);
    if (!parcel->delta || !picture->bytes) return;
    remote->has_new_picture = parcel_draw(parcel, picture, &remote->versions) ||
                              link_drop(remote->link, "the server sent a malformed picture");
}

/* One who may not join is a spectator. */
static void take_join(RemotePlayer *remote, const Parcel *answer) {
    remote->visit.is_joining = false;
    remote->visit.asked_at = clock_seconds();
    if (!answer->error || strcmp(answer->state, DENIED) != 0) return;
    remote->visit.is_spectator = true;
    remote_look(remote);
    if (remote->picture.bytes) watch_screen(remote);
}

static void take_parcel(RemotePlayer *remote, Parcel *parcel) {
    FeedRow row;
    if (parcel->slot == SLOT_SCREEN) take_screen(remote, parcel);
    if (parcel->is_empty) return;
    switch (parcel->slot) {
    case SLOT_GAME:
    case SLOT_STATUS:
        if (parcel_next_row(parcel, &row))
            (parcel->slot == SLOT_GAME ? take_game : take_status)(remote, &row);
        break;
    case SLOT_SOUNDS: remote_sounds_hear(&remote->sounds, parcel); break;
    case SLOT_SCORES: take_scores(remote, parcel); break;
    case SLOT_NEWS: take_news(remote, parcel); break;
    case SLOT_JOIN: take_join(remote, parcel); break;
    case SLOT_FILE: remote_sounds_take_file(&remote->sounds, parcel); break;
    default: break;
    }
}

/* What the player sees */

static void compose_banner(const RemotePlayer *remote, Chars *banner) {
    const Visit *visit = &remote->visit;
    chars_clear(banner);
    if (!remote->link->connection) {
        add_text(banner, "%s\nTrying again. F10 quits.\n", remote->link->error.text);
        return;
    }
    if (remote->shows_help)
        add_text(banner, "F10 leaves the game, Tab shows the scores, %c%s chats,\nand Escape goes back.\n",
                 ascii_upper(*remote->chat_key.text),
                 remote->chat_key.text + (*remote->chat_key.text != '\0'));
    if (remote->shows_help) add_wrapped(banner, remote->hints);
    if (visit->is_spectator) add_text(banner, "Watching seat %d. ] and [ change seats.\n", remote->watched);
    if (visit->place_in_queue)
        add_text(banner, "All seats are taken. You are number %d in the queue.\n", visit->place_in_queue);
    if (visit->is_paused) add_text(banner, "The match is paused.\n");
    const Chars *parts[] = {&remote->fault,
                            remote->shows_scores || visit->place_in_queue ? &remote->scores : NULL,
                            &remote->news};
    for (size_t i = 0; i < SDL_arraysize(parts); i++)
        if (parts[i]) chars_append(banner, chars_text(parts[i]), parts[i]->length);
    char line[LINE_SIZE];
    snprintf(line, sizeof line, "Say: %s_", remote->words);
    if (remote->is_chatting) add_wrapped(banner, line);
}

/* A picture waits until the main thread asks for one, unless a newer takes its place. Returns false once the
 * program quits. */
static bool show(RemotePlayer *remote) {
    SharedState *shared = remote->shared;
    shared_lock(shared);
    compose_banner(remote, &shared->banner);
    shared->is_steering = (remote->visit.is_seated || remote->visit.is_spectator) && !remote->shows_help;
    bool goes_on = !shared->is_over;
    bool hands_over = (remote->has_new_picture || shared->wants_screenshot) && remote->picture.bytes &&
                      shared->frame_state == FRAME_WANTED &&
                      picture_copy(&shared->frame.picture, &remote->picture);
    if (hands_over) {
        shared->frame_state = FRAME_READY;
        shared->timestep.serial++;
        remote->has_new_picture = false;
    }
    (hands_over ? shared_unlock_and_notify : shared_unlock)(shared);
    return goes_on;
}

/* The connection */

bool remote_start_watching(Link *link) {
    static const struct {
        const char *sql;
        int period;
    } watches[SLOT_SCREEN] = {
        [SLOT_GAME] = {GAME_QUERY, 10},
        [SLOT_STATUS] = {"SELECT player, place_in_queue, music, is_paused FROM api.status", 2},
        [SLOT_SOUNDS] = {SOUNDS_QUERY, 1},
        [SLOT_SCORES] = {"SELECT * EXCLUDE (place) FROM api.standings ORDER BY place", 5},
        [SLOT_NEWS] = {"SELECT concat(speaker || ': ', line) FROM api.news ORDER BY id", 2},
    };
    bool ok = feed_start(link);
    for (Slot slot = SLOT_GAME; ok && slot < SLOT_SCREEN; slot++)
        ok = feed_watch(link, slot, watches[slot].sql, watches[slot].period, NULL);
    return ok;
}

static bool begin_visit(RemotePlayer *remote) {
    remote_sounds_lose_link(&remote->sounds);
    bool has_begun = remote_start_watching(remote->link);
    remote->visit = (Visit){.heard_at = clock_seconds()};
    return has_begun;
}

/* One who waits must ask again to keep the place. */
static void keep_visiting(RemotePlayer *remote) {
    Visit *visit = &remote->visit;
    if (!visit->is_seated && !visit->is_spectator && !visit->is_joining &&
        clock_seconds() > visit->asked_at + RETRY_PERIOD)
        visit->is_joining = feed_run(remote->link, SLOT_JOIN, false, "SELECT api.join()", 0, NULL);
    remote_send_input(remote);
    Parcel parcel;
    if (feed_receive(remote->link, INPUT_PERIOD, &parcel)) {
        visit->heard_at = clock_seconds();
        take_parcel(remote, &parcel);
        parcel_fini(&parcel);
    } else if (remote->link->connection && clock_seconds() > visit->heard_at + REPLY_TIMEOUT) {
        link_drop(remote->link, "the server does not answer");
    }
}

static void leave(RemotePlayer *remote) {
    bool is_answered = remote->visit.is_spectator ||
                       !feed_run(remote->link, SLOT_LEAVE, false, "SELECT api.leave()", 0, NULL);
    Parcel parcel;
    for (double until = clock_seconds() + REPLY_TIMEOUT;
         !is_answered && remote->link->connection && clock_seconds() < until;) {
        if (!feed_receive(remote->link, RETRY_PERIOD, &parcel)) continue;
        is_answered = parcel.slot == SLOT_LEAVE;
        parcel_fini(&parcel);
    }
}

bool remote_player_init(RemotePlayer *remote) {
    PGresult *row = link_query(remote->link, GAME_QUERY, 0, NULL, REPLY_TIMEOUT);
    PQclear(row);
    if (!row) {
        report_lines(stderr, remote->link->error.text);
        return report_lines(
            stderr,
            "hint: The server must have a game with a frame, and the login the role player or spectator.");
    }
    remote_sounds_open(&remote->sounds, remote->link, SLOT_FILE, remote->arguments,
                       &remote->shared->settings);
    return true;
}

void remote_player_fini(RemotePlayer *remote) {
    remote_sounds_close(&remote->sounds);
    picture_fini(&remote->picture);
    picture_fini(&remote->versions);
    chars_fini(&remote->scores);
    chars_fini(&remote->news);
    chars_fini(&remote->fault);
}

void *remote_player_run(void *argument) {
    RemotePlayer *remote = argument;
    double retry_at = 0;
    for (bool is_visiting = false; remote_read_keys(remote), show(remote);) {
        if (is_visiting) {
            keep_visiting(remote);
            is_visiting = remote->link->connection;
            if (!is_visiting) fprintf(stderr, "%s\nTrying again. F10 quits.\n", remote->link->error.text);
        } else if (clock_seconds() > retry_at) {
            is_visiting = begin_visit(remote);
            retry_at = clock_seconds() + RETRY_PERIOD;
        } else {
            clock_sleep(5 * INPUT_PERIOD);
        }
    }
    leave(remote);
    return NULL;
}
