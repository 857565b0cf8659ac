/* The thread that plays on a server. Each tic it sends the player's command, and gets a frame and sounds
 * back. */
#pragma once

#include "client/audio/audio.h"
#include "client/remote/link.h"
#include "client/window/stage.h"

typedef struct Guest {
    Stage *stage;
    Link *link; /* open at first; the guest opens it again when it is lost */
    Audio *audio;

    bool is_spectator, is_seated, is_over, shows_scores, shows_help;
    int watched;       /* the player whose view a spectator has */
    int clock;         /* the server's, up to which sounds were played */
    unsigned prepared; /* a bit for each question */
    Picture picture;
    int32_t *columns; /* x, y and rgb of the frame, one after another */
} Guest;

/* Takes a Guest whose first three fields, picture and columns are set, and returns when the play is over. */
void *guest_run(void *argument);
