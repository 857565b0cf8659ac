/* The system's monospace font, drawn cell by cell. Main thread only. */
#pragma once

#include <SDL_ttf.h>
#include <stdbool.h>

enum { GLYPH_SLOTS = 512 };

/* A zeroed Font is closed. */
typedef struct Font {
    SDL_Renderer *renderer;
    TTF_Font *face;
    int size, cell_width, cell_height;
    struct {
        uint32_t character;
        SDL_Texture *texture;
    } glyphs[GLYPH_SLOTS];
} Font;

/* Opens the font at this height in pixels, unless it is open at that height. Warns once if there is none. */
bool font_fit(Font *font, SDL_Renderer *renderer, int size);
void font_close(Font *font);
/* Returns the cells that the character takes. */
int font_draw_character(Font *font, uint32_t character, int x, int y, SDL_Color colour);
/* Draws up to the end of the line or to `right`. `x` may lie left of the window. */
void font_draw_line(Font *font, const char *text, int x, int y, int right, SDL_Color colour);
