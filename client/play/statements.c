/* The tic thread's statements, and the tables that it keeps in step with the world outside. */
#include "client/play/tic_thread.h"

#include <assert.h>

static const char *const texts[STATEMENT_COUNT] = {
    [STATEMENT_SHOW_TITLE] = "CALL screen.show_title()",
    [STATEMENT_ADVANCE_TITLE] = "CALL screen.advance_title()",
    [STATEMENT_SHOW_GAME] = "CALL screen.show_game()",
    [STATEMENT_SET_COMPANY] = "CALL screen.set_company($1::BOOLEAN)",
    [STATEMENT_PRESS] = "SELECT screen.press($1::TEXT)",
    [STATEMENT_RELEASE] = "CALL screen.release($1::TEXT)",
    [STATEMENT_TIC] = "CALL screen.tic()",
    [STATEMENT_STATUS] =
        "SELECT runs_game, takes_input, shows_level, music, music_loops, is_paused FROM screen.status",
    [STATEMENT_SAY] = "CALL screen.say($1::TEXT)",
    [STATEMENT_WIPE] = "CALL screen.begin_wipe($1::BYTEA)",
    [STATEMENT_REQUEST] = ("DELETE FROM screen.requests WHERE id = (SELECT min(id) FROM screen.requests) "
                           "RETURNING verb, number, words"),
    [STATEMENT_SETTINGS] = "SELECT name, value FROM screen.settings",
    [STATEMENT_PUT_SETTING] = "UPDATE screen.settings SET value = $2::INTEGER WHERE name = $1::TEXT",
    [STATEMENT_CLEAR_SLOTS] = "DELETE FROM screen.slots",
    [STATEMENT_PUT_SLOT] = "INSERT INTO screen.slots (slot, description) VALUES ($1::INTEGER, $2::TEXT)",
    [STATEMENT_SKILL] = "SELECT max(skill) FROM game",
    [STATEMENT_NEXT_SLOT] = "SELECT next_slot($1::INTEGER, $2::INTEGER)",
    /* Of those who share the screen, the one who hears a sound best. */
    [STATEMENT_SOUNDS] =
        ("SELECT DISTINCT ON (origin, sound) sound, player, origin, volume, pan FROM audible_sounds"
         " WHERE player BETWEEN $1::INTEGER AND $2::INTEGER ORDER BY origin, sound, volume DESC"),
    [STATEMENT_HEARING] = "SELECT volume, pan FROM hearing($1::INTEGER, $2::INTEGER)",
    [STATEMENT_REWIND] = "REWIND TO level_time() - 1",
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

bool settings_mirror(TicThread *tics) {
    int options[OPTION_COUNT];
    shared_lock(tics->shared);
    memcpy(options, tics->shared->settings.options, sizeof options);
    shared_unlock(tics->shared);
    audio_set_volumes(tics->audio, options[OPTION_SOUND_VOLUME] / (double)LOUDEST_VOLUME,
                      options[OPTION_MUSIC_VOLUME] / (double)LOUDEST_VOLUME);
    const ColonnadeResult *rows = statement_run(tics, STATEMENT_SETTINGS, "");
    for (int row = 0; rows && row < colonnade_row_count(rows); row++) {
        Option option = option_named(colonnade_text(rows, row, 0));
        if (option != OPTION_COUNT && options[option] != colonnade_integer(rows, row, 1) &&
            !statement_run(tics, STATEMENT_PUT_SETTING, "ti", option_rules[option].name, options[option]))
            return false;
    }
    return rows;
}

static int integer_at(const ColonnadeResult *rows, int row, int column) {
    return (int)colonnade_integer(rows, row, column);
}

bool sounds_play(TicThread *tics) {
    if (!tics->audio) return true;
    for (int channel = 0; channel < AUDIO_CHANNELS; channel++) {
        Voice voice;
        if (!audio_voice_at(tics->audio, channel, &voice)) continue;
        const ColonnadeResult *heard =
            statement_run(tics, STATEMENT_HEARING, "ii", voice.listener, voice.origin);
        if (!heard) return false;
        if (colonnade_row_count(heard))
            audio_move(tics->audio, channel, integer_at(heard, 0, 0), integer_at(heard, 0, 1));
    }
    Timestep timestep = tics->shared->timestep; /* Only this thread writes it. */
    const ColonnadeResult *sounds = statement_run(tics, STATEMENT_SOUNDS, "ii", timestep.first_player,
                                                  timestep.first_player + timestep.view_count - 1);
    for (int row = 0; sounds && row < colonnade_row_count(sounds); row++)
        audio_play(tics->audio, colonnade_text(sounds, row, 0),
                   (Voice){integer_at(sounds, row, 1), integer_at(sounds, row, 2)},
                   integer_at(sounds, row, 3), integer_at(sounds, row, 4));
    return sounds;
}
