#include "client/audio/formats.h"
#include "game/wad/file.h"

#include <string.h>

enum {
    MUS_HEADER_SIZE = 16,
    MUS_SCORE_START = 6,
    MUS_DRUMS = 15,
    MIDI_DRUMS = 9,
    CHANNEL_COUNT = 16,
    LONGEST_DELAY = 0x0FFFFFFF
};
enum { MUS_RELEASE, MUS_PLAY, MUS_BEND, MUS_SYSTEM, MUS_CONTROL, MUS_MEASURE, MUS_END, MUS_UNUSED };
enum {
    MIDI_NOTE_OFF = 0x80,
    MIDI_NOTE_ON = 0x90,
    MIDI_CONTROL = 0xB0,
    MIDI_PROGRAM = 0xC0,
    MIDI_BEND = 0xE0,
    MIDI_META = 0xFF,
    MIDI_END_OF_TRACK = 0x2F
};

/* One track, at 70 ticks to the default half-second beat: MUS counts 140 to a second. Its length follows. */
static const char midi_header[] = "MThd\0\0\0\6\0\0\0\1\0\106MTrk....";

/* MIDI's number for each controller of MUS. Number 0 is the instrument, and those from 10 take no value. */
static const uint8_t controllers[] = {0, 0, 1, 7, 10, 11, 91, 93, 64, 67, 120, 123, 126, 127, 121};

typedef struct Score {
    const uint8_t *at, *end;
    bool is_cut_short, is_out_of_memory;
    Chars *midi;
    uint32_t delay; /* before the next event */
    int volumes[CHANNEL_COUNT];
} Score;

static int next_byte(Score *score) {
    score->is_cut_short |= score->at == score->end;
    return score->is_cut_short ? 0 : *score->at++;
}

static void emit(Score *score, int status, int first, int second) {
    if (score->is_cut_short && status != MIDI_META) return;
    char event[8];
    size_t size = 0;
    for (int shift = 21; shift >= 0; shift -= 7)
        if (score->delay >> shift || !shift)
            event[size++] = (char)((score->delay >> shift & 0x7F) | (shift ? 0x80 : 0));
    event[size++] = (char)status;
    event[size++] = (char)(first & 0x7F);
    if ((status & 0xF0) != MIDI_PROGRAM) event[size++] = (char)(second > 0x7F ? 0x7F : second);
    score->is_out_of_memory |= !chars_append(score->midi, event, size);
    score->delay = 0;
}

static void convert_event(Score *score, int kind, int channel) {
    int first = next_byte(score), second = kind == MUS_CONTROL ? next_byte(score) : 0;
    if (kind == MUS_PLAY && first & 0x80) score->volumes[channel] = next_byte(score);
    if (kind == MUS_RELEASE)
        emit(score, MIDI_NOTE_OFF | channel, first, 0);
    else if (kind == MUS_PLAY)
        emit(score, MIDI_NOTE_ON | channel, first, score->volumes[channel]);
    else if (kind == MUS_BEND)
        emit(score, MIDI_BEND | channel, first << 6, first >> 1);
    else if (kind == MUS_CONTROL && first == 0)
        emit(score, MIDI_PROGRAM | channel, second, 0);
    else if (kind != MUS_UNUSED && first > 0 && first < (int)sizeof controllers)
        emit(score, MIDI_CONTROL | channel, controllers[first], second);
}

static void read_delay(Score *score) {
    uint32_t delay = 0;
    for (int byte = 0x80; byte & 0x80;)
        delay = (delay << 7 | ((byte = next_byte(score)) & 0x7F)) & LONGEST_DELAY;
    score->delay = (score->delay + delay) & LONGEST_DELAY;
}

bool mus_to_midi(const uint8_t *bytes, size_t size, Chars *midi) {
    size_t header_size = sizeof midi_header - 1;
    if (size < MUS_HEADER_SIZE || memcmp(bytes, "MUS\x1A", 4) ||
        (size_t)read_u16(bytes + MUS_SCORE_START) > size)
        return false;
    if (!chars_splice(midi, 0, midi->length, midi_header, header_size)) return false;
    Score score = {bytes + read_u16(bytes + MUS_SCORE_START), bytes + size, .midi = midi};
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) score.volumes[channel] = 0x7F;
    while (!score.is_cut_short) {
        int event = next_byte(&score), kind = event >> 4 & 7, channel = event & 15;
        if (kind == MUS_END) break;
        if (kind != MUS_MEASURE)
            convert_event(&score, kind,
                          channel == MUS_DRUMS ? MIDI_DRUMS : channel + (channel >= MIDI_DRUMS));
        if (event & 0x80) read_delay(&score);
    }
    emit(&score, MIDI_META, MIDI_END_OF_TRACK, 0);
    for (int i = 0; i < 4; i++)
        midi->bytes[header_size - 1 - i] = (char)((midi->length - header_size) >> 8 * i);
    return !score.is_out_of_memory;
}
