/* The thread that plays on a server. Each tic it sends the player's input, and gets a frame and sounds
 * back. */
#pragma once

#include "client/audio/audio.h"
#include "client/cli/arguments.h"
#include "client/remote/link.h"
#include "client/window/shared_state.h"
#include "game/wad/archive.h"

typedef struct RemotePlayer {
    SharedState *shared;
    Link *link; /* open at first; the remote player opens it again when it is lost */
    const Arguments *arguments;

    Audio *audio;
    Archive archive;           /* Doom's sounds */
    unsigned char *sound_file; /* the last that was fetched */
    GameInfo game;
    bool takes_commands; /* Doom's, and not what is held */
    bool is_spectator, is_seated, is_over, shows_scores, shows_help;
    int watched;       /* the player whose view a spectator has */
    int clock;         /* the server's, up to which sounds were played */
    unsigned prepared; /* a bit for each query */
    Picture picture;
    int32_t *columns; /* x, y and rgb of the frame, one after another */
    int capacity;     /* of each */
} RemotePlayer;

/* Asks the server for its game, given the first three fields. Reports a failure. Call remote_player_fini
 * either way. */
bool remote_player_init(RemotePlayer *remote);
void remote_player_fini(RemotePlayer *remote);
/* Takes a RemotePlayer, and returns when the program quits. */
void *remote_player_run(void *argument);

/* remote_sounds.c */
void remote_sounds_open(RemotePlayer *remote);
void remote_sounds_close(RemotePlayer *remote);
