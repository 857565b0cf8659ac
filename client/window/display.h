/* The window, which shows a picture as large as it fits. Main thread only. */
#pragma once

#include "client/window/shared_state.h"

typedef struct Display {
    SDL_Window *window;
    SDL_Renderer *renderer;
    SDL_Texture *texture;
    int width, height; /* of the texture */
    double pixel_height;
    bool is_square; /* the texture's pixels are, whatever the game's shape */
    Area page;
    bool keeps_size; /* it was given, or has been suited to the game */
    bool is_fullscreen, has_vsync;
} Display;

/* A width of 0 picks a size for the screen. Reports a failure. Call display_close either way. */
bool display_open(Display *display, int width, int height, const Settings *settings);
void display_close(Display *display);
void display_follow(Display *display, const Settings *settings);
/* Takes the game's title and shape, and the first time a size that suits it. */
void display_suit(Display *display, const GameInfo *game);
/* In the game's pixels. False if it is not over the picture. */
bool display_find_pointer(const Display *display, const GameInfo *game, int *x, int *y);
/* Frames a second. */
int display_rate(const Display *display);
void display_load(Display *display, const Frame *frame);
/* Draws the last picture that was loaded. The caller presents it. */
void display_draw(const Display *display);
