/* The thread that plays on a server. Each tic it sends the player's command, and gets a frame and sounds
 * back. */
#pragma once

#include "client/audio/audio.h"
#include "client/remote/link.h"
#include "client/window/shared_state.h"

typedef struct RemotePlayer {
    SharedState *shared;
    Link *link; /* open at first; the remote player opens it again when it is lost */
    Audio *audio;

    bool is_spectator, is_seated, is_over, shows_scores, shows_help;
    int watched;       /* the player whose view a spectator has */
    int clock;         /* the server's, up to which sounds were played */
    unsigned prepared; /* a bit for each query */
    Picture picture;
    int32_t *columns; /* x, y and rgb of the frame, one after another */
} RemotePlayer;

/* Takes a RemotePlayer whose first three fields, picture and columns are set, and returns when the program
 * quits. */
void *remote_player_run(void *argument);
