/* The size of the picture that the window shows, and where its parts lie. */
#pragma once

#include "client/game_info.h"
#include "client/picture.h"

typedef struct Layout {
    int width, height;
    int columns; /* of views */
    int view_width, view_height;
    bool is_square; /* its pixels are; otherwise they have the game's shape */
    Area page;
} Layout;

/* `room` is the size that would fill the window. A `resolution` above 0 asks instead for views of that many
 * times the game's own size. */
Layout layout_choose(const GameInfo *game, int view_count, int resolution, Area room);
Area layout_view(const Layout *layout, int view);
