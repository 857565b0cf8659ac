#include "client/overlay/overlay.h"

#include "client/overlay/console_thread.h"
#include "client/overlay/panel.h"

enum { WHEEL_LINES = 3, SIDEWAYS_COLUMNS = 16, MOST_ZOOM = 24 };

#define GREETING "The game is a database. Type help for a tour.\nTab completes, and Page Up scrolls.\n"

struct Overlay {
    SharedState *shared;
    bool is_open;
    Editor editor;
    Panel panel;
    WatchThread watch;
    ConsoleThread worker;
    pthread_t watch_id, console_id;
    bool has_watch_thread, has_console_thread;
    Chars queued; /* entered while the console thread was busy */
};

Overlay *overlay_open(SharedState *shared, Channel *typing, Channel *watching, GamePaths mods) {
    Overlay *overlay = calloc(1, sizeof *overlay);
    if (!overlay) return NULL;
    overlay->shared = shared;
    editor_init(&overlay->editor);
    shared_write(shared, LINE_PLAIN, GREETING, strlen(GREETING));
    overlay->watch = (WatchThread){shared, watching};
    if (console_thread_init(&overlay->worker, &overlay->watch, typing, mods)) {
        overlay->has_watch_thread =
            !pthread_create(&overlay->watch_id, NULL, watch_thread_run, &overlay->watch);
        overlay->has_console_thread =
            !pthread_create(&overlay->console_id, NULL, console_thread_run, &overlay->worker);
    }
    if (overlay->has_watch_thread && overlay->has_console_thread) return overlay;
    shared_quit(shared, true);
    overlay_close(overlay);
    return NULL;
}

void overlay_close(Overlay *overlay) {
    if (!overlay) return;
    overlay->worker.console.is_interrupted = true;
    if (overlay->has_console_thread) shared_join(overlay->console_id, overlay->worker.console.channel);
    if (overlay->has_watch_thread) shared_join(overlay->watch_id, overlay->watch.channel);
    console_thread_fini(&overlay->worker);
    watch_thread_fini(&overlay->watch);
    font_close(&overlay->panel.font);
    editor_fini(&overlay->editor);
    chars_fini(&overlay->queued);
    free(overlay);
}

bool overlay_is_open(const Overlay *overlay) { return overlay->is_open; }

void overlay_set_open(Overlay *overlay, bool is_open, bool pauses) {
    if (overlay->is_open == is_open) return;
    shared_lock(overlay->shared);
    overlay->shared->is_typing = is_open && pauses;
    shared_unlock(overlay->shared);
    overlay->is_open = is_open;
    (is_open ? SDL_StartTextInput : SDL_StopTextInput)();
}

static void echo(Overlay *overlay, const char *prompt, const char *text) {
    char indent[32];
    snprintf(indent, sizeof indent, "%*s", (int)strlen(prompt), "");
    for (const char *end = NULL; !end || *end; text = end + 1, prompt = indent) {
        end = strchrnul(text, '\n');
        shared_write(overlay->shared, LINE_TYPED, prompt, strlen(prompt));
        shared_write(overlay->shared, LINE_TYPED, text, end - text);
        shared_write(overlay->shared, LINE_TYPED, "\n", 1);
    }
}

static void run_queued(Overlay *overlay) {
    shared_lock(overlay->shared);
    const char *prompt = overlay->worker.job == JOB_NONE ? overlay->worker.prompt : NULL;
    shared_unlock(overlay->shared);
    if (!prompt || !overlay->queued.length) return;
    echo(overlay, prompt, overlay->queued.bytes);
    console_thread_submit(&overlay->worker, JOB_RUN, overlay->queued.bytes, 0);
    chars_clear(&overlay->queued);
}

static void enter(Overlay *overlay, bool forces_new_line) {
    Editor *editor = &overlay->editor;
    const char *text = chars_text(&editor->text);
    if (forces_new_line || !console_is_complete(text)) {
        editor_replace(editor, editor->cursor, "\n");
        return;
    }
    Chars *queued = &overlay->queued;
    if ((queued->length && !chars_append(queued, "\n", 1)) || !chars_append(queued, text, strlen(text)))
        return;
    history_remember(editor->history, text);
    editor_clear(editor);
    overlay->panel.columns_right = 0;
    overlay->panel.shows_latest_top = true;
    run_queued(overlay);
}

static void interrupt(Overlay *overlay) {
    shared_lock(overlay->shared);
    bool is_busy = overlay->worker.job != JOB_NONE;
    shared_unlock(overlay->shared);
    chars_clear(&overlay->queued);
    if (is_busy)
        console_interrupt(&overlay->worker.console);
    else
        editor_clear(&overlay->editor);
}

