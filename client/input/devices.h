/* Turns SDL's events from the keyboard, the mouse and the controllers into the shared state's input. Main
 * thread only. */
#pragma once

#include "client/window/shared_state.h"

typedef struct Devices {
    SharedState *shared;
    int player_count;
    SDL_GameController *pads[GAME_MAX_PLAYERS]; /* by player */
    bool shows_pointer;                         /* the game takes the mouse without capturing it */
} Devices;

/* Returns the button that the event pressed, or BUTTON_NONE. */
int devices_handle(Devices *devices, const SDL_Event *event);
/* Lets go of everything, for when the events are about to go elsewhere. */
void devices_release(Devices *devices);
void devices_fini(Devices *devices);
