/* The main thread's loop: events in and pixels out, until the play is over. */
#pragma once

#include "client/overlay/overlay.h"
#include "client/window/devices.h"
#include "client/window/display.h"

typedef struct Screen {
    Stage *stage;
    Display display;
    Devices devices;
    Overlay *overlay; /* may be NULL */
    bool may_take_mouse;
    bool is_unpaced; /* shows frames as fast as they come */
} Screen;

void screen_run(Screen *screen);
