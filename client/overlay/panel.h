/* Draws the console: the transcript above the text that is being typed, and the watched rows below. */
#pragma once

#include "client/overlay/editor.h"
#include "client/overlay/font.h"

/* A zeroed Panel is ready. Its holder closes the font. */
typedef struct Panel {
    Font font;
    int zoom;
    int lines_back, columns_right; /* how far the transcript is scrolled */
    bool shows_latest_top;         /* until the user scrolls, what was last typed stays in sight */
    int width, height, bottom;     /* in pixels: the window, and the lower edge of what is drawn */
    int columns, rows;
} Panel;

/* Measures the window. False if there is no font. */
bool panel_begin(Panel *panel, SDL_Renderer *renderer);
void panel_draw_console(Panel *panel, const Chars *transcript, const char *prompt, const Editor *editor);
/* At the right, below what has been drawn. */
void panel_draw_box(Panel *panel, const char *text);
