/* Mixes the sounds and the music that SQL asks for. One thread at a time; every function accepts a NULL
 * Audio, which is silence, and a NULL lump. */
#pragma once

#include "game/wad/game.h"

typedef struct Audio Audio;

enum { AUDIO_LOUDEST = 127, AUDIO_RIGHTMOST = 255 };

/* NULL if neither is wanted, or after a warning that there is no device. `game` must outlive it. */
Audio *audio_open(const Game *game, bool has_effects, bool has_music);
void audio_close(Audio *audio);
/* From 0 to 1. */
void audio_set_volumes(Audio *audio, double effects, double music);
/* Cuts short the last sound of the same `origin`. */
void audio_play(Audio *audio, const char *lump, int64_t origin, int volume, int pan);
/* Starts `lump` unless it is the one that is playing. */
void audio_set_music(Audio *audio, const char *lump, bool loops, bool is_paused);
