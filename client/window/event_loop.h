/* The main thread's loop: events in and pixels out, until the program quits. */
#pragma once

#include "client/input/devices.h"
#include "client/overlay/overlay.h"
#include "client/window/display.h"

typedef struct EventLoop {
    SharedState *shared;
    Display display;
    Devices devices;
    Overlay *overlay; /* may be NULL */
    bool may_take_mouse;
    bool is_unpaced; /* shows frames as fast as they come */
    SDL_Point
        resting_pointer; /* where it was put when the mouse was let go, which is no move of the player's */
    bool follows_console_key; /* no other key has been pressed since, and nothing typed */
} EventLoop;

void event_loop_run(EventLoop *loop);
