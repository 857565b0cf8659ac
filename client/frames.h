/* Draws a frame after each tic of a replay, and appends it to a file. */
#pragma once

#include "client/replay.h"

typedef struct FrameSource {
    Host *host;
    int tic_count, viewer;
    bool (*play_tic)(void *user, int tic); /* on the host's session, from any one thread at a time */
    void *user;
} FrameSource;

/* Plays every tic. Failures are reported as replay_run says. */
bool frames_write(const FrameSource *source, const ReplayOutput *output);
