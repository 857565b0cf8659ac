/* A window with its shared state and its settings, for a game here or on a server. */
#pragma once

#include "client/cli/arguments.h"
#include "client/folders.h"
#include "client/window/event_loop.h"

typedef struct Window {
    SharedState shared;
    EventLoop loop;
    Path settings_path;     /* empty if there is no place for them */
    Settings kept, opening; /* the file's, and those with the flags applied */
} Window;

/* Reports a failure. Call window_close either way; the window must not move in between. */
bool window_open(Window *window, const Arguments *arguments);
/* Between two games, when no thread runs: forgets all but the settings. Reports a failure. */
bool window_clear(Window *window);
/* Keeps the settings that were changed while playing. */
void window_close(Window *window);
