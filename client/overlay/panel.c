#include "client/overlay/panel.h"

#include "client/chars.h"
#include "client/window/shared_state.h"
#include "storage/base/utf8.h"

#include <limits.h>

enum { SMALLEST_FONT = 8, SMALLEST_USUAL_FONT = 13, LINES_A_WINDOW = 46, MARGIN = 6 };

static const SDL_Color plain = {222, 222, 214, 255}, typed = {255, 214, 110, 255},
                       faulty = {255, 128, 112, 255}, shade = {12, 12, 20, 224};

bool panel_begin(Panel *panel, SDL_Renderer *renderer) {
    SDL_GetRendererOutputSize(renderer, &panel->width, &panel->height);
    if (!font_fit(&panel->font, renderer,
                  SDL_max(SMALLEST_FONT,
                          SDL_max(SMALLEST_USUAL_FONT, panel->height / LINES_A_WINDOW) + panel->zoom)))
        return false;
    panel->columns = SDL_max(1, (panel->width - 2 * MARGIN) / panel->font.cell_width);
    panel->rows = SDL_max(2, panel->height * 3 / 5 / panel->font.cell_height);
    panel->bottom = 0;
    return true;
}

static void fill(const Panel *panel, SDL_Rect area, SDL_Color colour) {
    SDL_SetRenderDrawColor(panel->font.renderer, colour.r, colour.g, colour.b, colour.a);
    SDL_RenderFillRect(panel->font.renderer, &area);
}

static SDL_Point place_of(const Panel *panel, int column, int row) {
    return (SDL_Point){MARGIN + column * panel->font.cell_width, MARGIN + row * panel->font.cell_height};
}

/* Wraps the typed text from `first_row`, draws the rows from `top` on, and returns the last. The cursor's row
 * is kept. */
static int lay_out_typing(Panel *panel, const Editor *editor, int indent, int first_row, int top,
                          int *cursor_row) {
    int row = first_row, column = indent;
    for (const char *text = chars_text(&editor->text), *at = text;;) {
        if (column >= panel->columns) row++, column = indent;
        SDL_Point place = place_of(panel, column, row);
        bool is_shown = row >= top && row < panel->rows, has_cursor = at == text + editor->cursor;
        if (has_cursor) *cursor_row = row;
        if (has_cursor && is_shown)
            fill(panel, (SDL_Rect){place.x, place.y, 2, panel->font.cell_height}, plain);
        if (!*at) return row;
        uint32_t character = utf8_next(&at);
        if (is_shown) font_draw_character(&panel->font, character, place.x, place.y, typed);
        column += character == '\n' ? panel->columns : character <= ' ' ? 1 : character_width(character);
    }
}

/* Returns the first row that it took. */
static int draw_typing(Panel *panel, const char *prompt, const Editor *editor) {
    int indent = SDL_min((int)strlen(prompt), panel->columns - 1), cursor_row = 0;
    int count = lay_out_typing(panel, editor, indent, 0, INT_MAX, &cursor_row) + 1;
    int top = SDL_max(panel->rows - count, panel->rows / 4),
        first_row = SDL_max(panel->rows - count, top - cursor_row);
    if (first_row == top)
        font_draw_line(&panel->font, prompt, MARGIN, place_of(panel, 0, top).y, panel->width, plain);
    lay_out_typing(panel, editor, indent, first_row, top, &cursor_row);
    return top;
}

/* The start of the line before the one at `line`, which is not the first. */
static const char *line_before(const char *text, const char *line) {
    const char *newline = memrchr(text, '\n', line - 1 - text);
    return newline ? newline + 1 : text;
}

static int lines_since_typing(const Chars *transcript) {
    const char *text = chars_text(transcript), *line = text + transcript->length;
    int count = 0;
    for (bool is_typed = false; line > text && !is_typed; count++)
        is_typed = *(line = line_before(text, line)) == LINE_TYPED;
    return count;
}

static void draw_transcript(Panel *panel, const Chars *transcript, int row_count) {
    if (panel->shows_latest_top) panel->lines_back = SDL_max(0, lines_since_typing(transcript) - row_count);
    const char *text = chars_text(transcript), *line = text + transcript->length;
    int passed = 0;
    for (; line > text && passed < panel->lines_back + row_count; passed++) line = line_before(text, line);
    panel->lines_back = SDL_max(0, passed - row_count);
    for (int row = SDL_max(0, row_count - passed); row < row_count && *line; row++) {
        SDL_Point place = place_of(panel, -panel->columns_right, row);
        if (row == row_count - 1 && panel->lines_back) {
            font_draw_line(&panel->font, "-- Page Down for more --", MARGIN, place.y, panel->width, typed);
            break;
        }
        font_draw_line(&panel->font, line + 1, place.x, place.y, panel->width,
                       *line == LINE_ERROR   ? faulty
                       : *line == LINE_TYPED ? typed
                                             : plain);
        line = strchrnul(line, '\n');
        line += *line == '\n';
    }
}

void panel_draw_console(Panel *panel, const Chars *transcript, const char *prompt, const Editor *editor) {
    panel->bottom = place_of(panel, 0, panel->rows).y + MARGIN;
    fill(panel, (SDL_Rect){0, 0, panel->width, panel->bottom}, shade);
    fill(panel, (SDL_Rect){0, panel->bottom, panel->width, 1}, typed);
    draw_transcript(panel, transcript, draw_typing(panel, prompt, editor));
}

void panel_draw_box(Panel *panel, const char *text) {
    int columns = 0, rows = 0, column = 0, row = 1;
    for (const char *at = text; *at;) {
        uint32_t character = utf8_next(&at);
        if (character == '\n')
            row++, column = 0;
        else
            rows = row, column += character_width(character);
        columns = SDL_max(columns, column);
    }
    if (!rows) return;
    SDL_Point size = place_of(panel, SDL_min(columns, panel->columns), rows);
    SDL_Rect box = {panel->width - size.x - MARGIN, panel->bottom + 1, size.x + MARGIN, size.y + MARGIN};
    fill(panel, box, shade);
    panel->bottom += box.h;
    for (row = 0; row < rows; row++, text = strchrnul(text, '\n') + 1)
        font_draw_line(&panel->font, text, box.x + MARGIN, box.y + place_of(panel, 0, row).y, panel->width,
                       plain);
}
