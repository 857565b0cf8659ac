#include "client/game_info.h"

#include "storage/base/utf8.h"

#include <math.h>
#include <stdio.h>

static double within(double value, double least, double most) { return fmin(fmax(value, least), most); }

void game_info_complete(GameInfo *game, const char *title) {
    snprintf(game->title, sizeof game->title, "%s", title ? title : "");
    game->title[utf8_valid_prefix(game->title, strlen(game->title))] = '\0';
    game->width = (int)within(game->width, 1, 3840);
    game->height = (int)within(game->height, 1, 2160);
    game->tic_rate = (int)within(game->tic_rate, 1, 1000);
    game->pixel_height = within(game->pixel_height, 0.25, 4);
}
