#include "client/overlay/watcher.h"

#include "client/console/print.h"

enum { MOST_WATCHED_ROWS = 50 };

typedef struct Prepared {
    Chars queries[MOST_WATCHES];
    ColonnadeStatement *statements[MOST_WATCHES];
    int count, edition;
} Prepared;

bool watcher_pin(Watcher *watcher, const char *query) {
    if (!query) colonnade_cancel(watcher->session);
    stage_lock(watcher->stage);
    bool has_room = !query || (watcher->query_count < MOST_WATCHES &&
                               chars_set(&watcher->queries[watcher->query_count], query));
    if (has_room) watcher->query_count = query ? watcher->query_count + 1 : 0;
    watcher->edition++;
    chars_clear(&watcher->output);
    stage_announce(watcher->stage);
    return has_room;
}

void watcher_fini(Watcher *watcher) {
    for (int i = 0; i < MOST_WATCHES; i++) chars_fini(&watcher->queries[i]);
    chars_fini(&watcher->output);
}

static void forget(Prepared *prepared) {
    for (int i = 0; i < prepared->count; i++) {
        if (prepared->statements[i]) colonnade_statement_free(prepared->statements[i]);
        chars_fini(&prepared->queries[i]);
    }
    *prepared = (Prepared){0};
}

/* The session is pinned, so a watched statement cannot write. */
static Chars run_queries(ColonnadeSession *session, Prepared *prepared) {
    Chars text = {0};
    FILE *out = open_memstream(&text.bytes, &text.length);
    if (!out) return text;
    bool is_pinned = colonnade_pin(session);
    for (int i = 0; i < prepared->count; i++) {
        if (is_pinned && !prepared->statements[i])
            prepared->statements[i] = colonnade_prepare(session, chars_text(&prepared->queries[i]));
        const ColonnadeResult *rows =
            is_pinned && prepared->statements[i] ? colonnade_run(prepared->statements[i]) : NULL;
        if (rows)
            print_rows(out, rows, &(PrintStyle){.row_limit = MOST_WATCHED_ROWS});
        else
            fprintf(out, "error: %s\n\n", colonnade_error(session)->message);
    }
    colonnade_unpin(session);
    fclose(out);
    return text;
}

void *watcher_run(void *argument) {
    Watcher *watcher = argument;
    Stage *stage = watcher->stage;
    Prepared prepared = {0};
    stage_lock(stage);
    for (int64_t serial = 0; stage_wait(stage, STAGE_FOREVER);) {
        if (serial == stage->beat.serial || !watcher->query_count) continue;
        serial = stage->beat.serial;
        if (prepared.edition != watcher->edition) {
            forget(&prepared);
            prepared.edition = watcher->edition;
            for (; prepared.count < watcher->query_count; prepared.count++)
                chars_set(&prepared.queries[prepared.count], watcher->queries[prepared.count].bytes);
        }
        stage_unlock(stage);
        Chars text = run_queries(watcher->session, &prepared);
        stage_lock(stage);
        if (prepared.edition == watcher->edition) chars_set(&watcher->output, chars_text(&text));
        chars_fini(&text);
    }
    stage_unlock(stage);
    forget(&prepared);
    return NULL;
}
