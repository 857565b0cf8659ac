#include "client/overlay/watcher.h"

#include "client/console/print.h"

enum { MOST_WATCHED_ROWS = 50 };

bool watcher_pin(Watcher *watcher, const char *query) {
    if (!query) channel_cancel(watcher->channel);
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

/* The session is pinned, so a watched statement cannot write. */
static Chars run_queries(Channel *channel, const Chars *queries, int count) {
    Chars text = {0};
    FILE *out = open_memstream(&text.bytes, &text.length);
    if (!out) return text;
    bool is_pinned = colonnade_pin(channel->session);
    for (int i = 0; i < count; i++) {
        const ColonnadeResult *rows =
            is_pinned ? channel_query(channel, chars_text(&queries[i]), 0, NULL) : NULL;
        if (rows)
            print_rows(out, rows, &(PrintStyle){.row_limit = MOST_WATCHED_ROWS});
        else
            fprintf(out, "%.*s\n\n", (int)strcspn(channel_error(channel), "\n"), channel_error(channel));
    }
    colonnade_unpin(channel->session);
    fclose(out);
    return text;
}

void *watcher_run(void *argument) {
    Watcher *watcher = argument;
    Stage *stage = watcher->stage;
    Chars queries[MOST_WATCHES] = {0};
    stage_lock(stage);
    for (int64_t serial = 0; stage_wait(stage, STAGE_FOREVER);) {
        if (serial == stage->beat.serial || !watcher->query_count) continue;
        serial = stage->beat.serial;
        int count = watcher->query_count, edition = watcher->edition;
        for (int i = 0; i < count; i++) chars_set(&queries[i], watcher->queries[i].bytes);
        stage_unlock(stage);
        Chars text = run_queries(watcher->channel, queries, count);
        stage_lock(stage);
        if (edition == watcher->edition) chars_set(&watcher->output, chars_text(&text));
        chars_fini(&text);
    }
    stage_unlock(stage);
    for (int i = 0; i < MOST_WATCHES; i++) chars_fini(&queries[i]);
    return NULL;
}
