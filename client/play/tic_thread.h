/* The thread that keeps the game's time. It owns the host's session, passes keys and commands to the game's
 * SQL, and does what that asks of the world outside. Each function that fails leaves the cause in `error`. */
#pragma once

#include "client/audio/audio.h"
#include "client/demos.h"
#include "client/play/drops.h"
#include "client/window/shared_state.h"

/* Each is prepared when it is first run. Their texts are in statements.c. */
typedef enum StatementId {
    STATEMENT_NOTIFY,
    STATEMENT_PRESS,
    STATEMENT_RELEASE,
    STATEMENT_POINT,
    STATEMENT_HINT,
    STATEMENT_PUT_BINDING,
    STATEMENT_IDLE,
    STATEMENT_IDLE_VIEW,
    STATEMENT_STATUS,
    STATEMENT_WIPE,
    STATEMENT_REQUEST,
    STATEMENT_CLEAR_REQUESTS,
    STATEMENT_SETTINGS,
    STATEMENT_PUT_SETTING,
    STATEMENT_CLEAR_SLOTS,
    STATEMENT_PUT_SLOT,
    STATEMENT_SOUNDS,
    STATEMENT_HEARING,
    STATEMENT_SOUND_FILE,
    STATEMENT_REWIND,
    STATEMENT_COUNT,
} StatementId;

typedef enum DemoUse { DEMO_UNUSED, DEMO_RECORDING, DEMO_PLAYING } DemoUse;

typedef struct TicThread {
    SharedState *shared;
    Host *host;
    const Arguments *arguments;
    Drops *drops;
    struct Visitors *visitors; /* NULL without --http */
    GameOptions options;       /* for a new game */
    Audio *audio;
    ColonnadeStatement *statements[STATEMENT_COUNT];
    GameError error;
    bool has_faulted;  /* in the last timestep, so that a lasting fault is reported once */
    int mended_faults; /* how many there had been when the game was last loaded */
    GameInfo game;
    HostDemo demo;
    DemoUse demo_use;
    Path game_folder, save_folder; /* of the IWAD or game, and of the set of WADs; each ends with a slash */
    Path rescue_path;
    int rebinding;     /* one more than the number of the binding that waits for a button, or 0 */
    SDL_Point pointer; /* as the game last heard of it */
    bool has_hinted;
    int demo_tic;
    double demo_began, message_end;
} TicThread;

/* Starts what the command line asks for, given the first five fields. Reports a failure. */
bool tic_thread_init(TicThread *tics);
/* Takes a TicThread, and returns when the program quits. */
void *tic_thread_run(void *argument);
/* Closes the demo that was being recorded, and reports it if that fails. */
bool tic_thread_fini(TicThread *tics);
/* How many are at this screen. */
int tic_thread_player_count(const TicThread *tics);

/* statements.c */
/* `kinds` has a letter for each parameter: i for an int, t for a text and p for a Picture's address. The
 * result lasts until that statement runs again, and is NULL after a failure. */
const ColonnadeResult *statement_run(TicThread *tics, StatementId id, const char *kinds, ...);
/* Fails with the session's error. */
bool statement_fail(TicThread *tics);
/* Whose view the hooks see. It is 0 between calls. */
bool statement_set_viewer(TicThread *tics, int player);
bool statement_notify(TicThread *tics, const char *event, const char *news);
/* Makes host.settings and the volumes agree with the settings. */
bool settings_mirror(TicThread *tics);
/* Starts the last tic's sounds, and moves those that go on. */
bool sounds_play(TicThread *tics);
/* For a SoundSource, given a TicThread. */
const void *sounds_find(void *user, const char *name, size_t *size);

/* keys.c */
/* Makes host.bindings agree with the settings. */
bool bindings_mirror(TicThread *tics);
/* Gives the game the keys that came since the last timestep, and the pointer while it works a menu. */
bool keys_deliver(TicThread *tics, bool is_steering);

/* requests.c */
/* Takes the rows out of host.requests, oldest first, and does what each asks. */
bool requests_serve(TicThread *tics);
bool request_new_game(TicThread *tics, const GameOptions *options);
/* Leaves the title or a menu for the game that has just been started or loaded. */
bool request_game_screen(TicThread *tics);
/* From a file, or else a lump. */
bool request_demo(TicThread *tics, const char *name);
/* Records from now on, into a new file, and says which. */
bool request_recording(TicThread *tics);
bool request_end_of_demo(TicThread *tics);
/* Tells the player of the failure in `error`, and lets the game go on. */
bool request_apology(TicThread *tics);

/* saves.c */
/* Sets the two folders, before any other of these. */
void saves_locate(TicThread *tics);
bool saves_write(TicThread *tics, int slot, const char *description);
bool saves_read(TicThread *tics, int slot);
/* After a fault has been rolled back: keeps the last good world, and says where. */
void saves_rescue(TicThread *tics);
/* Makes host.slots agree with the files. */
bool saves_mirror(TicThread *tics);
