/* The SQL console that drops over the game, and the queries pinned on the screen. Main thread only. */
#pragma once

#include "client/host.h"
#include "client/window/stage.h"

typedef struct Overlay Overlay;

/* NULL when memory or threads fail. */
Overlay *overlay_open(Stage *stage, const Host *host, const Arguments *arguments);
/* Once the play is over, and while the renderer lives. Rolls back an open transaction. Accepts NULL. */
void overlay_close(Overlay *overlay);
bool overlay_is_open(const Overlay *overlay);
void overlay_set_open(Overlay *overlay, bool is_open);
void overlay_handle(Overlay *overlay, const SDL_Event *event);
void overlay_draw(Overlay *overlay, SDL_Renderer *renderer);
