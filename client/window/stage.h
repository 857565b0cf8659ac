/* All that the window's threads share. The main thread reads input and shows pixels, and never runs SQL, so
 * no query can freeze it. The director runs tics, the painter draws snapshots, and the console has its own.
 */
#pragma once

#include "client/chars.h"
#include "client/console/channel.h"
#include "client/picture.h"
#include "client/window/input.h"

#include <pthread.h>

enum { MOST_KEY_EVENTS = 256 };

typedef struct KeyEvent {
    ButtonName name; /* the ASCII character on the key, if it has one */
    int player, button;
    bool is_down;
} KeyEvent;

/* The last turn of the director's clock. */
typedef struct Beat {
    int64_t serial;
    double time;

    int direction;                /* 1 if a tic ran, -1 if one was taken back, and otherwise 0 */
    int first_player, view_count; /* whose views are shown */
} Beat;

typedef struct Frame {
    Picture picture;
    int64_t serial; /* of its beat */
} Frame;

/* While it is WANTED the frame is the painter's, and otherwise the main thread's. */
typedef enum FrameState { FRAME_TAKEN, FRAME_WANTED, FRAME_READY } FrameState;

/* The first byte of each line of the transcript. */
typedef enum Ink { INK_PLAIN = 'p', INK_TYPED = 't', INK_ERROR = 'e' } Ink;

typedef struct Stage {
    pthread_mutex_t lock; /* guards all the rest */
    pthread_cond_t changed;
    bool is_over, has_failed;

    Settings settings;
    Input input;
    KeyEvent key_events[MOST_KEY_EVENTS];
    int key_event_count;

    Beat beat;
    bool is_turning; /* the director is between two beats */
    bool is_halted;  /* by the console, or by a fault */
    int fault_count;
    bool wants_step;  /* until the director has run that tic */
    bool is_steering; /* keys move the player, and work no menu */
    bool wants_screenshot;

    Frame frame;
    FrameState frame_state;
    int64_t shown_serial;
    Picture last_picture; /* at 320 x 200 and without gamma, for a wipe */

    Chars banner;         /* what a server's guest is told */
    Chars transcript;     /* what the console shows */
    int transcript_width; /* in characters; errors and typed lines are wrapped to it, and rows are not */
    int transcript_column;
    bool wants_console;
} Stage;

/* False when memory fails. Call stage_fini either way. */
bool stage_init(Stage *stage, const Settings *settings);
void stage_fini(Stage *stage);
void stage_lock(Stage *stage);
void stage_unlock(Stage *stage);
/* Unlocks, and wakes those who wait. */
void stage_announce(Stage *stage);
/* With the lock held, waits for an announcement. False once the play is over, or `deadline` (on
 * clock_seconds) has passed. */
bool stage_wait(Stage *stage, double deadline);

/* These take the lock themselves. */
void stage_end(Stage *stage, bool has_failed);
void stage_write(Stage *stage, Ink ink, const char *text, size_t length);
/* Halts the game and opens the console with this error, which also goes to standard error. Returns false. */
bool stage_fault(Stage *stage, const char *lines);

/* Once the play is over, waits for a thread, cancelling whatever its channel runs. */
void stage_join(pthread_t thread, Channel *channel);

#define STAGE_FOREVER 1e15
