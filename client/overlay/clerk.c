#include "client/overlay/clerk.h"

enum { MOST_PRINTED_ROWS = 1000 };

static ssize_t write_plain(void *stage, const char *text, size_t length) {
    stage_write(stage, INK_PLAIN, text, length);
    return (ssize_t)length;
}

static ssize_t write_error(void *stage, const char *text, size_t length) {
    stage_write(stage, INK_ERROR, text, length);
    return (ssize_t)length;
}

static FILE *open_stream(Stage *stage, cookie_write_function_t *write) {
    FILE *stream = fopencookie(stage, "w", (cookie_io_functions_t){.write = write});
    if (stream) setvbuf(stream, NULL, _IOLBF, 0);
    return stream;
}

static void set_paused(void *user, bool is_paused) {
    Stage *stage = ((Clerk *)user)->stage;
    stage_lock(stage);
    stage->is_halted = is_paused;
    stage_unlock(stage);
}

/* The director reports a tic that fails, and that ends the stepping. */
static bool step(void *user, GameError *error) {
    (void)error;
    Clerk *clerk = user;
    Stage *stage = clerk->stage;
    stage_lock(stage);
    int fault_count = stage->fault_count;
    stage->is_halted = stage->wants_step = true;
    while (stage->wants_step && stage_wait(stage, STAGE_FOREVER)) {
    }
    if (stage->is_over || stage->fault_count != fault_count) clerk->console.is_interrupted = true;
    stage_unlock(stage);
    return true;
}

static bool pin(void *user, const char *query) { return watcher_pin(((Clerk *)user)->watcher, query); }

bool clerk_init(Clerk *clerk, Watcher *watcher, Channel *channel, GamePaths mods) {
    *clerk = (Clerk){watcher->stage, watcher};
    clerk->console = (Console){
        .channel = channel,
        .out = open_stream(clerk->stage, write_plain),
        .errors = open_stream(clerk->stage, write_error),
        .hooks = {clerk, .step = step, .pause = set_paused, .pin = pin},
        .mods = mods,
        .style.row_limit = MOST_PRINTED_ROWS,
        .shows_timing = true,
    };
    if (channel->mirror) clerk->console.hooks = (ConsoleHooks){clerk, .pin = pin};
    console_init(&clerk->console);
    clerk->prompt = console_prompt(&clerk->console);
    return clerk->console.out && clerk->console.errors;
}

void clerk_fini(Clerk *clerk) {
    if (clerk->console.out) fclose(clerk->console.out);
    if (clerk->console.errors) fclose(clerk->console.errors);
    console_fini(&clerk->console);
    completion_fini(&clerk->completion);
    chars_fini(&clerk->text);
}

bool clerk_give(Clerk *clerk, Job job, const char *text, size_t cursor) {
    stage_lock(clerk->stage);
    bool is_taken = clerk->job == JOB_NONE && chars_set(&clerk->text, text);
    if (is_taken) {
        completion_fini(&clerk->completion);
        clerk->job = job;
        clerk->cursor = cursor;
        clerk->console.is_interrupted = false;
    }
    stage_announce(clerk->stage);
    return is_taken;
}

void *clerk_run(void *argument) {
    Clerk *clerk = argument;
    Console *console = &clerk->console;
    for (stage_lock(clerk->stage); !clerk->stage->is_over;) {
        Job job = clerk->job;
        if (job == JOB_NONE) {
            stage_wait(clerk->stage, STAGE_FOREVER);
            continue;
        }
        stage_unlock(clerk->stage);
        /* The first use of the console switches on the timings that \ds shows. */
        if (!clerk->has_begun) colonnade_set(console->channel->session, "time_systems", "on");
        clerk->has_begun = true;
        if (job == JOB_RUN)
            console_run_text(console, clerk->text.bytes);
        else
            completion_find(&clerk->completion, console->channel, clerk->text.bytes, clerk->cursor);
        stage_lock(clerk->stage);
        clerk->job = JOB_NONE;
        clerk->prompt = console_prompt(console);
        clerk->wants_close = console->wants_quit;
        console->wants_quit = false;
    }
    stage_unlock(clerk->stage);
    return NULL;
}
