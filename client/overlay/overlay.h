/* The SQL console that drops over the game, and the queries pinned on the screen. Main thread only. */
#pragma once

#include "client/console/channel.h"
#include "client/window/shared_state.h"

typedef struct Overlay Overlay;

/* The channels are lent to it. NULL when memory or threads fail. */
Overlay *overlay_open(SharedState *shared, Channel *typing, Channel *watching, GamePaths mods);
/* Once the program quits, and while the renderer lives.  Accepts NULL. */
void overlay_close(Overlay *overlay);
bool overlay_is_open(const Overlay *overlay);
/* If it `pauses`, a game of one player stands still while it is open. */
void overlay_set_open(Overlay *overlay, bool is_open, bool pauses);
void overlay_handle(Overlay *overlay, const SDL_Event *event);
void overlay_draw(Overlay *overlay, SDL_Renderer *renderer);
