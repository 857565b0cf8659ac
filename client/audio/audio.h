/* Mixes the sounds and the music that SQL asks for. One thread at a time; every function accepts a NULL
 * Audio, which is silence, and a NULL lump. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct Audio Audio;

enum { AUDIO_LOUDEST = 127, AUDIO_RIGHTMOST = 255, AUDIO_CHANNELS = 32 };

/* Who hears a sound, and where it comes from, in the game's numbers. */
typedef struct Voice {
    int listener, origin;
} Voice;

/* `find` gives NULL and a size of 0 for a lump that is missing. */
typedef struct Lumps {
    const void *(*find)(const void *wads, const char *name, size_t *size);
    const void *wads;
} Lumps;

/* NULL if neither is wanted, or after a warning that there is no device. The WADs must outlive it. */
Audio *audio_open(Lumps lumps, bool has_effects, bool has_music);
void audio_close(Audio *audio);
/* From 0 to 1. */
void audio_set_volumes(Audio *audio, double effects, double music);
/* Plays the lump DS`sound`, and cuts short the last sound of the same origin. */
void audio_play(Audio *audio, const char *sound, Voice voice, int volume, int pan);
/* False for a channel that is silent. */
bool audio_voice_at(const Audio *audio, int channel, Voice *voice);
void audio_move(Audio *audio, int channel, int volume, int pan);
/* Starts `lump` unless it is the one that is playing. */
void audio_set_music(Audio *audio, const char *lump, bool loops, bool is_paused);
