#include "client/audio/audio.h"

#include "client/audio/formats.h"
#include "client/report.h"

#include <SDL_mixer.h>
#include <unistd.h>

enum { SAMPLE_RATE = 44100, BUFFER_FRAMES = 1024, MOST_SAMPLES = 1024, NAME_SIZE = 256 };

typedef struct Sample {
    char name[NAME_SIZE];
    Mix_Chunk *chunk; /* NULL for silence */
} Sample;

struct Audio {
    SoundSource source;
    bool has_effects, has_music, has_warned_of_music;
    Sample samples[MOST_SAMPLES];
    int sample_count;
    Voice voices[AUDIO_CHANNELS];
    char song[NAME_SIZE];
    Chars score; /* SDL_mixer may read it for as long as it plays */
    Mix_Music *music;
};

static void choose_soundfont(void) {
    static const char *const paths[] = {"/usr/share/sounds/sf2/TimGM6mb.sf2",
                                        "/usr/share/sounds/sf2/default-GM.sf2",
                                        "/usr/share/soundfonts/default.sf2"};
    for (size_t i = 0; i < SDL_arraysize(paths) && !SDL_getenv("SDL_SOUNDFONTS"); i++)
        if (!access(paths[i], R_OK) && Mix_SetSoundFonts(paths[i])) return;
}

Audio *audio_open(SoundSource source, bool has_effects, bool has_music) {
    if (!has_effects && !has_music) return NULL;
    /* Distance is part of the panning, which works only in stereo, so SDL must convert for any other device.
     */
    if (Mix_OpenAudioDevice(SAMPLE_RATE, AUDIO_S16SYS, 2, BUFFER_FRAMES, NULL,
                            SDL_AUDIO_ALLOW_FREQUENCY_CHANGE)) {
        report_warning("playing without sound: %s", Mix_GetError());
        return NULL;
    }
    Mix_AllocateChannels(AUDIO_CHANNELS);
    choose_soundfont();
    Audio *audio = calloc(1, sizeof *audio);
    if (audio) audio->source = source, audio->has_effects = has_effects, audio->has_music = has_music;
    return audio;
}

void audio_forget(Audio *audio) {
    if (!audio) return;
    while (audio->sample_count) Mix_FreeChunk(audio->samples[--audio->sample_count].chunk);
}

void audio_close(Audio *audio) {
    if (!audio) return;
    Mix_FreeMusic(audio->music);
    audio_forget(audio);
    Mix_CloseAudio();
    Mix_Quit();
    chars_fini(&audio->score);
    free(audio);
}

void audio_set_volumes(Audio *audio, double effects, double music) {
    if (!audio) return;
    Mix_Volume(-1, (int)(effects * MIX_MAX_VOLUME));
    if (Mix_VolumeMusic(-1) != (int)(music * MIX_MAX_VOLUME)) Mix_VolumeMusic((int)(music * MIX_MAX_VOLUME));
}

static Mix_Chunk *load_chunk(SoundSource source, const char *name) {
    size_t size;
    const uint8_t *bytes = source.find(source.user, name, &size);
    Chars wave = {0};
    Mix_Chunk *chunk = sound_to_wave(bytes, size, &wave)
                           ? Mix_LoadWAV_RW(SDL_RWFromConstMem(wave.bytes, (int)wave.length), true)
                           : NULL;
    chars_fini(&wave);
    return chunk;
}

static Mix_Chunk *find_chunk(Audio *audio, const char *name) {
    for (int i = 0; i < audio->sample_count; i++)
        if (!strcmp(audio->samples[i].name, name)) return audio->samples[i].chunk;
    if (audio->sample_count == MOST_SAMPLES) return NULL;
    Sample *sample = &audio->samples[audio->sample_count++];
    strcpy(sample->name, name);
    return sample->chunk = load_chunk(audio->source, name);
}

static int choose_channel(const Audio *audio, int origin) {
    for (int channel = 0; channel < AUDIO_CHANNELS; channel++)
        if (origin != AUDIO_NO_ORIGIN && Mix_Playing(channel) && audio->voices[channel].origin == origin)
            return channel;
    int channel = Mix_GroupAvailable(-1);
    return channel >= 0 ? channel : SDL_max(0, Mix_GroupOldest(-1));
}

void audio_move(Audio *audio, int channel, int volume, int pan) {
    volume = SDL_clamp(volume, 0, AUDIO_LOUDEST), pan = SDL_clamp(pan, 0, AUDIO_RIGHTMOST);
    if (audio)
        Mix_SetPanning(channel, (Uint8)((AUDIO_RIGHTMOST - pan) * volume / AUDIO_LOUDEST),
                       (Uint8)(pan * volume / AUDIO_LOUDEST));
}

void audio_play(Audio *audio, const char *sound, Voice voice, int volume, int pan) {
    if (!audio || !audio->has_effects || !sound) return;
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "%s%s", audio->source.effect_prefix, sound);
    Mix_Chunk *chunk = find_chunk(audio, name);
    if (!chunk) return;
    int channel = choose_channel(audio, voice.origin);
    audio->voices[channel] = voice;
    Mix_HaltChannel(channel); /* This drops its panning, so it comes first. */
    audio_move(audio, channel, volume, pan);
    Mix_PlayChannel(channel, chunk, 0);
}

bool audio_voice_at(const Audio *audio, int channel, Voice *voice) {
    if (audio) *voice = audio->voices[channel];
    return audio && Mix_Playing(channel);
}

static void start_song(Audio *audio, bool loops) {
    Mix_FreeMusic(audio->music);
    audio->music = NULL;
    if (!*audio->song) return;
    size_t size;
    const void *bytes = audio->source.find(audio->source.user, audio->song, &size);
    Chars *score = &audio->score;
    if (!size || !(mus_to_midi(bytes, size, score) || chars_splice(score, 0, score->length, bytes, size)))
        return;
    audio->music = Mix_LoadMUS_RW(SDL_RWFromConstMem(score->bytes, (int)score->length), true);
    if ((audio->music && !Mix_PlayMusic(audio->music, loops ? -1 : 1)) || audio->has_warned_of_music) return;
    report_warning("cannot play the music %s: %s", audio->song, Mix_GetError());
    audio->has_warned_of_music = true;
}

void audio_set_music(Audio *audio, const char *name, bool loops, bool is_paused) {
    if (!audio || !audio->has_music) return;
    if (!name || strlen(name) >= NAME_SIZE) name = "";
    if (strcmp(audio->song, name)) {
        strcpy(audio->song, name);
        start_song(audio, loops);
    }
    if (is_paused != Mix_PausedMusic()) (is_paused ? Mix_PauseMusic : Mix_ResumeMusic)();
}
