/* How a game wants to be shown. */
#pragma once

#include <stdbool.h>

/* The row of host.game. */
typedef struct GameInfo {
    char title[256];
    int width, height, tic_rate;
    double pixel_height;
    bool captures_mouse, is_scalable;
} GameInfo;

#define GAME_INFO_COLUMNS "title, width, height, tics_per_second, pixel_height, captures_mouse, is_scalable"

/* Adds the title, which may be NULL, and brings the numbers within the limits of host.game, which a server or
 * a game may have lifted. */
void game_info_complete(GameInfo *game, const char *title);
