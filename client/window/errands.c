/* The director's statements, and the tables that it keeps in step with the world outside. */
#include "client/window/director.h"

static const char *const texts[ERRAND_COUNT] = {
    [ERRAND_SHOW_TITLE] = "CALL screen.show_title()",
    [ERRAND_ADVANCE_TITLE] = "CALL screen.advance_title()",
    [ERRAND_SHOW_GAME] = "CALL screen.show_game()",
    [ERRAND_SET_COMPANY] = "CALL screen.set_company($1::BOOLEAN)",
    [ERRAND_PRESS] = "SELECT screen.press($1::TEXT)",
    [ERRAND_RELEASE] = "CALL screen.release($1::TEXT)",
    [ERRAND_TIC] = "CALL screen.tic()",
    [ERRAND_STATUS] =
        "SELECT runs_game, takes_input, shows_level, music, music_loops, is_paused FROM screen.status",
    [ERRAND_SAY] = "CALL screen.say($1::TEXT)",
    [ERRAND_WIPE] = "CALL screen.begin_wipe($1::BYTEA)",
    [ERRAND_REQUEST] = ("DELETE FROM screen.requests WHERE id = (SELECT min(id) FROM screen.requests) "
                        "RETURNING verb, number, words"),
    [ERRAND_SETTINGS] = "SELECT name, value FROM screen.settings",
    [ERRAND_PUT_SETTING] = "UPDATE screen.settings SET value = $2::INTEGER WHERE name = $1::TEXT",
    [ERRAND_CLEAR_SLOTS] = "DELETE FROM screen.slots",
    [ERRAND_PUT_SLOT] = "INSERT INTO screen.slots (slot, description) VALUES ($1::INTEGER, $2::TEXT)",
    [ERRAND_SKILL] = "SELECT max(skill) FROM game",
    [ERRAND_NEXT_SLOT] = "SELECT next_slot($1::INTEGER, $2::INTEGER)",
    /* Of those who share the screen, the one who hears a sound best. */
    [ERRAND_SOUNDS] =
        ("SELECT DISTINCT ON (origin, sound) sound, player, origin, volume, pan FROM audible_sounds"
         " WHERE player BETWEEN $1::INTEGER AND $2::INTEGER ORDER BY origin, sound, volume DESC"),
    [ERRAND_HEARING] = "SELECT volume, pan FROM hearing($1::INTEGER, $2::INTEGER)",
    [ERRAND_REWIND] = "REWIND TO level_time() - 1",
};

bool errand_fail(Director *director) {
    snprintf(director->error.text, sizeof director->error.text, "%s",
             colonnade_error(director->host->session)->formatted);
    return false;
}

static bool bind_next(ColonnadeStatement *statement, int number, char kind, va_list *values) {
    if (kind == 'i') return colonnade_bind_integer(statement, number, va_arg(*values, int));
    if (kind == 't') return colonnade_bind_text(statement, number, va_arg(*values, const char *));
    const Picture *picture = va_arg(*values, const Picture *);
    return colonnade_bind_bytes(statement, number, picture->bytes, picture_size(picture));
}

const ColonnadeResult *errand_run(Director *director, Errand errand, const char *kinds, ...) {
    if (!director->errands[errand])
        director->errands[errand] = colonnade_prepare(director->host->session, texts[errand]);
    ColonnadeStatement *statement = director->errands[errand];
    bool is_ready = statement;
    va_list values;
    va_start(values, kinds);
    for (int i = 0; is_ready && kinds[i]; i++) is_ready = bind_next(statement, i + 1, kinds[i], &values);
    va_end(values);
    const ColonnadeResult *result = is_ready ? colonnade_run(statement) : NULL;
    if (!result) errand_fail(director);
    return result;
}

bool errand_mirror_settings(Director *director) {
    int options[OPTION_COUNT];
    stage_lock(director->stage);
    memcpy(options, director->stage->settings.options, sizeof options);
    stage_unlock(director->stage);
    audio_set_volumes(director->audio, options[OPTION_SOUND_VOLUME] / (double)LOUDEST_VOLUME,
                      options[OPTION_MUSIC_VOLUME] / (double)LOUDEST_VOLUME);
    const ColonnadeResult *rows = errand_run(director, ERRAND_SETTINGS, "");
    for (int row = 0; rows && row < colonnade_row_count(rows); row++) {
        Option option = option_named(colonnade_text(rows, row, 0));
        if (option != OPTION_COUNT && options[option] != colonnade_integer(rows, row, 1) &&
            !errand_run(director, ERRAND_PUT_SETTING, "ti", option_rules[option].name, options[option]))
            return false;
    }
    return rows;
}

static int integer_at(const ColonnadeResult *rows, int row, int column) {
    return (int)colonnade_integer(rows, row, column);
}

bool errand_play_sounds(Director *director) {
    if (!director->audio) return true;
    for (int channel = 0; channel < AUDIO_CHANNELS; channel++) {
        Voice voice;
        if (!audio_voice_at(director->audio, channel, &voice)) continue;
        const ColonnadeResult *heard =
            errand_run(director, ERRAND_HEARING, "ii", voice.listener, voice.origin);
        if (!heard) return false;
        if (colonnade_row_count(heard))
            audio_move(director->audio, channel, integer_at(heard, 0, 0), integer_at(heard, 0, 1));
    }
    Beat beat = director->stage->beat; /* Only this thread writes it. */
    const ColonnadeResult *sounds =
        errand_run(director, ERRAND_SOUNDS, "ii", beat.first_player, beat.first_player + beat.view_count - 1);
    for (int row = 0; sounds && row < colonnade_row_count(sounds); row++)
        audio_play(director->audio, colonnade_text(sounds, row, 0),
                   (Voice){integer_at(sounds, row, 1), integer_at(sounds, row, 2)},
                   integer_at(sounds, row, 3), integer_at(sounds, row, 4));
    return sounds;
}
