/* The sounds that a server names. Each file is asked for when it is first needed, and plays when it has come.
 */
#pragma once

#include "client/audio/audio.h"
#include "client/chars.h"
#include "client/cli/arguments.h"
#include "client/remote/feed.h"
#include "client/window/settings.h"

enum { MOST_SOUND_FILES = 1024, SOUND_NAME_SIZE = 256 };

typedef struct SoundFile {
    char name[SOUND_NAME_SIZE];
    Chars bytes;
    bool is_asked_for, has_come;
    double wanted_at; /* when an effect was to be played that had not come, and how */
    int origin, volume, pan;
} SoundFile;

typedef struct RemoteSounds {
    Link *link;
    int slot;
    Audio *audio;
    bool has_music;
    SoundFile *files;
    int file_count;
    char music[SOUND_NAME_SIZE];
    long first_tic, last_tic; /* the sounds of these have been played */
} RemoteSounds;

/* The answers in the feed's `slot` are for remote_sounds_take_file. */
void remote_sounds_open(RemoteSounds *sounds, Link *link, int slot, const Arguments *arguments,
                        const Settings *settings);
void remote_sounds_close(RemoteSounds *sounds);
/* What was asked for will not come. */
void remote_sounds_lose_link(RemoteSounds *sounds);

#define SOUNDS_QUERY "SELECT tic, sound, origin, volume, pan FROM api.sounds ORDER BY tic"
void remote_sounds_hear(RemoteSounds *sounds, Parcel *rows);
/* NULL is silence. */
void remote_sounds_set_music(RemoteSounds *sounds, const char *name);
void remote_sounds_take_file(RemoteSounds *sounds, Parcel *answer);
