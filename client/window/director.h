/* The thread that keeps the game's time. It owns the host's session, and speaks to the game's SQL through the
 * schema `host` (game/doom/host/host.sql). */
#pragma once

#include "client/audio/audio.h"
#include "client/host.h"
#include "client/window/stage.h"

typedef enum Errand {
    ERRAND_ENTER,
    ERRAND_KEY,
    ERRAND_TICK,
    ERRAND_STATUS,
    ERRAND_NOTIFY,
    ERRAND_REQUESTS,
    ERRAND_OPTIONS,
    ERRAND_PUT_OPTION,
    ERRAND_PUT_SAVE,
    ERRAND_NEXT_SLOT,
    ERRAND_SOUNDS,
    ERRAND_CLEAR_SOUNDS,
    ERRAND_MUSIC,
    ERRAND_COUNT,
} Errand;

typedef enum DemoUse { DEMO_UNUSED, DEMO_RECORDING, DEMO_PLAYING } DemoUse;

typedef struct Director {
    Stage *stage;
    Host *host;
    const Arguments *arguments;
    GameOptions options; /* for a new game */
    Audio *audio;
    ColonnadeStatement *errands[ERRAND_COUNT];
    GameError error;  /* why the last function failed */
    bool has_faulted; /* in the last turn, so that a lasting fault is reported once */
    Demo demo;
    DemoUse demo_use;
    int demo_tic;
    int16_t carried_turns[GAME_MAX_PLAYERS];
    double demo_began;
} Director;

/* Starts what the command line asks for, given the first four fields. Reports a failure. */
bool director_init(Director *director);
/* Takes a Director, and returns when the play is over. */
void *director_run(void *director);
/* Writes the demo that was being recorded, and reports a failure to. */
bool director_fini(Director *director);

/* errands.c. `kinds` has a letter for each parameter: i for an int and t for a text. NULL on failure. */
const ColonnadeResult *errand_run(Director *director, Errand errand, const char *kinds, ...);
/* Fails with the session's error. */
bool errand_fail(Director *director);
/* Makes host.options agree with the settings. */
bool errand_mirror_options(Director *director);
bool errand_play_audio(Director *director, bool has_ticked);

/* requests.c: the things that SQL cannot do for itself. */
bool requests_serve(Director *director);
bool request_new_game(Director *director, const GameOptions *options, const char *scene);
/* From a file, or else a lump. */
bool request_demo(Director *director, const char *name);
/* Records from now on. A file that cannot be written is refused now, and not after the game. */
bool request_recording(Director *director);
bool request_end_of_demo(Director *director);

/* saves.c */
bool saves_write(Director *director, int slot, const char *description);
bool saves_read(Director *director, int slot);
/* Makes host.saves agree with the files. */
bool saves_mirror(Director *director);

/* rewind.c */
bool rewind_remember(Director *director);
/* Takes the last tic back, if it is still known. */
bool rewind_step(Director *director, bool *has_moved);
