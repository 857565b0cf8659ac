#include "client/remote/remote_sounds.h"

#include "storage/base/clock.h"

#include <stdlib.h>
#include <string.h>

/* A sound that is later than this would belong to nothing on the screen. */
#define LATEST 0.5

static SoundFile *find_file(const RemoteSounds *sounds, const char *name) {
    for (int i = 0; i < sounds->file_count; i++)
        if (strcmp(sounds->files[i].name, name) == 0) return &sounds->files[i];
    return NULL;
}

static const void *find_bytes(void *sounds, const char *name, size_t *size) {
    const SoundFile *file = find_file(sounds, name);
    *size = file ? file->bytes.length : 0;
    return file ? file->bytes.bytes : NULL;
}

/* NULL if there is no room for it. */
static SoundFile *want_file(RemoteSounds *sounds, const char *name) {
    SoundFile *file = find_file(sounds, name);
    if (!file && sounds->file_count < MOST_SOUND_FILES && strlen(name) < SOUND_NAME_SIZE)
        strcpy((file = &sounds->files[sounds->file_count++])->name, name);
    if (file && !file->is_asked_for)
        file->is_asked_for =
            feed_run(sounds->link, sounds->slot, false,
                     "SELECT $1::TEXT, (SELECT bytes FROM api.sound_files WHERE sound = $1::TEXT)", 1, &name);
    return file;
}

void remote_sounds_open(RemoteSounds *sounds, Link *link, int slot, const Arguments *arguments,
                        const Settings *settings) {
    *sounds = (RemoteSounds){link, slot, .has_music = !arguments->no_music, .last_tic = -1};
    if (arguments->no_sound || !(sounds->files = calloc(MOST_SOUND_FILES, sizeof *sounds->files))) return;
    sounds->audio =
        audio_open((SoundSource){find_bytes, sounds, ""}, !arguments->no_effects, sounds->has_music);
    audio_set_volumes(sounds->audio, settings->options[OPTION_SOUND_VOLUME] / (double)LOUDEST_VOLUME,
                      settings->options[OPTION_MUSIC_VOLUME] / (double)LOUDEST_VOLUME);
}

void remote_sounds_close(RemoteSounds *sounds) {
    audio_close(sounds->audio);
    for (int i = 0; i < sounds->file_count; i++) chars_fini(&sounds->files[i].bytes);
    free(sounds->files);
}

void remote_sounds_lose_link(RemoteSounds *sounds) {
    for (int i = 0; i < sounds->file_count; i++) sounds->files[i].is_asked_for = sounds->files[i].has_come;
    sounds->last_tic = -1;
}

static void play(const RemoteSounds *sounds, const SoundFile *file) {
    audio_play(sounds->audio, file->name, (Voice){0, file->origin}, file->volume, file->pan);
}

static int number_or(const char *text, int fallback) { return text ? (int)strtol(text, NULL, 10) : fallback; }

void remote_sounds_hear(RemoteSounds *sounds, Parcel *rows) {
    long first = LONG_MAX, last = -1;
    for (FeedRow row; sounds->audio && parcel_next_row(rows, &row) && row.values[1];) {
        last = number_or(row.values[0], 0);
        if (last < first) first = last;
        SoundFile *file =
            last < sounds->first_tic || last > sounds->last_tic ? want_file(sounds, row.values[1]) : NULL;
        if (!file) continue;
        file->origin = number_or(row.values[2], AUDIO_NO_ORIGIN);
        file->volume = number_or(row.values[3], 0);
        file->pan = number_or(row.values[4], 0);
        file->wanted_at = clock_seconds();
        if (file->has_come) play(sounds, file);
    }
    sounds->first_tic = first;
    sounds->last_tic = last;
}

void remote_sounds_set_music(RemoteSounds *sounds, const char *name) {
    if (!sounds->audio || !sounds->has_music) return;
    const SoundFile *file = name ? want_file(sounds, name) : NULL;
    strcpy(sounds->music, file ? file->name : "");
    audio_set_music(sounds->audio, file && file->has_come ? name : NULL, true, false);
}

void remote_sounds_take_file(RemoteSounds *sounds, Parcel *answer) {
    FeedRow row;
    SoundFile *file =
        parcel_next_row(answer, &row) && row.values[0] ? find_file(sounds, row.values[0]) : NULL;
    if (!file || file->has_come) return;
    file->has_come = true;
    if (row.values[1]) chars_append(&file->bytes, row.values[1], row.sizes[1]);
    if (strcmp(file->name, sounds->music) == 0) remote_sounds_set_music(sounds, file->name);
    if (file->wanted_at && clock_seconds() < file->wanted_at + LATEST) play(sounds, file);
}
