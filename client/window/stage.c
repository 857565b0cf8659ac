#include "client/window/stage.h"

#include "client/clock.h"
#include "client/report.h"

enum { LONGEST_TRANSCRIPT = 1 << 20 };

bool stage_init(Stage *stage, const Settings *settings) {
    *stage = (Stage){.lock = PTHREAD_MUTEX_INITIALIZER,
                     .settings = *settings,
                     .beat.view_count = 1,
                     .transcript_width = 80};
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&stage->changed, &attributes);
    pthread_condattr_destroy(&attributes);
    if (!picture_resize(&stage->last_picture, FRAME_WIDTH, FRAME_HEIGHT))
        return report_error(stderr, "out of memory");
    picture_clear(&stage->last_picture);
    return true;
}

void stage_fini(Stage *stage) {
    picture_fini(&stage->frame.picture);
    picture_fini(&stage->last_picture);
    chars_fini(&stage->transcript);
    chars_fini(&stage->banner);
    pthread_cond_destroy(&stage->changed);
}

void stage_lock(Stage *stage) { pthread_mutex_lock(&stage->lock); }
void stage_unlock(Stage *stage) { pthread_mutex_unlock(&stage->lock); }

void stage_announce(Stage *stage) {
    stage_unlock(stage);
    pthread_cond_broadcast(&stage->changed);
}

bool stage_wait(Stage *stage, double deadline) {
    struct timespec until = clock_timespec(deadline);
    return !stage->is_over && !pthread_cond_timedwait(&stage->changed, &stage->lock, &until) &&
           !stage->is_over;
}

void stage_end(Stage *stage, bool has_failed) {
    stage_lock(stage);
    stage->is_over = true;
    stage->has_failed |= has_failed;
    stage_announce(stage);
}

void stage_write(Stage *stage, Ink ink, const char *text, size_t length) {
    stage_lock(stage);
    Chars *transcript = &stage->transcript;
    for (const char *at = text; at < text + length; at++) {
        bool is_character = *at != '\n' && (*at & 0xC0) != 0x80;
        if (is_character && ink != INK_PLAIN && stage->transcript_column >= stage->transcript_width)
            chars_append(transcript, "\n", 1);
        bool is_new_line = !transcript->length || transcript->bytes[transcript->length - 1] == '\n';
        if (!is_new_line || chars_append(transcript, &(char){ink}, 1)) chars_append(transcript, at, 1);
        stage->transcript_column =
            *at == '\n' ? 0 : (is_new_line ? 0 : stage->transcript_column) + is_character;
    }
    if (transcript->length > LONGEST_TRANSCRIPT) {
        const char *cut = strchr(transcript->bytes + transcript->length - LONGEST_TRANSCRIPT / 2, '\n');
        chars_remove(transcript, 0, cut ? (size_t)(cut + 1 - transcript->bytes) : transcript->length);
    }
    stage_unlock(stage);
}

bool stage_fault(Stage *stage, const char *lines) {
    static const char advice[] = "\nThe game is paused. \\resume goes on.\n";
    stage_lock(stage);
    bool is_over = stage->is_over;
    stage->is_halted = stage->wants_console = true;
    stage->fault_count++;
    stage_unlock(stage);
    if (is_over) return false;
    size_t length = strlen(lines);
    stage_write(stage, INK_ERROR, lines, length - (length && lines[length - 1] == '\n'));
    stage_write(stage, INK_PLAIN, advice, strlen(advice));
    return report_lines(stderr, lines);
}

void stage_join(pthread_t thread, Channel *channel) {
    const double patience = 0.1;

    for (;; channel_cancel(channel)) {
        struct timespec until = clock_timespec(clock_read(CLOCK_REALTIME) + patience);
        if (!pthread_timedjoin_np(thread, NULL, &until)) return;
    }
}
