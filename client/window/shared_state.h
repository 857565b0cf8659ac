/* All that the window's threads share, under one lock.
 *
 * The main thread reads input and shows pixels. It never runs SQL, so no query can freeze it. The tic thread
 * runs the game, and the render thread draws its snapshots; for a game on a server, the remote player's
 * thread stands in for both. The console thread runs what is typed, and the watch thread the queries of
 * \watch. No thread holds the lock while it runs a statement. */
#pragma once

#include "client/chars.h"
#include "client/console/channel.h"
#include "client/game_info.h"
#include "client/input/input.h"
#include "client/picture.h"

#include <pthread.h>
#include <stdatomic.h>

enum { MOST_KEY_EVENTS = 256 };

typedef struct KeyEvent {
    ButtonName name; /* the ASCII character on the key, if it has one */
    int player, button;
    bool is_down;
} KeyEvent;

/* What the tic thread last did. It makes timesteps at the rate of tics, also in a menu, where no tic runs. */
typedef struct Timestep {
    int64_t serial; /* counts from 1; 0 before the first */
    double time;    /* when it was due, on clock_seconds */

    int direction;                /* 1 if a tic ran, -1 if one was taken back, and otherwise 0 */
    int first_player, view_count; /* whose views are shown */
    GameInfo game;
} Timestep;

typedef struct Frame {
    Picture picture;
    int64_t serial; /* of its timestep */
    double seconds; /* that its views took to draw; 0 if it has none */
    bool is_square; /* its pixels are; otherwise they have the game's shape */
    Area page;      /* where the game's own coordinates lie; empty if that is the whole picture */
    bool has_ramp;
    uint8_t ramp[UINT8_MAX + 1]; /* what is shown for each level of a channel */
} Frame;

/* While it is WANTED the frame is the render thread's, and otherwise the main thread's. */
typedef enum FrameState { FRAME_TAKEN, FRAME_WANTED, FRAME_READY } FrameState;

/* The first byte of each line of the transcript. */
typedef enum LineStyle { LINE_PLAIN = 'p', LINE_TYPED = 't', LINE_ERROR = 'e' } LineStyle;

typedef struct SharedState {
    pthread_mutex_t lock;           /* guards all the rest */
    _Atomic(pthread_t) lock_holder; /* for asserts; 0 while the lock is free */
    pthread_cond_t changed;
    bool is_over, has_failed;

    Settings settings;
    Input input;
    KeyEvent key_events[MOST_KEY_EVENTS];
    int key_event_count;
    KeyFaces key_faces;
    SDL_Point menu_pointer; /* on the page, where the mouse last moved to in a menu; (0, 0) if that is off the
                               page */
    Chars dropped;          /* the paths of files, each with its NUL */
    bool has_drop;          /* they are all there */
    bool wants_typing;      /* so characters are gathered, as well as keys */
    Chars typed;

    Timestep timestep;
    bool is_stepping;         /* the tic thread is between two timesteps */
    bool is_halted;           /* by the console, or by a fault */
    bool is_typing;           /* the console was opened, which holds a game of one until it closes */
    const char *pause_notice; /* a constant, or NULL while the game runs or shows its pause itself */
    int fault_count;
    bool wants_step;   /* until the tic thread has run that tic */
    bool is_steering;  /* keys move the player, and work no menu */
    bool is_recording; /* so the console may only read */
    bool wants_screenshot;

    Frame frame;
    FrameState frame_state;
    Frame shown; /* only the main thread changes it, and so reads it without the lock */
    Area room;   /* the size for the next frame */

    Chars banner;         /* what the player is told */
    Chars transcript;     /* what the console shows */
    int transcript_width; /* in characters; errors and typed lines are wrapped to it, and rows are not */
    int transcript_column;
    bool wants_console;
} SharedState;

/* False when memory fails. Call shared_fini either way. */
bool shared_init(SharedState *shared, const Settings *settings);
void shared_fini(SharedState *shared);
/* For asserts: whether the calling thread holds the lock. */
bool shared_is_held(const SharedState *shared);
/* The lock is not recursive. */
void shared_lock(SharedState *shared);
void shared_unlock(SharedState *shared);
/* Unlocks, and wakes those who wait. */
void shared_unlock_and_notify(SharedState *shared);
/* With the lock held, waits for a notification. False once the program quits, or `deadline` (on
 * clock_seconds) has passed. */
bool shared_wait(SharedState *shared, double deadline);

/* The rest take the lock themselves. */

/* Tells every thread to return. */
void shared_quit(SharedState *shared, bool has_failed);
/* Adds to the console's transcript, and drops its older half once it passes a megabyte. */
void shared_write(SharedState *shared, LineStyle style, const char *text, size_t length);
/* Halts the game and opens the console with this error, which also goes to standard error. Returns false. */
bool shared_fault(SharedState *shared, const char *lines);

/* Once the program quits, waits for a thread, cancelling whatever its channel runs. */
void shared_join(pthread_t thread, Channel *channel);

#define NO_DEADLINE 1e15
