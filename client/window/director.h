/* The thread that keeps the game's time. It owns the host's session, passes keys and commands to the game's
 * SQL, and does what that asks of the world outside. Each function that fails leaves the cause in `error`. */
#pragma once

#include "client/audio/audio.h"
#include "client/folders.h"
#include "client/host.h"
#include "client/window/stage.h"
#include "game/wad/recording.h"

typedef enum Errand {
    ERRAND_SHOW_TITLE,
    ERRAND_ADVANCE_TITLE,
    ERRAND_SHOW_GAME,
    ERRAND_SET_COMPANY,
    ERRAND_PRESS,
    ERRAND_RELEASE,
    ERRAND_TIC,
    ERRAND_STATUS,
    ERRAND_SAY,
    ERRAND_WIPE,
    ERRAND_REQUEST,
    ERRAND_SETTINGS,
    ERRAND_PUT_SETTING,
    ERRAND_CLEAR_SLOTS,
    ERRAND_PUT_SLOT,
    ERRAND_SKILL,
    ERRAND_NEXT_SLOT,
    ERRAND_SOUNDS,
    ERRAND_HEARING,
    ERRAND_REWIND,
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
    GameError error;
    bool has_faulted; /* in the last turn, so that a lasting fault is reported once */
    Demo demo;
    DemoUse demo_use;
    Recording recording;
    Path recording_path, rescue_path;
    int demo_tic;
    double demo_began;
    int16_t carried_turns[GAME_MAX_PLAYERS];
} Director;

/* Starts what the command line asks for, given the first four fields. Reports a failure. */
bool director_init(Director *director);
/* Takes a Director, and returns when the play is over. */
void *director_run(void *argument);
/* Closes the demo that was being recorded, and reports a failure to. */
bool director_fini(Director *director);

/* errands.c */
/* `kinds` has a letter for each parameter: i for an int, t for a text and p for a Picture's address. */
const ColonnadeResult *errand_run(Director *director, Errand errand, const char *kinds, ...);
/* Fails with the session's error. */
bool errand_fail(Director *director);
/* Makes screen.settings and the volumes agree with the settings. */
bool errand_mirror_settings(Director *director);
/* Starts the last tic's sounds, and moves those that go on. */
bool errand_play_sounds(Director *director);

/* keys.c: gives the screens the keys that came since the last turn. */
bool keys_deliver(Director *director, bool is_steering);

/* requests.c */
bool requests_serve(Director *director);
bool request_new_game(Director *director, const GameOptions *options);
/* Leaves the title or a menu for the game that has just been started or loaded. */
bool request_game_screen(Director *director);
/* From a file, or else a lump. */
bool request_demo(Director *director, const char *name);
/* Records from now on, into a new file, and says which. */
bool request_recording(Director *director);
bool request_end_of_demo(Director *director);

/* saves.c */
bool saves_write(Director *director, int slot, const char *description);
bool saves_read(Director *director, int slot);
/* After a fault has been rolled back: keeps the last good world, and says where. */
void saves_rescue(Director *director);
/* Makes screen.slots agree with the files. */
bool saves_mirror(Director *director);
