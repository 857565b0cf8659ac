#include "client/window/shared_state.h"

#include "client/report.h"
#include "storage/base/clock.h"
#include "storage/base/machine.h"
#include "storage/base/utf8.h"

#include <assert.h>

enum { LONGEST_TRANSCRIPT = 1 << 20 };

bool shared_init(SharedState *shared, const Settings *settings) {
    *shared = (SharedState){.lock = PTHREAD_MUTEX_INITIALIZER,
                            .settings = *settings,
                            .timestep.view_count = 1,
                            .transcript_width = 80};
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&shared->changed, &attributes);
    pthread_condattr_destroy(&attributes);
    if (!picture_resize(&shared->shown.picture, FRAME_WIDTH, FRAME_HEIGHT))
        return report_error(stderr, "out of memory");
    picture_clear(&shared->shown.picture);
    return true;
}

void shared_fini(SharedState *shared) {
    picture_fini(&shared->frame.picture);
    picture_fini(&shared->shown.picture);
    chars_fini(&shared->transcript);
    chars_fini(&shared->banner);
    chars_fini(&shared->dropped);
    chars_fini(&shared->typed);
    pthread_cond_destroy(&shared->changed);
}

/* Relaxed order is enough, since a thread only asks whether the value is the one that it stored itself. */
static void set_holder(SharedState *shared, pthread_t thread) {
    atomic_store_explicit(&shared->lock_holder, thread, memory_order_relaxed);
}

bool shared_is_held(const SharedState *shared) {
    return pthread_equal(atomic_load_explicit(&shared->lock_holder, memory_order_relaxed), pthread_self());
}

void shared_lock(SharedState *shared) {
    assert(!shared_is_held(shared));
    pthread_mutex_lock(&shared->lock);
    set_holder(shared, pthread_self());
}

void shared_unlock(SharedState *shared) {
    assert(shared_is_held(shared));
    set_holder(shared, 0);
    pthread_mutex_unlock(&shared->lock);
}

/* Unlocking first lets a woken thread take the lock at once. */
void shared_unlock_and_notify(SharedState *shared) {
    shared_unlock(shared);
    pthread_cond_broadcast(&shared->changed);
}

bool shared_wait(SharedState *shared, double deadline) {
    assert(shared_is_held(shared));
    if (shared->is_over) return false;
    struct timespec until = clock_timespec(deadline);
    set_holder(shared, 0);
    bool is_notified = !pthread_cond_timedwait(&shared->changed, &shared->lock, &until);
    set_holder(shared, pthread_self());
    return is_notified && !shared->is_over;
}

void shared_quit(SharedState *shared, bool has_failed) {
    shared_lock(shared);
    shared->is_over = true;
    shared->has_failed |= has_failed;
    shared_unlock_and_notify(shared);
}

void shared_write(SharedState *shared, LineStyle style, const char *text, size_t length) {
    shared_lock(shared);
    Chars *transcript = &shared->transcript;
    for (const char *at = text; at < text + length; at++) {
        bool is_character = *at != '\n' && !utf8_is_continuation(*at);
        if (is_character && style != LINE_PLAIN && shared->transcript_column >= shared->transcript_width)
            chars_append(transcript, "\n", 1);
        bool is_new_line = !transcript->length || transcript->bytes[transcript->length - 1] == '\n';
        if (!is_new_line || chars_append(transcript, &(char){style}, 1)) chars_append(transcript, at, 1);
        shared->transcript_column =
            *at == '\n' ? 0 : (is_new_line ? 0 : shared->transcript_column) + is_character;
    }
    if (transcript->length > LONGEST_TRANSCRIPT) {
        const char *cut = strchr(transcript->bytes + transcript->length - LONGEST_TRANSCRIPT / 2, '\n');
        chars_remove(transcript, 0, cut ? (size_t)(cut + 1 - transcript->bytes) : transcript->length);
    }
    shared_unlock(shared);
}

bool shared_fault(SharedState *shared, const char *lines) {
    static const char advice[] = "\nThe game is paused. \\resume goes on.\n";
    shared_lock(shared);
    bool is_over = shared->is_over;
    shared->is_halted = shared->wants_console = true;
    shared->fault_count++;
    shared_unlock(shared);
    if (is_over) return false;
    size_t length = strlen(lines);
    shared_write(shared, LINE_ERROR, lines, length - (length && lines[length - 1] == '\n'));
    shared_write(shared, LINE_PLAIN, advice, strlen(advice));
    return report_lines(stderr, lines);
}

/* One cancellation is not enough: it is lost if it comes between two statements. */
void shared_join(pthread_t thread, Channel *channel) {
    const double seconds = 0.1;
    while (!machine_join_within(thread, seconds)) channel_cancel(channel);
}
