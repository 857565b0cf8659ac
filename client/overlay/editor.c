#include "client/overlay/editor.h"

#include "storage/base/utf8.h"

#include <ctype.h>

enum { LONGEST_TEXT = 1 << 18 };

void editor_init(Editor *editor) { *editor = (Editor){.history = history_open()}; }

void editor_fini(Editor *editor) {
    history_close(editor->history);
    chars_fini(&editor->text);
    chars_fini(&editor->draft);
}

void editor_clear(Editor *editor) {
    chars_clear(&editor->text);
    editor->cursor = editor->age = 0;
}

static void erase_to(Editor *editor, size_t other) {
    size_t start = SDL_min(editor->cursor, other);
    chars_remove(&editor->text, start, SDL_max(editor->cursor, other) - start);
    editor->cursor = start;
}

void editor_replace(Editor *editor, size_t start, const char *text) {
    if (editor->text.length + strlen(text) > LONGEST_TEXT) return;
    erase_to(editor, start);
    for (size_t length; *text; text += length + (text[length] == '\r')) {
        length = strcspn(text, "\r");
        if (chars_splice(&editor->text, editor->cursor, 0, text, length)) editor->cursor += length;
    }
}

static size_t line_start(const char *text, size_t at) {
    while (at && text[at - 1] != '\n') at--;
    return at;
}

static size_t line_end(const char *text, size_t at) { return at + strcspn(text + at, "\n"); }
static bool is_word_part(char c) { return isalnum((unsigned char)c) || c == '_' || c & 0x80; }

static size_t step_left(const char *text, size_t at, bool by_word) {
    if (!by_word) return at ? utf8_previous(text, at) : 0;
    while (at && !is_word_part(text[at - 1])) at--;
    while (at && is_word_part(text[at - 1])) at--;
    return at;
}

static size_t step_right(const char *text, size_t at, bool by_word) {
    const char *next = text + at;
    if (!by_word && *next) utf8_next(&next);
    while (by_word && *next && !is_word_part(*next)) next++;
    while (by_word && is_word_part(*next)) next++;
    return next - text;
}

static void recall(Editor *editor, int age) {
    const char *entry = age ? history_recall(editor->history, age) : chars_text(&editor->draft);
    if (!entry || (!editor->age && !chars_set(&editor->draft, chars_text(&editor->text))) ||
        !chars_set(&editor->text, entry))
        return;
    editor->age = age;
    editor->cursor = editor->text.length;
}

/* Past the first or the last line lies the history. */
static void change_line(Editor *editor, bool is_up) {
    const char *text = chars_text(&editor->text);
    size_t start = line_start(text, editor->cursor), end = line_end(text, editor->cursor);
    if (is_up ? start == 0 : !text[end]) {
        recall(editor, editor->age + (is_up ? 1 : -1));
        return;
    }
    size_t target = is_up ? line_start(text, start - 1) : end + 1;
    for (size_t at = start; at < editor->cursor && text[target] && text[target] != '\n';
         at = step_right(text, at, false))
        target = step_right(text, target, false);
    editor->cursor = target;
}

static void paste(Editor *editor) {
    char *text = SDL_GetClipboardText();
    editor_replace(editor, editor->cursor, text ? text : "");
    SDL_free(text);
}

void editor_press(Editor *editor, SDL_Keysym key) {
    const char *text = chars_text(&editor->text);
    size_t at = editor->cursor;
    bool has_control = key.mod & (KMOD_CTRL | KMOD_GUI);
    if (key.sym >= SDLK_a && key.sym <= SDLK_z && !has_control) return;
    switch (key.sym) {
    case SDLK_LEFT: editor->cursor = step_left(text, at, has_control); break;
    case SDLK_RIGHT: editor->cursor = step_right(text, at, has_control); break;
    case SDLK_UP:
    case SDLK_DOWN: change_line(editor, key.sym == SDLK_UP); break;
    case SDLK_a:
    case SDLK_HOME: editor->cursor = line_start(text, at); break;
    case SDLK_e:
    case SDLK_END: editor->cursor = line_end(text, at); break;
    case SDLK_w:
    case SDLK_BACKSPACE: erase_to(editor, step_left(text, at, has_control)); break;
    case SDLK_DELETE: erase_to(editor, step_right(text, at, has_control)); break;
    case SDLK_u: erase_to(editor, line_start(text, at)); break;
    case SDLK_k: erase_to(editor, line_end(text, at)); break;
    case SDLK_v: paste(editor); break;
    case SDLK_INSERT:
        if (key.mod & KMOD_SHIFT) paste(editor);
        break;
    default: break;
    }
}
