/* Doom's own formats of sound and music, rewritten as the standard ones. Each replaces the buffer's contents.
 */
#pragma once

#include "client/chars.h"

#include <stdint.h>

/* A DMX sound loses its padding, and any other format is passed on. False for one that is empty or damaged.
 */
bool sound_to_wave(const uint8_t *bytes, size_t size, Chars *wave);
/* False if the bytes are not MUS. A score that is damaged ends where the damage is. */
bool mus_to_midi(const uint8_t *bytes, size_t size, Chars *midi);
