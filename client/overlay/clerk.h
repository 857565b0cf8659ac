/* The thread that runs what is typed in the game's console, in a session of its own. */
#pragma once

#include "client/console/complete.h"
#include "client/console/console.h"
#include "client/overlay/watcher.h"

typedef enum Job { JOB_NONE, JOB_RUN, JOB_COMPLETE } Job;

typedef struct Clerk {
    Stage *stage;
    Watcher *watcher;
    Console console;
    bool has_begun;

    /* Under the stage's lock. While there is a job, the fields after it are the clerk's. */
    const char *prompt;
    Job job;
    Chars text;
    size_t cursor;
    Completion completion;
    bool wants_close; /* after \q */
} Clerk;

/* False when memory fails. Call clerk_fini either way; the clerk must not move in between. */
bool clerk_init(Clerk *clerk, Watcher *watcher, Channel *channel, GamePaths mods);
void clerk_fini(Clerk *clerk);
/* Takes a Clerk, and returns when the play is over. */
void *clerk_run(void *argument);
/* False while it is busy. */
bool clerk_give(Clerk *clerk, Job job, const char *text, size_t cursor);
