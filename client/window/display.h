/* The window, which shows a picture with Doom's tall pixels, as large as it fits. Main thread only. */
#pragma once

#include "client/window/shared_state.h"

typedef struct Display {
    SDL_Window *window;
    SDL_Renderer *renderer;
    SDL_Texture *texture;
    int width, height; /* of the texture */
    bool is_fullscreen, has_vsync;
} Display;

/* A width of 0 picks a size for the screen. Reports a failure. Call display_close either way. */
bool display_open(Display *display, int width, int height, const Settings *settings);
void display_close(Display *display);
void display_follow(Display *display, const Settings *settings);
/* Frames a second. */
int display_rate(const Display *display);
void display_load(Display *display, const Picture *picture);
/* Draws the last picture that was loaded. The caller presents it. */
void display_draw(const Display *display);
