/* The director's statements, and the tables that it keeps in step with the world outside. */
#include "client/window/director.h"

static const char *const texts[ERRAND_COUNT] = {
    [ERRAND_ENTER] = "CALL host.enter($1::TEXT)",
    [ERRAND_KEY] = "CALL host.key($1::TEXT, $2::TEXT, $3::BOOLEAN)",
    [ERRAND_TICK] = "CALL host.tick()",
    [ERRAND_STATUS] = "SELECT is_running, is_steering, level_time() FROM host.status",
    [ERRAND_NOTIFY] = "CALL host.notify($1::TEXT)",
    [ERRAND_REQUESTS] = "DELETE FROM host.requests WHERE id = (SELECT min(id) FROM host.requests) RETURNING "
                        "kind::TEXT, number, second_number, name",
    [ERRAND_OPTIONS] = "SELECT name, value FROM host.options",
    [ERRAND_PUT_OPTION] = "INSERT INTO host.options VALUES ($1::TEXT, $2::INTEGER, $3::INTEGER, $4::INTEGER) "
                          "ON CONFLICT (name) DO UPDATE SET value = excluded.value",
    [ERRAND_PUT_SAVE] = "INSERT INTO host.saves VALUES ($1::INTEGER, $2::TEXT)",
    [ERRAND_NEXT_SLOT] = "SELECT host.next_slot($1::INTEGER, $2::INTEGER)",
    [ERRAND_SOUNDS] =
        "SELECT lump, origin, volume, pan FROM host.sounds($1::INTEGER, $2::INTEGER, $3::BOOLEAN)",
    [ERRAND_CLEAR_SOUNDS] = "DELETE FROM host.screen_sounds",
    [ERRAND_MUSIC] = "SELECT lump, loops, is_paused FROM host.music",
};

bool errand_fail(Director *director) {
    snprintf(director->error.text, sizeof director->error.text, "%s",
             colonnade_error(director->host->session)->formatted);
    return false;
}

const ColonnadeResult *errand_run(Director *director, Errand errand, const char *kinds, ...) {
    if (!director->errands[errand])
        director->errands[errand] = colonnade_prepare(director->host->session, texts[errand]);
    ColonnadeStatement *statement = director->errands[errand];
    bool is_ready = statement;
    va_list values;
    va_start(values, kinds);
    for (int i = 0; is_ready && kinds[i]; i++)
        is_ready = kinds[i] == 'i' ? colonnade_bind_integer(statement, i + 1, va_arg(values, int))
                                   : colonnade_bind_text(statement, i + 1, va_arg(values, const char *));
    va_end(values);
    const ColonnadeResult *result = is_ready ? colonnade_run(statement) : NULL;
    if (!result) errand_fail(director);
    return result;
}

static bool lists_option(const ColonnadeResult *rows, const char *name, int value) {
    for (int row = 0; row < colonnade_row_count(rows); row++)
        if (colonnade_integer(rows, row, 1) == value && !strcmp(colonnade_text(rows, row, 0), name))
            return true;
    return false;
}

static Settings settings_of(Director *director) {
    stage_lock(director->stage);
    Settings settings = director->stage->settings;
    stage_unlock(director->stage);
    return settings;
}

bool errand_mirror_options(Director *director) {
    Settings settings = settings_of(director);
    const ColonnadeResult *rows = errand_run(director, ERRAND_OPTIONS, "");
    for (Option option = 0; rows && option < OPTION_COUNT; option++) {
        OptionRule rule = option_rules[option];
        if (!lists_option(rows, rule.name, settings.options[option]) &&
            !errand_run(director, ERRAND_PUT_OPTION, "tiii", rule.name, settings.options[option], rule.least,
                        rule.most))
            return false;
    }
    return rows;
}

bool errand_play_audio(Director *director, bool has_ticked) {
    Beat beat = director->stage->beat; /* Only this thread writes it. */
    Settings settings = settings_of(director);
    audio_set_volumes(director->audio, settings.options[OPTION_SFX_VOLUME] / (double)LOUDEST_VOLUME,
                      settings.options[OPTION_MUSIC_VOLUME] / (double)LOUDEST_VOLUME);
    const ColonnadeResult *sounds = errand_run(director, ERRAND_SOUNDS, "iii", beat.first_player,
                                               beat.first_player + beat.view_count - 1, has_ticked);
    if (!sounds) return false;
    for (int row = 0; row < colonnade_row_count(sounds); row++)
        audio_play(director->audio, colonnade_text(sounds, row, 0), colonnade_integer(sounds, row, 1),
                   (int)colonnade_integer(sounds, row, 2), (int)colonnade_integer(sounds, row, 3));
    const ColonnadeResult *music = errand_run(director, ERRAND_MUSIC, "");
    if (!music) return false;
    if (colonnade_row_count(music))
        audio_set_music(director->audio, colonnade_text(music, 0, 0), colonnade_integer(music, 0, 1),
                        colonnade_integer(music, 0, 2));
    else
        audio_set_music(director->audio, NULL, false, false);
    return errand_run(director, ERRAND_CLEAR_SOUNDS, "");
}
