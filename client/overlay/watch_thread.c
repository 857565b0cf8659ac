#include "client/overlay/watch_thread.h"

#include "client/console/print.h"

#include <assert.h>

enum { MOST_WATCHED_ROWS = 50 };

bool watch_thread_pin(WatchThread *watch, const char *query) {
    if (!query) channel_cancel(watch->channel);
    shared_lock(watch->shared);
    bool has_room = !query || (watch->query_count < MOST_WATCHES &&
                               chars_set(&watch->queries[watch->query_count], query));
    if (has_room) watch->query_count = query ? watch->query_count + 1 : 0;
    watch->generation++;
    chars_clear(&watch->output);
    shared_unlock_and_notify(watch->shared);
    return has_room;
}

void watch_thread_fini(WatchThread *watch) {
    for (int i = 0; i < MOST_WATCHES; i++) chars_fini(&watch->queries[i]);
    chars_fini(&watch->output);
}

/* The session is pinned, so a watched statement cannot write. */
static Chars run_queries(Channel *channel, const Chars *queries, int count) {
    Chars text = {0};
    FILE *out = open_memstream(&text.bytes, &text.length);
    if (!out) return text;
    assert(count > 0 && count <= MOST_WATCHES);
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

void *watch_thread_run(void *argument) {
    WatchThread *watch = argument;
    SharedState *shared = watch->shared;
    Chars queries[MOST_WATCHES] = {0};
    shared_lock(shared);
    for (int64_t serial = 0; shared_wait(shared, NO_DEADLINE);) {
        if (serial == shared->timestep.serial || !watch->query_count) continue;
        serial = shared->timestep.serial;
        int count = watch->query_count, generation = watch->generation;
        for (int i = 0; i < count; i++) chars_set(&queries[i], watch->queries[i].bytes);
        shared_unlock(shared);
        Chars text = run_queries(watch->channel, queries, count);
        shared_lock(shared);
        if (generation == watch->generation) chars_set(&watch->output, chars_text(&text));
        chars_fini(&text);
    }
    shared_unlock(shared);
    for (int i = 0; i < MOST_WATCHES; i++) chars_fini(&queries[i]);
    return NULL;
}
