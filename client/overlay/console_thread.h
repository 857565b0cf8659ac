/* The thread that runs what is typed in the game's console, in a session of its own. */
#pragma once

#include "client/console/complete.h"
#include "client/console/console.h"
#include "client/overlay/watch_thread.h"

typedef enum Job { JOB_NONE, JOB_RUN, JOB_COMPLETE } Job;

typedef struct ConsoleThread {
    SharedState *shared;
    WatchThread *watch;
    Console console;
    bool has_begun, only_reads;

    /* Under the shared state's lock. While there is a job, the fields after it are the console thread's. */
    const char *prompt;
    Job job;
    Chars text;
    size_t cursor;
    Completion completion;
    bool wants_close; /* after \q */
} ConsoleThread;

/* False when memory fails. Call console_thread_fini either way; the console thread must not move in between.
 */
bool console_thread_init(ConsoleThread *worker, WatchThread *watch, Channel *channel, GamePaths mods);
void console_thread_fini(ConsoleThread *worker);
/* Takes a ConsoleThread, and returns when the program quits. */
void *console_thread_run(void *argument);
/* False while it is busy. */
bool console_thread_submit(ConsoleThread *worker, Job job, const char *text, size_t cursor);
