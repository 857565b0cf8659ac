/* The text that is being typed in the game's console: several lines, a cursor and the history. */
#pragma once

#include "client/chars.h"
#include "client/console/history.h"

#include <SDL.h>

typedef struct Editor {
    Chars text;
    size_t cursor;
    History *history;
    int age;     /* of the entry that was recalled, or 0 */
    Chars draft; /* what was typed before that */
} Editor;

void editor_init(Editor *editor);
void editor_fini(Editor *editor);
/* Replaces the text from `start` up to the cursor. Carriage returns are dropped. */
void editor_replace(Editor *editor, size_t start, const char *text);
/* Moves, deletes, recalls or pastes. Other keys do nothing. */
void editor_press(Editor *editor, SDL_Keysym key);
void editor_clear(Editor *editor);
