/* The tic thread's statements, and the tables that it keeps in step with the world outside. All that they
 * name is in game/host/contract.sql. */
#include "client/play/tic_thread.h"

#include "client/report.h"

#include <assert.h>

static const char *const texts[STATEMENT_COUNT] = {
    [STATEMENT_NOTIFY] = "CALL host.notify($1::TEXT, $2::TEXT)",
    [STATEMENT_PRESS] = "SELECT host.press($1::TEXT)",
    [STATEMENT_RELEASE] = "CALL host.release($1::TEXT)",
    [STATEMENT_POINT] = "CALL host.point($1::INTEGER, $2::INTEGER)",
    [STATEMENT_HINT] = "CALL host.give_hint()",
    [STATEMENT_PUT_BINDING] =
        ("INSERT INTO host.bindings VALUES ($1::INTEGER, $2::INTEGER, $3::TEXT, $4::TEXT) "
         "ON CONFLICT (id) DO UPDATE SET buttons = excluded.buttons"),
    [STATEMENT_IDLE] = "CALL host.idle()",
    [STATEMENT_STATUS] = ("SELECT runs_game, takes_input, shows_frame, music, music_loops, is_paused, "
                          "has_page FROM host.status"),
    [STATEMENT_WIPE] = "CALL host.wipe($1::BYTEA, $2::INTEGER)",
    [STATEMENT_IDLE_VIEW] = "CALL host.idle_view()",
    [STATEMENT_REQUEST] = ("DELETE FROM host.requests WHERE id = (SELECT min(id) FROM host.requests) "
                           "RETURNING verb, number, words"),
    [STATEMENT_CLEAR_REQUESTS] = "DELETE FROM host.requests",
    [STATEMENT_SETTINGS] = "SELECT name, value FROM host.settings",
    [STATEMENT_PUT_SETTING] = ("INSERT INTO host.settings VALUES ($1::TEXT, $2::INTEGER) "
                               "ON CONFLICT (name) DO UPDATE SET value = excluded.value"),
    [STATEMENT_CLEAR_SLOTS] = "DELETE FROM host.slots",
    [STATEMENT_PUT_SLOT] = "INSERT INTO host.slots (slot, description) VALUES ($1::INTEGER, $2::TEXT)",
    /* Of those who share the screen, the one who hears a sound best. */
    [STATEMENT_SOUNDS] =
        ("SELECT DISTINCT ON (origin, sound) sound, player, origin, volume, pan FROM host.heard"
         " WHERE player BETWEEN $1::INTEGER AND $2::INTEGER ORDER BY origin, sound, volume DESC"),
    [STATEMENT_HEARING] = "SELECT volume, pan FROM host.hearing($1::INTEGER, $2::INTEGER)",
    [STATEMENT_SOUND_FILE] = "SELECT bytes FROM host.sound_files WHERE sound = $1::TEXT",
    [STATEMENT_REWIND] = "REWIND TO host.now() - 1",
};

bool statement_fail(TicThread *tics) {
    snprintf(tics->error.text, sizeof tics->error.text, "%s",
             colonnade_error(tics->host->session)->formatted);
    return false;
}

static bool bind_next(ColonnadeStatement *statement, int number, char kind, va_list *values) {
    if (kind == 'i') return colonnade_bind_integer(statement, number, va_arg(*values, int));
    if (kind == 't') return colonnade_bind_text(statement, number, va_arg(*values, const char *));
    assert(kind == 'p');
    const Picture *picture = va_arg(*values, const Picture *);
    return colonnade_bind_bytes(statement, number, picture->bytes, picture_size(picture));
}

const ColonnadeResult *statement_run(TicThread *tics, StatementId id, const char *kinds, ...) {
    assert(!shared_is_held(tics->shared));
    if (!tics->statements[id]) tics->statements[id] = colonnade_prepare(tics->host->session, texts[id]);
    ColonnadeStatement *statement = tics->statements[id];
    bool is_ready = statement;
    va_list values;
    va_start(values, kinds);
    for (int i = 0; is_ready && kinds[i]; i++) is_ready = bind_next(statement, i + 1, kinds[i], &values);
    va_end(values);
    const ColonnadeResult *result = is_ready ? colonnade_run(statement) : NULL;
    if (!result) statement_fail(tics);
    return result;
}

bool statement_set_viewer(TicThread *tics, int player) {
    return colonnade_set_integer(tics->host->session, "render.player", player) || statement_fail(tics);
}

bool statement_notify(TicThread *tics, const char *event, const char *news) {
    return statement_run(tics, STATEMENT_NOTIFY, "tt", event, news);
}

bool settings_mirror(TicThread *tics) {
    int options[OPTION_COUNT];
    shared_lock(tics->shared);
    memcpy(options, tics->shared->settings.options, sizeof options);
    shared_unlock(tics->shared);
    audio_set_volumes(tics->audio, options[OPTION_SOUND_VOLUME] / (double)LOUDEST_VOLUME,
                      options[OPTION_MUSIC_VOLUME] / (double)LOUDEST_VOLUME);
    const ColonnadeResult *rows = statement_run(tics, STATEMENT_SETTINGS, "");
    if (!rows) return false;
    bool agrees[OPTION_COUNT] = {0};
    for (int row = 0; row < colonnade_row_count(rows); row++) {
        Option option = option_named(colonnade_text(rows, row, 0));
        if (option != OPTION_COUNT) agrees[option] = options[option] == colonnade_integer(rows, row, 1);
    }
    for (Option option = 0; option < OPTION_COUNT; option++)
        if (!agrees[option] &&
            !statement_run(tics, STATEMENT_PUT_SETTING, "ti", option_rules[option].name, options[option]))
            return false;
    return true;
}

const void *sounds_find(void *user, const char *name, size_t *size) {
    TicThread *tics = user;
    if (tics->host->game) return game_lump(tics->host->game, name, size);
    const ColonnadeResult *file = statement_run(tics, STATEMENT_SOUND_FILE, "t", name);
    *size = 0;
    if (file && colonnade_row_count(file)) return colonnade_bytes(file, 0, 0, size);
    report_warning("there is no sound \"%s\" beside the game", name);
    return NULL;
}

static int integer_at(const ColonnadeResult *rows, int row, int column) {
    return (int)colonnade_integer(rows, row, column);
}

bool sounds_play(TicThread *tics) {
    if (!tics->audio) return true;
    for (int channel = 0; channel < AUDIO_CHANNELS; channel++) {
        Voice voice;
        if (!audio_voice_at(tics->audio, channel, &voice) || voice.origin == AUDIO_NO_ORIGIN) continue;
        const ColonnadeResult *heard =
            statement_run(tics, STATEMENT_HEARING, "ii", voice.listener, voice.origin);
        if (!heard) return false;
        if (colonnade_row_count(heard))
            audio_move(tics->audio, channel, integer_at(heard, 0, 0), integer_at(heard, 0, 1));
    }
    int first = tics->shared->timestep.first_player; /* Only this thread writes it. */
    const ColonnadeResult *sounds =
        statement_run(tics, STATEMENT_SOUNDS, "ii", first, first + tic_thread_player_count(tics) - 1);
    for (int row = 0; sounds && row < colonnade_row_count(sounds); row++)
        audio_play(tics->audio, colonnade_text(sounds, row, 0),
                   (Voice){integer_at(sounds, row, 1),
                           colonnade_is_null(sounds, row, 2) ? AUDIO_NO_ORIGIN : integer_at(sounds, row, 2)},
                   integer_at(sounds, row, 3), integer_at(sounds, row, 4));
    return sounds;
}
