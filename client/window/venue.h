/* A window with its stage and its settings, for a game here or on a server. */
#pragma once

#include "client/arguments.h"
#include "client/folders.h"
#include "client/window/screen.h"

typedef struct Venue {
    Stage stage;
    Screen screen;
    Path settings_path;     /* empty if there is no place for them */
    Settings kept, opening; /* the file's, and those with the flags applied */
} Venue;

/* Reports a failure. Call venue_close either way; the venue must not move in between. */
bool venue_open(Venue *venue, const Arguments *arguments);
/* Keeps the options that were changed while playing. */
void venue_close(Venue *venue);
