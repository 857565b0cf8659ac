#include "client/audio/formats.h"
#include "game/wad/file.h"

enum { DMX_FORMAT = 3, DMX_HEADER_SIZE = 8, DMX_PADDING = 16, SLOWEST_RATE = 1000 };
enum { WAVE_RIFF_SIZE = 4, WAVE_RATE = 24, WAVE_BYTE_RATE = 28, WAVE_DATA_SIZE = 40, WAVE_HEADER_SIZE = 44 };

static void put_u32(char *at, uint32_t number) {
    for (int i = 0; i < 4; i++) at[i] = (char)(number >> 8 * i);
}

bool sound_to_wave(const uint8_t *bytes, size_t size, Chars *wave) {
    chars_clear(wave);
    if (size <= DMX_HEADER_SIZE + 2 * DMX_PADDING) return false;
    if (read_u16(bytes) != DMX_FORMAT) return chars_append(wave, (const char *)bytes, size);
    uint32_t rate = read_u16(bytes + 2), length = read_u32(bytes + 4);
    if (length > size - DMX_HEADER_SIZE) length = (uint32_t)(size - DMX_HEADER_SIZE);
    if (length <= 2 * DMX_PADDING || rate < SLOWEST_RATE) return false;
    length -= 2 * DMX_PADDING;

    /* One channel of unsigned bytes. */
    char header[] = "RIFF....WAVEfmt \20\0\0\0\1\0\1\0........\1\0\10\0data....";
    put_u32(header + WAVE_RIFF_SIZE, WAVE_HEADER_SIZE - 8 + length);
    put_u32(header + WAVE_RATE, rate);
    put_u32(header + WAVE_BYTE_RATE, rate);
    put_u32(header + WAVE_DATA_SIZE, length);
    return chars_append(wave, header, WAVE_HEADER_SIZE) &&
           chars_append(wave, (const char *)bytes + DMX_HEADER_SIZE + DMX_PADDING, length);
}
