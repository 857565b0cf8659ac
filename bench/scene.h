/* A demo with its WADs, which any Doom engine can play, and the ways to time it. */
#pragma once

#include "bench/process.h"
#include "game/wad/game.h"

typedef enum Peer { PEER_CHOCOLATE, PEER_DSDA, PEER_NONE } Peer;

enum { USUAL_PLAYS = 5 };

typedef struct Scene {
    const char *name; /* of its waterfalls */
    const char *pwad; /* may be NULL */
    Demo demo;        /* freed by scene_measure */
    Peer peer;        /* Chocolate Doom draws each tic, and dsda-doom only if there is a size */
    int tics_a_frame; /* how seldom a frame is timed */
    bool is_detailed; /* lists the dearest systems and stages */
    int plays;        /* in new databases, to tell a slow tic from a pause of the machine */
    const char *size; /* of the frames of `play`, as WxH; or NULL */
    double tic_ms;    /* set by scene_measure: the mean of each tic's least time */
} Scene;

/* Starts a demo of one player on Ultra-Violence, and adds tics to it. */
Demo scene_demo(int map);
void scene_add_tics(Demo *demo, int count, GameCommand command);
/* Adds all its figures to the current section. */
bool scene_measure(Bench *bench, Scene *scene);

/* peers.c */
const char *peer_name(Peer peer);
/* Plays the first `tic_count` tics in the peer. False, after a warning, if it is absent or fails. */
bool peer_play(const Bench *bench, const Scene *scene, int tic_count, bool draws, Usage *usage);
/* CPU time, less that of a run of one tic; 0 when there is none. */
double peer_ms_a_tic(Bench *bench, const Scene *scene);
/* Writes the first `tic_count` tics to the scratch folder. */
bool scene_write_demo(const Bench *bench, const Scene *scene, int tic_count, Path *path);
