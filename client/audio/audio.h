/* Mixes the sounds and the music that SQL asks for. One thread at a time; every function accepts a NULL
 * Audio, which is silence, and a NULL name. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct Audio Audio;

enum { AUDIO_LOUDEST = 127, AUDIO_RIGHTMOST = 255, AUDIO_CHANNELS = 32, AUDIO_NO_ORIGIN = INT_MIN };

/* Who hears a sound, and where it comes from, in the game's numbers. */
typedef struct Voice {
    int listener, origin;
} Voice;

/* `find` gives NULL and a size of 0 for what is missing. Its bytes last until it is called again. */
typedef struct SoundSource {
    const void *(*find)(void *user, const char *name, size_t *size);
    void *user;
    const char *effect_prefix; /* stands before the name of each effect */
} SoundSource;

/* NULL if neither is wanted, or after a warning that there is no device. The source must outlive it. */
Audio *audio_open(SoundSource source, bool has_effects, bool has_music);
void audio_close(Audio *audio);
/* Drops what it has kept, since the source has changed. */
void audio_forget(Audio *audio);
/* From 0 to 1. */
void audio_set_volumes(Audio *audio, double effects, double music);
/* Plays an effect, and cuts short the last sound of the same origin. */
void audio_play(Audio *audio, const char *sound, Voice voice, int volume, int pan);
/* False for a channel that is silent. */
bool audio_voice_at(const Audio *audio, int channel, Voice *voice);
void audio_move(Audio *audio, int channel, int volume, int pan);
/* Starts `name` unless it is the one that is playing. */
void audio_set_music(Audio *audio, const char *name, bool loops, bool is_paused);