static void scroll(Panel *panel, int up, int right) {
    panel->shows_latest_top &= !up;
    panel->lines_back = SDL_max(0, panel->lines_back + up);
    panel->columns_right = SDL_max(0, panel->columns_right + right * SIDEWAYS_COLUMNS);
}

static void toggle_pause(SharedState *shared) {
    shared_lock(shared);
    shared->is_typing = !shared->is_typing && !shared->is_halted;
    shared->is_halted = false;
    shared_unlock(shared);
}

static void press(Overlay *overlay, SDL_Keysym key) {
    Panel *panel = &overlay->panel;
    bool has_control = key.mod & KMOD_CTRL, has_shift = key.mod & KMOD_SHIFT;
    if (key.sym == SDLK_ESCAPE)
        overlay_set_open(overlay, false, false);
    else if (key.sym == SDLK_PAUSE || (has_control && key.sym == SDLK_r))
        toggle_pause(overlay->shared);
    else if (key.sym == SDLK_RETURN || key.sym == SDLK_KP_ENTER)
        enter(overlay, has_shift);
    else if (key.sym == SDLK_TAB)
        console_thread_submit(&overlay->worker, JOB_COMPLETE, chars_text(&overlay->editor.text),
                              overlay->editor.cursor);
    else if (key.sym == SDLK_PAGEUP || key.sym == SDLK_PAGEDOWN)
        scroll(panel, (key.sym == SDLK_PAGEUP ? 1 : -1) * (panel->rows - 1), 0);
    else if (has_shift && (key.sym == SDLK_LEFT || key.sym == SDLK_RIGHT))
        scroll(panel, 0, key.sym == SDLK_RIGHT ? 1 : -1);
    else if (has_control && key.sym == SDLK_c)
        interrupt(overlay);
    else if (has_control && (key.sym == SDLK_EQUALS || key.sym == SDLK_PLUS))
        panel->zoom = SDL_min(MOST_ZOOM, panel->zoom + 2);
    else if (has_control && key.sym == SDLK_MINUS)
        panel->zoom = SDL_max(-MOST_ZOOM, panel->zoom - 2);
    else
        editor_press(&overlay->editor, key);
}

void overlay_handle(Overlay *overlay, const SDL_Event *event) {
    if (event->type == SDL_TEXTINPUT)
        editor_replace(&overlay->editor, overlay->editor.cursor, event->text.text);
    if (event->type == SDL_KEYDOWN) press(overlay, event->key.keysym);
    if (event->type == SDL_MOUSEWHEEL) scroll(&overlay->panel, event->wheel.y * WHEEL_LINES, event->wheel.x);
}

/* The console thread is idle, so its fields are free. An answer about text that has changed since is dropped.
 */
static void take_answers(Overlay *overlay) {
    ConsoleThread *worker = &overlay->worker;
    Editor *editor = &overlay->editor;
    Completion *completion = &worker->completion;
    if (completion->count && worker->cursor == editor->cursor &&
        !strcmp(worker->text.bytes, chars_text(&editor->text))) {
        if (completion->replacement.length > editor->cursor - completion->start)
            editor_replace(editor, completion->start, completion->replacement.bytes);
        else
            completion_print(completion, worker->console.out, overlay->panel.columns);
    }
    completion_fini(completion);
    if (worker->wants_close) overlay_set_open(overlay, false, false);
    worker->wants_close = false;
    run_queued(overlay);
}

void overlay_draw(Overlay *overlay, SDL_Renderer *renderer) {
    SharedState *shared = overlay->shared;
    shared_lock(shared);
    bool is_idle = overlay->worker.job == JOB_NONE,
         has_watches = overlay->watch.output.length || shared->banner.length || shared->pause_notice;
    shared_unlock(shared);
    if (is_idle) take_answers(overlay);
    if ((!overlay->is_open && !has_watches) || !panel_begin(&overlay->panel, renderer)) return;
    shared_lock(shared);
    shared->transcript_width = overlay->panel.columns;
    if (overlay->is_open)
        panel_draw_console(&overlay->panel, &shared->transcript,
                           is_idle ? overlay->worker.prompt : "running...  ", &overlay->editor);
    if (shared->pause_notice) panel_draw_box(&overlay->panel, shared->pause_notice);
    panel_draw_box(&overlay->panel, chars_text(&shared->banner));
    panel_draw_box(&overlay->panel, chars_text(&overlay->watch.output));
    shared_unlock(shared);
}
