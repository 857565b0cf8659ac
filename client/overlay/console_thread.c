#include "client/overlay/console_thread.h"

#include <assert.h>

enum { MOST_PRINTED_ROWS = 1000 };

static ssize_t write_plain(void *shared, const char *text, size_t length) {
    shared_write(shared, LINE_PLAIN, text, length);
    return (ssize_t)length;
}

static ssize_t write_error(void *shared, const char *text, size_t length) {
    shared_write(shared, LINE_ERROR, text, length);
    return (ssize_t)length;
}

/* The console prints to streams, so that the same code serves a terminal and the transcript. */
static FILE *open_stream(SharedState *shared, cookie_write_function_t *write) {
    FILE *stream = fopencookie(shared, "w", (cookie_io_functions_t){.write = write});
    if (stream) setvbuf(stream, NULL, _IOLBF, 0);
    return stream;
}

static void set_paused(void *user, bool is_paused) {
    SharedState *shared = ((ConsoleThread *)user)->shared;
    shared_lock(shared);
    shared->is_halted = is_paused;
    shared->is_typing &= is_paused;
    shared_unlock(shared);
}

/* The tic thread reports a tic that fails, and that ends the stepping. */
static bool step(void *user, GameError *error) {
    (void)error;
    ConsoleThread *worker = user;
    SharedState *shared = worker->shared;
    shared_lock(shared);
    int fault_count = shared->fault_count;
    shared->is_halted = shared->wants_step = true;
    while (shared->wants_step && shared_wait(shared, NO_DEADLINE)) {
    }
    if (shared->is_over || shared->fault_count != fault_count) worker->console.is_interrupted = true;
    shared_unlock(shared);
    if (worker->only_reads) colonnade_pin(worker->console.channel->session);
    return true;
}

static bool pin(void *user, const char *query) {
    return watch_thread_pin(((ConsoleThread *)user)->watch, query);
}

bool console_thread_init(ConsoleThread *worker, WatchThread *watch, Channel *channel, GamePaths mods) {
    *worker = (ConsoleThread){watch->shared, watch};
    worker->console = (Console){
        .channel = channel,
        .out = open_stream(worker->shared, write_plain),
        .errors = open_stream(worker->shared, write_error),
        .hooks = {worker, .step = step, .pause = set_paused, .pin = pin},
        .mods = mods,
        .style.row_limit = MOST_PRINTED_ROWS,
        .shows_timing = true,
    };
    if (channel->mirror) worker->console.hooks = (ConsoleHooks){worker, .pin = pin};
    console_init(&worker->console);
    worker->prompt = console_prompt(&worker->console);
    return worker->console.out && worker->console.errors;
}

void console_thread_fini(ConsoleThread *worker) {
    if (worker->console.out) fclose(worker->console.out);
    if (worker->console.errors) fclose(worker->console.errors);
    console_fini(&worker->console);
    completion_fini(&worker->completion);
    chars_fini(&worker->text);
}

bool console_thread_submit(ConsoleThread *worker, Job job, const char *text, size_t cursor) {
    assert(job != JOB_NONE && cursor <= strlen(text));
    shared_lock(worker->shared);
    bool is_taken = worker->job == JOB_NONE && chars_set(&worker->text, text);
    if (is_taken) {
        completion_fini(&worker->completion);
        worker->job = job;
        worker->cursor = cursor;
        worker->console.is_interrupted = false;
    }
    shared_unlock_and_notify(worker->shared);
    return is_taken;
}

/* A demo holds only what the players did, so it would not play again after any other change. A pinned session
 * cannot write, whatever is typed. */
static void run_text(ConsoleThread *worker, bool is_recording) {
    ColonnadeSession *session = worker->console.channel->session;
    if (is_recording && !worker->only_reads)
        fputs("While a demo is being recorded, the console can only read.\n", worker->console.out);
    worker->only_reads = is_recording;
    if (is_recording && !colonnade_pin(session)) return;
    console_run_text(&worker->console, worker->text.bytes);
    if (is_recording) colonnade_unpin(session);
}

void *console_thread_run(void *argument) {
    ConsoleThread *worker = argument;
    Console *console = &worker->console;
    for (shared_lock(worker->shared); !worker->shared->is_over;) {
        Job job = worker->job;
        if (job == JOB_NONE) {
            shared_wait(worker->shared, NO_DEADLINE);
            continue;
        }
        bool is_recording = worker->shared->is_recording;
        shared_unlock(worker->shared);
        /* The first use of the console switches on the timings that \ds shows. */
        if (!worker->has_begun) colonnade_set(console->channel->session, "time_systems", "on");
        worker->has_begun = true;
        if (job == JOB_RUN)
            run_text(worker, is_recording);
        else
            completion_find(&worker->completion, console->channel, worker->text.bytes, worker->cursor);
        shared_lock(worker->shared);
        assert(worker->job == job);
        worker->job = JOB_NONE;
        worker->prompt = console_prompt(console);
        worker->wants_close = console->wants_quit;
        console->wants_quit = false;
    }
    shared_unlock(worker->shared);
    return NULL;
}
