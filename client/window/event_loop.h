/* The main thread's loop: events in and pixels out, until the program quits. */
#pragma once

#include "client/input/devices.h"
#include "client/overlay/overlay.h"
#include "client/window/display.h"
#include "client/window/governor.h"

typedef struct EventLoop {
    SharedState *shared;
    Display display;
    Devices devices;
    Overlay *overlay; /* may be NULL */
    bool may_take_mouse;
    bool is_unpaced; /* shows frames as fast as they come */
    bool is_behind;  /* the last frame left no time to wait */
    Governor governor;
    SDL_Point
        resting_pointer; /* where it was put when the mouse was let go, which is no move of the player's */
    bool follows_console_key; /* no other key has been pressed since, and nothing typed */
} EventLoop;

void event_loop_run(EventLoop *loop);
