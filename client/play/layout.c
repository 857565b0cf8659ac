#include "client/play/layout.h"

#include <math.h>

enum { WIDEST = 3840, TALLEST = 2160, NARROWEST_VIEW = 64, LOWEST_VIEW = 40, WIDEST_SHAPE = 4 };

/* Two views lie whichever way leaves each nearer to the game's own shape. */
static void fill_room(Layout *layout, double shape, int view_count, Area room) {
    if (view_count == 2 && room.width <= 1.01 * shape * room.height) layout->columns = 1;
    int rows = (view_count - 1) / layout->columns + 1;
    double shrink = fmax(1, fmax((double)room.width / WIDEST, (double)room.height / TALLEST));
    layout->view_height = (int)fmax(room.height / shrink / rows, LOWEST_VIEW);
    layout->view_width = (int)fmin(fmax(room.width / shrink / layout->columns, NARROWEST_VIEW),
                                   WIDEST_SHAPE * layout->view_height);
}

Layout layout_choose(const GameInfo *game, int view_count, int resolution, Area room) {
    int times = game->is_scalable && resolution ? resolution : 1;
    Layout layout = {.columns = view_count > 1 ? 2 : 1,
                     .view_width = game->width * times,
                     .view_height = game->height * times,
                     .is_square = game->is_scalable && !resolution};
    double shape = (double)game->width / game->height / (layout.is_square ? game->pixel_height : 1);
    if (layout.is_square) fill_room(&layout, shape, view_count, room);
    layout.width = layout.columns * layout.view_width;
    layout.height = ((view_count - 1) / layout.columns + 1) * layout.view_height;
    int width = (int)lround(fmax(1, fmin(layout.width, layout.height * shape))),
        height = (int)lround(fmax(1, fmin(layout.height, layout.width / shape)));
    layout.page = (Area){(layout.width - width) / 2, (layout.height - height) / 2, width, height};
    return layout;
}

Area layout_view(const Layout *layout, int view) {
    return (Area){view % layout->columns * layout->view_width, view / layout->columns * layout->view_height,
                  layout->view_width, layout->view_height};
}
